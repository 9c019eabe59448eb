//! Turns a text in HTML, Markdown or plain text into a list of blocks: headings, paragraphs, list
//! items and code. Every other part of `statement` works from these blocks.
//!
//! There are two steps. [`parse`] finds the blocks, and changes their text as little as it can,
//! because a block may hold a sample. [`Block::plain_text`] then gives a block of prose one plain
//! spelling, whether it was written in TeX, HTML or Unicode.
//!
//! ```text
//! <h3>Constraints</h3>                     Heading     Constraints
//! <ul><li>1 &le; N \leq 10<sup>5</sup>     ListItem    1 <= N <= 10^5
//! ```
//!
//! Invariants:
//! - Each line of a block knows its line number in the original text.
//! - Parsing takes linear time and never fails. Markup that is not understood stays as text.
//!
//! The parser is our own, because statements mix tags with text that only looks like tags, such as
//! `a<b`, `vector<int>` and the string `"<b>"`. A parser that follows the HTML or CommonMark
//! standard would lose that text.

mod block;
mod builder;
mod fence;
mod html;
mod katex;
mod parser;
mod spelling;
mod syntax;
#[cfg(test)]
mod tests;

pub use block::{Block, BlockKind, MarkupDocument, join_text};
pub use html::without_layout_tags;
pub use katex::rejoin_formulas;
pub use parser::parse;
pub use spelling::{
    FormulaMarks, is_east_asian, plain_spelling, to_ascii_form, with_ascii_punctuation,
};
pub use syntax::{Fences, MarkupSyntax};

/// Returns the text with every line end, of any platform, as `\n`.
pub fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
