//! Finds the guards that stand in brackets. A guard is a condition on an index, as in
//! `A_i > 0 (1 <= i <= N)`.
//!
//! Such a guard may stand anywhere in its sentence. It is taken out here, so that it can be put at
//! the end after a "for", where the grammar looks for guards.
//!
//! A *token* is one name, number, quoted text or sign of a sentence.

use super::notation;
use super::tokens::{Token, TokenKind, relation_of};
use super::vocabulary::{Word, terms};
use crate::constraints::syntax::Syntax;
use crate::statement::rules::names::Names;

/// Removes each condition on an index that stands in brackets, such as `(1 <= i <= N)`, and returns
/// their contents.
pub fn take_bracketed_guards(tokens: &mut Vec<Token>, names: &Names) -> Vec<Vec<Token>> {
    let mut guards = Vec::new();
    // A bracket that starts the sentence is not taken for a guard.
    let mut opener = 1;
    while opener < tokens.len() {
        if let Some(closer) = closing_bracket(tokens, opener)
            && is_guard(&tokens[opener + 1..closer], names)
        {
            guards.push(tokens[opener + 1..closer].to_vec());
            tokens.drain(opener..=closer);
        } else {
            opener += 1;
        }
    }
    guards
}

/// Returns whether two different guards are on the same index. Each is then about its own part of
/// the sentence, as in `D_{i,j} > 0 (i != j), D_{i,j} = 0 (i = j)`.
pub fn have_common_index(guards: &[Vec<Word>], names: &Names) -> bool {
    let indices_in = |guard: &[Word]| -> Vec<Syntax> {
        let is_index = |term: &&Syntax| term.as_name().is_some_and(|name| names.is_index(name));
        terms(guard).filter(is_index).cloned().collect()
    };
    guards.windows(2).any(|pair| {
        let later = indices_in(&pair[1]);
        pair[0] != pair[1]
            && indices_in(&pair[0])
                .iter()
                .any(|index| later.contains(index))
    })
}

/// Returns the position of the `)` for the token at `opener`, or `None` if that is not a `(` or is
/// never closed.
fn closing_bracket(tokens: &[Token], opener: usize) -> Option<usize> {
    if !tokens[opener].is("(") {
        return None;
    }
    let mut depth = 0;
    for (position, token) in tokens.iter().enumerate().skip(opener) {
        if token.is("(") {
            depth += 1;
        } else if token.is(")") {
            depth -= 1;
        }
        if depth == 0 {
            return Some(position);
        }
    }
    None
}

/// Returns whether the tokens compare an index with something, and have no prose but the words that
/// start a guard.
fn is_guard(tokens: &[Token], names: &Names) -> bool {
    let is_index = |token: &Token| {
        token.kind == TokenKind::Name
            && token
                .text
                .starts_with(|first: char| first.is_ascii_lowercase())
            && names.is_index(&token.text)
    };
    let is_prose = |token: &Token| {
        token.kind == TokenKind::Name
            && token.text.len() > 1
            && !token.is_code
            && !token.is_any(&["for", "if", "all", "each", "and", "length"])
            && !notation::is_value(&token.text, names)
    };
    let compares_index = tokens.windows(2).any(|pair| {
        is_index(&pair[0]) && relation_of(&pair[1]).is_some()
            || relation_of(&pair[0]).is_some() && is_index(&pair[1])
    });
    compares_index && !tokens.iter().any(is_prose)
}
