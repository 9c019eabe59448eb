//! The shrinking pass that removes nodes and links from trees and graphs.
//!
//! A tree is written as a flat list of *slots*, such as `[1, null, 2, 3]`, where each slot holds a
//! node or a null. Cutting a range out of that list would rearrange the rest of the tree, so each
//! *notation* (way of writing a structure as a list) has its own way to remove a node.

use super::shrinker::{Interrupt, Shrinker};
use crate::inputs::path::{ValueLocation, value_at_mut};
use crate::model::{Graph, NodeType, Notation, Value};

/// A tree or a graph, written as a case writes it.
type Slots = Vec<Value>;

pub fn prune_trees(shrinker: &mut Shrinker) -> Result<(), Interrupt> {
    for location in shrinker.find(|value| !value.items().is_empty()) {
        if location.ty.is_tree_or_graph()
            && let Some(ty) = location.ty.node()
        {
            prune_tree(shrinker, &location, ty)?;
        }
    }
    Ok(())
}

/// Tries to remove each node of one tree or graph in turn.
fn prune_tree(
    shrinker: &mut Shrinker,
    location: &ValueLocation,
    ty: &'static NodeType,
) -> Result<(), Interrupt> {
    let mut node = 0;
    while let Ok(graph) = Graph::from_slots(ty, shrinker.value(location).items()) {
        // After a removal the graph is read again. Another node may then have the number `node`, so
        // that number is tried again.
        while node < graph.values.len() && !try_remove_node(shrinker, location, &graph, node)? {
            node += 1;
        }
        if node >= graph.values.len() {
            break;
        }
    }
    Ok(())
}

/// Tries each way to remove `node` or one of its links. Returns true as soon as the shrinker keeps
/// one of these changes.
fn try_remove_node(
    shrinker: &mut Shrinker,
    location: &ValueLocation,
    graph: &Graph,
    node: usize,
) -> Result<bool, Interrupt> {
    for mut slots in candidates(graph, shrinker.value(location).items(), node) {
        // A case leaves out the nulls at the end of the list.
        while slots.last() == Some(&Value::Null) {
            slots.pop();
        }
        let smaller = Value::List(slots);
        if location.ty.accepts(&smaller)
            && shrinker
                .try_edit_with_repair(|test| *value_at_mut(test, &location.path) = smaller)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns smaller versions of `graph` that lack `node`, or one of its links. `slots` is `graph` as
/// it is written. Some of the results may not be well formed.
fn candidates(graph: &Graph, slots: &[Value], node: usize) -> Vec<Slots> {
    match graph.ty.notation {
        Notation::LevelOrder | Notation::Levels | Notation::Ring => tree_candidates(graph, node),
        Notation::Pairs => random_list_candidates(slots, node),
        Notation::Adjacency => adjacency_candidates(graph, slots, node),
        Notation::Multilevel => multilevel_list_candidates(slots, node),
        Notation::Quadrants => quad_tree_candidates(graph, node),
    }
}

/// Removes the subtree of `node`, or replaces the node with one of its children.
fn tree_candidates(tree: &Graph, node: usize) -> Vec<Slots> {
    let mut replacements = vec![None];
    replacements.extend(tree.children(node).map(Some));
    replacements
        .into_iter()
        .filter_map(|replacement| replace_node(tree, node, replacement))
        .collect()
}

/// Writes `tree` with `node` replaced by another node, or by nothing. Returns `None` if the result
/// cannot be written.
fn replace_node(tree: &Graph, node: usize, replacement: Option<usize>) -> Option<Slots> {
    let redirect = |target: u32| {
        if target as usize == node {
            replacement.map(|replacement| replacement as u32)
        } else {
            Some(target)
        }
    };
    tree.level_order_with(redirect).ok()
}

/// Removes a node from a list of `[value, link]` pairs, or removes only the node's link.
fn random_list_candidates(pairs: &[Value], node: usize) -> Vec<Slots> {
    const LINK: usize = 1;
    let mut without_node = pairs.to_vec();
    without_node.remove(node);
    for pair in &mut without_node {
        renumber_link(&mut pair.items_mut()[LINK], node);
    }
    let mut without_link = pairs.to_vec();
    without_link[node].items_mut()[LINK] = Value::Null;
    vec![without_node, without_link]
}

/// Removes a node from a graph that is written as lists of neighbours, or removes one of the node's
/// edges. The lists are indexed from 0, but the neighbours in them are numbered from 1.
fn adjacency_candidates(graph: &Graph, rows: &[Value], node: usize) -> Vec<Slots> {
    let mut without_node = rows.to_vec();
    without_node.remove(node);
    for row in &mut without_node {
        remove_neighbour(row, node);
        for neighbour in row.items_mut() {
            renumber_link(neighbour, node + 1);
        }
    }
    let mut candidates = vec![without_node];
    for neighbour in graph.children(node) {
        let mut without_edge = rows.to_vec();
        remove_neighbour(&mut without_edge[node], neighbour);
        remove_neighbour(&mut without_edge[neighbour], node);
        candidates.push(without_edge);
    }
    candidates
}

fn remove_neighbour(row: &mut Value, node: usize) {
    if let Value::List(neighbours) = row {
        neighbours.retain(|neighbour| *neighbour != Value::Int(node as i64 + 1));
    }
}

/// Updates a link after the node with the number `removed` has been taken out.
fn renumber_link(link: &mut Value, removed: usize) {
    match link {
        Value::Int(target) if *target == removed as i64 => *link = Value::Null,
        Value::Int(target) if *target > removed as i64 => *target -= 1,
        _ => {}
    }
}

/// Removes a node from a multilevel list: alone, together with everything after it, or together
/// with the next null. One more candidate removes everything before the node. In this notation
/// nulls separate the levels: in `[1, 2, 3, null, null, 4]`, the second level is `[4]` and its
/// parent is 2.
fn multilevel_list_candidates(slots: &[Value], node: usize) -> Vec<Slots> {
    let mut node_slots = (0..slots.len()).filter(|&index| slots[index] != Value::Null);
    let slot = node_slots.nth(node).unwrap_or(0);
    let mut without_node = slots.to_vec();
    without_node.remove(slot);

    // Each node before the parent of the next level adds one null after its own level. So if this
    // node is before that parent, one of the nulls has to go with it.
    let next_null = (slot..slots.len()).find(|&index| slots[index] == Value::Null);
    let next_null = next_null.unwrap_or(slots.len() - 1);
    let mut without_node_and_null = slots.to_vec();
    if next_null > slot {
        without_node_and_null.remove(next_null);
    }
    without_node_and_null.remove(slot);

    vec![
        slots[..slot].to_vec(),
        slots[slot..].to_vec(),
        without_node,
        without_node_and_null,
    ]
}

/// Turns a node of a quad tree into a leaf, or replaces the node with one of its children.
fn quad_tree_candidates(tree: &Graph, node: usize) -> Vec<Slots> {
    let as_leaves = [0, 1].map(|val| replace_with_leaf(tree, node, val));
    let as_children = tree
        .children(node)
        .map(|child| replace_node(tree, node, Some(child)));
    as_leaves
        .into_iter()
        .chain(as_children)
        .flatten()
        .filter(|slots| !has_four_equal_leaves(slots))
        .collect()
}

/// Writes a quad tree in which `node` is a leaf with the value `val`.
fn replace_with_leaf(tree: &Graph, node: usize, val: i64) -> Option<Slots> {
    let mut changed = tree.clone();
    // A node is written as `[isLeaf, val]`.
    changed.values[node] = Value::List(vec![Value::Int(1), Value::Int(val)]);
    let drop_children = |target: u32| {
        let is_child = tree.children(node).any(|child| child == target as usize);
        if is_child { None } else { Some(target) }
    };
    changed.level_order_with(drop_children).ok()
}

/// Returns whether the four children of some node are equal leaves. A valid quad tree has a single
/// leaf instead of such a node.
fn has_four_equal_leaves(slots: &[Value]) -> bool {
    // Slot 0 is the root. After it, each four slots are the children of one node.
    slots[1..].chunks_exact(4).any(|children| {
        let is_leaf = children[0].items().first() == Some(&Value::Int(1));
        is_leaf && children.iter().all(|child| *child == children[0])
    })
}
