//! Repairs a paste that has an empty line after every line, as some editors and chat programs make it.

use super::lines::Line;
use super::pasted_output::is_sentence;
use super::sections::{self, Part};

pub const DOUBLE_SPACED: &str = "the paste has an empty line after every line, so those were removed from the \
                                 samples; if a sample really has empty lines, correct the case";

/// The heading's line of the first sample that double spacing has torn apart, if the text is double-spaced.
pub fn double_spaced_sample(lines: &[Line]) -> Option<usize> {
    let has_adjacent_lines = lines
        .windows(2)
        .any(|pair| !is_empty(&pair[0]) && !is_empty(&pair[1]));
    if has_adjacent_lines || lines.iter().any(|line| line.is_block) {
        return None;
    }
    // Markdown of short paragraphs looks the same, and needs no repair as long as each sample is one line.
    for section in sections::of(lines) {
        let is_sample = matches!(
            section.part,
            Part::SampleInput | Part::SampleOutput | Part::SamplePair
        );
        let is_data = |line: &&Line| !is_empty(line) && !is_rule(line) && !is_sentence(&line.text);
        if is_sample && section.body.iter().filter(is_data).count() > 1 {
            return Some(section.heading.number);
        }
    }
    None
}

/// Removes the first of every two empty lines, so that a line that was empty before the doubling stays.
pub fn single_spaced(lines: &[Line]) -> Vec<Line> {
    let mut kept = Vec::new();
    let mut is_spacing_next = false;
    for (at, line) in lines.iter().enumerate() {
        // Only the gap before it tells Markdown's rule from a row of dashes in a sample.
        let is_before_rule = lines.get(at + 1).is_some_and(is_rule);
        if is_spacing_next && is_empty(line) && !is_before_rule {
            is_spacing_next = false;
        } else {
            kept.push(line.clone());
            is_spacing_next = true;
        }
    }
    kept
}

/// A line with only a tab is not empty: it divides a table's cells.
fn is_empty(line: &Line) -> bool {
    line.text.trim_matches(' ').is_empty()
}

fn is_rule(line: &Line) -> bool {
    line.text.trim() == "---"
}
