//! Finds where two answers first differ, and keeps a window around that place.

use super::equality::Equality;
use crate::model::{Class, Excerpt, Mismatch, Order, Type, Value};
use crate::words::{count, shorten};

pub const LINES_BEFORE: usize = 2;
pub const LINES_SHOWN: usize = 10;
pub const LINE_CHARS: usize = 100;
const INLINE_CHARS: usize = 40;

pub fn of_type(ty: &Type, expected: &Value, actual: &Value) -> Mismatch {
    whole(format!("the answer is not of type `{ty}`"), expected, actual)
}

pub fn of_non_finite(answer: &Value) -> Mismatch {
    whole("no case can expect NaN or an infinity".to_owned(), answer, answer)
}

pub fn by_checker(objection: &str, expected: &Value, actual: &Value) -> Mismatch {
    let separator = if objection.is_empty() { "" } else { ": " };
    whole(format!("the checker rejects the answer{separator}{}", shorten(objection, 500)), expected, actual)
}

pub fn of_values(equality: Equality, ty: &Type, expected: &Value, actual: &Value) -> Option<Mismatch> {
    if equality.holds(ty, expected, actual) {
        return None;
    }
    let settings = [(Order::Unordered, "unordered"), (Order::UnorderedDeep, "unordered-deep")];
    let setting = settings.iter().find(|(order, _)| equality.with_order(*order).holds(ty, expected, actual));
    let hint = setting.map(|(_, name)| {
        format!("the answers differ only in order; if any order is right, set \"compare\": \"{name}\" in problem.json")
    });
    Some(Mismatch { hint, ..describe(equality, ty, expected, actual) })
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
        return Some(whole(
            "the answer does not have one result for each operation".to_owned(),
            expected,
            actual,
        ));
    }
    let calls = class.calls(input).zip(expected.items().iter().zip(actual.items())).enumerate();
    let mut wrong = calls.filter(|(_, ((function, _), (expected, actual)))| {
        !equality.holds(&function.returns, expected, actual)
    });
    let (index, ((function, arguments), (wanted, got))) = wrong.next()?;
    let arguments: Vec<_> = arguments.iter().map(|argument| argument.brief(INLINE_CHARS)).collect();
    let headline = format!(
        "first wrong at operation {}, {}({}): {}; {}",
        index + 1,
        function.name,
        arguments.join(", "),
        contrast(Some(wanted), Some(got)),
        share(wrong.count() + 1, expected.items().len(), "result"),
    );
    let hint = of_values(equality, &function.returns, wanted, got).and_then(|inner| inner.hint);
    let window = window(headline, expected.items(), actual.items(), index);
    Some(Mismatch { hint, numbered_from: window.numbered_from.map(|index| index + 1), ..window })
}

fn describe(equality: Equality, ty: &Type, expected: &Value, actual: &Value) -> Mismatch {
    match (expected, actual, ty.element()) {
        (Value::List(expected), Value::List(actual), Some(element)) if equality.ignores_order_of(ty) => {
            let (missing, extra) = equality.unpaired(element, expected, actual);
            let headline =
                format!("in any order, {} missing and {} extra", count(missing.len(), "item"), extra.len());
            Mismatch { numbered_from: None, ..window(headline, &missing, &extra, 0) }
        }
        (Value::List(expected), Value::List(actual), Some(element)) => {
            describe_lists(equality.inside(), element, expected, actual)
        }
        (Value::Text(expected), Value::Text(actual), _) => {
            let at = first_differing_char(expected, actual);
            let excerpt = |text: &str| Excerpt {
                lines: vec![Value::text(around(text, at)).to_string()],
                lines_after: 0,
            };
            let headline = format!("first difference at character {at}, counting from 0");
            Mismatch { headline, expected: excerpt(expected), actual: excerpt(actual), ..Mismatch::default() }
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
    let differs = |element, expected: &[Value], actual: &[Value], index: usize| match (
        expected.get(index),
        actual.get(index),
    ) {
        (Some(expected), Some(actual)) => !equality.holds(element, expected, actual),
        _ => true,
    };
    let longer = expected.len().max(actual.len());
    let differing = (0..longer).filter(|&index| differs(element, expected, actual, index)).count();
    let mut summary = share(differing, longer, "position");
    if expected.len() != actual.len() {
        summary += &format!("; expected {}, got {}", count(expected.len(), "item"), actual.len());
    }
    // The window stays at the outermost level whose lines are short enough to show the difference.
    let (mut place, mut shown) = (String::new(), None);
    loop {
        let index = (0..).find(|&index| differs(element, expected, actual, index)).unwrap_or(0);
        place += &format!("[{index}]");
        let (wanted, got) = (expected.get(index), actual.get(index));
        if [wanted, got].iter().flatten().all(|value| value.brief(LINE_CHARS).chars().count() <= LINE_CHARS) {
            shown.get_or_insert((expected, actual, index));
        }
        match (wanted, got, element.element()) {
            (Some(Value::List(wanted)), Some(Value::List(got)), Some(inner)) => {
                (expected, actual, element) = (wanted, got, inner)
            }
            (Some(wanted @ Value::Text(_)), Some(got @ Value::Text(_)), _) if shown.is_none() => {
                let inner = describe(equality, element, wanted, got);
                return Mismatch { headline: format!("in {place}, {}; {summary}", inner.headline), ..inner };
            }
            _ => {
                let (expected, actual, index) = shown.unwrap_or((expected, actual, index));
                return window(
                    format!("first difference at {place}: {}; {summary}", contrast(wanted, got)),
                    expected,
                    actual,
                    index,
                );
            }
        }
    }
}

fn share(differing: usize, total: usize, noun: &str) -> String {
    format!("{differing} of {} differ{}", count(total, noun), if differing == 1 { "s" } else { "" })
}

fn contrast(expected: Option<&Value>, actual: Option<&Value>) -> String {
    let show =
        |value: Option<&Value>| value.map_or_else(|| "nothing".to_owned(), |value| value.brief(INLINE_CHARS));
    format!("expected {}, got {}", show(expected), show(actual))
}

fn whole(headline: String, expected: &Value, actual: &Value) -> Mismatch {
    let excerpt = |value: &Value| Excerpt { lines: vec![value.brief(3 * LINE_CHARS)], lines_after: 0 };
    Mismatch { headline, expected: excerpt(expected), actual: excerpt(actual), ..Mismatch::default() }
}

fn window(headline: String, expected: &[Value], actual: &[Value], index: usize) -> Mismatch {
    let start = index.saturating_sub(LINES_BEFORE);
    let excerpt = |items: &[Value]| Excerpt {
        lines: items.iter().skip(start).take(LINES_SHOWN).map(|item| item.brief(LINE_CHARS)).collect(),
        lines_after: items.len().saturating_sub(start + LINES_SHOWN),
    };
    Mismatch {
        headline,
        expected: excerpt(expected),
        actual: excerpt(actual),
        numbered_from: Some(start),
        hint: None,
    }
}

pub fn first_differing_char(left: &str, right: &str) -> usize {
    left.chars().zip(right.chars()).take_while(|(a, b)| a == b).count()
}

/// A line's worth of the text that has the character `at` in view.
pub fn around(text: &str, at: usize) -> String {
    let start = if at < LINE_CHARS - 20 { 0 } else { at - 20 };
    let rest = text.char_indices().nth(start).map_or("", |(offset, _)| &text[offset..]);
    format!("{}{}", if start > 0 { "…" } else { "" }, shorten(rest, LINE_CHARS))
}
