//! Puts a guard on a rule. A guard is the condition under which a rule holds, as in
//! `for 1 <= i < n: p[i] < i`.
//!
//! Many guards in statements only spell out that an index runs over its whole list, as in
//! `A_i > 0 (1 <= i <= N)`. The constraints language implies that, and the input generator works
//! better without it, so such a guard is dropped.
//!
//! A *format* describes a whole program's input, with lines such as `N` and `A_1 ... A_N`.

use super::graphs::unique_unordered_pairs;
use super::properties::unique_tuples;
use crate::constraints::Relation;
use crate::constraints::syntax::{Form, Line, Syntax};
use crate::model::Value;
use crate::statement::rules::context::ReadingContext;
use crate::statement::rules::names::{NameRole, Names};
use crate::statement::rules::tree::{
    all_of, any_of, each_item, equal, integer, length, name, nodes_of,
};

/// Returns the lines under the guard, which is all of the `conditions` together.
pub fn guarded(context: &ReadingContext, conditions: &[Syntax], lines: Vec<Line>) -> Vec<Line> {
    if let Some(rule) = as_unique_rows(&context.names, conditions, &lines) {
        return vec![Line::Rule(rule)];
    }
    let mut guarded = Vec::new();
    for line in lines {
        let (Line::Rule(rule) | Line::For(_, rule)) = &line else {
            continue;
        };
        let mut needed: Vec<Syntax> = conditions.to_vec();
        if conditions
            .iter()
            .all(|condition| is_about_indices(&context.names, condition))
        {
            needed.retain(|condition| !is_implied(context, condition, rule));
        }
        guarded.push(with_guard(needed, line));
    }
    guarded
}

/// Returns the lines under the guard that a query is of one of these kinds, or `None` if the input
/// has no kinds.
pub fn in_queries_of_kinds(
    context: &ReadingContext,
    kinds: &[i64],
    lines: Vec<Line>,
) -> Option<Vec<Line>> {
    let kind_of_query = each_item(&name(context.stated.list_of_query_kinds()?));
    let guard = any_of(
        kinds
            .iter()
            .map(|kind| equal(&kind_of_query, &integer(*kind)))
            .collect(),
    );
    let is_listed = |kind: &Value| matches!(kind, Value::Int(kind) if kinds.contains(kind));
    let exists_only_in_kinds = |node: &Syntax| {
        let kinds_with_value = context
            .stated
            .query_kinds_with(node.as_name().unwrap_or_default());
        kinds_with_value.is_some_and(|kinds| kinds.iter().all(is_listed))
    };

    let mut guarded = Vec::new();
    for line in lines {
        // A rule holds only where its values exist, so it needs no guard if it uses a value that
        // only these kinds of query have.
        let needs_guard = !nodes_of(&line).into_iter().any(exists_only_in_kinds);
        if needs_guard {
            guarded.push(with_guard(vec![guard.clone()], line));
        } else {
            guarded.push(line);
        }
    }
    Some(guarded)
}

fn with_guard(mut conditions: Vec<Syntax>, line: Line) -> Line {
    match line {
        Line::Rule(rule) if !conditions.is_empty() => Line::For(all_of(conditions), rule),
        Line::For(inner_guard, rule) => {
            conditions.push(inner_guard);
            Line::For(all_of(conditions), rule)
        }
        unguarded => unguarded,
    }
}

/// Returns the index letters, such as `i` and `j`, in a syntax tree.
fn indices_in<'t>(names: &Names, tree: &'t Syntax) -> Vec<&'t str> {
    let used = tree.descendants().into_iter().filter_map(Syntax::as_name);
    used.filter(|name| names.is_index(name)).collect()
}

/// Returns the comparisons of a chain, or else the condition itself.
fn parts_of(condition: &Syntax) -> &[Syntax] {
    match &condition.form {
        Form::All(parts) => parts,
        _ => std::slice::from_ref(condition),
    }
}

/// Returns whether the condition only compares indices with each other, with numbers and with
/// sizes.
fn is_about_indices(names: &Names, condition: &Syntax) -> bool {
    let compares_index = |part: &Syntax| {
        let Form::Compare(_, sides) = &part.form else {
            return false;
        };
        let [left, right] = &**sides;
        bounds_index(names, left, right) || bounds_index(names, right, left)
    };
    parts_of(condition).iter().all(compares_index)
}

/// Returns whether `index` is a formula of indices, and `bound` a size or another such formula.
fn bounds_index(names: &Names, index: &Syntax, bound: &Syntax) -> bool {
    let has_item = |side: &Syntax| {
        side.descendants()
            .iter()
            .any(|node| node.as_item().is_some())
    };
    let indices = indices_in(names, index);
    // `j <= K_i` bounds an index, but `i < P_i` is a condition on a value.
    let is_about_value = has_item(bound) && indices.iter().any(|index| bound.mentions(index));
    !indices.is_empty() && !has_item(index) && !is_about_value && is_made_of_sizes(names, bound)
}

/// Returns whether a formula has only indices and sizes in it. A parameter such as `k` in a
/// function problem is not a size, even if it equals a size in every example. In a format, any
/// number may be a size.
fn is_made_of_sizes(names: &Names, formula: &Syntax) -> bool {
    if names.are_for_whole_program || formula.as_field("length").is_some() {
        return true;
    }
    match formula.as_name() {
        Some(written) => {
            names.is_index(written)
                || names.has_role(formula, &NameRole::Size)
                || ["n", "m", "N", "M"].contains(&written)
        }
        None => formula
            .children()
            .iter()
            .all(|part| is_made_of_sizes(names, part)),
    }
}

/// Returns whether a condition on indices holds wherever the items in the rule exist.
fn is_implied(context: &ReadingContext, condition: &Syntax, rule: &Syntax) -> bool {
    let names = &context.names;
    let items = items_in(names, rule);
    let is_used = |index: &&str| items.iter().any(|item| item.mentions(index));
    if !indices_in(names, condition).iter().any(is_used) {
        // No item in the rule has the condition's index as a subscript. For a whole program, the
        // condition is then not needed. For a function problem it is kept, because a name such as
        // `u_i` may stand for `edges[i][0]`, which does use the index.
        return names.are_for_whole_program;
    }
    // A comparison holds wherever its values exist, so `A_i == A_i` says "wherever `A_i` exists".
    let items_exist = all_of(items.iter().map(|item| equal(item, item)).collect());
    context.holds_in_known_inputs(&Line::For(items_exist, condition.clone()))
        || counts_from_one(context, condition, rule, &items)
}

/// Returns the items of lists that a rule is about. A rule such as `unique(A)` is about `A[i]`.
fn items_in(names: &Names, rule: &Syntax) -> Vec<Syntax> {
    let nodes = rule.descendants();
    let is_item = |node: &&&Syntax| node.as_item().is_some() && names.type_of(node).is_some();
    let items: Vec<Syntax> = nodes
        .iter()
        .filter(is_item)
        .map(|item| (*item).clone())
        .collect();
    match (&rule.form, rule.children().first()) {
        (Form::Call(..), Some(list)) if items.is_empty() && names.is_list(list) => {
            vec![each_item(list)]
        }
        _ => items,
    }
}

/// Returns whether the condition is `1 <= i <= n` for a list of `n` items in a function problem.
/// The statement then counts the items from 1, and means all of them.
fn counts_from_one(
    context: &ReadingContext,
    condition: &Syntax,
    rule: &Syntax,
    items: &[Syntax],
) -> bool {
    let [lower, upper] = parts_of(condition) else {
        return false;
    };
    let (Some((one, index)), Some((_, size))) = (
        lower.as_comparison(Relation::AtMost),
        upper.as_comparison(Relation::AtMost),
    ) else {
        return false;
    };
    let (Some(1), Some(letter)) = (one.as_integer(), index.as_name()) else {
        return false;
    };
    // A rule that uses the index as a number, as `p[i] < i` does, would change its meaning.
    let nodes = rule.descendants();
    let uses = nodes.iter().filter(|node| node.is_name(letter)).count();
    let uses_as_subscript = nodes
        .iter()
        .filter(|node| node.list_at(letter).is_some())
        .count();
    let Some(list) = items.iter().find_map(|item| item.list_at(letter)) else {
        return false;
    };
    !context.names.are_for_whole_program
        && uses == uses_as_subscript
        && context.holds_in_known_inputs(&Line::Rule(equal(size, &length(list))))
        && context.holds_in_known_inputs(&Line::Rule(rule.clone()))
}

/// Reads `(A_i, B_i) != (A_j, B_j)` for all `i != j`, in any of its spellings, as `unique(A, B)`.
fn as_unique_rows(names: &Names, conditions: &[Syntax], lines: &[Line]) -> Option<Syntax> {
    if !is_every_pair(names, conditions) {
        return None;
    }
    let (fields, others) = match lines.first()? {
        Line::Rule(rule) => differing_rows(rule)?,
        _ => return None,
    };
    let in_row_j: Vec<Syntax> = fields
        .iter()
        .map(|field| field.with_name("i", &name("j")))
        .collect();
    if others != in_row_j || !fields.iter().all(|field| field.list_at("i").is_some()) {
        return None;
    }
    match (&lines[1..], &fields[..]) {
        ([], _) => Some(unique_tuples(names, &fields)),
        // A second rule may rule out the same pair in reverse.
        ([Line::Rule(second)], [from, to]) => {
            let reversed: Vec<Syntax> = others.into_iter().rev().collect();
            if differing_rows(second)? != (fields.clone(), reversed) {
                return None;
            }
            match (from.list_at("i"), to.list_at("i")) {
                // For a whole program, the rule uses the lists `A` and `B`, and not their items.
                (Some(from), Some(to)) if names.are_for_whole_program => {
                    Some(unique_unordered_pairs(from, to))
                }
                _ => Some(unique_unordered_pairs(from, to)),
            }
        }
        _ => None,
    }
}

/// Returns the fields of the two rows in `[a, b] != [c, d]`, in `a != c or b != d`, or in `a != c`.
fn differing_rows(rule: &Syntax) -> Option<(Vec<Syntax>, Vec<Syntax>)> {
    let alternatives = match &rule.form {
        Form::Any(parts) => parts,
        _ => std::slice::from_ref(rule),
    };
    let mut one_row = Vec::new();
    let mut other_row = Vec::new();
    for alternative in alternatives {
        let (left, right) = alternative.as_comparison(Relation::Unequal)?;
        if let (Form::List(left), Form::List(right)) = (&left.form, &right.form) {
            one_row.extend_from_slice(left);
            other_row.extend_from_slice(right);
        } else {
            one_row.push(left.clone());
            other_row.push(right.clone());
        }
    }
    Some((one_row, other_row))
}

/// Returns whether the guard is `i != j` or `1 <= i < j <= N`, which both mean any two different
/// positions.
fn is_every_pair(names: &Names, conditions: &[Syntax]) -> bool {
    let mut has_two_positions = false;
    for comparison in conditions.iter().flat_map(parts_of) {
        let Form::Compare(relation, sides) = &comparison.form else {
            return false;
        };
        let [left, right] = &**sides;
        let is_index = |side: &Syntax| side.is_name("i") || side.is_name("j");
        let is_rising = matches!(relation, Relation::Less | Relation::AtMost);
        // In a function problem, positions start at 0, so `1 <= i` would leave one out.
        let first_position = if names.are_for_whole_program { 1 } else { 0 };
        let starts_at_first = left
            .as_integer()
            .is_some_and(|start| start <= first_position)
            && is_index(right);
        let ends_at_size =
            is_index(left) && right.as_integer().is_none() && is_made_of_sizes(names, right);
        if is_index(left) && is_index(right) {
            has_two_positions =
                left != right && matches!(relation, Relation::Less | Relation::Unequal);
        } else if !is_rising || !(starts_at_first || ends_at_size) {
            return false;
        }
    }
    has_two_positions
}
