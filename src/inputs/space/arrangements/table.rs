//! Solves a set of rules that each say "this number is at least that number plus a gap".
//!
//! The numbers form a [`Table`]. A *position* is a row and a column of the table, and each position
//! holds one number of each *series*. For the lists `l` and `r` there is one row, a column for each
//! `i`, and two series. A [`Link`] is one rule, and applies at every position: `r_i < l_{i+1}` says
//! that `l`, one column further, is at least `r` plus 1.
//!
//! # Method
//!
//! To *raise* some numbers is to increase each one as little as possible until every link holds.
//! With `a_i < a_{i+1}`, raising `5, 2, 9, 9` gives `5, 6, 9, 10`. To *lower* them is the opposite.
//!
//! Raising every minimum gives the least solution, and lowering every maximum gives the greatest.
//! If any numbers between those two are raised, the result is a solution too, because raising never
//! passes a solution that lies above. So a solution near any wanted numbers needs no search.
//!
//! Raising sweeps over the table forwards and backwards in turn. One sweep carries a change all the
//! way in its own direction, so a few sweeps are enough, and the time is linear in the table's
//! size.

use std::ops::Range;

/// If the numbers still change after this many sweeps, the links probably contradict each other.
const MAX_SWEEPS: usize = 12;

/// A direction in a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    /// From one column to the next. A plain list has only this axis.
    Across,
    /// From one row to the next.
    Down,
}

/// The rule that a number of the series `upper` is at least `gap` above one of the series `lower`.
#[derive(Clone, Copy)]
pub struct Link {
    pub lower: usize,
    pub upper: usize,
    /// How many columns the upper number is to the right of the lower one. It may be negative.
    pub across: isize,
    /// How many rows the upper number is below the lower one. It may be negative.
    pub down: isize,
    pub gap: i128,
}

impl Link {
    /// Returns the link that holds between the negated numbers.
    fn reversed(&self) -> Self {
        Self {
            lower: self.upper,
            upper: self.lower,
            across: -self.across,
            down: -self.down,
            gap: self.gap,
        }
    }
}

/// The layout of the numbers. Positions are counted row by row, and rows may differ in length. The
/// numbers themselves are kept in a slice, position by position.
pub struct Table {
    rows: Vec<Range<usize>>,
    pub series_count: usize,
}

impl Table {
    pub fn new(row_lengths: &[usize], series_count: usize) -> Self {
        let mut rows = Vec::with_capacity(row_lengths.len());
        let mut start = 0;
        for length in row_lengths {
            rows.push(start..start + length);
            start += length;
        }
        Self { rows, series_count }
    }

    /// Returns a table that is one line of `length` positions along `axis`.
    pub fn line(axis: Axis, length: usize, series_count: usize) -> Self {
        match axis {
            Axis::Across => Self::new(&[length], series_count),
            Axis::Down => Self::new(&vec![1; length], series_count),
        }
    }

    /// Returns where the number of a series at a position is in the slice of all numbers.
    #[inline]
    pub fn slot(&self, position: usize, series: usize) -> usize {
        position * self.series_count + series
    }

    /// Returns the positions that are not above `first_row`, nor to the left of `first_column`.
    pub fn positions_from(
        &self,
        first_row: usize,
        first_column: usize,
    ) -> impl Iterator<Item = usize> {
        let rows = self.rows.iter().skip(first_row);
        rows.flat_map(move |row| row.clone().skip(first_column))
    }

    /// Returns the positions of each row, or of each column.
    pub fn lines(&self, axis: Axis) -> Vec<Vec<usize>> {
        if axis == Axis::Across {
            return self.rows.iter().map(|row| row.clone().collect()).collect();
        }
        let width = self.rows.iter().map(Range::len).max().unwrap_or(0);
        let mut columns = vec![Vec::new(); width];
        for row in &self.rows {
            for (column, position) in columns.iter_mut().zip(row.clone()) {
                column.push(position);
            }
        }
        columns
    }

    /// Raises `numbers` until every link holds. Returns false if they never come to rest.
    pub fn raise(&self, numbers: &mut [i128], links: &[Link]) -> bool {
        for sweep in 0..MAX_SWEEPS {
            let is_forwards = sweep % 2 == 0;
            let in_order =
                |step: usize, count: usize| if is_forwards { step } else { count - 1 - step };
            let mut has_changed = false;
            for step in 0..self.rows.len() {
                let row = in_order(step, self.rows.len());
                let length = self.rows[row].len();
                for step in 0..length {
                    has_changed |= self.raise_from(row, in_order(step, length), numbers, links);
                }
            }
            if !has_changed {
                return true;
            }
        }
        false
    }

    /// Lowers `numbers` until every link holds. Returns false if they never come to rest.
    pub fn lower(&self, numbers: &mut [i128], links: &[Link]) -> bool {
        let reversed: Vec<Link> = links.iter().map(Link::reversed).collect();
        negate(numbers);
        let is_at_rest = self.raise(numbers, &reversed);
        negate(numbers);
        is_at_rest
    }

    /// Applies the links whose lower number is at one position. Returns whether a number changed.
    fn raise_from(&self, row: usize, column: usize, numbers: &mut [i128], links: &[Link]) -> bool {
        let position = self.rows[row].start + column;
        let mut has_changed = false;
        // A link within the position can raise the lower number of a link that was applied already.
        for _ in 0..self.series_count {
            let mut needs_another_round = false;
            for link in links {
                let Some(target) = self.position_after(row, column, link) else {
                    continue;
                };
                let needed = numbers[self.slot(position, link.lower)] + link.gap;
                let upper = &mut numbers[self.slot(target, link.upper)];
                if *upper < needed {
                    *upper = needed;
                    has_changed = true;
                    needs_another_round |= target == position;
                }
            }
            if !needs_another_round {
                break;
            }
        }
        has_changed
    }

    /// Returns the position of a link's upper number, or `None` if that is outside the table.
    #[inline]
    fn position_after(&self, row: usize, column: usize, link: &Link) -> Option<usize> {
        let row = self.rows.get(row.checked_add_signed(link.down)?)?;
        let position = row.start + column.checked_add_signed(link.across)?;
        if position < row.end {
            Some(position)
        } else {
            None
        }
    }
}

fn negate(numbers: &mut [i128]) {
    for number in numbers {
        *number = -*number;
    }
}
