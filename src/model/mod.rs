//! Plain data that every stage shares. Nothing here does I/O.

mod adapter;
mod complexity;
pub mod constraints;
mod dialogue;
pub mod format;
mod graph;
mod interface;
mod nodes;
mod notation;
mod outcome;
mod pattern;
mod problem;
mod score;
mod signature;
mod trace;
mod types;
mod value;

pub use adapter::{ADAPTER, Adapter, Phrase};
pub use complexity::{Claim, Complexity};
pub use constraints::Constraints;
pub use dialogue::{Dialogue, Interactor, Speaker};
pub use format::Format;
pub use graph::Graph;
pub use interface::{Delivery, Interface, Signature};
pub use nodes::{ANY_NODE, NODE_TYPES, NodeType, Notation};
pub use notation::END_OF_LEVEL;
pub use outcome::{
    Cause, Excerpt, Failure, Fault, Mismatch, Outcome, Printed, Transcript, Verdict, WrongTest,
};
pub use pattern::{Pattern, Shape};
pub use problem::{
    CaseData, CheckerSettings, CheckerStyle, Comparison, Equality, FolderComparison, Limits, Order,
    Overflow, Problem, Tokens, Tolerance,
};
pub use score::{Expected, Group, Points, is_under};
pub use signature::{Class, Function, InPlace, Origin, Param};
pub use trace::{Frame, Step, Trace, fold_repeats};
pub use types::Type;
pub use value::Value;
