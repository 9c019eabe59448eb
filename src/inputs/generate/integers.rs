//! Finds a whole number that the rules accept: a value, a length or the code of a character.
//!
//! The search takes the first of these that works:
//!
//! 1. The hint, if there is one. A hint is a value that the caller would like to keep.
//! 2. A few new candidates, each drawn from the interval that the rules leave (`guidance.rs`).
//! 3. A number near the last rejected candidate, which helps with a rule such as `x % 7 == 0`. If
//!    the interval is *crowded*, because it is narrow or a `unique` rule has used many of its
//!    numbers, all its numbers are tried in a random order instead.
//!
//! This file uses these terms:
//!
//! - The *draft* is the input that is being made. Its *current path* leads to the value that is
//!   being made, as `[1, 2]` leads to item 2 of argument 1.
//! - The *source* proposes random values. Its *profile* says which kind of values it favours, such
//!   as small numbers.
//! - A *shaped* input follows a fixed pattern, its *shape*, such as "sorted" or "all equal".
//! - An *early variable* is a parameter or a length that is chosen first, because other values
//!   depend on it.

use super::alphabet::{Alphabet, character_from_code};
use super::draft::Candidate;
use super::source::{Strategy, ValueRole, default_bounds};
use super::{DeadEnd, Generator};
use crate::constraints::{Interval, Number, Variable};
use crate::inputs::shape::InputShape;
use crate::inputs::space::{Aspect, HARD_MAX_VALUES};
use crate::model::Type;

/// The number of candidates in step 2.
const MAX_CANDIDATES: usize = 6;
/// The number of those candidates that follow the profile of the value source. A profile such as
/// "small numbers" produces repeats, which may be why the first candidates were rejected. So the
/// later candidates ignore the profile.
const PROFILE_CANDIDATES: usize = 2;
/// How far step 3 looks to each side of the rejected candidate.
const MAX_NEIGHBOUR_DISTANCE: i64 = 150;

/// What a whole number is needed for.
#[derive(Clone, Copy)]
pub enum IntegerKind<'t> {
    /// The number is an ordinary value of this type.
    Value(&'t Type),
    /// The number is the length of a list or a string that has room for `capacity` items.
    Length { capacity: usize },
    /// The number is a value that counts something, such as nodes. Like a length, it is small in a
    /// small input.
    Count { ty: &'t Type, capacity: usize },
}

impl IntegerKind<'_> {
    fn aspect(self) -> Aspect {
        match self {
            Self::Length { .. } => Aspect::Length,
            Self::Value(_) | Self::Count { .. } => Aspect::Value,
        }
    }

    fn is_length(self) -> bool {
        matches!(self, Self::Length { .. })
    }

    fn is_character(self) -> bool {
        matches!(self, Self::Value(Type::Character))
    }

    /// Returns the smallest and the largest number of this kind in `interval`, or `None` if the
    /// interval has no such number.
    fn bounds_within(self, interval: Interval) -> Option<(i64, i64)> {
        let (min, max) = match self {
            Self::Length { .. } => (0, HARD_MAX_VALUES as i64),
            Self::Value(Type::Character) => (0, char::MAX as i64),
            Self::Value(ty) | Self::Count { ty, .. } => ty.range(),
        };
        let interval = interval.intersection(Interval::new(min, max));
        if interval.is_empty() {
            return None;
        }
        Some((interval.low.to_i64(), interval.high.to_i64()))
    }
}

/// A candidate that a rule rejected, and the bounds within which the candidate was drawn.
#[derive(Clone, Copy)]
struct Rejection {
    candidate: i64,
    low: i64,
    high: i64,
}

impl Generator<'_> {
    /// Chooses a number for the current path. It is `hint` if the rules allow that, and otherwise
    /// as near to the hint as possible. The number is not stored in the draft.
    #[inline]
    pub(super) fn choose_integer(
        &mut self,
        kind: IntegerKind,
        mut hint: Option<i64>,
    ) -> Result<i64, DeadEnd> {
        let interval = self.draft.interval(kind.aspect());
        let (low, high) = kind.bounds_within(interval).ok_or(DeadEnd)?;
        // A number that was chosen early needs no check, because the values that depend on it are
        // made to fit. Sums are the exception, and they are adjusted at the end.
        if low == high && self.was_chosen_early(kind.aspect()) {
            return Ok(low);
        }

        if let Some(number) = &mut hint {
            if kind.is_length()
                && let Ok(max_length) = i64::try_from(self.source.max_length())
            {
                *number = (*number).min(max_length.max(low));
            }
            if (low..=high).contains(number) && self.accepts_integer(kind, *number) {
                return Ok(*number);
            }
        }
        // A character with a nearby code is no better than any other character.
        if kind.is_character() {
            hint = None;
        }

        // After a rejection, `search_integer` switches a shaped source to random values. That is
        // meant only for this one number, so the strategy is restored.
        let strategy = self.source.strategy;
        let found = self.search_integer(kind, hint);
        self.source.strategy = strategy;
        found
    }

    /// Returns whether the current value, or its length, is one of the early variables.
    fn was_chosen_early(&self, aspect: Aspect) -> bool {
        let is_current = |variable: &Variable| {
            let indices = variable.path.iter().flatten();
            Aspect::from_variable(variable) == aspect
                && variable.root == self.draft.root()
                && indices.eq(&self.draft.path()[1..])
        };
        let variables = &self.space.constraints.variables;
        let mut early_variables = self.space.early_variables.iter();
        early_variables.any(|early| is_current(&variables[early.id]))
    }

    /// Carries out steps 2 and 3 of the search.
    fn search_integer(&mut self, kind: IntegerKind, hint: Option<i64>) -> Result<i64, DeadEnd> {
        let mut last_rejection = None;
        for attempt in 0..MAX_CANDIDATES {
            let guidance = self.guidance(kind.aspect());
            let Some((low, high)) = kind.bounds_within(guidance.interval) else {
                continue;
            };
            if let Some(pattern) = guidance.patterns.first() {
                self.draft.allowed_characters = pattern.alphabet();
            }
            let suggestion = guidance.suggestion.as_ref().and_then(Number::from_value);
            let ignores_profile =
                attempt >= PROFILE_CANDIDATES && !kind.is_length() && !kind.is_character();
            let candidate = match (suggestion, hint) {
                (Some(suggestion), _) => suggestion.to_i64(),
                (None, Some(hint)) => hint,
                (None, None) if ignores_profile => {
                    let distance = self.uncrowded_width() as i64;
                    self.source.integer_near_zero(low, high, distance)
                }
                (None, None) => self.propose_integer(kind, guidance.interval),
            };
            let candidate = candidate.clamp(low, high);
            if self.accepts_integer(kind, candidate) {
                return Ok(candidate);
            }
            last_rejection = Some(Rejection {
                candidate,
                low,
                high,
            });
            // The shape would pick the same number again, so the later candidates are random.
            if self.source.is_shaped() {
                self.source.strategy = Strategy::Shaped(InputShape::Random);
            }
            // A length or a hinted number should change as little as possible, so step 3 follows at
            // once.
            let must_stay_close = kind.is_length() || hint.is_some();
            if must_stay_close && suggestion.is_none() {
                break;
            }
        }

        let rejection = last_rejection.ok_or(DeadEnd)?;
        let width = rejection.high.abs_diff(rejection.low);
        let is_crowded = !kind.is_length() && width <= self.uncrowded_width();
        let can_stay_near_hint = hint.is_some() && width <= MAX_NEIGHBOUR_DISTANCE as u64;
        if is_crowded && !can_stay_near_hint {
            self.search_pool(kind, rejection.low, rejection.high)
        } else {
            self.search_neighbours(kind, rejection)
        }
    }

    /// Returns how wide an interval must be so that a random number from it has probably not been
    /// used yet by a `unique` rule.
    fn uncrowded_width(&self) -> u64 {
        4 * self.draft.used_value_count() as u64 + 8
    }

    /// Tries the numbers on both sides of a rejected candidate, nearest first.
    fn search_neighbours(
        &mut self,
        kind: IntegerKind,
        rejection: Rejection,
    ) -> Result<i64, DeadEnd> {
        for distance in 1..=MAX_NEIGHBOUR_DISTANCE {
            for offset in [-distance, distance] {
                if let Some(number) = rejection.candidate.checked_add(offset)
                    && (rejection.low..=rejection.high).contains(&number)
                    && self.accepts_integer(kind, number)
                {
                    return Ok(number);
                }
            }
        }
        Err(DeadEnd)
    }

    /// Tries the numbers from `low` to `high` in a random order. The source keeps the untried
    /// numbers in a pool for the next search, so a permutation is made in linear time.
    fn search_pool(&mut self, kind: IntegerKind, low: i64, high: i64) -> Result<i64, DeadEnd> {
        while let Some(number) = self.source.take_from_pool() {
            // The pool is left over from an earlier search, so this number may be used by now.
            self.budget.allow_extra_rejection();
            if (low..=high).contains(&number) && self.accepts_integer(kind, number) {
                return Ok(number);
            }
        }
        self.source.refill_pool(low, high);
        while let Some(number) = self.source.take_from_pool() {
            if self.accepts_integer(kind, number) {
                return Ok(number);
            }
        }
        Err(DeadEnd)
    }

    fn accepts_integer(&mut self, kind: IntegerKind, number: i64) -> bool {
        if kind.is_length() {
            return self.accepts(Candidate::Length(number));
        }
        if kind.is_character() && !self.draft.allows_character(number) {
            return false;
        }
        self.accepts(Candidate::Integer(number))
    }

    /// Asks the source for a candidate within `interval`.
    fn propose_integer(&mut self, kind: IntegerKind, interval: Interval) -> i64 {
        let depth = self.draft.depth();
        match kind {
            IntegerKind::Length { capacity } => {
                self.source.length(interval.to_lengths(), capacity, depth) as i64
            }
            // A shaped input must be as large as its intervals allow, so the count takes its
            // maximum.
            IntegerKind::Count { ty, .. } if self.source.is_shaped() && depth == 0 => {
                let (_, max) = default_bounds(ty, interval);
                max
            }
            IntegerKind::Count { capacity, .. } => {
                self.source.count(interval.to_lengths(), capacity) as i64
            }
            IntegerKind::Value(Type::Character) => self.propose_character(interval) as i64,
            IntegerKind::Value(ty) => self.propose_integer_value(ty, interval),
        }
    }

    fn propose_integer_value(&mut self, ty: &Type, interval: Interval) -> i64 {
        if let Strategy::Shaped(shape) = self.source.strategy {
            let (low, high) = default_bounds(ty, interval);
            return shape.pick(self.draft.position(), low, high, &mut self.source.rng);
        }
        let depth = self.draft.depth();
        if depth == 0 && interval.high.is_finite() && self.source.should_take_max() {
            return interval.high.to_i64();
        }
        // The argument of a method is at depth 2: inside a call, which is inside the list of calls.
        let constraints = self.space.constraints;
        let is_method_argument =
            depth == 2 && constraints.method_of_root(self.draft.root()).is_some();
        let role = if depth == 0 || is_method_argument {
            ValueRole::Parameter
        } else {
            ValueRole::Item
        };
        self.source.integer(ty, interval, role)
    }

    /// Proposes a character that the current patterns allow or, if there are none, a character
    /// whose code is in `interval`.
    fn propose_character(&mut self, interval: Interval) -> char {
        let range_from_interval;
        let mut ranges = &self.draft.allowed_characters[..];
        if ranges.is_empty()
            && let Some(first) = character_from_code(interval.low.to_i64())
            && let Some(last) = character_from_code(interval.high.to_i64())
        {
            range_from_interval = [(first, last)];
            ranges = &range_from_interval;
        }
        match self.source.strategy {
            Strategy::Random => self.source.character(ranges),
            Strategy::Shaped(shape) => {
                Alphabet::new(ranges).pick(shape, self.draft.position(), &mut self.source.rng)
            }
        }
    }
}
