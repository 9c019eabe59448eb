//! Lets verdikt's executable act as one of its own helper processes.
//!
//! verdikt starts copies of itself with a hidden flag as the first argument. The flag selects a
//! role:
//!
//! - A [supervisor] starts a user's program, and later kills it.
//! - A [launcher] runs a stdin/stdout program once for each input, and measures it.
//! - The [`replay`] wrapper is started by a debugger, and then becomes the solution.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process;

use super::{launcher, replay, supervisor};

/// Runs the role that the first argument selects, and then exits the process. Returns at once if
/// the first argument is not a hidden flag.
///
/// Every `main` must call this function before it does anything else.
pub fn run_internal_role_if_requested() {
    let mut arguments = env::args_os().skip(1);
    let Some(flag) = arguments.next() else {
        return;
    };
    let arguments: Vec<OsString> = arguments.collect();
    let result = match flag.to_str() {
        Some(supervisor::FLAG) => supervisor::serve(),
        Some(launcher::FLAG) => launcher::serve(&arguments),
        Some(replay::FLAG) => replay::exec_program(&arguments),
        _ => return,
    };
    if let Err(error) = result {
        // verdikt shows this text to the user as the reason why a program did not start.
        let _ = writeln!(io::stderr(), "{error}");
        process::exit(1);
    }
    process::exit(0);
}
