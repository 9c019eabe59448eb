//! What one solution's measurements come to: its order, its time on the largest input, and whether its claim holds.

use itertools::Itertools;

use super::fit::Fit;
use crate::model::{Claim, Complexity, Verdict};
use crate::stress::{Place, Shape};
use crate::workspace::Solution;

/// A projection that could not be tried decides only if it is this far from the limit.
const CLEAR_MARGIN: f64 = 3.0;
/// About thirty years.
const MOST_NANOSECONDS: f64 = 1e18;
/// One solution leads another only if it is this much quicker.
const CLEAR_LEAD: f64 = 1.25;

/// All that was measured of one solution.
#[derive(Default)]
pub struct Record {
    /// By rising size.
    pub points: Vec<Point>,
    pub has_reached_top: bool,
    /// The longest first call on any of the largest inputs.
    pub cold_nanoseconds: f64,
    /// Where it ran past the time limit.
    pub overrun: Option<Place>,
    /// The first other way in which it failed.
    pub fault: Option<Verdict>,
}

/// The worst of the inputs of one size.
pub struct Point {
    pub n: u64,
    pub shape: Shape,
    pub nanoseconds: f64,
    pub bytes: Option<u64>,
}

/// What the ladder and the problem say of the largest input.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub largest: Option<u64>,
    /// Whether the top of the ladder is that input.
    pub is_whole: bool,
    pub limit_nanoseconds: f64,
    /// The power of n by which the quickest of the sizes grows.
    pub steepest: f64,
}

pub struct Curve<'a> {
    pub solution: &'a Solution,
    pub record: Record,
    pub time: Fit,
    pub memory: Fit,
    pub at_largest: Option<AtLargest>,
    pub is_within_limit: Option<bool>,
    pub claim_holds: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AtLargest {
    pub nanoseconds: f64,
    pub is_projected: bool,
}

/// From about this size on, the solution at one position is quicker than that at the other.
pub struct Crossing {
    pub winner: usize,
    pub loser: usize,
    pub n: u64,
}

impl<'a> Curve<'a> {
    pub fn new(solution: &'a Solution, record: Record, bounds: Bounds) -> Self {
        let times = record.points.iter().map(|point| (point.n as f64, point.nanoseconds)).collect_vec();
        let bytes = record
            .points
            .iter()
            .filter_map(|point| Some((point.n as f64, point.bytes?.max(1) as f64)))
            .collect_vec();
        let (time, memory) = (Fit::of(&times), Fit::of(&bytes));
        let at_largest = at_largest(&record, &time, bounds);
        let is_within_limit = match at_largest {
            _ if record.overrun.is_some() => Some(false),
            _ if record.fault.is_some() => None,
            Some(AtLargest { is_projected: false, .. }) => Some(true),
            Some(AtLargest { nanoseconds, .. }) => {
                let share = nanoseconds / bounds.limit_nanoseconds;
                (!(1.0 / CLEAR_MARGIN..CLEAR_MARGIN).contains(&share)).then_some(share < 1.0)
            }
            None => None,
        };
        let claim_holds = solution.claim.as_ref().and_then(|claim| holds(claim, &time, bounds.steepest));
        Self { solution, record, time, memory, at_largest, is_within_limit, claim_holds }
    }

    pub fn worst_shape(&self) -> Option<Shape> {
        let overrun = self.record.overrun.as_ref().map(|place| place.shape);
        overrun.or(self.record.points.last().map(|point| point.shape))
    }

    pub fn verdict(&self) -> Verdict {
        let overrun = self.record.overrun.as_ref().map(|_| Verdict::TimeLimit);
        self.record.fault.or(overrun).unwrap_or(Verdict::Accepted)
    }

    pub fn has_failed(&self) -> bool {
        self.verdict().is_failure() || [self.is_within_limit, self.claim_holds].contains(&Some(false))
    }
}

fn at_largest(record: &Record, time: &Fit, bounds: Bounds) -> Option<AtLargest> {
    let (largest, last) = (bounds.largest?, record.points.last()?);
    if record.has_reached_top && bounds.is_whole && record.overrun.is_none() {
        // A first call is slower by a little in any case. Where it is by much, that is what a judge would see.
        let is_cold_far_slower =
            record.cold_nanoseconds > 2.0 * last.nanoseconds + bounds.limit_nanoseconds / 100.0;
        let nanoseconds = if is_cold_far_slower { record.cold_nanoseconds } else { last.nanoseconds };
        return Some(AtLargest { nanoseconds, is_projected: false });
    }
    let rise = match (time.order, time.exponent?) {
        (Some(Complexity::EXPONENTIAL), exponent) => {
            (exponent * (largest as f64 / last.n as f64 - 1.0)).exp()
        }
        (_, exponent) => (largest as f64 / last.n as f64).powf(exponent.max(0.0)),
    };
    let least = if record.overrun.is_some() { bounds.limit_nanoseconds } else { 0.0 };
    Some(AtLargest {
        nanoseconds: (last.nanoseconds * rise).min(MOST_NANOSECONDS).max(least),
        is_projected: true,
    })
}

fn holds(claim: &Claim, time: &Fit, steepest: f64) -> Option<bool> {
    let degree = claim.bound.degree * if claim.has_several_sizes { steepest } else { 1.0 };
    Some(time.order? <= Complexity { degree, ..claim.bound })
}

/// For each pair in which the one that is clearly quicker at the end was clearly slower before.
pub fn crossings(curves: &[Curve]) -> Vec<Crossing> {
    let crossing = |[winner, loser]: [usize; 2]| {
        let lead_at = |point: &Point| {
            let rival = curves[loser].record.points.iter().find(|rival| rival.n == point.n)?;
            Some(((point.n as f64).ln(), (rival.nanoseconds / point.nanoseconds).ln()))
        };
        let leads = curves[winner].record.points.iter().filter_map(lead_at).collect_vec();
        let last_behind = leads.iter().rposition(|&(_, lead)| lead <= 0.0)?;
        let times_behind = leads.iter().filter(|&&(_, lead)| lead < -CLEAR_LEAD.ln()).count();
        let [(below, behind), (above, ahead), .., (_, final_lead)] = leads[last_behind..] else {
            return None;
        };
        let n = (below + (above - below) * behind / (behind - ahead)).exp().round() as u64;
        (times_behind > 1 && final_lead > CLEAR_LEAD.ln()).then_some(Crossing { winner, loser, n })
    };
    (0..curves.len()).array_combinations().flat_map(|[a, b]| [[a, b], [b, a]]).filter_map(crossing).collect()
}
