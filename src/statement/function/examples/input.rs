//! Reads an example's input, matches its arguments to the function's parameters, and checks their
//! types.

use super::argument::{self, Argument};
use super::cursor::{Cursor, TextError, TextResult};
use super::literal::json_list;
use crate::json::{JsonNode, decode_input};
use crate::model::Value;
use crate::problem::Interface;
use crate::words::{count, position_of_name, quoted_list, shorten};

/// Arguments beyond the number of parameters are read too, up to this many, so that the error can
/// list them.
const MAX_EXTRA_ARGUMENTS: usize = 8;

/// An example's input, in the order of the parameters.
pub struct ExampleInput {
    pub values: Vec<Value>,
    /// What the example calls each value, which may differ from the parameter's name.
    pub names: Vec<Option<String>>,
}

/// Returns whether the input is described in words, such as `a list`, `nums: integers` or
/// `2 numbers`, instead of being given as values.
pub fn is_described_in_words(mut cursor: Cursor) -> bool {
    cursor.skip_space();
    let line = cursor.excerpt();
    // This is true of a number followed by a word, as in `2 numbers`.
    let counts_things = line.split_once(' ').is_some_and(|(number, noun)| {
        number.bytes().all(|byte| byte.is_ascii_digit()) && noun.starts_with(char::is_alphabetic)
    });
    let has_assignment = line.contains(['=', '＝']);
    !has_assignment && (counts_things || !argument::is_next(cursor))
}

/// Reads the input that follows an `Input:` label.
pub fn read(
    cursor: &mut Cursor,
    interface: &Interface,
    warnings: &mut Vec<TextError>,
) -> TextResult<ExampleInput> {
    let start = *cursor;
    let param_count = interface.input_names().len();
    let mut arguments = Vec::new();
    while arguments.len() <= param_count + MAX_EXTRA_ARGUMENTS {
        let mut next = *cursor;
        next.skip_space();
        if !arguments.is_empty() && next.eat_any(",，、;；") {
            next.skip_space();
        }
        let has_next = if arguments.len() < param_count {
            !argument::is_end_of_part(next)
        } else {
            is_extra_argument(*cursor, next)
        };
        if !has_next {
            break;
        }
        *cursor = next;
        arguments.push(Argument::read(cursor)?);
    }
    argument::expect_end_of_value(*cursor, "input")?;
    from_arguments(start, &arguments, interface, warnings)
}

/// Returns whether the text at `next` is one more argument of an input that is complete at `end`.
/// On a new line, a number or a string is more likely the start of something else.
fn is_extra_argument(mut end: Cursor, mut next: Cursor) -> bool {
    if !argument::is_next(next) {
        return false;
    }
    end.skip_blanks();
    let is_on_same_line = end.peek() != Some('\n');
    is_on_same_line || argument::read_name(&mut next).is_some() || next.peek() == Some('[')
}

/// Makes an input of the arguments that were read at `start`.
pub fn from_arguments(
    start: Cursor,
    arguments: &[Argument],
    interface: &Interface,
    warnings: &mut Vec<TextError>,
) -> TextResult<ExampleInput> {
    let params = interface.input_names();
    if arguments.len() != params.len() {
        return Err(start.error(wrong_count_message(arguments, &params)));
    }
    let by_name = order_by_name(start, arguments, &params)?;
    let values = decode(start, &by_name, interface)?;

    // An online judge passes the arguments by position. So if the example has `n = 5, m = 2` and
    // the parameters are `m, n`, the solution may call the statement's `n` by the name `m`.
    // Matching by name is then wrong, so the user is warned.
    let in_order: Vec<&Argument> = arguments.iter().collect();
    let is_reordered = by_name.iter().zip(arguments).any(|(a, b)| a.name != b.name);
    let differs_by_position =
        || decode(start, &in_order, interface).is_ok_and(|other| other != values);
    if is_reordered && differs_by_position() {
        warnings.push(order_warning(start, arguments, &params)?);
    }

    let is_function_problem = interface.function().is_some();
    for (argument, param) in by_name.iter().zip(&params) {
        argument::warn_of_special_spaces(start, &argument.json, warnings);
        if let Some(name) = unknown_name(argument, &params)
            && is_function_problem
        {
            warnings.push(start.error(format!(
                "there is no parameter `{}`, so its value was used for `{param}`",
                shorten(name, 60)
            )));
        }
    }
    let names = by_name.iter().map(|argument| argument.name.clone());
    Ok(ExampleInput {
        values,
        names: names.collect(),
    })
}

fn wrong_count_message(arguments: &[Argument], params: &[&str]) -> String {
    let names: Vec<&String> = arguments
        .iter()
        .filter_map(|argument| argument.name.as_ref())
        .collect();
    let given = if !names.is_empty() && names.len() == arguments.len() {
        shorten(&quoted_list(names), 100).into_owned()
    } else {
        count(arguments.len(), "value")
    };
    if params.is_empty() {
        return format!("the input has {given}, but the problem has no parameters");
    }
    format!(
        "the input has {given}, but the problem takes {}; give one value for each parameter",
        quoted_list(params)
    )
}

/// Returns the argument for each parameter. Solutions rename parameters freely, so the arguments
/// whose names are unknown go to the remaining parameters, from left to right.
fn order_by_name<'a>(
    start: Cursor,
    arguments: &'a [Argument],
    params: &[&str],
) -> TextResult<Vec<&'a Argument>> {
    let mut argument_of_param = vec![None; params.len()];
    let mut unmatched = Vec::new();
    for argument in arguments {
        let name = argument.name.as_ref();
        let Some(index) = name.and_then(|name| position_of_name(name, params)) else {
            unmatched.push(argument);
            continue;
        };
        if argument_of_param[index].is_some() {
            let name = params[index];
            return Err(start.error(format!("`{name}` is given twice; keep only one value")));
        }
        argument_of_param[index] = Some(argument);
    }
    let unfilled = argument_of_param.iter_mut().filter(|entry| entry.is_none());
    for (entry, argument) in unfilled.zip(unmatched) {
        *entry = Some(argument);
    }
    Ok(argument_of_param.into_iter().flatten().collect())
}

fn decode(start: Cursor, arguments: &[&Argument], interface: &Interface) -> TextResult<Vec<Value>> {
    let items: Vec<String> = arguments.iter().map(|item| item.json.clone()).collect();
    let json = json_list(&items);
    JsonNode::parse(&json)
        .and_then(|node| decode_input(node, interface))
        .map_err(|error| start.error(error.message))
}

/// Returns the warning for arguments that give one input by their names, and another by their
/// order. If some name is unknown too, the names cannot be trusted, and the result is an error.
fn order_warning(start: Cursor, arguments: &[Argument], params: &[&str]) -> TextResult<TextError> {
    let listed = quoted_list(params);
    let hint = "rename the parameters in problem.json to the statement's names";
    let has_unknown_name = arguments
        .iter()
        .any(|argument| unknown_name(argument, params).is_some());
    if has_unknown_name {
        return Err(start.error(format!(
            "cannot match these arguments to the parameters {listed}, because matching by name \
             and matching by position give different inputs; {hint}"
        )));
    }
    Ok(start.error(format!(
        "the example does not list its arguments in the order of the parameters {listed}, so they \
         were matched by name; if they should be matched by position, {hint} and add the \
         examples again"
    )))
}

/// Returns the argument's name if it has one that is not a parameter's.
fn unknown_name<'a>(argument: &'a Argument, params: &[&str]) -> Option<&'a str> {
    let name = argument.name.as_deref();
    name.filter(|name| position_of_name(name, params).is_none())
}
