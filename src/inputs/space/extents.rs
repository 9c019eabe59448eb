//! Measures the lengths in an input, so that a report can show them beside their maximums.
//!
//! A *test* is one set of arguments. An input holds one test, or several in a `multiTest` problem.
//! A *root* is one named value of an input, usually an argument such as `nums`.

use super::sizes::finite_max;
use super::{Aspect, InputSpace};
use crate::constraints::RootId;
use crate::inputs::path::value_at;
use crate::model::{ClassInput, Value};

/// A length in an input, and the maximum that the constraints allow for it.
pub struct MeasuredLength {
    /// The length as it is written in a constraint, such as `grid[0].length`.
    pub name: String,
    pub length: usize,
    /// The maximum length, or `None` if no constraint gives one.
    pub max_length: Option<usize>,
}

impl InputSpace<'_> {
    /// Returns the main lengths in an input: the number of tests, if the problem has several, and
    /// the lengths in the largest test.
    pub(in crate::inputs) fn measure_lengths(&self, input: &[Value]) -> Vec<MeasuredLength> {
        let constraints = self.constraints;
        let tests = self.interface.split_into_tests(input).unwrap_or_default();
        let mut lengths = Vec::new();
        if let Some(test_count) = constraints.test_count {
            lengths.push(MeasuredLength {
                name: constraints.name_of(constraints.variables[test_count].root, &[]),
                length: tests.len(),
                max_length: finite_max(constraints.intervals[test_count]),
            });
        }
        if let Some(largest) = tests.iter().max_by_key(|test| Value::size_of_all(test)) {
            for length in self.lengths_in_test(largest) {
                // Several lists of a stdin/stdout input may have the same length `n`, which is
                // shown only once.
                if !lengths.iter().any(|known| known.name == length.name) {
                    lengths.push(length);
                }
            }
        }
        lengths
    }

    /// Returns the length of each argument and of its first item, if they are lists or strings. For
    /// a class, it returns the number of calls.
    fn lengths_in_test(&self, test: &[Value]) -> Vec<MeasuredLength> {
        if self.interface.class().is_some() {
            return vec![MeasuredLength {
                name: "calls".to_owned(),
                length: ClassInput::new(test).method_call_count(),
                max_length: Some(self.max_calls),
            }];
        }
        (0..test.len())
            .flat_map(|root| [vec![root], vec![root, 0]])
            .filter_map(|path| self.length_at(test, &path))
            .collect()
    }

    /// Returns the length of the value at `path`, or `None` if no list or string is there. The path
    /// is the index of a root, followed by indices into that root's value.
    fn length_at(&self, test: &[Value], path: &[usize]) -> Option<MeasuredLength> {
        let root = RootId::new(path[0]);
        let root_type = &self.constraints.roots[root].ty;
        let mut ty = root_type;
        for &index in &path[1..] {
            ty = ty.item_type(index)?;
        }
        let value = value_at(test, path);
        let has_items = ty.item_type(0).is_some();
        if !has_items || *value == Value::Null {
            return None;
        }
        let indices: Vec<Option<usize>> = path[1..].iter().copied().map(Some).collect();
        let allowed = self.interval_at(path, Aspect::Length, &self.constraints.intervals);
        Some(MeasuredLength {
            name: self.constraints.name_of_length(root, &indices),
            length: root_type.length_of(value),
            max_length: finite_max(allowed),
        })
    }
}
