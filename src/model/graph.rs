//! A tree, a linked list or a graph with explicit links.
//!
//! A case stores such a value as a flat JSON list. `notation/` converts between that list and a
//! [`Graph`]. A node is an index into `Graph::values`, and a link is an index into the `links` of the
//! node type: in a `TreeNode`, link 0 is `left` and link 1 is `right`.

use super::nodes::LinkKind;
use super::{NodeType, Value};

/// The root of a tree, or the head of a list, is node 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Graph {
    pub ty: &'static NodeType,
    /// The value of each node. For a quad tree, each is the pair `[isLeaf, val]`.
    pub values: Vec<Value>,
    /// There is one entry for each link of the node type.
    links: Vec<LinkTargets>,
}

/// Where one link points, for each node. A link such as `left` is `Single`, which needs no allocation
/// for each node. A link such as `children` is a `List`.
#[derive(Debug, Clone, PartialEq)]
enum LinkTargets {
    Single(Vec<Option<u32>>),
    List(Vec<Vec<u32>>),
}

impl Graph {
    /// Creates a node for each value, with no links yet.
    pub fn unlinked(ty: &'static NodeType, values: Vec<Value>) -> Self {
        let mut links = Vec::with_capacity(ty.links.len());
        for link in ty.links {
            if link.is_list() {
                links.push(LinkTargets::List(vec![Vec::new(); values.len()]));
            } else {
                links.push(LinkTargets::Single(vec![None; values.len()]));
            }
        }
        Self { ty, values, links }
    }

    /// Returns the nodes that one link of `node` points to. A null link points to none.
    pub fn targets(&self, node: usize, link: usize) -> &[u32] {
        match &self.links[link] {
            LinkTargets::Single(targets) => targets[node].as_slice(),
            LinkTargets::List(targets) => &targets[node],
        }
    }

    /// Returns the node that a single link points to, or `None` if the link is null.
    pub fn target(&self, node: usize, link: usize) -> Option<usize> {
        let target = self.targets(node, link).first()?;
        Some(*target as usize)
    }

    /// Returns the targets of all the forward links of `node`, such as `left`, `right` and `next`.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        self.ty
            .forward_links()
            .flat_map(move |link| self.targets(node, link))
            .map(|&child| child as usize)
    }

    /// Points one link of `node` at `target`. If the link is a list, `target` is appended to it.
    pub fn link(&mut self, node: usize, link: usize, target: usize) {
        match &mut self.links[link] {
            LinkTargets::Single(targets) => targets[node] = Some(target as u32),
            LinkTargets::List(targets) => targets[node].push(target as u32),
        }
    }

    /// Sets a forward link, and also the matching backward link (`parent` or `prev`) if the node type
    /// has one.
    pub fn attach(&mut self, node: usize, link: usize, target: usize) {
        self.link(node, link, target);
        if let Some(backward) = self.ty.find_link(LinkKind::Backward) {
            self.link(target, backward, node);
        }
    }

    /// Returns a binary tree's nodes from left to right. The nodes of any other type come in the
    /// order in which a case writes them.
    pub fn in_order(&self) -> Vec<usize> {
        const LEFT: usize = 0;
        const RIGHT: usize = 1;
        if !self.ty.is_binary() || self.values.is_empty() {
            return (0..self.values.len()).collect();
        }
        // The walk keeps its own stack, because a tree can be too deep for recursion.
        let mut order = Vec::new();
        let mut ancestors = Vec::new();
        let mut next = Some(0);
        loop {
            while let Some(node) = next {
                ancestors.push(node);
                next = self.target(node, LEFT);
            }
            let Some(node) = ancestors.pop() else {
                return order;
            };
            order.push(node);
            next = self.target(node, RIGHT);
        }
    }

    /// Returns the `val` field of a node. For a quad tree, that is the second half of its pair.
    pub fn val(&self, node: usize) -> Value {
        let value = &self.values[node];
        value.items().last().unwrap_or(value).clone()
    }
}
