//! The line-by-line difference between the expected answer and a solution's wrong answer.
//!
//! ```text
//! - expected + actual
//!   7 │ 12
//! - 8 │ 15
//! + 8 │ 16
//! ```

use similar::{Algorithm, ChangeTag};

use super::style::{DIM, GREEN, RED, paint};
use crate::model::Mismatch;

/// Renders the diff. A [`Mismatch`] keeps only a few lines of each answer, so this is quick even
/// when the answers are huge.
pub fn render(mismatch: &Mismatch) -> String {
    let expected = &mismatch.expected.lines;
    let actual = &mismatch.actual.lines;
    let last_number = mismatch.numbered_from.unwrap_or(0) + expected.len().max(actual.len());
    let number_width = last_number.to_string().len();

    let mut text = format!(
        "{} {}\n",
        paint(GREEN, "- expected"),
        paint(RED, "+ actual")
    );
    for operation in similar::capture_diff_slices(Algorithm::Myers, expected, actual) {
        for change in operation.iter_changes(expected, actual) {
            let (sign, style) = match change.tag() {
                ChangeTag::Equal => (' ', DIM),
                ChangeTag::Delete => ('-', GREEN),
                ChangeTag::Insert => ('+', RED),
            };
            let mut line = format!("{sign} ");
            if let Some(first_number) = mismatch.numbered_from
                && let Some(index) = change.old_index().or(change.new_index())
            {
                line += &format!("{:>number_width$} │ ", first_number + index);
            }
            line += change.value_ref();
            text += &paint(style, line);
            text.push('\n');
        }
    }

    let more_expected = mismatch.expected.lines_after;
    let more_actual = mismatch.actual.lines_after;
    if more_expected > 0 || more_actual > 0 {
        let line = format!("  … then {more_expected} more expected, {more_actual} more actual");
        text += &paint(DIM, line);
        text.push('\n');
    }
    text
}
