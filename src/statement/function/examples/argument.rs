//! Reads one argument of an example: `name = value`, or a value alone.
//!
//! A *label* is a word that starts a part of an example, such as `Input:` or `Output:`.

use super::cursor::{Cursor, TextError, TextResult};
use super::label::Label;
use super::literal;

#[derive(Clone)]
pub struct Argument {
    pub name: Option<String>,
    /// The value, as JSON.
    pub json: String,
}

impl Argument {
    pub fn read(cursor: &mut Cursor) -> TextResult<Self> {
        let name = read_name(cursor);
        let json = literal::read(cursor)?;
        Ok(Self { name, json })
    }
}

/// Returns whether an argument seems to come next. Its value may still have an error in it.
pub fn is_next(mut cursor: Cursor) -> bool {
    if literal::is_next(cursor) {
        return true;
    }
    read_name(&mut cursor).is_some() && literal::is_next(cursor)
}

/// Reads `name =` or `name:` if that comes next, and returns the name. Some statements add to the
/// name, as in `a[] =` and `n(rows) =`.
pub fn read_name(cursor: &mut Cursor) -> Option<String> {
    /// The longest remark in parentheses, such as `(rows)`, that may follow a name.
    const MAX_REMARK_CHARS: usize = 40;

    let is_label = Label::parse(*cursor).is_some_and(|label| label.has_colon);
    if is_label || !cursor.next_is(|first| first.is_alphabetic() || first == '_') {
        return None;
    }
    let mut ahead = *cursor;
    // Markdown writes `max_len` as `max\_len`.
    let name = ahead.eat_while(|c| c.is_alphanumeric() || c == '_' || c == '\\');
    while ahead.eat("[]") {}
    ahead.skip_blanks();
    if ahead.eat_any("(（") {
        let mut remark = ahead.rest().char_indices().take(MAX_REMARK_CHARS);
        let (length, closer) = remark.find(|(_, character)| ")）".contains(*character))?;
        ahead.offset += length + closer.len_utf8();
        ahead.skip_blanks();
    }
    if !ahead.eat_any("=＝:：") {
        return None;
    }
    ahead.skip_space();
    *cursor = ahead;
    Some(name.replace('\\', ""))
}

/// Returns whether the text ends here, or the next part of an example starts.
pub fn is_end_of_part(cursor: Cursor) -> bool {
    cursor.peek().is_none() || Label::parse(cursor).is_some()
}

/// Checks that only punctuation or a comment follows the value that ends at `end`. With more text,
/// as in `2 or 3`, the value is not all that was meant. `part` is what the error calls the value,
/// such as "input".
pub fn expect_end_of_value(end: Cursor, part: &str) -> TextResult<()> {
    let mut cursor = end;
    cursor.skip_blanks();
    while cursor.eat_any(".。,，;；*_|\\") {
        cursor.skip_blanks();
    }
    let rest = cursor.rest();
    // A `(` starts a comment only if it does not touch the value, as in `3 (the sum)`.
    let is_spaced = cursor.offset > end.offset;
    let is_comment = rest.starts_with("//")
        || rest.starts_with(['#', '（'])
        || (is_spaced && rest.starts_with('('));
    if is_comment || cursor.is_at_line_end() || is_end_of_part(cursor) {
        return Ok(());
    }
    Err(end.error(format!(
        "the {part} has `{}` after its value; remove that text",
        end.excerpt()
    )))
}

/// Adds a warning if a value has a no-break or zero-width space, which the user cannot see.
pub fn warn_of_special_spaces(start: Cursor, json: &str, warnings: &mut Vec<TextError>) {
    if json.contains(['\u{a0}', '\u{200b}']) {
        warnings.push(start.error(
            "a string has a no-break or zero-width space, which was kept; if copying added that \
             space, remove it from the case",
        ));
    }
}
