//! Repairs a paste that has an empty line after every line, as some editors and chat programs make.

use super::line_message::LineMessage;
use super::samples::is_sentence;
use super::sections;
use crate::statement::headings::SectionKind;
use crate::statement::markup::Block;

/// Removes the added empty lines if the text is double-spaced, and then returns a warning.
pub fn repair_double_spacing(blocks: &mut Vec<Block>) -> Option<LineMessage> {
    let line = find_double_spaced_sample(blocks)?;
    *blocks = single_spaced(blocks);
    let message = "the pasted text has an empty line after every line, so those empty lines were \
                   removed from the samples; if a sample really has empty lines, correct the case";
    Some(LineMessage::new(line, message))
}

/// Returns the line of the first sample that double spacing has pulled apart.
fn find_double_spaced_sample(blocks: &[Block]) -> Option<usize> {
    let has_adjacent_lines = blocks
        .windows(2)
        .any(|pair| !is_empty(&pair[0]) && !is_empty(&pair[1]));
    if has_adjacent_lines || blocks.iter().any(Block::is_code) {
        return None;
    }
    // Markdown with short paragraphs looks the same. It needs no repair if each sample is one line.
    let is_data = |line: &&Block| !is_empty(line) && !is_divider(line) && !is_sentence(&line.text);
    for section in sections::divide(blocks) {
        let is_sample = section.starts_sample() || section.kind == SectionKind::SampleOutput;
        if is_sample && section.body.iter().filter(is_data).count() > 1 {
            return Some(section.line);
        }
    }
    None
}

/// Removes the empty line after each line. A line that was empty before the doubling stays.
fn single_spaced(lines: &[Block]) -> Vec<Block> {
    let mut kept = Vec::new();
    let mut expects_added_line = false;
    for (index, line) in lines.iter().enumerate() {
        // The empty line before a `---` is kept, because without it Markdown's divider would look
        // like a row of dashes in a sample.
        let is_before_divider = lines.get(index + 1).is_some_and(is_divider);
        if expects_added_line && is_empty(line) && !is_before_divider {
            expects_added_line = false;
        } else {
            kept.push(line.clone());
            expects_added_line = true;
        }
    }
    kept
}

/// A line with only a tab is not empty, because it divides the cells of a table.
fn is_empty(line: &Block) -> bool {
    line.text.trim_matches(' ').is_empty()
}

fn is_divider(line: &Block) -> bool {
    line.text.trim() == "---"
}
