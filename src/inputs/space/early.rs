//! Finds the numbers that the generator must choose before the rest of an input.
//!
//! With the constraints `k <= a.length` and `a[i] < k`, both `k` and `a.length` bound something
//! else. The generator chooses these two first, and then draws each `a[i]` below `k`.
//!
//! Such numbers are called *early variables*.
//!
//! This file uses these terms:
//!
//! - A *rule* is one comparison or property in the constraints, such as `k <= n` or `sorted(a)`.
//! - A *root* is one named value of an input, usually an argument such as `nums`.
//! - A *place* is a value or a length that a rule mentions, such as `a[i + 1]` or `a.length`.
//! - A *variable* stands for all places that share their bounds, such as `a[i]` and `a[i + 1]`.
//! - A *single* variable has only one value in an input: `n` and `a.length` are single, and `a[i]`
//!   is not.

use super::roots::argument_count;
use crate::constraints::{
    Condition, Constraints, Expr, PlaceId, Requirement, RootId, Rule, VariableId,
};
use crate::model::Type;

/// A parameter, or the length of one list, that other values depend on.
#[derive(Clone, Copy)]
pub struct EarlyVariable {
    pub id: VariableId,
    /// Whether the variable is an upper bound on a length or on the items of a list. Such a
    /// parameter usually counts something, as `n` counts nodes, so it is drawn like a length: it is
    /// small in a small input.
    pub is_count: bool,
}

/// Returns the early variables. Variables of the `late_roots` are left out, because those roots are
/// made last.
pub fn early_variables(constraints: &Constraints, late_roots: &[RootId]) -> Vec<EarlyVariable> {
    let counts: Vec<VariableId> = constraints
        .rules
        .iter()
        .flat_map(|rule| upper_bounds_on_lists(constraints, rule))
        .map(|place| constraints.places[place].variable)
        .collect();
    let mut found: Vec<EarlyVariable> = Vec::new();
    for rule in &constraints.rules {
        for place in related_places(constraints, rule) {
            let id = constraints.places[place].variable;
            let variable = &constraints.variables[id];
            let is_one_number =
                variable.is_single() && variable.is_number() && variable.ty != Type::NestedInteger;
            let is_argument = variable.root.index() < argument_count(constraints);
            let is_late = late_roots.contains(&variable.root);
            let is_already_found = found.iter().any(|early| early.id == id);
            if is_one_number && is_argument && !is_late && !is_already_found {
                found.push(EarlyVariable {
                    id,
                    is_count: counts.contains(&id),
                });
            }
        }
    }
    found
}

/// Returns the places that a rule ties to other places: those that it uses as a subscript, those
/// that it compares with each other, and the number of edges of a graph.
fn related_places(constraints: &Constraints, rule: &Rule) -> Vec<PlaceId> {
    let places = rule.places();
    let mut related: Vec<PlaceId> = places
        .iter()
        .flat_map(|&place| &constraints.places[place].subscripts)
        .flat_map(Expr::places)
        .collect();
    if places.len() > 1 {
        related.extend(places);
    }
    if let Requirement::Property(property, edges) = &rule.requirement
        && property.is_about_graphs()
    {
        related.extend(edges.indices.iter().map(|index| index.length_place));
    }
    related
}

/// Returns the places that are upper bounds on a length, or on the items of a list. For the rule
/// `a[i] < k`, that is `k`.
fn upper_bounds_on_lists(constraints: &Constraints, rule: &Rule) -> Vec<PlaceId> {
    let Some(Condition::Compare(left, relation, right)) = rule.condition() else {
        return Vec::new();
    };
    let aggregated = rule.aggregated_places();
    let is_length_or_item = |place: PlaceId| {
        let variable = constraints.variable_of(place);
        (variable.is_length || !variable.is_single()) && !aggregated.contains(&place)
    };
    let mut bounds = Vec::new();
    if relation.is_upper_bound() && left.places().any(is_length_or_item) {
        bounds.extend(right.places());
    }
    if relation.mirrored().is_upper_bound() && right.places().any(is_length_or_item) {
        bounds.extend(left.places());
    }
    bounds
}
