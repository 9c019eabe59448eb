//! Reads and writes the JSON in case files and in `problem.json`.
//!
//! # Why this is not just serde_json
//!
//! People write these files by hand, or paste them from a web page, and a case can be many megabytes long.
//! Parsing into `serde_json::Value`, or into a derived struct, is not enough, for these reasons:
//!
//! - An error must give its line, even when the JSON is valid and only a value is wrong. A parsed value does
//!   not remember where it was.
//! - Comments, trailing commas and invisible pasted characters must be accepted.
//! - A repeated key must be an error, and a whole number such as `9007199254740993.0` must keep every digit.
//! - A parser that builds a tree first would hold every number of a large case in memory twice.
//! - Adding a key to a user's file must leave every other byte as it was.
//!
//! So serde_json only checks the syntax and unescapes strings. Everything else works on slices of the text.
//!
//! # How a file is read
//!
//! 1. A [`Document`] owns the text. It replaces comments and trailing commas with spaces, so offsets do not move.
//! 2. A [`JsonNode`] is the slice of that text that holds one value. [`Fields`] holds an object's keys and values.
//! 3. [`decode()`] turns a node into a `Value` of a declared type, such as `integer[]`.
//! 4. An error remembers the slice that caused it, and [`Document::locate`] turns that into a file and a line.
//!
//! To write JSON, build a [`PrettyJson`]. To add keys to an existing file, call [`insertions`].

mod case_values;
mod decode;
mod document;
mod insert;
mod node;
mod pretty;
mod syntax;

pub use case_values::{decode_answer, decode_input};
pub use decode::decode;
pub use document::Document;
pub use insert::insertions;
pub use node::{Fields, JsonNode, JsonResult};
pub use pretty::{PrettyJson, case_to_json};
