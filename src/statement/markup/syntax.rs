//! Decides which markup a text is written in.
//!
//! The choice depends on the kind of problem. Where the solution is a function, the strings in the
//! examples are in quotes, so anything outside quotes may be taken for a tag. Where it is a whole
//! program, the samples have no quotes and may look like HTML themselves, so the statement needs a
//! clear sign of being HTML.

/// The markup of a text, which tells the parser what `<` and `&` mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MarkupSyntax {
    /// Plain text. Every line is kept as it is.
    Text,
    /// Markdown. Lines are kept as they are, except for tags that only lay out the page.
    Markdown,
    /// Text or Markdown that may have HTML anywhere. Only well-known tags are markup, and a quoted
    /// string on a line without markup is kept as it is.
    Mixed,
    /// A web page. Every tag is markup, and a single line end does not end a paragraph.
    Html,
}

/// What the parser does with Markdown's code fences, such as three backticks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fences {
    /// The lines between two fences become one block of code.
    MakeBlocks,
    /// The fences and the lines between them are parsed like any other lines.
    Ignore,
}

impl MarkupSyntax {
    /// Returns the syntax of a function's statement.
    pub fn of_function_statement(text: &str) -> Self {
        regex!(WHOLE_PAGE = r"(?i)^<(!doctype|html)");
        if WHOLE_PAGE.is_match(text.trim_start()) {
            Self::Html
        } else {
            Self::Mixed
        }
    }

    /// Returns the syntax of a whole program's statement, judged by its text alone.
    pub fn of_program_statement(text: &str) -> Self {
        regex!(HTML = r"(?i)<pre[\s>]|^\s*<(!doctype|html|!--)");
        regex!(MARKDOWN_HEADING = r"(?m)^#{1,6} +[^#.\s]");
        if HTML.is_match(text) {
            Self::Html
        } else if MARKDOWN_HEADING.is_match(text) {
            Self::Markdown
        } else {
            Self::Text
        }
    }
}
