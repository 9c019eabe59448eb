//! Refuses rules that nothing can meet, where that shows without a search.

use std::collections::HashSet;

use super::{
    Condition, Constraints, Interval, Narrowing, Relation, Requirement, Rule, RuleId, Variable,
};

impl Constraints {
    /// Narrows the intervals by the newest rule.
    pub(super) fn tighten(&mut self) -> Result<(), String> {
        let (mut intervals, mut bounded_by) = (self.intervals.clone(), self.bounded_by.clone());
        let mut last = Interval::ALL;
        let narrowing = self.narrow(self.narrowings.iter(), &mut intervals, |link, old, new| {
            let ends = &mut bounded_by[self.places[link.place].variable];
            for (end, has_moved) in ends
                .iter_mut()
                .zip([new.low != old.low, new.high != old.high])
            {
                *end = if has_moved { Some(link.rule) } else { *end };
            }
            last = new;
        });
        if let Err(link) = narrowing {
            let variable = self.places[link.place].variable;
            return Err(self.contradiction(link, bounded_by[variable], last));
        }
        (self.intervals, self.bounded_by) = (intervals, bounded_by);
        self.overflow()
            .or_else(|| self.empty_set())
            .or_else(|| self.circle())
            .map_or(Ok(()), Err)
    }

    fn overflow(&self) -> Option<String> {
        let (variable, _) =
            self.variables
                .iter()
                .zip(&self.intervals)
                .find(|(variable, span)| {
                    let (low, high) = variable.ty.range();
                    variable.is_integer()
                        && !variable.is_length
                        && span.within(Interval::new(low, high)).is_empty()
                })?;
        Some(self.nothing_meets(
            variable,
            &format!("they are outside the range of `{}`", variable.ty),
        ))
    }

    /// A set of which the other rules allow no member.
    fn empty_set(&self) -> Option<String> {
        self.rules.iter().find_map(|rule| {
            let Condition::OneOf(item, _) = rule.condition()? else {
                return None;
            };
            let variable = self.places[item.place()?].variable;
            let reason = format!("{} leaves no allowed value", rule.source.quoted);
            (self.most_values(variable, &self.intervals) == 0.into())
                .then(|| self.nothing_meets(&self.variables[variable], &reason))
        })
    }

    /// Such as `a < b` and `b <= a`, whose bounds would take too long to cross.
    fn circle(&self) -> Option<String> {
        let steps_up = |rule: &Rule| {
            let Condition::Compare(left, relation, right) = rule.condition()? else {
                return None;
            };
            let (left, right) = (left.place()?, right.place()?);
            let both_ways =
                [(left, *relation, right), (right, relation.mirrored(), left)].into_iter();
            let upward = both_ways.filter(|(_, relation, _)| relation.is_upper_bound());
            (rule.over.is_empty()).then(|| {
                Vec::from_iter(
                    upward.map(|(low, relation, high)| (low, high, relation == Relation::Less)),
                )
            })
        };
        let steps = Vec::from_iter(self.rules.iter().filter_map(steps_up).flatten());
        let start = steps_up(self.rules.iter().next_back()?)?.first()?.0;
        // Each is a place that is at least `start`, and whether it is greater.
        let (mut reached, mut pending) = (HashSet::new(), vec![(start, false)]);
        while let Some((place, is_greater)) = pending.pop() {
            let onward = steps.iter().filter(|step| step.0 == place);
            pending.extend(
                onward
                    .map(|&(_, high, is_strict)| (high, is_greater || is_strict))
                    .filter(|next| reached.insert(*next)),
            );
        }
        reached
            .contains(&(start, true))
            .then(|| self.nothing_meets(self.variable_at(start), "they make it less than itself"))
    }

    fn nothing_meets(&self, variable: &Variable, reason: &str) -> String {
        format!(
            "no `{}` can meet its constraints: {reason}; relax them",
            self.name_of(variable.root, &variable.path)
        )
    }

    fn contradiction(&self, link: &Narrowing, ends: [Option<RuleId>; 2], span: Interval) -> String {
        let [low, high] = ends.map(|end| &self.rules[end.unwrap_or(link.rule)]);
        let (lower, upper) = (&low.source.quoted, &high.source.quoted);
        let pattern = [low, high]
            .into_iter()
            .find(|rule| rule.is_implied && rule.source.is_keyword);
        let reason = match (&high.requirement, pattern) {
            (Requirement::Property(..), _) => format!(
                "{upper} and {lower} ask for more than the {} values that an item can have",
                span.high
            ),
            (_, Some(pattern)) => format!(
                "{} matches nothing of an allowed length",
                pattern.source.quoted
            ),
            _ if lower == upper => format!("{upper} leaves no allowed value"),
            _ if low.source.is_keyword && high.source.is_keyword => {
                format!("{lower} is above {upper}")
            }
            _ => format!("{lower} needs more than {upper} allows"),
        };
        self.nothing_meets(self.variable_at(link.place), &reason)
    }
}
