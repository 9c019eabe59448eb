//! Converts JSON into values of the types that a problem declares, such as `integer[]` or `TreeNode`.
//!
//! An error shows the exact element that is wrong, as in "`grid[1][0]` is 2.5; make it an
//! integer".
//!
//! "Node" has two meanings here. A `JsonNode`, usually called `node`, is the text of one JSON value.
//! `Type::Node` and `NodeType` stand for a tree, a linked list or a graph.

use std::fmt::Display;

use super::node::{JsonError, JsonNode, JsonResult, MAX_NAME_CHARS};
use crate::model::{END_OF_LEVEL, Graph, NodeType, Notation, Type, Value};
use crate::words::{count, shorten};

/// Ten to this power is far outside the range of `i128`, so any larger exponent is treated as this one.
const MAX_EXPONENT: i64 = 50;

/// Converts a JSON value into a value of type `ty`. `name` is what an error calls the value.
pub fn decode(node: JsonNode, ty: &Type, name: &str) -> JsonResult<Value> {
    let path = ValuePath {
        name: &name,
        depth: 0,
    };
    decode_value(node, ty, path)
}

/// Says which part of the outermost value is being decoded.
#[derive(Clone, Copy)]
struct ValuePath<'a> {
    /// A name such as `grid[1][0]`. It becomes a string only if an error needs it, which keeps large lists fast.
    name: &'a dyn Display,
    /// The number of lists around the value.
    depth: usize,
}

impl ValuePath<'_> {
    fn quoted(self) -> String {
        format!("`{}`", shorten(&self.name.to_string(), MAX_NAME_CHARS))
    }

    /// Returns an error about the node at this path. `requirement` completes "make it ...".
    fn error(self, node: JsonNode, requirement: &str) -> JsonError {
        node.invalid_value(&self.quoted(), requirement)
    }
}

fn decode_value(node: JsonNode, ty: &Type, path: ValuePath) -> JsonResult<Value> {
    match ty {
        Type::NestedInteger if node.is_list() => decode_list(node, ty, path),
        Type::Integer | Type::Long | Type::NestedInteger => decode_integer(node, ty, path),
        Type::Double => match node.text().parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Value::Float(number)),
            _ => Err(path.error(node, "a number in the range of `double`")),
        },
        Type::Boolean => match node.text().parse() {
            Ok(boolean) => Ok(Value::Bool(boolean)),
            Err(_) => Err(path.error(node, "true or false")),
        },
        // The argument of `string` is the value's name for an error message. Building that name is
        // slow, so the first call passes an empty one. After a failure, the call is repeated with
        // the real name, only to get the message.
        Type::String => match node.string("") {
            Ok(text) => Ok(Value::text(text)),
            Err(_) => node.string(&path.quoted()).map(Value::text),
        },
        Type::Character => match node.string("") {
            Ok(text) if text.chars().count() == 1 => Ok(Value::text(text)),
            _ => Err(path.error(node, "a string of one character")),
        },
        Type::Void if node.is_null() => Ok(Value::Null),
        Type::Void => Err(path.error(node, "null, because that call returns nothing")),
        Type::Tuple(types) => decode_tuple(node, types, path),
        // `null` is an empty tree, linked list or graph.
        Type::Node(_) if node.is_null() => Ok(Value::List(Vec::new())),
        Type::Node(_) | Type::List(_) if !node.is_list() => {
            Err(path.error(node, &format!("a list, because its type is `{ty}`")))
        }
        Type::Node(node_type) => decode_graph(node, node_type, path),
        Type::List(element_type) => decode_list(node, element_type, path),
    }
}

fn decode_integer(node: JsonNode, ty: &Type, path: ValuePath) -> JsonResult<Value> {
    let Some(number) = parse_whole_number(node) else {
        return Err(path.error(node, "an integer"));
    };
    let (min, max) = ty.range();
    if (min.into()..=max.into()).contains(&number) {
        return Ok(Value::Int(number as i64));
    }
    let mut requirement = format!("fit the range of `{ty}`, {min} to {max}");
    if i64::try_from(number).is_ok() {
        requirement += ", or declare it `long`";
    }
    Err(path.error(node, &requirement))
}

/// Decodes the answer of a class problem, which has one result for each operation.
fn decode_tuple(node: JsonNode, types: &[Type], path: ValuePath) -> JsonResult<Value> {
    if !node.is_list() {
        return Err(path.error(node, "a list with one result for each operation"));
    }
    if node.children().count() != types.len() {
        let requirement = format!(
            "a list of {}, one for each operation",
            count(types.len(), "result")
        );
        return Err(path.error(node, &requirement));
    }
    let results = decode_items(node, path, |index, item, item_path| {
        decode_value(item, &types[index], item_path)
    })?;
    Ok(Value::List(results))
}

/// Decodes a tree, a linked list or another structure of nodes, which is written as a list such as `[1,null,2]`.
/// The result is that list without its trailing nulls.
fn decode_graph(node: JsonNode, ty: &'static NodeType, path: ValuePath) -> JsonResult<Value> {
    let mut items = decode_items(node, path, |_, item, item_path| {
        decode_graph_item(item, ty, item_path)
    })?;
    while items.last() == Some(&Value::Null) {
        items.pop();
    }
    // The graph is built only to check that the list describes a valid structure.
    if let Err(reason) = Graph::from_slots(ty, &items) {
        return Err(node.error(format!("{} {reason}", path.quoted())));
    }
    Ok(Value::List(items))
}

fn decode_graph_item(item: JsonNode, ty: &NodeType, path: ValuePath) -> JsonResult<Value> {
    let is_hash_sign = item.is_string() && item.string("")? == END_OF_LEVEL;
    // In the notation for trees with `next` pointers, `#` ends each level, as in `[1,"#",2,3,"#"]`.
    if is_hash_sign && ty.notation == Notation::Levels {
        return Ok(Value::text(END_OF_LEVEL));
    }
    // Older statements write a missing child as `#`. A linked list has no missing children.
    if (is_hash_sign || item.is_null()) && !ty.is_plain_linked_list() {
        return Ok(Value::Null);
    }
    // Some types write each node as a list, such as the neighbours of a node in a graph.
    if item.is_list() && !ty.is_flat() {
        let parts = decode_items(item, path, |_, part, part_path| {
            decode_graph_item(part, ty, part_path)
        })?;
        return Ok(Value::List(parts));
    }
    decode_value(item, &Type::Integer, path)
}

fn decode_list(node: JsonNode, element_type: &Type, path: ValuePath) -> JsonResult<Value> {
    if let Some(numbers) = parse_plain_integers(node, element_type) {
        return Ok(Value::List(numbers));
    }
    let items = decode_items(node, path, |_, item, item_path| {
        decode_value(item, element_type, item_path)
    })?;
    Ok(Value::List(items))
}

/// Calls `decode_item` with the index, the JSON and the path of each item of a list.
fn decode_items(
    list: JsonNode,
    path: ValuePath,
    decode_item: impl Fn(usize, JsonNode, ValuePath) -> JsonResult<Value>,
) -> JsonResult<Vec<Value>> {
    let depth = path.depth + 1;
    if depth > Type::MAX_NESTING {
        return Err(list.error(format!(
            "{} is nested more than {} deep; use fewer levels of lists",
            path.quoted(),
            Type::MAX_NESTING
        )));
    }
    let mut values = Vec::new();
    for (index, item) in list.children().enumerate() {
        let name = format_args!("{}[{index}]", path.name);
        values.push(decode_item(index, item, ValuePath { name: &name, depth })?);
    }
    Ok(values)
}

/// Parses a list of integers in one pass. This is a fast path for the most common kind of large value.
///
/// Returns `None` if the list holds anything unusual, such as `3.0` or a number out of range. The caller then
/// decodes the list item by item.
fn parse_plain_integers(list: JsonNode, element_type: &Type) -> Option<Vec<Value>> {
    if !matches!(element_type, Type::Integer | Type::Long) {
        return None;
    }
    let (min, max) = element_type.range();
    let mut numbers = Vec::new();
    let mut sign = 1;
    // This is `None` until the current number has a digit.
    let mut magnitude: Option<i64> = None;
    let after_opening_bracket = &list.text().as_bytes()[1..];
    for &byte in after_opening_bracket {
        match byte {
            b'0'..=b'9' => {
                let digit = i64::from(byte - b'0');
                magnitude = Some(magnitude.unwrap_or(0).checked_mul(10)?.checked_add(digit)?);
            }
            b'-' => sign = -1,
            b',' | b']' => {
                let number = sign * magnitude?;
                if !(min..=max).contains(&number) {
                    return None;
                }
                numbers.push(Value::Int(number));
                sign = 1;
                magnitude = None;
            }
            _ if byte.is_ascii_whitespace() => {}
            _ => return None,
        }
    }
    Some(numbers)
}

/// Returns the exact value of a whole number in any spelling, such as `3`, `3.0` or `3e9`. Returns `None` for a
/// fraction, or for a value that is not a number. A number that is too large for `i128` becomes `±i128::MAX`.
///
/// The digits are never converted to a float, because a float would round them.
fn parse_whole_number(node: JsonNode) -> Option<i128> {
    let text = node.text();
    if let Ok(number) = text.parse::<i64>() {
        return Some(number.into());
    }
    if !node.is_number() {
        return None;
    }
    let (sign, unsigned) = match text.strip_prefix('-') {
        Some(unsigned) => (-1, unsigned),
        None => (1, text),
    };
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole_part, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all_digits = format!("{whole_part}{fraction}");
    let significant_digits = all_digits.trim_end_matches('0');
    if significant_digits.is_empty() {
        return Some(0);
    }
    // The syntax is valid, so parsing fails only if the exponent does not fit in an `i32`.
    let exponent = match exponent.parse() {
        Ok(exponent) => exponent,
        Err(_) if exponent.starts_with('-') => i32::MIN,
        Err(_) => i32::MAX,
    };

    // The number is its significant digits followed by this many zeros: 1.50e3 is 15 followed by two zeros.
    let zeros = i64::from(exponent) + whole_part.len() as i64 - significant_digits.len() as i64;
    if zeros < 0 {
        return None;
    }
    let scale = 10_i128.saturating_pow(zeros.min(MAX_EXPONENT) as u32);
    let significand = significant_digits.parse().unwrap_or(i128::MAX);
    Some(sign * significand.saturating_mul(scale))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, ty: &str) -> Result<String, String> {
        let value = decode(
            JsonNode::parse(text).unwrap(),
            &Type::parse(ty).unwrap(),
            "x",
        );
        value
            .map(|value| value.to_string())
            .map_err(|error| error.message)
    }

    #[test]
    fn whole_numbers_are_exact_in_any_spelling() {
        let text = "[3.0, -0.0, 1e18, 9007199254740993.0, 1200e-2, 0.05E2, -9223372036854775808.0, 0e999999999999]";
        let exact = "[3,0,1000000000000000000,9007199254740993,12,5,-9223372036854775808,0]";
        assert_eq!(read(text, "long[]").unwrap(), exact);
    }

    #[test]
    fn the_fast_path_for_integer_lists_gives_the_same_results() {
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
    fn fractions_and_numbers_out_of_range_are_errors() {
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
    fn a_tree_drops_trailing_nulls_and_every_node_needs_a_parent() {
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
