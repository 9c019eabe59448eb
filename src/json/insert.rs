//! Adds keys to an object in a user's JSON file, and leaves every other byte as it was.
//!
//! The new keys go after the object's last key, and copy its style. For example, adding `expected` gives:
//!
//! ```text
//! {"input":[1]}            becomes    {"input":[1],"expected":2}
//!
//! {                                   {
//!   "input": [1] // odd    becomes      "input": [1], // odd
//! }                                     "expected": 2
//!                                     }
//! ```

use super::document::Document;
use super::node::Fields;
use super::pretty::{INDENT, PrettyJson};

/// A text to insert into a file.
pub struct Insertion {
    /// The byte offset in the file as it was before any insertion.
    pub offset: usize,
    pub text: String,
}

/// Returns the insertions, in order of offset, that add `new_entries` to the end of an object. Returns no
/// insertions if the object is empty.
///
/// `original` is the file's text with its comments. `document` was made from it, and `fields` from `document`.
pub fn insertions(
    original: &str,
    document: &Document,
    fields: &Fields,
    new_entries: &[(&str, PrettyJson)],
) -> Vec<Insertion> {
    let Some(last_entry) = fields.entries.last() else {
        return Vec::new();
    };
    let object = document.range_of(fields.object);
    let last_key = document.range_of(last_entry.key);
    let last_value = document.range_of(last_entry.value);

    let Some(line_start) = line_break_and_indent(&original[object.start..last_key.start]) else {
        // The last key shares its line with earlier text, so the new keys go on that line too.
        // The object is compact if there is only a colon, with no space, between its key and value.
        let is_compact = last_value.start == last_key.end + ":".len();
        return vec![Insertion {
            offset: last_value.end,
            text: entries_on_one_line(new_entries, is_compact),
        }];
    };
    let new_lines = entries_on_own_lines(new_entries, line_start);
    let before_closing_brace = &original[last_value.end..object.end - 1];
    insert_lines(last_value.end, before_closing_brace, new_lines)
}

/// Returns the line break and the indentation that a text ends with, such as `"\n  "`. Returns `None` if the
/// text has no line break, or if its last line is not blank.
fn line_break_and_indent(text: &str) -> Option<&str> {
    let line_break = text.rfind(['\n', '\r'])?;
    if !text[line_break..].trim().is_empty() {
        return None;
    }
    if text[..=line_break].ends_with("\r\n") {
        Some(&text[line_break - 1..])
    } else {
        Some(&text[line_break..])
    }
}

/// Writes each entry after a comma. The compact style has no spaces after commas and colons.
fn entries_on_one_line(entries: &[(&str, PrettyJson)], is_compact: bool) -> String {
    let mut text = String::new();
    for (key, value) in entries {
        if is_compact {
            text += &format!(",\"{key}\":{}", value.to_compact_line());
        } else {
            text += &format!(", \"{key}\": {}", value.to_one_line());
        }
    }
    text
}

/// Writes the entries over several lines, with `line_start` before each line.
fn entries_on_own_lines(entries: &[(&str, PrettyJson)], line_start: &str) -> String {
    let object = PrettyJson::object(entries.iter().cloned()).to_file_text();
    let mut text = String::new();
    for line in object.lines() {
        // The two lines with the object's own braces are the only ones without an indent, so they are skipped.
        if let Some(unindented) = line.strip_prefix(INDENT) {
            text += line_start;
            text += unindented;
        }
    }
    text
}

/// Inserts new lines after the last value of an object. A comment on that value's line stays on that line.
///
/// `tail` is the text between the value, which ends at `value_end`, and the object's closing brace.
fn insert_lines(value_end: usize, tail: &str, new_lines: String) -> Vec<Insertion> {
    let line_length = tail.find(['\n', '\r']).unwrap_or(0);
    let (rest_of_line, later_lines) = tail.split_at(line_length);
    let rest_of_line = rest_of_line.trim();
    let has_trailing_comma = rest_of_line.starts_with(',');
    let comment = rest_of_line
        .strip_prefix(',')
        .unwrap_or(rest_of_line)
        .trim_start();

    let is_block_comment = comment.starts_with("/*");
    let comment_ends_on_line =
        comment.starts_with("//") || (is_block_comment && comment.ends_with("*/"));
    // If a trailing comma follows the comment, as in `1 /* odd */,`, adding our own comma could give two commas in
    // a row. The new lines then go directly after the value instead.
    let may_have_later_comma =
        later_lines.contains(',') || (is_block_comment && comment.contains(','));
    let can_insert_after_comment =
        comment_ends_on_line && (has_trailing_comma || !may_have_later_comma);

    let insertion = |offset, text| Insertion { offset, text };
    let line_end = value_end + line_length;
    if !can_insert_after_comment {
        vec![insertion(value_end, format!(",{new_lines}"))]
    } else if has_trailing_comma {
        vec![insertion(line_end, new_lines + ",")]
    } else {
        vec![
            insertion(value_end, ",".to_owned()),
            insertion(line_end, new_lines),
        ]
    }
}
