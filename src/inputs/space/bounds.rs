//! Finds how far one size can go, and what the rest of the input may be then.
//!
//! A *size* is a length or a count, such as `n`. Its *bound* is the greatest value that it has in a
//! valid input of at most about a million values. That can be less than the maximum that the
//! constraints state. With `n <= 5000` and a grid of `n` by `n` cells, the bound of `n` is 1000.
//!
//! # Method
//!
//! Each *variable*, such as `n` or `a[i]`, has an interval of the numbers that it can still be. To
//! *narrow* the intervals is to remove the numbers that the rules make impossible. A range of
//! values is *allowed* for a variable if narrowing from there leaves no interval empty, and if the
//! smallest input within the narrowed intervals is not too large. A binary search then finds the
//! greatest allowed value.
//!
//! # Invariants
//!
//! - Narrowing removes only impossible numbers. So a bound may be too high for any valid input to
//!   reach, but it never depends on what the generator is able to make.
//! - A size that each row of a list has, such as `words[i].length`, is at its bound if one row is.

use super::extents::{Size, SizeKind};
use super::{Aspect, InputSpace, MAX_VALUES};
use crate::constraints::{Interval, Intervals, RootId, VariableId};

/// Narrowing can allow a range that has no valid number, as it may with `n % 10 == 0`. The search
/// for a bound goes on past this many such numbers.
const MAX_SKIPS_FOR_BOUND: usize = 200;
/// The generator skips fewer such numbers, because it can start over with another choice.
const MAX_SKIPS_FOR_CHOICE: usize = 3;
/// Making room for one long row can take several rounds, and is given up after this many.
const MAX_ROUNDS_FOR_LONG_ROW: usize = 64;

/// What the generator needs in order to make an input that has one size at a given value.
pub struct SizeTarget {
    pub intervals: Intervals,
    /// If the size is the length of each row, this is the list of the rows or of their lengths.
    /// One of its rows must be as long as the intervals allow.
    pub list_with_long_row: Option<RootId>,
}

impl InputSpace<'_> {
    /// Returns the bound of a size, or `None` if no constraint limits the size.
    pub(super) fn bound(&self, size: &Size) -> Option<usize> {
        self.greatest_allowed(size, MAX_VALUES)
    }

    /// Returns what the bound of a size would be if an input could have any number of values.
    pub(super) fn uncapped_bound(&self, size: &Size) -> Option<usize> {
        self.greatest_allowed(size, usize::MAX)
    }

    /// Returns the target for an input in which the size called `name` is `value`. Returns `None`
    /// if there is no such size, or if the constraints do not allow that value. It also returns
    /// `None` for a length above `max_length`, which is the user's limit.
    pub(in crate::inputs) fn size_target(
        &self,
        name: &str,
        value: usize,
        max_length: usize,
    ) -> Option<SizeTarget> {
        let size = self.sizes.iter().find(|size| size.name == name)?;
        if size.kind != SizeKind::Count && value > max_length {
            return None;
        }
        let range = Interval::exactly(i64::try_from(value).ok()?);
        let mut intervals = self.with_size(size, range, MAX_VALUES)?;
        if let Some(tests) = self.constraints.test_count
            && size.kind != SizeKind::Tests
        {
            // The intervals are those of one test. They stay the same for this many tests.
            let count = self.max_full_size_tests().min(max_length);
            intervals[tests] = Interval::exactly(intervals[tests].low.max((count as i64).into()));
        }
        Some(SizeTarget {
            intervals,
            list_with_long_row: self.list_of_rows(size),
        })
    }

    /// Returns `intervals` with a variable fixed at `number`, or else at the nearest allowed number
    /// below it, or else at the nearest above it. `max_values` limits the values in one argument.
    pub(in crate::inputs) fn with_number_near(
        &self,
        intervals: &Intervals,
        id: VariableId,
        number: i64,
        max_values: usize,
    ) -> Option<Intervals> {
        let restrict = |range| self.restrict(intervals, id, range, max_values);
        if let Some(restricted) = restrict(Interval::exactly(number)) {
            return Some(restricted);
        }
        let is_allowed = |range| restrict(range).is_some();
        let ends = [intervals[id].low, intervals[id].high];
        let nearest = ends.into_iter().find_map(|end| {
            first_allowed(number, end.to_i64(), MAX_SKIPS_FOR_CHOICE, is_allowed)
        })?;
        restrict(Interval::exactly(nearest))
    }

    fn greatest_allowed(&self, size: &Size, max_values: usize) -> Option<usize> {
        let variable = &self.constraints.variables[size.variable];
        let mut max = i64::try_from(self.stated_max(size)?).unwrap_or(i64::MAX);
        if !variable.is_length {
            let (_, type_max) = variable.ty.range();
            max = max.min(type_max);
        }
        let is_allowed = |range| self.with_size(size, range, max_values).is_some();
        // If the search gives up, the stated maximum stands, so that a size that inputs do not
        // reach is still reported.
        let bound = first_allowed(max, 0, MAX_SKIPS_FOR_BOUND, is_allowed).unwrap_or(max);
        Some(bound as usize)
    }

    /// Returns the intervals of an input that has a size within `range`, or `None` if that range is
    /// not allowed.
    fn with_size(&self, size: &Size, range: Interval, max_values: usize) -> Option<Intervals> {
        let id = size.variable;
        let variable = &self.constraints.variables[id];
        let (min, _) = range.to_lengths();
        // The stated minimums may need more values than the limit, and they take priority.
        let max_values = max_values.max(self.min_values);
        let mut intervals = self.intervals.clone();
        match size.kind {
            SizeKind::Tests => intervals.clone_from(&self.constraints.intervals),
            SizeKind::Calls if min > max_values / self.min_values.max(1) => return None,
            SizeKind::Length if min > max_values => return None,
            _ => {}
        }
        if self.list_of_rows(size).is_some() {
            return self.with_long_row(id, range, max_values);
        }
        if size.kind == SizeKind::Length && self.constraints.method_of_root(variable.root).is_some()
        {
            // Every call of the method will have an argument of this length.
            let calls = self
                .sizes
                .iter()
                .find(|size| size.kind == SizeKind::Calls)?;
            let max_calls = self.max_calls.min(max_values / min.max(1));
            let allowed = &mut intervals[calls.variable];
            allowed.high = allowed.high.min(allowed.low.max((max_calls as i64).into()));
        }
        self.require_items(variable.root, variable.path.len(), &mut intervals);
        self.restrict(&intervals, id, range, max_values)
    }

    /// Returns the root `words` for the size `words[i].length`, and `k` for the size `k_i`. Returns
    /// `None` for a size that is not the length of each row.
    fn list_of_rows(&self, size: &Size) -> Option<RootId> {
        let variable = &self.constraints.variables[size.variable];
        if variable.path == [None] {
            Some(variable.root)
        } else {
            None
        }
    }

    /// Returns the intervals of an input in which the length of one row is within `range`. The
    /// other rows may be shorter. `id` is the variable for the lengths of all rows.
    fn with_long_row(
        &self,
        id: VariableId,
        range: Interval,
        max_values: usize,
    ) -> Option<Intervals> {
        let root = self.constraints.variables[id].root;
        // One long row limits the parameters just as much as if all rows were long. For example, a
        // row of 9 items needs `m >= 9` if `k_i <= m`. Only the rules about sums are an exception.
        // So the parameters are narrowed as if all rows were long, without those rules.
        let mut all_long = self.intervals.clone();
        self.require_items(root, 1, &mut all_long);
        all_long[id] = all_long[id].intersection(range);
        if all_long.iter().any(|interval| interval.is_empty()) {
            return None;
        }
        let has_no_sum = |rule| !self.index.aggregate_rules.contains(&rule);
        self.narrow_by(has_no_sum, &mut all_long).ok()?;

        let mut intervals = self.intervals.clone();
        for (other, variable) in self.constraints.variables.iter_with_ids() {
            if variable.is_single() {
                intervals[other] = all_long[other];
            }
        }
        let (long_length, _) = all_long[id].to_lengths();
        let up_to_long = Interval::new(0, range.high);
        // With `sum(k) <= 3 * n`, fewer rows lower the total too, so this is repeated. If the
        // number of rows still falls after many rounds, no number of rows leaves room.
        for _ in 0..MAX_ROUNDS_FOR_LONG_ROW {
            let before = intervals.clone();
            for total in self.totals.iter().filter(|total| total.limits(root)) {
                total.leave_room_for_row(self.constraints, long_length, &mut intervals)?;
            }
            intervals = self.restrict(&intervals, id, up_to_long, max_values)?;
            if intervals[id].high < range.low {
                return None;
            }
            if intervals == before {
                return Some(intervals);
            }
        }
        None
    }

    /// Gives the outer lists of `root`, down to `depth`, at least one item each, so that there is
    /// a value at that depth.
    fn require_items(&self, root: RootId, depth: usize, intervals: &mut Intervals) {
        for outer_depth in 0..depth {
            let level = self.index.level_at_depth(root, outer_depth, Aspect::Length);
            for &length in &level.variables {
                intervals[length].low = intervals[length].low.max(1.into());
            }
        }
    }

    /// Returns `intervals` narrowed for a variable that is within `range`, or `None` if that range
    /// is not allowed.
    fn restrict(
        &self,
        intervals: &Intervals,
        id: VariableId,
        range: Interval,
        max_values: usize,
    ) -> Option<Intervals> {
        if intervals[id].intersection(range).is_empty() {
            return None;
        }
        let mut intervals = intervals.clone();
        self.constraints
            .restrict_variable(id, range, &mut intervals);
        self.narrow(&mut intervals).ok()?;
        if self.min_values_in_largest_argument(&intervals) > max_values {
            return None;
        }
        Some(intervals)
    }
}

/// Returns the first allowed number on the way from `start` to `end`, which may lead up or down.
/// `is_allowed` says whether a range may have an allowed number. If that turns out wrong more than
/// `max_skips` times, the result is `None`.
fn first_allowed(
    mut start: i64,
    end: i64,
    max_skips: usize,
    is_allowed: impl Fn(Interval) -> bool,
) -> Option<i64> {
    let between = |from: i64, to: i64| Interval::new(from.min(to), from.max(to));
    for _ in 0..=max_skips {
        if is_allowed(Interval::exactly(start)) {
            return Some(start);
        }
        if start == end || !is_allowed(between(start, end)) {
            return None;
        }
        // No number from `start` to `rejected` is allowed, and one from `start` to `possible` may
        // be.
        let (mut rejected, mut possible) = (start, end);
        while rejected.abs_diff(possible) > 1 {
            let middle = rejected.midpoint(possible);
            if is_allowed(between(start, middle)) {
                possible = middle;
            } else {
                rejected = middle;
            }
        }
        start = possible;
    }
    None
}
