//! Takes a quick look at whether the solutions of a search already fail a stored case.
//!
//! Such a failure is the first thing to correct, and the solution's answers must not be trusted.
//! But `verdikt test` is the command that runs every case, and a search should start soon. So the
//! cases run in rounds of growing size until the time for them is used up, and each call has a short
//! time limit. Only wrong answers and crashes count, because a timeout under that limit shows
//! nothing.

use std::slice;
use std::time::{Duration, Instant};

use crate::error::{Diagnostics, Result};
use crate::judge::{JudgeOptions, Judgement, judge};
use crate::language::Builder;
use crate::model::{Outcome, Verdict};
use crate::parallel;
use crate::words::NO_PROGRESS;
use crate::workspace::{Solution, SolutionEntry, Suite};

const FIRST_ROUND_CASES: usize = 8;
/// Each round has this many times as many cases as the round before.
const ROUND_GROWTH: usize = 4;
/// No round starts after this time.
const TIME_FOR_ROUNDS: Duration = Duration::from_millis(400);
/// The time limit of each call, unless the problem's own limit is lower.
const MAX_TIME_LIMIT: Duration = Duration::from_millis(300);

/// The first stored case that a solution was seen to fail.
pub struct StoredFailure {
    /// The index of the solution in the list that was checked.
    pub member: usize,
    pub case_id: String,
    pub verdict: Verdict,
    /// The filter with which `verdikt test` runs this solution.
    pub test_filter: String,
}

/// Returns at most one failure for each of `solutions`, in their order. The solutions that are
/// marked `expect` are not run, because they are meant to fail.
pub fn find_stored_failures(
    builder: &Builder,
    suite: &Suite,
    solutions: &[&Solution],
) -> Result<Vec<StoredFailure>> {
    let mut members: Vec<usize> = (0..solutions.len()).collect();
    members.retain(|&member| solutions[member].expects.is_none());
    if suite.cases.is_empty() {
        return Ok(Vec::new());
    }

    // `judge` runs a whole suite, so the problem is read again to get a suite that can be changed.
    // The caller has already reported what is wrong with its files.
    let ignored = &mut Diagnostics::default();
    let workspace = &suite.workspace;
    let mut round = workspace.open_problem(&suite.problem.name, NO_PROGRESS, ignored)?;
    let limits = &mut round.problem.limits;
    limits.time = limits.time.min(MAX_TIME_LIMIT);
    let mut cases_left = std::mem::take(&mut round.cases);
    // A case that is not kept in memory is large, so it goes last.
    cases_left.sort_by_key(|case| !case.is_in_memory());

    let start = Instant::now();
    let mut round_size = FIRST_ROUND_CASES;
    let mut failures = Vec::new();
    while !cases_left.is_empty() && !members.is_empty() && start.elapsed() < TIME_FOR_ROUNDS {
        round.cases = cases_left
            .drain(..round_size.min(cases_left.len()))
            .collect();
        round.entries.clear();
        for &member in &members {
            round.entries.push(SolutionEntry {
                solution: solutions[member].clone(),
                case_indices: (0..round.cases.len()).collect(),
            });
        }
        for (judgement, &member) in judge_round(builder, &round).iter().zip(&members) {
            failures.extend(first_failure(judgement, member));
        }
        members.retain(|&member| failures.iter().all(|failure| failure.member != member));
        round_size *= ROUND_GROWTH;
    }
    failures.sort_by_key(|failure| failure.member);
    Ok(failures)
}

fn judge_round<'s>(builder: &Builder, round: &'s Suite) -> Vec<Judgement<'s>> {
    let options = JudgeOptions {
        threads: parallel::cores(),
        ..JudgeOptions::default()
    };
    let suites = slice::from_ref(round);
    judge(builder, suites, options, NO_PROGRESS, |_, _| {})
}

fn first_failure(judgement: &Judgement, member: usize) -> Option<StoredFailure> {
    let shows_bug = |outcome: &Outcome| match outcome.run_failure() {
        Some(failure) => !failure.is_out_of_resources(),
        // Without a checker, an answer that differs may be one of several right answers.
        None => !judgement.suite.lacks_checker(),
    };
    let (case, outcome) = judgement
        .failures()
        .find(|(_, outcome)| shows_bug(outcome))?;
    Some(StoredFailure {
        member,
        case_id: case.id.clone(),
        verdict: outcome.verdict(),
        // With an empty case, the name is `problem::solution::`.
        test_filter: judgement.trial_name(""),
    })
}
