//! The line-by-line difference between the expected answer and a solution's wrong answer.
//!
//! ```text
//! - expected + actual
//!   7 │ 12
//! - 8 │ 15
//! + 8 │ 16
//! ```

use super::style::{DIM, GREEN, RED, paint};
use crate::model::Mismatch;

/// Renders the diff. A [`Mismatch`] keeps only a few lines of each answer, so this is quick even
/// when the answers are huge.
pub fn render(mismatch: &Mismatch) -> String {
    let expected = &mismatch.expected.lines;
    let actual = &mismatch.actual.lines;
    // `numbered_from` is the line number or list index of the first line that is shown, or `None`
    // if the lines are shown without numbers.
    let last_number = mismatch.numbered_from.unwrap_or(0) + expected.len().max(actual.len());
    let number_width = last_number.to_string().len();

    let mut text = format!(
        "{} {}\n",
        paint(GREEN, "- expected"),
        paint(RED, "+ actual")
    );
    let mut expected_index = 0;
    let mut actual_index = 0;
    for change in diff::slice(expected, actual) {
        // A line that both answers have is shown with its line number in the expected answer.
        let (sign, style, index, content) = match change {
            diff::Result::Both(line, _) => (' ', DIM, expected_index, line),
            diff::Result::Left(line) => ('-', GREEN, expected_index, line),
            diff::Result::Right(line) => ('+', RED, actual_index, line),
        };
        if sign != '+' {
            expected_index += 1;
        }
        if sign != '-' {
            actual_index += 1;
        }
        let mut line = format!("{sign} ");
        if let Some(first_number) = mismatch.numbered_from {
            line += &format!("{:>number_width$} │ ", first_number + index);
        }
        line += content;
        text += &paint(style, line);
        text.push('\n');
    }

    let more_expected = mismatch.expected.lines_after;
    let more_actual = mismatch.actual.lines_after;
    if more_expected > 0 || more_actual > 0 {
        let line = format!("  … lines not shown: {more_expected} expected, {more_actual} actual");
        text += &paint(DIM, line);
        text.push('\n');
    }
    text
}
