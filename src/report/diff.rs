use similar::{Algorithm, ChangeTag};

use super::style::{BAD, FAINT, GOOD, paint};
use crate::model::Mismatch;

/// The expected excerpt against the actual one. They are a few lines each, so any diff is quick.
pub fn render(mismatch: &Mismatch) -> String {
    let Mismatch {
        expected,
        actual,
        numbered_from,
        ..
    } = mismatch;
    let steps = similar::capture_diff_slices(Algorithm::Myers, &expected.lines, &actual.lines);
    let most_lines = expected.lines.len().max(actual.lines.len());
    let digits = numbered_from.map_or(0, |first| (first + most_lines).to_string().len());
    let mut text = format!("{} {}\n", paint(GOOD, "- expected"), paint(BAD, "+ actual"));
    for change in steps
        .iter()
        .flat_map(|step| step.iter_changes(&expected.lines, &actual.lines))
    {
        let (sign, style) = match change.tag() {
            ChangeTag::Equal => (' ', FAINT),
            ChangeTag::Delete => ('-', GOOD),
            ChangeTag::Insert => ('+', BAD),
        };
        let index = change.old_index().or(change.new_index());
        let number = numbered_from.zip(index).map(|(first, index)| first + index);
        let gutter = number.map_or_else(String::new, |number| format!("{number:>digits$} │ "));
        text += &paint(style, format_args!("{sign} {gutter}{}", change.value_ref()));
        text.push('\n');
    }
    let (wanted, got) = (expected.lines_after, actual.lines_after);
    if wanted + got > 0 {
        text += &paint(
            FAINT,
            format_args!("  … then {wanted} more expected, {got} more actual"),
        );
        text.push('\n');
    }
    text
}
