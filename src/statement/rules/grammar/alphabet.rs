//! Reads which characters a string may have: "consists of lowercase letters, digits and `'-'`".
//!
//! Names such as `Is` and `Term` are variants of `Word`, each of which stands for one phrase of the
//! sentence. A *term* is a name, a literal or a formula. A *subject* is what a clause is about,
//! such as "the values of `nums`".
//!
//! A *class* is a character class of a regular expression, such as `[a-z0-9]`.

use super::subject::Subject;
use crate::constraints::Operator;
use crate::constraints::syntax::Syntax;
use crate::model::Type;
use crate::statement::rules::names::Names;
use crate::statement::rules::tree::matching;
use crate::statement::rules::words::Word::{self, *};
use crate::statement::rules::words::{has_any, without};

const LETTERS: &str = "a-zA-Z";

/// Whether a clause describes a single character, or a string of any number of them.
#[derive(Clone, Copy, PartialEq)]
pub enum CharacterCount {
    /// "Is a digit".
    One,
    /// "Consists of digits".
    Any,
}

/// Builds a rule that matches a regular expression, for each term of the subject. Returns `None` if
/// the words list no characters.
pub fn alphabet_rules(
    names: &Names,
    subject: &Subject,
    words: &[Word],
    count: CharacterCount,
) -> Option<Vec<Syntax>> {
    let class = character_class(words)?;
    let one_character = format!("^[{class}]$");
    let any_characters = format!("^[{class}]*$");
    let is_one_character = count == CharacterCount::One
        && !subject.has(&[Characters])
        && !has_any(words, &[Collection, Strings]);
    subject.for_each_term(&|term| {
        let values = names.values_of(term);
        match names.type_of(&values)? {
            // A rule about every `s[i]` is a rule about all of `s`.
            Type::Character => match values.list_at("i").or(values.list_at("j")) {
                Some(string) if names.is_string(string) => Some(matching(string, &any_characters)),
                _ => Some(matching(&values, &one_character)),
            },
            // A rule on "the words of `s`" says nothing of the spaces between them, so it cannot be
            // stated for all of `s`.
            Type::String
                if subject.has(&[Words]) && values == *term && term.as_item().is_none() =>
            {
                None
            }
            Type::String if is_one_character => Some(matching(&values, &one_character)),
            Type::String => Some(matching(&values, &any_characters)),
            _ => None,
        }
    })
}

/// Returns the inside of a pattern's class, such as `a-z0-9\-`.
fn character_class(words: &[Word]) -> Option<String> {
    let words = without(
        words,
        &[
            Characters, Article, OneOf, In, Colon, Collection, Strings, Each, Is, Consists,
        ],
    );
    let has_letter_case = has_any(&words, &[CharacterClass("a-z"), CharacterClass("A-Z")]);
    let mut parts: Vec<String> = Vec::new();
    for group in words.split(|word| matches!(word, And | Or | Comma)) {
        let others: Vec<&Word> = group
            .iter()
            .filter(|word| !matches!(word, CharacterClass(_) | Items))
            .collect();
        let listed = listed_characters(&others)?;
        let mut new_parts = Vec::new();
        for word in group {
            // In "lowercase letters", the second word adds no capitals.
            if let CharacterClass(class) = word
                && !(*class == LETTERS && has_letter_case)
                && !is_label_for(class, &listed)
            {
                new_parts.push((*class).to_owned());
            }
        }
        new_parts.push(listed);
        for part in new_parts {
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
    }
    let class = parts.concat();
    if class.is_empty() { None } else { Some(class) }
}

/// Returns whether a class only says what kind the listed characters are, as in "the digits `'0'`
/// to `'4'`".
fn is_label_for(class: &str, listed: &str) -> bool {
    match class {
        "a-z" | "A-Z" => listed.contains(|character: char| character.is_ascii_alphabetic()),
        "0-9" => listed.contains(|character: char| character.is_ascii_digit()),
        LETTERS => !listed.is_empty() && listed != " ",
        _ => !listed.is_empty(),
    }
}

/// Returns the characters that are written out in one item of the list, as the inside of a class.
fn listed_characters(words: &[&Word]) -> Option<String> {
    match words {
        [] => Some(String::new()),
        [Term(low), To | Sign('-'), Term(high)] | [Range, Term(low), To, Term(high)] => {
            character_range(low, high)
        }
        [Range, List(ends)] | [List(ends), Range] if ends.len() == 2 => {
            character_range(&ends[0], &ends[1])
        }
        // `a-z` looks like a subtraction.
        [Term(term)] => match term.as_operation(Operator::Subtract) {
            Some((low, high)) => character_range(low, high),
            None => escaped(&literal_text(term)?),
        },
        [List(items)] => items
            .iter()
            .map(|item| escaped(&literal_text(item)?))
            .collect(),
        [Sign(sign)] => escaped(&sign.to_string()),
        _ => None,
    }
}

fn character_range(low: &Syntax, high: &Syntax) -> Option<String> {
    let low: char = literal_text(low)?.parse().ok()?;
    let high: char = literal_text(high)?.parse().ok()?;
    if low.is_ascii_alphanumeric() && high.is_ascii_alphanumeric() && low < high {
        Some(format!("{low}-{high}"))
    } else {
        None
    }
}

/// Returns the text of a literal. A single letter or digit needs no quotes.
fn literal_text(term: &Syntax) -> Option<String> {
    if let Some(text) = term.as_text() {
        return Some(text.to_owned());
    }
    match (term.as_name(), term.as_integer()) {
        (Some(letter), _) if letter.len() == 1 => Some(letter.to_owned()),
        (_, Some(digit @ 0..=9)) => Some(digit.to_string()),
        _ => None,
    }
}

/// Escapes text for a class. A string of several signs allows each of them, but a word such as
/// `"yes"` is not a set of characters, and gives `None`.
fn escaped(text: &str) -> Option<String> {
    if text == "\\n" || text == "\\t" {
        return Some(text.to_owned());
    }
    let is_word = text.len() > 1 && text.contains(char::is_alphanumeric);
    if is_word || text.is_empty() {
        return None;
    }
    let mut class = String::new();
    for character in text.chars() {
        if "\\[]^-".contains(character) {
            class.push('\\');
        }
        class.push(character);
    }
    Some(class)
}
