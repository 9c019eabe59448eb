//! The text that is searched for examples, and the way back from an offset in that text to a line
//! of the user's file.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::cursor::TextError;
use crate::error::Error;
use crate::model::Value;
use crate::statement::markup::Block;
use crate::statement::{Example, FoundExamples};

const MAX_WARNINGS: usize = 20;

pub struct ExampleSource<'a> {
    text: Cow<'a, str>,
    path: Arc<Path>,
    /// The lines of `text`, in order.
    lines: Vec<LineStart>,
}

struct LineStart {
    offset: usize,
    /// The line's number in the user's file.
    number: usize,
}

impl<'a> ExampleSource<'a> {
    /// Takes a text that has no markup.
    pub fn from_text(text: &'a str, path: &Path) -> Self {
        let mut lines = Vec::new();
        let mut offset = 0;
        for (number, line) in (1..).zip(text.split('\n')) {
            lines.push(LineStart { offset, number });
            offset += line.len() + 1;
        }
        Self {
            text: text.into(),
            path: path.into(),
            lines,
        }
    }

    /// Joins the blocks into one text, because a value may go on over several of them.
    pub fn from_blocks(blocks: &[Block], path: &Path) -> Self {
        let mut text = String::new();
        let mut lines = Vec::new();
        for (number, line) in blocks.iter().flat_map(Block::lines) {
            let offset = text.len();
            lines.push(LineStart { offset, number });
            text.push_str(line);
            text.push('\n');
        }
        Self {
            text: text.into(),
            path: path.into(),
            lines,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_of(&self, offset: usize) -> usize {
        let lines_started = self.lines.partition_point(|line| line.offset <= offset);
        self.lines[..lines_started]
            .last()
            .map_or(1, |line| line.number)
    }

    /// Turns an error at an offset into an error at a line of the user's file.
    pub fn locate(&self, error: TextError) -> Error {
        Error::at(&self.path, error.message).on_line(self.line_of(error.offset))
    }

    /// Makes the example that starts at `offset`.
    pub fn example(&self, offset: usize, input: Vec<Value>, expected: Option<Value>) -> Example {
        Example::new(&self.path, self.line_of(offset), input, expected)
    }

    /// Adds a warning, unless the same message was given before. Every example of a statement
    /// tends to get the same warning, and once is enough.
    pub fn warn(&self, found: &mut FoundExamples, warning: TextError) {
        let warnings = &mut found.diagnostics.warnings;
        let is_repeated = warnings
            .iter()
            .any(|earlier| earlier.message == warning.message);
        if !is_repeated && warnings.len() < MAX_WARNINGS {
            warnings.push(self.locate(warning));
        }
    }
}
