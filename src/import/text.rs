//! Finds the examples in a text, which may be JSON or a statement.

use std::path::Path;

use super::json_cases;
use crate::error::Result;
use crate::json::Document;
use crate::problem::Interface;
use crate::statement::example::Findings;
use crate::statement::{paste, with_lf};

/// `path` is what errors call the text.
pub fn find_in_text(text: &str, path: &Path, interface: &Interface) -> Result<Findings> {
    paste::check_size(text, path, interface)?;
    let document = Document::new(path, with_lf(text));
    match json_cases::find(&document, interface)? {
        Some(findings) => Ok(findings),
        None => paste::find_examples(text, path, interface),
    }
}
