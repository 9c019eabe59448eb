//! Runs solutions on the inputs that `--growth` makes, and measures their time and memory.
//!
//! Each solution has two builds. The timing build has no overflow checks and does not count its
//! allocations. The memory build counts them, as a build for judging does.
//!
//! These inputs have no expected answers, so the solutions' answers are compared with each other.
//! A crash or a disagreement is kept as a counterexample. Solutions are identified by their indices
//! in the list that [`Executor::build`] was given.

use std::mem;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::measurements::Measurements;
use super::timings::{SolutionTimings, TimedInput};
use crate::bench::repeats;
use crate::error::{Error, Result};
use crate::inputs::{GrowthInput, InputLabel};
use crate::judge::Referee;
use crate::language::{BuildPurpose, BuildRequest, BuildResult, Builder};
use crate::model::{Value, Verdict};
use crate::parallel;
use crate::stress::{Attempt, CrossCheck, SearchFailure};
use crate::worker::Runtime;
use crate::workspace::{Solution, Suite};

/// A call that is quicker than this is much affected by cold caches, so one timing is not enough.
pub const QUICK_CALL_NANOSECONDS: f64 = 300_000.0;
/// A quick call is timed several times in a row, if one whole run takes less than this. A run
/// includes sending the input and receiving the answer.
const CHEAP_RUN: Duration = Duration::from_millis(2);
const TIMINGS_OF_CHEAP_RUN: usize = 3;
/// An interpreter keeps about this much spare memory, so a smaller growth in its resident size
/// says nothing about the solution.
const MIN_INTERPRETER_BYTES: u64 = 256 * 1024;

/// An input on which a solution crashed, gave an invalid answer, or disagreed with another.
pub struct GrowthCounterexample {
    /// The input, and what each solution did on it.
    pub attempt: Attempt,
    /// The size and the shape of the input.
    pub label: InputLabel,
}

/// The state of the solutions when they are given an input.
#[derive(Clone, Copy, PartialEq)]
pub enum StartState {
    /// The solutions may have state left over from earlier calls.
    Warm,
    /// The solutions are freshly loaded, as they would be on a judge.
    Cold,
}

/// The running builds of all the solutions that are measured. Each [`CrossCheck`] runs one build of
/// every solution, and compares their answers.
pub struct Executor<'a> {
    timing_builds: CrossCheck<'a>,
    memory_builds: CrossCheck<'a>,
    counterexamples: Vec<GrowthCounterexample>,
    /// The solutions that failed on an input that they had answered before. They are not timed
    /// again.
    unreliable_solutions: Vec<usize>,
}

impl<'a> Executor<'a> {
    pub fn build(
        builder: &Builder,
        suite: &'a Suite,
        solutions: &[&'a Solution],
    ) -> BuildResult<Self> {
        let mut timing_requests = Vec::new();
        let mut memory_requests = Vec::new();
        for solution in solutions {
            timing_requests.push(BuildRequest {
                purpose: BuildPurpose::Timing,
                checks_overflow: false,
                ..BuildRequest::for_answers(&solution.source, &suite.problem)
            });
            memory_requests.push(BuildRequest::for_answers(&solution.source, &suite.problem));
        }
        Ok(Self {
            timing_builds: build_all(builder, suite, solutions, &timing_requests)?,
            memory_builds: build_all(builder, suite, solutions, &memory_requests)?,
            counterexamples: Vec::new(),
            unreliable_solutions: Vec::new(),
        })
    }

    pub fn solution_count(&self) -> usize {
        self.timing_builds.members.len()
    }

    pub fn runtime(&mut self, solution: usize) -> Runtime {
        self.timing_builds.runner(solution).program().runtime
    }

    /// Returns the warnings from comparing the solutions' answers.
    pub fn warnings(&self, suite: &Suite) -> Vec<Error> {
        self.timing_builds.warnings(suite)
    }

    pub fn into_counterexamples(self) -> Vec<GrowthCounterexample> {
        self.counterexamples
    }

    /// Runs `solutions` once on a new input, and compares their answers.
    ///
    /// It returns the index and the timing of each solution that gave an answer. The failures of
    /// the others are recorded in `timings`, which has an item for every solution. `shape` is the
    /// index of the input's shape, such as random or sorted.
    pub fn time_new_input(
        &mut self,
        solutions: &[usize],
        mut generated: GrowthInput,
        shape: usize,
        start: StartState,
        timings: &mut [SolutionTimings],
    ) -> Result<Vec<(usize, TimedInput)>> {
        if solutions.is_empty() {
            return Ok(Vec::new());
        }
        let is_cold = start == StartState::Cold;
        let began = Instant::now();
        // The input can be large, so it is moved into the attempt and back, and not copied.
        let input = mem::take(&mut generated.input);
        let attempt = self.timing_builds.try_members(solutions, input, is_cold)?;
        let call_time = attempt.replies.iter().filter_map(|reply| reply.time).sum();
        // The time outside the calls, such as for sending the input, is divided evenly among the
        // solutions.
        let overhead_each = began.elapsed().saturating_sub(call_time) / solutions.len() as u32;

        let mut times = Vec::new();
        for (solution, reply) in attempt.by_member() {
            if let Some(failure) = reply.run_failure() {
                timings[solution]
                    .measurements
                    .add_failure(failure.verdict, &generated.label);
            } else {
                times.push((solution, reply.time.unwrap_or_default()));
            }
        }
        generated.input = self.keep_if_counterexample(attempt, &generated.label);

        let generated = Rc::new(generated);
        let mut timed_inputs = Vec::new();
        for (solution, time) in times {
            let timed_input = TimedInput {
                generated: Rc::clone(&generated),
                shape,
                nanoseconds: nonzero_nanoseconds(time),
                is_cold,
                bytes: None,
                cost: time + overhead_each,
            };
            timed_inputs.push((solution, timed_input));
        }
        Ok(timed_inputs)
    }

    /// Times a solution on an input again, and keeps the quickest time. A failure is recorded in
    /// `measurements`.
    ///
    /// `max_value_count` is the number of values in the largest input, if that is known. It limits
    /// the repeats of a quick call. The limit must be the same at every size, or else larger inputs
    /// would get fewer repeats, and reading the clock would add more to their times.
    pub fn time_again(
        &mut self,
        solution: usize,
        input: &mut TimedInput,
        max_value_count: Option<usize>,
        measurements: &mut Measurements,
    ) -> Result<()> {
        if self.unreliable_solutions.contains(&solution) {
            return Ok(());
        }
        let runner = self.timing_builds.runner(solution);
        let max_repeats = repeats::max_allowed(runner, max_value_count.unwrap_or(usize::MAX));
        let repeats = repeats::needed(input.nanoseconds).min(max_repeats);
        let is_cheap = input.nanoseconds < QUICK_CALL_NANOSECONDS && input.cost < CHEAP_RUN;
        let timing_count = if is_cheap { TIMINGS_OF_CHEAP_RUN } else { 1 };

        let generated = &input.generated;
        runner.repeats = repeats;
        let replies: Result<Vec<_>> = runner
            .call_each(&vec![&generated.input; timing_count])
            .collect();
        runner.repeats = 1;
        input.is_cold = false;
        for reply in replies? {
            if let Some(failure) = reply.run_failure() {
                measurements.add_failure(failure.verdict, &generated.label);
                self.unreliable_solutions.push(solution);
                let attempt =
                    self.timing_builds
                        .check_reply(solution, generated.input.clone(), reply)?;
                self.keep_if_counterexample(attempt, &generated.label);
            } else if let Some(time) = reply.time {
                let time_per_call = nonzero_nanoseconds(time) / f64::from(repeats);
                input.nanoseconds = input.nanoseconds.min(time_per_call);
            }
        }
        Ok(())
    }

    /// Runs a solution's memory build on an input, and stores the peak memory in `input`. A failure
    /// is recorded in `measurements`.
    pub fn measure_memory(
        &mut self,
        solution: usize,
        input: &mut TimedInput,
        measurements: &mut Measurements,
    ) -> Result<()> {
        let generated = &input.generated;
        let is_cold = false;
        let attempt =
            self.memory_builds
                .try_members(&[solution], generated.input.clone(), is_cold)?;
        let reply = &attempt.replies[0];
        if let Some(bytes) = reply.memory_bytes {
            let is_too_small_to_tell =
                self.runtime(solution).is_interpreter && bytes < MIN_INTERPRETER_BYTES;
            if !is_too_small_to_tell {
                input.bytes = Some(bytes);
            }
        }
        // Counting allocations takes time, so a timeout of this build is ignored.
        if let Some(failure) = reply.run_failure()
            && failure.verdict != Verdict::TimeLimit
        {
            measurements.add_failure(failure.verdict, &generated.label);
        }
        self.keep_if_counterexample(attempt, &generated.label);
        Ok(())
    }

    /// Keeps `attempt` if it is the first counterexample for its solution or pair of solutions. The
    /// sizes rise, so the first is also the smallest. It returns the attempt's input.
    fn keep_if_counterexample(&mut self, attempt: Attempt, label: &InputLabel) -> Vec<Value> {
        let Some(blamed) = blamed_solutions(&attempt) else {
            return attempt.input;
        };
        let is_slow_reference = attempt.by_member().any(|(member, reply)| {
            (member, member) == blamed
                && self.timing_builds.members[member].is_reference
                && reply
                    .run_failure()
                    .is_some_and(|failure| failure.is_out_of_resources())
        });
        if is_slow_reference {
            return attempt.input;
        }
        let mut known = self.counterexamples.iter();
        if known.any(|earlier| blamed_solutions(&earlier.attempt) == Some(blamed)) {
            return attempt.input;
        }
        let input = attempt.input.clone();
        let label = label.clone();
        self.counterexamples
            .push(GrowthCounterexample { attempt, label });
        input
    }
}

/// Returns the two solutions that disagree in `attempt`, or the same solution twice if it failed by
/// itself. It returns `None` if the attempt is not a counterexample. A timeout does not count as
/// one.
fn blamed_solutions(attempt: &Attempt) -> Option<(usize, usize)> {
    match *attempt.failure.as_ref()? {
        SearchFailure::NoAnswer => None,
        SearchFailure::RunFailed {
            verdict: Verdict::TimeLimit,
            ..
        } => None,
        SearchFailure::RunFailed { member, .. } | SearchFailure::InvalidAnswer { member } => {
            Some((member, member))
        }
        SearchFailure::Disagreement { first, second } => Some((first, second)),
    }
}

/// Converts a time for use in ratios and logarithms. A coarse clock can report zero, so the result
/// is at least 1.
fn nonzero_nanoseconds(time: Duration) -> f64 {
    time.as_nanos().max(1) as f64
}

/// Builds `requests`, which has one request for each of `solutions`.
fn build_all<'a>(
    builder: &Builder,
    suite: &'a Suite,
    solutions: &[&'a Solution],
    requests: &[BuildRequest],
) -> BuildResult<CrossCheck<'a>> {
    let programs = parallel::map(requests, parallel::cores(), |request| {
        builder.build(request)
    });
    let mut members = Vec::new();
    for (&solution, program) in solutions.iter().zip(programs) {
        members.push((solution, program?));
    }
    let referee = Referee::build(builder, suite)?;
    Ok(CrossCheck::new(members, &suite.problem.interface, referee))
}
