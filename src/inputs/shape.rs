//! Input shapes, such as "sorted" or "all equal", which often show a solution's worst case.
//!
//! A shape picks each value from its position and its bounds, without looking at the other values.
//! For four items between 1 and 400, `Sorted` picks 1, 2, 3, 4 and `Reversed` picks 400, 300, 200,
//! 100. The generator uses a picked value only if the constraints accept it.
//!
//! To add a shape, add a variant, say what it picks in [`InputShape::pick`], and put it in one of
//! the lists of shapes to try.

use std::fmt;

use fastrand::Rng;

/// The items of [`InputShape::Small`] are at most this far from zero.
const MAX_SMALL_VALUE: i64 = 3;

/// A pattern that the values of an input follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputShape {
    Random,
    Sorted,
    Reversed,
    /// Every value is its minimum.
    AllMin,
    /// Every value is its maximum.
    AllMax,
    /// The minimum and the maximum take turns, like the squares of a chessboard.
    Alternating,
    /// The values are random and near zero.
    Small,
    /// The edges of a graph form a path.
    Chain,
    /// The edges of a graph all start at one node.
    Star,
    /// Every value is the largest prime that is allowed.
    Prime,
}

impl InputShape {
    /// The shapes to try on an input that has a list or a string.
    pub(super) const FOR_LISTS: [Self; 7] = [
        Self::Random,
        Self::Sorted,
        Self::Reversed,
        Self::AllMin,
        Self::AllMax,
        Self::Alternating,
        Self::Small,
    ];
    /// The further shapes to try on an input that has a graph or a tree.
    pub(super) const FOR_GRAPHS: [Self; 2] = [Self::Chain, Self::Star];
    /// The shapes to try on an input that has only numbers.
    pub(super) const FOR_NUMBERS: [Self; 5] = [
        Self::Random,
        Self::AllMin,
        Self::AllMax,
        Self::Small,
        Self::Prime,
    ];

    /// Returns the number from `low` to `high` that this shape has at `position`. The caller may
    /// use the number as an index into an alphabet or into a set of allowed values.
    pub(super) fn pick(self, position: ItemPosition, low: i64, high: i64, rng: &mut Rng) -> i64 {
        let nearest_to_zero = 0.clamp(low, high);
        let count_up = |steps: i64| nearest_to_zero.saturating_add(steps).min(high);
        let is_parameter = position.depth == 0;
        match self {
            Self::AllMin => low,
            Self::AllMax => high,
            Self::Prime => largest_prime(low, high).unwrap_or(high),

            // A parameter is a whole argument, such as `k`. A solution may be slowest when the
            // parameter is small, when it is large, or when it is in the middle of its range, as
            // for the width of a sliding window. Between them, the shapes try all three.
            Self::Random if is_parameter => {
                let first_quarter = nearest_to_zero.midpoint(nearest_to_zero.midpoint(high));
                rng.i64(first_quarter..=high)
            }
            Self::Reversed | Self::Alternating if is_parameter => nearest_to_zero.midpoint(high),
            Self::Small if is_parameter => count_up(MAX_SMALL_VALUE - 1),
            _ if is_parameter => high,

            Self::Random => rng.i64(low..=high),
            Self::Small => {
                let min = low.max(nearest_to_zero.saturating_sub(MAX_SMALL_VALUE));
                rng.i64(min..=count_up(MAX_SMALL_VALUE))
            }
            // Consecutive numbers are used if they fit. Otherwise the values are spread over the
            // range.
            Self::Sorted if count_up(position.count) < high => nearest_to_zero + position.index,
            Self::Sorted => low.wrapping_add_unsigned(position.offset_in_range(low, high)),
            Self::Reversed => high.wrapping_sub_unsigned(position.offset_in_range(low, high)),
            Self::Alternating if (position.row + position.column) % 2 == 0 => low,
            Self::Alternating => high,

            // Each row is an edge. A chain has the edges [0, 1], [1, 2] and so on, and a star has
            // [0, 1], [0, 2] and so on.
            Self::Chain => count_up(position.row + position.column),
            Self::Star if position.column == 0 => nearest_to_zero,
            Self::Star => count_up(position.row + 1),
        }
    }
}

impl fmt::Display for InputShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Random => "random",
            Self::Sorted => "sorted",
            Self::Reversed => "reversed",
            Self::AllMin | Self::AllMax => "all equal",
            Self::Alternating => "alternating",
            Self::Small => "small values",
            Self::Chain => "chain",
            Self::Star => "star",
            Self::Prime => "prime",
        })
    }
}

/// The position of a value among all the values of its argument, counted row by row.
///
/// In a grid of 3 rows and 4 columns, `grid[2][1]` has depth 2, row 2, column 1 and index 9, and
/// `count`, the number of all cells, is 12.
#[derive(Clone, Copy)]
pub struct ItemPosition {
    /// The number of lists around the value.
    depth: usize,
    row: i64,
    column: i64,
    index: i64,
    count: i64,
}

impl ItemPosition {
    /// The position of a whole argument.
    pub const ARGUMENT: Self = Self {
        depth: 0,
        row: 0,
        column: 0,
        index: 0,
        count: 1,
    };

    /// Returns the position of item number `index` in a list of `length` items that is at this
    /// position.
    pub fn item(self, index: usize, length: usize) -> Self {
        let column = index as i64;
        let length = length.max(index + 1) as i64;
        Self {
            depth: self.depth + 1,
            row: self.index,
            column,
            index: self.index * length + column,
            count: self.count * length,
        }
    }

    /// Returns how far into a range this value is, if all the values are spread evenly over it.
    fn offset_in_range(self, low: i64, high: i64) -> u64 {
        let width = high.abs_diff(low) as u128 + 1;
        (width * self.index as u128 / self.count as u128) as u64
    }
}

fn largest_prime(low: i64, high: i64) -> Option<i64> {
    (low..=high).rev().find(|&number| is_probably_prime(number))
}

/// Applies Fermat's primality test, which very few composite numbers pass.
fn is_probably_prime(number: i64) -> bool {
    if number <= 1 {
        return false;
    }
    let number = number as u128;
    for base in [2, 3, 5, 7, 11, 13] {
        let has_base_as_factor = number > base && number.is_multiple_of(base);
        if has_base_as_factor || power_modulo(base, number, number) != base % number {
            return false;
        }
    }
    true
}

/// Returns `base` to the power of `exponent`, modulo `modulus`. All three must fit in 64 bits.
fn power_modulo(base: u128, exponent: u128, modulus: u128) -> u128 {
    let mut power = 1;
    for bit in (0..u64::BITS).rev() {
        power = power * power % modulus;
        if (exponent >> bit) & 1 == 1 {
            power = power * base % modulus;
        }
    }
    power
}
