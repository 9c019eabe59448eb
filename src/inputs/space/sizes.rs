//! Works out how small and how large an input can be: in values, in method calls and in tests.
//!
//! A *root* is one named value of an input, usually an argument. A *test* is one set of arguments.
//! An input holds one test, or several in a `multiTest` problem. `Intervals` holds the range that
//! is allowed for each length and number in the constraints.
//!
//! `Interval::to_lengths` gives an unbounded maximum as `usize::MAX`. The defaults in this file
//! replace such a maximum.

use super::{ANY_INDEX, Aspect, InputSpace, MAX_VALUES};
use crate::constraints::{Interval, Intervals, RootId};
use crate::model::{Function, Type};

/// A list or a string with no maximum length is at most this much longer than its minimum.
const DEFAULT_EXTRA_LENGTH: usize = 50;
/// The number of method calls in the largest input, if no constraint limits it.
const DEFAULT_MAX_CALLS: usize = 100;
/// The number of tests in the largest input, if no constraint limits it.
const DEFAULT_MAX_TESTS: usize = 100;

/// About how many numbers and characters something holds, at its smallest and at its largest.
#[derive(Clone, Copy)]
pub struct ValueCount {
    pub min: usize,
    pub max: usize,
}

impl ValueCount {
    fn add(&mut self, other: Self) {
        self.min = self.min.saturating_add(other.min);
        self.max = self.max.saturating_add(other.max);
    }
}

/// Returns `max`, or a default maximum length if `max` is unbounded.
pub fn max_length_or_default(min: usize, max: usize) -> usize {
    if max == usize::MAX {
        min.saturating_add(DEFAULT_EXTRA_LENGTH)
    } else {
        max
    }
}

/// Returns the maximum of an interval of lengths, or `None` if it is unbounded.
pub fn finite_max(interval: Interval) -> Option<usize> {
    match interval.to_lengths() {
        (_, usize::MAX) => None,
        (_, max) => Some(max),
    }
}

impl InputSpace<'_> {
    /// Counts the values in a whole test.
    pub(super) fn count_all_values(&self) -> ValueCount {
        let mut total = ValueCount { min: 0, max: 0 };
        for root in self.constraints.roots.ids() {
            total.add(match self.constraints.method_of_root(root) {
                Some(method) => self.count_values_in_calls(root, method),
                None => self.count_values_in_root(root, &self.constraints.intervals),
            });
        }
        total
    }

    /// Counts the values in the calls of one method. The minimum is that of one call, and the
    /// maximum assumes that the method gets an equal share of all calls.
    fn count_values_in_calls(&self, root: RootId, method: &Function) -> ValueCount {
        let mut call = ValueCount { min: 0, max: 1 };
        for (index, param) in method.params.iter().enumerate() {
            let mut path = vec![root.index(), 0, index];
            call.add(self.count_values(&param.ty, &mut path, &self.constraints.intervals));
        }
        // The number of roots stands in for the number of methods, which is close enough for an
        // estimate.
        let call_count = self.max_calls / self.constraints.roots.len();
        ValueCount {
            min: call.min,
            max: call.max.saturating_mul(call_count),
        }
    }

    /// Returns the fewest values that the largest argument can have within `intervals`, in all the
    /// tests of an input together.
    pub(in crate::inputs) fn min_values_in_largest_argument(&self, intervals: &Intervals) -> usize {
        let (test_count, _) = self.test_count_bounds(intervals);
        let arguments = self.argument_order.iter();
        let counts = arguments.map(|&root| self.count_values_in_root(root, intervals).min);
        counts.max().unwrap_or(0).saturating_mul(test_count)
    }

    /// Returns about how many values one root may hold in a test that is within `intervals`.
    pub(in crate::inputs) fn capacity_within(&self, root: RootId, intervals: &Intervals) -> usize {
        let (test_count, _) = self.test_count_bounds(intervals);
        self.totals
            .iter()
            .filter(|total| total.limits(root))
            .map(|total| total.max_total(self.constraints, intervals))
            .fold(MAX_VALUES / test_count.max(1), usize::min)
    }

    /// Counts the values in one root, if its lengths are within `intervals`.
    pub(in crate::inputs) fn count_values_in_root(
        &self,
        root: RootId,
        intervals: &Intervals,
    ) -> ValueCount {
        let ty = &self.constraints.roots[root].ty;
        self.count_values(ty, &mut vec![root.index()], intervals)
    }

    /// Counts the numbers and characters in the value of type `ty` at `path`, which is the index of
    /// a root followed by indices into that root. The path is borrowed mutably only to save an
    /// allocation, and is unchanged afterwards.
    pub(in crate::inputs) fn count_values(
        &self,
        ty: &Type,
        path: &mut Vec<usize>,
        intervals: &Intervals,
    ) -> ValueCount {
        let item_type = match ty.item_type(0) {
            Some(item_type) if *ty != Type::NestedInteger => item_type,
            _ => return ValueCount { min: 1, max: 1 },
        };
        let (min_length, max_length) = self
            .interval_at(path, Aspect::Length, intervals)
            .to_lengths();
        path.push(ANY_INDEX);
        let item = self.count_values(item_type, path, intervals);
        path.pop();
        ValueCount {
            min: min_length.saturating_mul(item.min.max(1)),
            max: max_length_or_default(min_length, max_length).saturating_mul(item.max),
        }
    }

    /// Returns the greatest length that any list, string or sequence of calls may have.
    pub(in crate::inputs) fn max_length(&self) -> usize {
        let constraints = self.constraints;
        let longest = constraints
            .variables
            .iter_with_ids()
            .filter(|(_, variable)| variable.is_length)
            .filter_map(|(id, _)| finite_max(constraints.intervals[id]))
            .max()
            .unwrap_or(self.max_values);
        longest.max(self.max_calls).min(self.max_values)
    }

    /// Returns the number of method calls in the largest input, which is 0 for a function.
    pub(super) fn find_max_calls(&self) -> usize {
        if self.interface.class().is_none() {
            return 0;
        }
        self.call_limit().unwrap_or(DEFAULT_MAX_CALLS)
    }

    /// Returns the limit that the constraints put on the total number of method calls. Returns
    /// `None` if no constraint counts calls.
    pub(in crate::inputs) fn call_limit(&self) -> Option<usize> {
        let class = self.constraints.class()?;
        let mut intervals = self.intervals.clone();
        let mut method_limits = Vec::new();
        // Several methods may share one limit, so each method in turn takes all that is left.
        for method in 0..class.methods.len() {
            let root = class.root_of_method(method);
            let level = self.index.level_at_depth(root, 0, Aspect::Length);
            if let Some(&call_count) = level.variables.first()
                && let Some(limit) = finite_max(intervals[call_count])
            {
                method_limits.push(limit);
                intervals[call_count].low = intervals[call_count].high;
                // The result is only an estimate, so a contradiction does not matter here.
                let _ = self.narrow(&mut intervals);
            }
        }
        let limits_every_method = method_limits.len() == class.methods.len();
        let total = method_limits.into_iter().reduce(usize::saturating_add);
        match (finite_max(self.call_count_interval(&intervals)), total) {
            (Some(limit), Some(total)) if limits_every_method => Some(limit.min(total)),
            (Some(limit), _) => Some(limit),
            (None, total) if limits_every_method => total,
            (None, total) => Some(total?.max(DEFAULT_MAX_CALLS)),
        }
    }

    /// Returns the numbers of method calls that `intervals` allow in the input of a class.
    pub(in crate::inputs) fn call_count_interval(&self, intervals: &Intervals) -> Interval {
        // The total number of calls is the last root of a class.
        let root = self.constraints.roots.len() - 1;
        self.interval_at(&[root], Aspect::Value, intervals)
    }

    /// Returns the minimum and the maximum number of tests that `intervals` allow in an input. Only
    /// a `multiTest` problem can have more than one.
    pub(in crate::inputs) fn test_count_bounds(&self, intervals: &Intervals) -> (usize, usize) {
        let Some(test_count) = self.constraints.test_count else {
            return (1, 1);
        };
        let (min, _) = intervals[test_count].to_lengths();
        let max = finite_max(intervals[test_count]).unwrap_or(DEFAULT_MAX_TESTS);
        (min, max.min(MAX_VALUES).max(min))
    }

    /// Narrows `intervals` to what one test can be in an input of `count` tests. Returns `None` if
    /// the constraints do not allow that many tests.
    pub(in crate::inputs) fn with_test_count(
        &self,
        intervals: &Intervals,
        count: usize,
    ) -> Option<Intervals> {
        let mut intervals = intervals.clone();
        if let Some(test_count) = self.constraints.test_count {
            intervals[test_count] = Interval::exactly(count as i64);
            self.narrow(&mut intervals).ok()?;
        }
        Some(intervals)
    }

    /// Returns the largest number of tests that can all have the largest size, within
    /// [`MAX_VALUES`] values in total.
    pub(in crate::inputs) fn max_full_size_tests(&self) -> usize {
        let (min, max) = self.test_count_bounds(&self.constraints.intervals);
        let max = max.min(MAX_VALUES / self.max_values.max(1));
        // More tests leave less room for each, so a binary search finds the last count that fits.
        let above_min: Vec<usize> = (min + 1..=max).collect();
        min + above_min.partition_point(|&count| self.allows_full_size_tests(count))
    }

    /// Returns whether each of `count` tests can be as large as a test in an input that has the
    /// minimum number of tests.
    fn allows_full_size_tests(&self, count: usize) -> bool {
        let Some(intervals) = self.with_test_count(&self.constraints.intervals, count) else {
            return false;
        };
        intervals
            .ids()
            .filter(|&id| Some(id) != self.constraints.test_count)
            .all(|id| intervals[id] == self.intervals[id])
    }
}
