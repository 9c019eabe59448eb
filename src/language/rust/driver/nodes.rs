//! Graphs of nodes, and nested lists, for whichever types of those names the solution sees.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use crate::wire::{
    Boolean, Decode, Encode, Graph, Integer, Nested, Reader, Writer, decode, encode,
};
use crate::{Frame, give_up};

const NO_NODE: i64 = -1;
/// A graph's marks.
const KEPT: u8 = 1;
const WATCHED: u8 = 6;
const HAS_KNOWN_ROOT: u8 = 8;
const HAS_KNOWN_NODE: u8 = 16;

type Shared<T> = Rc<RefCell<T>>;

/// A node that others may share.
pub trait Node: Sized + 'static {
    const FIELDS: usize;
    fn blank() -> Self;
    fn field(&mut self, index: usize) -> &mut dyn Field<Self>;
}

/// A node that owns the next.
pub trait Chain: Sized {
    fn new(value: i32, next: Option<Box<Self>>) -> Self;
    fn parts(&self) -> (i32, Option<&Self>);
}

pub trait NestedInteger: Sized {
    fn new(content: Result<i32, Vec<Self>>) -> Self;
    fn parts(&self) -> Result<i32, &Vec<Self>>;
}

#[macro_export]
macro_rules! adopt {
    (shared $ty:ty, $($field:ident),*) => {
        impl $crate::nodes::Node for $ty {
            const FIELDS: usize = [$(stringify!($field)),*].len();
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
        impl $crate::nodes::Chain for $ty {
            fn new($value: i32, $next: Option<Box<Self>>) -> Self {
                Self { $value, $next }
            }
            fn parts(&self) -> (i32, Option<&Self>) {
                (self.$value, self.$next.as_deref())
            }
        }
    };
    (nested $ty:ty) => {
        impl $crate::nodes::NestedInteger for $ty {
            fn new(content: Result<i32, Vec<Self>>) -> Self {
                content.map_or_else(Self::List, Self::Int)
            }
            fn parts(&self) -> Result<i32, &Vec<Self>> {
                match self {
                    Self::Int(value) => Ok(*value),
                    Self::List(items) => Err(items),
                }
            }
        }
    };
}

/// A value, a link or a list of links. On the wire a link is its target's position.
#[diagnostic::on_unimplemented(
    message = "a field of `{T}` is `{Self}`, where a value must be `i32` and a link `Option<Rc<RefCell<{T}>>>`",
    label = "declare the type as LeetCode does, or leave it out"
)]
pub trait Field<T> {
    fn read(&mut self, reader: &mut Reader, nodes: &[Shared<T>]);
    fn write(&self, writer: &mut Writer, position_of: &mut dyn FnMut(&Shared<T>) -> usize);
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
        *self = nodes.get(reader.int() as usize).cloned();
    }

    fn write(&self, writer: &mut Writer, position_of: &mut dyn FnMut(&Shared<T>) -> usize) {
        writer.int(
            self.as_ref()
                .map_or(NO_NODE, |node| position_of(node) as i64),
        );
    }
}

impl<T> Field<T> for Vec<Option<Shared<T>>> {
    fn read(&mut self, reader: &mut Reader, nodes: &[Shared<T>]) {
        *self = (0..reader.list())
            .map(|_| nodes.get(reader.int() as usize).cloned())
            .collect();
    }

    fn write(&self, writer: &mut Writer, position_of: &mut dyn FnMut(&Shared<T>) -> usize) {
        writer.list(self.len());
        self.iter().for_each(|link| link.write(writer, position_of));
    }
}

thread_local! {
    /// The nodes that later arguments name. Weak, so that `Rc::try_unwrap` still works.
    static NAMED: RefCell<Vec<Weak<dyn Any>>> = const { RefCell::new(Vec::new()) };
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

/// The nodes of a call's arguments, where it matters whether the answer has them.
#[derive(Default)]
struct Watch {
    marks: u8,
    /// By address, which is not used again while it is held here.
    nodes: HashMap<usize, Weak<dyn Any>>,
}

/// Keeps a graph's nodes for later arguments, and to be known again in the answer, as its marks ask.
fn remember(nodes: Vec<Weak<dyn Any>>, marks: u8) {
    if marks & WATCHED != 0 {
        WATCH.with_borrow_mut(|watch| {
            let watch = watch.get_or_insert_default();
            watch.marks = marks & WATCHED;
            watch.nodes.extend(
                nodes
                    .iter()
                    .map(|node| (node.as_ptr().addr(), node.clone())),
            );
        });
    }
    if marks & KEPT != 0 {
        NAMED.set(nodes);
    }
}

pub(crate) fn forget_watched() {
    WATCH.take();
}

fn marks_of(addresses: &mut dyn Iterator<Item = usize>) -> u8 {
    WATCH.with_borrow(|watch| {
        let Some(Watch { marks, nodes }) = watch else {
            return 0;
        };
        match addresses
            .enumerate()
            .find(|(_, address)| nodes.contains_key(address))
        {
            Some((0, _)) => marks | HAS_KNOWN_NODE | HAS_KNOWN_ROOT,
            Some(_) => marks | HAS_KNOWN_NODE,
            None => *marks,
        }
    })
}

#[diagnostic::do_not_recommend]
impl<T: Node, const ROW: u8> Decode<Graph<ROW>> for Option<Shared<T>> {
    fn decode(reader: &mut Reader) -> Self {
        let Some(marks) = reader.graph() else {
            let position = reader.int() as usize;
            return NAMED.with_borrow(|named| named.get(position)?.upgrade()?.downcast().ok());
        };
        let nodes: Vec<_> = (0..reader.clone().list())
            .map(|_| Rc::new(RefCell::new(T::blank())))
            .collect();
        for field in 0..T::FIELDS {
            reader.list();
            nodes
                .iter()
                .for_each(|node| node.borrow_mut().field(field).read(reader, &nodes));
        }
        if marks != 0 {
            remember(
                nodes.iter().map(|node| Rc::downgrade(node) as _).collect(),
                marks,
            );
        }
        nodes.into_iter().next()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Node, const ROW: u8> Encode<Graph<ROW>> for Option<Shared<T>> {
    fn encode(&self, writer: &mut Writer) {
        let mut nodes = Vec::from_iter(self.clone());
        let mut positions: HashMap<_, _> = nodes.iter().map(|root| (Rc::as_ptr(root), 0)).collect();
        // Writing a link finds its target, so the nodes are counted only once their fields are written.
        let mut columns = Vec::from_iter((0..T::FIELDS).map(|_| Writer::default()));
        let mut next = 0;
        while let Some(node) = nodes.get(next).cloned() {
            let mut position_of = |target: &Shared<T>| {
                *positions.entry(Rc::as_ptr(target)).or_insert_with(|| {
                    nodes.push(target.clone());
                    nodes.len() - 1
                })
            };
            for (field, column) in columns.iter_mut().enumerate() {
                node.borrow_mut()
                    .field(field)
                    .write(column, &mut position_of);
            }
            next += 1;
        }
        writer.graph(
            ROW,
            marks_of(&mut nodes.iter().map(|node| Rc::as_ptr(node).addr())),
        );
        for column in columns {
            writer.list(nodes.len());
            writer.append(&column);
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Chain, const ROW: u8> Decode<Graph<ROW>> for Option<Box<T>> {
    fn decode(reader: &mut Reader) -> Self {
        if reader.graph() != Some(0) {
            give_up(
                Frame::Raised,
                "this problem tells nodes apart, which a list of `Box`es cannot; use another language",
            );
        }
        let values: Vec<i32> = (0..reader.list())
            .map(|_| decode::<Integer, _>(reader))
            .collect();
        // Each can only link to the one after it.
        (0..reader.list()).for_each(|_| _ = reader.int());
        values
            .into_iter()
            .rev()
            .fold(None, |next, value| Some(Box::new(T::new(value, next))))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Chain, const ROW: u8> Encode<Graph<ROW>> for Option<Box<T>> {
    fn encode(&self, writer: &mut Writer) {
        let nodes = || std::iter::successors(self.as_deref(), |node| node.parts().1).map(T::parts);
        writer.graph(ROW, 0);
        writer.list(nodes().count());
        nodes().for_each(|(value, _)| writer.int(value.into()));
        writer.list(nodes().count());
        (1..)
            .zip(nodes())
            .for_each(|(after, (_, next))| writer.int(next.map_or(NO_NODE, |_| after)));
    }
}

impl<T: NestedInteger> Decode<Nested> for T {
    fn decode(reader: &mut Reader) -> Self {
        T::new(match reader.at_list() {
            true => Err((0..reader.list()).map(|_| Self::decode(reader)).collect()),
            false => Ok(decode::<Integer, _>(reader)),
        })
    }
}

impl<T: NestedInteger> Encode<Nested> for T {
    fn encode(&self, writer: &mut Writer) {
        match self.parts() {
            Ok(value) => writer.int(value.into()),
            Err(items) => {
                writer.list(items.len());
                items
                    .iter()
                    .for_each(|item| Encode::<Nested>::encode(item, writer));
            }
        }
    }
}
