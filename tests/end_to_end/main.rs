//! The `verdikt` binary, run as a user runs it.

mod bench;
mod cargo_test;
mod case_files;
mod languages;
mod processes;
mod reports;
mod signatures;
mod stdio;
mod stress;
mod support;
mod verdicts;
