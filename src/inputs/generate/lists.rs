//! Makes lists, and puts them in the order that the rules ask for.

use itertools::Itertools;

use super::numbers::{Kind, wished_number};
use super::tree;
use super::{Generator, MAX_MILLIONS_OF_VALUES, NO_WISH};
use crate::constraints::{Expr, LoopIndex, Property, Requirement, RootId};
use crate::inputs::space::{at, sizes_at, sorted_place};
use crate::model::{Type, Value};

impl Generator<'_> {
    pub(super) fn length(&mut self, wish: Option<usize>, room: usize) -> Option<usize> {
        let length = self.whole(Kind::Length(room), wish.map(|wish| wish as i64))? as usize;
        // A size that was chosen early may ask for more than there is room for.
        let around =
            (1..self.path.len()).map(|end| at(&self.input, &self.path[..end]).items().len());
        (around.fold(length, usize::saturating_mul) <= MAX_MILLIONS_OF_VALUES * 1_000_000)
            .then_some(length)
    }

    pub(super) fn list(&mut self, ty: &Type, wish: &Value, room: usize) -> Option<()> {
        let element = ty.element()?;
        let in_order = tree::values_in_order(ty, wish);
        let wished = in_order.as_deref().unwrap_or(wish.items());
        let least_each = self.inside(0, |generator| {
            sizes_at(
                generator.space,
                element,
                &mut generator.path,
                &generator.intervals,
            )
            .0
        });
        let is_wished = *wish != Value::Null;
        let length = self.length(is_wished.then_some(wished.len()), room / least_each.max(1))?;
        self.scalars.remember(length as i64);
        self.items(element, wished, length, room)?;
        let habit = self.random().usize(..8);
        let may_move = !is_wished
            && self.shape.is_none()
            && !self.space.index.level(&self.path, false).is_positional;
        if let (Value::List(items), true, 0..3) = (self.cell(), may_move, habit) {
            sort_by_key(items, &[], habit == 2);
        }
        Some(())
    }

    /// If the rules leave no further item, the list ends early.
    pub(super) fn items(
        &mut self,
        element: &Type,
        wished: &[Value],
        length: usize,
        room: usize,
    ) -> Option<()> {
        let level = self
            .space
            .index
            .level_at(self.root(), self.depth() + 1, false);
        let is_free = wished.is_empty()
            && self.shape.is_none()
            && level.mentions.is_empty()
            && !self.space.index.level(&self.path, false).is_positional;
        let run_chance = if is_free {
            [0.0, 0.0, 0.0, 0.0, 0.3, 0.3, 0.9, 1.0][self.random().usize(..8)]
        } else {
            0.0
        };
        if is_free && matches!(element, Type::Integer | Type::Long) {
            let span = self.inside(0, |generator| generator.span(false));
            *self.cell() = Value::List(self.scalars.integers(element, span, length, run_chance)?);
            return Some(());
        }
        *self.cell() = Value::List(vec![Value::Null; length]);
        for position in 0..length {
            if self.is_lacking(position) {
                continue;
            }
            let repeats = position > 0 && run_chance > 0.0 && self.random().f64() < run_chance;
            let previous = repeats.then(|| self.cell().items()[position - 1].clone());
            let wish = previous
                .as_ref()
                .or(wished.get(position))
                .unwrap_or(&NO_WISH);
            if self
                .inside(position, |generator| {
                    generator.fill(element, wish, room / length)
                })
                .is_none()
            {
                return self.end_list_at(position);
            }
        }
        Some(())
    }

    /// Whether the list is of a field that the kind of query at this position does not have.
    fn is_lacking(&self, position: usize) -> bool {
        let only_in = self.constraints.roots[self.root()]
            .only_in
            .as_ref()
            .filter(|_| self.depth() == 0);
        only_in.is_some_and(|(root, kinds)| {
            !kinds.contains(at(&self.input, &[root.index(), position]))
        })
    }

    fn end_list_at(&mut self, length: usize) -> Option<()> {
        if let Value::List(items) = self.cell() {
            items.truncate(length);
        }
        let allowed = self
            .space
            .span_at(&self.path, true, &self.constraints.intervals);
        let is_allowed = allowed.contains((length as i64).into());
        (is_allowed && self.accepts(true, Some((length as i64).into()))).then_some(())
    }

    pub(super) fn sort(&mut self, root: RootId) {
        for rule in &self.constraints.rules {
            let Some(place) = sorted_place(rule).map(|place| &self.constraints.places[place])
            else {
                continue;
            };
            if let (Requirement::Property(order, group), true) =
                (&rule.requirement, place.root == root)
            {
                sort_along(
                    &mut self.input[root.index()],
                    &place.steps,
                    &group.over,
                    *order == Property::Descending,
                );
            }
        }
    }
}

/// Sorts what the indices in `over` run over, in each list that the steps before them lead to.
fn sort_along(value: &mut Value, steps: &[Expr], over: &[LoopIndex], is_descending: bool) {
    let (Some((step, rest)), Value::List(items)) = (steps.split_first(), &mut *value) else {
        return;
    };
    let field = |step: &Expr| {
        step.constant()
            .and_then(|field| wished_number(&field))
            .map(|field| field as usize)
    };
    let is_sorted_over = |step: &Expr| over.iter().any(|index| *step == Expr::Index(index.id));
    if !is_sorted_over(step) {
        let chosen = items
            .iter_mut()
            .enumerate()
            .filter(|(position, _)| field(step).is_none_or(|field| field == *position));
        chosen.for_each(|(_, item)| sort_along(item, rest, over, is_descending));
    } else if over.len() == 1 {
        sort_by_key(
            items,
            &rest.iter().filter_map(field).collect_vec(),
            is_descending,
        );
    } else {
        let mut cells = vec![value];
        for _ in steps {
            cells = cells.into_iter().flat_map(Value::items_mut).collect();
        }
        let mut values = cells.iter().map(|cell| Value::clone(cell)).collect_vec();
        sort_by_key(&mut values, &[], is_descending);
        cells
            .into_iter()
            .zip(values)
            .for_each(|(cell, value)| *cell = value);
    }
}

/// `fields` leads from an item to its key.
fn sort_by_key(items: &mut [Value], fields: &[usize], is_descending: bool) {
    fn key<'v>(item: &'v Value, fields: &[usize]) -> &'v Value {
        fields.iter().fold(item, |value, &field| {
            value.items().get(field).unwrap_or(&NO_WISH)
        })
    }
    // Plain numbers sort several times as fast outside their values.
    let plain = items.iter().map(|item| {
        if let Value::Int(number) = item {
            Some(*number)
        } else {
            None
        }
    });
    match plain.collect::<Option<Vec<_>>>() {
        Some(numbers) => items
            .iter_mut()
            .zip(numbers.into_iter().sorted_unstable())
            .for_each(|(item, number)| *item = Value::Int(number)),
        None => items.sort_by(|one, other| key(one, fields).cmp(key(other, fields))),
    }
    if is_descending {
        items.reverse();
    }
}
