//! The values of one case.

use std::borrow::Cow;

use super::Interface;
use crate::model::Value;

#[derive(Debug, Clone)]
pub struct CaseData {
    pub input: Vec<Value>,
    /// Missing until the case is blessed.
    pub expected: Option<Value>,
}

impl CaseData {
    /// What a run is given: the input and, for an interactor, the case's answer after it.
    pub fn given(&self, interface: &Interface) -> Cow<'_, [Value]> {
        match &self.expected {
            Some(answer) if interface.is_dialogue() => {
                self.input.iter().chain([answer]).cloned().collect()
            }
            _ => Cow::Borrowed(&self.input),
        }
    }
}
