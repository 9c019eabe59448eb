//! The result of parsing a statement's markup: a document, which is a list of blocks of text.
//!
//! The *plain spelling* writes a formula in ASCII without markup, as in `1 <= A_i <= 10^9`.
//!
//! A *marker* is what Markdown puts at the start of a list item or a heading, such as `- ` or
//! `## `.

use std::ops::Range;

use super::spelling::{FormulaMarks, plain_spelling};

/// A parsed text.
#[derive(Debug, Default)]
pub struct MarkupDocument {
    pub blocks: Vec<Block>,
    /// Whether the text has a tag that breaks a line, such as `<p>`.
    pub has_html: bool,
    /// The byte ranges of the text that hold a block of code, or that a browser does not show.
    /// They are in order.
    pub code_and_hidden: Vec<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    /// A line of plain text, a paragraph or a table cell. An empty line is a blank paragraph.
    Paragraph,
    /// A line that the markup sets as a heading, with `#` or a tag such as `<h2>`.
    Heading,
    /// An item of a list. `depth` is 1 in the outermost list.
    ListItem { depth: usize },
    /// More text of the HTML list item above, after a tag such as `<br>`.
    ItemContinuation,
    /// The lines between two of Markdown's code fences.
    Fenced,
    /// The content of a `<pre>` element.
    Preformatted,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub kind: BlockKind,
    /// The text without its HTML markup, and otherwise as written. In a block of code, every line
    /// ends with `\n`.
    pub text: String,
    /// The number of the line where the block starts, from 1.
    pub line: usize,
    /// The language that the markup gives a block of code, in lower case. It is often empty.
    pub label: String,
    /// The line number in the original text of each line of `text`. It may be empty if the block
    /// has only one line.
    pub(super) line_numbers: Vec<usize>,
    /// Whether `text` may start with a marker such as `- ` or `## `. It does not if a tag gave the
    /// block its kind.
    pub(super) may_have_marker: bool,
}

impl Block {
    /// Makes a block of one line. A marker at the start of the line gives the block its kind.
    pub fn from_line(line: usize, text: impl Into<String>) -> Self {
        let text = text.into();
        let (kind, _) = split_marker(&text);
        Self {
            kind,
            text,
            line,
            label: String::new(),
            line_numbers: Vec::new(),
            may_have_marker: true,
        }
    }

    pub fn is_code(&self) -> bool {
        matches!(self.kind, BlockKind::Fenced | BlockKind::Preformatted)
    }

    /// Returns whether the block is an empty line. An empty block of code is not one.
    pub fn is_blank(&self) -> bool {
        !self.is_code() && self.text.trim().is_empty()
    }

    /// Returns the number of the line that holds the start of `text`. For a block of code, that is
    /// usually the line after the opening fence or tag.
    pub fn first_text_line(&self) -> usize {
        self.line_numbers.first().copied().unwrap_or(self.line)
    }

    /// Returns each line of the text, with its number. Even a blank block has one line.
    pub fn lines(&self) -> Vec<(usize, &str)> {
        let text = self.text.strip_suffix('\n').unwrap_or(&self.text);
        let mut lines = Vec::new();
        for (index, line) in text.split('\n').enumerate() {
            let number = self.line_numbers.get(index).unwrap_or(&self.line);
            lines.push((*number, line));
        }
        lines
    }

    /// Returns a block for each line. This is for a block of code that turns out to hold prose.
    pub fn split_into_lines(&self) -> Vec<Self> {
        self.lines()
            .into_iter()
            .map(|(number, text)| Self::from_line(number, text))
            .collect()
    }

    /// Returns the text on one line, without its marker and in the plain spelling.
    pub fn plain_text(&self, marks: FormulaMarks) -> String {
        if self.may_have_marker {
            let (_, text) = split_marker(&self.text);
            plain_spelling(text, marks)
        } else {
            plain_spelling(&self.text, marks)
        }
    }
}

/// Returns the text of the blocks as written, with a space between each two.
pub fn join_text<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> String {
    let texts: Vec<&str> = blocks.into_iter().map(|block| block.text.trim()).collect();
    texts.join(" ")
}

/// Returns the kind of block that a line's marker shows, and the line without the marker.
fn split_marker(line: &str) -> (BlockKind, &str) {
    /// Markdown indents each nested list by at least this many spaces.
    const INDENT_PER_LIST: usize = 2;

    let line = without_margin(line);
    let text = line.trim_start_matches(is_space);
    if let Some(mut item) = strip_bullet(text) {
        let indent = &line[..line.len() - text.len()];
        let spaces = indent.matches(char::is_whitespace).count();
        let mut depth = 1 + spaces / INDENT_PER_LIST;
        // A nested list may start on its parent's line, as in `-   - x`. But in `- - x`, with only
        // one space, the second `-` is a minus sign in the text.
        while item.starts_with(' ')
            && let Some(inner_item) = item.trim_start().strip_prefix("- ")
        {
            item = inner_item;
            depth += 1;
        }
        return (BlockKind::ListItem { depth }, item);
    }
    let title = text.trim_start_matches('#');
    let is_heading = text.starts_with('#') && title.starts_with(char::is_whitespace);
    if is_heading && !title.trim().is_empty() {
        return (BlockKind::Heading, title);
    }
    (BlockKind::Paragraph, text)
}

/// Returns whether the character is white space, or one of the invisible ones that pasting leaves.
fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

/// Removes the `//` of a comment or the `>` of a quotation, with the space after it.
fn without_margin(line: &str) -> &str {
    for margin in ["///", "//!", "//", ">"] {
        let Some(rest) = line.trim_start().strip_prefix(margin) else {
            continue;
        };
        if rest.is_empty() {
            return rest;
        }
        if let Some(rest) = rest.strip_prefix(char::is_whitespace) {
            return rest;
        }
    }
    line
}

/// Returns the text after a list's bullet or number, or `None` if the text starts with neither.
fn strip_bullet(text: &str) -> Option<&str> {
    /// A longer number before a dot is more likely the end of a sentence.
    const MAX_DIGITS: usize = 2;
    const ROUND_BULLETS: [char; 5] = ['•', '·', '◦', '▪', '・'];

    if let Some(item) = text.strip_prefix(ROUND_BULLETS) {
        let is_row_of_dots = item.trim_start().starts_with(ROUND_BULLETS);
        return if is_row_of_dots { None } else { Some(item) };
    }
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = text.len() - after_digits.len();
    // Converters to Markdown often put a backslash before a bullet.
    let sign = after_digits.strip_prefix('\\').unwrap_or(after_digits);
    let item = match digits {
        0 => sign.strip_prefix(['-', '*', '+'])?,
        1..=MAX_DIGITS => sign.strip_prefix(['.', ')'])?,
        _ => return None,
    };
    item.strip_prefix(char::is_whitespace)
}
