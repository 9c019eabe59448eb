//! Makes an input in which one size, such as `nums.length` or the number of tests, has a given
//! value.
//!
//! A *test* is one set of arguments. An input holds one test, or several in a `multiTest` problem.

use std::borrow::Cow;

use super::hints::Mode;
use super::{Generator, MAX_DIFFERENT_TESTS};
use crate::inputs::space::SizeTarget;
use crate::model::Value;

impl Generator<'_> {
    /// Makes one attempt at an input that meets `target`. A list may end early if the rules allow
    /// no further item, so the caller has to measure the result.
    pub fn new_input_for(&mut self, target: SizeTarget) -> Option<Vec<Value>> {
        let (test_count, _) = self.space.test_count_bounds(&target.intervals);
        self.draft.set_initial_intervals(target.intervals);
        self.draft.list_with_long_row = target.list_with_long_row;
        let mut tests = Vec::new();
        for _ in 0..test_count.min(MAX_DIFFERENT_TESTS) {
            match self.attempt(Mode::New) {
                Ok(test) => tests.push(test),
                // If the first test fails, the others would probably fail too.
                Err(_) if tests.is_empty() || self.budget.is_out_of_time() => return None,
                Err(_) => {}
            }
        }
        let tests = if test_count == 1 {
            tests.into_iter().map(Cow::Owned).collect()
        } else {
            let repeated = tests.iter().cycle().take(test_count);
            repeated.map(|test| Cow::Borrowed(&test[..])).collect()
        };
        self.space.interface.input_from_tests(tests)
    }
}
