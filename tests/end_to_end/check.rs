//! `verdikt check`, which says whether a solution is ready to submit.
