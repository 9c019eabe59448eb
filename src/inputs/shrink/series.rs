//! Shrinks a whole input: first to the tests that its failure needs, and then each of those.

use std::borrow::Cow;
use std::time::Instant;

use super::{Test, shrink};
use crate::error::Result;
use crate::inputs::repeats::Repeats;
use crate::inputs::space::Space;
use crate::model::Value;

/// The smallest input found that passes `still_fails`, and whether time ran out first.
/// Tests are dropped even where their values may not be edited.
pub fn shrink_tests(
    space: &Space,
    input: Vec<Value>,
    may_edit: bool,
    deadline: Instant,
    still_fails: Test,
) -> Result<(Vec<Value>, bool)> {
    let mut best = input.clone();
    let mut tests = space.interface.tests_in(&input).unwrap_or_default();
    let mut tried = Repeats::default();
    let mut keeps = |tests: Vec<Cow<[Value]>>| {
        let Some(candidate) = space.interface.input_of(tests) else {
            return Ok(false);
        };
        // Many edits lead to one input, and a whole program takes a process for each try.
        let fails = tried.is_new(&candidate) && still_fails(&candidate)?;
        if fails {
            best = candidate;
        }
        Ok(fails)
    };
    let is_late = || Instant::now() > deadline;
    loop {
        let before = tests.clone();
        let mut stretch = tests.len() / 2;
        while stretch > 0 {
            let mut start = 0;
            while start < tests.len() && stretch < tests.len() && !is_late() {
                let end = tests.len().min(start + stretch);
                if keeps(
                    borrowed(&tests[..start])
                        .chain(borrowed(&tests[end..]))
                        .collect(),
                )? {
                    tests.drain(start..end);
                } else {
                    start = end;
                }
            }
            stretch /= 2;
        }
        for position in (0..tests.len()).take_while(|_| may_edit && !is_late()) {
            let (earlier, later) = (&tests[..position], &tests[position + 1..]);
            let mut among_others = |test: &[Value]| {
                keeps(
                    borrowed(earlier)
                        .chain([test.into()])
                        .chain(borrowed(later))
                        .collect(),
                )
            };
            tests[position] = shrink(space, tests[position].to_vec(), deadline, &mut among_others)?
                .0
                .into();
        }
        // One test has been shrunk to the end, but what became of one of several may free the others.
        if tests.len() < 2 || tests == before || is_late() {
            return Ok((best, is_late()));
        }
    }
}

fn borrowed<'t>(tests: &'t [Cow<[Value]>]) -> impl Iterator<Item = Cow<'t, [Value]>> {
    tests.iter().map(|test| Cow::Borrowed(&**test))
}
