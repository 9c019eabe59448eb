//! Reads the content of LeetCode's test case box: one value per line, one line per parameter, and
//! no answers. A whole input may also be on one line, as in `[3,3], 6`.

use super::argument::{self, Argument};
use super::cursor::{Cursor, TextResult};
use super::source::ExampleSource;
use super::{input, literal};
use crate::problem::Interface;
use crate::statement::FoundExamples;
use crate::words::{count, quoted_list};

/// One value in the box, or the error on its line.
struct BoxValue<'a> {
    start: Cursor<'a>,
    argument: TextResult<Argument>,
}

/// Returns whether every line is empty or holds exactly one value.
pub fn is_all_values(text: &str) -> bool {
    text.lines().all(|line| {
        let mut cursor = Cursor::new(line, 0);
        cursor.skip_blanks();
        if cursor.is_at_line_end() {
            return true;
        }
        literal::read(&mut cursor).is_ok() && cursor.excerpt().is_empty()
    })
}

/// Returns whether the text seems to start with a value, or with `name = value`.
pub fn starts_with_value(text: &str) -> bool {
    let mut cursor = Cursor::new(text, 0);
    cursor.skip_space();
    argument::is_next(cursor)
}

/// Returns an example, without an answer, for each group of as many values as there are parameters.
pub fn find(source: &ExampleSource, interface: &Interface) -> FoundExamples {
    let params = interface.input_names();
    let values_per_case = params.len().max(1);
    let values = read_values(source.text(), values_per_case);
    let mut found = FoundExamples::default();

    // If a line is missing, all later values go to the wrong parameters. When all parameters have
    // the same type, no type error would show that, so the whole text is refused.
    if let Some(last) = values.last()
        && !values.len().is_multiple_of(values_per_case)
        && has_params_of_one_type(interface)
    {
        let message = format!(
            "each case needs values for {}, but this text has {}, so its last case is incomplete; \
             add the missing values",
            quoted_list(params),
            count(values.len(), "value")
        );
        found.push(Err(source.locate(last.start.error(message))));
        return found;
    }

    for case in values.chunks(values_per_case) {
        let start = case[0].start;
        let arguments: TextResult<Vec<Argument>> =
            case.iter().map(|value| value.argument.clone()).collect();
        let mut warnings = Vec::new();
        let input = arguments.and_then(|arguments| {
            input::from_arguments(start, &arguments, interface, &mut warnings)
        });
        for warning in warnings {
            source.warn(&mut found, warning);
        }
        found.push(match input {
            Ok(input) => Ok(source.example(start.offset, input.values, None)),
            Err(error) => Err(source.locate(error)),
        });
    }
    found
}

fn read_values(text: &str, values_per_case: usize) -> Vec<BoxValue<'_>> {
    let mut values = Vec::new();
    let mut cursor = Cursor::new(text, 0);
    cursor.skip_space();
    while cursor.peek().is_some() {
        let starts_case = values.len().is_multiple_of(values_per_case);
        if starts_case && let Some(case) = read_case_on_one_line(&mut cursor, values_per_case) {
            values.extend(case);
        } else {
            let start = cursor;
            let argument = read_one_value(&mut cursor);
            if argument.is_err() {
                cursor.skip_line();
            }
            values.push(BoxValue { start, argument });
        }
        cursor.skip_space();
    }
    values
}

/// Reads a line such as `[3,3], 6`, but only if it has exactly the values of one case. With any
/// other number of values, its commas may belong to a list or to a number such as `1,000`.
fn read_case_on_one_line<'a>(
    cursor: &mut Cursor<'a>,
    values_per_case: usize,
) -> Option<Vec<BoxValue<'a>>> {
    let mut ahead = *cursor;
    let mut case = Vec::new();
    while case.len() < values_per_case {
        if !case.is_empty() && !eat_comma(&mut ahead) {
            return None;
        }
        let start = ahead;
        let argument = Ok(Argument::read(&mut ahead).ok()?);
        case.push(BoxValue { start, argument });
    }
    argument::expect_end_of_value(ahead, "line").ok()?;
    ahead.skip_line();
    *cursor = ahead;
    Some(case)
}

/// Reads a value and the rest of its line. If `, name =` follows, the cursor stops at that name.
fn read_one_value(cursor: &mut Cursor) -> TextResult<Argument> {
    let argument = Argument::read(cursor)?;
    let has_comma = eat_comma(cursor);
    let mut ahead = *cursor;
    let has_named_value_next = has_comma && argument::read_name(&mut ahead).is_some();
    if !has_named_value_next {
        argument::expect_end_of_value(*cursor, "line")?;
        cursor.skip_line();
    }
    Ok(argument)
}

/// Moves past blanks with at most one comma among them. Returns whether there was a comma.
fn eat_comma(cursor: &mut Cursor) -> bool {
    cursor.skip_blanks();
    let has_comma = cursor.eat_any(literal::COMMAS);
    cursor.skip_blanks();
    has_comma
}

fn has_params_of_one_type(interface: &Interface) -> bool {
    let Some(function) = interface.function() else {
        return false;
    };
    let mut pairs = function.params.windows(2);
    pairs.all(|pair| pair[0].ty == pair[1].ty)
}
