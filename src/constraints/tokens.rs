//! The words, numbers, strings and signs of a line.

use super::{LineError, Number};

const MAX_CHARS: usize = 10_000;
/// Longer ones first.
const SIGNS: [&str; 23] = [
    "<=", ">=", "==", "!=", "<", ">", "=", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]", ",",
    ".", ":", "{", "}", "|",
];
/// What a statement or a word processor has in the place of a sign.
const LOOKALIKES: [(char, &str); 6] = [
    ('≤', "<="),
    ('≥', ">="),
    ('≠', "!="),
    ('×', "*"),
    ('−', "-"),
    ('–', "-"),
];

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    Number(Number),
    Text(String),
    Word(String),
    Sign(&'static str),
    End,
}

/// Each with its offset. The last is always [`Token::End`].
pub fn tokens(line: &str) -> Result<Vec<(usize, Token)>, LineError> {
    if let Some((at, _)) = line.char_indices().nth(MAX_CHARS) {
        return Err(LineError::new(
            at,
            format!("a line has at most {MAX_CHARS} characters; split it"),
        ));
    }
    let mut found = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next() {
        let at = line.len() - rest.len();
        let (token, length) = token(first, rest).map_err(|message| LineError::new(at, message))?;
        found.push((at, token));
        rest = rest[length..].trim_start();
    }
    found.push((line.trim_end().len(), Token::End));
    Ok(found)
}

/// The token that `text` starts with, and its length.
fn token(first: char, text: &str) -> Result<(Token, usize), String> {
    if first.is_ascii_digit() {
        number(text)
    } else if first.is_alphabetic() || first == '_' {
        let length = text
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(text.len());
        Ok((Token::Word(text[..length].to_owned()), length))
    } else if first == '"' || first == '\'' {
        string(first, text)
    } else if text.starts_with("**") {
        Err("a power is written with `^`; use that".to_owned())
    } else if let Some(sign) = SIGNS
        .into_iter()
        .find(|sign| text.starts_with(sign) && !text.starts_with("||"))
    {
        Ok((Token::Sign(sign), sign.len()))
    } else if let Some((_, sign)) = LOOKALIKES
        .into_iter()
        .find(|(lookalike, _)| *lookalike == first)
    {
        Ok((Token::Sign(sign), first.len_utf8()))
    } else {
        let remedy = match first {
            '&' => "write `and`",
            '|' => "write `or`, or `abs(…)`",
            '“' | '”' | '‘' | '’' => "use straight quotes",
            '⁰' | '¹' | '²' | '³' | '⁴'..='⁹' => "write a power as in `10^9`",
            _ => "remove it",
        };
        Err(format!(
            "`{}` means nothing in a constraint; {remedy}",
            first.escape_debug()
        ))
    }
}

fn number(text: &str) -> Result<(Token, usize), String> {
    let digits_after =
        |start: usize| start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let extended = |end: usize, leads: &[&str]| {
        let starts = leads
            .iter()
            .filter(|lead| text[end..].starts_with(**lead))
            .map(|lead| end + lead.len());
        starts
            .filter(|&start| digits_after(start) > start)
            .map(digits_after)
            .next()
            .unwrap_or(end)
    };
    let length = extended(extended(digits_after(0), &["."]), &["e", "E", "e-", "E-"]);
    let written = &text[..length];
    let number = match (written.parse(), written.parse::<f64>()) {
        (Ok(whole), _) => Number::Whole(whole),
        (_, Ok(real)) if written.contains(['e', 'E']) && real.fract() == 0.0 && real < 1e22 => {
            Number::Whole(real as i128)
        }
        (_, Ok(real)) if real.is_finite() => Number::Real(real),
        _ => return Err("this number is too large; lower it".to_owned()),
    };
    Ok((Token::Number(number), length))
}

/// Any other backslash stays, so that a pattern is written as it would be anywhere.
fn string(quote: char, text: &str) -> Result<(Token, usize), String> {
    let mut contents = String::new();
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            _ if character == quote => return Ok((Token::Text(contents), at + 1)),
            '\\' => match characters.next() {
                Some((_, escaped)) if escaped == quote => contents.push(quote),
                escaped => contents.extend(
                    ['\\']
                        .into_iter()
                        .chain(escaped.map(|(_, escaped)| escaped)),
                ),
            },
            _ => contents.push(character),
        }
    }
    Err(format!("this string has no closing {quote}; add it"))
}
