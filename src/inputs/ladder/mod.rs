//! Valid inputs of rising size, in several shapes at each. They are the same in every run.

mod generated;
#[cfg(test)]
mod tests;

use std::fmt;
use std::time::Instant;

use fastrand::Rng;
use itertools::Itertools;

use self::generated::Measure;
use super::generate::{Draw, Generator, Scale, Shape};
use super::own_generator::FULL_SIZE;
use super::source::InputSource;
use super::space::{Scaling, Space};
use crate::constraints::Requirement;
use crate::error::{Error, Result};
use crate::language::Builder;
use crate::model::{Type, Value};
use crate::words::{quoted_list, shorten};
use crate::workspace::Suite;

pub struct Ladder<'a> {
    source: InputSource<'a>,
    /// The ladder's own, and then those of the extremes. There are none if a generator makes the inputs.
    scalings: Vec<Scaling>,
    measure: Measure,
    /// What each rung asks for: n, or the generator's `size`.
    steps: Vec<u64>,
    pub shapes: Vec<Shape>,
    /// n in the largest valid input, if anything bounds it.
    pub largest: Option<u64>,
    /// Whether the last rung is as large as there is.
    pub is_whole: bool,
    /// The generator's largest input is well short of what the constraints allow.
    pub is_generator_short: bool,
    /// The making of an input was given up at its deadline.
    pub has_run_out_of_time: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SizeStep {
    Step(usize),
    /// One of the largest inputs of other proportions, by its scaling.
    Extreme(usize),
}

pub struct Sample {
    pub input: Vec<Value>,
    pub place: Place,
}

/// Which input it is.
#[derive(Clone)]
pub struct Place {
    /// What n is.
    pub size: String,
    pub n: u64,
    pub shape: Shape,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}, {}", self.size, self.n, self.shape)
    }
}

impl<'a> Ladder<'a> {
    /// `size` names the one that is to grow alone.
    pub fn build(builder: &Builder, suite: &'a Suite, size: Option<&str>) -> Result<Self> {
        let source = InputSource::build(builder, suite, usize::MAX)?;
        let (space, refuse) = (&source.space, |reason: &str| {
            Error::at(suite.folder(), reason)
        });
        let scaling = match size {
            Some(_) if source.has_generator() => {
                return Err(refuse("the generator decides what grows; leave out --size"));
            }
            Some(name) => named(space, name).map_err(|reason| refuse(&reason))?,
            None if space.interface.is_opaque() => {
                return Self::of_generator(source, Measure::Words);
            }
            None => Scaling::together(space).ok_or_else(|| {
                refuse(
                    "the constraints leave no size that can grow; plain `verdikt bench` times it",
                )
            })?,
        };
        let measure = Measure::Size(scaling.n.clone());
        if source.has_generator() {
            return Self::of_generator(source, measure);
        }
        let mut steps = steps_to(scaling.n.largest);
        steps.retain(|&n| scaling.spans_within_reach(space, n).is_some());
        if steps.is_empty() {
            return Err(refuse(
                "at any size, an argument would have over a million values; lower the other lengths",
            ));
        }
        let extremes = if size.is_none() {
            scaling.extremes(space)
        } else {
            Vec::new()
        };
        Ok(Self {
            shapes: shapes(space, &scaling),
            largest: scaling.n.is_bounded.then_some(scaling.n.largest),
            is_whole: steps.last() == Some(&scaling.n.largest),
            scalings: [scaling].into_iter().chain(extremes).collect(),
            source,
            measure,
            steps,
            is_generator_short: false,
            has_run_out_of_time: false,
        })
    }

    fn of_generator(source: InputSource<'a>, measure: Measure) -> Result<Self> {
        let shapes = match source.allows_edits() {
            true => vec![
                Shape::Random,
                Shape::Random,
                Shape::Sorted,
                Shape::Reversed,
                Shape::AllLeast,
            ],
            false => vec![Shape::Random; 3],
        };
        let (scalings, steps) = (Vec::new(), steps_to(FULL_SIZE as u64));
        let mut ladder = Self {
            source,
            scalings,
            measure,
            steps,
            shapes,
            largest: None,
            is_whole: true,
            is_generator_short: false,
            has_run_out_of_time: false,
        };
        for shape in 0..ladder.shapes.len() {
            let Some(Sample { input, .. }) = ladder.sample(ladder.top(), shape, None)? else {
                continue;
            };
            if ladder.largest.is_none() {
                ladder.measure.suit(&input);
            }
            ladder.largest = ladder
                .largest
                .max(Some(ladder.measure.of(&ladder.source.space, &input)));
        }
        // A judge's inputs go as far as the constraints allow, wherever the generator stops.
        if let (Measure::Size(size), Some(reached)) = (&ladder.measure, ladder.largest)
            && size.is_bounded
            && reached < Scaling::least_near(size.largest)
        {
            ladder.largest = Some(size.largest);
            ladder.is_generator_short = true;
            ladder.is_whole = false;
        }
        Ok(ladder)
    }

    /// What n is.
    pub fn size(&self) -> &str {
        self.measure.name()
    }

    /// The other sizes that grow with it.
    pub fn followers(&self) -> impl Iterator<Item = &str> {
        self.scalings
            .iter()
            .take(1)
            .flat_map(|scaling| &scaling.followers)
            .map(|size| &*size.name)
            .filter(|name| *name != self.size())
            .unique()
    }

    pub fn rungs(&self) -> impl Iterator<Item = SizeStep> + use<> {
        (0..self.steps.len()).map(SizeStep::Step)
    }

    pub fn top(&self) -> SizeStep {
        SizeStep::Step(self.steps.len() - 1)
    }

    pub fn extremes(&self) -> impl Iterator<Item = SizeStep> + use<> {
        (1..self.scalings.len()).map(SizeStep::Extreme)
    }

    /// What a rung's input is like, such as `nums.length = 1000`. Nothing if a generator decides that.
    pub fn describe(&self, rung: SizeStep) -> Option<String> {
        let (scaling, n) = self.scaling_at(rung);
        Some(format!("{} = {n}", scaling?.n.name))
    }

    fn scaling_at(&self, rung: SizeStep) -> (Option<&Scaling>, u64) {
        match rung {
            SizeStep::Step(step) => (self.scalings.first(), self.steps[step]),
            SizeStep::Extreme(extreme) => (
                Some(&self.scalings[extreme]),
                self.scalings[extreme].n.largest,
            ),
        }
    }

    /// The power of n by which the quickest of the sizes grows.
    pub fn steepest(&self) -> f64 {
        self.scalings
            .first()
            .map_or(1.0, |scaling| scaling.steepest(&self.source.space))
    }

    /// About how many values the largest input has, if that is known.
    pub fn most_values(&self) -> Option<usize> {
        let is_known = self.largest.is_some() || !self.scalings.first()?.has_lengths();
        self.scalings
            .first()
            .filter(|_| is_known)
            .map(|_| self.source.space.sizes.1)
    }

    /// Why there were no inputs.
    pub fn shortage(&self) -> Error {
        self.source.shortage()
    }

    /// Nothing if no valid input of that size, in the shape at that position, was found by the deadline.
    pub fn sample(
        &mut self,
        rung: SizeStep,
        position: usize,
        deadline: Option<Instant>,
    ) -> Result<Option<Sample>> {
        self.source.deadline = deadline;
        let (scaling, step) = self.scaling_at(rung);
        let (shape, mut random) = (
            self.shapes[position],
            Rng::with_seed(step ^ ((position as u64) << 56)),
        );
        let (input, measure) = match scaling {
            Some(scaling) => {
                let space = &self.source.space;
                let intervals = scaling.spans_within_reach(space, step);
                let input = intervals.and_then(|intervals| {
                    let test = Generator::shaped(space, random, shape, &intervals, deadline)?;
                    space
                        .interface
                        .input_of(vec![test[..].into(); space.test_counts(&intervals).1])
                });
                // A list ends early where the rules leave no further item.
                let input =
                    input.filter(|input| scaling.n.of(space, input) >= Scaling::least_near(step));
                let measure = Measure::Size(scaling.n.clone());
                (self.source.if_valid(input)?, measure)
            }
            None => {
                let (seed, scale) = (random.u64(..1 << 31), Scale::About(step as usize));
                let mut input = self
                    .source
                    .inputs(&[Draw {
                        seed,
                        scale,
                        is_variation: false,
                    }])?
                    .pop();
                if let Some(drawn) = input.take_if(|_| shape != Shape::Random) {
                    input = self.source.if_valid(generated::rearranged(
                        &self.source.space,
                        &drawn,
                        shape,
                    ))?;
                }
                (input, self.measure.clone())
            }
        };
        let Some(input) = input else {
            self.has_run_out_of_time |= self.source.is_past_deadline();
            return Ok(None);
        };
        let place = Place {
            size: measure.name().to_owned(),
            n: measure.of(&self.source.space, &input),
            shape,
        };
        Ok(Some(Sample { input, place }))
    }
}

fn named(space: &Space, name: &str) -> Result<Scaling, String> {
    let (sizes, variable) = (
        space.growable(),
        space.interface.constraints.variable_called(name),
    );
    let Some(size) = sizes.iter().find(|size| Some(size.variable) == variable) else {
        let choice = match &sizes[..] {
            [] => "the constraints leave none".to_owned(),
            _ => format!(
                "give --size one of {}",
                quoted_list(sizes.iter().map(|size| &size.name).unique())
            ),
        };
        return Err(format!(
            "`{}` is no size that can grow; {choice}",
            shorten(name, 60)
        ));
    };
    Ok(Scaling::alone(space, size.clone()))
}

/// Close together at first, as an exponential solution has no more than those.
fn steps_to(largest: u64) -> Vec<u64> {
    let below = |&n: &u64| {
        let ratio = match n {
            ..=48 => 1.15,
            49..=1024 => std::f64::consts::SQRT_2,
            _ => 2.0,
        };
        Some(((n as f64 / ratio).round() as u64).min(n - 1)).filter(|&n| n > 0)
    };
    std::iter::successors(Some(largest), below)
        .collect_vec()
        .into_iter()
        .rev()
        .collect()
}

fn shapes(space: &Space, scaling: &Scaling) -> Vec<Shape> {
    if !scaling.has_lengths() {
        return Shape::OF_NUMBERS.to_vec();
    }
    let constraints = &space.interface.constraints;
    let is_about_graphs = |requirement: &Requirement| matches!(requirement, Requirement::Property(property, _) if property.is_about_graphs());
    let may_be_edges = |ty: &Type| ty.is_tree() || *ty == Type::Integer.list_of().list_of();
    let has_graph = constraints
        .rules
        .iter()
        .any(|rule| is_about_graphs(&rule.requirement))
        || constraints.roots.iter().any(|root| may_be_edges(&root.ty));
    Shape::OF_LISTS
        .into_iter()
        .chain(Shape::OF_GRAPHS.into_iter().filter(|_| has_graph))
        .collect()
}
