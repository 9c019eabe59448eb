//! Splits a C++, Java or Python source into tokens, and searches lists of tokens.
//!
//! Comments and white space are dropped, and a string is a single token. So the text inside
//! comments and strings is never taken for code.

use super::Syntax;

/// The words that make the string after them a raw string in C++, as in `R"(text)"`.
const RAW_STRING_PREFIXES: [&str; 5] = ["R", "LR", "uR", "UR", "u8R"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a keyword.
    Word,
    /// A string, a character or a number.
    Literal,
    /// One character of punctuation. An operator such as `->` is two tokens.
    Punctuation,
    /// A whole line for the C++ preprocessor, such as `#include <vector>`.
    Directive,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// The byte offset of the token in the source.
    pub start: usize,
    /// The number of bytes before the token on its line, or `None` if it is not the first token on
    /// that line.
    pub indent: Option<usize>,
}

impl Token<'_> {
    /// Returns the byte offset just after the token.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    pub fn is_opening_bracket(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    fn is_closing_bracket(&self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }
}

/// Splits a source into tokens. This accepts any text, even one with an unfinished string.
pub fn tokenize<'a>(text: &'a str, syntax: &Syntax) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    let mut offset = 0;
    // This is the offset at which the current line starts. It becomes `None` after the line's first
    // token.
    let mut line_start = Some(0);
    while let Some(first) = text[offset..].chars().next() {
        let rest = &text[offset..];
        if let Some(length) = skipped_length(first, rest, syntax) {
            offset += length;
            if first == '\n' {
                line_start = Some(offset);
            }
            continue;
        }
        let (kind, length) = measure_token(first, rest, syntax);
        tokens.push(Token {
            kind,
            text: &rest[..length],
            start: offset,
            indent: line_start.map(|line_start| offset - line_start),
        });
        line_start = None;
        offset += length;
    }
    tokens
}

/// Returns the length of the white space, comment or line continuation at the start of `text`.
/// Returns `None` if a token starts there. `first` is the first character of `text`.
fn skipped_length(first: char, text: &str, syntax: &Syntax) -> Option<usize> {
    if first.is_whitespace() {
        Some(first.len_utf8())
    } else if text.starts_with(syntax.line_comment) {
        Some(line_length(text))
    } else if syntax.line_comment == "//" && text.starts_with("/*") {
        Some(end_of_next(text, "/*".len(), "*/"))
    } else if first == '\\' && text[1..].starts_with(['\r', '\n']) {
        Some(end_of_next(text, 1, "\n"))
    } else {
        None
    }
}

/// Returns the kind and the length of the token at the start of `text`.
fn measure_token(first: char, text: &str, syntax: &Syntax) -> (TokenKind, usize) {
    match first {
        '#' if syntax.is_cpp => (TokenKind::Directive, directive_length(text)),
        '"' | '\'' => (TokenKind::Literal, quoted_length(text, syntax)),
        '0'..='9' => (TokenKind::Literal, number_length(text, syntax)),
        _ if is_word_character(first) => measure_word_or_raw_string(text, syntax),
        _ => (TokenKind::Punctuation, first.len_utf8()),
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// Searches for `pattern` from the offset `start`, and returns the offset just after it.
/// Returns the length of the text if the pattern is not found.
fn end_of_next(text: &str, start: usize, pattern: &str) -> usize {
    match text[start..].find(pattern) {
        Some(offset) => start + offset + pattern.len(),
        None => text.len(),
    }
}

fn number_length(text: &str, syntax: &Syntax) -> usize {
    // C++ allows `1'000'000`.
    let is_in_number = |c: char| is_word_character(c) || (c == '\'' && syntax.is_cpp);
    text.find(|c| !is_in_number(c)).unwrap_or(text.len())
}

fn directive_length(text: &str) -> usize {
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        let is_continued = line.trim_end().ends_with('\\');
        if is_continued {
            length += line.len();
            continue;
        }
        // If a comment starts here and continues on the next line, the directive ends just before
        // it. The whole comment is then skipped as usual.
        if let Some(comment_start) = line.rfind("/*")
            && !line[comment_start..].contains("*/")
            && !line[comment_start..].contains('"')
        {
            return length + comment_start;
        }
        return length + line_length(line);
    }
    length
}

/// Returns the length of a string or character literal. An unfinished literal ends with its line,
/// unless it is in triple quotes.
fn quoted_length(text: &str, syntax: &Syntax) -> usize {
    let is_triple = !syntax.is_cpp && (text.starts_with("\"\"\"") || text.starts_with("'''"));
    let quote = if is_triple { &text[..3] } else { &text[..1] };
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((offset, character)) = characters.next() {
        if character == '\\' {
            // The escaped character cannot end the literal.
            characters.next();
        } else if character == '\n' && !is_triple {
            return offset;
        } else if text[offset..].starts_with(quote) {
            return offset + quote.len();
        }
    }
    text.len()
}

fn measure_word_or_raw_string(text: &str, syntax: &Syntax) -> (TokenKind, usize) {
    let word_length = text.find(|c| !is_word_character(c)).unwrap_or(text.len());
    let (word, rest) = text.split_at(word_length);
    if syntax.is_cpp
        && RAW_STRING_PREFIXES.contains(&word)
        && let Some(after_quote) = rest.strip_prefix('"')
        && let Some((delimiter, _)) = after_quote.split_once('(')
    {
        let ending = format!("){delimiter}\"");
        return (TokenKind::Literal, end_of_next(text, word_length, &ending));
    }
    (TokenKind::Word, word_length)
}

/// Returns the text of the token at `index`, or an empty string if there is no such token.
pub fn text_at<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    tokens.get(index).map_or("", |token| token.text)
}

/// Returns whether any token has this text.
pub fn contains(tokens: &[Token], text: &str) -> bool {
    tokens.iter().any(|token| token.text == text)
}

/// Counts the tokens that have this text.
pub fn count(tokens: &[Token], text: &str) -> usize {
    tokens.iter().filter(|token| token.text == text).count()
}

/// Returns the index of the first token with this text, at the index `start` or later.
pub fn find_from(tokens: &[Token], start: usize, text: &str) -> Option<usize> {
    (start..tokens.len()).find(|&index| tokens[index].text == text)
}

/// Returns the index of the bracket that closes the bracket at the index `open`.
/// Returns `tokens.len()` if that bracket is never closed.
pub fn closing_bracket(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(open) {
        if token.is_opening_bracket() {
            depth += 1;
        } else if token.is_closing_bracket() {
            depth -= 1;
        }
        if depth == 0 {
            return index;
        }
    }
    tokens.len()
}

/// Returns the indices of the tokens that are outside all brackets. These are called the
/// *top-level* tokens. An outermost opening bracket is included, and its closing bracket is not.
/// For `map<int, int> f(int n)`, the tokens are `map`, `<`, `f` and `(`.
///
/// A `<` counts as a bracket, except between an `=` and the next comma, as in `int n = 1 << 5`.
/// There the `<` is more likely to be a comparison or a shift.
pub fn top_level_indices(tokens: &[Token]) -> Vec<usize> {
    let mut indices = Vec::new();
    let mut angle_depth: usize = 0;
    let mut is_in_expression = false;
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        if angle_depth == 0 {
            indices.push(index);
        }
        match token.text {
            "(" | "[" | "{" => index = closing_bracket(tokens, index),
            "<" if !is_in_expression => angle_depth += 1,
            ">" => angle_depth = angle_depth.saturating_sub(1),
            "=" if angle_depth == 0 => is_in_expression = true,
            "," if angle_depth == 0 => is_in_expression = false,
            _ => {}
        }
        index += 1;
    }
    indices
}

/// Returns the index of the first token with this text that is outside all brackets.
pub fn find_top_level(tokens: &[Token], text: &str) -> Option<usize> {
    top_level_indices(tokens)
        .into_iter()
        .find(|&index| tokens[index].text == text)
}

/// Splits tokens at the commas that are outside all brackets. Empty parts are dropped.
pub fn split_at_commas<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut parts = Vec::new();
    let mut part_start = 0;
    for index in top_level_indices(tokens) {
        if tokens[index].text == "," {
            parts.push(&tokens[part_start..index]);
            part_start = index + 1;
        }
    }
    parts.push(&tokens[part_start..]);
    parts.retain(|part| !part.is_empty());
    parts
}

/// Returns the tokens of a parameter without its default value, if it has one.
pub fn without_default_value<'t, 'a>(param: &'t [Token<'a>]) -> &'t [Token<'a>] {
    match find_top_level(param, "=") {
        Some(equals) => &param[..equals],
        None => param,
    }
}

/// Counts the parameters before the first one that has a default value.
pub fn count_required_params(params: &[&[Token]]) -> usize {
    params
        .iter()
        .take_while(|param| find_top_level(param, "=").is_none())
        .count()
}
