//! Reads the files of one problem into a [`Suite`], and collects everything that is wrong with them.
//!
//! A trial is one solution run on one case, and the user's filters select trials by name. A run of one trial must
//! stay fast in a large workspace, so the reader opens as few files as it can. It first asks the [`Selection`] what
//! the filters require of a case's id. With that, file names alone usually show that a whole problem, or a case
//! file, has no selected trial.
//!
//! That first step might keep files that have no selected trial, but it never drops a selected trial. The exact
//! choice of trials is made at the end, when the id of each case is known.
//!
//! A solution with a comment such as `// verdikt: expect WA` is meant to fail. It has one trial, in which it runs
//! on every case. So if such a solution is selected, every case is read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case_file::{Case, CaseFile, CaseFormat};
use super::case_reader::CaseReader;
use super::listing::CaseListing;
use super::problem_file::parse_problem;
use super::selection::{IdCondition, Selection};
use super::solution::Solution;
use super::suite::{SolutionEntry, Suite};
use super::trial_names::trial_name;
use super::{Workspace, stub, suite_checks};
use crate::error::{Diagnostics, Error, Result};
use crate::files::{CASES, file_name_of};
use crate::problem::Problem;
use crate::words::Progress;

/// Why a problem is being read, which decides what counts as an error.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ReadPurpose {
    /// The solutions are about to be judged, so it is an error if solutions, cases or answers are missing.
    Judging,
    /// The problem may be incomplete.
    Opening,
}

/// Reads problems for one selection. Several threads can share one reader.
pub(super) struct SuiteReader<'a> {
    workspace: &'a Workspace,
    selection: &'a Selection,
    purpose: ReadPurpose,
    case_reader: CaseReader<'a>,
}

impl<'a> SuiteReader<'a> {
    pub fn new(
        workspace: &'a Workspace,
        selection: &'a Selection,
        purpose: ReadPurpose,
        threads: usize,
        progress: Progress<'a>,
    ) -> Self {
        Self {
            workspace,
            selection,
            purpose,
            case_reader: CaseReader::new(workspace, threads, progress),
        }
    }

    /// Reads a problem, and also returns its warnings and the errors that did not stop the reading.
    /// The suite is `None` if the filters match none of the problem's trials.
    pub fn read(&self, name: &str) -> (Result<Option<Suite>>, Diagnostics) {
        let mut diagnostics = Diagnostics::default();
        let result = self.read_suite(name, &mut diagnostics);
        if matches!(result, Ok(None)) {
            // The user did not ask for this problem, so its errors are not reported.
            return (result, Diagnostics::default());
        }
        diagnostics.errors = suite_checks::limit_errors_per_file(diagnostics.errors);
        (result, diagnostics)
    }

    fn read_suite(&self, name: &str, diagnostics: &mut Diagnostics) -> Result<Option<Suite>> {
        let workspace = self.workspace;

        // Stop before parsing anything if no trial of this problem can be selected.
        let solution_paths = workspace.list_solutions(name, diagnostics);
        let conditions = self.conditions_for_problem(name, &solution_paths);
        if conditions.is_empty() {
            return Ok(None);
        }
        let listing = workspace.list_cases(name, &mut diagnostics.errors);
        let candidate_files = self.files_that_may_match(&listing.case_files, &conditions);
        // This is true if the filters put no condition on the id, so that every case may be selected.
        let any_id_matches = conditions.contains(&IdCondition::Any);
        let may_have_selected_case = any_id_matches || !candidate_files.is_empty();
        if !may_have_selected_case
            && !self.matches_an_expected_failure(&solution_paths, &conditions)
        {
            return Ok(None);
        }

        let mut problem = workspace.read_problem(name, &listing, diagnostics)?;
        let helpers = workspace.read_helpers(&mut problem, &listing.programs, diagnostics)?;
        if let Some(warning) = listing.unused_files_warning(&problem) {
            diagnostics.warnings.push(warning);
        }
        let solutions = self.read_solutions(&problem, &solution_paths, diagnostics);

        // A solution that is meant to fail runs on every case, whatever the filters say about cases.
        let needs_every_case =
            any_id_matches || solutions.iter().any(|solution| solution.expects.is_some());
        let files = if needs_every_case {
            &listing.case_files
        } else {
            &candidate_files
        };
        let is_wanted = |id: &str| needs_every_case || matches_any(&conditions, id);
        let mut cases = self.case_reader.read(
            &problem.interface,
            files,
            &is_wanted,
            &mut diagnostics.errors,
        );
        let mut unanswered = Vec::new();
        if helpers.need_answers() {
            unanswered = cases.extract_if(.., |case| !case.has_answer()).collect();
        }

        if self.purpose == ReadPurpose::Judging {
            let has_solutions = solution_paths
                .iter()
                .any(|path| workspace.can_judge(&problem, path));
            let errors = &mut diagnostics.errors;
            if !has_solutions {
                errors.push(suite_checks::no_solutions_error(name));
            }
            for case in &unanswered {
                errors.push(suite_checks::no_answer_error(name, case));
            }
            if needs_every_case {
                suite_checks::check_case_files(&problem, files, diagnostics);
            }
        }
        let has_case_errors = diagnostics.errors.iter().any(is_in_cases_folder);
        let mut suite = Suite {
            workspace: workspace.clone(),
            problem,
            helpers,
            cases,
            has_every_case: needs_every_case && unanswered.is_empty() && !has_case_errors,
            unanswered,
            entries: Vec::new(),
            stubs: Vec::new(),
        };
        for solution in solutions {
            self.add_solution(&mut suite, solution, diagnostics);
        }
        Ok(Some(suite))
    }

    /// Returns the conditions on a case's id for any of a problem's solutions. A case can be selected only if it
    /// meets one of them, so an empty list means that the problem has no selected trial.
    fn conditions_for_problem(
        &self,
        problem: &str,
        solution_paths: &[PathBuf],
    ) -> Vec<IdCondition<'a>> {
        let mut conditions = Vec::new();
        for path in solution_paths {
            conditions.extend(self.conditions_for_solution(problem, path));
        }
        // A problem that is selected as a whole is read even if it has no solutions.
        let problem_prefix = format!("{problem}::");
        let problem_conditions = self.selection.id_conditions(&problem_prefix);
        if problem_conditions.contains(&IdCondition::Any) {
            conditions.push(IdCondition::Any);
        }
        conditions.dedup();
        conditions
    }

    fn conditions_for_solution(&self, problem: &str, solution_path: &Path) -> Vec<IdCondition<'a>> {
        let prefix = trial_name(problem, file_name_of(solution_path), "");
        self.selection.id_conditions(&prefix)
    }

    fn files_that_may_match(
        &self,
        files: &[Arc<CaseFile>],
        conditions: &[IdCondition],
    ) -> Vec<Arc<CaseFile>> {
        files
            .iter()
            .filter(|file| self.may_match(file, conditions))
            .cloned()
            .collect()
    }

    fn may_match(&self, file: &CaseFile, conditions: &[IdCondition]) -> bool {
        if matches!(file.format, CaseFormat::Text { .. }) {
            // An `.in` file holds one case, which has the file's id.
            return matches_any(conditions, &file.id);
        }
        let read_text = || self.workspace.read(&file.path).ok();
        conditions
            .iter()
            .any(|condition| condition.may_match_in_file(&file.id, read_text))
    }

    /// Returns whether a condition matches the trial of a solution that is meant to fail. The name of such a trial
    /// ends with the expected verdict instead of the id of a case.
    fn matches_an_expected_failure(
        &self,
        solution_paths: &[PathBuf],
        conditions: &[IdCondition],
    ) -> bool {
        solution_paths
            .iter()
            .filter_map(|path| self.workspace.read_expectation(path))
            .any(|expected| matches_any(conditions, &expected.id()))
    }

    /// Reads the solutions that may have a selected trial. Those that cannot be judged are reported and left out.
    fn read_solutions(
        &self,
        problem: &Problem,
        paths: &[PathBuf],
        diagnostics: &mut Diagnostics,
    ) -> Vec<Solution> {
        let mut solutions = Vec::new();
        for path in paths {
            if self.conditions_for_solution(&problem.name, path).is_empty() {
                continue;
            }
            if !self.workspace.can_judge(problem, path) {
                diagnostics
                    .warnings
                    .push(self.workspace.unsupported_solution_warning(path));
                continue;
            }
            let Some(solution) =
                diagnostics.ok_or_record(self.workspace.read_solution(problem, path))
            else {
                continue;
            };
            // A solution that is meant to fail has one trial, whose whole name is known by now. The
            // solution is left out if that trial is not selected.
            if let Some(expected) = &solution.expects
                && !self
                    .selection
                    .selects(&trial_name(&problem.name, &solution.id, &expected.id()))
            {
                continue;
            }
            solutions.push(solution);
        }
        solutions
    }

    /// Adds a solution to the suite's entries, or to its stubs, if any of the solution's trials is selected.
    fn add_solution(&self, suite: &mut Suite, solution: Solution, diagnostics: &mut Diagnostics) {
        let is_meant_to_fail = solution.expects.is_some();
        let runs_on_every_case = self.selection.is_everything() || is_meant_to_fail;
        let case_indices = if runs_on_every_case {
            (0..suite.cases.len()).collect()
        } else {
            self.selected_case_indices(&suite.problem.name, &solution.id, &suite.cases)
        };
        let has_cases = !case_indices.is_empty();
        if stub::is_waiting_for_code(&solution.source, &suite.problem.interface) {
            if runs_on_every_case || has_cases {
                let message = "not judged: this file is a stub with no code yet; fill it in";
                diagnostics
                    .warnings
                    .push(Error::at(&solution.source.path, message));
                suite.stubs.push(solution);
            }
        } else if self.selection.is_everything() || has_cases {
            suite.entries.push(SolutionEntry {
                solution,
                case_indices,
            });
        }
    }

    fn selected_case_indices(
        &self,
        problem: &str,
        solution_id: &str,
        cases: &[Case],
    ) -> Vec<usize> {
        let mut indices = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            if self
                .selection
                .selects(&trial_name(problem, solution_id, &case.id))
            {
                indices.push(index);
            }
        }
        indices
    }
}

impl Workspace {
    /// Reads the `problem.json` in a listing, and adds its warnings to `diagnostics`.
    pub(super) fn read_problem(
        &self,
        name: &str,
        listing: &CaseListing,
        diagnostics: &mut Diagnostics,
    ) -> Result<Problem> {
        let Some(path) = &listing.problem_file else {
            return Err(suite_checks::no_problem_file_error(self, name));
        };
        let problem = parse_problem(name, path, self.read(path)?)?;
        if problem.has_manual_metadata {
            let message = "LeetCode marks this metadata `manual`, so it may not match the real signature; \
                check the signature, then remove the key `manual`";
            diagnostics.warnings.push(Error::at(path, message));
        }
        for warning in problem.interface.constraints.warnings() {
            diagnostics.warnings.push(Error::at(path, warning));
        }
        Ok(problem)
    }
}

fn matches_any(conditions: &[IdCondition], case_id: &str) -> bool {
    conditions
        .iter()
        .any(|condition| condition.matches(case_id))
}

fn is_in_cases_folder(error: &Error) -> bool {
    error
        .path
        .as_ref()
        .is_some_and(|path| path.starts_with(CASES))
}
