//! Decides how the sizes of an input grow together.
//!
//! An input may have several sizes: lengths, counts and whole-number parameters. One of them is
//! called n. Each of the others either stays in proportion to n, or is *fixed* at its maximum.
//!
//! With `rows <= 1000`, `columns <= 500` and `k <= 10`, n is `rows`, `columns` is always about half
//! of n, and `k` is fixed at 10. Sizes that limit each other share that limit evenly, so with
//! `rows * columns <= 10^4` both end at about 100. The exception is a limit on the total length of
//! all rows: the number of rows reaches its own maximum, and the rows get the room that is left.
//!
//! This file uses these terms:
//!
//! - A [`Scaling`] holds these decisions for one problem.
//! - `Intervals` holds the range that is allowed for each length and number in the constraints.
//! - A *root* is one named value of an input, usually an argument such as `nums`. Its *capacity* is
//!   about how many numbers and characters it may hold.
//! - A *test* is one set of arguments. An input holds one test, or several in a `multiTest`
//!   problem.

use super::size::{SizeVariable, growable_sizes, min_accepted_size};
use crate::constraints::{Interval, Intervals, Property, Requirement};
use crate::inputs::space::{InputSpace, MAX_VALUES};

/// A size is fixed if its maximum is below `max_n.powf(MIN_PROPORTIONAL_EXPONENT)`: below 100 if n
/// goes up to 1000. If such a small size were proportional to n, it would grow only at the largest
/// few values of n. That would distort the order of growth, which is estimated from those values.
const MIN_PROPORTIONAL_EXPONENT: f64 = 2.0 / 3.0;

/// How each size of an input depends on n.
pub struct Scaling {
    pub n: SizeVariable,
    /// The sizes that keep their proportion to n.
    proportional: Vec<SizeVariable>,
    /// The sizes that are as large as possible at every n.
    fixed: Vec<SizeVariable>,
}

impl Scaling {
    /// Returns the scaling in which all sizes grow together, or `None` if no size can grow.
    pub fn together(space: &InputSpace) -> Option<Self> {
        Self::among(space, growable_sizes(space))
    }

    /// Does the same as [`Self::together`], but for these sizes. No size grows beyond its `max`.
    pub(in crate::inputs) fn among(space: &InputSpace, sizes: Vec<SizeVariable>) -> Option<Self> {
        Self::in_two_rounds(space, sizes, |size| takes_room_that_is_left(space, size))
    }

    /// Returns the scaling in which `first` reaches its own maximum, and the rest of `sizes` get
    /// the room that is left.
    pub(in crate::inputs) fn favouring(
        space: &InputSpace,
        first: SizeVariable,
        sizes: Vec<SizeVariable>,
    ) -> Option<Self> {
        if first.is_test_count(space) {
            return Some(Self::alone(space, first, sizes));
        }
        Self::in_two_rounds(space, sizes, |size| size.variable != first.variable)
    }

    /// Returns a scaling in which the sizes that `is_late` selects get the room that is left after
    /// the other sizes have grown.
    fn in_two_rounds(
        space: &InputSpace,
        mut sizes: Vec<SizeVariable>,
        is_late: impl Fn(&SizeVariable) -> bool,
    ) -> Option<Self> {
        // The size of each test grows. The number of tests grows only if nothing else can.
        let test_count = sizes.pop_if(|size| size.is_test_count(space));
        let mut intervals = within_maximums(space, &space.intervals, &sizes);
        let (mut late, mut sizes): (Vec<_>, Vec<_>) = sizes.into_iter().partition(is_late);
        raise_together(space, &mut sizes, &mut intervals);
        raise_together(space, &mut late, &mut intervals);
        sizes.extend(late);
        let Some(index) = choose_n(space, &sizes) else {
            return Some(Self::alone(space, test_count?, Vec::new()));
        };
        let n = sizes.remove(index);
        let min_proportional = (n.max as f64).powf(MIN_PROPORTIONAL_EXPONENT);
        let (proportional, fixed) = sizes
            .into_iter()
            .partition(|size| size.max as f64 >= min_proportional);
        let mut scaling = Self {
            n,
            proportional,
            fixed,
        };
        if let Some(test_count) = test_count {
            scaling.fix_test_count(space, test_count);
        }
        Some(scaling)
    }

    /// Returns the scaling in which only `n` grows. `n` gets the largest maximum that the
    /// constraints allow, and the rest of `sizes` are fixed at the largest values that are still
    /// possible then.
    pub(in crate::inputs) fn alone(
        space: &InputSpace,
        mut n: SizeVariable,
        sizes: Vec<SizeVariable>,
    ) -> Self {
        let mut intervals = within_maximums(space, &space.constraints.intervals, &sizes);
        let mut fixed = sizes;
        fixed.retain(|size| size.variable != n.variable);
        let test_count = fixed.pop_if(|size| size.is_test_count(space));
        raise_together(space, std::slice::from_mut(&mut n), &mut intervals);
        raise_together(space, &mut fixed, &mut intervals);
        let mut scaling = Self {
            n,
            proportional: Vec::new(),
            fixed,
        };
        if let Some(test_count) = test_count {
            scaling.fix_test_count(space, test_count);
        }
        scaling
    }

    /// Fixes the number of tests at the largest number for which every test can still have the
    /// largest size.
    fn fix_test_count(&mut self, space: &InputSpace, mut test_count: SizeVariable) {
        test_count.max = test_count.max.min(space.max_full_size_tests() as u64);
        self.fixed.push(test_count);
    }

    pub(in crate::inputs) fn proportional_sizes(&self) -> &[SizeVariable] {
        &self.proportional
    }

    fn all_sizes(&self) -> impl Iterator<Item = &SizeVariable> {
        std::iter::once(&self.n)
            .chain(&self.proportional)
            .chain(&self.fixed)
    }

    /// Returns whether some size is a length, so that the input is more than a few numbers.
    pub(in crate::inputs) fn has_lengths(&self) -> bool {
        self.all_sizes().any(|size| size.is_length)
    }

    /// Returns scalings for the largest inputs with different proportions. There is one for each
    /// length that `self` keeps below half of its own maximum. With `m * n <= 10^4`, the inputs are
    /// one long row and one long column. If rows have a limit on their total length, one more
    /// scaling shares that limit evenly with the number of rows.
    pub(in crate::inputs) fn extremes(&self, space: &InputSpace) -> Vec<Self> {
        let mut extremes = Vec::new();
        let mut known_intervals = Vec::new();
        for size in growable_sizes(space) {
            let counts_items = size.is_length || size.is_test_count(space);
            let stays_far_below_its_max = self
                .all_sizes()
                .any(|reached| reached.variable == size.variable && reached.max < size.max / 2);
            if !counts_items || !stays_far_below_its_max {
                continue;
            }
            let extreme = Self::alone(space, size, growable_sizes(space));
            let max = extreme.n.max;
            let intervals = extreme.intervals_between(space, max, max);
            if !known_intervals.contains(&intervals) {
                known_intervals.push(intervals);
                extremes.push(extreme);
            }
        }
        let has_late_sizes = self
            .all_sizes()
            .any(|size| takes_room_that_is_left(space, size));
        if has_late_sizes
            && let Some(even) = Self::in_two_rounds(space, growable_sizes(space), |_| false)
            && even.n.max < self.n.max / 2
        {
            extremes.push(even);
        }
        extremes
    }

    /// Returns the interval of each variable in an input of about the size `n`, or `None` if the
    /// constraints do not allow that size.
    pub(in crate::inputs) fn intervals_at(&self, space: &InputSpace, n: u64) -> Option<Intervals> {
        self.intervals_between(space, min_accepted_size(n), n)
    }

    fn intervals_between(&self, space: &InputSpace, min_n: u64, max_n: u64) -> Option<Intervals> {
        let mut intervals = restrict(space, &space.constraints.intervals, &self.n, min_n, max_n)?;
        for size in &self.proportional {
            // The size gets the same fraction of its maximum as `max_n` is of the maximum of n.
            let scaled = (size.max as u128 * max_n as u128).div_ceil(self.n.max.max(1) as u128);
            lower_maximum(space, &mut intervals, size, scaled as u64);
        }
        for size in &self.fixed {
            lower_maximum(space, &mut intervals, size, size.max);
        }
        Some(intervals)
    }

    /// Does the same as [`Self::intervals_at`], but also returns `None` if such an input would have
    /// too many values to be generated.
    pub(in crate::inputs) fn feasible_intervals(
        &self,
        space: &InputSpace,
        n: u64,
    ) -> Option<Intervals> {
        if self.n.is_length && n > MAX_VALUES as u64 {
            return None;
        }
        let intervals = self.intervals_at(space, n)?;
        let (_, test_count) = space.test_count_bounds(&intervals);
        for (root, facts) in space.roots.iter_with_ids() {
            let max_values = space.count_values_in_root(root, &intervals).max;
            let is_limited_by_constraint = facts.capacity < MAX_VALUES;
            let is_list_of_calls = space.constraints.method_of_root(root).is_some();
            if max_values > MAX_VALUES && !is_limited_by_constraint && !is_list_of_calls {
                return None;
            }
            if test_count > 1 && test_count.saturating_mul(max_values) > MAX_VALUES {
                return None;
            }
        }
        Some(intervals)
    }

    /// Returns the power of n by which the fastest growing length grows, rounded to a whole number.
    /// It is 2 for the edges of a dense graph with n nodes, and never less than 1.
    pub(in crate::inputs) fn max_exponent(&self, space: &InputSpace) -> f64 {
        // The lengths are compared at the largest n, and at an n that is this many times smaller.
        const RATIO: u64 = 4;
        let at_smaller_n = self.intervals_at(space, self.n.max.div_ceil(RATIO));
        let at_largest_n = self.intervals_at(space, self.n.max);
        let (Some(at_smaller_n), Some(at_largest_n)) = (at_smaller_n, at_largest_n) else {
            return 1.0;
        };
        let mut exponent: f64 = 1.0;
        for size in self.proportional.iter().filter(|size| size.is_length) {
            let smaller = at_smaller_n[size.variable].high.to_f64().max(1.0);
            let larger = at_largest_n[size.variable].high.to_f64();
            exponent = exponent.max((larger / smaller).log(RATIO as f64));
        }
        exponent.round()
    }
}

/// Returns whether `size` is the length of rows that have a limit on their total length. Rows that
/// must all be different are an exception, because there are too few different short rows.
fn takes_room_that_is_left(space: &InputSpace, size: &SizeVariable) -> bool {
    let constraints = space.constraints;
    let row = &constraints.variables[size.variable];
    let are_rows_unique = constraints
        .rules
        .iter()
        .any(|rule| match &rule.requirement {
            Requirement::Property(Property::Unique, group) => group.member.places().any(|place| {
                let member = constraints.variable_of(place);
                member.root == row.root && member.path.len() == row.path.len()
            }),
            _ => false,
        });
    let has_total = space.roots[row.root].capacity < MAX_VALUES;
    row.is_length && !row.is_single() && has_total && !are_rows_unique
}

/// Returns `intervals` with `size` restricted to the range from `min` to `max`, and the other
/// variables narrowed to match. A `min` of 0 leaves the lower bound as it is, even a negative one.
/// Returns `None` if the constraints do not allow that range.
fn restrict(
    space: &InputSpace,
    intervals: &Intervals,
    size: &SizeVariable,
    min: u64,
    max: u64,
) -> Option<Intervals> {
    let old = intervals[size.variable];
    let low = if min == 0 {
        old.low
    } else {
        (min as i64).into()
    };
    let new = old.intersection(Interval::new(low, max as i64));
    if new.is_empty() {
        return None;
    }
    let mut intervals = intervals.clone();
    intervals[size.variable] = new;
    space.narrow(&mut intervals).ok()?;
    // Narrowing ignores a rule such as `sum(words[i].length) <= 100`, so such a limit is checked
    // here.
    for (root, facts) in space.roots.iter_with_ids() {
        if facts.capacity < MAX_VALUES
            && space.count_values_in_root(root, &intervals).min > facts.capacity
        {
            return None;
        }
    }
    Some(intervals)
}

/// Lowers the maximum of `size` to `max`, as far as the constraints allow.
fn lower_maximum(space: &InputSpace, intervals: &mut Intervals, size: &SizeVariable, max: u64) {
    let (min, _) = intervals[size.variable].to_lengths();
    if let Some(lowered) = restrict(space, intervals, size, 0, max.max(min as u64)) {
        *intervals = lowered;
    }
}

/// Returns `intervals` with each of `sizes` limited to its `max`. That also limits the sizes that
/// must be equal to it.
fn within_maximums(space: &InputSpace, intervals: &Intervals, sizes: &[SizeVariable]) -> Intervals {
    let mut intervals = intervals.clone();
    for size in sizes {
        lower_maximum(space, &mut intervals, size, size.max);
    }
    intervals
}

/// Raises all `sizes` from their minimums, always the smallest one next, until none can rise any
/// further. The maximum of each size is then set to the value that it reached.
fn raise_together(space: &InputSpace, sizes: &mut [SizeVariable], intervals: &mut Intervals) {
    // The sizes rise in three rounds: by an eighth at a time, by a thousandth, and then by one. A
    // step is the size divided by `divisor`, and at least one, so a huge divisor gives steps of
    // one.
    const STEPS_OF_ONE: u64 = u64::MAX;
    let mut reached: Vec<u64> = sizes
        .iter()
        .map(|size| intervals[size.variable].to_lengths().0 as u64)
        .collect();
    for divisor in [8, 1000, STEPS_OF_ONE] {
        // These are the indices into `sizes` of the sizes that can still rise.
        let mut rising: Vec<usize> = (0..sizes.len()).collect();
        while let Some(smallest) =
            (0..rising.len()).min_by_key(|&position| reached[rising[position]])
        {
            let index = rising[smallest];
            let size = &sizes[index];
            let current = reached[index];
            let next = (current + (current / divisor).max(1)).min(size.max);
            // Steps of one would take far too long for a size in the billions.
            let is_too_slow = divisor == STEPS_OF_ONE && current > MAX_VALUES as u64;
            if next > current
                && !is_too_slow
                && let Some(raised) = restrict(space, intervals, size, next, size.max)
            {
                *intervals = raised;
                reached[index] = next;
            } else {
                rising.swap_remove(smallest);
            }
        }
    }
    for (size, reached) in sizes.iter_mut().zip(reached) {
        size.max = reached;
    }
}

/// Returns the index of the size that a problem statement would call n, or `None` if there are no
/// sizes. It is the first of these that exists:
///
/// 1. A parameter named `n` whose maximum is between the longest length and its square root.
/// 2. The longest length.
/// 3. The largest parameter.
fn choose_n(space: &InputSpace, sizes: &[SizeVariable]) -> Option<usize> {
    let longest = longest_length(space, sizes);
    for (index, size) in sizes.iter().enumerate() {
        let is_named_n = !size.is_length && size.name.eq_ignore_ascii_case("n");
        let is_comparable = longest.is_none_or(|longest| {
            let length = sizes[longest].max;
            (length.isqrt()..=length + 1).contains(&size.max)
        });
        if is_named_n && is_comparable {
            return Some(index);
        }
    }
    if longest.is_some() {
        return longest;
    }
    (0..sizes.len()).max_by_key(|&index| sizes[index].max)
}

/// Returns the index of the longest length. Among equal lengths, the first is chosen. The length of
/// a list is also preferred to the length of its rows, unless the rows are more than an eighth
/// longer.
fn longest_length(space: &InputSpace, sizes: &[SizeVariable]) -> Option<usize> {
    let score = |size: &SizeVariable| {
        // `a.length` is single, because a test has only one such length. `a[i].length` is not.
        if space.constraints.variables[size.variable].is_single() {
            size.max + size.max / 8
        } else {
            size.max
        }
    };
    // `max_by_key` returns the last of equal items, so the order is reversed.
    (0..sizes.len())
        .rev()
        .filter(|&index| sizes[index].is_length)
        .max_by_key(|&index| score(&sizes[index]))
}
