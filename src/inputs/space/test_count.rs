//! How many tests an input of a whole program can have, and what that leaves each.

use super::{MAX_VALUES, Space};
use crate::constraints::Interval;

/// Where no constraint says.
const DEFAULT_MOST_TESTS: usize = 100;

impl Space<'_> {
    /// The fewest and the most that these spans allow. Any input but one of a `multiTest` is one test.
    pub fn test_counts(&self, spans: &[Interval]) -> (usize, usize) {
        match self
            .interface
            .constraints
            .test_count
            .map_or((1, 1), |count| spans[count].counts())
        {
            (least, usize::MAX) => (least, least.max(DEFAULT_MOST_TESTS)),
            (least, most) => (least, most.min(MAX_VALUES).max(least)),
        }
    }

    /// The spans of one among so many tests; nothing if the rules forbid it.
    pub fn among(&self, tests: usize, spans: &[Interval]) -> Option<Vec<Interval>> {
        let (constraints, mut spans) = (&self.interface.constraints, spans.to_vec());
        if let Some(count) = constraints.test_count {
            spans[count] = Interval::at(tests as i64);
            constraints
                .narrow(self.index.relations.iter(), &mut spans, |_, _, _| {})
                .ok()?;
        }
        Some(spans)
    }

    /// The most tests that can all be of the largest size, as far as there is room for their values.
    pub fn most_large_tests(&self) -> usize {
        let constraints = &self.interface.constraints;
        let (least, most) = self.test_counts(&constraints.spans);
        let is_no_tighter = |spans: Vec<Interval>| {
            (0..spans.len())
                .all(|id| Some(id) == constraints.test_count || spans[id] == self.spans[id])
        };
        let more = Vec::from_iter(least + 1..=most.min(MAX_VALUES / self.sizes.1.max(1)));
        least
            + more.partition_point(|&tests| {
                self.among(tests, &constraints.spans)
                    .is_some_and(is_no_tighter)
            })
    }
}
