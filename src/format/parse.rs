//! Parses the lines of a format into a tree of parts.
//!
//! A line is one of three things: fields such as `n a_1 ... a_n`, an ellipsis that stands for more lines, or a list
//! of the kinds of queries such as `query = 1 x | 2 l r`.
//!
//! A *field* such as `a_1` stands for one word of the input. A *query* is a line of the input whose first word
//! selects one of several *kinds*, and so decides which fields follow.

use super::formula::Reference;
use super::layout::{
    FormatField, FormatPart, FormatSyntaxError, Location, MAX_SUBSCRIPTS, QueryKind,
};
use super::repeats::replace_ellipses;
use crate::constraints::syntax::{self, Line};

const MAX_LINES: usize = 100;
const MAX_LINE_CHARS: usize = 1000;

/// Each `...` becomes a loop with a numbered counter. The loops inside a query use higher numbers, so that they do
/// not share a counter with the loops around the query.
const FIRST_COUNTER: usize = 0;
const FIRST_COUNTER_IN_QUERY: usize = MAX_SUBSCRIPTS;

/// The characters of an ellipsis along a line.
const HORIZONTAL_DOTS: [char; 3] = ['.', '…', '⋯'];
/// These characters make an ellipsis too, but only on a line that has nothing else.
const VERTICAL_DOTS: [char; 3] = [':', '⋮', '︙'];
/// The characters that may stand between two fields instead of a space.
const SEPARATORS: [char; 5] = ['/', ':', '-', ',', '.'];

/// A line such as `query = 1 x | 2 l r`.
struct KindsLine<'a> {
    /// The name before the `=`, if there is one.
    list_name: Option<&'a str>,
    kinds: Vec<QueryKind>,
    location: Location,
}

pub fn parse_lines(lines: &[&str]) -> Result<Vec<FormatPart>, FormatSyntaxError> {
    let mut parts = Vec::new();
    let mut kinds_lines = Vec::new();
    for (index, text) in lines.iter().enumerate() {
        let location = Location::start_of_line(index);
        if index == MAX_LINES || text.chars().count() > MAX_LINE_CHARS {
            return Err(location.error(format!(
                "a format can have at most {MAX_LINES} lines of {MAX_LINE_CHARS} characters; shorten it with `...`"
            )));
        }
        if text.trim().is_empty() {
            continue;
        }
        if is_ellipsis_line(text) {
            // Several such lines in a row are one ellipsis.
            if !parts.last().is_some_and(FormatPart::is_ellipsis) {
                parts.push(FormatPart::Ellipsis(location));
            }
        } else if offsets_outside_braces(text, '|').is_empty() {
            let fields = parse_fields(text, location)?;
            parts.push(FormatPart::Line(replace_ellipses(fields, FIRST_COUNTER)?));
        } else {
            kinds_lines.push(parse_kinds_line(text, location)?);
        }
    }
    let mut parts = replace_ellipses(parts, FIRST_COUNTER)?;
    for line in kinds_lines {
        attach_kinds(&mut parts, line)?;
    }
    Ok(parts)
}

fn is_ellipsis_line(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_whitespace() || HORIZONTAL_DOTS.contains(&c) || VERTICAL_DOTS.contains(&c))
}

/// Turns a list such as `query_1`, `...`, `query_q` into queries of the given kinds. It picks the list whose name is
/// before the line's `=`. If the line has no name, it picks the last such list above the line.
fn attach_kinds(parts: &mut [FormatPart], line: KindsLine) -> Result<(), FormatSyntaxError> {
    for part in parts.iter_mut().rev() {
        let Some(item) = only_part_of_repeated_line(part) else {
            continue;
        };
        let FormatPart::Field(field) = item else {
            continue;
        };
        let is_the_list = match line.list_name {
            Some(name) => field.reference.name == name,
            None => field.location.line < line.location.line,
        };
        if is_the_list {
            *item = FormatPart::Query(field.clone(), line.kinds);
            return Ok(());
        }
    }
    Err(line.location.error(
        "this line lists kinds of queries, but there are no queries; \
         put lines such as `query_1`, `...` and `query_q` before it",
    ))
}

/// Returns the part inside a loop whose body is one line with one part, such as the `query_i` of `query_1`,
/// `...`, `query_q`. Returns `None` for anything else.
fn only_part_of_repeated_line(part: &mut FormatPart) -> Option<&mut FormatPart> {
    if let FormatPart::Repeat(repeat) = part
        && let [FormatPart::Line(line)] = &mut repeat.body[..]
        && let [only] = &mut line[..]
    {
        Some(only)
    } else {
        None
    }
}

fn parse_kinds_line(text: &str, location: Location) -> Result<KindsLine<'_>, FormatSyntaxError> {
    let mut list_name = None;
    let mut start = 0;
    if let Some((before, _)) = text.split_once('=') {
        let name = before.trim();
        if !name.is_empty() && name.chars().all(char::is_alphanumeric) {
            list_name = Some(name);
            start = before.len() + 1;
        }
    }
    let mut ends = offsets_outside_braces(text, '|');
    ends.push(text.len());

    let mut kinds = Vec::new();
    for end in ends {
        let kind_text = text[start..end].trim_start();
        let kind = parse_kind(kind_text, location.advanced(end - kind_text.len()), &kinds)?;
        kinds.push(kind);
        start = end + 1;
    }
    Ok(KindsLine {
        list_name,
        kinds,
        location,
    })
}

/// Parses one kind of query, such as `2 l r`.
fn parse_kind(
    text: &str,
    location: Location,
    earlier_kinds: &[QueryKind],
) -> Result<QueryKind, FormatSyntaxError> {
    let (word, rest) = text.split_at(length_of_run(text, |c| !c.is_whitespace()));
    // The word is later put in single quotes in a constraint, where these two characters would break the string.
    let can_be_quoted = !word.contains(['\'', '\\']);
    let is_new = earlier_kinds.iter().all(|kind| kind.word != word);
    if word.is_empty() || !can_be_quoted || !is_new {
        return Err(location.error(
            "each kind of query must start with a different word or number; write the kinds as in `1 x | 2 l r`",
        ));
    }
    let fields = parse_fields(rest, location.advanced(word.len()))?;
    Ok(QueryKind {
        word: word.to_owned(),
        parts: replace_ellipses(fields, FIRST_COUNTER_IN_QUERY)?,
    })
}

/// Parses the fields and the ellipses along one line. `start` is the location of `text`.
fn parse_fields(text: &str, start: Location) -> Result<Vec<FormatPart>, FormatSyntaxError> {
    let mut parts = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let location = start.advanced(text.len() - rest.len());
        if starts_with_ellipsis(rest) {
            parts.push(FormatPart::Ellipsis(location));
            rest = rest.trim_start_matches(HORIZONTAL_DOTS).trim_start();
        } else if first.is_alphabetic() {
            let (field, length) = parse_field(rest, location)?;
            rest = rest[length..].trim_start();
            // `c_1c_2c_3` is read as `c_1c_2...c_3`, so that it becomes a loop over one string's characters.
            if ends_unspaced_run(&parts, &field) && !starts_with_ellipsis(rest) {
                parts.push(FormatPart::Ellipsis(location));
            }
            parts.push(FormatPart::Field(field));
        } else {
            return Err(location.error(format!(
                "`{}` is not allowed here; write only names and `...`, as in `a_1 ... a_{{n-1}}`",
                first.escape_debug()
            )));
        }
    }
    Ok(parts)
}

/// Returns whether `field` is the last of several fields without spaces, on a line that has no ellipsis so far.
fn ends_unspaced_run(earlier_parts: &[FormatPart], field: &FormatField) -> bool {
    let follows_without_space =
        matches!(earlier_parts.last(), Some(FormatPart::Field(previous)) if previous.is_unspaced);
    follows_without_space
        && !field.is_unspaced
        && !earlier_parts.iter().any(FormatPart::is_ellipsis)
}

/// Parses the field at the start of `text`. Returns it with its length in bytes, including any separator.
fn parse_field(text: &str, location: Location) -> Result<(FormatField, usize), FormatSyntaxError> {
    let length = length_of_reference(text);
    let (reference, rest) = text.split_at(length);
    let mut field = FormatField {
        reference: parse_reference(reference, location)?,
        separator: None,
        is_unspaced: false,
        location,
    };
    if let Some(after_separator) = rest.strip_prefix(SEPARATORS)
        && after_separator.starts_with(char::is_alphabetic)
    {
        field.separator = rest.chars().next();
        return Ok((field, length + 1));
    }
    // In `c_1...c_n`, the dots are skipped to see whether the next field follows without a space.
    let next = if starts_with_ellipsis(rest) {
        rest.trim_start_matches(HORIZONTAL_DOTS)
    } else {
        rest
    };
    field.is_unspaced = next.starts_with(char::is_alphabetic);
    Ok((field, length))
}

/// Parses a name with its subscripts. The constraints language has the same notation, so its parser is used.
fn parse_reference(text: &str, location: Location) -> Result<Reference, FormatSyntaxError> {
    let line = syntax::parse(text)
        .map_err(|error| location.advanced(error.offset).error(error.message))?;
    if let Line::Rule(syntax) = line
        && let Some(reference) = Reference::from_syntax(&syntax)
        && !reference.name.contains('_')
    {
        return Ok(reference);
    }
    Err(location.error("a subscript must be an integer; write it as in `a_1` or `a_{n-1}`"))
}

/// Returns the length in bytes of the name and the subscripts at the start of `text`.
fn length_of_reference(text: &str) -> usize {
    let mut length = length_of_run(text, char::is_alphanumeric);
    while let Some(subscript) = text[length..].strip_prefix('_') {
        length += 1;
        if subscript.starts_with('{') {
            return match offsets_outside_braces(subscript, '}').first() {
                Some(closing_brace) => length + closing_brace + 1,
                None => text.len(),
            };
        }
        if subscript.starts_with(|c: char| c.is_ascii_digit()) {
            // A number ends at the next letter, so that `c_1c_2` is two fields.
            length += length_of_run(subscript, |c| c.is_ascii_digit());
        } else {
            length += length_of_run(subscript, char::is_alphanumeric);
        }
    }
    length
}

/// Returns the length in bytes of the accepted characters at the start of `text`.
fn length_of_run(text: &str, accepts: fn(char) -> bool) -> usize {
    text.find(|c| !accepts(c)).unwrap_or(text.len())
}

/// One `.` alone is a separator, and not an ellipsis.
fn starts_with_ellipsis(text: &str) -> bool {
    text.starts_with("..") || text.starts_with(['…', '⋯'])
}

/// Returns the offsets where a character is not inside `{…}`. A `}` counts as outside the braces that it closes.
fn offsets_outside_braces(text: &str, wanted: char) -> Vec<usize> {
    let mut offsets = Vec::new();
    let mut depth = 0;
    for (offset, character) in text.char_indices() {
        match character {
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => {}
        }
        if character == wanted && depth == 0 {
            offsets.push(offset);
        }
    }
    offsets
}
