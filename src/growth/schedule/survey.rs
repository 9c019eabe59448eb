//! Times each solution on the structured shapes, such as mirrored or a maze, at one size.
//!
//! These shapes are too many to try at every size. But a shape that makes a solution quadratic
//! already stands out at a moderate size. For example, a solution may take 1 ms on every basic
//! shape (random, sorted and so on) at n = 6250, and 300 ms on a mirrored string. Its times on the
//! basic shapes then say nothing about its worst case, so its curve is measured again on mirrored
//! strings.
//!
//! A *step* is a size of input, and a solution's *worst* shape is the one on which it is slowest.
//! Its *curve* is its times at all the steps.

use std::fmt::Arguments;
use std::time::{Duration, Instant};

use super::Scheduler;
use crate::error::Result;
use crate::growth::executor::StartState;
use crate::growth::timings::StepTimings;
use crate::inputs::SizeStep;

// Each constant whose name ends in `_FRACTION` is a fraction of the problem's whole budget.

/// The solutions share this much for the survey.
const SURVEY_FRACTION: f64 = 0.12;
/// The solutions whose curves are measured again share this much.
const SECOND_CURVE_FRACTION: f64 = 0.15;
/// The second curves stop when this much of the budget is gone.
const SECOND_CURVE_END_FRACTION: f64 = 0.7;
/// A shape *stands out* if it is this many times as slow as every basic shape. Caches and branch
/// prediction alone make smaller differences.
const STANDOUT_FACTOR: f64 = 3.0;
/// A call that is quicker than this never stands out, because its time may be mostly noise.
const MIN_STANDOUT_NANOSECONDS: f64 = 50e3;
/// One timing of a call that takes this long is not much affected by noise.
const LONG_CALL_NANOSECONDS: f64 = 20e6;

/// The step at which a solution is surveyed.
#[derive(Clone, Copy)]
struct SurveyStep {
    step: SizeStep,
    /// The solution's longest time on the basic shapes at that step.
    basic_nanoseconds: f64,
}

struct ShapeTime {
    shape: usize,
    nanoseconds: f64,
}

impl Scheduler<'_, '_> {
    /// Surveys every solution, and measures the curve again for those on which a shape stands out.
    pub(super) fn survey(&mut self, progress: &dyn Fn(Arguments)) -> Result<()> {
        let solution_count = self.timings.len();
        let time_each = self.budget.mul_f64(SURVEY_FRACTION) / solution_count as u32;
        let mut with_new_worst_shape = Vec::new();
        for solution in 0..solution_count {
            if self.survey_solution(solution, time_each)? {
                with_new_worst_shape.push(solution);
            }
        }
        for &solution in &with_new_worst_shape {
            let shared_budget = self.budget.mul_f64(SECOND_CURVE_FRACTION);
            let budget = shared_budget / with_new_worst_shape.len() as u32;
            self.timings[solution].start_again_with_worst_shape(budget);
        }
        self.time_rising_sizes(SECOND_CURVE_END_FRACTION, progress)
    }

    /// Ranks the structured shapes for one solution. Returns whether one of them stands out.
    fn survey_solution(&mut self, solution: usize, time: Duration) -> Result<bool> {
        let end = Instant::now() + time;
        let shapes = self.growth_inputs.basic_shape_count..self.growth_inputs.shapes.len();
        // Half of the time is left for the shapes that turn out to be slow.
        let max_cost = time / (2 * shapes.len().max(1) as u32);
        let Some(at) = choose_step(&self.timings[solution].steps, max_cost) else {
            return Ok(false);
        };
        let mut slower_shapes = Vec::new();
        for shape in shapes {
            if Instant::now() >= end || self.timings[solution].has_timed_out() {
                break;
            }
            if let Some(nanoseconds) = self.time_shape(solution, at, shape, end)?
                && nanoseconds > at.basic_nanoseconds
            {
                slower_shapes.push(ShapeTime { shape, nanoseconds });
            }
        }

        // The loop below goes from the quickest of these shapes to the slowest. It ranks each
        // before the previous one, so the slowest ends up first. The slowest also decides the final
        // value of `stands_out`.
        slower_shapes.sort_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
        let timings = &mut self.timings[solution];
        let after_basic_shapes = self.growth_inputs.basic_shape_count;
        let standout_nanoseconds =
            MIN_STANDOUT_NANOSECONDS.max(STANDOUT_FACTOR * at.basic_nanoseconds);
        let mut stands_out = false;
        for ShapeTime { shape, nanoseconds } in slower_shapes {
            stands_out = nanoseconds > standout_nanoseconds;
            timings.rank_shape(shape, if stands_out { 0 } else { after_basic_shapes });
        }
        Ok(stands_out && !timings.has_timed_out())
    }

    /// Returns a solution's time on one shape, or `None` if there was no input or no answer.
    fn time_shape(
        &mut self,
        solution: usize,
        at: SurveyStep,
        shape: usize,
        deadline: Instant,
    ) -> Result<Option<f64>> {
        let Some(generated) = self
            .growth_inputs
            .make_input(at.step, shape, Some(deadline))?
        else {
            return Ok(None);
        };
        let mut timed = self.executor.time_new_input(
            &[solution],
            generated,
            shape,
            StartState::Warm,
            &mut self.timings,
        )?;
        let Some((_, mut input)) = timed.pop() else {
            return Ok(None);
        };
        // A short call may look slow only because of noise, so it is timed again.
        if input.nanoseconds > at.basic_nanoseconds && input.nanoseconds < LONG_CALL_NANOSECONDS {
            let max_values = self.growth_inputs.max_values();
            let measurements = &mut self.timings[solution].measurements;
            self.executor
                .time_again(solution, &mut input, max_values, measurements)?;
        }
        Ok(Some(input.nanoseconds))
    }
}

/// Returns the largest step at which one input costs at most `max_cost`. If starting a process
/// costs more than that, it returns the largest step that costs little more than the cheapest one.
fn choose_step(steps: &[StepTimings], max_cost: Duration) -> Option<SurveyStep> {
    let min_cost = steps.iter().map(|step| step.cost_per_input).min()?;
    let max_cost = max_cost.max(2 * min_cost);
    let chosen = steps.iter().rfind(|step| step.cost_per_input <= max_cost)?;
    Some(SurveyStep {
        step: chosen.step,
        basic_nanoseconds: chosen.slowest_nanoseconds(),
    })
}
