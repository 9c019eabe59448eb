//! The table of node types: trees, linked lists and graphs.
//!
//! Each row of [`NODE_TYPES`] lists a type's links, and says how a case writes a value of that type.
//! The node classes in every language are generated from these rows, so a new node type needs no other
//! code.

use std::ops::Range;

/// LeetCode's code uses this one name for every node type except `TreeNode` and `ListNode`.
pub const GENERIC_NODE_NAME: &str = "Node";

/// A kind of node. Every node has a field `val`, and links to other nodes of the same type.
#[derive(Debug, PartialEq, Eq)]
pub struct NodeType {
    /// The name in `problem.json` and in source code.
    pub name: &'static str,
    /// What a message calls a value of this type, such as "a tree".
    pub noun: &'static str,
    /// The links are in the order of the constructor's parameters. The forward links must be next
    /// to each other.
    pub links: &'static [LinkField],
    pub notation: Notation,
}

/// A field of a node that points to other nodes.
#[derive(Debug, PartialEq, Eq)]
pub struct LinkField {
    pub name: &'static str,
    pub kind: LinkKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkKind {
    /// The link points to a child or to the next node, as `left` and `next` do. It may be null.
    Forward,
    /// The field is a list of forward links, as `children` is.
    ForwardList,
    /// The link reverses a forward link, as `parent` and `prev` do.
    Backward,
    /// The link can point to any node, as `random` does. The type's `Notation` says how a case gives
    /// the target.
    Cross,
}

/// How a case writes nodes as a JSON list. We call each item of that list a *slot*.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// The values level by level, as in `[1,null,2]`. A null stands for a missing child, and also
    /// ends each list of children.
    LevelOrder,
    /// The values of a circular list, once around from its head.
    Ring,
    /// A tree whose cross links join the nodes of each level. Each level ends with `"#"`, as in
    /// `[1,"#",2,3,"#"]`. A tree with no cross links yet is written in plain level order.
    Levels,
    /// A `[val, position]` pair for each node of a list. The position is the index of the node that the
    /// cross link points to.
    Pairs,
    /// A list in which one node has a child list, which may have a child list in turn. Each child
    /// list follows its parent list after one null, plus one null for each node before its parent. In
    /// `[1,2,3,null,null,7]`, 7 is the child of 2.
    Multilevel,
    /// The neighbours of each node of a graph. The nodes have the values 1, 2, 3 and so on.
    Adjacency,
    /// An `[isLeaf, val]` pair for each node of a quad tree, in level order.
    Quadrants,
}

const fn forward(name: &'static str) -> LinkField {
    LinkField {
        name,
        kind: LinkKind::Forward,
    }
}

const fn forward_list(name: &'static str) -> LinkField {
    LinkField {
        name,
        kind: LinkKind::ForwardList,
    }
}

const fn backward(name: &'static str) -> LinkField {
    LinkField {
        name,
        kind: LinkKind::Backward,
    }
}

const fn cross(name: &'static str) -> LinkField {
    LinkField {
        name,
        kind: LinkKind::Cross,
    }
}

const fn row(
    name: &'static str,
    noun: &'static str,
    links: &'static [LinkField],
    notation: Notation,
) -> NodeType {
    NodeType {
        name,
        noun,
        links,
        notation,
    }
}

/// How many rows at the start of the table are the standard types, `TreeNode` and `ListNode`.
const STANDARD_ROWS: usize = 2;

/// The order of the rows matters: if a solution's `Node` class has the fields of several rows,
/// `verdikt new` picks the first.
#[rustfmt::skip]
pub static NODE_TYPES: &[NodeType] = {
    use Notation::*;
    &[
        row("TreeNode", "a tree", &[forward("left"), forward("right")], LevelOrder),
        row("ListNode", "a linked list", &[forward("next")], LevelOrder),
        row("NaryNode", "an n-ary tree", &[forward_list("children")], LevelOrder),
        row("GraphNode", "a graph", &[forward_list("neighbors")], Adjacency),
        row("RandomListNode", "a linked list", &[forward("next"), cross("random")], Pairs),
        row("NextTreeNode", "a tree", &[forward("left"), forward("right"), cross("next")], Levels),
        row("ParentTreeNode", "a tree",
            &[forward("left"), forward("right"), backward("parent")], LevelOrder),
        row("DoublyListNode", "a doubly linked list",
            &[backward("prev"), forward("next")], LevelOrder),
        row("MultilevelListNode", "a multilevel list",
            &[backward("prev"), forward("next"), cross("child")], Multilevel),
        row("QuadNode", "a quad tree",
            &[forward("topLeft"), forward("topRight"), forward("bottomLeft"), forward("bottomRight")],
            Quadrants),
        row("CircularDoublyListNode", "a doubly linked list",
            &[backward("left"), forward("right")], Ring),
        row("CircularListNode", "a linked list", &[forward("next")], Ring),
        // The tests use this made-up type to show that a row is all that a type needs.
        #[cfg(test)]
        row("Bush", "a bush", &[forward_list("twigs"), forward("graft")], LevelOrder),
    ]
};

impl LinkField {
    pub fn is_list(&self) -> bool {
        self.kind == LinkKind::ForwardList
    }

    fn is_forward(&self) -> bool {
        matches!(self.kind, LinkKind::Forward | LinkKind::ForwardList)
    }
}

impl NodeType {
    /// Returns the type's index in [`NODE_TYPES`]. A solution's process knows the type by this number.
    pub fn index(&self) -> usize {
        NODE_TYPES
            .iter()
            .position(|other| other.name == self.name)
            .expect("every node type is in the table")
    }

    /// Returns true for `TreeNode` and `ListNode`, which LeetCode gives to every solution.
    pub fn is_standard(&self) -> bool {
        self.index() < STANDARD_ROWS
    }

    /// Returns whether a node holds booleans, as a quad tree's does, and not one integer.
    pub fn has_boolean_values(&self) -> bool {
        self.notation == Notation::Quadrants
    }

    /// Returns the names of the fields that are not links.
    pub fn value_fields(&self) -> &'static [&'static str] {
        if self.has_boolean_values() {
            &["val", "isLeaf"]
        } else {
            &["val"]
        }
    }

    /// Returns the indices of the forward links in `links`.
    pub fn forward_links(&self) -> Range<usize> {
        let first = self
            .links
            .iter()
            .position(LinkField::is_forward)
            .unwrap_or(0);
        let count = self.links.iter().filter(|link| link.is_forward()).count();
        first..first + count
    }

    /// Returns the index of the first link of this kind, if the type has one.
    pub fn find_link(&self, kind: LinkKind) -> Option<usize> {
        self.links.iter().position(|link| link.kind == kind)
    }

    /// Returns whether this is a binary tree. Its left and right links have the indices 0 and 1.
    pub fn is_binary(&self) -> bool {
        self.forward_links() == (0..2) && !self.links[0].is_list() && !self.links[1].is_list()
    }

    /// Returns whether this is a plain linked list, which a case writes as just its values.
    pub fn is_plain_linked_list(&self) -> bool {
        let has_one_successor =
            matches!(&self.links[self.forward_links()], [only] if !only.is_list());
        has_one_successor && matches!(self.notation, Notation::LevelOrder | Notation::Ring)
    }

    /// Returns whether a case writes each node as a single number, as in `[1,null,2]`, and not as a
    /// list, as in `[[7,null],[13,0]]`.
    pub fn is_flat(&self) -> bool {
        !matches!(
            self.notation,
            Notation::Pairs | Notation::Adjacency | Notation::Quadrants
        )
    }
}
