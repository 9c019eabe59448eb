//! Describes how an input violates a rule, for example:
//!
//! ```text
//! `k` is 3 and `nums` has 2 items, which breaks the constraint `k <= nums.length`
//! ```
//!
//! The evaluator's indices, such as the `i` in `nums[i]`, must still have the values at which the violation
//! was found.
//!
//! A *place* is a path into the input, such as `nums[i]`. An *aggregate* is a sum, a count, a minimum or a maximum.

use super::evaluate::{Evaluator, text_from_chars};
use super::expr::Expr;
use super::ids::PlaceId;
use super::number::Operator;
use super::rule::Rule;
use crate::model::{Type, Value};
use crate::words::count;

/// A rule such as `a[i] + a[j] != 0` has to try every pair of items. An input with more pairs than this is rejected.
pub(super) const MAX_MILLIONS_OF_PAIRS: usize = 20;
/// A message shows at most this many characters of a value.
const MAX_VALUE_CHARS: usize = 60;

pub(super) enum Violation {
    FalseCondition,
    /// A list lacks the property that the rule requires, such as being sorted.
    MissingProperty {
        /// The list that the values come from. The message starts with its name.
        list: Option<PlaceId>,
        /// The text that follows the name of the list, such as "holds 3 twice".
        reason: String,
    },
    /// The rule was not checked, because that would take too long.
    TooManyPairs,
}

impl Evaluator<'_> {
    pub(super) fn describe_violation(&self, rule: &Rule, violation: Violation) -> String {
        let constraint = &rule.source.quoted;
        let facts = match violation {
            Violation::FalseCondition => self.describe_values(rule),
            Violation::MissingProperty {
                list: Some(list),
                reason,
            } => format!("`{}` {reason}", self.name_of(list)),
            Violation::MissingProperty { list: None, reason } => format!("the input {reason}"),
            Violation::TooManyPairs => {
                return format!(
                    "the constraint {constraint} has over {MAX_MILLIONS_OF_PAIRS} million pairs of items to check, \
                     which is too many; check this rule in a validator instead"
                );
            }
        };
        if facts.is_empty() {
            format!("the values break the constraint {constraint}")
        } else {
            format!("{facts}, which breaks the constraint {constraint}")
        }
    }

    /// Returns text such as "operation 3 (`push`)" for the call that violates a rule about a class's method.
    /// Returns `None` for any other rule.
    pub(super) fn describe_operation(&self, rule: &Rule, input: &[Value]) -> Option<String> {
        let class = self.constraints.class()?;
        let call_index = rule.indices.first()?;
        let root = self.constraints.places[call_index.length_place].root;
        let method_name = &self.constraints.method_of_root(root)?.name;
        // The rule's index counts only the calls of this method. This finds the same call among all calls.
        let (position, _) = class
            .method_calls(input)
            .enumerate()
            .filter(|(_, (method, _))| class.root_of_method(*method) == root)
            .nth(self.index_value(call_index.id))?;
        // Operations are numbered from 1, and the first operation is the constructor.
        Some(format!("operation {} (`{method_name}`)", position + 2))
    }

    /// Lists the values of the places and the aggregates in a rule.
    fn describe_values(&self, rule: &Rule) -> String {
        for sum in rule.sums_over_tests() {
            if let Some(interval) = self.sum_over_tests(sum)
                && let Some(sum) = interval.as_number()
            {
                return format!("the sum over the tests is {sum}");
            }
        }
        let aggregated = rule.aggregated_places();
        let mut facts: Vec<String> = rule
            .places()
            .into_iter()
            .filter(|place| !aggregated.contains(place))
            .filter_map(|place| self.describe_place(place))
            .collect();
        facts.extend(
            rule.aggregates()
                .filter_map(|aggregate| self.describe_aggregate(aggregate)),
        );
        facts.join(" and ")
    }

    /// Returns `None` if the aggregate has no value.
    fn describe_aggregate(&self, aggregate: &Expr) -> Option<String> {
        let Expr::Aggregate(operator, group) = aggregate else {
            return None;
        };
        let noun = match (operator, &group.member) {
            (Operator::Min, _) => "minimum",
            (Operator::Max, _) => "maximum",
            (_, Expr::Indicator(_)) => "count",
            _ => "sum",
        };
        let list = self.name_of(group.indices.first()?.length_place);
        let value = self.evaluate(aggregate).number()?;
        Some(format!("the {noun} in `{list}` is {value}"))
    }

    /// Returns `None` if the place has no value.
    fn describe_place(&self, place: PlaceId) -> Option<String> {
        let value = self.evaluate_place(place).into_value()?;
        let name = self.name_of(place);
        let variable = self.constraints.variable_of(place);
        if variable.is_length
            && let Value::Int(length) = value
        {
            let is_list_of_calls = variable.path.is_empty()
                && self.constraints.method_of_root(variable.root).is_some();
            let unit = if variable.ty == Type::String {
                "character"
            } else if is_list_of_calls {
                "call"
            } else {
                "item"
            };
            return Some(format!("`{name}` has {}", count(length as usize, unit)));
        }
        let verb = if variable.ty == Type::NestedInteger {
            "holds"
        } else {
            "is"
        };
        Some(format!(
            "`{name}` {verb} {}",
            self.show_value(&Expr::Place(place), &value)
        ))
    }

    /// Shows the value of an expression as a case file would. Evaluation has turned characters and doubles such
    /// as `2.0` into integers, so they are turned back.
    pub(super) fn show_value(&self, expr: &Expr, value: &Value) -> String {
        let ty = expr
            .as_place()
            .map(|place| &self.constraints.variable_of(place).ty);
        match (ty, value) {
            (Some(Type::Character), _) => {
                Value::text(text_from_chars(std::slice::from_ref(value))).to_string()
            }
            (Some(Type::Double), Value::Int(number)) => Value::Float(*number as f64).to_string(),
            _ => value.excerpt(MAX_VALUE_CHARS),
        }
    }

    /// Returns the name of a place, with the current value of each index filled in.
    fn name_of(&self, id: PlaceId) -> String {
        let place = &self.constraints.places[id];
        let mut path: Vec<Option<usize>> = place
            .subscripts
            .iter()
            .map(|subscript| self.evaluate_subscript(subscript))
            .collect();
        // Rules see a `NestedInteger` as a flat list of everything inside it. The user never sees that list, so the
        // position in it is left out.
        if self.constraints.variable_of(id).ty == Type::NestedInteger {
            path.pop();
        }
        self.constraints.name_of(place.root, &path)
    }
}
