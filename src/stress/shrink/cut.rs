//! Takes parts away: items, characters, operations and subtrees.

use std::ops::Range;

use super::{Shrinker, Step};
use crate::model::{Interface, Type, Value};
use crate::stress::space::{Spot, at, at_mut};
use crate::stress::tree::Tree;

impl<'a> Shrinker<'a, '_> {
    fn sequences(&self) -> Vec<Spot<'a>> {
        let mut spots = self.space.spots(&self.best, |value| length(value) > 0);
        spots.retain(|spot| !matches!(spot.ty, Type::Tree | Type::Character));
        spots
    }

    pub(super) fn cut_sequences(&mut self) -> Step {
        if let Interface::Class(_) = self.space.interface {
            self.cut_together(&[vec![0], vec![1]], 1, &[])?;
        }
        // A cut moves everything after it, so the spots are found anew.
        let (mut index, mut spots) = (0, self.sequences());
        while let Some(spot) = spots.get(index) {
            let (steps, size) = (self.steps, length(at(&self.best, &spot.path)));
            self.cut_together(std::slice::from_ref(&spot.path), 0, &[])?;
            // Rows of a grid and parallel arrays may have to stay equally long, and a count may have to follow.
            let is_peer = |other: &&Spot| {
                other.path.len() == spot.path.len() && length(at(&self.best, &other.path)) == size
            };
            if self.steps == steps && spots.iter().find(is_peer).is_some_and(|first| first.path == spot.path)
            {
                let peers: Vec<_> = spots.iter().filter(is_peer).map(|peer| peer.path.clone()).collect();
                let mut counts = self.space.arguments(&self.best);
                counts.retain(|count| *at(&self.best, &count.path) == Value::Int(size as i64));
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
        let mut size = length(at(&self.best, &paths[0]));
        let mut stretch = size.saturating_sub(first);
        while stretch > 0 {
            let mut start = first;
            while start < size {
                let range = start..size.min(start + stretch);
                let edit = |input: &mut [Value]| {
                    paths.iter().for_each(|path| cut(at_mut(input, path), range.clone()));
                    counts.iter().for_each(|count| {
                        *at_mut(input, &count.path) = Value::Int((size - range.len()) as i64)
                    });
                };
                if self.attempt(edit)? { size -= range.len() } else { start = range.end }
            }
            stretch = if stretch == 3 { 2 } else { stretch / 2 };
        }
        Ok(())
    }

    pub(super) fn prune_trees(&mut self) -> Step {
        for spot in self
            .space
            .spots(&self.best, |value| !value.items().is_empty())
            .iter()
            .filter(|spot| *spot.ty == Type::Tree)
        {
            let (mut node, mut tree) = (0, Tree::from_level_order(at(&self.best, &spot.path).items()));
            while node < tree.nodes() {
                let steps = self.steps;
                for smaller in tree.without(node) {
                    if self.attempt(|input| *at_mut(input, &spot.path) = smaller)? {
                        break;
                    }
                }
                if self.steps == steps {
                    node += 1
                } else {
                    tree = Tree::from_level_order(at(&self.best, &spot.path).items())
                }
            }
        }
        Ok(())
    }
}

fn length(value: &Value) -> usize {
    value.items().len().max(value.as_str().chars().count())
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
