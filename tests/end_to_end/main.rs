//! The `verdikt` binary, run as a user runs it.

mod support;
mod verdicts;
