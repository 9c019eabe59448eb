//! Reads clauses that limit how many there are of something: calls of a class's methods, nodes of a
//! tree or a linked list, or items with a given value.
//!
//! Names such as `Is` and `Term` are variants of `Word`, each of which stands for one phrase of the
//! sentence. A *term* is a name, a literal or a formula. A *guard* is the condition under which a
//! rule holds, such as `i < j` in `for i < j: a[i] < a[j]`.

use super::ranges::limit_on;
use super::subject::Subject;
use crate::constraints::syntax::{Line, Syntax};
use crate::constraints::{Operator, Relation};
use crate::statement::rules::context::ReadingContext;
use crate::statement::rules::names::NameRole;
use crate::statement::rules::tree::{call, compare, equal, integer, lines_of, matching, name};
use crate::statement::rules::words::Word::{self, *};
use crate::statement::rules::words::{has_any, without};

/// Reads "at most 100 calls will be made to `add` and `remove`".
pub fn call_limit(context: &ReadingContext, words: &[Word]) -> Option<Vec<Syntax>> {
    let class = context.stated.class()?;
    if !words.contains(&Calls) {
        return None;
    }
    let ignored = [
        Calls, Is, Exists, Consists, To, For, In, And, Or, Comma, Count, Each, Separately, Sum,
        Article,
    ];
    let mut methods = Vec::new();
    let mut limit = Vec::new();
    for word in without(words, &ignored) {
        match word {
            Term(method) if context.names.has_role(&method, &NameRole::Method) => {
                methods.push(method)
            }
            Term(constructor) if constructor.is_name(&class.constructor.name) => {}
            other => limit.push(other),
        }
    }

    let is_for_each_method = words.contains(&Separately)
        || words.contains(&Each) && !words.contains(&Count) && !methods.is_empty();
    if is_for_each_method {
        if methods.is_empty() {
            methods = class
                .methods
                .iter()
                .map(|method| name(&method.name))
                .collect();
        }
        return methods
            .iter()
            .map(|method| limit_on(&call("calls", &[method]), &limit))
            .collect();
    }
    let total = if methods.is_empty() {
        name("calls")
    } else {
        call("calls", &methods.iter().collect::<Vec<_>>())
    };
    Some(vec![limit_on(&total, &limit)?])
}

/// Reads "the tree has at most 100 nodes".
pub fn node_limit(context: &ReadingContext, words: &[Word]) -> Option<Vec<Syntax>> {
    let words = words.strip_suffix(&[Nodes])?;
    if !words.contains(&Consists) {
        return None;
    }
    let verb = words
        .iter()
        .position(|word| matches!(word, Consists | Compares(_)))?;
    let sizes = Subject::parse(context, &[&words[..verb], &[NodeCount]].concat())?;
    let limit = without(&words[verb..], &[Consists, Article]);
    sizes.for_each_term(&|size| limit_on(size, &limit))
}

/// Reads "there is exactly one `2` in `grid`" and "`s` has at least one word".
pub fn occurrences(context: &ReadingContext, words: &[Word]) -> Option<Vec<Line>> {
    let position = words.iter().position(|word| matches!(word, Compares(_)))?;
    let (before, [Compares(relation), after @ ..]) = words.split_at(position) else {
        return None;
    };
    let counted = without(after, &[Exists, Consists, Article, Characters, Items]);
    // The "one" in "exactly one `2`" has become an `Article`, so the amount is 1.
    let has_article_as_amount = after.contains(&Article) || !matches!(after.first(), Some(Term(_)));
    let one = integer(1);
    let (amount, value, container) = match &counted[..] {
        // A string has at least one word if it has a character that is not a space.
        [Words, container @ ..] if *relation == Relation::AtLeast => {
            let strings = Subject::parse(
                context,
                &without(&[before, container].concat(), &[Exists, Consists]),
            )?;
            return Some(lines_of(
                strings
                    .terms
                    .iter()
                    .map(|string| matching(string, "[^ ]"))
                    .collect(),
            ));
        }
        [Term(amount), Term(value), container @ ..] => (amount, value, container),
        [Term(value), container @ ..] if has_article_as_amount || *relation == Relation::Equal => {
            (&one, value, container)
        }
        _ => return None,
    };

    let is_character = value
        .as_text()
        .is_some_and(|text| text.chars().count() == 1);
    let says_exists = has_any(words, &[Exists, Consists]) || is_character;
    // In "has exactly 3 characters", the number is an amount and not the value that is counted.
    let is_amount = has_any(after, &[Characters, Items]) && !is_character;
    if !is_literal(value) || !says_exists || is_amount {
        return None;
    }
    let subject = Subject::parse(
        context,
        &without(&[before, container].concat(), &[Exists, Consists, Is]),
    )?;
    let mut lines = Vec::new();
    for term in &subject.terms {
        let mut items = context.names.values_of(term);
        if context.names.is_string(&items) {
            items = context.names.items_of(&items);
        }
        let rule = compare(&call("count", &[&equal(&items, value)]), *relation, amount);
        // The guard `i >= 0` is always true. It is there so that `count` counts within each row
        // `i`, and not over all rows together.
        if is_about_each_row(context, &subject, term) {
            lines.push(Line::For(
                compare(&name("i"), Relation::AtLeast, &integer(0)),
                rule,
            ));
        } else {
            lines.push(Line::Rule(rule));
        }
    }
    Some(lines)
}

fn is_about_each_row(context: &ReadingContext, subject: &Subject, term: &Syntax) -> bool {
    let is_row = term.mentions("i") && context.names.has_length(term);
    is_row || subject.has(&[Each])
}

/// Returns whether the term is quoted text or a whole number.
fn is_literal(term: &Syntax) -> bool {
    // The syntax tree for `-1` is `0 - 1`.
    let is_negative_number = term
        .as_operation(Operator::Subtract)
        .is_some_and(|(zero, number)| {
            zero.as_integer() == Some(0) && number.as_integer().is_some()
        });
    term.as_text().is_some() || term.as_integer().is_some() || is_negative_number
}
