//! Numbers and strings of the kinds that break code. Each input draws its own habits, because a
//! bug that needs all values small, or all huge, is seldom hit by an even mix.

use fastrand::Rng;

use crate::model::{Constraints, Shape, Type, Value};

/// How far a number goes from zero, or from its one bound, where no constraint says.
const DEFAULT_REACH: i64 = 1000;
const MOST_REMEMBERED: usize = 64;
const LOWER_CASE: [(char, char); 1] = [('a', 'z')];

#[derive(Clone, Copy)]
enum Spread {
    Within(i64),
    Bounds,
    Even,
    EveryMagnitude,
}

pub struct Scalars {
    pub random: Rng,
    /// Nothing for a new one at each draw.
    spread: Option<Spread>,
    echo_chance: f64,
    /// How many of a class's characters are in use.
    alphabet: usize,
    numbers: Vec<i64>,
    texts: Vec<String>,
}

impl Scalars {
    pub fn new(mut random: Rng, is_tiny: bool) -> Self {
        let spread = match is_tiny {
            true => Some(Spread::Within(3)),
            false => (random.usize(..4) > 0).then(|| any_spread(&mut random)),
        };
        let echo_chance = [0.0, 0.0, 0.2, 0.6][random.usize(..4)];
        let alphabet = [1, 2, 2, 3, usize::MAX, usize::MAX][random.usize(..6)];
        Self { random, spread, echo_chance, alphabet, numbers: Vec::new(), texts: Vec::new() }
    }

    /// Makes a repeat unlikely, for a list that allows none.
    pub fn diversify(&mut self) {
        (self.spread, self.echo_chance, self.alphabet) = (Some(Spread::Even), 0.0, usize::MAX);
    }

    /// Lets later values echo this one.
    pub fn remember(&mut self, number: i64) {
        remember(&mut self.numbers, number, &mut self.random);
    }

    /// A parameter of its own, such as a target, echoes earlier values more often than an item does.
    fn echoes(&mut self, is_parameter: bool) -> bool {
        self.random.f64() < if is_parameter { 0.4 } else { self.echo_chance }
    }

    pub fn integer(&mut self, ty: &Type, rules: &Constraints, is_parameter: bool) -> i64 {
        let (mut low, mut high) = rules.integer_range(ty);
        let origin = 0.clamp(low, high);
        if rules.minimum.is_none() {
            low = low.max(origin.saturating_sub(DEFAULT_REACH));
        }
        if rules.maximum.is_none() {
            high = high.min(origin.saturating_add(DEFAULT_REACH));
        }
        let echo = self.echo(is_parameter).filter(|number| (low..=high).contains(number));
        let number = echo.unwrap_or_else(|| self.fresh_integer(low, high));
        self.remember(number);
        number
    }

    fn echo(&mut self, is_parameter: bool) -> Option<i64> {
        if self.numbers.is_empty() || !self.echoes(is_parameter) {
            return None;
        }
        let [one, other] = [(); 2].map(|()| self.numbers[self.random.usize(..self.numbers.len())]);
        match self.random.usize(..8) {
            0 => one.checked_add(1),
            1 => one.checked_sub(1),
            2 => one.checked_neg(),
            3 => one.checked_add(other),
            _ => Some(one),
        }
    }

    fn fresh_integer(&mut self, low: i64, high: i64) -> i64 {
        let origin = 0.clamp(low, high);
        let reach = match self.spread.unwrap_or_else(|| any_spread(&mut self.random)) {
            Spread::Within(reach) => reach,
            Spread::Even => return self.random.i64(low..=high),
            Spread::EveryMagnitude => {
                let bits = 64 - origin.abs_diff(low).max(origin.abs_diff(high)).leading_zeros();
                i64::MAX >> (63 - self.random.u32(..=bits.min(63)))
            }
            Spread::Bounds => {
                let bounds =
                    [low, low, high, high, high, low.saturating_add(1), high.saturating_sub(1), origin];
                return bounds[self.random.usize(..bounds.len())].clamp(low, high);
            }
        };
        self.random.i64(low.max(origin.saturating_sub(reach))..=high.min(origin.saturating_add(reach)))
    }

    pub fn double(&mut self, rules: &Constraints) -> f64 {
        let bound = |bound: &Option<Value>| match bound {
            Some(Value::Float(number)) => Some(*number),
            _ => None,
        };
        let (minimum, maximum) = (bound(&rules.minimum), bound(&rules.maximum));
        let low = minimum.unwrap_or(maximum.unwrap_or(0.0).min(0.0) - DEFAULT_REACH as f64);
        let high = maximum.unwrap_or(minimum.unwrap_or(0.0).max(0.0) + DEFAULT_REACH as f64);
        let share = self.random.f64();
        let number = match self.random.choice([None, Some(0.0), Some(0.5), Some(share)]).flatten() {
            None => low * (1.0 - share) + high * share,
            Some(fraction) => self.fresh_integer(low.floor() as i64, high.ceil() as i64) as f64 + fraction,
        };
        number.clamp(low, high)
    }

    /// A string as near to `length` as its pattern allows. It may break the rules, so check it.
    pub fn text(&mut self, rules: &Constraints, length: usize, is_parameter: bool) -> String {
        let mut text = String::new();
        match &rules.pattern {
            Some(pattern) => {
                self.spell(&pattern.shape, length, &mut text);
                // An unanchored pattern lets anything follow.
                let spare = rules.min_length.unwrap_or(0).saturating_sub(text.chars().count());
                text.extend((0..spare).map(|_| self.character(&LOWER_CASE)));
            }
            None => text.extend((0..length).map(|_| self.character(&LOWER_CASE))),
        }
        if !self.texts.is_empty() && self.echoes(is_parameter) {
            text = self.echo_text(&text);
        } else if self.random.usize(..10) == 0 {
            let half = text.chars().count().div_ceil(2);
            text = text.chars().take(half).chain(text.chars().rev().skip(half)).collect();
        }
        if text.len() <= 1000 {
            remember(&mut self.texts, text.clone(), &mut self.random);
        }
        text
    }

    /// An earlier string: as it was, in part, shuffled, or with one character of `fresh`.
    fn echo_text(&mut self, fresh: &str) -> String {
        let mut earlier: Vec<_> = self.texts[self.random.usize(..self.texts.len())].chars().collect();
        let at = self.random.usize(..earlier.len().max(1));
        match (self.random.usize(..6), earlier.get_mut(at), fresh.chars().nth(at)) {
            (0 | 1, Some(old), Some(new)) => *old = new,
            (2, ..) => earlier = earlier[at..].iter().copied().take(fresh.len().max(1)).collect(),
            (3, ..) => self.random.shuffle(&mut earlier),
            _ => {}
        }
        earlier.into_iter().collect()
    }

    fn spell(&mut self, shape: &Shape, length: usize, text: &mut String) {
        match shape {
            Shape::OneOf(ranges) => text.push(self.character(ranges)),
            Shape::Either(choices) => {
                let choice = self.random.usize(..choices.len());
                self.spell(&choices[choice], length, text);
            }
            Shape::Sequence(parts) => {
                let lengths: Vec<_> = parts.iter().map(Shape::lengths).collect();
                let mut spare = length.saturating_sub(lengths.iter().map(|(least, _)| least).sum());
                for (index, (part, (least, most))) in parts.iter().zip(&lengths).enumerate() {
                    let later = lengths[index + 1..].iter().map(|(least, most)| most - least);
                    let room_later = later.fold(0, usize::saturating_add);
                    let extra = self.random.usize(spare.saturating_sub(room_later)..=spare).min(most - least);
                    spare -= extra;
                    self.spell(part, least + extra, text);
                }
            }
            Shape::Repeat { inner, least, most } => {
                let (shortest, longest) = inner.lengths();
                let fewest = length.div_ceil(longest.max(1)).clamp(*least, *most);
                let times = self.random.usize(fewest..=(length / shortest.max(1)).clamp(fewest, *most));
                for index in 0..times {
                    self.spell(inner, (length + index) / times, text);
                }
            }
        }
    }

    /// A narrow alphabet takes a class's first, last and second characters. A class as wide as `.`
    /// gives printable ASCII.
    fn character(&mut self, ranges: &[(char, char)]) -> char {
        let is_wide = ranges.last().is_some_and(|&(_, high)| high == char::MAX);
        let (first, last) = if is_wide { (' ', '~') } else { ('\0', char::MAX) };
        let usable = ranges.iter().map(|&(low, high)| low.max(first) as u32..high.min(last) as u32 + 1);
        let total: usize = usable.clone().map(|range| range.len()).sum();
        let mut index = match self.random.usize(..total.clamp(1, self.alphabet)) {
            index if self.alphabet > 3 || total < 3 => index,
            index => [0, total - 1, 1][index],
        };
        let code = usable.into_iter().find_map(|mut range| {
            let (length, code) = (range.len(), range.nth(index));
            index = index.saturating_sub(length);
            code
        });
        code.and_then(char::from_u32).or(ranges.first().map(|&(low, _)| low)).unwrap_or('a')
    }
}

fn any_spread(random: &mut Rng) -> Spread {
    use Spread::*;
    [Within(2), Within(5), Within(20), Within(150), Bounds, Even, EveryMagnitude][random.usize(..7)]
}

fn remember<T>(memory: &mut Vec<T>, value: T, random: &mut Rng) {
    match memory.len() {
        MOST_REMEMBERED => memory[random.usize(..MOST_REMEMBERED)] = value,
        _ => memory.push(value),
    }
}
