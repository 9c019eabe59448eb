//! Decides which tokens are values, and which are characters that the statement does not put in
//! quotes.
//!
//! In "S consists of o and x", `S` is a value, while `o` and `x` are characters. Statements mark
//! these in different ways. A function's statement puts values between backticks and characters in
//! quotes. A whole program's statement puts characters between backticks. A copy from a browser may
//! have no marks at all.
//!
//! A *token* is one name, number, quoted text or sign of a sentence.

use super::notation::{self, Abbreviation};
use super::tokens::{Token, TokenKind, tokenize, tokenize_as_formulas};
use crate::statement::rules::names::Names;
use crate::statement::rules::tree;

/// The words after which a sentence says what its subject is made of.
const VERBS: [&str; 13] = [
    "is",
    "are",
    "consist",
    "consists",
    "consisting",
    "composed",
    "contain",
    "contains",
    "containing",
    "in",
    "==",
    "!=",
    "は",
];

/// Splits a sentence into tokens, with values marked as code and characters as quoted.
pub fn marked_tokens(sentence: &str, names: &Names) -> Vec<Token> {
    let mut tokens = tokenize_as_formulas(sentence);
    if names.are_for_whole_program && sentence.contains('`') {
        let is_value = |token: &&Token| {
            token.kind == TokenKind::Name && notation::is_value(&token.text, names)
        };
        let has_values_in_code_only = tokens
            .iter()
            .filter(is_value)
            .all(|value| value.is_code || value.is("a"));
        // The sentence is split again. The closure says whether a span in backticks is quoted text.
        tokens = tokenize(sentence, &|before, span| {
            // In "exactly one `S`", the `S` is a character even if a value has that name.
            let is_counted = before.ends_with("one ");
            let is_formula = has_values_in_code_only && !is_counted && has_value(span, names);
            !is_formula && !span.contains(['\'', '"']) && span.trim().parse::<i64>().is_err()
        });
    }
    quote_bare_characters(&mut tokens, names);
    mark_values(&mut tokens, names);
    tokens
}

fn has_value(span: &str, names: &Names) -> bool {
    tokenize_as_formulas(span)
        .iter()
        .any(|token| token.kind == TokenKind::Name && notation::is_value(&token.text, names))
}

/// Marks as code the words that can only be values. A parameter of a function, such as `words` or
/// `edges`, may also be an English word, so it is not marked.
fn mark_values(tokens: &mut [Token], names: &Names) {
    for position in 0..tokens.len() {
        let token = &tokens[position];
        if token.kind != TokenKind::Name || token.is_code {
            continue;
        }
        let is_value = if names.are_for_whole_program {
            let is_article_a = token.is("a") && !names.knows_exactly("a");
            !is_article_a && !names.is_index(&token.text) && notation::is_value(&token.text, names)
        } else {
            token.is("A") && names.knows_exactly("A")
        };
        if is_value && !is_article(&tokens[position..]) {
            tokens[position].is_code = true;
        }
    }
}

/// Returns whether the first token is the "a" in "a string", and not the one in "a and b are
/// integers".
fn is_article(tokens: &[Token]) -> bool {
    let [first, next, ..] = tokens else {
        return false;
    };
    let is_noun = next.kind == TokenKind::Name
        && next.text.len() >= 3
        && next
            .text
            .starts_with(|letter: char| letter.is_ascii_lowercase())
        && !next.is_any(&VERBS)
        && !next.is_any(&["and", "has", "does"]);
    first.is_any(&["a", "A"]) && is_noun
}

/// Quotes the characters and words that a sentence lists after a subject that is text.
fn quote_bare_characters(tokens: &mut [Token], names: &Names) {
    let is_value =
        |token: &Token| token.kind == TokenKind::Name && notation::is_value(&token.text, names);
    let Some(subject) = tokens.iter().position(is_value) else {
        return;
    };
    let Some(verb) = (subject..tokens.len()).find(|&position| tokens[position].is_any(&VERBS))
    else {
        return;
    };
    if !is_about_text(&tokens[..verb], names) {
        return;
    }
    let has_quotes = tokens[verb..]
        .iter()
        .any(|token| token.kind == TokenKind::Quoted);
    let has_list_of_characters = tokens.iter().any(|token| token.text.starts_with("consist"));
    // In "a string of length N, consisting of ...", the `N` is not a character.
    let mut is_in_length = false;
    for position in verb + 1..tokens.len() {
        let token = &tokens[position];
        // The rest of the sentence is a condition, in which letters are indices.
        if token.is_any(&["if", "for", "where"]) || opens_index_list(&tokens[position..], names) {
            break;
        }
        if token.is_any(&["length", "lengths", "長"]) {
            is_in_length = true;
        } else if token.is("の") || token.is_any(&VERBS) && !token.is_any(&["is", "are", "in"]) {
            is_in_length = false;
        }
        if is_in_length || (has_quotes && !token.is_code) || !is_listed_alone(tokens, position) {
            continue;
        }
        // In `S != T` and "`c` is in `s`", the last name is a value. In "S consists of S and T", it
        // is a character.
        let is_value = names.holds_text(&tree::name(&token.text))
            || names.knows(&token.text) && !names.are_for_whole_program;
        let has_alternatives = tokens[verb..]
            .iter()
            .any(|token| token.is_any(&["or", ","]));
        let is_compared = tokens[verb].is_any(&["==", "!="]);
        if is_value && (is_compared || !has_list_of_characters && !has_alternatives) {
            continue;
        }
        tokens[position].kind = TokenKind::Quoted;
    }
}

/// Returns whether the subject is a string or a character, and not a number such as its length.
fn is_about_text(subject: &[Token], names: &Names) -> bool {
    let measures = [
        "length", "lengths", "size", "number", "sum", "長", "|", "<", "<=", ">", ">=",
    ];
    if subject.iter().any(|token| token.is_any(&measures)) {
        return false;
    }
    for token in subject.iter().filter(|token| token.kind == TokenKind::Name) {
        match notation::expand(&token.text, names) {
            Some(Abbreviation::Product(factors)) => {
                return names.holds_text(&tree::name(&factors[0].name));
            }
            _ if names.knows(&token.text) => return names.holds_text(&tree::name(&token.text)),
            _ => {}
        }
    }
    false
}

/// Returns whether the token looks like a literal, and stands by itself as an item of a list such
/// as "o, x or #".
fn is_listed_alone(tokens: &[Token], position: usize) -> bool {
    let token = &tokens[position];
    let previous = &tokens[position - 1];
    let is_one_character = token.text.len() == 1 && !token.is(",");
    let is_capitalised_word = token
        .text
        .starts_with(|first: char| first.is_ascii_uppercase())
        && token.text.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !token.is_any(&["English", "ASCII"]);
    let is_number_in_code = token.is_code && token.kind == TokenKind::Number;
    if !is_one_character && !is_capitalised_word && !is_number_in_code {
        return false;
    }

    let follows_connecting_word = previous
        .is_any(&["and", "or", "of", ",", "{", "one", "two", "three"])
        || previous.is_any(&VERBS);
    let starts_item = if token.kind == TokenKind::Sign && !token.is_code {
        // A sign after any other word is punctuation.
        follows_connecting_word && token.follows_space || !previous.text.is_ascii()
    } else {
        follows_connecting_word || token.follows_space || !previous.text.is_ascii()
    };
    let ends_item = match tokens.get(position + 1) {
        Some(next) if next.is("(") => next.follows_space,
        Some(next) => next.is_any(&[
            ",", "and", "or", "to", "through", "}", "と", "ま", "も", "か", "の", "お", "で",
        ]),
        None => true,
    };
    starts_item && ends_item
}

/// Returns whether the tokens start like `(i = 1, 2, ..., N)`, whose digits are numbers.
fn opens_index_list(tokens: &[Token], names: &Names) -> bool {
    let [bracket, index, sign, ..] = tokens else {
        return false;
    };
    bracket.is("(") && names.is_index(&index.text) && sign.is_any(&["=", "=="])
}
