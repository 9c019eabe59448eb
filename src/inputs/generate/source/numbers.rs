//! Proposes numbers of the kinds that break code: those of the distributions in
//! `distribution.rs`, and numbers that are equal or close to earlier ones.
//!
//! The *profile* holds the random settings that say which kind of numbers the current input
//! favours.

use super::distribution::{Distribution, around};
use super::profile::{MAX_REMEMBERED, Sharing, remember};
use super::{ValueRole, ValueSource};
use crate::constraints::Interval;
use crate::inputs::random::choose;
use crate::model::{Type, Value};

/// If a number has no lower or no upper bound, it goes at most this far in that direction, counted
/// from the allowed number that is nearest to zero.
const DEFAULT_DISTANCE: i64 = 1000;

impl ValueSource {
    /// Proposes a whole number of type `ty` within `interval`.
    pub fn integer(&mut self, ty: &Type, interval: Interval, role: ValueRole) -> i64 {
        let (low, high) = default_bounds(ty, interval);
        let distribution = match role {
            ValueRole::Parameter => self.distribution_for_argument(),
            ValueRole::Item => self.profile.distribution,
        };
        self.integer_between(low, high, role, distribution)
    }

    /// Proposes the items of a list of whole numbers. `repeat_chance` is the probability that an
    /// item equals the item before it. Returns `None` if `interval` has no number of type `ty`.
    pub fn integer_list(
        &mut self,
        ty: &Type,
        interval: Interval,
        length: usize,
        repeat_chance: f64,
    ) -> Option<Vec<Value>> {
        let (type_min, type_max) = ty.range();
        let allowed = interval.intersection(Interval::new(type_min, type_max));
        if length > 0 && allowed.is_empty() {
            return None;
        }
        let (low, high) = default_bounds(ty, interval);
        let distribution = self.distribution_for_argument();
        let mut items = Vec::with_capacity(length);
        let mut number = 0;
        for index in 0..length {
            if !self.should_repeat(index, repeat_chance) {
                number = self.integer_between(low, high, ValueRole::Item, distribution);
            }
            items.push(Value::Int(number));
        }
        Some(items)
    }

    /// Draws the probability that an item of a list equals the item before it. Most lists get
    /// no such runs of equal items.
    pub fn repeat_chance(&mut self) -> f64 {
        choose(
            &mut self.rng,
            &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.3, 0.3, 0.8, 1.0],
        )
    }

    /// Decides whether the item at `index` equals the item before it.
    pub fn should_repeat(&mut self, index: usize, repeat_chance: f64) -> bool {
        index > 0 && repeat_chance > 0.0 && self.rng.f64() < repeat_chance
    }

    /// Records a number, so that later numbers can be derived from it.
    pub fn remember_number(&mut self, number: i64) {
        remember(&mut self.profile.earlier_numbers, number, &mut self.rng);
    }

    /// Proposes a number from `low` to `high` that is at most `distance` from the allowed number
    /// nearest to zero.
    pub fn integer_near_zero(&mut self, low: i64, high: i64, distance: i64) -> i64 {
        around(0, distance, low, high, &mut self.rng)
    }

    /// Fills the pool, which holds the numbers that are still to be tried, with all numbers from
    /// `low` to `high`, in a random order.
    pub fn refill_pool(&mut self, low: i64, high: i64) {
        self.pool = (low..=high).collect();
        self.rng.shuffle(&mut self.pool);
    }

    /// Takes the next number out of the pool. Returns `None` if the pool is empty.
    pub fn take_from_pool(&mut self) -> Option<i64> {
        self.pool.pop()
    }

    /// Proposes a floating-point number within `interval`. Whole numbers and halves are favoured.
    pub fn double(&mut self, interval: Interval) -> f64 {
        let (low, high) = default_real_bounds(interval);
        let random_fraction = self.rng.f64();
        // `Some` is a fraction to add to a whole number. `None` takes any point of the interval.
        let fractions = [None, Some(0.0), Some(0.5), Some(random_fraction)];
        let number = match choose(&mut self.rng, &fractions) {
            Some(fraction) => {
                let distribution = self.distribution_for_argument();
                let whole = self.new_integer(low.floor() as i64, high.ceil() as i64, distribution);
                whole as f64 + fraction
            }
            None => low * (1.0 - random_fraction) + high * random_fraction,
        };
        number.clamp(low, high)
    }

    /// Returns the distribution for a parameter, or for all the items of one list.
    fn distribution_for_argument(&mut self) -> Distribution {
        match self.profile.sharing {
            Sharing::EachArgument => Distribution::random(&mut self.rng),
            Sharing::EachArgumentAtABound => Distribution::random_extreme(&mut self.rng),
            Sharing::WholeTest | Sharing::EachNumber => self.profile.distribution,
        }
    }

    #[inline]
    fn integer_between(
        &mut self,
        low: i64,
        high: i64,
        role: ValueRole,
        distribution: Distribution,
    ) -> i64 {
        let number = match self.derived_integer(role) {
            Some(number) if (low..=high).contains(&number) => number,
            _ => self.new_integer(low, high, distribution),
        };
        self.remember_number(number);
        number
    }

    /// Sometimes returns an earlier number, that number plus or minus one, its negation, or the sum
    /// of two earlier numbers. `None` means that a new number is needed.
    fn derived_integer(&mut self, role: ValueRole) -> Option<i64> {
        if self.profile.earlier_numbers.is_empty() || !self.should_reuse(role) {
            return None;
        }
        let first = choose(&mut self.rng, &self.profile.earlier_numbers);
        let second = choose(&mut self.rng, &self.profile.earlier_numbers);
        match self.rng.usize(..8) {
            0 => first.checked_add(1),
            1 => first.checked_sub(1),
            2 => first.checked_neg(),
            3 => first.checked_add(second),
            _ => Some(first),
        }
    }

    /// Draws a number from `low` to `high`. It follows `distribution`, unless the profile gives each
    /// number a distribution of its own.
    #[inline]
    fn new_integer(&mut self, low: i64, high: i64, mut distribution: Distribution) -> i64 {
        if self.profile.sharing == Sharing::EachNumber {
            distribution = Distribution::random(&mut self.rng);
        }
        if !matches!(
            distribution,
            Distribution::Notable | Distribution::AllOfKind(_)
        ) {
            return distribution.draw(low, high, &self.constants, &mut self.rng);
        }
        // Finding a prime is slow, so a long list uses its first notable numbers again.
        let notable_numbers = &mut self.profile.notable_numbers;
        if notable_numbers.len() < MAX_REMEMBERED {
            let number = distribution.draw(low, high, &self.constants, &mut self.rng);
            notable_numbers.push(number);
            return number;
        }
        match choose(&mut self.rng, notable_numbers) {
            number if (low..=high).contains(&number) => number,
            _ => self.rng.i64(low..=high),
        }
    }
}

/// Returns the smallest and the largest whole number of type `ty` to draw from `interval`. An
/// infinite end is replaced by a number that is [`DEFAULT_DISTANCE`] away from the allowed number
/// nearest to zero.
pub fn default_bounds(ty: &Type, interval: Interval) -> (i64, i64) {
    let (type_min, type_max) = ty.range();
    let mut low = interval.low.to_i64().clamp(type_min, type_max);
    let mut high = interval.high.to_i64().clamp(low, type_max);
    let nearest_to_zero = 0.clamp(low, high);
    if !interval.low.is_finite() {
        low = low.max(nearest_to_zero.saturating_sub(DEFAULT_DISTANCE));
    }
    if !interval.high.is_finite() {
        high = high.min(nearest_to_zero.saturating_add(DEFAULT_DISTANCE));
    }
    (low, high)
}

/// Does the same as [`default_bounds`] for floating-point numbers.
fn default_real_bounds(interval: Interval) -> (f64, f64) {
    let distance = DEFAULT_DISTANCE as f64;
    let min = interval.low.to_f64();
    let max = interval.high.to_f64();
    match (interval.low.is_finite(), interval.high.is_finite()) {
        (true, true) => (min, max.max(min)),
        (true, false) => (min, min.max(0.0) + distance),
        (false, true) => (max.min(0.0) - distance, max),
        (false, false) => (-distance, distance),
    }
}
