//! Decides how the sizes of an input grow together.
//!
//! An input may have several sizes: lengths, counts and whole-number parameters. One of them is
//! called n. Each of the others either stays in proportion to n, or is *fixed* at its maximum.
//!
//! With `rows <= 1000`, `columns <= 500` and `k <= 10`, n is `rows`, `columns` is always about half
//! of n, and `k` is fixed at 10. Sizes that limit each other share that limit evenly, so with
//! `rows * columns <= 10^4` both end at about 100.

use super::size::{SizeVariable, growable_sizes, min_accepted_size};
use crate::constraints::{Interval, Intervals};
use crate::inputs::space::{InputSpace, MAX_VALUES};

/// A size is fixed if its maximum is below the maximum of n to this power. In proportion to n, such
/// a small size would grow only in the last few steps, from which the order of growth is read.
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
        let mut sizes = growable_sizes(space);
        // The size of each test grows. The number of tests grows only if nothing else can.
        let test_count = sizes.pop_if(|size| size.is_test_count(space));
        raise_together(space, &mut sizes, &mut space.intervals.clone());
        let Some(index) = choose_n(space, &sizes) else {
            return Some(Self::alone(space, test_count?));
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

    /// Returns the scaling in which only `n` grows. It goes as far as it can, and the other sizes
    /// are fixed at the largest values that this leaves them.
    pub(super) fn alone(space: &InputSpace, mut n: SizeVariable) -> Self {
        let mut fixed = growable_sizes(space);
        fixed.retain(|size| size.variable != n.variable);
        let test_count = fixed.pop_if(|size| size.is_test_count(space));
        let mut intervals = space.constraints.intervals.clone();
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

    /// Fixes the number of tests at as many as there can be when each has the largest size.
    fn fix_test_count(&mut self, space: &InputSpace, mut test_count: SizeVariable) {
        test_count.max = space.max_full_size_tests() as u64;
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

    /// Returns scalings for the largest inputs with other proportions. There is one for each length
    /// that reaches less than half of its own maximum in this scaling. With `m * n <= 10^4`, they
    /// are one long row and one long column.
    pub(in crate::inputs) fn extremes(&self, space: &InputSpace) -> Vec<Self> {
        let mut extremes = Vec::new();
        let mut known_intervals = Vec::new();
        for size in growable_sizes(space) {
            let counts_items = size.is_length || size.is_test_count(space);
            let is_held_back = self
                .all_sizes()
                .any(|reached| reached.variable == size.variable && reached.max < size.max / 2);
            if !counts_items || !is_held_back {
                continue;
            }
            let extreme = Self::alone(space, size);
            let max = extreme.n.max;
            let intervals = extreme.intervals_between(space, max, max);
            if !known_intervals.contains(&intervals) {
                known_intervals.push(intervals);
                extremes.push(extreme);
            }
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
            let scaled = (size.max as u128 * max_n as u128).div_ceil(self.n.max as u128);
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
    // Narrowing does not cover a rule such as `sum(words[i].length) <= 100`.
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

/// Raises all `sizes` from their minimums, always the smallest one next, until none can rise any
/// further. The maximum of each size is then set to the value that it reached.
fn raise_together(space: &InputSpace, sizes: &mut [SizeVariable], intervals: &mut Intervals) {
    // The sizes rise in three rounds: by an eighth at a time, by a thousandth, and then by one.
    const STEPS_OF_ONE: u64 = u64::MAX;
    let mut reached: Vec<u64> = sizes
        .iter()
        .map(|size| intervals[size.variable].to_lengths().0 as u64)
        .collect();
    for divisor in [8, 1000, STEPS_OF_ONE] {
        // These are indices into `sizes`.
        let mut rising: Vec<usize> = (0..sizes.len()).collect();
        while let Some(smallest) = (0..rising.len()).min_by_key(|&turn| reached[rising[turn]]) {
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

/// Returns the index of the longest length. Of equal lengths, the first wins. The length of one
/// list also wins over the length of its rows, unless the rows are clearly longer.
fn longest_length(space: &InputSpace, sizes: &[SizeVariable]) -> Option<usize> {
    let score = |size: &SizeVariable| {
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
