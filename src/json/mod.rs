//! JSON as people save it, read with its positions so that every error has a line.
//!
//! serde_json checks the syntax, and values are then decoded straight from the text. A parser that builds
//! a tree first, as jsonc-parser does, would hold every number of a large case twice.

mod decode;
mod document;
mod input;
mod insert;
mod node;
mod write;

pub use decode::decode;
pub use document::Document;
pub use input::{decode_answer, decode_input};
pub use insert::insertions;
pub use node::{Fields, Node, Parsed};
pub use write::{Layout, case_layout};
