//! The values that a search tries.
