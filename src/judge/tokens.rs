//! Compares a program's output with the expected text, token by token.
//!
//! A token is a run (an unbroken sequence) of characters that are not white space. By default, two
//! outputs are equal if they have the same tokens, whatever white space lies between them. The
//! problem's rules, in [`TokenComparison`], can make white space count, ignore letter case, or give
//! numbers a tolerance.
//!
//! Outputs are compared as bytes, because a program may print text that is not valid UTF-8.

use super::mismatch::{CONTEXT_LINES, MAX_EXCERPT_LINES, clip_line};
use crate::model::{Excerpt, Mismatch, TokenComparison, Tolerance, Value};
use crate::words::{count, shorten};

/// If two outputs are equal within this tolerance, the user gets a hint about rounding.
const ROUNDING_TOLERANCE: Tolerance = Tolerance {
    absolute: 1e-6,
    relative: 1e-6,
};
/// How much of a token the headline (the first line of the description) quotes, when the token is
/// valid UTF-8 and when it is not.
const MAX_TOKEN_CHARS: usize = 40;
const MAX_BINARY_TOKEN_CHARS: usize = 80;
const VERTICAL_TAB: u8 = 0x0B;

/// A *piece* is a token or a run of white space, as a slice of the whole output. `None` stands for
/// the end of the output.
type Piece<'a> = Option<&'a [u8]>;

/// Returns `None` if the outputs are equal under `rules`, and their first difference otherwise.
pub fn compare(rules: TokenComparison, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
    let mut differing_pairs = differences(rules, expected, actual);
    let (expected_piece, actual_piece) = differing_pairs.next()?;
    let difference_count = 1 + differing_pairs.count();
    let expected_position = TokenPosition::find(expected, expected_piece);
    let actual_position = TokenPosition::find(actual, actual_piece);

    let position = if actual_piece.is_some() {
        &actual_position
    } else {
        &expected_position
    };
    let verb = if difference_count == 1 {
        "differs"
    } else {
        "differ"
    };
    let headline = format!(
        "first difference at line {}, token {}: expected {}, got {}; {} {verb}",
        position.line + 1,
        position.token + 1,
        describe(expected_piece),
        describe(actual_piece),
        count(difference_count, "token"),
    );

    let first_differing_line = expected_position.line.min(actual_position.line);
    let first_line = first_differing_line.saturating_sub(CONTEXT_LINES);
    let mut expected_excerpt = excerpt(expected, first_line, &expected_position);
    let mut actual_excerpt = excerpt(actual, first_line, &actual_position);
    if rules.exact_spacing {
        match (expected.ends_with(b"\n"), actual.ends_with(b"\n")) {
            (false, true) => mark_missing_line_end(&mut expected_excerpt),
            (true, false) => mark_missing_line_end(&mut actual_excerpt),
            _ => {}
        }
    }
    Some(Mismatch {
        headline,
        expected: expected_excerpt,
        actual: actual_excerpt,
        numbered_from: Some(first_line + 1),
        hint: hint(rules, expected, actual).map(str::to_owned),
        ..Mismatch::default()
    })
}

/// Returns advice if one looser rule would make the outputs equal.
fn hint(rules: TokenComparison, expected: &[u8], actual: &[u8]) -> Option<&'static str> {
    let are_equal_under = |rules| differences(rules, expected, actual).next().is_none();
    if are_equal_under(with_any_spacing(rules)) {
        return Some(
            "the outputs differ only in white space; if white space does not matter, remove \
             \"compare\": \"exact\" from problem.json",
        );
    }
    let mut any_case = rules;
    any_case.ignore_case = true;
    if are_equal_under(any_case) {
        return Some(
            "the outputs differ only in upper and lower case; if both are right, set \
             \"caseSensitive\": false in problem.json",
        );
    }
    let mut any_rounding = rules;
    any_rounding.tolerance.get_or_insert(ROUNDING_TOLERANCE);
    if are_equal_under(any_rounding) {
        return Some(
            "the outputs differ only in rounding; if the statement allows a small error, set \
             \"tolerance\" in problem.json",
        );
    }
    None
}

fn with_any_spacing(mut rules: TokenComparison) -> TokenComparison {
    rules.exact_spacing = false;
    rules
}

pub fn count_tokens(text: &[u8]) -> usize {
    runs(text).filter(|run| is_token(run)).count()
}

/// Returns how many tokens of `actual` come before its first wrong token, or `None` if no token is
/// wrong.
///
/// If a line ends too soon, the last token of that line counts as the wrong token, so that the
/// mistake is placed on that line and not on the next. For example, if the line `1 2 3` is
/// expected, and `actual` has `1 2` and then more lines, the result is 1.
pub fn count_right_tokens(rules: TokenComparison, expected: &[u8], actual: &[u8]) -> Option<usize> {
    let (expected_piece, actual_piece) =
        differences(with_any_spacing(rules), expected, actual).next()?;
    let before_difference = match actual_piece {
        Some(piece) => text_before(actual, piece),
        None => actual,
    };
    let right_tokens = count_tokens(before_difference);

    let expected_position = TokenPosition::find(expected, expected_piece);
    let actual_position = TokenPosition::find(actual, actual_piece);
    let expected_line_goes_on = expected_position.token > 0;
    let actual_starts_next_line =
        actual_position.token == 0 && actual_position.line == expected_position.line + 1;
    if expected_line_goes_on && actual_starts_next_line {
        return Some(right_tokens.saturating_sub(1));
    }
    Some(right_tokens)
}

/// Pairs the pieces of the two outputs in order, and returns the pairs that differ.
fn differences<'a>(
    rules: TokenComparison,
    expected: &'a [u8],
    actual: &'a [u8],
) -> impl Iterator<Item = (Piece<'a>, Piece<'a>)> {
    let mut expected_pieces = pieces(rules, expected);
    let mut actual_pieces = pieces(rules, actual);
    std::iter::from_fn(move || {
        loop {
            match (expected_pieces.next(), actual_pieces.next()) {
                (None, None) => return None,
                (Some(expected), Some(actual)) if are_equal(rules, expected, actual) => {}
                pair => return Some(pair),
            }
        }
    })
}

/// Returns the tokens of `text` and, if spacing counts, the runs of white space between them.
fn pieces(rules: TokenComparison, text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let keeps_white_space = rules.exact_spacing;
    runs(text).filter(move |run| keeps_white_space || is_token(run))
}

/// Splits `text` into tokens and runs of white space.
fn runs(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|&left, &right| is_space(left) == is_space(right))
}

fn is_token(run: &[u8]) -> bool {
    !is_space(run[0])
}

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == VERTICAL_TAB
}

/// Returns whether two pieces are equal under `rules`.
fn are_equal(rules: TokenComparison, expected: &[u8], actual: &[u8]) -> bool {
    if expected == actual || (rules.ignore_case && expected.eq_ignore_ascii_case(actual)) {
        return true;
    }
    let Some(tolerance) = rules.tolerance else {
        return false;
    };
    let (Some(expected_number), Some(actual_number)) =
        (parse_finite(expected), parse_finite(actual))
    else {
        return false;
    };
    if is_integer(expected) && is_integer(actual) && !rules.tolerates_integers {
        // Integers get no tolerance. These two are written differently, so they are equal only if
        // both are zero, as `-0` and `0` are.
        return expected_number == 0.0 && actual_number == 0.0;
    }
    tolerance.accepts(expected_number, actual_number)
}

fn parse_finite(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    if number.is_finite() {
        Some(number)
    } else {
        None
    }
}

/// Returns whether a number is written without a decimal point or an exponent.
fn is_integer(number: &[u8]) -> bool {
    number
        .iter()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'))
}

/// Returns the piece as it appears in a headline.
fn describe(piece: Piece) -> String {
    let Some(piece) = piece else {
        return "the end of the output".to_owned();
    };
    match Value::from_bytes(piece.to_vec()) {
        Value::Text(text) => format!("{:?}", shorten(&text, MAX_TOKEN_CHARS)),
        bytes => bytes.excerpt(MAX_BINARY_TOKEN_CHARS),
    }
}

/// Returns the part of `text` that comes before `piece`, which must be a slice of `text`.
fn text_before<'a>(text: &'a [u8], piece: &[u8]) -> &'a [u8] {
    let offset = piece.as_ptr().addr() - text.as_ptr().addr();
    &text[..offset]
}

/// Where a piece is in an output. All three numbers count from 0.
struct TokenPosition {
    line: usize,
    /// The number of tokens before the piece on its line.
    token: usize,
    /// The number of characters before the piece on its line.
    column: usize,
}

impl TokenPosition {
    /// Finds `piece` in `text`. The end of the output is placed just after the last token.
    fn find(text: &[u8], piece: Piece) -> Self {
        let before = String::from_utf8_lossy(match piece {
            Some(piece) => text_before(text, piece),
            None => text.trim_ascii_end(),
        });
        let start_of_line = before.rsplit('\n').next().unwrap_or_default();
        Self {
            line: before.matches('\n').count(),
            token: count_tokens(start_of_line.as_bytes()),
            column: start_of_line.chars().count(),
        }
    }
}

/// Returns a few lines of `output`, from `first_line` on, with `difference` in view.
fn excerpt(output: &[u8], first_line: usize, difference: &TokenPosition) -> Excerpt {
    let text = String::from_utf8_lossy(output);
    let mut remaining = text.lines().enumerate().skip(first_line);
    let mut lines = Vec::new();
    for (index, line) in remaining.by_ref().take(MAX_EXCERPT_LINES) {
        let column = if index == difference.line {
            difference.column
        } else {
            0
        };
        lines.push(clip_line(line, column));
    }
    Excerpt {
        lines,
        lines_after: remaining.count(),
    }
}

/// Adds a note that the output has no final newline, if the excerpt reaches the end of the output.
fn mark_missing_line_end(excerpt: &mut Excerpt) {
    if excerpt.lines_after == 0
        && let Some(last_line) = excerpt.lines.last_mut()
    {
        *last_line += " (no line end)";
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headline(rules: TokenComparison, expected: &str, actual: &str) -> Option<String> {
        compare(rules, expected.as_bytes(), actual.as_bytes()).map(|mismatch| mismatch.headline)
    }

    #[test]
    fn by_default_spacing_is_ignored_but_case_and_digits_are_not() {
        let plain = TokenComparison::default();
        assert_eq!(headline(plain, "1 é\n3\n", " 1\té\r\n\n3"), None);
        let wrong = headline(plain, "a\nb Yes\n", "a\nb YES\n").unwrap();
        assert_eq!(
            wrong,
            r#"first difference at line 2, token 2: expected "Yes", got "YES"; 1 token differs"#
        );
        assert!(
            headline(plain, "1\n2\n", "1\n")
                .unwrap()
                .contains("line 2, token 1: expected \"2\", got the end")
        );
        assert!(
            headline(plain, "", "1")
                .unwrap()
                .contains("expected the end of the output")
        );
        assert!(headline(plain, "1.0", "1.00").is_some());
    }

    #[test]
    fn exact_spacing_counts_the_last_newline() {
        let exact = TokenComparison {
            exact_spacing: true,
            ..TokenComparison::default()
        };
        assert_eq!(headline(exact, "1 2\n", "1 2\n"), None);
        assert!(
            compare(exact, b"1 2\n", b"1 2")
                .unwrap()
                .hint
                .unwrap()
                .contains("white space")
        );
    }

    #[test]
    fn a_tolerance_is_suggested_only_for_rounding() {
        let hint = |actual: &[u8]| {
            compare(TokenComparison::default(), b"4.500 9000000", actual)
                .unwrap()
                .hint
        };
        assert!(hint(b"4.5 9000000").unwrap().contains("\"tolerance\""));
        assert_eq!([hint(b"4.6 9000000"), hint(b"4.5 9000001")], [None, None]);
    }

    #[test]
    fn tolerance_applies_neither_to_integers_nor_to_nan() {
        let loose = TokenComparison {
            tolerance: Some(Tolerance::FOR_DOUBLES),
            ..TokenComparison::default()
        };
        assert_eq!(headline(loose, "0.3 2 0", "0.300001 2.0000001 -0"), None);
        for (expected, actual) in [
            ("1000000", "1000001"),
            ("0.5", "nan"),
            ("1e308", "inf"),
            ("0.5", "0.6"),
        ] {
            assert!(
                headline(loose, expected, actual).is_some(),
                "{expected} against {actual}"
            );
        }
    }
}
