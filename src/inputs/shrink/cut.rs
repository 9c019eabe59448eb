//! The shrinking passes that remove items from lists, characters from strings, and method calls.
//!
//! A *sequence* here is any of those three. Each pass tries to remove long ranges first, and then
//! shorter and shorter ones. The [`Shrinker`] keeps a cut only if the test is still valid and still
//! fails.
//!
//! This file uses these terms:
//!
//! - A *test* is one set of arguments. An input holds one test, or several in a `multiTest`
//!   problem.
//! - A *path* is the list of indices that leads to a value in a test, as `[1, 2]` leads to item 2
//!   of argument 1.
//! - A *root* is one named value of an input, usually an argument such as `nums`.
//! - A *format* is the `format` in problem.json, which describes the input text of a stdin/stdout
//!   problem.

use std::ops::Range;

use super::shrinker::{Interrupt, Shrinker};
use crate::constraints::{DeclaredLength, RootId};
use crate::inputs::path::{ValueLocation, value_at, value_at_mut};
use crate::model::{ClassInput, Type, Value};

/// [`cut_and_renumber`] removes one item at a time, so it looks only at this many items of a list.
const MAX_RENUMBERED_ITEMS: usize = 200;

/// Removes ranges from the calls of a class, and then from every list and string.
pub fn cut_sequences(shrinker: &mut Shrinker) -> Result<(), Interrupt> {
    if shrinker.space.interface.class().is_some() {
        let paths = [vec![ClassInput::OPERATIONS], vec![ClassInput::ARGUMENTS]];
        // Operation 0 is the constructor, which has to stay.
        cut_in_parallel(shrinker, &paths, 1, &[])?;
    }
    let mut sequences = find_sequences(shrinker);
    let mut index = 0;
    while let Some(sequence) = sequences.get(index) {
        let changes_before = shrinker.change_count();
        cut_in_parallel(shrinker, std::slice::from_ref(&sequence.path), 0, &[])?;
        if shrinker.change_count() == changes_before {
            cut_with_peers(shrinker, sequence, &sequences)?;
        }
        // A cut moves everything after it, so the sequences have to be found again.
        if shrinker.change_count() != changes_before {
            sequences = find_sequences(shrinker);
        }
        index += 1;
    }
    Ok(())
}

fn find_sequences<'s>(shrinker: &Shrinker<'s, '_>) -> Vec<ValueLocation<'s>> {
    let mut sequences = shrinker.find(|value| value.length() > 0);
    sequences.retain(|location| !location.ty.is_tree_or_graph() && *location.ty != Type::Character);
    sequences
}

/// Cuts `sequence` together with its *peers*: the sequences at the same depth that have the same
/// length. The rows of a grid, or parallel arrays, may have to stay equally long.
fn cut_with_peers(
    shrinker: &mut Shrinker,
    sequence: &ValueLocation,
    all_sequences: &[ValueLocation],
) -> Result<(), Interrupt> {
    let length = shrinker.value(sequence).length();
    let is_peer = |other: &&ValueLocation| {
        other.path.len() == sequence.path.len() && shrinker.value(other).length() == length
    };
    // Each group of peers is cut only once, when `sequence` is its first member.
    let first_peer = all_sequences.iter().find(is_peer);
    if first_peer.is_none_or(|first| first.path != sequence.path) {
        return Ok(());
    }
    let peers = all_sequences.iter().filter(is_peer);
    let paths: Vec<Vec<usize>> = peers.map(|peer| peer.path.clone()).collect();
    // An argument that equals the length may be the `n` that gives that length, and must then be
    // lowered with each cut.
    let mut counts = shrinker.arguments();
    counts.retain(|argument| *shrinker.value(argument) == Value::Int(length as i64));

    let changes_before = shrinker.change_count();
    if paths.len() > 1 {
        cut_in_parallel(shrinker, &paths, 0, &[])?;
    }
    if shrinker.change_count() == changes_before && !counts.is_empty() {
        cut_in_parallel(shrinker, &paths, 0, &counts)?;
    }
    Ok(())
}

/// Removes the same ranges from all sequences at `paths`, and sets each of the `counts` to their
/// new length. The items before `first_index` stay.
fn cut_in_parallel(
    shrinker: &mut Shrinker,
    paths: &[Vec<usize>],
    first_index: usize,
    counts: &[ValueLocation],
) -> Result<(), Interrupt> {
    let length_in = |test: &[Value]| {
        let lengths = paths.iter().map(|path| value_at(test, path).length());
        lengths.min().unwrap_or(0)
    };
    cut_ranges(shrinker, first_index, &length_in, &|test, range| {
        for path in paths {
            remove_range(value_at_mut(test, path), range.clone());
        }
        let length = length_in(test) as i64;
        for count in counts {
            *value_at_mut(test, &count.path) = Value::Int(length);
        }
    })
}

/// Cuts the lists to which a format gives the same length, such as the columns of a table, all
/// together. The number that gives their length is lowered to match.
pub fn cut_declared_lengths(shrinker: &mut Shrinker) -> Result<(), Interrupt> {
    let constraints = shrinker.space.constraints;
    let declared_lengths = &constraints.declared_lengths;
    for (index, declared) in declared_lengths.iter().enumerate() {
        let has_same_length = |other: &&DeclaredLength| other.length == declared.length;
        let is_already_cut = declared_lengths[..index]
            .iter()
            .any(|other| has_same_length(&other));
        // This is the number that the length is written with, such as `n` in `n - 1`. A constant
        // length has none, and cannot be cut.
        let Some(count) = declared.length.places().next() else {
            continue;
        };
        if is_already_cut {
            continue;
        }
        let lists: Vec<&DeclaredLength> = declared_lengths.iter().filter(has_same_length).collect();
        let count = constraints.variable_of(count);
        let is_same_for_all_rows = count.is_single();
        if is_same_for_all_rows {
            cut_declared_lists(shrinker, &lists, count.root, &[])?;
        } else {
            // Each row has its own length, as in `k_i a_{i,1} ... a_{i,k_i}`.
            for row in 0..shrinker.best()[declared.root.index()].length() {
                cut_declared_lists(shrinker, &lists, count.root, &[row])?;
            }
        }
    }
    Ok(())
}

/// Cuts `lists`, whose length is the number in the root `count`. If each row has its own length,
/// `row` holds the index of the row to cut, as in `[3]`. Otherwise `row` is empty.
fn cut_declared_lists(
    shrinker: &mut Shrinker,
    lists: &[&DeclaredLength],
    count: RootId,
    row: &[usize],
) -> Result<(), Interrupt> {
    let path_in = |root: RootId| [&[root.index()], row].concat();
    let depth_below_row = |list: &DeclaredLength| list.depth.saturating_sub(row.len());
    // The lists are equally long, so the path to the first of them is enough to measure them all.
    let first_list = [path_in(lists[0].root), vec![0; depth_below_row(lists[0])]].concat();
    let length_in = |test: &[Value]| value_at(test, &first_list).length();
    cut_ranges(shrinker, 0, &length_in, &|test, range| {
        for list in lists {
            let value = value_at_mut(test, &path_in(list.root));
            remove_range_at_depth(value, depth_below_row(list), &range);
        }
        if let Value::Int(length) = value_at_mut(test, &path_in(count)) {
            *length -= range.len() as i64;
        }
    })
}

/// Tries to remove ranges from a sequence: first all of it, then halves, and so on down to single
/// items. `length_in` measures the sequence in a test, and `remove` cuts a range out of it.
fn cut_ranges(
    shrinker: &mut Shrinker,
    first_index: usize,
    length_in: &dyn Fn(&[Value]) -> usize,
    remove: &dyn Fn(&mut [Value], Range<usize>),
) -> Result<(), Interrupt> {
    let mut length = length_in(shrinker.best());
    let mut chunk_length = length.saturating_sub(first_index);
    while chunk_length > 0 {
        let mut start = first_index;
        while start < length {
            let end = length.min(start + chunk_length);
            if shrinker.try_edit_with_repair(|test| remove(test, start..end))? {
                length = length_in(shrinker.best());
            } else if chunk_length == 2 {
                // Two neighbours may cancel out, as a push and a pop do, so every pair is tried.
                start += 1;
            } else {
                start = end;
            }
        }
        // Halving 3 would give 1, and ranges of two items would never be tried.
        chunk_length = if chunk_length == 3 {
            2
        } else {
            chunk_length / 2
        };
    }
    Ok(())
}

/// Removes single items from lists of whole numbers, and renumbers the other items.
///
/// When 2 is removed from the permutation `[3, 2, 1]`, the 3 has to become 2. In a list of parents,
/// the numbers above the *index* of the removed item have to fall by one. Both are tried.
pub fn cut_and_renumber(shrinker: &mut Shrinker) -> Result<(), Interrupt> {
    for list in shrinker.arguments() {
        let is_function_argument = list.path.len() == 1;
        let has_integers =
            matches!(list.ty, Type::List(item) if matches!(**item, Type::Integer | Type::Long));
        if !is_function_argument || !has_integers {
            continue;
        }
        // A format may number the items from 1, or from another subscript.
        let root = &shrinker.space.constraints.roots[RootId::new(list.path[0])];
        let first_subscript = root.first_subscripts.first().map_or(0, |start| start.first);
        let item_count = shrinker.value(&list).length().min(MAX_RENUMBERED_ITEMS);
        for index in (0..item_count).rev() {
            let Some(&Value::Int(item)) = shrinker.value(&list).items().get(index) else {
                continue;
            };
            for removed_number in [item, first_subscript + index as i64] {
                let edit = |test: &mut [Value]| {
                    remove_and_renumber(value_at_mut(test, &list.path), index, removed_number);
                };
                if shrinker.try_edit_with_repair(edit)? {
                    break;
                }
            }
        }
    }
    Ok(())
}

/// Removes the item at `index`, and lowers every item that is above `removed_number` by one.
fn remove_and_renumber(list: &mut Value, index: usize, removed_number: i64) {
    remove_range(list, index..index + 1);
    for item in list.items_mut() {
        if let Value::Int(number) = item
            && *number > removed_number
        {
            *number -= 1;
        }
    }
}

/// Removes a range of items from a list, or a range of characters from a string.
fn remove_range(sequence: &mut Value, range: Range<usize>) {
    match sequence {
        Value::List(items) => {
            items.drain(range);
        }
        Value::Text(text) => {
            let before = text.chars().take(range.start);
            let after = text.chars().skip(range.end);
            *text = before.chain(after).collect();
        }
        _ => {}
    }
}

/// Removes a range from each sequence that is `depth` levels inside `value` and is long enough.
fn remove_range_at_depth(value: &mut Value, depth: usize, range: &Range<usize>) {
    if depth > 0 {
        for item in value.items_mut() {
            remove_range_at_depth(item, depth - 1, range);
        }
    } else if range.end <= value.length() {
        remove_range(value, range.clone());
    }
}
