//! Lists the sizes of a problem's inputs, and measures them.
//!
//! A *size* is a number that says how large an input is:
//!
//! | Size                                    | Examples                                |
//! |-----------------------------------------|-----------------------------------------|
//! | The length of a list or a string        | `nums.length`, `words[i].length`        |
//! | A value that a format uses as a length  | `n` in `a_1 ... a_n`, `k_i`             |
//! | The number of tests, or of method calls | `t`, `calls`                            |
//! | A parameter that counts something       | `n` in `edges[i][0] < n`, the nodes     |
//!
//! A *test* is one set of arguments. An input holds one test, or several in a `multiTest` problem.
//! A *root* is one named value of an input, usually an argument such as `nums`. A *variable* stands
//! for all values or lengths that share their bounds, such as every `words[i].length`.

use super::sizes::finite_max;
use super::{InputSpace, MAX_VALUES};
use crate::constraints::{Interval, Variable, VariableId};
use crate::model::{ClassInput, Type, Value};

/// A length in an input, and the maximum that the constraints allow for it.
pub struct MeasuredLength {
    /// The length as it is written in a constraint, such as `grid[i].length`.
    pub name: String,
    pub length: usize,
    /// The maximum length, or `None` if no constraint gives one.
    pub max_length: Option<usize>,
}

/// One size of a problem's inputs.
pub struct Size {
    /// The size as it is written in a constraint.
    pub name: String,
    pub variable: VariableId,
    pub kind: SizeKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SizeKind {
    Tests,
    Calls,
    /// A length, or a value that a format uses as a length.
    Length,
    /// A parameter that counts something that the input does not list, such as nodes.
    Count,
}

impl InputSpace<'_> {
    /// Returns the sizes of the problem's inputs. Those of outer lists come before those of rows.
    pub(super) fn find_sizes(&self) -> Vec<Size> {
        let constraints = self.constraints;
        let mut sizes = Vec::new();
        for (id, variable) in constraints.variables.iter_with_ids() {
            let Some(kind) = self.size_kind(id) else {
                continue;
            };
            sizes.push(Size {
                name: constraints.name_of_variable(variable),
                variable: id,
                kind,
            });
        }
        // In the key, false sorts before true.
        sizes.sort_by_key(|size| {
            let variable = &constraints.variables[size.variable];
            let is_in_test = size.kind != SizeKind::Tests;
            (is_in_test, variable.root, variable.path.len())
        });
        sizes
    }

    /// Returns what kind of size a variable is, or `None` if it is not a size.
    fn size_kind(&self, id: VariableId) -> Option<SizeKind> {
        let constraints = self.constraints;
        let variable = &constraints.variables[id];
        // `grid[0].length` is only one of the lengths that `grid[i].length` stands for.
        let mut others = constraints.variables.iter();
        if others.any(|other| other != variable && other.includes(variable)) {
            return None;
        }
        if constraints.test_count == Some(id) {
            Some(SizeKind::Tests)
        } else if constraints.is_call_count(variable.root) {
            Some(SizeKind::Calls)
        } else if self.is_own_length(variable) || self.is_used_as_length(id) {
            Some(SizeKind::Length)
        } else if self.is_count_parameter(id) {
            Some(SizeKind::Count)
        } else {
            None
        }
    }

    /// Returns whether a variable is a length that no other size stands for.
    fn is_own_length(&self, variable: &Variable) -> bool {
        let constraints = self.constraints;
        // If a format computes the length from values such as `n`, those values are the sizes.
        let is_declared = constraints.declared_lengths.iter().any(|declared| {
            declared.root == variable.root
                && declared.depth == variable.path.len()
                && declared.length.places().next().is_some()
        });
        let counts_calls =
            constraints.method_of_root(variable.root).is_some() && variable.path.is_empty();
        let mut references = self.node_references.iter();
        let is_one_node = references.any(|reference| reference.param == variable.root.index());
        // A tuple here is one call of a method, whose length is only its number of arguments.
        variable.is_length
            && !matches!(variable.ty, Type::NestedInteger | Type::Tuple(_))
            && !(is_declared || counts_calls || is_one_node)
    }

    /// Returns whether a format computes a length from this variable, as `a_1 ... a_{2n}` does from
    /// `n`.
    fn is_used_as_length(&self, id: VariableId) -> bool {
        let constraints = self.constraints;
        let declared_lengths = constraints.declared_lengths.iter();
        declared_lengths
            .flat_map(|declared| declared.length.places())
            .any(|place| constraints.places[place].variable == id)
    }

    /// Returns whether a variable is a parameter that counts something. Such a parameter is named
    /// `n`, or it bounds a list and is small enough for a solution to loop up to it.
    fn is_count_parameter(&self, id: VariableId) -> bool {
        let variable = &self.constraints.variables[id];
        let is_whole_number = matches!(variable.ty, Type::Integer | Type::Long);
        let Interval { low, high } = self.intervals[id];
        if !variable.is_single() || !is_whole_number || low < 0.into() || !high.is_finite() {
            return false;
        }
        let name = &self.constraints.roots[variable.root].name;
        let mut early_variables = self.early_variables.iter();
        let bounds_list = early_variables.any(|early| early.id == id && early.is_count);
        name.eq_ignore_ascii_case("n") || (bounds_list && high.to_i64() <= MAX_VALUES as i64)
    }

    /// Returns the main lengths in an input: the number of tests, if the problem has several, and
    /// the lengths in the largest test.
    pub fn measure_lengths(&self, input: &[Value]) -> Vec<MeasuredLength> {
        let tests = self.interface.split_into_tests(input).unwrap_or_default();
        let Some(largest) = tests.iter().max_by_key(|test| Value::size_of_all(test)) else {
            return Vec::new();
        };
        self.sizes
            .iter()
            .filter(|size| size.kind != SizeKind::Count)
            .map(|size| MeasuredLength {
                name: size.name.clone(),
                length: self.measure(size, largest, tests.len()),
                max_length: self.stated_max(size),
            })
            .collect()
    }

    /// Returns the maximum that the constraints give a size, or `None` if they give none.
    pub(super) fn stated_max(&self, size: &Size) -> Option<usize> {
        match size.kind {
            SizeKind::Tests => finite_max(self.constraints.intervals[size.variable]),
            SizeKind::Calls => self.call_limit(),
            SizeKind::Length | SizeKind::Count => finite_max(self.intervals[size.variable]),
        }
    }

    /// Returns a size in one test of an input that has `test_count` tests. If several rows or calls
    /// have that size, the result is the greatest.
    pub(super) fn measure(&self, size: &Size, test: &[Value], test_count: usize) -> usize {
        match size.kind {
            SizeKind::Tests => test_count,
            SizeKind::Calls => ClassInput::new(test).method_call_count(),
            SizeKind::Length | SizeKind::Count => {
                self.measure_variable(&self.constraints.variables[size.variable], test)
            }
        }
    }

    fn measure_variable(&self, variable: &Variable, test: &[Value]) -> usize {
        let root = variable.root;
        let Some(class) = self.constraints.class() else {
            return greatest_among(test, Some(root.index()), &variable.path, &variable.ty);
        };
        // The path of a method's argument selects a call, and then an argument of that call.
        if self.constraints.method_of_root(root).is_some()
            && let [_, argument, path @ ..] = &variable.path[..]
        {
            return class
                .method_calls(test)
                .filter(|&(method, _)| class.root_of_method(method) == root)
                .map(|(_, arguments)| greatest_among(arguments, *argument, path, &variable.ty))
                .max()
                .unwrap_or(0);
        }
        let arguments = ClassInput::new(test).constructor_arguments();
        greatest_among(arguments, Some(root.index()), &variable.path, &variable.ty)
    }
}

/// Returns the greatest number or length that is at `path` inside `items[index]`. An index of
/// `None` stands for every item. `ty` is the type of the values at the end of the path.
fn greatest_among(
    items: &[Value],
    index: Option<usize>,
    path: &[Option<usize>],
    ty: &Type,
) -> usize {
    let selected = match index {
        Some(index) => items.get(index..=index).unwrap_or_default(),
        None => items,
    };
    let measure = |item: &Value| match (path.split_first(), item) {
        (Some((&index, rest)), _) => greatest_among(item.items(), index, rest, ty),
        (None, Value::Int(number)) => usize::try_from(*number).unwrap_or(0),
        (None, _) => ty.length_of(item),
    };
    selected.iter().map(measure).max().unwrap_or(0)
}
