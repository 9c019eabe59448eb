//! LeetCode's test case box: a value a line, a line for each parameter, and no answers.

use super::arguments::{self, Argument};
use super::cursor::Cursor;
use super::{Paste, Read, literal};
use crate::problem::Interface;
use crate::statement::example::Findings;
use crate::words::{count, quoted_list};

pub fn is_all_values(text: &str) -> bool {
    text.lines().all(|line| {
        let mut cursor = Cursor::new(line, 0, false);
        cursor.skip_blanks();
        cursor.peek().is_none() || (literal::read(&mut cursor).is_ok() && cursor.near().is_empty())
    })
}

pub fn starts_with_value(text: &str) -> bool {
    let mut cursor = Cursor::new(text, 0, false);
    cursor.skip_space();
    arguments::is_next(cursor)
}

pub fn find(paste: &Paste) -> Findings {
    let mut cursor = Cursor::new(paste.text, 0, false);
    let params = paste.interface.input_names();
    let size = params.len().max(1);
    let mut values = Vec::new();
    loop {
        cursor.skip_space();
        if cursor.peek().is_none() {
            break;
        }
        if values.len() % size == 0
            && let Some(input) = cursor.attempt(|cursor| input_on_a_line(cursor, size))
        {
            values.extend(
                input
                    .into_iter()
                    .map(|(start, argument)| (start, Ok(argument))),
            );
        } else {
            values.push((
                cursor,
                next_value(&mut cursor).inspect_err(|_| cursor.skip_line()),
            ));
        }
    }

    let mut findings = Findings::default();
    let is_incomplete = values.len() % size > 0;
    if is_incomplete && hides_a_shift(paste.interface) {
        let (last, _) = values[values.len() - 1];
        let given = count(values.len(), "value");
        let message = format!(
            "a case needs {}, and this text has {given}; add what is missing",
            quoted_list(params)
        );
        findings
            .diagnostics
            .errors
            .push(paste.error(last.remark(message)));
        return findings;
    }
    for case in values.chunks(size) {
        let start = case[0].0;
        let mut doubts = Vec::new();
        let given: Read<_> = case.iter().map(|(_, value)| value.clone()).collect();
        let input = given
            .and_then(|given| arguments::typed_input(start, given, paste.interface, &mut doubts));
        paste.warn(&mut findings, doubts);
        let example = input.map(|input| paste.example(start.at, input.values, None));
        findings.push(example.map_err(|remark| paste.error(remark)));
    }
    findings
}

/// A line such as `[3,3], 6`, if it has just `size` values. With any other number, its commas may be a list's.
fn input_on_a_line<'a>(
    cursor: &mut Cursor<'a>,
    size: usize,
) -> Option<Vec<(Cursor<'a>, Argument)>> {
    let mut input = Vec::new();
    while input.len() < size {
        if !input.is_empty() {
            cursor.skip_blanks();
            cursor
                .eat_any(literal::COMMAS)
                .then(|| cursor.skip_blanks())?;
        }
        let start = *cursor;
        input.push((
            start,
            Argument {
                name: arguments::name(cursor),
                json: literal::read(cursor).ok()?,
            },
        ));
    }
    arguments::expect_end(*cursor, "line").ok()?;
    cursor.skip_line();
    Some(input)
}

fn next_value(cursor: &mut Cursor) -> Read<Argument> {
    let argument = Argument {
        name: arguments::name(cursor),
        json: literal::read(cursor)?,
    };
    cursor.skip_blanks();
    let has_comma = cursor.eat_any(literal::COMMAS);
    cursor.skip_blanks();
    let is_named_next = has_comma && arguments::name(&mut { *cursor }).is_some();
    if !is_named_next {
        arguments::expect_end(*cursor, "line")?;
        cursor.skip_line();
    }
    Ok(argument)
}

/// Whether the cases after a missing line would be well typed, and wrong.
fn hides_a_shift(interface: &Interface) -> bool {
    let Some(function) = interface.function() else {
        return false;
    };
    function
        .params
        .windows(2)
        .all(|pair| pair[0].ty == pair[1].ty)
}
