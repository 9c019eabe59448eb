//! Describes what a large input looks like, in ways that often show a solution's worst case.
//!
//! A *shape*, such as "sorted" or "all equal", picks each value from its position and its bounds,
//! without looking at the other values. For four items between 1 and 400, `Sorted` picks 1, 2, 3, 4
//! and `Reversed` picks 400, 300, 200, 100. So one shape describes an input of any size. The
//! generator uses a picked value only if the constraints accept it.
//!
//! | File           | Job                                                                       |
//! |----------------|---------------------------------------------------------------------------|
//! | `position.rs`  | Says where a value is in its argument                                     |
//! | `motif.rs`     | Shapes that are built from a few settings, such as "periodic" or "a peak" |
//! | `graph.rs`     | Shapes of trees and graphs, such as a chain or a caterpillar              |
//! | `numbers.rs`   | Special numbers, such as primes                                           |
//! | `parts.rs`     | Finds the parts of an input that can each have a shape of their own       |
//! | `rearrange.rs` | Gives shapes to an input that the problem's own generator made            |
//! | `size.rs`      | Finds the lengths and counts of an input that can grow                    |
//! | `scaling.rs`   | Decides how those sizes grow together                                     |
//!
//! To add a shape, add a variant or a [`Motif`], say what it picks in [`InputShape::pick`], and put
//! it in one of the lists of shapes to try.

mod graph;
mod motif;
mod numbers;
mod parts;
mod position;
mod rearrange;
mod scaling;
mod size;
#[cfg(test)]
mod tests;

use std::fmt;

use fastrand::Rng;

use self::graph::EdgeEnd;
pub use self::graph::{Edge, GraphShape};
pub use self::motif::Motif;
pub use self::numbers::SpecialNumber;
pub use self::parts::{InputParts, PartKind, PartShapes};
pub use self::position::ItemPosition;
pub use self::rearrange::rearrange;
pub use self::scaling::Scaling;
pub use self::size::{SizeVariable, growable_sizes, min_accepted_size};

/// The items of [`InputShape::Small`] are at most this far from zero.
const MAX_SMALL_VALUE: i64 = 3;

/// A rule for the values of an input, or of one part of it.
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
    /// The values are random, and have this percentage of the digits that the maximum has. With a
    /// maximum of 10^6, `Magnitude(50)` picks values up to 1000.
    Magnitude(u8),
    /// Every value is the same number, or as near to that number as its bounds allow.
    Constant(i64),
    /// Every value is the largest special number of this kind that is allowed.
    Special(SpecialNumber),
    Motif(Motif),
    /// Each range `[l, r]` lies inside the one before it, and a string looks like `((()))`.
    Nested,
    /// Each range `[l, r]` is as wide as possible.
    Spanning,
    Graph(GraphShape),
    /// The values are one end of each edge of a graph.
    EdgeEnd(EdgeEnd),
}

impl InputShape {
    pub(super) const CHAIN: Self = Self::Graph(GraphShape::Chain);
    pub(super) const STAR: Self = Self::Graph(GraphShape::Star);
    pub(super) const PRIME: Self = Self::Special(SpecialNumber::Prime);

    /// The basic shapes for an input that has a list or a string.
    pub(super) const FOR_LISTS: [Self; 7] = [
        Self::Random,
        Self::Sorted,
        Self::Reversed,
        Self::AllMin,
        Self::AllMax,
        Self::Alternating,
        Self::Small,
    ];
    /// The further basic shapes for an input that has a graph or a tree.
    pub(super) const FOR_GRAPHS: [Self; 2] = [Self::CHAIN, Self::STAR];
    /// The basic shapes for an input that has only numbers.
    pub(super) const FOR_NUMBERS: [Self; 5] = [
        Self::Random,
        Self::AllMin,
        Self::AllMax,
        Self::Small,
        Self::PRIME,
    ];

    /// Returns whether the shape is about the order of the values and about which of them are
    /// equal. Such a shape can be given to any list, whatever its values are.
    pub(super) fn is_arrangement(self) -> bool {
        use InputShape::{AllMax, AllMin, Alternating, Motif, Nested, Reversed, Sorted};
        matches!(
            self,
            Sorted | Reversed | AllMin | AllMax | Alternating | Nested | Motif(_)
        )
    }

    /// Returns the number from `low` to `high` that this shape has at `position`. The caller may
    /// use the number as an index into an alphabet or into a set of allowed values.
    pub(super) fn pick(self, position: ItemPosition, low: i64, high: i64, rng: &mut Rng) -> i64 {
        let nearest_to_zero = 0.clamp(low, high);
        let count_up = |steps: i64| nearest_to_zero.saturating_add(steps).min(high);
        let is_parameter = position.is_parameter();
        match self {
            Self::AllMin => low,
            Self::AllMax => high,
            Self::Constant(number) => number.clamp(low, high),
            Self::Special(kind) => kind.largest_between(low, high).unwrap_or(high),
            Self::Magnitude(percent) => {
                let width = high.abs_diff(nearest_to_zero) as f64;
                let max_steps = width.powf(f64::from(percent) / 100.0) as i64;
                // A parameter is only one number, so it has to stay near the magnitude.
                let min_steps = if is_parameter { max_steps / 2 } else { 0 };
                count_up(rng.i64(min_steps..=max_steps))
            }

            // A parameter is a whole argument, such as `k`. A solution may be slowest when the
            // parameter is small, when it is large, or when it is in the middle of its range, as
            // for the width of a sliding window. Between them, the shapes try all three.
            Self::Random if is_parameter => {
                let first_quarter = nearest_to_zero.midpoint(nearest_to_zero.midpoint(high));
                rng.i64(first_quarter..=high)
            }
            Self::Reversed | Self::Alternating | Self::Motif(_) if is_parameter => {
                nearest_to_zero.midpoint(high)
            }
            Self::Small if is_parameter => count_up(MAX_SMALL_VALUE - 1),
            _ if is_parameter => high,

            // A list that holds no ranges has nothing to span.
            Self::Random | Self::Spanning => rng.i64(low..=high),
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
            Self::Motif(motif) => motif.pick(position, low, high, rng),
            Self::Nested => Motif::TWO_RUNS.pick(position, low, high, rng),
            Self::Graph(graph) => count_up(graph.node_at(position)),
            Self::EdgeEnd(end) => end.node_at(position).clamp(low, high),
        }
    }
}

impl fmt::Display for InputShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Random | Self::Magnitude(_) => "random",
            Self::Sorted => "sorted",
            Self::Reversed => "reversed",
            Self::AllMin | Self::AllMax | Self::Constant(_) => "all equal",
            Self::Alternating => "alternating",
            Self::Small => "small values",
            Self::Special(kind) => kind.name(),
            Self::Motif(motif) => motif.name(),
            Self::Nested => "nested",
            Self::Spanning => "widest ranges",
            Self::Graph(graph) | Self::EdgeEnd(EdgeEnd { graph, .. }) => graph.name(),
        })
    }
}
