//! From a graph, which a solution may have linked in any way at all, to what a case would write.

use std::iter::{repeat_n, successors};

use itertools::Itertools;

use super::END_OF_LEVEL;
use crate::model::graph::{CYCLE, MAX_SLOTS};
use crate::model::nodes::Leads;
use crate::model::{Graph, Notation, Value};

/// Fails with what is wrong, in words that follow the type's noun.
type Written<T = Vec<Value>> = Result<T, String>;

impl Graph {
    /// A description, if its notation cannot say how it is linked.
    pub fn written(&self) -> Value {
        let leads_aside = |node| self.target(node, self.ty.aside()).is_some();
        let slots = match self.ty.notation {
            _ if self.values.is_empty() => return Value::List(Vec::new()),
            Notation::Levels if (0..self.values.len()).any(leads_aside) => self.levels(),
            Notation::LevelOrder | Notation::Levels | Notation::Quadrants => {
                self.level_order_with(Some)
            }
            Notation::Ring => self.ring(),
            Notation::Pairs => self.pairs(),
            Notation::Storeys => self.storeys(),
            Notation::Adjacency => self.adjacency(),
        };
        match slots.and_then(|slots| self.check_links_back().map(|()| slots)) {
            Ok(slots) => Value::List(slots),
            Err(fault) => Value::foreign(format!("{} {fault}", self.ty.noun)),
        }
    }

    /// A tree may be a part of a larger one, but nothing comes before the head of a list.
    fn check_links_back(&self) -> Written<()> {
        let Some(back) = self.ty.link_that(Leads::Back) else {
            return Ok(());
        };
        let is_head = !self.ty.is_binary() && self.ty.notation != Notation::Ring;
        let links = (0..self.values.len())
            .flat_map(|node| self.children(node).map(move |to| (to, Some(node))));
        let mut links = is_head.then_some((0, None)).into_iter().chain(links);
        let Some((node, wanted)) = links.find(|&(node, from)| self.target(node, back) != from)
        else {
            return Ok(());
        };
        let shown = |node: Option<usize>| {
            node.map_or("null".to_owned(), |node| self.values[node].to_string())
        };
        let (name, found) = (self.ty.links[back].name, shown(self.target(node, back)));
        Err(format!(
            "where the `{name}` of {} is {found}, and not {}",
            self.values[node],
            shown(wanted)
        ))
    }

    fn follow(&self, first: usize, link: usize) -> impl Iterator<Item = usize> {
        successors(Some(first), move |&node| self.target(node, link)).take(self.values.len() + 1)
    }

    fn chain(&self, first: usize, link: usize) -> Written<Vec<usize>> {
        let chain = Vec::from_iter(self.follow(first, link));
        if chain.len() > self.values.len() {
            Err(CYCLE.to_owned())
        } else {
            Ok(chain)
        }
    }

    fn values_of(&self, nodes: &[usize]) -> Vec<Value> {
        nodes
            .iter()
            .map(|&node| self.values[node].clone())
            .collect()
    }

    fn ring(&self) -> Written {
        let nodes = Vec::from_iter(self.follow(0, self.ty.onward().start));
        let last = nodes[1..]
            .iter()
            .position(|&node| node == 0)
            .ok_or("that does not return to its head")?;
        Ok(self.values_of(&nodes[..=last]))
    }

    pub(super) fn levels(&self) -> Written {
        self.level_order_with(Some)?;
        let (mut slots, mut level) = (Vec::new(), Vec::from_iter(self.values.first().map(|_| 0)));
        while let Some(&first) = level.first() {
            slots.extend(self.values_of(&self.chain(first, self.ty.aside())?));
            slots.push(Value::text(END_OF_LEVEL));
            if slots.len() > MAX_SLOTS {
                return Err("whose levels run into each other".to_owned());
            }
            level = level.iter().flat_map(|&node| self.children(node)).collect();
        }
        Ok(slots)
    }

    fn pairs(&self) -> Written {
        let (chain, aside) = (self.chain(0, self.ty.onward().start)?, self.ty.aside());
        let mut positions = vec![None; self.values.len()];
        (0..)
            .zip(&chain)
            .for_each(|(position, &node)| positions[node] = Some(Value::Int(position)));
        let pair = |&node: &usize| {
            let value = self.values[node].clone();
            let target = self
                .target(node, aside)
                .map_or(Some(Value::Null), |to| positions[to].clone());
            let stray = || {
                format!(
                    "where the `{}` of {value} is no node of it",
                    self.ty.links[aside].name
                )
            };
            let target = target.ok_or_else(stray)?;
            Ok(Value::List(vec![value, target]))
        };
        chain.iter().map(pair).collect()
    }

    fn storeys(&self) -> Written {
        let (mut slots, mut first, mut nodes, aside) = (Vec::new(), 0, 0, self.ty.aside());
        loop {
            let storey = self.chain(first, self.ty.onward().start)?;
            slots.extend(self.values_of(&storey));
            nodes += storey.len();
            let parents = storey
                .iter()
                .enumerate()
                .filter_map(|(at, &it)| Some((at, self.target(it, aside)?)));
            match parents.at_most_one() {
                Ok(None) if nodes <= self.values.len() => return Ok(slots),
                Ok(Some((position, child))) if nodes < self.values.len() => {
                    slots.extend(repeat_n(Value::Null, position + 1));
                    first = child;
                }
                Ok(_) => {
                    return Err(format!(
                        "with a `{}` that leads back into it",
                        self.ty.links[aside].name
                    ));
                }
                Err(_) => {
                    return Err(format!(
                        "with more than one `{}` on a level",
                        self.ty.links[aside].name
                    ));
                }
            }
        }
    }

    fn adjacency(&self) -> Written {
        let mut slots = vec![Value::Null; self.values.len()];
        for (node, value) in self.values.iter().enumerate() {
            let position = if let Value::Int(number @ 1..) = *value {
                number as usize - 1
            } else {
                usize::MAX
            };
            match slots.get_mut(position) {
                _ if node == 0 && position > 0 => {
                    return Err(format!("that starts at {value}, and not at 1"));
                }
                Some(slot @ Value::Null) => {
                    *slot = Value::List(self.values_of(&self.children(node).collect_vec()))
                }
                Some(_) => return Err(format!("with two nodes of the value {value}")),
                None => {
                    return Err(format!(
                        "with the value {value}, though it has only {} nodes",
                        slots.len()
                    ));
                }
            }
        }
        Ok(slots)
    }
}
