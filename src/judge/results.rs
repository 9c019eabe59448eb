use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::language::Unbuilt;
use crate::model::{Case, Outcome, Verdict, expectation_id, trial_name};
use crate::workspace::{Entry, Suite};

/// What became of one solution.
pub struct Judgement<'a> {
    pub suite: &'a Suite,
    pub entry: &'a Entry,
    pub judged: Judged,
    pub warning: Option<Error>,
}

pub enum Judged {
    Unbuilt(Unbuilt),
    /// One for each of the entry's cases. An error means that no verdict could be reached.
    Ran(Vec<Result<Outcome>>),
}

/// How a solution that is meant to fail fared.
pub enum Expectation<'a> {
    Met,
    NotCaught,
    /// A case gave another failing verdict; or there is no case, and it did not compile.
    FailedOtherwise(Option<(&'a Case, &'a Outcome)>),
    /// It was skipped, or an error stood in the way.
    Undecided,
}

impl<'a> Judgement<'a> {
    pub fn cases(&self) -> impl Iterator<Item = &'a Case> + use<'a> {
        let suite = self.suite;
        self.entry.cases.iter().map(move |&index| &suite.cases[index])
    }

    fn results(&self) -> &[Result<Outcome>] {
        if let Judged::Ran(results) = &self.judged { results } else { &[] }
    }

    /// The cases that got a verdict.
    pub fn outcomes(&self) -> impl Iterator<Item = (&Case, &Outcome)> {
        self.cases().zip(self.results()).filter_map(|(case, result)| Some((case, result.as_ref().ok()?)))
    }

    pub fn failures(&self) -> impl Iterator<Item = (&Case, &Outcome)> {
        self.outcomes().filter(|(_, outcome)| outcome.verdict().is_failure())
    }

    pub fn compile_error(&self) -> Option<&str> {
        if let Judged::Unbuilt(Unbuilt::Rejected(output)) = &self.judged { Some(output) } else { None }
    }

    pub fn reason_skipped(&self) -> Option<&str> {
        if let Judged::Unbuilt(Unbuilt::Unavailable(reason)) = &self.judged { Some(reason) } else { None }
    }

    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        let whole =
            if let Judged::Unbuilt(Unbuilt::Error(error)) = &self.judged { Some(error) } else { None };
        whole.into_iter().chain(self.results().iter().filter_map(|result| result.as_ref().err()))
    }

    /// The errors of several judgements, each once.
    pub fn distinct_errors(judgements: &[Self]) -> Vec<Error> {
        let mut seen = HashSet::new();
        judgements.iter().flat_map(Self::errors).filter(|error| seen.insert(*error)).cloned().collect()
    }

    pub fn trial_name(&self, case_id: &str) -> String {
        trial_name(&self.suite.problem.name, &self.entry.solution.id, case_id)
    }

    /// The name of the trial that a case belongs to.
    pub fn trial_of(&self, case: &Case) -> String {
        self.trial_name(&self.entry.solution.expects.map_or_else(|| case.id.clone(), expectation_id))
    }

    pub fn expectation(&self) -> Option<(Verdict, Expectation<'_>)> {
        let wanted = self.entry.solution.expects?;
        let other = self.failures().find(|(_, outcome)| outcome.verdict() != wanted);
        let expectation = match (self.compile_error(), other, self.failures().count()) {
            (Some(_), ..) if wanted == Verdict::CompileError => Expectation::Met,
            (Some(_), ..) | (_, Some(_), _) => Expectation::FailedOtherwise(other),
            (.., 1..) => Expectation::Met,
            _ if self.reason_skipped().is_some() || self.errors().next().is_some() => Expectation::Undecided,
            _ => Expectation::NotCaught,
        };
        Some((wanted, expectation))
    }

    /// Whether this solution fails the run.
    pub fn has_failed(&self) -> bool {
        match self.expectation() {
            Some((_, expectation)) => {
                matches!(expectation, Expectation::NotCaught | Expectation::FailedOtherwise(_))
            }
            None => self.compile_error().is_some() || self.failures().next().is_some(),
        }
    }
}
