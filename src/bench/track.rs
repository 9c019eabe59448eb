//! The real stopwatch: workers, with every answer checked.

use std::time::{Duration, Instant};

use super::rounds::Stopwatch;
use crate::error::{Error, Result};
use crate::judge::Referee;
use crate::model::{Case, Outcome, Value, Verdict};
use crate::worker::{Kind, Program, Runner};

/// Copies of an input beyond this many values would spill out of the caches.
const MOST_VALUES_COPIED: usize = 20_000;
const MOST_REPEATS: usize = 1024;

pub enum Dropout {
    /// On the case at this position.
    Failed(usize, Outcome),
    Error(Error),
}

pub struct Track<'a> {
    runners: Vec<Runner>,
    cases: &'a [&'a Case],
    most_repeats: Vec<u32>,
    referee: Referee<'a>,
    start: Instant,
    long_calls: Duration,
    held_up: Duration,
    pub dropouts: Vec<Option<Dropout>>,
}

impl<'a> Track<'a> {
    pub fn new(programs: &[Program], cases: &'a [&'a Case], referee: Referee<'a>) -> Self {
        let values =
            |case: &Case| case.input.iter().chain(&case.expected).map(Value::size).sum::<usize>().max(1);
        Self {
            runners: programs.iter().map(Runner::new).collect(),
            cases,
            most_repeats: cases
                .iter()
                .map(|case| (MOST_VALUES_COPIED / values(case)).clamp(1, MOST_REPEATS) as u32)
                .collect(),
            referee,
            start: Instant::now(),
            long_calls: Duration::ZERO,
            held_up: Duration::ZERO,
            dropouts: programs.iter().map(|_| None).collect(),
        }
    }

    /// The share of the long calls' time that went on waiting behind other programs.
    pub fn share_held_up(&self) -> f64 {
        self.held_up.div_duration_f64(self.long_calls.max(Duration::from_millis(100)))
    }

    fn attempt(&mut self, who: usize, cases: &[usize], repeats: u32) -> Result<Vec<f64>, Dropout> {
        let mut times = Vec::with_capacity(cases.len());
        while times.len() < cases.len() {
            let inputs = cases[times.len()..].iter().map(|&case| &self.cases[case].input[..]);
            for reply in self.runners[who].repeat_some(inputs, repeats).map_err(Dropout::Error)? {
                let (case, ran_alone) = (self.cases[cases[times.len()]], reply.ran_alone);
                let outcome = self.referee.outcome(case, reply).map_err(Dropout::Error)?;
                match (outcome.verdict(), outcome.time) {
                    // A clock can be too coarse to see a call at all, and a ratio needs a time.
                    (Verdict::Accepted, Some(time)) => {
                        times.push((time.as_nanos().max(1) as f64) / f64::from(repeats))
                    }
                    // What thousands of calls have leaked is not this one's. It is made again.
                    (Verdict::MemoryLimit, _) if !ran_alone => break,
                    _ => return Err(Dropout::Failed(cases[times.len()], outcome)),
                }
            }
        }
        Ok(times)
    }
}

impl Stopwatch for Track<'_> {
    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn restart(&mut self) {
        self.runners.iter_mut().for_each(Runner::restart);
    }

    fn time(&mut self, who: usize, cases: &[usize], repeats: u32) -> Option<Vec<f64>> {
        self.attempt(who, cases, repeats).map_err(|dropout| self.dropouts[who] = Some(dropout)).ok()
    }

    /// A long call bears every interruption, where the best of a few short ones bears none. Left
    /// in, the wait for a core would inflate every ratio on a busy machine.
    fn time_long(&mut self, who: usize, case: usize) -> Option<Vec<f64>> {
        let before = self.runners[who].usage();
        let taken = Duration::from_nanos(self.time(who, &[case], 1)?[0] as u64);
        let usages = self.runners[who].usage().zip(before);
        let held_up = usages.map_or(Duration::ZERO, |(after, before)| after.held_up_since(before, taken));
        self.long_calls += taken;
        self.held_up += held_up;
        Some(vec![(taken - held_up).max(taken / 10).as_nanos().max(1) as f64])
    }

    fn most_repeats(&self, who: usize, case: usize) -> u32 {
        if self.runners[who].program().kind == Kind::Whole { 1 } else { self.most_repeats[case] }
    }

    fn needs_warming(&self, who: usize) -> bool {
        let program = self.runners[who].program();
        program.runtime.compiles_while_running && program.kind == Kind::Driver
    }
}
