//! What is known so far about each solution of a problem, while its check is running.
//!
//! A *candidate* is a solution that the user wants to have checked. The other solutions run only so
//! that answers can be compared with theirs. A *finding* is an input on which a solution fails.

use std::time::Duration;

use super::result::{CheckFinding, Gap, SolutionCheck};
use crate::workspace::{Solution, Suite};

/// The standing of every solution that is not meant to fail.
pub struct Standings<'a> {
    pub all: Vec<Standing<'a>>,
}

pub struct Standing<'a> {
    pub check: SolutionCheck<'a>,
    pub trust: Trust,
    pub passed_cases: Vec<PassedCase>,
    /// Whether the solution's usual build does not even check its indices, as in C and C++.
    pub is_unchecked: bool,
}

/// A stored case that a solution has passed.
#[derive(Clone, Copy)]
pub struct PassedCase {
    /// The case's index in the suite.
    pub index: usize,
    pub time: Duration,
}

/// How far a solution's answers can be used to check another solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// Nothing is known against the solution.
    Full,
    /// The solution has exceeded a limit, but the answers that it finishes may be right.
    Slow,
    /// The solution has a bug, or cannot be run.
    None,
}

impl<'a> Standings<'a> {
    pub fn new(suite: &'a Suite, candidates: &[&Solution]) -> Self {
        let mut all = Vec::new();
        for solution in suite.solutions() {
            if solution.expects.is_none() {
                let is_candidate = candidates.iter().any(|other| other.id == solution.id);
                all.push(Standing {
                    check: SolutionCheck::new(solution, is_candidate),
                    is_unchecked: false,
                    trust: Trust::Full,
                    passed_cases: Vec::new(),
                });
            }
        }
        Self { all }
    }

    /// Returns the standing of a solution that is not meant to fail.
    pub fn of(&mut self, solution: &Solution) -> &mut Standing<'a> {
        self.all
            .iter_mut()
            .find(|standing| standing.check.solution.id == solution.id)
            .expect("only solutions that have a standing are run")
    }

    /// Returns the candidates that are still being checked.
    pub fn open_candidates(&self) -> Vec<&'a Solution> {
        let open = self.all.iter().filter(|standing| standing.is_open());
        open.map(|standing| standing.check.solution).collect()
    }

    /// Returns the solutions whose answers may be right.
    pub fn trusted(&self) -> Vec<&'a Solution> {
        let trusted = self.all.iter().filter(|standing| standing.is_trusted());
        trusted.map(|standing| standing.check.solution).collect()
    }

    /// Returns whether answers need to be compared, but at most one solution is left to give them.
    /// An interactor judges a solution without the help of another one.
    pub fn lacks_second_solution(&self, suite: &Suite) -> bool {
        suite.helpers.need_answers() && self.trusted().len() < 2
    }

    /// Returns the results of the candidates, and of the other solutions that could not be used.
    pub fn into_checks(mut self) -> Vec<SolutionCheck<'a>> {
        self.all
            .retain(|standing| standing.check.is_candidate || !standing.is_trusted());
        self.all
            .into_iter()
            .map(|standing| standing.check)
            .collect()
    }
}

impl<'a> Standing<'a> {
    /// Returns whether this is a candidate that is still being checked.
    pub fn is_open(&self) -> bool {
        self.check.is_candidate && self.trust == Trust::Full
    }

    /// Returns whether the solution's answers may be right.
    pub fn is_trusted(&self) -> bool {
        self.trust != Trust::None
    }

    /// Records a finding. A solution that is only slow keeps running, so it can get a second
    /// finding. A bug then replaces the first finding, because the user should correct it first.
    pub fn add_finding(&mut self, finding: CheckFinding<'a>) {
        let is_bug = !finding.is_out_of_resources;
        self.trust = if is_bug { Trust::None } else { Trust::Slow };
        let replaces_earlier = match &self.check.finding {
            Some(earlier) if earlier.is_certain() => is_bug && finding.is_certain(),
            Some(_) => is_bug,
            None => true,
        };
        if replaces_earlier {
            self.check.finding = Some(finding);
        }
    }

    /// Records that the solution cannot be run, for the reason that `gap` gives.
    pub fn mark_not_run(&mut self, gap: Gap) {
        self.trust = Trust::None;
        self.check.gaps.push(gap);
    }
}
