//! Takes parts away: items, characters and operations.

use std::ops::Range;

use super::{Shrinker, Step};
use crate::constraints::{DeclaredLength, RootId};
use crate::inputs::space::{Spot, at, at_mut};
use crate::model::{Type, Value};

impl<'a> Shrinker<'a, '_> {
    fn sequences(&self) -> Vec<Spot<'a>> {
        let mut spots = self.space.spots(&self.best, |value| value.length() > 0);
        spots.retain(|spot| !spot.ty.is_tree() && *spot.ty != Type::Character);
        spots
    }

    pub(super) fn cut_sequences(&mut self) -> Step {
        if self.space.interface.class().is_some() {
            self.cut_together(&[vec![0], vec![1]], 1, &[])?;
        }
        // A cut moves everything after it, so the spots are found anew.
        let (mut index, mut spots) = (0, self.sequences());
        while let Some(spot) = spots.get(index) {
            let steps = self.steps;
            let size = self.value_at(spot).length();
            self.cut_together(std::slice::from_ref(&spot.path), 0, &[])?;
            // Rows of a grid and parallel arrays may have to stay equally long, and a count may have to follow.
            let is_peer = |other: &&Spot| {
                other.path.len() == spot.path.len() && self.value_at(other).length() == size
            };
            let is_first = |first: &Spot| first.path == spot.path;
            if self.steps == steps && spots.iter().find(is_peer).is_some_and(is_first) {
                let peers: Vec<_> = spots
                    .iter()
                    .filter(is_peer)
                    .map(|peer| peer.path.clone())
                    .collect();
                let mut counts = self.space.arguments(&self.best);
                counts.retain(|count| *self.value_at(count) == Value::Int(size as i64));
                if peers.len() > 1 {
                    self.cut_together(&peers, 0, &[])?;
                }
                if self.steps == steps && !counts.is_empty() {
                    self.cut_together(&peers, 0, &counts)?;
                }
            }
            if self.steps != steps {
                spots = self.sequences();
            }
            index += 1;
        }
        Ok(())
    }

    /// Cuts all the lists that a format gives one length, such as a table's columns, and lowers their count.
    pub(super) fn cut_tied(&mut self) -> Step {
        let constraints = &self.space.interface.constraints;
        for (position, tie) in constraints.declared_lengths.iter().enumerate() {
            let is_peer = |other: &&DeclaredLength| other.length == tie.length;
            let Some(count) = tie
                .length
                .places()
                .next()
                .map(|count| constraints.variable_at(count))
            else {
                continue;
            };
            if constraints.declared_lengths[..position]
                .iter()
                .any(|earlier| is_peer(&earlier))
            {
                continue;
            }
            let rows = match count.is_single() {
                true => vec![None],
                false => (0..self.best[tie.root.index()].length())
                    .map(Some)
                    .collect(),
            };
            for row in rows {
                let path = |root: RootId| Vec::from_iter([root.index()].into_iter().chain(row));
                let inner = |tie: &DeclaredLength| tie.depth.saturating_sub(row.iter().len());
                let size = |input: &[Value]| {
                    at(input, &[path(tie.root), vec![0; inner(tie)]].concat()).length()
                };
                self.cut_stretches(0, size, |input, range| {
                    for peer in constraints.declared_lengths.iter().filter(is_peer) {
                        cut_inside(at_mut(input, &path(peer.root)), inner(peer), &range);
                    }
                    if let Value::Int(count) = at_mut(input, &path(count.root)) {
                        *count -= range.len() as i64;
                    }
                })?;
            }
        }
        Ok(())
    }

    /// Removes the same stretches from sequences of one length.
    fn cut_together(&mut self, paths: &[Vec<usize>], first: usize, counts: &[Spot]) -> Step {
        let size = |input: &[Value]| {
            paths
                .iter()
                .map(|path| at(input, path).length())
                .min()
                .unwrap_or(0)
        };
        self.cut_stretches(first, size, |input, range| {
            paths
                .iter()
                .for_each(|path| cut(at_mut(input, path), range.clone()));
            let left = Value::Int(size(input) as i64);
            counts
                .iter()
                .for_each(|count| *at_mut(input, &count.path) = left.clone());
        })
    }

    /// Long ones first.
    fn cut_stretches(
        &mut self,
        first: usize,
        size_in: impl Fn(&[Value]) -> usize,
        cut: impl Fn(&mut [Value], Range<usize>),
    ) -> Step {
        let mut size = size_in(&self.best);
        let mut stretch = size.saturating_sub(first);
        while stretch > 0 {
            let mut start = first;
            while start < size {
                let range = start..size.min(start + stretch);
                match self.attempt_with_repair(|input| cut(input, range.clone()))? {
                    true => size = size_in(&self.best),
                    // Two neighbours may undo each other, wherever they are.
                    false if stretch == 2 => start += 1,
                    false => start = range.end,
                }
            }
            stretch = if stretch == 3 { 2 } else { stretch / 2 };
        }
        Ok(())
    }

    /// In a permutation, the numbers above one that is cut must fall by one. In a list of parents, so must
    /// those above its position.
    pub(super) fn cut_and_close_up(&mut self) -> Step {
        const MAX_ITEMS: usize = 200;
        for spot in self.space.arguments(&self.best).into_iter().filter(|spot| {
            spot.path.len() == 1
                && matches!(spot.ty, Type::List(item) if matches!(**item, Type::Integer | Type::Long))
        }) {
            for position in (0..self.value_at(&spot).length().min(MAX_ITEMS)).rev() {
                let Some(&Value::Int(number)) = self.value_at(&spot).items().get(position) else { continue };
                let origins = &self.space.interface.constraints.roots[RootId::new(spot.path[0])].first_subscripts;
                for gap in [number, position as i64 + origins.first().map_or(0, |origin| origin.first)] {
                    if self.attempt_with_repair(|input| close_up(at_mut(input, &spot.path), position, gap))? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}

fn cut(value: &mut Value, range: Range<usize>) {
    match value {
        Value::List(items) => drop(items.drain(range)),
        Value::Text(text) => {
            *text = text
                .chars()
                .enumerate()
                .filter(|(at, _)| !range.contains(at))
                .map(|(_, c)| c)
                .collect()
        }
        _ => {}
    }
}

/// From each sequence that is so many levels inside.
fn cut_inside(value: &mut Value, depth: usize, range: &Range<usize>) {
    match depth.checked_sub(1) {
        Some(depth) => value
            .items_mut()
            .iter_mut()
            .for_each(|item| cut_inside(item, depth, range)),
        None if range.end <= value.length() => cut(value, range.clone()),
        None => {}
    }
}

fn close_up(list: &mut Value, position: usize, gap: i64) {
    cut(list, position..position + 1);
    for item in list.items_mut() {
        if let Value::Int(number) = item {
            *number -= i64::from(*number > gap);
        }
    }
}
