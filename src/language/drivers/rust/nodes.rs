//! Trees, linked lists and nested lists, for whichever types of those names the solution sees.

use std::any::Any;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

use crate::wire::{Decode, Encode, Integer, LinkedList, Nested, Reader, Tree, Writer, decode};

/// Sharing a subtree is fine, so a cycle is known only by its size.
const MOST_NODES: usize = 5_000_000;

pub type Link<T> = Option<Rc<RefCell<T>>>;

pub trait TreeNode: Sized + 'static {
    fn leaf(value: i32) -> Self;
    fn parts(&mut self) -> (i32, [&mut Link<Self>; 2]);
}

pub trait ListNode: Sized {
    fn new(value: i32, next: Option<Box<Self>>) -> Self;
    fn parts(&self) -> (i32, Option<&Self>);
}

pub trait NestedInteger: Sized {
    fn int(value: i32) -> Self;
    fn list(items: Vec<Self>) -> Self;
    fn parts(&self) -> Result<i32, &Vec<Self>>;
}

#[macro_export]
macro_rules! adopt {
    (TreeNode = $ty:ty) => {
        impl $crate::nodes::TreeNode for $ty {
            fn leaf(val: i32) -> Self {
                Self { val, left: None, right: None }
            }
            fn parts(&mut self) -> (i32, [&mut $crate::nodes::Link<Self>; 2]) {
                (self.val, [&mut self.left, &mut self.right])
            }
        }
    };
    (ListNode = $ty:ty) => {
        impl $crate::nodes::ListNode for $ty {
            fn new(val: i32, next: Option<Box<Self>>) -> Self {
                Self { val, next }
            }
            fn parts(&self) -> (i32, Option<&Self>) {
                (self.val, self.next.as_deref())
            }
        }
    };
    (NestedInteger = $ty:ty) => {
        impl $crate::nodes::NestedInteger for $ty {
            fn int(value: i32) -> Self {
                Self::Int(value)
            }
            fn list(items: Vec<Self>) -> Self {
                Self::List(items)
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

thread_local! {
    /// Where a node given by its value is looked up. Weak, so that `Rc::try_unwrap` still works.
    static LAST_TREE: RefCell<Option<Weak<dyn Any>>> = const { RefCell::new(None) };
}

/// Every link in level order, the empty ones too; nothing if there are too many.
fn level_order<T: TreeNode>(root: Link<T>) -> Option<Vec<Link<T>>> {
    let mut links = vec![root];
    let mut next = 0;
    while let Some(link) = links.get(next).cloned() {
        if let Some(node) = link {
            links.extend(node.borrow_mut().parts().1.map(|child| child.clone()));
        }
        next += 1;
        if links.len() > 2 * MOST_NODES {
            return None;
        }
    }
    Some(links)
}

fn value_of<T: TreeNode>(link: &Link<T>) -> Option<i64> {
    link.as_ref().map(|node| node.borrow_mut().parts().0.into())
}

impl<T: TreeNode> Decode<Tree> for Link<T> {
    fn decode(reader: &mut Reader) -> Self {
        if !reader.at_list() {
            let wanted = reader.int_or_null();
            let root = LAST_TREE.with_borrow(|tree| tree.as_ref()?.upgrade()?.downcast().ok());
            return level_order(root)?.into_iter().find(|link| value_of(link) == wanted)?;
        }
        let mut nodes: Vec<Rc<RefCell<T>>> = Vec::new();
        for slot in 0..reader.list() {
            let Some(value) = reader.int_or_null() else { continue };
            let node = Rc::new(RefCell::new(T::leaf(value as i32)));
            if let Some(child) = slot.checked_sub(1) {
                *nodes[child / 2].borrow_mut().parts().1[child % 2] = Some(node.clone());
            }
            nodes.push(node);
        }
        let root = nodes.into_iter().next()?;
        LAST_TREE.set(Some(Rc::downgrade(&root) as Weak<dyn Any>));
        Some(root)
    }
}

impl<T: TreeNode> Encode<Tree> for Link<T> {
    fn encode(&self, writer: &mut Writer) {
        let Some(links) = level_order(self.clone()) else {
            return writer.foreign("a tree with a cycle, or over 5 million nodes");
        };
        let length = links.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        writer.list(length);
        for link in &links[..length] {
            match value_of(link) {
                Some(value) => writer.int(value),
                None => writer.null(),
            }
        }
    }
}

impl<T: ListNode> Decode<LinkedList> for Option<Box<T>> {
    fn decode(reader: &mut Reader) -> Self {
        let values: Vec<i32> = (0..reader.list()).map(|_| decode::<Integer, _>(reader)).collect();
        values.into_iter().rev().fold(None, |next, value| Some(Box::new(T::new(value, next))))
    }
}

impl<T: ListNode> Encode<LinkedList> for Option<Box<T>> {
    fn encode(&self, writer: &mut Writer) {
        let nodes = || std::iter::successors(self.as_deref(), |node| node.parts().1);
        writer.list(nodes().count());
        nodes().for_each(|node| writer.int(node.parts().0.into()));
    }
}

impl<T: NestedInteger> Decode<Nested> for T {
    fn decode(reader: &mut Reader) -> Self {
        if reader.at_list() {
            T::list((0..reader.list()).map(|_| Self::decode(reader)).collect())
        } else {
            T::int(decode::<Integer, _>(reader))
        }
    }
}

impl<T: NestedInteger> Encode<Nested> for T {
    fn encode(&self, writer: &mut Writer) {
        match self.parts() {
            Ok(value) => writer.int(value.into()),
            Err(items) => {
                writer.list(items.len());
                items.iter().for_each(|item| Encode::<Nested>::encode(item, writer));
            }
        }
    }
}
