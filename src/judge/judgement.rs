//! The result of judging one solution, and the questions that reports ask about it.
//!
//! A *suite* is one problem with its cases and its solutions. An *entry* of a suite is one solution
//! with the cases that were chosen for it.

use crate::error::{Diagnostics, Error, Result};
use crate::language::{BuildError, BuildResult};
use crate::model::{ExpectedResult, Outcome, Points, Verdict};
use crate::workspace::{Case, SolutionEntry, Suite, trial_name};

/// The result of judging one solution.
pub struct Judgement<'a> {
    pub suite: &'a Suite,
    /// The solution, and the cases that were chosen for it.
    pub entry: &'a SolutionEntry,
    /// One result for each of the entry's cases, or the reason why the solution could not run.
    /// A case has an error if no verdict could be reached on it.
    pub results: BuildResult<Vec<Result<Outcome>>>,
    pub warning: Option<Error>,
    /// Whether the solution was built with `--sanitize`.
    pub is_sanitized: bool,
}

/// Whether a solution with a comment such as `// verdikt: expect TLE` did what the comment says.
pub enum ExpectationResult<'a> {
    Met,
    /// The solution was expected to fail, but it passed every case.
    NotCaught,
    /// The solution got this score, which is not the expected score.
    WrongScore(Points),
    /// The solution failed on this case, but with a different verdict than the comment says. `None`
    /// means that the solution did not compile.
    WrongFailure(Option<(&'a Case, &'a Outcome)>),
    /// The solution was skipped, or an error prevented a decision.
    Undecided,
}

impl<'a> Judgement<'a> {
    /// Returns the cases that were chosen for the solution.
    pub fn cases(&self) -> impl Iterator<Item = &'a Case> + use<'a> {
        let suite = self.suite;
        let indices = self.entry.case_indices.iter();
        indices.map(move |&index| &suite.cases[index])
    }

    /// Returns the result of each case. There are none if the solution could not run.
    fn case_results(&self) -> &[Result<Outcome>] {
        self.results.as_deref().unwrap_or_default()
    }

    /// Returns the result of each case, with the case's index in the suite.
    pub fn results_by_case_index(&self) -> impl Iterator<Item = (&usize, &Result<Outcome>)> {
        self.entry.case_indices.iter().zip(self.case_results())
    }

    /// Returns the cases that got a verdict, each with its outcome.
    pub fn outcomes(&self) -> impl Iterator<Item = (&Case, &Outcome)> {
        let results = self.cases().zip(self.case_results());
        results.filter_map(|(case, result)| Some((case, result.as_ref().ok()?)))
    }

    /// Returns the cases that the solution failed, each with its outcome.
    pub fn failures(&self) -> impl Iterator<Item = (&Case, &Outcome)> {
        self.outcomes()
            .filter(|(_, outcome)| outcome.verdict().is_failure())
    }

    /// Returns the cases that got `SKIP`, each with the reason.
    pub fn skipped_cases(&self) -> impl Iterator<Item = (&Case, &str)> {
        self.outcomes()
            .filter_map(|(case, outcome)| Some((case, outcome.reason_skipped()?)))
    }

    /// Returns whether a case passed but took over half of the time limit, so that it might fail on
    /// a slower judge. Times that were measured with sanitizers do not count, and neither do the
    /// times of a reference, which may be slow.
    pub fn is_near_limit(&self, outcome: &Outcome) -> bool {
        let half_of_limit = self.suite.problem.limits.time / 2;
        let is_over_half_of_limit = outcome.time.is_some_and(|time| time > half_of_limit);
        let does_time_count = !self.is_sanitized && !self.entry.solution.is_reference;
        is_over_half_of_limit && outcome.failure.is_none() && does_time_count
    }

    /// Returns the compiler's output, if the solution did not compile.
    pub fn compile_error(&self) -> Option<&str> {
        match &self.results {
            Err(BuildError::Compile(output)) => Some(output),
            _ => None,
        }
    }

    /// Returns why the solution was skipped, if it was. Its compiler may be missing, for example.
    pub fn skip_reason(&self) -> Option<&str> {
        match &self.results {
            Err(BuildError::Unavailable(reason)) => Some(reason),
            _ => None,
        }
    }

    /// Returns the error that stopped the whole run, or else the errors of single cases.
    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        let errors = match &self.results {
            Ok(results) => results
                .iter()
                .filter_map(|result| result.as_ref().err())
                .collect(),
            Err(BuildError::Other(error)) => vec![error],
            Err(BuildError::Compile(_) | BuildError::Unavailable(_)) => Vec::new(),
        };
        errors.into_iter()
    }

    pub fn diagnostics(&self) -> Diagnostics {
        Diagnostics {
            errors: self.errors().cloned().collect(),
            warnings: self.warning.iter().cloned().collect(),
        }
    }

    /// Returns the solution's full name, such as `two-sum::hash_map.rs`.
    pub fn name(&self) -> String {
        format!("{}::{}", self.suite.problem.name, self.entry.solution.id)
    }

    /// Returns the name that `cargo test` shows for this solution on one case.
    pub fn trial_name(&self, case_id: &str) -> String {
        trial_name(&self.suite.problem.name, &self.entry.solution.id, case_id)
    }

    /// Returns the name of the trial (one test of `cargo test`) that runs `case`. A solution that
    /// is expected to fail has one trial for all of its cases.
    pub fn trial_of(&self, case: &Case) -> String {
        match &self.entry.solution.expects {
            Some(expected) => self.trial_name(&expected.id()),
            None => self.trial_name(&case.id),
        }
    }

    /// Returns the verdict of each scoring group, which is a set of cases that earn points
    /// together. A group gets `AC` if all its cases pass, and otherwise the verdict of the first
    /// case that does not pass. The result is `None` if some of the problem's cases were not
    /// judged.
    pub fn group_verdicts(&self) -> Option<Vec<Verdict>> {
        let problem = &self.suite.problem;
        if self.compile_error().is_some() {
            return Some(vec![Verdict::CompileError; problem.groups.len()]);
        }
        if !self.suite.has_every_case || self.outcomes().count() < self.suite.cases.len() {
            return None;
        }
        let mut verdicts = vec![Verdict::Accepted; problem.groups.len()];
        for (case, outcome) in self.outcomes() {
            if let Some(group) = problem.group_of(&case.id)
                && verdicts[group] == Verdict::Accepted
            {
                verdicts[group] = outcome.verdict();
            }
        }
        Some(verdicts)
    }

    /// Returns the total points of the groups that passed, or `None` if some cases were not judged.
    pub fn score(&self) -> Option<Points> {
        let groups = self.suite.problem.groups.iter().zip(self.group_verdicts()?);
        let passed = groups.filter(|(_, verdict)| *verdict == Verdict::Accepted);
        Some(passed.map(|(group, _)| group.points).sum())
    }

    /// Returns what the solution's `expect` comment asks for, and whether that happened. It returns
    /// `None` if the solution has no such comment.
    pub fn expectation(&self) -> Option<(&ExpectedResult, ExpectationResult<'_>)> {
        let expected = self.entry.solution.expects.as_ref()?;
        Some((expected, self.check_expectation(expected)))
    }

    fn check_expectation(&self, expected: &ExpectedResult) -> ExpectationResult<'_> {
        if self.compile_error().is_some() {
            if expected.allows(Verdict::CompileError) {
                return ExpectationResult::Met;
            }
            return ExpectationResult::WrongFailure(None);
        }
        for (case, outcome) in self.failures() {
            if !expected.allows(outcome.verdict()) {
                return ExpectationResult::WrongFailure(Some((case, outcome)));
            }
        }
        if let ExpectedResult::Score(points) = expected {
            return match self.score() {
                Some(score) if score == *points => ExpectationResult::Met,
                Some(score) => ExpectationResult::WrongScore(score),
                None => ExpectationResult::Undecided,
            };
        }
        if self.failures().next().is_some() {
            return ExpectationResult::Met;
        }
        if self.skip_reason().is_some() || self.errors().next().is_some() {
            return ExpectationResult::Undecided;
        }
        if expected.allows(Verdict::Accepted) {
            ExpectationResult::Met
        } else {
            ExpectationResult::NotCaught
        }
    }

    /// Returns whether this solution makes the command fail. An expected failure does not.
    pub fn has_failed(&self) -> bool {
        match self.expectation() {
            Some((_, ExpectationResult::Met | ExpectationResult::Undecided)) => false,
            Some(_) => true,
            None => self.compile_error().is_some() || self.failures().next().is_some(),
        }
    }
}
