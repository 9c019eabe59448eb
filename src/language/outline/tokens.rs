//! Splits a source into tokens, so that comments and strings are never taken for code.

use super::Syntax;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A string, a character or a number.
    Literal,
    /// One character of punctuation.
    Mark,
    /// A whole line of the C++ preprocessor.
    Directive,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// How far it is indented, if it is the first on its line.
    pub indent: Option<usize>,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }
}

/// Any text will do: the compiler is the one to explain what is wrong with it.
pub fn split<'a>(text: &'a str, syntax: &Syntax) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    let (mut start, mut line_start) = (0, Some(0));
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let (kind, length) = match first {
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if rest.starts_with(syntax.comment) => (None, line_length(rest)),
            '/' if syntax.comment == "//" && rest.starts_with("/*") => {
                (None, through(rest, 2, "*/"))
            }
            '\\' if rest[1..].starts_with(['\r', '\n']) => (None, through(rest, 1, "\n")),
            '#' if syntax.is_like_cpp => (Some(Kind::Directive), directive_length(rest)),
            '"' | '\'' => (Some(Kind::Literal), quoted_length(rest, syntax)),
            '0'..='9' => {
                let is_part = |c| is_in_word(c) || (c == '\'' && syntax.is_like_cpp);
                (
                    Some(Kind::Literal),
                    rest.find(|c| !is_part(c)).unwrap_or(rest.len()),
                )
            }
            _ if is_in_word(first) => word_or_raw_string(rest, syntax),
            _ => (Some(Kind::Mark), first.len_utf8()),
        };
        if let Some(kind) = kind {
            let indent = line_start.take().map(|line_start| start - line_start);
            tokens.push(Token {
                kind,
                text: &rest[..length],
                start,
                indent,
            });
        } else if first == '\n' {
            line_start = Some(start + 1);
        }
        start += length;
    }
    tokens
}

/// The position of what closes the bracket at `open`; the length, if nothing does.
pub fn closing(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let is_closed = |token: &Token| {
        depth += i64::from(matches!(token.text, "(" | "[" | "{"));
        depth -= i64::from(matches!(token.text, ")" | "]" | "}"));
        depth == 0
    };
    tokens[open..]
        .iter()
        .position(is_closed)
        .map_or(tokens.len(), |offset| open + offset)
}

/// The positions of the tokens outside all brackets, and of the outermost opening ones.
/// Angle brackets count until an `=`, after which they are more likely comparisons.
pub fn outermost(tokens: &[Token]) -> Vec<usize> {
    let (mut positions, mut next, mut angles, mut is_expression) = (Vec::new(), 0, 0_usize, false);
    while let Some(token) = tokens.get(next) {
        if angles == 0 {
            positions.push(next);
        }
        match token.text {
            "(" | "[" | "{" => next = closing(tokens, next),
            "<" if !is_expression => angles += 1,
            ">" => angles = angles.saturating_sub(1),
            "=" | "," if angles == 0 => is_expression = token.text == "=",
            _ => {}
        }
        next += 1;
    }
    positions
}

/// The position of the first outermost token with this text.
pub fn find(tokens: &[Token], text: &str) -> Option<usize> {
    outermost(tokens)
        .into_iter()
        .find(|&position| tokens[position].text == text)
}

pub fn split_at_commas<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let commas = outermost(tokens)
        .into_iter()
        .filter(|&position| tokens[position].text == ",");
    let mut start = 0;
    let parts = commas
        .chain([tokens.len()])
        .map(|end| &tokens[std::mem::replace(&mut start, end + 1)..end]);
    parts.filter(|part| !part.is_empty()).collect()
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// The length up to the end of the first `ending` from `from` on.
fn through(text: &str, from: usize, ending: &str) -> usize {
    text[from..]
        .find(ending)
        .map_or(text.len(), |offset| from + offset + ending.len())
}

fn directive_length(text: &str) -> usize {
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        if !line.trim_end().ends_with('\\') {
            // A comment that goes on to the next line is left to be read as one.
            let open_comment = line
                .rfind("/*")
                .filter(|&at| !line[at..].contains("*/") && !line[at..].contains('"'));
            return length + open_comment.unwrap_or(line_length(line));
        }
        length += line.len();
    }
    length
}

fn quoted_length(text: &str, syntax: &Syntax) -> usize {
    let is_triple = !syntax.is_like_cpp && (text.starts_with("\"\"\"") || text.starts_with("'''"));
    let quote = &text[..if is_triple { 3 } else { 1 }];
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '\n' if !is_triple => return at,
            _ if text[at..].starts_with(quote) => return at + quote.len(),
            _ => {}
        }
    }
    text.len()
}

fn word_or_raw_string(text: &str, syntax: &Syntax) -> (Option<Kind>, usize) {
    let (word, rest) = text.split_at(text.find(|c| !is_in_word(c)).unwrap_or(text.len()));
    let is_raw = syntax.is_like_cpp && matches!(word, "R" | "LR" | "uR" | "UR" | "u8R");
    match rest
        .strip_prefix('"')
        .filter(|_| is_raw)
        .and_then(|rest| rest.split_once('('))
    {
        Some((delimiter, _)) => (
            Some(Kind::Literal),
            through(text, word.len(), &format!("){delimiter}\"")),
        ),
        None => (Some(Kind::Word), word.len()),
    }
}
