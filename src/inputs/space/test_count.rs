//! How many tests an input of a whole program can have, and what that leaves each.

use super::{MAX_VALUES, Space};
use crate::constraints::{Interval, Intervals};

/// Where no constraint says.
const DEFAULT_MOST_TESTS: usize = 100;

impl Space<'_> {
    /// The fewest and the most that these intervals allow. Any input but one of a `multiTest` is one test.
    pub fn test_counts(&self, intervals: &Intervals) -> (usize, usize) {
        match self
            .interface
            .constraints
            .test_count
            .map_or((1, 1), |count| intervals[count].counts())
        {
            (least, usize::MAX) => (least, least.max(DEFAULT_MOST_TESTS)),
            (least, most) => (least, most.min(MAX_VALUES).max(least)),
        }
    }

    /// The intervals of one among so many tests; nothing if the rules forbid it.
    pub fn among(&self, tests: usize, intervals: &Intervals) -> Option<Intervals> {
        let (constraints, mut intervals) = (&self.interface.constraints, intervals.clone());
        if let Some(count) = constraints.test_count {
            intervals[count] = Interval::at(tests as i64);
            constraints
                .narrow(self.index.relations.iter(), &mut intervals, |_, _, _| {})
                .ok()?;
        }
        Some(intervals)
    }

    /// The most tests that can all be of the largest size, as far as there is room for their values.
    pub fn most_large_tests(&self) -> usize {
        let constraints = &self.interface.constraints;
        let (least, most) = self.test_counts(&constraints.intervals);
        let is_no_tighter = |intervals: Intervals| {
            intervals
                .ids()
                .all(|id| Some(id) == constraints.test_count || intervals[id] == self.intervals[id])
        };
        let more = Vec::from_iter(least + 1..=most.min(MAX_VALUES / self.sizes.1.max(1)));
        least
            + more.partition_point(|&tests| {
                self.among(tests, &constraints.intervals)
                    .is_some_and(is_no_tighter)
            })
    }
}
