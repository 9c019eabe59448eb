//! Makes small random edits to an input.
//!
//! Edits of a stored case reach inputs that chance alone never would, such as a board that is
//! nearly solved. An edit may copy parts from a second input, which is called the *donor*.
//!
//! An edited input has the right types, but it may break the constraints, and it may have a null
//! where a new value is wanted. `Generator::repair` turns it into a valid input.

use std::ops::Range;

use fastrand::Rng;

use super::path::{ValueLocation, argument_locations, value_at, value_at_mut};
use super::random::{choose, one_in};
use crate::model::{ClassInput, NodeType, Signature, Type, Value};

/// Returns a copy of `input` with one to three random edits.
pub fn vary(signature: &Signature, input: &[Value], donor: &[Value], rng: &mut Rng) -> Vec<Value> {
    let is_class = matches!(signature, Signature::Class(_));
    let mut input = input.to_vec();
    let edit_count = choose(rng, &[1, 1, 2, 3]);
    for _ in 0..edit_count {
        if is_class && rng.bool() {
            edit_calls(&mut input, donor, rng);
        } else if let Some(argument) = rng.choice(argument_locations(signature, &input)) {
            edit_argument(&mut input, argument, donor, rng);
        }
    }
    input
}

/// Edits the sequence of method calls in the input of a class. The constructor stays first.
fn edit_calls(input: &mut [Value], donor: &[Value], rng: &mut Rng) {
    let mut operations = operations_in(input);
    let mut method_calls = operations.split_off(1);
    edit_sequence(&mut method_calls, &operations_in(donor)[1..], rng);
    operations.append(&mut method_calls);
    let (names, arguments) = operations.into_iter().unzip();
    input[ClassInput::OPERATIONS] = Value::List(names);
    input[ClassInput::ARGUMENTS] = Value::List(arguments);
}

/// Returns the name and the list of arguments of each operation in the input of a class.
fn operations_in(input: &[Value]) -> Vec<(Value, Value)> {
    let input = ClassInput::new(input);
    let names = input.operations.iter().cloned();
    names.zip(input.arguments.iter().cloned()).collect()
}

/// What to do with the value that was picked for an edit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ValueEdit {
    /// Overwrite the value with another value of the same argument.
    Overwrite,
    /// Swap the value with another value of the same argument.
    Swap,
    /// Leave a null, so that a new value is generated.
    Regenerate,
    /// Change the value in a way that suits its type.
    Change,
}

/// Edits one argument, or one value inside it.
fn edit_argument(input: &mut [Value], argument: ValueLocation, donor: &[Value], rng: &mut Rng) {
    use ValueEdit::{Change, Overwrite, Regenerate, Swap};

    let target = pick_inside(input, argument.clone(), rng);
    let other = pick_inside(input, argument, rng);
    let other_value = value_at(input, &other.path);
    let is_same_kind = other.ty == target.ty && other.path.len() == target.path.len();
    let can_exchange = is_same_kind && other_value != value_at(input, &target.path);

    let edits = [
        Overwrite, Swap, Swap, Regenerate, Change, Change, Change, Change,
    ];
    match choose(rng, &edits) {
        edit @ (Overwrite | Swap) if can_exchange => {
            let new = other_value.clone();
            let old = std::mem::replace(value_at_mut(input, &target.path), new);
            if edit == Swap {
                *value_at_mut(input, &other.path) = old;
            }
        }
        Regenerate => *value_at_mut(input, &target.path) = Value::Null,
        Overwrite | Swap | Change => {
            let donated = donated_value(donor, &target);
            change_value(value_at_mut(input, &target.path), target.ty, donated, rng);
        }
    }
}

/// Returns the donor's value at a location, or `None` if the donor has no value of the right type
/// there. In a class, the donor may call a different method at the same position.
fn donated_value<'v>(donor: &'v [Value], location: &ValueLocation) -> Option<&'v Value> {
    let value = value_at(donor, &location.path);
    if location.ty.accepts(value) {
        Some(value)
    } else {
        None
    }
}

/// Picks the value at `location` or, more often, a value inside it.
fn pick_inside<'a>(
    input: &[Value],
    mut location: ValueLocation<'a>,
    rng: &mut Rng,
) -> ValueLocation<'a> {
    while let Some(item_type) = location.ty.element() {
        let has_plain_items = location.ty.node().is_none_or(NodeType::is_flat);
        if !has_plain_items || one_in(rng, 3) {
            break;
        }
        let items = value_at(input, &location.path).items();
        let Some(index) = rng.choice(0..items.len()) else {
            break;
        };
        if items[index] == Value::Null {
            break;
        }
        location.path.push(index);
        location.ty = item_type;
    }
    location
}

/// Changes a value in a way that suits its type. If there is no such way, the value becomes null.
/// `donated` is the donor's value at the same location, if it has one.
fn change_value(value: &mut Value, ty: &Type, donated: Option<&Value>, rng: &mut Rng) {
    match value {
        // Editing the list that a tree is written as would rearrange the tree, so the whole tree is
        // replaced.
        Value::List(_) if ty.is_tree_or_graph() => *value = donated.cloned().unwrap_or(Value::Null),
        Value::List(items) => {
            let donated = donated.map(Value::items).unwrap_or_default();
            edit_sequence(items, donated, rng);
        }
        Value::Text(text) if *ty == Type::String => {
            let donated = donated.map(Value::as_str).unwrap_or_default();
            let donated: Vec<char> = donated.chars().collect();
            let mut characters: Vec<char> = text.chars().collect();
            edit_sequence(&mut characters, &donated, rng);
            *text = characters.into_iter().collect();
        }
        Value::Int(number) => *number = nudge(*number, ty, rng),
        Value::Bool(flag) => *flag = !*flag,
        _ => *value = Value::Null,
    }
}

/// Moves a number up or down, either by one or by a random fraction of its size.
fn nudge(number: i64, ty: &Type, rng: &mut Rng) -> i64 {
    let max_distance = if rng.bool() {
        1
    } else {
        (number.unsigned_abs() >> rng.u32(1..16)) as i64 + 1
    };
    let distance = rng.i64(1..=max_distance);
    let change = if rng.bool() { distance } else { -distance };
    let (min, max) = ty.range();
    number.saturating_add(change).clamp(min, max)
}

/// Makes one random edit to a list, a string or a sequence of calls.
fn edit_sequence<T: Clone + Ord>(items: &mut Vec<T>, donor: &[T], rng: &mut Rng) {
    let range = random_range(items.len(), rng);
    let other_range = random_range(items.len(), rng);
    let donor_range = random_range(donor.len(), rng);
    match rng.usize(..10) {
        0 | 1 if !items.is_empty() => items.swap(range.start, other_range.start),
        2 if !items.is_empty() => items[range.start] = items[other_range.start].clone(),
        3 | 4 => {
            items.drain(range);
        }
        5 => {
            let repeated = items[other_range].to_vec();
            items.splice(range.start..range.start, repeated);
        }
        6 => items[range].reverse(),
        7 => items.sort(),
        _ => {
            items.splice(range, donor[donor_range].iter().cloned());
        }
    }
}

/// Returns a range of indices into a sequence of `length` items. At least half of the time the
/// range holds a single item. It is empty only if the sequence is.
pub fn random_range(length: usize, rng: &mut Rng) -> Range<usize> {
    let start = rng.usize(..length.max(1));
    let min_end = start + 1;
    let max_end = if rng.bool() {
        min_end
    } else {
        length.max(min_end)
    };
    start..rng.usize(min_end..=max_end).min(length)
}
