//! Finds the value that a reference such as `a_{i,j}` stands for, while an input is being read or written.
//!
//! A *repeat* is the loop that a `...` in a format stands for, and its *counter* is the loop's variable. A *test* is
//! one set of values for the format; an input can hold several tests.

use super::formula::{FormulaTerm, IntegerFormula, Reference};
use super::layout::Counters;
use super::variables::FormatVariable;
use crate::model::Value;

/// The values of one test, together with the current value of each repeat's counter.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub variables: &'a [FormatVariable],
    /// The value of each variable.
    pub values: &'a [Value],
    pub counters: &'a Counters,
}

impl<'a> Lookup<'a> {
    /// Returns `None` if the test has no such value.
    pub fn value(self, reference: &Reference) -> Option<&'a Value> {
        let mut value = self.values.get(reference.variable)?;
        for dimension in 0..self.variables[reference.variable].list_depth() {
            value = value.items().get(self.position(reference, dimension)?)?;
        }
        Some(value)
    }

    /// Converts one subscript of a reference to a position that counts from 0.
    pub fn position(self, reference: &Reference, dimension: usize) -> Option<usize> {
        let first =
            self.evaluate(&self.variables[reference.variable].dimensions[dimension].first)?;
        let subscript = self.evaluate(&reference.subscripts[dimension])?;
        subscript.checked_sub(first)?.try_into().ok()
    }

    /// Returns `None` if the test lacks a value that the formula needs, or if the result is not an `i64`.
    pub fn evaluate(self, formula: &IntegerFormula) -> Option<i64> {
        formula.evaluate(&|leaf| self.evaluate_leaf(leaf))
    }

    /// Evaluates a counter, a value or a length. The formula computes an operation itself, and never passes one here.
    fn evaluate_leaf(self, leaf: &FormulaTerm) -> Option<i64> {
        match leaf {
            FormulaTerm::Counter(counter) => self.counters.get(*counter).copied(),
            FormulaTerm::Value(reference) => match self.value(reference)? {
                Value::Int(number) => Some(*number),
                _ => None,
            },
            FormulaTerm::Length(reference) => Some(self.value(reference)?.length() as i64),
            FormulaTerm::Operation(..) => None,
        }
    }
}
