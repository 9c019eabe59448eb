//! Finds the examples in a text that the user gives, which may be JSON or a statement.

use std::path::Path;

use super::json_cases;
use crate::error::Result;
use crate::json::Document;
use crate::problem::Interface;
use crate::statement::{self, FoundExamples};

/// Returns the examples in a text. `path` is what messages call the text.
pub fn find_examples_in_text(
    text: &str,
    path: &Path,
    interface: &Interface,
) -> Result<FoundExamples> {
    statement::check_size(text, path, interface)?;
    let document = Document::new(path, statement::with_lf(text));
    match json_cases::find(&document, interface)? {
        Some(found) => Ok(found),
        None => statement::find_examples(text, path, interface),
    }
}
