//! Judges solutions before they are timed, because the speed of a wrong solution means nothing.

use std::slice;

use crate::error::Diagnostics;
use crate::judge::{JudgeOptions, Judgement, judge};
use crate::language::Builder;
use crate::model::{Outcome, RunFailure, Verdict};
use crate::parallel;
use crate::words::NO_PROGRESS;
use crate::workspace::{Case, Suite};

/// A solution that has no times, because it failed or could not be run.
pub struct UntimedSolution<'a> {
    /// The result of judging the solution on every case, before the timing.
    pub judgement: Judgement<'a>,
    /// The case and its outcome, if the solution passed at first but failed while it was timed.
    pub failure_while_timed: Option<(&'a Case, Outcome)>,
}

impl UntimedSolution<'_> {
    /// Returns the verdict that explains why the solution was not timed. It returns `None` if an
    /// error prevented any verdict.
    pub fn verdict(&self) -> Option<Verdict> {
        if let Some((_, outcome)) = &self.failure_while_timed {
            let is_slow_reference = self.judgement.entry.solution.is_reference
                && outcome
                    .run_failure()
                    .is_some_and(RunFailure::is_out_of_resources);
            if is_slow_reference {
                return Some(Verdict::Skipped);
            }
            return Some(outcome.verdict());
        }
        if self.judgement.compile_error().is_some() {
            return Some(Verdict::CompileError);
        }
        if let Some((_, outcome)) = self.judgement.failures().next() {
            return Some(outcome.verdict());
        }
        self.skip_reason().map(|_| Verdict::Skipped)
    }

    /// Returns why the solution, or its first skipped case, was skipped.
    pub fn skip_reason(&self) -> Option<&str> {
        match self.judgement.skipped_cases().next() {
            Some((_, reason)) => Some(reason),
            None => self.judgement.skip_reason(),
        }
    }
}

/// Judges every solution of the suite on every case. It returns the judgements of the solutions
/// that passed, and then the other solutions.
pub fn check_solutions<'a>(
    builder: &Builder,
    suite: &'a Suite,
    diagnostics: &mut Diagnostics,
) -> (Vec<Judgement<'a>>, Vec<UntimedSolution<'a>>) {
    let options = JudgeOptions {
        threads: parallel::cores(),
        ..JudgeOptions::default()
    };
    let suites = slice::from_ref(suite);
    // The callback is empty, because no judgement is needed before all of them are finished.
    let judgements = judge(builder, suites, options, NO_PROGRESS, |_, _| {});
    let mut passed = Vec::new();
    let mut untimed = Vec::new();
    for judgement in judgements {
        diagnostics.extend(judgement.diagnostics());
        if has_passed(&judgement) {
            passed.push(judgement);
        } else {
            untimed.push(UntimedSolution {
                judgement,
                failure_while_timed: None,
            });
        }
    }
    (passed, untimed)
}

fn has_passed(judgement: &Judgement) -> bool {
    // `--growth` makes its own inputs, so a problem might have no stored cases. A solution then
    // passes if it could be built.
    let is_built = judgement.results.is_ok();
    let was_checked = if judgement.suite.cases.is_empty() {
        is_built
    } else {
        judgement.outcomes().next().is_some()
    };
    was_checked && !judgement.has_failed()
}
