//! Finds the sizes of an input that can grow, and measures them.
//!
//! A *size* is the length of a list or a string, the number of nodes in a tree, the number of
//! method calls, or a parameter that is a whole number.
//!
//! This file uses these terms:
//!
//! - A *test* is one set of arguments. An input holds one test, or several in a `multiTest`
//!   problem.
//! - A *root* is one named value of an input, usually an argument such as `nums`.
//! - A *single* variable has only one value in an input: `n` and `a.length` are single, and `a[i]`
//!   is not.

use crate::constraints::VariableId;
use crate::inputs::space::{InputSpace, MAX_VALUES};
use crate::model::{ClassInput, Type, Value};

/// A size that no constraint bounds grows to this number.
const DEFAULT_MAX_SIZE: u64 = 100_000;
/// A number whose maximum is below this is not treated as a size.
const MIN_USEFUL_SIZE: u64 = 3;

/// A length, a count or a parameter that can grow.
#[derive(Clone)]
pub struct SizeVariable {
    pub(in crate::inputs) variable: VariableId,
    /// The size as it is written in a constraint, such as `nums.length`.
    pub name: String,
    /// The value of the size in the largest input.
    pub max: u64,
    /// Whether the constraints bound the size. If they do not, its maximum is a default.
    pub is_bounded: bool,
    /// Whether the size is a number of items, characters, nodes or calls, and not a parameter.
    pub(in crate::inputs) is_length: bool,
}

/// Returns the smallest size that is accepted instead of `n`. The exact size may be impossible, for
/// example because a length has to be even.
pub fn min_accepted_size(n: u64) -> u64 {
    n - n / 10
}

/// Returns the sizes that can grow, each with the maximum that it can reach on its own. The number
/// of tests comes last, if the problem is `multiTest`.
pub fn growable_sizes(space: &InputSpace) -> Vec<SizeVariable> {
    let variables = space.constraints.variables.ids();
    let mut sizes: Vec<SizeVariable> = variables
        .filter_map(|id| SizeVariable::new(space, id))
        .collect();
    // In an input that has a list, a parameter with no bound is only a value and not a size.
    if sizes.iter().any(|size| size.is_length) {
        sizes.retain(|size| size.is_length || size.is_bounded || size.is_test_count(space));
    }
    sizes.sort_by_key(|size| size.is_test_count(space));
    sizes
}

impl SizeVariable {
    /// Returns a variable of the constraints as a size, or `None` if that variable cannot grow.
    fn new(space: &InputSpace, id: VariableId) -> Option<Self> {
        let constraints = space.constraints;
        let variable = &constraints.variables[id];
        let is_call_count = constraints.is_call_count(variable.root);
        let is_length = is_call_count || (variable.is_length && variable.ty != Type::NestedInteger);
        let is_parameter =
            variable.is_single() && matches!(variable.ty, Type::Integer | Type::Long);
        let mut references = space.node_references.iter();
        let refers_to_node = references.any(|reference| reference.param == variable.root.index());
        let belongs_to_method = constraints.method_of_root(variable.root).is_some();
        if !(is_length || is_parameter) || refers_to_node || belongs_to_method {
            return None;
        }

        let interval = constraints.intervals[id];
        let capacity = space.roots[variable.root].capacity;
        let is_whole_argument = variable.path.is_empty();
        let bound = if interval.high.is_finite() && is_length {
            Some(interval.high.to_i64())
        } else if interval.high.is_finite() {
            let (_, type_max) = variable.ty.range();
            Some(interval.high.to_i64().min(type_max))
        } else if is_call_count {
            space.call_limit().map(|limit| limit as i64)
        } else if is_whole_argument {
            None
        } else if capacity < MAX_VALUES {
            // A rule such as `sum(words[i].length) <= 100` bounds the length.
            Some(capacity as i64)
        } else {
            // The length of an inner list grows only if something bounds it.
            return None;
        };
        let (min, _) = interval.to_lengths();
        let min = min as u64;
        let max = match bound {
            Some(bound) => bound.max(0) as u64,
            None => DEFAULT_MAX_SIZE.max(2 * min),
        };
        if max < MIN_USEFUL_SIZE || max <= min {
            return None;
        }

        // Every index in the name is written as a letter. So `grid[0].length` is shown as
        // `grid[i].length`, because a constraint on the first row of a grid is meant for all rows.
        let path = vec![None; variable.path.len()];
        let name = if variable.is_length {
            constraints.name_of_length(variable.root, &path)
        } else {
            constraints.name_of(variable.root, &path)
        };
        Some(Self {
            variable: id,
            name,
            max,
            is_bounded: bound.is_some(),
            is_length,
        })
    }

    /// Returns the maximum of this size, or `None` if no constraint bounds it.
    pub(in crate::inputs) fn bound(&self) -> Option<u64> {
        if self.is_bounded {
            Some(self.max)
        } else {
            None
        }
    }

    pub(in crate::inputs) fn is_test_count(&self, space: &InputSpace) -> bool {
        space.constraints.test_count == Some(self.variable)
    }

    /// Returns whether the size is a length, the number of tests, or a parameter that bounds a
    /// length or the items of a list, as a number of nodes does.
    pub(in crate::inputs) fn counts_items(&self, space: &InputSpace) -> bool {
        let mut early_variables = space.early_variables.iter();
        let is_count = early_variables.any(|early| early.is_count && early.id == self.variable);
        self.is_length || is_count || self.is_test_count(space)
    }

    /// Returns this size in an input. If the size occurs several times, in several tests or in
    /// several rows, this returns the largest.
    pub fn measure(&self, space: &InputSpace, input: &[Value]) -> u64 {
        let tests = space.interface.split_into_tests(input).unwrap_or_default();
        if self.is_test_count(space) {
            return tests.len() as u64;
        }
        let sizes = tests.iter().map(|test| self.measure_test(space, test));
        sizes.max().unwrap_or(0)
    }

    fn measure_test(&self, space: &InputSpace, test: &[Value]) -> u64 {
        let variable = &space.constraints.variables[self.variable];
        if space.constraints.is_call_count(variable.root) {
            return ClassInput::new(test).method_call_count() as u64;
        }
        let arguments = match space.interface.class() {
            Some(_) => ClassInput::new(test).constructor_arguments(),
            None => test,
        };
        largest_size(
            &arguments[variable.root.index()],
            &variable.path,
            &variable.ty,
        )
    }
}

/// Returns the largest length, or the largest absolute value, among the values of type `ty` that
/// `path` leads to. A `None` in the path stands for every item of a list.
fn largest_size(value: &Value, path: &[Option<usize>], ty: &Type) -> u64 {
    let Some((index, rest)) = path.split_first() else {
        return match value {
            Value::Int(number) => number.unsigned_abs(),
            _ => ty.length_of(value) as u64,
        };
    };
    let items = match *index {
        Some(index) => value.items().get(index..=index).unwrap_or_default(),
        None => value.items(),
    };
    let sizes = items.iter().map(|item| largest_size(item, rest, ty));
    sizes.max().unwrap_or(0)
}
