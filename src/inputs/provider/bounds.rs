//! Makes an input in which one chosen size is at its bound.
//!
//! A *size* is a length or a count, such as `nums.length`. Its *bound* is the greatest value that
//! it has in a valid input of at most about a million values. Sizes can limit each other, as in
//! `n * m <= 10^5`, so a problem may need one such input for each size.

#[cfg(test)]
mod tests;

use std::time::Instant;

use fastrand::Rng;

use super::InputProvider;
use crate::error::Result;
use crate::inputs::generate::{Generator, ValueSource};
use crate::inputs::random::input_seed;
use crate::inputs::request::{InputRequest, TargetSize};
use crate::inputs::shape::InputShape;
use crate::inputs::space::{InputSpace, ReachedSizes, UnreachedSize};
use crate::model::Value;

/// The number of tries at one input. Each try can take a large part of a second.
const MAX_TRIES: usize = 6;

impl<'a> InputProvider<'a> {
    /// Returns the analysis of the problem's constraints.
    pub fn space(&self) -> &InputSpace<'a> {
        &self.space
    }

    /// Returns a valid input in which `size` is at its bound, and the other sizes are as large as
    /// is then allowed. Returns `None` if no such input was found before the deadline, or if the
    /// bound is above the user's limit on lengths.
    pub fn input_at_bound(
        &mut self,
        size: &UnreachedSize,
        seed: u64,
    ) -> Result<Option<Vec<Value>>> {
        let mut rng = Rng::with_seed(seed);
        for earlier_tries in 0..MAX_TRIES {
            if self.is_past_deadline() {
                break;
            }
            let seed = input_seed(&mut rng);
            let input = if self.has_user_generator() {
                // The problem's generator can only be asked for its largest input.
                self.input(InputRequest::new(seed, TargetSize::Max))?
            } else {
                let input = self.bound_request(size).generate(seed, earlier_tries);
                self.validate_and_count(input)?
            };
            if let Some(input) = input
                && self.bound_request(size).is_met_by(&input)
            {
                return Ok(Some(input));
            }
        }
        Ok(None)
    }

    fn bound_request<'r>(&'r self, size: &'r UnreachedSize) -> BoundRequest<'r> {
        BoundRequest {
            space: &self.space,
            size,
            max_length: self.max_length,
            deadline: self.deadline,
        }
    }
}

/// A request for an input that has one size at its bound.
struct BoundRequest<'r> {
    space: &'r InputSpace<'r>,
    size: &'r UnreachedSize,
    /// The user's limit on lengths (`--max-size`).
    max_length: usize,
    deadline: Option<Instant>,
}

impl BoundRequest<'_> {
    /// Makes one try with the built-in generator.
    fn generate(&self, seed: u64, earlier_tries: usize) -> Option<Vec<Value>> {
        let target = self
            .space
            .size_target(&self.size.name, self.size.bound, self.max_length)?;
        let source = self.source(Rng::with_seed(seed), earlier_tries);
        Generator::new(self.space, source, self.deadline).new_input_for(target)
    }

    /// Returns the source of the values for one try. After a failure, the values are spread evenly,
    /// because such values seldom break a rule against repeats. The later tries also leave some of
    /// the other sizes below their maximums.
    fn source(&self, rng: Rng, earlier_tries: usize) -> ValueSource {
        // Only a shaped source takes the number of method calls from the target.
        if self.space.interface.class().is_some() && self.max_length == usize::MAX {
            return ValueSource::shaped(rng, InputShape::Random);
        }
        let size = if earlier_tries < MAX_TRIES / 2 {
            TargetSize::Max
        } else {
            TargetSize::MostlyMax
        };
        let mut source = ValueSource::random(rng, size, self.max_length);
        if earlier_tries > 0 {
            source.spread_evenly();
        }
        source
    }

    fn is_met_by(&self, input: &[Value]) -> bool {
        let mut reached = ReachedSizes::default();
        self.space.record_sizes(input, &mut reached);
        reached.get(&self.size.name) >= self.size.bound
    }
}
