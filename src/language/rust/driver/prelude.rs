//! The names that a Rust solution may use without declaring them, as it may on LeetCode.
//!
//! verdikt appends the node types, such as `TreeNode`, to this file. If the solution declares a type
//! itself, verdikt sets `--cfg without="NAME"`, which leaves out the definition here.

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
