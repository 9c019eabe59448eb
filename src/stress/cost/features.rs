//! Describes an input by a few numbers on which a solution's running time is likely to depend.
//!
//! These numbers are the input's *features*. All inputs of one problem have the same features, in
//! the same order:
//!
//! 1. For each argument, its length, and the length of the longest list or string inside it.
//! 2. The number of tests, and the number of values in the whole input.
//! 3. For each argument, how far its numbers go above zero, and how far they go below zero.
//!
//! So `f(a)` with `a = [[5], [-7, 2, 0]]` has the features 2, 3, then 1, 4, then 5, 7. An input of
//! a `multiTest` problem holds several *tests*, each with its own arguments. A feature of an argument
//! is then the greatest that any test has.

use std::sync::Arc;

use crate::model::{ClassInput, Value};
use crate::problem::Interface;

/// An input with this many values is *huge*: even a quick solution needs some time to read it.
const HUGE_VALUE_COUNT: u64 = 10_000;

/// The features of one input. A clone is cheap.
#[derive(Debug, Clone)]
pub struct Features {
    numbers: Arc<[u64]>,
    value_count: u64,
}

/// How large one argument is.
#[derive(Clone, Copy, Default)]
struct Extent {
    length: u64,
    inner_length: u64,
    above_zero: u64,
    below_zero: u64,
}

impl Features {
    pub fn measure(interface: &Interface, input: &[Value]) -> Self {
        let tests = interface.split_into_tests(input).unwrap_or_default();
        let mut extents: Vec<Extent> = Vec::new();
        let mut value_count = 0;
        for test in &tests {
            // The constructor's arguments count separately from those of the method calls, because
            // they often say how large the object is.
            let constructor_arguments = match interface.class() {
                Some(_) => ClassInput::new(test).constructor_arguments(),
                None => &[],
            };
            extents.resize(test.len() + constructor_arguments.len(), Extent::default());
            let arguments = test.iter().chain(constructor_arguments);
            for (extent, argument) in extents.iter_mut().zip(arguments) {
                extent.length = extent.length.max(length_of(argument));
                value_count += extent.add_contents(argument);
            }
        }

        let mut numbers = Vec::with_capacity(4 * extents.len() + 2);
        for extent in &extents {
            numbers.extend([extent.length, extent.inner_length]);
        }
        numbers.extend([tests.len() as u64, value_count]);
        for extent in &extents {
            numbers.extend([extent.above_zero, extent.below_zero]);
        }
        Self {
            numbers: numbers.into(),
            value_count,
        }
    }

    pub(super) fn count(&self) -> usize {
        self.numbers.len()
    }

    /// Returns the feature with this index. An input without tests lacks most features, and they
    /// count as 0.
    pub(super) fn get(&self, index: usize) -> u64 {
        self.numbers.get(index).copied().unwrap_or(0)
    }

    pub fn is_huge(&self) -> bool {
        self.value_count >= HUGE_VALUE_COUNT
    }

    /// Returns a number that rises with every feature, for sorting inputs from easy to hard.
    pub fn difficulty(&self) -> f64 {
        let logarithms = self.numbers.iter().map(|&number| (number as f64).ln_1p());
        logarithms.sum()
    }
}

impl Extent {
    /// Adds the numbers and the inner lengths of `value`. Returns how many values it holds.
    fn add_contents(&mut self, value: &Value) -> u64 {
        match value {
            Value::Int(number) => self.add_number(*number),
            Value::Float(number) => self.add_number(*number as i64),
            Value::Text(_) | Value::Bytes(_) => return length_of(value),
            Value::List(items) => {
                let mut value_count = 0;
                for item in items {
                    self.inner_length = self.inner_length.max(length_of(item));
                    value_count += self.add_contents(item);
                }
                return value_count;
            }
            Value::Null | Value::Bool(_) | Value::Unrepresentable(_) => {}
        }
        1
    }

    fn add_number(&mut self, number: i64) {
        if number < 0 {
            self.below_zero = self.below_zero.max(number.unsigned_abs());
        } else {
            self.above_zero = self.above_zero.max(number.unsigned_abs());
        }
    }
}

/// Returns the length of a list or a string, and 0 for any other value. A string is measured in
/// bytes, which takes no time.
fn length_of(value: &Value) -> u64 {
    value.items().len().max(value.as_bytes().len()) as u64
}
