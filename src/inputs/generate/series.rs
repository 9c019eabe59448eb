//! Makes a whole input of tests, each of which takes an equal share of any sum over them.

use std::borrow::Cow;

use super::scalars::Scalars;
use super::{Generator, MAX_VALUES, Scale};
use crate::model::Value;

/// A process costs as much as many small tests, so an input has up to so many.
const MAX_SMALL_TESTS: usize = 20;

impl Generator<'_> {
    /// As a solution gets it.
    pub fn whole_input(&mut self) -> Option<Vec<Value>> {
        let (space, scale, cap) = (self.space, self.scale, self.cap);
        if self.constraints.test_count.is_none() {
            return space.interface.input_of(vec![self.input()?.into()]);
        }
        let count = self.number_of_tests();
        self.allowed = Cow::Owned(space.among(count, &self.constraints.intervals)?);
        let (mut tests, mut values) = (Vec::<Cow<_>>::new(), 0);
        while tests.len() < count && values < MAX_VALUES {
            let Some(test) = self.input() else { break };
            values += Value::size_of_all(&test);
            tests.push(test.into());
            (self.scale, self.cap) = (scale, cap);
            self.shared_lengths = self.random().bool().then(Vec::new);
            self.scalars = Scalars::new(self.random().fork(), matches!(scale, Scale::Tiny(_)));
        }
        if tests.is_empty() || self.deadline.has_passed() {
            return None;
        }
        space.interface.input_of(tests)
    }

    fn number_of_tests(&mut self) -> usize {
        let (least, most) = self.space.test_counts(&self.constraints.intervals);
        let scale = self.scale;
        let wanted = match scale {
            Scale::Tiny(spare) => self.random().usize(1..=1 + spare * spare),
            Scale::UpTo(spare) | Scale::About(spare) => {
                let most =
                    (MAX_SMALL_TESTS * MAX_SMALL_TESTS / spare.max(1)).clamp(1, MAX_SMALL_TESTS);
                self.random().usize(1..=most)
            }
            Scale::Longest if self.random().bool() => most,
            Scale::Longest | Scale::Full => self.space.most_large_tests(),
        };
        wanted.min(self.cap).clamp(least, most)
    }
}
