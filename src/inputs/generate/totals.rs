//! Brings sums and counts within their bounds, once everything in them is made.

use std::ops::ControlFlow::Continue;

use itertools::Itertools;

use super::numbers::wished_number;
use super::scalars::narrowest_alphabet;
use super::{Generator, MAX_VALUES, NO_WISH};
use crate::constraints::{
    Condition, EvalCache, Evaluator, Expr, IndexId, Interval, LoopIndex, Number, Operator, Rule,
    ValueGroup,
};
use crate::model::{Type, Value};

/// To make a counted condition true or false at one place.
const FRESH_TRIES: usize = 6;

/// The values of some indices, by slot.
type Positions = Vec<(IndexId, usize)>;

impl Generator<'_> {
    pub(super) fn meet_totals(&mut self) {
        let rules = || {
            self.space
                .index
                .totals
                .iter()
                .map(|&rule| &self.constraints.rules[rule])
        };
        // Meeting one may undo another.
        for rule in rules().chain(rules()).collect_vec() {
            let Some(condition) = rule.condition() else {
                continue;
            };
            for outer in self.all_positions(&rule.over, &[]) {
                if self.scope_at(&outer).holds(condition) == Some(false)
                    && !self.choose_parameter_again(rule)
                {
                    rule.aggregates()
                        .for_each(|total| _ = self.move_total(condition, total, &outer));
                }
            }
        }
    }

    fn scope_at(&self, positions: &[(IndexId, usize)]) -> Evaluator<'_> {
        let scope = self.scope();
        positions
            .iter()
            .for_each(|&(slot, position)| scope.set_index_value(slot, position));
        scope
    }

    fn all_positions(&self, over: &[LoopIndex], outer: &[(IndexId, usize)]) -> Vec<Positions> {
        let (scope, mut all) = (self.scope_at(outer), Vec::new());
        let _ = scope.for_each_index::<()>(over, &mut || {
            let own = over
                .iter()
                .map(|index| (index.id, scope.index_value(index.id)));
            all.push(outer.iter().copied().chain(own).collect());
            Continue(())
        });
        all
    }

    /// In `k <= sum(nums)`, it is `k` that gives way, unless it is a size.
    fn choose_parameter_again(&mut self, rule: &Rule) -> bool {
        let is_size = |variable| {
            self.space
                .index
                .singles
                .iter()
                .any(|single| single.variable == variable && single.is_size)
        };
        let variables = rule
            .places()
            .into_iter()
            .map(|place| self.constraints.places[place].variable);
        let mut parameters = variables.filter(|&variable| {
            let own = &self.constraints.variables[variable];
            own.is_single() && !own.is_length && !is_size(variable)
        });
        let Some(id) = parameters.next() else {
            return false;
        };
        let variable = &self.constraints.variables[id];
        let chosen = std::mem::replace(&mut self.intervals[id], self.allowed[id]);
        self.go_to(variable.root, &[]);
        let is_met = self.change(&variable.ty, &NO_WISH).is_some();
        self.intervals[id] =
            Number::of(&self.input[variable.root.index()]).map_or(chosen, Interval::at);
        is_met
    }

    /// Makes the value at the path anew, and returns the old one. If that fails, the old one stays.
    fn change(&mut self, ty: &Type, wish: &Value) -> Option<Value> {
        let old = std::mem::replace(self.cell(), Value::Null);
        if self.fill(ty, wish, MAX_VALUES).is_none() {
            *self.cell() = old;
            return None;
        }
        Some(old)
    }

    /// Changes a sum's terms, in a random order, until it is as near as the condition needs.
    fn move_total(
        &mut self,
        condition: &Condition,
        total: &Expr,
        outer: &[(IndexId, usize)],
    ) -> Option<()> {
        let Expr::Aggregate(Operator::Add, group) = total else {
            return None;
        };
        // A `for` makes the comparison one of two alternatives.
        let alternatives = if let Condition::Any(parts) = condition {
            &parts[..]
        } else {
            std::slice::from_ref(condition)
        };
        let (relation, bound) = alternatives
            .iter()
            .find_map(|part| part.comparison_of(total))?;
        let scope = self.scope_at(outer);
        let allowed = Interval::ALL.narrowed(relation, scope.evaluate(bound).interval()?, true);
        let now = scope.evaluate(total).number()?;
        let mut lack = Operator::Subtract
            .apply(now.max(allowed.low).min(allowed.high), now)?
            .saturated();
        let mut terms = self.all_positions(&group.over, outer);
        self.random().shuffle(&mut terms);
        // Each takes a share at first, as otherwise most would end at a bound.
        for (term, sharers) in terms
            .iter()
            .zip((1..=terms.len() as i64).rev())
            .chain(terms.iter().map(|term| (term, 1)))
        {
            if lack == 0 || self.refusals_left == 0 {
                break;
            }
            let share = lack / ((sharers + 1) / 2);
            lack = lack.saturating_sub(
                self.move_term(group, term, if share == 0 { lack.signum() } else { share })
                    .unwrap_or(0),
            );
        }
        (self.cache, self.alphabet) = (EvalCache::default(), Vec::new());
        Some(())
    }

    /// Returns how far it moved.
    fn move_term(
        &mut self,
        group: &ValueGroup,
        term: &[(IndexId, usize)],
        lack: i64,
    ) -> Option<i64> {
        let constraints = self.constraints;
        let mut places = group.member.places();
        let place = places.find(|&place| !constraints.variable_at(place).is_single())?;
        let (variable, scope) = (constraints.variable_at(place), self.scope_at(term));
        let path: Vec<_> = constraints.places[place]
            .steps
            .iter()
            .map(|step| scope.position(step))
            .collect::<Option<_>>()?;
        let value = |generator: &Self| {
            generator
                .scope_at(term)
                .evaluate(&group.member)
                .number()
                .map(Number::saturated)
        };
        let before = value(self)?;
        let wanted = before.saturating_add(lack);
        let wishes = match &group.member {
            Expr::Indicator(_) if wanted.clamp(0, 1) == before => return None,
            Expr::Indicator(counted) => wishes_for(counted, &scope),
            _ => vec![Value::Int(wanted)],
        };
        self.go_to(variable.root, &path[..path.len().saturating_sub(1)]);
        self.alphabet = narrowest_alphabet(&self.guide(false).patterns);
        self.go_to(variable.root, &path);
        for wish in wishes {
            let wish = if variable.is_length {
                resized(self.cell(), wished_number(&wish)?)
            } else {
                wish
            };
            let Some(old) = self.change(&variable.ty, &wish) else {
                continue;
            };
            match value(self)?.saturating_sub(before) {
                moved if moved.signum() == lack.signum() => return Some(moved),
                _ => *self.cell() = old,
            }
        }
        None
    }
}

/// What a condition compares with, then what chance gives, and then the neighbours of the first.
fn wishes_for(counted: &Condition, scope: &Evaluator) -> Vec<Value> {
    let named = match counted {
        Condition::OneOf(_, choices) => choices.first().cloned(),
        _ => counted
            .sides()
            .last()
            .and_then(|side| scope.evaluate(side).into_value()),
    };
    let beside = [1, -1].map(|by| {
        named
            .as_ref()
            .and_then(Number::of)
            .map(|number| Value::Int(number.saturated().saturating_add(by)))
    });
    named
        .into_iter()
        .chain(vec![Value::Null; FRESH_TRIES])
        .chain(beside.into_iter().flatten())
        .collect()
}

/// A wish for the same list or string at another length.
fn resized(sequence: &Value, length: i64) -> Value {
    let length = length.clamp(0, MAX_VALUES as i64) as usize;
    match sequence {
        Value::Text(text) => Value::text(String::from_iter(text.chars().cycle().take(length))),
        _ => Value::List(
            sequence
                .items()
                .iter()
                .cloned()
                .chain(std::iter::repeat(Value::Null))
                .take(length)
                .collect(),
        ),
    }
}
