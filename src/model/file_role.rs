//! The kinds of source file that a user writes for a problem, and that `verdikt scaffold` can start.

use std::fmt;

use crate::words::shell_quote;

/// What a source file is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    Solution,
    /// A solution that is right, and may be slow.
    Reference,
    /// Code that decides whether an answer is right.
    Checker,
    /// Code that decides whether an input is valid.
    Validator,
    /// Code that makes a random input.
    Generator,
}

impl FileRole {
    pub const ALL: [Self; 5] = [
        Self::Solution,
        Self::Reference,
        Self::Checker,
        Self::Validator,
        Self::Generator,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Solution => "solution",
            Self::Reference => "reference",
            Self::Checker => "checker",
            Self::Validator => "validator",
            Self::Generator => "generator",
        }
    }

    /// Returns whether the file solves the problem. Any other file is a *helper*.
    pub fn is_solution(self) -> bool {
        matches!(self, Self::Solution | Self::Reference)
    }

    /// Returns the command that starts such a file, in backticks, for use in a message.
    pub fn scaffold_command(self, problem: &str) -> String {
        format!("`verdikt scaffold {} {self}`", shell_quote(problem))
    }
}

impl fmt::Display for FileRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
