//! The second half of an output such as `2, nums = [1,2,_]`: an argument as the call leaves it.

use super::cursor::Cursor;
use super::literal::{self, COMMAS, json_list};
use super::{Read, arguments};
use crate::json::Node;
use crate::model::{Function, Type};
use crate::words::{position_of, same_identifier};

pub struct ChangedList {
    name: Option<String>,
    /// Its items up to the returned length.
    pub json: String,
    /// It has only `_` after those, which shows that the returned number is its length.
    ends_at_length: bool,
}

impl ChangedList {
    /// Reads the list, if one follows the returned `length`.
    pub fn read(cursor: &mut Cursor, length: usize) -> Read<Option<Self>> {
        let mut ahead = *cursor;
        ahead.skip_blanks();
        let has_comma = ahead.eat_any(COMMAS);
        ahead.skip_space();
        let has_bracket = ahead.eat_any("(（");
        let name = arguments::name(&mut ahead);
        if ahead.peek() != Some('[') {
            return Ok(None);
        }
        let start = ahead;
        let list = literal::read_with_gaps(&mut ahead, true);
        // Without a comma, only its `_` tells the list from the start of an explanation.
        let has_gaps = list.is_ok() && literal::read(&mut { start }).is_err();
        if !has_comma && !has_gaps {
            return Ok(None);
        }
        if has_bracket {
            ahead.eat_any(")）");
        }
        *cursor = ahead;
        let list = list?;
        let items = Node::parse(&list)
            .and_then(|list| list.items(""))
            .unwrap_or_default();
        let kept = Vec::from_iter(items.iter().take(length).take_while(|item| !item.is_null()));
        if kept.len() < length {
            return Err(start.remark(format!(
                "the list lacks the {length} elements that the output counts; add them"
            )));
        }
        Ok(Some(Self {
            name,
            json: json_list(kept.iter().map(|item| item.text().to_owned())),
            ends_at_length: items[length..].iter().all(|item| item.is_null()),
        }))
    }

    /// The parameter that it shows, if the function can be judged on that and is not yet. `input_names` are what
    /// the example's input calls the parameters.
    pub fn param(&self, function: &Function, input_names: &[Option<String>]) -> Option<usize> {
        let returns_number = matches!(function.returns, Type::Integer | Type::Long);
        if function.in_place.is_some() || !returns_number || !self.ends_at_length {
            return None;
        }
        let name = self.name.as_ref()?;
        let is_same = |other: &Option<String>| {
            other
                .as_ref()
                .is_some_and(|other| same_identifier(other, name))
        };
        let param = input_names
            .iter()
            .position(is_same)
            .or_else(|| position_of(name, &function.param_names()))?;
        if matches!(function.params[param].ty, Type::List(_)) {
            Some(param)
        } else {
            None
        }
    }
}
