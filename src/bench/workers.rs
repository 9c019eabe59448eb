//! Runs the solutions' processes for the timing rounds, and checks every answer that they give.
//!
//! In each round, every solution gets a fresh process. The `rounds` module decides what to time,
//! and asks for it through the [`Stopwatch`] trait. [`Workers`] implements that trait with real
//! processes and the real clock.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::repeats;
use super::rounds::Stopwatch;
use super::warm_up::CpuLoad;
use crate::error::{Error, Result};
use crate::judge::Referee;
use crate::model::{Outcome, Value};
use crate::worker::os::{self, SharedCore};
use crate::worker::{Program, RunPolicy, Runner, Runtime};
use crate::workspace::{Case, Suite};

const MAX_INPUT_PREVIEW_CHARS: usize = 60;
/// The time that calls wait for a core is divided by a total call time of at least this much, so
/// that one short wait among a few quick calls does not make the machine look busy.
const MIN_TOTAL_CALL_TIME: Duration = Duration::from_millis(100);

/// A case that is timed, with some facts about its input.
#[derive(Clone)]
pub struct TimedCase<'a> {
    pub case: &'a Case,
    /// The number of values, such as numbers and characters, in the input.
    pub input_size: usize,
    /// The start of the input, for reports.
    pub input_preview: String,
    /// The number of values in the input and the expected answer together.
    value_count: usize,
}

impl<'a> TimedCase<'a> {
    pub fn load(suite: &Suite, case: &'a Case) -> Result<Self> {
        let data = suite.load(case)?;
        let input_size = Value::size_of_all(&data.input);
        let answer_size = data.expected.as_ref().map_or(0, Value::size);
        Ok(Self {
            case,
            input_size,
            input_preview: Value::excerpt_of_all(&data.input, MAX_INPUT_PREVIEW_CHARS),
            value_count: input_size + answer_size,
        })
    }
}

/// Why a solution is not timed any further.
enum StopReason<'a> {
    /// The solution failed this case.
    Failure(&'a Case, Box<Outcome>),
    Error(Error),
}

impl From<Error> for StopReason<'_> {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// The process of one solution.
struct SolutionProcess<'a> {
    runner: Runner,
    /// The solution's programs, which differ only in where the code lies in memory. Each round uses
    /// the next of them.
    layouts: Vec<Arc<Program>>,
    /// The CPU time that the process had used at the last call of [`Stopwatch::take_load`], which
    /// works out how many cores the process has kept busy.
    cpu_time_at_last_reading: CpuTime,
    /// How long the solution's calls have taken since then, by the wall clock.
    active_time: Duration,
    stop_reason: Option<StopReason<'a>>,
}

impl SolutionProcess<'_> {
    fn new(layouts: Vec<Program>) -> Self {
        let layouts: Vec<_> = layouts.into_iter().map(Arc::new).collect();
        Self {
            runner: Runner::new(layouts[0].clone(), RunPolicy::RUN_ALL),
            layouts,
            cpu_time_at_last_reading: CpuTime::default(),
            active_time: Duration::ZERO,
            stop_reason: None,
        }
    }

    fn has_jit(&self) -> bool {
        self.runner.program().runtime.has_jit
    }

    /// Returns whether each call starts the program afresh, as for a stdin/stdout problem.
    fn restarts_for_each_call(&self) -> bool {
        self.runner.isolates_calls()
    }
}

/// The CPU time that a process has used, split between a just-in-time compiler and everything else.
#[derive(Clone, Copy, Default)]
struct CpuTime {
    solution: Duration,
    compiler: Duration,
}

impl CpuTime {
    fn read(process_id: u32) -> Self {
        let total = os::cpu_time(process_id);
        let compiler = os::compiling_time(process_id);
        Self {
            solution: total.saturating_sub(compiler),
            compiler,
        }
    }
}

/// The processes of all the solutions that are timed for one problem.
pub struct Workers<'a> {
    suite: &'a Suite,
    /// The cases to time. The rounds refer to a case by its index in this list.
    pub cases: Vec<TimedCase<'a>>,
    /// The referee decides whether an answer is right.
    referee: Referee<'a>,
    processes: Vec<SolutionProcess<'a>>,
    /// While this is `Some`, the processes that were pinned stay on one core.
    shared_core: Option<SharedCore>,
    start: Instant,
    /// The total time of all calls, including `waiting_time`.
    call_time: Duration,
    /// The total time that calls spent waiting for a core.
    waiting_time: Duration,
}

impl<'a> Workers<'a> {
    /// `layouts` has, for each solution, the programs that its rounds use in turn.
    pub fn new(suite: &'a Suite, referee: Referee<'a>, layouts: Vec<Vec<Program>>) -> Self {
        Self {
            suite,
            cases: Vec::new(),
            referee,
            processes: layouts.into_iter().map(SolutionProcess::new).collect(),
            shared_core: None,
            start: Instant::now(),
            call_time: Duration::ZERO,
            waiting_time: Duration::ZERO,
        }
    }

    pub fn runtime(&self, solution: usize) -> Runtime {
        self.processes[solution].layouts[0].runtime
    }

    /// Returns the fraction of the calls' time that was spent waiting for other programs.
    pub fn waiting_fraction(&self) -> f64 {
        let total = self.call_time.max(MIN_TOTAL_CALL_TIME);
        self.waiting_time.div_duration_f64(total)
    }

    /// Returns the case that a solution failed, or the error that stopped it. It returns `Ok(None)`
    /// if the solution was never stopped.
    pub fn take_failure(&mut self, solution: usize) -> Result<Option<(&'a Case, Outcome)>> {
        match self.processes[solution].stop_reason.take() {
            Some(StopReason::Failure(case, outcome)) => Ok(Some((case, *outcome))),
            Some(StopReason::Error(error)) => Err(error),
            None => Ok(None),
        }
    }

    /// Runs a solution on `cases`, checks its answers, and returns the nanoseconds of each call.
    fn run_and_check(
        &mut self,
        solution: usize,
        cases: &[&'a Case],
        repeats: u32,
    ) -> Result<Vec<f64>, StopReason<'a>> {
        let mut times = Vec::with_capacity(cases.len());
        let interface = &self.suite.problem.interface;
        let runner = &mut self.processes[solution].runner;
        runner.repeats = repeats;
        for batch in Suite::batches(cases) {
            let loaded = self.suite.load_all(batch)?;
            let inputs: Vec<_> = loaded
                .iter()
                .map(|data| data.run_input(interface))
                .collect();
            for (index, reply) in runner.call_each(&inputs).enumerate() {
                let reply = reply?;
                let time = reply.time.unwrap_or_default();
                let waiting_time = reply.wait_time;
                let outcome = self.referee.outcome(batch[index], &loaded[index], reply)?;
                if outcome.failure.is_some() {
                    return Err(StopReason::Failure(batch[index], Box::new(outcome)));
                }
                self.call_time += time + waiting_time;
                self.waiting_time += waiting_time;
                // A coarse clock can report zero, but ratios need times above zero.
                times.push(time.as_nanos().max(1) as f64 / f64::from(repeats));
            }
        }
        Ok(times)
    }
}

impl Stopwatch for Workers<'_> {
    fn solution_count(&self) -> usize {
        self.processes.len()
    }

    fn case_count(&self) -> usize {
        self.cases.len()
    }

    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn start_round(&mut self, round: usize) {
        // The core is released first, because a new process would inherit the restriction.
        self.shared_core = None;
        for process in &mut self.processes {
            let layout = &process.layouts[round % process.layouts.len()];
            process.runner.restart_with(layout.clone());
            process.cpu_time_at_last_reading = CpuTime::default();
            process.active_time = Duration::ZERO;
        }
    }

    fn pin_to_one_core(&mut self, solutions: &[usize]) {
        let mut process_ids = Vec::new();
        for &solution in solutions {
            let process = &self.processes[solution];
            // A JVM that starts afresh for each call always needs other cores for its compiler, so
            // it is not pinned.
            if process.has_jit() && process.restarts_for_each_call() {
                continue;
            }
            if let Some(id) = process.runner.process_id() {
                process_ids.push(id);
            }
        }
        self.shared_core = SharedCore::with(&process_ids);
    }

    fn take_load(&mut self, solution: usize) -> CpuLoad {
        let process = &mut self.processes[solution];
        let before = process.cpu_time_at_last_reading;
        let now = match process.runner.process_id() {
            Some(id) => CpuTime::read(id),
            None => CpuTime::default(),
        };
        let solution_time = now.solution.saturating_sub(before.solution);
        let compiler_time = now.compiler.saturating_sub(before.compiler);
        let load = CpuLoad {
            solution: solution_time.div_duration_f64(process.active_time),
            compiler: compiler_time.div_duration_f64(process.active_time),
        };
        process.cpu_time_at_last_reading = now;
        process.active_time = Duration::ZERO;
        load
    }

    fn time(&mut self, solution: usize, cases: &[usize], repeats: u32) -> Option<Vec<f64>> {
        if self.processes[solution].stop_reason.is_some() {
            return None;
        }
        let cases: Vec<_> = cases.iter().map(|&case| self.cases[case].case).collect();
        let start = Instant::now();
        let result = self.run_and_check(solution, &cases, repeats);
        let process = &mut self.processes[solution];
        process.active_time += start.elapsed();
        match result {
            Ok(times) => Some(times),
            Err(reason) => {
                process.stop_reason = Some(reason);
                None
            }
        }
    }

    fn max_repeats(&self, solution: usize, case: usize) -> u32 {
        repeats::max_allowed(
            &self.processes[solution].runner,
            self.cases[case].value_count,
        )
    }

    fn needs_jit_warm_up(&self, solution: usize) -> bool {
        let process = &self.processes[solution];
        process.has_jit() && !process.restarts_for_each_call()
    }
}
