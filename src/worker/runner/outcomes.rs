//! Has each reply of a [`Runner`] judged, and reruns a failed case to learn more about the failure.
//!
//! A *rerun* calls the program again with fresh state. It never changes the verdict. It shows
//! whether the case passes alone, or whether the answer changes between runs.

use super::Runner;
use crate::error::Result;
use crate::model::{ExpectedResult, Outcome, Value, Verdict};
use crate::worker::reply::Reply;

impl Runner {
    /// Calls the program with each input, and has `judge` turn each reply into an outcome.
    ///
    /// `judge` gets the index of the input, and is called a second time if a failed case is rerun.
    /// `expected` lists the verdicts that the solution is meant to get. A case with such a verdict
    /// is not rerun.
    pub fn outcomes(
        &mut self,
        inputs: &[impl AsRef<[Value]>],
        expected: Option<&ExpectedResult>,
        mut judge: impl FnMut(usize, Reply) -> Result<Outcome>,
    ) -> Vec<Result<Outcome>> {
        let mut outcomes = Vec::with_capacity(inputs.len());
        while outcomes.len() < inputs.len() {
            for reply in self.run_batch_with_retries(&inputs[outcomes.len()..]) {
                let index = outcomes.len();
                let input = inputs[index].as_ref();
                let mut judge_case = |reply| judge(index, reply);
                let outcome = match reply {
                    Ok(reply) => self.judge_with_rerun(input, reply, expected, &mut judge_case),
                    Err(error) => Err(error),
                };
                outcomes.push(outcome);
            }
        }
        outcomes
    }

    /// Judges one reply. If the case failed unexpectedly, reruns it with fresh state, and records
    /// in the failure what the rerun showed.
    fn judge_with_rerun(
        &mut self,
        input: &[Value],
        reply: Reply,
        expected: Option<&ExpectedResult>,
        judge: &mut dyn FnMut(Reply) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let ran_alone = reply.ran_alone;
        let mut outcome = judge(reply)?;
        let verdict = outcome.verdict();
        let is_expected = expected.is_some_and(|expected| expected.allows(verdict));
        if outcome.failure.is_none() || is_expected {
            return Ok(outcome);
        }

        let may_pass_alone = !ran_alone && self.alone_reruns_left > 0;
        let answer_may_change = self.program.is_unchecked && verdict == Verdict::WrongAnswer;
        if may_pass_alone {
            self.alone_reruns_left -= 1;
        } else if answer_may_change && self.stability_reruns_left > 0 {
            self.stability_reruns_left -= 1;
        } else {
            return Ok(outcome);
        }

        let rerun = judge(self.call_alone(input)?)?;
        let has_answer_changed = answer_may_change && rerun.mismatch() != outcome.mismatch();
        if let Some(failure) = &mut outcome.failure {
            failure.passes_alone = may_pass_alone && rerun.failure.is_none();
            failure.is_nondeterministic = has_answer_changed;
        }
        Ok(outcome)
    }

    /// Marks every outcome after the last allowed timeout as skipped.
    ///
    /// Siblings run in parallel, so they may have run cases that a single runner would have
    /// skipped. This makes the outcomes the same for any number of threads.
    pub fn skip_after_max_timeouts(&self, outcomes: &mut [Result<Outcome>]) {
        let mut timeouts = 0;
        for outcome in outcomes {
            if timeouts >= self.policy.max_timeouts {
                *outcome = Ok(self.skipped_outcome());
            } else if let Ok(outcome) = outcome
                && outcome.verdict() == Verdict::TimeLimit
            {
                timeouts += 1;
            }
        }
    }

    fn skipped_outcome(&self) -> Outcome {
        Outcome::skipped(self.skipped_failure().reason)
    }
}
