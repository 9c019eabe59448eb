//! The text of a JSON file, which knows the line number of every value in it.
//!
//! A `JsonNode` is a slice of this text. So its memory address, minus the address of the text, is its offset in the
//! file, and the offset gives its line.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::node::{JsonError, JsonNode, JsonResult};
use super::syntax;
use crate::error::{Error, Result};

/// The text of a JSON file, with its comments and trailing commas replaced by spaces.
///
/// Nothing is added or removed, so an offset or a line number in this text is also right for the original.
pub struct Document {
    /// The path that error messages show.
    pub path: Arc<Path>,
    text: String,
    /// The offset of each line after the first. It is computed when a line number is first needed.
    line_starts: OnceLock<Vec<usize>>,
}

impl Document {
    pub fn new(path: &Path, text: String) -> Self {
        let mut bytes = text.into_bytes();
        syntax::blank_nonstandard_syntax(&mut bytes);
        // Only whole characters are replaced, so the bytes are still UTF-8 and the fallback is never used.
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Self {
            path: path.into(),
            text,
            line_starts: OnceLock::new(),
        }
    }

    /// Returns the text, in which comments have been replaced by spaces.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns whether the file holds only whitespace and comments.
    pub fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    /// Parses the whole text as one value.
    pub fn root(&self) -> JsonResult<JsonNode<'_>> {
        JsonNode::parse(&self.text)
    }

    /// Parses each line that is not blank as a value of its own, as in a `.jsonl` file.
    pub fn parse_lines(&self) -> impl Iterator<Item = JsonResult<JsonNode<'_>>> {
        self.unparsed_lines().map(JsonNode::parse)
    }

    /// Returns the lines that are not blank. If a line ends with a comma, the comma is left out.
    pub fn unparsed_lines(&self) -> impl Iterator<Item = &str> {
        let line_breaks = memchr::memchr2_iter(b'\n', b'\r', self.text.as_bytes());
        let line_ends = line_breaks.chain([self.text.len()]);
        let mut start = 0;
        let lines = line_ends.map(move |end| {
            let line = &self.text[start..end];
            start = end + 1;
            line.trim_end()
        });
        lines
            .filter(|line| !line.is_empty())
            .map(|line| line.strip_suffix(',').unwrap_or(line))
    }

    /// Returns the byte offsets of a node, which must come from this document.
    pub(super) fn range_of(&self, node: JsonNode) -> Range<usize> {
        let start = self.offset_of_address(node.address());
        start..start + node.text().len()
    }

    /// Returns the line, counted from 1, on which a node of this document starts.
    pub fn line_of(&self, node: JsonNode) -> usize {
        self.line_at(self.offset_of_address(node.address()))
    }

    /// Adds the path and the line to an error that was found in this document.
    pub fn error(&self, error: JsonError) -> Error {
        let line = self.line_at(self.offset_of_address(error.address));
        Error::at(&self.path, error.message).on_line(line)
    }

    /// Adds the path and the line to the error, if the result is an error.
    pub fn locate<T>(&self, result: JsonResult<T>) -> Result<T> {
        result.map_err(|error| self.error(error))
    }

    /// Converts a memory address into an offset in the text. An address outside the text gives the text's end.
    fn offset_of_address(&self, address: usize) -> usize {
        let text_address = self.text.as_ptr().addr();
        address.wrapping_sub(text_address).min(self.text.len())
    }

    fn line_at(&self, offset: usize) -> usize {
        let line_starts = self
            .line_starts
            .get_or_init(|| find_line_starts(self.text.as_bytes()));
        line_starts.partition_point(|&start| start <= offset) + 1
    }
}

/// Returns the offset that follows each line break. A line break is LF, CR or CRLF.
fn find_line_starts(bytes: &[u8]) -> Vec<usize> {
    memchr::memchr2_iter(b'\n', b'\r', bytes)
        // In CRLF only the LF counts, so that the pair is one line break.
        .filter(|&offset| !bytes[offset..].starts_with(b"\r\n"))
        .map(|offset| offset + 1)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<serde_json::Value> {
        serde_json::from_str(&Document::new(Path::new("f"), text.to_owned()).text).ok()
    }

    #[test]
    fn comments_and_trailing_commas_are_removed_outside_strings() {
        let text = "// é\n{\"a\": [1, /* \" */ 2, // x\n],\u{a0}\"b\": \"// ,] \\\" /*\u{a0}\",}";
        let clean = serde_json::json!({"a": [1, 2], "b": "// ,] \" /*\u{a0}"});
        assert_eq!(read(text), Some(clean));
    }

    #[test]
    fn a_comma_needs_a_value_and_a_comment_needs_an_end() {
        for text in ["[,]", "[1,,]", "{,}", "[1] /* open"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let document = Document::new(Path::new("f"), "1\r\n\n2\r3".to_owned());
        let lines: Vec<_> = document
            .parse_lines()
            .map(|node| document.line_of(node.unwrap()))
            .collect();
        assert_eq!(lines, [1, 3, 4]);
    }
}
