//! Finds where a sample's output ends in pasted text, which has no markup to show it.
//!
//! An output that is cut short can pass a wrong solution, while one that is too long fails every solution at once.
//! So a line is left out only if it is plainly an explanation. Wherever the end is a guess, a warning gives the line.

use super::lines::Line;
use crate::words::shorten;

pub struct End {
    /// How many of the lines are the output.
    pub length: usize,
    /// A warning and its line.
    pub doubt: Option<(usize, String)>,
}

/// `body` is what stands between the output's heading and the next heading, and does not start with an empty line.
/// It `is_closed` if the statement keeps its explanations under headings of their own. `output_rules` is what the
/// statement says under `Output`.
pub fn end_of(body: &[Line], is_closed: bool, output_rules: &str) -> End {
    regex!(LABEL = r"(?i)^\W*(explanation|note|hint)s?( \d+)?\W*[:：]");
    let first = body[0].text.trim();
    let mut doubt = None;
    if is_explanation(body, 0) && !is_quoted(first, output_rules) && !is_closed {
        doubt = Some(kept(&body[0]));
    }
    for (at, line) in body.iter().enumerate().skip(1) {
        let text = line.text.trim();
        if line.is_block || LABEL.is_match(text) {
            return End { length: at, doubt };
        }
        if line.is_blank()
            || starts_alike(text, first)
            || is_quoted(text, output_rules) && !is_drawn(body, at)
        {
            continue;
        }
        let follows_gap = body[at - 1].is_blank();
        let is_prose = is_explanation(body, at) || follows_gap && has_words(text);
        // The lines of an output that starts with a sentence may well be sentences too.
        let continues_prose = is_sentence(first) && !follows_gap;
        if is_prose && !is_closed && !continues_prose {
            return End {
                length: at,
                doubt: Some(left_out(line)),
            };
        }
        let is_unlike = is_sentence(text) || has_new_signs(text, first);
        if doubt.is_none() && (is_prose || is_unlike && !is_closed) {
            doubt = Some(kept(line));
        }
    }
    End {
        length: body.len(),
        doubt,
    }
}

fn left_out(line: &Line) -> (usize, String) {
    let message = format!(
        "the paste does not show where the output ends, and `{}` was taken to start an explanation; \
         if it is part of the output, correct the case",
        shorten(line.text.trim(), 40)
    );
    (line.number, message)
}

fn kept(line: &Line) -> (usize, String) {
    let message = format!(
        "the paste does not show where the output ends, and `{}` was kept as part of it; \
         if it starts an explanation, correct the case",
        shorten(line.text.trim(), 40)
    );
    (line.number, message)
}

/// Whether the line is plainly the start of an explanation, and not merely a line with words in it.
fn is_explanation(body: &[Line], at: usize) -> bool {
    regex!(CREDIT = r"(?i)https?://|^author\b");
    regex!(FORMULA = r"\$[^$]*\w[^$]*\$|=.*[.,]$");
    const WORDS_OF_A_LONG_LINE: usize = 7;
    let line = &body[at].text;
    let text = line.trim();
    // A drawn formula starts a new line, so the words before it end with a space. Some copies pad every line.
    let is_before_formula = line.ends_with(' ')
        && body
            .iter()
            .skip(at)
            .take(3)
            .any(|it| !it.text.ends_with(' '));
    let goes_on =
        is_before_formula || text.ends_with(['.', ',', ':', '。', '、', '，', '：', '．']);
    let is_long = text.split(' ').count() >= WORDS_OF_A_LONG_LINE || text.contains('。');
    let ends_comment = ["*/", "\"\"\"", "'''"].contains(&text);
    is_sentence(line) && (goes_on || is_long)
        || CREDIT.is_match(text)
        || FORMULA.is_match(text)
        || is_drawn(body, at)
        || ends_comment
}

/// Whether a drawn power or index follows on a line of its own.
fn is_drawn(body: &[Line], at: usize) -> bool {
    let is_continued = body
        .get(at + 2)
        .is_some_and(|after| after.text.starts_with([' ', '\u{200b}']));
    body[at].text.ends_with(' ') && is_continued && !body[0].text.starts_with(' ')
}

/// Whether the statement gives the line, or in quotes its first words, as something to print.
fn is_quoted(text: &str, output_rules: &str) -> bool {
    const LONGEST_QUOTE: usize = 40;
    let words = text
        .split(|c: char| c.is_ascii_digit())
        .next()
        .unwrap_or_default();
    let starts_quote = has_words(words)
        && ['"', '“', '\'', '`']
            .iter()
            .any(|quote| output_rules.contains(&format!("{quote}{words}")));
    starts_quote || text.len() < LONGEST_QUOTE && output_rules.contains(text)
}

/// As `Case 1:` and `Case 2:` do.
fn starts_alike(text: &str, first: &str) -> bool {
    let Some((word, _)) = text.split_once(' ') else {
        return false;
    };
    word.starts_with(char::is_alphabetic)
        && first
            .split_once(' ')
            .is_some_and(|(other, _)| other == word)
}

fn has_words(text: &str) -> bool {
    regex!(TWO_WORDS = r"[A-Za-z]{2}\W? [A-Za-z]{2}");
    TWO_WORDS.is_match(text)
}

/// Whether it has a sign of a formula that the output's first line lacks.
fn has_new_signs(text: &str, first: &str) -> bool {
    let is_sign = |c: char| "=([,$<>".contains(c) || !c.is_ascii();
    text.chars().any(|c| is_sign(c) && !first.contains(c))
}

/// A drawn formula breaks its line, so what comes before one may be a single word and a space.
pub fn is_sentence(text: &str) -> bool {
    regex!(
        WORDS =
            r"^\W*([A-Z][a-z]+[,:]? $|[A-Z][a-z]*[,:]? [a-z]{2}|[A-Z][a-z]+[,:]? \S+ ([a-z]{2}|$))"
    );
    regex!(SMALL_WORD = r"(?i)\b(the|is|are|and|can|this|that|so|of|we|you|has|for)\b");
    let is_east_asian = |c: char| ('\u{3001}'..='鿿').contains(&c);
    WORDS.is_match(text)
        || text.contains(' ') && SMALL_WORD.is_match(text)
        || text.contains(is_east_asian)
}
