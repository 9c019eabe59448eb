//! Runs the solutions on the largest inputs, which decide whether they are within the time limit.
//!
//! A *step* is a size of input. The largest inputs are those of the last step, and of the *extreme*
//! steps, which are as large but have other proportions. A *shape* is a kind of input, such as
//! sorted, and a solution's *worst* shape is the one on which it was slowest at smaller sizes.

use std::time::{Duration, Instant};

use super::Scheduler;
use crate::error::Result;
use crate::growth::executor::StartState;
use crate::growth::measurements::MissingEvidence;
use crate::growth::timings::SolutionTimings;
use crate::inputs::{GrowthInput, SizeStep};

// Each constant whose name ends in `_FRACTION` is a fraction of the problem's whole budget.

/// The *required* inputs of a solution are those of its worst shape, and at least one at each step.
/// The others are *optional*, and are tried only until this much of the budget is gone.
const LARGEST_INPUTS_END_FRACTION: f64 = 0.7;
/// The largest inputs decide the verdict, so there is always this much time to make the required
/// ones, however late it is. One input may take half of that time.
const MAKE_LARGEST_INPUTS_FRACTION: f64 = 0.4;
const MIN_TIME_TO_MAKE_LARGEST_INPUTS: Duration = Duration::from_secs(2);
/// A solution's worst shape at one size says little about a size over this many times larger.
const MAX_REACH_OF_WORST_SHAPE: u64 = 100;

/// What is known of one solution during the phase of the largest inputs.
struct LargestInputsState {
    /// The solution's worst shape at the rising sizes.
    worst_shape: usize,
    /// Whether those sizes were so large that the same shape is probably the worst at the last
    /// step.
    is_worst_shape_reliable: bool,
    /// The steps at which the solution has been given an input in this phase.
    steps_tried: Vec<SizeStep>,
}

impl LargestInputsState {
    /// Returns whether the solution must get this input even if the time is up. It must get its
    /// worst shape, and it must get at least one input at each step.
    fn requires(&self, step: SizeStep, shape: usize) -> bool {
        shape == self.worst_shape || !self.steps_tried.contains(&step)
    }
}

impl Scheduler<'_, '_> {
    /// Runs the solutions, freshly loaded, at the last step and at the extreme steps.
    pub(super) fn time_largest_inputs(&mut self) -> Result<()> {
        let mut states: Vec<_> = self
            .timings
            .iter()
            .map(|timings| self.largest_inputs_state(timings))
            .collect();
        let optional_end = self.start + self.budget.mul_f64(LARGEST_INPUTS_END_FRACTION);
        let making_time = self
            .budget
            .mul_f64(MAKE_LARGEST_INPUTS_FRACTION)
            .max(MIN_TIME_TO_MAKE_LARGEST_INPUTS);
        let mut making_time_left = making_time;

        for (step, shape) in self.largest_inputs_in_order() {
            let began = Instant::now();
            let optional_time_left = optional_end.saturating_duration_since(began);
            let solutions = self.choose_solutions(step, shape, &states, optional_time_left);
            if solutions.is_empty() {
                continue;
            }
            let is_required = solutions
                .iter()
                .any(|&solution| states[solution].requires(step, shape));
            let time_left = if is_required {
                making_time_left
            } else {
                optional_time_left
            };
            let deadline = began + time_left.min(making_time / 2);
            let generated = self.growth_inputs.make_input(step, shape, Some(deadline))?;
            if is_required {
                making_time_left = making_time_left.saturating_sub(began.elapsed());
            }
            let Some(generated) = generated else { continue };
            for &solution in &solutions {
                states[solution].steps_tried.push(step);
            }
            self.time_largest_input(&solutions, generated, step, shape)?;
        }

        for (timings, state) in self.timings.iter_mut().zip(&states) {
            let mut extremes = self.growth_inputs.extremes();
            if let Some(missed) = extremes.find(|step| !state.steps_tried.contains(step)) {
                timings.measurements.missing_evidence = self
                    .growth_inputs
                    .describe(missed)
                    .map(MissingEvidence::InputNotMade);
            }
        }
        Ok(())
    }

    fn largest_inputs_state(&self, timings: &SolutionTimings) -> LargestInputsState {
        let is_worst_shape_reliable = match self.growth_inputs.max_n {
            Some(largest) => timings.largest_n() >= largest / MAX_REACH_OF_WORST_SHAPE,
            None => true,
        };
        LargestInputsState {
            worst_shape: timings.shapes_worst_first.first().copied().unwrap_or(0),
            is_worst_shape_reliable,
            steps_tried: Vec::new(),
        }
    }

    /// Returns the step and the shape of each of the largest inputs. Every solution's worst shape
    /// comes first, then every solution's second-worst shape, and so on.
    fn largest_inputs_in_order(&self) -> Vec<(SizeStep, usize)> {
        let mut shapes = Vec::new();
        for rank in 0..self.growth_inputs.shapes.len() {
            for timings in &self.timings {
                let shape = timings.shapes_worst_first[rank];
                if !shapes.contains(&shape) {
                    shapes.push(shape);
                }
            }
        }
        let mut inputs = Vec::new();
        for shape in shapes {
            inputs.push((self.growth_inputs.last_step(), shape));
            inputs.extend(self.growth_inputs.extremes().map(|step| (step, shape)));
        }
        inputs
    }

    /// Returns the solutions that are to get one of the largest inputs. If there is no time for a
    /// basic shape that could be a solution's worst, this records that evidence is missing.
    fn choose_solutions(
        &mut self,
        step: SizeStep,
        shape: usize,
        states: &[LargestInputsState],
        optional_time_left: Duration,
    ) -> Vec<usize> {
        let is_basic_shape = shape < self.growth_inputs.basic_shape_count;
        let could_be_worst = is_basic_shape && step == self.growth_inputs.last_step();
        let mut solutions = Vec::new();
        for (solution, timings) in self.timings.iter_mut().enumerate() {
            let state = &states[solution];
            if timings.has_timed_out() {
                continue;
            }
            if state.requires(step, shape) {
                solutions.push(solution);
                continue;
            }
            if timings.has_timing(step, shape) {
                continue;
            }
            if !optional_time_left.is_zero() {
                solutions.push(solution);
            } else if could_be_worst && !state.is_worst_shape_reliable {
                timings.measurements.missing_evidence = Some(MissingEvidence::ShapesNotTried);
            }
        }
        solutions
    }

    fn time_largest_input(
        &mut self,
        solutions: &[usize],
        generated: GrowthInput,
        step: SizeStep,
        shape: usize,
    ) -> Result<()> {
        let timed = self.executor.time_new_input(
            solutions,
            generated,
            shape,
            StartState::Cold,
            &mut self.timings,
        )?;
        for (solution, input) in timed {
            let timings = &mut self.timings[solution];
            let slowest_cold = &mut timings.measurements.cold_nanoseconds;
            *slowest_cold = slowest_cold.max(input.nanoseconds);
            // An extreme step has other proportions, so its time does not belong on the curve.
            if step == self.growth_inputs.last_step() && !timings.has_timing(step, shape) {
                timings.add_inputs(step, vec![input]);
            }
        }
        Ok(())
    }
}
