//! Reads clauses in which one word says something of a whole list, string, tree or graph: unique,
//! sorted, connected.
//!
//! The words of such a clause may come in any order, as in "there are no repeated edges" and
//! "`nums` is a sorted array". To add a property, add its word to [`PROPERTIES`] and its rule to
//! [`property_rules`].
//!
//! Names such as `Is` and `Term` are variants of `Word`, each of which stands for one phrase of the
//! sentence. A *term* is a name, a literal or a formula. A *subject* is what a clause is about,
//! such as "the values of `nums`". A *format* describes a whole program's input, with lines such as
//! `N` and `A_1 ... A_N`.

use super::graphs::{GraphProperty, graph_rule, has_fields, is_named_for_edges};
use super::subject::Subject;
use crate::constraints::Relation;
use crate::constraints::print::Chain;
use crate::constraints::syntax::Syntax;
use crate::model::Type;
use crate::statement::rules::context::ReadingContext;
use crate::statement::rules::names::{NameRole, Names};
use crate::statement::rules::tree::{
    any_of, call, chain, compare, each_item, equal, integer, item, length, list, matching,
    member_of, name, text,
};
use crate::statement::rules::words::Word::{self, *};
use crate::statement::rules::words::{has_any, terms, without};

#[rustfmt::skip]
pub const PROPERTIES: &[Word] = &[
    Unique, Sorted, Ascending, Descending, Strictly, SameLength, Binary, NonEmpty, Square, SearchTree, Simple,
    Connected, Acyclic, SingleSpaces,
];
/// These properties are said with a "no", as in "no leading zeros".
const ABSENCES: &[Word] = &[SelfLoops, LeadingZeros, OuterSpaces];

/// Reads a clause that gives its subject one or more properties. A clause with no subject is about
/// the `earlier` one.
pub fn property_clause(
    context: &ReadingContext,
    words: &[Word],
    earlier: Option<&Subject>,
) -> Option<(Subject, Vec<Syntax>)> {
    let is_property = |word: &Word| PROPERTIES.contains(word) || ABSENCES.contains(word);
    let (mut properties, others): (Vec<Word>, Vec<Word>) =
        words.iter().cloned().partition(is_property);

    // "No loops or repeated edges" has one "no" for both.
    let has_absence = has_any(&properties, ABSENCES);
    if has_absence && others.contains(&Repeated) {
        properties.push(Unique);
    }
    let is_denied = others.contains(&Not)
        || has_absence && properties.contains(&Unique) && others.contains(&Or);
    // Neither "there is a unique answer" nor "`p` is in the BST" describes a value.
    let says_one_exists = words.first() == Some(&Exists) && words.contains(&Article);
    let says_in_search_tree = words.contains(&In) && properties == [SearchTree];
    // A "no" must come with one of the `ABSENCES`, and only with those. So neither "is not sorted"
    // nor "has leading zeros" is read.
    if properties.is_empty() || is_denied != has_absence || says_one_exists || says_in_search_tree {
        return None;
    }

    let subject_words = subject_words(&others, &properties)?;
    let has_no_subject = subject_words
        .iter()
        .all(|word| matches!(word, In | And | Comma | Each | Article | Items | Collection));
    let subject = match earlier {
        Some(earlier) if has_no_subject => {
            let mut subject = earlier.clone();
            subject.nouns.extend(subject_words);
            subject
        }
        _ if has_no_subject && properties == [SearchTree] => Subject::parse(context, &[Tree])?,
        _ => Subject::parse(context, &subject_words)?,
    };
    let mut rules = Vec::new();
    for property in &properties {
        rules.extend(property_rules(context, &subject, property, words)?);
    }
    Some((subject, rules))
}

/// Returns the words of the subject, among those of a clause that are not properties.
fn subject_words(others: &[Word], properties: &[Word]) -> Option<Vec<Word>> {
    let mut words = without(others, &[Not, Is, Consists, Exists, Directed]);
    if has_any(properties, ABSENCES) {
        words = without(&words, &[Or, Repeated]);
    }
    // 排列 means "arranged" as well as "permutation".
    if has_any(properties, &[Sorted, Ascending, Descending]) {
        words = without(&words, &[Permutation]);
    }
    // The only exception that is understood is "no leading zeros, except for 0 itself".
    if let Some(except) = words.iter().position(|word| *word == Except) {
        let is_zero = |term: &Syntax| term.as_integer() == Some(0) || term.as_text() == Some("0");
        if properties != [LeadingZeros] || !terms(&words[except..]).all(is_zero) {
            return None;
        }
        words.truncate(except);
    }
    if properties.contains(&SelfLoops) {
        words.push(Graph);
    }
    Some(words)
}

/// Builds the rules that give the subject one property. The rest of the `clause` may give an order
/// its direction.
pub fn property_rules(
    context: &ReadingContext,
    subject: &Subject,
    property: &Word,
    clause: &[Word],
) -> Option<Vec<Syntax>> {
    let names = &context.names;
    let has_direction = has_any(clause, &[Ascending, Descending]);
    let in_order = |function| {
        subject.for_each_term(&|term| Some(call(function, &[&sequence_in(names, subject, term)?])))
    };
    let with_pattern =
        |pattern| subject.for_each_term(&|term| Some(matching(&names.values_of(term), pattern)));
    let of_graph = |property| subject.for_each_term(&|term| graph_rule(context, term, property));
    match property {
        Unique => unique_rules(context, subject),
        // "Strictly increasing" adds to the order only that no two items are equal.
        Strictly if has_direction => in_order("unique"),
        // In "sorted in descending order", the rule comes from `Descending`, so `Sorted` adds none.
        Sorted if has_direction => Some(Vec::new()),
        Sorted | Ascending => in_order("sorted"),
        Descending => in_order("descending"),
        SameLength => Some(vec![same_length(&subject.terms)?]),
        Binary => subject.for_each_term(&|term| binary(names, term)),
        NonEmpty if subject.has(&[Each, Strings, Words]) => None,
        NonEmpty => subject.for_each_term(&|term| Some(non_empty(term))),
        Square => {
            subject.for_each_term(&|term| Some(equal(&length(&each_item(term)), &length(term))))
        }
        SearchTree => subject.for_each_term(&|term| Some(call("bst", &[term]))),
        LeadingZeros => subject.for_each_term(&|term| no_leading_zeros(names, term)),
        // The first pattern forbids a space at either end, and the second forbids two spaces in a
        // row.
        OuterSpaces => with_pattern("^([^ ](.*[^ ])?)?$"),
        SingleSpaces => with_pattern("^ ?([^ ]+( [^ ]+)* ?)?$"),
        Tree => of_graph(GraphProperty::Tree),
        Connected => of_graph(GraphProperty::Connected),
        Acyclic => of_graph(GraphProperty::Acyclic),
        SelfLoops => of_graph(GraphProperty::NoLoops),
        Simple => Some(
            [
                of_graph(GraphProperty::NoLoops)?,
                of_graph(GraphProperty::NoRepeatedEdges)?,
            ]
            .concat(),
        ),
        _ => None,
    }
}

pub fn non_empty(term: &Syntax) -> Syntax {
    compare(&length(term), Relation::AtLeast, &integer(1))
}

/// Builds the rule that several values have one length, or, for a single value, that all its rows
/// have the same length.
fn same_length(terms: &[Syntax]) -> Option<Syntax> {
    if let [only] = terms {
        let table = name(only.root()?);
        return Some(equal(
            &length(&each_item(&table)),
            &length(&item(&table, &integer(0))),
        ));
    }
    Some(chain(&Chain {
        sides: terms.iter().map(|term| vec![length(term)]).collect(),
        relations: vec![Relation::Equal; terms.len() - 1],
    }))
}

fn binary(names: &Names, term: &Syntax) -> Option<Syntax> {
    let values = names.values_of(term);
    Some(match names.type_of(&values)? {
        Type::String => matching(&values, "^[01]*$"),
        Type::Character => member_of(&values, &list(&[text("0"), text("1")])),
        _ => member_of(&values, &list(&[integer(0), integer(1)])),
    })
}

/// Builds the rule for a number that is given as a list of digits, or as a string.
fn no_leading_zeros(names: &Names, term: &Syntax) -> Option<Syntax> {
    if *names.type_of(term)? != Type::Integer.list_of() {
        return Some(matching(&names.values_of(term), "^(0|[^0].*)$"));
    }
    Some(any_of(vec![
        equal(&length(term), &integer(1)),
        compare(&item(term, &integer(0)), Relation::Unequal, &integer(0)),
    ]))
}

/// Returns the list whose items are in order, such as `grid[i]` for "each row of `grid`".
fn sequence_in(names: &Names, subject: &Subject, term: &Syntax) -> Option<Syntax> {
    let is_about_rows = subject.has(&[Row]) && term.as_item().is_none();
    let sequence = match (names.type_of(term)?, term.list_at("i")) {
        (Type::List(item), _) if is_about_rows || item.node().is_some() => names.items_of(term),
        (_, Some(list)) if !names.has_length(term) => list.clone(),
        _ => term.clone(),
    };
    if is_argument_of_several_methods(names, &sequence) {
        return None;
    }
    Some(sequence)
}

/// Returns whether the term is a number that several methods take. No rule can compare the calls of
/// two methods.
fn is_argument_of_several_methods(names: &Names, term: &Syntax) -> bool {
    let meanings = names.meanings(term.as_name().unwrap_or_default());
    meanings.len() > 1
        && meanings.iter().any(|meaning| meaning.is_argument())
        && !names.has_length(term)
}

fn unique_rules(context: &ReadingContext, subject: &Subject) -> Option<Vec<Syntax>> {
    if subject.is_tuple {
        return Some(vec![unique_tuples(&context.names, &subject.terms)]);
    }
    if !are_different_from_each_other(&context.names, subject) {
        return subject.for_each_term(&|term| unique_within(context, subject, term));
    }
    let mut rules = Vec::new();
    for (position, one) in subject.terms.iter().enumerate() {
        for other in &subject.terms[position + 1..] {
            rules.push(compare(one, Relation::Unequal, other));
        }
    }
    Some(rules)
}

/// Builds the rule that no two rows have all these fields the same.
pub fn unique_tuples(names: &Names, fields: &[Syntax]) -> Syntax {
    let mut arguments = Vec::new();
    for field in fields {
        // A bare list stands for its items if it is alone, or if it is a variable of a format.
        match field.list_at("i") {
            Some(list) if names.are_for_whole_program || fields.len() == 1 => arguments.push(list),
            _ => arguments.push(field),
        }
    }
    call("unique", &arguments)
}

/// Returns `true` for "`a` and `b` are different", and `false` for "`xs` and `ys` have distinct
/// values".
fn are_different_from_each_other(names: &Names, subject: &Subject) -> bool {
    let is_one_value = |term: &Syntax| {
        let is_collection = matches!(names.type_of(term), Some(Type::List(_)) | None)
            || term.as_field("val").is_some();
        let is_about_parts = names.has_length(term)
            && !names.has_role(term, &NameRole::NodeValue)
            && !subject.nouns.is_empty();
        !is_collection && !is_about_parts
    };
    // "All `x_i` and `y_i` are unique" is said of each field, but "`a`, `b` and `c` are all
    // different" is not.
    let are_params = subject
        .terms
        .iter()
        .all(|term| names.has_role(term, &NameRole::Param));
    let is_said_of_each = subject.has(&[Each]) && !are_params && !names.are_for_whole_program;
    subject.terms.len() > 1 && !is_said_of_each && subject.terms.iter().all(is_one_value)
}

/// Builds the rule that one term has no repeats. The nouns say whether that is of its rows, values
/// or characters.
fn unique_within(context: &ReadingContext, subject: &Subject, term: &Syntax) -> Option<Syntax> {
    let names = &context.names;
    if is_argument_of_several_methods(names, term) {
        return None;
    }
    let is_item = term.as_item().is_some();
    let is_edge_list = (subject.has(&[Edges]) || is_named_for_edges(term))
        && !is_item
        && !subject.has(&[Tuples, Items]);
    let is_whole_row = is_item && !subject.has(&[Items, Strings, Words]);
    let group = match names.type_of(term) {
        Some(Type::List(_)) if is_edge_list => {
            return graph_rule(context, term, GraphProperty::NoRepeatedEdges);
        }
        Some(Type::String | Type::List(_)) if subject.has(&[Characters]) => {
            let string = names.values_of(term);
            // `unique(words[i])` would compare the words, and not the characters of each.
            if string.as_item().is_some() {
                return Some(compare(
                    &item(&string, &name("j")),
                    Relation::Unequal,
                    &item(&string, &name("k")),
                ));
            }
            string
        }
        // For a single string, "unique" is about parts that no rule can refer to, such as its
        // words.
        Some(Type::String) if names.has_role(term, &NameRole::Param) => return None,
        Some(Type::String) if subject.has(&[Words]) && subject.has(&[In]) => return None,
        Some(Type::List(_)) if is_whole_row || has_fields(context, term) => {
            term.list_at("i").unwrap_or(term).clone()
        }
        Some(Type::List(row)) if row.element().is_some() && subject.has(&[Row]) => return None,
        Some(Type::List(row)) if row.element().is_some() && subject.has(&[Items]) => {
            names.values_of(term)
        }
        Some(Type::List(_) | Type::Node(_)) => term.clone(),
        _ => term
            .list_at("i")
            .or(term.as_field("val"))
            .unwrap_or(term)
            .clone(),
    };
    Some(call("unique", &[&group]))
}
