//! Supplies the commands with valid inputs for one problem.
//!
//! An [`InputProvider`] hides where an input comes from. It may be made by the built-in generator
//! from the constraints, by the problem's own generator program, or by editing a stored case. The
//! provider also asks the problem's validator about every input, and keeps the counts that explain
//! why a search got few inputs.
//!
//! Each input is decided by an `InputRequest`, which is mainly a seed and a target size. The files
//! of this module differ in which requests they make:
//!
//! | File            | Requests                                                | Used by            |
//! |-----------------|---------------------------------------------------------|--------------------|
//! | `schedule.rs`   | Tiny inputs first, then small ones and a few large ones | `stress`           |
//! | `exhaustive.rs` | Every valid input, if there are only a few              | `stress`           |
//! | `largest/`      | Inputs that are meant to be slow, guided by times       | `stress --slowest` |
//! | `spread.rs`     | Sizes spread evenly from the smallest to the largest    | `gen`              |
//!
//! `making.rs` turns one request into an input, and `listing.rs` lists inputs one by one.
//!
//! A *variation* is an edited copy of an existing input. The *validator* is a user's program that
//! checks the rules that constraints cannot express.

mod bounds;
mod domains;
mod exhaustive;
mod largest;
mod listing;
mod making;
mod schedule;
mod shrinking;
mod spread;
#[cfg(test)]
mod tests;
mod user_generator;
mod validation;
mod warnings;

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::exhaustive::EveryInput;
pub use self::largest::{LargeInputs, SolutionTime};
use self::schedule::Schedule;
pub use self::user_generator::MAX_GENERATOR_SIZE;
use self::user_generator::UserGenerator;
use self::validation::InputValidator;
use super::constants::Constants;
use super::repeats::RepeatDetector;
use super::request::{InputRequest, Origin};
use super::space::{HARD_MAX_VALUES, InputSpace, MeasuredLength};
use crate::constraints::RuleId;
use crate::error::{Error, Result};
use crate::language::{BuildResult, Builder};
use crate::model::{FileRole, Value};
use crate::workspace::Suite;

/// At most this many stored cases are edited to make new inputs.
const MAX_VARIED_CASES: usize = 200;
/// A stored case with more values than this is not edited, because running it would cost as much as
/// hundreds of small inputs.
const MAX_VALUES_IN_VARIED_CASE: usize = 2000;
/// This many stored cases are enough to show whether the problem's `format` describes them.
const CASES_CHECKED_AGAINST_FORMAT: usize = 3;

/// A supply of valid inputs for one problem. The same requests always give the same inputs.
pub struct InputProvider<'a> {
    suite: &'a Suite,
    pub(super) space: InputSpace<'a>,
    /// The user's limit on the lengths of lists and strings (`--max-size`).
    max_length: usize,
    user_generator: Option<UserGenerator>,
    validator: InputValidator<'a>,
    /// The inputs of the stored cases that are edited to make new inputs.
    stored_inputs: Vec<Vec<Value>>,
    /// The numbers and the strings in the source of all the problem's solutions.
    constants: Arc<Constants>,
    schedule: Schedule,
    /// The seed of the search for which the next two lists were made.
    listed_seed: Option<u64>,
    /// The problem's smallest inputs, which a search mixes in among the others.
    smallest_inputs: Vec<Vec<Value>>,
    /// All valid inputs, if there are so few that a search can try each of them.
    every_input: Option<EveryInput>,
    deadline: Option<Instant>,
    max_time_per_small_input: Option<Duration>,
    repeats: RepeatDetector,
    counts: RequestCounts,
    /// The rule that last kept the built-in generator from making an input.
    last_blocking_rule: Option<RuleId>,
}

/// The outcomes of the requests so far. A request that the deadline cut short is not counted.
#[derive(Default)]
struct RequestCounts {
    total: u64,
    /// The requests that gave no input, or an input that the validator rejected.
    failed: u64,
    /// The requests that gave a valid input that had come up before.
    repeated: u64,
}

/// An input that the validator has not seen yet.
struct UncheckedInput {
    input: Vec<Value>,
    is_repeat: bool,
}

impl<'a> InputProvider<'a> {
    /// Builds the problem's generator and validator, if it has them. `max_length` is the user's
    /// limit on the lengths of lists and strings.
    pub fn build(builder: &Builder, suite: &'a Suite, max_length: usize) -> BuildResult<Self> {
        let space = InputSpace::from_suite(suite);
        if suite.helpers.generator.is_none() {
            check_can_generate(suite, &space)?;
        }
        let sources = suite.solutions().map(|solution| &solution.source);
        let mut provider = Self {
            suite,
            max_length,
            user_generator: UserGenerator::build(builder, suite)?,
            validator: InputValidator::build(builder, suite)?,
            stored_inputs: Vec::new(),
            constants: Arc::new(Constants::from_sources(sources)),
            schedule: Schedule::new(suite, space.max_values),
            listed_seed: None,
            smallest_inputs: Vec::new(),
            every_input: None,
            space,
            deadline: None,
            max_time_per_small_input: None,
            repeats: RepeatDetector::default(),
            counts: RequestCounts::default(),
            last_blocking_rule: None,
        };
        provider.load_stored_inputs()?;
        Ok(provider)
    }

    /// Loads the stored cases that will be edited. It fails if a case does not fit the problem's
    /// `format`, because the format may then be wrong, and new inputs would be wrong too.
    fn load_stored_inputs(&mut self) -> Result<()> {
        let suite = self.suite;
        let has_format = suite.problem.interface.format.is_some();
        let allows_edits = self.allows_edits();
        if !has_format && !allows_edits {
            return Ok(());
        }
        // If there are too many cases, evenly spaced ones are taken.
        let step = suite.cases.len().div_ceil(MAX_VARIED_CASES).max(1);
        for case in suite.cases.iter().step_by(step) {
            let data = match suite.load(case) {
                Ok(data) => data,
                Err(error) if has_format => return Err(error),
                // Without a format, a broken case says nothing about new inputs, so it is skipped.
                Err(_) => continue,
            };
            if allows_edits && Value::size_of_all(&data.input) <= MAX_VALUES_IN_VARIED_CASE {
                self.stored_inputs.push(data.into_owned().input);
            }
        }
        if has_format {
            // These are the stored cases that have no expected answer yet.
            for case in suite.unanswered.iter().take(CASES_CHECKED_AGAINST_FORMAT) {
                // The case is loaded only for the error if it does not fit the format.
                suite.load(case)?;
            }
        }
        Ok(())
    }

    /// Sets the time at which the generator gives up on an unfinished input.
    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.deadline = deadline;
    }

    /// Limits the time for making one small input. A request that takes longer would probably never
    /// succeed, so it is stopped and counts as failed. The limit applies only while a deadline is
    /// set.
    pub fn set_max_time_per_small_input(&mut self, time: Duration) {
        self.max_time_per_small_input = Some(time);
    }

    /// Returns the valid inputs at these positions of the search with this seed. Position 0 is the
    /// search's first request. There is at most one input for each position.
    pub fn search_inputs(&mut self, seed: u64, positions: Range<u64>) -> Result<Vec<Vec<Value>>> {
        self.list_inputs_once(seed);
        if self.every_input.is_some() {
            return self.take_listed(positions);
        }
        let requests: Vec<InputRequest> = positions
            .map(|position| self.scheduled_request(seed, position))
            .collect();
        self.inputs(&requests)
    }

    /// Returns whether [`Self::search_inputs`] has handed out every valid input of the problem.
    /// Later positions then give nothing.
    pub fn has_tried_every_input(&self) -> bool {
        let every_input = self.every_input.as_ref();
        every_input.is_some_and(EveryInput::is_finished)
    }

    /// Returns whether [`Self::search_inputs`] goes through all valid inputs. That is known after
    /// its first call.
    pub fn lists_every_input(&self) -> bool {
        self.every_input.is_some()
    }

    /// Returns how many positions of a search it takes to reach an input of the largest size.
    pub fn requests_until_largest(&self) -> u64 {
        let count = self.schedule.first_large_position() + 1;
        match &self.every_input {
            Some(every_input) => count.min(every_input.count() as u64),
            None => count,
        }
    }

    /// Returns how many inputs have been asked for.
    pub fn request_count(&self) -> u64 {
        self.counts.total
    }

    /// Returns how many requests gave a valid input that had not come up before.
    pub fn distinct_count(&self) -> u64 {
        self.counts.total - self.counts.failed - self.counts.repeated
    }

    /// Returns how many requests gave no valid input.
    pub fn failed_request_count(&self) -> u64 {
        self.counts.failed
    }

    /// Returns the main lengths in an input, each with the maximum that the constraints allow.
    pub fn measure_lengths(&self, input: &[Value]) -> Vec<MeasuredLength> {
        self.space.measure_lengths(input)
    }

    pub(super) fn has_user_generator(&self) -> bool {
        self.user_generator.is_some()
    }

    pub(super) fn is_past_deadline(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Returns whether inputs may be edited. Edits are not allowed if only the problem's own
    /// generator knows what a valid input is, or if an input is just text with no `format`.
    pub(super) fn allows_edits(&self) -> bool {
        let interface = self.space.interface;
        let can_check_validity = self.validator.exists() || interface.constraints.are_complete();
        !interface.has_unstructured_input() && (!self.has_user_generator() || can_check_validity)
    }

    /// Returns the input for one request, or `None` if the request gave no valid input.
    pub(super) fn input(&mut self, request: InputRequest) -> Result<Option<Vec<Value>>> {
        Ok(self.inputs(&[request])?.pop())
    }

    /// Counts an input that the caller has tried to make, and returns it if the validator accepts
    /// it. `input` is `None` if the caller failed to make one.
    pub(super) fn validate_and_count(
        &mut self,
        input: Option<Vec<Value>>,
    ) -> Result<Option<Vec<Value>>> {
        if input.is_none() && self.is_past_deadline() {
            return Ok(None);
        }
        self.counts.total += 1;
        if let Some(input) = input
            && self.validator.accepts(&input)?
        {
            return Ok(Some(input));
        }
        self.counts.failed += 1;
        Ok(None)
    }

    /// Lists the smallest inputs, and all inputs if they are few, when a search begins.
    fn list_inputs_once(&mut self, seed: u64) {
        // A problem's own generator may follow rules that nothing else knows.
        if self.listed_seed == Some(seed) || self.has_user_generator() {
            return;
        }
        self.listed_seed = Some(seed);
        let mut smallest_inputs = listing::smallest_inputs(&self.space);
        smallest_inputs.retain(|input| self.is_within_limit(input));
        self.smallest_inputs = smallest_inputs;
        self.every_input = self.list_every_input(seed);
    }

    /// Returns whether the lengths in an input are within the user's limit (`--max-size`).
    fn is_within_limit(&self, input: &[Value]) -> bool {
        if self.max_length == usize::MAX {
            return true;
        }
        let tests = self.space.interface.split_into_tests(input);
        let tests = tests.unwrap_or_default();
        let mut values = tests.iter().flat_map(|test| test.iter());
        values.all(|value| longest_length(value) <= self.max_length)
    }

    /// Returns the schedule's request, with an origin that is possible for this problem.
    fn scheduled_request(&self, seed: u64, position: u64) -> InputRequest {
        let mut request = self.schedule.request(seed, position);
        let is_possible = match request.origin {
            Origin::StoredCase => !self.stored_inputs.is_empty(),
            Origin::Related => !self.has_user_generator(),
            Origin::New | Origin::Smallest(_) => true,
        };
        if !is_possible {
            request.origin = Origin::New;
        }
        if let Some(index) = self.schedule.smallest_input_index(position)
            && index < self.smallest_inputs.len()
        {
            request.origin = Origin::Smallest(index);
        }
        request
    }

    /// Returns the valid inputs that these requests give, in order.
    fn inputs(&mut self, requests: &[InputRequest]) -> Result<Vec<Vec<Value>>> {
        // The problem's generator and validator are other processes, so each gets a whole batch.
        let mut from_user_generator = self.run_user_generator(requests)?.into_iter();
        let mut unchecked = Vec::with_capacity(requests.len());
        let mut request_count = 0;
        for &request in requests {
            let input = if self.has_user_generator() && request.origin == Origin::New {
                from_user_generator.next()
            } else {
                self.make_input(request)
            };
            match input.and_then(|input| self.replace_if_repeated(input, request)) {
                Some(input) => unchecked.push(input),
                None if self.is_past_deadline() => break,
                None => {}
            }
            request_count += 1;
        }
        self.keep_valid(unchecked, request_count)
    }

    /// Returns the inputs that the validator accepts, and counts the `request_count` requests that
    /// the inputs came from.
    fn keep_valid(
        &mut self,
        unchecked: Vec<UncheckedInput>,
        request_count: u64,
    ) -> Result<Vec<Vec<Value>>> {
        let inputs: Vec<&[Value]> = unchecked.iter().map(|made| &made.input[..]).collect();
        let are_valid = self.validator.accepts_each(&inputs)?;
        let mut valid = Vec::with_capacity(unchecked.len());
        for (made, is_valid) in unchecked.into_iter().zip(are_valid) {
            if !is_valid {
                continue;
            }
            if made.is_repeat {
                self.counts.repeated += 1;
            }
            valid.push(made.input);
        }
        self.counts.total += request_count;
        self.counts.failed += request_count - valid.len() as u64;
        Ok(valid)
    }

    /// Returns an input from the problem's own generator for each request for a new input.
    /// The result is empty if the problem has no generator.
    fn run_user_generator(&mut self, requests: &[InputRequest]) -> Result<Vec<Vec<Value>>> {
        let Some(generator) = &mut self.user_generator else {
            return Ok(Vec::new());
        };
        let mut requests = requests.to_vec();
        requests.retain(|request| request.origin == Origin::New);
        generator.inputs(self.space.interface, &requests, self.max_length)
    }
}

/// Returns the length of the longest list or string in a value, at any depth.
fn longest_length(value: &Value) -> usize {
    let inner_lengths = value.items().iter().map(longest_length);
    inner_lengths.fold(value.length(), usize::max)
}

/// Fails if the built-in generator cannot make inputs for a problem.
fn check_can_generate(suite: &Suite, space: &InputSpace) -> Result<()> {
    if suite.problem.interface.has_unstructured_input() {
        let message = format!(
            "cannot generate inputs, because nothing describes the input of this stdin/stdout \
             problem; add `format` and `constraints` to problem.json, or add generator.rs (or \
             .py, .cpp, .java) with {}",
            FileRole::Generator.scaffold_command(&suite.problem.name)
        );
        return Err(Error::at(suite.folder(), message));
    }
    if space.min_values > HARD_MAX_VALUES {
        let message = format!(
            "the smallest input that the constraints allow has over {} million values, which is \
             too many to generate; lower the minimum lengths in problem.json",
            HARD_MAX_VALUES / 1_000_000
        );
        return Err(Error::at(suite.folder(), message));
    }
    Ok(())
}
