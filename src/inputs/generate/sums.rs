//! Brings sums and counts within their bounds, after all their terms have been made.
//!
//! A rule such as `sum(a) == 100` cannot guide a single item, so the items are first made without
//! it. If the rule is then false, it is fixed in one of two ways:
//!
//! - If the rule has an *ordinary parameter*, which is one that no list was made to fit, such as
//!   `k` in `k <= sum(a)`, that parameter is chosen again.
//! - Otherwise the terms of the sum are changed, in a random order, until the sum is within bounds.
//!
//! A count such as `count(a[i] == 2)` is a sum whose terms are 0 or 1. Nothing here is sure to
//! succeed. If a rule is still false afterwards, the final check rejects the input.
//!
//! This file uses these terms:
//!
//! - The *draft* is the input that is being made. Its *current path* leads to the value that is
//!   being made, as `[1, 2]` leads to item 2 of argument 1.
//! - A *place* is a value or a length that a rule mentions, such as `a[i + 1]` or `a.length`.
//! - A *single* variable has only one value in an input: `n` and `a.length` are single, and `a[i]`
//!   is not.
//! - A *hint* is a value that the generator keeps if the constraints allow it.

use std::ops::ControlFlow::Continue;

use super::Generator;
use super::alphabet::narrowest_ranges;
use super::hints::{as_hint, hinted_integer};
use crate::constraints::{
    Condition, Evaluator, Expr, IndexId, Interval, LoopIndex, Number, Operator, Rule, ValueGroup,
    VariableId,
};
use crate::inputs::space::{Aspect, MAX_VALUES};
use crate::model::{Type, Value};

/// Fixing one rule may break another, so all rules are visited this many times.
const PASSES: usize = 2;
/// The number of random values that are tried to change whether a condition inside `count(...)`
/// holds.
const RANDOM_TRIES_PER_TERM: usize = 6;

/// The value of one index, such as `i = 3`. A list of bindings picks out one term of a sum.
type Binding = (IndexId, usize);

impl Generator<'_> {
    pub(super) fn adjust_sums(&mut self) {
        let space = self.space;
        for _ in 0..PASSES {
            for &rule in &space.index.aggregate_rules {
                self.adjust_for_rule(&space.constraints.rules[rule]);
            }
        }
    }

    fn adjust_for_rule(&mut self, rule: &Rule) {
        let Some(condition) = rule.condition() else {
            return;
        };
        // A rule such as `sum(grid[i]) <= 9` has to hold for each row.
        for bindings in self.all_bindings(&rule.indices, &[]) {
            let is_false = self.evaluator_with(&bindings).holds(condition) == Some(false);
            if !is_false || self.choose_parameter_again(rule) {
                continue;
            }
            for aggregate in rule.aggregates() {
                if let Expr::Aggregate(Operator::Add, terms) = aggregate
                    && let Some(change) = self.needed_change(condition, aggregate, &bindings)
                {
                    self.change_sum(terms, &bindings, change);
                }
            }
        }
    }

    fn evaluator_with(&self, bindings: &[Binding]) -> Evaluator<'_> {
        let evaluator = self.draft.evaluator();
        for &(index, value) in bindings {
            evaluator.set_index_value(index, value);
        }
        evaluator
    }

    /// Returns every combination of values of `indices`, each added to the `outer` bindings.
    fn all_bindings(&self, indices: &[LoopIndex], outer: &[Binding]) -> Vec<Vec<Binding>> {
        let evaluator = self.evaluator_with(outer);
        let mut combinations = Vec::new();
        // The result only says whether the loop stopped early. The combinations found up to that
        // point are used either way.
        let _ = evaluator.for_each_index::<()>(indices, &mut || {
            let inner = indices
                .iter()
                .map(|index| (index.id, evaluator.index_value(index.id)));
            combinations.push(outer.iter().copied().chain(inner).collect());
            Continue(())
        });
        combinations
    }

    /// Chooses the first ordinary parameter in `rule` again. Returns false if the rule has none, or
    /// if no value of the parameter meets the rules.
    fn choose_parameter_again(&mut self, rule: &Rule) -> bool {
        let constraints = self.space.constraints;
        let parameter = rule
            .places()
            .into_iter()
            .map(|place| constraints.places[place].variable)
            .find(|&id| self.is_ordinary_parameter(id));
        let Some(id) = parameter else {
            return false;
        };
        let variable = &constraints.variables[id];
        // Choosing the parameter narrowed its interval to one number, so the interval is widened
        // again.
        let old_interval = self.draft.intervals[id];
        self.draft.intervals[id] = self.draft.initial_interval(id);
        self.draft.move_to(variable.root, &[]);
        let is_replaced = self.replace_current(&variable.ty, None).is_some();
        self.draft.intervals[id] = match Number::from_value(self.draft.root_value(variable.root)) {
            Some(number) => Interval::exactly(number),
            None => old_interval,
        };
        is_replaced
    }

    /// Returns whether a variable is an ordinary parameter. A parameter that bounds a list
    /// (`is_count`), such as the number of nodes `n`, has to stay as it is, because the list has
    /// been made to fit it.
    fn is_ordinary_parameter(&self, id: VariableId) -> bool {
        let variable = &self.space.constraints.variables[id];
        let mut early_variables = self.space.early_variables.iter();
        let is_count = early_variables.any(|early| early.id == id && early.is_count);
        variable.is_single() && !variable.is_length && !is_count
    }

    /// Makes the value at the current path again, and returns the old value. If no new value is
    /// found, the old value stays and this returns `None`.
    fn replace_current(&mut self, ty: &Type, hint: Option<&Value>) -> Option<Value> {
        let old = std::mem::replace(self.draft.current(), Value::Null);
        let outer_lengths = self.draft.outer_lengths();
        let capacity = outer_lengths.fold(MAX_VALUES, |room, length| room / length.max(1));
        if self.fill(ty, hint, capacity).is_err() {
            *self.draft.current() = old;
            return None;
        }
        Some(old)
    }

    /// Returns the smallest amount to add to `sum` that makes `condition` true. Returns `None` if
    /// the condition does not compare the sum directly with something that is known.
    fn needed_change(
        &self,
        condition: &Condition,
        sum: &Expr,
        bindings: &[Binding],
    ) -> Option<i64> {
        // A constraint with a `for` clause is stored as an `or` of two parts, so the comparison has
        // to be found among the parts.
        let (relation, bound) = match condition {
            Condition::Any(parts) => parts.iter().find_map(|part| part.comparison_of(sum))?,
            _ => condition.comparison_of(sum)?,
        };
        let evaluator = self.evaluator_with(bindings);
        let bound = evaluator.evaluate(bound).interval()?;
        let is_integer = true;
        let allowed = Interval::ALL.narrowed(relation, bound, is_integer);
        let current_sum = evaluator.evaluate(sum).number()?;
        let nearest_allowed = current_sum.max(allowed.low).min(allowed.high);
        let change = Operator::Subtract.apply(nearest_allowed, current_sum)?;
        Some(change.to_i64())
    }

    /// Changes the terms of a sum until the sum has changed by `change`, or no more can be done.
    fn change_sum(&mut self, sum: &ValueGroup, outer: &[Binding], change: i64) {
        let mut terms = self.all_bindings(&sum.indices, outer);
        self.source.rng.shuffle(&mut terms);
        let mut remaining = change;
        // In the first round each term takes about twice its even share, because otherwise most
        // changed terms would end at a bound. In the second round each term takes all that it can.
        for is_first_round in [true, false] {
            for (index, term) in terms.iter().enumerate() {
                if remaining == 0 || self.budget.is_exhausted() {
                    break;
                }
                let mut share = remaining;
                if is_first_round {
                    share /= (terms.len() - index).div_ceil(2) as i64;
                }
                if share == 0 {
                    share = remaining.signum();
                }
                if let Some(changed_by) = self.change_term(&sum.member, term, share) {
                    remaining = remaining.saturating_sub(changed_by);
                }
            }
        }
        self.draft.clear_cache();
        self.draft.allowed_characters.clear();
    }

    /// Tries to add `change` to one term of a sum, by replacing the list item that the term reads.
    /// Returns how much the term changed, or `None` if it could not be moved in that direction.
    fn change_term(&mut self, term: &Expr, bindings: &[Binding], change: i64) -> Option<i64> {
        let constraints = self.space.constraints;
        let item = term
            .places()
            .find(|&place| !constraints.variable_of(place).is_single())?;
        let variable = constraints.variable_of(item);
        let evaluator = self.evaluator_with(bindings);
        let subscripts = constraints.places[item].subscripts.iter();
        let indices: Vec<usize> = subscripts
            .map(|subscript| evaluator.evaluate_subscript(subscript))
            .collect::<Option<_>>()?;

        let before = self.term_value(term, bindings)?;
        let target = before.saturating_add(change);
        let hints = match term {
            // An indicator is a term of a count: 1 if its condition holds, and otherwise 0.
            Expr::Indicator(_) if target.clamp(0, 1) == before => return None,
            Expr::Indicator(counted) => hints_to_flip(counted, &evaluator),
            _ => vec![Some(Value::Int(target))],
        };

        // If the item is a character, the patterns of its string say which characters are allowed.
        let outer_indices = &indices[..indices.len().saturating_sub(1)];
        self.draft.move_to(variable.root, outer_indices);
        let patterns = self.guidance(Aspect::Value).patterns;
        self.draft.allowed_characters = narrowest_ranges(&patterns);

        self.draft.move_to(variable.root, &indices);
        for mut hint in hints {
            if variable.is_length {
                let length = hinted_integer(hint.as_ref())?;
                hint = Some(resized(self.draft.current(), length));
            }
            let hint = hint.as_ref().and_then(as_hint);
            let Some(old) = self.replace_current(&variable.ty, hint) else {
                continue;
            };
            let changed_by = self.term_value(term, bindings)?.saturating_sub(before);
            if changed_by.signum() == change.signum() {
                return Some(changed_by);
            }
            *self.draft.current() = old;
        }
        None
    }

    fn term_value(&self, term: &Expr, bindings: &[Binding]) -> Option<i64> {
        let number = self.evaluator_with(bindings).evaluate(term).number()?;
        Some(number.to_i64())
    }
}

/// Returns the hints to try, in order, to change whether a counted condition holds. For
/// `a[i] == 2`, they are 2, then no hint a few times, and then 3 and 1.
fn hints_to_flip(counted: &Condition, evaluator: &Evaluator) -> Vec<Option<Value>> {
    let compared_with = match counted {
        Condition::OneOf(_, members) => members.first().cloned(),
        _ => match counted.operands().last() {
            Some(side) => evaluator.evaluate(side).into_value(),
            None => None,
        },
    };
    let mut hints = vec![None; RANDOM_TRIES_PER_TERM];
    let Some(value) = compared_with else {
        return hints;
    };
    if let Some(number) = Number::from_value(&value) {
        for offset in [1, -1] {
            hints.push(Some(Value::Int(number.to_i64().saturating_add(offset))));
        }
    }
    hints.insert(0, Some(value));
    hints
}

/// Returns a hint for the same list or string with another length. A longer string repeats itself,
/// and a longer list has no hints for its new items.
fn resized(sequence: &Value, length: i64) -> Value {
    let length = length.clamp(0, MAX_VALUES as i64) as usize;
    if let Value::Text(text) = sequence {
        return Value::text(text.chars().cycle().take(length).collect::<String>());
    }
    let mut items = sequence.items().to_vec();
    items.resize(length, Value::Null);
    Value::List(items)
}
