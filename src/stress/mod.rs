//! Searches for an input that makes a solution fail, for `verdikt stress` and `verdikt gen`.
//!
//! No expected answers are needed. The solutions of a problem all get the same generated inputs,
//! and their answers are compared with each other. A crash, an exceeded limit or an impossible
//! answer is a failure too, so a search is useful even with a single solution.
//!
//! The solutions that take part are called *members*, and are identified by their index.
//!
//! | File              | Job                                                                  |
//! |-------------------|----------------------------------------------------------------------|
//! | `participants.rs` | Chooses the members and builds them                                  |
//! | `cross_check.rs`  | Runs the members on an input and compares their answers              |
//! | `attempt.rs`      | Holds the result of doing that for one input                         |
//! | `unanswerable.rs` | Counts the inputs for which no member has an answer                  |
//! | `search/`         | Tries inputs until one fails, then confirms, shrinks and saves it    |
//! | `new_cases.rs`    | Chooses the inputs for `gen`, some of them by a search               |
//!
//! The inputs themselves are made and shrunk by `crate::inputs`.

mod attempt;
mod cross_check;
mod new_cases;
mod participants;
mod search;
mod unanswerable;

pub use self::attempt::{Attempt, SearchFailure};
pub use self::cross_check::CrossCheck;
pub use self::new_cases::{NewInput, NewInputOptions, choose_new_inputs};
pub use self::participants::Participants;
pub use self::search::{Caveat, Finding, SaveOutcome, SavedCase, Search, SearchOptions};
