//! Moves the scalars that remain toward the simplest ones.

use std::collections::{BTreeMap, BTreeSet};

use super::{Shrinker, Step};
use crate::model::{Type, Value};
use crate::stress::space::{Spot, at, at_mut};

/// Pairs are tried only among this many values, as their number is quadratic.
const MOST_PAIRED: usize = 24;

impl Shrinker<'_, '_> {
    fn set_all(&mut self, spots: &[Spot], value: &Value) -> Step<bool> {
        // A scalar in the place of a tree is a node's value.
        let fits = spots.iter().all(|spot| spot.ty.admits(value) || *spot.ty == Type::Tree);
        Ok(fits
            && self
                .attempt(|input| spots.iter().for_each(|spot| *at_mut(input, &spot.path) = value.clone()))?)
    }

    pub(super) fn simplify_scalars(&mut self) -> Step {
        let spots = self.space.spots(&self.best, is_scalar);
        // Long lists that cannot be cut are flattened in bulk.
        let mut stretch = spots.len();
        while stretch > 8 {
            for chunk in spots.chunks(stretch) {
                self.attempt(|input| chunk.iter().for_each(|spot| flatten(spot, at_mut(input, &spot.path))))?;
            }
            stretch /= 2;
        }
        let mut equals = BTreeMap::<_, Vec<_>>::new();
        for spot in &spots {
            equals.entry(at(&self.best, &spot.path).clone()).or_default().push(spot.clone());
        }
        for together in equals.values().filter(|together| together.len() > 1) {
            self.simplify(together)?;
        }
        self.lower_characters_everywhere(&spots)?;
        spots.chunks(1).try_for_each(|alone| self.simplify(alone))
    }

    /// Gives spots that hold one value a simpler one.
    fn simplify(&mut self, spots: &[Spot]) -> Step {
        for choice in spots[0].rules.choices.iter().flatten() {
            self.set_all(spots, choice)?;
        }
        match at(&self.best, &spots[0].path).clone() {
            Value::Bool(_) => self.set_all(spots, &Value::Bool(false)).map(drop),
            Value::Int(number) => {
                let origin = origin(&spots[0]);
                let number = if number < 0 && self.set_all(spots, &Value::Int(number.saturating_neg()))? {
                    number.saturating_neg()
                } else {
                    number
                };
                self.go_as_far_as_possible(i128::from(origin) - i128::from(number), |input, moved| {
                    spots.iter().for_each(|spot| {
                        *at_mut(input, &spot.path) = Value::Int((i128::from(number) + moved) as i64)
                    });
                })
            }
            Value::Float(number) => {
                let rounded =
                    (0..6).map(|places| (number * 10_f64.powi(places)).round() / 10_f64.powi(places));
                let simpler = [0.0, 1.0, -number, (number / 2.0).trunc(), number.trunc() - number.signum()]
                    .into_iter()
                    .chain(rounded);
                simpler
                    .filter(|number| number.is_finite())
                    .try_for_each(|number| self.set_all(spots, &Value::Float(number)).map(drop))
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
        let used: BTreeSet<_> =
            spots.iter().flat_map(|spot| at(&self.best, &spot.path).as_str().chars()).collect();
        for (from, to) in used.into_iter().flat_map(|from| lower_characters(from).map(move |to| (from, to))) {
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
        let (sign, whole) = (distance.signum(), distance.abs());
        let original = self.best.clone();
        let mut reaches = |amount: i128| {
            self.attempt(|input| {
                input.clone_from_slice(&original);
                edit(input, sign * amount);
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
        spots.truncate(MOST_PAIRED);
        for (index, first) in spots.iter().enumerate() {
            for second in &spots[index + 1..] {
                let values = |best: &[Value]| [first, second].map(|spot| at(best, &spot.path).clone());
                for direction in [-1, 1] {
                    let [Value::Int(one), Value::Int(other)] = values(&self.best) else { break };
                    let (low, high) = second.rules.integer_range(second.ty);
                    let (one, other) = (i128::from(one), i128::from(other));
                    let wanted = direction * (i128::from(origin(first)) - one);
                    let possible = direction * ((other + wanted).clamp(low.into(), high.into()) - other);
                    self.go_as_far_as_possible(possible, |input, moved| {
                        *at_mut(input, &first.path) = Value::Int((one + moved) as i64);
                        *at_mut(input, &second.path) = Value::Int((other + direction * moved) as i64);
                    })?;
                }
                let [one, other] = values(&self.best);
                if first.ty == second.ty {
                    self.attempt(|input| {
                        *at_mut(input, &first.path) = other;
                        *at_mut(input, &second.path) = one;
                    })?;
                }
            }
        }
        Ok(())
    }
}

fn origin(spot: &Spot) -> i64 {
    let (low, high) = spot.rules.integer_range(spot.ty);
    0.clamp(low, high)
}

fn flatten(spot: &Spot, value: &mut Value) {
    match value {
        Value::Int(number) => *number = origin(spot),
        Value::Float(number) => *number = 0.0,
        Value::Bool(flag) => *flag = false,
        Value::Text(text) => *text = text.chars().map(|c| lower_characters(c).next().unwrap_or(c)).collect(),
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
