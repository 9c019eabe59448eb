//! Reads the second half of an output such as `2, nums = [1,2,_]`.
//!
//! Such an output belongs to a function that changes a list in place and returns its new length.
//! The list shows the argument after the call, with `_` for each element that no longer matters.

use super::argument;
use super::cursor::{Cursor, TextResult};
use super::literal::{self, COMMAS, json_list};
use crate::json::JsonNode;
use crate::model::{Function, Type};
use crate::words::{position_of_name, same_identifier};

pub struct ChangedList {
    name: Option<String>,
    /// The elements up to the returned length, as a JSON list.
    pub json: String,
    /// Whether only `_` follows those elements, which shows that the returned number is a length.
    ends_at_length: bool,
}

impl ChangedList {
    /// Reads the list that follows the returned `length`. Returns `None` if no list follows.
    pub fn read(cursor: &mut Cursor, length: usize) -> TextResult<Option<Self>> {
        let mut ahead = *cursor;
        ahead.skip_blanks();
        let has_comma = ahead.eat_any(COMMAS);
        ahead.skip_space();
        let has_bracket = ahead.eat_any("(（");
        let name = argument::read_name(&mut ahead);
        if ahead.peek() != Some('[') {
            return Ok(None);
        }
        let start = ahead;
        // Without a comma, a list may be the start of an explanation, unless it has a `_`.
        if !has_comma && !has_placeholders(start) {
            return Ok(None);
        }
        let list = literal::read_with_placeholders(&mut ahead);
        if has_bracket {
            ahead.eat_any(")）");
        }
        *cursor = ahead;

        let list = list?;
        // The argument of `items` names the list in an error message. It is empty, as the error is
        // dropped.
        let elements = JsonNode::parse(&list)
            .and_then(|list| list.items(""))
            .unwrap_or_default();
        // Each `_` was read as a null.
        let kept: Vec<String> = elements
            .iter()
            .take(length)
            .take_while(|element| !element.is_null())
            .map(|element| element.text().to_owned())
            .collect();
        if kept.len() < length {
            return Err(start.error(format!(
                "the output gives a length of {length}, but its list has fewer elements; add the \
                 missing elements"
            )));
        }
        Ok(Some(Self {
            name,
            json: json_list(&kept),
            ends_at_length: elements[length..].iter().all(|element| element.is_null()),
        }))
    }

    /// Returns the index of the parameter that this list shows. Returns `None` if that parameter
    /// cannot be the function's answer, or if the problem is already set up as an in-place one.
    /// `input_names` are the names that the example's input gives the parameters.
    pub fn param_index(
        &self,
        function: &Function,
        input_names: &[Option<String>],
    ) -> Option<usize> {
        let returns_number = matches!(function.returns, Type::Integer | Type::Long);
        let is_already_in_place = function.in_place.is_some();
        if is_already_in_place || !returns_number || !self.ends_at_length {
            return None;
        }
        let name = self.name.as_ref()?;
        let in_example = input_names
            .iter()
            .position(|other| matches!(other, Some(other) if same_identifier(other, name)));
        let index = in_example.or(position_of_name(name, &function.param_names()))?;
        match function.params[index].ty {
            Type::List(_) => Some(index),
            _ => None,
        }
    }
}

/// Returns whether the list at `start` is valid only because it may have `_` for an element.
fn has_placeholders(start: Cursor) -> bool {
    let mut lenient = start;
    let mut strict = start;
    literal::read_with_placeholders(&mut lenient).is_ok() && literal::read(&mut strict).is_err()
}
