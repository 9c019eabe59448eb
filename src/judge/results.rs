use crate::error::{Diagnostics, Error, Result};
use crate::language::{BuildError, Built};
use crate::model::{Expected, Outcome, Points, Verdict};
use crate::workspace::{Case, Entry, Suite, trial_name};

/// What became of one solution.
pub struct Judgement<'a> {
    pub suite: &'a Suite,
    pub entry: &'a Entry,
    /// One for each of the entry's cases. An error means that no verdict could be reached.
    pub results: Built<Vec<Result<Outcome>>>,
    pub warning: Option<Error>,
    pub is_sanitized: bool,
}

/// How a solution that is meant to fail fared.
pub enum Expectation<'a> {
    Met,
    NotCaught,
    /// This, which is not the score that it expects.
    Scored(Points),
    /// A case gave another failing verdict; or there is no case, and it did not compile.
    FailedOtherwise(Option<(&'a Case, &'a Outcome)>),
    /// It was skipped, or an error stood in the way.
    Undecided,
}

impl<'a> Judgement<'a> {
    pub fn cases(&self) -> impl Iterator<Item = &'a Case> + use<'a> {
        let suite = self.suite;
        self.entry
            .cases
            .iter()
            .map(move |&index| &suite.cases[index])
    }

    /// The cases that got a verdict.
    pub fn outcomes(&self) -> impl Iterator<Item = (&Case, &Outcome)> {
        let results = self.cases().zip(self.results.iter().flatten());
        results.filter_map(|(case, result)| Some((case, result.as_ref().ok()?)))
    }

    pub fn failures(&self) -> impl Iterator<Item = (&Case, &Outcome)> {
        self.outcomes()
            .filter(|(_, outcome)| outcome.verdict().is_failure())
    }

    /// Whether it passed in over half the time limit, which a slower judge may not allow.
    pub fn is_near_limit(&self, outcome: &Outcome) -> bool {
        let is_slow = outcome.time > Some(self.suite.problem.limits.time / 2);
        is_slow && outcome.failure.is_none() && !self.is_sanitized
    }

    pub fn compile_error(&self) -> Option<&str> {
        if let Err(BuildError::Rejected(output)) = &self.results {
            Some(output)
        } else {
            None
        }
    }

    pub fn reason_skipped(&self) -> Option<&str> {
        if let Err(BuildError::Unavailable(reason)) = &self.results {
            Some(reason)
        } else {
            None
        }
    }

    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        let whole = if let Err(BuildError::Error(error)) = &self.results {
            Some(error)
        } else {
            None
        };
        whole.into_iter().chain(
            self.results
                .iter()
                .flatten()
                .filter_map(|result| result.as_ref().err()),
        )
    }

    pub fn diagnostics(&self) -> Diagnostics {
        Diagnostics {
            errors: self.errors().cloned().collect(),
            warnings: Vec::from_iter(self.warning.clone()),
        }
    }

    pub fn name(&self) -> String {
        format!("{}::{}", self.suite.problem.name, self.entry.solution.id)
    }

    pub fn trial_name(&self, case_id: &str) -> String {
        trial_name(&self.suite.problem.name, &self.entry.solution.id, case_id)
    }

    /// The name of the trial that a case belongs to.
    pub fn trial_of(&self, case: &Case) -> String {
        self.trial_name(
            &self
                .entry
                .solution
                .expects
                .as_ref()
                .map_or_else(|| case.id.clone(), Expected::id),
        )
    }

    /// For each group, `AC` or its first other verdict. Nothing unless every case has been judged.
    pub fn group_verdicts(&self) -> Option<Vec<Verdict>> {
        let Suite {
            problem,
            cases,
            has_every_case,
            ..
        } = self.suite;
        if self.compile_error().is_some() {
            return Some(vec![Verdict::CompileError; problem.groups.len()]);
        } else if !has_every_case || self.outcomes().count() < cases.len() {
            return None;
        }
        let mut verdicts = vec![Verdict::Accepted; problem.groups.len()];
        for (case, outcome) in self.outcomes() {
            if let Some(group) = problem
                .group_of(&case.id)
                .filter(|&group| verdicts[group] == Verdict::Accepted)
            {
                verdicts[group] = outcome.verdict();
            }
        }
        Some(verdicts)
    }

    pub fn score(&self) -> Option<Points> {
        let groups = self.suite.problem.groups.iter().zip(self.group_verdicts()?);
        Some(
            groups
                .filter(|(_, verdict)| *verdict == Verdict::Accepted)
                .map(|(group, _)| group.points)
                .sum(),
        )
    }

    pub fn expectation(&self) -> Option<(&Expected, Expectation<'_>)> {
        let wanted = self.entry.solution.expects.as_ref()?;
        let other = self
            .failures()
            .find(|(_, outcome)| !wanted.allows(outcome.verdict()));
        let expectation = match (self.compile_error(), other, wanted) {
            (Some(_), ..) if wanted.allows(Verdict::CompileError) => Expectation::Met,
            (Some(_), ..) | (_, Some(_), _) => Expectation::FailedOtherwise(other),
            (.., Expected::Score(points)) => match self.score() {
                Some(score) if score == *points => Expectation::Met,
                Some(score) => Expectation::Scored(score),
                None => Expectation::Undecided,
            },
            _ if self.failures().next().is_some() => Expectation::Met,
            _ if self.reason_skipped().is_some() || self.errors().next().is_some() => {
                Expectation::Undecided
            }
            _ if wanted.allows(Verdict::Accepted) => Expectation::Met,
            _ => Expectation::NotCaught,
        };
        Some((wanted, expectation))
    }

    /// Whether this solution fails the run.
    pub fn has_failed(&self) -> bool {
        match self.expectation() {
            Some((_, expectation)) => {
                !matches!(expectation, Expectation::Met | Expectation::Undecided)
            }
            None => self.compile_error().is_some() || self.failures().next().is_some(),
        }
    }
}
