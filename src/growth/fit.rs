//! From measurements at rising sizes to an order of growth, or to "cannot tell".
//!
//! Fixed costs and lesser terms flatten the start of a curve, and caches put steps into it. So the degree is read
//! from the upper sizes, above a fitted constant, and a log factor must show at every scale.

use itertools::Itertools;

use crate::bench::median;
use crate::model::Complexity;

/// A size, and the time or the memory there.
type Point = (f64, f64);

const MIN_POINTS: usize = 6;
/// The degree is read from the upper 55% of the sizes' magnitudes, which span at most this factor.
const WIDEST_WINDOW: f64 = 300.0;
/// Of a fit's relative errors, the mean square's root. Past this, a curve has steps or noise.
const SMOOTH: f64 = 0.12;
/// An exponent further than this from a whole number names no degree.
const NEAR_A_DEGREE: f64 = 0.42;
/// Where the fixed cost is over this for each unit of n, it could hide a linear term.
const MAX_HIDDEN: f64 = 20.0;
/// No noise makes a size this many times cheaper than smaller ones.
pub const COLLAPSE: f64 = 4.0;

#[derive(Debug, Clone, Copy, Default)]
pub struct Fit {
    /// With a log factor only if the points show one.
    pub order: Option<Complexity>,
    /// The power of n. That of an exponential is the slope at its last point.
    pub exponent: Option<f64>,
    pub has_log_factor: Option<bool>,
}

/// `constant + b * term(n)`, as near to some points as it can be.
struct Model {
    constant: f64,
    error: f64,
    /// The number in the term.
    rate: f64,
}

impl Fit {
    /// The sizes rise, and all figures are positive.
    pub fn of(points: &[Point]) -> Self {
        let points = &without_spikes(without_early_exits(points));
        if points.len() < MIN_POINTS || span(points) < 3.0 {
            return Self::default();
        }
        let (degree, exponent) = degree(upper_sizes(points));
        let has_log_factor = degree
            .filter(|degree| degree.is_finite())
            .and_then(|degree| has_log_factor(points, degree));
        let order = degree.map(|degree| Complexity {
            degree,
            logs: u32::from(has_log_factor == Some(true)),
        });
        Self {
            order,
            exponent: Some(exponent),
            has_log_factor,
        }
    }
}

/// At a size that costs far less than a rise has already reached, every shape has missed the worst case.
fn without_early_exits(points: &[Point]) -> Vec<Point> {
    let (mut kept, mut has_collapsed) = (Vec::<Point>::new(), false);
    for &point in points {
        // A collapse lasts until the cost is back where it was.
        let factor = if has_collapsed { 1.0 } else { COLLAPSE };
        // Of two, as one may be a spike; and not the first sizes, which may be dear for being first.
        has_collapsed = match kept[..] {
            [.., (_, before), (_, last)] if kept.len() >= MIN_POINTS => {
                before.min(last) > factor * point.1
            }
            _ => false,
        };
        kept.extend((!has_collapsed).then_some(point));
    }
    kept
}

/// Noise only ever adds, so no size is taken to cost more than a larger one.
fn without_spikes(mut points: Vec<Point>) -> Vec<Point> {
    let mut least = f64::INFINITY;
    for (_, cost) in points.iter_mut().rev() {
        least = least.min(*cost);
        *cost = least;
    }
    points
}

fn span(points: &[Point]) -> f64 {
    points[points.len() - 1].0 / points[0].0
}

fn slope(from: Point, to: Point) -> f64 {
    (to.1 / from.1).ln() / (to.0 / from.0).ln()
}

fn upper_sizes(points: &[Point]) -> &[Point] {
    let first = points[points.len() - 1].0 / span(points).powf(0.55).min(WIDEST_WINDOW);
    &points[points
        .partition_point(|&(n, _)| n < first)
        .min(points.len() - MIN_POINTS)..]
}

/// The degree, if there is a clear one, and the exponent.
fn degree(points: &[Point]) -> (Option<f64>, f64) {
    let last @ (largest, cost) = points[points.len() - 1];
    let overall = slope(points[0], last);
    let power = Model::best(points, 0.05, |n, rate| (n / largest).powf(rate));
    let (fitted, is_smooth) = (power.rate, power.error <= SMOOTH);

    if overall > 3.2 && fitted > 4.5 {
        let exponential = Model::best(points, 0.2, |n, rate| (rate * (n / largest - 1.0)).exp());
        if exponential.error < 0.7 * power.error || fitted > 6.5 {
            return (Some(f64::INFINITY), exponential.rate);
        }
    }
    // Cold caches bend a constant upward by as much as a root would, but not for long, nor so smoothly.
    let is_root =
        |degree: f64| (overall - degree).abs() < 0.07 && power.error < 0.06 && span(points) > 100.0;
    if let Some(degree) = [0.5, 1.5]
        .into_iter()
        .find(|&degree| is_root(degree) && (fitted - degree).abs() < 0.07)
    {
        return (Some(degree), fitted);
    }
    let is_flat = overall < 0.12 || power.constant > 0.7 * cost;
    if is_flat || (overall < 0.55 && fitted < 0.62 && span(points) >= 30.0) {
        return ((cost < MAX_HIDDEN * largest).then_some(0.0), overall);
    }
    if overall < 0.55 {
        // A line that is only just rising out of the fixed cost.
        let is_linear = (0.75..1.5).contains(&fitted) && power.error < 0.08;
        return if is_linear {
            (Some(1.0), fitted)
        } else {
            (None, overall)
        };
    }
    // A step is in one or two of the stretches between sizes, and their median leaves it out.
    let above_constant = |&(n, cost): &Point| (n, (cost - power.constant).max(cost / 20.0));
    let slopes = points
        .iter()
        .map(above_constant)
        .tuple_windows()
        .map(|(from, to)| slope(from, to));
    let typical = median(&slopes.collect_vec());
    let exponent = if is_smooth {
        fitted
    } else {
        fitted.min(typical)
    };
    let degree = exponent.round();
    let is_torn = fitted - degree > 0.9 || (power.error > 0.45 && (fitted - typical).abs() > 0.4);
    let is_clear =
        (exponent - degree).abs() <= NEAR_A_DEGREE && !is_torn && (1.0..=4.0).contains(&degree);
    (is_clear.then_some(degree), exponent)
}

/// A log factor raises the cost of an item steadily, in each third of the sizes. A cache does so in one or two, and
/// never among the smallest.
fn has_log_factor(points: &[Point], degree: f64) -> Option<bool> {
    let fixed = if degree == 0.0 { 0.0 } else { points[0].1 };
    let telling = points
        .iter()
        .filter(|&&(n, cost)| n >= 8.0 && cost > 4.0 * fixed);
    let per_item = telling
        .map(|&(n, cost)| (n, (cost - fixed) / n.powf(degree)))
        .collect_vec();
    if per_item.len() <= MIN_POINTS || span(&per_item) < if degree == 0.0 { 1000.0 } else { 300.0 }
    {
        return None;
    }
    let marks = [0.0, 1.0, 2.0, 3.0].map(|thirds| {
        let wanted = per_item[0].0 * span(&per_item).powf(thirds / 3.0);
        let distance = |point: &Point| (point.0 / wanted).ln().abs();
        let (n, cost) = per_item
            .iter()
            .copied()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(per_item[0]);
        (n.ln(), cost)
    });
    // Each is the power of log n by which the cost rises.
    let (thirds, whole) = (
        [0, 1, 2].map(|third| slope(marks[third], marks[third + 1])),
        slope(marks[0], marks[3]),
    );
    // Beside a constant, a logarithm is diluted by the fixed cost, which cannot be told from it.
    let (none, some) = if degree == 0.0 {
        (0.03, 0.15)
    } else {
        (0.25, 0.6)
    };
    let is_steady = thirds
        .iter()
        .all(|&rise| rise > some && (rise < 1.5 || degree > 0.0))
        && thirds[0] < 1.5
        && whole < 2.5;
    if is_steady {
        Some(true)
    } else {
        (whole < none).then_some(false)
    }
}

impl Model {
    /// Among rates that are multiples of `step`.
    fn best(points: &[Point], step: f64, term: impl Fn(f64, f64) -> f64) -> Self {
        let models = (1..300).map(|steps| Self::with_rate(points, step * f64::from(steps), &term));
        models
            .min_by(|a, b| a.error.total_cmp(&b.error))
            .expect("there are rates to try")
    }

    /// By least squares of the relative errors, with neither coefficient negative.
    fn with_rate(points: &[Point], rate: f64, term: impl Fn(f64, f64) -> f64) -> Self {
        let shares = points
            .iter()
            .map(|&(n, cost)| (1.0 / cost, term(n, rate) / cost))
            .collect_vec();
        let sum = |of: fn(f64, f64) -> f64| shares.iter().map(|&(u, v)| of(u, v)).sum::<f64>();
        let (u, v) = (sum(|u, _| u), sum(|_, v| v));
        let (uu, uv, vv) = (sum(|u, _| u * u), sum(|u, v| u * v), sum(|_, v| v * v));
        let (constant, factor) =
            match [u * vv - v * uv, v * uu - u * uv].map(|each| each / (uu * vv - uv * uv)) {
                [constant, factor] if constant >= 0.0 && factor >= 0.0 => (constant, factor),
                [_, factor] if factor < 0.0 => (u / uu, 0.0),
                _ => (0.0, v / vv),
            };
        let squares = shares
            .iter()
            .map(|(u, v)| (constant * u + factor * v).ln().powi(2));
        Self {
            constant,
            error: (squares.sum::<f64>() / shares.len() as f64).sqrt(),
            rate,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Made-up times up to `largest`, with a fixed cost, 4% of noise and rare spikes.
    fn fits(largest: f64, cost: impl Fn(f64) -> f64) -> Vec<Fit> {
        let below =
            |&n: &f64| Some((n / if n > 48.0 { 2.0 } else { 1.15 }).floor()).filter(|&n| n >= 1.0);
        let sizes = std::iter::successors(Some(largest), below).collect_vec();
        let fit = |seed| {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut noise = |n| {
                (1.0 + 0.04 * random.f64())
                    * if n < largest && random.f64() < 0.02 {
                        1.5
                    } else {
                        1.0
                    }
            };
            Fit::of(
                &sizes
                    .iter()
                    .rev()
                    .map(|&n| (n, (30.0 + cost(n)) * noise(n)))
                    .collect_vec(),
            )
        };
        (0..20).map(fit).collect()
    }

    #[track_caller]
    fn assert_mostly(largest: f64, cost: impl Fn(f64) -> f64, order: Option<&str>) {
        let orders = fits(largest, cost)
            .iter()
            .map(|fit| fit.order.map(|order| order.to_string()))
            .collect_vec();
        assert!(
            orders
                .iter()
                .filter(|found| found.as_deref() == order)
                .count()
                >= 16,
            "{orders:?}"
        );
    }

    #[test]
    fn each_order_is_told_through_fixed_costs_and_lesser_terms() {
        assert_mostly(1e9, |_| 0.0, Some("1"));
        assert_mostly(1e9, |n| 3.0 * n.log2(), Some("log n"));
        assert_mostly(1e12, f64::sqrt, Some("sqrt n"));
        assert_mostly(100.0, |n| 0.5 * n, Some("n"));
        assert_mostly(1e5, |n| 2.0 * n, Some("n"));
        assert_mostly(1e5, |n| 2.0 * n * n.log2(), Some("n log n"));
        assert_mostly(1e5, |n| n * n.sqrt(), Some("n sqrt n"));
        assert_mostly(100.0, |n| 8.0 * n + n * n, Some("n^2"));
        assert_mostly(200.0, |n| 5.0 * n * n + n.powi(3) / 2.0, Some("n^3"));
        assert_mostly(12.0, |n| n * n.exp2(), Some("2^n"));
        assert_mostly(40.0, |n| 1.618_f64.powf(n), Some("2^n"));
    }

    #[test]
    fn caches_make_neither_a_log_factor_nor_a_degree() {
        let missing = |n: f64| {
            n * if n > 3e4 {
                6.0
            } else if n > 2e3 {
                3.0
            } else {
                2.0
            }
        };
        assert_mostly(1e5, missing, Some("n"));
        assert!(
            fits(1e5, missing)
                .iter()
                .all(|fit| fit.has_log_factor.is_none())
        );
        assert!(
            fits(1e5, |n| 2.0 * n)
                .iter()
                .all(|fit| fit.has_log_factor == Some(false))
        );
        assert_mostly(
            2000.0,
            |n| n * n * if n > 1500.0 { 4.0 } else { 1.0 },
            Some("n^2"),
        );
    }

    #[test]
    fn an_early_exit_at_the_largest_sizes_hides_no_growth() {
        assert_mostly(1e5, |n| if n > 4e4 { 800.0 } else { 2.0 * n }, Some("n"));
        assert_mostly(
            1000.0,
            |n| {
                if (100.0..300.0).contains(&n) {
                    n
                } else {
                    n * n
                }
            },
            Some("n^2"),
        );
    }

    #[test]
    fn what_the_points_do_not_show_is_not_named() {
        assert!(
            fits(500.0, |n| n * n.log2())
                .iter()
                .all(|fit| fit.has_log_factor.is_none())
        );
        // Starting a process would hide a pass over 500 items.
        assert_mostly(500.0, |n| 1e6 + n, None);
        assert_mostly(4.0, |n| n * n, None);
        assert!(Fit::of(&[]).exponent.is_none());
    }
}
