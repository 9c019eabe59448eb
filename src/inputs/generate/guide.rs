//! What the rules say of the one value that is being made: where it may lie, and whether it will do.

use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;

use super::shapes::Position;
use super::{Generator, Shape};
use crate::constraints::{
    Condition, Evaluator, Expr, Interval, Number, Operator, PlaceId, Relation, Requirement,
};
use crate::inputs::space::Mention;
use crate::model::{Pattern, Value};

/// A rule that ties an item to every item of a longer list than this is left to the final check.
const MAX_COMPARED: i64 = 300;

pub struct Guide<'s> {
    pub span: Interval,
    /// A value that one of the rules would accept.
    pub suggestion: Option<Value>,
    pub patterns: Vec<&'s Pattern>,
    /// Those that it must not match.
    pub avoided: Vec<&'s Pattern>,
}

/// Which of a set's members is suggested.
#[derive(Clone, Copy)]
enum Favour {
    None,
    Member(usize),
    Shape(Shape, Position),
}

impl<'s> Generator<'s> {
    pub(super) fn mentions(&self, is_length: bool) -> &'s [Mention] {
        &self.space.index.level(&self.path, is_length).mentions
    }

    /// What the bounds alone allow of the value, or of its length.
    pub(super) fn span(&self, is_length: bool) -> Interval {
        self.space.span_at(&self.path, is_length, &self.intervals)
    }

    /// It takes one of each rule's alternatives at random, so asking again may give another.
    pub(super) fn guide(&mut self, is_length: bool) -> Guide<'s> {
        let mut guide = Guide {
            span: self.span(is_length),
            suggestion: None,
            patterns: Vec::new(),
            avoided: Vec::new(),
        };
        if self.mentions(is_length).is_empty() && self.space.index.rises[self.root()].is_none() {
            return guide;
        }
        let mut random = self.random().fork();
        let favour = match self.shape {
            Some(shape) => Favour::Shape(shape, self.position()),
            None => self
                .scalars
                .favourite()
                .map_or(Favour::None, Favour::Member),
        };
        let scope = self.scope();
        for mention in self
            .mentions(is_length)
            .iter()
            .filter(|mention| mention.loose.is_empty())
        {
            if let Some(condition) = self.constraints.rules[mention.rule].condition()
                && self.is_about_here(mention, &scope)
            {
                guide.follow(condition, mention.place, &scope, (&mut random, favour));
            }
        }
        if let (Some(rises), [root, position, ..], false) = (
            self.space.index.rises[self.root()],
            &self.path[..],
            is_length,
        ) {
            guide.span = paced(
                guide.span,
                rises,
                self.input[*root].items().len() - position,
            );
        }
        guide
    }

    /// Whether the place is the value that is being made. If so, the scope's indices lead to it.
    fn is_about_here(&self, mention: &Mention, scope: &Evaluator) -> bool {
        let steps = || {
            self.constraints.places[mention.place]
                .steps
                .iter()
                .zip(&self.path[1..])
        };
        for (step, &position) in steps() {
            let Some((slot, shift)) = step.shifted_index() else {
                continue;
            };
            let Ok(index) = usize::try_from((position as i64).saturating_sub(shift)) else {
                return false;
            };
            scope.set_index_value(slot, index);
        }
        steps().all(|(step, &position)| scope.position(step) == Some(position))
    }

    /// Whether the rules allow this number, or with none, the value that is in its place.
    /// If so, it is taken wherever it may not be repeated.
    pub(super) fn accepts(&mut self, is_length: bool, number: Option<Number>) -> bool {
        if self.is_out_of_time() {
            return false;
        }
        let mentions = self.mentions(is_length);
        if mentions.is_empty() {
            return true;
        }
        let (scope, mut fingerprints) = (self.scope(), Vec::new());
        let refusal = mentions
            .iter()
            .filter(|mention| self.is_about_here(mention, &scope))
            .find(|mention| {
                scope
                    .assumption
                    .set(number.map(|number| (mention.place, Interval::at(number))));
                let rule = &self.constraints.rules[mention.rule];
                match &rule.requirement {
                    Requirement::Condition(condition) => self.breaks(condition, mention, &scope),
                    Requirement::Property(_, group) => scope
                        .evaluate(&group.member)
                        .into_value()
                        .is_some_and(|member| {
                            let list = rule.over.iter().map(|index| scope.index_value(index.id));
                            let seed = list.fold(mention.rule.index() as u64, |seed, position| {
                                seed.rotate_left(21) ^ position as u64
                            });
                            fingerprints.push(member.fingerprint(seed));
                            self.taken.contains(&member.fingerprint(seed))
                        }),
                }
            });
        match refusal {
            Some(mention) => {
                (self.obstacle, self.refusals_left) =
                    (Some(mention.rule), self.refusals_left.saturating_sub(1))
            }
            None => self.taken.extend(fingerprints),
        }
        refusal.is_none()
    }

    fn breaks(&self, condition: &Condition, mention: &Mention, scope: &Evaluator) -> bool {
        let is_worth_a_look = mention.loose.iter().all(|index| {
            let is_made =
                self.input[self.constraints.places[index.length].root.index()] != Value::Null;
            let is_short = || {
                scope
                    .place(index.length)
                    .number()
                    .is_none_or(|length| length <= MAX_COMPARED.into())
            };
            is_made && (self.depth() == 0 || is_short())
        });
        let mut check = || {
            if scope.holds(condition) == Some(false) {
                Break(Some(()))
            } else {
                Continue(())
            }
        };
        is_worth_a_look && scope.for_each_index(&mention.loose, &mut check) == Break(Some(()))
    }
}

impl<'s> Guide<'s> {
    fn follow(
        &mut self,
        condition: &'s Condition,
        place: PlaceId,
        scope: &Evaluator,
        (random, favour): (&mut Rng, Favour),
    ) {
        let own = Expr::Place(place);
        match condition {
            Condition::All(parts) => parts
                .iter()
                .for_each(|part| self.follow(part, place, scope, (random, favour))),
            Condition::Any(parts) if parts.iter().all(|part| scope.holds(part) != Some(true)) => {
                let open = Vec::from_iter(parts.iter().filter(|part| scope.holds(part).is_none()));
                // One that is about something else can still be met later.
                let is_about_here = |part: &&Condition| {
                    part.sides()
                        .into_iter()
                        .flat_map(Expr::parts)
                        .any(|part| *part == own)
                };
                if let (true, Some(part)) = (open.iter().all(is_about_here), random.choice(&open)) {
                    self.follow(part, place, scope, (random, favour));
                }
            }
            Condition::Not(inner) => {
                if let Condition::Matches(_, pattern) = &**inner {
                    self.avoided.push(pattern);
                }
            }
            Condition::Any(_) => {}
            Condition::OneOf(item, choices) if *item == own && !choices.is_empty() => {
                let chosen = match favour {
                    Favour::None => random.usize(..),
                    Favour::Member(position) => position,
                    Favour::Shape(shape, at) => {
                        shape.pick(at, (0, choices.len() as i64 - 1), random) as usize
                    }
                };
                self.suggestion = Some(choices[chosen % choices.len()].clone());
            }
            Condition::InGroup(item, group) if *item == own => {
                for index in &group.over {
                    let length = scope
                        .place(index.length)
                        .number()
                        .map_or(0, Number::saturated);
                    scope.set_index_value(index.id, random.usize(..length.max(1) as usize));
                }
                self.suggestion = scope
                    .evaluate(&group.member)
                    .into_value()
                    .or(self.suggestion.take());
            }
            Condition::Matches(item, pattern) if *item == own => self.patterns.push(pattern),
            _ if scope.constraints.variable_at(place).is_number() => {
                self.span = scope.narrowed(condition, place, self.span)
            }
            _ => {
                let equal = condition
                    .comparison_of(&own)
                    .filter(|(relation, _)| *relation == Relation::Equal);
                self.suggestion = equal
                    .and_then(|(_, other)| scope.evaluate(other).into_value())
                    .or(self.suggestion.take());
            }
        }
    }
}

/// Where each value must pass the one before, each takes about its share of the way, so that the last has room.
fn paced(span: Interval, rises: bool, remaining: usize) -> Interval {
    let share = ((span.high.real() - span.low.real()) / remaining as f64).ceil();
    let moved = |end, by: f64| Operator::Add.apply(end, (by as i64).into()).unwrap_or(end);
    match rises {
        _ if !share.is_finite() => span,
        true => span.within(Interval {
            high: moved(span.low, share),
            ..span
        }),
        false => span.within(Interval {
            low: moved(span.high, -share),
            ..span
        }),
    }
}
