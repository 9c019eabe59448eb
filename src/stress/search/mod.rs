//! Runs a search, keeps it within its limits, and says what it found.
//!
//! A search looks either for a failure or for the slowest input (`slowest.rs`). The *members* are
//! the solutions that take part. In a search for a failure, an input goes through these steps:
//!
//! | File                  | Step                                                              |
//! |-----------------------|-------------------------------------------------------------------|
//! | `queue.rs`            | The input is made, and waits for its turn                         |
//! | `plan.rs`, `pacing/`  | It is given to the members that can afford it                     |
//! | `batches.rs`          | It runs together with other inputs, and the replies are examined  |
//! | `confirm.rs`          | A crash or a wrong answer is confirmed and shrunk                 |
//! | `limits.rs`           | A `TLE` or an `MLE` is confirmed, and kept until the search ends  |
//! | `save.rs`             | The user may store the input as a case                            |
//!
//! `warnings.rs` says what a search has left untried. A *request* is one try to make an input.
//! A request fails if no valid input is found. A deadline is *strict* if confirming and shrinking
//! must keep to it too, as they do in [`Search::run_for`].
//!
//! # Invariants
//!
//! - The sequence of inputs depends only on the seed. Measured times decide which members get an
//!   input, and never what the input is.
//! - A search never looks clean after a member has failed, unless that member may exceed the
//!   limits. The failure is reported, or else it is dismissed with a warning.

mod batches;
mod confirm;
mod limits;
mod pacing;
mod plan;
mod queue;
mod save;
mod slowest;
#[cfg(test)]
mod tests;
mod warnings;

use std::collections::VecDeque;
use std::fmt::Arguments;
use std::ops::Range;
use std::time::{Duration, Instant};

use self::limits::SetAside;
use self::pacing::Pacer;
use self::queue::InputQueue;
pub use self::save::{CaseLabel, SaveOutcome, SavedCase};
use self::slowest::SlowestSearch;
use super::attempt::{Attempt, SearchFailure};
use super::cross_check::CrossCheck;
use super::evidence::{Evidence, Stage};
use super::member::{Role, Trust};
use super::participants::Member;
use crate::error::Result;
use crate::inputs::{InputProvider, InputSpace, MeasuredLength};
use crate::judge::Referee;
use crate::language::Builder;
use crate::model::Value;
use crate::workspace::Suite;

/// The search gives up if it takes this many requests, on average, to get one valid input.
const MAX_REQUESTS_PER_INPUT: u64 = 5000;
/// A search that has no input yet makes at least this many requests, even if its time has run out.
const MIN_REQUESTS: u64 = 5;
/// Under a strict deadline, having no input is an error only after this many failed requests.
const MIN_FAILURES_FOR_SHORTAGE: u64 = 50;
/// Even if the search has less time, making the first input may take this long.
const MIN_TIME_FOR_FIRST_INPUT: Duration = Duration::from_secs(5);
/// Making one small input may take this fraction of the time of the whole search.
const TIME_FRACTION_PER_SMALL_INPUT: f64 = 0.05;

/// What to search for, and when to stop.
pub struct SearchOptions {
    pub seed: u64,
    /// Whether [`Search::run`] looks for the slowest input, and not only for a failure.
    pub wants_slowest: bool,
    /// The limit on the lengths of lists and strings.
    pub max_size: usize,
    /// The search ends after this many inputs.
    pub max_runs: u64,
    /// [`Search::run`] ends after this time, not counting shrinking.
    pub max_time: Option<Duration>,
    /// The time limit for shrinking a failing input.
    pub shrink_time: Duration,
}

/// What a search looks for. A search for the slowest input also ends at a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Failure,
    Slowest,
}

/// The result of a search.
pub enum Finding {
    Nothing,
    /// An input on which a solution fails.
    Counterexample {
        attempt: Attempt,
        /// The number of values in the input before it was shrunk.
        original_size: usize,
        caveat: Option<Caveat>,
    },
    /// The input on which the slowest solution took longest.
    Slowest(Attempt),
}

/// The reason why a counterexample might not be as small as it could be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caveat {
    /// The failure does not happen again in a new process, so the input was not shrunk.
    PassesAlone,
    /// The time for shrinking ran out, or the shrunk input did not fail in a new process.
    ShrinkingCutShort,
}

/// A search among the inputs of one problem.
pub struct Search<'a> {
    pub suite: &'a Suite,
    pub cross_check: CrossCheck<'a>,
    /// How many valid inputs at least one member has been run on.
    pub runs: u64,
    /// When the current or the last call of [`Self::run`] or [`Self::run_for`] began.
    pub start: Instant,
    options: SearchOptions,
    goal: Goal,
    deadline: Option<Instant>,
    /// Whether confirming and shrinking must keep to the deadline too.
    has_strict_deadline: bool,
    provider: InputProvider<'a>,
    queue: InputQueue<'a>,
    pacer: Pacer,
    batch_size: usize,
    set_aside: VecDeque<SetAside>,
    /// For each member, whether the inputs that are left are known to be too hard for it.
    has_given_up: Vec<bool>,
    /// The members that failed after a *warm start*, in a runtime that was already running, but not
    /// in a new process.
    failed_only_warm: Vec<usize>,
    has_reported_unanswerable: bool,
    /// Whether a search for the slowest input failed to make an input of the largest size.
    has_missed_largest: bool,
    slowest_search: Option<SlowestSearch<'a>>,
}

impl<'a> Search<'a> {
    /// Builds the problem's generator, validator and checker. The references among `members` are
    /// those whose solution has `is_reference`.
    pub fn build(
        builder: &Builder,
        suite: &'a Suite,
        members: Vec<Member<'a>>,
        options: SearchOptions,
    ) -> Result<Self> {
        let provider = InputProvider::build(builder, suite, options.max_size)?;
        let referee = Referee::build(builder, suite)?;
        let interface = &suite.problem.interface;
        let member_count = members.len();
        let mut cross_check = CrossCheck::new(members, interface, referee);
        cross_check.collect_evidence(suite);
        Ok(Self {
            suite,
            runs: 0,
            start: Instant::now(),
            goal: Goal::Failure,
            deadline: None,
            has_strict_deadline: false,
            provider,
            queue: InputQueue::new(interface, options.seed, member_count),
            pacer: Pacer::new(cross_check.time_limit()),
            batch_size: 1,
            set_aside: VecDeque::new(),
            has_given_up: vec![false; member_count],
            failed_only_warm: Vec::new(),
            has_reported_unanswerable: false,
            has_missed_largest: false,
            slowest_search: None,
            cross_check,
            options,
        })
    }

    /// Runs the search that the options describe. Finding nothing is an error if the search got
    /// almost no valid inputs.
    pub fn run(&mut self, progress: &dyn Fn(Arguments)) -> Result<Finding> {
        let goal = if self.options.wants_slowest {
            Goal::Slowest
        } else {
            Goal::Failure
        };
        self.has_strict_deadline = false;
        self.start_clock(goal, self.options.max_time);
        self.search(progress)
    }

    /// Searches for about `time`. Each call goes on with new inputs. It ends within `time` plus one
    /// time limit, including the time for shrinking. Confirming a `TLE` can take a second one.
    ///
    /// A `TLE` or an `MLE` is set aside while the search goes on. A call that finds no crash and no
    /// wrong answer returns one of those. So repeated calls with a `time` of zero return them one by
    /// one, and then `Finding::Nothing`.
    pub fn run_for(
        &mut self,
        goal: Goal,
        time: Duration,
        progress: &dyn Fn(Arguments),
    ) -> Result<Finding> {
        self.has_strict_deadline = true;
        self.start_clock(goal, Some(time));
        let mut active_members = self.cross_check.active_members().into_iter();
        let has_only_references =
            active_members.all(|member| self.cross_check.members[member].is_reference);
        if time.is_zero() || has_only_references {
            return self.take_set_aside();
        }
        self.search(progress)
    }

    /// Stops running a member. The indices of the members stay as they are.
    pub fn retire(&mut self, member: usize) {
        self.cross_check.running[member].retire();
        self.set_aside.retain(|kept| kept.member != member);
        self.queue.retry_failed();
    }

    /// Lets a member run out of time, memory or stack from now on. The member then gets only the
    /// inputs that it can finish, and its answers are still compared.
    pub fn excuse_limits(&mut self, member: usize) {
        let running = &mut self.cross_check.running[member];
        if running.role == Role::Ordinary {
            running.role = Role::Slow;
        }
        running.may_run_out_of_stack = true;
        self.set_aside.retain(|kept| kept.member != member);
        // A stack overflow of this member may have hidden a wrong answer of another.
        self.queue.retry_failed();
    }

    /// Records that a member is known to give wrong answers. Its answers then settle no
    /// disagreement, even if it is a reference.
    pub fn distrust(&mut self, member: usize) {
        self.cross_check.running[member].trust = Trust::Wrong;
    }

    /// Returns whether a member may exceed the limits, and so gets only what it can finish.
    pub fn is_slow(&self, member: usize) -> bool {
        self.cross_check.running[member].role == Role::Slow
    }

    pub fn evidence(&self, member: usize) -> &Evidence {
        &self.cross_check.running[member].evidence
    }

    /// Returns the number of the problem's valid inputs, if a member's answer to each was compared.
    pub fn count_if_all_were_compared(&self, member: usize) -> Option<u64> {
        self.count_if_all_reached(member..member + 1, Stage::Compared)
    }

    /// Returns the number of the problem's valid inputs, if every member has answered each of them.
    pub fn count_if_all_were_run(&self) -> Option<u64> {
        self.count_if_all_reached(0..self.cross_check.members.len(), Stage::Answered)
    }

    fn count_if_all_reached(&self, mut members: Range<usize>, stage: Stage) -> Option<u64> {
        let has_reached = |member| self.queue.has_reached_with_all(member, stage);
        if self.provider.has_tried_every_input() && members.all(has_reached) {
            Some(self.queue.made_count)
        } else {
            None
        }
    }

    /// Returns whether the answers of all members were checked on every valid input.
    pub fn is_exhaustive(&self) -> bool {
        self.count_if_all_were_run()
            .is_some_and(|count| self.compared_count() >= count)
    }

    /// Returns the number of inputs on which an answer was compared with another solution's answer,
    /// or was judged by an interactor.
    pub fn compared_count(&self) -> u64 {
        self.cross_check.compared_count
    }

    /// Returns how many different inputs have been made.
    pub fn distinct_input_count(&self) -> u64 {
        self.provider.distinct_count()
    }

    /// Returns whether a member failed once after a warm start, and then not in a new process.
    pub fn has_unconfirmed_failure(&self, member: usize) -> bool {
        self.failed_only_warm.contains(&member)
    }

    pub fn has_reference(&self) -> bool {
        let mut members = self.cross_check.members.iter();
        members.any(|solution| solution.is_reference)
    }

    /// Returns the attempts in which a member exceeded a limit, and that have not been returned as
    /// a finding.
    pub fn unreported_limits(&self) -> impl Iterator<Item = &Attempt> {
        self.set_aside.iter().map(|kept| &kept.attempt)
    }

    /// Returns the analysis of the problem's constraints.
    pub fn space(&self) -> &InputSpace<'a> {
        self.provider.space()
    }

    /// Returns the main lengths in an input, each with the maximum that the constraints allow.
    pub fn measure_lengths(&self, input: &[Value]) -> Vec<MeasuredLength> {
        self.provider.measure_lengths(input)
    }

    fn start_clock(&mut self, goal: Goal, time: Option<Duration>) {
        self.goal = goal;
        self.start = Instant::now();
        self.deadline = time.map(|time| self.start + time);
    }

    fn search(&mut self, progress: &dyn Fn(Arguments)) -> Result<Finding> {
        let finding = match self.goal {
            Goal::Failure => self.find_counterexample(progress)?,
            Goal::Slowest => self.find_slowest_despite_dismissals(progress)?,
        };
        if matches!(finding, Finding::Counterexample { .. }) {
            return Ok(finding);
        }
        if let Some(counterexample) = self.unanswerable_counterexample()? {
            return Ok(counterexample);
        }
        if !self.set_aside.is_empty() {
            return self.take_set_aside();
        }
        // A strict deadline may be very near, so a few failed requests before it are no error.
        let may_have_no_input = self.has_strict_deadline
            && self.provider.failed_request_count() < MIN_FAILURES_FOR_SHORTAGE;
        let had_too_few_inputs =
            (self.runs == 0 && !may_have_no_input) || self.gets_too_few_inputs();
        if matches!(finding, Finding::Nothing) && had_too_few_inputs {
            return Err(self.provider.shortage_error());
        }
        Ok(finding)
    }

    /// A search for the slowest input ends at a failure. This starts it again if that failure was
    /// dismissed, which happens at most once for each member.
    fn find_slowest_despite_dismissals(&mut self, progress: &dyn Fn(Arguments)) -> Result<Finding> {
        loop {
            let dismissals = self.failed_only_warm.len();
            let finding = self.find_slowest(progress)?;
            if !matches!(finding, Finding::Nothing) || self.failed_only_warm.len() == dismissals {
                return Ok(finding);
            }
        }
    }

    /// If nearly all inputs were skipped because no solution had an answer, this returns the first
    /// of them as a counterexample. "Nothing found" would be misleading after such a search.
    fn unanswerable_counterexample(&mut self) -> Result<Option<Finding>> {
        let unanswerable = &self.cross_check.unanswerable;
        let example = unanswerable.example_if_nearly_all(self.runs);
        let Some(input) = example.map(<[Value]>::to_vec) else {
            return Ok(None);
        };
        if self.has_reported_unanswerable {
            return Ok(None);
        }
        let attempt = self.run_for_report(input, &SearchFailure::NoAnswer)?;
        if attempt.failure.is_none() {
            return Ok(None);
        }
        self.has_reported_unanswerable = true;
        Ok(Some(Finding::Counterexample {
            original_size: Value::size_of_all(&attempt.input),
            attempt,
            caveat: None,
        }))
    }

    fn is_out_of_time(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Returns whether there is no time even for confirming a failure.
    fn must_end_now(&self) -> bool {
        self.has_strict_deadline && self.is_out_of_time()
    }

    /// Returns whether a call that starts now could run past the deadline.
    fn is_near_deadline(&self) -> bool {
        let latest_end = Instant::now() + self.cross_check.time_limit();
        self.deadline.is_some_and(|deadline| latest_end > deadline)
    }

    /// Returns whether the search goes on past its deadline, because it has not tried any input.
    fn must_get_first_input(&self) -> bool {
        self.runs == 0 && !self.has_strict_deadline
    }

    fn runs_left(&self) -> u64 {
        self.options.max_runs.saturating_sub(self.runs)
    }

    fn gets_too_few_inputs(&self) -> bool {
        let valid_count = self.runs.max(self.queue.made_count);
        self.provider.request_count() >= MAX_REQUESTS_PER_INPUT * (valid_count + 1)
    }

    /// Returns whether the search should end, after it has asked for `request_count` inputs.
    fn should_stop(&self, request_count: u64) -> bool {
        let has_tried_enough = !self.must_get_first_input() || request_count >= MIN_REQUESTS;
        self.runs_left() == 0
            || (has_tried_enough && self.is_out_of_time())
            || self.gets_too_few_inputs()
            || self.cross_check.unanswerable.should_give_up(self.runs)
    }

    /// Returns the time at which to give up on an input that is still being made.
    fn generation_deadline(&self) -> Option<Instant> {
        let deadline = self.deadline?;
        if self.must_get_first_input() {
            Some(deadline.max(self.start + MIN_TIME_FOR_FIRST_INPUT))
        } else {
            Some(deadline)
        }
    }

    /// Limits the time for making inputs, so that one hard input cannot overrun the search's time.
    fn limit_generation_time(&mut self) {
        self.provider.set_deadline(self.generation_deadline());
        if let Some(deadline) = self.deadline
            && self.runs > 0
        {
            let time = (deadline - self.start).mul_f64(TIME_FRACTION_PER_SMALL_INPUT);
            self.provider.set_max_time_per_small_input(time);
        }
    }
}
