//! Searches for the input on which the slowest solution takes longest, for `stress --slowest`.
//!
//! This is hill climbing: the search keeps the slowest input so far, and most new inputs are small
//! edits of it. The search depends on measured times, so two searches with the same seed may try
//! different inputs.

use std::fmt::Arguments;
use std::time::Duration;

use super::{Finding, Search};
use crate::error::Result;
use crate::inputs::LargeInputs;
use crate::stress::attempt::{Attempt, SearchFailure};
use crate::stress::cross_check::Isolation;

/// The *record* is the longest time so far. A time above the record may be noise, so the input is
/// timed up to this many more times, and the shortest time counts.
const MAX_EXTRA_TIMINGS: usize = 4;

impl Search<'_> {
    /// Returns the slowest input that was found, or the first input on which a solution fails.
    pub(super) fn find_slowest(&mut self, progress: &dyn Fn(Arguments)) -> Result<Finding> {
        let seed = self.options.seed;
        let mut inputs = LargeInputs::new(&mut self.provider, seed)?;
        let mut slowest: Option<Attempt> = None;
        let mut record_time = Duration::ZERO;
        while !self.should_stop(inputs.request_count()) {
            self.limit_generation_time();
            let slowest_input = slowest.as_ref().map(|attempt| &attempt.input[..]);
            let Some(input) = inputs.next(&mut self.provider, slowest_input)? else {
                continue;
            };
            self.runs += 1;
            let attempt = self.cross_check.try_input(input, Isolation::Shared)?;
            if attempt.failure == Some(SearchFailure::NoAnswer) {
                let unanswerable = &mut self.cross_check.unanswerable;
                unanswerable.add(&attempt.input, &attempt.replies);
                continue;
            }
            let attempt = self.time_again_if_record(attempt, record_time)?;
            if attempt.failure.is_some() {
                return self.confirm_and_shrink(attempt, progress);
            }
            if slowest.is_none() || longest_time(&attempt) > record_time {
                record_time = longest_time(&attempt);
                slowest = Some(attempt);
            }
            progress(format_args!(
                "seed {seed}: tried {} inputs, the slowest took {record_time:.2?}",
                self.runs
            ));
        }
        self.has_missed_largest = !inputs.has_made_largest();
        match slowest {
            Some(attempt) => Ok(Finding::Slowest(attempt)),
            None => Ok(Finding::Nothing),
        }
    }

    /// Runs the input of `attempt` again while its time is above `record_time`. Returns the fastest
    /// of the runs, or a run that failed.
    fn time_again_if_record(
        &mut self,
        mut attempt: Attempt,
        record_time: Duration,
    ) -> Result<Attempt> {
        for _ in 0..MAX_EXTRA_TIMINGS {
            let is_record = longest_time(&attempt) > record_time;
            if attempt.failure.is_some() || !is_record || self.is_out_of_time() {
                break;
            }
            let again = self
                .cross_check
                .try_input(attempt.input.clone(), Isolation::Shared)?;
            if again.failure.is_some() || longest_time(&again) < longest_time(&attempt) {
                attempt = again;
            }
        }
        Ok(attempt)
    }
}

/// Returns the time of the solution that took longest in an attempt.
fn longest_time(attempt: &Attempt) -> Duration {
    let times = attempt.replies.iter().filter_map(|reply| reply.time);
    times.max().unwrap_or_default()
}
