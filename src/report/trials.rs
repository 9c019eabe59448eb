//! Judgements and errors as a test runner sees them: named trials that pass, fail or are skipped.

use std::collections::HashMap;
use std::time::Duration;

use super::failure::{self, Rerun};
use super::style;
use crate::error::Error;
use crate::judge::{Expectation, Judgement};
use crate::language::BuildError;
use crate::model::Verdict;

pub struct Trial {
    pub name: String,
    pub status: Status,
    pub time: Duration,
}

#[derive(Clone)]
pub enum Status {
    Passed,
    /// The kind of failure, and its painted report.
    Failed(&'static str, String),
    Error(String),
    Skipped(String),
}

pub fn of(judgement: &Judgement, rerun: &Rerun) -> Vec<Trial> {
    let trial = |(index, name)| {
        let (status, time) = match judgement.entry.solution.expects {
            Some(_) => of_expectation(judgement, rerun),
            None => of_case(judgement, index, rerun),
        };
        Trial { name, status, time }
    };
    judgement
        .suite
        .trial_names(judgement.entry)
        .into_iter()
        .enumerate()
        .map(trial)
        .collect()
}

/// A name that an earlier error has taken gets a number.
pub fn of_errors(errors: &[Error], name: impl Fn(&Error) -> String) -> Vec<Trial> {
    let mut uses = HashMap::new();
    let trial = |error: &Error| {
        let name = style::safe(name(error)).replace(['\n', '\t'], " ");
        let number = *uses
            .entry(name.clone())
            .and_modify(|uses| *uses += 1)
            .or_insert(1);
        let name = if number == 1 {
            name
        } else {
            format!("{name}#{number}")
        };
        Trial {
            name,
            status: Status::Error(style::error(error)),
            time: Duration::ZERO,
        }
    };
    errors.iter().map(trial).collect()
}

fn of_expectation(judgement: &Judgement, rerun: &Rerun) -> (Status, Duration) {
    let error = judgement
        .errors()
        .next()
        .map(style::error)
        .map(Status::Error);
    let failed =
        failure::of_expectation(judgement, rerun).map(|report| Status::Failed("FAIL", report));
    let is_undecided = matches!(judgement.expectation(), Some((_, Expectation::Undecided)));
    let reason = judgement
        .reason_skipped()
        .or(is_undecided.then_some("an error keeps a case from being judged"));
    let skipped = reason.map(str::to_owned).map(Status::Skipped);
    let time = judgement
        .outcomes()
        .filter_map(|(_, outcome)| outcome.time)
        .sum();
    (error.or(failed).or(skipped).unwrap_or(Status::Passed), time)
}

fn of_case(judgement: &Judgement, index: usize, rerun: &Rerun) -> (Status, Duration) {
    let result = judgement.results.as_ref().map(|results| &results[index]);
    let status = match result {
        Ok(Ok(outcome)) => match (outcome.verdict(), outcome.reason_skipped()) {
            (Verdict::Accepted, _) => Status::Passed,
            (_, Some(reason)) => Status::Skipped(reason.to_owned()),
            (verdict, None) => {
                let case = &judgement.suite.cases[judgement.entry.cases[index]];
                Status::Failed(
                    verdict.code(),
                    failure::of_case(judgement, case, outcome, rerun),
                )
            }
        },
        Err(BuildError::Unavailable(reason)) => Status::Skipped(reason.clone()),
        // One report, where hundreds of copies would bury it.
        Err(_) if index > 0 => {
            Status::Skipped("not built; this solution's first trial says why".to_owned())
        }
        Err(BuildError::Rejected(_)) => {
            let report = failure::of_compiler(judgement, rerun).unwrap_or_default();
            Status::Failed(Verdict::CompileError.code(), report)
        }
        Ok(Err(error)) | Err(BuildError::Error(error)) => Status::Error(style::error(error)),
    };
    let time = if let Ok(Ok(outcome)) = result {
        outcome.time
    } else {
        None
    };
    (status, time.unwrap_or_default())
}
