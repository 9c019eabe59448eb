//! Runs the solutions of a check on the problem's stored cases.
//!
//! Every case first runs as in `verdikt test`, however long that takes. Then the *candidates*, which
//! are the solutions being checked, run the cases twice more: each case in a new process, and with
//! run-time checks. Those two passes get only a part of the budget, so they start with the quickest
//! cases, and stop when their time is up.

use std::time::{Duration, Instant};

use super::ProblemCheck;
use super::result::{CaseFailure, CaseMode, CheckFinding};
use super::standings::PassedCase;
use crate::judge::{JudgeOptions, Judgement, judge_entries};
use crate::parallel;
use crate::workspace::{Solution, SolutionEntry};

/// Each of the two later passes may take this fraction of the time that is left.
const PASS_FRACTION: f64 = 0.08;
/// A later pass judges this many cases at first. Their time shows how many more will fit.
const FIRST_BATCH_SIZE: usize = 8;
/// A case is assumed to take at most this many times longer in a later pass than in the first.
/// Run-time checks cause that difference.
const MAX_SLOWDOWN: u32 = 4;

impl<'a> ProblemCheck<'a, '_> {
    /// Runs every solution that was built on every stored case.
    pub(super) fn run_cases_in_order(&mut self) {
        let mut entries = Vec::new();
        for entry in &self.suite.entries {
            if entry.solution.expects.is_none() && self.standings.of(&entry.solution).is_trusted() {
                entries.push(entry);
            }
        }
        for judgement in self.judge(&entries, CaseMode::InOrder) {
            self.record_failure(&judgement, CaseMode::InOrder);
            let standing = self.standings.of(&judgement.entry.solution);
            standing.passed_cases = passed_cases(&judgement);
            standing.check.stored_cases_passed = standing.passed_cases.len();
        }
    }

    /// Runs the stored cases again, in another mode, for each candidate that is still being checked.
    pub(super) fn run_cases_again(&mut self, candidates: &[&'a Solution], mode: CaseMode) {
        let time = self.budget.share(PASS_FRACTION);
        for candidate in candidates {
            self.run_quickest_cases(candidate, mode, time / candidates.len() as u32);
        }
    }

    /// Judges batches of a candidate's cases, from the quickest on, until one fails or `time` is up.
    fn run_quickest_cases(&mut self, candidate: &'a Solution, mode: CaseMode, time: Duration) {
        let mut cases = self.standings.of(candidate).passed_cases.clone();
        cases.sort_by_key(|case| case.time);
        let mut waiting = &cases[..];
        let mut max_count = FIRST_BATCH_SIZE;
        let mut time_left = time;
        let start = Instant::now();
        while self.standings.of(candidate).is_open() {
            let count = count_that_fit(waiting, time_left).min(max_count);
            if count == 0 {
                break;
            }
            let entry = SolutionEntry {
                solution: candidate.clone(),
                case_indices: waiting[..count].iter().map(|case| case.index).collect(),
            };
            waiting = &waiting[count..];
            for judgement in self.judge(&[&entry], mode) {
                self.record_failure(&judgement, mode);
            }

            // A case's own time leaves out the start of its process, which is often the larger
            // cost. So the next batch is also limited by the average cost of the cases so far.
            let average_cost = start.elapsed() / (cases.len() - waiting.len()) as u32;
            time_left = time.saturating_sub(start.elapsed());
            max_count = time_left.div_duration_f64(average_cost) as usize;
        }
    }

    fn judge<'e>(&mut self, entries: &[&'e SolutionEntry], mode: CaseMode) -> Vec<Judgement<'e>>
    where
        'a: 'e,
    {
        let options = JudgeOptions {
            threads: parallel::cores(),
            isolate: mode == CaseMode::Alone,
            ..JudgeOptions::default()
        };
        let builder = match mode {
            CaseMode::InOrder | CaseMode::Alone => self.builders.plain,
            CaseMode::Sanitized => self.builders.sanitizing,
        };
        self.budget
            .spend(|| judge_entries(builder, self.suite, entries, options, self.progress))
    }

    /// Records the errors of a judgement, and its most serious failure.
    fn record_failure(&mut self, judgement: &Judgement, mode: CaseMode) {
        self.diagnostics.extend(judgement.diagnostics());
        for (&index, result) in judgement.results_by_case_index() {
            let Ok(outcome) = result else { continue };
            // Without a checker, an answer that differs may be one of several right answers.
            let may_be_right = outcome.mismatch().is_some() && self.suite.lacks_checker();
            if !outcome.verdict().is_failure() || may_be_right {
                continue;
            }
            let finding = CheckFinding::from_case(CaseFailure {
                case: &self.suite.cases[index],
                outcome: outcome.clone(),
                mode,
            });
            // Run-time checks cost time, memory and stack, so a lack of those proves nothing.
            if mode == CaseMode::Sanitized && finding.is_out_of_resources {
                continue;
            }
            let standing = self.standings.of(&judgement.entry.solution);
            standing.add_finding(finding);
            if !standing.is_trusted() {
                return;
            }
        }
    }
}

fn passed_cases(judgement: &Judgement) -> Vec<PassedCase> {
    let mut passed = Vec::new();
    for (&index, result) in judgement.results_by_case_index() {
        if let Ok(outcome) = result
            && outcome.failure.is_none()
        {
            let time = outcome.time.unwrap_or_default();
            passed.push(PassedCase { index, time });
        }
    }
    passed
}

/// Returns how many of the first cases are sure to run within `time`.
fn count_that_fit(cases: &[PassedCase], time: Duration) -> usize {
    let mut total = Duration::ZERO;
    for (count, case) in cases.iter().enumerate() {
        total += case.time * MAX_SLOWDOWN;
        if total > time {
            return count;
        }
    }
    cases.len()
}
