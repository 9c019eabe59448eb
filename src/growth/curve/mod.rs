//! Draws the conclusions from one solution's measurements: its order of growth, its time on the
//! largest input, whether that is within the time limit, and whether its claim holds.
//!
//! Here n is the size of an input, and an *order* is a complexity class such as `n log n`. The
//! *exponent* is the measured power of n, such as 1.96, and the *degree* is the power in an order,
//! such as 2. A *shape* is a kind of input, such as sorted.
//!
//! # The time limit
//!
//! A solution that exceeded the limit on any input is too slow. If the largest input was not run,
//! its time is *projected*, which means estimated from the curve that fits the smaller inputs. A
//! projection decides only if it is at least three times the limit, or under a third of it.
//!
//! "Within the limit" needs more evidence than "too slow", because a harder input may have been
//! missed. [`MissingEvidence`] lists the situations in which the answer is "cannot tell" instead.
//!
//! # Claims
//!
//! A solution may claim an order, in a comment such as `// verdikt: time O(n)`. The claim is an
//! upper bound. It fails only if the times clearly exceed it. It holds only if the times show an
//! order within that bound, or clearly grow more slowly than the bound. For example, the claim
//! `O(n)` holds for the exponent 1.05 and fails for 2.0, while 1.65 gives "cannot tell".

#[cfg(test)]
mod tests;

use super::fit::{EARLY_EXIT_FACTOR, FitPoint, GrowthFit};
use super::measurements::{Measurements, MissingEvidence, SizePoint};
use crate::inputs::InputShape;
use crate::model::{Complexity, ComplexityClaim, Verdict};
use crate::workspace::Solution;

/// A projected time decides only if it differs from the limit by at least this factor.
const PROJECTION_MARGIN: f64 = 3.0;
/// A curve can show that a solution is within the limit only for sizes up to this many times the
/// largest measured size. Further out, a steeper term that is still too small to see could take
/// over.
const MAX_PROJECTION_FACTOR: u64 = 20;
/// Projections stop at about thirty years.
const MAX_PROJECTED_NANOSECONDS: f64 = 1e18;
/// If a call takes less than this fraction of the limit, its time might be mostly noise.
const MIN_NOTABLE_FRACTION: f64 = 0.01;
/// A timeout disproves the fitted curve if the limit is over this many times the predicted time.
const SURPRISING_TIMEOUT_FACTOR: f64 = 30.0;
/// The CPU's caches can raise a measured exponent, but by less than this.
const MAX_CACHE_EFFECT: f64 = 0.7;
/// Times that fit no order, and rise with a lower exponent than this, are mostly a fixed cost. That
/// cost could hide any growth.
const MIN_INFORMATIVE_EXPONENT: f64 = 0.55;
/// Times that fit no order confirm a claim only if their exponent is this far below the claim's.
const MIN_MARGIN_BELOW_CLAIM: f64 = 0.25;

/// What is known about a problem's largest input and its time limit.
#[derive(Clone, Copy)]
pub struct ProblemBounds<'a> {
    /// What n measures, such as `nums.length`.
    pub size_name: &'a str,
    /// The largest valid n, if anything bounds it.
    pub largest_n: Option<u64>,
    /// Whether the largest input that can be made is as large as the constraints allow.
    pub can_make_largest_input: bool,
    pub limit_nanoseconds: f64,
    /// The power of n by which the fastest-growing size of the input grows. It is 2 for a dense
    /// graph, whose edges grow as n², and usually 1.
    pub max_size_exponent: f64,
}

/// One solution's measurements, and the conclusions from them. `None` means "cannot tell".
pub struct Curve<'a> {
    pub solution: &'a Solution,
    pub measurements: Measurements,
    /// How the time grows with n.
    pub time: GrowthFit,
    /// How the memory grows with n.
    pub memory: GrowthFit,
    pub time_at_largest: Option<TimeAtLargest>,
    pub is_within_limit: Option<bool>,
    /// The reason why `is_within_limit` is `None` although every measured time was within the
    /// limit.
    pub missing_evidence: Option<MissingEvidence>,
    /// This is also `None` if the solution makes no claim.
    pub claim_holds: Option<bool>,
}

/// A solution's time on the largest valid input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TimeAtLargest {
    pub nanoseconds: f64,
    /// Whether the time was projected from smaller inputs, and not measured.
    pub is_projected: bool,
}

impl<'a> Curve<'a> {
    pub(super) fn new(
        solution: &'a Solution,
        measurements: Measurements,
        bounds: ProblemBounds,
    ) -> Self {
        let time = fit_time(&measurements, bounds);
        let time_at_largest = time_at_largest(&measurements, &time, bounds);
        let mut is_within_limit = compare_with_limit(&measurements, time_at_largest, bounds);
        let mut missing_evidence = None;
        if is_within_limit == Some(true) {
            missing_evidence = find_missing_evidence(&measurements, &time, bounds);
        }
        if missing_evidence.is_some() {
            is_within_limit = None;
        }
        let claim_holds = match &solution.claim {
            Some(claim) => check_claim(claim, &time, bounds),
            None => None,
        };
        Self {
            solution,
            time,
            memory: fit_memory(&measurements),
            measurements,
            time_at_largest,
            is_within_limit,
            missing_evidence,
            claim_holds,
        }
    }

    /// Returns the shape of the input that timed out, or else the slowest shape at the largest
    /// measured size. It returns `None` if nothing was measured.
    pub fn worst_shape(&self) -> Option<InputShape> {
        match &self.measurements.timeout {
            Some(timeout) => Some(timeout.shape),
            None => self.measurements.points.last().map(|point| point.shape),
        }
    }

    /// Returns the solution's verdict over all sizes. If the solution had both a timeout and
    /// another failure, the other failure is returned.
    pub fn verdict(&self) -> Verdict {
        if let Some(verdict) = self.measurements.failure {
            verdict
        } else if self.measurements.timeout.is_some() {
            Verdict::TimeLimit
        } else {
            Verdict::Accepted
        }
    }

    /// Returns whether the solution failed on an input, is too slow, or breaks its claim.
    pub fn has_failed(&self) -> bool {
        // A reference may exceed the limits. Any other failure of it is a counterexample.
        if self.solution.is_reference {
            return self.claim_holds == Some(false);
        }
        self.verdict().is_failure()
            || self.is_within_limit == Some(false)
            || self.claim_holds == Some(false)
    }
}

fn fit_time(measurements: &Measurements, bounds: ProblemBounds) -> GrowthFit {
    let points = measurements.points.iter();
    let points: Vec<_> = points
        .map(|point| FitPoint::new(point.n as f64, point.nanoseconds))
        .collect();
    let fit = GrowthFit::new(&points);
    if let Some(timeout) = &measurements.timeout
        && timeout.size_name == bounds.size_name
        && let Some(predicted) = project_from_last_point(measurements, &fit, timeout.n)
        && predicted < bounds.limit_nanoseconds / SURPRISING_TIMEOUT_FACTOR
    {
        // The curve does not show whatever caused the timeout, so its order would mislead.
        return GrowthFit::default();
    }
    fit
}

fn fit_memory(measurements: &Measurements) -> GrowthFit {
    let mut points = Vec::new();
    for point in &measurements.points {
        if let Some(bytes) = point.bytes {
            // A fit needs costs above zero.
            points.push(FitPoint::new(point.n as f64, bytes.max(1) as f64));
        }
    }
    GrowthFit::new(&points)
}

/// Returns the measured or projected time on the largest input. It returns `None` if nothing bounds
/// the input's size, or if there are too few points for a projection.
fn time_at_largest(
    measurements: &Measurements,
    fit: &GrowthFit,
    bounds: ProblemBounds,
) -> Option<TimeAtLargest> {
    let projected = project_from_last_point(measurements, fit, bounds.largest_n?);
    if measurements.timeout.is_some() {
        // The run was stopped at the limit, so the real time is at least that long.
        return Some(TimeAtLargest {
            nanoseconds: projected.unwrap_or(0.0).max(bounds.limit_nanoseconds),
            is_projected: true,
        });
    }
    let was_largest_measured = measurements.has_reached_last_step && bounds.can_make_largest_input;
    let nanoseconds = if was_largest_measured {
        measured_time_at_largest(measurements, bounds.limit_nanoseconds)?
    } else {
        projected?
    };
    Some(TimeAtLargest {
        nanoseconds,
        is_projected: !was_largest_measured,
    })
}

/// Returns the measured time that best predicts what a judge would see on the largest input.
///
/// That is usually the warm time at the largest size, which is the time of a repeated call. There
/// are two exceptions, which the comments below explain. Each applies only if the difference is
/// also a noticeable part of the time limit, so that noise cannot trigger it.
fn measured_time_at_largest(measurements: &Measurements, limit_nanoseconds: f64) -> Option<f64> {
    // If a smaller input was far slower, the solution probably found its answer early on all the
    // largest inputs. A judge's input could be as hard as that smaller one, so its time is used.
    let mut warm = measurements.points.last()?.nanoseconds;
    let hardest = slowest_point(measurements)?.nanoseconds;
    if hardest > EARLY_EXIT_FACTOR * warm + limit_nanoseconds / 1000.0 {
        warm = hardest;
    }
    // The cold time, which is that of a first call, is always a little slower. If it is far slower,
    // the solution probably remembers its answers, and a judge would see the first call.
    let cold = measurements.cold_nanoseconds;
    if cold > 2.0 * warm + limit_nanoseconds / 100.0 {
        return Some(cold);
    }
    Some(warm)
}

/// Returns whether the times are within the limit, or `None` if they do not decide that.
fn compare_with_limit(
    measurements: &Measurements,
    time_at_largest: Option<TimeAtLargest>,
    bounds: ProblemBounds,
) -> Option<bool> {
    if measurements.timeout.is_some() {
        return Some(false);
    }
    if measurements.failure.is_some() {
        return None;
    }
    let time = time_at_largest?;
    if !time.is_projected {
        return Some(true);
    }
    let fraction_of_limit = time.nanoseconds / bounds.limit_nanoseconds;
    let too_close_to_tell = 1.0 / PROJECTION_MARGIN..PROJECTION_MARGIN;
    if too_close_to_tell.contains(&fraction_of_limit) {
        return None;
    }
    Some(fraction_of_limit < 1.0)
}

/// Returns a reason to doubt times that are all within the limit, or `None` if there is none.
fn find_missing_evidence(
    measurements: &Measurements,
    fit: &GrowthFit,
    bounds: ProblemBounds,
) -> Option<MissingEvidence> {
    let largest_n = bounds.largest_n?;
    let largest_measured_n = measurements.points.last()?.n;
    if largest_measured_n < largest_n / MAX_PROJECTION_FACTOR {
        return Some(MissingEvidence::TooFarToProject(largest_measured_n));
    }
    if measurements.missing_evidence.is_some() {
        return measurements.missing_evidence.clone();
    }
    let hardest = slowest_point(measurements)?;
    let is_notable = hardest.nanoseconds > MIN_NOTABLE_FRACTION * bounds.limit_nanoseconds;
    if is_notable && project(hardest, fit, largest_n)? > bounds.limit_nanoseconds {
        return Some(MissingEvidence::SmallerInputWasHarder(hardest.n));
    }
    None
}

fn slowest_point(measurements: &Measurements) -> Option<&SizePoint> {
    let points = measurements.points.iter();
    points.max_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds))
}

fn project_from_last_point(measurements: &Measurements, fit: &GrowthFit, n: u64) -> Option<f64> {
    project(measurements.points.last()?, fit, n)
}

/// Predicts the nanoseconds at size `n`, by following the fitted curve from `point`. It returns
/// `None` if the fit has no exponent.
fn project(point: &SizePoint, fit: &GrowthFit, n: u64) -> Option<f64> {
    let exponent = fit.exponent?;
    let size_factor = n as f64 / point.n as f64;
    let time_factor = if fit.order == Some(Complexity::EXPONENTIAL) {
        // For a time of `e^(c * n)`, the exponent is the log-log slope `c * n` at the largest
        // measured size.
        (exponent * (size_factor - 1.0)).exp()
    } else {
        size_factor.powf(exponent)
    };
    Some((point.nanoseconds * time_factor).min(MAX_PROJECTED_NANOSECONDS))
}

/// Returns whether the fitted times are within the claim, or `None` if they cannot tell.
fn check_claim(claim: &ComplexityClaim, fit: &GrowthFit, bounds: ProblemBounds) -> Option<bool> {
    let mut claimed = claim.bound;
    // In a claim such as `O(V + E)`, one of the sizes may grow faster than n.
    if claim.has_several_sizes {
        claimed.degree *= bounds.max_size_exponent;
    }
    let exponent = fit.exponent?;
    let excess = exponent - claimed.degree;

    let Some(order) = fit.order else {
        // No order fits, so only an exponent that is far from the claim decides.
        if excess > 1.0 + MAX_CACHE_EFFECT {
            return Some(false);
        }
        if excess < -MIN_MARGIN_BELOW_CLAIM && exponent >= MIN_INFORMATIVE_EXPONENT {
            return Some(true);
        }
        return None;
    };
    if order <= claimed {
        return Some(true);
    }
    let has_unclaimed_log_factor = order.degree == claimed.degree;
    // The fitted degree is rounded, so the exponent itself must also be well above the claim. The
    // margin is smaller if the two degrees are less than 1 apart, as for `n` and `n sqrt n`.
    let is_clearly_steeper = excess >= MAX_CACHE_EFFECT * (order.degree - claimed.degree).min(1.0);
    if has_unclaimed_log_factor || is_clearly_steeper {
        return Some(false);
    }
    None
}
