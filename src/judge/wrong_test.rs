//! Finds which of an input's tests has the first wrong answer.
//!
//! It bisects over the first so many tests. Unlike a test on its own, those keep what earlier tests left behind,
//! and the number in a `Case #2`.

use super::{Referee, tokens};
use crate::model::{Comparison, Value, WrongTest};
use crate::problem::CaseData;
use crate::problem::Problem;
use crate::worker::Runner;

/// Nothing if it cannot be told.
pub fn locate(
    problem: &Problem,
    referee: &mut Referee,
    runner: &mut Runner,
    case: &CaseData,
    actual: &Value,
) -> Option<WrongTest> {
    let (interface, expected) = (&problem.interface, case.expected.as_ref()?);
    let text = interface.text_of(&case.input)?.as_str();
    let tests = interface.format.as_ref()?.read(text).ok()?;
    let first = |count: usize| {
        let stretch = tests[0].stretch.start..tests[count - 1].stretch.end;
        interface.input_from(Value::text(format!("{count}\n{}\n", &text[stretch])))
    };
    let [wanted, got] = [expected, actual].map(|output| {
        Vec::from_iter(
            output
                .as_bytes()
                .trim_ascii_end()
                .split_inclusive(|&byte| byte == b'\n'),
        )
    });
    let number = match problem.comparison {
        _ if tests.len() < 2 => 1,
        _ if wanted.len() == tests.len() && got.len() == tests.len() => {
            least(tests.len(), |count| {
                let [wanted, got] =
                    [&wanted, &got].map(|lines| Value::from_bytes(lines[..count].concat()));
                Some(
                    referee
                        .compare(&first(count), &wanted, &got)
                        .ok()?
                        .is_some(),
                )
            })?
        }
        Comparison::Tokens(rules) if !referee.has_checker() => {
            let right = tokens::right_at_start(rules, expected.as_bytes(), actual.as_bytes())?;
            least(tests.len(), |count| {
                Some(
                    tokens::count_in(runner.reply(&first(count)).ok()?.answer().ok()?.as_bytes())
                        > right,
                )
            })?
        }
        _ => return None,
    };
    Some(WrongTest {
        number,
        count: tests.len(),
        stretch: tests.get(number - 1)?.stretch.clone(),
    })
}

/// The fewest tests that reach the wrong answer, given that all of them do.
fn least(all: usize, mut reach_it: impl FnMut(usize) -> Option<bool>) -> Option<usize> {
    let (mut too_few, mut enough) = (0, all);
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        if reach_it(middle)? {
            enough = middle
        } else {
            too_few = middle
        }
    }
    Some(enough)
}
