//! Takes parts away: items, characters, operations and subtrees.

use std::ops::Range;

use super::{Shrinker, Step};
use crate::model::{Graph, Type, Value};
use crate::stress::generate::tree;
use crate::stress::space::{Spot, at, at_mut};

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
            let is_peer =
                |other: &&Spot| other.path.len() == spot.path.len() && self.value_at(other).length() == size;
            let is_first = |first: &Spot| first.path == spot.path;
            if self.steps == steps && spots.iter().find(is_peer).is_some_and(is_first) {
                let peers: Vec<_> = spots.iter().filter(is_peer).map(|peer| peer.path.clone()).collect();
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

    /// Removes the same stretches, long ones first, from sequences of one length.
    fn cut_together(&mut self, paths: &[Vec<usize>], first: usize, counts: &[Spot]) -> Step {
        let mut size = at(&self.best, &paths[0]).length();
        let mut stretch = size.saturating_sub(first);
        while stretch > 0 {
            let mut start = first;
            while start < size {
                let range = start..size.min(start + stretch);
                let edit = |input: &mut [Value]| {
                    paths.iter().for_each(|path| cut(at_mut(input, path), range.clone()));
                    let left = Value::Int((size - range.len()) as i64);
                    counts.iter().for_each(|count| *at_mut(input, &count.path) = left.clone());
                };
                match self.attempt_with_repair(edit)? {
                    true => size = paths.iter().map(|path| at(&self.best, path).length()).min().unwrap_or(0),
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
        const MOST_ITEMS: usize = 200;
        for spot in self
            .space
            .arguments(&self.best)
            .into_iter()
            .filter(|spot| spot.path.len() == 1 && *spot.ty == Type::Integer.list_of())
        {
            for position in (0..self.value_at(&spot).length().min(MOST_ITEMS)).rev() {
                let Some(&Value::Int(number)) = self.value_at(&spot).items().get(position) else { continue };
                for gap in [number, position as i64] {
                    if self.attempt_with_repair(|input| close_up(at_mut(input, &spot.path), position, gap))? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn prune_trees(&mut self) -> Step {
        for spot in self.space.spots(&self.best, |value| !value.items().is_empty()) {
            let (Type::Node(ty), true) = (spot.ty, spot.ty.is_tree()) else { continue };
            let read = |tree: &Value| Graph::from_level_order(ty, tree.items()).ok();
            let mut current = read(self.value_at(&spot));
            let mut node = 0;
            while let Some(graph) = current.as_ref().filter(|graph| node < graph.values.len()) {
                let mut is_pruned = false;
                for smaller in tree::without(graph, node) {
                    is_pruned = is_pruned
                        || self.attempt_with_repair(|input| *at_mut(input, &spot.path) = smaller)?;
                }
                if is_pruned { current = read(self.value_at(&spot)) } else { node += 1 }
            }
        }
        Ok(())
    }
}

fn cut(value: &mut Value, range: Range<usize>) {
    match value {
        Value::List(items) => drop(items.drain(range)),
        Value::Text(text) => {
            *text = text.chars().enumerate().filter(|(at, _)| !range.contains(at)).map(|(_, c)| c).collect()
        }
        _ => {}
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
