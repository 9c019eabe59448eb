//! Works out what the generator must know about each root before it makes that root's value, and
//! the order in which to make the roots.
//!
//! This file uses these terms:
//!
//! - A *root* is one named value of an input, usually an argument such as `nums`.
//! - A *place* is a value or a length that a rule mentions, such as `a[i + 1]` or `a.length`.
//! - A *format* is the `format` in problem.json, which describes the input text of a stdin/stdout
//!   problem.

use super::MAX_VALUES;
use super::arrangements::Arrangement;
use super::totals::{SharedTotal, row_length_root};
use crate::constraints::{
    Condition, Constraints, Expr, IdVec, PlaceId, Property, Relation, Requirement, RootId, Rule,
};

/// What the constraints say about one root as a whole.
pub struct RootFacts {
    /// The direction of the items, if a rule such as `a[i] < a[i + 1]` makes them increase or
    /// decrease.
    pub direction: Option<Direction>,
    /// About how many values the root may hold. It is [`MAX_VALUES`] unless a rule such as
    /// `sum(words[i].length) <= 100` allows fewer.
    pub capacity: usize,
    /// Whether the items are the lengths of another root's rows, as `k` is in the format
    /// `k_i a_{i,1} ... a_{i,k_i}`.
    pub holds_row_lengths: bool,
}

#[derive(Clone, Copy)]
pub enum Direction {
    Increasing,
    Decreasing,
}

/// Returns the facts about every root.
pub fn facts(constraints: &Constraints, totals: &[SharedTotal]) -> IdVec<RootId, RootFacts> {
    let roots = constraints.roots.ids();
    roots
        .map(|root| facts_about(constraints, totals, root))
        .collect()
}

fn facts_about(constraints: &Constraints, totals: &[SharedTotal], root: RootId) -> RootFacts {
    let rules = &constraints.rules;
    RootFacts {
        direction: rules
            .iter()
            .find_map(|rule| direction_from_rule(constraints, rule, root)),
        capacity: totals
            .iter()
            .filter(|total| total.limits(root))
            .map(|total| total.max_total(constraints, &constraints.intervals))
            .fold(MAX_VALUES, usize::min),
        holds_row_lengths: constraints
            .declared_lengths
            .iter()
            .any(|declared| row_length_root(constraints, declared) == Some(root)),
    }
}

/// Returns the number of roots that are arguments of the function, or of a class's constructor.
/// These roots come first.
pub fn argument_count(constraints: &Constraints) -> usize {
    match constraints.class() {
        Some(class) => class.constructor.params.len(),
        None => constraints.roots.len(),
    }
}

/// Returns the roots that are made after all others, because they are looked up in another root.
/// They are the `x` of `x in list` or `x not in list`, and the parameters that refer to a node of a
/// tree, such as `p` in `lowestCommonAncestor(root, p, q)`.
pub fn late_roots(constraints: &Constraints, node_params: &[RootId]) -> Vec<RootId> {
    let mut roots = node_params.to_vec();
    for place in constraints.rules.iter().filter_map(searched_for_place) {
        roots.push(constraints.places[place].root);
    }
    roots
}

/// Returns the arguments in the order in which they are made.
///
/// Sorted and arranged lists come first, because moving the items of a list could break a rule such
/// as `a[i] <= b[i]` that ties it to an earlier list. The `late_roots` come last.
pub fn argument_order(
    constraints: &Constraints,
    late_roots: &[RootId],
    arrangements: &[Arrangement],
) -> Vec<RootId> {
    let mut sorted_roots: Vec<RootId> = constraints
        .rules
        .iter()
        .filter_map(sorted_place)
        .map(|place| constraints.places[place].root)
        .collect();
    for arrangement in arrangements {
        sorted_roots.extend(&arrangement.roots);
    }
    // The rows of a list can be made only after their lengths.
    for declared in &constraints.declared_lengths {
        if sorted_roots.contains(&declared.root) {
            sorted_roots.extend(row_length_root(constraints, declared));
        }
    }
    let mut order: Vec<RootId> = (0..argument_count(constraints)).map(RootId::new).collect();
    // In the key, false sorts before true.
    order.sort_by_key(|root| (late_roots.contains(root), !sorted_roots.contains(root)));
    order
}

/// Returns the place whose values a rule requires to be in order, or `None` for any other rule.
fn sorted_place(rule: &Rule) -> Option<PlaceId> {
    match &rule.requirement {
        Requirement::Property(Property::Ascending | Property::Descending, group) => {
            group.member.as_place()
        }
        _ => None,
    }
}

/// Returns the `x` of `x in list` or `x not in list`, or `None` for any other rule.
fn searched_for_place(rule: &Rule) -> Option<PlaceId> {
    let condition = rule.condition()?;
    let may_be_search = matches!(condition, Condition::InGroup(..) | Condition::Not(_));
    if !may_be_search || condition.searched_groups().is_empty() {
        return None;
    }
    condition.operands()[0].as_place()
}

/// Returns the direction that a rule such as `a[i] < a[i + 1]` gives the items of `root`.
fn direction_from_rule(constraints: &Constraints, rule: &Rule, root: RootId) -> Option<Direction> {
    let Condition::Compare(left, relation, right) = rule.condition()? else {
        return None;
    };
    let left_offset = index_offset(constraints, left, root)?;
    let right_offset = index_offset(constraints, right, root)?;
    if left_offset == right_offset || matches!(relation, Relation::Equal | Relation::Unequal) {
        return None;
    }
    // The items increase if they compare in the same way as their indices.
    if relation.holds_for(left_offset.cmp(&right_offset)) {
        Some(Direction::Increasing)
    } else {
        Some(Direction::Decreasing)
    }
}

/// Returns the 1 of `a[i + 1]`, or the 0 of `a[i]`. Returns `None` if `expr` is not such an item
/// of `root`.
fn index_offset(constraints: &Constraints, expr: &Expr, root: RootId) -> Option<i64> {
    let place = &constraints.places[expr.as_place()?];
    if place.root != root {
        return None;
    }
    let (_, offset) = place.subscripts.first()?.as_shifted_index()?;
    Some(offset)
}
