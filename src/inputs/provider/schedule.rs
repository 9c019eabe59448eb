//! Decides how large each input of a search for a failure is, and where it comes from.
//!
//! A search starts with tiny inputs, which find the simplest bugs and need no shrinking. After
//! those, most inputs are small, a good share has a medium size, larger ones are rarer, and an input
//! of the largest size comes at regular intervals.
//!
//! A *request* is the seed, the target size and the origin of one input, and its *position* is its
//! number within the search. A request depends only on its position and on the seed of the search,
//! so the inputs are the same however they are split into batches.

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::inputs::random::{choose, input_seed, one_in};
use crate::inputs::request::{InputRequest, Origin, TargetSize};
use crate::workspace::Suite;

/// The number of tiny inputs for a problem whose solution is a function or a class.
const TINY_INPUTS: u64 = 120;
/// Each input of a stdin/stdout problem starts several processes, so such a problem gets fewer tiny
/// inputs.
const TINY_INPUTS_FOR_PROGRAM: u64 = 36;
/// The problem's own generator adds one more process for each input, so there are fewer still.
const TINY_INPUTS_FOR_PROGRAM_WITH_GENERATOR: u64 = 12;
/// The tiny inputs grow in this many steps.
const TINY_STEPS: u64 = 4;
/// The first tiny inputs have the minimum lengths. They are one in this many of all tiny inputs.
const TINY_INPUTS_PER_MINIMAL_INPUT: u64 = 24;
/// The smallest target length of a small input. Half of the targets are less than twice this.
const MIN_SMALL_TARGET: f64 = 4.0;
/// One in this many inputs that would be small has a medium size instead. Many bugs need dozens of
/// items, such as a sum that is not reduced modulo a prime, and such inputs still run quickly.
const INPUTS_PER_MEDIUM_INPUT: usize = 5;
const MIN_MEDIUM_TARGET: f64 = 10.0;
const MAX_MEDIUM_TARGET: f64 = 200.0;
/// A target length is at most the position divided by this. A search among slow solutions gets few
/// inputs, and one early long input could take most of its time.
const POSITIONS_PER_TARGET_STEP: u64 = 3;
/// The origins of small and medium inputs. An origin that is listed twice is twice as likely.
const ORIGINS: [Origin; 6] = [
    Origin::New,
    Origin::New,
    Origin::New,
    Origin::Related,
    Origin::Related,
    Origin::StoredCase,
];
/// One in this many positions takes the next of the problem's smallest inputs, while they last.
const POSITIONS_PER_SMALLEST_INPUT: u64 = 5;

/// The sizes of the inputs of a search, by position.
pub struct Schedule {
    tiny_count: u64,
    /// After the tiny inputs, each position that is a multiple of this gets a large input.
    large_period: u64,
}

impl Schedule {
    /// Returns the schedule for a problem whose largest input has about `max_values` values.
    pub fn new(suite: &Suite, max_values: usize) -> Self {
        // Large inputs are slow, so the larger they are, the more rarely they come.
        let max_values = max_values as u64;
        if !suite.problem.interface.is_whole_program() {
            Self {
                tiny_count: TINY_INPUTS,
                large_period: (max_values / 20).clamp(40, 2000),
            }
        } else if suite.helpers.generator.is_none() {
            Self {
                tiny_count: TINY_INPUTS_FOR_PROGRAM,
                large_period: (max_values / 1000).clamp(50, 500),
            }
        } else {
            Self {
                tiny_count: TINY_INPUTS_FOR_PROGRAM_WITH_GENERATOR,
                large_period: 2 * TINY_INPUTS_FOR_PROGRAM_WITH_GENERATOR,
            }
        }
    }

    /// Returns the request at a position of the search with this seed. Positions count from 0.
    pub fn request(&self, search_seed: u64, position: u64) -> InputRequest {
        let mut rng = Rng::with_seed(xxh3_64_with_seed(&position.to_le_bytes(), search_seed));
        let mut origin = Origin::New;
        let size = if position < self.tiny_count {
            self.tiny_size(position)
        } else if position.is_multiple_of(self.large_period) {
            TargetSize::MostlyMax
        } else {
            origin = choose(&mut rng, &ORIGINS);
            let max_target = usize::try_from(position / POSITIONS_PER_TARGET_STEP);
            TargetSize::UpTo(random_target(&mut rng).min(max_target.unwrap_or(usize::MAX)))
        };
        InputRequest {
            seed: input_seed(&mut rng),
            size,
            origin,
            is_replaceable: true,
        }
    }

    /// Returns which of the problem's smallest inputs is due at a position, if it has that many.
    /// Returns `None` for a position that is not reserved for them.
    pub fn smallest_input_index(&self, position: u64) -> Option<usize> {
        let is_last_of_group = (position + 1).is_multiple_of(POSITIONS_PER_SMALLEST_INPUT);
        if !is_last_of_group || position.is_multiple_of(self.large_period) {
            return None;
        }
        usize::try_from(position / POSITIONS_PER_SMALLEST_INPUT).ok()
    }

    pub fn first_large_position(&self) -> u64 {
        self.tiny_count.next_multiple_of(self.large_period)
    }

    fn tiny_size(&self, position: u64) -> TargetSize {
        if position < self.tiny_count.div_ceil(TINY_INPUTS_PER_MINIMAL_INPUT) {
            return TargetSize::Tiny(0);
        }
        let step = TINY_STEPS * position / self.tiny_count;
        TargetSize::Tiny(1 + step as usize)
    }
}

/// Draws the target length of a small or a medium input.
fn random_target(rng: &mut Rng) -> usize {
    let target = if one_in(rng, INPUTS_PER_MEDIUM_INPUT) {
        // A target from 10 to 20 is as likely as one from 100 to 200.
        MIN_MEDIUM_TARGET * (MAX_MEDIUM_TARGET / MIN_MEDIUM_TARGET).powf(rng.f64())
    } else {
        // The chance that the target is above a length L is proportional to 1 / L.
        MIN_SMALL_TARGET / (1.0 - rng.f64())
    };
    target as usize
}
