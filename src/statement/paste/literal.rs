//! Turns a value as people write it (JSON, Python, `1->2->NULL`) into JSON.

use super::cursor::Cursor;
use super::{Read, string};
use crate::model::{END_OF_LEVEL, Type, Value};

pub const COMMAS: &str = ",，、";
const OPENERS: &str = "[［({";
const CLOSERS: &str = "]］)}";
const MINUS_SIGNS: &str = "-−–";

/// Whether a value, sound or not, seems to come next.
pub fn is_next(mut cursor: Cursor) -> bool {
    if cursor.eat_any("{") {
        return cursor
            .peek()
            .is_some_and(|c| c.is_ascii_digit() || c == '{');
    }
    cursor.eat_any(MINUS_SIGNS);
    cursor
        .peek()
        .is_some_and(|c| c.is_ascii_digit() || "[［".contains(c) || string::is_quote(c))
        || keyword(&mut cursor).is_some()
}

/// Reads one value. On failure the cursor is left at the fault, so no text is read twice.
pub fn read(cursor: &mut Cursor) -> Read<String> {
    read_with_gaps(cursor, false)
}

/// With `has_gaps`, the `_` that stands for an element of no interest is read as null.
pub fn read_with_gaps(cursor: &mut Cursor, has_gaps: bool) -> Read<String> {
    let mut chain = vec![value(cursor, has_gaps, 0)?];
    while cursor.attempt(arrow).is_some() {
        chain.push(value(cursor, has_gaps, 0)?);
    }
    if chain.len() == 1 {
        return Ok(chain.remove(0));
    }
    chain.pop_if(|last| last == "null");
    Ok(json_list(chain))
}

pub fn json_list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}

fn arrow(cursor: &mut Cursor) -> Option<()> {
    cursor.skip_blanks();
    let is_arrow = cursor.eat("->") || cursor.eat("→");
    is_arrow.then(|| cursor.skip_blanks())
}

fn value(cursor: &mut Cursor, has_gaps: bool, depth: usize) -> Read<String> {
    if let Some(closer) = cursor.peek().and_then(closer_of) {
        list(cursor, closer, has_gaps, depth + 1)
    } else if cursor.peek().is_some_and(string::is_quote) {
        Ok(Value::text(string::read(cursor)?).to_string())
    } else if let Some(word) = keyword(cursor) {
        Ok(word.to_owned())
    } else if depth > 0 && cursor.eat(END_OF_LEVEL) {
        Ok(Value::text(END_OF_LEVEL).to_string())
    } else if has_gaps && cursor.eat("_") {
        Ok("null".to_owned())
    } else {
        number(cursor)
    }
}

fn list(cursor: &mut Cursor, closer: char, has_gaps: bool, depth: usize) -> Read<String> {
    // A class problem's arguments are two levels down.
    if depth > Type::MAX_NESTING + 2 {
        return Err(cursor.remark(format!(
            "lists nest more than {} deep; flatten them",
            Type::MAX_NESTING
        )));
    }
    let start = *cursor;
    cursor.next();
    let mut items = Vec::new();
    loop {
        cursor.skip_space();
        if cursor.eat_if(|c| c == closer).is_some() {
            return Ok(json_list(items));
        }
        items.push(value(cursor, has_gaps, depth)?);
        let end_of_item = *cursor;
        cursor.skip_space();
        if !cursor.eat_any(COMMAS) && cursor.peek() != Some(closer) {
            *cursor = end_of_item;
            let place = match cursor.near() {
                near if near.is_empty() => "at the end of the line".to_owned(),
                near => format!("before `{near}`"),
            };
            let message = format!(
                "the list `{}` lacks a `,` or `{closer}` {place}; add it",
                start.near()
            );
            return Err(cursor.remark(message));
        }
    }
}

fn closer_of(opener: char) -> Option<char> {
    CLOSERS
        .chars()
        .nth(OPENERS.chars().position(|c| c == opener)?)
}

fn keyword(cursor: &mut Cursor) -> Option<&'static str> {
    let words = [
        ("true", "true"),
        ("false", "false"),
        ("null", "null"),
        ("none", "null"),
        ("nil", "null"),
    ];
    cursor.attempt(|ahead| {
        let (_, json) = words.into_iter().find(|(word, _)| ahead.eat(word))?;
        let goes_on = ahead.peek().is_some_and(|c| c.is_ascii_alphanumeric());
        (!goes_on).then_some(json)
    })
}

fn number(cursor: &mut Cursor) -> Read<String> {
    let start = *cursor;
    let sign = if !cursor.eat("+") && cursor.eat_any(MINUS_SIGNS) {
        "-"
    } else {
        ""
    };
    let whole = digits(cursor);
    let fraction = part(cursor, ".", "");
    if whole.is_empty() && fraction.is_empty() {
        *cursor = start;
        let near = start.near();
        if near.is_empty() {
            return Err(start.remark("a value is missing here; add it"));
        }
        let message = format!(
            "`{near}` is not a value; write a number, a list, true, false or a quoted string"
        );
        return Err(start.remark(message));
    }
    if whole.len() > 1 && whole.starts_with('0') {
        let near = start.near();
        return Err(start.remark(format!(
            "`{near}` starts with a zero; write it in decimal, or quote it"
        )));
    }
    let whole = if whole.is_empty() { "0" } else { &whole };
    Ok(format!(
        "{sign}{whole}{fraction}{}",
        part(cursor, "e", "+-")
    ))
}

/// A fraction or an exponent, if a whole one is next.
fn part(cursor: &mut Cursor, mark: &str, signs: &str) -> String {
    let part = cursor.attempt(|ahead| {
        ahead.eat(mark).then_some(())?;
        let sign = String::from_iter(ahead.eat_if(|c| signs.contains(c)));
        let digits = digits(ahead);
        (!digits.is_empty()).then(|| format!("{mark}{sign}{digits}"))
    });
    part.unwrap_or_default()
}

fn digits(cursor: &mut Cursor) -> String {
    let mut digits = cursor.eat_while(|c| c.is_ascii_digit());
    let mut ahead = *cursor;
    while !digits.is_empty() && ahead.eat("_") && ahead.peek().is_some_and(|c| c.is_ascii_digit()) {
        digits += &ahead.eat_while(|c| c.is_ascii_digit());
        *cursor = ahead;
    }
    digits
}
