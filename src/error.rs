//! What is wrong with the workspace or the machine, as opposed to a solution.

use std::collections::HashSet;
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The message says what is wrong and then what to do about it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Error {
    /// Relative to the workspace's root, for a file inside it.
    pub path: Option<PathBuf>,
    pub line: Option<usize>,
    pub message: String,
}

/// What a command has to say besides its result.
#[derive(Debug, Default)]
pub struct Diagnostics {
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
}

impl Diagnostics {
    pub fn absorb(&mut self, other: Self) {
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
    }

    /// The value; or nothing, with the error kept.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    /// A broken checker or toolchain is met by every solution, and is worth saying once.
    pub fn drop_repeats(&mut self) {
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

    /// For `map_err`: `action` completes "cannot ...".
    pub fn io(path: impl AsRef<Path>, action: &str) -> impl FnOnce(io::Error) -> Self {
        move |cause| {
            let remedy = match cause.kind() {
                io::ErrorKind::NotFound => "check the path, and any link on it",
                io::ErrorKind::StorageFull => "free some disk space",
                _ => "check the path and its permissions",
            };
            Self::at(path, format!("cannot {action}: {cause}; {remedy}"))
        }
    }

    /// `file:line`, or as much of it as is known.
    pub fn place(&self) -> Option<String> {
        let path = self.path.as_ref()?.display();
        Some(match self.line {
            Some(line) => format!("{path}:{line}"),
            None => path.to_string(),
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place() {
            Some(place) => write!(f, "{place}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}
