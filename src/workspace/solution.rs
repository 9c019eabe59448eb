//! A solution, and how it is read from its file.

use std::path::Path;

use super::directives::read_directives;
use super::{PROBLEM_FILE, Workspace, stub};
use crate::error::{Error, Result};
use crate::files::file_name_of;
use crate::language::Source;
use crate::model::{ComplexityClaim, ExpectedResult};
use crate::problem::Problem;

/// One file in `solutions/<problem>/`.
#[derive(Clone)]
pub struct Solution {
    /// The file name, such as `map.rs`.
    pub id: String,
    pub source: Source,
    /// How the solution is meant to fail, from a comment such as `// verdikt: expect WA`.
    /// This is `None` for a solution that is meant to pass.
    pub expects: Option<ExpectedResult>,
    /// The time complexity that the solution claims, in a comment such as `// verdikt: time O(n)`.
    pub claim: Option<ComplexityClaim>,
    /// Whether the solution has the comment `// verdikt: reference`, which says that its answers
    /// are right and that it may be slow.
    pub is_reference: bool,
}

impl Workspace {
    /// Returns whether a file's language can be used for this problem. Any known language can solve stdin/stdout
    /// problems. Other problems need a language with a driver, which is the code that calls a user's function.
    pub(super) fn can_judge(&self, problem: &Problem, path: &Path) -> bool {
        match self.config.language_of(path) {
            Some(language) => language.has_driver() || problem.interface.is_whole_program(),
            None => false,
        }
    }

    /// Returns the warning for a solution for which [`Self::can_judge`] is false.
    pub(super) fn unsupported_solution_warning(&self, path: &Path) -> Error {
        Error::at(
            path,
            format!(
                "not judged: a solution must be {}",
                self.config.describe_extensions()
            ),
        )
    }

    /// Reads the code of a solution or of a helper program.
    pub(super) fn read_source(&self, problem: &Problem, path: &Path) -> Result<Source> {
        match self.config.language_of(path) {
            Some(language) if self.can_judge(problem, path) => Ok(Source {
                path: path.to_owned(),
                language,
                text: self.read(path)?,
            }),
            _ => {
                let message = format!(
                    "this language is not supported; use {}",
                    self.config.describe_extensions()
                );
                Err(Error::at(path, message))
            }
        }
    }

    pub(super) fn read_solution(&self, problem: &Problem, path: &Path) -> Result<Solution> {
        let source = self.read_source(problem, path)?;
        let directives = read_directives(&source)?;
        if matches!(directives.expected, Some(ExpectedResult::Score(_)))
            && problem.groups.is_empty()
        {
            let message = format!(
                "this solution expects a score, but the problem is not scored; add `groups` to {PROBLEM_FILE}"
            );
            return Err(Error::at(path, message));
        }
        Ok(Solution {
            id: file_name_of(path).to_owned(),
            source,
            expects: directives.expected,
            claim: directives.claim,
            is_reference: directives.is_reference,
        })
    }

    /// Returns whether the solution at `path` is a stub, which has no code yet.
    pub fn is_solution_stub(&self, problem: &Problem, path: &Path) -> bool {
        self.read_source(problem, path)
            .is_ok_and(|source| stub::is_waiting_for_code(&source, &problem.interface))
    }

    /// Returns how a solution is meant to fail, without needing its problem. Returns `None` if the solution is
    /// meant to pass, or if its file cannot be read.
    pub(super) fn read_expectation(&self, path: &Path) -> Option<ExpectedResult> {
        let source = Source {
            path: path.to_owned(),
            language: self.config.language_of(path)?,
            text: self.read(path).ok()?,
        };
        read_directives(&source).ok()?.expected
    }
}
