//! Shrinks the list of tests in an input, such as the `t` tests of a `multiTest` problem.
//!
//! The solutions always receive a whole input, so a change to one test is tried together with all
//! the other tests. If the problem is not `multiTest`, the list has one test.

use std::borrow::Cow;
use std::time::Instant;

use super::shrinker::FailureCheck;
use crate::error::Result;
use crate::inputs::repeats::RepeatDetector;
use crate::model::Value;
use crate::problem::Interface;

/// The tests of the smallest failing input so far.
pub struct TestList<'a, 'f> {
    interface: &'a Interface,
    tests: Vec<Vec<Value>>,
    /// The same tests, in the form in which a solution receives them.
    input: Vec<Value>,
    tried: RepeatDetector,
    still_fails: FailureCheck<'f>,
}

impl<'a, 'f> TestList<'a, 'f> {
    pub fn new(interface: &'a Interface, input: Vec<Value>, still_fails: FailureCheck<'f>) -> Self {
        let tests = interface.split_into_tests(&input).unwrap_or_default();
        Self {
            interface,
            tests: tests.into_iter().map(Cow::into_owned).collect(),
            input,
            tried: RepeatDetector::default(),
            still_fails,
        }
    }

    pub fn tests(&self) -> &[Vec<Value>] {
        &self.tests
    }

    pub fn into_input(self) -> Vec<Value> {
        self.input
    }

    /// Removes the tests that the failure does not need. It tries to remove halves first, then
    /// quarters, and so on down to single tests.
    pub fn remove_tests(&mut self, deadline: Instant) -> Result<()> {
        let mut chunk_length = self.tests.len() / 2;
        while chunk_length > 0 {
            let mut start = 0;
            while start < self.tests.len() && chunk_length < self.tests.len() {
                if Instant::now() > deadline {
                    return Ok(());
                }
                let end = self.tests.len().min(start + chunk_length);
                let mut candidate = self.borrowed_tests();
                candidate.drain(start..end);
                if self.try_input(self.interface.input_from_tests(candidate))? {
                    self.tests.drain(start..end);
                } else {
                    start = end;
                }
            }
            chunk_length /= 2;
        }
        Ok(())
    }

    /// Replaces the test at `index` if the input still fails then. Returns whether the test was
    /// replaced.
    pub fn try_replace(&mut self, index: usize, test: &[Value]) -> Result<bool> {
        let mut candidate = self.borrowed_tests();
        candidate[index] = Cow::Borrowed(test);
        let fails = self.try_input(self.interface.input_from_tests(candidate))?;
        if fails {
            self.tests[index] = test.to_vec();
        }
        Ok(fails)
    }

    fn borrowed_tests(&self) -> Vec<Cow<'_, [Value]>> {
        self.tests.iter().map(Cow::from).collect()
    }

    /// Keeps `candidate` as the input if it still fails. The candidate is `None` if its tests break
    /// a constraint on all tests together, such as a limit on the sum of `n`.
    fn try_input(&mut self, candidate: Option<Vec<Value>>) -> Result<bool> {
        let Some(candidate) = candidate else {
            return Ok(false);
        };
        // Many edits lead to the same input, and each run of a stdin/stdout solution starts a
        // process. So an input that was tried before is skipped.
        if !self.tried.is_new(&candidate) || !(self.still_fails)(&candidate)? {
            return Ok(false);
        }
        self.input = candidate;
        Ok(true)
    }
}
