//! Finds the numbers that other things depend on.

use itertools::Itertools;

use crate::constraints::Constraints;
use crate::constraints::{Condition, Expr, PlaceId, Requirement, RootId, Rule, VariableId};
use crate::model::Type;

/// A parameter or a length that other things depend on, and which is therefore chosen first.
#[derive(Clone, Copy)]
pub struct Single {
    pub variable: VariableId,
    /// It is a parameter that counts something, as `n` does nodes.
    pub is_size: bool,
}

/// Those of the roots that `is_early`.
pub fn singles(constraints: &Constraints, is_early: impl Fn(RootId) -> bool) -> Vec<Single> {
    let variable_of = |place: PlaceId| constraints.places[place].variable;
    let sizes = constraints
        .rules
        .iter()
        .flat_map(|rule| sizes(constraints, rule))
        .map(variable_of)
        .collect_vec();
    let is_chosen = |&variable: &VariableId| {
        let variable = &constraints.variables[variable];
        variable.is_single()
            && variable.is_number()
            && variable.ty != Type::Nested
            && is_early(variable.root)
    };
    let related = constraints
        .rules
        .iter()
        .flat_map(|rule| related(constraints, rule))
        .map(variable_of)
        .unique();
    related
        .filter(is_chosen)
        .map(|variable| Single {
            variable,
            is_size: sizes.contains(&variable),
        })
        .collect()
}

/// The places that a rule ties to others: by comparing them, as a subscript, or as a graph's number of edges.
fn related(constraints: &Constraints, rule: &Rule) -> Vec<PlaceId> {
    let places = rule.places();
    let subscripts = places
        .iter()
        .flat_map(|&place| &constraints.places[place].steps);
    let mut related = subscripts.flat_map(Expr::places).collect_vec();
    related.extend(places.iter().filter(|_| places.len() > 1));
    if let Requirement::Property(property, edges) = &rule.requirement
        && property.is_about_graphs()
    {
        related.extend(edges.over.iter().map(|index| index.length));
    }
    related
}

/// The places that a rule makes an upper bound of a length, or of a list's items.
fn sizes(constraints: &Constraints, rule: &Rule) -> Vec<PlaceId> {
    let Some(Condition::Compare(left, relation, right)) = rule.condition() else {
        return Vec::new();
    };
    let gathered = rule.aggregated_places();
    let is_of_list = |place: PlaceId| {
        let variable = constraints.variable_at(place);
        (variable.is_length || !variable.is_single()) && !gathered.contains(&place)
    };
    let mut sizes = Vec::new();
    for (smaller, relation, larger) in
        [(left, *relation, right), (right, relation.mirrored(), left)]
    {
        if relation.is_upper_bound() && smaller.places().any(is_of_list) {
            sizes.extend(larger.places());
        }
    }
    sizes
}
