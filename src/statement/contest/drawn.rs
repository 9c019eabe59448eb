//! Puts together the lines that Chrome's copy makes of KaTeX's formulas.
//!
//! A formula starts a new line, so the line before it ends with a space. A script is a line of its own, and the
//! line after it starts with a space. Between a subscript and that line is one with only a zero-width space:
//! `A_1 \le 10^9` is `A `, `1`, that line, ` ≤10 `, `9` and ` `.

use super::lines::Line;
use super::tex::fraction;

/// The stroke of `≠`, which is a line too.
const STROKE: &str = "\u{e020}";
const MAX_NESTING: usize = 3;

pub fn rejoined(lines: &[Line]) -> Vec<Line> {
    // Elsewhere a space at the end of a line means nothing.
    let has_script = |lines: &[Line]| script(lines, 0).is_some();
    let is_broken = |line: &Line| line.text.ends_with(' ') && !line.is_block;
    let is_padded = lines
        .iter()
        .filter(|line| !line.text.trim().is_empty())
        .all(is_broken);
    let is_drawn = (1..lines.len()).any(|at| is_broken(&lines[at - 1]) && has_script(&lines[at..]));
    if is_padded && !is_drawn
        || lines
            .iter()
            .any(|line| line.is_block || line.text.contains('$'))
    {
        return lines.to_vec();
    }
    let (mut joined, mut rest) = (Vec::<Line>::new(), lines);
    while let Some((text, after)) = with_scripts(rest, 0) {
        let is_continued = |last: &&mut Line| {
            let is_open =
                last.text.ends_with([' ', '(', '（', '、', '，']) || last.text.ends_with("length-");
            !last.text.trim().is_empty()
                && (is_open || last.text.ends_with(STROKE) || text == STROKE)
        };
        match joined.last_mut().filter(is_continued) {
            Some(last) if !text.is_empty() => last.text += &text,
            _ => joined.push(Line {
                text,
                ..rest[0].clone()
            }),
        }
        rest = after;
    }
    joined
}

/// The first line, with the scripts that interrupt it, and the lines after those.
fn with_scripts(lines: &[Line], depth: usize) -> Option<(String, &[Line])> {
    let (first, mut rest) = lines.split_first()?;
    let mut text = first.text.clone();
    while let Some((parts, is_low, after)) =
        text.ends_with(' ').then(|| script(rest, depth)).flatten()
    {
        text.pop();
        let has_base = text.ends_with(|c: char| c.is_alphanumeric() || ")∑∣".contains(c));
        text += &match (&parts[..], is_low) {
            ([low, high], _) if has_base => format!("_{{{low}}}^{{{high}}}"),
            ([below, above], _) => fraction(above, below),
            (_, true) => format!("_{{{}}}", parts[0]),
            (_, false) => format!("^{{{}}}", parts[0]),
        };
        text += &after[0].text[1..];
        rest = &after[1..];
    }
    Some((text, rest))
}

/// Its one or two parts, whether it reaches below the line, and the lines from the one that goes on.
fn script(lines: &[Line], depth: usize) -> Option<(Vec<String>, bool, &[Line])> {
    let goes_on = |lines: &[Line]| lines.first().is_some_and(|line| line.text.starts_with(' '));
    // An editor may have dropped the zero-width space.
    let is_strut = |line: &Line| line.text.trim_matches('\u{200b}').is_empty();
    let (mut parts, mut rest) = (Vec::new(), lines);
    while parts.len() < 2 && depth < MAX_NESTING {
        let first = &rest.first()?.text;
        if first.is_empty() || first.starts_with(' ') || first.trim_end().contains(' ') {
            return None;
        }
        let (part, after) =
            with_scripts(rest, depth + 1).filter(|(part, _)| !part.ends_with(' '))?;
        parts.push(part);
        match after {
            [strut, after @ ..] if is_strut(strut) && goes_on(after) => {
                return Some((parts, true, after));
            }
            _ if goes_on(after) => return (parts.len() == 1).then_some((parts, false, after)),
            _ => rest = after,
        }
    }
    None
}
