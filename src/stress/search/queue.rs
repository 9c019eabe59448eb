//! Holds the inputs of a search for a failure, from when they are made until every member is done
//! with them.
//!
//! The *members* are the solutions that take part. An input's *position* is its number in the
//! search: 0, 1, 2 and so on. The same seed gives the same input at each position, whichever inputs
//! the members have been given.
//!
//! An input that some member did not get is *postponed*. If the problem has so few valid inputs that
//! all of them have been made, the search *catches up*: it runs the postponed inputs after all.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::inputs::{InputProvider, ReachedSizes};
use crate::model::Value;
use crate::problem::Interface;
use crate::stress::evidence::Stage;
use crate::stress::measured_input::MeasuredInput;

/// The postponed inputs may hold this many values. Beyond that, the problem has too many inputs to
/// try them all, and nothing is postponed any more.
const MAX_POSTPONED_VALUES: usize = 500_000;
/// The time for making the inputs in which a size is at its bound. Some bounds cannot be reached,
/// and trying for longer would take the time from other inputs.
const TIME_FOR_INPUTS_AT_BOUNDS: Duration = Duration::from_secs(2);

pub struct InputQueue<'a> {
    interface: &'a Interface,
    seed: u64,
    next_position: u64,
    /// How many valid inputs the positions so far have given.
    pub made_count: u64,
    /// The inputs that are to be run, in order.
    pub waiting: VecDeque<MeasuredInput>,
    postponed: Vec<MeasuredInput>,
    /// How many values have ever been postponed.
    postponed_values: usize,
    /// The inputs on which a failure was found.
    failed: Vec<MeasuredInput>,
    pub is_catching_up: bool,
    /// For each member, the least progress that it made with any input that the queue no longer
    /// keeps.
    earliest_dropped_stages: Vec<Stage>,
    /// An error of the problem's generator or validator that has not been returned yet.
    error: Option<Error>,
}

impl<'a> InputQueue<'a> {
    pub fn new(interface: &'a Interface, seed: u64, member_count: usize) -> Self {
        Self {
            interface,
            seed,
            next_position: 0,
            made_count: 0,
            waiting: VecDeque::new(),
            postponed: Vec::new(),
            postponed_values: 0,
            failed: Vec::new(),
            is_catching_up: false,
            earliest_dropped_stages: vec![Stage::Compared; member_count],
            error: None,
        }
    }

    pub fn next_position(&self) -> u64 {
        self.next_position
    }

    /// Makes the inputs of up to `count` further positions. `deadline` must be the one that
    /// `provider` has. An error is kept for [`Self::check_error`].
    pub fn make_inputs(
        &mut self,
        provider: &mut InputProvider,
        count: usize,
        deadline: Option<Instant>,
    ) {
        if self.error.is_some() || provider.has_tried_every_input() {
            return;
        }
        // The first large inputs must run however long they take. They are made in a step of their
        // own, so that they can be marked as required.
        let first_large = provider.requests_until_largest().saturating_sub(1);
        let result = if self.next_position == first_large && !provider.lists_every_input() {
            self.make_largest_inputs(provider, deadline)
        } else if self.next_position < first_large {
            let positions_before_large = first_large - self.next_position;
            self.make_scheduled_inputs(provider, positions_before_large.min(count as u64))
        } else {
            self.make_scheduled_inputs(provider, count as u64)
        };
        self.error = result.err();
    }

    /// Fails if the problem's generator or validator has failed.
    pub fn check_error(&self) -> Result<()> {
        match &self.error {
            Some(error) => Err(error.clone()),
            None => Ok(()),
        }
    }

    fn make_scheduled_inputs(&mut self, provider: &mut InputProvider, count: u64) -> Result<()> {
        let positions = self.next_position..self.next_position + count;
        self.next_position = positions.end;
        for input in provider.search_inputs(self.seed, positions)? {
            self.made_count += 1;
            self.waiting.push_back(self.measure(provider, input));
        }
        Ok(())
    }

    /// Makes the first large input of the search. For each size that is below its bound in that
    /// input, it adds an input in which the size is at its bound.
    fn make_largest_inputs(
        &mut self,
        provider: &mut InputProvider,
        deadline: Option<Instant>,
    ) -> Result<()> {
        let earlier_count = self.waiting.len();
        self.make_scheduled_inputs(provider, 1)?;
        let mut reached = ReachedSizes::default();
        for large in self.waiting.range_mut(earlier_count..) {
            large.is_required = true;
            reached.merge(&large.sizes);
        }

        let own_deadline = Instant::now() + TIME_FOR_INPUTS_AT_BOUNDS;
        provider.set_deadline(deadline.map(|deadline| deadline.min(own_deadline)));
        for size in provider.space().unreached_sizes(&reached) {
            if reached.get(&size.name) < size.bound
                && let Some(input) = provider.input_at_bound(&size, self.seed)?
            {
                let mut at_bound = self.measure(provider, input);
                at_bound.is_required = true;
                reached.merge(&at_bound.sizes);
                self.waiting.push_back(at_bound);
            }
        }
        provider.set_deadline(deadline);
        Ok(())
    }

    fn measure(&self, provider: &InputProvider, input: Vec<Value>) -> MeasuredInput {
        let member_count = self.earliest_dropped_stages.len();
        MeasuredInput::new(input, self.interface, provider.space(), member_count)
    }

    /// Puts inputs back at the front of the queue, and keeps their order.
    pub fn put_back(&mut self, inputs: Vec<MeasuredInput>) {
        for input in inputs.into_iter().rev() {
            self.waiting.push_front(input);
        }
    }

    /// Takes an input that has been run or left out, and postpones or drops it.
    pub fn finish(&mut self, input: MeasuredInput) {
        let may_postpone = !self.is_catching_up && self.postponed_values <= MAX_POSTPONED_VALUES;
        if may_postpone && input.stages.contains(&Stage::NotAnswered) {
            self.postponed_values += Value::size_of_all(&input.input).max(1);
            self.postponed.push(input);
            return;
        }
        for (earliest, &stage) in self.earliest_dropped_stages.iter_mut().zip(&input.stages) {
            *earliest = stage.min(*earliest);
        }
    }

    /// Keeps an input on which a failure was found, for [`Self::retry_failed`].
    pub fn keep_failed(&mut self, input: MeasuredInput) {
        self.failed.push(input);
    }

    /// Puts the inputs that failed back in the queue. This is for when a member has left the search
    /// or may now exceed the limits, because its failure may have hidden a failure of the others.
    pub fn retry_failed(&mut self) {
        let mut failed = std::mem::take(&mut self.failed);
        for input in &mut failed {
            input.ask_for_second_look();
        }
        self.put_back(failed);
    }

    /// Queues the postponed inputs. Those with the least `expected_time` come first, and among
    /// those the easiest.
    pub fn start_catching_up(&mut self, expected_time: impl Fn(&MeasuredInput) -> Duration) {
        self.is_catching_up = true;
        // The difficulty is not negative, so its bits sort as the number does.
        self.postponed.sort_by_cached_key(|input| {
            (expected_time(input), input.features.difficulty().to_bits())
        });
        self.waiting.extend(self.postponed.drain(..));
    }

    /// Returns whether a member has reached `stage` with every input that has been made.
    pub fn has_reached_with_all(&self, member: usize, stage: Stage) -> bool {
        let mut kept = self
            .waiting
            .iter()
            .chain(&self.postponed)
            .chain(&self.failed);
        self.error.is_none()
            && self.earliest_dropped_stages[member] >= stage
            && kept.all(|input| input.stages[member] >= stage)
    }
}
