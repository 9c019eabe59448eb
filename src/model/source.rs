use std::path::{Path, PathBuf};

use super::Verdict;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Rust,
    Java,
    Cpp,
    Python,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "rs" => Some(Self::Rust),
            "java" => Some(Self::Java),
            "cpp" | "cc" | "cxx" | "c++" => Some(Self::Cpp),
            "py" => Some(Self::Python),
            _ => None,
        }
    }
}

/// A solution, checker, validator or generator.
#[derive(Debug, Clone)]
pub struct Source {
    /// Relative to the workspace's root.
    pub path: PathBuf,
    pub language: Language,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct Solution {
    /// Its file name.
    pub id: String,
    pub source: Source,
    /// The verdict that it is meant to fail with.
    pub expects: Option<Verdict>,
}

/// Stands where a case's id would, in the one trial of a solution that is meant to fail.
pub fn expectation_id(verdict: Verdict) -> String {
    format!("expect-{verdict}")
}

pub fn trial_name(problem: &str, solution: &str, case: &str) -> String {
    [problem, solution, case].join("::")
}

/// The optional programs in a problem's folder.
#[derive(Debug, Clone, Default)]
pub struct Helpers {
    pub checker: Option<Source>,
    pub validator: Option<Source>,
    pub generator: Option<Source>,
}
