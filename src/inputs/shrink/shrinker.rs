//! Holds the simplest failing test so far, and decides whether a change to it is kept.
//!
//! The other files of this module only propose changes, through [`Shrinker::try_edit`] and
//! [`Shrinker::try_edit_with_repair`].
//!
//! A *test* is one set of arguments. An input holds one test, or several in a `multiTest` problem.
//! To *repair* an edited test is to adjust its other values until it meets the constraints again.

use std::time::Instant;

use fastrand::Rng;

use super::complexity::Complexity;
use crate::error::{Error, Result};
use crate::inputs::generate::{Generator, ValueSource};
use crate::inputs::path::{ValueLocation, argument_locations, find_values, value_at};
use crate::inputs::request::TargetSize;
use crate::inputs::space::InputSpace;
use crate::model::Value;

/// A function that runs the solutions on a candidate, and returns whether they still fail on it in
/// the same way.
pub type FailureCheck<'f> = &'f mut dyn FnMut(&[Value]) -> Result<bool>;

/// The reason why shrinking stopped before all changes were tried.
pub enum Interrupt {
    OutOfTime,
    /// The solutions, or the problem's validator, could not be run.
    Error(Error),
}

pub struct Shrinker<'s, 'f> {
    pub space: &'s InputSpace<'s>,
    best: Vec<Value>,
    best_complexity: Complexity,
    change_count: usize,
    deadline: Instant,
    still_fails: FailureCheck<'f>,
}

impl<'s, 'f> Shrinker<'s, 'f> {
    pub fn new(
        space: &'s InputSpace,
        test: Vec<Value>,
        deadline: Instant,
        still_fails: FailureCheck<'f>,
    ) -> Self {
        Self {
            space,
            best_complexity: Complexity::measure(&test),
            best: test,
            change_count: 0,
            deadline,
            still_fails,
        }
    }

    /// Returns the simplest failing test so far.
    pub fn best(&self) -> &[Value] {
        &self.best
    }

    pub fn into_best(self) -> Vec<Value> {
        self.best
    }

    /// Returns how many changes have been kept.
    pub fn change_count(&self) -> usize {
        self.change_count
    }

    /// Returns the value at a location in the best test.
    pub fn value(&self, location: &ValueLocation) -> &Value {
        value_at(&self.best, &location.path)
    }

    /// Returns the locations of the arguments in the best test.
    pub fn arguments(&self) -> Vec<ValueLocation<'s>> {
        argument_locations(&self.space.constraints.signature, &self.best)
    }

    /// Returns the locations of the values in the best test for which `is_wanted` is true.
    pub fn find(&self, is_wanted: fn(&Value) -> bool) -> Vec<ValueLocation<'s>> {
        find_values(&self.space.constraints.signature, &self.best, is_wanted)
    }

    /// Applies `edit` to a copy of the best test. If the copy is simpler, is valid and still fails,
    /// it becomes the best test, and this returns true.
    pub fn try_edit(&mut self, edit: impl FnOnce(&mut [Value])) -> Result<bool, Interrupt> {
        let mut candidate = self.best.clone();
        edit(&mut candidate);
        self.try_candidate(candidate)
    }

    /// Does the same as [`Self::try_edit`], but first repairs the copy if the edit made it invalid.
    /// A repair may change or move any value, so locations that were found earlier may be stale.
    pub fn try_edit_with_repair(
        &mut self,
        edit: impl FnOnce(&mut [Value]),
    ) -> Result<bool, Interrupt> {
        let mut candidate = self.best.clone();
        edit(&mut candidate);
        if !self.space.allows(&candidate)
            && let Some(repaired) = self.repair(&candidate)
        {
            candidate = repaired;
        }
        self.try_candidate(candidate)
    }

    fn repair(&self, edited: &[Value]) -> Option<Vec<Value>> {
        // Any new value should be as small as possible. `usize::MAX` puts no extra limit on
        // lengths.
        let rng = Rng::with_seed(self.change_count as u64);
        let source = ValueSource::random(rng, TargetSize::Tiny(0), usize::MAX);
        Generator::new(self.space, source, Some(self.deadline)).repair(edited, &self.best)
    }

    fn try_candidate(&mut self, candidate: Vec<Value>) -> Result<bool, Interrupt> {
        if Instant::now() > self.deadline {
            return Err(Interrupt::OutOfTime);
        }
        let complexity = Complexity::measure(&candidate);
        if complexity >= self.best_complexity || !self.space.allows(&candidate) {
            return Ok(false);
        }
        if !(self.still_fails)(&candidate).map_err(Interrupt::Error)? {
            return Ok(false);
        }
        self.best = candidate;
        self.best_complexity = complexity;
        self.change_count += 1;
        Ok(true)
    }
}
