//! Makes and prunes trees, which level order makes hard.

use std::collections::VecDeque;

use crate::model::{Graph, NodeType, Value};

/// A random shape, from complete to a single chain. Sorted values make a search tree.
pub fn random(ty: &'static NodeType, values: Vec<Value>, random: &mut fastrand::Rng) -> Value {
    let gap_chance = [0.0, 0.2, 0.45, 1.0][random.usize(..4)];
    let lean = random.usize(..3);
    let links_of = |node| (0..ty.links.len()).map(move |link| (node, link));
    let mut tree = Graph::unlinked(ty, values.clone());
    let mut open = VecDeque::from_iter(links_of(0));
    for node in 1..values.len() {
        while open.len() > 1 && random.f64() < gap_chance {
            let is_first_dropped = lean == 0 || (lean == 1 && random.bool());
            open.remove(if is_first_dropped { 0 } else { open.len() - 1 });
        }
        if let Some((parent, link)) = open.pop_front() {
            tree.link(parent, link, node);
        }
        open.extend(links_of(node));
    }
    for (node, value) in in_order(&tree).into_iter().zip(values) {
        tree.values[node] = value;
    }
    tree.level_order()
}

/// Each node comes between what its first link leads to, and what its last does.
fn in_order(tree: &Graph) -> Vec<usize> {
    let child = |node, link| tree.targets(node, link).first().map(|&child| child as usize);
    let mut order = Vec::new();
    let mut above = Vec::new();
    let mut next = tree.values.first().map(|_| 0);
    loop {
        above.extend(std::iter::successors(next, |&node| child(node, 0)));
        let Some(node) = above.pop() else { return order };
        order.push(node);
        next = child(node, tree.ty.links.len() - 1);
    }
}

/// The tree with `node` cut off; and with each of its children in its place.
pub fn without(tree: &Graph, node: usize) -> impl Iterator<Item = Value> {
    let children = (0..tree.ty.links.len()).flat_map(move |link| tree.targets(node, link));
    let replacements = std::iter::once(None).chain(children.copied().map(Some));
    replacements.map(move |replacement| {
        tree.level_order_with(|each| if each as usize == node { replacement } else { Some(each) })
    })
}
