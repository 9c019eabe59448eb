//! Makes the input for one request, without the problem's own generator or validator.
//!
//! A *request* holds a seed, a target size and an *origin*, which says whether the input is new or
//! is an edit of another input. A *test* is one set of arguments. An input holds one test, or
//! several in a `multiTest` problem.

use std::time::Instant;

use fastrand::Rng;

use super::{InputProvider, UncheckedInput};
use crate::inputs::generate::{Generator, ValueSource};
use crate::inputs::relate::relate;
use crate::inputs::request::{InputRequest, Origin, TargetSize};
use crate::inputs::vary::vary;
use crate::model::Value;

/// The number of tries to replace an input that has come up before.
const MAX_REPLACEMENTS: usize = 3;
/// The target length from which replacements grow, if the request was not for a tiny or a small
/// input.
const REPLACEMENT_LENGTH: usize = 8;

impl InputProvider<'_> {
    /// Makes an input with the built-in generator, or takes it from a stored case or from the list
    /// of the smallest inputs.
    pub(super) fn make_input(&mut self, request: InputRequest) -> Option<Vec<Value>> {
        let mut rng = Rng::with_seed(request.seed);
        match request.origin {
            Origin::New => self.new_input(request),
            Origin::Smallest(index) => self.smallest_inputs.get(index).cloned(),
            Origin::Related => {
                let input = self.new_input(request)?;
                Some(self.related(&input, request).unwrap_or(input))
            }
            Origin::StoredCase => {
                let original = rng.choice(&self.stored_inputs)?;
                let donor = rng.choice(&self.stored_inputs)?;
                let edit_request = InputRequest::new(rng.u64(..), request.size);
                if rng.bool() {
                    self.variation(original, donor, edit_request)
                } else {
                    self.related(original, edit_request)
                }
            }
        }
    }

    fn new_input(&mut self, request: InputRequest) -> Option<Vec<Value>> {
        let mut generator = self.generator(Rng::with_seed(request.seed), request);
        let input = generator.new_input();
        if input.is_none()
            && let Some(rule) = generator.last_violated_rule()
        {
            self.last_blocking_rule = Some(rule);
        }
        input
    }

    /// Edits one test of `input`, perhaps with parts copied from `donor`, and repairs that test to
    /// meet the constraints. Returns `None` if the repair fails. The validator is not asked.
    pub(super) fn variation(
        &self,
        input: &[Value],
        donor: &[Value],
        request: InputRequest,
    ) -> Option<Vec<Value>> {
        let interface = self.space.interface;
        let mut tests = interface.split_into_tests(input).ok()?;
        let donor_tests = interface.split_into_tests(donor).ok()?;
        if tests.is_empty() || donor_tests.is_empty() {
            return None;
        }
        let index = request.seed as usize % tests.len();
        let donor_test = &donor_tests[request.seed as usize % donor_tests.len()];

        let mut rng = Rng::with_seed(request.seed);
        let signature = &interface.constraints.signature;
        let edited = vary(signature, &tests[index], donor_test, &mut rng);
        let mut generator = self.generator(rng, request);
        tests[index] = generator.repair(&edited, &tests[index])?.into();
        interface.input_from_tests(tests)
    }

    /// Edits each test of `input` so that its parts are related to each other. A test stays as it
    /// was if the edit cannot be repaired to meet the constraints. Returns `None` if the edited
    /// tests together break a constraint.
    fn related(&self, input: &[Value], request: InputRequest) -> Option<Vec<Value>> {
        let interface = self.space.interface;
        let mut tests = interface.split_into_tests(input).ok()?;
        // The bits of the seed are inverted, because the seed itself may have made `input`.
        let mut rng = Rng::with_seed(!request.seed);
        for test in &mut tests {
            let edited = relate(&interface.constraints.signature, test, &mut rng);
            // An edit may put a huge number in the `n` that gives the length of a list. This limit
            // keeps the repair from making the list that long.
            let max_length = self.max_length.min(2 * Value::size_of_all(test));
            let source = ValueSource::random(rng.fork(), request.size, max_length);
            let mut generator = Generator::new(&self.space, source, self.deadline_for(request));
            if let Some(repaired) = generator.repair(&edited, test) {
                *test = repaired.into();
            }
        }
        interface.input_from_tests(tests)
    }

    /// Replaces an input that has come up before with a new one, which is larger at each try. The
    /// small inputs are soon all tried, and a slow solution's time is better spent on others.
    /// Returns `None` if no replacement could be made.
    pub(super) fn replace_if_repeated(
        &mut self,
        mut input: Vec<Value>,
        request: InputRequest,
    ) -> Option<UncheckedInput> {
        let mut is_repeat = !self.repeats.is_new(&input);
        if !is_repeat || !request.is_replaceable || self.has_user_generator() {
            return Some(UncheckedInput { input, is_repeat });
        }
        let mut rng = Rng::with_seed(request.seed).fork();
        let mut length = match request.size {
            TargetSize::Tiny(length) | TargetSize::UpTo(length) => length,
            _ => REPLACEMENT_LENGTH,
        };
        for attempt in 1..=MAX_REPLACEMENTS {
            length += length / 2 + 1;
            let larger = InputRequest::new(rng.u64(..), TargetSize::UpTo(length));
            let mut source = self.source(Rng::with_seed(larger.seed), larger.size);
            // The favoured values may all be used up, so the last try favours none.
            if attempt == MAX_REPLACEMENTS {
                source.spread_evenly();
            }
            input = Generator::new(&self.space, source, self.deadline_for(larger)).new_input()?;
            is_repeat = !self.repeats.is_new(&input);
            if !is_repeat {
                break;
            }
        }
        Some(UncheckedInput { input, is_repeat })
    }

    fn generator(&self, rng: Rng, request: InputRequest) -> Generator<'_> {
        let source = self.source(rng, request.size);
        Generator::new(&self.space, source, self.deadline_for(request))
    }

    fn source(&self, rng: Rng, size: TargetSize) -> ValueSource {
        ValueSource::random(rng, size, self.max_length).with_constants(&self.constants)
    }

    /// Returns the time at which to give up on one request that starts now.
    fn deadline_for(&self, request: InputRequest) -> Option<Instant> {
        let deadline = self.deadline?;
        match (request.size, self.max_time_per_small_input) {
            (TargetSize::UpTo(_), Some(max_time)) => Some(deadline.min(Instant::now() + max_time)),
            _ => Some(deadline),
        }
    }
}
