//! What one solution's measurements come to: its order, its time on the largest input, and whether its claim holds.

use itertools::Itertools;

use super::fit::{COLLAPSE, Fit};
use crate::inputs::{Place, Shape};
use crate::model::{Claim, Complexity, Verdict};
use crate::workspace::Solution;

/// A projection that could not be tried decides only if it is this far from the limit.
const CLEAR_MARGIN: f64 = 3.0;
/// A curve shows a solution to be within the limit only at a size up to this many times the largest that was
/// measured. Further out, a steeper term that is still too small to see could take over.
const MAX_REACH: u64 = 20;
/// A call that takes less than this share of the limit may owe its time to noise.
const NOTABLE_SHARE: f64 = 0.01;
/// A run past the limit that is this many times what the curve foretold refutes the curve.
const UNFORESEEN: f64 = 30.0;
/// About thirty years.
const MAX_NANOSECONDS: f64 = 1e18;
/// Caches can raise an exponent by less than this.
const CLEAR_EXCESS: f64 = 0.7;
/// Times that rise with a lower exponent, and fit no order, are mostly a fixed cost that could hide any growth.
const MIN_TELLING_EXPONENT: f64 = 0.55;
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
    /// What the last check left untried.
    pub gap: Option<Gap>,
}

impl Record {
    pub fn add_fault(&mut self, verdict: Verdict, place: &Place) {
        if verdict == Verdict::TimeLimit {
            self.overrun.get_or_insert_with(|| place.clone());
        } else {
            self.fault.get_or_insert(verdict);
        }
    }
}

/// Why times that are all within the limit do not show the solution to be.
#[derive(Debug, Clone, PartialEq)]
pub enum Gap {
    /// One of the largest inputs of other proportions, with this size, could not be made.
    InputNotMade(String),
    /// The time ran out while the worst shape was known only from small inputs.
    ShapesNotTried,
    /// The input with this n was so hard that one like it of the largest size would exceed the limit.
    HarderWhenSmaller(u64),
    /// This is the largest n that was measured.
    TooFarToProject(u64),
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
pub struct Bounds<'a> {
    /// What n is.
    pub size: &'a str,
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
    /// Why that is not known, although every time was within the limit.
    pub gap: Option<Gap>,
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
        let times = record
            .points
            .iter()
            .map(|point| (point.n as f64, point.nanoseconds))
            .collect_vec();
        let bytes = record
            .points
            .iter()
            .filter_map(|point| Some((point.n as f64, point.bytes?.max(1) as f64)))
            .collect_vec();
        let (mut time, memory) = (Fit::of(&times), Fit::of(&bytes));
        if let Some(overrun) = &record.overrun
            && overrun.size == bounds.size
            && project(&record, &time, overrun.n)
                .is_some_and(|expected| expected < bounds.limit_nanoseconds / UNFORESEEN)
        {
            // Whatever made it slow is not in the curve.
            time = Fit::default();
        }
        let at_largest = at_largest(&record, &time, bounds);
        let mut is_within_limit = match at_largest {
            _ if record.overrun.is_some() => Some(false),
            _ if record.fault.is_some() => None,
            Some(AtLargest {
                is_projected: false,
                ..
            }) => Some(true),
            Some(AtLargest { nanoseconds, .. }) => {
                let share = nanoseconds / bounds.limit_nanoseconds;
                (!(1.0 / CLEAR_MARGIN..CLEAR_MARGIN).contains(&share)).then_some(share < 1.0)
            }
            None => None,
        };
        let mut gap = None;
        if is_within_limit == Some(true) {
            gap = gap_in_evidence(&record, &time, bounds);
        }
        if gap.is_some() {
            is_within_limit = None;
        }
        let claim_holds = solution
            .claim
            .as_ref()
            .and_then(|claim| holds(claim, &time, bounds.steepest));
        Self {
            solution,
            record,
            time,
            memory,
            at_largest,
            is_within_limit,
            gap,
            claim_holds,
        }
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
        self.verdict().is_failure()
            || [self.is_within_limit, self.claim_holds].contains(&Some(false))
    }
}

fn gap_in_evidence(record: &Record, time: &Fit, bounds: Bounds) -> Option<Gap> {
    let (largest, last) = (bounds.largest?, record.points.last()?);
    if last.n < largest / MAX_REACH {
        return Some(Gap::TooFarToProject(last.n));
    }
    if record.gap.is_some() {
        return record.gap.clone();
    }
    let hardest = record
        .points
        .iter()
        .max_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds))?;
    let is_notable = hardest.nanoseconds > NOTABLE_SHARE * bounds.limit_nanoseconds;
    if is_notable && project_from(hardest, time, largest)? > bounds.limit_nanoseconds {
        return Some(Gap::HarderWhenSmaller(hardest.n));
    }
    None
}

fn at_largest(record: &Record, time: &Fit, bounds: Bounds) -> Option<AtLargest> {
    let projected = project(record, time, bounds.largest?);
    if record.overrun.is_some() {
        return Some(AtLargest {
            nanoseconds: projected.unwrap_or(0.0).max(bounds.limit_nanoseconds),
            is_projected: true,
        });
    }
    if !(record.has_reached_top && bounds.is_whole) {
        return Some(AtLargest {
            nanoseconds: projected?,
            is_projected: true,
        });
    }
    // Where the largest inputs let it off early, a judge's could be as hard as the hardest smaller one.
    let last = record.points.last()?.nanoseconds;
    let hardest = record
        .points
        .iter()
        .map(|point| point.nanoseconds)
        .fold(last, f64::max);
    let warm = if hardest > COLLAPSE * last + bounds.limit_nanoseconds / 1000.0 {
        hardest
    } else {
        last
    };
    // A first call is slower by a little in any case. Where it is by much, that is what a judge would see.
    let cold = record.cold_nanoseconds;
    let is_cold_far_slower = cold > 2.0 * warm + bounds.limit_nanoseconds / 100.0;
    Some(AtLargest {
        nanoseconds: if is_cold_far_slower { cold } else { warm },
        is_projected: false,
    })
}

fn project(record: &Record, time: &Fit, n: u64) -> Option<f64> {
    project_from(record.points.last()?, time, n)
}

fn project_from(point: &Point, time: &Fit, n: u64) -> Option<f64> {
    let exponent = time.exponent?;
    let further = n as f64 / point.n as f64;
    let rise = match time.order {
        Some(Complexity::EXPONENTIAL) => (exponent * (further - 1.0)).exp(),
        _ => further.powf(exponent),
    };
    Some((point.nanoseconds * rise).min(MAX_NANOSECONDS))
}

/// It fails only where the times clearly exceed it.
fn holds(claim: &Claim, time: &Fit, steepest: f64) -> Option<bool> {
    let degree = claim.bound.degree
        * if claim.has_several_sizes {
            steepest
        } else {
            1.0
        };
    let excess = time.exponent? - degree;
    match time.order {
        Some(order)
            if order
                <= (Complexity {
                    degree,
                    ..claim.bound
                }) =>
        {
            Some(true)
        }
        Some(order) => (excess >= CLEAR_EXCESS * (order.degree - degree).min(1.0)
            || order.degree == degree)
            .then_some(false),
        None if excess > 1.0 + CLEAR_EXCESS => Some(false),
        None if excess < -0.25 && time.exponent? >= MIN_TELLING_EXPONENT => Some(true),
        None => None,
    }
}

/// For each pair in which the one that is clearly quicker at the end was clearly slower before.
pub fn crossings(curves: &[Curve]) -> Vec<Crossing> {
    let crossing = |[winner, loser]: [usize; 2]| {
        let lead_at = |point: &Point| {
            let rival = curves[loser]
                .record
                .points
                .iter()
                .find(|rival| rival.n == point.n)?;
            Some((
                (point.n as f64).ln(),
                (rival.nanoseconds / point.nanoseconds).ln(),
            ))
        };
        let leads = curves[winner]
            .record
            .points
            .iter()
            .filter_map(lead_at)
            .collect_vec();
        let last_behind = leads.iter().rposition(|&(_, lead)| lead <= 0.0)?;
        let times_behind = leads
            .iter()
            .filter(|&&(_, lead)| lead < -CLEAR_LEAD.ln())
            .count();
        let [(below, behind), (above, ahead), .., (_, final_lead)] = leads[last_behind..] else {
            return None;
        };
        let n = (below + (above - below) * behind / (behind - ahead))
            .exp()
            .round() as u64;
        (times_behind > 1 && final_lead > CLEAR_LEAD.ln()).then_some(Crossing { winner, loser, n })
    };
    (0..curves.len())
        .array_combinations()
        .flat_map(|[a, b]| [[a, b], [b, a]])
        .filter_map(crossing)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Source, rust::Rust};

    const BOUNDS: Bounds = Bounds {
        size: "n",
        largest: Some(1 << 20),
        is_whole: true,
        limit_nanoseconds: 2e9,
        steepest: 1.0,
    };

    fn solution(claim: &str) -> Solution {
        let source = Source {
            path: "a.rs".into(),
            language: &Rust,
            text: String::new(),
        };
        Solution {
            id: String::new(),
            source,
            expects: None,
            claim: Claim::parse(claim),
        }
    }

    /// At the powers of two up to this one.
    fn record(last: u32, cost: impl Fn(f64) -> f64) -> Record {
        let point = |n: u64| Point {
            n,
            shape: Shape::Random,
            nanoseconds: 30.0 + cost(n as f64),
            bytes: None,
        };
        Record {
            points: (0..=last).map(|power| point(1 << power)).collect(),
            has_reached_top: last == 20,
            ..Record::default()
        }
    }

    #[test]
    fn a_projection_decides_only_far_from_the_limit() {
        let solution = solution("");
        for (factor, is_within) in [(1e-4, Some(true)), (2e-3, None), (1.0, Some(false))] {
            let curve = Curve::new(&solution, record(18, |n| factor * n * n), BOUNDS);
            let AtLargest {
                nanoseconds,
                is_projected,
            } = curve.at_largest.unwrap();
            assert_eq!((curve.is_within_limit, is_projected), (is_within, true));
            assert!(
                (nanoseconds / (factor * 2_f64.powi(40)) - 1.0).abs() < 0.1,
                "{nanoseconds}"
            );
        }
    }

    #[test]
    fn what_a_solution_remembers_does_not_hide_its_first_call() {
        let (solution, record) = (
            solution(""),
            Record {
                cold_nanoseconds: 1e9,
                ..record(20, |_| 0.0)
            },
        );
        assert_eq!(
            Curve::new(&solution, record, BOUNDS).at_largest,
            Some(AtLargest {
                nanoseconds: 1e9,
                is_projected: false
            })
        );
    }

    #[test]
    fn an_early_exit_on_the_largest_input_does_not_hide_a_harder_one() {
        let (solution, record) = (
            solution(""),
            record(20, |n| if n < 1e6 { 1000.0 * n } else { 0.0 }),
        );
        let at_largest = Curve::new(&solution, record, BOUNDS).at_largest.unwrap();
        assert_eq!(at_largest.nanoseconds, 30.0 + 1000.0 * 2_f64.powi(19));
    }

    #[test]
    fn an_easy_largest_input_does_not_show_that_a_hard_one_is_within_the_limit() {
        let solution = solution("");
        // Half of the largest size takes half of the limit.
        let hard_until_half =
            |factor: f64| move |n: f64| if n < 1e6 { factor * n * n } else { 0.0 };
        let curve = Curve::new(&solution, record(20, hard_until_half(4e-3)), BOUNDS);
        assert_eq!(
            (curve.is_within_limit, curve.gap),
            (None, Some(Gap::HarderWhenSmaller(1 << 19)))
        );
        let curve = Curve::new(&solution, record(20, hard_until_half(4e-4)), BOUNDS);
        assert_eq!((curve.is_within_limit, curve.gap), (Some(true), None));
    }

    #[test]
    fn small_inputs_do_not_show_that_the_largest_is_within_the_limit() {
        let solution = solution("");
        let curve = Curve::new(&solution, record(8, |n| 10.0 * n), BOUNDS);
        assert_eq!(
            (curve.is_within_limit, curve.gap),
            (None, Some(Gap::TooFarToProject(256)))
        );
        let curve = Curve::new(&solution, record(8, |n| n * n), BOUNDS);
        assert_eq!((curve.is_within_limit, curve.gap), (Some(false), None));
    }

    #[test]
    fn a_claim_does_not_hold_on_times_that_are_all_fixed_cost() {
        let solution = solution("O(n)");
        let curve = Curve::new(&solution, record(8, |n| 1e6 + n * n), BOUNDS);
        assert_eq!((curve.time.order, curve.claim_holds), (None, None));
    }

    #[test]
    fn an_overrun_that_the_curve_did_not_foretell_leaves_no_order() {
        let (solution, overrun) = (
            solution("O(n)"),
            Some(Place {
                size: "n".into(),
                n: 1 << 20,
                shape: Shape::Sorted,
            }),
        );
        let curve = Curve::new(
            &solution,
            Record {
                overrun,
                ..record(19, |n| n)
            },
            BOUNDS,
        );
        assert_eq!(
            (curve.time.order, curve.claim_holds, curve.is_within_limit),
            (None, None, Some(false))
        );
    }

    #[test]
    fn a_claim_fails_only_where_the_times_clearly_exceed_it() {
        let holds = |claim, last, steepest, cost: fn(f64) -> f64| {
            Curve::new(
                &solution(claim),
                record(last, cost),
                Bounds { steepest, ..BOUNDS },
            )
            .claim_holds
        };
        assert_eq!(holds("O(n^2)", 20, 1.0, |n| n), Some(true));
        assert_eq!(holds("O(n log n)", 20, 1.0, |n| n * n), Some(false));
        assert_eq!(holds("O(n)", 20, 1.0, |n| n * n.log2()), Some(false));
        assert_eq!(holds("O(n)", 9, 1.0, |n| n * n.log2()), Some(true));
        assert_eq!(holds("O(n)", 20, 1.0, |n| n.powf(1.65)), None);
        assert_eq!(holds("O(V + E)", 20, 2.0, |n| n * n), Some(true));
    }

    #[test]
    fn one_overtakes_another_only_if_it_was_clearly_behind() {
        let solution = solution("");
        let costs: [fn(f64) -> f64; 3] = [|n| n * n, |n| 100.0 * n, |n| 110.0 * n - 20.0];
        let curves = costs.map(|cost| Curve::new(&solution, record(20, cost), BOUNDS));
        let found = crossings(&curves)
            .iter()
            .map(|found| (found.winner, found.loser, found.n.div_ceil(20)))
            .collect_vec();
        assert_eq!(found, [(1, 0, 5), (2, 0, 6)]);
    }
}
