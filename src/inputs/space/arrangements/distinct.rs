//! Finds the lists whose rows must all differ, and counts how many different rows there are.
//!
//! A *row* here is one or a few whole numbers at the same position, which are its *fields*. The
//! rules `unique(a)`, `unique(u, v)`, `unique(edges)` and `simple(u, v)` all make rows differ.

use super::is_free_series;
use crate::constraints::{
    Condition, Constraints, Expr, PlaceId, Property, Relation, Requirement, Rule, RuleId,
    ValueGroup, Variable, VariableId,
};
use crate::model::Type;

/// Rows with more fields than this are seldom repeated by chance.
pub const MAX_FIELDS: usize = 4;

/// A list whose rows must all differ.
pub struct DistinctRows {
    pub rule: RuleId,
    /// The variable for the length of the innermost list that holds the rows.
    pub length: VariableId,
    pub fields: Vec<Variable>,
    pub comparison: Option<FieldComparison>,
    /// Whether the rule applies to each of several lists on its own, as `unique(grid[i])` does.
    pub is_per_list: bool,
    /// Whether the first two fields are the ends of an edge that may not occur in both directions,
    /// nor join a node to itself.
    is_undirected: bool,
}

/// A rule that compares two fields of each row, such as `u < v` or `u != v`.
#[derive(Clone, Copy)]
pub struct FieldComparison {
    rule: RuleId,
    pub left: usize,
    pub relation: Relation,
    pub right: usize,
}

impl DistinctRows {
    pub fn from_rule(constraints: &Constraints, id: RuleId) -> Option<Self> {
        let rule = &constraints.rules[id];
        let Requirement::Property(property @ (Property::Unique | Property::Simple), group) =
            &rule.requirement
        else {
            return None;
        };
        let length = constraints.places[group.indices.last()?.length_place].variable;
        let fields = fields_of(constraints, group)?;
        let index_count = rule.indices.len() + group.indices.len();
        let is_usable = |field: &Variable| {
            let indices = field.path.iter().filter(|index| index.is_none());
            indices.count() == index_count && is_free_series(constraints, field)
        };
        let is_per_list = !rule.indices.is_empty();
        let has_usable_indices = !is_per_list || runs_along_last_index(constraints, group);
        if !has_usable_indices
            || !fields.iter().all(is_usable)
            || !(1..=MAX_FIELDS).contains(&fields.len())
        {
            return None;
        }
        let is_acyclic =
            graph_properties(constraints, length).any(|other| *other == Property::Acyclic);
        Some(Self {
            rule: id,
            length,
            comparison: find_comparison(constraints, &fields),
            is_per_list,
            is_undirected: *property == Property::Simple || (is_acyclic && fields.len() == 2),
            fields,
        })
    }

    /// Returns the rules that hold once the rows are arranged. A problem may say twice that they
    /// differ, as with `unique(p)` and `permutation(p, 1, n)`.
    pub fn rules(&self, constraints: &Constraints) -> Vec<RuleId> {
        let says_the_same = |&rule: &RuleId| {
            Self::from_rule(constraints, rule).is_some_and(|other| {
                other.fields == self.fields && other.is_per_list == self.is_per_list
            })
        };
        let mut rules: Vec<RuleId> = constraints.rules.ids().filter(says_the_same).collect();
        rules.extend(self.comparison.map(|comparison| comparison.rule));
        rules
    }

    /// Returns whether repeated rows may simply be replaced. If not, the generator checks each
    /// value as it draws it.
    pub fn can_be_arranged(&self, constraints: &Constraints) -> bool {
        if graph_properties(constraints, self.length).next().is_some() {
            return false;
        }
        let mut rules = constraints.rules.iter();
        match &self.fields[..] {
            // With one field, checking each value as it is drawn works well too. So repeats are
            // replaced only if no other rule would reject most replacements.
            [field] => rules.all(|rule| accepts_most_numbers(constraints, rule, field)),
            // Sorting one field afterwards would pair it with other fields.
            fields => !rules.any(|rule| sorts_a_field(constraints, rule, fields)),
        }
    }

    /// Returns how many different rows there are. `bounds` has the minimum and the maximum of each
    /// field.
    pub fn max_length(&self, bounds: &[(i64, i64)]) -> usize {
        let mut widths: Vec<u128> = bounds.iter().map(|&range| width(range)).collect();
        if let Some(FieldComparison {
            left,
            relation,
            right,
            ..
        }) = self.comparison
        {
            // The two compared fields are counted together, so only one of them adds a factor.
            widths[left] = count_pairs(bounds[left], relation, bounds[right]);
            widths[right] = 1;
        }
        let mut count = widths.into_iter().fold(1, u128::saturating_mul);
        if self.is_undirected {
            let nodes = (bounds[0].0.min(bounds[1].0), bounds[0].1.max(bounds[1].1));
            count = count.min(count_pairs(nodes, Relation::Less, nodes));
        }
        usize::try_from(count).unwrap_or(usize::MAX)
    }
}

/// Returns whether the values of a group are those of one innermost list. They are not if the group
/// is a column of a grid.
fn runs_along_last_index(constraints: &Constraints, group: &ValueGroup) -> bool {
    let [index] = &group.indices[..] else {
        return false;
    };
    group.member.places().all(|place| {
        let mut subscripts = constraints.places[place].subscripts.iter();
        subscripts.rfind(|subscript| matches!(subscript, Expr::Index(_)))
            == Some(&Expr::Index(index.id))
    })
}

/// Returns whether a rule accepts nearly every number within the bounds of `field`. That is so for
/// a bound, for `!=`, and for a rule that only searches the list or does not mention it.
fn accepts_most_numbers(constraints: &Constraints, rule: &Rule, field: &Variable) -> bool {
    let Some(condition) = rule.condition() else {
        return true;
    };
    let overlaps = |variable: &Variable| variable.includes(field) || field.includes(variable);
    let is_single = |place| constraints.variable_of(place).is_single();
    let mut places = rule.places().into_iter();
    let Some(place) = places.find(|&place| overlaps(constraints.variable_of(place))) else {
        return true;
    };
    match (condition, condition.comparison_of(&Expr::Place(place))) {
        (_, Some((Relation::Unequal, _))) => true,
        (_, Some((_, bound))) => constraints.is_uniform(rule) && bound.places().all(is_single),
        (Condition::InGroup(searched, _), None) => searched.as_place() != Some(place),
        (_, None) => false,
    }
}

fn sorts_a_field(constraints: &Constraints, rule: &Rule, fields: &[Variable]) -> bool {
    let Requirement::Property(Property::Ascending | Property::Descending, group) =
        &rule.requirement
    else {
        return false;
    };
    let mut roots = group
        .member
        .places()
        .map(|place| constraints.places[place].root);
    roots.any(|root| fields.iter().any(|field| field.root == root))
}

/// Returns the fields of `unique(a)` or `unique(u, v)`, or those of `unique(rows)` if all rows have
/// one length.
fn fields_of(constraints: &Constraints, group: &ValueGroup) -> Option<Vec<Variable>> {
    let field = |expr: &Expr| Some(variable_at_plain_index(constraints, expr.as_place()?)?.clone());
    if let Expr::List(fields) = &group.member {
        return fields.iter().map(field).collect();
    }
    let row = field(&group.member)?;
    if !matches!(row.ty, Type::List(_)) {
        return Some(vec![row]);
    }
    let row_length = Variable {
        is_length: true,
        ..row.clone()
    };
    let row_length = constraints.id_of(&row_length)?;
    let (_, field_count) = constraints.intervals[row_length].to_lengths();
    if constraints.intervals[row_length].as_number().is_none() || field_count > MAX_FIELDS {
        return None;
    }
    let ty = row.ty.element()?;
    let fields = (0..field_count).map(|position| Variable {
        path: [&row.path[..], &[Some(position)]].concat(),
        ty: ty.clone(),
        ..row.clone()
    });
    Some(fields.collect())
}

/// Returns the variable of a place such as `e[i][0]`, or `None` for one such as `e[i + 1][0]`.
fn variable_at_plain_index(constraints: &Constraints, place: PlaceId) -> Option<&Variable> {
    let mut subscripts = constraints.places[place].subscripts.iter();
    if subscripts.all(|subscript| matches!(subscript, Expr::Index(_) | Expr::Number(_))) {
        Some(constraints.variable_of(place))
    } else {
        None
    }
}

/// Returns the first rule that compares two fields of the same row.
fn find_comparison(constraints: &Constraints, fields: &[Variable]) -> Option<FieldComparison> {
    let field_of = |expr: &Expr| {
        let variable = variable_at_plain_index(constraints, expr.as_place()?)?;
        fields.iter().position(|field| field == variable)
    };
    for (id, rule) in constraints.rules.iter_with_ids() {
        if let Some(Condition::Compare(left, relation, right)) = rule.condition()
            && rule.indices.len() == 1
            && *relation != Relation::Equal
            && let (Some(left), Some(right)) = (field_of(left), field_of(right))
            && left != right
        {
            return Some(FieldComparison {
                rule: id,
                left,
                relation: *relation,
                right,
            });
        }
    }
    None
}

/// Returns the properties of the graph whose number of edges is the variable `length`.
fn graph_properties(
    constraints: &Constraints,
    length: VariableId,
) -> impl Iterator<Item = &Property> {
    constraints.rules.iter().filter_map(move |rule| {
        let Requirement::Property(property, edges) = &rule.requirement else {
            return None;
        };
        let mut lengths = edges.indices.iter().map(|index| index.length_place);
        if property.is_about_graphs()
            && lengths.any(|place| constraints.places[place].variable == length)
        {
            Some(property)
        } else {
            None
        }
    })
}

/// Returns how many whole numbers there are from `min` to `max`.
fn width((min, max): (i64, i64)) -> u128 {
    if min <= max {
        u128::from(max.abs_diff(min)) + 1
    } else {
        0
    }
}

/// Counts the pairs of one number from each range for which `left relation right` holds.
fn count_pairs(left: (i64, i64), relation: Relation, right: (i64, i64)) -> u128 {
    let common = (left.0.max(right.0), left.1.min(right.1));
    let equal = width(common);
    match relation {
        Relation::Equal => equal,
        Relation::Unequal => width(left).saturating_mul(width(right)) - equal,
        Relation::Greater | Relation::AtLeast => count_pairs(right, relation.mirrored(), left),
        Relation::AtMost => count_pairs(left, Relation::Less, right).saturating_add(equal),
        Relation::Less => {
            // A left number below the right range goes with every right number. One inside that
            // range goes with the numbers above itself, and those counts fall by one at each step.
            let below = width((left.0, left.1.min(right.0))).saturating_sub(equal.min(1));
            let above_ends = [common.0, common.1].map(|end| u128::from(right.1.abs_diff(end)));
            let inside = equal.saturating_mul(above_ends[0] + above_ends[1]) / 2;
            below.saturating_mul(width(right)).saturating_add(inside)
        }
    }
}
