//! Finds where two answers first differ, and keeps a window around that place.

use crate::model::{Class, Equality, Excerpt, Graph, Mismatch, Order, Tolerance, Type, Value};
use crate::words::{count, shorten};

pub const LINES_BEFORE: usize = 2;
pub const LINES_SHOWN: usize = 10;
pub const LINE_CHARS: usize = 100;
const INLINE_CHARS: usize = 40;

pub fn of_type(ty: &Type, expected: &Value, actual: &Value) -> Mismatch {
    let headline = match (ty, actual) {
        (Type::Node(_), Value::Foreign(description)) => format!("the answer is {description}"),
        _ => format!("the answer is not of type `{ty}`"),
    };
    whole(headline, expected, actual)
}

pub fn of_non_finite(answer: &Value) -> Mismatch {
    whole(
        "no case can expect NaN or an infinity".to_owned(),
        answer,
        answer,
    )
}

pub fn by_checker(objection: &str, expected: &Value, actual: &Value) -> Mismatch {
    let separator = if objection.is_empty() { "" } else { ": " };
    whole(
        format!(
            "the checker rejects the answer{separator}{}",
            shorten(objection, 500)
        ),
        expected,
        actual,
    )
}

pub fn of_values(
    equality: Equality,
    ty: &Type,
    expected: &Value,
    actual: &Value,
) -> Option<Mismatch> {
    if equality.holds(ty, expected, actual) {
        return None;
    }
    let hint = order_hint(equality, ty, expected, actual);
    let (expected, actual) = (&*ty.canonical(expected), &*ty.canonical(actual));
    let trees = [expected, actual].map(|value| Graph::of_small_tree(ty, value));
    let mut mismatch = Mismatch {
        hint,
        trees,
        ..describe(equality, ty, expected, actual)
    };
    // Statements print answers with five decimals, even where they ask for more.
    if (Equality {
        tolerance: Tolerance::FOR_DOUBLES,
        ..equality
    })
    .holds(ty, expected, actual)
    {
        mismatch.headline += &format!(
            "; that is just over the `tolerance` of {:e} in problem.json, so if the expected answer is rounded, \
             give it more digits",
            equality.tolerance.absolute
        );
    }
    Some(mismatch)
}

/// The remedy for two answers that differ only in order.
fn order_hint(equality: Equality, ty: &Type, expected: &Value, actual: &Value) -> Option<String> {
    let hint = if equality
        .with_order(Order::Unordered)
        .holds(ty, expected, actual)
    {
        "the answers differ only in order; if any order is right, set \"compare\": \"unordered\" in problem.json"
    } else if equality
        .with_order(Order::UnorderedDeep)
        .holds(ty, expected, actual)
    {
        "the answers differ only in order, including the order inside the inner lists; if any order is right at \
         every level, set \"compare\": \"unordered-deep\" in problem.json, and if only some are, add a checker"
    } else {
        return None;
    };
    Some(hint.to_owned())
}

/// The order of operations always counts; the comparison applies within each result.
pub fn of_operations(
    equality: Equality,
    class: &Class,
    input: &[Value],
    expected: &Value,
    actual: &Value,
) -> Option<Mismatch> {
    if expected.items().len() != actual.items().len() {
        let headline = "the answer does not have one result for each operation";
        return Some(whole(headline.to_owned(), expected, actual));
    }
    let (calls, wanted, got): (Vec<_>, _, _) = (
        class.calls(input).collect(),
        expected.items(),
        actual.items(),
    );
    let is_wrong =
        |&index: &usize| !equality.holds(&calls[index].0.returns, &wanted[index], &got[index]);
    let mut wrong = (0..calls.len()).filter(is_wrong);
    let index = wrong.next()?;
    let ((function, arguments), wanted, got) = (calls[index], &wanted[index], &got[index]);
    let call = format!(
        "operation {}, {}({})",
        index + 1,
        function.name,
        Value::brief_all(arguments, INLINE_CHARS)
    );
    let share = share(wrong.count() + 1, calls.len(), "result");
    let headline = format!(
        "first wrong at {call}: {}; {share}",
        contrast(Some(wanted), Some(got))
    );
    let hint = of_values(equality, &function.returns, wanted, got).and_then(|inner| inner.hint);
    let window = window(headline, expected.items(), actual.items(), index);
    Some(Mismatch {
        hint,
        numbered_from: window.numbered_from.map(|index| index + 1),
        ..window
    })
}

fn describe(equality: Equality, ty: &Type, expected: &Value, actual: &Value) -> Mismatch {
    match (expected, actual, ty.element()) {
        (Value::List(expected), Value::List(actual), Some(element))
            if equality.ignores_order_of(ty) =>
        {
            let (missing, extra) = equality.unpaired(element, expected, actual);
            let headline = format!(
                "in any order, {} missing and {} extra",
                count(missing.len(), "item"),
                extra.len()
            );
            Mismatch {
                numbered_from: None,
                ..window(headline, &missing, &extra, 0)
            }
        }
        (Value::List(expected), Value::List(actual), Some(element)) => {
            describe_lists(equality.inside(), element, expected, actual)
        }
        (Value::Text(expected), Value::Text(actual), _) => {
            let at = expected
                .chars()
                .zip(actual.chars())
                .take_while(|(a, b)| a == b)
                .count();
            let shown = |text| vec![Value::text(around(text, at)).to_string()];
            let excerpt = |text| Excerpt {
                lines: shown(text),
                lines_after: 0,
            };
            let headline = format!("first difference at character {at}, counting from 0");
            Mismatch {
                headline,
                expected: excerpt(expected),
                actual: excerpt(actual),
                ..Mismatch::default()
            }
        }
        _ => whole(contrast(Some(expected), Some(actual)), expected, actual),
    }
}

fn describe_lists<'a>(
    equality: Equality,
    mut element: &'a Type,
    mut expected: &'a [Value],
    mut actual: &'a [Value],
) -> Mismatch {
    let differs = |element, expected: &[Value], actual: &[Value], index: usize| {
        let pair = expected.get(index).zip(actual.get(index));
        pair.is_none_or(|(expected, actual)| !equality.holds(element, expected, actual))
    };
    let longer = expected.len().max(actual.len());
    let differing = (0..longer)
        .filter(|&index| differs(element, expected, actual, index))
        .count();
    let mut summary = share(differing, longer, "position");
    if expected.len() != actual.len() {
        summary += &format!(
            "; expected {}, got {}",
            count(expected.len(), "item"),
            actual.len()
        );
    }
    // The window stays at the outermost level whose lines are short enough to show the difference.
    let (mut place, mut shown) = (String::new(), None);
    loop {
        let index = (0..)
            .find(|&index| differs(element, expected, actual, index))
            .unwrap_or(0);
        place += &format!("[{index}]");
        let (wanted, got) = (expected.get(index), actual.get(index));
        if [wanted, got]
            .iter()
            .flatten()
            .all(|value| value.brief(LINE_CHARS).chars().count() <= LINE_CHARS)
        {
            shown.get_or_insert((expected, actual, index));
        }
        match (wanted, got, element.element()) {
            (Some(Value::List(wanted)), Some(Value::List(got)), Some(inner)) => {
                (expected, actual, element) = (wanted, got, inner)
            }
            (Some(wanted @ Value::Text(_)), Some(got @ Value::Text(_)), _) if shown.is_none() => {
                let inner = describe(equality, element, wanted, got);
                return Mismatch {
                    headline: format!("in {place}, {}; {summary}", inner.headline),
                    ..inner
                };
            }
            _ => {
                let (expected, actual, index) = shown.unwrap_or((expected, actual, index));
                let headline = format!(
                    "first difference at {place}: {}; {summary}",
                    contrast(wanted, got)
                );
                return window(headline, expected, actual, index);
            }
        }
    }
}

fn share(differing: usize, total: usize, noun: &str) -> String {
    format!(
        "{differing} of {} differ{}",
        count(total, noun),
        if differing == 1 { "s" } else { "" }
    )
}

fn contrast(expected: Option<&Value>, actual: Option<&Value>) -> String {
    let show = |value: Option<&Value>| {
        value.map_or_else(|| "nothing".to_owned(), |value| value.brief(INLINE_CHARS))
    };
    format!("expected {}, got {}", show(expected), show(actual))
}

fn whole(headline: String, expected: &Value, actual: &Value) -> Mismatch {
    let excerpt = |value: &Value| Excerpt {
        lines: vec![value.brief(3 * LINE_CHARS)],
        lines_after: 0,
    };
    Mismatch {
        headline,
        expected: excerpt(expected),
        actual: excerpt(actual),
        ..Mismatch::default()
    }
}

fn window(headline: String, expected: &[Value], actual: &[Value], index: usize) -> Mismatch {
    let start = index.saturating_sub(LINES_BEFORE);
    let excerpt = |items: &[Value]| Excerpt {
        lines: items
            .iter()
            .skip(start)
            .take(LINES_SHOWN)
            .map(|item| item.brief(LINE_CHARS))
            .collect(),
        lines_after: items.len().saturating_sub(start + LINES_SHOWN),
    };
    let (expected, actual) = (excerpt(expected), excerpt(actual));
    Mismatch {
        headline,
        expected,
        actual,
        numbered_from: Some(start),
        ..Mismatch::default()
    }
}

/// A line's worth of the text that has the character `at` in view.
pub fn around(text: &str, at: usize) -> String {
    let start = if at < LINE_CHARS - 20 { 0 } else { at - 20 };
    let rest = text
        .char_indices()
        .nth(start)
        .map_or("", |(offset, _)| &text[offset..]);
    format!(
        "{}{}",
        if start > 0 { "…" } else { "" },
        shorten(rest, LINE_CHARS)
    )
}
