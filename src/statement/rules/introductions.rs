//! Finds the phrases in which a story introduces the input, and the sizes that they give.
//!
//! "You are given a sorted array `nums` of length `n`, and an integer `k`. Return ..." has two such
//! phrases, one for `nums` and one for `k`. They are not parsed as clauses. A word in a phrase is
//! simply taken to describe the nearest parameter of a fitting type.
//!
//! The *story* is the part of a statement that describes the task. Names such as `Is` and `Term`
//! are variants of `Word`, each of which stands for one phrase of the sentence. A *term* is a name,
//! a literal or a formula.

use super::definitions::{SizeEquation, is_table};
use super::grammar::PROPERTIES;
use super::names::Names;
use super::tree::{each_item, length, name};
use super::words::Word::{self, *};
use super::words::{has_any, terms, without};
use crate::constraints::Operator;
use crate::constraints::syntax::Syntax;
use crate::model::Type;

/// Returns the position of "you are given", or of a "given" that starts a clause. The "given" in
/// "the given list" introduces nothing.
pub fn find_you_are_given(words: &[Word]) -> Option<usize> {
    (0..words.len()).find(|&position| {
        let starts_clause = matches!(words[..position].last(), None | Some(Comma));
        words[position] == YouAreGiven || words[position] == Given && starts_clause
    })
}

/// Returns the part of a sentence that introduces the input, as one phrase for each thing.
pub fn introductions<'w>(names: &Names, words: &'w [Word]) -> Vec<&'w [Word]> {
    let start = match find_you_are_given(words) {
        Some(given) if !has_any(&words[..given], &[TaskVerb, If]) => given,
        None if matches!(words.first(), Some(Exists | Consists)) => 0,
        _ => return Vec::new(),
    };
    let words = &words[start..];
    let end = (0..words.len()).find(|&position| ends_introduction(names, words, position));
    let words = &words[..end.unwrap_or(words.len())];

    let mut phrases = Vec::new();
    let mut phrase_start = 0;
    for position in 0..words.len() {
        if starts_next_thing(&words[position..]) {
            phrases.push(&words[phrase_start..position]);
            phrase_start = position;
        }
    }
    phrases.push(&words[phrase_start..]);
    phrases
}

/// Returns whether the words have the name of a list, a string or a tree.
pub fn mentions_list(names: &Names, words: &[Word]) -> bool {
    terms(words).any(|term| names.has_length(term))
}

/// Returns whether the word at `position` is the first one that no longer introduces the input.
fn ends_introduction(names: &Names, words: &[Word], position: usize) -> bool {
    let before = &words[..position];
    let after = &words[position + 1..];
    let starts_new_clause = || before.last() == Some(&Comma) && mentions_list(names, before);
    match words[position] {
        // In "a permutation of 1 to N: P", the colon comes before the name.
        Colon => {
            !(before.contains(&Permutation) && matches!(after, [Term(_)] | [Term(_), And, Term(_)]))
        }
        TaskVerb | Where | Denoting | If | For | May => true,
        // After a name, 表示 means "representing", unless a property follows.
        Is => {
            let is_property = |word: &Word| PROPERTIES.contains(word) || *word == Permutation;
            starts_new_clause() && !after.iter().take(2).any(is_property)
        }
        // A verb that we do not know starts the task.
        Unknown => starts_new_clause(),
        _ => false,
    }
}

/// Recognises the start of "and an integer" or ", two strings".
fn starts_next_thing(words: &[Word]) -> bool {
    match words {
        [And | Comma, Term(amount), ..] => matches!(amount.as_integer(), Some(2 | 3)),
        [And | Comma, Article | Given | YouAreGiven, ..]
        | [And, Items | Collection | Positive, ..] => true,
        _ => false,
    }
}

/// Returns the parameters of a fitting type whose names are nearest to `position` in the phrase, as
/// in "`a`, `b` and `c`".
///
/// If the phrase speaks of a list without giving its name, the result is the only fitting
/// parameter.
pub fn nearest_params(
    names: &Names,
    phrase: &[Word],
    position: usize,
    fits: fn(&Type) -> bool,
) -> Vec<Syntax> {
    let is_fitting = |word: &Word| match word {
        Term(term) => term.as_name().is_some() && names.type_of(term).is_some_and(fits),
        _ => false,
    };
    let nearest = (0..phrase.len())
        .filter(|&other| is_fitting(&phrase[other]))
        .min_by_key(|other| other.abs_diff(position));
    if let Some(nearest) = nearest {
        let is_in_list = |word: &&Word| is_fitting(word) || matches!(word, And | Comma);
        let start = nearest
            - phrase[..nearest]
                .iter()
                .rev()
                .take_while(is_in_list)
                .count();
        let end = nearest + phrase[nearest..].iter().take_while(is_in_list).count();
        return terms(&phrase[start..end]).cloned().collect();
    }

    let speaks_of_list = has_any(
        phrase,
        &[Grid, Collection, LinkedList, SearchTree, Permutation],
    );
    let fitting: Vec<Syntax> = names
        .params()
        .filter(|param| fits(&param.ty))
        .map(|param| name(&param.written))
        .collect();
    if speaks_of_list && !mentions_list(names, phrase) && fitting.len() == 1 {
        fitting
    } else {
        Vec::new()
    }
}

/// Returns whether the type is a list, a string or a tree.
pub fn has_items(ty: &Type) -> bool {
    ty.item_type(0).is_some()
}

/// Finds the sizes in "`nums` of length `n`", "an array of `n` integers" and "an `m x n` grid".
pub fn introduced_sizes(names: &Names, words: &[Word]) -> Vec<SizeEquation> {
    let mut equations = Vec::new();
    for phrase in introductions(names, words) {
        for (position, word) in phrase.iter().enumerate() {
            if let Term(formula) = word
                && !names.has_length(formula)
                && formula.as_text().is_none()
            {
                equations.extend(sizes_given_by(names, formula, phrase, position));
            }
        }
    }
    // A whole program's input format already gives the length of each list, so only the lengths of
    // strings are kept.
    if names.are_for_whole_program {
        equations.retain(|equation| {
            equation
                .size
                .children()
                .iter()
                .all(|measured| names.is_string(measured))
        });
    }
    equations
}

/// Returns the sizes that are equal to the formula at `position`, or to its two factors.
fn sizes_given_by(
    names: &Names,
    formula: &Syntax,
    phrase: &[Word],
    position: usize,
) -> Vec<SizeEquation> {
    let before = without(&phrase[..position], &[Is, Each]);
    let equation = |list: &Syntax, formula: &Syntax| SizeEquation {
        size: length(list),
        formula: formula.clone(),
    };

    if let Some((rows, columns)) = formula.as_operation(Operator::Multiply) {
        let tables = nearest_params(names, phrase, position, is_table);
        let gives_dimensions = phrase.contains(&Grid)
            || before.ends_with(&[Length])
            || is_one_character(rows) && is_one_character(columns);
        if gives_dimensions && !tables.is_empty() {
            let dimensions_of =
                |table| [equation(table, rows), equation(&each_item(table), columns)];
            return tables.iter().flat_map(dimensions_of).collect();
        }
    }

    // This recognises the `n` in "an array of `n` integers".
    let counts_items = !formula.starts_with_number()
        && matches!(
            phrase[..position].last(),
            Some(Term(_) | Consists | Collection)
        )
        && matches!(
            phrase.get(position + 1),
            Some(Items | Strings | Unique | Positive | NonNegative)
        );
    if counts_items || matches!(before.last(), Some(Length | SameLength)) {
        let lists = nearest_params(names, phrase, position, has_items);
        return lists.iter().map(|list| equation(list, formula)).collect();
    }
    Vec::new()
}

/// Returns whether the term is one letter or one digit, as the sides in `n x 2` are.
fn is_one_character(term: &Syntax) -> bool {
    term.as_name().is_some_and(|name| name.len() == 1) || matches!(term.as_integer(), Some(0..=9))
}
