//! The layout that the reports share: a column of labels, with a text beside each label.
//!
//! A label together with its text is a *field*. Here are two fields:
//!
//! ```text
//!   input    nums = [3,3]
//!            target = 6
//!   why      expected 4, got 2
//! ```
//!
//! This file also has the functions that cut a long text down to fit in a field.

use std::fmt::Display;

use super::style::{DIM, paint};
use crate::model::CapturedOutput;
use crate::words::{count, shorten};
use crate::words::{indent, terminal_safe};

/// The longest labels, such as `dialogue`, have eight letters, and a space follows them.
const LABEL_WIDTH: usize = 9;
/// The text of a field starts after the label and the two spaces before the label.
const TEXT_COLUMN: usize = LABEL_WIDTH + 2;
/// How many lines [`first_and_last_lines`] keeps at each end.
const LINES_AT_EACH_END: usize = 15;

/// Renders a field, and escapes any control characters in its text.
pub fn field(label: &str, text: impl Display) -> String {
    painted_field(label, &terminal_safe(text))
}

/// Renders a field whose text has colours. The caller must already have escaped any control
/// characters that come from the user's files.
pub fn painted_field(label: &str, painted: &str) -> String {
    let label = paint(DIM, format_args!("{label:LABEL_WIDTH$}"));
    let indented = indent(painted, TEXT_COLUMN);
    // The label takes the place of the first line's indentation.
    let text = indented.get(TEXT_COLUMN..).unwrap_or("\n");
    format!("  {label}{text}")
}

/// Returns the first lines of the text, each cut to `max_chars`, and a count of the other lines.
pub fn first_lines(text: &str, max_lines: usize, max_chars: usize) -> String {
    let mut lines = text.lines();
    let mut shown = String::new();
    for line in lines.by_ref().take(max_lines) {
        shown += &shorten(line, max_chars);
        shown.push('\n');
    }
    let omitted = lines.count();
    if omitted > 0 {
        shown += &format!("… and {}\n", count(omitted, "more line"));
    }
    shown
}

/// Returns what a program printed. If that has many lines, `…` replaces those in the middle.
pub fn first_and_last_lines(printed: &CapturedOutput) -> String {
    let text = printed.text();
    let mut lines: Vec<&str> = text.lines().collect();
    if lines.len() > 2 * LINES_AT_EACH_END {
        let middle = LINES_AT_EACH_END..lines.len() - LINES_AT_EACH_END;
        lines.splice(middle, ["…"]);
    }
    lines.join("\n")
}
