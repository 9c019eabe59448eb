//! Checks a complete input against the rules. The input must already have the right types.
//!
//! A *test* is one set of values to check. If a solution is a function, its arguments are one test. The
//! input of a stdin/stdout program can start with a count and then hold several tests. An *implied* rule
//! follows from a rule that the user stated, so it needs no check. A *group* is the values that an
//! expression takes, such as all `a[i]`.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use super::Constraints;
use super::evaluate::{EvalCache, Evaluator, TestSums};
use super::expr::{Condition, Expr, ValueGroup};
use super::graphs;
use super::ids::{RuleId, VariableId};
use super::interval::Interval;
use super::number::Operator;
use super::rule::{Property, Requirement, Rule};
use super::violation::{MAX_MILLIONS_OF_PAIRS, Violation};
use crate::model::{Graph, Type, Value};

impl Constraints {
    /// Describes the first rule that one test violates. Returns `None` if the test meets all rules.
    pub fn describe_violation(&self, input: &[Value]) -> Option<String> {
        if self.rules.is_empty() {
            return None;
        }
        let values = self.root_values(input);
        let cache = EvalCache::default();
        let evaluator = Evaluator::for_complete_input(self, &values, &cache);
        for rule in self.rules.iter().filter(|rule| !rule.is_implied) {
            let Some(violation) = evaluator.find_violation(rule) else {
                continue;
            };
            let operation = evaluator.describe_operation(rule, input);
            let description = evaluator.describe_violation(rule, violation);
            return match operation {
                Some(operation) => Some(format!("in {operation}, {description}")),
                None => Some(description),
            };
        }
        None
    }

    /// Returns the first rule that one test violates. It checks only the rules for which `needs_check` is true.
    pub fn first_violated_rule(
        &self,
        input: &[Value],
        needs_check: impl Fn(RuleId) -> bool,
    ) -> Option<RuleId> {
        let mut rules = self
            .rules
            .iter_with_ids()
            .filter(|(id, rule)| !rule.is_implied && needs_check(*id))
            .peekable();
        // This returns `None` if there is no rule to check, which is common and saves the cost of `root_values`.
        rules.peek()?;
        let values = self.root_values(input);
        let cache = EvalCache::default();
        let evaluator = Evaluator::for_complete_input(self, &values, &cache);
        let (id, _) = rules.find(|(_, rule)| evaluator.find_violation(rule).is_some())?;
        Some(id)
    }

    /// Describes the first violated rule about the number of tests in an input, or about a sum over those tests.
    /// Returns `None` if there is no such violation.
    pub fn violation_across_tests(&self, tests: &[impl AsRef<[Value]>]) -> Option<String> {
        let test_count = self.test_count?;
        let rules = self.stated_rules_about(test_count);
        let mut tests: Vec<&[Value]> = tests.iter().map(AsRef::as_ref).collect();
        let sums = self.sums_over_tests(&rules, &tests);
        let number_of_tests = tests.len();

        // A test without values is added, so that the number of tests is checked even if it is 0. In the
        // table of top-level values (the roots), the number of tests comes after all values of one test. Its
        // position there is therefore the number of values in a test.
        let empty_test = vec![Value::Null; self.variables[test_count].root.index()];
        tests.push(&empty_test);
        for test in tests {
            let cache = sums.to_cache(number_of_tests);
            let evaluator = Evaluator::for_complete_input(self, test, &cache);
            for rule in &rules {
                if let Some(violation) = evaluator.find_violation(rule) {
                    return Some(evaluator.describe_violation(rule, violation));
                }
            }
        }
        None
    }

    /// Returns the rules that mention a variable, except the implied rules.
    fn stated_rules_about(&self, variable: VariableId) -> Vec<&Rule> {
        self.rules
            .iter()
            .filter(|rule| !rule.is_implied)
            .filter(|rule| {
                rule.places()
                    .iter()
                    .any(|&place| self.places[place].variable == variable)
            })
            .collect()
    }

    fn sums_over_tests(&self, rules: &[&Rule], tests: &[&[Value]]) -> TestSums {
        let mut sums = TestSums::default();
        for rule in rules {
            for sum in rule.sums_over_tests() {
                sums.insert(sum, self.add_up(&sum.term, tests));
            }
        }
        sums
    }

    fn add_up(&self, term: &Expr, tests: &[&[Value]]) -> Interval {
        let mut sum = Interval::exactly(0);
        for test in tests {
            let cache = EvalCache::default();
            let evaluator = Evaluator::for_complete_input(self, test, &cache);
            if let Some(term) = evaluator.evaluate(term).interval() {
                sum = sum.apply(Operator::Add, term).unwrap_or(sum);
            }
        }
        sum
    }
}

impl Evaluator<'_> {
    /// Returns `None` if the rule holds. Otherwise the rule's indices, such as the `i` in `a[i]`, keep the
    /// values at which the rule is violated, so that a message can show them.
    pub(super) fn find_violation(&self, rule: &Rule) -> Option<Violation> {
        match &rule.requirement {
            Requirement::Condition(condition) => self.check_condition(rule, condition),
            Requirement::Property(property, group) => {
                let flow = self.for_each_index(&rule.indices, &mut || match self
                    .check_property(property, group)
                {
                    Some(reason) => Break(Some(reason)),
                    None => Continue(()),
                });
                let reason = flow.break_value().flatten()?;
                let list = group.indices.first().map(|index| index.length_place);
                Some(Violation::MissingProperty { list, reason })
            }
        }
    }

    fn check_condition(&self, rule: &Rule, condition: &Condition) -> Option<Violation> {
        if self.has_too_many_pairs(rule) {
            return Some(Violation::TooManyPairs);
        }
        let flow = self.for_each_index(&rule.indices, &mut || match self.holds(condition) {
            Some(false) => Break(Some(Violation::FalseCondition)),
            _ => Continue(()),
        });
        flow.break_value().flatten()
    }

    /// Returns whether the rule loops over two or more whole lists, with too many combinations of items to try.
    fn has_too_many_pairs(&self, rule: &Rule) -> bool {
        let mut list_count = 0;
        let mut combinations = 1.0;
        for index in &rule.indices {
            if self.constraints.variable_of(index.length_place).is_single()
                && let Some(length) = self.evaluate_place(index.length_place).number()
            {
                list_count += 1;
                combinations *= length.to_f64();
            }
        }
        list_count > 1 && combinations > MAX_MILLIONS_OF_PAIRS as f64 * 1e6
    }

    /// Returns why a group lacks a property, or `None` if it has the property. The reason is written to follow
    /// the name of the list, as in "`nums` holds 3 twice".
    fn check_property(&self, property: &Property, group: &ValueGroup) -> Option<String> {
        let values = self.group_values(group)?;
        match property {
            Property::Unique => {
                let repeated = first_repeated(&values)?;
                Some(format!(
                    "holds {} twice",
                    self.show_value(&group.member, repeated)
                ))
            }
            Property::Ascending => self.check_order(group, &values, Ordering::is_le),
            Property::Descending => self.check_order(group, &values, Ordering::is_ge),
            Property::SearchTree => {
                let reason =
                    self.check_order(group, &self.values_in_order(group)?, Ordering::is_lt)?;
                Some(format!("{reason} from left to right"))
            }
            Property::Tree(node_count) | Property::Connected(node_count) => {
                let node_count = self.evaluate(node_count).number()?.to_i64();
                if let Some(reason) = self.check_node_numbers(group, node_count, &values) {
                    return Some(reason);
                }
                graphs::check(property, node_count, &values)
            }
            Property::Parents | Property::Simple | Property::Acyclic => {
                // A list of parents has one item for each node. The other two properties ignore the count.
                graphs::check(property, values.len() as i64, &values)
            }
        }
    }

    /// Describes the first two neighbouring values whose order is not allowed.
    fn check_order(
        &self,
        group: &ValueGroup,
        values: &[Value],
        is_allowed: fn(Ordering) -> bool,
    ) -> Option<String> {
        let pair = values
            .windows(2)
            .find(|pair| !is_allowed(compare_values(&pair[0], &pair[1])))?;
        let first = self.show_value(&group.member, &pair[0]);
        let second = self.show_value(&group.member, &pair[1]);
        Some(format!("has {first} before {second}"))
    }

    /// Returns the values of a binary tree's nodes from left to right.
    fn values_in_order(&self, nodes: &ValueGroup) -> Option<Vec<Value>> {
        let place = nodes.indices.first()?.length_place;
        let Type::Node(node_type) = self.constraints.variable_of(place).ty else {
            return None;
        };
        let tree = Graph::from_slots(node_type, self.stored_value(place)?.items()).ok()?;
        Some(
            tree.in_order()
                .into_iter()
                .map(|node| tree.values[node].clone())
                .collect(),
        )
    }

    /// Describes an edge that ends at a node which does not exist. With a rule such as `1 <= u` on the ends of the
    /// edges, the nodes are numbered from that lower bound, and otherwise from 0. If a rule such as `u <= n` gives an
    /// upper bound, this function checks nothing, because that rule rejects a number that is too large.
    fn check_node_numbers(
        &self,
        group: &ValueGroup,
        node_count: i64,
        edges: &[Value],
    ) -> Option<String> {
        let constraints = self.constraints;
        let ends = group
            .member
            .places()
            .map(|end| constraints.intervals[constraints.places[end].variable]);
        let bounds =
            ends.reduce(|from, to| Interval::new(from.low.min(to.low), from.high.max(to.high)))?;
        if bounds.high.is_finite() {
            return None;
        }
        let first = if bounds.low.is_finite() {
            bounds.low.to_i64()
        } else {
            0
        };
        let nodes = Value::Int(first)..Value::Int(first.saturating_add(node_count));
        let unknown = edges
            .iter()
            .flat_map(Value::items)
            .find(|end| !nodes.contains(end))?;
        Some(format!(
            "uses node {unknown}, but the {node_count} nodes are numbered from {first}"
        ))
    }
}

fn first_repeated(values: &[Value]) -> Option<&Value> {
    // A sorted list is common, and needs no set.
    if values.is_sorted_by(|left, right| left < right) {
        return None;
    }
    // Sorting hashes is much faster than a set of values. Equal values have equal hashes, except
    // for the floats 0.0 and -0.0, which a list can hold.
    let mut hashes: Vec<u64> = values.iter().map(|value| value.fingerprint(0)).collect();
    hashes.sort_unstable();
    if hashes.is_sorted_by(|left, right| left < right) && !values.iter().any(has_float) {
        return None;
    }
    let mut seen = BTreeSet::new();
    values.iter().find(|value| !seen.insert(*value))
}

fn has_float(value: &Value) -> bool {
    matches!(value, Value::Float(_)) || value.items().iter().any(has_float)
}

/// Compares two values of a group. A group of doubles can hold integers too, because `2.0` evaluates to `2`.
fn compare_values(left: &Value, right: &Value) -> Ordering {
    match (left, right) {
        (Value::Int(left), Value::Float(right)) => (*left as f64).total_cmp(right),
        (Value::Float(left), Value::Int(right)) => left.total_cmp(&(*right as f64)),
        _ => left.cmp(right),
    }
}
