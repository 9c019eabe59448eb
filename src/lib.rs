//! A competitive-programming judge: every solution on every case, with timing and diffs.
//!
//! The library is one function, [`harness`], which makes a workspace's trials a `cargo test` target.
//! Everything else is the `verdikt` command.

#[macro_use]
mod macros;

mod bench;
mod bless;
mod cli;
mod constraints;
mod debugger;
mod error;
mod files;
mod format;
mod growth;
mod harness;
mod import;
mod inputs;
mod json;
mod judge;
mod language;
mod model;
mod parallel;
mod problem;
mod report;
mod statement;
mod stress;
mod words;
mod worker;
mod workspace;

use std::process::ExitCode;

/// Judges the workspace of the package under test, with one trial for each solution and case.
///
/// Call it first thing in the `main` of a test target that has `harness = false`:
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     verdikt::harness()
/// }
/// ```
pub fn harness() -> ExitCode {
    worker::entry::take_over_if_asked();
    harness::run(std::env::args_os().skip(1))
}

/// The binary's entry point, and no part of the library's API.
#[doc(hidden)]
pub fn command_line() -> ExitCode {
    worker::entry::take_over_if_asked();
    parallel::with_deep_stack(cli::run)
}
