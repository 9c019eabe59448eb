//! Makes and prunes trees, which level order makes hard.

use std::collections::VecDeque;

use fastrand::Rng;

use super::Shape;
use crate::model::{Graph, NodeType, Type, Value};

/// From left to right; nothing for anything but a tree.
pub fn values_in_order(ty: &Type, tree: &Value) -> Option<Vec<Value>> {
    let (Type::Node(node), true) = (ty, ty.is_tree()) else { return None };
    let tree = Graph::from_level_order(node, tree.items()).ok()?;
    Some(tree.in_order().into_iter().map(|node| tree.values[node].clone()).collect())
}

/// The values from left to right, so that sorted ones make a search tree. It has the shape of `like` if it can.
pub fn shaped(
    ty: &'static NodeType,
    values: Vec<Value>,
    like: &Value,
    shape: Option<Shape>,
    random: &mut Rng,
) -> Value {
    let like =
        Graph::from_level_order(ty, like.items()).ok().filter(|like| like.values.len() == values.len());
    let mut tree = like.unwrap_or_else(|| any_shape(ty, values.len(), shape, random));
    for (node, value) in tree.in_order().into_iter().zip(values) {
        tree.values[node] = value;
    }
    tree.level_order()
}

/// From complete to a single chain.
fn any_shape(ty: &'static NodeType, nodes: usize, shape: Option<Shape>, random: &mut Rng) -> Graph {
    let (gap_chance, lean) = match shape {
        None => ([0.0, 0.2, 0.45, 1.0][random.usize(..4)], random.usize(..3)),
        Some(Shape::Chain) => (1.0, 0),
        Some(Shape::Reversed) => (1.0, 2),
        Some(Shape::Random | Shape::Small) => (0.2, 1),
        Some(_) => (0.0, 0),
    };
    let links_of = |node| (0..ty.links.len()).map(move |link| (node, link));
    let mut tree = Graph::unlinked(ty, vec![Value::Int(0); nodes]);
    let mut open = VecDeque::from_iter(links_of(0));
    for node in 1..nodes {
        while open.len() > 1 && random.f64() < gap_chance {
            let is_first_dropped = lean == 0 || (lean == 1 && random.bool());
            open.remove(if is_first_dropped { 0 } else { open.len() - 1 });
        }
        if let Some((parent, link)) = open.pop_front() {
            tree.link(parent, link, node);
        }
        open.extend(links_of(node));
    }
    tree
}

/// The tree with `node` cut off; and with each of its children in its place.
pub fn without(tree: &Graph, node: usize) -> impl Iterator<Item = Value> {
    let children = (0..tree.ty.links.len()).flat_map(move |link| tree.targets(node, link));
    let replacements = std::iter::once(None).chain(children.copied().map(Some));
    replacements.map(move |replacement| {
        tree.level_order_with(|each| if each as usize == node { replacement } else { Some(each) })
    })
}
