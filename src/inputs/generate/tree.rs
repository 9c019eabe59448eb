//! Links values into a tree, or into any other node type that is more than a sequence.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;

use super::Shape;
use crate::model::{Graph, NodeType, Notation, Type, Value};

/// From left to right; nothing for anything but a tree.
pub fn values_in_order(ty: &Type, tree: &Value) -> Option<Vec<Value>> {
    let (Type::Node(node), true) = (ty, ty.is_tree()) else {
        return None;
    };
    let tree = Graph::read(node, tree.items()).ok()?;
    Some(
        tree.in_order()
            .into_iter()
            .map(|node| tree.number(node))
            .collect(),
    )
}

/// The values from left to right, so that sorted ones make a search tree. It has the shape of `like` if it can.
/// Where the notation decides the values, only their number counts.
pub fn shaped(
    ty: &'static NodeType,
    values: Vec<Value>,
    like: &Value,
    shape: Option<Shape>,
    random: &mut Rng,
) -> Value {
    let nodes = values.len();
    let like = Graph::read(ty, like.items())
        .ok()
        .filter(|like| like.values.len() == nodes);
    let mut tree = like.unwrap_or_else(|| {
        let slots = match ty.notation {
            _ if nodes == 0 => Vec::new(),
            Notation::Pairs => any_pairs(nodes, random),
            Notation::Storeys => any_storeys(nodes, random),
            Notation::Adjacency => any_adjacency(nodes, shape, random),
            Notation::Quadrants => return any_quadrants(ty, nodes, random),
            _ => return any_shape(ty, nodes, shape, random),
        };
        Graph::read(ty, &slots).expect("a sound notation")
    });
    if !matches!(ty.notation, Notation::Adjacency | Notation::Quadrants) {
        for (node, value) in tree.in_order().into_iter().zip(values) {
            tree.values[node] = value;
        }
    }
    tree.written()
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
    let links_of = |node| ty.onward().map(move |link| (node, link));
    let mut tree = Graph::unlinked(ty, vec![Value::Int(0); nodes]);
    let mut open = VecDeque::from_iter(links_of(0));
    for node in 1..nodes {
        while open.len() > 1 && random.f64() < gap_chance {
            let is_first_dropped = lean == 0 || (lean == 1 && random.bool());
            open.remove(if is_first_dropped { 0 } else { open.len() - 1 });
        }
        if let Some(&(parent, link)) = open.front() {
            tree.attach(parent, link, node);
            if !ty.links[link].is_list() {
                open.pop_front();
            }
        }
        open.extend(links_of(node));
    }
    tree
}

fn any_pairs(nodes: usize, random: &mut Rng) -> Vec<Value> {
    let null_chance = [0.0, 0.3, 0.8][random.usize(..3)];
    let pair = |_| {
        let target = (random.f64() >= null_chance).then(|| Value::Int(random.i64(0..nodes as i64)));
        Value::List(vec![Value::Int(0), target.unwrap_or(Value::Null)])
    };
    (0..nodes).map(pair).collect()
}

fn any_storeys(nodes: usize, random: &mut Rng) -> Vec<Value> {
    let (mut slots, mut length) = (Vec::new(), 0);
    let end_chance = [0.05, 0.3, 0.7][random.usize(..3)];
    for _ in 0..nodes {
        if length > 0 && random.f64() < end_chance {
            slots.extend(vec![
                Value::Null;
                random.usize(1..=std::mem::take(&mut length))
            ]);
        }
        slots.push(Value::Int(0));
        length += 1;
    }
    slots
}

/// Connected and undirected, with no loop and no repeated edge.
fn any_adjacency(nodes: usize, shape: Option<Shape>, random: &mut Rng) -> Vec<Value> {
    let is_path = shape.map_or_else(|| random.usize(..4) == 0, |shape| shape == Shape::Chain);
    let tries = if is_path {
        0
    } else {
        [0, 1, 4][random.usize(..3)] * nodes
    };
    let mut edges = Vec::from_iter((1..nodes).map(|node| {
        (
            node,
            if is_path {
                node - 1
            } else {
                random.usize(..node)
            },
        )
    }));
    edges.extend((0..tries).map(|_| (random.usize(..nodes), random.usize(..nodes))));
    let mut neighbours = vec![BTreeSet::new(); nodes];
    for (one, other) in edges.into_iter().filter(|(one, other)| one != other) {
        neighbours[one].insert(Value::Int(other as i64 + 1));
        neighbours[other].insert(Value::Int(one as i64 + 1));
    }
    neighbours
        .into_iter()
        .map(|all| Value::List(Vec::from_iter(all)))
        .collect()
}

/// Each split adds four nodes, so up to three may be left out. No four leaves of a node are all alike.
fn any_quadrants(ty: &'static NodeType, nodes: usize, random: &mut Rng) -> Graph {
    let node = |is_leaf, val| Value::List(vec![Value::Int(is_leaf), Value::Int(val)]);
    let splits = (nodes - 1) / 4;
    let mut tree = Graph::unlinked(ty, vec![node(1, random.i64(0..2)); 4 * splits + 1]);
    let mut leaves = vec![0];
    for split in 0..splits {
        let (parent, colours) = (
            leaves.swap_remove(random.usize(..leaves.len())),
            random.i64(1..15),
        );
        tree.values[parent] = node(0, 1);
        for link in ty.onward() {
            let child = 4 * split + 1 + link;
            tree.values[child] = node(1, (colours >> link) & 1);
            tree.attach(parent, link, child);
            leaves.push(child);
        }
    }
    tree
}
