//! Plain data that every stage shares. Nothing here does I/O.

mod constraints;
mod declaration;
mod outcome;
mod pattern;
mod problem;
mod signature;
mod source;
mod types;
mod value;

pub use constraints::Constraints;
pub use declaration::{Declaration, DeclaredParam, UNHINTED};
pub use outcome::{Cause, Excerpt, Failure, Fault, Mismatch, Outcome, Printed, Verdict};
pub use pattern::{Pattern, Shape};
pub use problem::{Case, CheckerStyle, Comparison, Limits, Order, Overflow, Problem, Spacing, Tolerance};
pub use signature::{Class, Function, InPlace, Interface, Param};
pub use source::{Helpers, Language, Solution, Source, expectation_id, trial_name};
pub use types::Type;
pub use value::Value;
