//! Splits a line of the constraints language into numbers, strings, words and symbols.

use crate::constraints::{LineError, Number};

const MAX_LINE_CHARS: usize = 10_000;
/// Below this limit a float holds a power of ten exactly, so `1e9` can be read as an integer.
const MAX_EXACT_POWER_OF_TEN: f64 = 1e22;

/// The longer symbols come first, so that `<=` is not read as `<` and `=`.
const SYMBOLS: [&str; 23] = [
    "<=", ">=", "==", "!=", "<", ">", "=", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]", ",",
    ".", ":", "{", "}", "|",
];
/// Text that is pasted from a statement or a word processor often has these characters. Each is read as the symbol
/// next to it.
const UNICODE_SYMBOLS: [(char, &str); 6] = [
    ('≤', "<="),
    ('≥', ">="),
    ('≠', "!="),
    ('×', "*"),
    ('−', "-"),
    ('–', "-"),
];

#[derive(Debug, Clone, PartialEq)]
pub enum LineToken {
    Number(Number),
    /// The contents of a string in quotes.
    Text(String),
    /// A name or a keyword.
    Word(String),
    Symbol(&'static str),
    End,
}

/// Returns each token with its byte offset. The last token is always [`LineToken::End`].
pub fn tokenize(line: &str) -> Result<Vec<(usize, LineToken)>, LineError> {
    if let Some((offset, _)) = line.char_indices().nth(MAX_LINE_CHARS) {
        let message = format!("the line is longer than {MAX_LINE_CHARS} characters; split it");
        return Err(LineError::new(offset, message));
    }
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next() {
        let offset = line.len() - rest.len();
        let (token, length) =
            read_token(first, rest).map_err(|message| LineError::new(offset, message))?;
        tokens.push((offset, token));
        rest = rest[length..].trim_start();
    }
    tokens.push((line.trim_end().len(), LineToken::End));
    Ok(tokens)
}

/// Returns the token at the start of `text`, and its length in bytes. `first` is the text's first character.
fn read_token(first: char, text: &str) -> Result<(LineToken, usize), String> {
    if first.is_ascii_digit() {
        read_number(text)
    } else if first.is_alphabetic() || first == '_' {
        Ok(read_word(text))
    } else if first == '"' || first == '\'' {
        read_string(first, text)
    } else {
        read_symbol(first, text)
    }
}

fn read_word(text: &str) -> (LineToken, usize) {
    let length = text
        .find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(text.len());
    (LineToken::Word(text[..length].to_owned()), length)
}

fn read_symbol(first: char, text: &str) -> Result<(LineToken, usize), String> {
    if text.starts_with("**") {
        return Err("`**` is not an operator; write a power with `^`".to_owned());
    }
    if text.starts_with("||") {
        return Err("`||` is not an operator; write `or`, or use `abs(…)`".to_owned());
    }
    for symbol in SYMBOLS {
        if text.starts_with(symbol) {
            return Ok((LineToken::Symbol(symbol), symbol.len()));
        }
    }
    for (character, symbol) in UNICODE_SYMBOLS {
        if character == first {
            return Ok((LineToken::Symbol(symbol), first.len_utf8()));
        }
    }
    let hint = match first {
        '&' => "write `and`",
        '“' | '”' | '‘' | '’' => "use straight quotes",
        '⁰' | '¹' | '²' | '³' | '⁴'..='⁹' => "write a power as in `10^9`",
        _ => "remove it",
    };
    Err(format!(
        "`{}` is not allowed in a constraint; {hint}",
        first.escape_debug()
    ))
}

/// Reads a number such as `12`, `0.5` or `1e-9`.
fn read_number(text: &str) -> Result<(LineToken, usize), String> {
    let mut length = count_digits(text);
    length += length_of_number_part(&text[length..], &["."]);
    length += length_of_number_part(&text[length..], &["e", "E", "e-", "E-"]);
    let literal = &text[..length];

    if let Ok(integer) = literal.parse() {
        return Ok((LineToken::Number(Number::Integer(integer)), length));
    }
    let float = literal.parse().unwrap_or(f64::INFINITY);
    if !float.is_finite() {
        return Err("this number is too large; use a smaller number".to_owned());
    }
    let has_exponent = literal.contains(['e', 'E']);
    let number = if has_exponent && float.fract() == 0.0 && float < MAX_EXACT_POWER_OF_TEN {
        Number::Integer(float as i128)
    } else {
        Number::Float(float)
    };
    Ok((LineToken::Number(number), length))
}

/// Returns the length of a fraction or an exponent at the start of `text`: one of the prefixes, and then digits.
/// Returns 0 if there is none.
fn length_of_number_part(text: &str, prefixes: &[&str]) -> usize {
    for prefix in prefixes {
        if let Some(rest) = text.strip_prefix(prefix)
            && count_digits(rest) > 0
        {
            return prefix.len() + count_digits(rest);
        }
    }
    0
}

fn count_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// Reads a string. A backslash escapes only the quote. Every other backslash is kept, so that a regular
/// expression such as `'\d+'` needs no extra escaping.
fn read_string(quote: char, text: &str) -> Result<(LineToken, usize), String> {
    let mut contents = String::new();
    let mut characters = text.char_indices().skip(1);
    while let Some((offset, character)) = characters.next() {
        if character == quote {
            return Ok((LineToken::Text(contents), offset + 1));
        }
        if character != '\\' {
            contents.push(character);
        } else if let Some((_, escaped)) = characters.next() {
            if escaped != quote {
                contents.push('\\');
            }
            contents.push(escaped);
        }
    }
    Err(format!("this string has no closing {quote}; add it"))
}
