//! Makes the lists whose rules tie their items to each other, such as `r_i < l_{i+1}` or
//! `unique(u, v)`.
//!
//! Such rules, with the lists that they are about, are an *arrangement*. Its lists are made in
//! three steps:
//!
//! 1. *Sketch* the lists: make them as usual, but without the rules of the arrangement.
//! 2. Change the numbers until those rules hold. `chains.rs` and `distinct.rs` do this.
//! 3. If the numbers have other rules too, step 2 may have broken those. So the lists are made once
//!    more with all rules, and with the numbers as *hints*: values that are kept where allowed.
//!
//! The sketch is what makes the result varied, and what lets it follow a shape such as "sorted".
//!
//! A *series* is the whole numbers that one expression stands for, such as all `l_i` or all
//! `edges[i][0]`. A *root* is one named value of an input, usually an argument such as `nums`.

use super::hints::Mode;
use super::sort::sort_root;
use super::{DeadEnd, Generator};
use crate::constraints::{RootId, Variable};
use crate::inputs::space::{Arrangement, ArrangementKind};
use crate::model::Value;

/// The numbers of some series whose lists have the same lengths, copied out of the draft (the
/// unfinished test). They are in reading order, and the numbers of all series at one position are
/// side by side.
pub struct SeriesNumbers {
    pub numbers: Vec<i128>,
    /// The minimum of each number.
    pub minimums: Vec<i128>,
    pub maximums: Vec<i128>,
    /// The length of each innermost list. A plain list is one such row.
    pub row_lengths: Vec<usize>,
}

impl Generator<'_> {
    /// Makes all roots of an arrangement. `hints` has the hints for the whole test.
    pub(super) fn fill_arrangement(
        &mut self,
        arrangement: &Arrangement,
        hints: &[Value],
        mode: Mode,
    ) -> Result<(), DeadEnd> {
        let is_repair = matches!(mode, Mode::Repair { .. });
        // An edit repeats only a few rows, and checking value by value changes those the least.
        if is_repair && matches!(arrangement.kind, ArrangementKind::DistinctRows(_)) {
            return self.fill_roots(&arrangement.roots, hints);
        }
        let has_other_rules = self.has_other_rules(arrangement);
        let used_values = self.draft.used_values.clone();

        self.draft.is_sketch = true;
        let sketched = self.fill_roots(&arrangement.roots, hints);
        self.draft.is_sketch = false;
        sketched?;

        let is_arranged = match &arrangement.kind {
            ArrangementKind::Chain(chain) if is_repair => self.repair_chain(chain),
            ArrangementKind::Chain(chain) => self.arrange_chain(chain, has_other_rules),
            ArrangementKind::DistinctRows(rows) => self.replace_repeated_rows(rows),
        };
        self.draft.clear_cache();
        if is_arranged.is_ok() && !has_other_rules {
            for &root in &arrangement.roots {
                sort_root(
                    self.space.constraints,
                    root,
                    self.draft.root_value_mut(root),
                );
            }
            return Ok(());
        }

        // This is step 3. The numbers move out of the draft and become the hints. It also runs if
        // step 2 failed.
        let mut hints = vec![Value::Null; self.space.constraints.roots.len()];
        for &root in &arrangement.roots {
            std::mem::swap(&mut hints[root.index()], self.draft.root_value_mut(root));
        }
        self.draft.used_values = used_values;
        self.fill_roots(&arrangement.roots, &hints)
    }

    /// Returns whether step 3 is needed. A rule about a sum also needs it. Items are changed later
    /// to meet that sum, and such a change must know which values `unique` has used. Only step 3
    /// records those.
    fn has_other_rules(&self, arrangement: &Arrangement) -> bool {
        let constraints = self.space.constraints;
        let aggregate_rules = self.space.index.aggregate_rules.iter();
        let is_summed = aggregate_rules
            .flat_map(|&rule| constraints.rules[rule].aggregated_places())
            .map(|place| constraints.variable_of(place))
            .any(|summed| !summed.is_length && arrangement.roots.contains(&summed.root));
        is_summed || self.space.index.has_other_checks(arrangement)
    }

    fn fill_roots(&mut self, roots: &[RootId], hints: &[Value]) -> Result<(), DeadEnd> {
        for &root in roots {
            self.fill_root(root, hints)?;
        }
        Ok(())
    }

    /// Copies the numbers of `series` out of the draft. It fails if their lists differ in length.
    pub(super) fn read_series(&self, series: &[Variable]) -> Result<SeriesNumbers, DeadEnd> {
        let mut read = SeriesNumbers {
            numbers: Vec::new(),
            minimums: Vec::new(),
            maximums: Vec::new(),
            row_lengths: Vec::new(),
        };
        for (index, variable) in series.iter().enumerate() {
            let root = self.draft.root_value(variable.root);
            let row_lengths = row_lengths(root, &variable.path);
            if index == 0 {
                let count = row_lengths.iter().sum::<usize>() * series.len();
                read.numbers = vec![0; count];
                read.minimums = vec![0; count];
                read.maximums = vec![0; count];
                read.row_lengths = row_lengths;
            } else if row_lengths != read.row_lengths {
                return Err(DeadEnd);
            }
            let mut slot = index;
            let mut path = vec![variable.root.index()];
            visit_numbers(root, &variable.path, &mut path, &mut |path, number| {
                let (min, max) =
                    self.space
                        .number_bounds(&variable.ty, path, &self.draft.intervals);
                read.numbers[slot] = number.into();
                read.minimums[slot] = min.into();
                read.maximums[slot] = max.into();
                slot += series.len();
            })?;
        }
        Ok(read)
    }

    /// Stores `numbers` in the draft, in place of those that were `read`. It fails if a number is
    /// outside its bounds, as it may be if a rule such as `u_1 == 1` singles out one position.
    pub(super) fn write_series(
        &mut self,
        series: &[Variable],
        numbers: &[i128],
        read: &SeriesNumbers,
    ) -> Result<(), DeadEnd> {
        for (index, variable) in series.iter().enumerate() {
            let mut numbers = numbers.iter().copied().skip(index).step_by(series.len());
            write_numbers(
                self.draft.root_value_mut(variable.root),
                &variable.path,
                &mut numbers,
            );
        }
        let mut bounded = read.minimums.iter().zip(numbers).zip(&read.maximums);
        if bounded.all(|((min, number), max)| min <= number && number <= max) {
            Ok(())
        } else {
            Err(DeadEnd)
        }
    }
}

/// Returns the length of each list that the last index of `pattern` runs over. In a pattern, `None`
/// is an index that stands for every item.
fn row_lengths(value: &Value, pattern: &[Option<usize>]) -> Vec<usize> {
    match pattern {
        [] => Vec::new(),
        [Some(index), rest @ ..] => match value.items().get(*index) {
            Some(item) => row_lengths(item, rest),
            None => Vec::new(),
        },
        [None, rest @ ..] if rest.contains(&None) => {
            let rows = value.items().iter();
            rows.flat_map(|row| row_lengths(row, rest)).collect()
        }
        [None, ..] => vec![value.items().len()],
    }
}

/// Calls `visit` with the path and the value of each number that `pattern` leads to. It fails if
/// one of those numbers is missing. `path` leads to `value`.
fn visit_numbers(
    value: &Value,
    pattern: &[Option<usize>],
    path: &mut Vec<usize>,
    visit: &mut impl FnMut(&[usize], i64),
) -> Result<(), DeadEnd> {
    let Some((wanted, rest)) = pattern.split_first() else {
        let Value::Int(number) = value else {
            return Err(DeadEnd);
        };
        visit(path, *number);
        return Ok(());
    };
    let indices = match *wanted {
        Some(index) => index..index + 1,
        None => 0..value.items().len(),
    };
    for index in indices {
        path.push(index);
        visit_numbers(value.items().get(index).ok_or(DeadEnd)?, rest, path, visit)?;
        path.pop();
    }
    Ok(())
}

fn write_numbers(
    value: &mut Value,
    pattern: &[Option<usize>],
    numbers: &mut impl Iterator<Item = i128>,
) {
    match pattern {
        [] => *value = Value::Int(numbers.next().unwrap_or_default() as i64),
        [Some(index), rest @ ..] => write_numbers(&mut value.items_mut()[*index], rest, numbers),
        [None, rest @ ..] => {
            for item in value.items_mut() {
                write_numbers(item, rest, numbers);
            }
        }
    }
}
