//! "Consists of lowercase letters, digits and `'-'`".

use itertools::Itertools;

use super::Reader;
use super::subject::Subject;
use super::vocabulary::{Word, Word::*};
use super::words::without;
use crate::model::Type;

const LETTERS: &str = "a-zA-Z";

impl Reader<'_> {
    /// `is_one` tells "is a digit" from "consists of digits".
    pub(super) fn alphabet(
        &self,
        subject: &Subject,
        words: &[Word],
        is_one: bool,
    ) -> Option<Vec<String>> {
        let class = class_of(words)?;
        subject.each(|term| {
            let values = self.values_of(term);
            let string = values.strip_suffix("[i]").or(values.strip_suffix("[j]"));
            let string = string.filter(|string| self.names.type_of(string) == Some(&Type::String));
            let (values, repeat) = match (self.names.type_of(&values)?, string) {
                (Type::Character, Some(string)) => (string, "*"),
                (Type::Character, None) => (&*values, ""),
                (Type::String, _)
                    if subject.has(&[Words]) && values == term && !term.contains('[') =>
                {
                    return None;
                }
                (Type::String, _)
                    if is_one && !subject.has(&[Characters]) && !words.contains(&Collection) =>
                {
                    (&*values, "")
                }
                (Type::String, _) => (&*values, "*"),
                _ => return None,
            };
            Some(format!("{values} matches \"^[{class}]{repeat}$\""))
        })
    }
}

/// The inside of a pattern's class.
fn class_of(words: &[Word]) -> Option<String> {
    let words = without(
        words,
        &[
            Characters, Article, OneOf, In, Colon, Collection, Each, Is, Consists,
        ],
    );
    let has_case = words
        .iter()
        .any(|word| matches!(word, Class("a-z" | "A-Z")));
    let mut parts = Vec::<String>::new();
    for group in words.split(|word| matches!(word, And | Or | Comma)) {
        let (classes, others): (Vec<_>, Vec<_>) =
            group.iter().partition(|word| matches!(word, Class(_)));
        let listed = literals(&others)?;
        for class in classes {
            let Class(class) = *class else { continue };
            // In "the digits `'0'` to `'4'`", the class only says what kind the literals are.
            let is_label = match class {
                "a-z" | "A-Z" => listed.contains(|c: char| c.is_ascii_alphabetic()),
                "0-9" => listed.contains(|c: char| c.is_ascii_digit()),
                LETTERS => has_case || !listed.is_empty() && listed != " ",
                _ => !listed.is_empty(),
            };
            parts.extend((!is_label).then(|| class.to_owned()));
        }
        parts.push(listed);
    }
    Some(parts.into_iter().unique().join("")).filter(|class| !class.is_empty())
}

fn literals(words: &[&Word]) -> Option<String> {
    let span = |low: &str, high: &str| {
        let (low, high) = (
            text_of(low)?.parse::<char>().ok()?,
            text_of(high)?.parse::<char>().ok()?,
        );
        (low.is_ascii_alphanumeric() && high.is_ascii_alphanumeric() && low < high)
            .then(|| format!("{low}-{high}"))
    };
    let words = words
        .iter()
        .copied()
        .filter(|word| **word != Items)
        .collect_vec();
    match words[..] {
        [] => Some(String::new()),
        [Term(low), To | Sign('-'), Term(high)] | [Range, Term(low), To, Term(high)] => {
            span(low, high)
        }
        [Range, List(ends)] | [List(ends), Range] if ends.len() == 2 => span(&ends[0], &ends[1]),
        [Term(term)] => match term.trim_matches(['(', ')']).split_once(" - ") {
            Some((low, high)) => span(low, high),
            None => escaped(term),
        },
        [List(items)] => items.iter().map(|item| escaped(item)).collect(),
        [Sign(sign)] => escaped(&format!("'{sign}'")),
        _ => None,
    }
}

/// What a literal holds. A lone letter or digit may have no quotes.
fn text_of(literal: &str) -> Option<&str> {
    let literal = literal
        .strip_prefix('(')
        .and_then(|inner| inner.strip_suffix(')'))
        .unwrap_or(literal);
    let quoted = literal
        .strip_prefix(['\'', '"'])
        .and_then(|rest| rest.strip_suffix(['\'', '"']));
    quoted.or((literal.len() == 1).then_some(literal))
}

/// Several signs in one string are each allowed; a word would not be an alphabet.
fn escaped(literal: &str) -> Option<String> {
    let text = text_of(literal)?;
    if ["\\n", "\\t"].contains(&text) {
        return Some(text.to_owned());
    }
    let is_word = text.len() > 1 && text.contains(char::is_alphanumeric);
    let escape = |c: char| {
        if "\\[]^-\"".contains(c) {
            format!("\\{c}")
        } else {
            c.to_string()
        }
    };
    (!is_word && !text.is_empty()).then(|| text.chars().map(escape).collect())
}
