//! A judgement as a test runner sees it: named trials that pass, fail or are skipped.

use std::time::Duration;

use super::failure::{self, Rerun};
use super::style;
use crate::error::Result;
use crate::judge::{Judged, Judgement};
use crate::model::{Cause, Outcome, Verdict, expectation_id, trial_name};
use crate::workspace::{Entry, Suite};

#[derive(Clone)]
pub enum Status {
    Passed,
    /// The kind of failure, and its painted report.
    Failed(&'static str, String),
    Error(String),
    Skipped(String),
}

/// The names of an entry's trials, which are known before anything runs.
pub fn names(suite: &Suite, entry: &Entry) -> Vec<String> {
    let name = |case: &str| trial_name(&suite.problem.name, &entry.solution.id, case);
    match entry.solution.expects {
        Some(verdict) => vec![name(&expectation_id(verdict))],
        None => entry.cases.iter().map(|&index| name(&suite.cases[index].id)).collect(),
    }
}

/// The status and the time for each of [`names`].
pub fn statuses(judgement: &Judgement, rerun: &Rerun) -> Vec<(Status, Duration)> {
    let error = judgement.errors().next().map(|error| Status::Error(style::error(error)));
    let skipped = judgement.reason_skipped().map(|reason| Status::Skipped(reason.to_owned()));
    if judgement.entry.solution.expects.is_some() {
        let failed = failure::of_expectation(judgement, rerun).map(|report| Status::Failed("FAIL", report));
        let time = judgement.outcomes().filter_map(|(_, outcome)| outcome.time).sum();
        return vec![(error.or(failed).or(skipped).unwrap_or(Status::Passed), time)];
    }
    let Judged::Ran(results) = &judgement.judged else {
        // One report, where hundreds of copies would bury it.
        let rejected = judgement.compile_error().map(|output| {
            Status::Failed(Verdict::CompileError.code(), failure::of_compiler(judgement, output, rerun))
        });
        let rest = skipped
            .unwrap_or_else(|| Status::Skipped("not built; this solution's first trial says why".to_owned()));
        let statuses = rejected.or(error).into_iter().chain(std::iter::repeat(rest));
        return statuses.take(judgement.entry.cases.len()).map(|status| (status, Duration::ZERO)).collect();
    };
    let status = |(case, result): (_, &Result<Outcome>)| match result {
        Err(error) => (Status::Error(style::error(error)), Duration::ZERO),
        Ok(outcome) => {
            let status = match outcome.failure.as_ref().map(|failure| &failure.cause) {
                None => Status::Passed,
                Some(Cause::Skipped(reason)) => Status::Skipped(reason.clone()),
                Some(_) => Status::Failed(
                    outcome.verdict().code(),
                    failure::of_case(judgement, case, outcome, rerun),
                ),
            };
            (status, outcome.time.unwrap_or_default())
        }
    };
    judgement.cases().zip(results).map(status).collect()
}
