//! Links generated values into a tree, a graph, or a linked list that has extra links.
//!
//! The generator first makes the values of a tree as a flat list, so that the constraints can
//! treat them like any other list. This file then gives the tree its structure. The values are
//! placed from left to right, so sorted values make a binary search tree.
//!
//! This file uses these terms:
//!
//! - A *notation* is the way in which a case writes a structure as a list, such as `[1, null, 2]`
//!   for a binary tree.
//! - A *hint* is a value that the generator keeps if the constraints allow it.
//! - A *shaped* input follows a fixed pattern, its *shape*, such as "sorted" or "all equal".

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;

use super::hints::item_hints;
use super::source::Strategy;
use crate::inputs::random::{choose, one_in};
use crate::inputs::shape::InputShape;
use crate::model::{Graph, NodeType, Notation, Type, Value};

/// Returns the values of a tree from left to right. Returns `None` if `ty` is not a tree, or if
/// `tree` is not well formed.
pub fn values_in_order(ty: &Type, tree: &Value) -> Option<Vec<Value>> {
    if !ty.is_tree_or_graph() {
        return None;
    }
    let tree = Graph::from_slots(ty.node()?, tree.items()).ok()?;
    let nodes = tree.in_order();
    Some(nodes.into_iter().map(|node| tree.val(node)).collect())
}

/// Returns a structure of type `ty` that holds `values`, written as a case would write it.
///
/// It has the same links as `hint` if the hint has the right number of nodes. In a graph and in a
/// quad tree the notation decides the values of the nodes, so only the number of `values` is used.
pub fn link_nodes(
    ty: &'static NodeType,
    values: Vec<Value>,
    hint: Option<&Value>,
    strategy: Strategy,
    rng: &mut Rng,
) -> Value {
    let mut graph = match Graph::from_slots(ty, item_hints(hint)) {
        Ok(hinted) if hinted.values.len() == values.len() => hinted,
        _ => new_structure(ty, values.len(), strategy, rng),
    };
    if !matches!(ty.notation, Notation::Adjacency | Notation::Quadrants) {
        for (node, value) in graph.in_order().into_iter().zip(values) {
            graph.values[node] = value;
        }
    }
    graph.to_value()
}

/// Returns `count` linked nodes. Their values are placeholders, unless the notation decides them.
fn new_structure(ty: &'static NodeType, count: usize, strategy: Strategy, rng: &mut Rng) -> Graph {
    let written = match ty.notation {
        _ if count == 0 => Vec::new(),
        Notation::Pairs => list_with_random_links(count, rng),
        Notation::Multilevel => multilevel_list(count, rng),
        Notation::Adjacency => adjacency_lists(count, strategy, rng),
        Notation::Quadrants => return quad_tree(ty, count, rng),
        _ => return tree(ty, count, strategy, rng),
    };
    Graph::from_slots(ty, &written).expect("the generated notation is well formed")
}

/// A *gap* is a link to a child that is left empty. While a tree is built, the links that can still
/// take a child wait in a queue. This says which end of the queue becomes the next gap.
#[derive(Clone, Copy)]
enum GapSide {
    First,
    Either,
    Last,
}

/// Returns a tree that is filled level by level, with gaps. With no gaps the tree is complete, and
/// with as many gaps as possible it is a single chain.
fn tree(ty: &'static NodeType, count: usize, strategy: Strategy, rng: &mut Rng) -> Graph {
    let (gap_chance, gap_side) = match strategy {
        Strategy::Random => (
            choose(rng, &[0.0, 0.2, 0.45, 1.0]),
            choose(rng, &[GapSide::First, GapSide::Either, GapSide::Last]),
        ),
        Strategy::Shaped(InputShape::CHAIN) => (1.0, GapSide::First),
        Strategy::Shaped(InputShape::Reversed) => (1.0, GapSide::Last),
        Strategy::Shaped(InputShape::Random | InputShape::Small) => (0.2, GapSide::Either),
        Strategy::Shaped(_) => (0.0, GapSide::First),
    };
    let child_links = |node| ty.forward_links().map(move |link| (node, link));
    let mut tree = Graph::unlinked(ty, vec![Value::Int(0); count]);
    // Each entry is a node and one of its links that can still take a child.
    let mut free_links: VecDeque<(usize, usize)> = child_links(0).collect();
    for node in 1..count {
        while free_links.len() > 1 && rng.f64() < gap_chance {
            match gap_side {
                GapSide::First => free_links.pop_front(),
                GapSide::Either if rng.bool() => free_links.pop_front(),
                GapSide::Either | GapSide::Last => free_links.pop_back(),
            };
        }
        if let Some(&(parent, link)) = free_links.front() {
            tree.attach(parent, link, node);
            // A link to a single child is now taken. A link to a list of children can take more,
            // until a gap closes it.
            if !ty.links[link].is_list() {
                free_links.pop_front();
            }
        }
        free_links.extend(child_links(node));
    }
    tree
}

/// Writes a linked list in which each node may also link to a random node. Each node is written as
/// `[value, index of the target]`.
fn list_with_random_links(count: usize, rng: &mut Rng) -> Vec<Value> {
    let null_chance = choose(rng, &[0.0, 0.3, 0.8]);
    let mut nodes = Vec::with_capacity(count);
    for _ in 0..count {
        let target = if rng.f64() < null_chance {
            Value::Null
        } else {
            Value::Int(rng.i64(0..count as i64))
        };
        nodes.push(Value::List(vec![Value::Int(0), target]));
    }
    nodes
}

/// Writes a multilevel list. The levels are separated by nulls, and the number of nulls says which
/// node of a level is the parent of the next level. In `[1, 2, 3, null, null, 4]`, the parent of 4
/// is the second node.
fn multilevel_list(count: usize, rng: &mut Rng) -> Vec<Value> {
    let level_end_chance = choose(rng, &[0.05, 0.3, 0.7]);
    let mut written = Vec::new();
    let mut level_length = 0;
    for _ in 0..count {
        if level_length > 0 && rng.f64() < level_end_chance {
            let null_count = rng.usize(1..=level_length);
            written.extend(std::iter::repeat_n(Value::Null, null_count));
            level_length = 0;
        }
        written.push(Value::Int(0));
        level_length += 1;
    }
    written
}

/// Writes the neighbours of each node of a connected, undirected graph with no self-loops and no
/// repeated edges. The nodes are numbered from 1.
fn adjacency_lists(count: usize, strategy: Strategy, rng: &mut Rng) -> Vec<Value> {
    let is_path = match strategy {
        Strategy::Random => one_in(rng, 4),
        Strategy::Shaped(shape) => shape == InputShape::CHAIN,
    };
    let mut edges = Vec::new();
    if is_path {
        edges.extend((1..count).map(|node| (node, node - 1)));
    } else {
        let extra_edges = choose(rng, &[0, 1, 4]) * count;
        for node in 1..count {
            edges.push((node, rng.usize(..node)));
        }
        for _ in 0..extra_edges {
            edges.push((rng.usize(..count), rng.usize(..count)));
        }
    }
    let mut neighbours = vec![BTreeSet::new(); count];
    for (from, to) in edges {
        if from != to {
            neighbours[from].insert(Value::Int(to as i64 + 1));
            neighbours[to].insert(Value::Int(from as i64 + 1));
        }
    }
    neighbours
        .into_iter()
        .map(|set| Value::List(set.into_iter().collect()))
        .collect()
}

/// Returns a quad tree, made by splitting random leaves. Each split adds four nodes, so the tree
/// may have up to three nodes fewer than `count`.
fn quad_tree(ty: &'static NodeType, count: usize, rng: &mut Rng) -> Graph {
    // A node is written as `[isLeaf, val]`.
    let leaf = |val| Value::List(vec![Value::Int(1), Value::Int(val)]);
    let split_count = (count - 1) / 4;
    let mut tree = Graph::unlinked(ty, vec![leaf(rng.i64(0..2)); 4 * split_count + 1]);
    let mut leaves = vec![0];
    for split in 0..split_count {
        let parent = leaves.swap_remove(rng.usize(..leaves.len()));
        tree.values[parent] = Value::List(vec![Value::Int(0), Value::Int(1)]);
        // Each bit is the value of one child. Four equal leaves are not allowed, so 0b0000 and
        // 0b1111 are left out.
        let child_values = rng.i64(0b0001..0b1111);
        for link in ty.forward_links() {
            let child = 4 * split + 1 + link;
            tree.values[child] = leaf((child_values >> link) & 1);
            tree.attach(parent, link, child);
            leaves.push(child);
        }
    }
    tree
}
