//! Makes a failing input smaller, one accepted change at a time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Instant;

use super::space::{Space, Spot, at, at_mut};
use super::tree::Tree;
use crate::error::{Error, Result};
use crate::model::{Interface, Type, Value};

/// Pairs are tried only among this many values, as their number is quadratic.
const MOST_PAIRED: usize = 24;

type Test<'t> = &'t mut dyn FnMut(&[Value]) -> Result<bool>;

/// The smallest allowed input found that passes `still_fails`, and whether time ran out first.
pub fn shrink(
    space: &Space,
    input: Vec<Value>,
    deadline: Instant,
    still_fails: Test,
) -> Result<(Vec<Value>, bool)> {
    let mut shrinker =
        Shrinker { space, weight: Weight::of(&input), best: input, deadline, still_fails, steps: 0 };
    match shrinker.run() {
        Err(Stop::Error(error)) => Err(error),
        ending => Ok((shrinker.best, ending.is_err())),
    }
}

enum Stop {
    OutOfTime,
    Error(Error),
}

type Step<T = ()> = Result<T, Stop>;

/// Every accepted change lowers this, so shrinking ends.
#[derive(PartialEq, Eq, PartialOrd, Ord, Default)]
struct Weight {
    parts: usize,
    /// Of each scalar and character in turn: how far it is from the simplest.
    distances: Vec<u128>,
}

impl Weight {
    fn of(input: &[Value]) -> Self {
        let mut weight = Self::default();
        input.iter().for_each(|value| weight.add(value));
        weight
    }

    fn add(&mut self, value: &Value) {
        self.parts += usize::from(!matches!(value, Value::Null));
        match value {
            Value::Bool(flag) => self.distances.push((*flag).into()),
            Value::Int(number) => {
                self.distances.push(2 * u128::from(number.unsigned_abs()) + u128::from(*number < 0))
            }
            Value::Float(number) => {
                let digits = if number.fract() == 0.0 { 0 } else { number.to_string().len() };
                self.distances.push((digits as u128) << 64 | u128::from(number.to_bits().rotate_left(1)));
            }
            Value::Text(text) => {
                self.parts += text.chars().count();
                self.distances.extend(text.chars().map(u128::from));
            }
            Value::List(items) => items.iter().for_each(|item| self.add(item)),
            Value::Null | Value::Foreign(_) => {}
        }
    }
}

struct Shrinker<'a, 't> {
    space: &'a Space<'a>,
    best: Vec<Value>,
    weight: Weight,
    deadline: Instant,
    still_fails: Test<'t>,
    steps: usize,
}

fn length(value: &Value) -> usize {
    value.items().len().max(value.as_str().chars().count())
}

fn cut(value: &mut Value, range: Range<usize>) {
    match value {
        Value::List(items) => drop(items.drain(range)),
        Value::Text(text) => {
            *text = text.chars().enumerate().filter(|(at, _)| !range.contains(at)).map(|(_, c)| c).collect()
        }
        _ => {}
    }
}

fn is_scalar(value: &Value) -> bool {
    !matches!(value, Value::List(_) | Value::Null)
}

impl<'a> Shrinker<'a, '_> {
    fn run(&mut self) -> Step {
        loop {
            let steps = self.steps;
            self.cut_sequences()?;
            self.prune_trees()?;
            self.simplify_scalars()?;
            if self.steps == steps {
                self.trade_between_pairs()?;
            }
            if self.steps == steps {
                return Ok(());
            }
        }
    }

    /// Keeps the edit if the input is then lighter, allowed, and failing as before.
    fn attempt(&mut self, edit: impl FnOnce(&mut [Value])) -> Step<bool> {
        if Instant::now() > self.deadline {
            return Err(Stop::OutOfTime);
        }
        let mut candidate = self.best.clone();
        edit(&mut candidate);
        let weight = Weight::of(&candidate);
        let is_better = weight < self.weight
            && self.space.violation(&candidate).is_none()
            && (self.still_fails)(&candidate).map_err(Stop::Error)?;
        if is_better {
            (self.best, self.weight) = (candidate, weight);
            self.steps += 1;
        }
        Ok(is_better)
    }

    fn set_all(&mut self, spots: &[Spot], value: &Value) -> Step<bool> {
        // A scalar in the place of a tree is a node's value.
        let fits = spots.iter().all(|spot| spot.ty.admits(value) || *spot.ty == Type::Tree);
        Ok(fits
            && self
                .attempt(|input| spots.iter().for_each(|spot| *at_mut(input, &spot.path) = value.clone()))?)
    }

    fn sequences(&self) -> Vec<Spot<'a>> {
        let mut spots = self.space.spots(&self.best, |value| length(value) > 0);
        spots.retain(|spot| !matches!(spot.ty, Type::Tree | Type::Character));
        spots
    }

    fn cut_sequences(&mut self) -> Step {
        if let Interface::Class(_) = self.space.interface {
            self.cut_together(&[vec![0], vec![1]], 1, &[])?;
        }
        // A cut moves everything after it, so the spots are found anew.
        let (mut index, mut spots) = (0, self.sequences());
        while let Some(spot) = spots.get(index) {
            let (steps, size) = (self.steps, length(at(&self.best, &spot.path)));
            self.cut_together(std::slice::from_ref(&spot.path), 0, &[])?;
            // Rows of a grid and parallel arrays may have to stay equally long, and a count may have to follow.
            let is_peer = |other: &&Spot| {
                other.path.len() == spot.path.len() && length(at(&self.best, &other.path)) == size
            };
            if self.steps == steps && spots.iter().find(is_peer).is_some_and(|first| first.path == spot.path)
            {
                let peers: Vec<_> = spots.iter().filter(is_peer).map(|peer| peer.path.clone()).collect();
                let mut counts = self.space.arguments(&self.best);
                counts.retain(|count| *at(&self.best, &count.path) == Value::Int(size as i64));
                if peers.len() > 1 {
                    self.cut_together(&peers, 0, &[])?;
                }
                if self.steps == steps && !counts.is_empty() {
                    self.cut_together(&peers, 0, &counts)?;
                }
            }
            if self.steps != steps {
                spots = self.sequences();
            }
            index += 1;
        }
        Ok(())
    }

    /// Removes the same stretches, long ones first, from sequences of one length.
    fn cut_together(&mut self, paths: &[Vec<usize>], first: usize, counts: &[Spot]) -> Step {
        let mut size = length(at(&self.best, &paths[0]));
        let mut stretch = size.saturating_sub(first);
        while stretch > 0 {
            let mut start = first;
            while start < size {
                let range = start..size.min(start + stretch);
                let edit = |input: &mut [Value]| {
                    paths.iter().for_each(|path| cut(at_mut(input, path), range.clone()));
                    counts.iter().for_each(|count| {
                        *at_mut(input, &count.path) = Value::Int((size - range.len()) as i64)
                    });
                };
                if self.attempt(edit)? { size -= range.len() } else { start = range.end }
            }
            stretch = if stretch == 3 { 2 } else { stretch / 2 };
        }
        Ok(())
    }

    fn prune_trees(&mut self) -> Step {
        for spot in self
            .space
            .spots(&self.best, |value| !value.items().is_empty())
            .iter()
            .filter(|spot| *spot.ty == Type::Tree)
        {
            let (mut node, mut tree) = (0, Tree::from_level_order(at(&self.best, &spot.path).items()));
            while node < tree.nodes() {
                let steps = self.steps;
                for smaller in tree.without(node) {
                    if self.attempt(|input| *at_mut(input, &spot.path) = smaller)? {
                        break;
                    }
                }
                if self.steps == steps {
                    node += 1
                } else {
                    tree = Tree::from_level_order(at(&self.best, &spot.path).items())
                }
            }
        }
        Ok(())
    }

    fn simplify_scalars(&mut self) -> Step {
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
        let used: std::collections::BTreeSet<_> =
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
    fn trade_between_pairs(&mut self) -> Step {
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
