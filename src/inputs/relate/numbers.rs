//! Replaces whole numbers of a test with results that are calculated from its other numbers.
//!
//! A comparison such as `total <= budget` is wrong only when both sides are equal, or nearly so. So
//! the result is a sum, a product or the like, and it is sometimes off by one.
//!
//! A *test* is one set of arguments.

use fastrand::Rng;

use crate::inputs::path::{ValueLocation, argument_locations, find_values, value_at, value_at_mut};
use crate::inputs::random::{choose, near, one_in};
use crate::inputs::vary::random_range;
use crate::model::{Signature, Type, Value};

/// Overwrites some whole numbers of one argument. Returns `None` if the test has fewer than two
/// whole numbers.
pub fn calculate_numbers(signature: &Signature, test: &mut [Value], rng: &mut Rng) -> Option<()> {
    let arguments = numbers_by_argument(signature, test);
    if arguments.iter().map(Vec::len).sum::<usize>() < 2 {
        return None;
    }
    let target = choose_target(test, &arguments, rng);
    // The operands come from the other arguments. A list can also be calculated from itself.
    let mut operands: Vec<Vec<i64>> = Vec::new();
    for (index, locations) in arguments.iter().enumerate() {
        if index != target || locations.len() > 1 {
            operands.push(values_at(test, locations));
        }
    }
    // A list may hold queries, so sometimes all its numbers are replaced.
    let locations = &arguments[target];
    let range = if one_in(rng, 3) {
        0..locations.len()
    } else {
        let index = rng.usize(..locations.len());
        index..index + 1
    };
    for location in &locations[range] {
        if let Some(result) = calculate(&operands, rng) {
            let (min, max) = location.ty.range();
            *value_at_mut(test, &location.path) = Value::Int(near(rng, result).clamp(min, max));
        }
    }
    Some(())
}

/// Returns the index of the argument to overwrite. It is usually a single number, such as a target
/// or a budget. A number that equals the length of an argument is probably just that length, so it
/// is not favoured.
fn choose_target(test: &[Value], arguments: &[Vec<ValueLocation>], rng: &mut Rng) -> usize {
    let is_length = |number: i64| test.iter().any(|value| value.length() as i64 == number);
    let mut favoured = Vec::new();
    for (index, locations) in arguments.iter().enumerate() {
        if let [number] = values_at(test, locations)[..]
            && !is_length(number)
        {
            favoured.push(index);
        }
    }
    match rng.choice(favoured) {
        Some(index) if !one_in(rng, 3) => index,
        _ => rng.usize(..arguments.len()),
    }
}

/// Returns the locations of the whole numbers in each argument that has any.
fn numbers_by_argument<'a>(
    signature: &'a Signature,
    test: &[Value],
) -> Vec<Vec<ValueLocation<'a>>> {
    let numbers = find_values(signature, test, |value| matches!(value, Value::Int(_)));
    let mut numbers = numbers.into_iter().peekable();
    let mut arguments = Vec::new();
    // The numbers are in the order of the arguments that hold them.
    for argument in argument_locations(signature, test) {
        let mut locations = Vec::new();
        while let Some(number) = numbers.next_if(|next| next.path.starts_with(&argument.path)) {
            if matches!(number.ty, Type::Integer | Type::Long) {
                locations.push(number);
            }
        }
        if !locations.is_empty() {
            arguments.push(locations);
        }
    }
    arguments
}

fn values_at(test: &[Value], locations: &[ValueLocation]) -> Vec<i64> {
    let value = |location: &ValueLocation| match value_at(test, &location.path) {
        Value::Int(number) => Some(*number),
        _ => None,
    };
    locations.iter().filter_map(value).collect()
}

/// Calculates a number from the numbers of some arguments. Returns `None` if the result does not
/// exist, or does not fit in 64 bits.
fn calculate(arguments: &[Vec<i64>], rng: &mut Rng) -> Option<i64> {
    let first_argument = rng.choice(arguments)?;
    let first = summarise(first_argument, rng)?;
    // A number that sums up a list is worth trying as it is.
    if first_argument.len() > 1 && !one_in(rng, 3) {
        return Some(first);
    }
    let second = summarise(rng.choice(arguments)?, rng)?;
    let factor = choose(rng, &[2, 2, 3, 4, 5, 10]);
    match rng.usize(..9) {
        0 | 1 => first.checked_add(second),
        2 => first.checked_sub(second)?.checked_abs(),
        3 => first.checked_mul(second),
        4 => first.checked_div(second),
        5 => first.checked_mul(factor),
        6 => first.checked_div(factor),
        7 => first.checked_mul(factor)?.checked_add(second),
        _ => Some(first),
    }
}

/// Returns one number that says something about a list, such as its sum or its maximum. For a list
/// of one number, it returns that number.
fn summarise(numbers: &[i64], rng: &mut Rng) -> Option<i64> {
    // Longer lists are cut, so that replacing every number of a list takes linear time.
    const MAX_OPERANDS: usize = 200;

    if let [only] = numbers {
        return Some(*only);
    }
    let numbers = &numbers[..numbers.len().min(MAX_OPERANDS)];
    let range = random_range(numbers.len(), rng);
    let first = *rng.choice(numbers)?;
    let second = *rng.choice(numbers)?;
    match rng.usize(..10) {
        0 | 1 => sum(numbers.iter()),
        2 => sum(numbers[..range.end].iter()),
        3 => sum(numbers[range].iter()),
        4 => sum(numbers.iter().filter(|_| rng.bool())),
        5 => numbers.iter().max().copied(),
        6 => numbers.iter().min().copied(),
        7 => first.checked_add(second),
        8 => first.checked_sub(second)?.checked_abs(),
        _ => Some(first),
    }
}

fn sum<'n>(mut numbers: impl Iterator<Item = &'n i64>) -> Option<i64> {
    numbers.try_fold(0, |sum: i64, number| sum.checked_add(*number))
}
