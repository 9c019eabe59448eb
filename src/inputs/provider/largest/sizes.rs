//! Works out how long the lists are in the input of a recipe.
//!
//! A *size* is a length, a number of tests or of method calls, or a parameter that counts
//! something, such as the nodes of a graph. A *recipe* gives each size a [`SizeLevel`]. The largest
//! values are not always the slowest: a search in a graph may be far slower on 20 nodes with
//! 100,000 edges than on 100,000 nodes.
//!
//! `Intervals` holds the range that is allowed for each length and number in the constraints. The
//! generator gives each size the maximum of its range.

use std::collections::HashMap;

use fastrand::Rng;

use crate::constraints::{Interval, Intervals};
use crate::inputs::random::choose;
use crate::inputs::shape::{Scaling, SizeVariable, growable_sizes, min_accepted_size};
use crate::inputs::space::{InputSpace, max_length_or_default};

/// How large one size is, compared with its maximum.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SizeLevel {
    /// The size is as large as possible. Sizes that limit each other share their limit.
    Full,
    /// The size takes all that it can of a shared limit, and the other sizes get what is left. This
    /// gives one long row, or the most tests.
    First,
    Half,
    /// The size is its maximum to the power of this many hundredths: `Power(50)` is the square
    /// root.
    Power(u8),
}

impl SizeLevel {
    pub fn random(rng: &mut Rng) -> Self {
        let power = Self::Power(choose(rng, &[0, 10, 25, 50, 75]));
        choose(rng, &[Self::Full, Self::First, Self::Half, power, power])
    }

    fn limit(self, max: u64) -> u64 {
        match self {
            Self::Full | Self::First => max,
            Self::Half => max / 2,
            Self::Power(percent) => max.min((max as f64).powf(f64::from(percent) / 100.0) as u64),
        }
    }
}

/// Turns the levels of a recipe into intervals.
pub struct SizeResolver {
    /// All sizes, each with the maximum that it may have in this search.
    sizes: Vec<SizeVariable>,
    /// The indices of the sizes that get a level. Of sizes that are always equal, as `n` and the
    /// length of a list of `n` items are, only the first gets one.
    free_sizes: Vec<usize>,
    /// The scaling for each list of levels so far, because a scaling takes milliseconds to find.
    scalings: HashMap<Vec<SizeLevel>, Option<Scaling>>,
}

impl SizeResolver {
    /// `max_length` is the user's limit on lengths.
    pub fn new(space: &InputSpace, max_length: usize) -> Self {
        let mut sizes = growable_sizes(space);
        sizes.retain(|size| size.counts_items(space));
        let mut free_sizes = Vec::new();
        let mut known_effects = Vec::new();
        for (index, size) in sizes.iter_mut().enumerate() {
            size.max = usable_max(space, size, max_length);
            let effect = effect_of_lowering(space, size);
            if !known_effects.contains(&effect) {
                known_effects.push(effect);
                free_sizes.push(index);
            }
        }
        Self {
            sizes,
            free_sizes,
            scalings: HashMap::new(),
        }
    }

    /// Returns the number of levels in a recipe.
    pub fn count(&self) -> usize {
        self.free_sizes.len()
    }

    /// Returns the intervals of an input that has about `scale` times as many values as the largest
    /// input with these levels. Returns `None` if the constraints allow no such input.
    pub fn intervals(
        &mut self,
        space: &InputSpace,
        levels: &[SizeLevel],
        scale: f64,
    ) -> Option<Intervals> {
        if !self.scalings.contains_key(levels) {
            let scaling = self.scaling(space, levels);
            self.scalings.insert(levels.to_vec(), scaling);
        }
        match &self.scalings[levels] {
            Some(scaling) => scaled_intervals(space, scaling, scale),
            None => Some(space.intervals.clone()),
        }
    }

    /// Returns `None` if the input has no size that can grow.
    fn scaling(&self, space: &InputSpace, levels: &[SizeLevel]) -> Option<Scaling> {
        let mut sizes = self.sizes.clone();
        let mut first = None;
        for (&index, &level) in self.free_sizes.iter().zip(levels) {
            let size = &mut sizes[index];
            size.max = level.limit(size.max).max(min_of(space, size));
            if level == SizeLevel::First {
                first = Some(size.clone());
            }
        }
        match first {
            Some(first) => Scaling::favouring(space, first, sizes),
            None => Scaling::among(space, sizes),
        }
    }
}

fn min_of(space: &InputSpace, size: &SizeVariable) -> u64 {
    let (min, _) = space.constraints.intervals[size.variable].to_lengths();
    min as u64
}

/// Returns the greatest value that a size may have in this search. A size with no bound gets the
/// same default as in any other search, because a larger input may not be valid.
fn usable_max(space: &InputSpace, size: &SizeVariable, max_length: usize) -> u64 {
    let min = min_of(space, size);
    let is_test_count = size.is_test_count(space);
    let max = if size.is_bounded {
        size.max
    } else if is_test_count {
        let (_, max) = space.test_count_bounds(&space.constraints.intervals);
        max as u64
    } else if space
        .constraints
        .is_call_count(space.constraints.variables[size.variable].root)
    {
        space.max_calls as u64
    } else {
        max_length_or_default(min as usize, usize::MAX) as u64
    };
    if size.is_length || is_test_count {
        max.min(max_length as u64).max(min)
    } else {
        max
    }
}

/// Returns the intervals that result if `size` takes its minimum. Two sizes that are always equal
/// give the same result.
fn effect_of_lowering(space: &InputSpace, size: &SizeVariable) -> Intervals {
    let mut intervals = space.constraints.intervals.clone();
    intervals[size.variable] = Interval::exactly(min_of(space, size) as i64);
    // The result is only compared with others, so a contradiction does not matter here.
    let _ = space.narrow(&mut intervals);
    intervals
}

/// Lowers n, the size that the other sizes grow with, from its maximum by a tenth at a time. It
/// stops when the input has about `scale` times as many values as the largest one.
fn scaled_intervals(space: &InputSpace, scaling: &Scaling, scale: f64) -> Option<Intervals> {
    let lower = |n: u64| Some(min_accepted_size(n).min(n.checked_sub(1)?));
    let mut candidates = std::iter::successors(Some(scaling.n.max), |&n| lower(n))
        .filter_map(|n| Some((n, scaling.feasible_intervals(space, n)?)));
    let (largest_n, mut intervals) = candidates.next()?;
    let wanted_values = value_count(space, &intervals) * scale;
    // Lowering n does not always lower the number of values, so the loop also stops when n is this
    // low.
    let min_n = largest_n as f64 * scale;
    let mut n = largest_n;
    while n as f64 > min_n && value_count(space, &intervals) > wanted_values {
        let Some(smaller) = candidates.next() else {
            break;
        };
        (n, intervals) = smaller;
    }
    Some(intervals)
}

/// Returns about how many values the largest input within `intervals` has.
fn value_count(space: &InputSpace, intervals: &Intervals) -> f64 {
    let (_, test_count) = space.test_count_bounds(intervals);
    let roots = space.constraints.roots.ids();
    let in_one_test: f64 = roots
        .map(|root| space.count_values_in_root(root, intervals).max as f64)
        .sum();
    in_one_test * test_count as f64
}
