//! Finds the values inside an input by their paths.
//!
//! An input is a list of values, and a *path* is the list of indices that leads to one value
//! inside it. For a function `f(k, grid)`, the path `[1, 2, 0]` leads to `grid[2][0]`.

use crate::model::{ClassInput, Function, Notation, Signature, Type, Value};

/// The path to one value inside an input, and the declared type of that value.
#[derive(Clone)]
pub struct ValueLocation<'a> {
    pub path: Vec<usize>,
    pub ty: &'a Type,
}

/// Returns the value at `path`, or null if the input has no value there.
pub fn value_at<'v>(input: &'v [Value], path: &[usize]) -> &'v Value {
    let Some(mut value) = input.get(path[0]) else {
        return &Value::Null;
    };
    for &index in &path[1..] {
        match value.items().get(index) {
            Some(item) => value = item,
            None => return &Value::Null,
        }
    }
    value
}

/// Returns the value at `path`. If the path leads into a value that is not a list, this returns
/// that value. It panics if an index is past the end of a list.
pub fn value_at_mut<'v>(input: &'v mut [Value], path: &[usize]) -> &'v mut Value {
    let mut value = &mut input[path[0]];
    for &index in &path[1..] {
        match value {
            Value::List(items) => value = &mut items[index],
            scalar => return scalar,
        }
    }
    value
}

/// Returns the location of each argument of a function. For a class, it returns the arguments of
/// the constructor and of every call.
pub fn argument_locations<'a>(signature: &'a Signature, input: &[Value]) -> Vec<ValueLocation<'a>> {
    let mut locations = Vec::new();
    match signature {
        Signature::Function(function) => add_arguments(&mut locations, &[], function),
        Signature::Class(class) => {
            for (operation, (function, _)) in class.calls(input).enumerate() {
                let prefix = [ClassInput::ARGUMENTS, operation];
                add_arguments(&mut locations, &prefix, function);
            }
        }
    }
    locations
}

/// Adds a location for each parameter of `function`. `prefix` is the path to its list of arguments.
fn add_arguments<'a>(
    locations: &mut Vec<ValueLocation<'a>>,
    prefix: &[usize],
    function: &'a Function,
) {
    for (index, param) in function.params.iter().enumerate() {
        locations.push(ValueLocation {
            path: [prefix, &[index]].concat(),
            ty: &param.ty,
        });
    }
}

/// Returns the location of every value, at any depth, for which `is_wanted` is true. They are in
/// the order in which the input is written, so a list comes before its items.
pub fn find_values<'a>(
    signature: &'a Signature,
    input: &[Value],
    is_wanted: fn(&Value) -> bool,
) -> Vec<ValueLocation<'a>> {
    // `pending` is a stack, so locations are pushed in reverse order.
    let mut pending = argument_locations(signature, input);
    pending.reverse();
    let mut found = Vec::new();
    while let Some(location) = pending.pop() {
        let value = value_at(input, &location.path);
        if let Some(item_type) = location.ty.element() {
            for (index, item) in value.items().iter().enumerate().rev() {
                let is_worth_visiting = is_wanted(item) || !item.items().is_empty();
                if is_worth_visiting && let Some(path) = path_to_item(&location, index) {
                    pending.push(ValueLocation {
                        path,
                        ty: item_type,
                    });
                }
            }
        }
        if is_wanted(value) {
            found.push(location);
        }
    }
    found
}

/// Returns the path to an item of a list, or to the value of a node in a tree or a linked list. It
/// returns `None` for a node whose value cannot be changed on its own, such as a node of a graph.
fn path_to_item(list: &ValueLocation, index: usize) -> Option<Vec<usize>> {
    let indices: &[usize] = match list.ty.node() {
        // Such a node is written as `[value, link]`.
        Some(node) if node.notation == Notation::Pairs => &[index, 0],
        Some(node) if !node.is_flat() => return None,
        _ => &[index],
    };
    Some([&list.path, indices].concat())
}
