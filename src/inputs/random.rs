//! Helper functions for common random choices.

use fastrand::Rng;

/// Returns one of `choices`, which must not be empty. A choice that is listed twice is twice as
/// likely.
#[inline]
pub fn choose<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// Returns true with a probability of 1 in `times`.
pub fn one_in(rng: &mut Rng, times: usize) -> bool {
    rng.usize(..times) == 0
}

/// Returns `number` half of the time, and otherwise a number that is one or two away from it.
pub fn near(rng: &mut Rng, number: i64) -> i64 {
    number.saturating_add(choose(rng, &[0, 0, 0, 0, 0, 0, -1, -1, 1, 1, -2, 2]))
}

/// Returns a seed for one input. The seed may be passed to a user's generator, so it fits the
/// signed 32-bit integer of any language.
pub fn input_seed(rng: &mut Rng) -> u64 {
    rng.u64(..1 << 31)
}
