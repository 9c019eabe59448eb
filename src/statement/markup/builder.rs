//! Collects the text of one block, piece by piece, together with the line number of each line.
//!
//! A *block* is one paragraph, heading, list item or piece of code. In pasted text, each line is a
//! block.

use super::block::{Block, BlockKind};

pub struct BlockBuilder {
    text: String,
    /// The number of the line where the block's markup starts.
    start_line: usize,
    /// For each line of `text`, its line number in the original text. The last one belongs to the
    /// line that is being added to.
    line_numbers: Vec<usize>,
    /// Whether the line that is being added to has more than white space.
    line_has_text: bool,
}

impl BlockBuilder {
    pub fn new(start_line: usize) -> Self {
        Self {
            text: String::new(),
            start_line,
            line_numbers: vec![start_line],
            line_has_text: false,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns whether the text is empty or ends with a line end.
    pub fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    /// Returns whether the line that is being added to has more than white space.
    pub fn line_has_text(&self) -> bool {
        self.line_has_text
    }

    /// Adds a piece that has no line end. `line` is the piece's line number in the original text.
    pub fn push(&mut self, piece: &str, line: usize) {
        self.text.push_str(piece);
        // A line is numbered by its first visible character, since tags may come before that.
        if !self.line_has_text && !piece.trim().is_empty() {
            self.line_has_text = true;
            self.line_numbers.pop();
            self.line_numbers.push(line);
        }
    }

    /// Ends a line within the block. `next_line` is the number of the line that follows.
    pub fn break_line(&mut self, next_line: usize) {
        self.text.push('\n');
        self.line_numbers.push(next_line);
        self.line_has_text = false;
    }

    /// Finishes a block of prose. If no tag gives its `kind`, a marker such as `- ` at its start
    /// does.
    pub fn finish_prose(self, kind: Option<BlockKind>) -> Block {
        let mut block = Block::from_line(self.line_numbers[0], self.text);
        block.line_numbers = self.line_numbers;
        if let Some(kind) = kind {
            block.kind = kind;
            block.may_have_marker = false;
        }
        block
    }

    /// Finishes a block of code, so that its last line ends with a line end too.
    pub fn finish_code(self, kind: BlockKind, label: &str) -> Block {
        let mut text = self.text;
        // White space after the last line end is only the indentation of the closing tag.
        let trimmed = text.trim_end_matches([' ', '\t']);
        if trimmed.is_empty() || trimmed.ends_with('\n') {
            text.truncate(trimmed.len());
        } else {
            text.push('\n');
        }
        Block {
            kind,
            text,
            line: self.start_line,
            label: label.to_lowercase(),
            line_numbers: self.line_numbers,
            may_have_marker: false,
        }
    }
}
