//! Moves the scalars that remain toward the simplest ones.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{Shrinker, Step};
use crate::constraints::{Condition, text_from_chars};
use crate::inputs::space::{Spot, at_mut};
use crate::model::{Type, Value};

/// Pairs are tried only among this many values, as their number is quadratic.
const MAX_PAIRED: usize = 24;

impl Shrinker<'_, '_> {
    fn set_all(&mut self, spots: &[Spot], value: &Value) -> Step<bool> {
        // A scalar in the place of a tree or a list is a node's value.
        if !spots
            .iter()
            .all(|spot| spot.ty.admits(value) || spot.ty.node().is_some())
        {
            return Ok(false);
        }
        self.attempt(|input| set(input, spots, value))
    }

    fn origin(&self, spot: &Spot) -> i64 {
        let (low, high) = self.space.range_at(&self.best, spot);
        0.clamp(low, high)
    }

    /// The members of the rules' sets that are of a type.
    fn choices(&self, ty: &Type) -> Vec<Value> {
        let constraints = &self.space.interface.constraints;
        let sets = constraints
            .rules
            .iter()
            .filter_map(|rule| match rule.condition()? {
                Condition::OneOf(item, choices)
                    if constraints.variable_at(item.place()?).ty == *ty =>
                {
                    Some(choices)
                }
                _ => None,
            });
        let typed = |choice: &Value| match (ty, choice) {
            (Type::Character, _) => Value::text(text_from_chars(std::slice::from_ref(choice))),
            (Type::Double, Value::Int(whole)) => Value::Float(*whole as f64),
            _ => choice.clone(),
        };
        sets.flatten().map(typed).collect()
    }

    /// A parameter such as `n` or `k` may be able to fall only if what it bounds falls with it.
    pub(super) fn lower_parameters(&mut self) -> Step {
        let mut position = 0;
        while let Some(spot) = self
            .space
            .arguments(&self.best)
            .into_iter()
            .take(MAX_PAIRED)
            .nth(position)
        {
            let lower = match *self.value_at(&spot) {
                Value::Int(number) if spot.ty.node().is_none() && number > self.origin(&spot) => {
                    vec![
                        self.origin(&spot),
                        self.origin(&spot).midpoint(number),
                        number - 1,
                    ]
                }
                _ => Vec::new(),
            };
            let mut is_lowered = false;
            for number in lower {
                is_lowered = is_lowered
                    || self.attempt_with_repair(|input| {
                        *at_mut(input, &spot.path) = Value::Int(number)
                    })?;
            }
            position += usize::from(!is_lowered);
        }
        Ok(())
    }

    pub(super) fn simplify_scalars(&mut self) -> Step {
        let spots = self.space.spots(&self.best, is_scalar);
        // Long lists that cannot be cut are flattened in bulk.
        let mut stretch = spots.len();
        while stretch > 8 {
            for chunk in spots.chunks(stretch) {
                let origins = chunk.iter().map(|spot| self.origin(spot)).collect_vec();
                self.attempt(|input| {
                    chunk
                        .iter()
                        .zip(origins)
                        .for_each(|(spot, origin)| flatten(at_mut(input, &spot.path), origin))
                })?;
            }
            stretch /= 2;
        }
        let mut equals = BTreeMap::<_, Vec<_>>::new();
        for spot in &spots {
            equals
                .entry(self.value_at(spot).clone())
                .or_default()
                .push(spot.clone());
        }
        for together in equals.values().filter(|together| together.len() > 1) {
            self.simplify(together)?;
        }
        self.lower_characters_everywhere(&spots)?;
        spots.chunks(1).try_for_each(|alone| self.simplify(alone))
    }

    /// Gives spots that hold one value a simpler one.
    fn simplify(&mut self, spots: &[Spot]) -> Step {
        for choice in self.choices(spots[0].ty) {
            self.set_all(spots, &choice)?;
        }
        match self.value_at(&spots[0]).clone() {
            Value::Bool(_) => self.set_all(spots, &Value::Bool(false)).map(drop),
            Value::Int(mut number) => {
                if number < 0 && self.set_all(spots, &Value::Int(number.saturating_neg()))? {
                    number = number.saturating_neg();
                }
                let start = i128::from(number);
                let distance = i128::from(self.origin(&spots[0])) - start;
                self.go_as_far_as_possible(distance, |input, moved| {
                    set(input, spots, &Value::Int((start + moved) as i64))
                })
            }
            Value::Float(number) => {
                let plain = [
                    0.0,
                    1.0,
                    -number,
                    (number / 2.0).trunc(),
                    number.trunc() - number.signum(),
                ];
                let rounded =
                    [1.0, 1e1, 1e2, 1e3, 1e4, 1e5].map(|scale| (number * scale).round() / scale);
                let mut simpler = plain
                    .into_iter()
                    .chain(rounded)
                    .filter(|number| number.is_finite());
                simpler.try_for_each(|number| self.set_all(spots, &Value::Float(number)).map(drop))
            }
            Value::Text(text) => {
                let mut characters: Vec<_> = text.chars().collect();
                for index in 0..characters.len() {
                    for lower in lower_characters(characters[index]) {
                        let before = std::mem::replace(&mut characters[index], lower);
                        if self.set_all(spots, &Value::text(String::from_iter(&characters)))? {
                            break;
                        }
                        characters[index] = before;
                    }
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn lower_characters_everywhere(&mut self, spots: &[Spot]) -> Step {
        let used: BTreeSet<_> = spots
            .iter()
            .flat_map(|spot| self.value_at(spot).as_str().chars())
            .collect();
        for (from, to) in used
            .into_iter()
            .flat_map(|from| lower_characters(from).map(move |to| (from, to)))
        {
            self.attempt(|input| {
                for spot in spots {
                    if let Value::Text(text) = at_mut(input, &spot.path) {
                        *text = text.replace(from, to.encode_utf8(&mut [0; 4])).into();
                    }
                }
            })?;
        }
        Ok(())
    }

    /// Makes the edit by as much of `distance` as still fails: all, nearly all, then by bisection.
    fn go_as_far_as_possible(&mut self, distance: i128, edit: impl Fn(&mut [Value], i128)) -> Step {
        let whole = distance.abs();
        let original = self.best.clone();
        let mut reaches = |amount: i128| {
            self.attempt(|input| {
                input.clone_from_slice(&original);
                edit(input, distance.signum() * amount);
            })
        };
        for short in 0..whole.min(4) {
            if reaches(whole - short)? {
                return Ok(());
            }
        }
        let (mut good, mut bad) = (0, whole);
        while bad - good > 1 {
            let middle = good + (bad - good) / 2;
            // A failure may need an odd or an even value.
            if reaches(middle)? {
                good = middle;
            } else if middle + 1 < bad && reaches(middle + 1)? {
                good = middle + 1;
            } else {
                bad = middle;
            }
        }
        Ok(())
    }

    /// For values that depend on each other: keeps their sum or their difference, or swaps them.
    pub(super) fn trade_between_pairs(&mut self) -> Step {
        let mut spots = self.space.spots(&self.best, is_scalar);
        spots.truncate(MAX_PAIRED);
        for [first, second] in spots.iter().array_combinations() {
            for direction in [-1, 1] {
                let Value::Int(one) = *self.value_at(first) else {
                    break;
                };
                let Value::Int(other) = *self.value_at(second) else {
                    break;
                };
                let (low, high) = self.space.range_at(&self.best, second);
                let (one, other) = (i128::from(one), i128::from(other));
                let wanted = direction * (i128::from(self.origin(first)) - one);
                let possible =
                    direction * ((other + wanted).clamp(low.into(), high.into()) - other);
                self.go_as_far_as_possible(possible, |input, moved| {
                    *at_mut(input, &first.path) = Value::Int((one + moved) as i64);
                    *at_mut(input, &second.path) = Value::Int((other + direction * moved) as i64);
                })?;
            }
            let one = self.value_at(first).clone();
            let other = self.value_at(second).clone();
            if first.ty == second.ty {
                self.attempt(|input| {
                    *at_mut(input, &first.path) = other;
                    *at_mut(input, &second.path) = one;
                })?;
            }
        }
        Ok(())
    }
}

fn set(input: &mut [Value], spots: &[Spot], value: &Value) {
    spots
        .iter()
        .for_each(|spot| *at_mut(input, &spot.path) = value.clone());
}

fn flatten(value: &mut Value, origin: i64) {
    match value {
        Value::Int(number) => *number = origin,
        Value::Float(number) => *number = 0.0,
        Value::Bool(flag) => *flag = false,
        Value::Text(text) => {
            *text = text
                .chars()
                .map(|c| lower_characters(c).next().unwrap_or(c))
                .collect()
        }
        _ => {}
    }
}

/// The simpler characters of its own kind: a solution for letters owes nothing to digits.
fn lower_characters(character: char) -> impl Iterator<Item = char> {
    let first = match character {
        '0'..='9' => '0',
        'A'..='Z' => 'A',
        'a'..='z' | '\u{80}'.. => 'a',
        _ => character,
    };
    (first..character).take(if character.is_ascii_digit() { 9 } else { 3 })
}

fn is_scalar(value: &Value) -> bool {
    !matches!(value, Value::List(_) | Value::Null)
}
