//! The command-line options that several commands share, and parsers for the values of options.
//!
//! The doc comments on the fields are the text of `--help`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::FalseyValueParser;

use super::output::OutputFormat;
use crate::error::{Diagnostics, Error, Result};
use crate::files::CASES;
use crate::report::invocation::Invocation;
use crate::report::progress::with_progress;
use crate::workspace::{Suite, Workspace};

/// Each suffix that a time may have, with its length in seconds. A plain number is in seconds.
const TIME_SUFFIXES: [(&str, f64); 4] = [("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("", 1.0)];
const MIN_SECONDS: f64 = 0.001;
const MAX_SECONDS: f64 = 1e7;
/// A seed that verdikt chooses is below this, so it has at most ten digits.
const RANDOM_SEED_LIMIT: u64 = 1 << 32;

/// The options that every command accepts.
#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct GlobalOptions {
    /// The workspace folder [default: the nearest folder with cases/, from the current one upward]
    #[arg(long, global = true, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// The format of the output
    #[arg(long, global = true, value_enum, default_value_t = OutputFormat::Text)]
    pub format: OutputFormat,
    /// Report an error if a compiler or interpreter is missing, or if the sandbox is incomplete
    #[arg(long, global = true, env = "VERDIKT_STRICT", value_parser = FalseyValueParser::new())]
    pub strict: bool,
}

/// The `--sanitize` option of `test`, `run` and `stress`.
#[derive(Args)]
pub struct SanitizeOption {
    /// Turn on run-time checks, such as C++'s sanitizers, and raise the limits to allow for them
    #[arg(long, env = "VERDIKT_SANITIZE", value_parser = FalseyValueParser::new())]
    sanitize: bool,
}

impl SanitizeOption {
    /// Returns whether the user gave `--sanitize`, or set `VERDIKT_SANITIZE`.
    pub fn is_on(&self) -> bool {
        self.sanitize
    }
}

impl GlobalOptions {
    /// Opens the workspace at `--root`, or else the one that holds the current folder.
    pub fn find_workspace(&self) -> Result<Workspace> {
        Workspace::find(self.root.as_deref())
    }

    /// Turns `--root`, or else the current folder, into a workspace. Returns the workspace, and a
    /// line of text that tells the user about it.
    pub fn create_workspace(&self) -> Result<(Workspace, String)> {
        let root = self.root.as_deref().unwrap_or(Path::new("."));
        let cases = root.join(CASES);
        fs::create_dir_all(&cases).map_err(Error::io(&cases, "make this folder"))?;
        let workspace = Workspace::from_root(root)?;
        let message = format!("started a workspace in {}\n", workspace.root().display());
        Ok((workspace, message))
    }

    /// Reads a problem with its cases and solutions, for a command that runs those solutions.
    /// Also returns the errors and warnings about the problem's files.
    ///
    /// It is an error if all the solutions are stubs that have not been filled in.
    pub fn open_problem(&self, problem: &str) -> Result<(Suite, Diagnostics)> {
        let workspace = self.find_workspace()?;
        let name = workspace.find_problem(problem)?;
        let mut diagnostics = Diagnostics::default();
        let suite =
            with_progress(|progress| workspace.open_problem(&name, progress, &mut diagnostics))?;
        suite.check_not_only_stubs()?;
        Ok((suite, diagnostics))
    }

    /// Returns how verdikt was started, so that reports can suggest commands in the same form.
    pub fn invocation(&self) -> Invocation {
        Invocation::Verdikt {
            root: self.root.clone(),
        }
    }
}

/// Chooses a seed for a command that was not given `--seed`.
pub fn random_seed() -> u64 {
    fastrand::u64(..RANDOM_SEED_LIMIT)
}

/// Parses a whole number that is at least 1.
pub fn parse_positive(text: &str) -> Result<usize, &'static str> {
    match text.parse() {
        Ok(number) if number > 0 => Ok(number),
        _ => Err("give a whole number, 1 or more"),
    }
}

/// Parses a time such as `5`, `2.5s`, `500ms` or `2m`.
pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    for (suffix, unit_seconds) in TIME_SUFFIXES {
        if let Some(number) = text.strip_suffix(suffix)
            && let Ok(number) = number.parse::<f64>()
        {
            let seconds = number * unit_seconds;
            if (MIN_SECONDS..=MAX_SECONDS).contains(&seconds) {
                return Ok(Duration::from_secs_f64(seconds));
            }
        }
    }
    Err("give a positive time, such as 5, 2.5s, 500ms or 2m")
}
