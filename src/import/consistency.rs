//! Makes sure that the constraints taken from a statement agree with a problem's stored cases.
//!
//! The statement parser is given a list of inputs that are known to be valid, and it drops every
//! constraint that one of them violates. Passing all the stored cases would be simplest, but they
//! might not fit in memory together. This module therefore works in rounds:
//!
//! 1. Parse the statement with the examples and the first few stored cases.
//! 2. Load the other cases one at a time, and check each against the resulting constraints.
//! 3. If a case violates them, add that case to the list of inputs, and parse again.
//!
//! For example, if the statement says `n <= 100` and the 500th case has `n = 1000`, the statement
//! is parsed twice, and the second result does not have that constraint.
//!
//! Each new round moves one more case into the list of inputs, so the rounds always end.
//!
//! A suite is one problem with its cases, solutions and helper programs.

use std::borrow::Cow;

use crate::error::Result;
use crate::model::Value;
use crate::problem::{CaseData, Interface};
use crate::statement::Example;
use crate::words::Progress;
use crate::workspace::{Case, Suite};

/// The first round is given stored cases until their total size reaches this limit.
const MAX_FIRST_ROUND_BYTES: usize = 256 * 1024;

/// The result of parsing a statement once, before all the stored cases are checked against it.
pub struct ParseAttempt<T> {
    /// What the caller receives if no stored case violates the new constraints.
    pub parsed: T,
    /// The problem's interface with the new constraints added. It is `None` if the statement adds
    /// no constraint on the input, in which case there is nothing to check.
    pub interface: Option<Interface>,
}

/// Calls `parse` until no stored case violates the constraints that it finds, and returns the last
/// result. `parse` must drop every constraint that one of the given inputs violates.
pub fn parse_until_consistent<T>(
    suite: &Suite,
    examples: &[Example],
    progress: Progress,
    parse: impl Fn(&[&[Value]]) -> Result<ParseAttempt<T>>,
) -> Result<T> {
    // An example that violates the existing constraints is not known to be valid, so it is left out.
    let example_inputs: Vec<&[Value]> = examples
        .iter()
        .map(|example| &*example.input)
        .filter(|input| suite.problem.interface.describe_violation(input).is_none())
        .collect();
    let (mut loaded, mut remaining) = load_first_cases(suite, &example_inputs);

    loop {
        let mut inputs = example_inputs.clone();
        inputs.extend(loaded.iter().map(|data| &*data.input));
        let attempt = parse(&inputs)?;
        let Some(interface) = &attempt.interface else {
            return Ok(attempt.parsed);
        };
        let Some((index, data)) = find_violating_case(suite, &remaining, interface, progress)
        else {
            return Ok(attempt.parsed);
        };
        loaded.push(data);
        remaining.remove(index);
        // The next result may differ in any way, so the cases that passed in this round must be
        // checked again. They move behind the cases that have not been checked yet.
        remaining.rotate_left(index);
    }
}

/// Returns the data of the cases for the first round, and the list of the remaining cases.
fn load_first_cases<'s>(
    suite: &'s Suite,
    example_inputs: &[&[Value]],
) -> (Vec<Cow<'s, CaseData>>, Vec<&'s Case>) {
    let mut loaded = Vec::new();
    let mut remaining = Vec::new();
    let mut total_bytes = 0;
    for case in suite.all_cases() {
        if total_bytes > MAX_FIRST_ROUND_BYTES {
            remaining.push(case);
            continue;
        }
        // A case that cannot be loaded is reported later, when the examples are stored.
        let Ok(data) = suite.load(case) else {
            continue;
        };
        let values = data.input.iter().chain(&data.expected);
        total_bytes += values.map(Value::memory_bytes).sum::<usize>();

        // The parser gets at least one input, however large that input is.
        let is_first_input = loaded.is_empty() && example_inputs.is_empty();
        if total_bytes <= MAX_FIRST_ROUND_BYTES || is_first_input {
            loaded.push(data);
        } else {
            remaining.push(case);
        }
    }
    (loaded, remaining)
}

/// Returns the index and the data of the first case that violates the constraints of `interface`,
/// or `None` if no case does.
fn find_violating_case<'s>(
    suite: &'s Suite,
    cases: &[&'s Case],
    interface: &Interface,
    progress: Progress,
) -> Option<(usize, Cow<'s, CaseData>)> {
    for (index, case) in cases.iter().enumerate() {
        progress(format_args!(
            "checking the stored cases against the statement: {index} of {}",
            cases.len()
        ));
        if let Ok(data) = suite.load(case)
            && interface.describe_violation(&data.input).is_some()
        {
            return Some((index, data));
        }
    }
    None
}
