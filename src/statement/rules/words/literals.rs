//! Decides which lexemes are values, and which are characters that the statement does not put in quotes.
//!
//! In "S consists of o and x", `S` is a value, while `o` and `x` are characters. Statements mark these in different
//! ways. That of a function puts values between backticks and characters in quotes. That of a contest puts characters
//! between backticks. A copy from a browser may have no marks at all.

use super::lexemes::{Lexeme, LexemeKind, lex};
use super::notation::{self, Abbreviation};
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

/// Splits a sentence into lexemes, with values marked as code and characters as quoted.
pub fn marked_lexemes(sentence: &str, names: &Names) -> Vec<Lexeme> {
    let mut lexemes = lex(sentence, &|_, _| false);
    if names.are_of_format && sentence.contains('`') {
        let is_value = |lexeme: &&Lexeme| {
            lexeme.kind == LexemeKind::Name && notation::is_value(&lexeme.text, names)
        };
        let has_values_in_code_only = lexemes
            .iter()
            .filter(is_value)
            .all(|value| value.is_code || value.is("a"));
        lexemes = lex(sentence, &|before, span| {
            let is_counted = before.ends_with("one ");
            let is_formula = has_values_in_code_only && !is_counted && has_value(span, names);
            !is_formula && !span.contains(['\'', '"']) && span.trim().parse::<i64>().is_err()
        });
    }
    quote_bare_characters(&mut lexemes, names);
    mark_values(&mut lexemes, names);
    lexemes
}

fn has_value(span: &str, names: &Names) -> bool {
    lex(span, &|_, _| false)
        .iter()
        .any(|lexeme| lexeme.kind == LexemeKind::Name && notation::is_value(&lexeme.text, names))
}

/// Marks the words that can only be values. A function's `words` or `edges` may be prose, so it is not marked.
fn mark_values(lexemes: &mut [Lexeme], names: &Names) {
    for position in 0..lexemes.len() {
        let lexeme = &lexemes[position];
        if lexeme.kind != LexemeKind::Name || lexeme.is_code {
            continue;
        }
        let is_value = if names.are_of_format {
            let is_article_a = lexeme.is("a") && !names.knows_exactly("a");
            !is_article_a
                && !names.is_index(&lexeme.text)
                && notation::is_value(&lexeme.text, names)
        } else {
            lexeme.is("A") && names.knows_exactly("A")
        };
        if is_value && !is_article(&lexemes[position..]) {
            lexemes[position].is_code = true;
        }
    }
}

/// Returns whether the first lexeme is the "a" in "a string", and not the one in "a and b are integers".
fn is_article(lexemes: &[Lexeme]) -> bool {
    let [first, next, ..] = lexemes else {
        return false;
    };
    let is_noun = next.kind == LexemeKind::Name
        && next.text.len() >= 3
        && next
            .text
            .starts_with(|letter: char| letter.is_ascii_lowercase())
        && !next.is_any(&VERBS)
        && !next.is_any(&["and", "has", "does"]);
    first.is_any(&["a", "A"]) && is_noun
}

/// Quotes the characters and words that a sentence lists after a subject that is text.
fn quote_bare_characters(lexemes: &mut [Lexeme], names: &Names) {
    let is_value = |lexeme: &Lexeme| {
        lexeme.kind == LexemeKind::Name && notation::is_value(&lexeme.text, names)
    };
    let Some(subject) = lexemes.iter().position(is_value) else {
        return;
    };
    let Some(verb) = (subject..lexemes.len()).find(|&position| lexemes[position].is_any(&VERBS))
    else {
        return;
    };
    if !is_about_text(&lexemes[..verb], names) {
        return;
    }
    let has_quotes = lexemes[verb..]
        .iter()
        .any(|lexeme| lexeme.kind == LexemeKind::Quoted);
    let lists_characters = lexemes
        .iter()
        .any(|lexeme| lexeme.text.starts_with("consist"));
    // In "a string of length N, consisting of ...", the `N` is no character.
    let mut is_in_length = false;
    for position in verb + 1..lexemes.len() {
        let lexeme = &lexemes[position];
        // The rest of the sentence is a condition, in which letters are indices.
        if lexeme.is_any(&["if", "for", "where"]) {
            break;
        }
        if lexeme.is_any(&["length", "lengths", "長"]) {
            is_in_length = true;
        } else if lexeme.is("の") || lexeme.is_any(&VERBS) && !lexeme.is_any(&["is", "are", "in"])
        {
            is_in_length = false;
        }
        if is_in_length || (has_quotes && !lexeme.is_code) || !is_listed_alone(lexemes, position) {
            continue;
        }
        // In `S != T` and "`c` is in `s`", the last name is a value. In "S consists of S and T", it is a character.
        let is_value = names.holds_text(&tree::name(&lexeme.text))
            || names.knows(&lexeme.text) && !names.are_of_format;
        let has_alternatives = lexemes[verb..]
            .iter()
            .any(|lexeme| lexeme.is_any(&["or", ","]));
        let is_compared = lexemes[verb].is_any(&["==", "!="]);
        if is_value && (is_compared || !lists_characters && !has_alternatives) {
            continue;
        }
        lexemes[position].kind = LexemeKind::Quoted;
    }
}

/// Returns whether the subject is a string or a character, and not a number such as its length.
fn is_about_text(subject: &[Lexeme], names: &Names) -> bool {
    let measures = [
        "length", "lengths", "size", "number", "sum", "長", "|", "<", "<=", ">", ">=",
    ];
    if subject.iter().any(|lexeme| lexeme.is_any(&measures)) {
        return false;
    }
    for lexeme in subject
        .iter()
        .filter(|lexeme| lexeme.kind == LexemeKind::Name)
    {
        match notation::expand(&lexeme.text, names) {
            Some(Abbreviation::Product(factors)) => {
                return names.holds_text(&tree::name(&factors[0].name));
            }
            _ if names.knows(&lexeme.text) => return names.holds_text(&tree::name(&lexeme.text)),
            _ => {}
        }
    }
    false
}

/// Returns whether the lexeme looks like a literal, and stands by itself as an item of a list such as "o, x or #".
fn is_listed_alone(lexemes: &[Lexeme], position: usize) -> bool {
    let lexeme = &lexemes[position];
    let previous = &lexemes[position - 1];
    let is_one_character = lexeme.text.len() == 1 && !lexeme.is(",");
    let is_capitalised_word = lexeme
        .text
        .starts_with(|first: char| first.is_ascii_uppercase())
        && lexeme.text.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !lexeme.is_any(&["English", "ASCII"]);
    let is_number_in_code = lexeme.is_code && lexeme.kind == LexemeKind::Number;
    if !is_one_character && !is_capitalised_word && !is_number_in_code {
        return false;
    }

    let follows_joint = previous.is_any(&["and", "or", "of", ",", "{", "one", "two", "three"])
        || previous.is_any(&VERBS);
    let starts_item = if lexeme.kind == LexemeKind::Sign && !lexeme.is_code {
        // A sign after any other word is punctuation.
        follows_joint && lexeme.follows_space || !previous.text.is_ascii()
    } else {
        follows_joint || lexeme.follows_space || !previous.text.is_ascii()
    };
    let ends_item = match lexemes.get(position + 1) {
        Some(next) if next.is("(") => next.follows_space,
        Some(next) => next.is_any(&[
            ",", "and", "or", "to", "through", "}", "と", "ま", "も", "か", "の", "お", "で",
        ]),
        None => true,
    };
    starts_item && ends_item
}
