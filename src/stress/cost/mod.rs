//! Learns from a solution's running times which inputs are cheap for it, and which are expensive.
//!
//! A brute force may be slow on long lists, on large numbers, or only on both together. A search
//! must leave out just the inputs that are too expensive: a solution that tries all subsets should
//! still get numbers near 10^9, and one that counts up to each number should still get long lists
//! of small numbers.
//!
//! So each input is described by *features*, such as its lengths and its largest numbers
//! (`features.rs`). A [`CostModel`] remembers the features and the times of recent runs, which are
//! its *samples*, and fits a regression tree to them (`tree.rs`). The tree finds the features that
//! the time depends on, and ignores the others.
//!
//! This module runs nothing and reads no clock.
//!
//! # Invariants
//!
//! - An input is predicted to be as quick as the inputs seen so far, until a sample shows otherwise.
//!   So the caller must limit the time of each run.
//! - Predictions change only in [`CostModel::update`].
//! - The model's memory is bounded.

mod features;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::VecDeque;
use std::time::Duration;

pub use self::features::Features;
use self::tree::{NOISE_TIME, Sample, Tree};

/// The model keeps this many cheap samples, and this many others.
const MAX_SAMPLES_OF_EACH_KIND: usize = 400;
/// A prediction is wrong if it differs from the real time by more than this factor.
const WRONG_PREDICTION_FACTOR: u32 = 3;
/// The tree is fitted again when the errors of the wrong predictions add up to this. That is far
/// more than a fit takes, so fitting stays a small part of a search.
const ERROR_BEFORE_REFIT: Duration = Duration::from_millis(50);
/// A run that was stopped would have taken longer. It counts as this many times its time so far.
const UNFINISHED_TIME_FACTOR: u32 = 2;
/// An input is cheap if it takes at most this many times as long as the quickest recent run. A fixed
/// time would not work, because some solutions need a long time for any input.
const CHEAP_FACTOR: u32 = 4;
/// This many of the last finished runs count as recent.
const RECENT_RUNS: usize = 8;

/// Predicts how long one solution takes on an input.
#[derive(Default)]
pub struct CostModel {
    tree: Option<Tree>,
    /// Most runs are cheap. Their samples are kept apart, so that they do not push out the others.
    cheap_samples: SampleWindow,
    other_samples: SampleWindow,
    recent_runs: VecDeque<Features>,
    /// The least time that is predicted for any of `recent_runs`.
    quickest_recent_time: Duration,
    error_since_fit: Duration,
    has_failed_below_huge: bool,
}

/// The latest samples of one kind.
#[derive(Default)]
struct SampleWindow {
    latest: VecDeque<(Features, Duration)>,
    /// How many samples were ever added.
    total_count: u64,
}

impl CostModel {
    /// Returns whether the model has learnt nothing yet.
    pub fn is_empty(&self) -> bool {
        self.tree.is_none()
    }

    /// Returns the time that an input probably takes. It is zero if the model is empty.
    pub fn predict(&self, features: &Features) -> Duration {
        match &self.tree {
            Some(tree) => tree.predict(features),
            None => Duration::ZERO,
        }
    }

    /// Returns whether `time` is not much more than the solution needs for its easiest inputs.
    pub fn is_cheap(&self, time: Duration) -> bool {
        time <= CHEAP_FACTOR * self.quickest_recent_time.max(NOISE_TIME)
    }

    /// Returns whether the solution has failed to finish an input that was not huge. Such a
    /// solution is probably a brute force.
    pub fn has_failed_below_huge(&self) -> bool {
        self.has_failed_below_huge
    }

    /// Records a run that ended with an answer.
    pub fn record_finished(&mut self, features: &Features, time: Duration) {
        if self.recent_runs.len() == RECENT_RUNS {
            self.recent_runs.pop_front();
        }
        self.recent_runs.push_back(features.clone());
        self.add_sample(features, time);
    }

    /// Records a run that was stopped after `time`.
    pub fn record_unfinished(&mut self, features: &Features, time: Duration) {
        if !features.is_huge() {
            self.has_failed_below_huge = true;
        }
        self.add_sample(features, UNFINISHED_TIME_FACTOR * time);
    }

    /// Makes the predictions follow the runs that have been recorded.
    pub fn update(&mut self) {
        if self.is_empty() || self.error_since_fit >= ERROR_BEFORE_REFIT {
            let cheap_samples = self.cheap_samples.iter();
            let samples: Vec<Sample> = cheap_samples.chain(self.other_samples.iter()).collect();
            if !samples.is_empty() {
                self.tree = Some(Tree::fit(&samples));
            }
            self.error_since_fit = Duration::ZERO;
        }
        let recent_times = self.recent_runs.iter().map(|run| self.predict(run));
        self.quickest_recent_time = recent_times.min().unwrap_or_default();
    }

    fn add_sample(&mut self, features: &Features, time: Duration) {
        let predicted = self.predict(features);
        let longer = time.max(predicted);
        let shorter = time.min(predicted);
        if longer > NOISE_TIME && longer > WRONG_PREDICTION_FACTOR * shorter {
            self.error_since_fit += longer - shorter;
        }
        // A quick run of an input that seemed expensive corrects the tree, so it must not be
        // forgotten soon either.
        if self.is_cheap(longer) {
            self.cheap_samples.add(features, time);
        } else {
            self.other_samples.add(features, time);
        }
    }
}

impl SampleWindow {
    fn add(&mut self, features: &Features, time: Duration) {
        if self.latest.len() == MAX_SAMPLES_OF_EACH_KIND {
            self.latest.pop_front();
        }
        self.latest.push_back((features.clone(), time));
        self.total_count += 1;
    }

    /// Returns the samples. Each also stands for its share of the samples that were dropped.
    fn iter(&self) -> impl Iterator<Item = Sample<'_>> {
        let weight = self.total_count as f64 / self.latest.len() as f64;
        self.latest.iter().map(move |(features, time)| Sample {
            features,
            time: *time,
            weight,
        })
    }
}
