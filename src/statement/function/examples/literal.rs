//! Reads a value as people write it, and returns it as JSON.
//!
//! The value may be JSON, Python (`('a', None)`), C (`{1, 2}`) or a linked list (`1->2->NULL`).

use super::cursor::{Cursor, TextResult};
use super::string;
use crate::model::{END_OF_LEVEL, Type, Value};

pub const COMMAS: &str = ",，、";
const MINUS_SIGNS: &str = "-−–";
const BRACKETS: [(char, char); 4] = [('[', ']'), ('［', '］'), ('(', ')'), ('{', '}')];

/// Each keyword, in any letter case, and its spelling in JSON.
const KEYWORDS: [(&str, &str); 5] = [
    ("true", "true"),
    ("false", "false"),
    ("null", "null"),
    ("none", "null"),
    ("nil", "null"),
];

/// The deepest that lists may nest in the text. The 2 is for a class's input, which has a list of
/// calls, and a list of arguments for each call, around each value.
const MAX_DEPTH: usize = Type::MAX_NESTING + 2;

/// Whether a list may have `_` for an element that does not matter, as `[1,2,_]` has.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Placeholders {
    Allowed,
    Forbidden,
}

/// Returns whether a value seems to come next. The value may still have an error in it.
pub fn is_next(mut cursor: Cursor) -> bool {
    // A brace starts a list only before a digit or a second brace. Any other brace is more likely
    // code or a format string.
    if cursor.eat("{") {
        return cursor.next_is(|next| next.is_ascii_digit() || next == '{');
    }
    cursor.eat_any(MINUS_SIGNS);
    let starts_value = |c: char| c.is_ascii_digit() || c == '[' || c == '［' || string::is_quote(c);
    cursor.next_is(starts_value) || read_keyword(&mut cursor).is_some()
}

/// Reads one value. After an error the cursor is left at the error, so no text is read twice.
pub fn read(cursor: &mut Cursor) -> TextResult<String> {
    read_chain(cursor, Placeholders::Forbidden)
}

/// Reads one value, with `null` for each `_` in it.
pub fn read_with_placeholders(cursor: &mut Cursor) -> TextResult<String> {
    read_chain(cursor, Placeholders::Allowed)
}

/// Joins values that are JSON into a JSON list.
pub fn json_list(items: &[String]) -> String {
    format!("[{}]", items.join(","))
}

/// Reads a single value, or several that arrows join into a linked list.
fn read_chain(cursor: &mut Cursor, placeholders: Placeholders) -> TextResult<String> {
    let mut chain = vec![read_value(cursor, placeholders, 0)?];
    while eat_arrow(cursor) {
        chain.push(read_value(cursor, placeholders, 0)?);
    }
    if chain.len() == 1 {
        return Ok(chain.remove(0));
    }
    // The `NULL` in `1->2->NULL` only marks the end.
    chain.pop_if(|last| last == "null");
    Ok(json_list(&chain))
}

fn eat_arrow(cursor: &mut Cursor) -> bool {
    let mut ahead = *cursor;
    ahead.skip_blanks();
    let is_arrow = ahead.eat("->") || ahead.eat("→");
    if is_arrow {
        ahead.skip_blanks();
        *cursor = ahead;
    }
    is_arrow
}

/// Reads a value that is inside `depth` lists.
fn read_value(cursor: &mut Cursor, placeholders: Placeholders, depth: usize) -> TextResult<String> {
    let next = cursor.peek();
    if let Some(&(_, closer)) = BRACKETS.iter().find(|(opener, _)| next == Some(*opener)) {
        read_list(cursor, closer, placeholders, depth + 1)
    } else if cursor.next_is(string::is_quote) {
        Ok(Value::text(string::read(cursor)?).to_string())
    } else if let Some(keyword) = read_keyword(cursor) {
        Ok(keyword.to_owned())
    } else if depth > 0 && cursor.eat(END_OF_LEVEL) {
        // Some trees end each level with a `#`, which statements write without quotes.
        Ok(Value::text(END_OF_LEVEL).to_string())
    } else if placeholders == Placeholders::Allowed && cursor.eat("_") {
        Ok("null".to_owned())
    } else {
        read_number(cursor)
    }
}

/// Reads the list whose opening bracket is next.
fn read_list(
    cursor: &mut Cursor,
    closer: char,
    placeholders: Placeholders,
    depth: usize,
) -> TextResult<String> {
    if depth > MAX_DEPTH {
        return Err(cursor.error(format!(
            "lists are nested more than {} deep; use fewer levels",
            Type::MAX_NESTING
        )));
    }
    let start = *cursor;
    // This moves past the opening bracket.
    cursor.eat_within_line();
    let mut items = Vec::new();
    loop {
        cursor.skip_space();
        if cursor.eat_if(|next| next == closer).is_some() {
            return Ok(json_list(&items));
        }
        items.push(read_value(cursor, placeholders, depth)?);
        let end_of_item = *cursor;
        cursor.skip_space();
        if !cursor.eat_any(COMMAS) && cursor.peek() != Some(closer) {
            *cursor = end_of_item;
            let following = cursor.excerpt();
            let position = if following.is_empty() {
                "at the end of the line".to_owned()
            } else {
                format!("before `{following}`")
            };
            return Err(cursor.error(format!(
                "the list `{}` needs a `,` or `{closer}` {position}",
                start.excerpt()
            )));
        }
    }
}

/// Reads a keyword such as `True`, and returns its spelling in JSON.
fn read_keyword(cursor: &mut Cursor) -> Option<&'static str> {
    for (word, json) in KEYWORDS {
        let mut ahead = *cursor;
        if ahead.eat(word) && !ahead.next_is(|next| next.is_ascii_alphanumeric()) {
            *cursor = ahead;
            return Some(json);
        }
    }
    None
}

fn read_number(cursor: &mut Cursor) -> TextResult<String> {
    let start = *cursor;
    let is_negative = !cursor.eat("+") && cursor.eat_any(MINUS_SIGNS);
    let whole = read_digits(cursor);
    // The last argument is empty, because no sign may follow a decimal point.
    let fraction = read_marked_digits(cursor, ".", "");
    if whole.is_empty() && fraction.is_empty() {
        *cursor = start;
        let found = start.excerpt();
        if found.is_empty() {
            return Err(start.error("a value is missing at the end of the line"));
        }
        return Err(start.error(format!(
            "`{found}` is not a value; write a number, a list, true, false or a quoted string"
        )));
    }
    if whole.len() > 1 && whole.starts_with('0') {
        return Err(start.error(format!(
            "the number `{}` starts with a zero; write it in decimal, or put quotes around it",
            start.excerpt()
        )));
    }
    let exponent = read_marked_digits(cursor, "e", "+-");
    let sign = if is_negative { "-" } else { "" };
    let whole = if whole.is_empty() { "0" } else { &whole };
    Ok(format!("{sign}{whole}{fraction}{exponent}"))
}

/// Reads a fraction or an exponent: the `mark`, perhaps one of the `signs`, and digits. For
/// example, `e-5` has the mark `e`. Returns an empty string if the mark or the digits are missing.
fn read_marked_digits(cursor: &mut Cursor, mark: &str, signs: &str) -> String {
    let mut ahead = *cursor;
    if !ahead.eat(mark) {
        return String::new();
    }
    let mut text = mark.to_owned();
    if let Some(sign) = ahead.eat_if(|next| signs.contains(next)) {
        text.push(sign);
    }
    let digits = read_digits(&mut ahead);
    if digits.is_empty() {
        return String::new();
    }
    *cursor = ahead;
    text + &digits
}

/// Reads digits that underscores may group, as in `1_000`, and returns only the digits.
fn read_digits(cursor: &mut Cursor) -> String {
    let is_digit = |character: char| character.is_ascii_digit();
    let mut digits = cursor.eat_while(is_digit).to_owned();
    let mut ahead = *cursor;
    while !digits.is_empty() && ahead.eat("_") && ahead.next_is(is_digit) {
        digits += ahead.eat_while(is_digit);
        *cursor = ahead;
    }
    digits
}
