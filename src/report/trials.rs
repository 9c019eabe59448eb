//! Converts results into *trials*: the named tests that `cargo test` and JUnit XML show.
//!
//! A trial is usually one solution on one case. There are two other kinds:
//!
//! - A solution that is marked `expect` is wrong on purpose. It has a single trial, which passes
//!   if the solution fails in the way that it declares.
//! - An error in the workspace's files becomes a trial too, so that a test runner cannot miss it.

use std::collections::HashMap;
use std::time::Duration;

use super::invocation::Invocation;
use super::{failure, style};
use crate::error::Error;
use crate::judge::{ExpectationResult, Judgement};
use crate::language::BuildError;
use crate::model::Verdict;
use crate::words::terminal_safe;

pub struct TrialResult {
    pub name: String,
    pub status: TrialStatus,
    pub time: Duration,
}

/// How a trial ended. Each `report` is text for the terminal, with colours.
pub enum TrialStatus {
    Passed,
    /// The solution failed. `code` is a verdict such as `WA`, or `FAIL` for an unmet `expect`.
    Failed {
        code: &'static str,
        report: String,
    },
    /// Something is wrong with the user's files or the machine, so there is no verdict.
    Error {
        report: String,
    },
    Skipped {
        reason: String,
    },
}

impl TrialStatus {
    fn from_error(error: &Error) -> Self {
        Self::Error {
            report: style::error(error),
        }
    }

    fn skipped(reason: &str) -> Self {
        Self::Skipped {
            reason: reason.to_owned(),
        }
    }
}

/// Returns the trials of one solution, in the order of `Suite::trial_names`.
pub fn from_judgement(judgement: &Judgement, invocation: &Invocation) -> Vec<TrialResult> {
    let has_expectation = judgement.entry.solution.expects.is_some();
    let names = judgement.suite.trial_names(judgement.entry);
    let mut trials = Vec::with_capacity(names.len());
    for (index, name) in names.into_iter().enumerate() {
        if has_expectation {
            trials.push(TrialResult {
                name,
                status: expectation_status(judgement, invocation),
                time: total_time(judgement),
            });
        } else {
            trials.push(TrialResult {
                name,
                status: case_status(judgement, index, invocation),
                time: case_time(judgement, index),
            });
        }
    }
    trials
}

/// Returns a trial for each error. If `name_for` gives two errors the same name, the second name
/// ends with `#2`, and so on.
pub fn from_errors(errors: &[Error], name_for: fn(&Error) -> String) -> Vec<TrialResult> {
    let mut name_counts = HashMap::new();
    let mut trials = Vec::new();
    for error in errors {
        let mut name = terminal_safe(name_for(error)).replace(['\n', '\t'], " ");
        let uses = name_counts.entry(name.clone()).or_insert(0);
        *uses += 1;
        if *uses > 1 {
            name += &format!("#{uses}");
        }
        trials.push(TrialResult {
            name,
            status: TrialStatus::from_error(error),
            time: Duration::ZERO,
        });
    }
    trials
}

fn expectation_status(judgement: &Judgement, invocation: &Invocation) -> TrialStatus {
    if let Some(error) = judgement.errors().next() {
        return TrialStatus::from_error(error);
    }
    if let Some(report) = failure::expectation_report(judgement, invocation) {
        return TrialStatus::Failed {
            code: "FAIL",
            report,
        };
    }
    if let Some(reason) = judgement.skip_reason() {
        return TrialStatus::skipped(reason);
    }
    if let Some((_, ExpectationResult::Undecided)) = judgement.expectation() {
        return TrialStatus::skipped("a case could not be judged because of an error");
    }
    TrialStatus::Passed
}

fn total_time(judgement: &Judgement) -> Duration {
    judgement
        .outcomes()
        .filter_map(|(_, outcome)| outcome.time)
        .sum()
}

/// Returns the status of the solution on the case at `index` in its list of cases.
fn case_status(judgement: &Judgement, index: usize, invocation: &Invocation) -> TrialStatus {
    let results = match &judgement.results {
        Ok(results) => results,
        Err(BuildError::Unavailable(reason)) => return TrialStatus::skipped(reason),
        // Only the first trial reports a failed build. The others are skipped, so that the same
        // error is not printed hundreds of times.
        Err(_) if index > 0 => {
            return TrialStatus::skipped("not built; this solution's first trial says why");
        }
        Err(BuildError::Compile(_)) => {
            return TrialStatus::Failed {
                code: Verdict::CompileError.code(),
                report: failure::compile_error_report(judgement, invocation).unwrap_or_default(),
            };
        }
        Err(BuildError::Other(error)) => return TrialStatus::from_error(error),
    };
    let outcome = match &results[index] {
        Ok(outcome) => outcome,
        Err(error) => return TrialStatus::from_error(error),
    };
    if outcome.verdict() == Verdict::Accepted {
        return TrialStatus::Passed;
    }
    if let Some(reason) = outcome.reason_skipped() {
        return TrialStatus::skipped(reason);
    }
    let case = &judgement.suite.cases[judgement.entry.case_indices[index]];
    TrialStatus::Failed {
        code: outcome.verdict().code(),
        report: failure::case_report(judgement, case, outcome, invocation),
    }
}

fn case_time(judgement: &Judgement, index: usize) -> Duration {
    if let Ok(results) = &judgement.results
        && let Ok(outcome) = &results[index]
    {
        outcome.time.unwrap_or_default()
    } else {
        Duration::ZERO
    }
}
