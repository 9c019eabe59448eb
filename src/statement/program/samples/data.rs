//! Takes the data of a sample's input or output out of the blocks under its heading.
//!
//! Those blocks may also hold buttons, Markdown's decoration and an explanation. The data itself is
//! never changed.
//!
//! A *block* is one paragraph, heading, list item or piece of code. In pasted text, each line is a
//! block.

use super::pasted_output::{self, OutputContext, is_sentence};
use crate::statement::headings::without_buttons;
use crate::statement::markup::Block;
use crate::statement::program::line_message::LineMessage;

/// Returns the input in the body of a section.
pub fn read_input(body: &[Block], warnings: &mut Vec<LineMessage>) -> String {
    let body = trim(body);
    if let Some(code) = body.iter().find(|block| block.is_code()) {
        return code.text.clone();
    }
    let Some(remark) = find_remark(body) else {
        return join_lines(body);
    };
    let message = "cannot tell where the sample's input ends, so this line was taken to start an \
                   explanation; if the line is a part of the input, correct the case";
    warnings.push(LineMessage::new(body[remark].line, message));
    join_lines(trim(&body[..remark]))
}

/// Returns the index of the line where a remark starts below a pasted input.
///
/// An input may have sentences too. So only the first line that looks like a sentence can start a
/// remark, and only if it is long and follows an empty line.
fn find_remark(lines: &[Block]) -> Option<usize> {
    const MAX_DATA_SENTENCE_BYTES: usize = 30;
    let index = lines.iter().position(|line| is_sentence(&line.text))?;
    let follows_empty_line = index > 0 && lines[index - 1].is_blank();
    if follows_empty_line && lines[index].text.len() > MAX_DATA_SENTENCE_BYTES {
        Some(index)
    } else {
        None
    }
}

/// Returns the output in the body of a section.
pub fn read_output(
    body: &[Block],
    context: OutputContext,
    warnings: &mut Vec<LineMessage>,
) -> String {
    let body = trim(body);
    let Some(first) = body.first() else {
        return String::new();
    };
    // The first block of code is the output, if the body starts with it or with a sentence. If the
    // body starts with data, that block belongs to the explanation.
    if let Some(code) = body.iter().find(|block| block.is_code())
        && (first.is_code() || is_sentence(&first.text))
    {
        return code.text.clone();
    }
    if let Some(lines) = leading_lines_in_backticks(body) {
        return join_lines(lines);
    }
    let end = pasted_output::find_end(body, context);
    if let Some(warning) = end.warning {
        warnings.push(warning);
    }
    join_lines(trim(&body[..end.line_count]))
}

/// Returns the first lines if Markdown has backticks around each of them, or around all of them.
fn leading_lines_in_backticks(lines: &[Block]) -> Option<&[Block]> {
    let count = lines
        .iter()
        .take_while(|line| strip_backticks(&line.text).is_some())
        .count();
    if count > 0 {
        return Some(&lines[..count]);
    }
    if !lines.first()?.text.starts_with('`') {
        return None;
    }
    let last = lines.iter().position(|line| line.text.ends_with('`'))?;
    Some(&lines[..=last])
}

/// Removes the buttons above the data, a `---` below it, and the empty lines around it.
pub fn trim(body: &[Block]) -> &[Block] {
    let leading = body
        .iter()
        .take_while(|block| !block.is_code() && without_buttons(&block.text).trim().is_empty())
        .count();
    let body = without_trailing_blanks(&body[leading..]);
    if let [data @ .., gap, last] = body
        && gap.is_blank()
        && !last.is_code()
        && last.text.trim() == "---"
    {
        return without_trailing_blanks(data);
    }
    body
}

fn without_trailing_blanks(body: &[Block]) -> &[Block] {
    let blanks = body.iter().rev().take_while(|line| line.is_blank()).count();
    &body[..body.len() - blanks]
}

/// Joins lines into the text of a sample, without the margin or the backticks that Markdown has
/// around all of them. Each line of the result ends with `\n`.
fn join_lines(blocks: &[Block]) -> String {
    let margin = shared_margin(blocks);
    let mut lines: Vec<&str> = blocks
        .iter()
        .map(|block| block.text.strip_prefix(margin).unwrap_or(&block.text))
        .collect();
    if lines.iter().all(|line| strip_backticks(line).is_some()) {
        lines = lines.into_iter().filter_map(strip_backticks).collect();
    }
    let text = lines.join("\n");
    let text = strip_backticks(&text).unwrap_or(&text);
    text.lines().map(|line| format!("{line}\n")).collect()
}

/// Returns the mark of indented code or of a quotation, if every line starts with the same one.
fn shared_margin(lines: &[Block]) -> &'static str {
    for margin in ["\t", "    ", "> "] {
        let has_margin = |line: &Block| line.text.starts_with(margin) || line.is_blank();
        if lines.iter().all(has_margin) {
            return margin;
        }
    }
    ""
}

/// Returns the text between the backticks, if all of the text is one span of Markdown's code.
fn strip_backticks(text: &str) -> Option<&str> {
    let code = text.strip_prefix('`')?.strip_suffix('`')?;
    if code.contains('`') { None } else { Some(code) }
}
