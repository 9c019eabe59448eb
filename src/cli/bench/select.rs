//! Chooses what `verdikt bench` times, from the problem's name, `--solution` and `--case`.
//!
//! A [`Suite`] is a problem together with its cases and its solutions.

use super::arguments::BenchArguments;
use crate::error::{Diagnostics, Error, Result};
use crate::parallel;
use crate::report::progress::with_progress;
use crate::words::Progress;
use crate::workspace::{Case, IdFilter, Selection, Solution, Suite, Workspace};

/// The values of `--solution` and `--case`. An option that was not given selects everything.
pub struct BenchFilters<'a> {
    solutions: Vec<IdFilter<'a>>,
    cases: Vec<IdFilter<'a>>,
}

impl<'a> BenchFilters<'a> {
    pub fn new(arguments: &'a BenchArguments, suites: &[Suite]) -> Self {
        let solutions = arguments
            .solution
            .iter()
            .map(|text| IdFilter::for_solutions(text, suites));
        let cases = arguments
            .case
            .iter()
            .map(|text| IdFilter::for_cases(text, suites));
        Self {
            solutions: solutions.collect(),
            cases: cases.collect(),
        }
    }

    pub fn selects_case(&self, case: &Case) -> bool {
        self.cases.is_empty() || self.cases.iter().any(|filter| filter.matches_case(case))
    }

    fn selects_solution(&self, solution: &Solution) -> bool {
        // A solution that is marked `expect` is wrong on purpose, so it is never timed.
        if solution.expects.is_some() {
            return false;
        }
        self.solutions.is_empty()
            || self
                .solutions
                .iter()
                .any(|filter| filter.matches_solution(solution))
    }

    /// Returns the first filter that matches nothing in the suites, or `None` if all of them match.
    fn first_unmatched(&self, suites: &[Suite]) -> Option<&'a str> {
        for filter in &self.solutions {
            let mut solutions = suites.iter().flat_map(Suite::solutions);
            if !solutions.any(|solution| filter.matches_solution(solution)) {
                return Some(filter.argument);
            }
        }
        for filter in &self.cases {
            let mut cases = suites.iter().flat_map(|suite| &suite.cases);
            if !cases.any(|case| filter.matches_case(case)) {
                return Some(filter.argument);
            }
        }
        None
    }
}

/// Returns the problems that have something to time, each with only its selected solutions.
///
/// Every case is kept, even with `--case`, because a solution must pass them all before it is
/// timed. A filter that matches nothing is an error.
pub fn select_suites(
    workspace: &Workspace,
    arguments: &BenchArguments,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Suite>> {
    let all_suites =
        with_progress(|progress| read_suites(workspace, arguments, progress, diagnostics))?;
    if let [only_suite] = &all_suites[..] {
        // This fails if the problem's only solutions are stubs, which have no code yet.
        only_suite.check_not_only_stubs()?;
    }
    let filters = BenchFilters::new(arguments, &all_suites);
    let mut selected = Vec::new();
    for mut suite in all_suites {
        suite
            .entries
            .retain(|entry| filters.selects_solution(&entry.solution));
        let has_inputs =
            arguments.growth || suite.cases.iter().any(|case| filters.selects_case(case));
        if has_inputs && !suite.entries.is_empty() {
            selected.push(suite);
        }
    }

    let advice =
        "solutions marked `expect` are never timed, and `verdikt list` shows all solutions";
    if selected.is_empty() {
        // If reading the files gave errors, those errors explain the empty result.
        if diagnostics.errors.is_empty() {
            let message =
                format!("there is nothing to time: check --solution and --case; {advice}");
            return Err(Error::new(message));
        }
    } else if let Some(filter) = filters.first_unmatched(&selected) {
        return Err(Error::new(format!(
            "`{filter}` matches nothing to time; {advice}"
        )));
    }
    Ok(selected)
}

/// Reads the named problem, or every problem if none is named.
fn read_suites(
    workspace: &Workspace,
    arguments: &BenchArguments,
    progress: Progress,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Suite>> {
    // For `discover`, a problem without cases is an error. `--growth` generates its own inputs, so
    // it uses `open_problem` or `open_all_problems`, which accept such a problem.
    let everything = Selection::default();
    let threads = parallel::cores();
    let Some(problem) = &arguments.problem else {
        if arguments.growth {
            return Ok(workspace.open_all_problems(progress, diagnostics));
        }
        return Ok(workspace.discover(&everything, threads, progress, diagnostics));
    };
    let name = workspace.find_problem(problem)?;
    if arguments.growth {
        return Ok(vec![workspace.open_problem(
            &name,
            progress,
            diagnostics,
        )?]);
    }
    Ok(workspace.discover_among(&[name], &everything, threads, progress, diagnostics))
}
