//! Keeps the time of each solution on each recipe, and says which recipes are the slowest.
//!
//! A *recipe* describes an input, and its *probe* is that input at a small size. Each solution has
//! a ranking of its own, because an input that is slow for one solution may be quick for another.
//! Recipes are identified by their index.

use std::cmp::Reverse;
use std::time::Duration;

use super::recipe::Recipe;

/// A time is *clearly* above another if it is this many times as long. A smaller difference may be
/// noise.
const CLEAR_FACTOR: f64 = 1.3;

/// The time that one solution took on one input.
#[derive(Debug, Clone, Copy)]
pub struct SolutionTime {
    /// The index of the solution.
    pub solution: usize,
    pub time: Duration,
}

struct Entry {
    recipe: Recipe,
    /// The times on the probe. The list is empty if there was no probe.
    times: Vec<SolutionTime>,
    is_tried_at_full_size: bool,
}

impl Entry {
    fn time_of(&self, solution: usize) -> Option<Duration> {
        let found = self.times.iter().find(|time| time.solution == solution)?;
        Some(found.time)
    }
}

#[derive(Default)]
pub struct Ranking {
    entries: Vec<Entry>,
}

impl Ranking {
    /// Adds a recipe, and returns its index.
    pub fn add(&mut self, recipe: Recipe) -> usize {
        self.entries.push(Entry {
            recipe,
            times: Vec::new(),
            is_tried_at_full_size: false,
        });
        self.entries.len() - 1
    }

    pub fn recipe(&self, index: usize) -> &Recipe {
        &self.entries[index].recipe
    }

    pub fn set_probe_times(&mut self, index: usize, times: &[SolutionTime]) {
        self.entries[index].times = times.to_vec();
    }

    pub fn is_tried_at_full_size(&self, index: usize) -> bool {
        self.entries[index].is_tried_at_full_size
    }

    pub fn mark_tried_at_full_size(&mut self, index: usize) {
        self.entries[index].is_tried_at_full_size = true;
    }

    /// Returns the recipes that `solution` has been probed with, from the slowest to the quickest.
    pub fn slowest_first(&self, solution: usize) -> Vec<usize> {
        let time = |index: usize| self.entries[index].time_of(solution);
        let mut indices: Vec<usize> = (0..self.entries.len()).collect();
        indices.retain(|&index| time(index).is_some());
        indices.sort_by_key(|&index| Reverse(time(index)));
        indices
    }

    /// Returns the slowest recipe for `solution` that has not been tried at the largest size.
    pub fn slowest_untried(&self, solution: usize) -> Option<usize> {
        let mut indices = self.slowest_first(solution).into_iter();
        indices.find(|&index| !self.is_tried_at_full_size(index))
    }

    /// Returns the same recipe as [`Self::slowest_untried`], but only if its probe was clearly
    /// slower than the probe of every recipe that has been tried at the largest size.
    pub fn outstanding(&self, solution: usize) -> Option<usize> {
        let index = self.slowest_untried(solution)?;
        let time = self.entries[index].time_of(solution)?;
        let tried = self
            .entries
            .iter()
            .filter(|entry| entry.is_tried_at_full_size);
        if is_clearly_above_all(time, tried, solution) {
            Some(index)
        } else {
            None
        }
    }

    /// Returns whether one of `times` is clearly above that solution's time on every probe so far.
    pub fn is_record(&self, times: &[SolutionTime]) -> bool {
        let mut times = times.iter();
        times.any(|new| is_clearly_above_all(new.time, self.entries.iter(), new.solution))
    }
}

/// Returns false if `solution` has no time in `entries`, because there is nothing to compare with.
fn is_clearly_above_all<'e>(
    time: Duration,
    entries: impl Iterator<Item = &'e Entry>,
    solution: usize,
) -> bool {
    let longest = entries.filter_map(|entry| entry.time_of(solution)).max();
    longest.is_some_and(|longest| time > longest.mul_f64(CLEAR_FACTOR))
}
