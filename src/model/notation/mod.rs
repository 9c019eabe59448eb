//! The way between a graph and each notation in which cases write one.

mod read;
#[cfg(test)]
mod tests;
mod write;

use std::borrow::Cow;

use super::nodes::Leads;
use super::{Graph, NodeType, Notation, Type, Value};

/// What follows each level in [`Notation::Levels`].
pub const END_OF_LEVEL: &str = "#";

impl NodeType {
    /// For a notation that has one such link.
    fn aside(&self) -> usize {
        self.link_that(Leads::Aside)
            .expect("a link that leads aside")
    }
}

impl Type {
    /// One spelling for all those that are the same answer.
    pub fn canonical<'v>(&self, value: &'v Value) -> Cow<'v, Value> {
        let (Self::Node(ty), Value::List(slots)) = (self, value) else {
            return Cow::Borrowed(value);
        };
        let each = |respell: fn(&mut [Value])| {
            let mut value = value.clone();
            value
                .items_mut()
                .iter_mut()
                .for_each(|slot| respell(slot.items_mut()));
            Some(value)
        };
        let respelt = match ty.notation {
            Notation::Adjacency => each(<[Value]>::sort),
            // Only a leaf's value means anything.
            Notation::Quadrants => each(|node| {
                if let [Value::Int(0), val] = node {
                    *val = Value::Int(1);
                }
            }),
            Notation::Levels => Graph::read(ty, slots)
                .and_then(|tree| tree.levels())
                .ok()
                .map(Value::List),
            _ => None,
        };
        respelt.map_or(Cow::Borrowed(value), Cow::Owned)
    }
}
