//! Valid inputs of rising size, in several shapes at each. They are the same in every run.

use fastrand::Rng;
use itertools::Itertools;

use super::generate::{Draw, Generator, Scale, Shape};
use super::own_generator::FULL_SIZE;
use super::source::InputSource;
use super::space::{Scaling, Space};
use crate::error::{Error, Result};
use crate::language::Builder;
use crate::model::constraints::Demand;
use crate::model::{Type, Value};
use crate::words::{quoted_list, shorten};
use crate::workspace::Suite;

/// With fewer than this in its largest input, a program's size is taken to be a number that it is given.
const FEWEST_WORDS: usize = 16;

pub struct Ladder<'a> {
    source: InputSource<'a>,
    /// Nothing for a whole program.
    scaling: Option<Scaling>,
    extremes: Vec<Scaling>,
    /// What each rung asks for: n, or the generator's `size`.
    steps: Vec<u64>,
    pub shapes: Vec<Shape>,
    /// What n is.
    pub size: String,
    /// The other sizes that grow with it.
    pub followers: Vec<String>,
    /// n in the largest valid input, if anything bounds it.
    pub largest: Option<u64>,
    /// Whether the last rung is as large as there is.
    pub is_whole: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rung {
    Step(usize),
    /// One of the largest inputs of other proportions.
    Extreme(usize),
}

pub struct Sample {
    pub input: Vec<Value>,
    pub shape: Shape,
    pub n: u64,
    /// What n is.
    pub size: String,
}

impl<'a> Ladder<'a> {
    /// `size` names the one that is to grow alone.
    pub fn build(builder: &Builder, suite: &'a Suite, size: Option<&str>) -> Result<Self> {
        let source = InputSource::build(builder, suite, usize::MAX)?;
        let (space, refuse) = (&source.space, |reason: String| Error::at(suite.folder(), reason));
        let scaling = match size {
            Some(_) if source.has_generator() => {
                return Err(refuse("the generator decides what grows; leave out --size".to_owned()));
            }
            Some(name) => Some(named(space, name).map_err(refuse)?),
            None if space.interface.is_opaque() => None,
            None => Some(Scaling::together(space).ok_or_else(|| {
                refuse(
                    "the constraints leave no size that can grow; plain `verdikt bench` times it".to_owned(),
                )
            })?),
        };
        let mut ladder = Self {
            size: scaling.as_ref().map_or("the input's words", |scaling| &scaling.n.name).to_owned(),
            source,
            scaling,
            extremes: Vec::new(),
            steps: Vec::new(),
            shapes: Vec::new(),
            followers: Vec::new(),
            largest: None,
            is_whole: true,
        };
        let space = &ladder.source.space;
        match ladder.scaling.as_ref().filter(|_| !ladder.source.has_generator()) {
            Some(scaling) => {
                ladder.steps = steps_to(scaling.n.largest);
                ladder.steps.retain(|&n| scaling.is_within_reach(space, n));
                ladder.is_whole = ladder.steps.last() == Some(&scaling.n.largest);
                ladder.largest = scaling.n.is_bounded.then_some(scaling.n.largest);
                ladder.shapes = shapes(space, scaling);
                ladder.followers = scaling.followers.iter().map(|size| size.name.clone()).collect();
                ladder.extremes.extend(size.is_none().then(|| scaling.extremes(space)).into_iter().flatten());
            }
            None => ladder.follow_generator()?,
        }
        if ladder.steps.is_empty() {
            return Err(refuse(
                "even the smallest input has too many values to be made; lower the least lengths".to_owned(),
            ));
        }
        Ok(ladder)
    }

    fn follow_generator(&mut self) -> Result<()> {
        self.steps = steps_to(FULL_SIZE as u64);
        self.shapes = match self.source.allows_edits() {
            true => vec![Shape::Random, Shape::Random, Shape::Sorted, Shape::Reversed, Shape::AllLeast],
            false => vec![Shape::Random; 3],
        };
        for shape in 0..self.shapes.len() {
            let Some(sample) = self.sample(self.top(), shape)? else { continue };
            if self.scaling.is_none() && words(&sample.input).count() < FEWEST_WORDS && self.largest.is_none()
            {
                self.size = "the input's greatest number or longest word".to_owned();
            }
            self.largest = self.largest.max(Some(self.n_of(None, &sample.input)));
        }
        Ok(())
    }

    pub fn rungs(&self) -> impl Iterator<Item = Rung> + use<> {
        (0..self.steps.len()).map(Rung::Step)
    }

    pub fn top(&self) -> Rung {
        Rung::Step(self.steps.len() - 1)
    }

    pub fn extremes(&self) -> impl Iterator<Item = Rung> + use<> {
        (0..self.extremes.len()).map(Rung::Extreme)
    }

    /// The power of n by which the quickest of the sizes grows.
    pub fn steepest(&self) -> f64 {
        self.scaling.as_ref().map_or(1.0, |scaling| scaling.steepest(&self.source.space))
    }

    /// About how many values the largest input has.
    pub fn most_values(&self) -> usize {
        let is_open = self.source.has_generator() || self.largest.is_none();
        if is_open && self.shapes != Shape::OF_NUMBERS { usize::MAX } else { self.source.space.sizes.1 }
    }

    /// Why there were no inputs.
    pub fn shortage(&self) -> Error {
        self.source.shortage()
    }

    /// Nothing if no valid input was found of that size, in the shape at that position.
    pub fn sample(&mut self, rung: Rung, position: usize) -> Result<Option<Sample>> {
        let (extreme, step) = match rung {
            Rung::Step(step) => (None, self.steps[step]),
            Rung::Extreme(extreme) => (Some(extreme), self.extremes[extreme].n.largest),
        };
        let (shape, mut random) = (self.shapes[position], Rng::with_seed(step ^ (position as u64) << 56));
        let scaling = extreme.map(|extreme| &self.extremes[extreme]).or(self.scaling.as_ref());
        let size = extreme.map_or(&self.size, |extreme| &self.extremes[extreme].n.name).clone();
        let space = &self.source.space;
        let input = match scaling.filter(|_| !self.source.has_generator()) {
            Some(scaling) => {
                let spans = scaling.spans_at(space, step).filter(|_| scaling.is_within_reach(space, step));
                let input = spans.and_then(|spans| Generator::shaped(space, random, shape, &spans));
                // A list ends early where the rules leave no further item.
                input.filter(|input| scaling.n.of(space, input) >= step - step / 10)
            }
            None => {
                let draw = Draw {
                    seed: random.u64(..1 << 31),
                    scale: Scale::About(step as usize),
                    is_variation: false,
                };
                let input = self.source.inputs(&[draw])?.pop();
                input.and_then(|input| rearranged(&self.source.space, input, shape))
            }
        };
        let Some(input) = self.source.if_valid(input)? else { return Ok(None) };
        Ok(Some(Sample { n: self.n_of(extreme, &input).max(1), input, shape, size }))
    }

    fn n_of(&self, extreme: Option<usize>, input: &[Value]) -> u64 {
        match extreme.map(|extreme| &self.extremes[extreme]).or(self.scaling.as_ref()) {
            Some(scaling) => scaling.n.of(&self.source.space, input),
            None if self.size.ends_with("words") => words(input).count() as u64,
            None => words(input).map(|word| word.parse().unwrap_or(word.len() as u64)).max().unwrap_or(0),
        }
    }
}

fn words(input: &[Value]) -> impl Iterator<Item = &str> {
    input[0].as_str().split_whitespace()
}

fn named(space: &Space, name: &str) -> Result<Scaling, String> {
    let (sizes, variable) = (space.growable(), space.interface.constraints.variable_called(name));
    let Some(size) = sizes.iter().find(|size| Some(size.variable) == variable) else {
        let choice = match &sizes[..] {
            [] => "the constraints leave none".to_owned(),
            _ => format!("give --size one of {}", quoted_list(sizes.iter().map(|size| &size.name))),
        };
        return Err(format!("`{}` is no size that can grow; {choice}", shorten(name, 60)));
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
    std::iter::successors(Some(largest), below).collect_vec().into_iter().rev().collect()
}

fn shapes(space: &Space, scaling: &Scaling) -> Vec<Shape> {
    if !scaling.has_lengths() {
        return Shape::OF_NUMBERS.to_vec();
    }
    let constraints = &space.interface.constraints;
    let is_of_graphs =
        |demand: &Demand| matches!(demand, Demand::Group(property, _) if property.is_of_graphs());
    let may_be_edges = |ty: &Type| ty.is_tree() || *ty == Type::Integer.list_of().list_of();
    let has_graph = constraints.rules.iter().any(|rule| is_of_graphs(&rule.demand))
        || constraints.roots.iter().any(|root| may_be_edges(&root.ty));
    Shape::OF_LISTS.into_iter().chain(Shape::OF_GRAPHS.into_iter().filter(|_| has_graph)).collect()
}

/// A generator's input with its lists and strings in a shape, if the constraints allow that.
fn rearranged(space: &Space, mut input: Vec<Value>, shape: Shape) -> Option<Vec<Value>> {
    fn arrange<T: Ord + Clone>(items: &mut [T], shape: Shape) {
        items.sort();
        match (shape, items.first()) {
            (Shape::Reversed, _) => items.reverse(),
            (Shape::AllLeast, Some(least)) => items.fill(least.clone()),
            _ => {}
        }
    }
    if shape == Shape::Random {
        return Some(input);
    }
    for (argument, param) in input.iter_mut().zip(&space.interface.function()?.params) {
        match argument {
            Value::List(items) if !param.ty.is_tree() => arrange(items, shape),
            Value::Text(text) => {
                let mut characters = text.chars().collect_vec();
                arrange(&mut characters, shape);
                *argument = Value::text(String::from_iter(characters));
            }
            _ => {}
        }
    }
    space.allows(&input).then_some(input)
}
