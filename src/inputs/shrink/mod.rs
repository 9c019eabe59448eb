//! Makes a failing input smaller, one accepted change at a time.

mod cut;
mod prune;
mod series;
mod simplify;

use std::time::Instant;

use fastrand::Rng;

pub use self::series::shrink_tests;
use super::generate::{Generator, Scale};
use super::space::{Space, Spot, at};
use crate::error::{Error, Result};
use crate::model::Value;

type Test<'t> = &'t mut dyn FnMut(&[Value]) -> Result<bool>;

/// The smallest allowed test found that passes `still_fails`, and whether time ran out first.
pub fn shrink(
    space: &Space,
    input: Vec<Value>,
    deadline: Instant,
    still_fails: Test,
) -> Result<(Vec<Value>, bool)> {
    let weight = Weight::of(&input);
    let mut shrinker = Shrinker {
        space,
        weight,
        best: input,
        deadline,
        still_fails,
        steps: 0,
    };
    match shrinker.run() {
        Err(Stop::Error(error)) => Err(error),
        ending => Ok((shrinker.best, ending.is_err())),
    }
}

enum Stop {
    OutOfTime,
    Error(Error),
}

type Step<T = ()> = Result<T, Stop>;

/// Every accepted change lowers this, so shrinking ends.
#[derive(PartialEq, Eq, PartialOrd, Ord, Default)]
struct Weight {
    parts: usize,
    /// Of each scalar and character in turn: how far it is from the simplest.
    distances: Vec<u128>,
}

impl Weight {
    fn of(input: &[Value]) -> Self {
        let mut weight = Self::default();
        input.iter().for_each(|value| weight.add(value));
        weight
    }

    fn add(&mut self, value: &Value) {
        self.parts += usize::from(!matches!(value, Value::Null));
        match value {
            Value::Bool(flag) => self.distances.push((*flag).into()),
            Value::Int(number) => self
                .distances
                .push(2 * u128::from(number.unsigned_abs()) + u128::from(*number < 0)),
            Value::Float(number) => {
                let digits = if number.fract() == 0.0 {
                    0
                } else {
                    number.to_string().len()
                };
                self.distances
                    .push((digits as u128) << 64 | u128::from(number.to_bits().rotate_left(1)));
            }
            Value::Text(text) => {
                self.parts += text.chars().count();
                self.distances.extend(text.chars().map(u128::from));
            }
            Value::List(items) => items.iter().for_each(|item| self.add(item)),
            Value::Null | Value::Bytes(_) | Value::Foreign(_) => {}
        }
    }
}

struct Shrinker<'a, 't> {
    space: &'a Space<'a>,
    best: Vec<Value>,
    weight: Weight,
    deadline: Instant,
    still_fails: Test<'t>,
    steps: usize,
}

impl Shrinker<'_, '_> {
    fn run(&mut self) -> Step {
        loop {
            let steps = self.steps;
            self.cut_tied()?;
            self.cut_sequences()?;
            self.prune_trees()?;
            self.simplify_scalars()?;
            if self.steps == steps {
                self.cut_and_close_up()?;
                self.lower_parameters()?;
                self.trade_between_pairs()?;
            }
            if self.steps == steps {
                return Ok(());
            }
        }
    }

    fn value_at(&self, spot: &Spot) -> &Value {
        at(&self.best, &spot.path)
    }

    /// Keeps the edit if the input is then lighter, allowed, and failing as before.
    fn attempt(&mut self, edit: impl FnOnce(&mut [Value])) -> Step<bool> {
        let mut candidate = self.best.clone();
        edit(&mut candidate);
        self.consider(candidate)
    }

    /// As [`Self::attempt`], but what depends on the edit follows it. That may move any other value.
    fn attempt_with_repair(&mut self, edit: impl FnOnce(&mut [Value])) -> Step<bool> {
        let mut candidate = self.best.clone();
        edit(&mut candidate);
        if !self.space.allows(&candidate) {
            let mut generator = Generator::new(
                self.space,
                Rng::with_seed(self.steps as u64),
                Scale::Tiny(0),
                usize::MAX,
            )
            .until(Some(self.deadline));
            candidate = generator
                .repaired(&candidate, &self.best)
                .unwrap_or(candidate);
        }
        self.consider(candidate)
    }

    fn consider(&mut self, candidate: Vec<Value>) -> Step<bool> {
        if Instant::now() > self.deadline {
            return Err(Stop::OutOfTime);
        }
        let weight = Weight::of(&candidate);
        let is_better = weight < self.weight
            && self.space.allows(&candidate)
            && (self.still_fails)(&candidate).map_err(Stop::Error)?;
        if is_better {
            (self.best, self.weight) = (candidate, weight);
            self.steps += 1;
        }
        Ok(is_better)
    }
}
