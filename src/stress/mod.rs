//! Searches for an input that makes a solution fail, for `verdikt stress`, `check` and `gen`.
//!
//! No expected answers are needed. The solutions of a problem get the same generated inputs, and
//! their answers are compared with each other. A crash, an exceeded limit or an impossible answer
//! is a failure too, so a search is useful even with a single solution.
//!
//! The solutions that take part are called *members*, and are identified by their index. A
//! *reference* is a member whose answers are taken to be right. A *slow* member may exceed the time
//! and memory limits, and gets only the inputs that it can finish. Every reference is slow.
//!
//! Each of these parts uses only the parts above it:
//!
//! | Part                | Job                                                                |
//! |---------------------|--------------------------------------------------------------------|
//! | `participants.rs`   | Chooses the members and builds them                                |
//! | `cost/`             | Learns which inputs are expensive for a member                     |
//! | `evidence.rs`       | Counts the inputs that a member has answered, and their sizes      |
//! | `measured_input.rs` | Holds an input together with its sizes                             |
//! | `member.rs`         | Calls one member, with the real time limit or a short one          |
//! | `stored_cases.rs`   | Finds the members that already fail a stored case                  |
//! | `attempt.rs`        | Holds the replies to one input, and what went wrong                |
//! | `unanswerable.rs`   | Counts the inputs for which no member has an answer                |
//! | `examine.rs`        | Decides what went wrong on an input, and which member is at fault  |
//! | `batch.rs`          | Runs the members on many inputs, on all cores                      |
//! | `cross_check/`      | Holds all members, runs them on an input and compares the answers  |
//! | `search/`           | Tries inputs until one fails, then confirms, shrinks and saves it  |
//! | `new_cases.rs`      | Chooses the inputs for `gen`, some of them by a search             |
//!
//! The inputs themselves are made and shrunk by `crate::inputs`.

mod attempt;
mod batch;
mod cost;
mod cross_check;
mod evidence;
mod examine;
mod measured_input;
mod member;
mod new_cases;
mod participants;
mod search;
mod stored_cases;
mod unanswerable;

pub use self::attempt::{Attempt, SearchFailure};
pub use self::cross_check::CrossCheck;
pub use self::evidence::Evidence;
#[cfg(test)]
pub use self::evidence::SlowestRun;
pub use self::new_cases::{NewInput, NewInputOptions, choose_new_inputs};
pub use self::participants::{Member, Participants, build_all, replace_reference};
pub use self::search::{
    CaseLabel, Caveat, Finding, Goal, SaveOutcome, SavedCase, Search, SearchOptions,
};
pub use self::stored_cases::{StoredFailure, find_stored_failures};
