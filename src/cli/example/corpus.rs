//! Makes `cargo test` judge the solutions in this workspace.
//!
//! This test only starts the installed `verdikt` command, so cargo has nothing else to build.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

const VERDIKT: &str = "verdikt";

fn main() -> ExitCode {
    // `exec` replaces this process with verdikt, and returns only if that fails.
    let error = Command::new(VERDIKT)
        .args(["libtest", "--"])
        .args(std::env::args_os().skip(1))
        .exec();
    eprintln!(
        "cannot run {VERDIKT}: {error}; install it, or correct its path in {}",
        file!()
    );
    ExitCode::FAILURE
}

// This test runs only if Cargo.toml lacks `harness = false`. In that case cargo never calls `main`,
// and `cargo test` would pass without judging anything.
#[test]
fn the_standard_harness_is_off() {
    panic!("add this to Cargo.toml:\n[[test]]\nname = \"corpus\"\nharness = false");
}
