//! Takes the solutions up a ladder of inputs, each as far as its share of the time allows.

use std::fmt::Arguments;
use std::rc::Rc;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::curve::{Point, Record};
use crate::error::Result;
use crate::model::{Value, Verdict};
use crate::stress::{Attempt, CrossCheck, Ladder, Place, Rung, Sample, Trouble};

/// Shares of the budget. What is left after the largest inputs goes on timing every size again.
const SHARE_OF_CLIMBING: f64 = 0.45;
const END_OF_LARGEST_INPUTS: f64 = 0.75;
const SHARE_OF_WEIGHING: f64 = 0.1;
const LEAST_SHARE_OF_RETIMING: f64 = 0.08;
/// Of each size's inputs, so many of the slowest are timed again.
const INPUTS_KEPT: usize = 2;
const FEWEST_PASSES: usize = 5;
/// A JVM goes on getting faster for about this long.
const WARM_UP: Duration = Duration::from_secs(2);
/// A quicker call is made three times, as the first finds the caches cold.
const QUICK_NS: f64 = 300_000.0;
const SHORTEST_TIMING_NS: f64 = 5_000.0;
const MOST_REPEATS: usize = 256;
const MOST_VALUES_COPIED: usize = 20_000;

/// Something other than slowness that went wrong on an input.
pub struct Found {
    pub attempt: Attempt,
    pub place: Place,
}

pub struct Climb<'a, 'l> {
    ladder: &'l mut Ladder<'a>,
    /// With the builds for timing, and with those that count their memory.
    timers: CrossCheck<'a>,
    weighers: CrossCheck<'a>,
    climbers: Vec<Climber>,
    found: Vec<Found>,
    start: Instant,
    budget: Duration,
}

#[derive(Default)]
struct Climber {
    /// By size, with the slowest input first.
    rungs: Vec<Vec<Timing>>,
    /// The positions of the shapes, from its worst at the last size.
    worst_shapes: Vec<usize>,
    spent: Duration,
    has_stopped: bool,
    record: Record,
}

struct Timing {
    sample: Rc<Sample>,
    shape: usize,
    /// The least so far.
    nanoseconds: f64,
    bytes: Option<u64>,
    /// Of one call, with carrying its input and its answer.
    cost: Duration,
}

impl<'a, 'l> Climb<'a, 'l> {
    pub fn new(
        ladder: &'l mut Ladder<'a>,
        timers: CrossCheck<'a>,
        weighers: CrossCheck<'a>,
        budget: Duration,
    ) -> Self {
        let climbers = timers.members.iter().map(|_| Climber::default()).collect();
        Self { ladder, timers, weighers, climbers, found: Vec::new(), start: Instant::now(), budget }
    }

    pub fn run(mut self, say: &dyn Fn(Arguments)) -> Result<(Vec<Record>, Vec<Found>)> {
        for rung in self.ladder.rungs() {
            self.climb(rung, say)?;
        }
        say(format_args!("the largest inputs"));
        self.try_largest()?;
        say(format_args!("measuring memory"));
        self.weigh()?;
        say(format_args!("timing each size again"));
        self.retime()?;
        Ok((self.climbers.into_iter().map(Climber::into_record).collect(), self.found))
    }

    fn climb(&mut self, rung: Rung, say: &dyn Fn(Arguments)) -> Result<()> {
        let members = self.climbers.iter().positions(|climber| !climber.has_stopped).collect_vec();
        let (began, mut seen) = (Instant::now(), Vec::new());
        let mut timings = Vec::from_iter(self.climbers.iter().map(|_| Vec::new()));
        for shape in (0..self.ladder.shapes.len()).filter(|_| !members.is_empty()) {
            let Some(sample) = self.ladder.sample(rung, shape)? else { continue };
            seen.push(Value::fingerprint_of_all(&sample.input));
            if seen.iter().all_unique() {
                say(format_args!("{} = {}, {}", sample.place.size, sample.place.n, sample.place.shape));
                for (who, mut timing) in self.ask(&members, sample, shape, false)? {
                    if timing.nanoseconds < QUICK_NS {
                        self.time_again(who, &mut timing)?;
                    }
                    timings[who].push(timing);
                }
            } else {
                seen.pop();
            }
        }
        // Making the inputs is charged to all alike.
        let own = |timings: &[Timing]| timings.iter().map(|timing| timing.cost).sum::<Duration>();
        let shared = began.elapsed().saturating_sub(timings.iter().map(|each| own(each)).sum());
        let allowance = self.budget.mul_f64(SHARE_OF_CLIMBING) / self.climbers.len() as u32;
        for &who in &members {
            let cost = own(&timings[who]) + shared / members.len() as u32;
            let climber = &mut self.climbers[who];
            let next_cost = climber.next_cost(cost, &timings[who]);
            climber.record.has_reached_top = rung == self.ladder.top() && !timings[who].is_empty();
            climber.keep(std::mem::take(&mut timings[who]));
            climber.spent += cost;
            climber.has_stopped |= climber.spent + next_cost > allowance;
        }
        Ok(())
    }

    /// Has one input answered and compared. There is a timing for each member that gave an answer.
    fn ask(
        &mut self,
        members: &[usize],
        mut sample: Sample,
        shape: usize,
        is_alone: bool,
    ) -> Result<Vec<(usize, Timing)>> {
        let members =
            members.iter().copied().filter(|&who| self.climbers[who].record.overrun.is_none()).collect_vec();
        if members.is_empty() {
            return Ok(Vec::new());
        }
        let began = Instant::now();
        let attempt = self.timers.try_among(&members, std::mem::take(&mut sample.input), is_alone)?;
        let on_clock = attempt.replies.iter().filter_map(|reply| reply.time).sum();
        let carrying = began.elapsed().saturating_sub(on_clock) / members.len() as u32;
        let mut times = Vec::new();
        for (who, reply) in attempt.by_member() {
            let climber = &mut self.climbers[who];
            match reply.fault().map(|fault| fault.verdict) {
                None => times.push((who, reply.time.unwrap_or_default())),
                Some(Verdict::TimeLimit) => {
                    (climber.record.overrun, climber.has_stopped) = (Some(sample.place.clone()), true)
                }
                Some(verdict) => _ = climber.record.fault.get_or_insert(verdict),
            }
        }
        sample.input = self.note_trouble(attempt, &sample);
        let sample = Rc::new(sample);
        let timing = |(who, time): (usize, Duration)| {
            let nanoseconds = time.as_nanos().max(1) as f64;
            (who, Timing { sample: sample.clone(), shape, nanoseconds, bytes: None, cost: time + carrying })
        };
        Ok(times.into_iter().map(timing).collect())
    }

    /// Keeps the first trouble of each solution and pair, which is the smallest. Gives the input back.
    fn note_trouble(&mut self, attempt: Attempt, sample: &Sample) -> Vec<Value> {
        let involved = |attempt: &Attempt| match attempt.trouble {
            None | Some(Trouble::Fault { verdict: Verdict::TimeLimit, .. }) => None,
            Some(Trouble::Fault { who, .. } | Trouble::Invalid { who }) => Some((who, who)),
            Some(Trouble::Disagreement { one, other }) => Some((one, other)),
        };
        if involved(&attempt).is_none()
            || self.found.iter().any(|found| involved(&found.attempt) == involved(&attempt))
        {
            return attempt.input;
        }
        let input = attempt.input.clone();
        self.found.push(Found { attempt, place: sample.place.clone() });
        input
    }

    /// Each solution gets its worst shape with nothing left over from earlier calls, as on a judge. So no verdict rests
    /// on a projection, or on what a solution remembers. Other shapes and proportions follow while there is time.
    fn try_largest(&mut self) -> Result<()> {
        let (top, shapes) = (self.ladder.top(), self.ladder.shapes.len());
        let rank = |shape: &usize| {
            self.climbers
                .iter()
                .filter_map(|climber| climber.worst_shapes.iter().position(|own| own == shape))
                .min()
        };
        let from_worst = (0..shapes).filter(|shape| rank(shape).is_some()).sorted_by_key(rank).collect_vec();
        let rungs = [top].into_iter().chain(self.ladder.extremes()).collect_vec();
        let mut at_top = Vec::from_iter(self.climbers.iter().map(|_| Vec::new()));
        for (shape, rung) in from_worst.into_iter().cartesian_product(rungs) {
            let has_time = self.start.elapsed() < self.budget.mul_f64(END_OF_LARGEST_INPUTS);
            let is_asked = |climber: &Climber| {
                let is_new = rung != top || !climber.record.has_reached_top;
                climber.record.overrun.is_none()
                    && (climber.worst_shapes.first() == Some(&shape) || (is_new && has_time))
            };
            let members = self.climbers.iter().positions(is_asked).collect_vec();
            let Some(sample) =
                (!members.is_empty()).then(|| self.ladder.sample(rung, shape)).transpose()?.flatten()
            else {
                continue;
            };
            for (who, timing) in self.ask(&members, sample, shape, true)? {
                let record = &mut self.climbers[who].record;
                record.cold_nanoseconds = record.cold_nanoseconds.max(timing.nanoseconds);
                if rung == top && !record.has_reached_top {
                    at_top[who].push(timing);
                }
            }
        }
        for (climber, timings) in self.climbers.iter_mut().zip(at_top) {
            climber.record.has_reached_top |= !timings.is_empty() && climber.record.overrun.is_none();
            climber.keep(if climber.record.has_reached_top { timings } else { Vec::new() });
        }
        Ok(())
    }

    fn weigh(&mut self) -> Result<()> {
        let allowance = self.budget.mul_f64(SHARE_OF_WEIGHING) / self.climbers.len() as u32;
        for who in 0..self.climbers.len() {
            // Its garbage would be most of what is measured.
            if self.weighers.runner(who).program().runtime.limits_own_memory {
                continue;
            }
            let (began, mut rungs) = (Instant::now(), std::mem::take(&mut self.climbers[who].rungs));
            for timing in
                rungs.iter_mut().flatten().take_while(|timing| began.elapsed() + timing.cost < allowance)
            {
                let attempt = self.weighers.try_among(&[who], timing.sample.input.clone(), false)?;
                timing.bytes = attempt.replies[0].memory_bytes;
                let verdict = attempt.replies[0].fault().map(|fault| fault.verdict);
                let record = &mut self.climbers[who].record;
                record.fault = record.fault.or(verdict.filter(|&verdict| verdict != Verdict::TimeLimit));
                self.note_trouble(attempt, &timing.sample);
            }
            self.climbers[who].rungs = rungs;
        }
        Ok(())
    }

    /// In passes over all sizes, so that a busy moment or a cold compiler bends no part of a curve.
    fn retime(&mut self) -> Result<()> {
        let began = Instant::now();
        let time_left = self
            .budget
            .saturating_sub(self.start.elapsed())
            .max(self.budget.mul_f64(LEAST_SHARE_OF_RETIMING));
        for pass in 0.. {
            let is_due = |who: &usize| {
                let warms = self.timers.runner(*who).program().runtime.compiles_while_running;
                pass < FEWEST_PASSES || (warms && began.elapsed() < WARM_UP)
            };
            let due = (0..self.climbers.len()).filter(is_due).collect_vec();
            if due.is_empty() || began.elapsed() > time_left {
                break;
            }
            for who in due {
                let mut rungs = std::mem::take(&mut self.climbers[who].rungs);
                for timing in rungs.iter_mut().flatten() {
                    // A long call is steady enough, and the time is better spent on the short ones.
                    if timing.cost < time_left.saturating_sub(began.elapsed()) / 8 {
                        self.time_again(who, timing)?;
                    }
                }
                self.climbers[who].rungs = rungs;
            }
        }
        Ok(())
    }

    fn time_again(&mut self, who: usize, timing: &mut Timing) -> Result<()> {
        // The same bound at every size: otherwise the clock's own share would grow with n.
        let copies = self.ladder.most_values().map_or(1, |values| MOST_VALUES_COPIED / values.max(1));
        let runner = self.timers.runner(who);
        let needed = (SHORTEST_TIMING_NS / timing.nanoseconds).ceil() as usize;
        let repeats = if runner.is_divisible() { 1 } else { needed.min(copies).clamp(1, MOST_REPEATS) };
        let is_cheap = timing.nanoseconds < QUICK_NS && timing.cost < Duration::from_millis(2);
        let inputs = vec![&timing.sample.input; if is_cheap { 3 } else { 1 }];
        runner.repeats = repeats as u32;
        let replies: Result<Vec<_>> = runner.replies(&inputs).collect();
        runner.repeats = 1;
        let times = replies?.into_iter().filter(|reply| reply.answers.is_ok()).filter_map(|reply| reply.time);
        let each = times.map(|time| time.as_nanos().max(1) as f64 / repeats as f64);
        timing.nanoseconds = each.fold(timing.nanoseconds, f64::min);
        Ok(())
    }
}

impl Climber {
    /// The calls' time will rise by as much again, and the rest may double.
    fn next_cost(&self, cost: Duration, timings: &[Timing]) -> Duration {
        let worst = |timings: &[Timing]| timings.iter().map(|timing| timing.nanoseconds).fold(1.0, f64::max);
        let rise = self.rungs.last().map_or(1.0, |last| worst(timings) / worst(last)).clamp(1.0, 1000.0);
        let calls = timings.iter().map(|timing| timing.nanoseconds).sum::<f64>();
        Duration::from_nanos((rise * calls) as u64).max(2 * cost)
    }

    fn keep(&mut self, mut timings: Vec<Timing>) {
        if timings.is_empty() {
            return;
        }
        timings.sort_by(|a, b| b.nanoseconds.total_cmp(&a.nanoseconds));
        self.worst_shapes = timings.iter().map(|timing| timing.shape).collect();
        timings.truncate(INPUTS_KEPT);
        self.rungs.push(timings);
    }

    fn into_record(self) -> Record {
        let point = |timings: &Vec<Timing>| {
            let worst = timings.iter().max_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds))?;
            Some(Point {
                n: timings.iter().map(|timing| timing.sample.place.n).max()?,
                shape: worst.sample.place.shape,
                nanoseconds: worst.nanoseconds,
                bytes: timings.iter().filter_map(|timing| timing.bytes).max(),
            })
        };
        // A generator's sizes need not rise at every step.
        let points = self
            .rungs
            .iter()
            .filter_map(point)
            .sorted_by(|a, b| a.n.cmp(&b.n).then(b.nanoseconds.total_cmp(&a.nanoseconds)));
        Record { points: points.dedup_by(|a, b| a.n == b.n).collect(), ..self.record }
    }
}
