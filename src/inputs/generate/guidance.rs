//! Works out from the rules which values are worth trying, before the next value is drawn.
//!
//! Drawing blindly and checking would be too slow for a rule such as `a[i] > a[i - 1]` or
//! `x in [3, 500]`. So the generator first asks the rules for [`Guidance`]: a narrower interval, a
//! value that one rule would accept, or patterns for a string. Guidance is only advice, and the
//! value is still checked afterwards.
//!
//! This file uses these terms:
//!
//! - A *rule* is one comparison or property in the constraints, such as `k <= n` or `sorted(a)`.
//! - A *place* is a value or a length that a rule mentions, such as `a[i + 1]` or `a.length`.
//! - The *current value* is the value that is about to be made, in the *draft*: the unfinished
//!   input.
//! - A *shaped* input follows a fixed pattern, its *shape*, such as "sorted" or "all equal".

use fastrand::Rng;

use super::Generator;
use super::source::Strategy;
use crate::constraints::{
    Condition, Evaluator, Expr, Interval, Number, Operator, PlaceId, Relation, ValueGroup,
};
use crate::inputs::shape::{InputShape, ItemPosition};
use crate::inputs::space::{Aspect, Direction};
use crate::model::{Pattern, Value};

/// What the rules say about the value that is about to be made.
pub struct Guidance<'s> {
    /// The numbers to draw from.
    pub interval: Interval,
    /// A value that at least one of the rules would accept.
    pub suggestion: Option<Value>,
    /// The patterns that the value must match.
    pub patterns: Vec<&'s Pattern>,
    /// The patterns that the value must not match.
    pub forbidden_patterns: Vec<&'s Pattern>,
}

impl<'s> Generator<'s> {
    /// Returns guidance for the current value, or for its length. Where a rule has alternatives,
    /// one is taken at random, so a second call may give different guidance.
    pub(super) fn guidance(&mut self, aspect: Aspect) -> Guidance<'s> {
        let mut guidance = Guidance {
            interval: self.draft.interval(aspect),
            suggestion: None,
            patterns: Vec::new(),
            forbidden_patterns: Vec::new(),
        };
        let checks = self.draft.checks(aspect);
        let root = self.draft.root();
        // This is `Some` if a rule such as `a[i] < a[i + 1]` makes the items increase or decrease.
        let direction = if self.draft.is_sketch {
            None
        } else {
            self.space.roots[root].direction
        };
        if checks.is_empty() && direction.is_none() {
            return guidance;
        }

        let rng = self.source.rng.fork();
        let member_choice = self.member_choice();
        let evaluator = self.draft.evaluator();
        let mut reader = ConditionReader {
            evaluator: &evaluator,
            rng,
            member_choice,
            guidance: &mut guidance,
        };
        for check in checks {
            // A rule that also runs over another list, such as `a[i] != b[j]`, gives no guidance.
            if check.other_indices.is_empty()
                && let Some(condition) = self.space.constraints.rules[check.rule].condition()
                && self.draft.bind_indices(check, &evaluator)
            {
                reader.read(condition, check.place);
            }
        }

        if aspect == Aspect::Value
            && let Some(direction) = direction
            && let Some(index) = self.draft.path().get(1)
        {
            let items_left = self.draft.root_value(root).items().len() - index;
            guidance.interval =
                leave_room_for_later_items(guidance.interval, direction, items_left);
        }
        guidance
    }

    fn member_choice(&mut self) -> MemberChoice {
        match self.source.strategy {
            Strategy::Shaped(shape) => MemberChoice::Shaped(shape, self.draft.position()),
            Strategy::Random => match self.source.favoured_member() {
                Some(index) => MemberChoice::Favoured(index),
                None => MemberChoice::Random,
            },
        }
    }
}

/// How to choose from a set of allowed values, as in `x in [3, 500]`.
#[derive(Clone, Copy)]
enum MemberChoice {
    Random,
    /// Take the member at this index, modulo the size of the set.
    Favoured(usize),
    Shaped(InputShape, ItemPosition),
}

/// Adds what each condition says about the current value to a [`Guidance`].
struct ConditionReader<'a, 's> {
    evaluator: &'a Evaluator<'a>,
    rng: Rng,
    member_choice: MemberChoice,
    guidance: &'a mut Guidance<'s>,
}

impl<'s> ConditionReader<'_, 's> {
    /// Reads one condition, in which `place` is the value that is about to be made.
    fn read(&mut self, condition: &'s Condition, place: PlaceId) {
        let target = Expr::Place(place);
        match condition {
            Condition::All(parts) => {
                for part in parts {
                    self.read(part, place);
                }
            }
            Condition::Any(alternatives) => self.read_one_alternative(alternatives, place),
            Condition::Not(negated) => {
                if let Condition::Matches(_, pattern) = &**negated {
                    self.guidance.forbidden_patterns.push(pattern);
                }
            }
            Condition::OneOf(item, members) if *item == target && !members.is_empty() => {
                self.suggest_member(members);
            }
            Condition::InGroup(item, list) if *item == target => self.suggest_item(list),
            Condition::Matches(item, pattern) if *item == target => {
                self.guidance.patterns.push(pattern);
            }
            _ if self.evaluator.constraints.variable_of(place).is_number() => {
                let interval = self.guidance.interval;
                self.guidance.interval = self.evaluator.narrowed(condition, place, interval);
            }
            _ => {
                if let Some((Relation::Equal, other)) = condition.comparison_of(&target) {
                    self.suggest_value_of(other);
                }
            }
        }
    }

    /// Reads a random alternative of an `or`, if only the value at `place` can still make the `or`
    /// true.
    fn read_one_alternative(&mut self, alternatives: &'s [Condition], place: PlaceId) {
        let mut undecided = Vec::new();
        for alternative in alternatives {
            match self.evaluator.holds(alternative) {
                Some(true) => return,
                Some(false) => {}
                None => undecided.push(alternative),
            }
        }
        let Some(chosen) = self.rng.choice(&undecided) else {
            return;
        };
        // If some alternative is about another value, that value can still make the `or` true
        // later. The current value then needs no guidance.
        if undecided.iter().all(|part| part.mentions(place)) {
            self.read(chosen, place);
        }
    }

    fn suggest_member(&mut self, members: &[Value]) {
        let index = match self.member_choice {
            MemberChoice::Random => self.rng.usize(..),
            MemberChoice::Favoured(index) => index,
            MemberChoice::Shaped(shape, position) => {
                let last = members.len() as i64 - 1;
                shape.pick(position, 0, last, &mut self.rng) as usize
            }
        };
        self.guidance.suggestion = Some(members[index % members.len()].clone());
    }

    /// Suggests a random item of the list in `x in list`.
    fn suggest_item(&mut self, list: &ValueGroup) {
        for index in &list.indices {
            let length = self.evaluator.evaluate_place(index.length_place).number();
            let length = length.map_or(0, Number::to_i64).max(1);
            let position = self.rng.usize(..length as usize);
            self.evaluator.set_index_value(index.id, position);
        }
        self.suggest_value_of(&list.member);
    }

    /// Suggests the value of `expr`, if that value is known.
    fn suggest_value_of(&mut self, expr: &Expr) {
        if let Some(value) = self.evaluator.evaluate(expr).into_value() {
            self.guidance.suggestion = Some(value);
        }
    }
}

/// Narrows the interval of an item in an increasing or decreasing list to about that item's share
/// of the interval. Otherwise the first few items would use up the whole range.
fn leave_room_for_later_items(
    interval: Interval,
    direction: Direction,
    items_left: usize,
) -> Interval {
    let width = interval.high.to_f64() - interval.low.to_f64();
    let share = (width / items_left as f64).ceil();
    if !share.is_finite() {
        return interval;
    }
    let add = |end: Number, offset: f64| {
        let sum = Operator::Add.apply(end, (offset as i64).into());
        sum.unwrap_or(end)
    };
    let narrowed = match direction {
        Direction::Increasing => Interval::new(interval.low, add(interval.low, share)),
        Direction::Decreasing => Interval::new(add(interval.high, -share), interval.high),
    };
    interval.intersection(narrowed)
}
