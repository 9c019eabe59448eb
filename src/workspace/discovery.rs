//! The ways in which a command reads problems from a workspace. Each problem becomes a [`Suite`].
//!
//! The `discover` methods are for commands that judge solutions. They read only what the user's filters select,
//! and they report a problem that lacks cases, solutions or answers. The `open` methods are for commands that work
//! on a problem that may still be incomplete.
//!
//! A suite is one problem with its cases, solutions and helper programs. A trial is one solution run on
//! one case. A filter is a command-line argument that selects trials by name. A stub is a solution file
//! that has no code yet.

use std::path::Path;

use super::case_reader::CaseReader;
use super::selection::Selection;
use super::solution::Solution;
use super::suite::{SolutionEntry, Suite};
use super::suite_checks::no_solutions_error;
use super::suite_reader::{ReadPurpose, SuiteReader};
use super::{Workspace, solutions_folder};
use crate::error::{Diagnostics, Error, Result};
use crate::files::CASES;
use crate::parallel;
use crate::problem::Problem;
use crate::words::{NO_PROGRESS, Progress};

impl Workspace {
    /// Returns the problems that have a selected trial or a selected stub.
    pub fn discover(
        &self,
        selection: &Selection,
        threads: usize,
        progress: Progress,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Suite> {
        let mut workspace_errors = Vec::new();
        let names = self.problem_names(&mut workspace_errors);
        if names.is_empty() {
            let message = "there are no problems; start one with `verdikt new`, or get an example with `verdikt init`";
            workspace_errors.push(Error::at(CASES, message));
        }
        // These errors belong to no problem, so they are reported only if the user gave no filter.
        if selection.filters.is_empty() {
            diagnostics.errors.extend(workspace_errors);
        }
        self.discover_among(&names, selection, threads, progress, diagnostics)
    }

    /// Does the same as [`Self::discover`], but looks only at the named problems.
    pub fn discover_among(
        &self,
        names: &[String],
        selection: &Selection,
        threads: usize,
        progress: Progress,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Suite> {
        let reader = SuiteReader::new(self, selection, ReadPurpose::Judging, threads, progress);
        let mut suites = Vec::new();
        for (result, suite_diagnostics) in parallel::map(names, threads, |name| reader.read(name)) {
            diagnostics.extend(suite_diagnostics);
            match result {
                Ok(Some(suite)) if !suite.entries.is_empty() || !suite.stubs.is_empty() => {
                    suites.push(suite)
                }
                Ok(_) => {}
                Err(error) => diagnostics.errors.push(error),
            }
        }
        suites
    }

    /// Reads one whole problem, which need not have cases or solutions yet.
    pub fn open_problem(
        &self,
        name: &str,
        progress: Progress,
        diagnostics: &mut Diagnostics,
    ) -> Result<Suite> {
        let everything = Selection::default();
        let reader = SuiteReader::new(
            self,
            &everything,
            ReadPurpose::Opening,
            parallel::cores(),
            progress,
        );
        let (result, suite_diagnostics) = reader.read(name);
        diagnostics.extend(suite_diagnostics);
        result?.ok_or_else(|| no_solutions_error(name))
    }

    /// Reads only a problem's `problem.json` and its adapters. The problem may lack the helper programs
    /// that `problem.json` asks for.
    pub fn open_problem_file(&self, name: &str, diagnostics: &mut Diagnostics) -> Result<Problem> {
        // The errors of the listing are about other files.
        let listing = self.list_cases(name, &mut Vec::new());
        let mut problem = self.read_problem(name, &listing, diagnostics)?;
        if !problem.interface.is_whole_program() {
            problem.interface.adapters = self.adapters_of(name)?.into();
        }
        Ok(problem)
    }

    /// Reads every problem as [`Self::open_problem`] does. A problem that cannot be read is reported and left out.
    pub fn open_all_problems(
        &self,
        progress: Progress,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Suite> {
        let mut suites = Vec::new();
        for name in self.problem_names(&mut diagnostics.errors) {
            match self.open_problem(&name, progress, diagnostics) {
                Ok(suite) => suites.push(suite),
                Err(error) => diagnostics.errors.push(error),
            }
        }
        suites
    }

    /// Reads a problem with just one solution, and with just the case whose id or file is
    /// `case_argument`. With no `case_argument`, the suite has no cases.
    pub fn open_trial(
        &self,
        problem_name: &str,
        solution_id: &str,
        case_argument: Option<&str>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Suite> {
        let listing = self.list_cases(problem_name, &mut diagnostics.errors);
        let mut problem = self.read_problem(problem_name, &listing, diagnostics)?;
        let helpers = self.read_helpers(&mut problem, &listing.programs, diagnostics)?;
        let solution = self.read_required_solution(&problem, solution_id)?;
        let mut cases = Vec::new();
        if let Some(argument) = case_argument {
            let reader = CaseReader::new(self, parallel::cores(), NO_PROGRESS);
            cases.push(reader.read_named_case(&problem, &listing.case_files, argument)?);
        }
        let entry = SolutionEntry {
            solution,
            case_indices: (0..cases.len()).collect(),
        };
        Ok(Suite {
            workspace: self.clone(),
            problem,
            helpers,
            cases,
            unanswered: Vec::new(),
            has_every_case: false,
            entries: vec![entry],
            stubs: Vec::new(),
        })
    }

    /// Reads a solution that the user asked for by name. An unsupported language is an error here, not a warning.
    fn read_required_solution(&self, problem: &Problem, solution_id: &str) -> Result<Solution> {
        let path = solutions_folder(&problem.name).join(solution_id);
        if !self.can_judge(problem, &path) {
            return Err(self.unsupported_solution_warning(&path));
        }
        self.read_solution(problem, &path)
    }
}

impl Selection {
    /// Finds the filters and skips that are paths or `@problem`, and records what each refers to. A skip is the
    /// value of `--skip`. A relative path is first tried from `first_folder`.
    ///
    /// An argument that matches the name of some trial keeps that meaning, even if it is also a path.
    pub fn with_paths_resolved(mut self, workspace: &Workspace, first_folder: &Path) -> Self {
        for argument in self.filters.iter().chain(&self.skips) {
            let Some(target) = workspace.target_of_argument(argument, first_folder) else {
                continue;
            };
            let by_name = Self::new(std::slice::from_ref(argument), &[], self.exact);
            let suites = workspace.discover(
                &by_name,
                parallel::cores(),
                NO_PROGRESS,
                &mut Diagnostics::default(),
            );
            let matches_a_trial_name = !suites.is_empty();
            if !matches_a_trial_name {
                self.path_targets.insert(argument.clone(), target);
            }
        }
        self
    }
}
