//! A rule: one thing that a valid input must satisfy, together with the text that it came from.
//!
//! A *place* is a path into the input, such as `a[i]`. A *group* is the values that an expression takes while its
//! indices run, such as all `a[i]`.

use std::sync::Arc;

use super::expr::{Condition, Expr, LoopIndex, SumOverTests, ValueGroup};
use super::ids::PlaceId;
use super::number::Relation;
use crate::words::shorten;

/// A message quotes at most this many characters of a line of the constraints.
const MAX_QUOTED_CHARS: usize = 200;

#[derive(Debug, Clone)]
pub struct Rule {
    pub source: Arc<RuleSource>,
    /// The requirement must hold for every value of these indices.
    pub indices: Vec<LoopIndex>,
    pub requirement: Requirement,
    /// Whether the rule follows from another rule. Such a rule guides the generator, but is never checked.
    pub is_implied: bool,
}

/// The text that a rule came from. All rules of one line share it.
#[derive(Debug)]
pub struct RuleSource {
    /// The text in backticks, ready for a message.
    pub quoted: String,
    /// Whether the user wrote a JSON Schema keyword, which was translated to a line.
    pub is_keyword: bool,
}

#[derive(Debug, Clone)]
pub enum Requirement {
    /// The condition must hold.
    Condition(Condition),
    /// The values of the group must have the property.
    Property(Property, ValueGroup),
}

/// A property that the values of a group have together.
#[derive(Debug, Clone, PartialEq)]
pub enum Property {
    Unique,
    Ascending,
    Descending,
    /// The values are the nodes of a binary search tree.
    SearchTree,
    /// The values describe a tree: each is the position of its node's parent, or -1 for the tree's root.
    Parents,
    /// The values are the edges of a tree with this many nodes. An edge is a list of its two ends.
    Tree(Expr),
    /// The values are the edges of a connected graph with this many nodes.
    Connected(Expr),
    /// The values are edges. No edge is repeated, and none joins a node to itself.
    Simple,
    /// The values are directed edges that form no cycle.
    Acyclic,
}

impl Property {
    /// Returns whether the property says how many nodes a graph has, and so which numbers they can have.
    pub fn fixes_node_numbers(&self) -> bool {
        matches!(self, Self::Parents | Self::Tree(_) | Self::Connected(_))
    }

    pub fn is_about_graphs(&self) -> bool {
        !matches!(
            self,
            Self::Unique | Self::Ascending | Self::Descending | Self::SearchTree
        )
    }
}

impl Requirement {
    pub(super) fn compare(left: Expr, relation: Relation, right: Expr) -> Self {
        Self::Condition(Condition::Compare(left, relation, right))
    }
}

impl Rule {
    /// Returns `None` if the rule requires a property instead.
    pub fn condition(&self) -> Option<&Condition> {
        match &self.requirement {
            Requirement::Condition(condition) => Some(condition),
            Requirement::Property(..) => None,
        }
    }

    /// Returns every expression in the rule. The subscripts of a place do not count.
    pub fn subexpressions(&self) -> Vec<&Expr> {
        let outermost = match &self.requirement {
            Requirement::Condition(condition) => condition.operands(),
            Requirement::Property(
                Property::Tree(node_count) | Property::Connected(node_count),
                group,
            ) => {
                vec![node_count, &group.member]
            }
            Requirement::Property(_, group) => vec![&group.member],
        };
        outermost
            .into_iter()
            .flat_map(Expr::subexpressions)
            .collect()
    }

    /// Returns each place in the rule once, except those that are used only in a subscript.
    pub fn places(&self) -> Vec<PlaceId> {
        let mut places = Vec::new();
        for expr in self.subexpressions() {
            if let Expr::Place(place) = expr
                && !places.contains(place)
            {
                places.push(*place);
            }
        }
        places
    }

    /// Returns the places whose values are all read together: those in an aggregate such as `sum(a[i])`, and
    /// those in the list of an `x in list`.
    pub fn aggregated_places(&self) -> Vec<PlaceId> {
        let mut places: Vec<PlaceId> = self.aggregates().flat_map(Expr::places).collect();
        if let Some(condition) = self.condition() {
            for group in condition.searched_groups() {
                places.extend(group.member.places());
            }
        }
        places
    }

    /// Returns each [`Expr::Aggregate`] in the rule.
    pub fn aggregates(&self) -> impl Iterator<Item = &Expr> {
        self.subexpressions()
            .into_iter()
            .filter(|expr| matches!(expr, Expr::Aggregate(..)))
    }

    pub(super) fn sums_over_tests(&self) -> Vec<&SumOverTests> {
        let mut sums = Vec::new();
        for expr in self.subexpressions() {
            if let Expr::SumOverTests(sum) = expr {
                sums.push(&**sum);
            }
        }
        sums
    }
}

impl RuleSource {
    pub(super) fn from_line(line: &str) -> Self {
        Self {
            quoted: format!("`{}`", shorten(line.trim(), MAX_QUOTED_CHARS)),
            is_keyword: false,
        }
    }

    /// `text` is the keyword with its value, such as `"maximum": 5`.
    pub(super) fn from_keyword(text: &str) -> Self {
        Self {
            is_keyword: true,
            ..Self::from_line(text)
        }
    }
}
