//! Small edits of an input, which reach what chance never would, such as a board that is nearly solved.

use fastrand::Rng;
use itertools::Itertools;

use super::space::{Space, Spot, at, at_mut};
use crate::model::{NodeType, Type, Value};

const MAX_EDITS: usize = 3;

/// A well-typed edit of `input`, which may take parts from `donor`. It may break the constraints, and a null in
/// the place of a value asks for a new one.
pub fn varied(space: &Space, input: &[Value], donor: &[Value], random: &mut Rng) -> Vec<Value> {
    let mut input = input.to_vec();
    for _ in 0..[1, 1, 2, MAX_EDITS][random.usize(..4)] {
        if space.interface.class().is_some() && random.bool() {
            edit_operations(&mut input, donor, random);
        } else if let Some(argument) = random.choice(space.arguments(&input)) {
            edit(&mut input, argument, donor, random);
        }
    }
    input
}

fn edit_operations(input: &mut [Value], donor: &[Value], random: &mut Rng) {
    let calls = |input: &[Value]| {
        input[0]
            .items()
            .iter()
            .cloned()
            .zip(input[1].items().iter().cloned())
            .collect_vec()
    };
    let mut own = calls(input);
    let mut methods = own.split_off(1);
    edit_sequence(&mut methods, &calls(donor)[1..], random);
    let (names, lists) = own.into_iter().chain(methods).unzip();
    (input[0], input[1]) = (Value::List(names), Value::List(lists));
}

fn edit(input: &mut [Value], argument: Spot, donor: &[Value], random: &mut Rng) {
    let spot = inside(input, argument.clone(), random);
    let other = inside(input, argument, random);
    let twin = (other.ty == spot.ty && other.path.len() == spot.path.len())
        .then(|| at(input, &other.path).clone());
    // In a class, the donor may have a call of another method there.
    let donated = Some(at(donor, &spot.path))
        .filter(|donated| spot.ty.admits(donated))
        .unwrap_or(&Value::Null);
    match (at_mut(input, &spot.path), twin, random.usize(..8)) {
        (value, Some(twin), choice @ 0..3) if *value != twin => {
            let old = std::mem::replace(value, twin);
            if choice > 0 {
                *at_mut(input, &other.path) = old;
            }
        }
        (value, _, 3) => *value = Value::Null,
        (value @ Value::List(_), ..) if spot.ty.is_tree() && *donated != Value::Null => {
            *value = donated.clone()
        }
        (Value::List(items), ..) if !spot.ty.is_tree() => {
            edit_sequence(items, donated.items(), random)
        }
        (Value::Text(text), ..) if *spot.ty == Type::String => {
            let mut characters = text.chars().collect_vec();
            edit_sequence(
                &mut characters,
                &donated.as_str().chars().collect_vec(),
                random,
            );
            *text = characters.into_iter().collect();
        }
        (Value::Int(number), ..) => {
            let reach = if random.bool() {
                1
            } else {
                (number.unsigned_abs() >> random.u32(1..16)) as i64 + 1
            };
            let (low, high) = spot.ty.range();
            *number = number
                .saturating_add(random.i64(1..=reach) * if random.bool() { 1 } else { -1 })
                .clamp(low, high);
        }
        (Value::Bool(flag), ..) => *flag = !*flag,
        (value, ..) => *value = Value::Null,
    }
}

/// The value, or more often something inside it.
fn inside<'a>(input: &[Value], mut spot: Spot<'a>, random: &mut Rng) -> Spot<'a> {
    let has_items = |ty: &Type| ty.node().is_none_or(NodeType::is_flat);
    while let Some(element) = spot
        .ty
        .element()
        .filter(|_| has_items(spot.ty) && random.usize(..3) > 0)
    {
        let items = at(input, &spot.path).items();
        let Some(position) = random
            .choice(0..items.len())
            .filter(|&position| items[position] != Value::Null)
        else {
            break;
        };
        spot.path.push(position);
        spot.ty = element;
    }
    spot
}

/// Swaps, copies, cuts, repeats, splices or reorders.
fn edit_sequence<T: Clone + Ord>(items: &mut Vec<T>, donor: &[T], random: &mut Rng) {
    let mut stretch_of = |length: usize| {
        let start = random.usize(..length.max(1));
        let most = if random.bool() { start + 1 } else { length };
        start..random.usize(start + 1..=most.max(start + 1)).min(length)
    };
    let (stretch, other, donated) = (
        stretch_of(items.len()),
        stretch_of(items.len()),
        stretch_of(donor.len()),
    );
    let (here, there) = (stretch.start, other.start);
    match random.usize(..10) {
        0 | 1 if !items.is_empty() => items.swap(here, there),
        2 if !items.is_empty() => items[here] = items[there].clone(),
        3 | 4 => drop(items.drain(stretch)),
        5 => drop(items.splice(here..here, items[other].to_vec())),
        6 => items[stretch].reverse(),
        7 => items.sort(),
        _ => drop(items.splice(stretch, donor[donated].iter().cloned())),
    }
}
