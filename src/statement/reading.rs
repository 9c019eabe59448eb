//! The result of reading a statement's rules.

use super::rules::Answers;
use super::settings::StatedSettings;
use crate::error::Error;

/// Everything that a statement says about its problem, apart from the examples.
#[derive(Debug, Default, PartialEq)]
pub struct Reading {
    pub settings: StatedSettings,
    /// The rules on the input, as lines of the constraints language.
    pub constraints: Vec<String>,
    /// The statement's rules that `constraints` does not state in full.
    pub unread: Vec<String>,
    pub answers: Answers,
    /// What was guessed or left out, such as a number that may have lost its power.
    pub warnings: Vec<Error>,
}

impl Reading {
    /// Returns whether nothing was read. Warnings do not count.
    pub fn is_empty(&self) -> bool {
        self.settings == StatedSettings::default()
            && self.constraints.is_empty()
            && self.unread.is_empty()
            && self.answers == Answers::default()
    }
}
