//! Compares a program's output with the expected text.

use super::mismatch::{LINES_BEFORE, LINES_SHOWN, around};
use crate::model::{Comparison, Excerpt, Mismatch, Spacing};
use crate::words::{count, shorten};

pub fn compare(comparison: &Comparison, expected: &str, actual: &str) -> Option<Mismatch> {
    let pairs = |comparison: Comparison| {
        let (mut wanted, mut got) =
            (pieces(expected, comparison.spacing), pieces(actual, comparison.spacing));
        let pairs = std::iter::from_fn(move || {
            Some((wanted.next(), got.next())).filter(|pair| *pair != (None, None))
        });
        pairs
            .filter(move |pair| !matches!(*pair, (Some(wanted), Some(got)) if same(&comparison, wanted, got)))
    };
    let mut differing = pairs(*comparison);
    let (wanted, got) = differing.next()?;
    let (wanted_at, got_at) = (Position::of(expected, wanted), Position::of(actual, got));
    let show = |piece: Option<&str>| {
        piece.map_or_else(|| "the end of the output".to_owned(), |piece| format!("{:?}", shorten(piece, 40)))
    };
    let at = if got.is_some() { &got_at } else { &wanted_at };
    let total = differing.count() + 1;
    let headline = format!(
        "first difference at line {}, token {}: expected {}, got {}; {} differ{}",
        at.line + 1,
        at.token + 1,
        show(wanted),
        show(got),
        count(total, "token"),
        if total == 1 { "s" } else { "" },
    );
    let relaxations = [
        (
            Comparison { spacing: Spacing::Any, ..*comparison },
            "white space; if any is right, remove \"compare\": \"exact\" from",
        ),
        (
            Comparison { ignore_case: true, ..*comparison },
            "case; if any is right, set \"caseSensitive\": false in",
        ),
    ];
    let relaxation = relaxations.into_iter().find(|(relaxed, _)| pairs(*relaxed).next().is_none());
    let start = wanted_at.line.min(got_at.line).saturating_sub(LINES_BEFORE);
    let shows_end =
        comparison.spacing == Spacing::Exact && expected.ends_with('\n') != actual.ends_with('\n');
    Some(Mismatch {
        headline,
        expected: excerpt(expected, start, &wanted_at, shows_end),
        actual: excerpt(actual, start, &got_at, shows_end),
        numbered_from: Some(start + 1),
        hint: relaxation.map(|(_, advice)| format!("the outputs differ only in {advice} problem.json")),
    })
}

fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0B
}

/// The tokens, and if spacing counts, the runs of white space between them.
fn pieces(text: &str, spacing: Spacing) -> impl Iterator<Item = &str> {
    let mut rest = text;
    let runs = text.as_bytes().chunk_by(|a, b| is_space(a) == is_space(b)).map(move |run| {
        let piece;
        (piece, rest) = rest.split_at(run.len());
        piece
    });
    runs.filter(move |piece| spacing == Spacing::Exact || !is_space(&piece.as_bytes()[0]))
}

fn same(comparison: &Comparison, expected: &str, actual: &str) -> bool {
    let is_integer =
        |token: &str| token.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit());
    let number = |token: &str| token.parse::<f64>().ok().filter(|number| number.is_finite());
    let is_close = |tolerance: crate::model::Tolerance| match (number(expected), number(actual)) {
        (Some(wanted), Some(got)) if is_integer(expected) && is_integer(actual) => {
            wanted == 0.0 && got == 0.0
        }
        (Some(wanted), Some(got)) => tolerance.accepts(wanted, got),
        _ => false,
    };
    expected == actual
        || (comparison.ignore_case && expected.eq_ignore_ascii_case(actual))
        || comparison.tolerance.is_some_and(is_close)
}

/// All from 0.
struct Position {
    line: usize,
    token: usize,
    column: usize,
}

impl Position {
    /// Of a piece of `text`, or of its end.
    fn of(text: &str, piece: Option<&str>) -> Self {
        let before =
            piece.map_or(text.trim_end(), |piece| &text[..piece.as_ptr() as usize - text.as_ptr() as usize]);
        let line = before.rsplit('\n').next().unwrap_or_default();
        Self {
            line: before.matches('\n').count(),
            token: pieces(line, Spacing::Any).count(),
            column: line.chars().count(),
        }
    }
}

fn excerpt(text: &str, start: usize, at: &Position, shows_end: bool) -> Excerpt {
    let mut lines = text.lines().enumerate().skip(start);
    let shown = lines
        .by_ref()
        .take(LINES_SHOWN)
        .map(|(index, line)| around(line, if index == at.line { at.column } else { 0 }));
    let mut excerpt = Excerpt { lines: shown.collect(), lines_after: lines.count() };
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
    use crate::model::Tolerance;

    fn headline(comparison: Comparison, expected: &str, actual: &str) -> Option<String> {
        compare(&comparison, expected, actual).map(|mismatch| mismatch.headline)
    }

    #[test]
    fn tokens_ignore_spacing_but_not_case_or_number() {
        let plain = Comparison::default();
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
        assert!(headline(plain, "", "1").unwrap().contains("expected the end of the output"));
        assert!(headline(plain, "1.0", "1.00").is_some());
    }

    #[test]
    fn exact_spacing_counts_the_last_newline() {
        let exact = Comparison { spacing: Spacing::Exact, ..Comparison::default() };
        assert_eq!(headline(exact, "1 2\n", "1 2\n"), None);
        assert!(compare(&exact, "1 2\n", "1 2").unwrap().hint.unwrap().contains("white space"));
    }

    #[test]
    fn tolerance_spares_no_integer_and_no_nan() {
        let loose = Comparison { tolerance: Some(Tolerance::FOR_DOUBLES), ..Comparison::default() };
        assert_eq!(headline(loose, "0.3 2 0", "0.300001 2.0000001 -0"), None);
        for (expected, actual) in [("1000000", "1000001"), ("0.5", "nan"), ("1e308", "inf"), ("0.5", "0.6")] {
            assert!(headline(loose, expected, actual).is_some(), "{expected} against {actual}");
        }
    }
}
