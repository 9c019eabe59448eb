//! The search for the inputs on which a solution is slowest.
