//! Errors and warnings about the user's files or the machine.
//!
//! A solution that fails a case is not an error. It gets a verdict: see `model::Outcome`.

use std::collections::HashSet;
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error or a warning. Its message says what is wrong, and then what to do about it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Error {
    /// The file that the error is about. Inside the workspace, the path is relative to the root.
    pub path: Option<PathBuf>,
    pub line: Option<usize>,
    pub message: String,
}

/// The errors and warnings that a command collects while it goes on with the rest of its work.
#[derive(Debug, Default)]
pub struct Diagnostics {
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
}

impl Diagnostics {
    pub fn extend(&mut self, other: Self) {
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
    }

    /// Returns the value of an `Ok`. For an `Err`, records the error and returns `None`.
    pub fn ok_or_record<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.errors.push(error);
                None
            }
        }
    }

    /// Keeps one copy of each error. A broken checker or compiler gives the same error for every
    /// solution.
    pub fn remove_duplicate_errors(&mut self) {
        let mut seen = HashSet::new();
        self.errors.retain(|error| seen.insert(error.clone()));
    }
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            path: None,
            line: None,
            message: message.into(),
        }
    }

    /// Creates an error about the file or the folder at `path`.
    pub fn at(path: impl AsRef<Path>, message: impl Into<String>) -> Self {
        Self {
            path: Some(path.as_ref().to_owned()),
            ..Self::new(message)
        }
    }

    pub fn on_line(self, line: usize) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    /// Returns a function for `map_err` that turns an I/O error into "cannot `action`", with a remedy.
    pub fn io(path: impl AsRef<Path>, action: &str) -> impl FnOnce(io::Error) -> Self {
        move |cause| {
            let remedy = match cause.kind() {
                io::ErrorKind::NotFound => "check the path, and any symbolic link in it",
                io::ErrorKind::StorageFull => "free some disk space",
                _ => "check the path and its permissions",
            };
            Self::at(path, format!("cannot {action}: {cause}; {remedy}"))
        }
    }

    /// Returns `path:line`, or just the path, or `None` if the error is not about a file.
    pub fn location(&self) -> Option<String> {
        let path = self.path.as_ref()?.display();
        Some(match self.line {
            Some(line) => format!("{path}:{line}"),
            None => path.to_string(),
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location() {
            Some(location) => write!(f, "{location}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}
