//! The real stopwatch: workers, with every answer checked.

use std::time::{Duration, Instant};

use super::rounds::Stopwatch;
use crate::error::Result;
use crate::judge::Referee;
use crate::model::Outcome;
use crate::worker::Runner;
use crate::workspace::{Case, Suite};

/// Copies of an input beyond this many values would spill out of the caches.
const MOST_VALUES_COPIED: usize = 20_000;
const MOST_REPEATS: usize = 1024;

pub struct TimedCase<'a> {
    pub case: &'a Case,
    pub input_size: usize,
    /// The start of its input.
    pub brief: String,
    /// In its input and its answer together.
    pub values: usize,
}

/// Why a solution is timed no further: it failed on a case, or there was an error.
pub type Dropout<'a> = Result<(&'a Case, Outcome)>;

pub struct Workers<'a, 'c> {
    suite: &'a Suite,
    cases: &'c [TimedCase<'a>],
    referee: Referee<'a>,
    runners: Vec<Runner>,
    start: Instant,
    on_clock: Duration,
    waited: Duration,
    pub dropouts: Vec<Option<Dropout<'a>>>,
}

impl<'a, 'c> Workers<'a, 'c> {
    pub fn new(
        suite: &'a Suite,
        cases: &'c [TimedCase<'a>],
        referee: Referee<'a>,
        runners: Vec<Runner>,
    ) -> Self {
        let (dropouts, none) = (vec![None; runners.len()], Duration::ZERO);
        Self { suite, cases, referee, runners, start: Instant::now(), on_clock: none, waited: none, dropouts }
    }

    /// The share of the calls' time that went on waiting behind other programs.
    pub fn share_held_up(&self) -> f64 {
        self.waited.div_duration_f64(self.on_clock.max(Duration::from_millis(100)))
    }

    fn times(&mut self, who: usize, cases: &[&'a Case], repeats: u32) -> Result<Vec<f64>, Dropout<'a>> {
        let mut times = Vec::with_capacity(cases.len());
        self.runners[who].repeats = repeats;
        for page in Suite::pages(cases) {
            let loaded = self.suite.load_all(page).map_err(Err)?;
            let inputs: Vec<_> = loaded.iter().map(|data| &data.input).collect();
            for (index, reply) in self.runners[who].replies(&inputs).enumerate() {
                let reply = reply.map_err(Err)?;
                let time = reply.time.unwrap_or_default();
                let waited = reply.waited;
                let outcome = self.referee.outcome(page[index], &loaded[index], reply).map_err(Err)?;
                if outcome.failure.is_some() {
                    return Err(Ok((page[index], outcome)));
                }
                self.on_clock += time + waited;
                self.waited += waited;
                // A clock can be too coarse to see a call at all, and a ratio needs a time.
                times.push(time.as_nanos().max(1) as f64 / f64::from(repeats));
            }
        }
        Ok(times)
    }
}

impl Stopwatch for Workers<'_, '_> {
    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn restart(&mut self) {
        self.runners.iter_mut().for_each(Runner::restart);
    }

    fn time(&mut self, who: usize, cases: &[usize], repeats: u32) -> Option<Vec<f64>> {
        let cases: Vec<_> = cases.iter().map(|&case| self.cases[case].case).collect();
        self.times(who, &cases, repeats).map_err(|dropout| self.dropouts[who] = Some(dropout)).ok()
    }

    fn most_repeats(&self, who: usize, case: usize) -> u32 {
        let most = if self.runners[who].is_divisible() { 1 } else { MOST_REPEATS };
        (MOST_VALUES_COPIED / self.cases[case].values.max(1)).clamp(1, most) as u32
    }

    fn needs_warming(&self, who: usize) -> bool {
        self.runners[who].program().runtime.compiles_while_running && !self.runners[who].is_divisible()
    }
}
