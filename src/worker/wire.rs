//! Values as they travel to a driver and back. Every node type travels as one kind of graph.

use crate::model::{Function, Graph, NODE_TYPES, NodeType, Origin, Signature, Type, Value};
use crate::problem::Interface;

const NULL: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const INT: u8 = 3;
const FLOAT: u8 = 4;
const TEXT: u8 = 5;
const LIST: u8 = 6;
const FOREIGN: u8 = 7;
const GRAPH: u8 = 8;
const NO_NODE: i64 = -1;
/// A graph's marks: later arguments name its nodes.
const KEPT: u8 = 1;
/// The driver is to know these nodes again in the answer, whose graphs then carry the mark back.
const COPY: u8 = 2;
const ORIGINAL: u8 = 4;
/// In such an answer.
const HAS_KNOWN_ROOT: u8 = 8;
const HAS_KNOWN_NODE: u8 = 16;
/// Room for an expected value at the deepest, within a pair, within a class's results.
const MAX_DEPTH: usize = 256;

pub fn put_input(bytes: &mut Vec<u8>, interface: &Interface, input: &[Value]) {
    match &interface.signature {
        Signature::Function(function) => put_arguments(bytes, function, input),
        Signature::Class(class) => {
            put_head(bytes, LIST, 2);
            put_list(bytes, input[0].items());
            put_head(bytes, LIST, input[1].items().len());
            class
                .calls(input)
                .for_each(|(function, arguments)| put_arguments(bytes, function, arguments));
        }
    }
}

/// A node that is named by its value travels as its position in its graph, which the driver is told to keep.
fn put_arguments(bytes: &mut Vec<u8>, function: &Function, arguments: &[Value]) {
    let owner = |index| {
        function
            .owner_of_node(index)
            .filter(|_| matches!(arguments[index], Value::Int(_)))
    };
    let watch = match function.origin {
        Origin::Anywhere => 0,
        Origin::Copy => COPY,
        Origin::Original => ORIGINAL,
    };
    put_head(bytes, LIST, arguments.len());
    for (index, (param, argument)) in function.params.iter().zip(arguments).enumerate() {
        if let Some(owner) = owner(index) {
            let mut nodes = arguments[owner]
                .items()
                .iter()
                .filter(|slot| **slot != Value::Null);
            put(
                bytes,
                &Value::Int(
                    nodes
                        .position(|node| node == argument)
                        .map_or(NO_NODE, |at| at as i64),
                ),
            );
        } else {
            let is_kept = (index..arguments.len()).any(|later| owner(later) == Some(index));
            put_as(
                bytes,
                &param.ty,
                argument,
                watch | if is_kept { KEPT } else { 0 },
            );
        }
    }
}

fn put_as(bytes: &mut Vec<u8>, ty: &Type, value: &Value, marks: u8) {
    match ty {
        Type::Node(node) => {
            let graph = Graph::read(node, value.items());
            put_graph(
                bytes,
                &graph.unwrap_or_else(|_| Graph::unlinked(node, Vec::new())),
                marks,
            );
        }
        Type::List(element) if matches!(ty.innermost(), Type::Node(_)) => {
            put_head(bytes, LIST, value.items().len());
            value
                .items()
                .iter()
                .for_each(|item| put_as(bytes, element, item, marks));
        }
        _ => put(bytes, value),
    }
}

/// A list for each field, with an item for each node.
fn put_graph(bytes: &mut Vec<u8>, graph: &Graph, marks: u8) {
    bytes.extend([GRAPH, graph.ty.row() as u8, marks]);
    if graph.ty.has_flags() {
        // A case writes the last field first.
        for field in (0..graph.ty.values().len()).rev() {
            let flag = |node: &Value| Value::Bool(node.items()[field] == Value::Int(1));
            put_list(bytes, &Vec::from_iter(graph.values.iter().map(flag)));
        }
    } else {
        put_list(bytes, &graph.values);
    }
    for (link, field) in graph.ty.links.iter().enumerate() {
        put_head(bytes, LIST, graph.values.len());
        for node in 0..graph.values.len() {
            let mut targets = graph
                .targets(node, link)
                .iter()
                .map(|&target| Value::Int(target.into()));
            match field.is_list() {
                true => put(bytes, &Value::List(targets.collect())),
                false => put(bytes, &targets.next().unwrap_or(Value::Int(NO_NODE))),
            }
        }
    }
}

fn put_head(bytes: &mut Vec<u8>, tag: u8, length: usize) {
    bytes.push(tag);
    bytes.extend_from_slice(&(length as u32).to_le_bytes());
}

pub fn put_list(bytes: &mut Vec<u8>, items: &[Value]) {
    put_head(bytes, LIST, items.len());
    items.iter().for_each(|item| put(bytes, item));
}

#[inline]
fn put(bytes: &mut Vec<u8>, value: &Value) {
    let mut word = |tag, word: [u8; 8]| {
        let mut tagged = [tag; 9];
        tagged[1..].copy_from_slice(&word);
        bytes.extend_from_slice(&tagged);
    };
    match value {
        Value::Int(number) => word(INT, number.to_le_bytes()),
        Value::Float(number) => word(FLOAT, number.to_le_bytes()),
        Value::Null | Value::Foreign(_) => bytes.push(NULL),
        Value::Bool(flag) => bytes.push(if *flag { TRUE } else { FALSE }),
        Value::List(items) => put_list(bytes, items),
        Value::Text(_) | Value::Bytes(_) => {
            put_head(bytes, TEXT, value.as_bytes().len());
            bytes.extend_from_slice(value.as_bytes());
        }
    }
}

fn answer_of(graph: &Graph, marks: u8) -> Value {
    let has = |mark| marks & mark != 0;
    match graph.values.first() {
        Some(_) if has(COPY) && has(HAS_KNOWN_NODE) => Value::foreign(format!(
            "{} with a node of the input in it, and not a copy",
            graph.ty.noun
        )),
        Some(root) if has(ORIGINAL) && !has(HAS_KNOWN_ROOT) => Value::foreign(format!(
            "a new node with the value {root}, and not one of the input"
        )),
        Some(root) if has(ORIGINAL) => Value::List(vec![root.clone()]),
        _ => graph.written(),
    }
}

/// Marks the numbers in an answer that should have been nodes, since a case writes both alike.
pub fn answer_without_nodes(wanted: &NodeType, answer: Value) -> Value {
    fn has_number(value: &Value) -> bool {
        matches!(value, Value::Int(_)) || value.items().iter().any(has_number)
    }
    if !has_number(&answer) {
        return answer;
    }
    let kind = if matches!(answer, Value::Int(_)) {
        "number"
    } else {
        "list"
    };
    Value::foreign(format!(
        "the plain {kind} {}, and not {}",
        answer.brief(60),
        wanted.noun
    ))
}

/// A solution can write anything, so this trusts nothing.
pub struct Reader<'a> {
    pub bytes: &'a [u8],
    /// A graph becomes a plain list when it is read, so only this tells the two apart.
    pub has_read_graph: bool,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            has_read_graph: false,
        }
    }

    pub fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes.split_off(..N)?.try_into().ok()
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.bytes.split_off_first().copied()
    }

    /// Each unit of a length takes at least a byte, which bounds what a lie can allocate.
    fn length(&mut self) -> Option<usize> {
        Some(u32::from_le_bytes(self.take()?) as usize).filter(|&length| length <= self.bytes.len())
    }

    fn text(&mut self) -> Option<Value> {
        let length = self.length()?;
        Some(Value::from_bytes(self.bytes.split_off(..length)?.to_vec()))
    }

    pub fn value(&mut self, depth: usize) -> Option<Value> {
        Some(match self.byte()? {
            NULL => Value::Null,
            FALSE => Value::Bool(false),
            TRUE => Value::Bool(true),
            INT => Value::Int(i64::from_le_bytes(self.take()?)),
            FLOAT => Value::Float(f64::from_le_bytes(self.take()?)),
            TEXT => self.text()?,
            FOREIGN => Value::foreign(String::from_utf8_lossy(self.text()?.as_bytes())),
            LIST if depth < MAX_DEPTH => {
                let length = self.length()?;
                let mut items = Vec::with_capacity(length);
                for _ in 0..length {
                    items.push(self.value(depth + 1)?);
                }
                Value::List(items)
            }
            GRAPH if depth < MAX_DEPTH => {
                self.has_read_graph = true;
                let [row, marks] = self.take()?;
                answer_of(
                    &self.graph(NODE_TYPES.get(usize::from(row))?, depth + 1)?,
                    marks,
                )
            }
            _ => return None,
        })
    }

    fn graph(&mut self, ty: &'static NodeType, depth: usize) -> Option<Graph> {
        let Value::List(mut values) = self.value(depth)? else {
            return None;
        };
        if ty.has_flags() {
            // Python may hold a flag as a number.
            let bit = |flag| {
                if let Value::Bool(flag) = flag {
                    Value::Int(flag.into())
                } else {
                    flag
                }
            };
            let flags = self.value(depth)?.into_items().into_iter().zip(values);
            values = flags
                .map(|(second, first)| Value::List(vec![bit(second), bit(first)]))
                .collect();
        }
        let (nodes, mut graph) = (values.len(), Graph::unlinked(ty, values));
        for link in 0..graph.ty.links.len() {
            for (node, field) in self.value(depth)?.items().iter().enumerate().take(nodes) {
                let targets = if let Value::List(targets) = field {
                    targets
                } else {
                    std::slice::from_ref(field)
                };
                for target in targets {
                    match *target {
                        Value::Int(NO_NODE) => {}
                        Value::Int(target @ 0..) if target < nodes as i64 => {
                            graph.link(node, link, target as usize)
                        }
                        _ => return None,
                    }
                }
            }
        }
        Some(graph)
    }
}
