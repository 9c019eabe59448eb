//! Reads an example's output, and checks its type.

use super::argument;
use super::changed_list::ChangedList;
use super::cursor::{Cursor, TextError, TextResult};
use super::input::ExampleInput;
use super::literal;
use crate::json::{JsonNode, decode_answer};
use crate::model::Value;
use crate::problem::Interface;

/// An output as it was written. Its type is checked later, because that needs a valid input.
pub struct ExampleOutput {
    offset: usize,
    /// The value, as JSON.
    pub json: String,
    /// The list that follows the returned number, as in `2, nums = [1,2,_]`.
    changed_list: Option<ChangedList>,
}

impl ExampleOutput {
    /// Reads the output that follows an `Output:` label. Returns `None` if no value is given. The
    /// tool leetgo, for example, leaves the output empty until a case has been run.
    pub fn read(
        cursor: &mut Cursor,
        interface: &Interface,
        warnings: &mut Vec<TextError>,
    ) -> TextResult<Option<Self>> {
        let mut start = *cursor;
        start.skip_space();
        if argument::is_end_of_part(start) {
            return Ok(None);
        }
        *cursor = start;
        if let Some(json) = read_phrase(cursor, interface) {
            return Ok(Some(Self {
                offset: start.offset,
                json,
                changed_list: None,
            }));
        }
        // `is_next` is cautious about these characters, because they also start prose or code.
        // After `Output:`, they are taken to start a value, such as `(1, 2)` or `.5`.
        let is_value = argument::is_next(start) || start.next_is(|next| "({.+".contains(next));
        if !is_value {
            return Err(start.error(format!(
                "the output `{}` is prose, not a value; write the answer as JSON, with any string \
                 in quotes",
                start.excerpt()
            )));
        }

        // A name before the value, as in `ans = 3`, is skipped.
        argument::read_name(cursor);
        let json = literal::read(cursor)?;
        // If a function's output is a whole number, it may be the length of a list that follows.
        let mut changed_list = None;
        let is_function_problem = interface.function().is_some();
        if is_function_problem && let Ok(length) = json.parse() {
            changed_list = ChangedList::read(cursor, length)?;
        }
        argument::expect_end_of_value(*cursor, "output")?;
        argument::warn_of_special_spaces(start, &json, warnings);
        Ok(Some(Self {
            offset: start.offset,
            json,
            changed_list,
        }))
    }

    /// For an output such as `2, nums = [1,2,_]`, returns the index of the parameter `nums`, which
    /// is the real answer. Returns `None` if the problem is already set up as an in-place one.
    pub fn in_place_param(&self, interface: &Interface, input: &ExampleInput) -> Option<usize> {
        let changed_list = self.changed_list.as_ref()?;
        changed_list.param_index(interface.function()?, &input.names)
    }

    /// Returns the expected answer, or an error if the output does not have the answer's type.
    pub fn to_answer(&self, interface: &Interface, input: &ExampleInput) -> TextResult<Value> {
        let json = self.answer_json(interface)?;
        JsonNode::parse(json)
            .and_then(|node| decode_answer(node, interface, &input.values))
            .map_err(|error| TextError::new(self.offset, error.message))
    }

    /// Returns the part of the output that the problem judges.
    fn answer_json(&self, interface: &Interface) -> TextResult<&str> {
        let in_place = interface.function().and_then(|function| function.in_place);
        let judges_cut_list = in_place.is_some_and(|in_place| in_place.cut_to_returned_length);
        match &self.changed_list {
            Some(list) if judges_cut_list => Ok(&list.json),
            Some(_) => Err(TextError::new(
                self.offset,
                "the output has two values, but only one can be judged; keep only the answer, or \
                 set `output` in problem.json so that the list is judged",
            )),
            None if judges_cut_list && self.json.parse::<usize>().is_ok() => {
                let message = format!(
                    "the output is only a number, but problem.json says that the answer is the \
                     list cut to that length; write `{}, [the list]`, or remove `output` from \
                     problem.json",
                    self.json
                );
                Err(TextError::new(self.offset, message))
            }
            None => Ok(&self.json),
        }
    }
}

/// Reads the line if it is a phrase that the problem declares for an answer, such as `no cycle`.
/// Returns that answer as JSON.
fn read_phrase(cursor: &mut Cursor, interface: &Interface) -> Option<String> {
    if interface.phrases.is_empty() {
        return None;
    }
    let mut end = *cursor;
    let line = end.skip_line();
    let mut phrases = interface.phrases.iter();
    let json = phrases.find_map(|phrase| phrase.answer_in(line))?;
    *cursor = end;
    Some(json)
}
