//! JSON as people save it, read with its positions so that every error has a line.

mod decode;
mod document;
mod input;
mod node;
mod write;

pub use decode::decode;
pub use document::Document;
pub use input::{decode_answer, decode_input};
pub use node::{Fields, Misread, Node};
pub use write::{Layout, case_layout};
