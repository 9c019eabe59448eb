//! The commands that a report suggests, such as the command that runs a failed case again.
//!
//! The user should be able to paste such a command into the same shell. It must therefore start
//! verdikt in the way that the user did, and its arguments must be quoted.

use std::path::PathBuf;

use crate::judge::Judgement;
use crate::words::shell_quote;
use crate::workspace::Case;

/// How the user started verdikt.
pub enum Invocation {
    /// The user ran the `verdikt` command. `root` is the value of `--root`, if it was given.
    Verdikt { root: Option<PathBuf> },
    /// The user ran `cargo test`.
    CargoTest,
}

impl Invocation {
    /// Returns the command line `verdikt SUBCOMMAND ARGUMENTS...`.
    pub fn command(&self, subcommand: &str, arguments: &[&str]) -> String {
        let mut command = format!("verdikt {subcommand}");
        if let Self::Verdikt { root: Some(root) } = self {
            command += &format!(" --root {}", shell_quote(&root.to_string_lossy()));
        }
        append_quoted(&command, arguments)
    }

    /// Returns the command line that judges the solution again on one case.
    pub fn rerun_case(&self, judgement: &Judgement, case: &Case) -> String {
        self.test_command(judgement, &["--exact"], &judgement.trial_of(case))
    }

    /// Returns the command line that judges the solution again on all of its cases.
    pub fn rerun_solution(&self, judgement: &Judgement) -> String {
        // With an empty case, the filter is `problem::solution::`.
        self.test_command(judgement, &[], &judgement.trial_name(""))
    }

    fn test_command(&self, judgement: &Judgement, options: &[&str], filter: &str) -> String {
        let mut arguments = options.to_vec();
        if filter.starts_with('-') {
            // Without `--`, the filter would be read as an option.
            arguments.push("--");
        }
        arguments.push(filter);
        match self {
            Self::Verdikt { .. } if judgement.is_sanitized => {
                self.command("test --sanitize", &arguments)
            }
            Self::Verdikt { .. } => self.command("test", &arguments),
            Self::CargoTest if judgement.is_sanitized => {
                append_quoted("VERDIKT_SANITIZE=1 cargo test --", &arguments)
            }
            Self::CargoTest => append_quoted("cargo test --", &arguments),
        }
    }
}

fn append_quoted(command: &str, arguments: &[&str]) -> String {
    let mut line = command.to_owned();
    for argument in arguments {
        line.push(' ');
        line += &shell_quote(argument);
    }
    line
}
