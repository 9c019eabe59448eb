//! Numbers and strings of the kinds that break code. Each input draws its own habits, because a
//! bug that needs all values small, or all huge, is seldom hit by an even mix.

use std::ops::Range;

use fastrand::Rng;

use crate::constraints::Interval;
use crate::model::{Pattern, Shape, Type, Value};

/// How far a number goes from zero, or from its one bound, where no constraint says.
const DEFAULT_REACH: i64 = 1000;
const MAX_REMEMBERED: usize = 64;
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
    /// Which of a set's members is favoured, and how much, so that a grid of 0 and 1 can be sparse or dense.
    bias: (usize, f64),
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
        let bias = (
            random.usize(..1 << 16),
            [0.0, 0.0, 0.5, 0.85][random.usize(..4)],
        );
        Self {
            random,
            spread,
            echo_chance,
            alphabet,
            bias,
            numbers: Vec::new(),
            texts: Vec::new(),
        }
    }

    /// Makes a repeat unlikely, for a list that allows none.
    pub fn diversify(&mut self) {
        (self.spread, self.echo_chance, self.alphabet) = (Some(Spread::Even), 0.0, usize::MAX);
    }

    /// A position in a set of any size, once it is taken modulo that; or nothing for an even choice.
    pub fn favourite(&mut self) -> Option<usize> {
        (self.random.f64() < self.bias.1).then_some(self.bias.0)
    }

    /// Lets later values echo this one.
    pub fn remember(&mut self, number: i64) {
        remember(&mut self.numbers, number, &mut self.random);
    }

    /// A parameter of its own, such as a target, echoes earlier values more often than an item does.
    fn echoes(&mut self, is_parameter: bool) -> bool {
        self.random.f64() < if is_parameter { 0.4 } else { self.echo_chance }
    }

    pub fn integer(&mut self, ty: &Type, span: Interval, is_parameter: bool) -> i64 {
        self.integer_between(reach_of(ty, span), is_parameter)
    }

    /// Each is the one before it with `run_chance`. Nothing if the span is empty.
    pub fn integers(
        &mut self,
        ty: &Type,
        span: Interval,
        length: usize,
        run_chance: f64,
    ) -> Option<Vec<Value>> {
        let (ends, mut last) = (reach_of(ty, span), 0);
        let next = |position| {
            if position == 0 || run_chance == 0.0 || self.random.f64() >= run_chance {
                last = self.integer_between(ends, false);
            }
            Value::Int(last)
        };
        let (low, high) = ty.range();
        (length == 0 || !span.within(Interval::new(low, high)).is_empty())
            .then(|| (0..length).map(next).collect())
    }

    fn integer_between(&mut self, (low, high): (i64, i64), is_parameter: bool) -> i64 {
        let echo = self
            .echo(is_parameter)
            .filter(|number| (low..=high).contains(number));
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
                let bits = 64
                    - origin
                        .abs_diff(low)
                        .max(origin.abs_diff(high))
                        .leading_zeros();
                i64::MAX >> (63 - self.random.u32(..=bits.min(63)))
            }
            Spread::Bounds => {
                let bounds = [
                    low,
                    low,
                    high,
                    high,
                    high,
                    low.saturating_add(1),
                    high.saturating_sub(1),
                    origin,
                ];
                return bounds[self.random.usize(..bounds.len())].clamp(low, high);
            }
        };
        self.within(low, high, reach)
    }

    /// One that is at most `reach` from the allowed number nearest to zero.
    pub fn within(&mut self, low: i64, high: i64, reach: i64) -> i64 {
        let origin = 0.clamp(low, high);
        self.random
            .i64(low.max(origin.saturating_sub(reach))..=high.min(origin.saturating_add(reach)))
    }

    pub fn double(&mut self, span: Interval) -> f64 {
        let [minimum, maximum] =
            [span.low, span.high].map(|end| end.is_finite().then(|| end.real()));
        let low = minimum.unwrap_or(maximum.unwrap_or(0.0).min(0.0) - DEFAULT_REACH as f64);
        let high = maximum
            .unwrap_or(minimum.unwrap_or(0.0).max(0.0) + DEFAULT_REACH as f64)
            .max(low);
        let share = self.random.f64();
        let number = match self
            .random
            .choice([None, Some(0.0), Some(0.5), Some(share)])
            .flatten()
        {
            None => low * (1.0 - share) + high * share,
            Some(fraction) => {
                self.fresh_integer(low.floor() as i64, high.ceil() as i64) as f64 + fraction
            }
        };
        number.clamp(low, high)
    }

    /// A string as near to `length` as one of its patterns allows. It may break the rules, so check it.
    pub fn text(&mut self, patterns: &[&Pattern], length: usize, is_parameter: bool) -> String {
        let mut text = String::new();
        let alphabet = if patterns.len() > 1 {
            narrowest_alphabet(patterns)
        } else {
            Vec::new()
        };
        match self.random.choice(patterns) {
            Some(pattern) => self.spell(&pattern.shape, &alphabet, length, &mut text),
            None => text.extend((0..length).map(|_| self.character(&LOWER_CASE))),
        }
        if !self.texts.is_empty() && self.echoes(is_parameter) {
            text = self.echo_text(&text);
        } else if self.random.usize(..10) == 0 {
            let half = text.chars().count().div_ceil(2);
            text = text
                .chars()
                .take(half)
                .chain(text.chars().rev().skip(half))
                .collect();
        }
        if text.len() <= 1000 {
            remember(&mut self.texts, text.clone(), &mut self.random);
        }
        text
    }

    /// Draws again the last character of whatever `avoided` matches, as a long string is sure to have some.
    pub fn without(
        &mut self,
        avoided: &Pattern,
        mut text: String,
        patterns: &[&Pattern],
    ) -> String {
        const ROUNDS: usize = 40;
        let alphabet = narrowest_alphabet(patterns);
        for _ in 0..ROUNDS {
            let mut ends = avoided.ends_in(&text).into_iter().peekable();
            if ends.peek().is_none() {
                break;
            }
            let respelt = |(at, old): (usize, char)| {
                ends.next_if(|&end| end <= at + old.len_utf8())
                    .map_or(old, |_| self.character(&alphabet))
            };
            text = text.char_indices().map(respelt).collect();
        }
        text
    }

    /// An earlier string: as it was, in part, shuffled, or with one character of `fresh`.
    fn echo_text(&mut self, fresh: &str) -> String {
        let mut earlier: Vec<_> = self.texts[self.random.usize(..self.texts.len())]
            .chars()
            .collect();
        let at = self.random.usize(..earlier.len().max(1));
        match (
            self.random.usize(..6),
            earlier.get_mut(at),
            fresh.chars().nth(at),
        ) {
            (0 | 1, Some(old), Some(new)) => *old = new,
            (2, ..) => {
                earlier = earlier[at..]
                    .iter()
                    .copied()
                    .take(fresh.len().max(1))
                    .collect()
            }
            (3, ..) => self.random.shuffle(&mut earlier),
            _ => {}
        }
        earlier.into_iter().collect()
    }

    /// It keeps to the alphabet, if there is one.
    fn spell(
        &mut self,
        shape: &Shape,
        alphabet: &[(char, char)],
        length: usize,
        text: &mut String,
    ) {
        match shape {
            Shape::OneOf(ranges) if alphabet.is_empty() => text.push(self.character(ranges)),
            Shape::OneOf(ranges) => {
                let shared = itertools::iproduct!(ranges, alphabet)
                    .map(|(one, other)| (one.0.max(other.0), one.1.min(other.1)));
                text.push(
                    self.character(&Vec::from_iter(shared.filter(|(low, high)| low <= high))),
                );
            }
            Shape::Either(choices) => {
                let fits =
                    |choice: &&Shape| (choice.lengths().0..=choice.lengths().1).contains(&length);
                let start = self.random.usize(..choices.len());
                let choice = choices[start..]
                    .iter()
                    .chain(choices)
                    .find(fits)
                    .unwrap_or(&choices[start]);
                self.spell(choice, alphabet, length, text);
            }
            Shape::Sequence(parts) => {
                let lengths: Vec<_> = parts.iter().map(Shape::lengths).collect();
                let mut spare = length.saturating_sub(lengths.iter().map(|(least, _)| least).sum());
                for (index, (part, (least, most))) in parts.iter().zip(&lengths).enumerate() {
                    let later = lengths[index + 1..]
                        .iter()
                        .map(|(least, most)| most - least);
                    let room_later = later.fold(0, usize::saturating_add);
                    let extra = self
                        .random
                        .usize(spare.saturating_sub(room_later)..=spare)
                        .min(most - least);
                    spare -= extra;
                    self.spell(part, alphabet, least + extra, text);
                }
            }
            Shape::Repeat { inner, least, most } => {
                let (shortest, longest) = inner.lengths();
                let fewest = length.div_ceil(longest.max(1)).clamp(*least, *most);
                let times = self
                    .random
                    .usize(fewest..=(length / shortest.max(1)).clamp(fewest, *most));
                for index in 0..times {
                    self.spell(inner, alphabet, (length + index) / times, text);
                }
            }
        }
    }

    /// A narrow alphabet takes a class's first, last and second characters.
    pub fn character(&mut self, ranges: &[(char, char)]) -> char {
        let letters = Letters::of(ranges);
        let total = letters.count();
        letters.nth(match self.random.usize(..total.min(self.alphabet)) {
            index if self.alphabet > 3 || total < 3 => index,
            index => [0, total - 1, 1][index],
        })
    }
}

/// The characters that are drawn from a class. One as wide as `.` gives printable ASCII, and none gives lower case.
pub struct Letters<'a>(&'a [(char, char)]);

impl<'a> Letters<'a> {
    pub fn of(ranges: &'a [(char, char)]) -> Self {
        Self(if ranges.is_empty() {
            &LOWER_CASE
        } else {
            ranges
        })
    }

    fn codes(&self) -> impl Iterator<Item = Range<u32>> {
        let is_wide = self.0.last().is_some_and(|&(_, high)| high == char::MAX);
        let (first, last) = if is_wide {
            (' ', '~')
        } else {
            ('\0', char::MAX)
        };
        self.0
            .iter()
            .map(move |&(low, high)| low.max(first) as u32..high.min(last) as u32 + 1)
    }

    /// At least one.
    pub fn count(&self) -> usize {
        self.codes().map(|range| range.len()).sum::<usize>().max(1)
    }

    pub fn nth(&self, mut index: usize) -> char {
        let code = self.codes().find_map(|mut range| {
            let (length, code) = (range.len(), range.nth(index));
            index = index.saturating_sub(length);
            code
        });
        code.and_then(char::from_u32).unwrap_or(self.0[0].0)
    }
}

/// The ends of a span, of which an open one is not far off.
pub fn reach_of(ty: &Type, span: Interval) -> (i64, i64) {
    let (least, most) = ty.range();
    let low = span.low.saturated().clamp(least, most);
    let high = span.high.saturated().clamp(low, most);
    let origin = 0.clamp(low, high);
    let low = if span.low.is_finite() {
        low
    } else {
        low.max(origin.saturating_sub(DEFAULT_REACH))
    };
    (
        low,
        if span.high.is_finite() {
            high
        } else {
            high.min(origin.saturating_add(DEFAULT_REACH))
        },
    )
}

/// It is empty if every pattern allows anything.
pub fn narrowest_alphabet(patterns: &[&Pattern]) -> Vec<(char, char)> {
    let width = |ranges: &Vec<(char, char)>| {
        ranges
            .iter()
            .map(|&(low, high)| high as u32 - low as u32)
            .sum::<u32>()
    };
    patterns
        .iter()
        .map(|pattern| pattern.alphabet())
        .filter(|ranges| !ranges.is_empty())
        .min_by_key(width)
        .unwrap_or_default()
}

fn any_spread(random: &mut Rng) -> Spread {
    use Spread::*;
    [
        Within(2),
        Within(5),
        Within(20),
        Within(150),
        Bounds,
        Even,
        EveryMagnitude,
    ][random.usize(..7)]
}

fn remember<T>(memory: &mut Vec<T>, value: T, random: &mut Rng) {
    match memory.len() {
        MAX_REMEMBERED => memory[random.usize(..MAX_REMEMBERED)] = value,
        _ => memory.push(value),
    }
}
