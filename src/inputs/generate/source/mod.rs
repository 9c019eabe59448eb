//! The source of the values that the generator tries.
//!
//! A [`ValueSource`] proposes lengths, numbers and strings within the bounds that it is given. It
//! does not know the constraints, so the generator checks everything that it proposes.
//!
//! A bug that needs all values to be small, or all to be huge, is seldom hit by an even mix of
//! values. So the source draws a random *profile* for each test, which says what kind of values
//! that test favours: for example numbers near their bounds, strings of two letters, and many
//! repeats. This technique is known as swarm testing.
//!
//! A *test* is one set of arguments. An input holds one test, or several in a `multiTest` problem.

mod distribution;
mod lengths;
mod letters;
mod notable;
mod numbers;
mod profile;
mod shaped;
mod text;

use std::sync::Arc;

use fastrand::Rng;

pub use self::numbers::default_bounds;
use self::profile::Profile;
use crate::inputs::constants::Constants;
use crate::inputs::random::one_in;
use crate::inputs::request::TargetSize;
use crate::inputs::shape::{InputShape, PartShapes};

/// When a large input fails again and again, each further try has lengths this many times smaller.
const LENGTH_DIVISOR_AFTER_FAILURE: usize = 8;

/// How the values of a test are chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    /// Values are drawn by chance, following the profile.
    Random,
    /// Values follow a shape, such as "sorted", wherever the constraints accept what the shape
    /// picks.
    Shaped(InputShape),
}

/// Whether a value is a whole argument, or only a part of one.
#[derive(Clone, Copy)]
pub enum ValueRole {
    /// The value is a whole argument, such as a `target`.
    Parameter,
    /// The value is an item of a list.
    Item,
}

/// Proposes values for one input. The same seed always gives the same proposals.
pub struct ValueSource {
    pub rng: Rng,
    pub strategy: Strategy,
    part_shapes: PartShapes,
    profile: Profile,
    /// The numbers and the strings in the source of the solutions.
    constants: Arc<Constants>,
    size: TargetSize,
    /// The user's limit on lengths (`--max-size`). It is exceeded if a constraint needs a longer
    /// list.
    max_length: usize,
    /// Whether all lists at one depth get the same length, as in a grid or in parallel arrays.
    shares_lengths: bool,
    /// The shared length at each depth, once a list at that depth has been given one.
    length_by_depth: Vec<Option<usize>>,
    /// The numbers of a narrow interval that have not been proposed yet, in a random order.
    pool: Vec<i64>,
}

impl ValueSource {
    /// Returns a source of random values. `max_length` is the user's limit on lengths.
    pub fn random(mut rng: Rng, size: TargetSize, max_length: usize) -> Self {
        let shares_lengths = !one_in(&mut rng, 3);
        let profile = Profile::for_size(size, &mut rng);
        Self {
            rng,
            strategy: Strategy::Random,
            part_shapes: PartShapes::default(),
            profile,
            constants: Arc::default(),
            size,
            max_length,
            shares_lengths,
            length_by_depth: Vec::new(),
            pool: Vec::new(),
        }
    }

    /// Returns a source of values that follow `shape`, for an input of the largest size.
    pub fn shaped(rng: Rng, shape: InputShape) -> Self {
        let mut source = Self::random(rng, TargetSize::Max, usize::MAX);
        source.strategy = Strategy::Shaped(shape);
        source.spread_evenly();
        source
    }

    /// Makes the source favour these constants of the solutions, among its other values.
    pub fn with_constants(mut self, constants: &Arc<Constants>) -> Self {
        self.constants = Arc::clone(constants);
        self
    }

    pub fn size(&self) -> TargetSize {
        self.size
    }

    pub fn max_length(&self) -> usize {
        self.max_length
    }

    pub fn is_shaped(&self) -> bool {
        matches!(self.strategy, Strategy::Shaped(_))
    }

    /// Changes the profile so that values are unlikely to repeat.
    pub fn spread_evenly(&mut self) {
        self.profile.spread_evenly();
    }

    pub fn stop_sharing_lengths(&mut self) {
        self.shares_lengths = false;
    }

    /// Prepares for another try after the generator failed to make a test. The next try has a new
    /// profile, and more freedom in its lengths.
    pub fn loosen(&mut self) {
        self.shares_lengths = false;
        self.rng = self.rng.fork();
        self.profile = Profile::random(&mut self.rng);
        self.size = match self.size {
            TargetSize::Tiny(extra) | TargetSize::UpTo(extra) => TargetSize::UpTo(extra + 1),
            TargetSize::About(length) => TargetSize::About(length),
            TargetSize::MostlyMax | TargetSize::Max => TargetSize::MostlyMax,
        };
    }

    /// Lowers the limit on lengths to a fraction of what it was. If the limit is above
    /// `max_values`, the size of the largest input, the fraction is taken of `max_values`.
    pub fn shorten(&mut self, max_values: usize) {
        self.max_length = self.max_length.min(max_values) / LENGTH_DIVISOR_AFTER_FAILURE;
    }

    /// Prepares for the next test of the same input, with a new profile. It restores `size` and
    /// `max_length`, which undoes the effects of [`Self::loosen`] and [`Self::shorten`].
    pub fn start_next_test(&mut self, size: TargetSize, max_length: usize) {
        self.size = size;
        self.max_length = max_length;
        self.shares_lengths = self.rng.bool();
        self.length_by_depth.clear();
        self.rng = self.rng.fork();
        self.profile = Profile::for_size(size, &mut self.rng);
    }

    /// Returns which member of a set of allowed values to take, as an index modulo the size of
    /// the set. `None` means that all members are equally likely this time.
    pub fn favoured_member(&mut self) -> Option<usize> {
        let chance = self.profile.favoured_member_chance;
        if chance > 0.0 && self.rng.f64() < chance {
            Some(self.profile.favoured_member)
        } else {
            None
        }
    }

    /// Decides whether the next value is derived from an earlier one.
    fn should_reuse(&mut self, role: ValueRole) -> bool {
        let chance = match role {
            ValueRole::Parameter => self.profile.parameter_reuse_chance,
            ValueRole::Item => self.profile.reuse_chance,
        };
        self.rng.f64() < chance
    }
}
