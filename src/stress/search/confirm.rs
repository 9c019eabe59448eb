//! Turns the first failure of a search into a counterexample that is small and fails every time.
//!
//! A search reuses each solution's process for many inputs, so a failure may depend on state that
//! earlier inputs left behind. The failure is therefore confirmed in new processes, both before and
//! after the input is shrunk.

use std::fmt::Arguments;
use std::time::Instant;

use super::{Caveat, Finding, Search};
use crate::error::Result;
use crate::inputs::ShrunkInput;
use crate::model::Value;
use crate::stress::attempt::{Attempt, SearchFailure};
use crate::stress::cross_check::Isolation;

impl Search<'_> {
    /// Returns the counterexample for `original`, which is the first attempt that failed.
    pub(super) fn confirm_and_shrink(
        &mut self,
        original: Attempt,
        progress: &dyn Fn(Arguments),
    ) -> Result<Finding> {
        progress(format_args!(
            "seed {}: found a failure after {} inputs; shrinking the input",
            self.options.seed, self.runs
        ));
        let original_size = Value::size_of_all(&original.input);
        let confirmed = self
            .cross_check
            .try_input(original.input.clone(), Isolation::Fresh)?;
        let (attempt, caveat) = match confirmed.failure.clone() {
            // The failure did not happen again in a new process, so earlier inputs probably caused
            // it. A busy machine is unlikely to be the cause, because the runner has already
            // retried such failures. So it is still reported, as it would be by `verdikt test`.
            None | Some(SearchFailure::NoAnswer) => (original, Some(Caveat::PassesAlone)),
            Some(failure) => self.shrink_attempt(confirmed, &failure)?,
        };
        Ok(Finding::Counterexample {
            attempt,
            original_size,
            caveat,
        })
    }

    /// Returns the attempt on the smallest input that was found to cause `failure` in new
    /// processes. That is `confirmed` itself if no smaller input was found.
    fn shrink_attempt(
        &mut self,
        confirmed: Attempt,
        failure: &SearchFailure,
    ) -> Result<(Attempt, Option<Caveat>)> {
        let deadline = self.shrink_deadline(failure);
        // Shared processes are much faster, but their state can mislead the shrinker. If the shrunk
        // input does not fail in a new process, shrinking starts again with a new process for each
        // candidate.
        for isolation in [Isolation::Shared, Isolation::Fresh] {
            let shrunk = self.shrink_input(&confirmed.input, failure, deadline, isolation)?;
            let caveat = if shrunk.ran_out_of_time {
                Some(Caveat::ShrinkingCutShort)
            } else {
                None
            };
            if shrunk.input == confirmed.input {
                return Ok((confirmed, caveat));
            }
            let cross_check = &mut self.cross_check;
            if cross_check.reproduces(failure, &shrunk.input, Isolation::Fresh)? {
                // The report shows the answers of all solutions, not only of those that failed.
                let attempt = cross_check.try_input(shrunk.input, Isolation::Fresh)?;
                if attempt.failure.is_some() {
                    return Ok((attempt, caveat));
                }
            }
        }
        Ok((confirmed, Some(Caveat::ShrinkingCutShort)))
    }

    fn shrink_deadline(&self, failure: &SearchFailure) -> Instant {
        let deadline = Instant::now() + self.options.shrink_time;
        // Each step of shrinking a slow input is slow too, and the user of `--slowest` asked for
        // the whole search to end within `--time`. So shrinking stops at the search's deadline too.
        if self.options.wants_slowest
            && failure.is_about_limits()
            && let Some(search_deadline) = self.deadline()
        {
            return deadline.min(search_deadline);
        }
        deadline
    }

    fn shrink_input(
        &mut self,
        input: &[Value],
        failure: &SearchFailure,
        deadline: Instant,
        isolation: Isolation,
    ) -> Result<ShrunkInput> {
        let cross_check = &mut self.cross_check;
        let still_fails = &mut |input: &[Value]| cross_check.reproduces(failure, input, isolation);
        self.provider
            .shrink(input.to_vec(), self.options.seed, deadline, still_fails)
    }
}
