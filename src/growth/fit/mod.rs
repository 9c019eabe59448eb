//! Finds the order of growth, such as `n log n`, in times or memory that were measured at rising
//! sizes n. If the measurements do not clearly show an order, the answer is "cannot tell".
//!
//! Real curves are not clean powers of n. Fixed costs and lesser terms flatten the start of a
//! curve, the CPU's caches put jumps into it, and noise adds spikes, which are single points that
//! are too high. Below, a *cost* is a time or an amount of memory.
//!
//! # Method
//!
//! 1. **Clean the points.** A point that is far cheaper than the two before it is dropped, because
//!    the solution must have found its answer without doing the full work. That is called an *early
//!    exit*. A spike is lowered to the cost of the next size.
//! 2. **Find the degree**, which is the power of n. The model `a + b * n^k` is fitted to the larger
//!    sizes only, and `k` is rounded. If the curve has jumps, the median log-log slope between
//!    neighbouring points is used when it is lower. Constants, square roots and exponentials have
//!    tests of their own. `2^n` stands for anything that grows faster than a power.
//! 3. **Look for a log factor.** The costs are divided by n to that degree, which gives a cost per
//!    item. There is a log factor only if that cost rises like a logarithm in each third of the
//!    sizes, and the sizes span at least 2.5 powers of ten. Caches raise the cost per item too, but
//!    only in one or two of the thirds.
//!
//! For example, the costs `30 + 2 * n * log2(n)` up to n = 100,000 fit a `k` of about 1.1, so the
//! degree is 1. The cost per item rises steadily, so the order is `n log n`. With sizes only up to
//! 500, the log factor is "cannot tell".
//!
//! # Invariants
//!
//! - The sizes rise, and all sizes and costs are above zero.
//! - There is no order if there are fewer than six sizes, if the exponent is not near a degree, or
//!   if a fixed cost could hide a linear term.
//! - An order includes a log factor only if the points show one. So most real `n log n` solutions
//!   come out as `n`, with "cannot tell" for the log factor.

mod degree;
mod log_factor;
mod point;
#[cfg(test)]
mod tests;

pub use point::FitPoint;

use self::degree::estimate_degree;
use self::log_factor::has_log_factor;
use self::point::{MIN_POINTS, size_range};
use crate::model::Complexity;

/// The largest size must be at least this many times the smallest.
const MIN_SIZE_RANGE: f64 = 3.0;
/// Noise never makes a size this many times cheaper than smaller sizes, so such a drop shows an
/// early exit.
pub const EARLY_EXIT_FACTOR: f64 = 4.0;

/// The degree is read from the larger sizes only. They cover this fraction of the whole range of
/// sizes, on a logarithmic scale.
const UPPER_SIZES_FRACTION: f64 = 0.55;
/// The largest of those sizes is at most this many times the smallest.
const MAX_UPPER_SIZE_RANGE: f64 = 300.0;

/// The order of growth that some measurements show. In each field, `None` means "cannot tell".
#[derive(Debug, Clone, Copy, Default)]
pub struct GrowthFit {
    pub order: Option<Complexity>,
    /// The measured power of n, before rounding. For an exponential, it is the log-log slope at the
    /// largest size.
    pub exponent: Option<f64>,
    pub has_log_factor: Option<bool>,
}

impl GrowthFit {
    /// Fits `points`, which must be sorted by size.
    pub(super) fn new(points: &[FitPoint]) -> Self {
        let mut points = without_early_exits(points);
        flatten_spikes(&mut points);
        if points.len() < MIN_POINTS || size_range(&points) < MIN_SIZE_RANGE {
            return Self::default();
        }
        let estimate = estimate_degree(upper_sizes(&points));
        let mut fit = Self {
            exponent: Some(estimate.exponent),
            ..Self::default()
        };
        if let Some(degree) = estimate.degree {
            if degree.is_finite() {
                fit.has_log_factor = has_log_factor(&points, degree);
            }
            let logs = match fit.has_log_factor {
                Some(true) => 1,
                Some(false) | None => 0,
            };
            fit.order = Some(Complexity { degree, logs });
        }
        fit
    }
}

/// Drops the points that cost far less than smaller sizes did. At such a size, none of the inputs
/// was a worst case.
fn without_early_exits(points: &[FitPoint]) -> Vec<FitPoint> {
    let mut kept: Vec<FitPoint> = Vec::new();
    let mut is_early_exit = false;
    for &point in points {
        // The first few points are always kept. They might be slow only because they ran first, so
        // a drop after one of them shows nothing.
        if kept.len() >= MIN_POINTS {
            // Two points are used, because one of them may be a spike.
            let cost_reached = kept[kept.len() - 2].cost.min(kept[kept.len() - 1].cost);
            // After one early exit, points are dropped until the cost is back where it was.
            let factor = if is_early_exit {
                1.0
            } else {
                EARLY_EXIT_FACTOR
            };
            is_early_exit = cost_reached > factor * point.cost;
        }
        if !is_early_exit {
            kept.push(point);
        }
    }
    kept
}

/// Lowers each cost to the smallest cost at any larger size. Noise only ever adds to a cost, so the
/// lower figure is the better one.
fn flatten_spikes(points: &mut [FitPoint]) {
    let mut min_cost = f64::INFINITY;
    for point in points.iter_mut().rev() {
        min_cost = min_cost.min(point.cost);
        point.cost = min_cost;
    }
}

/// Returns the points that the degree is read from. There are at least [`MIN_POINTS`] of them.
fn upper_sizes(points: &[FitPoint]) -> &[FitPoint] {
    let range = size_range(points)
        .powf(UPPER_SIZES_FRACTION)
        .min(MAX_UPPER_SIZE_RANGE);
    let min_n = points[points.len() - 1].n / range;
    let start = points.partition_point(|point| point.n < min_n);
    &points[start.min(points.len() - MIN_POINTS)..]
}
