//! Finds the least and the greatest solution of a chain, and how long the chain can be.
//!
//! A *chain* is some series of numbers, such as all `l_i` and all `r_i`, with the *links* between
//! them. A link is a rule that says "this number is at least that number plus a gap". The numbers
//! are laid out in a table, which `table.rs` describes.

use super::table::{Axis, Link, Table};

/// A chain's maximum length is worked out from two samples: a row or a column of this length, and
/// one of twice this length. The differences between neighbours repeat every 1 to 4 positions, and
/// each of those periods divides 12.
const SAMPLE_LENGTH: usize = 12;

/// The rules of a chain in one test.
pub struct ChainRules {
    pub links: Vec<Link>,
    pub bounds: Vec<Bound>,
    /// The pairs of series whose links are about `min(a_i, b_i)` and `max(a_i, b_i)`. In those
    /// links, the first series of the pair stands for the minimum, and the second for the maximum.
    pub unordered_pairs: Vec<[usize; 2]>,
}

/// A minimum and a maximum for the numbers of one series, from a certain row and column on.
pub struct Bound {
    pub series: usize,
    pub first_row: usize,
    pub first_column: usize,
    pub min: i128,
    pub max: i128,
}

/// The least and the greatest value that each number of a table has in any solution.
pub struct SolutionRange {
    pub least: Vec<i128>,
    pub greatest: Vec<i128>,
}

impl ChainRules {
    /// Returns rules that only say that the minimum of each pair is at most its maximum.
    pub fn new(unordered_pairs: Vec<[usize; 2]>) -> Self {
        let links = unordered_pairs.iter().map(|&[lower, upper]| Link {
            lower,
            upper,
            across: 0,
            down: 0,
            gap: 0,
        });
        Self {
            links: links.collect(),
            bounds: Vec::new(),
            unordered_pairs,
        }
    }

    /// Orders the two numbers of each unordered pair, at every position.
    pub fn put_smaller_first(&self, table: &Table, numbers: &mut [i128]) {
        for &[first, second] in &self.unordered_pairs {
            for position in numbers.chunks_mut(table.series_count) {
                if position[first] > position[second] {
                    position.swap(first, second);
                }
            }
        }
    }

    /// Returns the range of the solutions whose numbers are between `minimums` and `maximums`, or
    /// `None` if there is no such solution.
    pub fn solve(
        &self,
        table: &Table,
        minimums: Vec<i128>,
        maximums: Vec<i128>,
    ) -> Option<SolutionRange> {
        let (mut least, mut greatest) = (minimums, maximums);
        for bound in &self.bounds {
            for position in table.positions_from(bound.first_row, bound.first_column) {
                let slot = table.slot(position, bound.series);
                least[slot] = least[slot].max(bound.min);
                greatest[slot] = greatest[slot].min(bound.max);
            }
        }
        self.put_smaller_first(table, &mut least);
        self.put_smaller_first(table, &mut greatest);
        let are_at_rest =
            table.raise(&mut least, &self.links) && table.lower(&mut greatest, &self.links);
        if !are_at_rest || least.iter().zip(&greatest).any(|(low, high)| low > high) {
            return None;
        }
        Some(SolutionRange { least, greatest })
    }

    /// Returns how many positions a line along `axis` can have, or `usize::MAX` if there is no
    /// limit. `bounds` has the minimum and the maximum of each series.
    pub fn max_length(&self, axis: Axis, bounds: &[(i64, i64)]) -> usize {
        let room_at = |length| self.room_left(axis, length, bounds);
        let (Some(room), Some(later_room)) = (room_at(SAMPLE_LENGTH), room_at(2 * SAMPLE_LENGTH))
        else {
            // The longer sample has no solution, so the limit is small enough to search for.
            let lengths: Vec<usize> = (1..=2 * SAMPLE_LENGTH).collect();
            return lengths.partition_point(|&length| room_at(length).is_some());
        };
        // Each further position uses up room at the same rate.
        let mut max_length = usize::MAX;
        for (room, later_room) in room.into_iter().zip(later_room) {
            if later_room < room {
                let further = later_room * SAMPLE_LENGTH as i128 / (room - later_room);
                let length = usize::try_from(further + 2 * SAMPLE_LENGTH as i128);
                max_length = max_length.min(length.unwrap_or(usize::MAX));
            }
        }
        max_length
    }

    /// Returns, for each series, how far its most restricted number can move on a line of `length`
    /// positions. Returns `None` if such a line has no solution.
    fn room_left(&self, axis: Axis, length: usize, bounds: &[(i64, i64)]) -> Option<Vec<i128>> {
        let line = Table::line(axis, length, bounds.len());
        let (minimums, maximums): (Vec<i128>, Vec<i128>) = bounds
            .iter()
            .map(|&(min, max)| (i128::from(min), i128::from(max)))
            .unzip();
        let range = self.solve(&line, minimums.repeat(length), maximums.repeat(length))?;
        let room_of = |series: usize| {
            let slots = (0..length).map(|position| line.slot(position, series));
            slots
                .map(|slot| range.greatest[slot] - range.least[slot])
                .min()
        };
        (0..bounds.len()).map(room_of).collect()
    }
}
