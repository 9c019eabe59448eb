//! Draws the *profile* of a generated test: the random settings that say what kind of values that
//! test favours. One test may get numbers near zero and many repeats, and the next one may get
//! numbers at their bounds.
//!
//! A *test* is one set of arguments. An input holds one test, or several in a `multiTest` problem.

use fastrand::Rng;

use crate::inputs::random::{choose, one_in};
use crate::inputs::request::TargetSize;

/// The numbers of a tiny input are at most this far from zero.
const MAX_TINY_NUMBER: i64 = 3;
/// The number of earlier values of each type that a later value can be derived from.
const MAX_REMEMBERED: usize = 64;

/// How numbers are spread over the range that they may have.
#[derive(Clone, Copy)]
pub enum Distribution {
    /// Numbers are at most this far from the allowed number that is nearest to zero.
    NearZero(i64),
    /// Numbers are at a bound, next to a bound, or as near to zero as they can be.
    Bounds,
    Uniform,
    /// All magnitudes are about equally likely: a number of 3 bits is as likely as one of 30 bits.
    Logarithmic,
}

impl Distribution {
    pub fn random(rng: &mut Rng) -> Self {
        let distributions = [
            Self::NearZero(2),
            Self::NearZero(5),
            Self::NearZero(20),
            Self::NearZero(150),
            Self::Bounds,
            Self::Uniform,
            Self::Logarithmic,
        ];
        choose(rng, &distributions)
    }
}

/// What kind of values one test favours, and the values that the test has had so far.
pub struct Profile {
    /// The distribution of all numbers. If this is `None`, a distribution is drawn for each number.
    pub distribution: Option<Distribution>,
    /// The probability that an item of a list is derived from an earlier value.
    pub reuse_chance: f64,
    /// The number of different characters that are taken from each character class.
    pub max_alphabet_size: usize,
    /// The favoured member of a set of allowed values, as in `x in [0, 1]`, as an index modulo the
    /// size of the set. Favouring one member makes a grid of 0 and 1 sparse or dense.
    pub favoured_member: usize,
    /// The probability that the favoured member is taken in place of a random one.
    pub favoured_member_chance: f64,
    pub earlier_numbers: Vec<i64>,
    pub earlier_texts: Vec<String>,
}

impl Profile {
    /// Draws a profile for a test of this size.
    pub fn for_size(size: TargetSize, rng: &mut Rng) -> Self {
        match size {
            TargetSize::Tiny(_) => {
                Self::with_distribution(Some(Distribution::NearZero(MAX_TINY_NUMBER)), rng)
            }
            _ => Self::random(rng),
        }
    }

    /// Draws a profile whose numbers may be of any size.
    pub fn random(rng: &mut Rng) -> Self {
        let distribution = if one_in(rng, 4) {
            None
        } else {
            Some(Distribution::random(rng))
        };
        Self::with_distribution(distribution, rng)
    }

    fn with_distribution(distribution: Option<Distribution>, rng: &mut Rng) -> Self {
        Self {
            distribution,
            reuse_chance: choose(rng, &[0.0, 0.0, 0.2, 0.6]),
            max_alphabet_size: choose(rng, &[1, 2, 2, 3, usize::MAX, usize::MAX]),
            favoured_member: rng.usize(..1 << 16),
            favoured_member_chance: choose(rng, &[0.0, 0.0, 0.5, 0.85]),
            earlier_numbers: Vec::new(),
            earlier_texts: Vec::new(),
        }
    }

    /// Turns off the settings that make values repeat.
    pub fn spread_evenly(&mut self) {
        self.distribution = Some(Distribution::Uniform);
        self.reuse_chance = 0.0;
        self.max_alphabet_size = usize::MAX;
    }
}

/// Adds `value` to a list of earlier values. If the list is full, the value replaces a random one.
#[inline]
pub fn remember<T>(earlier: &mut Vec<T>, value: T, rng: &mut Rng) {
    if earlier.len() < MAX_REMEMBERED {
        earlier.push(value);
    } else {
        earlier[rng.usize(..MAX_REMEMBERED)] = value;
    }
}
