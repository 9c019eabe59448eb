//! Collects the prose of a whole program's statement, in the plain spelling.
//!
//! The *plain spelling* writes a formula in ASCII without markup, as in `1 <= A_i <= 10^9`. The
//! *story* is the part of a statement that describes the task.

use super::sections::{self, Section};
use crate::statement::headings::SectionKind;
use crate::statement::markup::{self, Block, FormulaMarks, is_east_asian, with_ascii_punctuation};
use crate::statement::prose::{Prose, RuleLine};

/// Returns the prose that may state rules. `input_section` has its formulas rejoined already, and
/// `text` is the whole statement.
pub fn collect(sections: &[Section], input_section: &[Block], text: &str) -> Prose {
    let prose_of = |kind| prose_lines(&markup::rejoin_formulas(sections::body_of(sections, kind)));
    let story = prose_of(SectionKind::Story);
    let constraints = prose_of(SectionKind::Constraints);
    let mut input = prose_lines(input_section);
    input.retain(|line| is_prose(line));

    // Copying from a browser may turn `10^5` into `105`. That has not happened if the text still
    // has its markup or its subscripts.
    let has_markup = text.contains(['$', '\\']) || text.contains("</");
    let has_subscripts = story
        .iter()
        .chain(&constraints)
        .any(|line| line.contains('_'));
    Prose {
        story,
        input,
        output: plain_paragraph(sections::body_of(sections, SectionKind::Output)),
        constraints_section: constraints
            .into_iter()
            .map(|text| RuleLine { text, depth: 0 })
            .collect(),
        has_markup_for_powers: has_markup || has_subscripts,
        ..Prose::default()
    }
}

/// Returns a block's lines in the plain spelling. Only a block of code has more than one line.
pub fn plain_lines(block: &Block) -> Vec<String> {
    if !block.is_code() {
        let line = block.plain_text(FormulaMarks::Dropped);
        return vec![with_ascii_punctuation(&line)];
    }
    block
        .text
        .lines()
        .map(|line| with_ascii_punctuation(&markup::plain_spelling(line, FormulaMarks::Dropped)))
        .collect()
}

/// Returns all the text of a section as one line in the plain spelling.
fn plain_paragraph(blocks: &[Block]) -> String {
    let lines: Vec<String> = blocks.iter().flat_map(plain_lines).collect();
    lines.join(" ")
}

/// Returns whether a plain line of an `Input` section is prose, and not a line of the format.
pub fn is_prose(line: &str) -> bool {
    /// A format may have a short Japanese word as a name. A line with more characters than this is
    /// prose.
    const MAX_EAST_ASIAN_IN_FORMAT: usize = 5;
    regex!(
        WORDS_OR_RANGE = concat!(
            r"(?i)\b(the|is|are|of|and|or|each|where|here|then|follows?|lines?|input|contains?)",
            r"\b[ ,:.]|[<>=]"
        )
    );
    if is_dots(line) {
        return false;
    }
    let ends_as_sentence = line.ends_with([':', '.']) && !line.ends_with("..");
    let east_asian = line.matches(is_east_asian).count();
    let is_east_asian_prose =
        east_asian > MAX_EAST_ASIAN_IN_FORMAT || (east_asian > 0 && !line.contains('_'));
    ends_as_sentence || is_east_asian_prose || WORDS_OR_RANGE.is_match(line)
}

/// Returns whether a plain line is only dots, such as `...` or `:`, which stand for more lines.
pub fn is_dots(line: &str) -> bool {
    !line.is_empty() && line.chars().all(|character| ".: ".contains(character))
}

/// Returns the plain text of each block that is neither code nor a mere decoration.
fn prose_lines(blocks: &[Block]) -> Vec<String> {
    blocks
        .iter()
        .filter(|block| !block.is_code())
        .flat_map(plain_lines)
        .filter(|line| line.contains(char::is_alphanumeric))
        .collect()
}
