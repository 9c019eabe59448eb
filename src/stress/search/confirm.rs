//! Turns a failure into a counterexample that is small and fails every time.
//!
//! A search runs many inputs in one process, or starts a stdin/stdout program *warm*, in a runtime
//! that is already running. A failure may come from that, and not from the solution. So it is
//! confirmed in new processes, both before and after the input is shrunk.
//!
//! | The failure | Is |
//! |---|---|
//! | Happens again | Shrunk and reported |
//! | Does not, and happened only after a warm start | Dismissed. That solution gets no more warm starts |
//! | Does not, in any other case | Reported as it is, because a judge could see it too |
//!
//! `limits.rs` deals with a `TLE` or an `MLE`. The *members* are the solutions that take part.

use std::fmt::Arguments;
use std::time::{Duration, Instant};

use super::{Caveat, Finding, Search};
use crate::error::Result;
use crate::inputs::ShrunkInput;
use crate::model::Value;
use crate::stress::attempt::{Attempt, SearchFailure};
use crate::stress::cross_check::Isolation;
use crate::stress::examine::Replies;
use crate::stress::member::{CallMode, Role, exceeds_limit};
use crate::worker::Reply;

/// A stdin/stdout program may be random, so its failure gets this many chances to happen again.
const TRIES_FOR_PROGRAM: usize = 4;
/// Shrinking may take this long even if a *strict* deadline has passed, which is one that confirming
/// and shrinking must keep to as well.
const MIN_SHRINK_TIME: Duration = Duration::from_millis(300);

/// What became of a failure.
pub enum Confirmation {
    Found(Box<Finding>),
    /// A member exceeded a limit. That is kept for later, and the search goes on.
    SetAside,
    /// A warm start may have caused the failure.
    Dismissed,
}

impl Search<'_> {
    /// Returns the counterexample for a failed attempt, even if it is about a limit. The result is
    /// `Finding::Nothing` if the failure is dismissed.
    pub(super) fn confirm_and_shrink(
        &mut self,
        original: Attempt,
        progress: &dyn Fn(Arguments),
    ) -> Result<Finding> {
        match self.confirm(original, progress)? {
            Confirmation::Found(finding) => Ok(*finding),
            Confirmation::SetAside | Confirmation::Dismissed => self.take_set_aside(),
        }
    }

    /// Applies the table at the top of this file to an attempt that failed.
    pub(super) fn confirm(
        &mut self,
        original: Attempt,
        progress: &dyn Fn(Arguments),
    ) -> Result<Confirmation> {
        let Some(failure) = original.failure.clone() else {
            return Ok(Confirmation::Dismissed);
        };
        if failure.is_about_limits() {
            return self.set_aside_limits(original);
        }
        progress(format_args!(
            "seed {}: found a failure after {} inputs; shrinking the input",
            self.options.seed, self.runs
        ));
        let original_size = Value::size_of_all(&original.input);
        let rerun = self.try_to_repeat(&original.input, &failure)?;
        let (attempt, caveat) = if let Some(repeated) = bug_in(&rerun).cloned() {
            self.shrink_attempt(rerun, &repeated)?
        } else if self.blame_warm_starts(&original, &rerun) {
            return Ok(Confirmation::Dismissed);
        } else {
            (self.without_excused(original), Some(Caveat::PassesAlone))
        };
        Ok(Confirmation::Found(Box::new(Finding::Counterexample {
            attempt,
            original_size,
            caveat,
        })))
    }

    /// Runs an input in new processes until it fails, or has had its chances. Returns the last run.
    fn try_to_repeat(&mut self, input: &[Value], failure: &SearchFailure) -> Result<Attempt> {
        let mut rerun = self.run_for_report(input.to_vec(), failure)?;
        if self.suite.problem.interface.is_whole_program() {
            for _ in 1..TRIES_FOR_PROGRAM {
                if bug_in(&rerun).is_some() || self.must_end_now() {
                    break;
                }
                rerun = self.run_for_report(rerun.input, failure)?;
            }
        }
        Ok(rerun)
    }

    /// Runs all members on an input in new processes, so that a report can show every answer. A
    /// member that is not involved in `failure` is left out if it is not worth waiting for.
    pub(super) fn run_for_report(
        &mut self,
        input: Vec<Value>,
        failure: &SearchFailure,
    ) -> Result<Attempt> {
        let involved = self.cross_check.members_involved_in(failure);
        let mut calls = Vec::new();
        for member in self.cross_check.active_members() {
            let is_ordinary = self.cross_check.running[member].role == Role::Ordinary;
            if involved.contains(&member) || (is_ordinary && !self.must_end_now()) {
                calls.push((member, CallMode::Fresh));
            } else {
                calls.push((member, CallMode::FreshShort));
            }
        }
        let mut replies = self.cross_check.call_together(&calls, &input)?;
        replies.retain(|member, reply| {
            let had_short_limit = calls.contains(&(member, CallMode::FreshShort));
            let was_cut_short = had_short_limit && reply.run_failure().is_some_and(exceeds_limit);
            !was_cut_short && !self.cross_check.running[member].is_excused(reply)
        });
        self.cross_check.check_replies(input, replies)
    }

    /// Removes the replies of the members that were allowed to exceed a limit, and did.
    fn without_excused(&self, mut attempt: Attempt) -> Attempt {
        let mut replies = Replies {
            members: attempt.members,
            replies: attempt.replies,
        };
        replies.retain(|member, reply| !self.cross_check.running[member].is_excused(reply));
        attempt.members = replies.members;
        attempt.replies = replies.replies;
        attempt
    }

    /// Returns whether warm starts can explain why a failure did not happen again. If so, it stops
    /// them for the members whose replies have changed.
    fn blame_warm_starts(&mut self, original: &Attempt, rerun: &Attempt) -> bool {
        let mut changed = Vec::new();
        for (member, reply) in original.by_member() {
            let is_excused = self.cross_check.running[member].is_excused(reply);
            // This is `None` if the rerun has no reply from the member, and `Some(None)` if it gave
            // no answer.
            let new_answer = rerun.reply_of(member).map(|new| new.answer().ok());
            if is_excused || new_answer == Some(reply.answer().ok()) {
                continue;
            }
            if self.has_started_warm(reply) {
                changed.push(member);
            } else if new_answer.is_some() {
                // This member's reply has changed though it had no warm start.
                return false;
            }
        }
        for &member in &changed {
            self.stop_warm_starts(member);
        }
        !changed.is_empty()
    }

    pub(super) fn has_started_warm(&self, reply: &Reply) -> bool {
        self.suite.problem.interface.is_whole_program() && !reply.ran_alone
    }

    pub(super) fn stop_warm_starts(&mut self, member: usize) {
        self.cross_check.running[member].stop_warm_starts();
        if !self.failed_only_warm.contains(&member) {
            self.failed_only_warm.push(member);
        }
    }

    /// Returns the attempt on the smallest input that was found to fail in new processes. That is
    /// `confirmed` itself if no smaller input was found.
    fn shrink_attempt(
        &mut self,
        confirmed: Attempt,
        failure: &SearchFailure,
    ) -> Result<(Attempt, Option<Caveat>)> {
        let deadline = self.shrink_deadline();
        // Shared processes are much faster, but their state can mislead the shrinker. If the shrunk
        // input does not fail in a new process, shrinking starts again with a new process for each
        // candidate.
        for isolation in [Isolation::Shared, Isolation::Fresh] {
            if self.is_far_past_deadline() {
                break;
            }
            let shrunk = self.shrink_input(&confirmed.input, failure, deadline, isolation)?;
            let caveat = if shrunk.ran_out_of_time {
                Some(Caveat::ShrinkingCutShort)
            } else {
                None
            };
            if shrunk.input == confirmed.input {
                return Ok((confirmed, caveat));
            }
            let attempt = self.run_for_report(shrunk.input, failure)?;
            if bug_in(&attempt).is_some() {
                return Ok((attempt, caveat));
            }
        }
        Ok((confirmed, Some(Caveat::ShrinkingCutShort)))
    }

    fn shrink_deadline(&self) -> Instant {
        let now = Instant::now();
        let own_deadline = now + self.options.shrink_time;
        match self.deadline {
            Some(deadline) if self.has_strict_deadline => {
                own_deadline.min(deadline.max(now + MIN_SHRINK_TIME))
            }
            _ => own_deadline,
        }
    }

    /// Returns whether a strict deadline passed more than half a time limit ago. A search may overrun
    /// that deadline by only one time limit, so too little time is left to shrink and confirm.
    fn is_far_past_deadline(&self) -> bool {
        let margin = self.cross_check.time_limit() / 2;
        let is_past = |deadline| Instant::now() > deadline + margin.max(MIN_SHRINK_TIME);
        self.has_strict_deadline && self.deadline.is_some_and(is_past)
    }

    fn shrink_input(
        &mut self,
        input: &[Value],
        failure: &SearchFailure,
        deadline: Instant,
        isolation: Isolation,
    ) -> Result<ShrunkInput> {
        let cross_check = &mut self.cross_check;
        let involved = cross_check.members_involved_in(failure);
        let still_fails = &mut |input: &[Value]| {
            let replies = cross_check.call_for_shrinking(&involved, input, isolation)?;
            let fault = cross_check.find_fault(input, &replies)?;
            Ok(fault.is_some_and(|fault| fault.failure == *failure))
        };
        self.provider
            .shrink(input.to_vec(), self.options.seed, deadline, still_fails)
    }
}

/// Returns the failure of an attempt, if it is a crash or a wrong answer.
fn bug_in(attempt: &Attempt) -> Option<&SearchFailure> {
    let failure = attempt.failure.as_ref()?;
    if failure.is_about_limits() || *failure == SearchFailure::NoAnswer {
        None
    } else {
        Some(failure)
    }
}
