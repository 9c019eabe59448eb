//! Brings outside material into a workspace: problems for `new`, and examples and rules for `add`.

mod add;
mod companion;
pub mod draft;
mod in_place;
mod json_cases;
pub mod listen;
mod pairs;
mod stdin;
mod store;
mod store_rules;
mod text;
mod typed;
mod vetting;

pub use add::{Added, Examples, add};
pub use stdin::Text;
pub use store::{Skipped, Stored};
pub use store_rules::StoredRules;
pub use text::find_in_text;
pub use typed::typed_case;
