//! How small and how large an input can be.

use super::Space;
use super::index::MAX_VALUES;
use crate::constraints::Intervals;
use crate::model::{Param, Type};

/// How long a list or a string gets where no constraint says.
const DEFAULT_LONGEST: usize = 50;
/// Where no constraint says.
const DEFAULT_MOST_CALLS: usize = 100;

/// About how many values the smallest and the largest allowed inputs have.
pub fn sizes(space: &Space) -> (usize, usize) {
    let constraints = &space.interface.constraints;
    let sizes =
        constraints
            .roots
            .iter_with_ids()
            .map(|(root, param)| match constraints.method_at(root) {
                Some(method) => {
                    let of_param = |(field, param): (_, &Param)| {
                        sizes_at(
                            space,
                            &param.ty,
                            &mut vec![root.index(), 0, field],
                            &constraints.intervals,
                        )
                    };
                    let (least, most) = method
                        .params
                        .iter()
                        .enumerate()
                        .map(of_param)
                        .fold((0, 1), add);
                    (
                        least,
                        most.saturating_mul(space.most_calls / constraints.roots.len()),
                    )
                }
                None => sizes_at(
                    space,
                    &param.ty,
                    &mut vec![root.index()],
                    &constraints.intervals,
                ),
            });
    let (least, most) = sizes.fold((0, 0), add);
    (least, most.min(MAX_VALUES))
}

fn add(one: (usize, usize), other: (usize, usize)) -> (usize, usize) {
    (one.0.saturating_add(other.0), one.1.saturating_add(other.1))
}

pub fn sizes_at(
    space: &Space,
    ty: &Type,
    path: &mut Vec<usize>,
    intervals: &Intervals,
) -> (usize, usize) {
    let Some(element) = ty.part(0).filter(|_| *ty != Type::Nested) else {
        return (1, 1);
    };
    let lengths = space.span_at(path, true, intervals).counts();
    // No rule names this position, so it stands for any.
    path.push(usize::MAX);
    let (smallest, largest) = sizes_at(space, element, path, intervals);
    path.pop();
    (
        lengths.0.saturating_mul(smallest.max(1)),
        longest(lengths).saturating_mul(largest),
    )
}

pub fn longest((least, most): (usize, usize)) -> usize {
    if most == usize::MAX {
        least.saturating_add(DEFAULT_LONGEST)
    } else {
        most
    }
}

/// How long a series of calls can be; 0 for a function.
pub fn most_calls(space: &Space) -> usize {
    let unbounded = if space.interface.class().is_some() {
        DEFAULT_MOST_CALLS
    } else {
        0
    };
    space.bound_on_calls().unwrap_or(unbounded)
}

impl Space<'_> {
    /// Nothing if no constraint counts calls.
    pub(super) fn bound_on_calls(&self) -> Option<usize> {
        let constraints = &self.interface.constraints;
        let class = constraints.class()?;
        let (mut intervals, mut total) = (constraints.intervals.clone(), None);
        // Methods may share a limit, so each in turn takes all that is left to it.
        for method in 0..class.methods.len() {
            let Some(&count) = self
                .index
                .level(&[class.root_of(method).index()], true)
                .variables
                .first()
            else {
                continue;
            };
            if intervals[count].high.is_finite() {
                intervals[count].low = intervals[count].high;
                total = Some(
                    intervals[count]
                        .counts()
                        .1
                        .saturating_add(total.unwrap_or(0)),
                );
                let _ =
                    constraints.narrow(self.index.relations.iter(), &mut intervals, |_, _, _| {});
            }
        }
        match self
            .span_at(
                &[class.root_of(class.methods.len()).index()],
                false,
                &intervals,
            )
            .counts()
            .1
        {
            usize::MAX => total.map(|total| total.max(DEFAULT_MOST_CALLS)),
            limit => Some(limit),
        }
    }
}
