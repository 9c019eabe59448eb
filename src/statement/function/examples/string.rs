//! Reads a string in straight or curly quotes. Only its escapes, such as `\n`, are resolved.

use super::cursor::{Cursor, TextResult, is_blank};

/// Blogs replace a straight quote with a curly one that may face either way, or after a digit with
/// a prime sign (`″`). So any of these may open or close a string.
const CURLY_DOUBLE_QUOTES: &str = "“”„″＂";
const CURLY_SINGLE_QUOTES: &str = "‘’′";

pub fn is_quote(character: char) -> bool {
    character == '"'
        || character == '\''
        || CURLY_DOUBLE_QUOTES.contains(character)
        || CURLY_SINGLE_QUOTES.contains(character)
}

/// Reads the string whose opening quote is next. The string must be closed on the same line.
pub fn read(cursor: &mut Cursor) -> TextResult<String> {
    let start = *cursor;
    let mut quotes = OpenQuotes {
        opener: cursor.eat_within_line().unwrap_or('"'),
        inner_pairs: 0,
    };
    let mut text = String::new();
    while let Some(character) = cursor.eat_within_line() {
        if quotes.is_closed_by(character, *cursor) {
            return Ok(text);
        }
        if character != '\\' {
            text.push(character);
            continue;
        }
        let escape_start = *cursor;
        let Some(escaped) = read_escape(cursor) else {
            // The rest of the string must not be searched for labels.
            cursor.skip_line();
            let escape: String = escape_start.excerpt().chars().take(6).collect();
            return Err(escape_start.error(format!(
                "`\\{escape}` is not a valid escape in a string; write a backslash as `\\\\`"
            )));
        };
        text.push(escaped);
    }
    Err(start.error(format!(
        "the string {} is not closed on its line; add the closing quote",
        start.excerpt()
    )))
}

/// The quotes that have been opened in a string and not closed yet.
struct OpenQuotes {
    opener: char,
    /// How many curly pairs are open inside the string, as one is in `“say “hi”, ok”`.
    inner_pairs: usize,
}

impl OpenQuotes {
    /// Takes note of the next character, and returns whether it ends the string. `after` is the
    /// position after that character.
    fn is_closed_by(&mut self, character: char, after: Cursor) -> bool {
        if self.opener == '"' || self.opener == '\'' {
            return character == self.opener;
        }
        if CURLY_SINGLE_QUOTES.contains(self.opener) {
            // Before a letter, the same sign is an apostrophe, as in `‘it’s’`.
            return CURLY_SINGLE_QUOTES.contains(character)
                && !after.next_is(char::is_alphanumeric);
        }
        if !CURLY_DOUBLE_QUOTES.contains(character) {
            return false;
        }
        // A `“` opens an inner pair, unless the value ends after it. Then it is a closing quote
        // that faces the wrong way.
        if character == '“' && !is_end_of_value(after) {
            self.inner_pairs += 1;
            return false;
        }
        if self.inner_pairs > 0 {
            self.inner_pairs -= 1;
            return false;
        }
        true
    }
}

fn is_end_of_value(mut cursor: Cursor) -> bool {
    cursor.eat_while(is_blank);
    cursor.is_at_line_end() || cursor.eat_any(",，])}")
}

/// Reads what follows a backslash. Returns `None` if it is not an escape of JSON or Python.
fn read_escape(cursor: &mut Cursor) -> Option<char> {
    match cursor.eat_within_line()? {
        'n' => Some('\n'),
        't' => Some('\t'),
        'r' => Some('\r'),
        'b' => Some('\u{8}'),
        'f' => Some('\u{c}'),
        'x' => char::from_u32(read_hex(cursor, 2)?),
        'U' => char::from_u32(read_hex(cursor, 8)?),
        'u' => read_utf16(cursor),
        other if other == '\\' || other == '/' || is_quote(other) => Some(other),
        _ => None,
    }
}

/// Reads the digits after `\u`, and a second `\u` escape if the two are a surrogate pair.
fn read_utf16(cursor: &mut Cursor) -> Option<char> {
    let first = read_hex(cursor, 4)?;
    if let Some(character) = char::from_u32(first) {
        return Some(character);
    }
    if !cursor.eat("\\u") {
        return None;
    }
    let second = read_hex(cursor, 4)?;
    char::decode_utf16([first as u16, second as u16])
        .next()?
        .ok()
}

fn read_hex(cursor: &mut Cursor, digits: usize) -> Option<u32> {
    let mut value = 0;
    for _ in 0..digits {
        let digit = cursor.eat_if(|character| character.is_ascii_hexdigit())?;
        value = value * 16 + digit.to_digit(16)?;
    }
    Some(value)
}
