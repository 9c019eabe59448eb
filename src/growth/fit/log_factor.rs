//! Decides whether a cost that grows about as `n^k` also has a factor of `log n`.
//!
//! A cost is the time or the memory that an input of size n needs. Dividing each cost by `n^k`
//! gives a cost per item. Without a log factor, that cost is the same at every size. With a log
//! factor, it rises steadily at every size. The CPU's caches make it rise too, but only in jumps,
//! when the data no longer fits into one of them. So the sizes are divided into thirds, and a log
//! factor must show in each.

use super::point::{FitPoint, MIN_POINTS, size_range, slope};

/// The thresholds for finding a log factor. A "rise" is the power of `log n` by which the cost per
/// item grows, so a clean log factor has a rise of 1.
struct LogThresholds {
    /// The largest size must be at least this many times the smallest.
    min_size_range: f64,
    /// There is no log factor if the rise over all the sizes is below this.
    max_rise_without_log: f64,
    /// There is a log factor only if the rise in each third of the sizes is above this.
    min_rise_with_log: f64,
}

/// The thresholds for telling `n^k log n` from `n^k`, where k is above zero.
const LOG_TIMES_POWER: LogThresholds = LogThresholds {
    min_size_range: 300.0,
    max_rise_without_log: 0.25,
    min_rise_with_log: 0.6,
};
/// The thresholds for telling `log n` from a constant. They are lower, because the fixed cost
/// cannot be subtracted from such a curve, so its rise looks smaller.
const LOG_ALONE: LogThresholds = LogThresholds {
    min_size_range: 1000.0,
    max_rise_without_log: 0.03,
    min_rise_with_log: 0.15,
};
/// A logarithm cannot explain a larger rise than this in one third of the sizes.
const MAX_RISE_IN_THIRD: f64 = 1.5;
/// A logarithm cannot explain a larger rise than this over all the sizes.
const MAX_TOTAL_RISE: f64 = 2.5;

/// Returns whether a curve of this degree also has a log factor, or `None` if it cannot tell.
pub fn has_log_factor(points: &[FitPoint], degree: f64) -> Option<bool> {
    let is_constant = degree == 0.0;
    let thresholds = if is_constant {
        LOG_ALONE
    } else {
        LOG_TIMES_POWER
    };
    let per_item = costs_per_item(points, degree);
    if per_item.len() <= MIN_POINTS || size_range(&per_item) < thresholds.min_size_range {
        return None;
    }

    // These four points divide the sizes into thirds. Each has `log n` in the place of n, so the
    // slope between two of them is a rise.
    let boundaries = [0.0, 1.0, 2.0, 3.0].map(|thirds| {
        let n = per_item[0].n * size_range(&per_item).powf(thirds / 3.0);
        let point = nearest_point(&per_item, n);
        FitPoint::new(point.n.ln(), point.cost)
    });
    let rises = [0, 1, 2].map(|third| slope(boundaries[third], boundaries[third + 1]));
    let total_rise = slope(boundaries[0], boundaries[3]);

    let rises_in_each_third = rises
        .iter()
        .all(|&rise| rise > thresholds.min_rise_with_log);
    // If the work grows with n, caches can add to the rise at the larger sizes. They never do so at
    // the smallest sizes, so only the first third is then compared with the maximum.
    let rises_without_caches = if is_constant { &rises[..] } else { &rises[..1] };
    let is_slow_enough_for_log = total_rise < MAX_TOTAL_RISE
        && rises_without_caches
            .iter()
            .all(|&rise| rise < MAX_RISE_IN_THIRD);
    if rises_in_each_third && is_slow_enough_for_log {
        Some(true)
    } else if total_rise < thresholds.max_rise_without_log {
        Some(false)
    } else {
        None
    }
}

/// Subtracts the fixed cost from each cost, and divides the rest by `n^degree`. It leaves out the
/// tiny sizes, and the costs that are not well above the fixed cost.
fn costs_per_item(points: &[FitPoint], degree: f64) -> Vec<FitPoint> {
    const MIN_N: f64 = 8.0;
    const MIN_MULTIPLE_OF_FIXED_COST: f64 = 4.0;

    // The cost at the smallest size stands for the fixed cost. In a curve of degree 0, that is most
    // of every cost, so nothing is subtracted.
    let fixed_cost = if degree == 0.0 { 0.0 } else { points[0].cost };
    let mut per_item = Vec::new();
    for &FitPoint { n, cost } in points {
        if n >= MIN_N && cost > MIN_MULTIPLE_OF_FIXED_COST * fixed_cost {
            per_item.push(FitPoint::new(n, (cost - fixed_cost) / n.powf(degree)));
        }
    }
    per_item
}

/// Returns the point whose size is nearest to `n`, on a logarithmic scale.
fn nearest_point(points: &[FitPoint], n: f64) -> FitPoint {
    let distance = |point: FitPoint| (point.n / n).ln().abs();
    let mut nearest = points[0];
    for &point in points {
        if distance(point) < distance(nearest) {
            nearest = point;
        }
    }
    nearest
}
