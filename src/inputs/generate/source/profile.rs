//! Draws the *profile* of a generated test: the random settings that say what kind of values that
//! test favours. One test may get numbers near zero and many repeats, and the next one may get
//! numbers at their bounds.
//!
//! A *test* is one set of arguments. An input holds one test, or several in a `multiTest` problem.

use fastrand::Rng;

use super::distribution::Distribution;
use super::letters::Letters;
use crate::inputs::random::{choose, one_in};
use crate::inputs::request::TargetSize;

/// The numbers of a tiny input are at most this far from zero.
const MAX_TINY_NUMBER: i64 = 3;
/// One in this many small tests has each argument at one of its bounds.
const TESTS_PER_TEST_AT_BOUNDS: usize = 14;
/// The number of earlier values of each type that a later value can be derived from.
pub const MAX_REMEMBERED: usize = 64;

/// Which numbers of a test share one distribution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    /// All numbers have the profile's distribution.
    WholeTest,
    /// Each parameter and each list of numbers draws a distribution of its own. A test can then have
    /// a huge `k` beside small items, or the other way round.
    EachArgument,
    /// Each parameter and each list of numbers is wholly at one of its bounds. Only such a test
    /// gives the largest possible answer, which may exceed the number that a solution uses as
    /// "infinity".
    EachArgumentAtABound,
    /// Each number draws a distribution of its own.
    EachNumber,
}

/// What kind of values one test favours, and the values that the test has had so far.
pub struct Profile {
    pub distribution: Distribution,
    pub sharing: Sharing,
    /// The probability that an item of a list is derived from an earlier value.
    pub reuse_chance: f64,
    /// The same for a parameter. A parameter such as a target is most interesting when it is related
    /// to the items, so this is usually higher.
    pub parameter_reuse_chance: f64,
    pub letters: Letters,
    /// The probability that a string is put together from the strings in the solutions' source.
    pub word_chance: f64,
    /// The favoured member of a set of allowed values, as in `x in [0, 1]`, as an index modulo the
    /// size of the set. Favouring one member makes a grid of 0 and 1 sparse or dense.
    pub favoured_member: usize,
    /// The probability that the favoured member is taken in place of a random one.
    pub favoured_member_chance: f64,
    pub earlier_numbers: Vec<i64>,
    pub earlier_texts: Vec<String>,
    /// The first numbers that were drawn as notable ones, such as primes or powers.
    pub notable_numbers: Vec<i64>,
    /// The characters for [`Letters::OfWord`], once they have been looked up.
    pub word_letters: Option<Vec<char>>,
    /// The greatest length or count so far.
    pub longest: usize,
}

impl Profile {
    /// Draws a profile for a test of this size.
    pub fn for_size(size: TargetSize, rng: &mut Rng) -> Self {
        let mut profile = Self::random(rng);
        match size {
            TargetSize::Tiny(_) => {
                profile.distribution = Distribution::NearZero(MAX_TINY_NUMBER);
                profile.sharing = Sharing::WholeTest;
                profile.letters = Letters::Ends(choose(rng, &[1, 2, 2, 3]));
            }
            // A search has time for few large inputs, so most of them get the numbers that matter
            // at that size: the largest ones, or many different ones.
            TargetSize::MostlyMax => match rng.usize(..3) {
                0 => profile.go_to_bounds(rng),
                1 => profile.spread_evenly(),
                _ => {}
            },
            TargetSize::UpTo(_) if one_in(rng, TESTS_PER_TEST_AT_BOUNDS) => {
                profile.go_to_bounds(rng);
            }
            _ => {}
        }
        profile
    }

    /// Draws a profile whose numbers may be of any size.
    pub fn random(rng: &mut Rng) -> Self {
        use Sharing::{EachArgument, EachNumber, WholeTest};

        let sharings = [
            WholeTest,
            WholeTest,
            WholeTest,
            EachArgument,
            EachArgument,
            EachNumber,
        ];
        Self {
            distribution: Distribution::random(rng),
            sharing: choose(rng, &sharings),
            reuse_chance: choose(rng, &[0.0, 0.0, 0.2, 0.6]),
            parameter_reuse_chance: choose(rng, &[0.0, 0.4, 0.6]),
            letters: Letters::random(rng),
            word_chance: if one_in(rng, 6) { 0.7 } else { 0.0 },
            favoured_member: rng.usize(..1 << 16),
            favoured_member_chance: choose(rng, &[0.0, 0.0, 0.0, 0.5, 0.85]),
            earlier_numbers: Vec::new(),
            earlier_texts: Vec::new(),
            notable_numbers: Vec::new(),
            word_letters: None,
            longest: 0,
        }
    }

    /// Puts each argument wholly at one of its bounds.
    fn go_to_bounds(&mut self, rng: &mut Rng) {
        self.distribution = Distribution::random_extreme(rng);
        self.sharing = Sharing::EachArgumentAtABound;
        self.reuse_chance = 0.0;
        self.parameter_reuse_chance = 0.0;
    }

    /// Turns off the settings that make values repeat.
    pub fn spread_evenly(&mut self) {
        self.distribution = Distribution::Uniform;
        self.sharing = Sharing::WholeTest;
        self.reuse_chance = 0.0;
        self.parameter_reuse_chance = 0.0;
        self.letters = Letters::All;
        self.word_chance = 0.0;
        self.favoured_member_chance = 0.0;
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
