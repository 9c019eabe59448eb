//! Nodes with their links spelt out, and the way between that and level order.

use super::nodes::Leads;
use super::{NodeType, Type, Value};

/// Nodes that are shared are written out each time, so a small graph can have a huge level order.
pub(super) const MAX_SLOTS: usize = 10_000_000;
/// A report has no room for more.
const MAX_SLOTS_SHOWN: usize = 100;
pub(super) const CYCLE: &str = "with a cycle";

/// The root is node 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Graph {
    pub ty: &'static NodeType,
    /// A node with flags has the list that a case writes for it.
    pub values: Vec<Value>,
    /// One for each of its type's links.
    columns: Vec<Column>,
}

/// A link's targets, by node. Single links allocate nothing for each node.
#[derive(Debug, Clone, PartialEq)]
enum Column {
    Single(Vec<Option<u32>>),
    List(Vec<Vec<u32>>),
}

impl Graph {
    pub fn unlinked(ty: &'static NodeType, values: Vec<Value>) -> Self {
        let columns = ty.links.iter().map(|link| match link.is_list() {
            true => Column::List(vec![Vec::new(); values.len()]),
            false => Column::Single(vec![None; values.len()]),
        });
        Self {
            ty,
            columns: columns.collect(),
            values,
        }
    }

    pub fn targets(&self, node: usize, link: usize) -> &[u32] {
        match &self.columns[link] {
            Column::Single(targets) => targets[node].as_slice(),
            Column::List(targets) => &targets[node],
        }
    }

    pub fn target(&self, node: usize, link: usize) -> Option<usize> {
        self.targets(node, link)
            .first()
            .map(|&target| target as usize)
    }

    /// Every node that it leads onward to.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        self.ty
            .onward()
            .flat_map(move |link| self.targets(node, link))
            .map(|&child| child as usize)
    }

    pub fn link(&mut self, node: usize, link: usize, target: usize) {
        match &mut self.columns[link] {
            Column::Single(targets) => targets[node] = Some(target as u32),
            Column::List(targets) => targets[node].push(target as u32),
        }
    }

    /// Links onward, and back too if its type does.
    pub fn attach(&mut self, node: usize, link: usize, target: usize) {
        self.link(node, link, target);
        if let Some(back) = self.ty.link_that(Leads::Back) {
            self.link(target, back, node);
        }
    }

    /// A single link takes one slot, and a list of links ends with a null, as the root then does.
    /// Fails with the first slot that no node has a link for.
    pub(super) fn from_level_order(ty: &'static NodeType, slots: &[Value]) -> Result<Self, usize> {
        let is_node = |slot: &Value| !matches!(slot, Value::Null);
        let mut graph = Self::unlinked(
            ty,
            slots.iter().filter(|slot| is_node(slot)).cloned().collect(),
        );
        let (onward, mut open) = (ty.onward(), 0);
        let mut placed = usize::from(slots.first().is_some_and(is_node));
        for (index, slot) in slots.iter().enumerate().skip(1) {
            let (parent, link) = (open / onward.len(), onward.start + open % onward.len());
            let is_list = ty.links[link].is_list();
            if index == 1 && is_list && !is_node(slot) {
                continue;
            } else if parent >= placed {
                return Err(index);
            } else if is_node(slot) {
                graph.attach(parent, link, placed);
                placed += 1;
            }
            open += usize::from(!is_list || !is_node(slot));
        }
        Ok(graph)
    }

    /// The value's nodes, if it is a tree in level order that is small enough to show.
    pub fn of_small_tree(ty: &Type, value: &Value) -> Option<Self> {
        let (Type::Node(node), Value::List(slots)) = (ty, value) else {
            return None;
        };
        let is_slot = |slot: &Value| matches!(slot, Value::Int(_) | Value::Null);
        let is_one =
            node.is_binary() && slots.len() <= MAX_SLOTS_SHOWN && slots.iter().all(is_slot);
        is_one.then(|| Self::from_level_order(node, slots).ok())?
    }

    /// A binary tree's nodes from left to right, and any others as they are written.
    pub fn in_order(&self) -> Vec<usize> {
        if !self.ty.is_binary() {
            return Vec::from_iter(0..self.values.len());
        }
        let mut order = Vec::new();
        let mut above = Vec::new();
        let mut next = self.values.first().map(|_| 0);
        loop {
            above.extend(std::iter::successors(next, |&node| self.target(node, 0)));
            let Some(node) = above.pop() else {
                return order;
            };
            order.push(node);
            next = self.target(node, 1);
        }
    }

    /// A node's `val` as a number.
    pub fn number(&self, node: usize) -> Value {
        self.values[node]
            .items()
            .last()
            .unwrap_or(&self.values[node])
            .clone()
    }

    /// With each link led to the node that `redirect` gives for its target, or to none.
    /// Fails with what is wrong, in words that follow the type's noun.
    pub fn level_order_with(
        &self,
        redirect: impl Fn(u32) -> Option<u32>,
    ) -> Result<Vec<Value>, String> {
        let onward = self.ty.onward();
        let mut slots = vec![redirect(0).filter(|_| !self.values.is_empty())];
        slots.extend(self.ty.links[onward.start].is_list().then_some(None));
        let (mut next, mut level_end, mut levels) = (0, 0, 0);
        while let Some(&slot) = slots.get(next) {
            if next == level_end {
                (level_end, levels) = (slots.len(), levels + 1);
            }
            next += 1;
            let Some(node) = slot else { continue };
            for link in onward.clone() {
                let before = slots.len();
                let targets = self.targets(node as usize, link).iter();
                slots.extend(targets.filter_map(|&target| redirect(target)).map(Some));
                slots.extend(
                    (self.ty.links[link].is_list() || slots.len() == before).then_some(None),
                );
            }
            if levels > self.values.len() {
                return Err(CYCLE.to_owned());
            } else if slots.len() > MAX_SLOTS {
                return Err(format!("{CYCLE}, or over 5 million nodes"));
            }
        }
        while slots.pop_if(|slot| slot.is_none()).is_some() {}
        let value =
            |slot: Option<u32>| slot.map_or(Value::Null, |node| self.values[node as usize].clone());
        Ok(slots.into_iter().map(value).collect())
    }
}
