//! Gives a shape, such as "sorted", to an input that a problem's own generator has made.
//!
//! The user's generator knows nothing about shapes, so its lists and strings are rearranged
//! afterwards.
//!
//! A *test* is one set of arguments. An input holds one test, or several in a `multiTest` problem.

use fastrand::Rng;

use super::{InputShape, ItemPosition};
use crate::constraints::RootId;
use crate::inputs::space::InputSpace;
use crate::model::Value;

/// Returns `input` with each list and string argument rearranged to follow the shape that
/// `shape_of` gives for it. Returns `None` for a class, and if the result would break a constraint.
pub fn rearrange(
    space: &InputSpace,
    input: &[Value],
    shape_of: impl Fn(RootId) -> InputShape,
    rng: &mut Rng,
) -> Option<Vec<Value>> {
    if space.interface.class().is_some() {
        return None;
    }
    let mut tests = space.interface.split_into_tests(input).ok()?;
    for test in &mut tests {
        let parameters = space.constraints.roots.iter_with_ids();
        for (argument, (root, parameter)) in test.to_mut().iter_mut().zip(parameters) {
            match argument {
                Value::List(items) if !parameter.ty.is_tree_or_graph() => {
                    rearrange_items(items, shape_of(root), rng);
                }
                Value::Text(text) => {
                    let mut characters: Vec<char> = text.chars().collect();
                    rearrange_items(&mut characters, shape_of(root), rng);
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

/// Gives the items a shape. Only values that are among the items are used, because the generator
/// may follow rules that the constraints do not state.
fn rearrange_items<T: Ord + Clone>(items: &mut [T], shape: InputShape, rng: &mut Rng) {
    match shape {
        InputShape::Sorted => items.sort(),
        InputShape::Reversed => items.sort_by(|left, right| right.cmp(left)),
        _ if shape.is_arrangement() => {
            let mut values = items.to_vec();
            values.sort();
            values.dedup();
            let length = items.len();
            for (index, item) in items.iter_mut().enumerate() {
                let position = ItemPosition::ARGUMENT.item(index, length);
                let chosen = shape.pick(position, 0, values.len() as i64 - 1, rng);
                *item = values[chosen as usize].clone();
            }
        }
        _ => {}
    }
}
