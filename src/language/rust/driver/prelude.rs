//! What a solution may use without declaring it. A name that it declares itself is left out.
//! The node types are appended, from their descriptions.

pub use std::cell::RefCell;
pub use std::cmp::Reverse;
pub use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
pub use std::rc::Rc;

#[cfg(not(without = "Solution"))]
pub struct Solution;

#[cfg(not(without = "NestedInteger"))]
#[derive(Debug, PartialEq, Eq)]
pub enum NestedInteger {
    Int(i32),
    List(Vec<NestedInteger>),
}
