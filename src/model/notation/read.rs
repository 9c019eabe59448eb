//! Builds a [`Graph`] from the list that a case writes. Each item of that list is a *slot*.
//!
//! A *cross link* is a link that can point to any node, such as `random`. See [`Notation`] for what the
//! slots mean.

use super::END_OF_LEVEL;
use crate::model::{Graph, NodeType, Notation, Type, Value};

/// The error says what is wrong and what to do. The caller puts the value's name in front of it.
type ReadResult = Result<Graph, String>;

impl Graph {
    /// Reads `slots` in the notation of the node type `ty`.
    pub fn from_slots(ty: &'static NodeType, slots: &[Value]) -> ReadResult {
        if slots.is_empty() {
            return Ok(Self::unlinked(ty, Vec::new()));
        }
        let has_level_ends = ty.notation == Notation::Levels && slots.iter().any(is_end_of_level);
        for (index, slot) in slots.iter().enumerate() {
            if !is_valid_slot(ty, slot, slots.len(), has_level_ends) {
                let valid_slot = describe_valid_slot(ty.notation, slots.len());
                let slot = slot.excerpt(40);
                return Err(format!("has {slot} at index {index}; make it {valid_slot}"));
            }
        }
        match ty.notation {
            Notation::Levels if has_level_ends => Ok(read_levels(ty, slots)),
            Notation::LevelOrder | Notation::Levels | Notation::Quadrants => {
                read_level_order(ty, slots)
            }
            Notation::Pairs => Ok(read_pairs(ty, slots)),
            Notation::Multilevel => read_multilevel(ty, slots),
            Notation::Adjacency => read_adjacency(ty, slots),
            Notation::Ring => {
                let mut ring = read_level_order(ty, slots)?;
                // The last node points back to the head, which is node 0.
                ring.attach(slots.len() - 1, ty.forward_links().start, 0);
                Ok(ring)
            }
        }
    }
}

fn is_end_of_level(slot: &Value) -> bool {
    slot.as_str() == END_OF_LEVEL
}

/// Checks one slot on its own. The functions that read each notation rely on this check.
fn is_valid_slot(ty: &NodeType, slot: &Value, slot_count: usize, has_level_ends: bool) -> bool {
    let is_integer = |value: &Value| Type::Integer.accepts(value);
    let is_node_number = |value: &Value, first_number: i64| match value {
        Value::Int(number) => (first_number..first_number + slot_count as i64).contains(number),
        _ => false,
    };
    match ty.notation {
        Notation::Adjacency => match slot {
            Value::List(neighbours) => neighbours.iter().all(|node| is_node_number(node, 1)),
            _ => false,
        },
        Notation::Pairs => match slot.items() {
            [val, target] => {
                is_integer(val) && (*target == Value::Null || is_node_number(target, 0))
            }
            _ => false,
        },
        Notation::Quadrants => {
            *slot == Value::Null || matches!(slot.items(), [Value::Int(0 | 1), Value::Int(0 | 1)])
        }
        _ if has_level_ends => is_integer(slot) || is_end_of_level(slot),
        _ if *slot == Value::Null => !ty.is_plain_linked_list(),
        _ => is_integer(slot),
    }
}

fn describe_valid_slot(notation: Notation, node_count: usize) -> String {
    match notation {
        Notation::Adjacency => format!("a list of neighbours, from 1 to {node_count}"),
        Notation::Pairs => format!("[value, position], with a position below {node_count} or null"),
        Notation::Quadrants => "[isLeaf, val], each 0 or 1".to_owned(),
        _ => "an integer".to_owned(),
    }
}

fn no_parent_error(index: usize, remedy: &str) -> String {
    format!("has nodes with no parent, from index {index}; {remedy}")
}

fn read_level_order(ty: &'static NodeType, slots: &[Value]) -> ReadResult {
    let remedy = "list the tree level by level, and do not list children for a null";
    Graph::from_level_order(ty, slots).map_err(|index| no_parent_error(index, remedy))
}

/// Creates a node for each slot that is a number, with no links yet.
fn unlinked_numbers(ty: &'static NodeType, slots: &[Value]) -> Graph {
    let numbers = slots.iter().filter(|slot| matches!(slot, Value::Int(_)));
    Graph::unlinked(ty, numbers.cloned().collect())
}

/// Reads a tree such as `[1,"#",2,3,"#"]`. This notation does not say which node is whose child. So the
/// first node of each level becomes the child of the first node above it, and the cross links reach all
/// the others.
fn read_levels(ty: &'static NodeType, slots: &[Value]) -> Graph {
    let mut tree = unlinked_numbers(ty, slots);
    let mut first = 0;
    let mut first_above = None;
    for level in slots.split(is_end_of_level) {
        if level.is_empty() {
            continue;
        }
        if let Some(parent) = first_above {
            tree.attach(parent, ty.forward_links().start, first);
        }
        for node in first + 1..first + level.len() {
            tree.link(node - 1, ty.cross_link(), node);
        }
        first_above = Some(first);
        first += level.len();
    }
    tree
}

/// Reads a list such as `[[7,null],[13,0]]`. Each pair is a value, and the position that the cross link
/// points to.
fn read_pairs(ty: &'static NodeType, slots: &[Value]) -> Graph {
    let values = slots.iter().map(|pair| pair.items()[0].clone()).collect();
    let mut list = Graph::unlinked(ty, values);
    for node in 1..slots.len() {
        list.attach(node - 1, ty.forward_links().start, node);
    }
    for (node, pair) in slots.iter().enumerate() {
        if let Value::Int(target) = pair.items()[1] {
            list.link(node, ty.cross_link(), target as usize);
        }
    }
    list
}

/// Reads a list with child lists. In `[1,2,3,null,null,7]`, the two nulls say that 7 is the child of
/// the second node.
fn read_multilevel(ty: &'static NodeType, slots: &[Value]) -> ReadResult {
    let mut list = unlinked_numbers(ty, slots);
    // These are the nodes of the level that is being read.
    let mut level = 0..0;
    let mut nulls_since_last_node = 0;
    for (index, slot) in slots.iter().enumerate() {
        if *slot == Value::Null {
            nulls_since_last_node += 1;
            continue;
        }
        if nulls_since_last_node > level.len() {
            let remedy =
                "before a child list, put one null, and one more for each node before its parent";
            return Err(no_parent_error(index, remedy));
        }
        let node = level.end;
        if nulls_since_last_node > 0 {
            let parent = level.start + nulls_since_last_node - 1;
            list.link(parent, ty.cross_link(), node);
            level.start = node;
        } else if node > 0 {
            list.attach(node - 1, ty.forward_links().start, node);
        }
        level.end = node + 1;
        nulls_since_last_node = 0;
    }
    Ok(list)
}

/// Reads a graph such as `[[2],[1]]`, which lists the neighbours of node 1, of node 2, and so on.
fn read_adjacency(ty: &'static NodeType, slots: &[Value]) -> ReadResult {
    let values = (1..=slots.len() as i64).map(Value::Int).collect();
    let mut graph = Graph::unlinked(ty, values);
    for (node, neighbours) in slots.iter().enumerate() {
        for neighbour in neighbours.items() {
            if let Value::Int(number) = *neighbour {
                graph.link(node, ty.forward_links().start, number as usize - 1);
            }
        }
    }
    match find_unreachable_node(&graph) {
        None => Ok(graph),
        Some(node) => Err(format!(
            "has no path from node 1 to node {}, and a solution is given only node 1; add an edge",
            node + 1
        )),
    }
}

fn find_unreachable_node(graph: &Graph) -> Option<usize> {
    let mut is_reached = vec![false; graph.values.len()];
    let mut pending = vec![0];
    while let Some(node) = pending.pop() {
        if !is_reached[node] {
            is_reached[node] = true;
            pending.extend(graph.children(node));
        }
    }
    is_reached.iter().position(|is_reached| !is_reached)
}
