//! Finds the parts of an input that the constraints leave open.
//!
//! For a number with no minimum or no maximum, a list with no maximum length, or a string with no
//! alphabet, the generator has to use a default. The real problem probably has a rule there, so a
//! generated input is not known to be valid.
//!
//! A *root* is one named value of an input, usually an argument such as `nums`. A *path* leads from
//! a root to a value inside it, and `None` in a path stands for every item of a list. A *place* is
//! a value or a length that a rule mentions, such as `a[i + 1]`.

use super::InputSpace;
use crate::constraints::{
    Condition, EvalCache, Evaluator, Expr, Interval, Operator, PlaceId, Relation, Requirement,
    RootId, Rule, Variable,
};
use crate::model::{Notation, Type};

/// A row with a fixed length of at most this is a record such as `[u, v, weight]`. Each of its
/// fields may have bounds of its own.
const MAX_RECORD_LENGTH: usize = 16;

impl InputSpace<'_> {
    /// Returns the names of the numbers, lengths and characters for which the generator has to use
    /// a default, such as `k`, `nums.length` or `s[i]`.
    pub fn unbounded_values(&self) -> Vec<String> {
        let mut names = Vec::new();
        if self.interface.has_unstructured_input() {
            return names;
        }
        for (id, root) in self.constraints.roots.iter_with_ids() {
            let mut references = self.node_references.iter();
            if references.any(|reference| reference.param == id.index()) {
                continue;
            }
            if self.constraints.is_call_count(id) {
                if self.call_limit().is_none() {
                    names.push(root.name.clone());
                }
            } else if let Some(method) = self.constraints.method_of_root(id) {
                for (field, param) in method.params.iter().enumerate() {
                    self.add_unbounded(&value_at(id, &[None, Some(field)], &param.ty), &mut names);
                }
            } else {
                self.add_unbounded(&value_at(id, &[], &root.ty), &mut names);
            }
        }
        names
    }

    /// Adds the names of the unbounded parts of one value.
    fn add_unbounded(&self, value: &Variable, names: &mut Vec<String>) {
        let constraints = self.constraints;
        let mut add = |name: String| {
            if !names.contains(&name) {
                names.push(name);
            }
        };
        if value.ty == Type::Boolean || self.is_listed_by_rule(value) {
            return;
        }
        let item_type = match value.ty.item_type(0) {
            Some(item_type) if value.ty != Type::NestedInteger => item_type,
            _ => {
                if !self.is_bounded(value) {
                    add(constraints.name_of_variable(value));
                }
                return;
            }
        };

        let length = Variable {
            is_length: true,
            ..value.clone()
        };
        // A length that a format computes is bounded if the values in the formula are.
        let mut declared_lengths = constraints.declared_lengths.iter();
        let is_declared = declared_lengths
            .any(|declared| declared.root == value.root && declared.depth == value.path.len());
        if !is_declared && !self.is_bounded(&length) {
            add(constraints.name_of_variable(&length));
        }
        // The notation of these nodes decides their values.
        let has_fixed_values = value
            .ty
            .node()
            .is_some_and(|node| matches!(node.notation, Notation::Adjacency | Notation::Quadrants));
        if has_fixed_values || self.has_alphabet(value) {
            return;
        }
        for position in self.item_positions(&length) {
            let path = [&value.path[..], &[position]].concat();
            self.add_unbounded(&value_at(value.root, &path, item_type), names);
        }
    }

    /// Returns the position of each field if the list with this length is a record, and otherwise
    /// one `None`, which stands for all items.
    fn item_positions(&self, length: &Variable) -> Vec<Option<usize>> {
        let (_, max) = self.interval_of(length).to_lengths();
        let has_rule_on_field = self.constraints.variables.iter().any(|variable| {
            let position = variable.path.get(length.path.len());
            variable.root == length.root && position.is_some_and(Option::is_some)
        });
        if has_rule_on_field && max <= MAX_RECORD_LENGTH {
            (0..max).map(Some).collect()
        } else {
            vec![None]
        }
    }

    /// Returns the numbers that the intervals allow for all the values of `part`.
    fn interval_of(&self, part: &Variable) -> Interval {
        let mut interval = if part.is_length {
            Interval::NON_NEGATIVE
        } else {
            Interval::ALL
        };
        for (id, variable) in self.constraints.variables.iter_with_ids() {
            // `self.intervals` fixes the number of tests at its minimum, so the maximum of that
            // number has to come from the constraints.
            let intervals = if self.constraints.test_count == Some(id) {
                &self.constraints.intervals
            } else {
                &self.intervals
            };
            if covers(variable, part) {
                interval = interval.intersection(intervals[id]);
            }
        }
        interval
    }

    /// Returns each rule that mentions all the values of `part`, with the place that does so.
    fn rules_about(&self, part: &Variable) -> Vec<(&Rule, PlaceId)> {
        let mut found = Vec::new();
        for rule in &self.constraints.rules {
            for place in rule.places() {
                if covers(self.constraints.variable_of(place), part) {
                    found.push((rule, place));
                }
            }
        }
        found
    }

    /// Returns whether a rule says which values are possible, as `s in ['yes', 'no']`, `x in nums`
    /// and `tree(parent)` do.
    fn is_listed_by_rule(&self, value: &Variable) -> bool {
        let lists_values = |(rule, place): (&Rule, PlaceId)| match &rule.requirement {
            Requirement::Condition(condition) => lists_values_of(condition, place),
            Requirement::Property(property, edges) => {
                property.fixes_node_numbers() && edges.member.places().any(|end| end == place)
            }
        };
        self.rules_about(value).into_iter().any(lists_values)
    }

    /// Returns whether `text` is a string with a pattern that says which characters it may have.
    fn has_alphabet(&self, text: &Variable) -> bool {
        let mut rules = self.rules_about(text).into_iter();
        rules.any(|(rule, place)| {
            rule.condition()
                .is_some_and(|rule| gives_alphabet(rule, place))
        })
    }

    /// Returns whether a number, a character or a length has both a minimum and a maximum.
    fn is_bounded(&self, part: &Variable) -> bool {
        if part.ty == Type::Character && self.has_alphabet(part) {
            return true;
        }
        // The intervals leave out rules such as `p[i] < i`, so each rule is asked too.
        let cache = EvalCache::default();
        let evaluator = Evaluator::new(self.constraints, &[], &self.intervals, &cache);
        let mut has_min = self.interval_of(part).low.is_finite();
        let mut has_max = self.interval_of(part).high.is_finite();
        for (rule, place) in self.rules_about(part) {
            if let Some(condition) = rule.condition() {
                let allowed = allowed_by(&evaluator, condition, place);
                has_min |= allowed.low.is_finite();
                has_max |= allowed.high.is_finite();
            }
        }
        has_min && has_max
    }
}

fn value_at(root: RootId, path: &[Option<usize>], ty: &Type) -> Variable {
    Variable {
        root,
        path: path.to_vec(),
        is_length: false,
        ty: ty.clone(),
    }
}

/// Returns whether a rule about `variable` applies to all the values of `part`.
fn covers(variable: &Variable, part: &Variable) -> bool {
    // A rule about a nested integer is stored one level deeper, and holds at every level.
    let is_about_nested_integer = part.ty == Type::NestedInteger
        && variable.root == part.root
        && !variable.is_length
        && variable.path.starts_with(&part.path);
    is_about_nested_integer || variable.includes(part)
}

fn lists_values_of(condition: &Condition, place: PlaceId) -> bool {
    match condition {
        Condition::OneOf(item, _) | Condition::InGroup(item, _) => item.as_place() == Some(place),
        Condition::Any(parts) => {
            let parts = parts_about(parts, place);
            !parts.is_empty() && parts.iter().all(|part| lists_values_of(part, place))
        }
        _ => matches!(
            condition.comparison_of(&Expr::Place(place)),
            Some((Relation::Equal, Expr::Constant(_) | Expr::Number(_)))
        ),
    }
}

fn gives_alphabet(condition: &Condition, place: PlaceId) -> bool {
    match condition {
        Condition::Matches(_, pattern) => !pattern.alphabet().is_empty(),
        Condition::Any(parts) => {
            let parts = parts_about(parts, place);
            let limits =
                |part: &&Condition| gives_alphabet(part, place) || lists_values_of(part, place);
            !parts.is_empty() && parts.iter().all(limits)
        }
        _ => false,
    }
}

/// Returns the alternatives of an `or` that mention a place. The other alternatives, such as the
/// condition of a `for`, only say where the rule applies.
fn parts_about(parts: &[Condition], place: PlaceId) -> Vec<&Condition> {
    parts.iter().filter(|part| part.mentions(place)).collect()
}

/// Returns an interval whose ends are finite where `condition` bounds `place`. The numbers at those
/// ends have no meaning, because a bound may depend on an index. For example,
/// `Interval::exactly(0)` only says that both ends are bounded.
fn allowed_by(evaluator: &Evaluator, condition: &Condition, place: PlaceId) -> Interval {
    let allowed_by_part = |part| allowed_by(evaluator, part, place);
    match condition {
        Condition::Any(parts) => {
            let allowed = parts_about(parts, place).into_iter().map(allowed_by_part);
            allowed.reduce(Interval::hull).unwrap_or(Interval::ALL)
        }
        Condition::All(parts) => {
            let allowed = parts_about(parts, place).into_iter().map(allowed_by_part);
            allowed.fold(Interval::ALL, Interval::intersection)
        }
        Condition::Compare(left, relation, right) => {
            allowed_by_side(evaluator, place, left, *relation, right).intersection(allowed_by_side(
                evaluator,
                place,
                right,
                relation.mirrored(),
                left,
            ))
        }
        _ => Interval::ALL,
    }
}

/// Does the same as [`allowed_by`] for the comparison `side relation other`, if `side` is the
/// place, its absolute value, or an aggregate of it.
fn allowed_by_side(
    evaluator: &Evaluator,
    place: PlaceId,
    side: &Expr,
    relation: Relation,
    other: &Expr,
) -> Interval {
    let Some(other_interval) = evaluator.evaluate(other).interval() else {
        return Interval::ALL;
    };
    let is_integer = false;
    let allowed = Interval::ALL.narrowed(relation, other_interval, is_integer);
    let is_place = |expr: &Expr| expr.as_place() == Some(place);
    match side {
        // A rule such as `rows[i].length == rows[i - 1].length + 1` computes each length.
        _ if is_place(side) && relation == Relation::Equal && other.as_place().is_none() => {
            Interval::exactly(0)
        }
        _ if is_place(side) => allowed,
        Expr::Abs(inner) if is_place(inner) && allowed.high.is_finite() => Interval::exactly(0),
        Expr::Aggregate(Operator::Min, group) if is_place(&group.member) => {
            Interval::new(allowed.low, Interval::ALL.high)
        }
        Expr::Aggregate(_, group) if is_place(&group.member) => {
            Interval::new(Interval::ALL.low, allowed.high)
        }
        Expr::SumOverTests(sum) => allowed_by_side(evaluator, place, &sum.term, relation, other),
        _ => Interval::ALL,
    }
}
