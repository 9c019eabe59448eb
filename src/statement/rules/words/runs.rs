//! A *run* is a sequence with dots, such as `A_1, A_2, ..., A_N`. This file *folds* each run, which
//! means that it replaces the run with what it says about every item.
//!
//! | Run | Becomes |
//! |---|---|
//! | `A_1, ..., A_N` | `A[i]` |
//! | `0 < A_1 < ... < A_N <= 9` | `0 < A[i] <= 9`, and `A[i] < A[i + 1]` |
//! | `1, 2, ..., N` | `1` to `N` |
//!
//! Names such as `Is` and `Term` are variants of `Word`, each of which stands for one phrase of the
//! sentence. A *term* is a name, a literal or a formula.

use super::vocabulary::Word::{self, *};
use crate::constraints::syntax::Syntax;
use crate::constraints::{Operator, Relation};
use crate::statement::rules::tree::{arithmetic, call, integer, item, length, name};

/// A run covers a whole list only if its first subscript is at most this. Lists start at 0 or 1, or
/// at 2 for the parents in a tree whose root is node 1.
const MAX_FIRST_SUBSCRIPT: i64 = 2;

/// Returns `A[i]` for the items `A_1`, `A_2` and `A_N`, or `None` if they do not run over one list
/// from its start. The items may also be lengths or magnitudes, such as `|S_1|`.
pub fn general_item(items: &[&Syntax]) -> Option<Syntax> {
    let first = items.first()?;
    let start = last_subscript(first)?.as_integer()?;
    let general = at_free_index(first)?;
    let are_of_one_list = items
        .iter()
        .all(|item| at_free_index(item).as_ref() == Some(&general));
    if start <= MAX_FIRST_SUBSCRIPT && are_of_one_list {
        Some(general)
    } else {
        None
    }
}

/// Returns `A_1` for `|A_1|`, and any other term as it is.
fn without_bars(term: &Syntax) -> &Syntax {
    match (term.as_field("length"), term.as_call("abs")) {
        (Some(inner), _) | (_, Some([inner])) => inner,
        _ => term,
    }
}

fn last_subscript(term: &Syntax) -> Option<&Syntax> {
    let (_, position) = without_bars(term).as_item()?;
    Some(position)
}

/// Replaces the last subscript of an item with an index letter: `A[1]` becomes `A[i]`, and
/// `A[i][1]` becomes `A[i][j]`.
fn at_free_index(term: &Syntax) -> Option<Syntax> {
    let (list, _) = without_bars(term).as_item()?;
    let index = if list.mentions("i") { "j" } else { "i" };
    let general = item(list, &name(index));
    if term.as_field("length").is_some() {
        Some(length(&general))
    } else if term.as_call("abs").is_some() {
        Some(call("abs", &[&general]))
    } else {
        Some(general)
    }
}

/// The words of one run.
struct Run {
    /// Where the run is among the words of the sentence.
    range: std::ops::Range<usize>,
    /// The word between two items: a comma or a relation.
    separator: Word,
    items: Vec<Syntax>,
}

/// Replaces every `Dots` in the words. Dots that are not part of a run mean "to", as in `1...n`.
pub fn fold_runs(words: &mut Vec<Word>) {
    let mut lists_folded = 0;
    while let Some(dots) = words.iter().position(|word| *word == Dots) {
        let Some(run) = find_run(words, dots) else {
            words[dots] = To;
            continue;
        };
        let items: Vec<&Syntax> = run.items.iter().collect();
        match (general_item(&items), &run.separator) {
            (Some(general), Compares(relation)) => {
                fold_ordered_items(words, &run, general, *relation)
            }
            (Some(general), _) => {
                fold_listed_items(words, &run, general);
                lists_folded += 1;
            }
            (None, Comma) if counts_up(&run.items) => {
                let last = run.items[run.items.len() - 1].clone();
                words.splice(run.range, [Term(run.items[0].clone()), To, Term(last)]);
            }
            (None, _) => words[dots] = Unknown,
        }
    }
    // "`A_1, ..., A_N, B_1, ..., B_M` are distinct" is about two lists as one, which no rule can
    // state.
    if lists_folded > 1 && words.contains(&Unique) {
        words.insert(0, Unknown);
    }
}

fn find_run(words: &[Word], dots: usize) -> Option<Run> {
    let [.., Term(before_dots), separator @ (Comma | Compares(_))] = &words[..dots] else {
        return None;
    };
    // A bound before or after the run is not an item of it. An example is the `0` in
    // `0 < A_1 < ...`.
    let belongs = |term: &Syntax| match at_free_index(before_dots) {
        Some(general) => at_free_index(term) == Some(general),
        None => term.as_integer().is_some(),
    };
    let mut items = Vec::new();
    let mut start = dots;
    while let [.., Term(term), word] = &words[..start]
        && word == separator
        && belongs(term)
    {
        items.insert(0, term.clone());
        start -= 2;
    }
    let mut end = dots + 1;
    if words.get(end) == Some(separator) {
        end += 1;
    }
    let Term(after_dots) = words.get(end)? else {
        return None;
    };
    if items.is_empty() {
        return None;
    }
    items.push(after_dots.clone());
    end += 1;
    while let [word, Term(term), ..] = &words[end..]
        && word == separator
        && term.as_item().is_some()
        && belongs(term)
    {
        items.push(term.clone());
        end += 2;
    }
    Some(Run {
        range: start..end,
        separator: separator.clone(),
        items,
    })
}

/// Returns whether the numbers before the dots rise by one, so that the run leaves no number out.
fn counts_up(items: &[Syntax]) -> bool {
    let numbers: Vec<i64> = items[..items.len() - 1]
        .iter()
        .filter_map(Syntax::as_integer)
        .collect();
    numbers.len() == items.len() - 1 && numbers.windows(2).all(|pair| pair[0] == pair[1] - 1)
}

/// Folds a run such as `A_1, ..., A_N`. `general` is the item that stands for all, here `A[i]`.
fn fold_listed_items(words: &mut Vec<Word>, run: &Run, general: Syntax) {
    let mut range = run.range.clone();
    // `P = (P_1, ..., P_N)` mentions one list twice, so the `P =` is dropped.
    if let [.., Term(list), Compares(Relation::Equal)] = &words[..range.start]
        && list.root() == general.root()
    {
        range.start -= 2;
    }
    let folded = match general.as_item() {
        // `A_{i,1}, ..., A_{i,K}` are the items of one row, and not of all rows together.
        Some((row, _)) if row.as_item().is_some() => vec![Items, Term(row.clone())],
        _ => vec![Term(general)],
    };
    words.splice(range, folded);
}

/// Folds a run such as `A_1 < ... < A_N`. `general` is the item that stands for all, here `A[i]`.
fn fold_ordered_items(words: &mut Vec<Word>, run: &Run, general: Syntax, relation: Relation) {
    let index = last_subscript(&general)
        .and_then(Syntax::as_name)
        .unwrap_or("i");
    let next = general.with_name(index, &arithmetic(&name(index), Operator::Add, &integer(1)));
    let order = [Term(general.clone()), Compares(relation), Term(next)];

    let before = words[..run.range.start].last();
    let after = words.get(run.range.end);
    let neighbours = [before, after];
    if neighbours.contains(&Some(&Compares(Relation::Equal))) {
        // `0 = A_1 < ...` is about one item and not about all, so only the order is read. The order
        // becomes the first clause, and the `Is` after it keeps the grammar from dropping that
        // clause when the rest is not understood.
        words.splice(run.range.clone(), [Unknown]);
        words.splice(..0, order.into_iter().chain([ClauseEnd, Is]));
    } else if neighbours
        .iter()
        .any(|word| matches!(word, Some(Compares(_))))
    {
        words.splice(run.range.clone(), [Term(general)]);
        words.push(ClauseEnd);
        words.extend(order);
    } else {
        words.splice(run.range.clone(), order);
    }
}
