//! Gives a shape, such as "sorted", to an input that a problem's own generator has made.
//!
//! The user's generator knows nothing about shapes, so its lists and strings are rearranged
//! afterwards.
//!
//! A *test* is one set of arguments. An input holds one test, or several in a `multiTest` problem.

use crate::inputs::shape::InputShape;
use crate::inputs::space::InputSpace;
use crate::model::Value;

/// Returns `input` with each list and string argument rearranged to follow `shape`. Returns `None`
/// for a class, and if the result would break a constraint.
pub fn rearrange(space: &InputSpace, input: &[Value], shape: InputShape) -> Option<Vec<Value>> {
    if space.interface.class().is_some() {
        return None;
    }
    let mut tests = space.interface.split_into_tests(input).ok()?;
    for test in &mut tests {
        for (argument, parameter) in test.to_mut().iter_mut().zip(&space.constraints.roots) {
            match argument {
                Value::List(items) if !parameter.ty.is_tree_or_graph() => {
                    rearrange_items(items, shape)
                }
                Value::Text(text) => {
                    let mut characters: Vec<char> = text.chars().collect();
                    rearrange_items(&mut characters, shape);
                    *text = characters.into_iter().collect();
                }
                _ => {}
            }
        }
        if !space.allows(test) {
            return None;
        }
    }
    space.interface.input_from_tests(tests)
}

/// Sorts the items, and then reverses them or makes them all equal if the shape asks for that.
fn rearrange_items<T: Ord + Clone>(items: &mut [T], shape: InputShape) {
    items.sort();
    match (shape, items.first()) {
        (InputShape::Reversed, _) => items.reverse(),
        (InputShape::AllMin, Some(min)) => items.fill(min.clone()),
        _ => {}
    }
}
