//! Plain data that every stage shares. Nothing here does I/O.

mod adapter;
mod complexity;
mod dialogue;
mod graph;
mod nodes;
mod notation;
mod outcome;
mod pattern;
mod score;
mod settings;
mod signature;
mod trace;
mod types;
mod value;

pub use adapter::{ADAPTER, Adapter, Phrase};
pub use complexity::{Claim, Complexity};
pub use dialogue::{Dialogue, Interactor, Speaker};
pub use graph::Graph;
pub use nodes::{ANY_NODE, NODE_TYPES, NodeType, Notation};
pub use notation::END_OF_LEVEL;
pub use outcome::{
    Cause, Excerpt, Failure, Fault, Mismatch, Outcome, Printed, Transcript, Verdict, WrongTest,
};
pub use pattern::{Pattern, Shape};
pub use score::{Expected, Group, Points, is_under};
pub use settings::{
    CheckerSettings, CheckerStyle, Comparison, Equality, FolderComparison, Limits, Order, Overflow,
    Tokens, Tolerance,
};
pub use signature::{Class, ClassInput, Function, InPlace, Origin, Param, Signature};
pub use trace::{Frame, Step, Trace, fold_repeats};
pub use types::Type;
pub use value::Value;
