//! Reads a chain of comparisons such as `1 <= a, b <= n`, whose signs and sides may also be in
//! words.
//!
//! Names such as `Is` and `Term` are variants of `Word`, each of which stands for one phrase of the
//! sentence. A *term* is a name, a literal or a formula.

use super::subject::Subject;
use crate::constraints::Relation;
use crate::constraints::print::Chain;
use crate::constraints::syntax::Syntax;
use crate::statement::rules::context::ReadingContext;
use crate::statement::rules::names::Names;
use crate::statement::rules::tree;
use crate::statement::rules::words::Word::{self, *};

/// Builds the rules for a comparison, or returns `None` if the words are not one.
pub fn comparison_rules(context: &ReadingContext, words: &[Word]) -> Option<Vec<Syntax>> {
    let mut chain = parse_chain(context, words)?;
    remove_definitions(context, &mut chain);
    if chain.relations.is_empty() {
        return Some(Vec::new());
    }
    Some(split_by_method(&context.names, &chain))
}

/// Reads the sides and the relations of a comparison.
pub fn parse_chain(context: &ReadingContext, words: &[Word]) -> Option<Chain> {
    // `i = 1, 2, ..., N` is the range of an index.
    if let [
        Term(index),
        Compares(Relation::Equal),
        Term(low),
        To,
        Term(high),
    ] = words
    {
        return Some(Chain {
            sides: [low, index, high].map(|side| vec![side.clone()]).into(),
            relations: vec![Relation::AtMost; 2],
        });
    }

    let mut chain = Chain::default();
    let mut side_start = 0;
    for (position, word) in words.iter().enumerate() {
        let Compares(relation) = *word else { continue };
        // Chinese may say "at most" twice, as in "at most does not exceed". The second one is
        // skipped.
        let is_said_twice =
            relation == Relation::AtMost && words[..position].ends_with(&[Compares(relation)]);
        if !is_said_twice {
            let side = &words[side_start..position];
            // `a < b and c < d` is two clauses, but `1 <= a and b <= 9` bounds both values.
            let follows_value = chain
                .sides
                .last()
                .is_some_and(|previous| !previous[0].starts_with_number());
            if follows_value && side.contains(&And) {
                return None;
            }
            chain.sides.push(parse_side(context, side)?);
            chain.relations.push(relation);
        }
        side_start = position + 1;
    }
    if chain.relations.is_empty() {
        return None;
    }
    let last_side = parse_side(context, &words[side_start..])?;

    // In `a <= 5, 1 <= b` and in `1 <= a <= n, b`, the comma is between two clauses.
    let ends_with_list = chain.relations.len() > 1 && last_side.len() > 1;
    chain.sides.push(last_side);
    let has_number_in_list =
        |side: &Vec<Syntax>| side.len() > 1 && side.iter().any(Syntax::starts_with_number);
    // In `i != j and a_i, a_j > 0`, the index and the value after it belong to different clauses.
    let is_index = |term: &Syntax| {
        term.as_name()
            .is_some_and(|name| context.names.is_index(name))
    };
    let mixes_indices =
        |side: &Vec<Syntax>| side.iter().any(is_index) && !side.iter().all(is_index);
    if ends_with_list
        || chain
            .sides
            .iter()
            .any(|side| has_number_in_list(side) || mixes_indices(side))
    {
        return None;
    }
    Some(chain)
}

fn parse_side(context: &ReadingContext, words: &[Word]) -> Option<Vec<Syntax>> {
    if let [List(items)] = words {
        return Some(vec![tree::list(items)]);
    }
    // "Equals an element of `nums`" is not a comparison with all the elements.
    if words.contains(&Article) {
        return None;
    }
    let words = words.strip_prefix(&[Is]).unwrap_or(words);
    let words = words.strip_suffix(&[Is]).unwrap_or(words);
    let subject = Subject::parse(context, words)?;
    if subject.has(&[Items, Nodes]) {
        return Some(
            subject
                .terms
                .iter()
                .map(|term| context.names.values_of(term))
                .collect(),
        );
    }
    Some(subject.terms)
}

/// Removes what a `let` already says. After `let n = nums.length`, `1 <= n == nums.length` is just
/// `1 <= n`.
fn remove_definitions(context: &ReadingContext, chain: &mut Chain) {
    let defines = |name: &[Syntax], meaning: &[Syntax]| match (name, meaning) {
        ([name], [meaning]) => {
            let meanings = context.names.resolve(meaning);
            meanings
                .iter()
                .all(|meaning| context.stated.defines(name, meaning))
        }
        _ => false,
    };
    for step in (0..chain.relations.len()).rev() {
        if chain.relations[step] != Relation::Equal {
            continue;
        }
        let left = &chain.sides[step];
        let right = &chain.sides[step + 1];
        if defines(left, right) {
            chain.sides.remove(step + 1);
        } else if defines(right, left) {
            chain.sides.remove(step);
        } else {
            continue;
        }
        chain.relations.remove(step);
    }
}

/// Returns the chain as one rule. In a class problem, `0 <= key, value` is instead split into a
/// rule for each name, if some method has only one of the names as a parameter.
fn split_by_method(names: &Names, chain: &Chain) -> Vec<Syntax> {
    let whole = tree::chain(chain);
    let Some(listed) = chain.sides.iter().position(|side| side.len() > 1) else {
        return vec![whole];
    };
    let mut separate = Vec::new();
    for term in &chain.sides[listed] {
        let mut single = chain.clone();
        single.sides[listed] = vec![term.clone()];
        separate.push(tree::chain(&single));
    }
    let resolved_count = names.resolve(&whole).len();
    if separate
        .iter()
        .all(|rule| names.resolve(rule).len() == resolved_count)
    {
        vec![whole]
    } else {
        separate
    }
}
