//! What every command shares: options, output and exit status.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::FalseyValueParser;
use clap::{Args, ValueEnum};
use serde::Serialize;
use serde_json::json;

use crate::error::{Diagnostics, Error, Result};
use crate::report::failure::Rerun;
use crate::report::{json, status, style};
use crate::worker::sandbox;
use crate::workspace::{CASES, Suite, Workspace};

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// The workspace [default: the nearest folder upward that has cases/]
    #[arg(long, global = true, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// What goes to standard output
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Make it an error if a toolchain is missing, or if this machine cannot enforce the whole sandbox
    #[arg(long, global = true, env = "VERDIKT_STRICT", value_parser = FalseyValueParser::new())]
    pub strict: bool,
}

/// For the commands that can build with run-time checks.
#[derive(Args)]
pub struct Checks {
    /// Turn on run-time checks, such as C++'s sanitizers, and stretch the limits to suit
    #[arg(long, env = "VERDIKT_SANITIZE", value_parser = FalseyValueParser::new())]
    pub sanitize: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub enum Exit {
    Fine = 0,
    /// A solution failed, or solutions disagree.
    Failure = 1,
    Error = 2,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

impl Common {
    pub fn workspace(&self) -> Result<Workspace> {
        Workspace::find(self.root.as_deref())
    }

    /// Makes `--root` or the current folder a workspace, with a line that says so.
    pub fn start_workspace(&self) -> Result<(Workspace, String)> {
        let root = self.root.as_deref().unwrap_or(Path::new("."));
        fs::create_dir_all(root.join(CASES))
            .map_err(Error::io(root.join(CASES), "make this folder"))?;
        let workspace = Workspace::at(root)?;
        let started = format!("started a workspace in {}\n", workspace.root().display());
        Ok((workspace, started))
    }

    /// The problem that an argument names, for its solutions to be run, and what is wrong in its files.
    pub fn open(&self, problem: &str) -> Result<(Suite, Diagnostics)> {
        let workspace = self.workspace()?;
        let mut diagnostics = Diagnostics::default();
        let name = workspace.problem_named(problem)?;
        let suite = status::narrate(|say| workspace.open(&name, say, &mut diagnostics))?;
        suite.refuse_only_stubs()?;
        Ok((suite, diagnostics))
    }

    pub fn rerun(&self) -> Rerun {
        Rerun::Verdikt {
            root: self.root.clone(),
        }
    }

    /// Prints a command's result in the chosen format, with its warnings and errors, and gives its exit status.
    pub fn finish(
        &self,
        text: &str,
        body: impl Serialize,
        has_failed: bool,
        mut diagnostics: Diagnostics,
    ) -> Result<Exit> {
        diagnostics.warnings.extend(sandbox::warning());
        diagnostics.drop_repeats();
        if self.format == Format::Json {
            print_json(&json::document(body, &diagnostics))?;
        } else {
            print(text)?;
            note(&style::diagnostics(&diagnostics));
        }
        Ok(match (&diagnostics.errors[..], has_failed) {
            ([], false) => Exit::Fine,
            ([], true) => Exit::Failure,
            _ => Exit::Error,
        })
    }
}

pub fn at_least_one(text: &str) -> Result<usize, String> {
    text.parse()
        .ok()
        .filter(|&number| number > 0)
        .ok_or_else(|| "give a whole number, 1 or more".to_owned())
}

/// Parses a time budget: `5`, `2.5s`, `500ms` or `2m`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let units = [("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("", 1.0)];
    let seconds = units
        .iter()
        .find_map(|(unit, scale)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * scale));
    let seconds = seconds.filter(|seconds| (0.001..=1e7).contains(seconds));
    Ok(Duration::from_secs_f64(seconds.ok_or(
        "give a positive time, such as 5, 2.5s, 500ms or 2m",
    )?))
}

/// Writes painted text to standard output. A reader that has gone away is no error.
pub fn print(painted: &str) -> Result<()> {
    write_out(anstream::stdout().lock(), painted)
}

/// JSON goes around the colour filter, which would drop a DEL from inside a string.
fn print_json(document: &str) -> Result<()> {
    write_out(io::stdout().lock(), document)
}

fn write_out(mut stream: impl Write, text: &str) -> Result<()> {
    match stream
        .write_all(text.as_bytes())
        .and_then(|()| stream.flush())
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io("standard output", "write to it")(error))
        }
        _ => Ok(()),
    }
}

/// Writes painted text to standard error. If that fails, there is nowhere left to say so.
pub fn note(painted: &str) {
    let _ = anstream::stderr().write_all(painted.as_bytes());
}

/// Reports an error that ended `command` before it had any result.
pub fn fail(format: Format, command: &str, error: Error) -> Exit {
    let body = match command {
        "test" => json!({"results": [], "expectations": [], "scores": []}),
        "bench" | "list" => json!({"problems": []}),
        "run" => crate::report::run::nothing(),
        "stress" => json!({"seed": null, "runs": 0, "counterexample": null, "unread": []}),
        _ => json!({}),
    };
    let diagnostics = Diagnostics {
        errors: vec![error],
        warnings: Vec::new(),
    };
    if format == Format::Text || print_json(&json::document(body, &diagnostics)).is_err() {
        note(&style::diagnostics(&diagnostics));
    }
    Exit::Error
}
