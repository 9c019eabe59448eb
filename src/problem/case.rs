//! The input and the expected answer of one test case.

use std::borrow::Cow;

use super::Interface;
use crate::model::Value;

#[derive(Debug, Clone)]
pub struct CaseData {
    pub input: Vec<Value>,
    /// This is `None` for a case that has no answer yet. `verdikt bless` stores one.
    pub expected: Option<Value>,
}

impl CaseData {
    /// Returns the values that a run on this case receives. These are the input, and for an interactive problem
    /// also the expected answer. That is for the *interactor*, the program that the solution talks to.
    pub fn run_input(&self, interface: &Interface) -> Cow<'_, [Value]> {
        if interface.is_interactive()
            && let Some(answer) = &self.expected
        {
            let mut values = self.input.clone();
            values.push(answer.clone());
            return Cow::Owned(values);
        }
        Cow::Borrowed(&self.input)
    }
}
