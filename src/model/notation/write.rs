//! Writes a [`Graph`] as the list that a case would have for it. Each item of that list is a *slot*.
//!
//! The graph is often a solution's answer, so its links may be wrong in any way. If the notation
//! cannot express them, the result is a description such as "a tree with a cycle", and the judge
//! shows that as the wrong answer.
//!
//! A *forward* link is one such as `left` or `next`, and a *backward* link such as `parent` reverses
//! it. A *cross* link such as `random` can point to any node.

use std::iter::{repeat_n, successors};

use super::{CYCLE, END_OF_LEVEL, MAX_SLOTS};
use crate::model::nodes::LinkKind;
use crate::model::{Graph, Notation, Value};

/// The error is text such as "with a cycle", which is put after the name of the structure, such as "a
/// tree".
type WriteResult<T = Vec<Value>> = Result<T, String>;

impl Graph {
    /// Returns the list of slots, or a description if the notation cannot express the links.
    pub fn to_value(&self) -> Value {
        match self.write_slots() {
            Ok(slots) => Value::List(slots),
            Err(description) => Value::unrepresentable(format!("{} {description}", self.ty.noun)),
        }
    }

    fn write_slots(&self) -> WriteResult {
        if self.values.is_empty() {
            return Ok(Vec::new());
        }
        let slots = match self.ty.notation {
            Notation::Levels if self.has_cross_links() => self.write_levels()?,
            Notation::LevelOrder | Notation::Levels | Notation::Quadrants => {
                // Passing `Some` keeps every link as it is.
                self.level_order_with(Some)?
            }
            Notation::Ring => self.write_ring()?,
            Notation::Pairs => self.write_pairs()?,
            Notation::Multilevel => self.write_multilevel()?,
            Notation::Adjacency => self.write_adjacency()?,
        };
        self.check_backward_links()?;
        Ok(slots)
    }

    fn has_cross_links(&self) -> bool {
        let cross = self.ty.cross_link();
        (0..self.values.len()).any(|node| self.target(node, cross).is_some())
    }

    /// No notation shows the backward links, so each must be the reverse of a forward link.
    fn check_backward_links(&self) -> WriteResult<()> {
        let Some(backward) = self.ty.find_link(LinkKind::Backward) else {
            return Ok(());
        };
        // Nothing may come before the head of a list. A tree's root may have a parent, because the
        // answer can be part of a larger tree.
        let has_head = !self.ty.is_binary() && self.ty.notation != Notation::Ring;
        if has_head {
            self.check_link(0, backward, None)?;
        }
        for node in 0..self.values.len() {
            for child in self.children(node) {
                self.check_link(child, backward, Some(node))?;
            }
        }
        Ok(())
    }

    fn check_link(
        &self,
        node: usize,
        link: usize,
        required_target: Option<usize>,
    ) -> WriteResult<()> {
        let found_target = self.target(node, link);
        if found_target == required_target {
            return Ok(());
        }
        let describe = |target: Option<usize>| match target {
            Some(target) => self.values[target].to_string(),
            None => "null".to_owned(),
        };
        Err(format!(
            "where the `{}` of {} is {}, and not {}",
            self.ty.links[link].name,
            self.values[node],
            describe(found_target),
            describe(required_target)
        ))
    }

    /// Follows one link from `first`. In a cycle, it stops after one more node than the graph has.
    fn follow(&self, first: usize, link: usize) -> Vec<usize> {
        successors(Some(first), |&node| self.target(node, link))
            .take(self.values.len() + 1)
            .collect()
    }

    /// Follows one link from `first` until it is null, and fails if it never is.
    fn follow_to_end(&self, first: usize, link: usize) -> WriteResult<Vec<usize>> {
        let nodes = self.follow(first, link);
        if nodes.len() > self.values.len() {
            return Err(CYCLE.to_owned());
        }
        Ok(nodes)
    }

    fn values_of(&self, nodes: &[usize]) -> Vec<Value> {
        nodes
            .iter()
            .map(|&node| self.values[node].clone())
            .collect()
    }

    fn write_ring(&self) -> WriteResult {
        let nodes = self.follow(0, self.ty.forward_links().start);
        // The ring is complete where the walk first returns to the head, which is node 0.
        match (1..nodes.len()).find(|&position| nodes[position] == 0) {
            Some(length) => Ok(self.values_of(&nodes[..length])),
            None => Err("that does not return to its head".to_owned()),
        }
    }

    pub(super) fn write_levels(&self) -> WriteResult {
        // This call is made only for its error. It fails if the forward links have a cycle, which would
        // keep the loop below from ending.
        self.level_order_with(Some)?;
        let mut slots = Vec::new();
        let mut level = if self.values.is_empty() {
            Vec::new()
        } else {
            vec![0]
        };
        while let Some(&first) = level.first() {
            let linked_nodes = self.follow_to_end(first, self.ty.cross_link())?;
            slots.extend(self.values_of(&linked_nodes));
            slots.push(Value::text(END_OF_LEVEL));
            if slots.len() > MAX_SLOTS {
                return Err("whose levels are linked to each other".to_owned());
            }
            level = level.iter().flat_map(|&node| self.children(node)).collect();
        }
        Ok(slots)
    }

    fn write_pairs(&self) -> WriteResult {
        let cross = self.ty.cross_link();
        let list = self.follow_to_end(0, self.ty.forward_links().start)?;
        let mut positions = vec![None; self.values.len()];
        for (position, &node) in list.iter().enumerate() {
            positions[node] = Some(position as i64);
        }
        let mut slots = Vec::with_capacity(list.len());
        for &node in &list {
            let value = self.values[node].clone();
            let mut target_slot = Value::Null;
            if let Some(target) = self.target(node, cross) {
                let Some(position) = positions[target] else {
                    let name = self.ty.links[cross].name;
                    return Err(format!(
                        "where the `{name}` of {value} points outside the list"
                    ));
                };
                target_slot = Value::Int(position);
            }
            slots.push(Value::List(vec![value, target_slot]));
        }
        Ok(slots)
    }

    fn write_multilevel(&self) -> WriteResult {
        // Here the cross link is `child`. A level is one list, and one of its nodes may have a
        // child list, which is the next level.
        let cross = self.ty.cross_link();
        let name = self.ty.links[cross].name;
        let cycle_error = || format!("with a `{name}` that leads back into it");
        let mut slots = Vec::new();
        let mut first = 0;
        let mut nodes_written = 0;
        loop {
            let level = self.follow_to_end(first, self.ty.forward_links().start)?;
            slots.extend(self.values_of(&level));
            nodes_written += level.len();

            let mut children = level
                .iter()
                .enumerate()
                .filter_map(|(position, &node)| Some((position, self.target(node, cross)?)));
            let child = children.next();
            if children.next().is_some() {
                return Err(format!("with more than one `{name}` on a level"));
            }
            // Without a cycle, no node is written twice.
            if nodes_written > self.values.len() {
                return Err(cycle_error());
            }
            let Some((parent_position, child)) = child else {
                return Ok(slots);
            };
            // All nodes are written already, so the child must be one of them.
            if nodes_written == self.values.len() {
                return Err(cycle_error());
            }
            slots.extend(repeat_n(Value::Null, parent_position + 1));
            first = child;
        }
    }

    /// The nodes must have the values 1 to n, each once, and the first node must be 1.
    fn write_adjacency(&self) -> WriteResult {
        let node_count = self.values.len();
        let mut slots = vec![Value::Null; node_count];
        for (node, value) in self.values.iter().enumerate() {
            if node == 0 && *value != Value::Int(1) {
                return Err(format!("that starts at {value}, and not at 1"));
            }
            let slot = match *value {
                Value::Int(number @ 1..) => slots.get_mut(number as usize - 1),
                _ => None,
            };
            let Some(slot) = slot else {
                return Err(format!(
                    "with the value {value}, though it has only {node_count} nodes"
                ));
            };
            if *slot != Value::Null {
                return Err(format!("with two nodes of the value {value}"));
            }
            let neighbours: Vec<usize> = self.children(node).collect();
            *slot = Value::List(self.values_of(&neighbours));
        }
        Ok(slots)
    }
}
