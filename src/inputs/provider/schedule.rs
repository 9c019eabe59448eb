//! Decides how large each input of a search for a failure is.
//!
//! A search starts with tiny inputs, which find the simplest bugs and need no shrinking. After
//! those, most inputs are small, larger ones are rarer, and an input of the largest size comes at
//! regular intervals. A *request* is the seed and the target size of one input, and its *position*
//! is its number within the search. A request depends only on its position and on the seed of the
//! search, so the inputs are the same however they are split into batches.

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::inputs::random::{input_seed, one_in};
use crate::inputs::request::{InputRequest, TargetSize};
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
/// On average, one of this many small inputs is an edit of a stored case.
const SMALL_INPUTS_PER_VARIATION: usize = 4;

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
        let mut is_variation = false;
        let size = if position < self.tiny_count {
            self.tiny_size(position)
        } else if position.is_multiple_of(self.large_period) {
            TargetSize::MostlyMax
        } else {
            // The chance that the target is above a length L is proportional to 1 / L.
            let target = MIN_SMALL_TARGET / (1.0 - rng.f64());
            is_variation = one_in(&mut rng, SMALL_INPUTS_PER_VARIATION);
            TargetSize::UpTo(target as usize)
        };
        InputRequest {
            seed: input_seed(&mut rng),
            size,
            is_variation,
        }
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
