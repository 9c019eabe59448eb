//! Derives other rules from a rule: a faster rule with the same meaning, and the rules that it implies.
//!
//! A *place* is a path into the input, such as `a[i]`, and its *root* is the name that it starts with. A *group* is
//! all the values that a place takes while its indices run.

use super::Constraints;
use super::expr::{Condition, Expr, ValueGroup};
use super::ids::{IndexId, PlaceId};
use super::number::{Operator, Relation};
use super::places::InputPlace;
use super::rule::{Property, Requirement, Rule};
use crate::model::{Pattern, Type};

impl Constraints {
    /// Rewrites a condition that would take quadratic time to check, because it compares all pairs of items.
    /// Returns `None` if the condition is not one of these:
    ///
    /// | Condition | Rewritten |
    /// |---|---|
    /// | `a[i] != a[j]` | `unique(a)` |
    /// | `a[i] != b[j]` | `a[i] not in b` |
    /// | `a[i] < b[j]`, and the other relations | `a[i] < min(b)` |
    /// | `i not in a[i]` | `a[i][j] != i`, which the generator can meet as it chooses each item |
    pub(super) fn rewrite_without_pairs(&mut self, condition: &Condition) -> Option<Requirement> {
        match condition {
            Condition::Compare(left, relation, right) => {
                self.rewrite_comparison(left, *relation, right)
            }
            Condition::Not(inner) => match &**inner {
                Condition::InGroup(index @ Expr::Index(_), group) => Some(Requirement::compare(
                    group.member.clone(),
                    Relation::Unequal,
                    index.clone(),
                )),
                _ => None,
            },
            _ => None,
        }
    }

    fn rewrite_comparison(
        &mut self,
        left: &Expr,
        relation: Relation,
        right: &Expr,
    ) -> Option<Requirement> {
        let left_places = self.places_of_tuple(left)?;
        let right_places = self.places_of_tuple(right)?;
        let left_indices = self.free_indices(left);
        let right_indices = self.free_indices(right);
        let mut shared_indices = left_indices.clone();
        shared_indices.retain(|index| right_indices.contains(index));

        // There are pairs to try only if each side has an index that the other side lacks.
        if left_indices.len() == shared_indices.len() || right_indices.len() == shared_indices.len()
        {
            return None;
        }
        if left_places[0].root != right_places[0].root {
            return self.compare_with_group(left, relation, right, &shared_indices);
        }
        if relation == Relation::Unequal && differ_only_in_indices(&left_places, &right_places) {
            let group = self.make_group(left.clone(), &shared_indices);
            return Some(Requirement::Property(Property::Unique, group));
        }
        None
    }

    /// Returns the places of an expression that is one place, or a list of places such as `[u, v]`.
    fn places_of_tuple(&self, expr: &Expr) -> Option<Vec<&InputPlace>> {
        let fields = match expr {
            Expr::List(fields) => fields,
            _ => std::slice::from_ref(expr),
        };
        fields
            .iter()
            .map(|field| Some(&self.places[field.as_place()?]))
            .collect()
    }

    /// Compares `left` with all values of `right` at once, through a search or through their minimum or maximum.
    fn compare_with_group(
        &mut self,
        left: &Expr,
        relation: Relation,
        right: &Expr,
        shared_indices: &[IndexId],
    ) -> Option<Requirement> {
        let is_number = right
            .as_place()
            .is_some_and(|place| self.variable_of(place).is_number());
        let group = self.make_group(right.clone(), shared_indices);
        let condition = match relation {
            Relation::Unequal => {
                Condition::Not(Box::new(Condition::InGroup(left.clone(), Box::new(group))))
            }
            _ if !is_number => return None,
            Relation::Less | Relation::AtMost => {
                compare_with_aggregate(left, relation, Operator::Min, &group)
            }
            Relation::Greater | Relation::AtLeast => {
                compare_with_aggregate(left, relation, Operator::Max, &group)
            }
            // A number equals all values of a group if it equals both the minimum and the maximum.
            Relation::Equal => Condition::All(vec![
                compare_with_aggregate(left, relation, Operator::Min, &group),
                compare_with_aggregate(left, relation, Operator::Max, &group),
            ]),
        };
        Some(Requirement::Condition(condition))
    }

    /// Returns the simpler requirements that follow from a rule, which the generator can use directly.
    pub(super) fn implied_requirements(&mut self, rule: &Rule) -> Vec<Requirement> {
        match &rule.requirement {
            Requirement::Condition(Condition::Matches(Expr::Place(text), pattern))
                if self.variable_of(*text).ty == Type::String =>
            {
                length_bounds(self.length_place(*text), pattern)
            }
            Requirement::Property(Property::Tree(node_count), edges) => {
                edge_count_bound(edges, Relation::Equal, node_count)
            }
            Requirement::Property(Property::Connected(node_count), edges) => {
                edge_count_bound(edges, Relation::AtLeast, node_count)
            }
            // The generator chooses the values of a binary tree from left to right, and links the nodes
            // afterwards. So a search tree needs values that are unique and ascending.
            Requirement::Property(Property::SearchTree, nodes) => vec![
                Requirement::Property(Property::Unique, nodes.clone()),
                Requirement::Property(Property::Ascending, nodes.clone()),
            ],
            Requirement::Condition(condition) => self.bounds_through_formulas(condition),
            Requirement::Property(..) => Vec::new(),
        }
    }

    /// Derives bounds from a new comparison and the earlier ones that have the same formula. For
    /// example, `k <= n * m` and `n * m <= 100` give `k <= 100`. The intervals of `n` and `m` alone
    /// would allow a much larger `k`.
    fn bounds_through_formulas(&self, new: &Condition) -> Vec<Requirement> {
        let mut bounds = Vec::new();
        for earlier in self.rules.iter().filter_map(Rule::condition) {
            bounds.extend(self.bound_through_formula(new, earlier));
            bounds.extend(self.bound_through_formula(earlier, new));
        }
        bounds
    }

    /// Returns `k <= 100` if `inner` is like `k <= n * m`, and `outer` is like `n * m <= 100`.
    fn bound_through_formula(&self, inner: &Condition, outer: &Condition) -> Option<Requirement> {
        let Condition::Compare(left, _, right) = inner else {
            return None;
        };
        let ((value @ Expr::Place(_), formula @ Expr::Arithmetic(..))
        | (formula @ Expr::Arithmetic(..), value @ Expr::Place(_))) = (left, right)
        else {
            return None;
        };
        let (outer_relation, limit @ Expr::Number(_)) = outer.comparison_of(formula)? else {
            return None;
        };
        let (inner_relation, _) = inner.comparison_of(value)?;
        let is_one_number = formula
            .places()
            .all(|place| self.variable_of(place).is_single());
        if is_one_number && inner_relation.is_upper_bound() && outer_relation.is_upper_bound() {
            let is_strict = inner_relation == Relation::Less || outer_relation == Relation::Less;
            let relation = if is_strict {
                Relation::Less
            } else {
                Relation::AtMost
            };
            return Some(Requirement::compare(value.clone(), relation, limit.clone()));
        }
        None
    }
}

/// Returns whether two tuples of places become equal if their indices are renamed.
fn differ_only_in_indices(lefts: &[&InputPlace], rights: &[&InputPlace]) -> bool {
    if lefts.len() != rights.len() {
        return false;
    }
    for (left, right) in lefts.iter().zip(rights) {
        if left.variable != right.variable {
            return false;
        }
        for (left, right) in left.subscripts.iter().zip(&right.subscripts) {
            let are_indices = matches!((left, right), (Expr::Index(_), Expr::Index(_)));
            if left != right && !are_indices {
                return false;
            }
        }
    }
    true
}

fn compare_with_aggregate(
    left: &Expr,
    relation: Relation,
    operator: Operator,
    group: &ValueGroup,
) -> Condition {
    Condition::Compare(
        left.clone(),
        relation,
        Expr::Aggregate(operator, Box::new(group.clone())),
    )
}

/// Returns the bounds that a pattern puts on the length of a string.
fn length_bounds(length: PlaceId, pattern: &Pattern) -> Vec<Requirement> {
    let (min_length, max_length) = pattern.lengths();
    let mut bounds = Vec::new();
    for (relation, limit) in [
        (Relation::AtLeast, min_length),
        (Relation::AtMost, max_length),
    ] {
        // A pattern without a maximum length gives `usize::MAX`, which is skipped here.
        if let Ok(limit) = i64::try_from(limit) {
            bounds.push(Requirement::compare(
                Expr::Place(length),
                relation,
                Expr::integer(limit),
            ));
        }
    }
    bounds
}

/// Returns the requirement `edges.length relation node_count - 1`, if the edges are the items of one list.
fn edge_count_bound(edges: &ValueGroup, relation: Relation, node_count: &Expr) -> Vec<Requirement> {
    let [index] = &edges.indices[..] else {
        return Vec::new();
    };
    let limit = Expr::arithmetic(Operator::Subtract, node_count.clone(), Expr::integer(1));
    vec![Requirement::compare(
        Expr::Place(index.length_place),
        relation,
        limit,
    )]
}
