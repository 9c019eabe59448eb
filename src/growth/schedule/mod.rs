//! Decides which inputs each solution is measured on, and divides the time budget among the work.
//!
//! The inputs come from [`GrowthInputs`]. It has a list of rising sizes, called *steps*, and a list
//! of *shapes*, which are kinds of input. A few shapes are *basic*, such as random and sorted. The
//! many others are *structured*, such as mirrored or a maze. A solution's *worst* shape is the one
//! on which it is slowest.
//!
//! There can also be *extreme* steps, which are as large as the last step but have other
//! proportions. If `m * n <= 10^4`, the last step is a grid of 100 by 100, and an extreme step is a
//! grid of 1 by 10,000.
//!
//! # Phases
//!
//! 1. **Rising sizes.** The solutions are timed on each step in turn, with one input of each basic
//!    shape. They share 35% of the budget, and each stops when its share is spent. Making the
//!    inputs counts against the shares. A shape that takes too long to make is given up.
//! 2. **The survey** (`survey.rs`). Each solution is timed on the structured shapes at one step. If
//!    it is far slower on one of them, it goes through the rising sizes again with that shape.
//! 3. **The largest inputs** (`largest.rs`). Each solution gets its worst shape at the last step
//!    and at each extreme step. The solution is freshly loaded and has the time limit, as on a
//!    judge. So no verdict depends on an estimate, or on what a solution remembers from earlier
//!    calls. The other shapes follow until 70% of the budget is gone.
//! 4. **Memory.** The slowest inputs of each step are kept. They are run again with builds that
//!    count their memory, for up to 10% of the budget.
//! 5. **Retiming.** The same inputs are timed again, in several passes over all the sizes, and each
//!    keeps its quickest time. So a moment in which the machine was busy, or a JVM was still
//!    warming up, cannot distort one part of a curve. This phase gets the rest of the budget, and
//!    at least 15% of it.
//!
//! # Invariants
//!
//! - Phase 3 always runs, even if the budget is already spent.
//! - A solution that has exceeded the time limit gets no new inputs.
//! - If phase 3 has to leave out an input that could matter, it records that as missing evidence.
//!   The solution is then not reported as within the limit.

mod largest;
mod survey;

use std::fmt::Arguments;
use std::time::{Duration, Instant};

use super::executor::{Executor, QUICK_CALL_NANOSECONDS, StartState};
use super::measurements::Measurements;
use super::timings::{SolutionTimings, TimedInput};
use crate::error::Result;
use crate::inputs::{GrowthInput, GrowthInputs, SizeStep};
use crate::model::Value;

// Each constant whose name ends in `_FRACTION` is a fraction of the problem's whole budget.

/// The solutions share this much for the rising sizes.
const RISING_SIZES_FRACTION: f64 = 0.35;
/// The rising sizes stop when this much of the budget is gone, even if some solutions have not
/// spent their shares.
const RISING_SIZES_END_FRACTION: f64 = 0.5;
/// The constraints can make a shape nearly impossible, and a search for it would take minutes. So
/// making one input for the rising sizes may take only this long.
const MAKE_ONE_INPUT_FRACTION: f64 = 0.1;
/// If making an input fails after more than this, its shape is not tried at larger sizes.
const SLOW_FAILURE_FRACTION: f64 = 0.005;
const MEMORY_FRACTION: f64 = 0.1;
const MIN_RETIMING_FRACTION: f64 = 0.15;

const RETIMING_PASSES: usize = 5;
/// A JVM keeps getting faster for about this long, so it is retimed for at least this long.
const JIT_WARM_UP_TIME: Duration = Duration::from_secs(2);
/// A timing is *warm* if the solution was not freshly loaded. For a long call, one warm timing is
/// exact enough. So an input that has a warm timing is timed again only if its run would fit this
/// many times into the time that is left.
const MIN_RUNS_LEFT_TO_RETIME: u32 = 4;

/// Runs the five phases for one problem. Solutions and shapes are identified by their indices.
pub struct Scheduler<'a, 's> {
    growth_inputs: &'s mut GrowthInputs<'a>,
    executor: &'s mut Executor<'a>,
    /// The timings of each solution.
    timings: Vec<SolutionTimings>,
    /// The shapes that are no longer tried at the rising sizes, because they could not be made.
    abandoned_shapes: Vec<usize>,
    start: Instant,
    budget: Duration,
}

/// What one solution has done so far at the current step.
#[derive(Default)]
struct StepProgress {
    inputs: Vec<TimedInput>,
    /// The hashes of the inputs that the solution has been given.
    fingerprints: Vec<u64>,
    /// The time that counts against the solution's share of the budget.
    cost: Duration,
}

impl<'a, 's> Scheduler<'a, 's> {
    pub fn new(
        growth_inputs: &'s mut GrowthInputs<'a>,
        executor: &'s mut Executor<'a>,
        budget: Duration,
    ) -> Self {
        let solution_count = executor.solution_count();
        let budget_each = budget.mul_f64(RISING_SIZES_FRACTION) / solution_count as u32;
        let timings = (0..solution_count)
            .map(|_| SolutionTimings::new(growth_inputs, budget_each))
            .collect();
        Self {
            growth_inputs,
            executor,
            timings,
            abandoned_shapes: Vec::new(),
            start: Instant::now(),
            budget,
        }
    }

    /// Runs every phase, and returns the measurements of each solution.
    pub fn run(mut self, progress: &dyn Fn(Arguments)) -> Result<Vec<Measurements>> {
        self.time_rising_sizes(RISING_SIZES_END_FRACTION, progress)?;
        progress(format_args!("trying further shapes"));
        self.survey(progress)?;
        progress(format_args!("trying the largest inputs"));
        self.time_largest_inputs()?;
        progress(format_args!("measuring memory"));
        for solution in 0..self.timings.len() {
            self.measure_memory(solution)?;
        }
        progress(format_args!("timing each size again"));
        self.retime()?;

        let last_step = self.growth_inputs.last_step();
        let timings = self.timings.into_iter();
        Ok(timings
            .map(|timings| timings.into_measurements(last_step))
            .collect())
    }

    /// Times the solutions on one step after another, until each has spent its share, or until
    /// `end_fraction` of the budget is gone.
    fn time_rising_sizes(&mut self, end_fraction: f64, progress: &dyn Fn(Arguments)) -> Result<()> {
        for step in self.growth_inputs.steps() {
            self.time_step(step, progress)?;
            if self.start.elapsed() > self.budget.mul_f64(end_fraction) {
                break;
            }
        }
        for timings in &mut self.timings {
            timings.stop_rising();
        }
        Ok(())
    }

    /// Times the solutions on one of the rising sizes.
    fn time_step(&mut self, step: SizeStep, progress: &dyn Fn(Arguments)) -> Result<()> {
        let mut by_solution: Vec<_> = self
            .timings
            .iter()
            .map(|_| StepProgress::default())
            .collect();
        for shape in 0..self.growth_inputs.shapes.len() {
            let mut solutions: Vec<usize> = (0..self.timings.len()).collect();
            solutions.retain(|&solution| self.timings[solution].wants_shape(shape));
            if solutions.is_empty() || self.abandoned_shapes.contains(&shape) {
                continue;
            }
            let began = Instant::now();
            let Some(generated) = self.make_input_or_abandon_shape(step, shape)? else {
                continue;
            };
            // If the constraints leave little choice, two shapes can give the same input.
            let fingerprint = Value::fingerprint_of_all(&generated.input);
            solutions
                .retain(|&solution| !by_solution[solution].fingerprints.contains(&fingerprint));
            for &solution in &solutions {
                by_solution[solution].fingerprints.push(fingerprint);
            }
            progress(format_args!("{}", generated.label));
            let making_time_each = began.elapsed() / solutions.len().max(1) as u32;

            let timed = self.executor.time_new_input(
                &solutions,
                generated,
                shape,
                StartState::Warm,
                &mut self.timings,
            )?;
            for (solution, mut input) in timed {
                let retiming_began = Instant::now();
                if input.nanoseconds < QUICK_CALL_NANOSECONDS {
                    let max_values = self.growth_inputs.max_values();
                    let measurements = &mut self.timings[solution].measurements;
                    self.executor
                        .time_again(solution, &mut input, max_values, measurements)?;
                }
                by_solution[solution].cost +=
                    making_time_each + input.cost + retiming_began.elapsed();
                by_solution[solution].inputs.push(input);
            }
        }
        for (timings, done) in self.timings.iter_mut().zip(by_solution) {
            timings.finish_step(step, done.inputs, done.cost);
        }
        Ok(())
    }

    /// Makes an input for the rising sizes, or returns `None` if it cannot be made in time. If the
    /// attempt takes long and then fails, the shape is not tried at the later rising sizes.
    fn make_input_or_abandon_shape(
        &mut self,
        step: SizeStep,
        shape: usize,
    ) -> Result<Option<GrowthInput>> {
        let began = Instant::now();
        let deadline = began + self.budget.mul_f64(MAKE_ONE_INPUT_FRACTION);
        let generated = self.growth_inputs.make_input(step, shape, Some(deadline))?;
        if generated.is_none() && began.elapsed() > self.budget.mul_f64(SLOW_FAILURE_FRACTION) {
            self.abandoned_shapes.push(shape);
        }
        Ok(generated)
    }

    /// Measures a solution's memory on its kept inputs, from the smallest, while there is time.
    fn measure_memory(&mut self, solution: usize) -> Result<()> {
        // A runtime that limits its own heap, such as a JVM, is not measured. Most of its memory
        // would be objects that the garbage collector has not freed yet.
        if self.executor.runtime(solution).limits_own_memory {
            return Ok(());
        }
        let end = Instant::now() + self.budget.mul_f64(MEMORY_FRACTION) / self.timings.len() as u32;
        let timings = &mut self.timings[solution];
        for input in timings.steps.iter_mut().flat_map(|step| &mut step.inputs) {
            if Instant::now() + input.cost >= end {
                break;
            }
            self.executor
                .measure_memory(solution, input, &mut timings.measurements)?;
        }
        Ok(())
    }

    /// Times the kept inputs again, in passes over all solutions and sizes.
    fn retime(&mut self) -> Result<()> {
        let began = Instant::now();
        let min_end = began + self.budget.mul_f64(MIN_RETIMING_FRACTION);
        let end = (self.start + self.budget).max(min_end);
        let mut pass = 0;
        while Instant::now() < end {
            let mut solutions: Vec<usize> = (0..self.timings.len()).collect();
            if pass >= RETIMING_PASSES {
                // Further passes are only for the runtimes that may still be getting faster.
                solutions.retain(|&solution| self.executor.runtime(solution).has_jit);
                if solutions.is_empty() || began.elapsed() >= JIT_WARM_UP_TIME {
                    break;
                }
            }
            for solution in solutions {
                self.retime_solution(solution, end)?;
            }
            pass += 1;
        }
        Ok(())
    }

    /// Times each of a solution's kept inputs once more, except those that are too slow for the
    /// time that is left.
    fn retime_solution(&mut self, solution: usize, end: Instant) -> Result<()> {
        let max_values = self.growth_inputs.max_values();
        let timings = &mut self.timings[solution];
        for input in timings.steps.iter_mut().flat_map(|step| &mut step.inputs) {
            let time_left = end.saturating_duration_since(Instant::now());
            let max_cost = if input.is_cold {
                time_left
            } else {
                time_left / MIN_RUNS_LEFT_TO_RETIME
            };
            if input.cost < max_cost {
                self.executor
                    .time_again(solution, input, max_values, &mut timings.measurements)?;
            }
        }
        Ok(())
    }
}
