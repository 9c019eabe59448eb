//! Makes the inputs on which `bench --growth` times the solutions.
//!
//! The inputs come in *steps* of rising size n, such as n = 1, 2, 3, ... 50000, 100000. Each step
//! has one input in each of several *shapes*, such as random, sorted and all equal. The same step
//! and shape give the same input in every run. A few shapes are *basic*. The *structured* ones,
//! such as a peak or a maze, are too many to try at every step.
//!
//! The inputs come from one of two generators:
//!
//! - The built-in generator makes them from the constraints. A [`Scaling`] says which length or
//!   parameter is n, and how the other sizes grow with it.
//! - If the problem has its own generator, a step is the `size` that is passed to that generator,
//!   and n is measured in the input that it returns.

mod measure;

use std::fmt;
use std::time::Instant;

use fastrand::Rng;

use self::measure::SizeMeasure;
use super::generate::{Generator, ValueSource};
use super::provider::{InputProvider, MAX_GENERATOR_SIZE};
use super::random::input_seed;
use super::request::{InputRequest, TargetSize};
use super::shape::{InputParts, InputShape, Scaling, growable_sizes, min_accepted_size, rearrange};
use super::space::InputSpace;
use crate::error::{Error, Result};
use crate::language::Builder;
use crate::model::Value;
use crate::words::{quoted_list, shorten};
use crate::workspace::Suite;

/// An error message shows about this many characters of the name that was given to `--size`.
const MAX_SHOWN_CHARS: usize = 60;

/// The valid inputs of rising size for one problem.
pub struct GrowthInputs<'a> {
    provider: InputProvider<'a>,
    /// How the sizes grow from step to step, or `None` if the problem's generator decides that.
    scaling: Option<Scaling>,
    /// The scaling of each [`SizeStep::Extreme`].
    extreme_scalings: Vec<Scaling>,
    measure: SizeMeasure,
    /// What each step asks for: n, or the `size` for the problem's generator.
    step_sizes: Vec<u64>,
    parts: InputParts,
    /// The shapes of the inputs, with the basic ones first. A shape may be listed twice, with
    /// different seeds.
    pub shapes: Vec<InputShape>,
    pub basic_shape_count: usize,
    /// The n of the largest valid input, or `None` if nothing bounds n.
    pub max_n: Option<u64>,
    /// Whether the last step is the largest input that the problem allows.
    pub reaches_max_n: bool,
    /// Whether the problem's generator stops well below the size that the constraints allow.
    pub generator_stops_early: bool,
    /// Whether some input was left unfinished because its deadline had passed.
    pub has_run_out_of_time: bool,
}

/// A size at which inputs can be made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SizeStep {
    /// The step with this index. Step 0 is the smallest.
    Step(usize),
    /// An input that is as large as the last step, but has other proportions. An example is a grid
    /// with a single long row.
    Extreme(usize),
}

/// An input, together with its size and shape.
pub struct GrowthInput {
    pub input: Vec<Value>,
    pub label: InputLabel,
}

/// Identifies an input in a report. It is displayed as `nums.length = 1000, sorted`.
#[derive(Clone)]
pub struct InputLabel {
    /// The name of the size that n stands for.
    pub size_name: String,
    pub n: u64,
    pub shape: InputShape,
}

impl fmt::Display for InputLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}, {}", self.size_name, self.n, self.shape)
    }
}

impl<'a> GrowthInputs<'a> {
    /// Plans the steps for a problem. `size_name` is the value of `--size`: the only size that
    /// grows. Without it, all sizes grow together.
    pub fn build(builder: &Builder, suite: &'a Suite, size_name: Option<&str>) -> Result<Self> {
        // `usize::MAX` puts no limit on lengths beyond those of the constraints.
        let provider = InputProvider::build(builder, suite, usize::MAX)?;
        let space = &provider.space;
        let error = |message: &str| Error::at(suite.folder(), message);
        if size_name.is_some() && provider.has_user_generator() {
            return Err(error(
                "--size has no effect on a problem that has its own generator; leave out --size",
            ));
        }
        if space.interface.has_unstructured_input() {
            return Self::from_user_generator(provider, SizeMeasure::WordCount);
        }
        let scaling = match size_name {
            Some(name) => scaling_for_named_size(space, name).map_err(|message| error(&message))?,
            None => Scaling::together(space).ok_or_else(|| {
                error(
                    "the constraints leave no size that can grow; run `verdikt bench` without \
                     --growth to time the stored cases",
                )
            })?,
        };
        let measure = SizeMeasure::Variable(scaling.n.clone());
        if provider.has_user_generator() {
            return Self::from_user_generator(provider, measure);
        }

        let mut step_sizes = sizes_up_to(scaling.n.max);
        step_sizes.retain(|&n| scaling.feasible_intervals(space, n).is_some());
        if step_sizes.is_empty() {
            return Err(error(
                "even at the smallest size, one argument would have over a million values, which \
                 is too many to generate; lower the other lengths in the constraints",
            ));
        }
        let extreme_scalings = match size_name {
            Some(_) => Vec::new(),
            None => scaling.extremes(space),
        };
        let parts = InputParts::find(space);
        let basic_shapes = parts.basic_shapes();
        Ok(Self {
            basic_shape_count: basic_shapes.len(),
            shapes: [basic_shapes, parts.structured_shapes()].concat(),
            parts,
            max_n: scaling.n.bound(),
            reaches_max_n: step_sizes.last() == Some(&scaling.n.max),
            generator_stops_early: false,
            has_run_out_of_time: false,
            scaling: Some(scaling),
            extreme_scalings,
            measure,
            step_sizes,
            provider,
        })
    }

    fn from_user_generator(provider: InputProvider<'a>, measure: SizeMeasure) -> Result<Self> {
        // Every shape but `Random` is made by rearranging the generator's input, which is an edit.
        let mut shapes = if provider.allows_edits() {
            use InputShape::{AllMin, Random, Reversed, Sorted};
            vec![Random, Random, Sorted, Reversed, AllMin]
        } else {
            // Each of the three gets a different seed.
            vec![InputShape::Random; 3]
        };
        let basic_shape_count = shapes.len();
        let parts = InputParts::find(&provider.space);
        if provider.allows_edits() {
            let structured = parts.structured_shapes().into_iter();
            shapes.extend(structured.filter(|shape| shape.is_arrangement()));
        }
        let mut inputs = Self {
            provider,
            parts,
            basic_shape_count,
            scaling: None,
            extreme_scalings: Vec::new(),
            measure,
            step_sizes: sizes_up_to(MAX_GENERATOR_SIZE as u64),
            shapes,
            max_n: None,
            reaches_max_n: true,
            generator_stops_early: false,
            has_run_out_of_time: false,
        };
        inputs.measure_largest_generated()?;
        // An online judge's inputs are as large as the constraints allow. So if the generator's
        // inputs stay well below that size, `max_n` is taken from the constraints.
        if let SizeMeasure::Variable(size) = &inputs.measure
            && let Some(allowed) = size.bound()
            && let Some(generated) = inputs.max_n
            && generated < min_accepted_size(allowed)
        {
            inputs.max_n = Some(allowed);
            inputs.generator_stops_early = true;
            inputs.reaches_max_n = false;
        }
        Ok(inputs)
    }

    /// Sets `max_n` to the size of the largest input that the problem's generator makes.
    fn measure_largest_generated(&mut self) -> Result<()> {
        for shape_index in 0..self.basic_shape_count {
            let Some(GrowthInput { input, .. }) =
                self.make_input(self.last_step(), shape_index, None)?
            else {
                continue;
            };
            let is_first_input = self.max_n.is_none();
            if is_first_input {
                self.measure.adapt_to_largest(&input);
            }
            let n = self.measure.measure(&self.provider.space, &input);
            self.max_n = self.max_n.max(Some(n));
        }
        Ok(())
    }

    /// Returns the name of the size that n stands for, such as `nums.length`.
    pub fn size_name(&self) -> &str {
        self.measure.name()
    }

    /// Returns the names of the other sizes that grow in proportion to n.
    pub fn proportional_size_names(&self) -> impl Iterator<Item = &str> {
        let mut names = Vec::new();
        if let Some(scaling) = &self.scaling {
            for size in scaling.proportional_sizes() {
                let name = size.name.as_str();
                if name != self.size_name() && !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        names.into_iter()
    }

    /// Returns the ordinary steps, from the smallest to the largest. The extremes are not among
    /// them.
    pub fn steps(&self) -> impl Iterator<Item = SizeStep> + use<> {
        (0..self.step_sizes.len()).map(SizeStep::Step)
    }

    pub fn last_step(&self) -> SizeStep {
        SizeStep::Step(self.step_sizes.len() - 1)
    }

    /// Returns the extra steps that are as large as the last step, but have different proportions.
    pub fn extremes(&self) -> impl Iterator<Item = SizeStep> + use<> {
        (0..self.extreme_scalings.len()).map(SizeStep::Extreme)
    }

    /// Describes the input of a step, as in `nums.length = 1000`. Returns `None` if the problem's
    /// generator makes the inputs, because their size is then not known beforehand.
    pub fn describe(&self, step: SizeStep) -> Option<String> {
        let name = &self.scaling_at(step)?.n.name;
        Some(format!("{name} = {}", self.size_at(step)))
    }

    /// Returns the power of n by which the fastest growing size grows. It is 2 for the edges of a
    /// dense graph with n nodes.
    pub fn max_size_exponent(&self) -> f64 {
        match &self.scaling {
            Some(scaling) => scaling.max_exponent(&self.provider.space),
            None => 1.0,
        }
    }

    /// Returns about how many values the largest input has, or `None` if that is not known.
    pub fn max_values(&self) -> Option<usize> {
        let scaling = self.scaling.as_ref()?;
        if scaling.has_lengths() && self.max_n.is_none() {
            return None;
        }
        Some(self.provider.space.max_values)
    }

    /// Returns an error that explains why no valid input could be made.
    pub fn shortage_error(&self) -> Error {
        self.provider.shortage_error()
    }

    /// Makes the input for `step` that has the shape `self.shapes[shape_index]`. Returns `None` if
    /// no valid input of that size was found before `deadline`.
    pub fn make_input(
        &mut self,
        step: SizeStep,
        shape_index: usize,
        deadline: Option<Instant>,
    ) -> Result<Option<GrowthInput>> {
        self.provider.set_deadline(deadline);
        let size = self.size_at(step);
        let shape = self.shapes[shape_index];
        // Each size and each shape gets a seed of its own.
        let rng = Rng::with_seed(size ^ ((shape_index as u64) << 56));

        let measure;
        let input = if let Some(scaling) = self.scaling_at(step) {
            measure = SizeMeasure::Variable(scaling.n.clone());
            let input = self.scaled_input(scaling, size, shape, rng, deadline);
            self.provider.validate_and_count(input)?
        } else {
            measure = self.measure.clone();
            self.user_generated_input(size, shape, rng)?
        };
        let Some(input) = input else {
            if self.provider.is_past_deadline() {
                self.has_run_out_of_time = true;
            }
            return Ok(None);
        };
        let label = InputLabel {
            size_name: measure.name().to_owned(),
            n: measure.measure(&self.provider.space, &input),
            shape,
        };
        Ok(Some(GrowthInput { input, label }))
    }

    /// Makes an input of about the size `n` from the constraints.
    fn scaled_input(
        &self,
        scaling: &Scaling,
        n: u64,
        shape: InputShape,
        rng: Rng,
        deadline: Option<Instant>,
    ) -> Option<Vec<Value>> {
        let space = &self.provider.space;
        let intervals = scaling.feasible_intervals(space, n)?;
        let shapes = vec![shape; self.parts.len()];
        let part_shapes = self.parts.fit(space, &intervals, &shapes);
        let source = ValueSource::shaped(rng, shape).with_part_shapes(part_shapes);
        let input = Generator::new(space, source, deadline).new_input_within(&intervals)?;
        // A list ends early if the rules allow no further item, so the input may be too small to
        // stand for `n`.
        if scaling.n.measure(space, &input) < min_accepted_size(n) {
            return None;
        }
        Some(input)
    }

    fn user_generated_input(
        &mut self,
        size: u64,
        shape: InputShape,
        mut rng: Rng,
    ) -> Result<Option<Vec<Value>>> {
        let request = InputRequest::new(input_seed(&mut rng), TargetSize::About(size as usize));
        match self.provider.input(request)? {
            Some(input) if shape != InputShape::Random => {
                let rearranged = rearrange(&self.provider.space, &input, |_| shape, &mut rng);
                self.provider.validate_and_count(rearranged)
            }
            input => Ok(input),
        }
    }

    fn scaling_at(&self, step: SizeStep) -> Option<&Scaling> {
        match step {
            SizeStep::Step(_) => self.scaling.as_ref(),
            SizeStep::Extreme(index) => Some(&self.extreme_scalings[index]),
        }
    }

    fn size_at(&self, step: SizeStep) -> u64 {
        match step {
            SizeStep::Step(index) => self.step_sizes[index],
            SizeStep::Extreme(index) => self.extreme_scalings[index].n.max,
        }
    }
}

/// Returns the scaling in which only the size called `name` grows. The error is a message.
fn scaling_for_named_size(space: &InputSpace, name: &str) -> Result<Scaling, String> {
    let sizes = growable_sizes(space);
    let variable = space.constraints.find_variable(name);
    if let Some(size) = sizes.iter().find(|size| Some(size.variable) == variable) {
        return Ok(Scaling::alone(space, size.clone(), sizes.clone()));
    }
    let mut names = Vec::new();
    for size in &sizes {
        if !names.contains(&&size.name) {
            names.push(&size.name);
        }
    }
    let advice = if names.is_empty() {
        "the constraints of this problem leave no size that can grow".to_owned()
    } else {
        format!("give --size one of {}", quoted_list(names))
    };
    let name = shorten(name, MAX_SHOWN_CHARS);
    Err(format!("`{name}` is not a size that can grow; {advice}"))
}

/// Returns rising sizes from 1 to `max`. The small sizes are close together, because a solution
/// that takes exponential time can finish only those.
fn sizes_up_to(max: u64) -> Vec<u64> {
    let mut sizes = vec![max];
    let mut size = max;
    while size > 1 {
        let ratio = match size {
            ..=48 => 1.15,
            49..=1024 => std::f64::consts::SQRT_2,
            _ => 2.0,
        };
        size = ((size as f64 / ratio).round() as u64).min(size - 1);
        sizes.push(size);
    }
    sizes.reverse();
    sizes
}
