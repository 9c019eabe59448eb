//! Replaces the repeated rows of a list, to meet a rule such as `unique(a)` or `unique(u, v)`.
//!
//! A *row* here is one or a few whole numbers at the same position, which are its *fields*. The
//! first occurrence of each row stays, and each repeat gets an unused row in one of two ways:
//!
//! - If most rows are unused, one is drawn near the repeat. So small numbers stay small, and rows
//!   often share a field.
//! - If the list is *crowded*, because it needs a large part of all possible rows, drawing would
//!   mostly give used rows. So the unused rows are listed, and taken in a random order.

use std::collections::HashSet;

use fastrand::Rng;

use super::{DeadEnd, Generator};
use crate::inputs::space::{DistinctRows, MAX_FIELDS};

/// A list is crowded if the bounds allow at most this many rows for each row that it needs.
const MAX_CROWDED_RATIO: u64 = 6;
/// The number of rows that are drawn for one repeat. The distance doubles after each miss, so this
/// is enough to cover any 64-bit range and then to try many times in all of it.
const MAX_DRAWS: usize = 200;

/// The fields of a row, followed by zeros.
type Row = [i64; MAX_FIELDS];

/// The rows that are in one list so far.
struct UsedRows<'r> {
    rules: &'r DistinctRows,
    /// The minimum and the maximum of each field.
    bounds: &'r [(i64, i64)],
    used: HashSet<Row>,
}

impl Generator<'_> {
    pub(super) fn replace_repeated_rows(&mut self, rules: &DistinctRows) -> Result<(), DeadEnd> {
        let read = self.read_series(&rules.fields)?;
        let field_count = rules.fields.len();
        let bounds_of = |field| self.space.series_bounds(field, &self.draft.intervals);
        let bounds: Vec<(i64, i64)> = rules.fields.iter().map(bounds_of).collect();
        let to_row = |fields: &[i128]| {
            std::array::from_fn(|field| fields.get(field).map_or(0, |&number| number as i64))
        };
        let mut rows: Vec<Row> = read.numbers.chunks(field_count).map(to_row).collect();

        let list_lengths = if rules.is_per_list {
            read.row_lengths.clone()
        } else {
            vec![rows.len()]
        };
        let mut start = 0;
        for length in list_lengths {
            let mut used = UsedRows {
                rules,
                bounds: &bounds,
                used: HashSet::with_capacity(length),
            };
            used.replace_repeats(&mut rows[start..start + length], &mut self.source.rng)?;
            start += length;
        }
        let fields = rows.iter().flat_map(|row| &row[..field_count]);
        let numbers: Vec<i128> = fields.map(|&number| number.into()).collect();
        self.write_series(&rules.fields, &numbers, &read)
    }
}

impl UsedRows<'_> {
    fn replace_repeats(&mut self, rows: &mut [Row], rng: &mut Rng) -> Result<(), DeadEnd> {
        let widths = self
            .bounds
            .iter()
            .map(|&(min, max)| max.abs_diff(min).saturating_add(1));
        let is_crowded =
            widths.fold(1, u64::saturating_mul) <= MAX_CROWDED_RATIO * rows.len() as u64;
        let mut repeats = Vec::new();
        for row in rows {
            if !self.try_take(row) {
                repeats.push(row);
            }
        }
        if is_crowded && !repeats.is_empty() {
            let mut unused = self.all_unused();
            rng.shuffle(&mut unused);
            for row in repeats {
                *row = unused.pop().ok_or(DeadEnd)?;
            }
        } else {
            let mut distance = 1;
            for row in repeats {
                // Each search starts at half the distance at which the last one succeeded.
                distance = self.take_near(row, distance - distance / 2, rng)?;
            }
        }
        Ok(())
    }

    /// Marks a row as used, if it is valid and unused. If its fields are in the wrong order for a
    /// rule such as `u < v`, they are swapped first.
    fn try_take(&mut self, row: &mut Row) -> bool {
        if let Some(comparison) = self.rules.comparison
            && !self.is_valid(row)
        {
            row.swap(comparison.left, comparison.right);
        }
        self.is_valid(row) && self.used.insert(*row)
    }

    fn is_valid(&self, row: &Row) -> bool {
        let mut fields = row.iter().zip(self.bounds);
        let is_in_bounds = fields.all(|(number, (min, max))| min <= number && number <= max);
        let is_in_order = self.rules.comparison.is_none_or(|comparison| {
            let order = row[comparison.left].cmp(&row[comparison.right]);
            comparison.relation.holds_for(order)
        });
        is_in_bounds && is_in_order
    }

    /// Changes `row` to an unused row whose fields are at most `distance` from its own, or further
    /// if such rows are used. Returns the distance at which the row was found.
    fn take_near(
        &mut self,
        row: &mut Row,
        mut distance: u64,
        rng: &mut Rng,
    ) -> Result<u64, DeadEnd> {
        for _ in 0..MAX_DRAWS {
            let mut candidate = *row;
            for (number, &(min, max)) in candidate.iter_mut().zip(self.bounds) {
                let centre = max.min(*number).max(min);
                let low = min.max(centre.saturating_sub_unsigned(distance));
                let high = max.min(centre.saturating_add_unsigned(distance));
                *number = rng.i64(low..=high.max(low));
            }
            if self.try_take(&mut candidate) {
                *row = candidate;
                return Ok(distance);
            }
            distance = distance.saturating_mul(2);
        }
        Err(DeadEnd)
    }

    fn all_unused(&self) -> Vec<Row> {
        let mut rows = vec![Row::default()];
        for (field, &(min, max)) in self.bounds.iter().enumerate() {
            let with_each_number = |mut row: Row| {
                (min..=max).map(move |number| {
                    row[field] = number;
                    row
                })
            };
            rows = rows.into_iter().flat_map(with_each_number).collect();
        }
        rows.retain(|row| self.is_valid(row) && !self.used.contains(row));
        rows
    }
}
