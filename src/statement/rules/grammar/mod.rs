//! The grammar: translates the words of one sentence into lines of the constraints language, as
//! syntax trees.
//!
//! A sentence is one of three things: clauses joined by "and", clauses under a condition, or
//! alternatives joined by "or". This file reads those. `clauses` lists the kinds of clause, and
//! each kind has a file or a function of its own.
//!
//! The grammar only reads its context and never changes it. A translation is *complete* if every
//! word was understood. An incomplete translation keeps only the lines that hold whatever the other
//! words mean, so it is never stricter than the sentence.
//!
//! Names such as `Is` and `Term` are variants of `Word`, each of which stands for one phrase of the
//! sentence. A *term* is a name, a literal or a formula. A *guard* is the condition under which a
//! rule holds, such as `i < j` in `for i < j: a[i] < a[j]`.

mod alphabet;
mod clauses;
mod comparisons;
mod counts;
mod graphs;
mod guards;
mod predicates;
mod properties;
mod ranges;
mod strings;
mod subject;

pub use clauses::Translation;
pub use graphs::{find_edge_list, find_parent_list, has_edges_in_two_lists};
pub use guards::in_queries_of_kinds;
pub use predicates::permutation_rules;
pub use properties::{PROPERTIES, property_rules};
pub use ranges::RangeEnds;
pub use strings::treats_as_string;
pub use subject::Subject;

use self::clauses::read_clauses;
use self::guards::guarded;
use self::strings::described_string;
use super::context::ReadingContext;
use super::names::{NameRole, Names};
use super::tree::{all_of, any_of, equal, lines_of};
use super::words::Word::{self, *};
use super::words::{has_any, terms, without};
use crate::constraints::Relation;
use crate::constraints::syntax::{Line, Syntax};

/// Every way of splitting a sentence is tried, so a longer one is left unread.
const MAX_WORDS: usize = 80;

/// Translates as much of a sentence as is understood.
pub fn translate(context: &ReadingContext, words: &[Word]) -> Translation {
    let words = without(words, &[Guarantee]);
    let words = without_outer_punctuation(&words);
    if words.len() > MAX_WORDS {
        return Translation::default();
    }
    let mut clauses = read_clauses(context, words);
    if clauses.is_complete {
        return clauses;
    }
    if let Some(lines) = conditional(context, words) {
        return Translation::complete(lines);
    }
    if let Some(rule) = alternatives(context, words) {
        return Translation::complete(vec![Line::Rule(rule)]);
    }
    if let Some(lines) = length_of_string(context, words) {
        return Translation {
            lines,
            is_complete: false,
        };
    }
    // After one of these words, the part that is not understood could weaken the part that is
    // understood, so nothing is kept.
    if has_any(words, &[If, For, AfterCondition, Where, Except, Or, Colon]) {
        return Translation::default();
    }
    // For `0 < A_1 < ... < A_N`, `words/runs.rs` adds the clause `A[i] < A[i + 1]` at the end of
    // the sentence. That clause holds even if the clauses before it are not understood.
    if let Some(end) = words.iter().rposition(|word| *word == ClauseEnd)
        && !has_any(words, &[Not, May])
        && let Some(lines) = complete_lines(context, &words[end + 1..])
    {
        clauses.lines.extend(lines);
    }
    clauses
}

fn without_outer_punctuation(mut words: &[Word]) -> &[Word] {
    while let [Comma | Colon, rest @ ..] | [rest @ .., Comma | Colon] = words {
        words = rest;
    }
    words
}

/// Reads only the length from "S is a string of length N consisting of ...", for when the
/// characters that it lists are not understood.
fn length_of_string(context: &ReadingContext, words: &[Word]) -> Option<Vec<Line>> {
    if has_any(words, &[If, AfterCondition, Where]) {
        return None;
    }
    let Some(guard_start) = words.iter().position(|word| *word == For) else {
        return Some(Translation::from(described_string(context, words)?).lines);
    };
    let string = Translation::from(described_string(context, &words[..guard_start])?);
    Some(guarded(
        context,
        &conditions(context, &words[guard_start + 1..])?,
        string.lines,
    ))
}

/// Reads all the words as clauses or as alternatives.
fn complete_lines(context: &ReadingContext, words: &[Word]) -> Option<Vec<Line>> {
    let clauses = read_clauses(context, words);
    if clauses.is_complete && !words.is_empty() {
        return Some(clauses.lines);
    }
    Some(vec![Line::Rule(alternatives(context, words)?)])
}

/// Reads the words as one or more conditions that all hold.
fn conditions(context: &ReadingContext, words: &[Word]) -> Option<Vec<Syntax>> {
    let mut conditions = Vec::new();
    for line in complete_lines(context, words)? {
        let Line::Rule(condition) = line else {
            return None;
        };
        conditions.push(condition);
    }
    if conditions.is_empty() {
        None
    } else {
        Some(conditions)
    }
}

/// Reads "`x == -1` or `1 <= x <= 9`", and "`x == 0` or `1`".
fn alternatives(context: &ReadingContext, words: &[Word]) -> Option<Syntax> {
    if !words.contains(&Or) {
        return None;
    }
    let mut alternatives = Vec::new();
    for alternative in words.split(|word| *word == Or) {
        alternatives.push(match (alternative, words) {
            // A bare value, like the `1` in "`x == 0` or `1`", is compared with the first name.
            ([Term(value)], [Term(name), Compares(Relation::Equal), ..]) => equal(name, value),
            _ => all_of(conditions(context, alternative)?),
        });
    }
    Some(any_of(alternatives))
}

/// Reads "if A, B", "for A: B", "B for all A" and "B where A", in which A is the guard and B the
/// rule.
fn conditional(context: &ReadingContext, words: &[Word]) -> Option<Vec<Line>> {
    let starts_with_guard = matches!(words.first()?, If | For);
    for position in 1..words.len() {
        let before = &words[..position];
        let after = &words[position + 1..];
        let (guard, rule) = match words[position] {
            // Chinese says "for all i, has B", and its "has" is the word `Consists`.
            Comma | Colon | AfterCondition | Consists if starts_with_guard => (&before[1..], after),
            Colon | AfterCondition => (before, after),
            For | If | Where => (after, before),
            _ => continue,
        };
        if let Some(lines) = rule_under_guard(context, guard, rule, words) {
            return Some(lines);
        }
    }
    None
}

/// Reads one way to split the `sentence` into a guard and a rule. Returns `None` if either part is
/// not understood.
fn rule_under_guard(
    context: &ReadingContext,
    guard: &[Word],
    rule: &[Word],
    sentence: &[Word],
) -> Option<Vec<Line>> {
    let rule = rule.strip_suffix(&[Comma]).unwrap_or(rule);
    let rule = rule.strip_prefix(&[Comma]).unwrap_or(rule);
    let rule = rule.strip_prefix(&[Consists]).unwrap_or(rule);
    let lines = complete_lines(context, rule)?;

    // In "for each valid i", the word "valid" (a `Restriction`) only says that the items exist, so
    // it is dropped.
    let guard = without(guard, &[Each, AfterCondition, Restriction]);
    if sentence.contains(&For) && means_everywhere(context, &guard) {
        return Some(lines);
    }
    // After "where", a clause about a value is a second rule or a definition. Only one about an
    // index is a guard.
    let is_index = |term: &Syntax| {
        let first_name = term.descendants().into_iter().find_map(Syntax::as_name);
        first_name.is_some_and(|name| context.names.is_index(name))
    };
    if sentence.contains(&Where) && !terms(&guard).any(is_index) {
        return None;
    }
    let mut conditions = conditions(context, &guard)?;

    // In "A for 1 <= i < n, and B", the last clause has no index. It is a second rule, and not a
    // part of the guard.
    let has_index = |condition: &Syntax| has_index(&context.names, condition);
    let mut second_rules = Vec::new();
    let is_rule_first = sentence.starts_with(rule) && sentence.contains(&For);
    if is_rule_first && has_index(&conditions[0]) {
        (conditions, second_rules) = conditions.into_iter().partition(has_index);
    }
    let mut lines = guarded(context, &conditions, lines);
    lines.extend(lines_of(second_rules));
    Some(lines)
}

/// Returns whether a condition uses an index, either itself or through the name of a row's field.
fn has_index(names: &Names, condition: &Syntax) -> bool {
    let is_field = |name| {
        names
            .meanings(name)
            .iter()
            .any(|meaning| matches!(meaning.role, NameRole::Field { .. }))
    };
    let mut used = condition
        .descendants()
        .into_iter()
        .filter_map(Syntax::as_name);
    used.any(|name| names.is_index(name) || is_field(name))
}

/// Recognises guards such as "for all i" and "for each node in the tree", which leave nothing out.
fn means_everywhere(context: &ReadingContext, guard: &[Word]) -> bool {
    guard.iter().all(|word| match word {
        Term(term) => {
            let is_index = term
                .as_name()
                .is_some_and(|name| context.names.is_index(name));
            is_index || context.names.has_length(term)
        }
        word => matches!(
            word,
            And | Comma | In | Nodes | Tree | BinaryTree | LinkedList | Items | Row | Edges
        ),
    })
}
