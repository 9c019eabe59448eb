//! Asks the problem's validator about generated inputs.
//!
//! A validator is a user's program that states the rules that constraints cannot express. Most
//! problems have none, and then every input that meets the constraints is valid.

use crate::error::Result;
use crate::judge::Validator;
use crate::language::{BuildResult, Builder};
use crate::model::Value;
use crate::workspace::Suite;

/// The problem's validator, if it has one.
pub struct InputValidator<'a> {
    validator: Option<Validator<'a>>,
    last_output: String,
}

impl<'a> InputValidator<'a> {
    pub fn build(builder: &Builder, suite: &'a Suite) -> BuildResult<Self> {
        Ok(Self {
            validator: Validator::build(builder, suite)?,
            last_output: String::new(),
        })
    }

    /// Returns whether the problem has a validator.
    pub fn exists(&self) -> bool {
        self.validator.is_some()
    }

    /// Returns what the validator printed about the last input that it rejected. It may be empty.
    pub fn last_output(&self) -> &str {
        &self.last_output
    }

    pub fn accepts(&mut self, input: &[Value]) -> Result<bool> {
        Ok(self.accepts_each(&[input])?[0])
    }

    /// Returns, for each input, whether the validator accepts it.
    pub fn accepts_each(&mut self, inputs: &[&[Value]]) -> Result<Vec<bool>> {
        let Some(validator) = &mut self.validator else {
            return Ok(vec![true; inputs.len()]);
        };
        let mut are_accepted = Vec::with_capacity(inputs.len());
        // Each result is `None` for a valid input, or what the validator printed about an invalid
        // one.
        for rejection in validator.check_inputs(inputs)? {
            are_accepted.push(rejection.is_none());
            if let Some(output) = rejection {
                self.last_output = output;
            }
        }
        Ok(are_accepted)
    }
}
