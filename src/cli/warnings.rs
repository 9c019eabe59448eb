//! The warnings of the commands that write to a workspace.

use serde_json::{Value, json};

use super::context::{Common, Format, note};
use crate::error::Error;
use crate::report::style;

/// Shows them now if the output is text, and returns them for a JSON document.
pub fn report(common: &Common, warnings: &[Error]) -> Vec<Value> {
    if common.format == Format::Text {
        note(&warnings.iter().map(style::warning).collect::<String>());
    }
    let row = |Error { path, line, message }: &Error| json!({"path": path.as_ref().map(|path| path.to_string_lossy()), "line": line, "message": message});
    warnings.iter().map(row).collect()
}
