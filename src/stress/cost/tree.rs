//! A regression tree that predicts a solution's running time from the features of an input.
//!
//! A *feature* is a number that describes an input, such as a length. A *sample* is the features of
//! one input, together with the time that the solution took on that input.
//!
//! The tree is built by splitting the samples in two, at the feature and the threshold that best
//! separate the quick samples from the slow ones. Each part is then split in the same way. A part
//! that is not split is a *leaf*, and predicts the mean time of its samples. For example:
//!
//! | Length | Largest number | Time |
//! |---|---|---|
//! | 3 | 1,000 | 1 ms |
//! | 8 | 5 | 1 ms |
//! | 50 | 20 | 200 ms |
//!
//! Only the length separates the slow sample from both quick ones. The threshold is the geometric
//! mean of 8 and 50, which is 20. So the tree predicts 1 ms for every length up to 20, and 200 ms for
//! a greater length, however large the numbers are.

use std::time::Duration;

use super::features::Features;

/// Differences between times below this are mostly noise, so they never cause a split.
pub const NOISE_TIME: Duration = Duration::from_millis(2);
/// A split must make the typical time on one side at least this many times that on the other side.
const MIN_SPLIT_RATIO: f64 = 2.0;
/// A deeper tree would mostly describe the noise in single samples.
const MAX_DEPTH: usize = 6;
/// A split replaces the best one so far only if its gain is greater by this factor. Without the
/// margin, rounding errors would decide between two splits that are equally good.
const TIE_MARGIN: f64 = 1.000_001;

#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub features: &'a Features,
    pub time: Duration,
    /// How many runs this sample stands for.
    pub weight: f64,
}

pub enum Tree {
    Leaf(Duration),
    Split {
        feature: usize,
        /// The greatest value of the feature that belongs to `low`.
        threshold: u64,
        low: Box<Tree>,
        high: Box<Tree>,
    },
}

/// One way to split some samples.
struct Split {
    feature: usize,
    threshold: u64,
    /// How much the split lowers the squared error of the logarithms of the times.
    gain: f64,
}

impl Tree {
    /// Builds the tree for these samples. There must be at least one.
    pub fn fit(samples: &[Sample]) -> Self {
        Self::fit_to_depth(samples, MAX_DEPTH)
    }

    fn fit_to_depth(samples: &[Sample], depth_left: usize) -> Self {
        if depth_left > 0
            && let Some(split) = best_split(samples)
        {
            let is_low = |sample: &&Sample| sample.features.get(split.feature) <= split.threshold;
            let (low, high): (Vec<Sample>, Vec<Sample>) = samples.iter().partition(is_low);
            return Self::Split {
                feature: split.feature,
                threshold: split.threshold,
                low: Box::new(Self::fit_to_depth(&low, depth_left - 1)),
                high: Box::new(Self::fit_to_depth(&high, depth_left - 1)),
            };
        }
        Self::Leaf(mean_time(samples))
    }

    pub fn predict(&self, features: &Features) -> Duration {
        match self {
            Self::Leaf(time) => *time,
            Self::Split {
                feature,
                threshold,
                low,
                high,
            } => {
                if features.get(*feature) <= *threshold {
                    low.predict(features)
                } else {
                    high.predict(features)
                }
            }
        }
    }
}

fn mean_time(samples: &[Sample]) -> Duration {
    let mut seconds = 0.0;
    let mut weight = 0.0;
    for sample in samples {
        seconds += sample.weight * sample.time.as_secs_f64();
        weight += sample.weight;
    }
    Duration::from_secs_f64(seconds / weight)
}

/// Returns the split with the greatest gain, or `None` if no split is worth making.
///
/// Of equally good splits, the one on the earlier feature wins. Lengths come first among the
/// features, and they are the more common reason for being slow.
fn best_split(samples: &[Sample]) -> Option<Split> {
    // Times differ by large factors, so their logarithms are compared.
    let log_time = |sample: &Sample| sample.time.max(NOISE_TIME).as_secs_f64().ln();
    let log_times: Vec<f64> = samples.iter().map(log_time).collect();
    let feature_count = samples.iter().map(|sample| sample.features.count()).max()?;

    let mut best: Option<Split> = None;
    for feature in 0..feature_count {
        let mut points = Vec::with_capacity(samples.len());
        for (sample, &log_time) in samples.iter().zip(&log_times) {
            let value = sample.features.get(feature);
            points.push(Point { value, log_time });
        }
        points.sort_unstable_by_key(|point| point.value);
        keep_better_splits(feature, &points, &mut best);
    }
    best
}

/// A sample, as seen along one feature.
struct Point {
    value: u64,
    log_time: f64,
}

/// Tries a split between each two neighbours among `points`, which are sorted by their value.
fn keep_better_splits(feature: usize, points: &[Point], best: &mut Option<Split>) {
    let total: f64 = points.iter().map(|point| point.log_time).sum();
    let mut low_total = 0.0;
    for (index, pair) in points.windows(2).enumerate() {
        low_total += pair[0].log_time;
        if pair[0].value == pair[1].value {
            continue;
        }
        let low_count = (index + 1) as f64;
        let high_count = points.len() as f64 - low_count;
        let difference = (total - low_total) / high_count - low_total / low_count;
        let gain = difference * difference * low_count * high_count / points.len() as f64;
        let is_best = best
            .as_ref()
            .is_none_or(|best| gain > TIE_MARGIN * best.gain);
        if is_best && difference.abs() >= MIN_SPLIT_RATIO.ln() {
            *best = Some(Split {
                feature,
                threshold: geometric_middle(pair[0].value, pair[1].value),
                gain,
            });
        }
    }
}

/// Returns the geometric mean, moved if necessary to be at least `low` and less than `high`.
///
/// If `low` was quick and `high` was slow, the values up to the mean are predicted to be quick, and
/// so they get tried. The largest value that a solution can finish is thus found by a binary search.
fn geometric_middle(low: u64, high: u64) -> u64 {
    let middle = (low.max(1) as f64 * high as f64).sqrt();
    (middle as u64).clamp(low, high - 1)
}
