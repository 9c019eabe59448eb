//! The shrinking passes that replace scalars with simpler ones.
//!
//! A *scalar* is a number, a boolean, a character or a string. The simplest number is the allowed
//! number nearest to zero, and the simplest character is `a` for a lower-case letter, `A` for an
//! upper-case letter and `0` for a digit. The [`Shrinker`] keeps a change only if the test is still
//! valid and still fails.
//!
//! This file uses these terms:
//!
//! - A *test* is one set of arguments. An input holds one test, or several in a `multiTest`
//!   problem.
//! - A *pass* tries one kind of change throughout a test.
//! - A *move* adds an amount to a whole number, to bring it nearer to its simplest value.
//! - To *repair* an edited test is to adjust its other values until it meets the constraints again.

use std::collections::{BTreeMap, BTreeSet};

use super::shrinker::{Interrupt, Shrinker};
use crate::constraints::{Condition, Constraints, text_from_chars};
use crate::inputs::path::{ValueLocation, value_at_mut};
use crate::model::{Type, Value};

/// [`lower_parameters`] and [`change_pairs`] are slow, so they look only at this many values.
const MAX_VALUES_IN_SLOW_PASS: usize = 24;
/// [`simplify_in_bulk`] skips runs of up to this many scalars, which are simplified one by one.
const MAX_UNGROUPED_SCALARS: usize = 8;
/// This many of the longest moves are tried before a binary search starts. To move 100 towards 0,
/// the numbers 0, 1, 2 and 3 are tried first.
const LONGEST_MOVES_TRIED: i128 = 4;

/// Simplifies every scalar: first many at once, then equal ones together, and then each alone.
pub fn simplify_scalars(shrinker: &mut Shrinker) -> Result<(), Interrupt> {
    let scalars = shrinker.find(is_scalar);
    simplify_in_bulk(shrinker, &scalars)?;

    // A failure often needs some values to be equal, so those have to change together.
    let mut by_value: BTreeMap<Value, Vec<ValueLocation>> = BTreeMap::new();
    for scalar in &scalars {
        let value = shrinker.value(scalar).clone();
        by_value.entry(value).or_default().push(scalar.clone());
    }
    for equal_scalars in by_value.values() {
        if equal_scalars.len() > 1 {
            simplify_together(shrinker, equal_scalars)?;
        }
    }
    replace_characters_everywhere(shrinker, &scalars)?;

    for scalar in &scalars {
        simplify_together(shrinker, std::slice::from_ref(scalar))?;
    }
    Ok(())
}

fn is_scalar(value: &Value) -> bool {
    !matches!(value, Value::List(_) | Value::Null)
}

/// Returns the allowed whole number that is nearest to zero at a location.
fn simplest_integer(shrinker: &Shrinker, location: &ValueLocation) -> i64 {
    let (low, high) = shrinker.space.integer_bounds(shrinker.best(), location);
    0.clamp(low, high)
}

/// Sets whole runs of scalars to their simplest values. This saves many steps on a long list that
/// cannot be cut.
fn simplify_in_bulk(shrinker: &mut Shrinker, scalars: &[ValueLocation]) -> Result<(), Interrupt> {
    let mut chunk_length = scalars.len();
    while chunk_length > MAX_UNGROUPED_SCALARS {
        for chunk in scalars.chunks(chunk_length) {
            let simplest: Vec<i64> = chunk
                .iter()
                .map(|scalar| simplest_integer(shrinker, scalar))
                .collect();
            shrinker.try_edit(|test| {
                for (scalar, integer) in chunk.iter().zip(simplest) {
                    make_simplest(value_at_mut(test, &scalar.path), integer);
                }
            })?;
        }
        chunk_length /= 2;
    }
    Ok(())
}

fn make_simplest(value: &mut Value, simplest_integer: i64) {
    match value {
        Value::Int(number) => *number = simplest_integer,
        Value::Float(number) => *number = 0.0,
        Value::Bool(flag) => *flag = false,
        Value::Text(text) => *text = text.chars().map(simplest_character).collect(),
        _ => {}
    }
}

/// Tries to give one simpler value to all `locations`, which hold the same value now.
fn simplify_together(
    shrinker: &mut Shrinker,
    locations: &[ValueLocation],
) -> Result<(), Interrupt> {
    for member in members_of_sets(shrinker.space.constraints, locations[0].ty) {
        try_store(shrinker, locations, &member)?;
    }
    match shrinker.value(&locations[0]).clone() {
        Value::Bool(_) => {
            try_store(shrinker, locations, &Value::Bool(false))?;
        }
        Value::Int(number) => simplify_integer(shrinker, locations, number)?,
        Value::Float(number) => simplify_float(shrinker, locations, number)?,
        Value::Text(text) => simplify_text(shrinker, locations, &text)?,
        _ => {}
    }
    Ok(())
}

/// Returns the members of type `ty` of all sets in the constraints, such as 3 and 500 for `x in [3,
/// 500]`. The numbers between them are not allowed, so small steps would not get from one to the
/// other.
fn members_of_sets(constraints: &Constraints, ty: &Type) -> Vec<Value> {
    let mut found = Vec::new();
    for rule in &constraints.rules {
        if let Some(Condition::OneOf(item, members)) = rule.condition()
            && let Some(place) = item.as_place()
            && constraints.variable_of(place).ty == *ty
        {
            found.extend(members.iter().map(|member| member_as_value(member, ty)));
        }
    }
    found
}

/// Converts a member of a set to a value of type `ty`. A set stores a character as its code, and
/// a whole floating-point number as an integer.
fn member_as_value(member: &Value, ty: &Type) -> Value {
    match (ty, member) {
        (Type::Character, _) => Value::text(text_from_chars(std::slice::from_ref(member))),
        (Type::Double, Value::Int(number)) => Value::Float(*number as f64),
        _ => member.clone(),
    }
}

/// Tries to store `value` at all `locations`. Returns whether the change was kept.
fn try_store(
    shrinker: &mut Shrinker,
    locations: &[ValueLocation],
    value: &Value,
) -> Result<bool, Interrupt> {
    // A scalar whose declared type is a tree or a linked list is the value of one node. That type
    // would reject any scalar, so it is not checked.
    let fits =
        |location: &ValueLocation| location.ty.accepts(value) || location.ty.node().is_some();
    if !locations.iter().all(fits) {
        return Ok(false);
    }
    shrinker.try_edit(|test| store_at_all(test, locations, value))
}

fn store_at_all(test: &mut [Value], locations: &[ValueLocation], value: &Value) {
    for location in locations {
        *value_at_mut(test, &location.path) = value.clone();
    }
}

fn simplify_integer(
    shrinker: &mut Shrinker,
    locations: &[ValueLocation],
    mut number: i64,
) -> Result<(), Interrupt> {
    let negated = number.saturating_neg();
    if number < 0 && try_store(shrinker, locations, &Value::Int(negated))? {
        number = negated;
    }
    let start = i128::from(number);
    let distance = i128::from(simplest_integer(shrinker, &locations[0])) - start;
    move_as_far_as_possible(shrinker, distance, &|test, moved| {
        store_at_all(test, locations, &Value::Int((start + moved) as i64));
    })
}

fn simplify_float(
    shrinker: &mut Shrinker,
    locations: &[ValueLocation],
    number: f64,
) -> Result<(), Interrupt> {
    let whole_half = (number / 2.0).trunc();
    let one_nearer_to_zero = number.trunc() - number.signum();
    let mut candidates = vec![0.0, 1.0, -number, whole_half, one_nearer_to_zero];
    // These round the number to between zero and five decimals.
    for scale in [1.0, 1e1, 1e2, 1e3, 1e4, 1e5] {
        candidates.push((number * scale).round() / scale);
    }
    for candidate in candidates {
        if candidate.is_finite() {
            try_store(shrinker, locations, &Value::Float(candidate))?;
        }
    }
    Ok(())
}

/// Tries to replace each character of a string with a simpler one.
fn simplify_text(
    shrinker: &mut Shrinker,
    locations: &[ValueLocation],
    text: &str,
) -> Result<(), Interrupt> {
    let mut characters: Vec<char> = text.chars().collect();
    for index in 0..characters.len() {
        let original = characters[index];
        for simpler in simpler_characters(original) {
            characters[index] = simpler;
            let candidate = Value::text(characters.iter().collect::<String>());
            if try_store(shrinker, locations, &candidate)? {
                break;
            }
            characters[index] = original;
        }
    }
    Ok(())
}

/// Tries to replace all occurrences of each character, in all strings at once.
fn replace_characters_everywhere(
    shrinker: &mut Shrinker,
    scalars: &[ValueLocation],
) -> Result<(), Interrupt> {
    let used: BTreeSet<char> = scalars
        .iter()
        .flat_map(|scalar| shrinker.value(scalar).as_str().chars())
        .collect();
    for old in used {
        for new in simpler_characters(old) {
            let new = new.to_string();
            shrinker.try_edit(|test| {
                for scalar in scalars {
                    if let Value::Text(text) = value_at_mut(test, &scalar.path) {
                        *text = text.replace(old, &new).into();
                    }
                }
            })?;
        }
    }
    Ok(())
}

/// Returns the simplest character of the same kind. A letter never becomes a digit, because a
/// solution that is written for letters does not have to handle digits.
fn simplest_character(character: char) -> char {
    match character {
        '0'..='9' => '0',
        'A'..='Z' => 'A',
        'a'..='z' | '\u{80}'.. => 'a',
        _ => character,
    }
}

/// Returns the characters to try instead of `character`, simplest first: every lower digit, or the
/// first three letters.
fn simpler_characters(character: char) -> impl Iterator<Item = char> {
    let max_count = if character.is_ascii_digit() { 9 } else { 3 };
    (simplest_character(character)..character).take(max_count)
}

/// Lowers each parameter that is a whole number, and repairs the rest of the test to match. A
/// parameter such as `n` can sometimes be lowered only together with the values that it bounds.
pub fn lower_parameters(shrinker: &mut Shrinker) -> Result<(), Interrupt> {
    let mut index = 0;
    while index < MAX_VALUES_IN_SLOW_PASS {
        // A repair may remove method calls, so the arguments are found again each time.
        let arguments = shrinker.arguments();
        let Some(argument) = arguments.get(index) else {
            break;
        };
        if !try_lower_parameter(shrinker, argument)? {
            index += 1;
        }
    }
    Ok(())
}

/// Tries a few lower values for one parameter. Returns true as soon as the shrinker keeps one.
fn try_lower_parameter(
    shrinker: &mut Shrinker,
    parameter: &ValueLocation,
) -> Result<bool, Interrupt> {
    let Value::Int(number) = *shrinker.value(parameter) else {
        return Ok(false);
    };
    let refers_to_node = parameter.ty.node().is_some();
    let simplest = simplest_integer(shrinker, parameter);
    if refers_to_node || number <= simplest {
        return Ok(false);
    }
    for lower in [simplest, simplest.midpoint(number), number - 1] {
        let edit = |test: &mut [Value]| *value_at_mut(test, &parameter.path) = Value::Int(lower);
        if shrinker.try_edit_with_repair(edit)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Changes two scalars at once, for failures in which they depend on each other. It tries to keep
/// their sum, then to keep their difference, and then to swap them.
pub fn change_pairs(shrinker: &mut Shrinker) -> Result<(), Interrupt> {
    let mut scalars = shrinker.find(is_scalar);
    scalars.truncate(MAX_VALUES_IN_SLOW_PASS);
    for (index, first) in scalars.iter().enumerate() {
        for second in &scalars[index + 1..] {
            move_pair(shrinker, first, second, -1)?;
            move_pair(shrinker, first, second, 1)?;
            if first.ty == second.ty {
                let first_value = shrinker.value(first).clone();
                let second_value = shrinker.value(second).clone();
                shrinker.try_edit(|test| {
                    *value_at_mut(test, &first.path) = second_value;
                    *value_at_mut(test, &second.path) = first_value;
                })?;
            }
        }
    }
    Ok(())
}

/// Moves the number at `first` towards its simplest value, and the number at `second` by the same
/// amount times `sign`. A sign of -1 keeps their sum, and a sign of 1 keeps their difference.
fn move_pair(
    shrinker: &mut Shrinker,
    first: &ValueLocation,
    second: &ValueLocation,
    sign: i128,
) -> Result<(), Interrupt> {
    let (&Value::Int(first_start), &Value::Int(second_start)) =
        (shrinker.value(first), shrinker.value(second))
    else {
        return Ok(());
    };
    let first_start = i128::from(first_start);
    let second_start = i128::from(second_start);
    let full_distance = i128::from(simplest_integer(shrinker, first)) - first_start;
    // The move ends where the second number reaches one of its bounds.
    let (low, high) = shrinker.space.integer_bounds(shrinker.best(), second);
    let second_end = (second_start + sign * full_distance).clamp(low.into(), high.into());
    let distance = sign * (second_end - second_start);
    move_as_far_as_possible(shrinker, distance, &|test, moved| {
        *value_at_mut(test, &first.path) = Value::Int((first_start + moved) as i64);
        *value_at_mut(test, &second.path) = Value::Int((second_start + sign * moved) as i64);
    })
}

/// Finds how much of `distance` a move can cover while the test still fails, and keeps that move.
/// `apply` makes the move in a test, by an amount that has the sign of `distance`.
fn move_as_far_as_possible(
    shrinker: &mut Shrinker,
    distance: i128,
    apply: &dyn Fn(&mut [Value], i128),
) -> Result<(), Interrupt> {
    let original = shrinker.best().to_vec();
    let mut try_move = |amount: i128| {
        shrinker.try_edit(|test| {
            test.clone_from_slice(&original);
            apply(test, distance.signum() * amount);
        })
    };
    let max_amount = distance.abs();
    for shortfall in 0..max_amount.min(LONGEST_MOVES_TRIED) {
        if try_move(max_amount - shortfall)? {
            return Ok(());
        }
    }
    let mut kept = 0;
    let mut too_far = max_amount;
    while too_far - kept > 1 {
        let middle = kept + (too_far - kept) / 2;
        if try_move(middle)? {
            kept = middle;
        } else if middle + 1 < too_far && try_move(middle + 1)? {
            // The failure may need an odd value, or an even one.
            kept = middle + 1;
        } else {
            too_far = middle;
        }
    }
    Ok(())
}
