//! The plain data that all other modules share. Nothing here reads a file or starts a process.
//!
//! - A [`Value`] is an argument or an answer, and a [`Type`] says which values are allowed.
//! - A [`Signature`] is the function or the class that a solution must have.
//! - [`Limits`] and a [`Comparison`] say how a solution is judged, and an [`Outcome`] is the result
//!   for one case.
//! - A tree, a linked list or a graph is stored as a flat list of values. A [`NodeType`] describes
//!   its nodes, and a [`Graph`] holds the same data with explicit links.

mod adapter;
mod captured_output;
mod claim;
mod complexity;
mod dialogue;
mod file_role;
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

pub use adapter::{ADAPTER_CLASS, Adapter, AnswerPhrase};
pub use captured_output::CapturedOutput;
pub use claim::ComplexityClaim;
pub use complexity::Complexity;
pub use dialogue::{Dialogue, Interactor, Speaker};
pub use file_role::FileRole;
pub use graph::Graph;
pub use nodes::{GENERIC_NODE_NAME, NODE_TYPES, NodeType, Notation};
pub use notation::END_OF_LEVEL;
pub use outcome::{
    Excerpt, Failure, FailureCause, Mismatch, Outcome, RunFailure, Transcript, Verdict, WrongTest,
};
pub use pattern::{Pattern, PatternTree};
pub use score::{ExpectedResult, Points, ScoreGroup, is_at_or_under};
pub use settings::{
    CheckerSettings, CheckerStyle, Comparison, FolderComparison, Limits, Order, OverflowPolicy,
    TokenComparison, Tolerance, ValueComparison,
};
pub use signature::{Class, ClassInput, Function, InPlace, NodeOrigin, Param, Signature};
pub use trace::{SourceFrame, Trace, TraceStep, merge_repeats};
pub use types::Type;
pub use value::Value;
