//! Converts between a [`Graph`] and the flat JSON list that a case writes for it.
//!
//! Each item of that list is a *slot*. [`Notation`] describes what the slots mean for each node type.

mod level_order;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::borrow::Cow;

use super::nodes::LinkKind;
use super::{Graph, NodeType, Notation, Type, Value};

/// The slot that ends each level in [`Notation::Levels`].
pub const END_OF_LEVEL: &str = "#";

/// A node with several parents is written once for each of them, so even a small graph can need a
/// huge list. Writing stops at this many slots.
const MAX_SLOTS: usize = 10_000_000;
/// These words follow the name of a structure, as in "a tree with a cycle".
const CYCLE: &str = "with a cycle";

impl NodeType {
    /// Returns the index of the cross link, which can point to any node, as `random` does. Call this
    /// only for a notation that has one.
    fn cross_link(&self) -> usize {
        self.find_link(LinkKind::Cross)
            .expect("this notation has a cross link")
    }
}

impl Type {
    /// Rewrites a value so that different spellings of the same answer become equal.
    pub fn canonical<'v>(&self, value: &'v Value) -> Cow<'v, Value> {
        let (Self::Node(ty), Value::List(slots)) = (self, value) else {
            return Cow::Borrowed(value);
        };
        match ty.notation {
            // The order of a node's neighbours does not matter.
            Notation::Adjacency => {
                let mut sorted = value.clone();
                for neighbours in sorted.items_mut() {
                    neighbours.items_mut().sort();
                }
                Cow::Owned(sorted)
            }
            // Each node is `[isLeaf, val]`. The `val` of a node that is not a leaf does not matter, so
            // it is set to 1.
            Notation::Quadrants => {
                let mut tree = value.clone();
                for node in tree.items_mut() {
                    if let [Value::Int(0), val] = node.items_mut() {
                        *val = Value::Int(1);
                    }
                }
                Cow::Owned(tree)
            }
            // A tree with one node on each level has no cross links, so it can be written with or
            // without the `"#"` marks. This rewrites it with them.
            Notation::Levels => {
                match Graph::from_slots(ty, slots).and_then(|tree| tree.write_levels()) {
                    Ok(levels) => Cow::Owned(Value::List(levels)),
                    Err(_) => Cow::Borrowed(value),
                }
            }
            _ => Cow::Borrowed(value),
        }
    }
}
