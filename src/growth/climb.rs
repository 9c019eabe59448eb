//! Takes the solutions up a ladder of inputs, and shares the time among the things to be measured.

use std::fmt::Arguments;
use std::mem::take;
use std::rc::Rc;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::climber::{Climber, Timing};
use super::curve::{Gap, Record};
use crate::bench::repeats;
use crate::error::{Error, Result};
use crate::inputs::{Ladder, Place, Sample, SizeStep};
use crate::model::{Value, Verdict};
use crate::stress::{Attempt, CrossCheck, Trouble};
use crate::workspace::Suite;

/// Shares of the budget. What is left goes on timing every size again.
const SHARE_OF_CLIMBING: f64 = 0.35;
const END_OF_LARGEST_INPUTS: f64 = 0.7;
const SHARE_OF_WEIGHING: f64 = 0.1;
const MIN_SHARE_OF_RETIMING: f64 = 0.15;
/// The climb ends here, even if the solutions' allowances have not been charged for all of the time.
const END_OF_CLIMBING: f64 = 0.5;
/// The rules can make a shape hopeless, and the search for it would then take minutes. So the making of one input
/// of the climb has a limit, and a shape that fails slowly is not tried at larger sizes.
const SHARE_OF_MAKING_ONE_INPUT: f64 = 0.1;
const SHARE_OF_A_SLOW_FAILURE: f64 = 0.005;
/// The largest inputs decide the verdict, so there is time to make them however late it is. One input may take
/// half of that time.
const SHARE_OF_MAKING_LARGEST: f64 = 0.4;
const MIN_TIME_OF_MAKING_LARGEST: Duration = Duration::from_secs(2);
/// A solution's worst shape at one size says little about a size that is more than this many times larger.
const MAX_REACH_OF_WORST_SHAPE: u64 = 100;
const PASSES: usize = 5;
/// A JVM goes on getting faster for about this long.
const WARM_UP: Duration = Duration::from_secs(2);
/// A quicker call is made again at once, as the first finds the caches cold.
const QUICK_NS: f64 = 300_000.0;
const CHEAP: Duration = Duration::from_millis(2);
/// An interpreter has about this much to spare, so less growth in its resident size says nothing.
const MIN_RESIDENT_BYTES: u64 = 256 << 10;

/// Something other than slowness that went wrong on an input.
pub struct Found {
    pub attempt: Attempt,
    pub place: Place,
}

pub struct Measurements {
    /// One for each solution.
    pub records: Vec<Record>,
    pub found: Vec<Found>,
    pub warnings: Vec<Error>,
}

pub struct Climb<'a, 'l> {
    ladder: &'l mut Ladder<'a>,
    /// With the builds for timing, and with those that count their memory.
    timers: CrossCheck<'a>,
    weighers: CrossCheck<'a>,
    climbers: Vec<Climber>,
    found: Vec<Found>,
    /// The positions of the shapes that the climb has given up making.
    hopeless_shapes: Vec<usize>,
    start: Instant,
    budget: Duration,
}

impl<'a, 'l> Climb<'a, 'l> {
    pub fn new(
        ladder: &'l mut Ladder<'a>,
        timers: CrossCheck<'a>,
        weighers: CrossCheck<'a>,
        budget: Duration,
    ) -> Self {
        let allowance = budget.mul_f64(SHARE_OF_CLIMBING) / timers.members.len() as u32;
        let climbers = timers
            .members
            .iter()
            .map(|_| Climber::new(ladder.shapes.len(), allowance))
            .collect();
        Self {
            ladder,
            timers,
            weighers,
            climbers,
            found: Vec::new(),
            hopeless_shapes: Vec::new(),
            start: Instant::now(),
            budget,
        }
    }

    pub fn run(mut self, suite: &Suite, say: &dyn Fn(Arguments)) -> Result<Measurements> {
        for rung in self.ladder.rungs() {
            self.climb(rung, say)?;
            if self.start.elapsed() > self.budget.mul_f64(END_OF_CLIMBING) {
                break;
            }
        }
        say(format_args!("the largest inputs"));
        self.try_largest()?;
        say(format_args!("measuring memory"));
        (0..self.climbers.len()).try_for_each(|who| self.weigh(who))?;
        say(format_args!("timing each size again"));
        self.retime()?;
        let top = self.ladder.top();
        let records = self
            .climbers
            .into_iter()
            .map(|climber| climber.into_record(top))
            .collect();
        Ok(Measurements {
            records,
            found: self.found,
            warnings: self.timers.warnings(suite),
        })
    }

    fn climb(&mut self, rung: SizeStep, say: &dyn Fn(Arguments)) -> Result<()> {
        let mut taken = Vec::from_iter(self.climbers.iter().map(|_| (Vec::new(), Duration::ZERO)));
        let mut seen = Vec::new();
        for shape in 0..self.ladder.shapes.len() {
            let began = Instant::now();
            let mut members = self
                .climbers
                .iter()
                .positions(|climber| climber.goes_on_with(shape))
                .collect_vec();
            if members.is_empty() || self.hopeless_shapes.contains(&shape) {
                continue;
            }
            let deadline = began + self.budget.mul_f64(SHARE_OF_MAKING_ONE_INPUT);
            let Some(sample) = self.ladder.sample(rung, shape, Some(deadline))? else {
                if began.elapsed() > self.budget.mul_f64(SHARE_OF_A_SLOW_FAILURE) {
                    self.hopeless_shapes.push(shape);
                }
                continue;
            };
            // Where the constraints leave little choice, shapes come out the same.
            let fingerprint = Value::fingerprint_of_all(&sample.input);
            members.retain(|&who| !seen.contains(&(who, fingerprint)));
            seen.extend(members.iter().map(|&who| (who, fingerprint)));
            say(format_args!("{}", sample.place));
            let making = began.elapsed() / members.len().max(1) as u32;
            for (who, mut timing) in self.ask(&members, sample, shape, false)? {
                let began = Instant::now();
                if timing.nanoseconds < QUICK_NS {
                    self.time_again(who, &mut timing)?;
                }
                taken[who].1 += making + timing.cost + began.elapsed();
                taken[who].0.push(timing);
            }
        }
        for (climber, (timings, cost)) in self.climbers.iter_mut().zip(taken) {
            climber.climb(rung, timings, cost);
        }
        Ok(())
    }

    /// Has one input answered and compared. There is a timing for each member that gave an answer.
    fn ask(
        &mut self,
        members: &[usize],
        mut sample: Sample,
        shape: usize,
        is_cold: bool,
    ) -> Result<Vec<(usize, Timing)>> {
        if members.is_empty() {
            return Ok(Vec::new());
        }
        let began = Instant::now();
        let attempt = self
            .timers
            .try_among(members, take(&mut sample.input), is_cold)?;
        let on_clock = attempt.replies.iter().filter_map(|reply| reply.time).sum();
        let carrying = began.elapsed().saturating_sub(on_clock) / members.len() as u32;
        let mut times = Vec::new();
        for (who, reply) in attempt.by_member() {
            match reply.fault() {
                None => times.push((who, reply.time.unwrap_or_default())),
                Some(fault) => self.climbers[who]
                    .record
                    .add_fault(fault.verdict, &sample.place),
            }
        }
        sample.input = self.note_trouble(attempt, &sample.place);
        let sample = Rc::new(sample);
        let timing = |(who, time): (usize, Duration)| {
            let (sample, nanoseconds) = (sample.clone(), time.as_nanos().max(1) as f64);
            (
                who,
                Timing {
                    sample,
                    shape,
                    nanoseconds,
                    is_cold,
                    bytes: None,
                    cost: time + carrying,
                },
            )
        };
        Ok(times.into_iter().map(timing).collect())
    }

    /// Keeps the first trouble of each solution and pair, which is the smallest. Gives the input back.
    fn note_trouble(&mut self, attempt: Attempt, place: &Place) -> Vec<Value> {
        let involved = |attempt: &Attempt| match attempt.trouble {
            None
            | Some(
                Trouble::NoAnswer
                | Trouble::Fault {
                    verdict: Verdict::TimeLimit,
                    ..
                },
            ) => None,
            Some(Trouble::Fault { who, .. } | Trouble::Invalid { who }) => Some((who, who)),
            Some(Trouble::Disagreement { one, other }) => Some((one, other)),
        };
        if involved(&attempt).is_none()
            || self
                .found
                .iter()
                .any(|found| involved(&found.attempt) == involved(&attempt))
        {
            return attempt.input;
        }
        let input = attempt.input.clone();
        self.found.push(Found {
            attempt,
            place: place.clone(),
        });
        input
    }

    /// Each solution gets its worst shape with nothing left over from earlier calls, as on a judge. So no verdict rests
    /// on a projection, or on what a solution remembers. Other shapes and proportions follow while there is time.
    fn try_largest(&mut self) -> Result<()> {
        let top = self.ladder.top();
        let orders = self
            .climbers
            .iter()
            .map(|climber| climber.shapes.clone())
            .collect_vec();
        let from_worst = (0..self.ladder.shapes.len())
            .flat_map(|rank| orders.iter().map(move |order| order[rank]));
        let rungs = [top]
            .into_iter()
            .chain(self.ladder.extremes())
            .collect_vec();
        let has_climbed_high = self
            .climbers
            .iter()
            .map(|climber| self.is_near_top(climber))
            .collect_vec();
        let making_time = self
            .budget
            .mul_f64(SHARE_OF_MAKING_LARGEST)
            .max(MIN_TIME_OF_MAKING_LARGEST);
        let mut making_time_left = making_time;
        let end = self.start + self.budget.mul_f64(END_OF_LARGEST_INPUTS);
        // Each is a solution's position, and a rung at which it has had an input.
        let mut tried = Vec::new();
        for (shape, rung) in from_worst.unique().cartesian_product(rungs.iter().copied()) {
            let began = Instant::now();
            let (mut members, mut is_needed) = (Vec::new(), false);
            for (who, climber) in self.climbers.iter_mut().enumerate() {
                if climber.record.overrun.is_some() {
                    continue;
                }
                if orders[who][0] == shape || !tried.contains(&(who, rung)) {
                    is_needed = true;
                    members.push(who);
                } else if climber.has_had(rung, shape) {
                    continue;
                } else if began < end {
                    members.push(who);
                } else if rung == top && !has_climbed_high[who] {
                    climber.record.gap = Some(Gap::ShapesNotTried);
                }
            }
            if members.is_empty() {
                continue;
            }
            let time_left = if is_needed {
                making_time_left
            } else {
                end - began
            };
            let sample =
                self.ladder
                    .sample(rung, shape, Some(began + time_left.min(making_time / 2)))?;
            if is_needed {
                making_time_left = making_time_left.saturating_sub(began.elapsed());
            }
            let Some(sample) = sample else { continue };
            tried.extend(members.iter().map(|&who| (who, rung)));
            for (who, timing) in self.ask(&members, sample, shape, true)? {
                let climber = &mut self.climbers[who];
                climber.record.cold_nanoseconds =
                    climber.record.cold_nanoseconds.max(timing.nanoseconds);
                if rung == top && !climber.has_had(rung, shape) {
                    climber.keep(rung, vec![timing]);
                }
            }
        }
        for (who, climber) in self.climbers.iter_mut().enumerate() {
            if let Some(missed) = self
                .ladder
                .extremes()
                .find(|&rung| !tried.contains(&(who, rung)))
            {
                climber.record.gap = self.ladder.describe(missed).map(Gap::InputNotMade);
            }
        }
        Ok(())
    }

    /// Whether a solution has climbed so high that its worst shape is probably the worst at the top too.
    fn is_near_top(&self, climber: &Climber) -> bool {
        let timings = climber.rungs.iter().flat_map(|(_, timings)| timings);
        let reached = timings
            .map(|timing| timing.sample.place.n)
            .max()
            .unwrap_or(0);
        self.ladder
            .largest
            .is_none_or(|largest| largest / MAX_REACH_OF_WORST_SHAPE <= reached)
    }

    fn weigh(&mut self, who: usize) -> Result<()> {
        let runtime = self.weighers.runner(who).program().runtime;
        // Its garbage would be most of what is measured.
        if runtime.limits_own_memory {
            return Ok(());
        }
        let end =
            Instant::now() + self.budget.mul_f64(SHARE_OF_WEIGHING) / self.climbers.len() as u32;
        let mut rungs = take(&mut self.climbers[who].rungs);
        let timings = rungs.iter_mut().flat_map(|(_, timings)| timings);
        for timing in timings.take_while(|timing| Instant::now() + timing.cost < end) {
            let attempt = self
                .weighers
                .try_among(&[who], timing.sample.input.clone(), false)?;
            timing.bytes = attempt.replies[0]
                .memory_bytes
                .filter(|&bytes| !runtime.is_interpreter || bytes >= MIN_RESIDENT_BYTES);
            let (record, verdict) = (
                &mut self.climbers[who].record,
                attempt.replies[0].fault().map(|fault| fault.verdict),
            );
            // Counting costs time, so this build's is not held to the limit.
            record.fault = record
                .fault
                .or(verdict.filter(|&verdict| verdict != Verdict::TimeLimit));
            self.note_trouble(attempt, &timing.sample.place);
        }
        self.climbers[who].rungs = rungs;
        Ok(())
    }

    /// In passes over all sizes, so that a busy moment or a cold compiler bends no part of a curve.
    fn retime(&mut self) -> Result<()> {
        let began = Instant::now();
        let end =
            (self.start + self.budget).max(began + self.budget.mul_f64(MIN_SHARE_OF_RETIMING));
        let everyone = 0..self.climbers.len();
        let warming = everyone
            .clone()
            .filter(|&who| {
                self.timers
                    .runner(who)
                    .program()
                    .runtime
                    .compiles_while_running
            })
            .collect_vec();
        for pass in (0..).take_while(|_| Instant::now() < end) {
            let is_due =
                |who: &usize| pass < PASSES || (warming.contains(who) && began.elapsed() < WARM_UP);
            let due = everyone.clone().filter(is_due).collect_vec();
            if due.is_empty() {
                break;
            }
            for who in due {
                let mut rungs = take(&mut self.climbers[who].rungs);
                for timing in rungs.iter_mut().flat_map(|(_, timings)| timings) {
                    // A long call is steady enough, unless it was the first.
                    let room = end.saturating_duration_since(Instant::now())
                        / if timing.is_cold { 1 } else { 4 };
                    if timing.cost < room {
                        self.time_again(who, timing)?;
                    }
                }
                self.climbers[who].rungs = rungs;
            }
        }
        Ok(())
    }

    fn time_again(&mut self, who: usize, timing: &mut Timing) -> Result<()> {
        if self.climbers[who].has_failed_a_repeat {
            return Ok(());
        }
        // The same bound at every size: otherwise the clock's own share would grow with n.
        let values = self.ladder.most_values().unwrap_or(usize::MAX);
        let runner = self.timers.runner(who);
        let repeats = repeats::needed(timing.nanoseconds).min(repeats::most(runner, values));
        let is_cheap = timing.nanoseconds < QUICK_NS && timing.cost < CHEAP;
        let inputs = vec![&timing.sample.input; if is_cheap { 3 } else { 1 }];
        runner.repeats = repeats;
        let replies: Result<Vec<_>> = runner.replies(&inputs).collect();
        runner.repeats = 1;
        timing.is_cold = false;
        for reply in replies? {
            if let Some(fault) = reply.fault() {
                self.climbers[who]
                    .record
                    .add_fault(fault.verdict, &timing.sample.place);
                self.climbers[who].has_failed_a_repeat = true;
                let attempt = self
                    .timers
                    .examine(who, timing.sample.input.clone(), reply)?;
                self.note_trouble(attempt, &timing.sample.place);
            } else if let Some(time) = reply.time {
                let each = time.as_nanos().max(1) as f64 / f64::from(repeats);
                timing.nanoseconds = timing.nanoseconds.min(each);
            }
        }
        Ok(())
    }
}
