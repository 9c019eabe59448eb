//! Brings the words of a sentence into the few patterns that the grammar reads.
//!
//! Languages say one thing in many ways: "has no duplicates" means "is unique", and Japanese puts
//! "or less" after its number. Each function here replaces one such group of words with the words
//! that mean the same to the grammar.
//!
//! Names such as `Is` and `Term` are variants of `Word`, each of which stands for one phrase of the
//! sentence. A *term* is a name, a literal or a formula.

use super::vocabulary::Word::{self, *};
use crate::constraints::Relation::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
use crate::statement::rules::names::Names;
use crate::statement::rules::tree::integer;

/// Adds the next word of a sentence. It merges with the words before it if they mean one thing
/// together.
pub fn push_word(words: &mut Vec<Word>, word: Word) {
    match (&word, words.last()) {
        (Filler, _) | (Comma, Some(Comma | And | Or)) => {}
        (And | Or, Some(Comma)) => {
            words.pop();
            words.push(word);
        }
        (Amount(amount), _) => words.push(Term(integer(*amount))),
        (Different, Some(Is | Consists | Each)) => words.push(Unique),
        // "Not necessarily" cancels the word after it. The `Unknown` keeps the grammar from reading
        // that word as a rule.
        (NotNecessarily, _) => words.extend([Not, Unknown]),
        (RepeatedEdges, _) => {
            push_word(words, Repeated);
            words.push(Edges);
        }
        // Chinese says "either 0 or 1" as "not 0, then it is 1".
        (Otherwise, _) => {
            words.retain(|word| *word != Not);
            words.pop_if(|last| *last == Comma);
            words.push(Or);
        }
        (AfterNumber(relation), Some(Term(_))) => {
            words.insert(words.len() - 1, Compares(*relation));
            // "1 or more, 9 or less" is a range.
            if let [
                ..,
                Compares(AtLeast),
                Term(low),
                Compares(AtMost),
                Term(high),
            ] = &words[..]
            {
                let range = [Range, Term(low.clone()), And, Term(high.clone())];
                words.splice(words.len() - range.len().., range);
            }
        }
        _ => push_unless_negated(words, word),
    }
}

/// Adds a word, or its opposite in the place of a "not" before it: "is not greater than" becomes
/// "at most".
fn push_unless_negated(words: &mut Vec<Word>, word: Word) {
    let opposite = match word {
        Repeated => Unique,
        Cycles => Acyclic,
        Compares(Greater) => Compares(AtMost),
        Compares(Less) => Compares(AtLeast),
        Compares(Equal) => Compares(Unequal),
        _ => return words.push(word),
    };
    let is_verb = |word: &Word| matches!(word, Is | Consists | Exists | Each | Article);
    match words.iter().rposition(|word| !is_verb(word)) {
        Some(negation) if words[negation] == Not => {
            words.truncate(negation);
            words.push(opposite);
        }
        _ => words.push(word),
    }
}

/// Rewrites the idioms that span a whole sentence. Temporary words such as `Tests`, which the
/// grammar does not know, are removed or become `Unknown`.
pub fn rewrite_idioms(words: &mut Vec<Word>, names: &Names) {
    rewrite_either(words);
    remove_test_scope(words, names);
    remove_name_of_graph(words, names);
    separate_description_from_rule(words);
    // Japanese ends a sentence with "is given", where the other languages start it so.
    if words.pop_if(|last| *last == IsGivenAtEnd).is_some() {
        words.insert(0, YouAreGiven);
    }
    for word in words {
        if matches!(
            word,
            Tests | Over | Satisfying | IsGivenAtEnd | AfterNumber(_)
        ) {
            *word = Unknown;
        }
    }
}

/// Removes the first `Either` and turns the later ones into `Or`. Chinese has one word for "either"
/// and for each "or" after it.
fn rewrite_either(words: &mut Vec<Word>) {
    let Some(first) = words.iter().position(|word| *word == Either) else {
        return;
    };
    words.remove(first);
    for word in std::mem::take(words) {
        push_word(words, if word == Either { Or } else { word });
    }
}

/// Removes "over all test cases" from a sentence about a sum. In the constraints language, the sum
/// of a single number is always over the sub-tests of one input.
fn remove_test_scope(words: &mut Vec<Word>, names: &Names) {
    if !words.contains(&Sum) && !words.contains(&TotalLength) {
        return;
    }
    // The `T` in "over the T test cases" only repeats the number of sub-tests.
    let count = words
        .windows(3)
        .position(|three| matches!(three, [Article | Each | Over, Term(_), Tests]));
    if let Some(position) = count {
        words.remove(position + 1);
    }
    // The scope is a phrase such as "over all test cases" or "in each input". Each unbroken group
    // of these words is removed if it is such a phrase.
    let is_of_scope = |word: &Word| {
        matches!(
            word,
            Tests | Over | In | For | Range | Each | Article | Given | Collection | Comma
        )
    };
    let mut kept = Vec::new();
    for group in words.chunk_by(|one, next| is_of_scope(one) && is_of_scope(next)) {
        let is_in_each_input = names.are_for_whole_program
            && matches!(group[0], In | For | Over)
            && group.contains(&Collection);
        if !group.contains(&Tests) && !is_in_each_input {
            kept.extend_from_slice(group);
        }
    }
    *words = kept;
}

/// Removes the `G` from "the graph G", as it is not a value of the input.
fn remove_name_of_graph(words: &mut Vec<Word>, names: &Names) {
    let name = words.windows(2).position(|pair| match pair {
        [Graph | Tree, Term(term)] => ["G", "T"]
            .iter()
            .any(|name| term.is_name(name) && !names.knows(name)),
        _ => false,
    });
    if let Some(position) = name {
        words.remove(position + 1);
    }
}

/// Makes two clauses of "N is an even integer such that 1 <= N <= 9".
fn separate_description_from_rule(words: &mut Vec<Word>) {
    let Some(verb) = words.iter().position(|word| *word == Is) else {
        return;
    };
    if !matches!(words[..verb].last(), Some(Term(_))) {
        return;
    }
    // Japanese has the rule first: "N is 1 <= N <= 9 satisfying integer".
    if words.ends_with(&[Satisfying, Items]) {
        words.truncate(words.len() - 2);
        words.splice(verb + 1..verb + 1, [Items, ClauseEnd]);
        return;
    }
    let is_adjective = |word: &&Word| {
        matches!(
            word,
            Article | Each | Even | Odd | Positive | NonNegative | Restriction
        )
    };
    let noun = verb + 1 + words[verb + 1..].iter().take_while(is_adjective).count();
    match &words[noun..] {
        [Items, Satisfying | Where, Term(_), Compares(_), ..]
        | [Items, Satisfying, Term(_), ..] => {
            words[noun + 1] = ClauseEnd;
        }
        [Items, Term(_), Compares(_), ..] | [Items, Sum, Term(_), Compares(_), ..] => {
            words.insert(noun + 1, ClauseEnd)
        }
        // The range of "a prime number between 2 and 9" can be read, though "prime" cannot.
        [Items, Range, ..] if words[noun - 1] == Restriction => {
            words.remove(noun - 1);
            words.extend([And, Is, Restriction]);
        }
        // "N is an odd number between 3 and 9, ..." keeps its parity even if the rest is unread.
        [Items, Range, ..] if matches!(words[noun - 1], Even | Odd) => {
            words.splice(noun + 1..noun + 1, [And, Is]);
        }
        _ => {}
    }
}
