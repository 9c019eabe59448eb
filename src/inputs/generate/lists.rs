//! Makes a list: first its length, and then its items in order.
//!
//! The list is stored at the current path of the *draft*, which is the input that is being made. A
//! *hint* is a value that the caller would like to keep, and is used if the constraints allow it.
//! The values of a linked list or a tree are made here too, as a flat list.
//!
//! The *source* proposes random values. Its *profile* says which kind of values it favours, such as
//! small numbers. A *shaped* input follows a fixed pattern, its *shape*, such as "sorted" or "all
//! equal".

use super::draft::Candidate;
use super::hints::{as_hint, hint_at, item_hints};
use super::integers::IntegerKind;
use super::nodes::values_in_order;
use super::sort::{SortOrder, sort_items};
use super::{DeadEnd, Generator};
use crate::inputs::space::{Aspect, HARD_MAX_VALUES};
use crate::model::{Type, Value};

impl Generator<'_> {
    /// Makes one try at a list. `capacity` is about how many numbers and characters the list may
    /// hold, including those in its inner lists.
    pub(super) fn fill_list(
        &mut self,
        ty: &Type,
        hint: Option<&Value>,
        capacity: usize,
    ) -> Result<(), DeadEnd> {
        let item_type = ty.element().ok_or(DeadEnd)?;
        let tree_values = hint.and_then(|tree| values_in_order(ty, tree));
        let hints = tree_values.as_deref().unwrap_or(item_hints(hint));
        let length_hint = if hint.is_some() {
            Some(hints.len())
        } else {
            None
        };
        let max_length = capacity / self.draft.min_item_size(item_type);
        let length = self.choose_length(length_hint, max_length)?;
        // Later numbers may then equal the length, or be close to it.
        self.source.remember_number(length as i64);
        if hints.is_empty() {
            let words = self.scarce_words(item_type, length, capacity);
            self.fill_items(item_type, &words, length, capacity)?;
        } else {
            self.fill_items(item_type, hints, length, capacity)?;
        }

        // Sorted lists are a common edge case, so some lists are sorted though no rule asks for it.
        let order = match self.source.rng.usize(..8) {
            0 | 1 => SortOrder::Ascending,
            2 => SortOrder::Descending,
            _ => return Ok(()),
        };
        if hint.is_none() && self.may_rearrange_items() {
            // The key path is empty, so whole items are compared.
            sort_items(self.draft.current().items_mut(), &[], order);
        }
        Ok(())
    }

    /// Chooses the length of the current list or string, which has room for `capacity` items.
    pub(super) fn choose_length(
        &mut self,
        hint: Option<usize>,
        capacity: usize,
    ) -> Result<usize, DeadEnd> {
        let hint = hint.map(|length| length as i64);
        let length = self.choose_integer(IntegerKind::Length { capacity }, hint)? as usize;
        // A parameter that was chosen earlier, such as `n` in `a.length == n`, can demand more
        // items than there is room for. The other lists at this depth are then probably as long.
        let is_planned = length <= capacity || self.has_own_row_length();
        let outer_lengths = self.draft.outer_lengths();
        if !is_planned && outer_lengths.fold(length, usize::saturating_mul) > HARD_MAX_VALUES {
            return Err(DeadEnd);
        }
        Ok(length)
    }

    /// Returns whether the current list is a row whose length is a value of its own, as `k_i` is in
    /// the format `k_i a_{i,1} ... a_{i,k_i}`. The total of such lengths has been checked already.
    fn has_own_row_length(&self) -> bool {
        let constraints = self.space.constraints;
        constraints.declared_lengths.iter().any(|declared| {
            let length = declared
                .length
                .as_place()
                .map(|place| constraints.variable_of(place));
            declared.root == self.draft.root()
                && declared.depth == self.draft.depth()
                && length.is_some_and(|length| !length.is_length && length.path == [None])
        })
    }

    /// Makes `length` items of the current list. If the rules allow no further item at some point,
    /// the list ends there, provided that the shorter length is allowed.
    pub(super) fn fill_items(
        &mut self,
        item_type: &Type,
        hints: &[Value],
        length: usize,
        capacity: usize,
    ) -> Result<(), DeadEnd> {
        let capacities = self.item_capacities(item_type, length, capacity);
        // The items are independent if each may be any value within its bounds, whatever the others
        // are.
        let are_independent = hints.is_empty()
            && capacities.is_empty()
            && self.draft.item_level().checks.is_empty()
            && self.may_rearrange_items();
        let repeat_chance = if are_independent {
            self.source.repeat_chance()
        } else {
            0.0
        };
        // This is the commonest kind of list, and its items need no checks.
        if are_independent && matches!(item_type, Type::Integer | Type::Long) {
            let interval = self.draft.item_interval(Aspect::Value);
            let items = self
                .source
                .integer_list(item_type, interval, length, repeat_chance);
            *self.draft.current() = Value::List(items.ok_or(DeadEnd)?);
            return Ok(());
        }

        let mut capacities = capacities.into_iter();
        *self.draft.current() = Value::List(vec![Value::Null; length]);
        for index in 0..length {
            if self.is_absent_from_query(index) {
                continue;
            }
            let previous;
            let hint = if self.source.should_repeat(index, repeat_chance) {
                previous = self.draft.current().items()[index - 1].clone();
                as_hint(&previous)
            } else {
                hint_at(hints, index)
            };
            let item_capacity = capacities.next().unwrap_or(capacity / length);
            let result = self.fill_item(index, item_type, hint, item_capacity);
            if result.is_err() {
                return self.end_list_early(index);
            }
        }
        Ok(())
    }

    /// Returns whether the items of the current list may be sorted or repeated freely.
    fn may_rearrange_items(&self) -> bool {
        !self.source.is_shaped() && !self.draft.level(Aspect::Value).is_order_significant
    }

    /// Returns whether the item at `index` must stay null. An input with several kinds of query has
    /// one list for each field, with a null for each query whose kind lacks that field. For the
    /// queries `1 x` and then `2 l r`, the list of `x` is `[x, null]`.
    fn is_absent_from_query(&self, index: usize) -> bool {
        let root = &self.space.constraints.roots[self.draft.root()];
        let Some((kinds_root, kinds_with_field)) = &root.only_in_queries else {
            return false;
        };
        if self.draft.depth() > 0 {
            return false;
        }
        let kinds = self.draft.root_value(*kinds_root).items();
        match kinds.get(index) {
            Some(kind) => !kinds_with_field.contains(kind),
            None => true,
        }
    }

    /// Cuts the current list to `length` items, and checks that the constraints allow that length.
    fn end_list_early(&mut self, length: usize) -> Result<(), DeadEnd> {
        if let Value::List(items) = self.draft.current() {
            items.truncate(length);
        }
        let length = length as i64;
        let intervals = &self.space.constraints.intervals;
        let allowed = self
            .space
            .interval_at(self.draft.path(), Aspect::Length, intervals);
        if allowed.contains(length.into()) && self.accepts(Candidate::Length(length)) {
            Ok(())
        } else {
            Err(DeadEnd)
        }
    }
}
