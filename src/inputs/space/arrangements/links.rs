//! Reads a rule as *links*, which each say "this number is at least that number plus a gap".
//!
//! | Rule                                    | Links                                           |
//! |-----------------------------------------|-------------------------------------------------|
//! | `r_i < l_{i+1}`                         | `l_{i+1} > r_i + 0`                             |
//! | `x_{i+1} - x_i <= L`                    | `x_i >= x_{i+1} - L`                            |
//! | `abs(a_i - a_{i+1}) <= 1`               | `a_i >= a_{i+1} - 1` and `a_{i+1} >= a_i - 1`   |
//! | `sorted(a)`                             | `a_{i+1} >= a_i + 0`                            |
//!
//! Each side of a link is a [`Term`]: an item of a list, or the smaller or the larger of two items.
//! The gap may use parameters and lengths, but no items and no indices.

use super::is_free_series;
use crate::constraints::{
    Condition, Constraints, Expr, IndexId, Operator, Property, Relation, Requirement, RuleId,
    ValueGroup, VariableId,
};

/// Links are solved on a table of rows and columns, so a term has at most two indices.
const MAX_INDICES: usize = 2;
/// A link reaches at most this many positions. One that reaches further ties no neighbours.
const MAX_REACH: i64 = 4;

/// What one side of a link stands for, at every position.
#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Item(VariableId),
    /// `min(a_i, b_i)`. The variable with the lower id comes first.
    Smaller([VariableId; 2]),
    /// `max(a_i, b_i)`.
    Larger([VariableId; 2]),
}

impl Term {
    pub fn variables(&self) -> &[VariableId] {
        match self {
            Self::Item(variable) => std::slice::from_ref(variable),
            Self::Smaller(pair) | Self::Larger(pair) => pair,
        }
    }
}

/// A link as a rule states it: `upper relation lower + gap`.
#[derive(Clone)]
pub struct StatedLink {
    pub rule: RuleId,
    pub lower: Term,
    pub upper: Term,
    /// How many columns the upper term is to the right of the lower one.
    pub across: isize,
    /// How many rows the upper term is below the lower one.
    pub down: isize,
    /// This is `>` or `>=`.
    pub relation: Relation,
    pub gap: Expr,
}

impl StatedLink {
    pub fn joins_positions(&self) -> bool {
        self.across != 0 || self.down != 0
    }

    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        let upper = self.upper.variables();
        self.lower.variables().iter().chain(upper).copied()
    }
}

/// A bound that leaves out the first items of a list, as `a_{i+1} <= m` does. It reads
/// `item relation limit`. The interval of a variable cannot hold such a bound.
pub struct StatedBound {
    pub rule: RuleId,
    pub variable: VariableId,
    pub first_row: usize,
    pub first_column: usize,
    pub relation: Relation,
    pub limit: Expr,
}

/// A term with its indices, such as `g[i][j + 1]`.
#[derive(Clone)]
struct PlacedTerm {
    term: Term,
    /// Each index with what is added to it, the outermost first.
    indices: Vec<(IndexId, i64)>,
}

/// A comparison in the form `added - subtracted + rest relation 0`.
struct Difference<'e> {
    added: Vec<&'e Expr>,
    subtracted: Vec<&'e Expr>,
    /// The part that is the same at every position.
    rest: Expr,
}

/// Returns the links that together mean the same as a rule, or `None` if there are no such links.
pub fn links_of_rule(constraints: &Constraints, rule: RuleId) -> Option<Vec<StatedLink>> {
    let reader = LinkReader { constraints, rule };
    match &constraints.rules[rule].requirement {
        Requirement::Condition(Condition::Compare(left, relation, right)) => {
            reader.comparison(left, *relation, right)
        }
        Requirement::Property(Property::Ascending, group) => reader.order(group, 1),
        Requirement::Property(Property::Descending, group) => reader.order(group, -1),
        _ => None,
    }
}

/// Reads a rule as a bound that leaves out the first items of a list. Returns `None` for any other
/// rule.
pub fn bound_of_rule(constraints: &Constraints, id: RuleId) -> Option<StatedBound> {
    let rule = &constraints.rules[id];
    let reader = LinkReader {
        constraints,
        rule: id,
    };
    let condition = rule.condition()?;
    let mut places = rule.places().into_iter();
    let place = places.find(|&place| !constraints.variable_of(place).is_single())?;
    let item = Expr::Place(place);
    let (relation, limit) = condition.comparison_of(&item)?;
    if constraints.is_uniform(rule)
        || relation == Relation::Unequal
        || !reader.is_same_everywhere(limit)
    {
        return None;
    }
    let indices = reader.item(&item)?.indices.into_iter();
    // The last index is the column, and the one before it is the row. `a_{i+1}` starts at column 1.
    let mut firsts = indices.map(|(_, shift)| shift.max(0) as usize);
    Some(StatedBound {
        rule: id,
        variable: constraints.places[place].variable,
        first_column: firsts.next_back()?,
        first_row: firsts.next_back().unwrap_or(0),
        relation,
        limit: limit.clone(),
    })
}

/// Returns the link that a group would have if it were `sorted`, whatever `rule` says about it.
pub fn rising_link(
    constraints: &Constraints,
    rule: RuleId,
    group: &ValueGroup,
) -> Option<StatedLink> {
    LinkReader { constraints, rule }.order(group, 1)?.pop()
}

struct LinkReader<'c> {
    constraints: &'c Constraints,
    rule: RuleId,
}

impl LinkReader<'_> {
    /// Reads `sorted` if `step` is 1, and `descending` if it is -1.
    fn order(&self, group: &ValueGroup, step: i64) -> Option<Vec<StatedLink>> {
        let [running] = &group.indices[..] else {
            return None;
        };
        let lower = self.term(&group.member)?;
        let mut upper = lower.clone();
        for (index, shift) in &mut upper.indices {
            if *index == running.id {
                *shift += step;
            }
        }
        Some(vec![self.link(
            &lower,
            &upper,
            Relation::AtLeast,
            Expr::integer(0),
        )?])
    }

    fn comparison(&self, left: &Expr, relation: Relation, right: &Expr) -> Option<Vec<StatedLink>> {
        // This leaves only the relations `<`, `<=` and `==` to be read.
        if matches!(relation, Relation::Greater | Relation::AtLeast) {
            return self.comparison(right, relation.mirrored(), left);
        }
        let difference = self.difference(left, right);
        let rest = difference.rest;
        let at_least = if relation == Relation::Less {
            Relation::Greater
        } else {
            Relation::AtLeast
        };
        match (&difference.added[..], &difference.subtracted[..], relation) {
            (_, _, Relation::Unequal) => None,
            ([Expr::Abs(inner)], [], Relation::Less | Relation::AtMost) => {
                let Expr::Arithmetic(Operator::Subtract, sides) = &**inner else {
                    return None;
                };
                let (first, second) = (self.term(&sides[0])?, self.term(&sides[1])?);
                Some(vec![
                    self.link(&first, &second, at_least, rest.clone())?,
                    self.link(&second, &first, at_least, rest)?,
                ])
            }
            ([added], [subtracted], _) => {
                let (lower, upper) = (self.term(added)?, self.term(subtracted)?);
                let mut links = vec![self.link(&lower, &upper, at_least, rest.clone())?];
                if relation == Relation::Equal {
                    let negated = Expr::arithmetic(Operator::Subtract, Expr::integer(0), rest);
                    links.push(self.link(&upper, &lower, at_least, negated)?);
                }
                Some(links)
            }
            _ => None,
        }
    }

    /// Sorts the terms of `left - right` by their signs.
    fn difference<'e>(&self, left: &'e Expr, right: &'e Expr) -> Difference<'e> {
        let mut difference = Difference {
            added: Vec::new(),
            subtracted: Vec::new(),
            rest: Expr::integer(0),
        };
        let mut pending = vec![(Operator::Add, left), (Operator::Subtract, right)];
        while let Some((sign, expr)) = pending.pop() {
            match expr {
                _ if self.is_same_everywhere(expr) => {
                    difference.rest = Expr::arithmetic(sign, difference.rest, expr.clone());
                }
                Expr::Arithmetic(operator @ (Operator::Add | Operator::Subtract), sides) => {
                    // Two equal signs give a plus, as in `-(a - b) = -a + b`.
                    let second_sign = if *operator == sign {
                        Operator::Add
                    } else {
                        Operator::Subtract
                    };
                    pending.extend([(sign, &sides[0]), (second_sign, &sides[1])]);
                }
                _ if sign == Operator::Add => difference.added.push(expr),
                _ => difference.subtracted.push(expr),
            }
        }
        difference
    }

    fn is_same_everywhere(&self, expr: &Expr) -> bool {
        expr.subexpressions().into_iter().all(|part| match part {
            Expr::Place(place) => self.constraints.variable_of(*place).is_single(),
            Expr::Number(_) | Expr::Arithmetic(..) | Expr::Abs(_) => true,
            _ => false,
        })
    }

    fn term(&self, expr: &Expr) -> Option<PlacedTerm> {
        let Expr::Arithmetic(operator @ (Operator::Min | Operator::Max), sides) = expr else {
            return self.item(expr);
        };
        let (first, second) = (self.item(&sides[0])?, self.item(&sides[1])?);
        let mut pair = [first.term.variables()[0], second.term.variables()[0]];
        pair.sort();
        if first.indices != second.indices || pair[0] == pair[1] {
            return None;
        }
        let term = if *operator == Operator::Min {
            Term::Smaller(pair)
        } else {
            Term::Larger(pair)
        };
        Some(PlacedTerm { term, ..first })
    }

    fn item(&self, expr: &Expr) -> Option<PlacedTerm> {
        let place = &self.constraints.places[expr.as_place()?];
        let mut indices: Vec<(IndexId, i64)> = Vec::new();
        for subscript in &place.subscripts {
            if !matches!(subscript, Expr::Number(_)) {
                indices.push(subscript.as_shifted_index()?);
            }
        }
        let repeats_index = matches!(indices[..], [(outer, _), (inner, _)] if outer == inner);
        let variable = &self.constraints.variables[place.variable];
        if indices.len() > MAX_INDICES
            || repeats_index
            || !is_free_series(self.constraints, variable)
        {
            return None;
        }
        Some(PlacedTerm {
            term: Term::Item(place.variable),
            indices,
        })
    }

    fn link(
        &self,
        lower: &PlacedTerm,
        upper: &PlacedTerm,
        relation: Relation,
        gap: Expr,
    ) -> Option<StatedLink> {
        if lower.indices.len() != upper.indices.len() {
            return None;
        }
        let mut reaches = Vec::new();
        for (&(lower_index, from), &(upper_index, to)) in lower.indices.iter().zip(&upper.indices) {
            let reach = to.checked_sub(from)?;
            if lower_index != upper_index || !(-MAX_REACH..=MAX_REACH).contains(&reach) {
                return None;
            }
            reaches.push(reach as isize);
        }
        Some(StatedLink {
            rule: self.rule,
            lower: lower.term,
            upper: upper.term,
            across: reaches.pop()?,
            down: reaches.pop().unwrap_or(0),
            relation,
            gap,
        })
    }
}
