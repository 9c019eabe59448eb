//! The shapes of trees and graphs.
//!
//! A shape gives each edge from its index alone, so the same shape fits a graph of any size. Nodes
//! are numbered from 0, and every edge leads from a lower node to a higher one. So no shape has a
//! self-loop, a repeated edge or a directed cycle.

use super::position::ItemPosition;

/// The two nodes that an edge joins.
pub type Edge = (i64, i64);

/// A layer of one node would give a chain, which has only one path.
const MIN_LAYER_WIDTH: i64 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GraphShape {
    /// A path from the first node to the last.
    Chain,
    /// The same path, with its edges listed from the last to the first.
    ReversedChain,
    /// Every edge starts at the first node.
    Star,
    /// A chain of half the nodes, each of which also has one leaf.
    Caterpillar,
    /// A chain of half the nodes, with all other nodes as leaves at its end.
    Broom,
    /// A complete binary tree.
    BinaryTree,
    /// The edges join all pairs of as few nodes as possible.
    Dense,
    /// Each node of a layer is joined to every node of the next layer, so the number of shortest
    /// paths grows exponentially.
    Layered,
}

impl GraphShape {
    pub const ALL: [Self; 8] = [
        Self::Chain,
        Self::Star,
        Self::ReversedChain,
        Self::Caterpillar,
        Self::Broom,
        Self::BinaryTree,
        Self::Dense,
        Self::Layered,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Chain => "chain",
            Self::ReversedChain => "reversed chain",
            Self::Star => "star",
            Self::Caterpillar => "caterpillar",
            Self::Broom => "broom",
            Self::BinaryTree => "binary tree",
            Self::Dense => "dense graph",
            Self::Layered => "layered graph",
        }
    }

    /// Returns the parent of `node`, which must not be 0, in a tree of `node_count` nodes. A shape
    /// that is not a tree gives a binary tree.
    pub fn parent_of(self, node: i64, node_count: i64) -> i64 {
        match self {
            Self::Chain | Self::ReversedChain => node - 1,
            Self::Star => 0,
            // The even nodes form the chain, and each odd node is a leaf.
            Self::Caterpillar => (node - 1) / 2 * 2,
            Self::Broom => (node - 1).min(node_count / 2),
            Self::BinaryTree | Self::Dense | Self::Layered => (node - 1) / 2,
        }
    }

    /// Returns edge number `index` of a graph that has `node_count` nodes and `edge_count` edges.
    /// Returns `None` if the shape has no such edge, as a tree has none after the last node.
    pub fn edge(self, index: i64, node_count: i64, edge_count: i64) -> Option<Edge> {
        let tree_size = node_count.min(edge_count + 1);
        let (from, to) = match self {
            Self::Dense => {
                // Node `to` is joined to all lower nodes, after `to * (to - 1) / 2` earlier edges.
                // The square root finds the greatest `to` for which that count is at most `index`.
                let to = ((8 * index + 1).isqrt() + 1) / 2;
                (index - to * (to - 1) / 2, to)
            }
            Self::Layered => {
                let width = (edge_count / node_count.max(1)).max(MIN_LAYER_WIDTH);
                // Each layer has `width` nodes, so `width * width` edges lead to the next layer.
                let layer_start = index / (width * width) * width;
                let from = layer_start + index / width % width;
                (from, layer_start + width + index % width)
            }
            Self::ReversedChain => (tree_size - index - 2, tree_size - index - 1),
            _ => (self.parent_of(index + 1, tree_size), index + 1),
        };
        if from >= 0 && to < node_count {
            Some((from, to))
        } else {
            None
        }
    }

    /// Returns the node at `position` in a list that is taken to describe a tree. Each row is an
    /// edge, and each item of a flat list is the parent of the next node.
    pub(super) fn node_at(self, position: ItemPosition) -> i64 {
        let edge = position.of_row();
        let child = edge.index + 1;
        if position.is_in_row() && position.column > 0 {
            child
        } else {
            self.parent_of(child, edge.count + 1)
        }
    }
}

/// The shape of a list that holds one end of every edge. It is for two lists of numbers that may be
/// edges although no constraint says so. If the constraints do describe a graph, the generator
/// builds its edges in another way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EdgeEnd {
    pub(super) graph: GraphShape,
    /// Whether this is the end at which the edges start.
    pub(super) is_start: bool,
    /// The number of the first node in the input, usually 0 or 1.
    pub(super) first_node: i64,
    pub(super) node_count: i64,
}

impl EdgeEnd {
    /// Returns this end of the edge at `position`. When the shape has no more edges, the further
    /// edges join nodes that are far apart in it. If the edges are queries, those cost the most.
    pub(super) fn node_at(self, position: ItemPosition) -> i64 {
        let edge = position.of_row();
        let long_edge = (edge.index % self.node_count / 2, self.node_count - 1);
        let shaped_edge = self.graph.edge(edge.index, self.node_count, edge.count);
        let (from, to) = shaped_edge.unwrap_or(long_edge);
        let node = if self.is_start { from } else { to };
        self.first_node.saturating_add(node)
    }
}
