//! Finds the first test that a solution answers wrongly, in an input that holds several tests.
//!
//! Many stdin/stdout problems start their input with a number of tests. Here, a *test* is one such
//! part of an input, and a *case* is the whole input with its answer. When the output is wrong, the
//! user wants to know which of those tests to look at.
//!
//! This module does a binary search for the shortest *prefix*, which means the first few tests, for
//! which the output is wrong. It uses prefixes, and not single tests, for two reasons. A prefix
//! keeps the state that earlier tests left in the program, and it keeps the numbers in output such
//! as `Case #2`.

use super::referee::Referee;
use super::tokens;
use crate::model::{Comparison, Value, WrongTest};
use crate::problem::{CaseData, Problem};
use crate::worker::Runner;

/// Returns the first test of `case` for which the output `actual` is wrong, or `None` if that
/// cannot be determined. `runner` runs the solution that printed `actual`.
pub fn locate(
    problem: &Problem,
    referee: &mut Referee,
    runner: &mut Runner,
    case: &CaseData,
    actual: &Value,
) -> Option<WrongTest> {
    let interface = &problem.interface;
    let expected = case.expected.as_ref()?;
    let text = interface.input_text(&case.input)?.as_str();
    let tests = interface.format.as_ref()?.read(text).ok()?;
    // This builds a valid input that has only the first `count` tests.
    let input_with_first = |count: usize| {
        let range = tests[0].byte_range.start..tests[count - 1].byte_range.end;
        interface.input_from_text(Value::text(format!("{count}\n{}\n", &text[range])))
    };
    let expected_lines = lines(expected);
    let actual_lines = lines(actual);
    let has_one_line_per_test =
        expected_lines.len() == tests.len() && actual_lines.len() == tests.len();

    // Tests are numbered from 1.
    let number = if tests.len() < 2 {
        1
    } else if has_one_line_per_test {
        // The output for a prefix of the tests is a prefix of the lines, so no rerun is needed.
        shortest_wrong_prefix(tests.len(), &mut |count| {
            let expected = Value::from_bytes(expected_lines[..count].concat());
            let actual = Value::from_bytes(actual_lines[..count].concat());
            let mismatch = referee.compare(&input_with_first(count), &expected, &actual);
            Some(mismatch.ok()?.is_some())
        })?
    } else if let Comparison::Tokens(rules) = problem.comparison
        && !referee.has_checker()
    {
        // It is not known which part of the expected output belongs to which test, so the solution
        // is run again on prefixes. The first `right_tokens` tokens (words) of `actual` are right.
        // A prefix includes the wrong test if its output has more tokens than that.
        let right_tokens =
            tokens::count_right_tokens(rules, expected.as_bytes(), actual.as_bytes())?;
        shortest_wrong_prefix(tests.len(), &mut |count| {
            let reply = runner.call(&input_with_first(count)).ok()?;
            let output = reply.answer().ok()?;
            Some(tokens::count_tokens(output.as_bytes()) > right_tokens)
        })?
    } else {
        return None;
    };
    Some(WrongTest {
        number,
        count: tests.len(),
        input_range: tests.get(number - 1)?.byte_range.clone(),
    })
}

/// Splits an output into lines, each with its line end. White space at the very end is dropped.
fn lines(output: &Value) -> Vec<&[u8]> {
    let text = output.as_bytes().trim_ascii_end();
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// Returns the smallest number of tests for which `is_wrong` is true, given that it is true for
/// `test_count`. If `is_wrong` returns `None`, the search stops and returns `None` too.
fn shortest_wrong_prefix(
    test_count: usize,
    is_wrong: &mut dyn FnMut(usize) -> Option<bool>,
) -> Option<usize> {
    let mut known_right = 0;
    let mut known_wrong = test_count;
    while known_wrong - known_right > 1 {
        let middle = usize::midpoint(known_right, known_wrong);
        if is_wrong(middle)? {
            known_wrong = middle;
        } else {
            known_right = middle;
        }
    }
    Some(known_wrong)
}
