//! Encodes the arguments of a call as bytes. The [parent module](super) describes the format.
//!
//! A tree, a linked list or any other structure of nodes is sent as a *graph*, whose nodes are
//! numbered from 0.

use super::{NO_NODE, graph_flag, tag};
use crate::model::{ClassInput, Function, Graph, NodeOrigin, Signature, Type, Value};
use crate::problem::Interface;

/// Appends the list of arguments for one call of a function or a class.
pub fn write_input(bytes: &mut Vec<u8>, interface: &Interface, input: &[Value]) {
    match &interface.signature {
        Signature::Function(function) => write_arguments(bytes, function, input),
        Signature::Class(class) => {
            // The list has two items: the operations, and the arguments of each operation.
            let class_input = ClassInput::new(input);
            write_header(bytes, tag::LIST, 2);
            write_list(bytes, class_input.operations);
            write_header(bytes, tag::LIST, class_input.arguments.len());
            for (method, arguments) in class.calls(input) {
                write_arguments(bytes, method, arguments);
            }
        }
    }
}

fn write_arguments(bytes: &mut Vec<u8>, function: &Function, arguments: &[Value]) {
    // This flag says whether the answer must be a copy of the input's nodes, or one of those nodes.
    let origin_flag = match function.node_origin {
        NodeOrigin::Anywhere => 0,
        NodeOrigin::Copy => graph_flag::EXPECT_COPY,
        NodeOrigin::Original => graph_flag::EXPECT_ORIGINAL,
    };
    write_header(bytes, tag::LIST, arguments.len());
    for (index, (param, argument)) in function.params.iter().zip(arguments).enumerate() {
        if let Some(graph_index) = referenced_graph(function, arguments, index) {
            let number = node_number(&arguments[graph_index], argument);
            write_value(bytes, &Value::Int(number));
            continue;
        }
        let is_referenced_later = (index..arguments.len())
            .any(|later| referenced_graph(function, arguments, later) == Some(index));
        let mut flags = origin_flag;
        if is_referenced_later {
            flags |= graph_flag::KEEP_NODES;
        }
        write_typed_value(bytes, &param.ty, argument, flags);
    }
}

/// If the argument at `index` is the value of one node of an earlier argument, returns the index of
/// that earlier argument. For `p` in `root = [3,5,1], p = 5`, that is the index of `root`.
fn referenced_graph(function: &Function, arguments: &[Value], index: usize) -> Option<usize> {
    match arguments[index] {
        Value::Int(_) => function.owner_of_node(index),
        _ => None,
    }
}

/// Returns the number of the first node with this value, or [`NO_NODE`]. `graph` is a list as a
/// case writes it, in which a null is a gap and not a node.
fn node_number(graph: &Value, node_value: &Value) -> i64 {
    let mut nodes = graph.items().iter().filter(|item| **item != Value::Null);
    match nodes.position(|node| node == node_value) {
        Some(number) => number as i64,
        None => NO_NODE,
    }
}

/// Appends a value. A case writes nodes as plain lists, so only `ty` shows where the graphs are.
fn write_typed_value(bytes: &mut Vec<u8>, ty: &Type, value: &Value, graph_flags: u8) {
    match ty {
        Type::Node(node_type) => {
            // A list that does not describe a valid graph is sent as an empty graph.
            let graph = Graph::from_slots(node_type, value.items())
                .unwrap_or_else(|_| Graph::unlinked(node_type, Vec::new()));
            write_graph(bytes, &graph, graph_flags);
        }
        Type::List(item_type) if matches!(ty.innermost(), Type::Node(_)) => {
            write_header(bytes, tag::LIST, value.items().len());
            for item in value.items() {
                write_typed_value(bytes, item_type, item, graph_flags);
            }
        }
        _ => write_value(bytes, value),
    }
}

fn write_graph(bytes: &mut Vec<u8>, graph: &Graph, flags: u8) {
    bytes.extend([tag::GRAPH, graph.ty.index() as u8, flags]);
    if graph.ty.has_boolean_values() {
        write_boolean_fields(bytes, graph);
    } else {
        write_list(bytes, &graph.values);
    }

    let node_count = graph.values.len();
    // Each link field, such as `left`, becomes one list that says where each node points to.
    for (link_index, link) in graph.ty.links.iter().enumerate() {
        write_header(bytes, tag::LIST, node_count);
        for node in 0..node_count {
            let targets = graph.targets(node, link_index);
            if link.is_list() {
                write_header(bytes, tag::LIST, targets.len());
                for &target in targets {
                    write_value(bytes, &Value::Int(target.into()));
                }
            } else if let Some(&target) = targets.first() {
                write_value(bytes, &Value::Int(target.into()));
            } else {
                write_value(bytes, &Value::Int(NO_NODE));
            }
        }
    }
}

/// Appends one list for each value field of a node type whose values are booleans, such as a quad
/// tree. A case writes such a node as a list of 0s and 1s, with the last field first.
fn write_boolean_fields(bytes: &mut Vec<u8>, graph: &Graph) {
    for field in (0..graph.ty.value_fields().len()).rev() {
        write_header(bytes, tag::LIST, graph.values.len());
        for node in &graph.values {
            let is_set = node.items()[field] == Value::Int(1);
            write_value(bytes, &Value::Bool(is_set));
        }
    }
}

/// Appends a list of values that contain no nodes.
pub fn write_list(bytes: &mut Vec<u8>, items: &[Value]) {
    write_header(bytes, tag::LIST, items.len());
    for item in items {
        write_value(bytes, item);
    }
}

#[inline]
fn write_value(bytes: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Int(number) => write_number(bytes, tag::INT, number.to_le_bytes()),
        Value::Float(number) => write_number(bytes, tag::FLOAT, number.to_le_bytes()),
        Value::Null | Value::Unrepresentable(_) => bytes.push(tag::NULL),
        Value::Bool(false) => bytes.push(tag::FALSE),
        Value::Bool(true) => bytes.push(tag::TRUE),
        Value::List(items) => write_list(bytes, items),
        Value::Text(_) | Value::Bytes(_) => {
            write_header(bytes, tag::TEXT, value.as_bytes().len());
            bytes.extend_from_slice(value.as_bytes());
        }
    }
}

/// Appends the tag and the number in one step, because this runs for every number of an input.
#[inline]
fn write_number(bytes: &mut Vec<u8>, tag: u8, number: [u8; 8]) {
    let mut tagged = [tag; 9];
    tagged[1..].copy_from_slice(&number);
    bytes.extend_from_slice(&tagged);
}

/// Appends the tag and the length with which a list or a text starts.
fn write_header(bytes: &mut Vec<u8>, tag: u8, length: usize) {
    bytes.push(tag);
    bytes.extend_from_slice(&(length as u32).to_le_bytes());
}
