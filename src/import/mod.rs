//! Brings outside material into a workspace: problems for `new`, and examples for `add`.

mod companion;
pub mod draft;
mod example;
mod pairs;
mod paste;
mod stdin;
mod store;

pub use example::{Example, Findings};
pub use pairs::find_in_folder;
pub use paste::find_in_text;
pub use stdin::{STDIN, read_stdin};
pub use store::{Skipped, Stored, store};
