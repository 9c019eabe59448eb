//! The options `--solution` and `--case`, which choose among solutions and cases that have already been read.

use std::path::PathBuf;

use super::case_file::Case;
use super::solution::Solution;
use super::suite::Suite;

/// The value of `--solution` or `--case`. It selects every id that contains it, as `map` selects `map.rs`.
/// If no id contains the value, it is taken as a path.
pub struct IdFilter<'a> {
    /// The value as the user typed it.
    pub argument: &'a str,
    /// The path from the workspace's root, if the value is taken as a path.
    path: Option<PathBuf>,
}

impl<'a> IdFilter<'a> {
    pub fn for_solutions(argument: &'a str, suites: &[Suite]) -> Self {
        let mut solutions = suites.iter().flat_map(Suite::solutions);
        if solutions.any(|solution| solution.id.contains(argument)) {
            Self::by_id(argument)
        } else {
            Self::by_path(argument, suites)
        }
    }

    pub fn for_cases(argument: &'a str, suites: &[Suite]) -> Self {
        let mut cases = suites.iter().flat_map(|suite| &suite.cases);
        if cases.any(|case| case.id.contains(argument)) {
            Self::by_id(argument)
        } else {
            Self::by_path(argument, suites)
        }
    }

    fn by_id(argument: &'a str) -> Self {
        Self {
            argument,
            path: None,
        }
    }

    fn by_path(argument: &'a str, suites: &[Suite]) -> Self {
        // All the suites belong to one workspace.
        let Some(suite) = suites.first() else {
            return Self::by_id(argument);
        };
        Self {
            argument,
            path: suite.workspace.relative_path(argument.as_ref()),
        }
    }

    pub fn matches_solution(&self, solution: &Solution) -> bool {
        match &self.path {
            Some(path) => solution.source.path.starts_with(path),
            None => solution.id.contains(self.argument),
        }
    }

    pub fn matches_case(&self, case: &Case) -> bool {
        match &self.path {
            Some(path) => case.file.matches_path(path),
            None => case.id.contains(self.argument),
        }
    }
}
