//! Turns JSON into values by their declared types.

use std::fmt::Display;

use super::{Node, Parsed};
use crate::model::{END_OF_LEVEL, Graph, NodeType, Notation, Type, Value};
use crate::words::shorten;

/// `name` is what an error calls the value.
pub fn decode(node: Node, ty: &Type, name: &str) -> Parsed<Value> {
    decode_at(
        node,
        ty,
        Place {
            name: &name,
            depth: 0,
        },
    )
}

/// Names a value without building a string until an error needs one.
#[derive(Clone, Copy)]
struct Place<'p> {
    name: &'p dyn Display,
    depth: usize,
}

impl Place<'_> {
    fn quoted(self) -> String {
        format!("`{}`", shorten(&self.name.to_string(), 60))
    }
}

fn decode_at(node: Node, ty: &Type, place: Place) -> Parsed<Value> {
    let unwanted = |wanted: &str| node.unwanted(&place.quoted(), wanted);
    match ty {
        Type::Nested if node.is_list() => list_of(node, ty, place),
        Type::Integer | Type::Long | Type::Nested => {
            let (low, high) = ty.range();
            match whole_number(node) {
                Some(number) if (low.into()..=high.into()).contains(&number) => {
                    Ok(Value::Int(number as i64))
                }
                Some(number) => {
                    let wider = if i64::try_from(number).is_ok() {
                        ", or declare it `long`"
                    } else {
                        ""
                    };
                    Err(unwanted(&format!(
                        "fit the range of `{ty}`, {low} to {high}{wider}"
                    )))
                }
                None => Err(unwanted("an integer")),
            }
        }
        Type::Double => match node.text().parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Value::Float(number)),
            _ => Err(unwanted("a number in the range of `double`")),
        },
        Type::Boolean => node
            .text()
            .parse()
            .map(Value::Bool)
            .map_err(|_| unwanted("true or false")),
        Type::String => node
            .string("")
            .or_else(|_| node.string(&place.quoted()))
            .map(Value::text),
        Type::Character => match node.string("") {
            Ok(text) if text.chars().count() == 1 => Ok(Value::text(text)),
            _ => Err(unwanted("a string of one character")),
        },
        Type::Void if node.is_null() => Ok(Value::Null),
        Type::Void => Err(unwanted("null, as that call returns nothing")),
        Type::Node(_) if node.is_null() => Ok(Value::List(Vec::new())),
        Type::Tuple(_) if !node.is_list() => {
            Err(unwanted("a list with one result for each operation"))
        }
        _ if !node.is_list() => Err(unwanted(&format!("a list, as its type is `{ty}`"))),
        Type::Node(node_type) => {
            let mut slots = list(node, place, |_, item, at| slot(item, node_type, at))?;
            while slots.pop_if(|slot| *slot == Value::Null).is_some() {}
            Graph::read(node_type, &slots)
                .map_err(|fault| node.error(format!("{} {fault}", place.quoted())))?;
            Ok(Value::List(slots))
        }
        Type::List(element) => list_of(node, element, place),
        Type::Tuple(parts) if node.items("")?.len() != parts.len() => Err(unwanted(&format!(
            "a list of {}, one for each operation",
            parts.len()
        ))),
        Type::Tuple(parts) => list(node, place, |index, item, at| {
            decode_at(item, &parts[index], at)
        })
        .map(Value::List),
    }
}

/// An item of a node type's notation. Older statements write a missing child as `#` too.
fn slot(item: Node, ty: &NodeType, place: Place) -> Parsed<Value> {
    let is_mark = item.is_string() && item.string("")? == END_OF_LEVEL;
    match ty.notation {
        Notation::Levels if is_mark => Ok(Value::text(END_OF_LEVEL)),
        _ if (is_mark || item.is_null()) && !ty.is_chain() => Ok(Value::Null),
        _ if item.is_list() && !ty.is_flat() => {
            list(item, place, |_, part, at| slot(part, ty, at)).map(Value::List)
        }
        _ => decode_at(item, &Type::Integer, place),
    }
}

fn list_of(node: Node, element: &Type, place: Place) -> Parsed<Value> {
    let items = match plain_integers(node, element) {
        Some(numbers) => numbers,
        None => list(node, place, |_, item, at| decode_at(item, element, at))?,
    };
    Ok(Value::List(items))
}

fn list(
    node: Node,
    place: Place,
    decode_item: impl Fn(usize, Node, Place) -> Parsed<Value>,
) -> Parsed<Vec<Value>> {
    let depth = place.depth + 1;
    if depth > Type::MAX_NESTING {
        let limit = Type::MAX_NESTING;
        return Err(node.error(format!(
            "{} nests more than {limit} deep; flatten it",
            place.quoted()
        )));
    }
    let decode = |(index, item)| {
        let name = format_args!("{}[{index}]", place.name);
        decode_item(index, item, Place { name: &name, depth })
    };
    node.children().enumerate().map(decode).collect()
}

/// The commonest large value, in one pass. Nothing if the list holds anything else, such as `3.0`.
fn plain_integers(list: Node, element: &Type) -> Option<Vec<Value>> {
    let (low, high) = matches!(element, Type::Integer | Type::Long).then(|| element.range())?;
    let mut numbers = Vec::new();
    let (mut sign, mut number) = (1, None::<i64>);
    for &byte in &list.text().as_bytes()[1..] {
        match byte {
            b'0'..=b'9' => {
                number = Some(
                    number
                        .unwrap_or(0)
                        .checked_mul(10)?
                        .checked_add(i64::from(byte - b'0'))?,
                )
            }
            b'-' => sign = -1,
            b',' | b']' => {
                let finished = std::mem::replace(&mut sign, 1) * number.take()?;
                numbers.push(
                    (low..=high)
                        .contains(&finished)
                        .then_some(Value::Int(finished))?,
                );
            }
            _ if byte.is_ascii_whitespace() => {}
            _ => return None,
        }
    }
    Some(numbers)
}

/// The exact value of `3`, `3.0` or `3e9`, saturated. Going through a float would round.
fn whole_number(node: Node) -> Option<i128> {
    let text = node.text();
    if let Ok(number) = text.parse::<i64>() {
        return Some(number.into());
    }
    if !node.is_number() {
        return None;
    }
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Some(0);
    }
    let huge = if exponent.starts_with('-') {
        i32::MIN
    } else {
        i32::MAX
    };
    let zeros =
        i64::from(exponent.parse().unwrap_or(huge)) + whole.len() as i64 - significant.len() as i64;
    let scale = 10_i128.saturating_pow(u32::try_from(zeros.min(50)).ok()?);
    Some(
        sign * significant
            .parse()
            .unwrap_or(i128::MAX)
            .saturating_mul(scale),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, ty: &str) -> Result<String, String> {
        let value = decode(Node::parse(text).unwrap(), &Type::parse(ty).unwrap(), "x");
        value
            .map(|value| value.to_string())
            .map_err(|fault| fault.message)
    }

    #[test]
    fn whole_numbers_are_exact_in_any_spelling() {
        let text = "[3.0, -0.0, 1e18, 9007199254740993.0, 1200e-2, 0.05E2, -9223372036854775808.0, 0e999999999999]";
        let exact = "[3,0,1000000000000000000,9007199254740993,12,5,-9223372036854775808,0]";
        assert_eq!(read(text, "long[]").unwrap(), exact);
    }

    #[test]
    fn plain_lists_read_as_any_other_does() {
        assert_eq!(
            read("[ -0,12 ,\n-2147483648]", "integer[]").unwrap(),
            "[0,12,-2147483648]"
        );
        assert_eq!(
            read("[-9223372036854775808]", "long[]").unwrap(),
            "[-9223372036854775808]"
        );
        assert_eq!(read("[ ]", "long[]").unwrap(), "[]");
        for text in [
            "[1,[2]]",
            "[1,\"2\"]",
            "[2147483648]",
            "[1e-1]",
            "[99999999999999999999]",
        ] {
            assert!(read(text, "integer[]").is_err(), "{text}");
        }
    }

    #[test]
    fn near_misses_are_not_integers() {
        for text in [
            "3.5",
            "3.0000000000000000000001",
            "1e-999999999999",
            "\"3\"",
            "true",
            "null",
        ] {
            assert!(
                read(text, "long")
                    .unwrap_err()
                    .ends_with("make it an integer"),
                "{text}"
            );
        }
        for text in [
            "9223372036854775808",
            "-9223372036854775809",
            "1e999999999999",
            "1e40",
        ] {
            assert!(read(text, "long").unwrap_err().contains("range"), "{text}");
        }
        assert!(
            read("[[1],[2147483648]]", "integer[][]")
                .unwrap_err()
                .starts_with("`x[1][0]`")
        );
        assert!(read("1e999", "double").is_err());
    }

    #[test]
    fn trees_lose_trailing_nulls_and_refuse_orphans() {
        assert_eq!(
            read("[1,null,2,null,null,null]", "TreeNode").unwrap(),
            "[1,null,2]"
        );
        assert_eq!(read("[null]", "TreeNode").unwrap(), "[]");
        assert!(
            read("[1,null,null,4]", "TreeNode")
                .unwrap_err()
                .contains("no parent")
        );
        assert!(
            read("[null,1]", "TreeNode")
                .unwrap_err()
                .contains("no parent")
        );
    }

    #[test]
    fn nesting_has_a_limit() {
        let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
        assert!(read(&nested(200), "NestedInteger").is_ok());
        assert!(
            read(&nested(201), "NestedInteger")
                .unwrap_err()
                .contains("more than 200 deep")
        );
    }
}
