//! Makes one value of any type, and stores it in the *draft*: the input that is being made.
//!
//! The draft's *current path* says where the value goes. A *hint* is a value that the caller would
//! like to keep, and is used if the constraints allow it.
//!
//! This file chooses what to do by the type of the value, and tries again when a rule rejects the
//! result. Whole numbers, strings and lists have files of their own.
//!
//! The *source* proposes random values. Its *profile* says which kind of values it favours, such as
//! small numbers. A *dead end* is a failure to find any value that the rules accept.

use super::alphabet::character_from_code;
use super::draft::Candidate;
use super::hints::{as_hint, hinted_integer};
use super::integers::IntegerKind;
use super::source::{Strategy, ValueRole};
use super::{DeadEnd, Generator};
use crate::constraints::{Interval, Number, RootId};
use crate::inputs::random::one_in;
use crate::inputs::space::Aspect;
use crate::model::{Type, Value};

/// The number of tries at a value that is not a whole number or a character.
const MAX_TRIES: usize = 30;
/// If the try with this number is rejected too, the rejected values are probably repeats. The
/// source is then told to spread its values more evenly.
const LAST_TRY_WITH_PROFILE: usize = 4;
/// The maximum length of a list in a *nested integer*, which is a value such as `[1, [2, [3]]]`.
const MAX_NESTED_LENGTH: usize = 8;

impl Generator<'_> {
    /// Makes a value of type `ty` that the rules accept, and stores it at the current path.
    ///
    /// `capacity` is about how many numbers and characters the value may hold. After a dead end,
    /// the value at the current path is null.
    pub(super) fn fill(
        &mut self,
        ty: &Type,
        hint: Option<&Value>,
        capacity: usize,
    ) -> Result<(), DeadEnd> {
        let outer_strategy = self.source.enter_part(self.draft.path());
        let result = self.fill_with_retries(ty, hint, capacity);
        self.source.strategy = outer_strategy;
        result
    }

    fn fill_with_retries(
        &mut self,
        ty: &Type,
        mut hint: Option<&Value>,
        capacity: usize,
    ) -> Result<(), DeadEnd> {
        if !self.budget.take_step() {
            return Err(DeadEnd);
        }
        self.budget.start_value();
        if let Type::Integer | Type::Long | Type::Character = ty {
            return self.fill_integer(ty, hint, capacity);
        }
        for attempt in 0..MAX_TRIES {
            let is_made = self.fill_unchecked(ty, hint, capacity, attempt).is_ok();
            if is_made && self.accepts(Candidate::Stored) {
                return Ok(());
            }
            *self.draft.current() = Value::Null;
            if self.budget.is_exhausted() {
                break;
            }
            self.budget.count_rejection();
            // The hint is dropped, because it would only lead to the same value again.
            hint = None;
            if attempt == LAST_TRY_WITH_PROFILE {
                self.source.spread_evenly();
                self.source.stop_sharing_lengths();
            }
        }
        Err(DeadEnd)
    }

    /// Does the same as [`Self::fill`] for the item at `index` of the current list.
    pub(super) fn fill_item(
        &mut self,
        index: usize,
        ty: &Type,
        hint: Option<&Value>,
        capacity: usize,
    ) -> Result<(), DeadEnd> {
        self.draft.enter_item(index);
        let result = self.fill(ty, hint, capacity);
        self.draft.leave_item();
        result
    }

    /// Makes a whole number or a character.
    fn fill_integer(
        &mut self,
        ty: &Type,
        hint: Option<&Value>,
        capacity: usize,
    ) -> Result<(), DeadEnd> {
        let kind = if self.space.roots[self.draft.root()].holds_row_lengths {
            IntegerKind::Count { ty, capacity }
        } else {
            IntegerKind::Value(ty)
        };
        let number = self.choose_integer(kind, hinted_integer(hint))?;
        *self.draft.current() = if *ty == Type::Character {
            Value::text(character_from_code(number).ok_or(DeadEnd)?.to_string())
        } else {
            Value::Int(number)
        };
        Ok(())
    }

    /// Makes one try at a value. The parts of the value are checked against the rules, but the
    /// value as a whole is not. `attempt` is the number of earlier tries.
    fn fill_unchecked(
        &mut self,
        ty: &Type,
        hint: Option<&Value>,
        capacity: usize,
        attempt: usize,
    ) -> Result<(), DeadEnd> {
        let guidance = self.guidance(Aspect::Value);
        let suggestion = guidance.suggestion.as_ref().and_then(as_hint);
        let hint = hint.or(suggestion);
        if let Some(owner) = self.owner_of_referenced_node() {
            *self.draft.current() = self.choose_node(owner, hint)?;
            return Ok(());
        }
        *self.draft.current() = match (ty, hint) {
            (Type::Double, _) => Value::Float(self.choose_double(guidance.interval, hint)?),
            (Type::Boolean | Type::NestedInteger, Some(hint)) if ty.accepts(hint) => hint.clone(),
            (Type::Boolean, _) => Value::Bool(self.choose_boolean()),
            (Type::NestedInteger, _) => self.choose_nested_integer(capacity, self.draft.depth()),
            (Type::String, _) => return self.fill_string(&guidance, hint, capacity, attempt),
            _ => return self.fill_list(ty, hint, capacity),
        };
        Ok(())
    }

    /// If the current value is a parameter that refers to a node, as `p` does in
    /// `lowestCommonAncestor(root, p, q)`, returns the argument that holds the node: the whole
    /// tree. Otherwise it returns `None`.
    fn owner_of_referenced_node(&self) -> Option<RootId> {
        let mut references = self.space.node_references.iter();
        let reference = references.find(|reference| self.draft.path() == [reference.param])?;
        Some(RootId::new(reference.owner))
    }

    /// Returns the value of one node of `owner`: the hinted node if it exists, or a random one.
    fn choose_node(&mut self, owner: RootId, hint: Option<&Value>) -> Result<Value, DeadEnd> {
        let nodes = self.draft.root_value(owner).items();
        match hint {
            Some(hint) if nodes.contains(hint) => Ok(hint.clone()),
            _ => self.source.rng.choice(nodes).cloned().ok_or(DeadEnd),
        }
    }

    /// Returns the hinted number, or a new one, moved into `interval`.
    pub(super) fn choose_double(
        &mut self,
        interval: Interval,
        hint: Option<&Value>,
    ) -> Result<f64, DeadEnd> {
        let number = match hint.and_then(Number::from_value) {
            Some(hinted) => hinted.to_f64(),
            None => self.source.double(interval),
        };
        if interval.is_empty() {
            return Err(DeadEnd);
        }
        Ok(number
            .max(interval.low.to_f64())
            .min(interval.high.to_f64()))
    }

    fn choose_boolean(&mut self) -> bool {
        let rng = &mut self.source.rng;
        match self.source.strategy {
            Strategy::Random => rng.bool(),
            Strategy::Shaped(shape) => shape.pick(self.draft.position(), 0, 1, rng) == 1,
        }
    }

    /// Returns a number, or a list of nested integers. The constraints on a nested integer hold at
    /// every depth, so the bounds of its first item are used for all of its parts.
    fn choose_nested_integer(&mut self, capacity: usize, depth: usize) -> Value {
        // The chance of another list falls with each level, so the recursion ends.
        let is_list = capacity > 1 && one_in(&mut self.source.rng, 2 * depth + 1);
        if !is_list {
            let interval = self.draft.item_interval(Aspect::Value);
            let number = self
                .source
                .integer(&Type::NestedInteger, interval, ValueRole::Item);
            return Value::Int(number);
        }
        let bounds = self.draft.item_interval(Aspect::Length).to_lengths();
        let max_length = capacity.min(MAX_NESTED_LENGTH);
        let length = self.source.length(bounds, max_length, depth);
        let item_capacity = capacity / length.max(2);
        let items = (0..length).map(|_| self.choose_nested_integer(item_capacity, depth + 1));
        Value::List(items.collect())
    }
}
