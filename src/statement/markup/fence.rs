//! Reads a block of code between two of Markdown's fences, which are rows of backticks or tildes.
//!
//! People's fences often break CommonMark's rules, so this accepts any indentation, and a closing
//! fence at the end of the last line of code.

use super::block::{Block, BlockKind};
use super::builder::BlockBuilder;

/// The line that opens a fenced block.
pub struct Fence<'a> {
    /// The white space, and the `>` of any quotation, before the fence.
    margin: &'a str,
    /// The backticks or tildes.
    signs: &'a str,
    /// The word after the signs, which is usually the name of a language.
    label: &'a str,
    /// The whole line, with its line end.
    line: &'a str,
}

impl<'a> Fence<'a> {
    /// Returns the fence on the first line of `text`, or `None` if that line is not a fence.
    pub fn parse(text: &'a str) -> Option<Self> {
        regex!(FENCE = r"^([\s>]*)(?:[-*] +|\d+\. +)?(```+|~~~+)[ {.]*([\w+#]*)[^`]*$");
        let line = text.split_inclusive('\n').next()?;
        // This check is much faster than the pattern, and rules out most lines.
        if !line.contains("```") && !line.contains("~~~") {
            return None;
        }
        let (_, [margin, signs, label]) = FENCE.captures(line)?.extract();
        Some(Self {
            margin,
            signs,
            label,
            line,
        })
    }

    /// Returns whether the line may be data and not a fence: a sample input may draw a grid with
    /// rows such as `~~~` and `~~~.#`. `previous` is the block above the line.
    pub fn may_be_grid_row(&self, previous: Option<&Block>) -> bool {
        if !self.signs.starts_with('~') {
            return false;
        }
        let after_signs = self.line.trim_start().trim_start_matches('~');
        let starts_paragraph =
            previous.is_none_or(|block| block.is_blank() || block.text.starts_with("##"));
        after_signs.contains(['~', '.', '#']) || !starts_paragraph
    }

    /// Reads the block that this fence opens. `text` starts with the fence, which is on line
    /// `start_line`. Returns the block and its length in `text`, with both fences.
    pub fn read_block(&self, text: &str, start_line: usize) -> (Block, usize) {
        let mut length = self.line.len();
        let mut code_lines = Vec::new();
        for written in text[self.line.len()..].split_inclusive('\n') {
            length += written.len();
            let line = self.without_blockquote_signs(written.trim_end_matches('\n'));
            let Some(last_code) = self.strip_closing_fence(line) else {
                code_lines.push(line);
                continue;
            };
            if !last_code.trim().is_empty() {
                code_lines.push(last_code);
            }
            break;
        }

        let indent = self.shared_indent(&code_lines);
        let mut builder = BlockBuilder::new(start_line);
        for (index, line) in code_lines.into_iter().enumerate() {
            let number = start_line + 1 + index;
            builder.push(line.strip_prefix(indent).unwrap_or(line), number);
            builder.break_line(number + 1);
        }
        (builder.finish_code(BlockKind::Fenced, self.label), length)
    }

    /// Removes as many `>` from the start of a line as the opening fence has before it.
    fn without_blockquote_signs<'l>(&self, mut line: &'l str) -> &'l str {
        for _ in self.margin.matches('>') {
            match line.trim_start_matches(' ').strip_prefix('>') {
                Some(rest) => line = rest,
                None => break,
            }
        }
        line
    }

    /// Returns what comes before the closing fence, or `None` if the line does not close the block.
    fn strip_closing_fence<'l>(&self, line: &'l str) -> Option<&'l str> {
        let before = line.trim_end().strip_suffix(self.signs)?;
        let code = before.trim_end_matches(['`', '~']);
        // A row of a grid may end with tildes too.
        let is_grid_row = self.signs.starts_with('~') && code.ends_with(['.', '#']);
        if is_grid_row { None } else { Some(code) }
    }

    /// Returns the fence's indentation if every line of code has it too, and else an empty string.
    fn shared_indent(&self, code_lines: &[&str]) -> &'a str {
        // In a quotation, the indentation is what follows the last `>`.
        let indent = self.margin.rsplit('>').next().unwrap_or_default();
        let is_shared = code_lines
            .iter()
            .all(|line| line.starts_with(indent) || line.trim().is_empty());
        if is_shared { indent } else { "" }
    }
}
