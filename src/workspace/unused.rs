//! Tells a file that its owner probably expects to be used from one that is only kept there.

use std::path::Path;

use crate::files::{has_extension, name_of};

const DOCUMENTS_AND_PICTURES: [&str; 14] = [
    "md", "markdown", "mdx", "rst", "html", "htm", "pdf", "tex", "png", "jpg", "jpeg", "gif",
    "svg", "webp",
];
const TOOL_OUTPUT: [&str; 11] = [
    "o", "exe", "class", "jar", "pyc", "gch", "bak", "orig", "swp", "log", "iml",
];
/// A text file with one of these names is for people, or for a build tool.
const NOTE_NAMES: [&str; 8] = [
    "readme",
    "license",
    "notes",
    "note",
    "todo",
    "statement",
    "problem",
    "makefile",
];

/// Whether a file that is not used needs no warning. `path` starts inside the problem's folder.
pub fn needs_no_warning(path: &Path) -> bool {
    let is_set_aside = path
        .iter()
        .any(|part| part.as_encoded_bytes().starts_with(b"_"));
    let name = name_of(path).to_lowercase();
    let is_note = NOTE_NAMES.contains(&name.trim_end_matches(".txt"));
    let is_editors_copy = name.ends_with(['~', '#']);
    is_set_aside
        || is_note
        || is_editors_copy
        || has_extension(path, &DOCUMENTS_AND_PICTURES)
        || has_extension(path, &TOOL_OUTPUT)
}
