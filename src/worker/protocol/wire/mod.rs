//! The binary encoding of the arguments that go to a solution, and of the answers that come back.
//!
//! The other end is a *driver*: our code in the solution's language, which calls the solution.
//!
//! A value is a tag byte, followed by a body. Numbers are little-endian, and tuples are lists.
//!
//! | Tag | Value | Body |
//! |---|---|---|
//! | 0, 1, 2 | null, false, true | None |
//! | 3, 4 | integer, float | `i64`, `f64` |
//! | 5 | text | `u32` length, then UTF-8 |
//! | 6 | list | `u32` count, then the values |
//! | 7 | foreign: the description of an answer that has no JSON form | The same as for text |
//! | 8 | graph: a tree, a linked list or any other type of node | See below |
//!
//! # Graphs
//!
//! Every type of node is sent as a graph, whose nodes are numbered from 0. Node 0 is the root.
//! Only verdikt knows how case files write each type, and verdikt also finds cycles and wrong links
//! in an answer. The body of a graph has:
//!
//! 1. one byte with the index of the node type in [`NODE_TYPES`](crate::model::NODE_TYPES);
//! 2. one byte of [flags](graph_flag);
//! 3. for each value field, such as `val`, a list with each node's value;
//! 4. for each link field, such as `left`, a list with each node's target. A target is a node's
//!    number, or -1 for null. If the field is a list of nodes, the target is a list of numbers.
//!
//! For example, the linked list `5 -> 8` has the values `[5, 8]` and the `next` links `[1, -1]`.
//!
//! Some arguments are one node of an earlier argument, such as `p` in `f(root, p)`. A case gives
//! only the value of that node, as in `root = [3,5,1], p = 5`, and the node is looked up in the
//! first parameter of the same type. The driver gets the node's number as an integer, and the
//! earlier graph has the flag [`graph_flag::KEEP_NODES`].

mod read;
mod write;

pub use read::WireReader;
pub use write::{write_input, write_list};

/// The link target that stands for null.
const NO_NODE: i64 = -1;

mod tag {
    pub const NULL: u8 = 0;
    pub const FALSE: u8 = 1;
    pub const TRUE: u8 = 2;
    pub const INT: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const TEXT: u8 = 5;
    pub const LIST: u8 = 6;
    pub const FOREIGN: u8 = 7;
    pub const GRAPH: u8 = 8;
}

/// The bits in a graph's byte of flags.
///
/// If an argument has `EXPECT_COPY` or `EXPECT_ORIGINAL`, the driver remembers that argument's
/// nodes until it has answered. The graphs in the answer then have the same flag, and the driver
/// adds `HAS_INPUT_ROOT` and `HAS_INPUT_NODE` where they apply.
mod graph_flag {
    /// Later arguments refer to nodes of this graph by number.
    pub const KEEP_NODES: u8 = 1;
    /// The answer must not contain any node of the input.
    pub const EXPECT_COPY: u8 = 2;
    /// The answer must be a node of the input.
    pub const EXPECT_ORIGINAL: u8 = 4;
    /// The root of this answer is a node of the input.
    pub const HAS_INPUT_ROOT: u8 = 8;
    /// At least one node of this answer is a node of the input.
    pub const HAS_INPUT_NODE: u8 = 16;
}
