//! Holds the reading of a statement against the stored cases, with few of them in memory at a time.
//!
//! A reader drops each rule that one of its inputs breaks, and so it needs all its inputs at once. It is given only
//! the examples and a few cases. The other cases are checked against its result one by one, and a case that breaks
//! the result joins the inputs for a new reading.

use std::borrow::Cow;

use crate::error::Result;
use crate::model::Value;
use crate::problem::CaseData;
use crate::problem::Interface;
use crate::statement::example::Example;
use crate::words::Say;
use crate::workspace::Suite;

/// The first reading is given stored cases until they take this much memory.
const FIRST_READING_BYTES: usize = 256 << 10;

/// A reading of a statement, with what it would make of the problem.
pub struct Proposal<T> {
    pub reading: T,
    /// Nothing if the reading adds no rule on the input, so that no case can break it.
    pub interface: Option<Interface>,
}

/// Returns a reading that no stored case breaks. `read` makes one that the inputs given to it do not break.
pub fn vetted<T>(
    suite: &Suite,
    examples: &[Example],
    say: Say,
    read: impl Fn(&[&[Value]]) -> Result<Proposal<T>>,
) -> Result<T> {
    let mut example_inputs = Vec::from_iter(examples.iter().map(|example| &*example.input));
    example_inputs.retain(|input| suite.problem.interface.violation(input).is_none());
    let read_with = |held: &[Cow<CaseData>]| {
        let mut inputs = example_inputs.clone();
        inputs.extend(held.iter().map(|data| &*data.input));
        read(&inputs)
    };

    // A case that cannot be loaded is skipped here, and reported when the examples are stored.
    let mut waiting = Vec::from_iter(suite.all_cases());
    let (mut held, mut bytes) = (Vec::new(), 0);
    waiting.retain(|case| {
        if bytes > FIRST_READING_BYTES {
            return true;
        }
        let Ok(data) = suite.load(case) else {
            return false;
        };
        bytes += data
            .input
            .iter()
            .chain(&data.expected)
            .map(Value::footprint)
            .sum::<usize>();
        let has_an_input = !held.is_empty() || !example_inputs.is_empty();
        if bytes > FIRST_READING_BYTES && has_an_input {
            return true;
        }
        held.push(data);
        false
    });

    // A new reading may differ in any way, so the cases that met the old one are checked again, after the others.
    let mut proposal = read_with(&held)?;
    let mut checked = 0;
    while let Some(interface) = &proposal.interface
        && checked < waiting.len()
    {
        say(format_args!(
            "checking the stored cases against the statement: {checked} of {}",
            waiting.len()
        ));
        match suite.load(waiting[checked]) {
            Ok(data) if interface.violation(&data.input).is_some() => {
                held.push(data);
                proposal = read_with(&held)?;
                waiting.remove(checked);
                waiting.rotate_left(checked);
                checked = 0;
            }
            _ => checked += 1,
        }
    }
    Ok(proposal.reading)
}
