//! Estimates the degree of a cost curve. The cost is the time or the memory that an input of size n
//! needs, and the degree is the `k` for which the cost grows as `n^k`.
//!
//! The curve is measured in two ways. One is its slope on a log-log scale, where `n^k` is a line
//! with the slope `k`. The other is the `k` of the best model `a + b * n^k`, which allows for a
//! fixed cost `a`. A degree is reported only if these figures clearly point to it.
//!
//! For example, the costs `1000 + n^2` for n from 10 to 100 have an overall slope of only 1. But
//! the best model has `k` = 2 and fits exactly, so the degree is 2.

use std::ops::{Range, RangeInclusive};

use super::point::{FitPoint, size_range, slope};
use crate::bench::median;

/// A curve whose overall slope is below this is mostly a fixed cost.
const SHALLOW_SLOPE: f64 = 0.55;
/// A model is tried with this many exponents, which are multiples of a step. The next two constants
/// are the steps for a power of n and for an exponential.
const EXPONENTS_TRIED: u32 = 299;
const POWER_STEP: f64 = 0.05;
const EXPONENTIAL_STEP: f64 = 0.2;

/// What the points show about the power of n.
pub struct DegreeEstimate {
    /// The measured power of n.
    pub exponent: f64,
    /// The degree that the exponent stands for, if that is clear. It is infinite for an
    /// exponential.
    pub degree: Option<f64>,
}

impl DegreeEstimate {
    fn clear(degree: f64, exponent: f64) -> Self {
        let degree = Some(degree);
        Self { exponent, degree }
    }

    fn unclear(exponent: f64) -> Self {
        let degree = None;
        Self { exponent, degree }
    }
}

/// Estimates the degree of `points`, which must be sorted by size.
pub fn estimate_degree(points: &[FitPoint]) -> DegreeEstimate {
    let finder = DegreeFinder::new(points);
    if let Some(estimate) = finder.as_exponential() {
        return estimate;
    }
    if let Some(estimate) = finder.as_square_root() {
        return estimate;
    }
    if let Some(estimate) = finder.as_constant() {
        return estimate;
    }
    if finder.overall_slope < SHALLOW_SLOPE {
        return finder.as_linear_with_fixed_cost();
    }
    finder.as_whole_power()
}

/// Tests a curve against each kind of growth.
struct DegreeFinder<'a> {
    points: &'a [FitPoint],
    /// The point with the largest size.
    last: FitPoint,
    /// The slope from the first point to the last. A fixed cost makes it lower than the degree.
    overall_slope: f64,
    /// The best model of the form `a + b * n^k`.
    power: CostModel,
}

impl<'a> DegreeFinder<'a> {
    fn new(points: &'a [FitPoint]) -> Self {
        let last = points[points.len() - 1];
        Self {
            points,
            last,
            overall_slope: slope(points[0], last),
            // Dividing n by the largest size keeps the powers small, and changes only the factor
            // `b`.
            power: CostModel::best(points, POWER_STEP, &|n, k| (n / last.n).powf(k)),
        }
    }

    /// Recognises a curve that is very steep, and that either fits an exponential clearly better
    /// than a power, or needs a power that no real algorithm has.
    fn as_exponential(&self) -> Option<DegreeEstimate> {
        const MIN_OVERALL_SLOPE: f64 = 3.2;
        const MIN_POWER: f64 = 4.5;
        const MAX_REALISTIC_POWER: f64 = 6.5;
        const MAX_ERROR_RATIO: f64 = 0.7;

        let is_steep = self.overall_slope > MIN_OVERALL_SLOPE && self.power.exponent > MIN_POWER;
        if !is_steep {
            return None;
        }
        // This exponential is scaled to be 1 at the largest size, where its log-log slope is `k`.
        let term = |n: f64, k: f64| (k * (n / self.last.n - 1.0)).exp();
        let exponential = CostModel::best(self.points, EXPONENTIAL_STEP, &term);
        let fits_better = exponential.error < MAX_ERROR_RATIO * self.power.error;
        if fits_better || self.power.exponent > MAX_REALISTIC_POWER {
            return Some(DegreeEstimate::clear(f64::INFINITY, exponential.exponent));
        }
        None
    }

    /// Recognises `sqrt n` and `n sqrt n`. The test is strict, because CPU cache misses can bend a
    /// curve upward by as much as a square root does, although not for as long or as smoothly.
    fn as_square_root(&self) -> Option<DegreeEstimate> {
        const MAX_DISTANCE: f64 = 0.07;
        const MAX_ERROR: f64 = 0.06;
        const MIN_RANGE: f64 = 100.0;

        let is_smooth_and_long =
            self.power.error < MAX_ERROR && size_range(self.points) > MIN_RANGE;
        for degree in [0.5, 1.5] {
            let is_near = |exponent: f64| (exponent - degree).abs() < MAX_DISTANCE;
            if is_smooth_and_long && is_near(self.overall_slope) && is_near(self.power.exponent) {
                return Some(DegreeEstimate::clear(degree, self.power.exponent));
            }
        }
        None
    }

    /// Recognises a curve of degree 0, which is either flat or rises only slowly over many sizes.
    fn as_constant(&self) -> Option<DegreeEstimate> {
        const MAX_FLAT_SLOPE: f64 = 0.12;
        /// A curve is flat too if the fitted constant is over this fraction of the largest cost.
        const MIN_FLAT_CONSTANT_FRACTION: f64 = 0.7;
        const MAX_SLOW_RISE_POWER: f64 = 0.62;
        const MIN_SLOW_RISE_RANGE: f64 = 30.0;
        /// If the largest cost, in nanoseconds or bytes, is at least this many times n, a linear
        /// term could be hidden in it, so the degree is unclear.
        const MAX_COST_PER_ITEM: f64 = 20.0;

        let is_flat = self.overall_slope < MAX_FLAT_SLOPE
            || self.power.constant > MIN_FLAT_CONSTANT_FRACTION * self.last.cost;
        let rises_slowly = self.overall_slope < SHALLOW_SLOPE
            && self.power.exponent < MAX_SLOW_RISE_POWER
            && size_range(self.points) >= MIN_SLOW_RISE_RANGE;
        if !is_flat && !rises_slowly {
            return None;
        }
        if self.last.cost < MAX_COST_PER_ITEM * self.last.n {
            Some(DegreeEstimate::clear(0.0, self.overall_slope))
        } else {
            Some(DegreeEstimate::unclear(self.overall_slope))
        }
    }

    /// Estimates the degree of a curve that is still mostly a fixed cost at its largest size. Only
    /// linear growth can be recognised in such a curve, and only if the model fits closely.
    fn as_linear_with_fixed_cost(&self) -> DegreeEstimate {
        const LINEAR_POWERS: Range<f64> = 0.75..1.5;
        const MAX_ERROR: f64 = 0.08;

        if LINEAR_POWERS.contains(&self.power.exponent) && self.power.error < MAX_ERROR {
            DegreeEstimate::clear(1.0, self.power.exponent)
        } else {
            DegreeEstimate::unclear(self.overall_slope)
        }
    }

    /// Rounds the exponent to a whole degree, if it is near one and the two ways of measuring it do
    /// not contradict each other.
    fn as_whole_power(&self) -> DegreeEstimate {
        const DEGREES: RangeInclusive<f64> = 1.0..=4.0;
        const MAX_DISTANCE_FROM_DEGREE: f64 = 0.42;
        /// A curve with a larger error than this has sudden jumps or noise.
        const MAX_SMOOTH_ERROR: f64 = 0.12;
        /// The fitted power contradicts the degree if it is higher by more than this.
        const MAX_POWER_ABOVE_DEGREE: f64 = 0.9;
        /// With a larger error than this, the fitted power and the median slope must agree.
        const MAX_ROUGH_ERROR: f64 = 0.45;
        const MAX_DISAGREEMENT: f64 = 0.4;

        let fitted = self.power.exponent;
        let median_slope = self.median_slope();
        let exponent = if self.power.error <= MAX_SMOOTH_ERROR {
            fitted
        } else {
            fitted.min(median_slope)
        };
        let degree = exponent.round();

        let is_near_degree = (exponent - degree).abs() <= MAX_DISTANCE_FROM_DEGREE;
        let is_fit_too_high = fitted - degree > MAX_POWER_ABOVE_DEGREE;
        let is_too_rough =
            self.power.error > MAX_ROUGH_ERROR && (fitted - median_slope).abs() > MAX_DISAGREEMENT;
        if is_near_degree && DEGREES.contains(&degree) && !is_fit_too_high && !is_too_rough {
            DegreeEstimate::clear(degree, exponent)
        } else {
            DegreeEstimate::unclear(exponent)
        }
    }

    /// Returns the median of the slopes between neighbouring points, without the fixed cost. A jump
    /// in the curve affects only one or two of those slopes, so the median ignores it.
    fn median_slope(&self) -> f64 {
        let mut points = self.points.to_vec();
        for point in &mut points {
            // A slope needs costs above zero, so at least a twentieth of each cost is left.
            point.cost = (point.cost - self.power.constant).max(point.cost / 20.0);
        }
        let slopes: Vec<f64> = points
            .windows(2)
            .map(|pair| slope(pair[0], pair[1]))
            .collect();
        median(&slopes)
    }
}

/// The model `constant + factor * term(n, exponent)`, fitted to some points.
struct CostModel {
    constant: f64,
    exponent: f64,
    /// The root mean square of the model's relative errors.
    error: f64,
}

impl CostModel {
    /// Tries exponents that are multiples of `step`, and returns the model with the smallest error.
    fn best(points: &[FitPoint], step: f64, term: &dyn Fn(f64, f64) -> f64) -> Self {
        (1..=EXPONENTS_TRIED)
            .map(|multiple| Self::with_exponent(points, step * f64::from(multiple), term))
            .min_by(|a, b| a.error.total_cmp(&b.error))
            .expect("at least one exponent is tried")
    }

    /// Finds the constant and the factor by least squares of the relative errors. Both must be zero
    /// or more.
    fn with_exponent(points: &[FitPoint], exponent: f64, term: &dyn Fn(f64, f64) -> f64) -> Self {
        // Dividing the model by a point's cost gives `constant * u + factor * v`, which should be
        // 1.
        let u: Vec<f64> = points.iter().map(|point| 1.0 / point.cost).collect();
        let v: Vec<f64> = points
            .iter()
            .map(|point| term(point.n, exponent) / point.cost)
            .collect();
        let sum_u: f64 = u.iter().sum();
        let sum_v: f64 = v.iter().sum();
        let uu = dot_product(&u, &u);
        let uv = dot_product(&u, &v);
        let vv = dot_product(&v, &v);

        // This solves the two normal equations by Cramer's rule.
        let determinant = uu * vv - uv * uv;
        let mut constant = (sum_u * vv - sum_v * uv) / determinant;
        let mut factor = (sum_v * uu - sum_u * uv) / determinant;
        // If one of the two is negative, it is set to zero, and the other is fitted alone.
        let is_valid = constant >= 0.0 && factor >= 0.0;
        if factor < 0.0 {
            constant = sum_u / uu;
            factor = 0.0;
        } else if !is_valid {
            constant = 0.0;
            factor = sum_v / vv;
        }

        let mut sum_of_squares = 0.0;
        for (u, v) in u.iter().zip(&v) {
            sum_of_squares += (constant * u + factor * v).ln().powi(2);
        }
        Self {
            constant,
            exponent,
            error: (sum_of_squares / points.len() as f64).sqrt(),
        }
    }
}

fn dot_product(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}
