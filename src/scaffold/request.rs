//! The file that the user asks `verdikt scaffold` for, and what the problem requires of that file.
//!
//! A *helper* is a checker, a validator or a generator. A *whole program* has its own `main`, and reads
//! its input as text. A *skeleton* is the code that the new file starts with.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::{CASES, SOLUTIONS};
use crate::format::Format;
use crate::language::Language;
use crate::language::skeleton::ProgramRequest;
use crate::model::{CheckerStyle, FileRole, Signature};
use crate::problem::{Delivery, Problem};
use crate::workspace::{PROBLEM_FILE, Workspace};

pub struct ScaffoldRequest<'a> {
    pub workspace: &'a Workspace,
    pub problem: &'a Problem,
    pub role: FileRole,
}

impl ScaffoldRequest<'_> {
    /// Returns the folder in which the file belongs.
    pub(super) fn folder(&self) -> PathBuf {
        let parent = if self.role.is_solution() {
            SOLUTIONS
        } else {
            CASES
        };
        Path::new(parent).join(&self.problem.name)
    }

    /// Returns the function or the class that the file must have, unless it is a whole program.
    pub(super) fn signature(&self) -> Signature {
        let interface = &self.problem.interface;
        match interface.helper_function(self.role) {
            Some(function) => Signature::Function(function),
            None => interface.signature.clone(),
        }
    }

    /// Returns the problem's `format`, if the file is a whole program that gets the case's input.
    pub(super) fn format(&self) -> Option<&Format> {
        let interface = &self.problem.interface;
        // In an interactive problem, the case's input goes to the interactor, and not to the solution.
        let talks_to_interactor = interface.is_interactive() && self.role.is_solution();
        if self.role == FileRole::Generator || talks_to_interactor {
            return None;
        }
        interface.format.as_deref()
    }

    /// Returns whether the skeleton in this language has the code that reads the input.
    pub(super) fn is_format_read_in(&self, language: &dyn Language) -> bool {
        match (language.skeletons(), self.format()) {
            (Some(skeletons), Some(format)) => skeletons.can_read(format),
            _ => false,
        }
    }

    pub(super) fn program_request<'r>(&'r self, extension: &'r str) -> Result<ProgramRequest<'r>> {
        let interface = &self.problem.interface;
        let mut request = ProgramRequest {
            role: self.role,
            extension,
            format: self.format(),
            is_interactive: interface.is_interactive(),
            input_file: None,
            output_file: None,
            style: self.style(),
        };
        if self.role.is_solution()
            && let Delivery::Files { input, output } = &interface.delivery
        {
            for name in [input, output].into_iter().flatten() {
                self.check_needs_no_escapes(name)?;
            }
            request.input_file = input.as_deref();
            request.output_file = output.as_deref();
        }
        Ok(request)
    }

    /// Returns the convention for the arguments and the exit status of a helper.
    fn style(&self) -> CheckerStyle {
        let problem = self.problem;
        match problem.checker.style {
            Some(style) if self.role == FileRole::Checker => style,
            _ if problem.follows_kattis => CheckerStyle::Kattis,
            _ => CheckerStyle::Testlib,
        }
    }

    /// Fails unless a file's name can stand between quotes, as it is, in every language.
    fn check_needs_no_escapes(&self, name: &str) -> Result<()> {
        let is_plain = |c: char| c.is_alphanumeric() || "._-+ ".contains(c);
        match name.chars().find(|&c| !is_plain(c)) {
            Some(character) => Err(self.problem_file_error(&format!(
                "verdikt cannot put the file name `{name}` into code, because it has the \
                 character `{character}`; change the name, or write the solution yourself"
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn problem_file_error(&self, message: &str) -> Error {
        let folder = Path::new(CASES).join(&self.problem.name);
        Error::at(folder.join(PROBLEM_FILE), message)
    }
}
