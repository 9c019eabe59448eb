//! Brings problems and test cases from outside into a workspace.
//!
//! Three commands use this module:
//!
//! - `verdikt new` makes a problem from solutions, an article, a problem's JSON or a Kattis
//!   package. [`draft`] builds the problem in memory, checks it, and only then writes it.
//! - `verdikt add` reads the examples and constraints in a statement, or the tests in a folder,
//!   and stores them in an existing problem. See [`add()`].
//! - `verdikt listen` receives problems from the Competitive Companion browser extension. See
//!   [`listen`].
//!
//! `new` and `listen` store a statement's examples by calling `add`, so the same checks apply
//! to all three commands. For example, `verdikt new two-sum article.md` takes these steps:
//!
//! 1. It finds the blocks of code in the article, and takes the problem's signature from them.
//! 2. It writes `solutions/two-sum/` and `cases/two-sum/problem.json`.
//! 3. It passes the article to `add`, which puts the constraints into `problem.json` and writes
//!    the examples to a new case file.
//!
//! Understanding the text of a statement is the job of [`crate::statement`]. This module reads the
//! files, decides what to store, and writes it.
//!
//! # Invariants
//!
//! - A solution or a stored answer is never replaced. New cases go into a new file, and the only
//!   change to a stored case is that it gains an answer if it had none.
//! - An example is stored only if it meets the problem's constraints and does not contradict a
//!   stored case. Any other example is reported as an error, and the rest are still stored.
//! - A constraint is taken from a statement only if no stored case violates it.
//! - The workspace is locked while a problem or its cases are written.

mod add;
mod companion;
mod consistency;
pub mod draft;
mod in_place;
mod json_cases;
mod leetcode;
pub mod listen;
mod stdin;
mod store;
mod store_rules;
mod terminal;
mod test_folder;
mod text;
mod typed;

pub use add::{AddOutcome, ExampleOrigin, add};
pub use stdin::NamedText;
pub use store::{DuplicateExample, StoredExamples};
pub use store_rules::StoredRules;
pub use text::find_examples_in_text;
pub use typed::read_typed_case;
