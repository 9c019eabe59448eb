//! Finds the description of a problem in JSON that was saved from LeetCode.
//!
//! LeetCode calls this object a question. Its `metaData` holds the signature, and its `content` or
//! `translatedContent` holds the statement.

use crate::json::{Fields, JsonNode};

/// An object is a question if it has at least one of these keys.
const QUESTION_KEYS: [&str; 3] = ["metaData", "content", "translatedContent"];

/// Returns the question object, or `None` if the JSON has none.
///
/// The question is either the outermost object or, in a reply from LeetCode's API, `data.question`.
pub fn find_question(root: JsonNode<'_>) -> Option<Fields<'_>> {
    // The `""` would describe the value in an error message, but errors are dropped here.
    let mut fields = root.fields("").ok()?;
    for wrapper_key in ["data", "question"] {
        if let Some(inner) = fields.get(wrapper_key)
            && let Ok(inner_fields) = inner.fields("")
        {
            fields = inner_fields;
        }
    }
    if QUESTION_KEYS.iter().any(|key| fields.get(key).is_some()) {
        Some(fields)
    } else {
        None
    }
}
