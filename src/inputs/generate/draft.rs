//! A test that is only partly made, and the check of each new value against the rules.
//!
//! Such a test is called a *draft*. It holds one value for each root, in the form that the rules
//! can be evaluated on:
//!
//! - A value that is not made yet is null. A rule that reads such a value sees the range of numbers
//!   that the value can still be.
//! - A string whose characters have rules of their own is a list of characters.
//! - A tree is a flat list of the values of its nodes.
//!
//! The draft also has a *current path*, which leads to the value that is being made. For
//! `f(k, grid)`, the path `[1, 2, 0]` leads to `grid[2][0]`.
//!
//! This file uses these terms:
//!
//! - A *test* is one set of arguments. An input holds one test, or several in a `multiTest`
//!   problem.
//! - A *root* is one named value of an input, usually an argument such as `nums`.
//! - A *rule* is one comparison or property in the constraints, such as `k <= n` or `sorted(a)`.
//! - A *place* is a value or a length that a rule mentions, such as `a[i + 1]` or `a.length`.
//! - A *variable* stands for all values that share their bounds, such as every `a[i]`. Its
//!   *interval* is the range of numbers that it can still be.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};

use super::alphabet::{CharRange, character_from_code};
use crate::constraints::{
    Condition, EvalCache, Evaluator, Interval, Intervals, Requirement, RootId, RuleId, ValueGroup,
    VariableId,
};
use crate::inputs::path::{value_at, value_at_mut};
use crate::inputs::shape::ItemPosition;
use crate::inputs::space::{Aspect, InputSpace, Level, RuleCheck, ValueCount};
use crate::model::{Type, Value};

/// A rule such as `a[i] != b[j]` compares each new item with every item of a list. If that list is
/// longer than this, the comparisons would be too slow, so the rule is left to the final check of
/// the test.
const MAX_COMPARED_LENGTH: i64 = 300;

/// Something that the generator would like to have at the current path.
#[derive(Clone, Copy)]
pub enum Candidate {
    /// The value that is already stored there.
    Stored,
    /// A whole number, or the code of a character, that is not stored yet.
    Integer(i64),
    /// The length of a list or a string that is not made yet.
    Length(i64),
}

/// A test that is being made.
pub struct Draft<'s> {
    space: &'s InputSpace<'s>,
    /// The value of each root.
    values: Vec<Value>,
    /// The index of a root, and then the indices that lead to the value that is being made.
    path: Vec<usize>,
    /// What each variable can be before anything is chosen.
    initial_intervals: Cow<'s, Intervals>,
    /// What each variable can still be, after the choices so far.
    pub intervals: Intervals,
    cache: EvalCache,
    /// The hashes of the values that a `unique` rule does not allow a second time.
    pub used_values: HashSet<u64>,
    /// Whether the current root is only being sketched, because it will be rearranged afterwards.
    pub is_sketch: bool,
    /// The characters that the string being made may have. It is empty if no pattern limits them.
    pub allowed_characters: Vec<CharRange>,
    /// The list in which one row must be as long as possible, if the caller asks for that.
    pub list_with_long_row: Option<RootId>,
}

impl<'s> Draft<'s> {
    /// Returns a draft with no values. [`Self::restart`] must be called before each attempt.
    pub fn new(space: &'s InputSpace) -> Self {
        Self {
            space,
            values: Vec::new(),
            path: Vec::new(),
            initial_intervals: Cow::Borrowed(&space.intervals),
            intervals: Intervals::new(),
            cache: EvalCache::default(),
            used_values: HashSet::new(),
            is_sketch: false,
            allowed_characters: Vec::new(),
            list_with_long_row: None,
        }
    }

    /// Forgets all values and choices.
    pub fn restart(&mut self) {
        self.values = vec![Value::Null; self.space.constraints.roots.len()];
        self.intervals.clone_from(&self.initial_intervals);
        self.used_values.clear();
        self.clear_cache();
    }

    /// Sets the intervals from which each later attempt starts.
    pub fn set_initial_intervals(&mut self, intervals: Intervals) {
        self.initial_intervals = Cow::Owned(intervals);
    }

    pub fn initial_interval(&self, variable: VariableId) -> Interval {
        self.initial_intervals[variable]
    }

    /// Returns the largest number of method calls that the initial intervals allow.
    pub fn max_call_count(&self) -> usize {
        let interval = self.space.call_count_interval(&self.initial_intervals);
        match interval.to_lengths() {
            (_, usize::MAX) => self.space.max_calls,
            (_, max) => max,
        }
    }

    /// Forgets the cached sums and sets. This is needed after a change to a list that a rule sums,
    /// counts or searches.
    pub fn clear_cache(&mut self) {
        self.cache = EvalCache::default();
    }

    pub fn take_values(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.values)
    }

    pub fn root_value(&self, root: RootId) -> &Value {
        &self.values[root.index()]
    }

    pub fn root_value_mut(&mut self, root: RootId) -> &mut Value {
        &mut self.values[root.index()]
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        let constraints = self.space.constraints;
        Evaluator::new(constraints, &self.values, &self.intervals, &self.cache)
    }

    /// Sets the current path.
    pub fn move_to(&mut self, root: RootId, indices: &[usize]) {
        self.path.clear();
        self.path.push(root.index());
        self.path.extend(indices);
    }

    /// Moves from the current list to one of its items. [`Self::leave_item`] moves back.
    pub fn enter_item(&mut self, index: usize) {
        self.path.push(index);
    }

    pub fn leave_item(&mut self) {
        self.path.pop();
    }

    pub fn path(&self) -> &[usize] {
        &self.path
    }

    /// Returns the root that the current path is in.
    pub fn root(&self) -> RootId {
        RootId::new(self.path[0])
    }

    /// Returns the number of lists around the current value.
    pub fn depth(&self) -> usize {
        self.path.len() - 1
    }

    /// Returns the value at the current path.
    pub fn current(&mut self) -> &mut Value {
        value_at_mut(&mut self.values, &self.path)
    }

    /// Returns the lengths of the lists around the current value, outermost first.
    pub fn outer_lengths(&self) -> impl Iterator<Item = usize> {
        (1..self.path.len()).map(|end| value_at(&self.values, &self.path[..end]).items().len())
    }

    /// Returns the position of the current value among all values of its root, so that a shape such
    /// as "sorted" can pick the value.
    pub fn position(&self) -> ItemPosition {
        let is_in_call = self.space.constraints.method_of_root(self.root()).is_some();
        let mut position = ItemPosition::ARGUMENT;
        for (depth, mut length) in self.outer_lengths().enumerate() {
            // The list of a method's calls is still growing, so its final length is estimated.
            if is_in_call && depth == 0 {
                length = length.max(self.max_call_count());
            }
            position = position.item(self.path[depth + 1], length);
        }
        position
    }

    /// Returns what the constraints say about the current value, or about its length.
    #[inline]
    pub fn level(&self, aspect: Aspect) -> &'s Level {
        self.space.index.level(&self.path, aspect)
    }

    /// Returns the rules that the current value, or its length, must be checked against.
    pub fn checks(&self, aspect: Aspect) -> &'s [RuleCheck] {
        let level = self.level(aspect);
        if self.is_sketch {
            &level.checks_in_sketch
        } else {
            &level.checks
        }
    }

    /// Returns what the constraints say about the items of the current value.
    pub fn item_level(&self) -> &'s Level {
        let index = &self.space.index;
        index.level_at_depth(self.root(), self.depth() + 1, Aspect::Value)
    }

    /// Returns the numbers that the bounds allow for the current value, or for its length.
    pub fn interval(&self, aspect: Aspect) -> Interval {
        self.space.interval_at(&self.path, aspect, &self.intervals)
    }

    /// Does the same as [`Self::interval`] for the first item of the current value.
    pub fn item_interval(&mut self, aspect: Aspect) -> Interval {
        self.enter_item(0);
        let interval = self.interval(aspect);
        self.leave_item();
        interval
    }

    /// Estimates the minimum count of numbers and characters in one item of the current list. The
    /// result is never 0.
    pub fn min_item_size(&mut self, item_type: &Type) -> usize {
        self.item_size(item_type).min.max(1)
    }

    /// Estimates the least and the greatest count of numbers and characters in one item of the
    /// current list.
    pub fn item_size(&mut self, item_type: &Type) -> ValueCount {
        self.enter_item(0);
        let count = self
            .space
            .count_values(item_type, &mut self.path, &self.intervals);
        self.leave_item();
        count
    }

    /// Returns whether `code` is the code of a character that the current string may have.
    pub fn allows_character(&self, code: i64) -> bool {
        let Some(character) = character_from_code(code) else {
            return false;
        };
        let ranges = &self.allowed_characters;
        let is_in_range = |&(first, last): &CharRange| (first..=last).contains(&character);
        ranges.is_empty() || ranges.iter().any(is_in_range)
    }

    /// Returns how many values have been recorded for `unique` rules.
    pub fn used_value_count(&self) -> usize {
        self.used_values.len()
    }

    /// Checks `candidate` against the rules that mention the current path. The error is the first
    /// rule that rejects it. An accepted candidate is recorded, so a `unique` rule will reject it
    /// the next time.
    pub fn check(&mut self, candidate: Candidate) -> Result<(), RuleId> {
        let (aspect, number) = match candidate {
            Candidate::Stored => (Aspect::Value, None),
            Candidate::Integer(number) => (Aspect::Value, Some(number)),
            Candidate::Length(length) => (Aspect::Length, Some(length)),
        };
        let checks = self.checks(aspect);
        if checks.is_empty() {
            return Ok(());
        }
        let evaluator = self.evaluator();
        let mut hashes = Vec::new();
        for check in checks {
            if !self.bind_indices(check, &evaluator) {
                continue;
            }
            // The number is not stored yet, so the evaluator is told to assume it for this place.
            let assumption = number.map(|number| (check.place, Interval::exactly(number)));
            evaluator.assumption.set(assumption);
            match &self.space.constraints.rules[check.rule].requirement {
                Requirement::Condition(condition) => {
                    if self.violates(condition, check, &evaluator) {
                        return Err(check.rule);
                    }
                }
                // `unique` is the only property that is checked value by value.
                Requirement::Property(_, group) => {
                    if let Some(hash) = self.hash_for_unique(check.rule, group, &evaluator) {
                        if self.used_values.contains(&hash) {
                            return Err(check.rule);
                        }
                        hashes.push(hash);
                    }
                }
            }
        }
        self.used_values.extend(hashes);
        Ok(())
    }

    /// Sets the evaluator's indices so that the place of `check` is the current value. For the
    /// place `a[i + 1]` at the path of `a[3]`, it sets `i` to 2. Returns false if no indices lead
    /// there, as for the place `a[0]`.
    pub fn bind_indices(&self, check: &RuleCheck, evaluator: &Evaluator) -> bool {
        let subscripts = &self.space.constraints.places[check.place].subscripts;
        let indices = &self.path[1..];
        for (subscript, &index) in subscripts.iter().zip(indices) {
            if let Some((id, offset)) = subscript.as_shifted_index() {
                let Ok(value) = usize::try_from((index as i64).saturating_sub(offset)) else {
                    return false;
                };
                evaluator.set_index_value(id, value);
            }
        }
        let mut pairs = subscripts.iter().zip(indices);
        pairs.all(|(subscript, &index)| evaluator.evaluate_subscript(subscript) == Some(index))
    }

    /// Returns whether a condition is already known to be false for some value of the indices that
    /// the current place does not use, such as `j` when `a[i]` is checked against `a[i] != b[j]`.
    fn violates(&self, condition: &Condition, check: &RuleCheck, evaluator: &Evaluator) -> bool {
        for index in &check.other_indices {
            let list = self.space.constraints.places[index.length_place].root;
            let is_list_made = *self.root_value(list) != Value::Null;
            if !is_list_made {
                return false;
            }
            // The limit applies only to the items of a list, because there may be many of them.
            let is_list_item = self.depth() > 0;
            if is_list_item
                && let Some(length) = evaluator.evaluate_place(index.length_place).number()
                && length > MAX_COMPARED_LENGTH.into()
            {
                return false;
            }
        }
        // `Break(Some(()))` marks that a false case was found. Any other end of the loop proves
        // nothing.
        let mut stop_if_false = || match evaluator.holds(condition) {
            Some(false) => Break(Some(())),
            Some(true) | None => Continue(()),
        };
        evaluator.for_each_index(&check.other_indices, &mut stop_if_false) == Break(Some(()))
    }

    /// Returns a hash of the value that a `unique` rule does not allow twice, or `None` if that
    /// value is not complete yet. The hash also covers the rule and the list that it is applied
    /// to, so that `unique(grid[i])` allows the same value in different rows.
    fn hash_for_unique(
        &self,
        rule: RuleId,
        group: &ValueGroup,
        evaluator: &Evaluator,
    ) -> Option<u64> {
        let value = evaluator.evaluate(&group.member).into_value()?;
        let mut seed = rule.index() as u64;
        for index in &self.space.constraints.rules[rule].indices {
            seed = seed.rotate_left(21) ^ evaluator.index_value(index.id) as u64;
        }
        Some(value.fingerprint(seed))
    }
}
