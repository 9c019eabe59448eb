//! Searches for the input on which each solution takes longest.
//!
//! [`LargeInputs`] chooses the inputs, guided by the times that are measured here. So two searches
//! with the same seed may try different inputs. The *members* are the solutions that take part.
//! They run one at a time and from a fresh state, as on a judge, and their answers are compared.
//!
//! The inputs come in *rounds*, and the first round has every standard shape of input, such as sorted
//! or mirrored. The search ends after a round if every member is far below the time limit. Otherwise
//! it goes on until its time is up, because a slightly harder input might exceed the limit.

use std::fmt::Arguments;
use std::time::Duration;

use super::{Finding, Search};
use crate::error::Result;
use crate::inputs::{LargeInputs, SolutionTime};
use crate::model::Value;
use crate::stress::attempt::{Attempt, SearchFailure};
use crate::stress::member::Role;

/// A member is far below the time limit if its longest time, multiplied by this, is within the
/// limit.
const SAFETY_FACTOR: u32 = 3;
/// A time that sets a record is measured again, unless it is so long that noise hardly matters.
const MAX_NOISY_TIME: Duration = Duration::from_millis(100);

/// What a search for the slowest input keeps from one call to the next.
pub struct SlowestSearch<'a> {
    inputs: LargeInputs<'a>,
    /// The slowest input of each member.
    records: Vec<Option<Record>>,
    /// The attempt with the longest time of any member.
    slowest: Option<Attempt>,
    last_failure: Option<FailedInput>,
}

struct Record {
    input: Vec<Value>,
    time: Duration,
}

/// An input on which a member crashed or gave a wrong answer. That failure may hide the failure of
/// another member, so the input is run again once the failed member has been retired (it is not run
/// any more) or excused (it may exceed the limits).
struct FailedInput {
    input: Vec<Value>,
    /// How many members were still timed when the input failed.
    timed_member_count: usize,
    active_member_count: usize,
}

impl SlowestSearch<'_> {
    fn longest_time(&self) -> Duration {
        self.slowest.as_ref().map(longest_time).unwrap_or_default()
    }

    /// Keeps what is needed of an attempt that did not fail.
    fn keep(&mut self, attempt: Attempt) {
        for SolutionTime { solution, time } in times(&attempt) {
            let record = &mut self.records[solution];
            if record.as_ref().is_none_or(|record| time > record.time) {
                let input = attempt.input.clone();
                *record = Some(Record { input, time });
            }
        }
        if self.slowest.is_none() || longest_time(&attempt) > self.longest_time() {
            self.slowest = Some(attempt);
        }
    }
}

impl<'a> Search<'a> {
    /// Returns the slowest input that was found, or the first input on which a solution fails. The
    /// next call goes on where this one stopped.
    pub(super) fn find_slowest(&mut self, progress: &dyn Fn(Arguments)) -> Result<Finding> {
        let mut state = match self.slowest_search.take() {
            Some(state) => state,
            None => SlowestSearch {
                inputs: LargeInputs::new(&mut self.provider, self.options.seed)?,
                records: self.cross_check.members.iter().map(|_| None).collect(),
                slowest: None,
                last_failure: None,
            },
        };
        let finding = self.try_large_inputs(&mut state, progress);
        self.slowest_search = Some(state);
        finding
    }

    fn try_large_inputs(
        &mut self,
        state: &mut SlowestSearch<'a>,
        progress: &dyn Fn(Arguments),
    ) -> Result<Finding> {
        while !self.should_stop(state.inputs.request_count()) && !self.has_timed_enough(state) {
            let Some(input) = self.next_large_input(state)? else {
                continue;
            };
            let attempt = self.time_large_input(input, state)?;
            state.inputs.record(&times(&attempt));
            match &attempt.failure {
                None => state.keep(attempt),
                Some(SearchFailure::NoAnswer) => {
                    let unanswerable = &mut self.cross_check.unanswerable;
                    unanswerable.add(&attempt.input, &attempt.replies);
                }
                Some(failure) => {
                    if !failure.is_about_limits() {
                        state.last_failure = Some(FailedInput {
                            input: attempt.input.clone(),
                            timed_member_count: self.cross_check.timed_members().len(),
                            active_member_count: self.cross_check.active_members().len(),
                        });
                    }
                    return self.confirm_and_shrink(attempt, progress);
                }
            }
            progress(format_args!(
                "seed {}: tried {} inputs, the slowest took {:.2?}",
                self.options.seed,
                self.runs,
                state.longest_time()
            ));
        }
        self.has_missed_largest = self.has_unreached_size();
        match state.slowest.take() {
            Some(attempt) => Ok(Finding::Slowest(attempt)),
            None => Ok(Finding::Nothing),
        }
    }

    /// Returns whether further inputs would probably show nothing new.
    fn has_timed_enough(&self, state: &SlowestSearch) -> bool {
        let cross_check = &self.cross_check;
        let members = cross_check.timed_members();
        // Slow members are timed only if no ordinary member is left. One that is not a reference has
        // exceeded a limit already, so there is nothing more to find.
        let is_excused = |&member: &usize| {
            let running = &cross_check.running[member];
            running.role == Role::Slow && !running.is_reference
        };
        if members.is_empty() || members.iter().any(is_excused) {
            return true;
        }
        let records = members.iter().flat_map(|&member| &state.records[member]);
        let Some(longest) = records.map(|record| record.time).max() else {
            // A search that has had no input goes on, because valid inputs may just be rare.
            return self.runs > 0 && state.inputs.is_used_up();
        };
        let is_far_below_limit = longest * SAFETY_FACTOR <= cross_check.time_limit();
        state.inputs.is_used_up() || (is_far_below_limit && state.inputs.has_finished_round())
    }

    fn next_large_input(&mut self, state: &mut SlowestSearch) -> Result<Option<Vec<Value>>> {
        if let Some(failed) = state.last_failure.take() {
            let was_retired = self.cross_check.active_members().len() < failed.active_member_count;
            let was_excused = self.cross_check.timed_members().len() < failed.timed_member_count;
            if was_retired || was_excused {
                return Ok(Some(failed.input));
            }
        }
        self.limit_generation_time();
        let members = self.cross_check.timed_members();
        let records = members.iter().flat_map(|&member| &state.records[member]);
        let slowest_inputs: Vec<&[Value]> = records.map(|record| &record.input[..]).collect();
        let input = state.inputs.next(&mut self.provider, &slowest_inputs)?;
        if input.is_some() {
            self.runs += 1;
        }
        Ok(input)
    }

    /// Runs the members on an input. If a time sets a record and may be noise, they run again, and
    /// the shorter time of each member counts.
    fn time_large_input(&mut self, input: Vec<Value>, state: &SlowestSearch) -> Result<Attempt> {
        // After a strict deadline there is time for only one run, and not for one of each member.
        let deadline = if self.has_strict_deadline {
            self.deadline
        } else {
            None
        };
        let mut attempt = self.cross_check.time_input(input, deadline)?;
        let time = longest_time(&attempt);
        let is_slowest = state.slowest.is_some() && time > state.longest_time();
        let is_record = is_slowest || state.inputs.is_surprising(&times(&attempt));
        if attempt.failure.is_some() || !is_record || time > MAX_NOISY_TIME || self.is_out_of_time()
        {
            return Ok(attempt);
        }
        let again = self
            .cross_check
            .time_input(attempt.input.clone(), deadline)?;
        if again.failure.is_some() {
            return Ok(again);
        }
        for (reply, second_reply) in attempt.replies.iter_mut().zip(&again.replies) {
            reply.time = reply.time.min(second_reply.time);
        }
        Ok(attempt)
    }

    /// Returns whether some timed member has answered no input in which a certain size, such as a
    /// length, is at its bound. A bound above the user's limit on lengths does not count.
    fn has_unreached_size(&self) -> bool {
        self.cross_check.timed_members().into_iter().any(|member| {
            let unreached = self.space().unreached_sizes(&self.evidence(member).reached);
            let mut bounds = unreached.iter().map(|size| size.bound);
            bounds.any(|bound| bound <= self.options.max_size)
        })
    }
}

/// Returns the time of each member that gave an answer.
fn times(attempt: &Attempt) -> Vec<SolutionTime> {
    let mut times = Vec::new();
    for (solution, reply) in attempt.by_member() {
        if let (Ok(_), Some(time)) = (reply.answer(), reply.time) {
            times.push(SolutionTime { solution, time });
        }
    }
    times
}

/// Returns the time of the member that took longest in an attempt.
fn longest_time(attempt: &Attempt) -> Duration {
    let times = attempt.replies.iter().filter_map(|reply| reply.time);
    times.max().unwrap_or_default()
}
