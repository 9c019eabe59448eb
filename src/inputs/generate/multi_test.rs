//! Makes the input of a `multiTest` problem: a number `t`, followed by `t` separate *tests*.
//!
//! The number of tests is chosen first. Each test then gets an equal share of any limit on a sum
//! over all tests: with `sum(n) <= 100` and four tests, each `n` is at most 25.

use std::borrow::Cow;

use super::{Generator, MAX_DIFFERENT_TESTS};
use crate::inputs::random::one_in;
use crate::inputs::request::TargetSize;
use crate::inputs::space::MAX_VALUES;
use crate::model::Value;

/// An input that is not meant to be large holds up to this many tests. Each input starts a process,
/// which costs as much as running many small tests.
const MAX_SMALL_TESTS: usize = 50;
/// The number of tests times their target length is at most about this, so that an input with
/// larger tests has fewer of them.
const MAX_TOTAL_SMALL_LENGTH: usize = 600;

impl Generator<'_> {
    /// Makes the tests of one input. There may be fewer than were planned, if a test fails to be
    /// made or the input gets too large. Returns `None` if there is no test, or if time ran out.
    pub(super) fn new_tests(&mut self) -> Option<Vec<Cow<'static, [Value]>>> {
        let size = self.source.size();
        let max_length = self.source.max_length();
        let count = self.choose_test_count();
        let intervals = &self.space.constraints.intervals;
        let intervals = self.space.with_test_count(intervals, count)?;
        self.draft.set_initial_intervals(intervals);

        let mut tests: Vec<Cow<[Value]>> = Vec::new();
        let mut value_count = 0;
        while tests.len() < count && value_count < MAX_VALUES {
            let test = if tests.len() < MAX_DIFFERENT_TESTS {
                self.new_test()
            } else {
                Some(tests[tests.len() % MAX_DIFFERENT_TESTS].to_vec())
            };
            let Some(test) = test else { break };
            value_count += Value::size_of_all(&test);
            tests.push(Cow::Owned(test));
            self.source.start_next_test(size, max_length);
        }
        if tests.is_empty() || self.budget.is_out_of_time() {
            return None;
        }
        Some(tests)
    }

    fn choose_test_count(&mut self) -> usize {
        let space = self.space;
        let (min, max) = space.test_count_bounds(&space.constraints.intervals);
        let size = self.source.size();
        let rng = &mut self.source.rng;
        let count = match size {
            // Some bugs show only in an input's single test, and a test that is alone gets the whole
            // of a limit on a sum.
            TargetSize::UpTo(_) if one_in(rng, 5) => 1,
            TargetSize::Tiny(length) => rng.usize(1..=1 + length * length),
            TargetSize::UpTo(length) | TargetSize::About(length) => {
                let max_count = MAX_TOTAL_SMALL_LENGTH / length.max(1);
                rng.usize(1..=max_count.clamp(1, MAX_SMALL_TESTS))
            }
            // A large input has either as many tests as possible, or tests as large as possible.
            TargetSize::MostlyMax if rng.bool() => max,
            TargetSize::MostlyMax | TargetSize::Max => space.max_full_size_tests(),
        };
        count.min(self.source.max_length()).clamp(min, max)
    }
}
