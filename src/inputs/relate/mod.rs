//! Edits a test so that its parts are related to each other.
//!
//! Values that are drawn one by one almost never form a palindrome, two lists with the same items,
//! or a target that is exactly the sum of some items. The answer to most such inputs is a plain
//! "no", and the code for the other answers never runs. Each edit here creates one relation:
//!
//! | Edit        | Before                  | After                   |
//! |-------------|-------------------------|-------------------------|
//! | Copy        | `a = [1,2,3], b = [7]`  | `b = [2,3,1]`           |
//! | Pattern     | `s = "abcde"`           | `s = "abcba"`           |
//! | Rows        | `x = [1,5], y = [2,8]`  | `x = [1,1], y = [2,2]`  |
//! | Calculation | `a = [4,9,2], k = 70`   | `k = 13`                |
//!
//! A copy or a pattern often gets one small flaw afterwards, because a solution must also tell a
//! near miss from a match.
//!
//! A *test* is one set of arguments. A *sequence* is a list or a string. An edited test has the
//! right types, but it may break the constraints. `Generator::repair` turns it into a valid test.

mod numbers;
mod sequences;

use fastrand::Rng;

use self::sequences::{add_flaw, impose_pattern, rearrange};
use super::path::{ValueLocation, argument_locations, find_values, value_at, value_at_mut};
use super::random::{choose, one_in};
use crate::model::{Signature, Type, Value};

/// The edits that the table at the top of this file shows.
#[derive(Clone, Copy)]
enum Edit {
    Copy,
    Pattern,
    Rows,
    Calculation,
}

/// Returns a copy of `test` with one or two edits. The copy is unchanged if no edit applies.
pub fn relate(signature: &Signature, test: &[Value], rng: &mut Rng) -> Vec<Value> {
    use Edit::{Calculation, Copy, Pattern, Rows};

    let mut test = test.to_vec();
    for _ in 0..choose(rng, &[1, 1, 2]) {
        // The first edit that applies to this test is made.
        let mut edits = [Copy, Copy, Pattern, Rows, Calculation, Calculation];
        rng.shuffle(&mut edits);
        for edit in edits {
            let result = match edit {
                Copy => copy_sequence(signature, &mut test, rng),
                Pattern => give_pattern(signature, &mut test, rng),
                Rows => edit_rows(signature, &mut test, rng),
                Calculation => numbers::calculate_numbers(signature, &mut test, rng),
            };
            if result.is_some() {
                break;
            }
        }
    }
    test
}

/// Overwrites a sequence with a rearranged copy of another one. Returns `None` if the chosen
/// sequence is the only one of its type.
fn copy_sequence(signature: &Signature, test: &mut [Value], rng: &mut Rng) -> Option<()> {
    let sequences = find_sequences(signature, test);
    let target = pick_sequence(&sequences, rng)?;
    let others: Vec<ValueLocation> = sequences
        .iter()
        .filter(|other| other.ty == target.ty && other.path != target.path)
        .cloned()
        .collect();
    let source = pick_sequence(&others, rng)?;
    let mut copy = value_at(test, &source.path).clone();
    for _ in 0..choose(rng, &[0, 1, 1, 1, 2]) {
        rearrange(&mut copy, rng);
    }
    if one_in(rng, 3) {
        add_flaw(&mut copy, rng);
    }
    *value_at_mut(test, &target.path) = copy;
    Some(())
}

/// Gives one sequence a pattern. Returns `None` if the test has no sequence.
fn give_pattern(signature: &Signature, test: &mut [Value], rng: &mut Rng) -> Option<()> {
    let sequences = find_sequences(signature, test);
    let target = value_at_mut(test, &pick_sequence(&sequences, rng)?.path);
    impose_pattern(target, rng);
    if rng.bool() {
        add_flaw(target, rng);
    }
    Some(())
}

/// Makes the same edit to all arguments that are sequences of one length. Such arguments are often
/// the columns of a table, such as `x` and `y` for the lines `x_i y_i`, so this moves or repeats
/// whole rows. Returns `None` if there are no two such arguments.
fn edit_rows(signature: &Signature, test: &mut [Value], rng: &mut Rng) -> Option<()> {
    let mut columns = argument_locations(signature, test);
    columns.retain(|argument| is_sequence(argument.ty));
    let length_of = |column: &ValueLocation| value_at(test, &column.path).length();
    let length = length_of(rng.choice(&columns)?);
    columns.retain(|column| length_of(column) == length);
    if columns.len() < 2 {
        return None;
    }
    let edit = choose(rng, &[impose_pattern, add_flaw, rearrange]);
    // The same seed makes the same random choices for each column.
    let seed = rng.u64(..);
    for column in columns {
        edit(value_at_mut(test, &column.path), &mut Rng::with_seed(seed));
    }
    Some(())
}

fn is_sequence(ty: &Type) -> bool {
    let is_linked_list = ty.node().is_some() && !ty.is_tree_or_graph();
    is_linked_list || matches!(ty, Type::List(_) | Type::String)
}

/// Returns the location of every sequence, at any depth.
fn find_sequences<'a>(signature: &'a Signature, test: &[Value]) -> Vec<ValueLocation<'a>> {
    let has_items = |value: &Value| matches!(value, Value::List(_) | Value::Text(_));
    let mut sequences = find_values(signature, test, has_items);
    sequences.retain(|location| is_sequence(location.ty));
    sequences
}

/// Picks a sequence. Half of the time it is one of the outermost, because a grid would otherwise
/// seldom be picked among its many rows.
fn pick_sequence<'l, 'a>(
    sequences: &'l [ValueLocation<'a>],
    rng: &mut Rng,
) -> Option<&'l ValueLocation<'a>> {
    let mut candidates: Vec<&ValueLocation> = sequences.iter().collect();
    if rng.bool() {
        let min_depth = sequences.iter().map(|found| found.path.len()).min()?;
        candidates.retain(|found| found.path.len() == min_depth);
    }
    rng.choice(candidates)
}
