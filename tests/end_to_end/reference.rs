//! Solutions that are marked `verdikt: reference`.
