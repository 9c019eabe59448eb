//! Decides which unused files in a problem's folders are not worth a warning.
//!
//! A file that verdikt does not use may be a case or a solution with the wrong name, so it normally gets a warning.
//! But users also keep notes and pictures there, and their tools leave files behind.

use std::path::Path;

use crate::files::{file_name_of, has_extension};

const DOCUMENT_AND_PICTURE_EXTENSIONS: [&str; 14] = [
    "md", "markdown", "mdx", "rst", "html", "htm", "pdf", "tex", "png", "jpg", "jpeg", "gif",
    "svg", "webp",
];
/// Compilers, editors and other tools write files with these extensions.
const TOOL_OUTPUT_EXTENSIONS: [&str; 11] = [
    "o", "exe", "class", "jar", "pyc", "gch", "bak", "orig", "swp", "log", "iml",
];
/// A file with one of these names, with or without `.txt`, is for people or for a build tool.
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

/// Returns true if an unused file needs no warning. `path` is relative to the problem's folder.
pub fn needs_no_warning(path: &Path) -> bool {
    // The user can silence the warning by starting the name of the file, or of a folder above it, with `_`.
    let is_ignored_on_purpose = path
        .iter()
        .any(|part| part.as_encoded_bytes().starts_with(b"_"));
    let name = file_name_of(path).to_lowercase();
    let is_note = NOTE_NAMES.contains(&name.trim_end_matches(".txt"));
    let is_editor_backup = name.ends_with(['~', '#']);
    is_ignored_on_purpose
        || is_note
        || is_editor_backup
        || has_extension(path, &DOCUMENT_AND_PICTURE_EXTENSIONS)
        || has_extension(path, &TOOL_OUTPUT_EXTENSIONS)
}
