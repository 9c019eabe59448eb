//! Chooses the inputs of a search for the input on which a solution is slowest.
//!
//! The first input is a new one of the largest size, because a slow solution might leave no time
//! for a second input. The largest stored cases follow. After those, two inputs in three are edits
//! of the slowest input so far, and the rest are new large inputs.

use fastrand::Rng;

use super::InputProvider;
use crate::error::Result;
use crate::inputs::random::{input_seed, one_in};
use crate::inputs::request::{InputRequest, TargetSize};
use crate::model::Value;
use crate::workspace::Case;

/// The number of stored cases that are tried.
const MAX_STORED_CASES: usize = 20;

/// A series of large inputs.
pub struct LargeInputs<'a> {
    rng: Rng,
    /// The stored cases that are still to be tried, with the largest last.
    stored_cases: Vec<&'a Case>,
    request_count: u64,
    has_made_largest: bool,
}

impl<'a> LargeInputs<'a> {
    pub fn new(provider: &mut InputProvider<'a>, seed: u64) -> Result<Self> {
        Ok(Self {
            rng: Rng::with_seed(seed),
            stored_cases: largest_stored_cases(provider)?,
            request_count: 0,
            has_made_largest: false,
        })
    }

    /// Returns how often [`Self::next`] has been called.
    pub fn request_count(&self) -> u64 {
        self.request_count
    }

    /// Returns whether a new input with every length at its maximum has been made.
    pub fn has_made_largest(&self) -> bool {
        self.has_made_largest
    }

    /// Returns the next input, or `None` if this try gave no valid one. `slowest` is the slowest
    /// input so far.
    pub fn next(
        &mut self,
        provider: &mut InputProvider,
        slowest: Option<&[Value]>,
    ) -> Result<Option<Vec<Value>>> {
        let is_first = self.request_count == 0;
        self.request_count += 1;
        let size = if is_first || self.rng.bool() {
            TargetSize::Max
        } else {
            TargetSize::MostlyMax
        };
        let request = InputRequest::new(input_seed(&mut self.rng), size);

        if !is_first && let Some(case) = self.stored_cases.pop() {
            return Ok(Some(provider.suite.load(case)?.into_owned().input));
        }
        if let Some(slowest) = slowest
            && provider.allows_edits()
            && !one_in(&mut self.rng, 3)
        {
            // The slowest input is both the input to edit and the donor, from which an edit may
            // copy parts.
            return match provider.variation(slowest, slowest, request) {
                Some(input) if provider.validator.accepts(&input)? => Ok(Some(input)),
                _ => Ok(None),
            };
        }
        let input = provider.input(request)?;
        if input.is_some() && size == TargetSize::Max {
            self.has_made_largest = true;
        }
        Ok(input)
    }
}

/// Returns the largest valid stored cases that are within the user's limit on lengths
/// (`--max-size`). The largest comes last.
fn largest_stored_cases<'a>(provider: &mut InputProvider<'a>) -> Result<Vec<&'a Case>> {
    let suite = provider.suite;
    let mut cases_with_sizes = Vec::new();
    for case in &suite.cases {
        let input = &suite.load(case)?.input;
        let lengths = provider.measure_lengths(input);
        let is_within_limit = lengths
            .iter()
            .all(|measured| measured.length <= provider.max_length);
        if is_within_limit && provider.validator.accepts(input)? {
            cases_with_sizes.push((case, Value::size_of_all(input)));
        }
    }
    cases_with_sizes.sort_by_key(|&(_, size)| size);
    let first_kept = cases_with_sizes.len().saturating_sub(MAX_STORED_CASES);
    let largest = &cases_with_sizes[first_kept..];
    Ok(largest.iter().map(|&(case, _)| case).collect())
}
