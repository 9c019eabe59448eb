//! Sorts generated lists to meet the `sorted` and `descending` constraints.
//!
//! The expression in such a constraint, which is called its *place*, says what to sort:
//!
//! | Constraint           | Effect                                         |
//! |----------------------|------------------------------------------------|
//! | `sorted(a)`          | Sorts the list `a`                             |
//! | `sorted(g[i])`       | Sorts each row of `g`                          |
//! | `sorted(r[i][0])`    | Sorts the rows of `r` by their first item      |
//! | `sorted(g[i][j])`    | Sorts all cells of `g`, reading row after row  |
//!
//! A *root* is one named value of an input, usually an argument such as `nums`.

use super::hints::hinted_integer;
use crate::constraints::{Constraints, Expr, LoopIndex, Property, Requirement, RootId};
use crate::model::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SortOrder {
    Ascending,
    Descending,
}

/// Applies every rule about order to `value`, which is the value of `root`.
pub fn sort_root(constraints: &Constraints, root: RootId, value: &mut Value) {
    for rule in &constraints.rules {
        let (order, group) = match &rule.requirement {
            Requirement::Property(Property::Ascending, group) => (SortOrder::Ascending, group),
            Requirement::Property(Property::Descending, group) => (SortOrder::Descending, group),
            _ => continue,
        };
        let Some(place) = group.member.as_place() else {
            continue;
        };
        let place = &constraints.places[place];
        if place.root == root {
            sort_place(value, &place.subscripts, &group.indices, order);
        }
    }
}

/// Follows `subscripts` down from `value`, and sorts at the first subscript that is one of the
/// `sorted_indices`: the index letters along which the values must be in order. For
/// `sorted(r[i][0])`, the subscripts are `i` and `0`, and the only sorted index is `i`.
fn sort_place(
    value: &mut Value,
    subscripts: &[Expr],
    sorted_indices: &[LoopIndex],
    order: SortOrder,
) {
    let Some((subscript, later_subscripts)) = subscripts.split_first() else {
        return;
    };
    let Value::List(items) = value else { return };
    let is_sorted_index = sorted_indices
        .iter()
        .any(|index| *subscript == Expr::Index(index.id));
    if !is_sorted_index {
        // A constant subscript selects one item, and any other subscript stands for all items.
        let only_item = constant_index(subscript);
        for (index, item) in items.iter_mut().enumerate() {
            if only_item.is_none() || only_item == Some(index) {
                sort_place(item, later_subscripts, sorted_indices, order);
            }
        }
    } else if sorted_indices.len() == 1 {
        let key_path: Vec<usize> = later_subscripts.iter().filter_map(constant_index).collect();
        sort_items(items, &key_path, order);
    } else {
        sort_cells(value, subscripts.len(), order);
    }
}

/// Returns the 0 of the subscript `[0]`, or `None` for a subscript that is not a constant.
fn constant_index(subscript: &Expr) -> Option<usize> {
    let index = hinted_integer(subscript.to_constant().as_ref())?;
    Some(index as usize)
}

/// Sorts all values that are `depth` levels inside `grid`, as if they were one list.
fn sort_cells(grid: &mut Value, depth: usize, order: SortOrder) {
    let mut cells = vec![grid];
    for _ in 0..depth {
        cells = cells.into_iter().flat_map(Value::items_mut).collect();
    }
    let mut values: Vec<Value> = cells.iter().map(|cell| Value::clone(cell)).collect();
    sort_items(&mut values, &[], order);
    for (cell, value) in cells.into_iter().zip(values) {
        *cell = value;
    }
}

/// Sorts a list. `key_path` leads from each item to the value by which that item is compared.
pub fn sort_items(items: &mut [Value], key_path: &[usize], order: SortOrder) {
    // Sorting plain `i64`s is several times as fast as sorting `Value`s.
    if let Some(mut numbers) = as_integers(items) {
        numbers.sort_unstable();
        for (item, number) in items.iter_mut().zip(numbers) {
            *item = Value::Int(number);
        }
    } else {
        // With the second reversal below, this keeps the order of rows that have equal keys.
        if order == SortOrder::Descending {
            items.reverse();
        }
        items.sort_by(|left, right| sort_key(left, key_path).cmp(sort_key(right, key_path)));
    }
    if order == SortOrder::Descending {
        items.reverse();
    }
}

/// Returns the items as numbers, or `None` if some item is not a whole number.
fn as_integers(items: &[Value]) -> Option<Vec<i64>> {
    let as_integer = |item: &Value| match item {
        Value::Int(number) => Some(*number),
        _ => None,
    };
    items.iter().map(as_integer).collect()
}

fn sort_key<'v>(item: &'v Value, key_path: &[usize]) -> &'v Value {
    let mut key = item;
    for &index in key_path {
        key = key.items().get(index).unwrap_or(&Value::Null);
    }
    key
}
