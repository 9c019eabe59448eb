//! What is kept of one solution's calls while it climbs, and how far it may go.

use std::rc::Rc;
use std::time::Duration;

use itertools::Itertools;

use super::curve::{Point, Record};
use crate::inputs::{Sample, SizeStep};

/// Of each size's inputs, so many of the slowest are timed again.
const INPUTS_KEPT: usize = 2;
/// Once a size takes this share of the allowance, only the worst few shapes go on.
const DEAR: f64 = 0.05;
const SHAPES_WHEN_DEAR: usize = 3;

pub struct Timing {
    pub sample: Rc<Sample>,
    /// Its position among the ladder's.
    pub shape: usize,
    /// The least so far.
    pub nanoseconds: f64,
    /// It has only been timed with the solution freshly loaded.
    pub is_cold: bool,
    pub bytes: Option<u64>,
    /// Of one call, with carrying its input and its answer.
    pub cost: Duration,
}

pub struct Climber {
    /// By size, with the slowest input first.
    pub rungs: Vec<(SizeStep, Vec<Timing>)>,
    /// The positions of all shapes, from its worst.
    pub shapes: Vec<usize>,
    /// How many of those it takes further.
    breadth: usize,
    /// Those that it has had at the last size.
    tried: Vec<usize>,
    allowance: Duration,
    spent: Duration,
    /// It failed on an input that it had answered before, so nothing of its is timed again.
    pub has_failed_a_repeat: bool,
    pub record: Record,
}

impl Climber {
    pub fn new(shapes: usize, allowance: Duration) -> Self {
        let (rungs, tried, record) = (Vec::new(), Vec::new(), Record::default());
        Self {
            rungs,
            shapes: (0..shapes).collect(),
            breadth: shapes,
            tried,
            allowance,
            spent: Duration::ZERO,
            has_failed_a_repeat: false,
            record,
        }
    }

    pub fn goes_on_with(&self, shape: usize) -> bool {
        self.record.overrun.is_none() && self.shapes[..self.breadth].contains(&shape)
    }

    pub fn has_had(&self, rung: SizeStep, shape: usize) -> bool {
        self.rungs.last().is_some_and(|(last, _)| *last == rung) && self.tried.contains(&shape)
    }

    /// Takes a size's timings and what they cost in all, and decides on the next.
    pub fn climb(&mut self, rung: SizeStep, timings: Vec<Timing>, cost: Duration) {
        let worst = |timings: &[Timing]| {
            timings
                .iter()
                .map(|timing| timing.nanoseconds)
                .fold(1.0, f64::max)
        };
        // The first size pays for starting the process.
        if let Some((_, last)) = self.rungs.last() {
            self.spent += cost;
            let calls = timings.iter().map(|timing| timing.nanoseconds).sum::<f64>();
            // The calls' time will rise by as much again, and the rest may double.
            let mut next_cost =
                Duration::from_nanos((calls * worst(&timings) / worst(last)) as u64).max(2 * cost);
            if cost > self.allowance.mul_f64(DEAR) && self.breadth > SHAPES_WHEN_DEAR {
                (next_cost, self.breadth) = (next_cost * 2 / 3, SHAPES_WHEN_DEAR);
            }
            if self.spent + next_cost > self.allowance {
                self.breadth = 0;
            }
        }
        self.keep(rung, timings);
    }

    pub fn keep(&mut self, rung: SizeStep, mut timings: Vec<Timing>) {
        if timings.is_empty() {
            return;
        }
        match self.rungs.pop_if(|(last, _)| *last == rung) {
            Some((_, earlier)) => timings.extend(earlier),
            None => self.tried.clear(),
        }
        timings.sort_by(|a, b| b.nanoseconds.total_cmp(&a.nanoseconds));
        let from_worst = timings.iter().map(|timing| timing.shape);
        self.tried.extend(from_worst.clone());
        self.shapes = from_worst
            .chain(self.shapes.iter().copied())
            .unique()
            .collect();
        // A first call may be slow for being the first, so it must not push out all that are known better.
        let (cold, warm): (Vec<_>, Vec<_>) = timings.into_iter().partition(|timing| timing.is_cold);
        self.rungs.push((
            rung,
            [cold, warm]
                .into_iter()
                .flat_map(|kind| kind.into_iter().take(INPUTS_KEPT))
                .collect(),
        ));
    }

    pub fn into_record(self, top: SizeStep) -> Record {
        let point = |(_, timings): &(SizeStep, Vec<Timing>)| {
            let worst = timings
                .iter()
                .max_by_key(|timing| (!timing.is_cold, timing.nanoseconds.to_bits()))?;
            Some(Point {
                n: timings.iter().map(|timing| timing.sample.place.n).max()?,
                shape: worst.sample.place.shape,
                nanoseconds: worst.nanoseconds,
                bytes: timings.iter().filter_map(|timing| timing.bytes).max(),
            })
        };
        // The size at which it ran past the limit has no worst time.
        let is_known = |point: &Point| {
            self.record
                .overrun
                .as_ref()
                .is_none_or(|overrun| point.n != overrun.n)
        };
        // A generator's sizes need not rise at every step.
        let points = self.rungs.iter().filter_map(point).filter(is_known);
        let points =
            points.sorted_by(|a, b| a.n.cmp(&b.n).then(b.nanoseconds.total_cmp(&a.nanoseconds)));
        Record {
            points: points.dedup_by(|a, b| a.n == b.n).collect(),
            has_reached_top: self.rungs.last().is_some_and(|(last, _)| *last == top),
            ..self.record
        }
    }
}
