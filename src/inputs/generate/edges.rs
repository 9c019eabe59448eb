//! Builds the edges of a graph that has given properties, such as being connected or acyclic.
//!
//! Random edges would almost never form a tree, so the edges are built in three steps:
//!
//! 1. Keep as many of the *hinted* edges as the properties allow. These are edges that the caller
//!    would like to keep, such as those of a graph that is being shrunk, or else the edges of a
//!    shape such as a chain.
//! 2. If the graph must be connected, add the edges of a spanning tree that are still missing.
//! 3. Add random edges until there are enough.
//!
//! Nodes are numbered from 0 here. This file does not know the constraints: `graphs.rs` reads the
//! properties from them.
//!
//! A *shaped* input follows a fixed pattern, its *shape*, such as "sorted" or "all equal".

use std::collections::{BTreeSet, HashMap, HashSet};

use fastrand::Rng;

use super::source::Strategy;
use crate::constraints::UnionFind;
use crate::inputs::random::{choose, one_in};
pub use crate::inputs::shape::Edge;
use crate::inputs::shape::{GraphShape, InputShape};

/// A random edge may be a self-loop or a repeat, so each missing edge gets this many tries.
const TRIES_PER_EDGE: usize = 30;

/// Everything that the constraints ask of one graph.
pub struct GraphSpec {
    pub node_count: i64,
    pub edge_count: usize,
    pub is_connected: bool,
    /// Whether two nodes may be joined by at most one edge.
    pub is_simple: bool,
    /// Whether the edges have a direction and must not form a cycle.
    pub is_acyclic: bool,
    /// Whether a constraint such as `u < v` orders the two ends of each edge.
    pub has_ordered_ends: bool,
}

impl GraphSpec {
    /// Returns the edges of such a graph, keeping as many of the `hinted` edges as possible. It
    /// may return fewer than `edge_count` edges if it cannot find enough different ones.
    pub fn build_edges(&self, hinted: Vec<Edge>, strategy: Strategy, rng: &mut Rng) -> Vec<Edge> {
        let hinted = match strategy {
            Strategy::Shaped(InputShape::Graph(shape)) => self.shaped_edges(shape),
            _ => hinted,
        };
        let has_no_hints = hinted.is_empty();
        let mut nodes: Vec<i64> = (0..self.node_count).collect();
        // Each new edge leads from an earlier node in `nodes` to a later one. After a shuffle, the
        // caller would have to turn some edges round to meet `u < v`, so the nodes of an acyclic
        // graph with such a rule stay in order.
        let must_keep_order = self.has_ordered_ends && self.is_acyclic;
        if has_no_hints && !must_keep_order && !one_in(rng, 3) {
            // Node 0 is often the root, so in half of the graphs it stays first. Drawing from a
            // clone leaves the later draws of `rng` unchanged.
            let keeps_root = self.node_count > 0 && rng.clone().bool();
            let start = if keeps_root { 1 } else { 0 };
            rng.shuffle(&mut nodes[start..]);
        }

        let mut graph = PartialGraph::new(self, nodes);
        graph.add_hinted_edges(renumber_into_range(hinted, self.node_count));
        let tree_shape = TreeShape::for_strategy(strategy, rng);
        if self.is_connected {
            graph.add_spanning_tree(tree_shape, rng);
        }
        graph.add_random_edges(rng);

        let mut edges = graph.edges;
        if has_no_hints && !one_in(rng, 3) {
            rng.shuffle(&mut edges);
            if !self.is_acyclic {
                flip_at_random(&mut edges, rng);
            }
        }
        edges
    }

    fn shaped_edges(&self, shape: GraphShape) -> Vec<Edge> {
        let edge_count = self.edge_count as i64;
        (0..edge_count)
            .map_while(|index| shape.edge(index, self.node_count, edge_count))
            .collect()
    }
}

fn flip_at_random(edges: &mut [Edge], rng: &mut Rng) {
    for (from, to) in edges {
        if rng.bool() {
            std::mem::swap(from, to);
        }
    }
}

/// A graph whose edges are being added.
struct PartialGraph<'a> {
    spec: &'a GraphSpec,
    /// All nodes. A new edge always leads from an earlier node in this list to a later one, so new
    /// edges form no directed cycle.
    nodes: Vec<i64>,
    edges: Vec<Edge>,
    /// The pairs of nodes that have an edge, each with its smaller node first.
    joined_pairs: HashSet<Edge>,
    components: UnionFind,
    /// How many more edges there may be, apart from those that connect the graph.
    extra_edges_left: usize,
}

impl<'a> PartialGraph<'a> {
    fn new(spec: &'a GraphSpec, nodes: Vec<i64>) -> Self {
        let connecting_edges = if spec.is_connected {
            nodes.len().saturating_sub(1)
        } else {
            0
        };
        Self {
            spec,
            nodes,
            edges: Vec::new(),
            joined_pairs: HashSet::new(),
            components: UnionFind::default(),
            extra_edges_left: spec.edge_count.saturating_sub(connecting_edges),
        }
    }

    /// Adds an edge. Returns false, and adds nothing, for a self-loop or a forbidden repeat.
    fn try_add(&mut self, (from, to): Edge) -> bool {
        if from == to {
            return false;
        }
        let is_repeat = !self.joined_pairs.insert((from.min(to), from.max(to)));
        if is_repeat && self.spec.is_simple {
            return false;
        }
        self.edges.push((from, to));
        true
    }

    fn add_hinted_edges(&mut self, hinted: Vec<Edge>) {
        for (from, to) in hinted {
            let connects_components = self.spec.is_connected && self.components.join(from, to);
            if connects_components {
                self.try_add((from, to));
            } else if self.extra_edges_left > 0 && self.try_add((from, to)) {
                self.extra_edges_left -= 1;
            }
        }
    }

    /// Adds each edge of a spanning tree whose ends are not connected yet.
    fn add_spanning_tree(&mut self, tree_shape: TreeShape, rng: &mut Rng) {
        for index in 1..self.nodes.len() {
            let parent = self.nodes[tree_shape.parent_of(index, self.nodes.len(), rng)];
            let child = self.nodes[index];
            if self.components.join(parent, child) {
                self.try_add((parent, child));
            }
        }
    }

    fn add_random_edges(&mut self, rng: &mut Rng) {
        if self.nodes.len() < 2 {
            return;
        }
        for _ in 0..TRIES_PER_EDGE * self.extra_edges_left {
            let first = rng.usize(..self.nodes.len());
            let second = rng.usize(..self.nodes.len());
            if self.edges.len() >= self.spec.edge_count {
                break;
            }
            self.try_add((self.nodes[first.min(second)], self.nodes[first.max(second)]));
        }
    }
}

/// How each node of a tree chooses its parent among the earlier nodes.
#[derive(Clone, Copy)]
enum TreeShape {
    Fixed(GraphShape),
    /// The parent is one of the three nodes just before the child.
    Deep,
    Random,
}

impl TreeShape {
    /// Returns the tree shape to use. A shaped input always gets the same tree shape, so that a
    /// solution's running times can be compared from one size to the next.
    fn for_strategy(strategy: Strategy, rng: &mut Rng) -> Self {
        use GraphShape::{BinaryTree, Chain, Star};
        use TreeShape::{Deep, Fixed, Random};
        match strategy {
            Strategy::Random => {
                let shapes = [
                    Fixed(Chain),
                    Fixed(Star),
                    Fixed(BinaryTree),
                    Deep,
                    Random,
                    Random,
                    Random,
                ];
                choose(rng, &shapes)
            }
            Strategy::Shaped(InputShape::Graph(shape)) => Fixed(shape),
            Strategy::Shaped(InputShape::Sorted | InputShape::AllMin) => Fixed(BinaryTree),
            Strategy::Shaped(InputShape::Reversed | InputShape::AllMax) => Deep,
            Strategy::Shaped(_) => Random,
        }
    }

    /// Returns the index of the parent of node number `index`, which must not be 0.
    fn parent_of(self, index: usize, node_count: usize, rng: &mut Rng) -> usize {
        match self {
            Self::Fixed(shape) => shape.parent_of(index as i64, node_count as i64) as usize,
            Self::Deep => rng.usize(index.saturating_sub(3)..index),
            Self::Random => rng.usize(..index),
        }
    }
}

/// Returns a tree as the parent of each node, with -1 for the root. The root is usually node 0.
pub fn build_parent_list(node_count: usize, strategy: Strategy, rng: &mut Rng) -> Vec<i64> {
    let mut nodes: Vec<usize> = (0..node_count).collect();
    // The first of `nodes` becomes the root. With 0 unshuffled nodes any node may be the root, with
    // 1 the root is node 0, and with all of them each parent has a lower number than its child.
    let unshuffled_count = match strategy {
        Strategy::Random => choose(rng, &[0, 1, 1, 1, node_count, node_count]).min(node_count),
        Strategy::Shaped(_) => node_count,
    };
    rng.shuffle(&mut nodes[unshuffled_count..]);
    let tree_shape = TreeShape::for_strategy(strategy, rng);
    let mut parents = vec![-1; node_count];
    for index in 1..node_count {
        parents[nodes[index]] = nodes[tree_shape.parent_of(index, node_count, rng)] as i64;
    }
    parents
}

/// Renumbers each node that is outside `0..node_count`, as happens after shrinking lowers the
/// number of nodes. Such a node gets a number in that range that no edge uses. If no such number is
/// left, the edges of that node are dropped.
fn renumber_into_range(edges: Vec<Edge>, node_count: i64) -> Vec<Edge> {
    let used: BTreeSet<i64> = edges.iter().flat_map(|&(from, to)| [from, to]).collect();
    let mut unused = (0..node_count).filter(|node| !used.contains(node));
    let mut new_numbers = HashMap::new();
    for &node in &used {
        if !(0..node_count).contains(&node)
            && let Some(number) = unused.next()
        {
            new_numbers.insert(node, number);
        }
    }
    let renumber = |node: i64| {
        if (0..node_count).contains(&node) {
            Some(node)
        } else {
            new_numbers.get(&node).copied()
        }
    };
    edges
        .into_iter()
        .filter_map(|(from, to)| Some((renumber(from)?, renumber(to)?)))
        .collect()
}
