//! Reads the clauses that describe a string as a whole.
//!
//! One is "S is a string of length N consisting of digits", in any order. The other is
//! `1 <= N < 10^100`, where `N` is too large for 64 bits and so is a string of digits.
//!
//! Names such as `Is` and `Term` are variants of `Word`, each of which stands for one phrase of the
//! sentence. A *term* is a name, a literal or a formula. A *subject* is what a clause is about,
//! such as "the values of `nums`".
//!
//! An *alphabet* is the set of characters that a string may have.

use super::alphabet::{CharacterCount, alphabet_rules};
use super::comparisons::parse_chain;
use super::predicates::predicate_rules;
use super::properties::non_empty;
use super::ranges::limit_on;
use super::subject::Subject;
use crate::constraints::syntax::Syntax;
use crate::constraints::{Operator, Relation};
use crate::statement::rules::context::ReadingContext;
use crate::statement::rules::tree::{any_of, between, compare, equal, integer, length, matching};
use crate::statement::rules::words::Word::{self, *};
use crate::statement::rules::words::{has_any, terms, without};

/// 10^19 is the first power of ten that does not fit in a `long`.
const MIN_HUGE_EXPONENT: i64 = 19;
/// A larger exponent is not a number of digits that an input could hold.
const MAX_EXPONENT: i64 = 10_000_000;

/// The rules that were read from a clause about a string.
pub struct StringRules {
    pub rules: Vec<Syntax>,
    /// Whether the rules say all that the clause does.
    pub is_complete: bool,
}

/// Reads a clause that gives a length and may give an alphabet. If the alphabet is not understood,
/// only the length is read.
pub fn described_string(context: &ReadingContext, words: &[Word]) -> Option<StringRules> {
    let names = &context.names;
    let verb = words
        .iter()
        .position(|word| matches!(word, Is | Consists))?;
    if !has_any(&words[verb..], &[Length, NonEmpty]) {
        return None;
    }
    let subject = Subject::parse(context, &words[..verb])?;
    let has_named_subject = terms(&words[..verb]).next().is_some()
        && !subject.has(&[Items, Characters, Words, Row, Tuples]);
    if !has_named_subject || !subject.terms.iter().all(|term| names.has_length(term)) {
        return None;
    }

    let mut description = words[verb..].to_vec();
    let mut rules = Vec::new();
    if description.contains(&NonEmpty) {
        rules.extend(subject.terms.iter().map(non_empty));
    }
    if let Some(start) = description.iter().position(|word| *word == Length) {
        // "Contains strings of length 5" gives the length of something inside the subject.
        let is_list = subject.terms.iter().any(|term| !names.is_string(term));
        let has_plain_start = without(&description[..start], &[Article]) == [Consists]
            || without(&description[..start], &[Article, NonEmpty]) == [Is, Collection];
        if is_list && !has_plain_start || has_any(&description[..start], &[Words, Not]) {
            return None;
        }
        rules.extend(take_length(context, &subject, &mut description, start)?);
    }

    let mut alphabet = without(
        &description,
        &[Is, Article, Each, Collection, Strings, NonEmpty, Consists],
    );
    // This removes any "and" or comma that is left at the end.
    while alphabet
        .pop_if(|last| matches!(last, And | Comma))
        .is_some()
    {}
    if alphabet.is_empty() {
        return Some(StringRules {
            rules,
            is_complete: true,
        });
    }
    if let Some(patterns) = alphabet_rules(names, &subject, &alphabet, CharacterCount::Any) {
        rules.extend(patterns);
        return Some(StringRules {
            rules,
            is_complete: true,
        });
    }
    // The remaining words are not understood. If they describe an alphabet, the length still holds.
    // Any other words could change the length, as in "of length 3 or 5", so then nothing is read.
    if description[1..].contains(&Consists) {
        return Some(StringRules {
            rules,
            is_complete: false,
        });
    }
    None
}

/// Reads the longest phrase that gives a length and starts at `start`, and removes it from the
/// description.
fn take_length(
    context: &ReadingContext,
    subject: &Subject,
    description: &mut Vec<Word>,
    start: usize,
) -> Option<Vec<Syntax>> {
    for end in (start + 2..=description.len()).rev() {
        if let Some(rules) = length_rules(context, subject, &description[start + 1..end]) {
            description.drain(start..end);
            return Some(rules);
        }
    }
    None
}

/// Reads the words after "length": "N", "between 1 and 100", "at most 9", "even".
fn length_rules(
    context: &ReadingContext,
    subject: &Subject,
    words: &[Word],
) -> Option<Vec<Syntax>> {
    let words = words.strip_prefix(&[Is]).unwrap_or(words);
    if let [parity @ (Even | Odd)] = words {
        return predicate_rules(context, subject, &[Consists, parity.clone(), Length]);
    }
    subject.for_each_term(&|string| match words {
        [Term(size)] if size.as_text().is_none() => Some(equal(&length(string), size)),
        _ => limit_on(&length(string), words),
    })
}

/// Returns the exponent of a power of ten that does not fit in a `long`.
fn huge_exponent(bound: &Syntax) -> Option<i64> {
    let (base, exponent) = bound.as_operation(Operator::Power)?;
    match (base.as_integer()?, exponent.as_integer()?) {
        (10, exponent @ MIN_HUGE_EXPONENT..=MAX_EXPONENT) => Some(exponent),
        _ => None,
    }
}

/// Reads a range up to a huge power of ten, as rules on the length and the digits of a string.
pub fn huge_number(context: &ReadingContext, words: &[Word]) -> Option<StringRules> {
    let [
        ..,
        Compares(last_relation @ (Relation::Less | Relation::AtMost)),
        Term(bound),
    ] = words
    else {
        return None;
    };
    let exponent = huge_exponent(bound)?;
    let chain = parse_chain(context, words)?;
    let mut sides = &chain.sides[..chain.sides.len() - 1];
    let mut minimum = 0;
    if let Some(lower_bound) = sides[0][0].as_integer() {
        minimum = match chain.relations[0] {
            Relation::Less => lower_bound.saturating_add(1),
            _ => lower_bound,
        };
        sides = &sides[1..];
    }
    let numbers = sides.concat();
    let is_rising = chain
        .relations
        .iter()
        .all(|relation| matches!(relation, Relation::Less | Relation::AtMost));
    if !is_rising || !numbers.iter().all(|number| context.names.is_string(number)) {
        return None;
    }

    let digits = if minimum == 0 {
        "^(0|[1-9][0-9]*)$"
    } else {
        "^[1-9][0-9]*$"
    };
    // The power itself has one digit more than every number below it.
    let allows_power = *last_relation == Relation::AtMost;
    let max_length = if allows_power { exponent + 1 } else { exponent };
    let mut rules = Vec::new();
    for number in &numbers {
        rules.push(between(&integer(1), &length(number), &integer(max_length)));
        rules.push(matching(number, digits));
        if allows_power {
            let is_below_power = compare(&length(number), Relation::AtMost, &integer(exponent));
            rules.push(any_of(vec![is_below_power, matching(number, "^10*$")]));
        }
    }
    // The rules state neither a minimum above 1, nor the order of two numbers as in
    // `L <= R < 10^100`.
    Some(StringRules {
        rules,
        is_complete: minimum <= 1 && sides.len() == 1,
    })
}

/// Returns whether the words treat the value as a string: they give its length or its digits, or a
/// huge upper bound.
pub fn treats_as_string(words: &[Word], value: &str) -> bool {
    let is_value = |term: &Syntax| term.root() == Some(value) && term.as_field("length").is_none();
    let has_huge_bound = words.windows(2).any(|pair| match pair {
        [Compares(Relation::Less | Relation::AtMost), Term(bound)] => {
            huge_exponent(bound).is_some()
        }
        _ => false,
    });
    if has_huge_bound {
        return terms(words).any(is_value);
    }
    let Some(verb) = words.iter().position(|word| matches!(word, Is | Consists)) else {
        return false;
    };
    let (subject, predicate) = words.split_at(verb);
    let is_character = |term: &Syntax| term.as_text().is_some();
    let has_list_of_characters = has_any(predicate, &[Consists, Collection, Strings])
        && (predicate.contains(&CharacterClass("0-9")) || terms(predicate).any(is_character));
    // "N is an integer consisting of the digits 1 and 9" is about a number.
    let is_integer = without(predicate, &[Article]).starts_with(&[Is, Items]);
    let describes_string = has_any(subject, &[Length, Characters])
        || has_any(predicate, &[Length, NonEmpty])
        || has_list_of_characters;
    let is_plain_subject = |word: &Word| {
        matches!(
            word,
            Term(_) | Article | And | Comma | Each | In | Length | Characters
        )
    };
    describes_string
        && !is_integer
        && subject.iter().all(is_plain_subject)
        && terms(subject).any(is_value)
}
