//! Finds a whole number that the rules accept: a value, a length or a character's code.

use super::scalars::{Letters, reach_of};
use super::{Generator, Shape};
use crate::constraints::{Interval, Number};
use crate::model::{Type, Value};

const FRESH_TRIES: usize = 6;
/// How far it looks to each side of a number that is refused, as for a multiple or a divisor.
const MAX_STEPS: i64 = 150;

/// What kind of whole number is wanted.
#[derive(Clone, Copy)]
pub enum Kind<'t> {
    Value(&'t Type),
    /// With the most that there is room for.
    Length(usize),
    /// A number that counts something, and so follows the scale as a length does.
    Size(&'t Type, usize),
}

impl Generator<'_> {
    /// The wish if it is allowed, or else one near it.
    pub(super) fn whole(&mut self, kind: Kind, wish: Option<i64>) -> Option<i64> {
        let shape = self.shape;
        let found = self.search(kind, wish);
        self.shape = shape;
        found
    }

    fn search(&mut self, kind: Kind, wish: Option<i64>) -> Option<i64> {
        let is_length = matches!(kind, Kind::Length(_));
        let is_character = matches!(kind, Kind::Value(Type::Character));
        let bounds = ends(kind, self.span(is_length))?;
        // What depends on it has been made to fit, but for totals, which come last.
        if bounds.0 == bounds.1 && self.is_chosen(is_length) {
            return Some(bounds.0);
        }
        let cap = i64::try_from(self.cap)
            .ok()
            .filter(|_| is_length)
            .map_or(i64::MAX, |cap| cap.max(bounds.0));
        let wish = wish.map(|wish| wish.min(cap));
        if let Some(wish) = wish.filter(|wish| (bounds.0..=bounds.1).contains(wish))
            && self.takes(kind, wish)
        {
            return Some(wish);
        }
        let wish = wish.filter(|_| !is_character);
        let mut refused = None;
        for attempt in 0..FRESH_TRIES {
            let guide = self.guide(is_length);
            let Some((low, high)) = ends(kind, guide.span) else {
                continue;
            };
            if let Some(pattern) = guide.patterns.first() {
                self.alphabet = pattern.alphabet();
            }
            let suggestion = guide
                .suggestion
                .as_ref()
                .and_then(Number::of)
                .map(Number::saturated);
            let candidate = match suggestion.or(wish) {
                Some(candidate) => candidate,
                // Habits such as small numbers make repeats, which may be why the last tries failed.
                None if attempt > 1 && !is_length && !is_character => {
                    self.scalars
                        .within(low, high, 4 * self.taken.len() as i64 + 8)
                }
                None => self.fresh(kind, guide.span),
            };
            let candidate = candidate.clamp(low, high);
            if self.takes(kind, candidate) {
                return Some(candidate);
            }
            refused = Some((candidate, low, high));
            // The shape would pick the same again.
            self.shape = self.shape.map(|_| Shape::Random);
            if suggestion.is_none() && (is_length || wish.is_some()) {
                break;
            }
        }
        let (candidate, low, high) = refused?;
        let is_dense = high.abs_diff(low) <= 4 * self.taken.len() as u64 + 8;
        if is_dense && !is_length && (wish.is_none() || high.abs_diff(low) > MAX_STEPS as u64) {
            return self.draw_from_pool(kind, low, high);
        }
        let steps = (1..=MAX_STEPS)
            .flat_map(|step| [candidate.checked_sub(step), candidate.checked_add(step)]);
        steps
            .flatten()
            .filter(|near| (low..=high).contains(near))
            .find(|&near| self.takes(kind, near))
    }

    /// Where most numbers are taken, drawing would seldom find a free one.
    fn draw_from_pool(&mut self, kind: Kind, low: i64, high: i64) -> Option<i64> {
        for is_refilled in [false, true] {
            if is_refilled {
                self.pool = (low..=high).collect();
                self.scalars.random.shuffle(&mut self.pool);
            }
            while let Some(number) = self.pool.pop() {
                self.refusals_left += usize::from(!is_refilled);
                if (low..=high).contains(&number) && self.takes(kind, number) {
                    return Some(number);
                }
            }
        }
        None
    }

    fn takes(&mut self, kind: Kind, number: i64) -> bool {
        let is_in = |&(low, high): &(char, char)| (low as i64..=high as i64).contains(&number);
        let is_spelt = || {
            character(number).is_some()
                && (self.alphabet.is_empty() || self.alphabet.iter().any(is_in))
        };
        (!matches!(kind, Kind::Value(Type::Character)) || is_spelt())
            && self.accepts(matches!(kind, Kind::Length(_)), Some(number.into()))
    }

    fn fresh(&mut self, kind: Kind, span: Interval) -> i64 {
        if let Kind::Value(ty @ (Type::Integer | Type::Long)) = kind
            && let Some(picked) = self.pick(reach_of(ty, span))
        {
            return picked;
        }
        let is_parameter = self.depth() == 0
            || (self.depth() == 2 && self.constraints.method_at(self.root()).is_some());
        match kind {
            Kind::Length(room) => self.size(span.counts(), room, Some(self.depth())) as i64,
            Kind::Size(ty, _) if self.shape.is_some() && self.depth() == 0 => reach_of(ty, span).1,
            Kind::Size(_, room) => self.size(span.counts(), room, None) as i64,
            Kind::Value(Type::Character) => {
                let bounded = character(span.low.saturated()).zip(character(span.high.saturated()));
                let bounded = Vec::from_iter(bounded.filter(|_| self.alphabet.is_empty()));
                let alphabet = if bounded.is_empty() {
                    &self.alphabet
                } else {
                    &bounded
                };
                let Some(shape) = self.shape else {
                    return self.scalars.character(alphabet) as i64;
                };
                shape.letter(
                    self.position(),
                    &Letters::of(alphabet),
                    &mut self.scalars.random,
                ) as i64
            }
            Kind::Value(_)
                if self.depth() == 0 && span.high.is_finite() && self.wants_largest() =>
            {
                span.high.saturated()
            }
            Kind::Value(ty) => self.scalars.integer(ty, span, is_parameter),
        }
    }
}

pub fn character(code: i64) -> Option<char> {
    char::from_u32(code.try_into().ok()?)
}

/// The number in a wish.
pub fn wished_number(wish: &Value) -> Option<i64> {
    if let Value::Int(number) = wish {
        Some(*number)
    } else {
        wish.as_str().chars().next().map(|first| first as i64)
    }
}

/// Nothing if the span has no number of that kind.
fn ends(kind: Kind, span: Interval) -> Option<(i64, i64)> {
    let (low, high) = match kind {
        Kind::Length(_) => (0, super::MAX_MILLIONS_OF_VALUES as i64 * 1_000_000),
        Kind::Value(Type::Character) => (0, char::MAX as i64),
        Kind::Value(ty) | Kind::Size(ty, _) => ty.range(),
    };
    let span = span.within(Interval::new(low, high));
    (!span.is_empty()).then(|| (span.low.saturated(), span.high.saturated()))
}
