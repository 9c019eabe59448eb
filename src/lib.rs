//! A judge for competitive programming. It runs every solution on every test case, and reports
//! verdicts, diffs and timings.
//!
//! Most people use the `verdikt` command. The library has one public function, [`harness`], which
//! lets `cargo test` run the same judge.

#[macro_use]
mod macros;

mod bench;
mod bless;
mod check;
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
mod scaffold;
mod statement;
mod stress;
mod words;
mod worker;
mod workspace;

use std::process::ExitCode;

/// Judges the solutions in the package's `solutions/` folder on the cases in its `cases/` folder.
/// `cargo test` shows one test for each solution and case.
///
/// Call this function at the very start of `main`, in a test target that has `harness = false`.
/// It must come first because verdikt starts the same executable again for its helper processes.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     verdikt::harness()
/// }
/// ```
pub fn harness() -> ExitCode {
    worker::entry::run_internal_role_if_requested();
    harness::run(std::env::args_os().skip(1).collect())
}

/// Runs the `verdikt` command. This is public only for `main.rs`, and is not part of the API.
#[doc(hidden)]
pub fn command_line() -> ExitCode {
    worker::entry::run_internal_role_if_requested();
    parallel::with_deep_stack(cli::run)
}
