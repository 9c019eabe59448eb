//! The real stopwatch: workers, with every answer checked.

use std::mem::{replace, take};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::repeats;
use super::rounds::Stopwatch;
use super::warm_up::Load;
use crate::error::Result;
use crate::judge::Referee;
use crate::model::{Outcome, Value};
use crate::worker::os::{self, SharedCore};
use crate::worker::{Policy, Program, Runner};
use crate::workspace::{Case, Suite};

#[derive(Clone)]
pub struct TimedCase<'a> {
    pub case: &'a Case,
    pub input_size: usize,
    /// The start of its input.
    pub brief: String,
    /// In its input and its answer together.
    pub values: usize,
}

impl<'a> TimedCase<'a> {
    pub fn load(suite: &Suite, case: &'a Case) -> Result<Self> {
        let data = suite.load(case)?;
        let input_size = Value::size_of_all(&data.input);
        let values = input_size + data.expected.as_ref().map_or(0, Value::size);
        Ok(Self {
            case,
            input_size,
            brief: Value::brief_all(&data.input, 60),
            values,
        })
    }
}

/// Why a solution is timed no further: it failed on a case, or there was an error.
pub type Dropout<'a> = Result<(&'a Case, Outcome)>;

struct Contestant {
    runner: Runner,
    layouts: Vec<Arc<Program>>,
    /// How long its turns have taken since `used` was read.
    attended: Duration,
    used: CpuTime,
}

#[derive(Default)]
struct CpuTime {
    solving: Duration,
    compiling: Duration,
}

impl CpuTime {
    fn of(process: u32) -> Self {
        let (all, compiling) = (os::cpu_time(process), os::compiling_time(process));
        Self {
            solving: all.saturating_sub(compiling),
            compiling,
        }
    }
}

impl Contestant {
    fn new(layouts: Vec<Program>) -> Self {
        let layouts: Vec<_> = layouts.into_iter().map(Arc::new).collect();
        let runner = Runner::new(layouts[0].clone(), Policy::PERSISTENT);
        Self {
            runner,
            layouts,
            attended: Duration::ZERO,
            used: CpuTime::default(),
        }
    }
}

pub struct Workers<'a> {
    suite: &'a Suite,
    /// The rounds know a case by its position here.
    pub cases: Vec<TimedCase<'a>>,
    referee: Referee<'a>,
    contestants: Vec<Contestant>,
    shared_core: Option<SharedCore>,
    start: Instant,
    on_clock: Duration,
    waited: Duration,
    pub dropouts: Vec<Option<Dropout<'a>>>,
}

impl<'a> Workers<'a> {
    pub fn new(suite: &'a Suite, referee: Referee<'a>, layouts: Vec<Vec<Program>>) -> Self {
        Self {
            suite,
            cases: Vec::new(),
            referee,
            dropouts: vec![None; layouts.len()],
            contestants: layouts.into_iter().map(Contestant::new).collect(),
            shared_core: None,
            start: Instant::now(),
            on_clock: Duration::ZERO,
            waited: Duration::ZERO,
        }
    }

    /// The share of the calls' time that went on waiting behind other programs.
    pub fn share_held_up(&self) -> f64 {
        self.waited
            .div_duration_f64(self.on_clock.max(Duration::from_millis(100)))
    }

    fn times(
        &mut self,
        who: usize,
        cases: &[&'a Case],
        repeats: u32,
    ) -> Result<Vec<f64>, Dropout<'a>> {
        let mut times = Vec::with_capacity(cases.len());
        let runner = &mut self.contestants[who].runner;
        runner.repeats = repeats;
        for page in Suite::pages(cases) {
            let loaded = self.suite.load_all(page).map_err(Err)?;
            let inputs: Vec<_> = loaded
                .iter()
                .map(|data| data.given(&self.suite.problem.interface))
                .collect();
            for (index, reply) in runner.replies(&inputs).enumerate() {
                let reply = reply.map_err(Err)?;
                let time = reply.time.unwrap_or_default();
                let waited = reply.waited;
                let outcome = self
                    .referee
                    .outcome(page[index], &loaded[index], reply)
                    .map_err(Err)?;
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

impl Stopwatch for Workers<'_> {
    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn restart(&mut self, round: usize) {
        // First, because a new process would inherit it.
        self.shared_core = None;
        for Contestant {
            runner,
            layouts,
            attended,
            used,
        } in &mut self.contestants
        {
            runner.restart_as(layouts[round % layouts.len()].clone());
            (*attended, *used) = Default::default();
        }
    }

    fn share_a_core(&mut self, sharers: &[usize]) {
        let runners = sharers.iter().map(|&who| &self.contestants[who].runner);
        // A JVM that starts anew for each call compiles on the other cores, however short the call is.
        let runners = runners.filter(|runner| !(runner.is_divisible() && compiles(runner)));
        self.shared_core =
            SharedCore::with(&runners.filter_map(Runner::process_id).collect::<Vec<_>>());
    }

    fn load(&mut self, who: usize) -> Load {
        let Contestant {
            runner,
            attended,
            used,
            ..
        } = &mut self.contestants[who];
        let earlier = replace(
            used,
            runner.process_id().map(CpuTime::of).unwrap_or_default(),
        );
        let attended = take(attended);
        Load {
            solving: used
                .solving
                .saturating_sub(earlier.solving)
                .div_duration_f64(attended),
            compiling: used
                .compiling
                .saturating_sub(earlier.compiling)
                .div_duration_f64(attended),
        }
    }

    fn time(&mut self, who: usize, cases: &[usize], repeats: u32) -> Option<Vec<f64>> {
        if self.dropouts[who].is_some() {
            return None;
        }
        let cases: Vec<_> = cases.iter().map(|&case| self.cases[case].case).collect();
        let start = Instant::now();
        let times = self.times(who, &cases, repeats);
        self.contestants[who].attended += start.elapsed();
        times
            .map_err(|dropout| self.dropouts[who] = Some(dropout))
            .ok()
    }

    fn most_repeats(&self, who: usize, case: usize) -> u32 {
        repeats::most(&self.contestants[who].runner, self.cases[case].values)
    }

    fn needs_warming(&self, who: usize) -> bool {
        let runner = &self.contestants[who].runner;
        compiles(runner) && !runner.is_divisible()
    }
}

fn compiles(runner: &Runner) -> bool {
    runner.program().runtime.compiles_while_running
}
