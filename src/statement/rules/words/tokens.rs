//! Splits a sentence into tokens: names, numbers, quoted text and signs.
//!
//! Any English word is a "name" at this stage. Each Chinese or Japanese character is a sign of its
//! own, because those languages have no spaces; the vocabulary joins them into words later.
//!
//! A *code span* is text between backticks.

use super::notation::find_closing_bracket;
use crate::constraints::Relation;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// A word in Latin letters, with its subscript if it has one, as in `A_{i+1}`.
    Name,
    Number,
    /// A string or a character. The token's text has no quotes.
    Quoted,
    Sign,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub text: String,
    /// Whether the token is known to be part of a formula, for example because it is between
    /// backticks.
    pub is_code: bool,
    pub follows_space: bool,
}

impl Token {
    /// Returns whether the token is this word or sign, and not a quotation of it.
    pub fn is(&self, text: &str) -> bool {
        self.kind != TokenKind::Quoted && self.text == text
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }
}

/// Returns the relation that a sign such as `<=` stands for.
pub fn relation_of(token: &Token) -> Option<Relation> {
    if token.kind != TokenKind::Sign {
        return None;
    }
    match token.text.as_str() {
        "<" => Some(Relation::Less),
        "<=" => Some(Relation::AtMost),
        "==" => Some(Relation::Equal),
        "!=" => Some(Relation::Unequal),
        ">=" => Some(Relation::AtLeast),
        ">" => Some(Relation::Greater),
        _ => None,
    }
}

/// Signs that have several spellings, each with the spelling that we use. Longer ones come first.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("<=", "<="), ("< =", "<="), (">=", ">="), ("==", "=="), ("!=", "!="), ("...", "..."), ("..", "..."), ("**", "^"),
    ("=", "=="), ("—", "-"), ("、", ","), ("。", "."), ("【", "["), ("】", "]"),
];

/// Splits a text in which every code span is a formula, and none is quoted text.
pub fn tokenize_as_formulas(text: &str) -> Vec<Token> {
    tokenize(text, &|_before, _span| false)
}

/// Splits a sentence whose full-width characters, such as `（`, have been replaced with ASCII.
/// `is_literal` is given the text before a code span and the span's contents, and says whether the
/// span is quoted text instead of a formula.
pub fn tokenize(sentence: &str, is_literal: &dyn Fn(&str, &str) -> bool) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = sentence;
    let mut is_code = false;
    let mut follows_space = false;
    while !rest.is_empty() {
        let mut piece = None;
        if let Some(after_backtick) = rest.strip_prefix('`') {
            let before = &sentence[..sentence.len() - rest.len()];
            match after_backtick.split_once('`') {
                Some((span, _)) if !is_code && is_literal(before, span) => {
                    piece = Some(literal_span(span))
                }
                _ => {
                    is_code = !is_code;
                    rest = after_backtick;
                    continue;
                }
            }
        } else if let Some(length) = skipped_length(rest, follows_space, tokens.last()) {
            follows_space = true;
            rest = &rest[length..];
            continue;
        }
        let Piece { kind, text, length } = piece.unwrap_or_else(|| next_piece(rest));
        rest = &rest[length..];
        if kind == TokenKind::Name && text.eq_ignore_ascii_case("the") {
            follows_space = true;
            continue;
        }
        tokens.push(Token {
            kind,
            text,
            is_code,
            follows_space,
        });
        follows_space = false;
    }
    tokens
}

/// Returns the length of what `rest` starts with, if that adds nothing to the meaning.
fn skipped_length(rest: &str, follows_space: bool, previous: Option<&Token>) -> Option<usize> {
    if rest.starts_with(' ') {
        return Some(1);
    }
    // This Chinese particle is like "of" or "'s", and the grammar does not need it.
    if rest.starts_with('的') {
        return Some('的'.len_utf8());
    }
    if follows_space {
        return None;
    }
    // The `s` that makes a literal plural, as in `'0's`, is skipped.
    let follows_literal = previous
        .is_some_and(|previous| matches!(previous.kind, TokenKind::Quoted | TokenKind::Number));
    if follows_literal && rest.starts_with('s') && !rest[1..].starts_with(char::is_alphanumeric) {
        return Some(1);
    }
    // "`nums`'s length" has the same words as "`nums` length".
    if rest.starts_with("'s ") || rest == "'s" || rest == "'s." {
        return Some(2);
    }
    None
}

/// A token's own text, and how many bytes of the sentence it takes.
struct Piece {
    kind: TokenKind,
    text: String,
    length: usize,
}

fn literal_span(span: &str) -> Piece {
    let text = if span.trim().is_empty() {
        " "
    } else {
        span.trim()
    };
    Piece {
        kind: TokenKind::Quoted,
        text: text.to_owned(),
        length: span.len() + "``".len(),
    }
}

fn next_piece(rest: &str) -> Piece {
    regex!(NUMBER = r"^(\d{1,3}(,0\d\d)(,\d\d\d)*\b|[1-9]\d{0,2}(,999)+\b|\d+(\.\d+|e\d+)?)");
    regex!(QUOTED = r#"^('''|"""|'[^']{0,40}'|"[^"]{0,60}")"#);
    regex!(SUM_SIGN = r"^[∑Σ]( ?_\{ ?[ijk] ?= ?[01] ?\} ?\^ ?(\w|\{\w(-1)?\})|_[ijk]\b)?");

    let piece = |kind, text: String, length| Piece { kind, text, length };
    if rest.starts_with(|first: char| first.is_ascii_alphabetic()) {
        let length = name_length(rest);
        return piece(TokenKind::Name, rest[..length].replace(' ', ""), length);
    }
    if rest.starts_with(|first: char| first.is_ascii_digit())
        && let Some(number) = NUMBER.find(rest)
    {
        return piece(
            TokenKind::Number,
            number.as_str().replace(',', ""),
            number.end(),
        );
    }
    if rest.starts_with(['\'', '"'])
        && let Some(quoted) = QUOTED.find(rest)
    {
        let contents = &rest[1..quoted.end() - 1];
        return piece(TokenKind::Quoted, contents.replace('`', ""), quoted.end());
    }
    // The limits of a sum over a whole list say nothing more than the sign does.
    if rest.starts_with(['∑', 'Σ'])
        && let Some(sum) = SUM_SIGN.find(rest)
    {
        return piece(TokenKind::Sign, "∑".to_owned(), sum.end());
    }
    if let Some((written, usual)) = SIGNS.iter().find(|(written, _)| rest.starts_with(written)) {
        return piece(TokenKind::Sign, (*usual).to_owned(), written.len());
    }
    let character: String = rest.chars().take(1).collect();
    let length = character.len();
    piece(TokenKind::Sign, character, length)
}

/// Returns the length of the name that `rest` starts with, including a subscript in brackets.
fn name_length(rest: &str) -> usize {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let length = rest.bytes().take_while(is_part).count();
    if rest[..length].ends_with('_')
        && let Some(closer) = find_closing_bracket(&rest[length..])
    {
        return length + closer + 1;
    }
    length
}
