//! Keeps one solution's timings while it is run on larger and larger inputs, and decides when the
//! solution has used up its share of the time budget.
//!
//! Each size of input is called a step. At each step the solution gets inputs of several shapes,
//! such as random and sorted. Only the slowest inputs of each step are kept, to be timed again
//! later.
//!
//! A solution starts with every *basic* shape: the few shapes that show most worst cases. Once a
//! step takes over 5% of the solution's share, it continues with only the three shapes on which it
//! is slowest. It stops when the next step is not expected to fit into its share of the budget.

use std::rc::Rc;
use std::time::Duration;

use super::measurements::{Measurements, SizePoint};
use crate::inputs::{GrowthInput, GrowthInputs, SizeStep};

/// This many of the slowest inputs of each step are kept.
const INPUTS_KEPT_PER_STEP: usize = 2;
/// A step is slow if it takes more than this fraction of the solution's share of the budget.
const SLOW_STEP_FRACTION: f64 = 0.05;
/// After a slow step, only this many of the worst shapes are tried.
const SHAPES_AFTER_SLOW_STEP: usize = 3;

/// An input, and what one solution needed for it.
pub struct TimedInput {
    pub generated: Rc<GrowthInput>,
    /// The index of the input's shape in the list of all shapes.
    pub shape: usize,
    /// The quickest time of a call so far.
    pub nanoseconds: f64,
    /// Whether the only timing so far is *cold*, which means that the solution was freshly loaded.
    /// Any other timing is *warm*.
    pub is_cold: bool,
    /// The peak memory, once it has been measured.
    pub bytes: Option<u64>,
    /// How long one whole run takes, including sending the input and receiving the answer.
    pub cost: Duration,
}

/// The inputs that were kept at one step.
pub struct StepTimings {
    pub step: SizeStep,
    pub inputs: Vec<TimedInput>,
    /// How long it took, on average, to make one input of this step and to time it.
    pub cost_per_input: Duration,
}

impl StepTimings {
    pub fn slowest_nanoseconds(&self) -> f64 {
        slowest_time(&self.inputs)
    }

    /// Returns the worst time and memory at this step, or `None` if it has no inputs.
    fn worst_point(&self) -> Option<SizePoint> {
        // A cold time might be slow only because it came first, so every warm time is ordered above
        // every cold one. A cold time is then chosen only if no time is warm.
        let slowest = self.inputs.iter().max_by(|a, b| {
            let warm_is_greater = b.is_cold.cmp(&a.is_cold);
            warm_is_greater.then_with(|| a.nanoseconds.total_cmp(&b.nanoseconds))
        })?;
        Some(SizePoint {
            n: self
                .inputs
                .iter()
                .map(|input| input.generated.label.n)
                .max()?,
            shape: slowest.generated.label.shape,
            nanoseconds: slowest.nanoseconds,
            bytes: self.inputs.iter().filter_map(|input| input.bytes).max(),
        })
    }
}

/// The timings of one solution so far.
pub struct SolutionTimings {
    /// The steps at which the solution has been timed, from the smallest.
    pub steps: Vec<StepTimings>,
    /// The indices of all shapes, with the solution's slowest shape first.
    pub shapes_worst_first: Vec<usize>,
    /// The failures so far. The points are added at the end, by [`Self::into_measurements`].
    pub measurements: Measurements,
    /// How many of the worst shapes are tried at the next step. Zero means that the solution stops.
    active_shape_count: usize,
    shapes_timed_at_latest_step: Vec<usize>,
    /// The solution's share of the time budget.
    budget: Duration,
    spent: Duration,
}

impl SolutionTimings {
    /// `budget` is the time that this solution may spend on the rising sizes.
    pub fn new(growth_inputs: &GrowthInputs, budget: Duration) -> Self {
        Self {
            steps: Vec::new(),
            shapes_worst_first: (0..growth_inputs.shapes.len()).collect(),
            measurements: Measurements::default(),
            active_shape_count: growth_inputs.basic_shape_count,
            shapes_timed_at_latest_step: Vec::new(),
            budget,
            spent: Duration::ZERO,
        }
    }

    /// Stops the solution from getting inputs at further rising sizes.
    pub fn stop_rising(&mut self) {
        self.active_shape_count = 0;
    }

    /// Drops all timings, so that the solution goes through the rising sizes again with only its
    /// worst shape. `budget` is the time that it may spend on that.
    pub fn start_again_with_worst_shape(&mut self, budget: Duration) {
        self.steps.clear();
        self.shapes_timed_at_latest_step.clear();
        self.active_shape_count = 1;
        self.budget = budget;
        self.spent = Duration::ZERO;
    }

    /// Moves a shape to this position in [`Self::shapes_worst_first`].
    pub fn rank_shape(&mut self, shape: usize, rank: usize) {
        self.shapes_worst_first.retain(|&other| other != shape);
        self.shapes_worst_first.insert(rank, shape);
    }

    pub fn has_timed_out(&self) -> bool {
        self.measurements.timeout.is_some()
    }

    /// Returns whether the solution should get an input of this shape at the next step.
    pub fn wants_shape(&self, shape: usize) -> bool {
        let active_shapes = &self.shapes_worst_first[..self.active_shape_count];
        !self.has_timed_out() && active_shapes.contains(&shape)
    }

    /// Returns whether `step` is the latest step, and the solution was timed on `shape` there.
    pub fn has_timing(&self, step: SizeStep, shape: usize) -> bool {
        self.is_latest_step(step) && self.shapes_timed_at_latest_step.contains(&shape)
    }

    fn is_latest_step(&self, step: SizeStep) -> bool {
        self.steps.last().is_some_and(|last| last.step == step)
    }

    /// Returns the largest n at which the solution has been timed, or 0.
    pub fn largest_n(&self) -> u64 {
        let inputs = self.steps.iter().flat_map(|step| &step.inputs);
        inputs
            .map(|input| input.generated.label.n)
            .max()
            .unwrap_or(0)
    }

    /// Stores the timings of a step whose total time was `cost`, and decides how many shapes to try
    /// at the next step.
    pub fn finish_step(&mut self, step: SizeStep, inputs: Vec<TimedInput>, cost: Duration) {
        // The first step is not charged to the budget, because it includes starting the process.
        if let Some(previous) = self.steps.last() {
            self.spent += cost;
            let mut next_cost = estimate_next_cost(&previous.inputs, &inputs, cost);
            let is_slow_step = cost > self.budget.mul_f64(SLOW_STEP_FRACTION);
            if is_slow_step && self.active_shape_count > SHAPES_AFTER_SLOW_STEP {
                self.active_shape_count = SHAPES_AFTER_SLOW_STEP;
                // Fewer shapes will cost less.
                next_cost = next_cost * 2 / 3;
            }
            if self.spent + next_cost > self.budget {
                self.active_shape_count = 0;
            }
        }
        let input_count = inputs.len() as u32;
        self.add_inputs(step, inputs);
        if input_count > 0
            && let Some(latest) = self.steps.last_mut()
        {
            latest.cost_per_input = cost / input_count;
        }
    }

    /// Adds timings to the latest step or to a new one, and ranks the shapes again.
    pub fn add_inputs(&mut self, step: SizeStep, mut inputs: Vec<TimedInput>) {
        if inputs.is_empty() {
            return;
        }
        match self.steps.pop_if(|last| last.step == step) {
            Some(same_step) => inputs.extend(same_step.inputs),
            None => self.shapes_timed_at_latest_step.clear(),
        }
        inputs.sort_by(|a, b| b.nanoseconds.total_cmp(&a.nanoseconds));

        // The shapes that were timed here come first. The others follow in their previous order.
        let timed_shapes: Vec<usize> = inputs.iter().map(|input| input.shape).collect();
        let mut ranking = Vec::new();
        for &shape in timed_shapes.iter().chain(&self.shapes_worst_first) {
            if !ranking.contains(&shape) {
                ranking.push(shape);
            }
        }
        self.shapes_worst_first = ranking;
        self.shapes_timed_at_latest_step.extend(timed_shapes);

        // A cold time might be slow only because it came first. So cold and warm inputs are limited
        // separately, and the cold ones cannot push out the warm ones.
        let (mut cold, mut warm): (Vec<_>, Vec<_>) =
            inputs.into_iter().partition(|input| input.is_cold);
        cold.truncate(INPUTS_KEPT_PER_STEP);
        warm.truncate(INPUTS_KEPT_PER_STEP);
        let inputs = cold.into_iter().chain(warm).collect();
        self.steps.push(StepTimings {
            step,
            inputs,
            cost_per_input: Duration::ZERO,
        });
    }

    /// Reduces the timings to one point for each size. `last_step` is the step with the largest
    /// size.
    pub fn into_measurements(self, last_step: SizeStep) -> Measurements {
        let mut points: Vec<_> = self
            .steps
            .iter()
            .filter_map(StepTimings::worst_point)
            .collect();
        // The worst time is unknown at the size where the solution exceeded the time limit, so that
        // size gets no point.
        if let Some(timeout) = &self.measurements.timeout {
            points.retain(|point| point.n != timeout.n);
        }
        // A generator's inputs need not grow at every step. Of the points with one n, the slowest
        // is kept.
        points.sort_by(|a, b| {
            a.n.cmp(&b.n)
                .then_with(|| b.nanoseconds.total_cmp(&a.nanoseconds))
        });
        points.dedup_by_key(|point| point.n);
        Measurements {
            points,
            has_reached_last_step: self.is_latest_step(last_step),
            ..self.measurements
        }
    }
}

/// Estimates how long the next step will take, given that the current step took `current_cost`.
///
/// The calls are assumed to slow down by the same factor as they did since the previous step. The
/// rest of the work, such as making the inputs, may double, so the estimate is at least twice
/// `current_cost`.
fn estimate_next_cost(
    previous: &[TimedInput],
    current: &[TimedInput],
    current_cost: Duration,
) -> Duration {
    let call_time: f64 = current.iter().map(|input| input.nanoseconds).sum();
    let next_call_time = call_time * slowest_time(current) / slowest_time(previous);
    Duration::from_nanos(next_call_time as u64).max(2 * current_cost)
}

/// Returns the longest time among `inputs`. It is at least 1 ns, so that it can be a divisor.
fn slowest_time(inputs: &[TimedInput]) -> f64 {
    inputs
        .iter()
        .map(|input| input.nanoseconds)
        .fold(1.0, f64::max)
}
