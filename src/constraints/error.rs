//! An error in one line of the constraints or of a format, and how it is shown.

use unicode_width::UnicodeWidthStr;

use crate::words::shorten;

/// About how many characters of the line are shown on each side of the error.
const CONTEXT_CHARS: usize = 60;

#[derive(Debug)]
pub struct LineError {
    /// The byte offset of the error in the line.
    pub offset: usize,
    /// What is wrong, and then what to do about it.
    pub message: String,
}

impl LineError {
    pub fn new(offset: usize, message: impl Into<String>) -> Self {
        Self {
            offset,
            message: message.into(),
        }
    }

    /// Returns the message, followed by the line and a `^` under the error.
    pub fn render(&self, line: &str) -> String {
        let (before, after) = line.split_at(self.offset);
        let before = match before.char_indices().rev().nth(CONTEXT_CHARS) {
            Some((start, _)) if start > 0 => format!("…{}", printable(&before[start..])),
            _ => printable(before),
        };
        let after = printable(after);
        let after = shorten(&after, CONTEXT_CHARS);
        let indent = " ".repeat(before.width());
        format!("{}\n  {before}{after}\n  {indent}^", self.message)
    }
}

/// Replaces tabs and other control characters with spaces, so that the `^` lines up.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
