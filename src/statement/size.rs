//! The limit on the size of a statement.

use std::path::Path;

use crate::error::{Error, Result};

/// A saved page with all its scripts is a few megabytes.
const MAX_STATEMENT_MB: usize = 16;

/// Returns an error if the text is too large for a statement. `hint` says what to do instead.
pub fn check_statement_size(text: &str, path: &Path, hint: &str) -> Result<()> {
    if text.len() <= MAX_STATEMENT_MB << 20 {
        return Ok(());
    }
    let message = format!("a statement may hold at most {MAX_STATEMENT_MB} MB; {hint}");
    Err(Error::at(path, message))
}
