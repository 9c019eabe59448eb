//! The result of reading a statement's rules.

use super::settings::StatedSettings;
use crate::error::Error;
use crate::model::Order;

/// Everything that a statement says about its problem, apart from the examples.
#[derive(Debug, Default, PartialEq)]
pub struct Reading {
    pub settings: StatedSettings,
    /// The rules on the input, as lines of the constraints language.
    pub constraints: Vec<String>,
    /// The statement's rules, as written, that could not be fully translated into `constraints`.
    pub unread: Vec<String>,
    pub answers: Answers,
    /// What was guessed or left out, such as a number that may have lost its power.
    pub warnings: Vec<Error>,
}

/// What a statement says about the answer.
#[derive(Debug, Default, PartialEq)]
pub struct Answers {
    /// The loosest comparison of lists that the statement plainly allows.
    pub order: Order,
    /// Whether one input may have several right answers, so that the problem needs a checker.
    pub are_several: bool,
    /// Whether the statement asks for one order of a list and allows no other.
    pub order_matters: bool,
    /// Whether the answer must be a deep copy, which shares no node with the input.
    pub is_copy: bool,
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
