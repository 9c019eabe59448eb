//! Brings outside material into a workspace: problems for `new`, and examples and rules for `add`.

/// A regular expression that is compiled once.
macro_rules! regex {
    ($name:ident = $pattern:expr) => {
        static $name: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($pattern).expect("the pattern is valid")
        });
    };
}

mod add;
mod article;
mod companion;
mod contest;
pub mod draft;
mod example;
mod in_place;
pub mod listen;
mod markup;
mod pairs;
mod paste;
mod rules;
mod stdin;
mod store;
mod store_rules;
mod typed;
mod vetting;

use std::path::Path;

use crate::error::{Error, Result};

pub use add::{Added, Examples, add};
pub use example::Example;
pub use paste::find_in_text;
pub use stdin::Text;
pub use store::{Skipped, Stored};
pub use store_rules::StoredRules;
pub use typed::typed_case;

/// A saved page with all its scripts is a few megabytes.
const MAX_STATEMENT_BYTES: usize = 16 << 20;

fn check_statement_size(text: &str, path: &Path, is_of_program: bool) -> Result<()> {
    if text.len() <= MAX_STATEMENT_BYTES {
        return Ok(());
    }
    let remedy = if is_of_program {
        "give large tests as a folder of .in and .out files"
    } else {
        "give large cases as JSON"
    };
    Err(Error::at(
        path,
        format!(
            "a statement may hold at most {} MB; {remedy}",
            MAX_STATEMENT_BYTES >> 20
        ),
    ))
}

fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
