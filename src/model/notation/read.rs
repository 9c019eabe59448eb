//! From what a case writes to a graph.

use super::END_OF_LEVEL;
use crate::model::{Graph, NodeType, Notation, Type, Value};

/// What is wrong and what to do about it, in words that follow the value's name.
type Read = Result<Graph, String>;

impl Graph {
    pub fn read(ty: &'static NodeType, slots: &[Value]) -> Read {
        let is_number = |value: &Value| Type::Integer.admits(value);
        let is_end = |slot: &Value| slot.as_str() == END_OF_LEVEL;
        let has_levels = ty.notation == Notation::Levels && slots.iter().any(is_end);
        let is_within = |value: &Value, first: i64| {
            (Value::Int(first)..Value::Int(first + slots.len() as i64)).contains(value)
        };
        let is_sound = |slot: &Value| match (ty.notation, slot, slot.items()) {
            (Notation::Adjacency, Value::List(_), all) => all.iter().all(|it| is_within(it, 1)),
            (Notation::Pairs, _, [val, to]) => {
                is_number(val) && (*to == Value::Null || is_within(to, 0))
            }
            (Notation::Quadrants, _, [Value::Int(0 | 1), Value::Int(0 | 1)]) => true,
            (Notation::Adjacency | Notation::Pairs, ..) => false,
            (_, Value::Null, _) => !ty.is_chain() && !has_levels,
            _ => ty.is_flat() && (is_number(slot) || has_levels && is_end(slot)),
        };
        if let Some(index) = slots.iter().position(|slot| !is_sound(slot)) {
            let (slot, nodes) = (slots[index].brief(40), slots.len());
            let wanted = match ty.notation {
                Notation::Adjacency => format!("a list of neighbours, from 1 to {nodes}"),
                Notation::Pairs => {
                    format!("[value, position], with a position below {nodes} or null")
                }
                Notation::Quadrants => "[isLeaf, val], each 0 or 1".to_owned(),
                _ => "an integer".to_owned(),
            };
            return Err(format!("has {slot} at index {index}; make it {wanted}"));
        }
        match ty.notation {
            _ if slots.is_empty() => Ok(Self::unlinked(ty, Vec::new())),
            Notation::Levels if has_levels => Ok(levels(ty, slots)),
            Notation::Pairs => Ok(pairs(ty, slots)),
            Notation::Storeys => storeys(ty, slots),
            Notation::Adjacency => adjacency(ty, slots),
            Notation::Ring => {
                let mut ring = level_order(ty, slots)?;
                ring.attach(slots.len() - 1, ty.onward().start, 0);
                Ok(ring)
            }
            Notation::LevelOrder | Notation::Levels | Notation::Quadrants => level_order(ty, slots),
        }
    }
}

fn orphans(index: usize, remedy: &str) -> String {
    format!("has nodes with no parent, from index {index}; {remedy}")
}

fn level_order(ty: &'static NodeType, slots: &[Value]) -> Read {
    let remedy = "list a tree level by level, with no children for a null";
    Graph::from_level_order(ty, slots).map_err(|index| orphans(index, remedy))
}

fn unlinked_numbers(ty: &'static NodeType, slots: &[Value]) -> Graph {
    Graph::unlinked(
        ty,
        slots
            .iter()
            .filter(|slot| matches!(slot, Value::Int(_)))
            .cloned()
            .collect(),
    )
}

/// It does not say which node is whose child, so the first of each level gets the first of the next.
fn levels(ty: &'static NodeType, slots: &[Value]) -> Graph {
    let mut tree = unlinked_numbers(ty, slots);
    let (mut first, mut above) = (0, None);
    for level in slots
        .split(|slot| slot.as_str() == END_OF_LEVEL)
        .filter(|level| !level.is_empty())
    {
        if let Some(above) = above.replace(first) {
            tree.attach(above, ty.onward().start, first);
        }
        (first + 1..first + level.len()).for_each(|node| tree.link(node - 1, ty.aside(), node));
        first += level.len();
    }
    tree
}

fn pairs(ty: &'static NodeType, slots: &[Value]) -> Graph {
    let mut list = Graph::unlinked(
        ty,
        slots.iter().map(|pair| pair.items()[0].clone()).collect(),
    );
    (1..slots.len()).for_each(|node| list.attach(node - 1, ty.onward().start, node));
    for (node, pair) in slots.iter().enumerate() {
        if let Value::Int(target) = pair.items()[1] {
            list.link(node, ty.aside(), target as usize);
        }
    }
    list
}

fn storeys(ty: &'static NodeType, slots: &[Value]) -> Read {
    let mut list = unlinked_numbers(ty, slots);
    // The nodes of the list that is being read, and the nulls since the last of them.
    let (mut storey, mut nulls) = (0..0, 0);
    for (index, slot) in slots.iter().enumerate() {
        let node = storey.end;
        if *slot == Value::Null {
            nulls += 1;
            continue;
        } else if nulls > storey.len() {
            return Err(orphans(
                index,
                "after a list's null, put a null for each node before the parent",
            ));
        } else if nulls > 0 {
            list.link(storey.start + nulls - 1, ty.aside(), node);
            storey.start = node;
        } else if node > 0 {
            list.attach(node - 1, ty.onward().start, node);
        }
        (storey.end, nulls) = (node + 1, 0);
    }
    Ok(list)
}

fn adjacency(ty: &'static NodeType, slots: &[Value]) -> Read {
    let mut graph = Graph::unlinked(ty, (1..=slots.len() as i64).map(Value::Int).collect());
    for (node, neighbours) in slots.iter().enumerate() {
        for neighbour in neighbours.items() {
            if let Value::Int(neighbour) = *neighbour {
                graph.link(node, 0, neighbour as usize - 1);
            }
        }
    }
    let (mut is_reached, mut pending) = (vec![false; slots.len()], vec![0]);
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            pending.extend(graph.children(node));
        }
    }
    let Some(lost) = is_reached.iter().position(|is_reached| !is_reached) else {
        return Ok(graph);
    };
    Err(format!(
        "has no way from node 1, which is what a solution is given, to node {}; add an edge",
        lost + 1
    ))
}
