//! Deals with a member that exceeds the time limit or the memory limit.
//!
//! The *members* are the solutions that take part. Such a failure is real, but a wrong answer
//! matters more, and the member may just be a brute force. So the failure is confirmed in a new
//! process and *set aside*. The member counts as slow from then on, and the search goes on. What was
//! set aside is reported when the search has found nothing else.
//!
//! Each step of shrinking a `TLE` would take a whole time limit. So the steps get a much shorter
//! limit, there is little time for them, and only the result is run with the real limit. That makes
//! the input of an endless loop small, and leaves the input of a slow solution as it is.

use std::time::{Duration, Instant};

use super::confirm::Confirmation;
use super::{Caveat, Finding, Goal, Search};
use crate::error::Result;
use crate::model::{Value, Verdict};
use crate::stress::attempt::{Attempt, SearchFailure};
use crate::stress::examine::Replies;
use crate::stress::member::{CallMode, Role};
use crate::worker::Reply;

const MAX_SHRINK_TIME: Duration = Duration::from_secs(3);
/// An input with more values than this is not shrunk. There is time for only a few steps, and they
/// could not make it small enough to read.
const MAX_SHRUNK_INPUT_SIZE: usize = 2000;

/// A `TLE` or an `MLE` that has not been reported yet.
pub struct SetAside {
    pub member: usize,
    pub attempt: Attempt,
    caveat: Option<Caveat>,
}

impl Search<'_> {
    /// Confirms the failure of each member that exceeded a limit in `original`, and sets it aside.
    pub(super) fn set_aside_limits(&mut self, original: Attempt) -> Result<Confirmation> {
        let input = original.input;
        let mut answers = Replies::default();
        let mut failures = Vec::new();
        for (member, reply) in original.members.into_iter().zip(original.replies) {
            if reply.answer().is_ok() {
                answers.push(member, reply);
            } else if !self.cross_check.running[member].is_excused(&reply) {
                failures.push((member, reply));
            }
        }

        let mut reruns = self.rerun_alone(&failures, &input)?;
        let mut confirmation = Confirmation::SetAside;
        for (member, reply) in failures {
            // `None` means that the member was not run again. In the last two arms, it passed in the
            // new process. A *warm* start is one in a runtime that was already running.
            let (reply, caveat) = match reruns.remove(member) {
                None => (reply, None),
                Some(rerun) if rerun.run_failure().is_some() => (rerun, None),
                Some(_) if self.has_started_warm(&reply) => {
                    self.stop_warm_starts(member);
                    confirmation = Confirmation::Dismissed;
                    continue;
                }
                Some(_) => (reply, Some(Caveat::PassesAlone)),
            };
            // Replies cannot be copied, so only the first attempt shows the others' answers.
            let mut replies = std::mem::take(&mut answers);
            replies.push(member, reply);
            let attempt = self.cross_check.check_replies(input.clone(), replies)?;
            self.cross_check.running[member].role = Role::Slow;
            self.set_aside.push_back(SetAside {
                member,
                attempt,
                caveat,
            });
        }
        Ok(confirmation)
    }

    /// Runs the members of `failures` again in new processes, unless they have run in one already.
    fn rerun_alone(&mut self, failures: &[(usize, Reply)], input: &[Value]) -> Result<Replies> {
        let mut calls = Vec::new();
        for (member, reply) in failures {
            if !reply.ran_alone {
                calls.push((*member, CallMode::Fresh));
            }
        }
        self.cross_check.call_together(&calls, input)
    }

    /// Removes the first failure that was set aside, and returns it as a counterexample. Returns
    /// `Finding::Nothing` if there is none.
    pub(super) fn take_set_aside(&mut self) -> Result<Finding> {
        let Some(kept) = self.set_aside.pop_front() else {
            return Ok(Finding::Nothing);
        };
        let original_size = Value::size_of_all(&kept.attempt.input);
        let mut attempt = kept.attempt;
        if kept.caveat.is_none() && original_size <= MAX_SHRUNK_INPUT_SIZE {
            // An exceeded limit is no failure for a slow member, so the member is ordinary while its
            // input is shrunk.
            self.cross_check.running[kept.member].role = Role::Ordinary;
            let smaller = self.shrink_limit_failure(&attempt);
            self.cross_check.running[kept.member].role = Role::Slow;
            attempt = smaller?.unwrap_or(attempt);
        }
        Ok(Finding::Counterexample {
            attempt,
            original_size,
            caveat: kept.caveat,
        })
    }

    /// Returns an attempt with the same failure on a smaller input, or `None` if none was found.
    fn shrink_limit_failure(&mut self, attempt: &Attempt) -> Result<Option<Attempt>> {
        let Some(
            failure @ SearchFailure::RunFailed {
                member, verdict, ..
            },
        ) = &attempt.failure
        else {
            return Ok(None);
        };
        let deadline = self.limit_shrink_deadline();
        if !failure.is_about_limits() || Instant::now() >= deadline {
            return Ok(None);
        }
        // An input that is only just over a limit would not fail every time, so each step has to
        // exceed its limit by far. For a `TLE`, the steps are measured against the short limit, to
        // save time.
        let lane = &self.cross_check.running[*member].lanes[0];
        let runner = if *verdict == Verdict::TimeLimit {
            &lane.short_limit
        } else {
            &lane.real_limit
        };
        let still_fails = &mut |input: &[Value]| runner.far_exceeds_limit(*verdict, input);
        let seed = self.options.seed;
        let shrunk = self
            .provider
            .shrink(attempt.input.clone(), seed, deadline, still_fails)?;
        if shrunk.input == attempt.input {
            return Ok(None);
        }
        let smaller = self.run_for_report(shrunk.input, failure)?;
        if smaller.failure.as_ref() == Some(failure) {
            Ok(Some(smaller))
        } else {
            Ok(None)
        }
    }

    fn limit_shrink_deadline(&self) -> Instant {
        let own_deadline = Instant::now() + self.options.shrink_time.min(MAX_SHRINK_TIME);
        // The user of `--slowest` asked for the whole search to end within `--time`.
        let keeps_deadline = self.has_strict_deadline || self.goal == Goal::Slowest;
        match self.deadline {
            Some(deadline) if keeps_deadline => own_deadline.min(deadline),
            _ => own_deadline,
        }
    }
}
