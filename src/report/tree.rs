//! Draws a small binary tree as text, with one line for each level.
//!
//! The tree `[3,9,20,null,null,-15,7]` is drawn like this:
//!
//! ```text
//! ┌─3──────┐
//! 9    ┌──20─┐
//!     -15    7
//! ```
//!
//! Each node gets columns of its own, from left to right in the order of an in-order traversal.
//! So no two labels overlap, and no branches cross.

use crate::model::{Graph, Type, Value};

const MAX_COLUMNS: usize = 96;
const MAX_LEVELS: usize = 12;
/// Each node takes at least two columns: its label, and a space.
const MAX_NODES: usize = MAX_COLUMNS / 2;

// A node is identified by its index. It has two links to its children, and `tree.target(node,
// link)` returns the child at one of them, if there is one.
const ROOT: usize = 0;
const LEFT_LINK: usize = 0;
const RIGHT_LINK: usize = 1;

/// Draws a value of the given type. Returns `None` unless the value is a small binary tree.
pub fn draw_value(ty: &Type, value: &Value) -> Option<String> {
    draw(&Graph::from_small_tree(ty, value)?)
}

/// Draws the tree. Returns `None` if the tree is not binary, if it is too large to read, or if it
/// has fewer than two nodes, since a drawing would then add nothing.
pub fn draw(tree: &Graph) -> Option<String> {
    if !tree.ty.is_binary() || !(2..=MAX_NODES).contains(&tree.values.len()) {
        return None;
    }
    let layout = TreeLayout::new(tree);
    let mut lines = Vec::new();
    let mut level = vec![ROOT];
    while !level.is_empty() {
        lines.push(layout.draw_level(&level));
        level = level
            .iter()
            .flat_map(|&node| [tree.target(node, LEFT_LINK), tree.target(node, RIGHT_LINK)])
            .flatten()
            .collect();
    }
    if layout.width > MAX_COLUMNS || lines.len() > MAX_LEVELS {
        return None;
    }
    Some(lines.concat())
}

struct TreeLayout<'a> {
    tree: &'a Graph,
    labels: Vec<String>,
    /// For each node, the column in which its label starts.
    start_columns: Vec<usize>,
    width: usize,
}

impl<'a> TreeLayout<'a> {
    fn new(tree: &'a Graph) -> Self {
        let labels: Vec<String> = tree.values.iter().map(ToString::to_string).collect();
        let mut start_columns = vec![0; labels.len()];
        let mut width = 0;
        for node in tree.in_order() {
            start_columns[node] = width;
            width += labels[node].len() + 1;
        }
        Self {
            tree,
            labels,
            start_columns,
            width,
        }
    }

    fn middle_column(&self, node: usize) -> usize {
        self.start_columns[node] + self.labels[node].len() / 2
    }

    /// Draws the nodes of one level, with a branch that ends above the middle of each child.
    fn draw_level(&self, nodes: &[usize]) -> String {
        // Each call of `resize` fills the line up to a column.
        let mut line: Vec<char> = Vec::new();
        for &node in nodes {
            if let Some(left) = self.tree.target(node, LEFT_LINK) {
                line.resize(self.middle_column(left), ' ');
                line.push('┌');
                line.resize(self.start_columns[node], '─');
            } else {
                line.resize(self.start_columns[node], ' ');
            }
            line.extend(self.labels[node].chars());
            if let Some(right) = self.tree.target(node, RIGHT_LINK) {
                line.resize(self.middle_column(right), '─');
                line.push('┐');
            }
        }
        line.push('\n');
        line.into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::NODE_TYPES;

    /// Draws a tree that is written in level order, with `_` for a missing node.
    fn draw_level_order(level_order: &str) -> Option<String> {
        let values: Vec<Value> = level_order
            .split(' ')
            .map(|word| word.parse().map_or(Value::Null, Value::Int))
            .collect();
        draw(&Graph::from_slots(&NODE_TYPES[0], &values).unwrap())
    }

    fn draw_chain(nodes: usize) -> Option<String> {
        draw_level_order(&vec!["1"; nodes].join(" _ "))
    }

    #[test]
    fn each_branch_ends_over_its_child() {
        assert_eq!(
            draw_level_order("3 9 20 _ _ -15 7").unwrap(),
            "┌─3──────┐\n9    ┌──20─┐\n    -15    7\n"
        );
        assert_eq!(draw_level_order("1 _ 2 3").unwrap(), "1───┐\n  ┌─2\n  3\n");
    }

    #[test]
    fn a_tree_that_is_too_deep_or_too_wide_is_not_drawn() {
        assert!(draw_chain(MAX_LEVELS).is_some());
        assert!(draw_chain(MAX_LEVELS + 1).is_none());
        assert!(draw_level_order(&["1000000"; 15].join(" ")).is_none());
    }
}
