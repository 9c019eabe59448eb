//! A string in any quotes. What is between them is never changed, escapes aside.

use super::Read;
use super::cursor::{Cursor, is_blank};

/// Blogs curl quotes without regard to which way they face, and make primes of those after a digit.
const CURLY_DOUBLE: &str = "“”„″＂";
const CURLY_SINGLE: &str = "‘’′";

pub fn is_quote(c: char) -> bool {
    c == '"' || c == '\'' || CURLY_DOUBLE.contains(c) || CURLY_SINGLE.contains(c)
}

/// Reads the string whose opening quote is next. A string ends with its line at the latest.
pub fn read(cursor: &mut Cursor) -> Read<String> {
    let start = *cursor;
    let opener = cursor.next().unwrap_or('"');
    let (mut text, mut open_inside) = (String::new(), 0_usize);
    while let Some(c) = cursor.eat_if(|c| c != '\n') {
        let closes = match opener {
            '"' | '\'' => c == opener,
            _ if CURLY_SINGLE.contains(opener) => {
                CURLY_SINGLE.contains(c) && !cursor.peek().is_some_and(char::is_alphanumeric)
            }
            _ if c == '“' && !ends_value(*cursor) => {
                open_inside += 1;
                false
            }
            _ if CURLY_DOUBLE.contains(c) && open_inside > 0 => {
                open_inside -= 1;
                false
            }
            _ => CURLY_DOUBLE.contains(c),
        };
        match c {
            _ if closes => return Ok(text),
            '\\' => text.push(escape(cursor).inspect_err(|_| cursor.skip_line())?),
            _ => text.push(c),
        }
    }
    Err(start.remark(format!(
        "the string {} is not closed on its line; close it",
        start.near()
    )))
}

fn ends_value(mut cursor: Cursor) -> bool {
    cursor
        .find(|&c| !is_blank(c))
        .is_none_or(|c| ",，])}\n".contains(c))
}

/// What follows a backslash, in JSON or Python.
fn escape(cursor: &mut Cursor) -> Read<char> {
    let start = *cursor;
    let character = match cursor.eat_if(|c| c != '\n') {
        Some('n') => Some('\n'),
        Some('t') => Some('\t'),
        Some('r') => Some('\r'),
        Some('b') => Some('\u{8}'),
        Some('f') => Some('\u{c}'),
        Some('x') => hex(cursor, 2).and_then(char::from_u32),
        Some('U') => hex(cursor, 8).and_then(char::from_u32),
        Some('u') => hex(cursor, 4).and_then(|unit| {
            char::from_u32(unit).or_else(|| {
                let low = cursor.eat("\\u").then(|| hex(cursor, 4))??;
                char::decode_utf16([unit as u16, low as u16]).next()?.ok()
            })
        }),
        other => other.filter(|&c| c == '\\' || c == '/' || is_quote(c)),
    };
    character.ok_or_else(|| {
        let escape: String = start.near().chars().take(6).collect();
        start.remark(format!(
            "`\\{escape}` starts with no escape that JSON has; write a backslash as `\\\\`"
        ))
    })
}

fn hex(cursor: &mut Cursor, digits: usize) -> Option<u32> {
    (0..digits).try_fold(0, |value, _| {
        Some(value << 4 | cursor.eat_if(|c| c.is_ascii_hexdigit())?.to_digit(16)?)
    })
}
