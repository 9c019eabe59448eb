//! Chooses lengths, and the numbers that other things depend on.

use itertools::Itertools;

use super::numbers::{Kind, wished_number};
use super::{Generator, MAX_VALUES, Scale};
use crate::constraints::{Interval, Number, Variable};
use crate::inputs::space::{at, longest, sizes_at};
use crate::model::{Type, Value};

/// Only the outermost level is long, or the size would be the square of what was asked.
const MAX_SPARE_INSIDE: usize = 10;

impl Generator<'_> {
    pub(super) fn wants_largest(&mut self) -> bool {
        self.scale == Scale::Full || (self.scale == Scale::Longest && self.random().usize(..4) > 0)
    }

    /// A length by the scale. With a depth, it may be that of the other lists there.
    pub(super) fn size(
        &mut self,
        (least, most): (usize, usize),
        room: usize,
        depth: Option<usize>,
    ) -> usize {
        let most = longest((least, most)).min(room).min(self.cap).max(least);
        let wants_largest = self.wants_largest();
        let drawn = match self.scale {
            _ if wants_largest => most,
            // Every magnitude, so that two lengths with a bound on their product can both be large.
            Scale::Longest | Scale::Full => {
                least + ((most - least) as f64).powf(self.random().f64().sqrt()) as usize
            }
            Scale::About(length) => self
                .random()
                .usize(length - length / 4..=length)
                .clamp(least, most),
            Scale::Tiny(spare) | Scale::UpTo(spare) => {
                let spare = if matches!(depth, None | Some(0)) {
                    spare
                } else {
                    spare.min(MAX_SPARE_INSIDE)
                };
                self.random()
                    .usize(least..=most.min(least.saturating_add(spare)))
            }
        };
        let Some((lengths, depth)) = self
            .shared_lengths
            .as_mut()
            .zip(depth)
            .filter(|_| self.scale != Scale::Full)
        else {
            return drawn.min(most);
        };
        lengths.resize(lengths.len().max(depth + 1), None);
        (*lengths[depth].get_or_insert(drawn)).clamp(least, most)
    }

    /// What an edit changed comes first, so that the rest gives way to it.
    pub(super) fn choose_singles(&mut self, wished: &[Value], before: &[Value]) -> Option<()> {
        let constraints = self.constraints;
        self.apply_cap();
        let mut singles = self.space.index.singles.clone();
        self.random().shuffle(&mut singles);
        let is_new = wished.is_empty();
        for single in &mut singles {
            // Now and then it is like any number, as a threshold that a length only bounds should be.
            single.is_size &= is_new && (self.shape.is_some() || self.random().usize(..8) > 0);
        }
        singles.sort_by_key(|single| {
            let variable = &constraints.variables[single.variable];
            let is_kept = wish_for(variable, wished) == wish_for(variable, before);
            (
                is_kept,
                !single.is_size || variable.is_length,
                !variable.is_length,
            )
        });
        for single in singles {
            let variable = &constraints.variables[single.variable];
            self.go_to(
                variable.root,
                &variable.path.iter().flatten().copied().collect_vec(),
            );
            let wish = wish_for(variable, wished);
            let kind = match &variable.ty {
                _ if variable.is_length => Kind::Length(self.room_for(variable)),
                ty if single.is_size && self.intervals[single.variable].low >= 0.into() => {
                    Kind::Size(ty, MAX_VALUES)
                }
                ty => Kind::Value(ty),
            };
            let chosen = match variable.is_integer() {
                true => self.whole(kind, wished_number(&wish))?.into(),
                false => Number::Real(self.double(self.intervals[single.variable], &wish)?),
            };
            self.intervals[single.variable] = Interval::at(chosen);
            let narrowing = constraints.narrow(
                self.space.index.relations.iter(),
                &mut self.intervals,
                |_, _, _| {},
            );
            narrowing
                .map_err(|link| self.obstacle = Some(link.rule))
                .ok()?;
        }
        Some(())
    }

    /// So that `k <= nums.length` caps `k` too, and no `k` can force a longer list.
    fn apply_cap(&mut self) {
        let Ok(cap) = i64::try_from(self.cap) else {
            return;
        };
        let mut intervals = self.intervals.clone();
        for (span, _) in intervals
            .iter_mut()
            .zip(&self.constraints.variables)
            .filter(|(_, variable)| variable.is_length)
        {
            span.high = if span.high.is_finite() {
                span.high.min(span.low.max(cap.into()))
            } else {
                span.high
            };
        }
        if self
            .constraints
            .narrow(
                self.space.index.relations.iter(),
                &mut intervals,
                |_, _, _| {},
            )
            .is_ok()
        {
            self.intervals = intervals;
        }
    }

    /// Whether the value at the path, or its length, is one of those that are chosen first.
    pub(super) fn is_chosen(&self, is_length: bool) -> bool {
        let is_here = |variable: &Variable| {
            let path = variable.path.iter().flatten();
            variable.is_length == is_length
                && std::iter::once(&variable.root.index())
                    .chain(path)
                    .eq(&self.path)
        };
        self.space
            .index
            .singles
            .iter()
            .any(|single| is_here(&self.constraints.variables[single.variable]))
    }

    /// How long a list may be, given the least that is around it and inside it.
    fn room_for(&mut self, list: &Variable) -> usize {
        let around = (1..self.path.len()).map(|end| {
            self.space
                .span_at(&self.path[..end], true, &self.intervals)
                .counts()
                .0
        });
        let room = around.fold(self.space.index.rooms[list.root], |room, length| {
            room / length.max(1)
        });
        let element = list.ty.part(0).unwrap_or(&Type::Integer);
        room / self
            .inside(0, |generator| {
                sizes_at(
                    generator.space,
                    element,
                    &mut generator.path,
                    &generator.intervals,
                )
                .0
            })
            .max(1)
    }
}

/// What a single variable is in an input; null if the input lacks it.
fn wish_for(variable: &Variable, input: &[Value]) -> Value {
    let path = std::iter::once(variable.root.index())
        .chain(variable.path.iter().flatten().copied())
        .collect_vec();
    match at(input, &path) {
        value @ (Value::List(_) | Value::Text(_)) if variable.is_length => {
            Value::Int(variable.ty.length_of(value) as i64)
        }
        value => value.clone(),
    }
}
