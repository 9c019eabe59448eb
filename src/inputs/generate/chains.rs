//! Changes freely drawn numbers so that they meet a *chain*: a set of rules, called *links*, that
//! tie each item to its neighbours. The time is `n log n` in the number of items.
//!
//! # Method
//!
//! Take `1 <= l_i <= r_i <= 20` and `r_i < l_{i+1}`, and the drawn numbers `l = 9, 2` and
//! `r = 2, 9`. A *series* is the numbers that one expression stands for, so here `l` and `r` are
//! two series.
//!
//! 1. Sort the series that must rise or fall. These two *interlock*: their numbers take turns as
//!    they rise. So they are sorted as one sequence `l_1, r_1, l_2, r_2`, which gives 2, 2, 9, 9.
//! 2. If neighbours are too close, add to each number the gaps that are needed before it. The
//!    numbers are first scaled down if they would pass their maximum.
//! 3. If a link also limits how far apart neighbours are, as `x_{i+1} - x_i <= L` does, draw a new
//!    number wherever the distance is too large.
//! 4. Raise any number that still breaks a link, as `space/arrangements/table.rs` describes.
//!
//! Step 4 alone gives a valid result. The steps before it keep that result varied: without them,
//! most numbers would end up as close to their neighbours as the links allow.

use fastrand::Rng;

use super::arrange::SeriesNumbers;
use super::{DeadEnd, Generator};
use crate::inputs::random::one_in;
use crate::inputs::space::{Axis, Chain, ChainRules, Link, SolutionRange, Table};

/// A chain with its numbers. A *slot* is an index into those numbers.
struct ChainNumbers {
    table: Table,
    rules: ChainRules,
    numbers: Vec<i128>,
    /// The least value that each number has in any solution.
    least: Vec<i128>,
    greatest: Vec<i128>,
    /// The numbers as they were drawn, with the bounds of each.
    drawn: SeriesNumbers,
}

/// Some series that are arranged as one sequence, along one axis: across the rows or down the
/// columns.
struct Sequence {
    /// The series in the order in which they rise within one position.
    series: Vec<usize>,
    order: Order,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Rising,
    Falling,
    Unordered,
}

impl Generator<'_> {
    /// Arranges the numbers of a new test. If they have other rules too, such as `a_i % 2 == 0`,
    /// step 2 is left out, because it would change nearly every number.
    pub(super) fn arrange_chain(
        &mut self,
        chain: &Chain,
        has_other_rules: bool,
    ) -> Result<(), DeadEnd> {
        let mut chained = self.read_chain(chain)?;
        let is_shaped = self.source.is_shaped();
        let rng = &mut self.source.rng;
        for axis in chain.axes() {
            let distances = Distances::new(axis, &chained.rules.links, chain.series.len());
            // Series that need not interlock are sometimes made to, as random ones seldom do.
            let prefers_interlocking = !is_shaped && one_in(rng, 3);
            let sequences = distances.sequences(prefers_interlocking);
            for line in chained.table.lines(axis) {
                for sequence in &sequences {
                    let slots = sequence.slots(&chained.table, &line);
                    if sequence.order != Order::Unordered {
                        chained.sort(&slots);
                        if !has_other_rules {
                            chained.spread(&slots);
                        }
                    }
                }
                for series in 0..chain.series.len() {
                    chained.limit_steps(&line, series, &distances, rng);
                }
            }
        }
        self.write_chain(chain, chained)
    }

    /// Changes the numbers of an edited test only where they break a link.
    pub(super) fn repair_chain(&mut self, chain: &Chain) -> Result<(), DeadEnd> {
        let chained = self.read_chain(chain)?;
        self.write_chain(chain, chained)
    }

    /// Takes the numbers of a chain from the draft. It fails if no numbers can meet the links.
    fn read_chain(&self, chain: &Chain) -> Result<ChainNumbers, DeadEnd> {
        let drawn = self.read_series(&chain.series)?;
        let table = Table::new(&drawn.row_lengths, chain.series.len());
        let rules = chain.evaluate(self.space.constraints, &self.draft.intervals);
        let range = rules.solve(&table, drawn.minimums.clone(), drawn.maximums.clone());
        let SolutionRange { least, greatest } = range.ok_or(DeadEnd)?;
        let mut numbers = drawn.numbers.clone();
        rules.put_smaller_first(&table, &mut numbers);
        Ok(ChainNumbers {
            table,
            rules,
            numbers,
            least,
            greatest,
            drawn,
        })
    }

    /// Carries out step 4, and stores the result in the draft.
    fn write_chain(&mut self, chain: &Chain, mut chained: ChainNumbers) -> Result<(), DeadEnd> {
        for (slot, number) in chained.numbers.iter_mut().enumerate() {
            *number = (*number).clamp(chained.least[slot], chained.greatest[slot]);
        }
        if !chained
            .table
            .raise(&mut chained.numbers, &chained.rules.links)
        {
            return Err(DeadEnd);
        }
        chained.restore_pairs();
        self.write_series(&chain.series, &chained.numbers, &chained.drawn)
    }
}

impl ChainNumbers {
    /// Gives each pair from `min(a_i, b_i)` and `max(a_i, b_i)` the order that it was drawn with,
    /// unless the bounds allow only the other order.
    fn restore_pairs(&mut self) {
        let Self { numbers, drawn, .. } = self;
        let fits = |number: i128, slot: usize| {
            (drawn.minimums[slot]..=drawn.maximums[slot]).contains(&number)
        };
        for pair in &self.rules.unordered_pairs {
            for position in self.table.positions_from(0, 0) {
                let [first, second] = pair.map(|series| self.table.slot(position, series));
                let can_stay = fits(numbers[first], first) && fits(numbers[second], second);
                let can_swap = fits(numbers[first], second) && fits(numbers[second], first);
                let was_swapped = drawn.numbers[first] > drawn.numbers[second];
                if can_swap && (was_swapped || !can_stay) {
                    numbers.swap(first, second);
                }
            }
        }
    }

    fn sort(&mut self, slots: &[usize]) {
        let mut sorted: Vec<i128> = slots.iter().map(|&slot| self.numbers[slot]).collect();
        sorted.sort_unstable();
        for (&slot, number) in slots.iter().zip(sorted) {
            self.numbers[slot] = number;
        }
    }

    /// Carries out step 2 on numbers that rise along `slots`. The least solution has exactly the
    /// gaps that are needed, so each number becomes its least value plus a rising offset.
    fn spread(&mut self, slots: &[usize]) {
        let offset_at = |slot: usize| self.numbers[slot] - self.least[slot];
        let is_too_close = |pair: &[usize]| offset_at(pair[1]) < offset_at(pair[0]);
        if !slots.windows(2).any(is_too_close) {
            return;
        }
        let base = self.least[slots[0]];
        let offset_of = |number: i128| (number - base).max(0).unsigned_abs();
        let max_offset = offset_of(self.numbers[slots[slots.len() - 1]]);
        let rooms = slots
            .iter()
            .map(|&slot| self.greatest[slot].abs_diff(self.least[slot]));
        let room = rooms.max().unwrap_or(0);
        for &slot in slots {
            let mut offset = offset_of(self.numbers[slot]);
            if max_offset > room {
                // The offsets from 0 to `max_offset` become those from 0 to `room`, in equal
                // shares.
                offset = offset * (room + 1) / (max_offset + 1);
            }
            self.numbers[slot] = self.least[slot] + offset as i128;
        }
    }

    /// Carries out step 3 for one series on one line, which is a row or a column of positions. In
    /// the names here, a "step" is the difference from one number to the next.
    fn limit_steps(&mut self, line: &[usize], series: usize, distances: &Distances, rng: &mut Rng) {
        let (Some(min_step), Some(max_step)) =
            (distances.min_step(series), distances.max_step(series))
        else {
            return;
        };
        for pair in line.windows(2) {
            let [previous, slot] =
                [pair[0], pair[1]].map(|position| self.table.slot(position, series));
            let previous =
                self.numbers[previous].clamp(self.least[previous], self.greatest[previous]);
            let low = self.least[slot].max(previous + min_step);
            let high = self.greatest[slot].min(previous + max_step);
            if low <= high && !(low..=high).contains(&self.numbers[slot]) {
                // The largest and the smallest step are edge cases, so they are favoured.
                self.numbers[slot] = match rng.usize(..6) {
                    0 => low,
                    1 => high,
                    _ => rng.i128(low..=high),
                };
            }
        }
    }
}

impl Sequence {
    /// Returns the slots of the sequence on one line of positions, from its lowest number to its
    /// highest.
    fn slots(&self, table: &Table, line: &[usize]) -> Vec<usize> {
        let mut positions = line.to_vec();
        if self.order == Order::Falling {
            positions.reverse();
        }
        positions
            .into_iter()
            .flat_map(|position| {
                self.series
                    .iter()
                    .map(move |&series| table.slot(position, series))
            })
            .collect()
    }
}

/// How far apart the links force the numbers at neighbouring positions along one axis.
struct Distances {
    /// A line of three positions.
    line: Table,
    /// For each series, the least solution on `line` in which the middle number of that series is
    /// 0. A number that the links leave free is far below zero.
    solutions: Vec<Vec<i128>>,
}

impl Distances {
    const BEFORE: usize = 0;
    const MIDDLE: usize = 1;
    const AFTER: usize = 2;
    /// The start value of a number that no link has raised. It is so low that adding gaps to it
    /// never brings it near zero.
    const FREE: i128 = i128::MIN / 2;

    fn new(axis: Axis, links: &[Link], series_count: usize) -> Self {
        let line = Table::line(axis, 3, series_count);
        let mut solutions = Vec::new();
        for series in 0..series_count {
            let mut numbers = vec![Self::FREE; 3 * series_count];
            numbers[line.slot(Self::MIDDLE, series)] = 0;
            line.raise(&mut numbers, links);
            solutions.push(numbers);
        }
        Self { line, solutions }
    }

    /// Returns the least value of `upper - lower`, where the series `upper` is taken at `position`
    /// and the series `lower` at the middle position. Returns `None` if there is no such limit.
    fn min_distance(&self, lower: usize, upper: usize, position: usize) -> Option<i128> {
        let distance = self.solutions[lower][self.line.slot(position, upper)];
        if distance > Self::FREE / 2 {
            Some(distance)
        } else {
            None
        }
    }

    /// Returns whether the links force `lower` at the middle position to be at most `upper` at
    /// `position`.
    fn is_at_most(&self, lower: usize, upper: usize, position: usize) -> bool {
        self.min_distance(lower, upper, position)
            .is_some_and(|distance| distance >= 0)
    }

    fn min_step(&self, series: usize) -> Option<i128> {
        self.min_distance(series, series, Self::AFTER)
    }

    fn max_step(&self, series: usize) -> Option<i128> {
        Some(-self.min_distance(series, series, Self::BEFORE)?)
    }

    fn order(&self, series: usize) -> Order {
        if self.is_at_most(series, series, Self::AFTER) {
            Order::Rising
        } else if self.is_at_most(series, series, Self::BEFORE) {
            Order::Falling
        } else {
            Order::Unordered
        }
    }

    /// Groups the series into sequences. Two series with the same order *interlock* if one is above
    /// the other at each position, but not above the other's next number.
    fn sequences(&self, prefers_interlocking: bool) -> Vec<Sequence> {
        let all_series = 0..self.solutions.len();
        let mut lowest_first: Vec<usize> = all_series.clone().collect();
        // The more series are known to be at or below a series, the later it comes.
        lowest_first.sort_by_key(|&series| {
            let others = all_series.clone();
            others
                .filter(|&other| self.is_at_most(other, series, Self::MIDDLE))
                .count()
        });
        let mut sequences: Vec<Sequence> = Vec::new();
        for series in lowest_first {
            let order = self.order(series);
            let next = if order == Order::Falling {
                Self::BEFORE
            } else {
                Self::AFTER
            };
            let interlocks = |sequence: &&mut Sequence| {
                let lowest = sequence.series[0];
                sequence.order == order
                    && self.is_at_most(lowest, series, Self::MIDDLE)
                    && (prefers_interlocking || self.is_at_most(series, lowest, next))
            };
            match sequences.iter_mut().find(interlocks) {
                Some(sequence) => sequence.series.push(series),
                None => sequences.push(Sequence {
                    series: vec![series],
                    order,
                }),
            }
        }
        sequences
    }
}
