//! Gives a search every valid input, if the problem has only a few.
//!
//! The search may still end before it has tried them all, so their order matters. First come the
//! inputs that a random search would begin with, since those favour the values that reveal bugs.
//! The others follow in a random order. No input comes twice.
//!
//! An input's *position* is its number within the search.

use std::collections::HashMap;
use std::ops::Range;

use fastrand::Rng;

use super::listing::all_inputs;
use super::{InputProvider, UncheckedInput};
use crate::error::Result;
use crate::model::Value;

/// The most inputs that are listed. A solution that is a function can run on this many well within
/// the default time of a search.
const MAX_INPUTS: usize = 50_000;
/// Each input of a stdin/stdout problem starts processes, so fewer inputs fit in that time.
const MAX_INPUTS_FOR_PROGRAM: usize = 12_000;
/// At most this many positions of the random search decide which inputs come first.
const MAX_RANKED_POSITIONS: usize = 2000;

/// All valid inputs of a problem, in the order in which one search tries them.
pub struct EveryInput {
    inputs: Vec<Vec<Value>>,
    /// The first position that the search has not been given yet.
    next_position: usize,
}

impl EveryInput {
    pub fn count(&self) -> usize {
        self.inputs.len()
    }

    pub fn is_finished(&self) -> bool {
        self.next_position == self.inputs.len()
    }

    /// Returns the inputs at these positions. There are none past the last input.
    fn take(&mut self, positions: Range<u64>) -> &[Vec<Value>] {
        let count = self.inputs.len() as u64;
        let end = positions.end.min(count) as usize;
        let start = (positions.start as usize).min(end);
        // A search that leaves out a position has not been given every input.
        if start <= self.next_position {
            self.next_position = self.next_position.max(end);
        }
        &self.inputs[start..end]
    }
}

impl InputProvider<'_> {
    /// Lists and orders all valid inputs. Returns `None` if they cannot be listed, or if some of
    /// them are longer than the user's limit on lengths (`--max-size`).
    pub(super) fn list_every_input(&mut self, seed: u64) -> Option<EveryInput> {
        let max_count = if self.space.interface.is_whole_program() {
            MAX_INPUTS_FOR_PROGRAM
        } else {
            MAX_INPUTS
        };
        let mut inputs = all_inputs(&self.space, max_count)?;
        // With no valid input, the random search is better, because it names the rule to blame.
        if inputs.is_empty() || !inputs.iter().all(|input| self.is_within_limit(input)) {
            return None;
        }
        let ranks = self.first_random_positions(seed, inputs.len().min(MAX_RANKED_POSITIONS));
        Rng::with_seed(seed).shuffle(&mut inputs);
        // The sort is stable, so the inputs that have no rank come last and stay in their random
        // order.
        inputs.sort_by_cached_key(|input| {
            let rank = ranks.get(&Value::fingerprint_of_all(input));
            rank.copied().unwrap_or(u64::MAX)
        });
        Some(EveryInput {
            inputs,
            next_position: 0,
        })
    }

    /// Returns the inputs at these positions that the validator accepts.
    pub(super) fn take_listed(&mut self, positions: Range<u64>) -> Result<Vec<Vec<Value>>> {
        let mut unchecked = Vec::new();
        if let Some(every_input) = &mut self.every_input {
            for input in every_input.take(positions) {
                unchecked.push(UncheckedInput {
                    input: input.clone(),
                    is_repeat: false,
                });
            }
        }
        let request_count = unchecked.len() as u64;
        self.keep_valid(unchecked, request_count)
    }

    /// Makes the first `count` inputs of a random search. Returns the fingerprint of each, with the
    /// position at which it first came up.
    fn first_random_positions(&mut self, seed: u64, count: usize) -> HashMap<u64, u64> {
        let mut positions = HashMap::new();
        for position in 0..count as u64 {
            if self.is_past_deadline() {
                break;
            }
            if let Some(input) = self.make_input(self.scheduled_request(seed, position)) {
                let fingerprint = Value::fingerprint_of_all(&input);
                positions.entry(fingerprint).or_insert(position);
            }
        }
        positions
    }
}
