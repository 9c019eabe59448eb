//! Reads and writes level order, which most of the other notations build on.
//!
//! A *slot* is one item of the JSON list. The root comes first. Then each node in turn gets one slot
//! for each link such as `left` or `next`, with a null for a missing child. A list of children ends
//! with a null. Nulls at the very end are left out.
//!
//! | Slots | Tree |
//! |---|---|
//! | `[1,null,2,3]` | In this binary tree, 1 has the right child 2, and 2 has the left child 3 |
//! | `[1,null,2,3,null,4]` | In this n-ary tree, 1 has the children 2 and 3, and 2 has the child 4 |
//!
//! As the second row shows, the root of an n-ary tree is itself followed by a null.

use super::{CYCLE, MAX_SLOTS};
use crate::model::{Graph, NodeType, Type, Value};

/// A report has no room to draw a larger tree.
const MAX_SLOTS_DRAWN: usize = 100;

impl Graph {
    /// Builds the nodes in `slots`. The error is the index of the first slot that has no parent.
    pub(super) fn from_level_order(ty: &'static NodeType, slots: &[Value]) -> Result<Self, usize> {
        let is_node = |slot: &Value| !matches!(slot, Value::Null);
        let values = slots.iter().filter(|slot| is_node(slot)).cloned().collect();
        let mut graph = Self::unlinked(ty, values);
        let forward = ty.forward_links();
        let has_root = slots.first().is_some_and(is_node);
        let mut nodes_placed = if has_root { 1 } else { 0 };
        // The forward links of all nodes are filled one after another, and this counts the links that
        // are filled so far.
        let mut links_filled = 0;
        for (index, slot) in slots.iter().enumerate().skip(1) {
            let parent = links_filled / forward.len();
            let link = forward.start + links_filled % forward.len();
            let is_list = ty.links[link].is_list();
            let is_null_after_root = index == 1 && is_list && !is_node(slot);
            if is_null_after_root {
                continue;
            }
            if parent >= nodes_placed {
                return Err(index);
            }
            if is_node(slot) {
                graph.attach(parent, link, nodes_placed);
                nodes_placed += 1;
            }
            // A single link takes one slot, and a list of links goes on until a null.
            if !is_list || !is_node(slot) {
                links_filled += 1;
            }
        }
        Ok(graph)
    }

    /// Returns the value's nodes if it is a binary tree that is small enough to draw in a report.
    pub fn from_small_tree(ty: &Type, value: &Value) -> Option<Self> {
        let (Type::Node(node), Value::List(slots)) = (ty, value) else {
            return None;
        };
        let is_slot = |slot: &Value| matches!(slot, Value::Int(_) | Value::Null);
        if node.is_binary() && slots.len() <= MAX_SLOTS_DRAWN && slots.iter().all(is_slot) {
            Self::from_level_order(node, slots).ok()
        } else {
            None
        }
    }

    /// Writes the nodes in level order, as if each link pointed to `redirect(target)`. The code that
    /// shrinks a failing input uses `redirect` to leave nodes out. To keep all links as they are, pass
    /// the function `Some`.
    ///
    /// The error is text such as "with a cycle", which the caller puts after "a tree".
    pub fn level_order_with(
        &self,
        redirect: impl Fn(u32) -> Option<u32>,
    ) -> Result<Vec<Value>, String> {
        if self.values.is_empty() {
            return Ok(Vec::new());
        }
        let forward = self.ty.forward_links();
        // `slots` is both the result and the queue of a breadth-first search.
        let mut slots = vec![redirect(0)];
        if self.ty.links[forward.start].is_list() {
            slots.push(None);
        }
        let mut next = 0;
        // This is the index in `slots` where the current level of the tree ends.
        let mut level_end = 0;
        let mut levels = 0;
        while let Some(&slot) = slots.get(next) {
            if next == level_end {
                level_end = slots.len();
                levels += 1;
            }
            next += 1;
            let Some(node) = slot else { continue };
            for link in forward.clone() {
                let slots_before = slots.len();
                let targets = self.targets(node as usize, link).iter();
                slots.extend(targets.filter_map(|&target| redirect(target)).map(Some));
                let has_no_child = slots.len() == slots_before;
                if has_no_child || self.ty.links[link].is_list() {
                    slots.push(None);
                }
            }
            // Without a cycle, there cannot be more levels than nodes.
            if levels > self.values.len() {
                return Err(CYCLE.to_owned());
            }
            if slots.len() > MAX_SLOTS {
                return Err(format!("{CYCLE}, or over 5 million nodes"));
            }
        }
        while slots.last() == Some(&None) {
            slots.pop();
        }
        let to_value = |slot: Option<u32>| match slot {
            Some(node) => self.values[node as usize].clone(),
            None => Value::Null,
        };
        Ok(slots.into_iter().map(to_value).collect())
    }
}
