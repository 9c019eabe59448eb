//! How far each variable can go, given the rules and what is already chosen.

use itertools::Itertools;

use super::{
    Condition, Constraints, EvalCache, Evaluator, Expr, Interval, Intervals, Number, PlaceId,
    Property, Relation, Requirement, Rule, RuleId, Variable, VariableId, text_from_chars,
};
use crate::model::{Type, Value};

/// Bounds that creep, as those of `a < b` and `b < a` do, are left as they are by then.
const MAX_ROUNDS: usize = 12;

/// A way in which one rule narrows one variable.
#[derive(Debug, Clone)]
pub struct Narrowing {
    pub rule: RuleId,
    pub place: PlaceId,
    /// The lengths of the lists that the rule speaks of. It binds a single number only if they have items.
    needs_items_in: Vec<VariableId>,
    /// The bound depends on other variables.
    pub is_relation: bool,
}

impl Constraints {
    pub(super) fn links_of(&self, position: RuleId) -> Vec<Narrowing> {
        let rule = &self.rules[position];
        let link = |place, needs_items_in, is_relation| Narrowing {
            rule: position,
            place,
            needs_items_in,
            is_relation,
        };
        if let Requirement::Property(Property::Unique, group) = &rule.requirement
            && self.is_uniform(rule)
            && let ([index], Some(_)) = (&group.over[..], group.member.place())
        {
            return vec![link(index.length, Vec::new(), true)];
        }
        if rule.condition().is_none() || !self.is_uniform(rule) {
            return Vec::new();
        }
        let (mut places, gathered) = (rule.places(), rule.aggregated_places());
        let is_relation = places.len() > 1 || !gathered.is_empty();
        places.retain(|place| !gathered.contains(place) && self.variable_at(*place).is_number());
        // A sum's bound is one on the number of its terms too.
        for total in rule.aggregates() {
            let Expr::Aggregate(_, group) = total else {
                continue;
            };
            places.extend(
                group
                    .over
                    .iter()
                    .map(|index| index.length)
                    .filter(|&list| self.variable_at(list).is_single()),
            );
        }
        let lists = |place| match self.variable_at(place).is_single() {
            true => rule
                .over
                .iter()
                .map(|index| self.places[index.length].variable)
                .collect(),
            false => Vec::new(),
        };
        places
            .into_iter()
            .unique()
            .map(|place| link(place, lists(place), is_relation))
            .collect()
    }

    /// Whether a rule says the same of all the places of each of its variables.
    pub fn is_uniform(&self, rule: &Rule) -> bool {
        let places = rule.places();
        let is_plain = |&place: &PlaceId| {
            let steps = &self.places[place].steps;
            let slots = steps.iter().filter_map(Expr::shifted_index);
            steps
                .iter()
                .all(|step| matches!(step, Expr::Index(_) | Expr::Number(_)))
                && slots.into_iter().all_unique()
        };
        places.iter().all(is_plain)
            && places
                .iter()
                .map(|&place| self.places[place].variable)
                .all_unique()
            && !rule
                .parts()
                .iter()
                .any(|part| matches!(part, Expr::Index(_)))
    }

    /// Narrows the intervals by these links until they rest. `note` hears of each change, by link, old span and
    /// new. Fails with the link that leaves its variable no value.
    pub fn narrow<'l>(
        &self,
        links: impl Iterator<Item = &'l Narrowing> + Clone,
        intervals: &mut Intervals,
        mut note: impl FnMut(&Narrowing, Interval, Interval),
    ) -> Result<(), &'l Narrowing> {
        let cache = EvalCache::default();
        for _ in 0..MAX_ROUNDS {
            let mut is_at_rest = true;
            for link in links.clone() {
                let variable = self.places[link.place].variable;
                if link
                    .needs_items_in
                    .iter()
                    .any(|&length| intervals[length].low < 1.into())
                {
                    continue;
                }
                let (old, new) = (
                    intervals[variable],
                    Evaluator::new(self, &[], intervals, &cache).narrowed_by(link),
                );
                if new != old {
                    note(link, old, new);
                    is_at_rest = false;
                    for covered in self.covered_by(variable) {
                        intervals[covered] = intervals[covered].within(new);
                    }
                }
                if new.is_empty() {
                    return Err(link);
                }
            }
            if is_at_rest {
                break;
            }
        }
        Ok(())
    }

    /// `a[i][0]` is covered by `a[i][j]`, and by itself.
    pub(super) fn covered_by(&self, general: VariableId) -> impl Iterator<Item = VariableId> {
        let general = &self.variables[general];
        self.variables
            .ids()
            .filter(|&id| general.includes(&self.variables[id]))
    }

    /// At least as many as the values that a variable's places can have.
    pub(super) fn most_values(&self, variable: VariableId, intervals: &Intervals) -> Number {
        let own = &self.variables[variable];
        let Interval { low, high } = intervals[variable];
        let mut most = match own.ty {
            _ if own.is_integer() && (high.real() - low.real()) < 1e15 => {
                (high.saturated() - low.saturated() + 1).into()
            }
            Type::Boolean => 2.into(),
            _ => Number::INFINITY,
        };
        let is_own = |item: &Expr| {
            item.place()
                .is_some_and(|place| self.variable_at(place).includes(own))
        };
        let is_about_values = |rule: &Rule| {
            matches!(
                rule.condition(),
                Some(Condition::OneOf(..) | Condition::Matches(..))
            )
        };
        let about_it = || {
            let rules = self
                .rules
                .iter()
                .filter(|rule| is_about_values(rule) && self.is_uniform(rule))
                .filter_map(Rule::condition);
            rules.filter(|condition| is_own(condition.sides()[0]))
        };
        let patterns = about_it().filter_map(|rule| {
            if let Condition::Matches(_, pattern) = rule {
                Some(pattern)
            } else {
                None
            }
        });
        let patterns = patterns.collect_vec();
        let length = self.variables.find_id(|other| {
            *other
                == Variable {
                    is_length: true,
                    ..own.clone()
                }
        });
        let is_allowed = |choice: &&Value| {
            let text = if own.ty == Type::Character {
                text_from_chars(&[(*choice).clone()])
            } else {
                choice.as_str().to_owned()
            };
            let has_length = |length: VariableId| {
                own.ty != Type::String
                    || intervals[length].contains((choice.length() as i64).into())
            };
            Number::of(choice).is_none_or(|number| intervals[variable].contains(number))
                && length.is_none_or(has_length)
                && patterns.iter().all(|pattern| pattern.matches(&text))
        };
        for rule in about_it() {
            most = most.min(match rule {
                Condition::OneOf(_, choices) => {
                    (choices.iter().filter(is_allowed).count() as i64).into()
                }
                Condition::Matches(_, pattern) => {
                    i64::try_from(pattern.most_strings()).map_or(Number::INFINITY, Number::from)
                }
                _ => most,
            });
        }
        most
    }
}

impl Variable {
    pub fn includes(&self, other: &Self) -> bool {
        (self.root, self.path.len(), self.is_length)
            == (other.root, other.path.len(), other.is_length)
            && self.covers(other.path.iter().copied())
    }
}

impl Evaluator<'_> {
    fn narrowed_by(&self, link: &Narrowing) -> Interval {
        let constraints = self.constraints;
        let span = self.intervals[constraints.places[link.place].variable];
        match &constraints.rules[link.rule].requirement {
            Requirement::Condition(condition) => self.narrowed(condition, link.place, span),
            Requirement::Property(_, group) => {
                let item = group
                    .member
                    .place()
                    .map(|item| constraints.places[item].variable);
                let most = item.map_or(Number::INFINITY, |item| {
                    constraints.most_values(item, self.intervals)
                });
                span.within(Interval::new(0, most))
            }
        }
    }

    /// What is left of a place's span if the condition is to hold.
    pub fn narrowed(&self, condition: &Condition, place: PlaceId, span: Interval) -> Interval {
        let is_whole = self.constraints.variable_at(place).is_integer();
        if let Some((relation, other)) = condition.comparison_of(&Expr::Place(place)) {
            return self
                .evaluate(other)
                .interval()
                .map_or(span, |other| span.narrowed(relation, other, is_whole));
        }
        match condition {
            Condition::OneOf(item, choices) if item.place() == Some(place) => {
                let numbers = choices
                    .iter()
                    .filter_map(Number::of)
                    .filter(|&number| span.contains(number));
                numbers
                    .minmax()
                    .into_option()
                    .map_or(Interval::new(1, 0), |(low, high)| Interval { low, high })
            }
            Condition::All(parts) => parts
                .iter()
                .fold(span, |span, part| self.narrowed(part, place, span)),
            Condition::Compare(_, Relation::Unequal, _) => span,
            Condition::Compare(..) | Condition::Any(_) if is_whole => {
                self.shaved(condition, place, span)
            }
            _ => span,
        }
    }

    /// Finds by bisection how much at each end cannot hold, which needs no expression to be inverted.
    fn shaved(&self, condition: &Condition, place: PlaceId, span: Interval) -> Interval {
        let may_hold = |low: Number, high: Number| {
            self.assumption.set(Some((place, Interval { low, high })));
            let verdict = self.holds(condition);
            self.assumption.set(None);
            verdict != Some(false)
        };
        if span.is_empty() || !may_hold(span.low, span.high) {
            return Interval::new(1, 0);
        }
        // The first number, on the way from one end to the other, up to which it may hold.
        let first_from = |end: Number, other: Number| {
            let reaches = |point: i128| {
                may_hold(end.min(Number::Whole(point)), end.max(Number::Whole(point)))
            };
            let (mut short, mut far) = (i128::from(end.saturated()), i128::from(other.saturated()));
            if reaches(short) {
                return end;
            }
            while short.abs_diff(far) > 1 {
                let middle = short.midpoint(far);
                if reaches(middle) {
                    far = middle
                } else {
                    short = middle
                }
            }
            Number::Whole(far)
        };
        Interval {
            low: first_from(span.low, span.high),
            high: first_from(span.high, span.low),
        }
    }
}
