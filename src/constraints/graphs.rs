//! Checks whether a list of edges forms the kind of graph that a rule asks for, such as a tree.

use std::collections::{HashMap, HashSet};

use super::rule::Property;
use crate::model::Value;

/// The parent that marks the root in a list of parents.
const NO_PARENT: i64 = -1;

/// The nodes at the start and at the end of an edge.
type Edge = (i64, i64);

/// A union-find structure, which tracks which nodes are connected as edges are added.
#[derive(Default)]
pub struct UnionFind {
    /// Following these links from any node leads to the one node that represents its component.
    parents: HashMap<i64, i64>,
}

impl UnionFind {
    /// Connects two nodes. Returns `false` if they were connected already.
    pub fn join(&mut self, first: i64, second: i64) -> bool {
        let first = self.representative(first);
        let second = self.representative(second);
        if first == second {
            return false;
        }
        self.parents.insert(second, first);
        true
    }

    fn representative(&mut self, mut node: i64) -> i64 {
        while let Some(&parent) = self.parents.get(&node) {
            let Some(&grandparent) = self.parents.get(&parent) else {
                return parent;
            };
            // Skipping the parent keeps the paths short.
            self.parents.insert(node, grandparent);
            node = grandparent;
        }
        node
    }
}

/// Returns why a graph lacks a property, or `None` if it has the property. The reason is written to follow the name
/// of the list, as in "`edges` has a cycle". The values are edges, or parents for [`Property::Parents`].
pub(super) fn check(property: &Property, node_count: i64, values: &[Value]) -> Option<String> {
    let edges = to_edges(values);
    match property {
        Property::Simple => check_simple(&edges),
        Property::Acyclic if has_directed_cycle(&edges) => Some("has a cycle".to_owned()),
        Property::Connected(_) => check_connected(node_count, &edges),
        Property::Tree(_) | Property::Parents => check_tree(node_count, &edges),
        _ => None,
    }
}

/// Reads each value as an edge. A pair `[u, v]` is the edge from `u` to `v`. A single number is the parent of the
/// node at that position.
fn to_edges(values: &[Value]) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (position, value) in values.iter().enumerate() {
        if let [Value::Int(from), Value::Int(to)] = value.items() {
            edges.push((*from, *to));
        } else if let Value::Int(parent) = *value
            && parent != NO_PARENT
        {
            edges.push((parent, position as i64));
        }
    }
    edges
}

/// Checks that no edge is repeated, and that none joins a node to itself.
fn check_simple(edges: &[Edge]) -> Option<String> {
    let mut seen = HashSet::new();
    for &(from, to) in edges {
        if from == to {
            return Some(format!("joins {from} to itself"));
        }
        if !seen.insert((from.min(to), from.max(to))) {
            return Some(format!("joins {from} and {to} twice"));
        }
    }
    None
}

fn check_tree(node_count: i64, edges: &[Edge]) -> Option<String> {
    let mut components = UnionFind::default();
    for &(from, to) in edges {
        if !components.join(from, to) {
            return Some(format!("closes a cycle with the edge from {from} to {to}"));
        }
    }
    if node_count == 0 && edges.is_empty() {
        return Some("has no nodes".to_owned());
    }
    check_one_component(node_count, edges, edges.len())
}

fn check_connected(node_count: i64, edges: &[Edge]) -> Option<String> {
    let mut components = UnionFind::default();
    let mut merge_count = 0;
    for &(from, to) in edges {
        if components.join(from, to) {
            merge_count += 1;
        }
    }
    check_one_component(node_count, edges, merge_count)
}

/// Checks that the edges connect all nodes. `merge_count` is how many of the edges joined two separate components.
fn check_one_component(node_count: i64, edges: &[Edge], merge_count: usize) -> Option<String> {
    let used_nodes: HashSet<i64> = edges.iter().flat_map(|&(from, to)| [from, to]).collect();
    if used_nodes.len() as i64 > node_count {
        return Some(format!(
            "uses {} different nodes, but the graph has only {node_count}",
            used_nodes.len()
        ));
    }
    let component_count = node_count - merge_count as i64;
    if component_count > 1 {
        return Some(format!(
            "leaves the {node_count} nodes in {component_count} parts that are not connected"
        ));
    }
    None
}

/// Uses Kahn's algorithm: it removes the nodes without incoming edges for as long as there are any. Edges remain
/// only if there is a cycle.
fn has_directed_cycle(edges: &[Edge]) -> bool {
    let mut successors: HashMap<i64, Vec<i64>> = HashMap::new();
    let mut in_degrees: HashMap<i64, usize> = HashMap::new();
    for &(from, to) in edges {
        successors.entry(from).or_default().push(to);
        *in_degrees.entry(to).or_default() += 1;
    }
    let mut removable: Vec<i64> = successors
        .keys()
        .copied()
        .filter(|node| !in_degrees.contains_key(node))
        .collect();
    while let Some(node) = removable.pop() {
        for successor in successors.remove(&node).unwrap_or_default() {
            let in_degree = in_degrees.entry(successor).or_default();
            *in_degree -= 1;
            if *in_degree == 0 {
                removable.push(successor);
            }
        }
    }
    !successors.is_empty()
}
