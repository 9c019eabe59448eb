//! Judges a *reference*, which is a solution with the comment `// verdikt: reference`. Such a
//! solution is right, and may be slow.
//!
//! A case on which a reference runs out of time, memory or stack gets `SKIP`, with the reason. A
//! wrong answer or any other crash is a failure, as it is for every solution.

use std::sync::Arc;

use super::slow_runner::{SlowRunner, TimeoutBudget};
use crate::error::Result;
use crate::model::{Outcome, RunFailure, Value, Verdict};
use crate::worker::{Program, RunPolicy, Runner};

const RUN_ALL_ADVICE: &str = "--run-all or VERDIKT_RUN_ALL=1 gives every case the whole time limit";

/// Runs a reference on one case after another.
pub struct ReferenceRunner {
    runner: SlowRunner,
}

impl ReferenceRunner {
    pub fn new(program: Arc<Program>, policy: RunPolicy) -> Self {
        let runs_every_case = policy.max_timeouts == RunPolicy::RUN_ALL.max_timeouts;
        let budget = if runs_every_case {
            TimeoutBudget::UNLIMITED
        } else {
            TimeoutBudget::FOR_REFERENCE
        };
        Self {
            runner: SlowRunner::new(program, policy, budget),
        }
    }

    /// Returns the outcome of the case that has this input. `judge_case` must run and judge that
    /// case as it would for any other solution.
    pub fn outcome(
        &mut self,
        input: &[Value],
        judge_case: impl FnOnce(&mut Runner) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let Some(runner) = self.runner.runner_for(input) else {
            return Ok(Outcome::skipped(format!(
                "the reference was not run, because it timed out on a case that is no larger; \
                 {RUN_ALL_ADVICE}"
            )));
        };
        let outcome = judge_case(runner)?;
        let Some(failure) = outcome.run_failure() else {
            return Ok(outcome);
        };
        // The reason names the limit that this call had, so it is made before that limit changes.
        let reason = self.skip_reason(failure);
        self.runner.record_failure(input, failure);
        if failure.is_out_of_resources() {
            Ok(Outcome::skipped(reason))
        } else {
            Ok(outcome)
        }
    }

    /// Says which resource the reference ran out of.
    fn skip_reason(&self, failure: &RunFailure) -> String {
        let limits = self.runner.limits();
        let milliseconds = limits.time.as_millis();
        match failure.verdict {
            Verdict::TimeLimit if self.runner.has_short_limit() => format!(
                "the reference ran past {milliseconds} ms, which is all that it gets after its \
                 first timeout; {RUN_ALL_ADVICE}"
            ),
            Verdict::TimeLimit => {
                format!("the reference ran past the time limit of {milliseconds} ms")
            }
            Verdict::MemoryLimit => format!(
                "the reference needed more than the memory limit of {} MB",
                limits.memory_bytes >> 20
            ),
            _ => "the reference recursed too deep for its stack".to_owned(),
        }
    }
}
