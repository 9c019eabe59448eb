//! Describes how a wrong answer differs from the expected answer.
//!
//! The result is a [`Mismatch`]: a headline such as `first difference at [3]: expected 7, got 8`,
//! and an excerpt of each answer around that place. Answers can be very large, so only the
//! excerpts are kept.

use super::equality::UnpairedItems;
use crate::model::{
    Class, Excerpt, Graph, Mismatch, Order, Tolerance, Type, Value, ValueComparison,
};
use crate::words::{count, shorten};

/// An excerpt starts this many lines before the first difference.
pub const CONTEXT_LINES: usize = 2;
pub const MAX_EXCERPT_LINES: usize = 10;
const MAX_LINE_CHARS: usize = 100;
/// A line that is cut still shows this many characters before the first difference.
const CONTEXT_CHARS: usize = 20;
/// The limit for an answer that is shown as one value, and not item by item.
const MAX_WHOLE_VALUE_CHARS: usize = 3 * MAX_LINE_CHARS;
/// The limit for a value inside a headline.
const MAX_INLINE_CHARS: usize = 40;
const MAX_CHECKER_MESSAGE_CHARS: usize = 500;

/// Describes an answer that is not of type `ty`.
pub fn wrong_type(ty: &Type, expected: &Value, actual: &Value) -> Mismatch {
    let headline = match (ty, actual) {
        (Type::Node(_), Value::Unrepresentable(description)) => {
            format!("the answer is {description}")
        }
        _ => format!("the answer is not of type `{ty}`"),
    };
    show_whole_values(headline, expected, actual)
}

/// Describes an answer that contains NaN or an infinity.
pub fn not_finite(answer: &Value) -> Mismatch {
    let headline = "the answer contains NaN or an infinity, which is never a valid answer";
    show_whole_values(headline.to_owned(), answer, answer)
}

/// Describes an answer that the checker rejected with `message`, which may be empty.
pub fn rejected_by_checker(message: &str, expected: &Value, actual: &Value) -> Mismatch {
    let mut headline = "the checker rejects the answer".to_owned();
    if !message.is_empty() {
        headline += &format!(": {}", shorten(message, MAX_CHECKER_MESSAGE_CHARS));
    }
    show_whole_values(headline, expected, actual)
}

/// Compares two values of type `ty`, and returns `None` if they count as equal.
pub fn compare_values(
    comparison: ValueComparison,
    ty: &Type,
    expected: &Value,
    actual: &Value,
) -> Option<Mismatch> {
    if comparison.are_equal(ty, expected, actual) {
        return None;
    }
    let hint = order_hint(comparison, ty, expected, actual);
    let expected = &*ty.canonical(expected);
    let actual = &*ty.canonical(actual);
    let mut mismatch = describe_values(comparison, ty, expected, actual);
    mismatch.hint = hint;
    // If the answers are small trees, the report draws them.
    mismatch.trees = [expected, actual].map(|value| Graph::from_small_tree(ty, value));

    // Problem statements often print their answers with five decimals, even when they ask for more
    // precision. So if the two answers agree to about five decimals, the expected answer may be the
    // imprecise one, because it may have been copied from a statement.
    let to_five_decimals = ValueComparison {
        tolerance: Tolerance::FOR_DOUBLES,
        ..comparison
    };
    if to_five_decimals.are_equal(ty, expected, actual) {
        mismatch.headline += &format!(
            "; the difference is just over the `tolerance` of {:e} in problem.json, so if the \
             expected answer is rounded, give it more digits",
            comparison.tolerance.absolute
        );
    }
    Some(mismatch)
}

/// Returns advice if the two answers differ only in the order of their items.
fn order_hint(
    comparison: ValueComparison,
    ty: &Type,
    expected: &Value,
    actual: &Value,
) -> Option<String> {
    let are_equal_with = |order| comparison.with_order(order).are_equal(ty, expected, actual);
    let hint = if are_equal_with(Order::Unordered) {
        "the answers differ only in order; if any order is right, set \"compare\": \"unordered\" \
         in problem.json"
    } else if are_equal_with(Order::UnorderedDeep) {
        "the answers differ only in order, including the order inside the inner lists; if any \
         order is right at every level, set \"compare\": \"unordered-deep\" in problem.json; if \
         only some orders are right, add a checker with `verdikt scaffold`"
    } else {
        return None;
    };
    Some(hint.to_owned())
}

/// Compares the results of a class's operations, and returns `None` if they all count as equal. An
/// operation is one call of the constructor or of a method.
///
/// The results must be in the order of the operations. `comparison` applies within each result.
pub fn compare_operations(
    comparison: ValueComparison,
    class: &Class,
    input: &[Value],
    expected: &Value,
    actual: &Value,
) -> Option<Mismatch> {
    if expected.items().len() != actual.items().len() {
        let headline = "the answer does not have one result for each operation";
        return Some(show_whole_values(headline.to_owned(), expected, actual));
    }
    let expected = expected.items();
    let actual = actual.items();
    let calls: Vec<_> = class.calls(input).collect();
    let mut wrong_indices = Vec::new();
    for (index, (function, _)) in calls.iter().enumerate() {
        if !comparison.are_equal(&function.returns, &expected[index], &actual[index]) {
            wrong_indices.push(index);
        }
    }

    let index = *wrong_indices.first()?;
    let (function, arguments) = calls[index];
    let headline = format!(
        "first wrong result at operation {}, {}({}): {}; {}",
        index + 1,
        function.name,
        Value::excerpt_of_all(arguments, MAX_INLINE_CHARS),
        expected_and_got(expected.get(index), actual.get(index)),
        how_many_differ(wrong_indices.len(), calls.len(), "result"),
    );
    let mut mismatch = show_items_around(headline, expected, actual, index);
    // Operations are numbered from 1, unlike the items of a list.
    if let Some(first_number) = &mut mismatch.numbered_from {
        *first_number += 1;
    }
    mismatch.hint = order_hint(
        comparison,
        &function.returns,
        &expected[index],
        &actual[index],
    );
    Some(mismatch)
}

/// Describes two values that are known to differ.
fn describe_values(
    comparison: ValueComparison,
    ty: &Type,
    expected: &Value,
    actual: &Value,
) -> Mismatch {
    if let (Value::List(expected), Value::List(actual)) = (expected, actual)
        && let Some(item_type) = ty.element()
    {
        if comparison.ignores_order_of(ty) {
            return describe_unpaired(&comparison.unpaired_items(item_type, expected, actual));
        }
        return describe_lists(ListPair {
            comparison: comparison.for_items(),
            item_type,
            expected,
            actual,
        });
    }
    if let (Value::Text(expected), Value::Text(actual)) = (expected, actual) {
        return describe_texts(expected, actual);
    }
    let headline = expected_and_got(Some(expected), Some(actual));
    show_whole_values(headline, expected, actual)
}

/// Describes two lists whose order does not matter, by the items that only one of them has.
fn describe_unpaired(UnpairedItems { missing, extra }: &UnpairedItems) -> Mismatch {
    let headline = format!(
        "ignoring order, {} missing and {} extra",
        count(missing.len(), "item"),
        extra.len()
    );
    let mut mismatch = show_items_around(headline, missing, extra, 0);
    mismatch.numbered_from = None;
    mismatch
}

fn describe_texts(expected: &str, actual: &str) -> Mismatch {
    let pairs = expected.chars().zip(actual.chars());
    let column = pairs.take_while(|(left, right)| left == right).count();
    let excerpt = |text| Excerpt {
        lines: vec![Value::text(clip_line(text, column)).to_string()],
        lines_after: 0,
    };
    Mismatch {
        headline: format!("first difference at character {column}, counting from 0"),
        expected: excerpt(expected),
        actual: excerpt(actual),
        ..Mismatch::default()
    }
}

/// Two lists whose order matters, and the rules for comparing their items.
#[derive(Clone, Copy)]
struct ListPair<'a> {
    comparison: ValueComparison,
    item_type: &'a Type,
    expected: &'a [Value],
    actual: &'a [Value],
}

impl ListPair<'_> {
    /// Returns whether the items at `index` differ, or at least one of the lists is too short.
    fn differs_at(self, index: usize) -> bool {
        match (self.expected.get(index), self.actual.get(index)) {
            (Some(expected), Some(actual)) => {
                !self.comparison.are_equal(self.item_type, expected, actual)
            }
            _ => true,
        }
    }

    fn first_difference(self) -> usize {
        let mut index = 0;
        while !self.differs_at(index) {
            index += 1;
        }
        index
    }

    /// Says how many positions differ, and gives the two lengths if they differ too.
    fn summary(self) -> String {
        let length = self.expected.len().max(self.actual.len());
        let differing = (0..length).filter(|&index| self.differs_at(index)).count();
        let mut summary = how_many_differ(differing, length, "position");
        if self.expected.len() != self.actual.len() {
            let expected = count(self.expected.len(), "item");
            summary += &format!("; expected {expected}, got {}", self.actual.len());
        }
        summary
    }
}

/// Follows the first difference down through nested lists, to a path such as `[2][0]`.
fn describe_lists(mut lists: ListPair) -> Mismatch {
    let summary = lists.summary();
    let mut path = String::new();
    // The excerpt shows one item on each line. So it uses the outermost level of nesting at which
    // the two differing items are short enough for a line. This holds that level's lists, and the
    // index of the difference in them.
    let mut level_to_show = None;
    loop {
        let index = lists.first_difference();
        path += &format!("[{index}]");
        let expected = lists.expected.get(index);
        let actual = lists.actual.get(index);
        let both_fit = expected.is_none_or(fits_on_a_line) && actual.is_none_or(fits_on_a_line);
        if both_fit && level_to_show.is_none() {
            level_to_show = Some((lists, index));
        }

        if let (Some(Value::List(expected)), Some(Value::List(actual))) = (expected, actual)
            && let Some(item_type) = lists.item_type.element()
        {
            lists.item_type = item_type;
            lists.expected = expected;
            lists.actual = actual;
            continue;
        }
        if let (Some(Value::Text(expected)), Some(Value::Text(actual))) = (expected, actual)
            && level_to_show.is_none()
        {
            let mut mismatch = describe_texts(expected, actual);
            mismatch.headline = format!("in {path}, {}; {summary}", mismatch.headline);
            return mismatch;
        }
        let difference = expected_and_got(expected, actual);
        let headline = format!("first difference at {path}: {difference}; {summary}");
        let (shown, index) = level_to_show.unwrap_or((lists, index));
        return show_items_around(headline, shown.expected, shown.actual, index);
    }
}

fn fits_on_a_line(value: &Value) -> bool {
    value.excerpt(MAX_LINE_CHARS).chars().count() <= MAX_LINE_CHARS
}

/// Returns a phrase such as "2 of 5 positions differ".
fn how_many_differ(differing: usize, total: usize, noun: &str) -> String {
    let verb = if differing == 1 { "differs" } else { "differ" };
    format!("{differing} of {} {verb}", count(total, noun))
}

/// Returns a phrase such as "expected 7, got 8". `None` stands for an item past the end of a list.
fn expected_and_got(expected: Option<&Value>, actual: Option<&Value>) -> String {
    let [expected, actual] = [expected, actual].map(|value| match value {
        Some(value) => value.excerpt(MAX_INLINE_CHARS),
        None => "nothing".to_owned(),
    });
    format!("expected {expected}, got {actual}")
}

/// Returns a mismatch that shows each answer as one value.
fn show_whole_values(headline: String, expected: &Value, actual: &Value) -> Mismatch {
    let excerpt = |value: &Value| Excerpt {
        lines: vec![value.excerpt(MAX_WHOLE_VALUE_CHARS)],
        lines_after: 0,
    };
    Mismatch {
        headline,
        expected: excerpt(expected),
        actual: excerpt(actual),
        ..Mismatch::default()
    }
}

/// Returns a mismatch that shows the items near `index`, each on a line of its own.
fn show_items_around(
    headline: String,
    expected: &[Value],
    actual: &[Value],
    index: usize,
) -> Mismatch {
    let start = index.saturating_sub(CONTEXT_LINES);
    Mismatch {
        headline,
        expected: excerpt_of_items(expected, start),
        actual: excerpt_of_items(actual, start),
        numbered_from: Some(start),
        ..Mismatch::default()
    }
}

fn excerpt_of_items(items: &[Value], start: usize) -> Excerpt {
    let shown = items.iter().skip(start).take(MAX_EXCERPT_LINES);
    Excerpt {
        lines: shown.map(|item| item.excerpt(MAX_LINE_CHARS)).collect(),
        lines_after: items.len().saturating_sub(start + MAX_EXCERPT_LINES),
    }
}

/// Cuts `text` to the length of a line, in such a way that the character at `column` is visible.
pub fn clip_line(text: &str, column: usize) -> String {
    if column < MAX_LINE_CHARS - CONTEXT_CHARS {
        return shorten(text, MAX_LINE_CHARS).to_string();
    }
    let rest = match text.char_indices().nth(column - CONTEXT_CHARS) {
        Some((offset, _)) => &text[offset..],
        None => "",
    };
    format!("…{}", shorten(rest, MAX_LINE_CHARS))
}
