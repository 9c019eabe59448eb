//! Finds where a sample's output ends in pasted text, which has no markup to show it.
//!
//! ```text
//! Sample Output 1
//! Yes
//! 3
//! The sum of 1 and 2 is 3.      an explanation starts here
//! ```
//!
//! An expected output that is cut short can let a wrong solution pass, while one that is too long
//! fails every solution at once and is soon noticed. So a line is left out only if it is plainly an
//! explanation. Wherever the end is a guess, a warning gives the line.

use crate::statement::markup::{Block, is_east_asian};
use crate::statement::program::line_message::LineMessage;
use crate::words::shorten;

/// What the rest of the statement tells about where an output ends.
#[derive(Clone, Copy)]
pub struct OutputContext<'a> {
    /// The text under the statement's `Output` heading.
    pub description: &'a str,
    /// Whether explanations have headings of their own, so that none follows the output directly.
    pub ends_at_next_heading: bool,
}

pub struct OutputEnd {
    /// How many of the lines are the output.
    pub line_count: usize,
    pub warning: Option<LineMessage>,
}

/// What a line below the first line of an output seems to be.
enum LineRole {
    Output,
    /// The line is kept, but it may be the start of an explanation.
    DoubtfulOutput,
    /// The line reads as the start of an explanation.
    Explanation,
    /// The line is surely not output, as it is code or has a label such as `Note:`.
    End,
}

/// Finds the end of the output in `lines`, which are all the lines up to the next heading. There
/// must be a first line, and it must not be empty.
pub fn find_end(lines: &[Block], context: OutputContext) -> OutputEnd {
    let mut warning = None;
    // The first line is always kept. It gets a warning if it reads as an explanation.
    if !context.ends_at_next_heading
        && starts_explanation(lines, 0)
        && !is_quoted_in(context.description, lines[0].text.trim())
    {
        warning = Some(kept_line_warning(&lines[0]));
    }
    for (index, line) in lines.iter().enumerate().skip(1) {
        match role_of(lines, index, context) {
            LineRole::Output => {}
            LineRole::DoubtfulOutput => {
                warning.get_or_insert_with(|| kept_line_warning(line));
            }
            LineRole::Explanation => {
                return OutputEnd {
                    line_count: index,
                    warning: Some(dropped_line_warning(line)),
                };
            }
            LineRole::End => {
                return OutputEnd {
                    line_count: index,
                    warning,
                };
            }
        }
    }
    OutputEnd {
        line_count: lines.len(),
        warning,
    }
}

fn role_of(lines: &[Block], index: usize, context: OutputContext) -> LineRole {
    regex!(LABEL = r"(?i)^\W*(explanation|note|hint)s?( \d+)?\W*[:：]");
    let first = lines[0].text.trim();
    let text = lines[index].text.trim();
    if lines[index].is_code() || LABEL.is_match(text) {
        return LineRole::End;
    }
    if text.is_empty() || starts_with_same_word(text, first) {
        return LineRole::Output;
    }
    if is_quoted_in(context.description, text) && !is_before_power_or_subscript(lines, index) {
        return LineRole::Output;
    }

    let follows_empty_line = lines[index - 1].is_blank();
    let is_prose = starts_explanation(lines, index) || (follows_empty_line && has_two_words(text));
    if is_prose {
        // If the output starts with a sentence, its next lines may well be sentences too.
        let continues_sentences = is_sentence(first) && !follows_empty_line;
        if context.ends_at_next_heading || continues_sentences {
            return LineRole::DoubtfulOutput;
        }
        return LineRole::Explanation;
    }
    if !context.ends_at_next_heading && (is_sentence(text) || has_new_formula_signs(text, first)) {
        return LineRole::DoubtfulOutput;
    }
    LineRole::Output
}

fn dropped_line_warning(line: &Block) -> LineMessage {
    let message = format!(
        "cannot tell where the sample's output ends, so `{}` was taken to start an explanation; \
         if that line is a part of the output, correct the case",
        shorten(line.text.trim(), 40)
    );
    LineMessage::new(line.line, message)
}

fn kept_line_warning(line: &Block) -> LineMessage {
    let message = format!(
        "cannot tell where the sample's output ends, so `{}` was kept as a part of the output; \
         if that line starts an explanation, correct the case",
        shorten(line.text.trim(), 40)
    );
    LineMessage::new(line.line, message)
}

/// Returns whether a line is plainly the start of an explanation, and not just a line with words.
fn starts_explanation(lines: &[Block], index: usize) -> bool {
    regex!(CREDIT = r"(?i)https?://|^author\b");
    regex!(FORMULA = r"\$[^$]*\w[^$]*\$|=.*[.,]$");
    let text = lines[index].text.trim();
    // The statement may have been pasted into a comment of a source file.
    let ends_comment = ["*/", "\"\"\"", "'''"].contains(&text);
    ends_comment
        || is_full_sentence(lines, index)
        || CREDIT.is_match(text)
        || FORMULA.is_match(text)
        || is_before_power_or_subscript(lines, index)
}

/// Returns whether a line is a sentence that is long, has punctuation or goes on with a formula.
fn is_full_sentence(lines: &[Block], index: usize) -> bool {
    const MIN_WORDS_IN_LONG_LINE: usize = 7;
    let line = &lines[index].text;
    let text = line.trim();
    // In text copied from a browser, a formula starts a new line, so the words before it end with a
    // space. That space means nothing in a copy that has one after every line.
    let mut nearby = lines.iter().skip(index).take(3);
    let is_before_formula = line.ends_with(' ') && nearby.any(|other| !other.text.ends_with(' '));
    let has_punctuation = text.ends_with(['.', ',', ':', '。', '、', '，', '：', '．']);
    let is_long = text.split(' ').count() >= MIN_WORDS_IN_LONG_LINE || text.contains('。');
    is_sentence(line) && (is_before_formula || has_punctuation || is_long)
}

/// Returns whether the next line is a power or a subscript. Copying a formula from a browser gives
/// each of those a line of its own, between a line that ends with a space and one that starts with
/// one.
fn is_before_power_or_subscript(lines: &[Block], index: usize) -> bool {
    let formula_goes_on = lines
        .get(index + 2)
        .is_some_and(|line| line.text.starts_with([' ', '\u{200b}']));
    let is_output_indented = lines[0].text.starts_with(' ');
    lines[index].text.ends_with(' ') && formula_goes_on && !is_output_indented
}

/// Returns whether the description of the output gives this line as something to print. It may
/// give the whole line, or, in quotes, the words before the line's first number.
fn is_quoted_in(description: &str, line: &str) -> bool {
    /// A longer line that the description also has is more likely prose than something to print.
    const MAX_WHOLE_LINE_BYTES: usize = 39;
    if line.len() <= MAX_WHOLE_LINE_BYTES && description.contains(line) {
        return true;
    }
    let first_digit = line.find(|character: char| character.is_ascii_digit());
    let words = &line[..first_digit.unwrap_or(line.len())];
    has_two_words(words)
        && ['"', '“', '\'', '`']
            .iter()
            .any(|quote| description.contains(&format!("{quote}{words}")))
}

/// Returns whether two lines start with the same word, as `Case 1:` and `Case 2:` do.
fn starts_with_same_word(line: &str, other: &str) -> bool {
    let (Some((word, _)), Some((other_word, _))) = (line.split_once(' '), other.split_once(' '))
    else {
        return false;
    };
    word == other_word && word.starts_with(char::is_alphabetic)
}

fn has_two_words(text: &str) -> bool {
    regex!(TWO_WORDS = r"[A-Za-z]{2}\W? [A-Za-z]{2}");
    TWO_WORDS.is_match(text)
}

/// Returns whether the line has a sign of a formula that the output's first line does not have.
fn has_new_formula_signs(line: &str, first_line: &str) -> bool {
    line.chars()
        .filter(|&character| "=([,$<>".contains(character) || !character.is_ascii())
        .any(|sign| !first_line.contains(sign))
}

/// Returns whether a line looks like a sentence, or like the start of one.
pub fn is_sentence(line: &str) -> bool {
    // A copied formula breaks its line, so the start of a sentence may be one word and a space.
    regex!(
        CAPITALISED_WORDS = concat!(
            r"^\W*([A-Z][a-z]+[,:]? $|[A-Z][a-z]*[,:]? [a-z]{2}",
            r"|[A-Z][a-z]+[,:]? \S+ ([a-z]{2}|$))"
        )
    );
    regex!(COMMON_WORD = r"(?i)\b(the|is|are|and|can|this|that|so|of|we|you|has|for)\b");
    CAPITALISED_WORDS.is_match(line)
        || (line.contains(' ') && COMMON_WORD.is_match(line))
        || line.contains(is_east_asian)
}
