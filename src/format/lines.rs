//! Reads a format's lines into parts.

use super::count::Cell;
use super::{Field, Flaw, MAX_SUBSCRIPTS, Part, Position, Repeat, repeats};
use crate::constraints::syntax::{self, Line};

const MAX_LINES: usize = 100;
const MAX_CHARS: usize = 1000;
const DOTS: [char; 3] = ['.', '…', '⋯'];
const DOTS_DOWN: [char; 3] = [':', '⋮', '︙'];
const MARKS: [char; 5] = ['/', ':', '-', ',', '.'];

/// A line such as `query = 1 x | 2 l r`.
struct Kinds {
    name: Option<String>,
    kinds: Vec<(String, Vec<Part>)>,
    at: Position,
}

pub fn parts(lines: &[impl AsRef<str>]) -> Result<Vec<Part>, Flaw> {
    let (mut parts, mut queries) = (Vec::new(), Vec::new());
    for (line, text) in lines.iter().map(AsRef::as_ref).enumerate() {
        let at = Position { line, offset: 0 };
        if line == MAX_LINES || text.chars().count() > MAX_CHARS {
            let limits =
                format!("a format has at most {MAX_LINES} lines of {MAX_CHARS} characters");
            return Err(at.flaw(limits + "; use `...`"));
        } else if text.trim().is_empty() {
            continue;
        }
        if text
            .chars()
            .all(|c| c.is_whitespace() || DOTS.contains(&c) || DOTS_DOWN.contains(&c))
        {
            parts.extend((!matches!(parts.last(), Some(Part::Dots(_)))).then_some(Part::Dots(at)));
        } else if outside_braces(text, '|').next().is_some() {
            queries.push(kinds(text, at)?);
        } else {
            parts.push(Part::Line(fields(text, at, 0)?));
        }
    }
    let mut parts = repeats::folded(parts, 0)?;
    for Kinds { name, kinds, at } in queries {
        let is_named = |field: &Field| {
            name.as_ref()
                .map_or(field.at.line < at.line, |name| field.cell.name == *name)
        };
        let Some((line, field)) = last_query(&mut parts, &is_named) else {
            let remedy = "put lines such as `query_1`, `...` and `query_q` before this";
            return Err(at.flaw(format!("there are no queries for these kinds; {remedy}")));
        };
        *line = Part::Choice(field, kinds);
    }
    Ok(parts)
}

/// The last field that is alone on a repeated line.
fn last_query<'p>(
    parts: &'p mut [Part],
    is_named: &impl Fn(&Field) -> bool,
) -> Option<(&'p mut Part, Field)> {
    parts.iter_mut().rev().find_map(|part| {
        let Part::Repeat(Repeat { body, .. }) = part else {
            return None;
        };
        let [Part::Line(line)] = &mut body[..] else {
            return None;
        };
        let [only] = &mut line[..] else { return None };
        let Part::Field(field) = only.clone() else {
            return None;
        };
        is_named(&field).then_some((only, field))
    })
}

fn outside_braces(text: &str, wanted: char) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    text.char_indices().filter_map(move |(offset, c)| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        (c == wanted && depth == 0).then_some(offset)
    })
}

fn kinds(text: &str, at: Position) -> Result<Kinds, Flaw> {
    let name = text.split_once('=').map(|(name, _)| name);
    let name = name
        .filter(|name| !name.trim().is_empty() && name.trim().chars().all(char::is_alphanumeric));
    let mut start = name.map_or(0, |name| name.len() + 1);
    let mut kinds = Vec::<(String, _)>::new();
    for end in outside_braces(text, '|').chain([text.len()]) {
        let kind = text[start..end].trim_start();
        let (word, rest) = kind.split_at(kind.find(char::is_whitespace).unwrap_or(kind.len()));
        if word.is_empty()
            || word.contains(['\'', '\\'])
            || kinds.iter().any(|(known, _)| known == word)
        {
            let message =
                "each kind of query starts with a word of its own; write them as in `1 x | 2 l r`";
            return Err(Position {
                offset: end - kind.len(),
                ..at
            }
            .flaw(message));
        }
        kinds.push((
            word.to_owned(),
            fields(
                rest,
                Position {
                    offset: end - rest.len(),
                    ..at
                },
                MAX_SUBSCRIPTS,
            )?,
        ));
        start = end + 1;
    }
    Ok(Kinds {
        name: name.map(|name| name.trim().to_owned()),
        kinds,
        at,
    })
}

/// Those along one line. Its repeats take indices from `first_index` on.
fn fields(text: &str, start: Position, first_index: usize) -> Result<Vec<Part>, Flaw> {
    let (mut parts, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let at = Position {
            offset: start.offset + text.len() - rest.len(),
            ..start
        };
        if starts_with_dots(rest) {
            parts.push(Part::Dots(at));
            rest = rest.trim_start_matches(DOTS).trim_start();
            continue;
        } else if !first.is_alphabetic() {
            let remedy = "write names and `...`, as in `a_1 ... a_{n-1}`";
            return Err(at.flaw(format!(
                "`{}` means nothing here; {remedy}",
                first.escape_debug()
            )));
        }
        let written;
        (written, rest) = rest.split_at(length_of_cell(rest));
        let cell = match syntax::parse(written) {
            Ok(Line::Rule(syntax)) => Cell::of(&syntax).filter(|cell| !cell.name.contains('_')),
            Ok(_) => None,
            Err(mistake) => {
                return Err(Position {
                    offset: at.offset + mistake.at,
                    ..at
                }
                .flaw(mistake.message));
            }
        };
        let cell = cell.ok_or_else(|| {
            at.flaw("a subscript is a whole number; write it as in `a_1` or `a_{n-1}`")
        })?;
        let mark = rest
            .chars()
            .next()
            .filter(|c| MARKS.contains(c) && rest[1..].starts_with(char::is_alphabetic));
        rest = &rest[usize::from(mark.is_some())..];
        let after_dots = if starts_with_dots(rest) {
            rest.trim_start_matches(DOTS)
        } else {
            rest
        };
        let is_unspaced = mark.is_none() && after_dots.starts_with(char::is_alphabetic);
        // `c_1c_2c_3` is as `c_1c_2...c_3`.
        if matches!(
            parts.last(),
            Some(Part::Field(Field {
                is_unspaced: true,
                ..
            }))
        ) && !is_unspaced
            && !starts_with_dots(rest.trim_start())
            && !parts.iter().any(|part| matches!(part, Part::Dots(_)))
        {
            parts.push(Part::Dots(at));
        }
        parts.push(Part::Field(Field {
            cell,
            mark,
            is_unspaced,
            at,
        }));
        rest = rest.trim_start();
    }
    repeats::folded(parts, first_index)
}

fn starts_with_dots(text: &str) -> bool {
    text.starts_with("..") || text.starts_with(&DOTS[1..])
}

/// Digits end a subscript, so that `c_1c_2` is two cells.
fn length_of_cell(text: &str) -> usize {
    let run = |text: &str, is_in: fn(char) -> bool| text.find(|c| !is_in(c)).unwrap_or(text.len());
    let mut end = run(text, char::is_alphanumeric);
    while let Some(rest) = text[end..].strip_prefix('_') {
        end += 1;
        match rest.chars().next() {
            Some('{') => {
                return end
                    + outside_braces(rest, '}')
                        .next()
                        .map_or(rest.len(), |closer| closer + 1);
            }
            Some('0'..='9') => end += run(rest, |c| c.is_ascii_digit()),
            _ => end += run(rest, char::is_alphanumeric),
        }
    }
    end
}
