//! The linked types, each a description. Every language's class and every driver works from these rows.

use std::ops::Range;

/// What LeetCode's code calls every node type but its tree and its list.
pub const ANY_NODE: &str = "Node";

/// A node has a `val`, and links to nodes of its own type.
#[derive(Debug, PartialEq, Eq)]
pub struct NodeType {
    /// In `problem.json`, and in source code.
    pub name: &'static str,
    /// What a message calls one.
    pub noun: &'static str,
    /// In the order of its constructor's parameters, with those that lead onward side by side.
    pub links: &'static [Field],
    pub notation: Notation,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Field {
    pub name: &'static str,
    pub leads: Leads,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Leads {
    /// To a child or a successor, or nowhere.
    Onward,
    /// It is a list of such links.
    OnwardToMany,
    /// To the node that leads onward to this one.
    Back,
    /// Wherever its notation says.
    Aside,
}

/// How a case writes the nodes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// Along the links that lead onward, with a null for a missing child and after each list of children.
    LevelOrder,
    /// The values once around, from the first.
    Ring,
    /// In level order; or, once a link leads aside, each level along those links and then `"#"`.
    Levels,
    /// `[val, position]` for each node of a list, with the position that it leads aside to.
    Pairs,
    /// Each list, a null, and a further null for each node before the one that leads aside to the next list.
    Storeys,
    /// The neighbours of the nodes whose values are 1, 2 and so on.
    Adjacency,
    /// `[isLeaf, val]` for each node, in level order.
    Quadrants,
}

const fn onward(name: &'static str) -> Field {
    Field {
        name,
        leads: Leads::Onward,
    }
}

const fn many(name: &'static str) -> Field {
    Field {
        name,
        leads: Leads::OnwardToMany,
    }
}

const fn back(name: &'static str) -> Field {
    Field {
        name,
        leads: Leads::Back,
    }
}

const fn aside(name: &'static str) -> Field {
    Field {
        name,
        leads: Leads::Aside,
    }
}

/// Of rows with the same fields, a `Node` in code is taken for the first.
#[rustfmt::skip]
pub static NODE_TYPES: &[NodeType] = {
    use Notation::*;
    const fn row(name: &'static str, noun: &'static str, links: &'static [Field], notation: Notation) -> NodeType {
        NodeType { name, noun, links, notation }
    }
    &[
        row("TreeNode", "a tree", &[onward("left"), onward("right")], LevelOrder),
        row("ListNode", "a linked list", &[onward("next")], LevelOrder),
        row("NaryNode", "an n-ary tree", &[many("children")], LevelOrder),
        row("GraphNode", "a graph", &[many("neighbors")], Adjacency),
        row("RandomListNode", "a linked list", &[onward("next"), aside("random")], Pairs),
        row("NextTreeNode", "a tree", &[onward("left"), onward("right"), aside("next")], Levels),
        row("ParentTreeNode", "a tree", &[onward("left"), onward("right"), back("parent")], LevelOrder),
        row("DoublyListNode", "a doubly linked list", &[back("prev"), onward("next")], LevelOrder),
        row("MultilevelListNode", "a multilevel list", &[back("prev"), onward("next"), aside("child")], Storeys),
        row("QuadNode", "a quad tree",
            &[onward("topLeft"), onward("topRight"), onward("bottomLeft"), onward("bottomRight")], Quadrants),
        row("CircularDoublyListNode", "a doubly linked list", &[back("left"), onward("right")], Ring),
        row("CircularListNode", "a linked list", &[onward("next")], Ring),
        #[cfg(test)]
        row("Bush", "a bush", &[many("twigs"), onward("graft")], LevelOrder),
    ]
};

impl Field {
    pub fn is_list(&self) -> bool {
        self.leads == Leads::OnwardToMany
    }

    fn is_onward(&self) -> bool {
        matches!(self.leads, Leads::Onward | Leads::OnwardToMany)
    }
}

impl NodeType {
    /// Its position in the table, by which the drivers know it.
    pub fn row(&self) -> usize {
        NODE_TYPES
            .iter()
            .take_while(|other| other.name != self.name)
            .count()
    }

    /// LeetCode gives it to every solution, under its own name.
    pub fn is_usual(&self) -> bool {
        self.row() < 2
    }

    /// Whether its values are booleans, and not an integer.
    pub fn has_flags(&self) -> bool {
        self.notation == Notation::Quadrants
    }

    /// The fields that are not links.
    pub fn values(&self) -> &'static [&'static str] {
        if self.has_flags() {
            &["val", "isLeaf"]
        } else {
            &["val"]
        }
    }

    /// The positions of the links that lead onward.
    pub fn onward(&self) -> Range<usize> {
        let start = self
            .links
            .iter()
            .take_while(|link| !link.is_onward())
            .count();
        start..start + self.links.iter().filter(|link| link.is_onward()).count()
    }

    pub fn link_that(&self, leads: Leads) -> Option<usize> {
        self.links.iter().position(|link| link.leads == leads)
    }

    pub fn is_binary(&self) -> bool {
        matches!(self.links, [left, right, ..] if left.leads == Leads::Onward && right.leads == Leads::Onward)
            && self.onward().len() == 2
    }

    /// Whether one node follows another, so that it is written as just the list of its values.
    pub fn is_chain(&self) -> bool {
        matches!(self.notation, Notation::LevelOrder | Notation::Ring)
            && matches!(&self.links[self.onward()], [only] if !only.is_list())
    }

    /// Whether a node is written as its value, and not as a list.
    pub fn is_flat(&self) -> bool {
        !matches!(
            self.notation,
            Notation::Pairs | Notation::Adjacency | Notation::Quadrants
        )
    }
}
