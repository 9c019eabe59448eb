//! Reads a *predicate*, which is the part of a clause after its subject: "is even", "is in the
//! range `[1, n]`", "exists in `nums`".
//!
//! Each function returns the rules for the predicate, or `None` if the words are not a predicate of
//! its kind.
//!
//! Names such as `Is` and `Term` are variants of `Word`, each of which stands for one phrase of the
//! sentence. A *term* is a name, a literal or a formula. A *format* describes a whole program's
//! input, with lines such as `N` and `A_1 ... A_N`.

use super::alphabet::{CharacterCount, alphabet_rules};
use super::properties::property_rules;
use super::ranges::RangeEnds;
use super::subject::Subject;
use crate::constraints::syntax::Syntax;
use crate::constraints::{Operator, Relation};
use crate::statement::rules::context::ReadingContext;
use crate::statement::rules::names::Names;
use crate::statement::rules::tree::{
    any_of, arithmetic, call, compare, each_item, equal, integer, length, list, member_of,
    not_member_of,
};
use crate::statement::rules::words::Word::{self, *};
use crate::statement::rules::words::{has_any, without};

/// Words that a predicate may have without a change in meaning.
const AUXILIARIES: &[Word] = &[Is, May, Article, Each];

/// Returns whether a predicate can start with the word.
pub fn starts_predicate(word: &Word) -> bool {
    matches!(
        word,
        Is | Not | In | Exists | Consists | May | Range | Divides | Compares(Relation::Equal)
    )
}

/// Builds the rules for any kind of predicate.
pub fn predicate_rules(
    context: &ReadingContext,
    subject: &Subject,
    words: &[Word],
) -> Option<Vec<Syntax>> {
    let names = &context.names;
    let is_about_text = subject.terms.iter().any(|term| names.holds_text(term));
    if is_about_text && let Some(rules) = characters(names, subject, words) {
        return Some(rules);
    }

    let has_verb = has_any(words, AUXILIARIES);
    let content = without(words, AUXILIARIES);
    // This builds a rule about every number in each term of the subject.
    let of_values = |rule: &dyn Fn(&Syntax) -> Syntax| {
        subject.for_each_term(&|term| Some(rule(&names.values_of(term))))
    };
    let zero = integer(0);
    match &without(&content, &[Items])[..] {
        // "Is an integer" says no more than the type does ("integer" is the word `Items`). That
        // also holds for a string in a format, because a format reads a huge integer as text.
        [] if has_verb && content == [Items] && (!is_about_text || names.are_for_whole_program) => {
            Some(Vec::new())
        }
        [Even] if has_verb => of_values(&|value| is_multiple(value, &integer(2))),
        [Odd] if has_verb => {
            of_values(&|value| compare(&remainder(value, &integer(2)), Relation::Unequal, &zero))
        }
        // "Contains a positive number" is not about all numbers.
        [Positive] | [Consists, Positive] if !words.starts_with(&[Consists, Article]) => {
            of_values(&|value| compare(value, Relation::Greater, &zero))
        }
        [NonNegative] | [Consists, NonNegative] => {
            of_values(&|value| compare(value, Relation::AtLeast, &zero))
        }
        [Consists, parity @ (Even | Odd), Length] => {
            let lengths = Subject::new(subject.terms.iter().map(length).collect());
            predicate_rules(context, &lengths, &[Is, parity.clone()])
        }
        [
            adjective @ (Even | Odd | Positive | NonNegative),
            range @ ..,
        ] if has_verb => {
            let mut rules = predicate_rules(context, subject, &[Is, adjective.clone()])?;
            rules.extend(allowed_value_rules(
                names,
                subject,
                &[&[Is], range].concat(),
            )?);
            Some(rules)
        }
        [Multiple, Term(factor)] | [Term(factor), Multiple] if has_verb => {
            of_values(&|value| is_multiple(value, factor))
        }
        [Divides, Term(multiple)] | [Term(multiple), Divides] => {
            subject.for_each_term(&|term| Some(is_multiple(multiple, term)))
        }
        [Not, Term(other)] if has_verb => {
            of_values(&|value| compare(value, Relation::Unequal, other))
        }
        [Not, Consists, Term(item)] => {
            subject.for_each_term(&|term| Some(not_member_of(item, term)))
        }
        [Tree] | [Directed, Tree] if has_verb => property_rules(context, subject, &Tree, words),
        rest if rest.contains(&Permutation) => permutation(context, subject, rest),
        _ => allowed_value_rules(names, subject, words)
            .or_else(|| membership(context, subject, &content)),
    }
}

fn remainder(value: &Syntax, divisor: &Syntax) -> Syntax {
    arithmetic(value, Operator::Remainder, divisor)
}

fn is_multiple(value: &Syntax, factor: &Syntax) -> Syntax {
    equal(&remainder(value, factor), &integer(0))
}

/// Reads "consists of digits" and "is a lowercase letter".
fn characters(names: &Names, subject: &Subject, words: &[Word]) -> Option<Vec<Syntax>> {
    if !has_any(words, &[Consists, Is, In]) {
        return None;
    }
    let has_class = words.iter().any(|word| matches!(word, CharacterClass(_)));
    let is_singular = words.contains(&Article) || !has_class;
    let count = if is_singular && !words.contains(&Consists) {
        CharacterCount::One
    } else {
        CharacterCount::Any
    };
    alphabet_rules(names, subject, &without(words, AUXILIARIES), count)
}

/// The values that a predicate allows.
#[derive(Default)]
struct AllowedValues {
    single: Vec<Syntax>,
    ranges: Vec<RangeEnds>,
}

/// Reads a range, a set, or alternatives of those: "is `-1` or in the range `[1, 9]`".
fn allowed_value_rules(names: &Names, subject: &Subject, words: &[Word]) -> Option<Vec<Syntax>> {
    let has_verb = has_any(words, AUXILIARIES);
    let content = without(&without(words, AUXILIARIES), &[Items]);
    let may_list_values = has_verb || content.first() == Some(&Consists);
    let content = without(
        &content,
        &[Consists, Colon, Collection, Strings, Characters],
    );

    let mut allowed = AllowedValues::default();
    if let Some(range) = RangeEnds::parse(&content) {
        allowed.ranges.push(range);
    } else {
        for alternative in content.split(|word| matches!(word, Or | Comma | And)) {
            if let Some(range) = RangeEnds::parse(alternative) {
                allowed.ranges.push(range);
                continue;
            }
            // "Is in `nums`" and "is one of `nums`" are about the items of `nums`.
            let is_value =
                |term| may_list_values && !alternative.contains(&In) && !names.has_length(term);
            match &without(alternative, &[In, OneOf])[..] {
                [Term(only)] if is_value(only) => allowed.single.push(only.clone()),
                [List(items)] => allowed.single.extend_from_slice(items),
                _ => return None,
            }
        }
    }

    subject.for_each_term(&|term| {
        let values = names.values_of(term);
        // A string that "contains" some texts is not equal to them, and a string has no range.
        let describes_parts = values == *term && !has_verb && !content.contains(&In);
        if names.is_string(&values) && (describes_parts || !allowed.ranges.is_empty()) {
            return None;
        }
        Some(allowed.rule_for(&values))
    })
}

impl AllowedValues {
    fn rule_for(&self, value: &Syntax) -> Syntax {
        let mut alternatives = match &self.single[..] {
            [] => Vec::new(),
            [only] => vec![equal(value, only)],
            several => vec![member_of(value, &list(several))],
        };
        alternatives.extend(self.ranges.iter().map(|range| range.rule_for(value)));
        any_of(alternatives)
    }
}

/// Reads "exists in `nums`" and "is the value of a node in the tree".
fn membership(context: &ReadingContext, subject: &Subject, words: &[Word]) -> Option<Vec<Syntax>> {
    let names = &context.names;
    if !has_any(words, &[In, Exists, Items]) {
        return None;
    }
    let container = Subject::parse(
        context,
        &without(words, &[Not, Exists, OneOf, Compares(Relation::Equal)]),
    )?;
    let [collection] = &container.terms[..] else {
        return None;
    };
    if !names.has_length(collection) {
        return None;
    }
    subject.for_each_term(&|term| {
        let mut values = names.values_of(term);
        if subject.has(&[Characters]) && names.has_length(&values) {
            values = names.items_of(&values);
        }
        if words.contains(&Not) {
            Some(not_member_of(&values, collection))
        } else {
            Some(member_of(&values, collection))
        }
    })
}

/// Reads "is a permutation of the integers from 1 to `n`" and "is a permutation of `other`".
fn permutation(context: &ReadingContext, subject: &Subject, words: &[Word]) -> Option<Vec<Syntax>> {
    let words = without(
        words,
        &[Permutation, Consists, Collection, CharacterClass("0-9")],
    );
    let [Term(other)] = &words[..] else {
        return permutation_rules(&context.names, subject, &RangeEnds::parse_expected(&words)?);
    };
    // The language cannot count repeats, so it can state "a permutation of `other`" only if `other`
    // has no repeats.
    if !context.stated.has_rule(&call("unique", &[other])) {
        return None;
    }
    let mut rules = Vec::new();
    for term in &subject.terms {
        rules.push(equal(&length(term), &length(other)));
        rules.push(member_of(&each_item(term), other));
        rules.push(call("unique", &[term]));
    }
    Some(rules)
}

/// Builds the rules that each term is a permutation of the integers in the range.
pub fn permutation_rules(
    names: &Names,
    subject: &Subject,
    range: &RangeEnds,
) -> Option<Vec<Syntax>> {
    subject.for_each_term(&|term| {
        // A format's `P` and `P_i` mean the same here. With one spelling, the rule is stated only
        // once.
        let is_bare_list = names.are_for_whole_program && term.as_name().is_some();
        let list = if is_bare_list { &each_item(term) } else { term };
        Some(call("permutation", &[list, &range.low, &range.high]))
    })
}
