//! Narrows the interval of each variable, given the rules and the intervals of the other variables. A
//! variable is a part of the input, such as `n` or `a[i]`, and its interval is the numbers that it can be.
//!
//! This is constraint propagation. With `k <= n` and `n <= 100`, the second rule narrows `n` to at most 100, and
//! the first then narrows `k` too. The rules are applied in rounds until nothing changes.
//!
//! Narrowing runs once for each rule that is added, and again after each size that the generator chooses. Only a
//! *uniform* rule takes part: one that says the same about all values of its variables. `a[i] <= n` is uniform,
//! but `a[i] < a[i + 1]` and `a[i] <= i` are not.
//!
//! A *place* is a path into the input as a rule writes it, such as `a[i + 1]`. All places that differ only
//! in their indices share one variable. A variable is *single* if it is one top-level value, such as `n`, or
//! the length of one particular list, such as `a.length`.

use super::evaluate::{EvalCache, Evaluator, text_from_chars};
use super::expr::{Condition, Expr};
use super::ids::{PlaceId, RuleId, VariableId};
use super::interval::Interval;
use super::number::{Number, Relation};
use super::places::Variable;
use super::rule::{Property, Requirement, Rule};
use super::{Constraints, Intervals};
use crate::model::{Pattern, Type, Value};

/// With rules such as `a < b` and `b < a`, the bounds move by only a little in each round. After this many rounds
/// they are left as they are.
const MAX_ROUNDS: usize = 12;
/// An interval that is wider than this counts as having infinitely many integers.
const MAX_COUNTED_WIDTH: f64 = 1e15;

/// One way in which a rule narrows a variable. `k <= n` has two: one for `k` and one for `n`.
#[derive(Debug, Clone)]
pub struct Narrowing {
    pub rule: RuleId,
    /// The place in the rule whose variable is narrowed.
    pub place: PlaceId,
    /// The narrowing applies only if all these lengths are at least 1. For example, `a[i] <= k` says nothing about
    /// `k` if `a` may be empty.
    required_lengths: Vec<VariableId>,
    /// Whether the bound depends on other variables, so that it can change when the generator chooses one.
    pub depends_on_others: bool,
}

impl Constraints {
    /// Returns the ways in which a rule narrows variables. A rule that is not uniform has none.
    pub(super) fn narrowings_of(&self, id: RuleId) -> Vec<Narrowing> {
        let rule = &self.rules[id];
        if !self.is_uniform(rule) {
            return Vec::new();
        }
        match &rule.requirement {
            Requirement::Condition(_) => self.narrowings_of_condition(id),
            // A list without repeats cannot be longer than the number of values that an item can have.
            Requirement::Property(Property::Unique, group)
                if group.indices.len() == 1 && group.member.as_place().is_some() =>
            {
                vec![Narrowing {
                    rule: id,
                    place: group.indices[0].length_place,
                    required_lengths: Vec::new(),
                    depends_on_others: true,
                }]
            }
            Requirement::Property(..) => Vec::new(),
        }
    }

    fn narrowings_of_condition(&self, id: RuleId) -> Vec<Narrowing> {
        let rule = &self.rules[id];
        let depends_on_others = rule.places().len() > 1 || !rule.aggregated_places().is_empty();
        let mut narrowings = Vec::new();
        for place in self.places_narrowed_by(rule) {
            let mut required_lengths = Vec::new();
            // A single variable has a value even if the rule's lists are empty, but the rule then says
            // nothing about it. An item such as `a[i]` gets no such condition.
            if self.variable_of(place).is_single() {
                required_lengths.extend(
                    rule.indices
                        .iter()
                        .map(|index| self.places[index.length_place].variable),
                );
            }
            narrowings.push(Narrowing {
                rule: id,
                place,
                required_lengths,
                depends_on_others,
            });
        }
        narrowings
    }

    fn places_narrowed_by(&self, rule: &Rule) -> Vec<PlaceId> {
        let aggregated = rule.aggregated_places();
        let mut places = rule.places();
        places.retain(|place| !aggregated.contains(place) && self.variable_of(*place).is_number());
        // A bound on a sum also bounds the number of its terms.
        for aggregate in rule.aggregates() {
            let Expr::Aggregate(_, group) = aggregate else {
                continue;
            };
            for index in &group.indices {
                if self.variable_of(index.length_place).is_single()
                    && !places.contains(&index.length_place)
                {
                    places.push(index.length_place);
                }
            }
        }
        places
    }

    /// Returns whether a rule says the same about all values of each of its variables.
    pub fn is_uniform(&self, rule: &Rule) -> bool {
        let mut variables = Vec::new();
        for place in rule.places() {
            let place = &self.places[place];
            if variables.contains(&place.variable) || !are_plain_subscripts(&place.subscripts) {
                return false;
            }
            variables.push(place.variable);
        }
        let uses_index_as_value = rule
            .subexpressions()
            .iter()
            .any(|expr| matches!(expr, Expr::Index(_)));
        !uses_index_as_value
    }

    /// Applies the narrowings to the intervals until nothing changes. It calls `on_change` with the narrowing,
    /// the old interval and the new interval. If an interval becomes empty, the error is the narrowing that emptied
    /// it.
    pub fn narrow<'n>(
        &self,
        narrowings: impl Iterator<Item = &'n Narrowing> + Clone,
        intervals: &mut Intervals,
        mut on_change: impl FnMut(&Narrowing, Interval, Interval),
    ) -> Result<(), &'n Narrowing> {
        let cache = EvalCache::default();
        for _ in 0..MAX_ROUNDS {
            let mut has_changed = false;
            for narrowing in narrowings.clone() {
                if !narrowing.applies(intervals) {
                    continue;
                }
                let variable = self.places[narrowing.place].variable;
                let old = intervals[variable];
                let new = Evaluator::new(self, &[], intervals, &cache).apply_narrowing(narrowing);
                if new != old {
                    on_change(narrowing, old, new);
                    self.restrict_variable(variable, new, intervals);
                    has_changed = true;
                }
                if new.is_empty() {
                    return Err(narrowing);
                }
            }
            if !has_changed {
                break;
            }
        }
        Ok(())
    }

    /// Restricts a variable to an interval. Restricting `a[i]` also restricts `a[0]`.
    pub fn restrict_variable(
        &self,
        variable: VariableId,
        allowed: Interval,
        intervals: &mut Intervals,
    ) {
        let variable = &self.variables[variable];
        for (id, other) in self.variables.iter_with_ids() {
            if variable.includes(other) {
                intervals[id] = intervals[id].intersection(allowed);
            }
        }
    }

    /// Returns an upper bound on how many different values a variable can have.
    pub fn max_distinct_values(&self, id: VariableId, intervals: &Intervals) -> Number {
        let variable = &self.variables[id];
        let Interval { low, high } = intervals[id];
        let mut max_count =
            if variable.is_integer() && high.to_f64() - low.to_f64() < MAX_COUNTED_WIDTH {
                Number::from(high.to_i64() - low.to_i64() + 1)
            } else if variable.ty == Type::Boolean {
                Number::from(2)
            } else {
                Number::INFINITY
            };

        let mut patterns = Vec::new();
        let mut choice_lists = Vec::new();
        for rule in &self.rules {
            match rule.condition() {
                Some(Condition::Matches(item, pattern))
                    if self.applies_to_all_values(rule, item, variable) =>
                {
                    patterns.push(&**pattern);
                }
                Some(Condition::OneOf(item, choices))
                    if self.applies_to_all_values(rule, item, variable) =>
                {
                    choice_lists.push(choices);
                }
                _ => {}
            }
        }
        for pattern in &patterns {
            if let Ok(count) = i64::try_from(pattern.max_string_count()) {
                max_count = max_count.min(count.into());
            }
        }
        for choices in choice_lists {
            let count = self.count_allowed_choices(choices, id, intervals, &patterns);
            max_count = max_count.min((count as i64).into());
        }
        max_count
    }

    /// Returns how many different characters the strings of a variable can have, or `None` if no rule says so.
    pub fn alphabet_size(&self, text: &Variable) -> Option<usize> {
        // If `text` is `s`, this is the variable `s[i]`. A `None` in a path stands for every item.
        let character = Variable {
            path: [&text.path[..], &[None]].concat(),
            ty: Type::Character,
            ..text.clone()
        };
        let mut sizes = Vec::new();
        if let Some(id) = self.id_of(&character) {
            let count = self.max_distinct_values(id, &self.intervals);
            if count.is_finite() {
                sizes.push(count.to_i64() as usize);
            }
        }
        for rule in &self.rules {
            if let Some(Condition::Matches(item, pattern)) = rule.condition()
                && self.applies_to_all_values(rule, item, text)
            {
                let widths = pattern
                    .alphabet()
                    .into_iter()
                    .map(|(first, last)| (first..=last).count());
                sizes.extend(widths.reduce(usize::saturating_add));
            }
        }
        sizes.into_iter().min()
    }

    /// Returns whether a rule about `item` applies to every value of the variable.
    fn applies_to_all_values(&self, rule: &Rule, item: &Expr, variable: &Variable) -> bool {
        let includes_variable = item
            .as_place()
            .is_some_and(|place| self.variable_of(place).includes(variable));
        includes_variable && self.is_uniform(rule)
    }

    /// Counts the choices of an `x in […]` that the variable's interval, its length and its patterns allow.
    fn count_allowed_choices(
        &self,
        choices: &[Value],
        id: VariableId,
        intervals: &Intervals,
        patterns: &[&Pattern],
    ) -> usize {
        let variable = &self.variables[id];
        let mut allowed_lengths = Interval::ALL;
        if variable.ty == Type::String {
            let length = Variable {
                is_length: true,
                ..variable.clone()
            };
            if let Some(length) = self.id_of(&length) {
                allowed_lengths = intervals[length];
            }
        }
        let mut count = 0;
        for choice in choices {
            let text = if variable.ty == Type::Character {
                text_from_chars(std::slice::from_ref(choice))
            } else {
                choice.as_str().to_owned()
            };
            let is_in_interval =
                Number::from_value(choice).is_none_or(|number| intervals[id].contains(number));
            let has_allowed_length = allowed_lengths.contains((choice.length() as i64).into());
            if is_in_interval
                && has_allowed_length
                && patterns.iter().all(|pattern| pattern.matches(&text))
            {
                count += 1;
            }
        }
        count
    }
}

/// Returns whether each subscript is a number or an index, with no index used twice.
fn are_plain_subscripts(subscripts: &[Expr]) -> bool {
    subscripts
        .iter()
        .enumerate()
        .all(|(depth, subscript)| match subscript {
            Expr::Number(_) => true,
            Expr::Index(_) => !subscripts[..depth].contains(subscript),
            _ => false,
        })
}

impl Narrowing {
    /// Returns whether the narrowing can remove further numbers after the generator has chosen something. That is
    /// true if it depends on other variables, as `k <= n` does, or leaves gaps in one number, as `n % 2 == 0` does.
    pub fn can_narrow_again(&self, constraints: &Constraints) -> bool {
        let condition = constraints.rules[self.rule].condition();
        let comparison = condition.and_then(|rule| rule.comparison_of(&Expr::Place(self.place)));
        let is_plain_bound = comparison.is_some_and(|(relation, _)| relation != Relation::Unequal);
        self.depends_on_others
            || (constraints.variable_of(self.place).is_single() && !is_plain_bound)
    }

    fn applies(&self, intervals: &Intervals) -> bool {
        self.required_lengths
            .iter()
            .all(|&length| intervals[length].low >= Number::from(1))
    }
}

impl Evaluator<'_> {
    /// Returns what a narrowing leaves of its variable's interval.
    fn apply_narrowing(&self, narrowing: &Narrowing) -> Interval {
        let constraints = self.constraints;
        let interval = self.intervals[constraints.places[narrowing.place].variable];
        match &constraints.rules[narrowing.rule].requirement {
            Requirement::Condition(condition) => {
                self.narrowed(condition, narrowing.place, interval)
            }
            // The property is `Unique`, and the place is the length of the list.
            Requirement::Property(_, group) => {
                let max_length = match group.member.as_place() {
                    Some(item) => constraints
                        .max_distinct_values(constraints.places[item].variable, self.intervals),
                    None => Number::INFINITY,
                };
                interval.intersection(Interval::new(0, max_length))
            }
        }
    }

    /// Returns the part of `interval` that a place must lie in for the condition to hold.
    pub fn narrowed(
        &self,
        condition: &Condition,
        place: PlaceId,
        mut interval: Interval,
    ) -> Interval {
        let is_integer = self.constraints.variable_of(place).is_integer();
        if let Some((relation, other_side)) = condition.comparison_of(&Expr::Place(place)) {
            return match self.evaluate(other_side).interval() {
                Some(other_side) => interval.narrowed(relation, other_side, is_integer),
                None => interval,
            };
        }
        match condition {
            Condition::OneOf(item, choices) if item.as_place() == Some(place) => {
                narrow_to_choices(interval, choices)
            }
            Condition::All(parts) => {
                for part in parts {
                    interval = self.narrowed(part, place, interval);
                }
                interval
            }
            Condition::Compare(_, Relation::Unequal, _) => interval,
            Condition::Compare(..) | Condition::Any(_) if is_integer => {
                self.narrow_by_bisection(condition, place, interval)
            }
            _ => interval,
        }
    }

    /// Cuts off the numbers at both ends of the interval for which the condition is certainly false. This works
    /// for any condition, such as `n * n <= 100`, without solving it for the place.
    fn narrow_by_bisection(
        &self,
        condition: &Condition,
        place: PlaceId,
        interval: Interval,
    ) -> Interval {
        if interval.is_empty() || !self.may_hold(condition, place, interval.low, interval.high) {
            return Interval::EMPTY;
        }
        Interval {
            low: self.first_possible_value(condition, place, interval.low, interval.high),
            high: self.first_possible_value(condition, place, interval.high, interval.low),
        }
    }

    /// Returns the first number on the way from `start` to `end` at which the condition may hold.
    fn first_possible_value(
        &self,
        condition: &Condition,
        place: PlaceId,
        start: Number,
        end: Number,
    ) -> Number {
        // This is a binary search. Once the check below has failed, the condition is false everywhere from
        // `start` to `impossible`, and may hold somewhere from `start` to `possible`.
        let mut impossible = i128::from(start.to_i64());
        let mut possible = i128::from(end.to_i64());
        if self.may_hold(condition, place, start, Number::Integer(impossible)) {
            return start;
        }
        while impossible.abs_diff(possible) > 1 {
            let middle = impossible.midpoint(possible);
            if self.may_hold(condition, place, start, Number::Integer(middle)) {
                possible = middle;
            } else {
                impossible = middle;
            }
        }
        Number::Integer(possible)
    }

    /// Returns whether the condition might hold for some value of the place between `from` and `to`. Either of the
    /// two numbers can be the smaller one.
    fn may_hold(&self, condition: &Condition, place: PlaceId, from: Number, to: Number) -> bool {
        self.assumption
            .set(Some((place, Interval::new(from.min(to), from.max(to)))));
        let holds = self.holds(condition);
        self.assumption.set(None);
        holds != Some(false)
    }
}

/// Returns the smallest interval that holds all choices that lie in `interval`.
fn narrow_to_choices(interval: Interval, choices: &[Value]) -> Interval {
    let mut narrowed = Interval::EMPTY;
    for number in choices.iter().filter_map(Number::from_value) {
        if !interval.contains(number) {
            continue;
        }
        narrowed = if narrowed.is_empty() {
            Interval::exactly(number)
        } else {
            Interval::new(narrowed.low.min(number), narrowed.high.max(number))
        };
    }
    narrowed
}
