//! A new problem, complete and checked in memory before any of it is written.

mod entry;
mod from_json;
mod from_source;
mod install;
mod kattis;

use std::path::{Path, PathBuf};

pub use from_json::question_in;
pub use from_source::Choices;

use crate::error::{Error, Result};
use crate::json::Layout;
use crate::language::{self, Source};
use crate::model::Problem;
use crate::workspace::{CASES, PROBLEM_FILE, SOLUTIONS, name_fault, parse_problem, text};

#[derive(Default)]
pub struct Draft {
    name: String,
    /// The keys of its `problem.json`.
    keys: Vec<(String, Layout)>,
    /// By their paths in the workspace.
    files: Vec<(PathBuf, Contents)>,
    /// What was assumed or left out.
    pub warnings: Vec<Error>,
}

enum Contents {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
}

impl Draft {
    /// Reads a solution, a stub, `metaData`, Competitive Companion's JSON or a Kattis package.
    pub fn read(name: &str, path: &Path, choices: &Choices) -> Result<Self> {
        check_name(name)?;
        let mut draft = Self { name: name.to_owned(), ..Self::default() };
        match language::of(path).filter(|_| !path.is_dir()) {
            Some(language) => {
                let source = Source { path: path.to_owned(), language, text: text::read(path, path)?.text };
                from_source::fill(&mut draft, &source, choices)
                    .map_err(|message| Error::at(path, message))?;
            }
            None if choices.entry.is_some() || choices.in_place.is_some() => {
                let message =
                    "--entry and --in-place are for a source file, and this is none; leave them out";
                return Err(Error::at(path, message));
            }
            None if path.is_dir() => kattis::fill(&mut draft, path)?,
            None => from_json::fill(&mut draft, path)?,
        }
        Ok(draft)
    }

    /// Sets a key of `problem.json`.
    pub fn set(&mut self, key: &str, value: impl Into<Layout>) {
        let value = value.into();
        match self.keys.iter_mut().find(|(name, _)| name == key) {
            Some((_, held)) => *held = value,
            None => self.keys.push((key.to_owned(), value)),
        }
    }

    /// The problem as `verdikt test` will read it.
    pub fn problem(&self) -> Result<Problem> {
        parse_problem(&self.name, Path::new(PROBLEM_FILE), self.problem_text())
            .map_err(|error| Error::new(format!("cannot make a valid {PROBLEM_FILE}: {}", error.message)))
    }

    pub fn has_cases(&self) -> bool {
        self.files.iter().any(|(path, _)| path.starts_with(CASES))
    }

    fn problem_text(&self) -> String {
        Layout::Object(self.keys.clone()).to_file()
    }

    fn add_to_cases(&mut self, relative: impl AsRef<Path>, contents: Contents) {
        self.files.push((Path::new(CASES).join(&self.name).join(relative), contents));
    }

    fn add_solution(&mut self, file_name: impl AsRef<Path>, contents: Contents) {
        self.files.push((Path::new(SOLUTIONS).join(&self.name).join(file_name), contents));
    }

    fn warn(&mut self, path: &Path, message: impl Into<String>) {
        self.warnings.push(Error::at(path, message));
    }
}

/// A problem's name is one visible folder's name, so it cannot lead out of the workspace.
fn check_name(name: &str) -> Result<()> {
    let fault = match name {
        _ if name.contains(['/', '\\']) => Some("holds a slash"),
        _ if name.starts_with(['.', '-']) => Some("starts with a dot or a dash"),
        _ if name.ends_with(':') => Some("ends with a colon"),
        _ => name_fault(name),
    };
    let Some(fault) = fault else { return Ok(()) };
    Err(Error::new(format!("the problem's name `{name}` {fault}; choose one such as `two-sum`")))
}
