//! Hands `cargo test` to the installed verdikt, so there is nothing else to build.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

const VERDIKT: &str = "verdikt";

fn main() -> ExitCode {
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

// Only the standard harness runs this, and it would otherwise pass having judged nothing.
#[test]
fn the_standard_harness_is_off() {
    panic!("add this to Cargo.toml:\n[[test]]\nname = \"corpus\"\nharness = false");
}
