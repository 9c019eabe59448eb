//! Rejects rules that no input can meet, such as `5 <= k` together with `k <= 3`.
//!
//! These checks run after each rule is added, so the error points at the constraint that completes the
//! contradiction. They do not search for an input. A contradiction such as `n % 2 == 0` with `n % 4 == 1`
//! therefore shows only when the generator fails.
//!
//! A *variable* is a part of the input that has bounds, such as `k` or `a[i]`, and its *interval* is the numbers that
//! it can still be. A *place* is one mention of such a part in a rule.

use std::collections::HashSet;

use super::Constraints;
use super::bounds::Narrowing;
use super::expr::{Condition, Expr};
use super::ids::{PlaceId, RuleId};
use super::interval::Interval;
use super::number::{Number, Relation};
use super::places::Variable;
use super::rule::{Requirement, Rule};

/// The rules that last moved the two ends of a variable's interval.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct BoundingRules {
    low: Option<RuleId>,
    high: Option<RuleId>,
}

/// The fact `smaller <= larger`, or `smaller < larger` if it is strict.
struct Inequality {
    smaller: PlaceId,
    larger: PlaceId,
    is_strict: bool,
}

impl Constraints {
    /// Narrows `self.intervals` by all rules. Fails if that leaves a variable no value.
    pub(super) fn narrow_stored_intervals(&mut self) -> Result<(), String> {
        let mut intervals = self.intervals.clone();
        let mut bounding_rules = self.bounding_rules.clone();
        // If narrowing fails, this is the interval that became empty. The message may quote its upper end.
        let mut last_interval = Interval::ALL;
        let result = self.narrow(
            self.narrowings.iter(),
            &mut intervals,
            |narrowing, old, new| {
                let variable = self.places[narrowing.place].variable;
                bounding_rules[variable].record(narrowing.rule, old, new);
                last_interval = new;
            },
        );
        if let Err(narrowing) = result {
            let variable = self.places[narrowing.place].variable;
            return Err(self.describe_empty_interval(
                narrowing,
                bounding_rules[variable],
                last_interval,
            ));
        }
        self.intervals = intervals;
        self.bounding_rules = bounding_rules;
        Ok(())
    }

    /// Looks for the contradictions that narrowing misses, because they make no interval empty.
    pub(super) fn check_for_contradictions(&self, newest_rule: RuleId) -> Result<(), String> {
        self.check_ranges_of_types()?;
        self.check_lists_of_choices()?;
        self.check_for_cycle(&self.rules[newest_rule])
    }

    /// Fails for a rule such as `k > 2^31` on an `integer`.
    fn check_ranges_of_types(&self) -> Result<(), String> {
        for (id, variable) in self.variables.iter_with_ids() {
            if variable.is_length || !variable.is_integer() {
                continue;
            }
            let (min, max) = variable.ty.range();
            if self.intervals[id]
                .intersection(Interval::new(min, max))
                .is_empty()
            {
                let reason = format!(
                    "they allow only values outside the range of `{}`",
                    variable.ty
                );
                return Err(self.describe_contradiction(variable, &reason));
            }
        }
        Ok(())
    }

    /// Fails for a rule such as `x in [1, 2]` if the other rules exclude every value in its list.
    fn check_lists_of_choices(&self) -> Result<(), String> {
        for rule in &self.rules {
            let Some(Condition::OneOf(Expr::Place(place), _)) = rule.condition() else {
                continue;
            };
            let variable = self.places[*place].variable;
            if self.max_distinct_values(variable, &self.intervals) == Number::ZERO {
                let reason = format!("{} leaves no allowed value", rule.source.quoted);
                return Err(self.describe_contradiction(&self.variables[variable], &reason));
            }
        }
        Ok(())
    }

    /// Fails if the new rule closes a cycle such as `a < b` and `b <= a`. Narrowing would take too many rounds
    /// to find that.
    fn check_for_cycle(&self, new_rule: &Rule) -> Result<(), String> {
        let Some(start) = inequalities_of(new_rule)
            .first()
            .map(|inequality| inequality.smaller)
        else {
            return Ok(());
        };
        let inequalities: Vec<Inequality> = self.rules.iter().flat_map(inequalities_of).collect();
        // Each entry is a place that is at least `start`, and whether it is strictly greater.
        let mut reached = HashSet::new();
        let mut pending = vec![(start, false)];
        while let Some((place, is_greater)) = pending.pop() {
            for inequality in &inequalities {
                let next = (inequality.larger, is_greater || inequality.is_strict);
                if inequality.smaller == place && reached.insert(next) {
                    pending.push(next);
                }
            }
        }
        if reached.contains(&(start, true)) {
            let reason = "together they require the value to be less than itself";
            return Err(self.describe_contradiction(self.variable_of(start), reason));
        }
        Ok(())
    }

    fn describe_empty_interval(
        &self,
        narrowing: &Narrowing,
        rules: BoundingRules,
        interval: Interval,
    ) -> String {
        let lower_rule = &self.rules[rules.low.unwrap_or(narrowing.rule)];
        let upper_rule = &self.rules[rules.high.unwrap_or(narrowing.rule)];
        let lower = &lower_rule.source.quoted;
        let upper = &upper_rule.source.quoted;
        // The only property that sets an upper bound is `unique`, which bounds the length of a list.
        let reason = if matches!(upper_rule.requirement, Requirement::Property(..)) {
            let value_count = interval.high;
            format!(
                "{upper} and {lower} cannot both hold: the list would need more than the {value_count} values that its items can take"
            )
        } else if lower == upper {
            format!("{upper} leaves no allowed value")
        } else {
            format!("{lower} needs more than {upper} allows")
        };
        self.describe_contradiction(self.variable_of(narrowing.place), &reason)
    }

    fn describe_contradiction(&self, variable: &Variable, reason: &str) -> String {
        let name = self.name_of(variable.root, &variable.path);
        format!("no value of `{name}` can meet its constraints: {reason}; correct the constraints")
    }
}

impl BoundingRules {
    /// Records that a rule changed an interval from `old` to `new`.
    fn record(&mut self, rule: RuleId, old: Interval, new: Interval) {
        if new.low != old.low {
            self.low = Some(rule);
        }
        if new.high != old.high {
            self.high = Some(rule);
        }
    }
}

/// Returns the inequalities of a rule that compares two places and has no indices. `a == b` gives two.
fn inequalities_of(rule: &Rule) -> Vec<Inequality> {
    let Some(&Condition::Compare(Expr::Place(left), relation, Expr::Place(right))) =
        rule.condition()
    else {
        return Vec::new();
    };
    if !rule.indices.is_empty() {
        return Vec::new();
    }
    let mut inequalities = Vec::new();
    if relation.is_upper_bound() {
        inequalities.push(Inequality {
            smaller: left,
            larger: right,
            is_strict: relation == Relation::Less,
        });
    }
    if relation.mirrored().is_upper_bound() {
        inequalities.push(Inequality {
            smaller: right,
            larger: left,
            is_strict: relation == Relation::Greater,
        });
    }
    inequalities
}
