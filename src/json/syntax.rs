//! Works on the characters of JSON: checks the syntax, finds where a value ends, and blanks comments.
//!
//! To blank a text is to overwrite it with spaces, so that everything after it keeps its offset.

use serde::de::IgnoredAny;

use crate::words::shorten;

/// Pasting from a web page, or joining files, can leave these characters behind: a no-break space, a zero-width
/// space and a byte-order mark.
const INVISIBLE_CHARACTERS: [&str; 3] = ["\u{a0}", "\u{200b}", "\u{feff}"];

/// This table is true for each byte that [`blank_nonstandard_syntax`] must look at. These bytes can
/// start a string, a comment or a Markdown code fence, or close a list or an object. The three
/// bytes above 127 are the first bytes of the [`INVISIBLE_CHARACTERS`].
const IS_SPECIAL_BYTE: [bool; 256] = {
    let special_bytes = b"\"/]}`\xC2\xE2\xEF";
    let mut table = [false; 256];
    let mut index = 0;
    while index < special_bytes.len() {
        table[special_bytes[index] as usize] = true;
        index += 1;
    }
    table
};

/// A syntax error quotes this many characters of the text.
const MAX_QUOTED_CHARS: usize = 20;

/// Says where and why a text is not valid JSON.
pub struct SyntaxError {
    /// The byte offset in the text. It is always at the start of a character.
    pub offset: usize,
    pub message: String,
}

/// Checks that the text is exactly one value of standard JSON.
pub fn check(text: &str) -> Result<(), SyntaxError> {
    match serde_json::from_str::<IgnoredAny>(text) {
        Ok(_) => Ok(()),
        Err(error) => {
            let offset = offset_of_error(text, &error);
            let message = describe_error(&error, &text[offset..]);
            Err(SyntaxError { offset, message })
        }
    }
}

fn offset_of_error(text: &str, error: &serde_json::Error) -> usize {
    // serde_json counts lines and columns from 1.
    let earlier_lines = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let line_start: usize = earlier_lines.map(str::len).sum();
    let offset = line_start + error.column().saturating_sub(1);
    text.floor_char_boundary(offset.min(text.trim_end().len()))
}

/// Returns the message for an error. `rest` is the text from the position of the error onward.
fn describe_error(error: &serde_json::Error, rest: &str) -> String {
    if error.is_eof() {
        return "not valid JSON: the text ends too early; close every quote and bracket".to_owned();
    }
    // The caller reports the line, so serde_json's own position is cut off.
    let full_description = error.to_string();
    let description = full_description
        .split(" at line ")
        .next()
        .unwrap_or_default();
    let rest_of_line = rest.lines().next().unwrap_or_default().trim_end();
    let excerpt = shorten(rest_of_line, MAX_QUOTED_CHARS);
    let remedy = match rest.chars().next() {
        Some('\'' | '“' | '”' | '‘' | '’') => {
            "put strings and keys in straight double quotes"
        }
        // These letters start True, False, None, NaN and Infinity.
        Some('T' | 'F' | 'N' | 'I') => {
            "write true, false or null in lower case; numbers must be finite"
        }
        // A second object follows a complete value.
        Some('{') if description == "trailing characters" => {
            "put several cases in a list, or write one case per line in a .jsonl file"
        }
        _ => "check the commas, quotes and brackets there",
    };
    format!("not valid JSON: {description} near `{excerpt}`; {remedy}")
}

/// Returns whether a byte can stand between two values: whitespace, a comma or a colon.
pub fn is_separator(byte: u8) -> bool {
    byte <= b' ' || byte == b',' || byte == b':'
}

/// Returns the length of the value at the start of `bytes`. The value must be valid JSON.
pub fn value_length(bytes: &[u8]) -> usize {
    match bytes[0] {
        b'"' => string_length(bytes),
        b'[' => container_length(bytes, b'[', b']'),
        b'{' => container_length(bytes, b'{', b'}'),
        _ => bytes
            .iter()
            .position(|&byte| is_separator(byte))
            .unwrap_or(bytes.len()),
    }
}

/// Returns the length of the list or object at the start of `bytes`, including its brackets.
fn container_length(bytes: &[u8], open: u8, close: u8) -> usize {
    let mut offset = 1;
    let mut depth = 1_usize;
    while depth > 0
        && let Some(skipped) = memchr::memchr3(b'"', open, close, &bytes[offset..])
    {
        offset += skipped;
        if bytes[offset] == open {
            depth += 1;
            offset += 1;
        } else if bytes[offset] == close {
            depth -= 1;
            offset += 1;
        } else {
            offset += string_length(&bytes[offset..]);
        }
    }
    offset
}

/// Returns the length of the string at the start of `bytes`, including its quotes.
///
/// A string with no closing quote ends with its line, so that one bad line does not spoil the lines after it.
fn string_length(bytes: &[u8]) -> usize {
    let mut offset = 1;
    while let Some(&byte) = bytes.get(offset) {
        match byte {
            b'"' | b'\n' | b'\r' => return offset + 1,
            b'\\' => offset += 2,
            _ => offset += 1,
        }
    }
    bytes.len()
}

/// Overwrites with spaces everything that we accept and standard JSON does not: comments, trailing commas,
/// Markdown's code fences and invisible characters. Strings and line breaks are left as they are.
pub fn blank_nonstandard_syntax(bytes: &mut [u8]) {
    let is_special = |&byte: &u8| IS_SPECIAL_BYTE[usize::from(byte)];
    let mut offset = 0;
    while let Some(skipped) = bytes[offset..].iter().position(is_special) {
        offset += skipped;
        let rest = &bytes[offset..];
        let length_to_blank = match rest {
            [b'"', ..] => {
                offset += string_length(rest);
                continue;
            }
            [b']' | b'}', ..] => {
                blank_trailing_comma(&mut bytes[..offset]);
                0
            }
            [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => {
                memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
            }
            [b'/', b'*', body @ ..] => match memchr::memmem::find(body, b"*/") {
                Some(body_length) => "/*".len() + body_length + "*/".len(),
                // A comment with no end stays, so that the syntax error points at it.
                None => return,
            },
            _ => invisible_character_length(rest),
        };
        for byte in &mut bytes[offset..offset + length_to_blank] {
            if !matches!(byte, b'\n' | b'\r') {
                *byte = b' ';
            }
        }
        offset += length_to_blank.max(1);
    }
}

/// Returns the length of the invisible character at the start of `bytes`, or 0 if there is none.
fn invisible_character_length(bytes: &[u8]) -> usize {
    for character in INVISIBLE_CHARACTERS {
        if bytes.starts_with(character.as_bytes()) {
            return character.len();
        }
    }
    0
}

/// Blanks the comma in `[1,]`. The comma in `[,]` follows no value, so it stays and causes a syntax error.
fn blank_trailing_comma(before_bracket: &mut [u8]) {
    let Some(before_comma) = before_bracket.trim_ascii_end().strip_suffix(b",") else {
        return;
    };
    let follows_opening_bracket = matches!(before_comma.trim_ascii_end().last(), Some(b'[' | b'{'));
    if !follows_opening_bracket {
        before_bracket[before_comma.len()] = b' ';
    }
}
