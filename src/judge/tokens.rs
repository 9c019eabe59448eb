//! Compares a program's output with the expected text.

use super::mismatch::{LINES_BEFORE, LINES_SHOWN, around};
use crate::model::{Excerpt, Mismatch, Tokens, Tolerance, Value};
use crate::words::{count, shorten};

/// A token, or a run of white space; nothing at the end of the text.
type Piece<'a> = Option<&'a [u8]>;

pub fn compare(rules: Tokens, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
    let mut differing = differences(rules, expected, actual);
    let (wanted, got) = differing.next()?;
    let (wanted_at, got_at) = (Position::of(expected, wanted), Position::of(actual, got));
    let (at, total) = (
        if got.is_some() { &got_at } else { &wanted_at },
        differing.count() + 1,
    );
    let place = format!("line {}, token {}", at.line + 1, at.token + 1);
    let how_many = format!(
        "{} differ{}",
        count(total, "token"),
        if total == 1 { "s" } else { "" }
    );
    let relaxations = [
        (
            Tokens {
                exact_spacing: false,
                ..rules
            },
            "white space; if any is right, remove \"compare\": \"exact\" from",
        ),
        (
            Tokens {
                ignore_case: true,
                ..rules
            },
            "case; if any is right, set \"caseSensitive\": false in",
        ),
        (
            Tokens {
                tolerance: rules.tolerance.or(Some(Tolerance {
                    absolute: 1e-6,
                    relative: 1e-6,
                })),
                ..rules
            },
            "rounding; if the statement allows an error, set it as \"tolerance\" in",
        ),
    ];
    let relaxation = relaxations
        .into_iter()
        .find(|(rules, _)| differences(*rules, expected, actual).next().is_none());
    let start = wanted_at.line.min(got_at.line).saturating_sub(LINES_BEFORE);
    let shows_end = rules.exact_spacing && expected.ends_with(b"\n") != actual.ends_with(b"\n");
    Some(Mismatch {
        headline: format!(
            "first difference at {place}: expected {}, got {}; {how_many}",
            show(wanted),
            show(got)
        ),
        expected: excerpt(
            &String::from_utf8_lossy(expected),
            start,
            &wanted_at,
            shows_end,
        ),
        actual: excerpt(&String::from_utf8_lossy(actual), start, &got_at, shows_end),
        numbered_from: Some(start + 1),
        hint: relaxation
            .map(|(_, advice)| format!("the outputs differ only in {advice} problem.json")),
        ..Mismatch::default()
    })
}

pub fn count_in(text: &[u8]) -> usize {
    pieces(text, false).count()
}

/// How many tokens of `actual` come before its first wrong one. The last of a line that ends too soon is wrong.
pub fn right_at_start(rules: Tokens, expected: &[u8], actual: &[u8]) -> Option<usize> {
    let (wanted, got) = differences(
        Tokens {
            exact_spacing: false,
            ..rules
        },
        expected,
        actual,
    )
    .next()?;
    let offset = got.map_or(actual.len(), |got| {
        got.as_ptr().addr() - actual.as_ptr().addr()
    });
    let (wanted_at, got_at) = (Position::of(expected, wanted), Position::of(actual, got));
    let ends_too_soon =
        wanted_at.token > 0 && got_at.token == 0 && got_at.line == wanted_at.line + 1;
    Some(count_in(&actual[..offset]).saturating_sub(ends_too_soon.into()))
}

fn differences<'a>(
    rules: Tokens,
    expected: &'a [u8],
    actual: &'a [u8],
) -> impl Iterator<Item = (Piece<'a>, Piece<'a>)> {
    let (mut wanted, mut got) = (
        pieces(expected, rules.exact_spacing),
        pieces(actual, rules.exact_spacing),
    );
    let pairs = std::iter::repeat_with(move || (wanted.next(), got.next()))
        .take_while(|pair| *pair != (None, None));
    pairs.filter(move |(wanted, got)| {
        !wanted
            .zip(*got)
            .is_some_and(|(wanted, got)| same(rules, wanted, got))
    })
}

fn show(piece: Piece) -> String {
    match piece.map(|piece| Value::from_bytes(piece.to_vec())) {
        Some(Value::Text(text)) => format!("{:?}", shorten(&text, 40)),
        Some(bytes) => bytes.brief(80),
        None => "the end of the output".to_owned(),
    }
}

fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0B
}

/// The tokens, and if spacing counts, the runs of white space between them.
fn pieces(text: &[u8], with_spacing: bool) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|a, b| is_space(a) == is_space(b))
        .filter(move |piece| with_spacing || !is_space(&piece[0]))
}

fn same(rules: Tokens, expected: &[u8], actual: &[u8]) -> bool {
    if expected == actual || (rules.ignore_case && expected.eq_ignore_ascii_case(actual)) {
        return true;
    }
    let number = |token| {
        str::from_utf8(token)
            .ok()?
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
    };
    let (Some(tolerance), Some(wanted), Some(got)) =
        (rules.tolerance, number(expected), number(actual))
    else {
        return false;
    };
    let are_integers = expected
        .iter()
        .chain(actual)
        .all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'));
    if are_integers && !rules.tolerates_integers {
        wanted == 0.0 && got == 0.0
    } else {
        tolerance.accepts(wanted, got)
    }
}

/// All from 0.
struct Position {
    line: usize,
    token: usize,
    column: usize,
}

impl Position {
    /// Of a piece of `text`, or of its end.
    fn of(text: &[u8], piece: Piece) -> Self {
        let offset = piece.map(|piece| piece.as_ptr() as usize - text.as_ptr() as usize);
        let before =
            String::from_utf8_lossy(offset.map_or(text.trim_ascii_end(), |offset| &text[..offset]));
        let line = before.rsplit('\n').next().unwrap_or_default();
        let token = pieces(line.as_bytes(), false).count();
        Self {
            line: before.matches('\n').count(),
            token,
            column: line.chars().count(),
        }
    }
}

fn excerpt(text: &str, start: usize, at: &Position, shows_end: bool) -> Excerpt {
    let mut lines = text.lines().enumerate().skip(start);
    let show = |(index, line)| around(line, if index == at.line { at.column } else { 0 });
    let mut excerpt = Excerpt {
        lines: lines.by_ref().take(LINES_SHOWN).map(show).collect(),
        lines_after: lines.count(),
    };
    if let Some(last) = excerpt.lines.last_mut()
        && shows_end
        && excerpt.lines_after == 0
        && !text.ends_with('\n')
    {
        *last += " (no line end)";
    }
    excerpt
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headline(rules: Tokens, expected: &str, actual: &str) -> Option<String> {
        compare(rules, expected.as_bytes(), actual.as_bytes()).map(|mismatch| mismatch.headline)
    }

    #[test]
    fn tokens_ignore_spacing_but_not_case_or_number() {
        let plain = Tokens::default();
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
        let exact = Tokens {
            exact_spacing: true,
            ..Tokens::default()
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
            compare(Tokens::default(), b"4.500 9000000", actual)
                .unwrap()
                .hint
        };
        assert!(hint(b"4.5 9000000").unwrap().contains("\"tolerance\""));
        assert_eq!([hint(b"4.6 9000000"), hint(b"4.5 9000001")], [None, None]);
    }

    #[test]
    fn tolerance_spares_no_integer_and_no_nan() {
        let loose = Tokens {
            tolerance: Some(Tolerance::FOR_DOUBLES),
            ..Tokens::default()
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
