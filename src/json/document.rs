use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::node::{JsonError, string_length};
use super::{Node, Parsed};
use crate::error::{Error, Result};

/// A text with its comments and trailing commas blanked. Every offset is still the original's.
pub struct Document {
    /// What errors call it.
    pub path: Arc<Path>,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Document {
    pub fn new(path: &Path, text: String) -> Self {
        let mut bytes = text.into_bytes();
        blank_extras(&mut bytes);
        // Only whole characters are blanked, so nothing is ever replaced here.
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Self {
            path: path.into(),
            text,
            line_starts: OnceLock::new(),
        }
    }

    /// With its comments blanked.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    pub fn root(&self) -> Parsed<Node<'_>> {
        Node::parse(&self.text)
    }

    /// One value for each line that is not blank.
    pub fn lines(&self) -> impl Iterator<Item = Parsed<Node<'_>>> {
        self.unparsed_lines().map(Node::parse)
    }

    /// The lines that are not blank, each without the comma that may end it.
    pub fn unparsed_lines(&self) -> impl Iterator<Item = &str> {
        let ends =
            memchr::memchr2_iter(b'\n', b'\r', self.text.as_bytes()).chain([self.text.len()]);
        let mut start = 0;
        let lines =
            ends.map(move |end| self.text[std::mem::replace(&mut start, end + 1)..end].trim_end());
        lines
            .filter(|line| !line.is_empty())
            .map(|line| line.strip_suffix(',').unwrap_or(line))
    }

    /// Where a piece of this document starts.
    pub fn offset_of(&self, piece: &str) -> usize {
        self.offset_at(piece.as_ptr().addr())
    }

    fn offset_at(&self, address: usize) -> usize {
        address
            .wrapping_sub(self.text.as_ptr().addr())
            .min(self.text.len())
    }

    pub fn line_of(&self, node: Node) -> usize {
        self.line_at(self.offset_of(node.text()))
    }

    fn line_at(&self, offset: usize) -> usize {
        let starts = self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes);
            breaks
                .filter(|&at| !bytes[at..].starts_with(b"\r\n"))
                .map(|at| at + 1)
                .collect()
        });
        starts.partition_point(|&start| start <= offset) + 1
    }

    pub fn error(&self, fault: JsonError) -> Error {
        let line = self.line_at(self.offset_at(fault.address));
        Error::at(&self.path, fault.message).on_line(line)
    }

    /// Gives a fault its file and its line.
    pub fn locate<T>(&self, parsed: Parsed<T>) -> Result<T> {
        parsed.map_err(|fault| self.error(fault))
    }
}

/// No-break space, zero-width space and a stray BOM: what pasting and joining files leave behind.
const INVISIBLE: [&str; 3] = ["\u{a0}", "\u{200b}", "\u{feff}"];

fn blank_extras(bytes: &mut [u8]) {
    const MATTERS: [bool; 256] = {
        let mut table = [false; 256];
        let (mut index, bytes) = (0, b"\"/]}`\xC2\xE2\xEF");
        while index < bytes.len() {
            table[bytes[index] as usize] = true;
            index += 1;
        }
        table
    };
    let mut at = 0;
    while let Some(skipped) = bytes[at..]
        .iter()
        .position(|&byte| MATTERS[usize::from(byte)])
    {
        at += skipped;
        let rest = &bytes[at..];
        let blanked = match rest {
            [b'"', ..] => {
                at += string_length(rest);
                continue;
            }
            [b']' | b'}', ..] => {
                blank_trailing_comma(&mut bytes[..at]);
                0
            }
            // A comment, or the fence of a block copied from Markdown.
            [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => {
                memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
            }
            [b'/', b'*', body @ ..] => match memchr::memmem::find(body, b"*/") {
                Some(end) => end + 4,
                // Left as it is, so that the parser points at it.
                None => return,
            },
            _ => INVISIBLE
                .iter()
                .find(|c| rest.starts_with(c.as_bytes()))
                .map_or(0, |c| c.len()),
        };
        for byte in &mut bytes[at..at + blanked] {
            if !matches!(byte, b'\n' | b'\r') {
                *byte = b' ';
            }
        }
        at += blanked.max(1);
    }
}

fn blank_trailing_comma(before_bracket: &mut [u8]) {
    let Some(before_comma) = before_bracket.trim_ascii_end().strip_suffix(b",") else {
        return;
    };
    if !matches!(before_comma.trim_ascii_end().last(), Some(b'[' | b'{')) {
        before_bracket[before_comma.len()] = b' ';
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<serde_json::Value> {
        serde_json::from_str(&Document::new(Path::new("f"), text.to_owned()).text).ok()
    }

    #[test]
    fn comments_and_trailing_commas_go_but_strings_stay() {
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
            .lines()
            .map(|node| document.line_of(node.unwrap()))
            .collect();
        assert_eq!(lines, [1, 3, 4]);
    }
}
