//! Chooses the parameters and lengths that other values depend on, before any value is made.
//!
//! These are the *early variables*. A variable is something that the constraints bound, such as
//! `k`, `a.length` or `a[i]`. Every variable has an interval of possible values, and each choice
//! narrows the intervals of the related variables. With `k <= a.length`, choosing `a.length = 4`
//! leaves `k` at most 4.
//!
//! The chosen numbers are written into the test later, with all the other values.
//!
//! This file uses these terms:
//!
//! - A *test* is one set of arguments. An input holds one test, or several in a `multiTest`
//!   problem.
//! - A *count* is a parameter that is an upper bound on a length or on the items of a list, such as
//!   the number of nodes `n`. It is drawn like a length, so it is small in a small input.
//! - To *repair* an edited test is to adjust its other values until it meets the constraints again.
//!   The edited values are the *hints*, which are kept where possible.
//! - A *shaped* input follows a fixed pattern, its *shape*, such as "sorted" or "all equal".

use super::hints::{Mode, as_hint, hinted_integer};
use super::integers::IntegerKind;
use super::{DeadEnd, Generator};
use crate::constraints::{Interval, Number, Variable, VariableId};
use crate::inputs::path::value_at;
use crate::inputs::random::one_in;
use crate::inputs::request::TargetSize;
use crate::inputs::space::{Aspect, EarlyVariable, HARD_MAX_VALUES, MAX_VALUES};
use crate::model::{Type, Value};

/// The largest input may have this many values in one argument if its parameters ask for them, so
/// that the common grid of 2000 by 2000 cells is made in full.
const MAX_VALUES_IN_LARGEST: usize = 4 * MAX_VALUES;

impl Generator<'_> {
    pub(super) fn choose_early_variables(&mut self, mode: Mode) -> Result<(), DeadEnd> {
        self.apply_max_length();
        let max_values = self.max_values_in_argument(mode);
        for early in self.order_early_variables(mode) {
            let number = self.choose_early_variable(early, mode.hints())?;
            self.fix_variable(early.id, number, max_values)?;
        }
        Ok(())
    }

    /// Returns how many values the early variables may demand of one argument. With `n <= 10^5` and
    /// a grid of `n` by `n` cells, this limit is what keeps `n` low enough.
    fn max_values_in_argument(&self, mode: Mode) -> usize {
        let limit = match mode {
            Mode::Repair { .. } => HARD_MAX_VALUES,
            Mode::New if self.source.size() == TargetSize::Max => MAX_VALUES_IN_LARGEST,
            Mode::New => MAX_VALUES,
        };
        limit.max(
            self.space
                .min_values_in_largest_argument(&self.draft.intervals),
        )
    }

    /// Gives a variable its number, and narrows the other intervals to match. A whole number that
    /// leaves no valid test is replaced by the nearest one that does.
    fn fix_variable(
        &mut self,
        id: VariableId,
        number: Number,
        max_values: usize,
    ) -> Result<(), DeadEnd> {
        let space = self.space;
        let intervals = &mut self.draft.intervals;
        if space.constraints.variables[id].is_integer()
            && let Some(narrowed) =
                space.with_number_near(intervals, id, number.to_i64(), max_values)
        {
            *intervals = narrowed;
            return Ok(());
        }
        intervals[id] = Interval::exactly(number);
        space.narrow(intervals).map_err(|rule| {
            self.last_violated_rule = Some(rule);
            DeadEnd
        })
    }

    /// Lowers the maximum of each length to the user's limit (`--max-size`), and narrows the other
    /// intervals to match. With `k <= nums.length`, this keeps a large `k` from forcing a longer
    /// list. If the constraints contradict the limit, nothing changes.
    fn apply_max_length(&mut self) {
        let Ok(max_length) = i64::try_from(self.source.max_length()) else {
            return;
        };
        let mut intervals = self.draft.intervals.clone();
        for (id, variable) in self.space.constraints.variables.iter_with_ids() {
            let interval = &mut intervals[id];
            if variable.is_length && interval.high.is_finite() {
                interval.high = interval.high.min(interval.low.max(max_length.into()));
            }
        }
        if self.space.narrow(&mut intervals).is_ok() {
            self.draft.intervals = intervals;
        }
    }

    /// Returns the early variables in the order in which to choose them. A variable that is chosen
    /// earlier has more freedom, and the later ones have to fit it.
    fn order_early_variables(&mut self, mode: Mode) -> Vec<EarlyVariable> {
        let mut order = self.space.early_variables.clone();
        self.source.rng.shuffle(&mut order);
        for early in &mut order {
            if !self.should_draw_as_count(mode) {
                early.is_count = false;
            }
        }
        // What an edit changed comes first, so that the rest of the test is adjusted to fit the
        // edit. Then come counts, then lengths, and then the other parameters. In the key, false
        // sorts before true.
        order.sort_by_key(|early| {
            let variable = &self.space.constraints.variables[early.id];
            let is_count_parameter = early.is_count && !variable.is_length;
            (
                !was_edited(variable, mode),
                !is_count_parameter,
                !variable.is_length,
            )
        });
        order
    }

    /// Decides whether a parameter that seems to count something is drawn like a length.
    fn should_draw_as_count(&mut self, mode: Mode) -> bool {
        match mode {
            Mode::Repair { .. } => false,
            Mode::New if self.source.is_shaped() => true,
            // The parameter may really be a threshold that only happens to bound a length. So now
            // and then it is drawn like any other number.
            Mode::New => !one_in(&mut self.source.rng, 8),
        }
    }

    fn choose_early_variable(
        &mut self,
        early: EarlyVariable,
        hints: &[Value],
    ) -> Result<Number, DeadEnd> {
        let variable = &self.space.constraints.variables[early.id];
        // A `None` in a path means "every item". An early variable is one number, so its path has
        // no `None`, and `flatten` only unwraps the indices.
        let indices: Vec<usize> = variable.path.iter().flatten().copied().collect();
        self.draft.move_to(variable.root, &indices);
        let interval = self.draft.intervals[early.id];
        let hint = value_in_test(variable, hints);
        if !variable.is_integer() {
            return Ok(Number::Float(self.choose_double(interval, hint.as_ref())?));
        }
        let ty = &variable.ty;
        let kind = if variable.is_length {
            let capacity = self.length_capacity(variable);
            IntegerKind::Length { capacity }
        } else if early.is_count && interval.low >= 0.into() {
            // A count takes no room itself. If it makes a list too long, `fix_variable` lowers it.
            let capacity = usize::MAX;
            IntegerKind::Count { ty, capacity }
        } else {
            IntegerKind::Value(ty)
        };
        let outer_strategy = self.source.enter_part(self.draft.path());
        let number = self.choose_integer(kind, hinted_integer(hint.as_ref()));
        self.source.strategy = outer_strategy;
        Ok(number?.into())
    }

    /// Returns how many items of `list` there is room for, if the lists around it and the items
    /// inside it are as small as possible. The draft (the unfinished test) must have been moved to
    /// `list`.
    fn length_capacity(&mut self, list: &Variable) -> usize {
        let path = self.draft.path();
        let mut capacity = self.space.capacity_within(list.root, &self.draft.intervals);
        for end in 1..path.len() {
            let outer_path = &path[..end];
            let intervals = &self.draft.intervals;
            let outer_lengths = self
                .space
                .interval_at(outer_path, Aspect::Length, intervals);
            let (min_length, _) = outer_lengths.to_lengths();
            capacity /= min_length.max(1);
        }
        let item_type = list.ty.item_type(0).unwrap_or(&Type::Integer);
        capacity / self.draft.min_item_size(item_type)
    }
}

/// Returns whether the edit that is being repaired changed `variable`.
fn was_edited(variable: &Variable, mode: Mode) -> bool {
    match mode {
        Mode::New => false,
        Mode::Repair { edited, original } => {
            value_in_test(variable, edited) != value_in_test(variable, original)
        }
    }
}

/// Returns the parameter or the length that `variable` stands for in `test`, or `None` if the test
/// has no value there.
fn value_in_test(variable: &Variable, test: &[Value]) -> Option<Value> {
    let mut path = vec![variable.root.index()];
    path.extend(variable.path.iter().flatten());
    match as_hint(value_at(test, &path))? {
        value @ (Value::List(_) | Value::Text(_)) if variable.is_length => {
            Some(Value::Int(variable.ty.length_of(value) as i64))
        }
        value => Some(value.clone()),
    }
}
