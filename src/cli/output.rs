//! Prints the result of a command, as text or as JSON, and chooses the exit status.
//!
//! As text, the result goes to standard output, and warnings and errors go to standard error. As
//! JSON, all of them go into one document on standard output.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::error::{Diagnostics, Error, Result};
use crate::report::{self, style};
use crate::worker::sandbox;

/// The value of `--format`.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    Text,
    Json,
}

pub enum ExitStatus {
    Success = 0,
    /// A solution failed, or the solutions disagree.
    Failure = 1,
    /// Something is wrong with the command line, the user's files or the machine.
    Error = 2,
    /// `check` found no failure, but left something untested.
    Inconclusive = 3,
}

impl From<ExitStatus> for ExitCode {
    fn from(status: ExitStatus) -> Self {
        Self::from(status as u8)
    }
}

/// The result of a command, in both formats.
pub struct CommandOutput<T> {
    /// The text for the terminal. Any part that comes from the user's files must first go through
    /// `terminal_safe`, because it could hold escape codes.
    pub text: String,
    /// The keys that this command adds to the JSON document, beside `warnings` and `errors`.
    pub json: T,
    /// Whether a solution failed, or the solutions disagree.
    pub has_failed: bool,
    pub diagnostics: Diagnostics,
}

impl<T: Serialize> CommandOutput<T> {
    /// Prints the result with its warnings and errors, and returns the command's exit status.
    pub fn print(self, format: OutputFormat) -> Result<ExitStatus> {
        let mut diagnostics = self.diagnostics;
        if let Some(warning) = sandbox::warning() {
            diagnostics.warnings.push(warning);
        }
        diagnostics.remove_duplicate_errors();
        match format {
            OutputFormat::Json => print_json(&report::json::document(self.json, &diagnostics))?,
            OutputFormat::Text => {
                print(&self.text)?;
                print_to_stderr(&style::diagnostics(&diagnostics));
            }
        }
        if !diagnostics.errors.is_empty() {
            Ok(ExitStatus::Error)
        } else if self.has_failed {
            Ok(ExitStatus::Failure)
        } else {
            Ok(ExitStatus::Success)
        }
    }
}

/// Prints an error that stopped the named command before it had any result.
pub fn print_fatal_error(format: OutputFormat, command: &str, error: Error) {
    let diagnostics = Diagnostics {
        errors: vec![error],
        warnings: Vec::new(),
    };
    if format == OutputFormat::Json {
        let document = report::json::document(empty_result(command), &diagnostics);
        if print_json(&document).is_ok() {
            return;
        }
    }
    print_to_stderr(&style::diagnostics(&diagnostics));
}

/// Returns the command's usual keys with empty values, so that a script can still read them.
fn empty_result(command: &str) -> Json {
    match command {
        "test" => json!({"results": [], "expectations": [], "scores": []}),
        "bench" | "list" => json!({"problems": []}),
        "check" => json!({"seed": null, "checks": []}),
        "run" => report::run::empty_json(),
        "stress" => json!({"seed": null, "runs": 0, "counterexample": null, "unread": []}),
        _ => json!({}),
    }
}

/// Writes text to standard output. Its colours are removed if that is not a terminal.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    write_and_flush(&mut stdout, text)
}

/// Writes JSON to standard output. It skips the filter that removes colours, because that filter
/// would also remove a DEL character from inside a string.
fn print_json(document: &str) -> Result<()> {
    write_and_flush(&mut io::stdout().lock(), document)
}

fn write_and_flush(stdout: &mut dyn Write, text: &str) -> Result<()> {
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Ok(()) => Ok(()),
        // The reader has stopped early, as in `verdikt test | head`. That is not an error.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(cause) => Err(Error::io("standard output", "write to it")(cause)),
    }
}

/// Writes text to standard error. A failed write is ignored, as there is nowhere left to report it.
pub fn print_to_stderr(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}
