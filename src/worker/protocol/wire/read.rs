//! Decodes the values in a solution's answer. The [parent module](super) describes the format.
//!
//! A solution can write anything to the pipe that these bytes come from. So every length and every
//! node number is checked, and each method returns `None` if the bytes are malformed.

use std::slice;

use super::{NO_NODE, graph_flag, tag};
use crate::model::{Graph, NODE_TYPES, NodeType, Value};

/// How deep values may be nested. This is more than the depth of any value that a case can expect,
/// because the protocol may put up to two more lists around an answer.
const MAX_DEPTH: usize = 256;

/// Reads values from the start of a slice of bytes.
///
/// A *graph* is the encoding of a tree, a linked list or any other structure of nodes.
pub struct WireReader<'a> {
    unread: &'a [u8],
    has_read_graph: bool,
}

impl<'a> WireReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            unread: bytes,
            has_read_graph: false,
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.unread.is_empty()
    }

    /// Returns whether any value so far was a graph. The values themselves do not show that,
    /// because a graph is returned as a plain list, in the form that a case uses.
    pub fn has_read_graph(&self) -> bool {
        self.has_read_graph
    }

    pub fn read_byte(&mut self) -> Option<u8> {
        self.unread.split_off_first().copied()
    }

    pub fn read_array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.unread.split_off(..N)?.try_into().ok()
    }

    pub fn read_value(&mut self) -> Option<Value> {
        self.read_nested_value(0)
    }

    /// Reads a value that is inside `depth` lists or graphs.
    fn read_nested_value(&mut self, depth: usize) -> Option<Value> {
        let value = match self.read_byte()? {
            tag::NULL => Value::Null,
            tag::FALSE => Value::Bool(false),
            tag::TRUE => Value::Bool(true),
            tag::INT => Value::Int(i64::from_le_bytes(self.read_array()?)),
            tag::FLOAT => Value::Float(f64::from_le_bytes(self.read_array()?)),
            tag::TEXT => Value::from_bytes(self.read_text()?.to_vec()),
            tag::FOREIGN => Value::unrepresentable(String::from_utf8_lossy(self.read_text()?)),
            tag::LIST if depth < MAX_DEPTH => {
                let length = self.read_length()?;
                let mut items = Vec::with_capacity(length);
                for _ in 0..length {
                    items.push(self.read_nested_value(depth + 1)?);
                }
                Value::List(items)
            }
            tag::GRAPH if depth < MAX_DEPTH => {
                self.has_read_graph = true;
                let [type_index, flags] = self.read_array()?;
                let node_type = NODE_TYPES.get(usize::from(type_index))?;
                let graph = self.read_graph(node_type, depth + 1)?;
                graph_to_answer(&graph, flags)
            }
            _ => return None,
        };
        Some(value)
    }

    /// Reads the length of a list or a text.
    fn read_length(&mut self) -> Option<usize> {
        let length = u32::from_le_bytes(self.read_array()?) as usize;
        // Each item takes at least one byte. Without this check, a false length could make us
        // allocate a huge list.
        if length > self.unread.len() {
            return None;
        }
        Some(length)
    }

    fn read_text(&mut self) -> Option<&'a [u8]> {
        let length = self.read_length()?;
        self.unread.split_off(..length)
    }

    fn read_graph(&mut self, node_type: &'static NodeType, depth: usize) -> Option<Graph> {
        let values = self.read_node_values(node_type, depth)?;
        let node_count = values.len();
        let mut graph = Graph::unlinked(node_type, values);
        // For each link field, such as `left`, one list follows. It has an item for each node: the
        // number of the node that the field points to, or a list of such numbers.
        for link_index in 0..node_type.links.len() {
            let fields = self.read_nested_value(depth)?;
            for (node, field) in fields.items().iter().enumerate().take(node_count) {
                let targets = match field {
                    Value::List(targets) => targets,
                    single_target => slice::from_ref(single_target),
                };
                for target in targets {
                    match *target {
                        Value::Int(NO_NODE) => {}
                        Value::Int(number) if (0..node_count as i64).contains(&number) => {
                            graph.link(node, link_index, number as usize);
                        }
                        _ => return None,
                    }
                }
            }
        }
        Some(graph)
    }

    /// Reads a graph's value fields, and returns one value for each node.
    fn read_node_values(&mut self, node_type: &NodeType, depth: usize) -> Option<Vec<Value>> {
        let Value::List(first_fields) = self.read_nested_value(depth)? else {
            return None;
        };
        if !node_type.has_boolean_values() {
            return Some(first_fields);
        }
        // These nodes have two boolean fields. A case writes each as 0 or 1, and in reverse order.
        // So a quad tree's `val = true, isLeaf = false` becomes `[0, 1]`.
        let second_fields = self.read_nested_value(depth)?.into_items();
        let values = first_fields
            .into_iter()
            .zip(second_fields)
            .map(|(first, second)| Value::List(vec![bool_to_int(second), bool_to_int(first)]))
            .collect();
        Some(values)
    }
}

/// Turns a boolean into 0 or 1. Other values stay as they are, because a Python solution may
/// already have stored a number in a boolean field.
fn bool_to_int(value: Value) -> Value {
    match value {
        Value::Bool(boolean) => Value::Int(boolean.into()),
        other => other,
    }
}

/// Converts a returned graph to the form in which a case writes its expected answer.
///
/// If the solution returned input nodes where it should have copied them, or the other way round,
/// the result is an *unrepresentable* value: a description that equals no expected answer.
fn graph_to_answer(graph: &Graph, flags: u8) -> Value {
    let Some(root) = graph.values.first() else {
        // The graph is empty, so there is no node to check.
        return graph.to_value();
    };
    let has_flag = |flag: u8| flags & flag != 0;
    if has_flag(graph_flag::EXPECT_COPY) && has_flag(graph_flag::HAS_INPUT_NODE) {
        return Value::unrepresentable(format!(
            "{} that reuses a node of the input, so it is not a copy",
            graph.ty.noun
        ));
    }
    if !has_flag(graph_flag::EXPECT_ORIGINAL) {
        return graph.to_value();
    }
    if has_flag(graph_flag::HAS_INPUT_ROOT) {
        // The answer is this one node, and its links do not count.
        Value::List(vec![root.clone()])
    } else {
        Value::unrepresentable(format!(
            "a new node with the value {root}, instead of a node of the input"
        ))
    }
}
