//! Turns a value as people write it (JSON, Python, `1->2->NULL`) into JSON.

use super::cursor::Cursor;
use super::{Read, string};
use crate::model::{Type, Value};

pub const COMMAS: &str = ",，、";
const OPENERS: &str = "[［({";
const CLOSERS: &str = "]］)}";
const MINUS_SIGNS: &str = "-−–";

/// Whether a value, sound or not, seems to come next.
pub fn is_next(mut cursor: Cursor) -> bool {
    if cursor.eat_any("{") {
        return cursor.peek().is_some_and(|c| c.is_ascii_digit() || c == '{');
    }
    cursor.eat_any(MINUS_SIGNS);
    cursor.peek().is_some_and(|c| c.is_ascii_digit() || "[［".contains(c) || string::is_quote(c))
        || keyword(&mut cursor).is_some()
}

/// Reads one value. On failure the cursor is left at the fault, so no text is read twice.
pub fn read(cursor: &mut Cursor) -> Read<String> {
    read_with_gaps(cursor, false)
}

/// With `has_gaps`, the `_` that stands for an element of no interest is read as null.
pub fn read_with_gaps(cursor: &mut Cursor, has_gaps: bool) -> Read<String> {
    let mut reader = Reader { json: String::new(), has_gaps };
    reader.value(cursor, 0)?;
    let mut is_chain = false;
    while eat_arrow(cursor) {
        is_chain = true;
        reader.json.push(',');
        reader.value(cursor, 0)?;
    }
    let json = reader.json;
    Ok(if is_chain { format!("[{}]", json.strip_suffix(",null").unwrap_or(&json)) } else { json })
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

struct Reader {
    json: String,
    has_gaps: bool,
}

impl Reader {
    fn value(&mut self, cursor: &mut Cursor, depth: usize) -> Read<()> {
        if let Some(closer) = cursor.peek().and_then(closer_of) {
            return self.list(cursor, closer, depth + 1);
        }
        if cursor.peek().is_some_and(string::is_quote) {
            self.json += &Value::text(string::read(cursor)?).to_string();
        } else if let Some(word) = keyword(cursor) {
            self.json += word;
        } else if self.has_gaps && cursor.eat("_") {
            self.json += "null";
        } else {
            self.json += &number(cursor)?;
        }
        Ok(())
    }

    fn list(&mut self, cursor: &mut Cursor, closer: char, depth: usize) -> Read<()> {
        // A class problem's arguments are two levels down.
        if depth > Type::MOST_NESTING + 2 {
            return Err(
                cursor.remark(format!("lists nest more than {} deep; flatten them", Type::MOST_NESTING))
            );
        }
        let start = *cursor;
        cursor.next();
        self.json.push('[');
        let mut is_first = true;
        loop {
            cursor.skip_space();
            if cursor.eat_if(|c| c == closer).is_some() {
                self.json.push(']');
                return Ok(());
            }
            if !std::mem::take(&mut is_first) {
                self.json.push(',');
            }
            self.value(cursor, depth)?;
            let end_of_item = *cursor;
            cursor.skip_space();
            if !cursor.eat_any(COMMAS) && cursor.peek() != Some(closer) {
                *cursor = end_of_item;
                let place = match cursor.near() {
                    near if near.is_empty() => "at the end of the line".to_owned(),
                    near => format!("before `{near}`"),
                };
                let list = start.near();
                return Err(
                    cursor.remark(format!("the list `{list}` lacks a `,` or `{closer}` {place}; add it"))
                );
            }
        }
    }
}

fn closer_of(opener: char) -> Option<char> {
    CLOSERS.chars().nth(OPENERS.chars().position(|c| c == opener)?)
}

fn keyword(cursor: &mut Cursor) -> Option<&'static str> {
    let words = [("true", "true"), ("false", "false"), ("null", "null"), ("none", "null"), ("nil", "null")];
    words.into_iter().find_map(|(word, json)| {
        let mut ahead = *cursor;
        (ahead.eat(word) && !ahead.peek().is_some_and(|c| c.is_ascii_alphanumeric())).then(|| {
            *cursor = ahead;
            json
        })
    })
}

fn number(cursor: &mut Cursor) -> Read<String> {
    let start = *cursor;
    let sign = if !cursor.eat("+") && cursor.eat_any(MINUS_SIGNS) { "-" } else { "" };
    let whole = digits(cursor);
    let fraction = part(cursor, ".", "");
    if whole.is_empty() && fraction.is_empty() {
        *cursor = start;
        return Err(start.remark(match start.near() {
            near if near.is_empty() => "a value is missing here; add it".to_owned(),
            near => {
                format!("`{near}` is not a value; write a number, a list, true, false or a quoted string")
            }
        }));
    }
    if whole.len() > 1 && whole.starts_with('0') {
        let near = start.near();
        return Err(start.remark(format!("`{near}` starts with a zero; write it in decimal, or quote it")));
    }
    let whole = if whole.is_empty() { "0" } else { &whole };
    Ok(format!("{sign}{whole}{fraction}{}", part(cursor, "e", "+-")))
}

/// A fraction or an exponent, if a whole one is next.
fn part(cursor: &mut Cursor, mark: &str, signs: &str) -> String {
    let mut ahead = *cursor;
    if !ahead.eat(mark) {
        return String::new();
    }
    let sign: String = ahead.eat_if(|c| signs.contains(c)).into_iter().collect();
    match digits(&mut ahead) {
        digits if digits.is_empty() => digits,
        digits => {
            *cursor = ahead;
            format!("{mark}{sign}{digits}")
        }
    }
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
