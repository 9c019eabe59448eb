//! Binary trees with their links spelt out, for the changes that level order makes hard.

use std::collections::VecDeque;

use crate::model::Value;

/// The root is node 0.
#[derive(Clone)]
pub struct Tree {
    values: Vec<Value>,
    children: Vec<[Option<usize>; 2]>,
}

impl Tree {
    pub fn from_level_order(slots: &[Value]) -> Self {
        let mut tree = Self { values: Vec::new(), children: Vec::new() };
        for (slot, value) in slots.iter().enumerate().filter(|(_, value)| !matches!(value, Value::Null)) {
            if let Some(child) = slot.checked_sub(1) {
                tree.children[child / 2][child % 2] = Some(tree.values.len());
            }
            tree.values.push(value.clone());
            tree.children.push([None; 2]);
        }
        tree
    }

    /// A random shape, from complete to a single chain. Sorted values make a search tree.
    pub fn random(values: Vec<Value>, random: &mut fastrand::Rng) -> Self {
        let (gap_chance, lean) = ([0.0, 0.2, 0.45, 1.0][random.usize(..4)], random.usize(..3));
        let mut children = vec![[None; 2]; values.len()];
        let mut open = VecDeque::from([(0, 0), (0, 1)]);
        for node in 1..values.len() {
            while open.len() > 1 && random.f64() < gap_chance {
                if lean == 0 || (lean == 1 && random.bool()) {
                    open.pop_front()
                } else {
                    open.pop_back()
                };
            }
            if let Some((parent, side)) = open.pop_front() {
                children[parent][side] = Some(node);
            }
            open.extend([(node, 0), (node, 1)]);
        }
        let mut tree = Self { values: values.clone(), children };
        for (node, value) in tree.in_order().into_iter().zip(values) {
            tree.values[node] = value;
        }
        tree
    }

    pub fn nodes(&self) -> usize {
        self.values.len()
    }

    fn root(&self) -> Option<usize> {
        (!self.values.is_empty()).then_some(0)
    }

    fn in_order(&self) -> Vec<usize> {
        let (mut order, mut above, mut next) = (Vec::new(), Vec::new(), self.root());
        loop {
            while let Some(node) = next {
                above.push(node);
                next = self.children[node][0];
            }
            let Some(node) = above.pop() else { return order };
            order.push(node);
            next = self.children[node][1];
        }
    }

    pub fn level_order(&self) -> Value {
        self.level_order_with(Some)
    }

    /// The tree with `node` cut off; and with each of its children in its place.
    pub fn without(&self, node: usize) -> impl Iterator<Item = Value> {
        let replacements =
            std::iter::once(None).chain(self.children[node].into_iter().filter(Option::is_some));
        replacements.map(move |replacement| {
            self.level_order_with(|each| if each == node { replacement } else { Some(each) })
        })
    }

    fn level_order_with(&self, replace: impl Fn(usize) -> Option<usize>) -> Value {
        let (mut slots, mut queue) = (Vec::new(), VecDeque::from([self.root()]));
        while let Some(link) = queue.pop_front() {
            let link = link.and_then(&replace);
            slots.push(link.map_or(Value::Null, |node| self.values[node].clone()));
            queue.extend(link.into_iter().flat_map(|node| self.children[node]));
        }
        while slots.pop_if(|slot| matches!(slot, Value::Null)).is_some() {}
        Value::List(slots)
    }
}
