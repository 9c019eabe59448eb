//! Decodes and encodes trees, linked lists and other nodes, and LeetCode's `NestedInteger`.
//!
//! Every structure of nodes is sent as a *graph*. Its nodes are numbered from 0, and node 0 is the
//! root. For each field, the graph has one list, or *column*, with an item for each node. A link is
//! the number of its target, or -1 for null. For example, the linked list `5 -> 8` has the columns
//! `[5, 8]` and `[1, -1]`.
//!
//! A solution may define `TreeNode` and the other types itself, so this library, the *driver*,
//! cannot refer to those types. Instead, the generated `main` calls [`adopt!`] on each type. That
//! macro implements one of the traits [`SharedNode`], [`BoxedNode`] and [`NestedInteger`].

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use crate::wire::{
    Boolean, Decode, Encode, Graph, Integer, Nested, Reader, Writer, decode, encode,
};
use crate::{Frame, send_and_exit};

const NO_NODE: i64 = -1;

// These are the flags of a graph.
/// The driver must remember this graph's nodes, because a later argument is one of them. That
/// argument is sent as the node's number.
const KEEP_NODES: u8 = 1;
/// The answer must not contain any node of this argument.
const EXPECT_COPY: u8 = 2;
/// The answer must be a node of this argument.
const EXPECT_ORIGINAL: u8 = 4;
/// With either of these flags, the driver *watches* the argument's nodes, which means that it looks
/// for them in the answer. It also copies these flags to the answer.
const WATCH_FLAGS: u8 = EXPECT_COPY | EXPECT_ORIGINAL;
/// The driver sets this flag if the answer's root is a watched node.
const HAS_INPUT_ROOT: u8 = 8;
/// The driver sets this flag if any of the answer's nodes is a watched node.
const HAS_INPUT_NODE: u8 = 16;

type Shared<T> = Rc<RefCell<T>>;

/// A node whose links are `Option<Rc<RefCell<Self>>>`, such as LeetCode's `TreeNode`.
pub trait SharedNode: Sized + 'static {
    const FIELD_COUNT: usize;
    /// Returns a node with default values and no links.
    fn blank() -> Self;
    fn field(&mut self, index: usize) -> &mut dyn Field<Self>;
}

/// A node that owns the next node in a `Box`, such as LeetCode's `ListNode`.
pub trait BoxedNode: Sized {
    fn new(value: i32, next: Option<Box<Self>>) -> Self;
    fn value(&self) -> i32;
    fn next(&self) -> Option<&Self>;
}

/// An integer, or a list whose items are again integers or lists.
pub trait NestedInteger: Sized {
    fn from_int(value: i32) -> Self;
    fn from_list(items: Vec<Self>) -> Self;
    fn content(&self) -> NestedContent<'_, Self>;
}

pub enum NestedContent<'a, T> {
    Int(i32),
    List(&'a [T]),
}

/// Implements one of this module's traits for a type of the solution, as in
/// `adopt!(shared TreeNode, val, left, right)`. The fields must be in the order of their columns.
#[macro_export]
macro_rules! adopt {
    (shared $ty:ty, $($field:ident),*) => {
        impl $crate::nodes::SharedNode for $ty {
            const FIELD_COUNT: usize = [$(stringify!($field)),*].len();
            fn blank() -> Self {
                Self { $($field: Default::default()),* }
            }
            fn field(&mut self, index: usize) -> &mut dyn $crate::nodes::Field<Self> {
                let fields = [$(&mut self.$field as &mut dyn $crate::nodes::Field<Self>),*];
                IntoIterator::into_iter(fields).nth(index).expect("a field")
            }
        }
    };
    (boxed $ty:ty, $value:ident, $next:ident) => {
        impl $crate::nodes::BoxedNode for $ty {
            fn new($value: i32, $next: Option<Box<Self>>) -> Self {
                Self { $value, $next }
            }
            fn value(&self) -> i32 {
                self.$value
            }
            fn next(&self) -> Option<&Self> {
                self.$next.as_deref()
            }
        }
    };
    (nested $ty:ty) => {
        impl $crate::nodes::NestedInteger for $ty {
            fn from_int(value: i32) -> Self {
                Self::Int(value)
            }
            fn from_list(items: Vec<Self>) -> Self {
                Self::List(items)
            }
            fn content(&self) -> $crate::nodes::NestedContent<'_, Self> {
                match self {
                    Self::Int(value) => $crate::nodes::NestedContent::Int(*value),
                    Self::List(items) => $crate::nodes::NestedContent::List(items),
                }
            }
        }
    };
}

/// A field of the node type `T`: a value, a link, or a list of links.
#[diagnostic::on_unimplemented(
    message = "a field of `{T}` has the type `{Self}`, but a value must be `i32` and a link must be `Option<Rc<RefCell<{T}>>>`",
    label = "declare the type as LeetCode does, or remove its declaration"
)]
pub trait Field<T> {
    /// Reads the field. `nodes` are all nodes of the graph, in the order of their numbers.
    fn read(&mut self, reader: &mut Reader, nodes: &[Shared<T>]);
    /// Writes the field. `number_of` returns the number of a link's target.
    fn write(&self, writer: &mut Writer, number_of: &mut dyn FnMut(&Shared<T>) -> usize);
}

impl<T> Field<T> for i32 {
    fn read(&mut self, reader: &mut Reader, _: &[Shared<T>]) {
        *self = decode::<Integer, _>(reader);
    }

    fn write(&self, writer: &mut Writer, _: &mut dyn FnMut(&Shared<T>) -> usize) {
        writer.int((*self).into());
    }
}

impl<T> Field<T> for bool {
    fn read(&mut self, reader: &mut Reader, _: &[Shared<T>]) {
        *self = decode::<Boolean, _>(reader);
    }

    fn write(&self, writer: &mut Writer, _: &mut dyn FnMut(&Shared<T>) -> usize) {
        encode::<Boolean, _>(self, writer);
    }
}

impl<T> Field<T> for Option<Shared<T>> {
    fn read(&mut self, reader: &mut Reader, nodes: &[Shared<T>]) {
        *self = read_link(reader, nodes);
    }

    fn write(&self, writer: &mut Writer, number_of: &mut dyn FnMut(&Shared<T>) -> usize) {
        match self {
            Some(target) => writer.int(number_of(target) as i64),
            None => writer.int(NO_NODE),
        }
    }
}

impl<T> Field<T> for Vec<Option<Shared<T>>> {
    fn read(&mut self, reader: &mut Reader, nodes: &[Shared<T>]) {
        let length = reader.list();
        *self = (0..length).map(|_| read_link(reader, nodes)).collect();
    }

    fn write(&self, writer: &mut Writer, number_of: &mut dyn FnMut(&Shared<T>) -> usize) {
        writer.list(self.len());
        for link in self {
            link.write(writer, number_of);
        }
    }
}

fn read_link<T>(reader: &mut Reader, nodes: &[Shared<T>]) -> Option<Shared<T>> {
    // As a `usize`, `NO_NODE` is out of range, and so gives `None`.
    nodes.get(reader.int() as usize).cloned()
}

thread_local! {
    /// The nodes of the last graph that had the flag `KEEP_NODES`. The references are weak, so that
    /// `Rc::try_unwrap` still works in the solution.
    static KEPT_NODES: RefCell<Vec<Weak<dyn Any>>> = const { RefCell::new(Vec::new()) };
    static WATCHED_NODES: RefCell<Option<WatchedNodes>> = const { RefCell::new(None) };
}

/// The nodes of the current call's arguments that the driver must look for in the answer.
#[derive(Default)]
struct WatchedNodes {
    watch_flags: u8,
    /// The weak reference keeps the node's memory allocated, so no new node can get its address.
    by_address: HashMap<usize, Weak<dyn Any>>,
}

/// Stores an argument's nodes in `WATCHED_NODES` and `KEPT_NODES`, if its flags ask for that.
fn remember_nodes(nodes: Vec<Weak<dyn Any>>, flags: u8) {
    if flags & WATCH_FLAGS != 0 {
        WATCHED_NODES.with_borrow_mut(|watched| {
            let watched = watched.get_or_insert_default();
            watched.watch_flags = flags & WATCH_FLAGS;
            let entries = nodes
                .iter()
                .map(|node| (node.as_ptr().addr(), node.clone()));
            watched.by_address.extend(entries);
        });
    }
    if flags & KEEP_NODES != 0 {
        KEPT_NODES.set(nodes);
    }
}

pub(crate) fn forget_watched_nodes() {
    WATCHED_NODES.take();
}

/// Returns the flags for a graph in an answer. `addresses` are those of its nodes, root first.
fn answer_flags(addresses: &mut dyn Iterator<Item = usize>) -> u8 {
    WATCHED_NODES.with_borrow(|watched| {
        let Some(watched) = watched else {
            return 0;
        };
        for (number, address) in addresses.enumerate() {
            if watched.by_address.contains_key(&address) {
                let root_flag = if number == 0 { HAS_INPUT_ROOT } else { 0 };
                return watched.watch_flags | HAS_INPUT_NODE | root_flag;
            }
        }
        watched.watch_flags
    })
}

#[diagnostic::do_not_recommend]
impl<T: SharedNode, const TYPE_INDEX: u8> Decode<Graph<TYPE_INDEX>> for Option<Shared<T>> {
    fn decode(reader: &mut Reader) -> Self {
        let Some(flags) = reader.graph() else {
            // This argument is one node of an earlier argument.
            let number = reader.int() as usize;
            let node = KEPT_NODES.with_borrow(|kept| kept.get(number)?.upgrade())?;
            return node.downcast().ok();
        };
        // A link can point to any node, so all nodes are created before any field is read. The
        // length of the first column gives their number.
        let node_count = reader.clone().list();
        let nodes: Vec<_> = (0..node_count)
            .map(|_| Rc::new(RefCell::new(T::blank())))
            .collect();
        for field_index in 0..T::FIELD_COUNT {
            reader.list();
            for node in &nodes {
                node.borrow_mut().field(field_index).read(reader, &nodes);
            }
        }
        if flags != 0 {
            let weak_nodes = nodes.iter().map(|node| Rc::downgrade(node) as _).collect();
            remember_nodes(weak_nodes, flags);
        }
        nodes.into_iter().next()
    }
}

#[diagnostic::do_not_recommend]
impl<T: SharedNode, const TYPE_INDEX: u8> Encode<Graph<TYPE_INDEX>> for Option<Shared<T>> {
    /// Visits the nodes breadth first. Writing a link numbers its target and adds it to `nodes`, if
    /// the target is new. A column starts with the number of nodes, which is known only at the end.
    /// So each column is collected in a buffer of its own.
    fn encode(&self, writer: &mut Writer) {
        let mut nodes = Vec::new();
        let mut numbers = HashMap::new();
        if let Some(root) = self {
            nodes.push(root.clone());
            numbers.insert(Rc::as_ptr(root), 0);
        }
        let mut columns: Vec<_> = (0..T::FIELD_COUNT).map(|_| Writer::default()).collect();
        let mut visited_count = 0;
        while let Some(node) = nodes.get(visited_count).cloned() {
            let mut number_of = |target: &Shared<T>| {
                *numbers.entry(Rc::as_ptr(target)).or_insert_with(|| {
                    nodes.push(target.clone());
                    nodes.len() - 1
                })
            };
            let mut node = node.borrow_mut();
            for (field_index, column) in columns.iter_mut().enumerate() {
                node.field(field_index).write(column, &mut number_of);
            }
            visited_count += 1;
        }

        let flags = answer_flags(&mut nodes.iter().map(|node| Rc::as_ptr(node).addr()));
        writer.graph(TYPE_INDEX, flags);
        for column in columns {
            writer.list(nodes.len());
            writer.append(&column);
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: BoxedNode, const TYPE_INDEX: u8> Decode<Graph<TYPE_INDEX>> for Option<Box<T>> {
    fn decode(reader: &mut Reader) -> Self {
        let is_graph_without_flags = reader.graph() == Some(0);
        if !is_graph_without_flags {
            send_and_exit(
                Frame::Raised,
                "this problem needs several references to one node, which Rust's list of `Box`es \
                 does not allow; use another language",
            );
        }
        let values: Vec<i32> = (0..reader.list())
            .map(|_| decode::<Integer, _>(reader))
            .collect();
        // The column of links is skipped, because each node can only link to the node after it.
        for _ in 0..reader.list() {
            reader.int();
        }
        let mut head = None;
        for value in values.into_iter().rev() {
            head = Some(Box::new(T::new(value, head)));
        }
        head
    }
}

#[diagnostic::do_not_recommend]
impl<T: BoxedNode, const TYPE_INDEX: u8> Encode<Graph<TYPE_INDEX>> for Option<Box<T>> {
    fn encode(&self, writer: &mut Writer) {
        let nodes = std::iter::successors(self.as_deref(), |node| node.next());
        let node_count = nodes.clone().count();
        writer.graph(TYPE_INDEX, 0);
        writer.list(node_count);
        for node in nodes {
            writer.int(node.value().into());
        }
        // Each node links to the node after it, and the last node links to null.
        writer.list(node_count);
        for next_number in 1..node_count {
            writer.int(next_number as i64);
        }
        if node_count > 0 {
            writer.int(NO_NODE);
        }
    }
}

impl<T: NestedInteger> Decode<Nested> for T {
    fn decode(reader: &mut Reader) -> Self {
        if reader.is_list_next() {
            T::from_list((0..reader.list()).map(|_| Self::decode(reader)).collect())
        } else {
            T::from_int(decode::<Integer, _>(reader))
        }
    }
}

impl<T: NestedInteger> Encode<Nested> for T {
    fn encode(&self, writer: &mut Writer) {
        match self.content() {
            NestedContent::Int(value) => writer.int(value.into()),
            NestedContent::List(items) => {
                writer.list(items.len());
                for item in items {
                    Encode::<Nested>::encode(item, writer);
                }
            }
        }
    }
}
