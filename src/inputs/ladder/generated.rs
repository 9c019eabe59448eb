//! The size and the shapes of inputs that a problem's own generator makes.

use itertools::Itertools;

use crate::inputs::generate::Shape;
use crate::inputs::space::{Size, Space};
use crate::model::Value;

/// With fewer than this in its largest input, a program's work must depend on something else.
const MIN_WORDS: usize = 16;

/// How n is read off an input.
#[derive(Clone)]
pub enum Measure {
    Size(Size),
    Words,
    GreatestWord,
}

impl Measure {
    /// Makes it one that says something of a problem with this for its largest input.
    pub fn suit(&mut self, largest: &[Value]) {
        if matches!(self, Self::Words) && words(largest).count() < MIN_WORDS {
            *self = Self::GreatestWord;
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Size(size) => &size.name,
            Self::Words => "the number of words",
            Self::GreatestWord => "the greatest number or word length",
        }
    }

    /// At least one.
    pub fn of(&self, space: &Space, input: &[Value]) -> u64 {
        let n = match self {
            Self::Size(size) => size.of(space, input),
            Self::Words => words(input).count() as u64,
            Self::GreatestWord => words(input)
                .map(|word| word.parse().unwrap_or(word.len() as u64))
                .max()
                .unwrap_or(0),
        };
        n.max(1)
    }
}

fn words(input: &[Value]) -> impl Iterator<Item = &str> {
    input[0].as_str().split_whitespace()
}

/// A generator's input with its lists and strings in a shape, if the constraints allow that.
pub fn rearranged(space: &Space, input: &[Value], shape: Shape) -> Option<Vec<Value>> {
    fn arrange<T: Ord + Clone>(items: &mut [T], shape: Shape) {
        items.sort();
        match (shape, items.first()) {
            (Shape::Reversed, _) => items.reverse(),
            (Shape::AllLeast, Some(least)) => items.fill(least.clone()),
            _ => {}
        }
    }
    let (interface, mut tests) = (space.interface, space.interface.tests_in(input).ok()?);
    interface.function()?;
    for (argument, param) in tests
        .iter_mut()
        .flat_map(|test| test.to_mut().iter_mut().zip(&interface.constraints.roots))
    {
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
    tests
        .iter()
        .all(|test| space.allows(test))
        .then(|| interface.input_of(tests))?
}
