//! Draws a binary tree from the top down, with a line for each level.

use std::iter::repeat_n;

use crate::model::Graph;

const MAX_COLUMNS: usize = 96;
const MAX_LEVELS: usize = 12;

/// Nothing if it is too large to take in, or says no more than its level order does.
pub fn drawing(tree: &Graph) -> Option<String> {
    let nodes = tree.values.len();
    if !tree.ty.is_binary() || !(2..=MAX_COLUMNS / 2).contains(&nodes) {
        return None;
    }
    let labels = Vec::from_iter(tree.values.iter().map(ToString::to_string));
    let (mut starts, mut width) = (vec![0; nodes], 0);
    for node in tree.in_order() {
        starts[node] = width;
        width += labels[node].len() + 1;
    }
    let middle = |node: usize| starts[node] + labels[node].len() / 2;
    let child = |node, side| tree.target(node, side);

    let (mut lines, mut level) = (Vec::new(), vec![0]);
    while !level.is_empty() {
        let mut line = Vec::new();
        for &node in &level {
            if let Some(left) = child(node, 0) {
                line.resize(middle(left), ' ');
                line.push('┌');
                line.resize(starts[node], '─');
            }
            line.extend(repeat_n(' ', starts[node] - line.len()).chain(labels[node].chars()));
            if let Some(right) = child(node, 1) {
                line.resize(middle(right), '─');
                line.push('┐');
            }
        }
        lines.push(String::from_iter(line) + "\n");
        level = level
            .iter()
            .flat_map(|&node| [child(node, 0), child(node, 1)])
            .flatten()
            .collect();
    }
    (width <= MAX_COLUMNS && lines.len() <= MAX_LEVELS).then(|| lines.concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{NODE_TYPES, Value};

    fn drawn(level_order: &str) -> Option<String> {
        let slots = level_order
            .split(' ')
            .map(|word| word.parse().map_or(Value::Null, Value::Int));
        drawing(&Graph::read(&NODE_TYPES[0], &Vec::from_iter(slots)).unwrap())
    }

    #[test]
    fn each_branch_ends_over_its_child() {
        assert_eq!(
            drawn("3 9 20 _ _ -15 7").unwrap(),
            "┌─3──────┐\n9    ┌──20─┐\n    -15    7\n"
        );
        assert_eq!(drawn("1 _ 2 3").unwrap(), "1───┐\n  ┌─2\n  3\n");
    }

    #[test]
    fn a_tree_that_is_too_deep_or_too_wide_is_not_drawn() {
        let chain = |nodes| vec!["1"; nodes].join(" _ ");
        assert!(drawn(&chain(MAX_LEVELS)).is_some() && drawn(&chain(MAX_LEVELS + 1)).is_none());
        assert!(drawn(&["1000000"; 15].join(" ")).is_none());
    }
}
