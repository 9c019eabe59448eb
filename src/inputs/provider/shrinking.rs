//! Shrinks a failing input in every way that the problem allows.
//!
//! The shrinker in `inputs::shrink` knows only the constraints. This file adds the problem's own
//! programs: its generator is asked for smaller inputs, and its validator checks each candidate.

use std::time::Instant;

use super::InputProvider;
use crate::error::Result;
use crate::inputs::request::{InputRequest, TargetSize};
use crate::inputs::shrink::{AllowedChanges, ShrunkInput, shrink_input};
use crate::model::Value;

/// The problem's own generator is asked for this many small inputs.
const SMALL_REQUESTS: u64 = 300;
/// Those requests start at size 0, and the size goes up by one after this many of them.
const REQUESTS_PER_SIZE: u64 = 20;

impl InputProvider<'_> {
    /// Returns the smallest valid input that was found on which `still_fails` returns true.
    /// `still_fails` must be true for `input`, and `search_seed` is the seed of the search that
    /// found it.
    pub fn shrink(
        &mut self,
        mut input: Vec<Value>,
        search_seed: u64,
        deadline: Instant,
        still_fails: &mut dyn FnMut(&[Value]) -> Result<bool>,
    ) -> Result<ShrunkInput> {
        if self.has_user_generator() {
            for position in 0..SMALL_REQUESTS {
                if Instant::now() >= deadline {
                    break;
                }
                if let Some(other) = self.input(self.small_request(search_seed, position))?
                    && Value::size_of_all(&other) < Value::size_of_all(&input)
                    && still_fails(&other)?
                {
                    input = other;
                }
            }
        }
        let allowed = if self.allows_edits() {
            AllowedChanges::All
        } else {
            AllowedChanges::RemoveTestsOnly
        };
        let validator = &mut self.validator;
        let is_valid_and_fails =
            &mut |input: &[Value]| Ok(validator.accepts(input)? && still_fails(input)?);
        shrink_input(&self.space, input, allowed, deadline, is_valid_and_fails)
    }

    fn small_request(&self, search_seed: u64, position: u64) -> InputRequest {
        // The bits of the seed are inverted so that these inputs differ from those of the search.
        let seed = self.schedule.request(!search_seed, position).seed;
        let size = position / REQUESTS_PER_SIZE;
        InputRequest::new(seed, TargetSize::UpTo(size as usize))
    }
}
