//! Finds out which of `gen`'s inputs a reference can finish, without waiting for many time limits.
//!
//! A *reference* is a solution with the comment `// verdikt: reference`. It is right, and may be slow.
//!
//! # Method
//!
//! The reference is tried on the inputs, from the easiest to the hardest, with the short time limit
//! that a search gives it. Every try teaches the search's cost model (`cost/`), and an input that the
//! model expects to be slow is not tried at all. For a reference that tries all subsets, the list of
//! 30 items times out once, and no longer list is tried.
//!
//! A reference that is slow even on the easiest input gets the real time limit instead.

use std::time::Duration;

use crate::error::Result;
use crate::language::{BuildRequest, Builder};
use crate::model::Value;
use crate::problem::Interface;
use crate::stress::cost::Features;
use crate::stress::member::{CallMode, RunningMember};
use crate::workspace::{Solution, Suite};

/// No more inputs are tried once the timeouts have taken this many time limits in total.
const MAX_TIME_LIMITS_WAITED: u32 = 2;
/// Under a very low time limit, the model still gets this much time to learn from timeouts.
const MIN_TIME_WAITED: Duration = Duration::from_secs(2);
/// The short limit is used only if the easiest input takes less than the limit divided by this.
const SHORT_LIMIT_MARGIN: u32 = 4;

/// An input, with the numbers from which the reference's time on it is predicted.
pub struct Candidate {
    pub input: Vec<Value>,
    features: Features,
}

impl Candidate {
    pub fn new(interface: &Interface, input: Vec<Value>) -> Self {
        Self {
            features: Features::measure(interface, &input),
            input,
        }
    }

    /// Returns a number that rises with the input's lengths and numbers.
    pub fn difficulty(&self) -> f64 {
        self.features.difficulty()
    }
}

/// Tries inputs on a reference, and learns from them.
pub struct ReferenceProbe {
    reference: RunningMember,
    /// The limit for each try: `Short` for the short limit, or `Shared` for the real one. It is
    /// `None` until after the first try, which gets the real limit.
    mode: Option<CallMode>,
    /// The time that may still be lost to timeouts. No input is tried once it is zero.
    patience: Duration,
}

impl ReferenceProbe {
    pub fn build(builder: &Builder, suite: &Suite, reference: &Solution) -> Result<Self> {
        let program = builder.build(&BuildRequest::for_judging(
            &reference.source,
            &suite.problem,
        ))?;
        Ok(Self {
            patience: MIN_TIME_WAITED.max(MAX_TIME_LIMITS_WAITED * program.limits.time),
            reference: RunningMember::new(reference, program),
            mode: None,
        })
    }

    /// Returns whether the reference finishes an input well within its limits. A crash counts as
    /// finishing, because the user must see it when the reference is asked for its answer.
    ///
    /// Call this with the easiest input first.
    pub fn can_finish(&mut self, candidate: &Candidate) -> Result<bool> {
        if !self.is_worth_trying(candidate) {
            return Ok(false);
        }
        let reference = &mut self.reference;
        let reply = reference.call(self.mode.unwrap_or(CallMode::Shared), &candidate.input)?;
        reference.record_cost(&candidate.features, &reply);
        reference.cost.update();

        let time = reply.time.unwrap_or_default();
        let has_run_out = reference.is_excused(&reply);
        if has_run_out {
            self.patience = self
                .patience
                .saturating_sub(time.max(reference.short_limit));
        }
        if self.mode.is_none() {
            let is_always_slow = !has_run_out && SHORT_LIMIT_MARGIN * time > reference.short_limit;
            self.mode = Some(if is_always_slow {
                CallMode::Shared
            } else {
                CallMode::Short
            });
        }
        Ok(!has_run_out)
    }

    /// Removes and returns one of `candidates` that the reference can finish, or returns `None` if
    /// there is none. The candidates must be sorted by difficulty. `fraction` says how hard the result
    /// should be, from 0 for the easiest candidate to 1 for the hardest that seems possible.
    pub fn take_finishable(
        &mut self,
        candidates: &mut Vec<Candidate>,
        mut fraction: f64,
    ) -> Result<Option<Candidate>> {
        while let Some(index) = self.index_at(candidates, fraction) {
            let candidate = candidates.remove(index);
            if self.can_finish(&candidate)? {
                return Ok(Some(candidate));
            }
            fraction /= 2.0;
        }
        Ok(None)
    }

    /// Returns the index of the first candidate that is worth trying and is as hard as `fraction` asks.
    fn index_at(&self, candidates: &[Candidate], fraction: f64) -> Option<usize> {
        let mut possible: Vec<usize> = (0..candidates.len()).collect();
        possible.retain(|&index| self.is_worth_trying(&candidates[index]));
        let difficulty = |index: usize| candidates[index].difficulty();
        let easiest = difficulty(*possible.first()?);
        let hardest = difficulty(*possible.last()?);
        let wanted = (easiest + fraction * (hardest - easiest)).min(hardest);
        possible
            .into_iter()
            .find(|&index| difficulty(index) >= wanted)
    }

    fn is_worth_trying(&self, candidate: &Candidate) -> bool {
        if self.patience.is_zero() {
            return false;
        }
        if self.mode == Some(CallMode::Shared) {
            let predicted = self.reference.cost.predict(&candidate.features);
            return predicted < self.reference.program.limits.time;
        }
        self.reference.fits_short_limit(&candidate.features)
    }
}
