//! What a solution may use without declaring it. A name that it declares itself is left out.

pub use std::cell::RefCell;
pub use std::cmp::Reverse;
pub use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
pub use std::rc::Rc;

#[cfg(not(without = "Solution"))]
pub struct Solution;

#[cfg(not(without = "TreeNode"))]
#[derive(Debug, PartialEq, Eq)]
pub struct TreeNode {
    pub val: i32,
    pub left: Option<Rc<RefCell<TreeNode>>>,
    pub right: Option<Rc<RefCell<TreeNode>>>,
}

#[cfg(not(without = "TreeNode"))]
impl TreeNode {
    pub fn new(val: i32) -> Self {
        Self { val, left: None, right: None }
    }
}

#[cfg(not(without = "ListNode"))]
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListNode {
    pub val: i32,
    pub next: Option<Box<ListNode>>,
}

#[cfg(not(without = "ListNode"))]
impl ListNode {
    pub fn new(val: i32) -> Self {
        Self { val, next: None }
    }
}

#[cfg(not(without = "NestedInteger"))]
#[derive(Debug, PartialEq, Eq)]
pub enum NestedInteger {
    Int(i32),
    List(Vec<NestedInteger>),
}
