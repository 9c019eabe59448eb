//! Finds the lists of a format whose items are all written out, with no `...`.
//!
//! In `x_1 y_1 x_2 y_2`, `x` and `y` are such *fixed lists*, each with two items. A name such as `s_0` looks the same,
//! but is one value if the format has no other `s`.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::formula::{FormulaTerm, IntegerFormula, Reference};
use super::layout::{FormatPart, fields_of};

/// For the name of each fixed list, the range of each of its numbered subscripts. For `x_1 x_2`, the entry is `x`
/// with `[1..=2]`.
pub type FixedLists = HashMap<String, Vec<RangeInclusive<i64>>>;

pub fn find_fixed_lists(parts: &[FormatPart]) -> FixedLists {
    let mut references_by_name: HashMap<&str, Vec<&Reference>> = HashMap::new();
    for field in fields_of(parts) {
        references_by_name
            .entry(&field.reference.name)
            .or_default()
            .push(&field.reference);
    }
    // A name that gives a length is never a fixed list. If the line `n_1 n_2` is followed by
    // `a_1 ... a_{n_1}`, then `n_1` and `n_2` are two separate values.
    for name in names_of_counts(parts) {
        references_by_name.remove(name.as_str());
    }
    let mut fixed_lists = FixedLists::new();
    for (name, references) in references_by_name {
        if let Some(ranges) = ranges_of_fixed_list(&references) {
            fixed_lists.insert(name.to_owned(), ranges);
        }
    }
    fixed_lists
}

/// Returns the range of each numbered subscript in the references to one name, such as `x_1` and `x_2`.
/// Returns `None` unless the references cover every combination in those ranges, and there are at least two
/// combinations.
fn ranges_of_fixed_list(references: &[&Reference]) -> Option<Vec<RangeInclusive<i64>>> {
    let mut combinations: HashSet<Vec<i64>> = HashSet::new();
    for reference in references {
        if !differ_only_in_numbers(reference, references[0]) {
            return None;
        }
        combinations.insert(
            reference
                .subscripts
                .iter()
                .filter_map(IntegerFormula::as_constant)
                .collect(),
        );
    }
    let mut ranges = Vec::new();
    let mut possible_combinations: u64 = 1;
    for position in 0..combinations.iter().next()?.len() {
        let min = combinations.iter().map(|numbers| numbers[position]).min()?;
        let max = combinations.iter().map(|numbers| numbers[position]).max()?;
        possible_combinations =
            possible_combinations.saturating_mul(max.abs_diff(min).saturating_add(1));
        ranges.push(min..=max);
    }
    let is_complete = possible_combinations == combinations.len() as u64;
    if is_complete && combinations.len() > 1 {
        Some(ranges)
    } else {
        None
    }
}

fn differ_only_in_numbers(left: &Reference, right: &Reference) -> bool {
    let mut pairs = left.subscripts.iter().zip(&right.subscripts);
    left.is_same_list(right)
        && pairs.all(|(left, right)| {
            left == right || (left.as_constant().is_some() && right.as_constant().is_some())
        })
}

/// Returns the names of the values that say where a `...` ends, such as the `n` in `a_1 ... a_n`.
fn names_of_counts(parts: &[FormatPart]) -> Vec<String> {
    let mut names = Vec::new();
    for part in parts {
        match part {
            FormatPart::Line(parts) => names.extend(names_of_counts(parts)),
            FormatPart::Repeat(repeat) => {
                for term in repeat.last.clone().leaves_mut() {
                    if let FormulaTerm::Value(reference) = term {
                        names.push(reference.name.clone());
                    }
                }
                names.extend(names_of_counts(&repeat.body));
            }
            _ => {}
        }
    }
    names
}
