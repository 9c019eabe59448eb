//! Finds the blocks of code in an article: those in a fence or a `<pre>`, and *bare* code, which
//! has no markup around it.

use super::items;
use crate::statement::markup::{self, Fences, MarkupDocument, MarkupSyntax};

pub struct CodeBlock {
    /// The line of the article where the code starts, from 1.
    pub line: usize,
    /// The language that the markup gives, in lower case. It is empty if the markup gives none.
    pub label: String,
    pub code: String,
}

/// Returns the blocks of code, in order, in a text whose line ends are `\n`.
pub fn find(text: &str) -> Vec<CodeBlock> {
    let document = markup::parse(text, MarkupSyntax::Mixed, Fences::MakeBlocks);
    let mut blocks = Vec::new();
    for block in document.blocks.iter().filter(|block| block.is_code()) {
        blocks.push(CodeBlock {
            line: block.first_text_line(),
            label: block.label.clone(),
            code: tidy(&block.text),
        });
    }

    // Bare code is taken from the text as written, because `Box<U>` and `&sum;` are not HTML there.
    let unmarked = with_plain_spaces(&unmarked_text(text, &document));
    let lines: Vec<&str> = unmarked.lines().collect();
    for range in items::find_code(&lines) {
        blocks.push(CodeBlock {
            line: range.start + 1,
            label: String::new(),
            code: tidy(&lines[range].join("\n")),
        });
    }
    blocks.sort_by_key(|block| block.line);
    blocks
}

/// Returns the text without its marked code and its hidden elements. Every line keeps its number.
fn unmarked_text(text: &str, document: &MarkupDocument) -> String {
    let mut unmarked = String::new();
    let mut copied = 0;
    for range in &document.code_and_hidden {
        unmarked.push_str(&text[copied..range.start]);
        // The removed text leaves a full stop and its line ends. The full stop counts as prose, so
        // the bare code before it is never joined to the bare code after it.
        unmarked.push('.');
        unmarked.extend(text[range.clone()].matches('\n'));
        copied = range.end;
    }
    unmarked + &text[copied..]
}

fn with_plain_spaces(text: &str) -> String {
    text.replace('\u{a0}', " ")
        .replace(['\u{200b}', '\u{feff}'], "")
}

/// Removes what a page adds to code: line numbers, indentation that all lines share, and empty
/// lines around it.
fn tidy(code: &str) -> String {
    let code = with_plain_spaces(code);
    let lines: Vec<&str> = code
        .trim_end()
        .lines()
        .skip_while(|line| line.trim().is_empty())
        .collect();
    let lines = without_line_numbers(&lines).unwrap_or(lines);
    let shared_indent = lines
        .iter()
        .filter(|line| !line.trim().is_empty())
        .map(|line| items::indent_of(line))
        .min()
        .unwrap_or(0);
    let mut tidied = String::new();
    for line in lines {
        tidied.push_str(line.get(shared_indent..).unwrap_or_default());
        tidied.push('\n');
    }
    tidied
}

/// Returns the lines without their numbers, or `None` unless they are numbered 1, 2, 3 and so on.
fn without_line_numbers<'a>(lines: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut unnumbered = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let number = (index + 1).to_string();
        unnumbered.push(line.trim_start().strip_prefix(&number)?);
    }
    Some(unnumbered)
}
