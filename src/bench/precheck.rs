//! Judges solutions before they are timed, because the speed of a wrong solution means nothing.

use std::slice;

use crate::error::Diagnostics;
use crate::judge::{JudgeOptions, Judgement, judge};
use crate::language::Builder;
use crate::model::{Outcome, Verdict};
use crate::parallel;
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
            return Some(outcome.verdict());
        }
        if self.judgement.compile_error().is_some() {
            return Some(Verdict::CompileError);
        }
        if self.judgement.skip_reason().is_some() {
            return Some(Verdict::Skipped);
        }
        let (_, outcome) = self.judgement.failures().next()?;
        Some(outcome.verdict())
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
    let judgements = judge(builder, slice::from_ref(suite), options, &|_| {}, |_, _| {});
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
    // `--growth` makes its own inputs, so it needs no stored cases. Building is then enough.
    let has_run = if judgement.suite.cases.is_empty() {
        judgement.results.is_ok()
    } else {
        judgement.outcomes().next().is_some()
    };
    has_run && !judgement.has_failed()
}
