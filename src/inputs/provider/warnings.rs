//! Writes the warnings and errors that tell a user what was wrong with the generated inputs.
//!
//! A *request* is one try to make an input. A request fails if no input meets the constraints, or
//! if the problem's validator rejects the input.

use super::{CASES_CHECKED_AGAINST_FORMAT, InputProvider};
use crate::error::Error;
use crate::model::FileRole;

/// A few failed requests at the start of a search say little about the rest, so the warning needs
/// more failures than this.
const MIN_FAILURES_FOR_WARNING: u64 = 100;
/// The first inputs are tiny and often repeat, so the warning about repeats needs this many inputs.
const MIN_INPUTS_FOR_REPEAT_WARNING: u64 = 10;

impl InputProvider<'_> {
    /// Returns a warning if a stored case breaks its lines differently from the problem's `format`.
    /// New inputs follow the format, so a solution that reads lines may fail on them.
    pub fn line_break_warning(&self) -> Option<Error> {
        let interface = self.space.interface;
        let format = interface.format.as_ref()?;
        for case in self.suite.cases.iter().take(CASES_CHECKED_AGAINST_FORMAT) {
            if let Ok(data) = self.suite.load(case)
                && let Some(text) = interface.input_text(&data.input)
                && let Some(difference) = format.strict_read_error(text.as_str())
            {
                return Some(case.error(format!(
                    "{difference}; new inputs take their line breaks from `format` in \
                     problem.json, so correct `format` if it is wrong"
                )));
            }
        }
        None
    }

    /// Returns a warning if more than half of the valid inputs were the same as an earlier one.
    pub fn repeat_warning(&self) -> Option<Error> {
        let valid_count = self.counts.total - self.counts.failed;
        if valid_count < MIN_INPUTS_FOR_REPEAT_WARNING || 2 * self.counts.repeated <= valid_count {
            return None;
        }
        let (path, advice) = match &self.suite.helpers.generator {
            Some(generator) => (
                generator.path.clone(),
                "check that the generator uses its seed",
            ),
            None => (
                self.suite.folder(),
                "the constraints may allow only a few different inputs",
            ),
        };
        let different = self.distinct_count();
        let message = format!(
            "the generated inputs mostly repeat: only {different} of {valid_count} were \
             different; {advice}"
        );
        Some(Error::at(path, message))
    }

    /// Returns a warning if more than nine in ten requests gave no valid input.
    pub fn shortage_warning(&self) -> Option<Error> {
        // A search that was given every valid input has missed nothing.
        if self.has_tried_every_input() {
            return None;
        }
        let failed = self.counts.failed;
        if failed > MIN_FAILURES_FOR_WARNING && 10 * failed > 9 * self.counts.total {
            return Some(self.shortage_error());
        }
        None
    }

    /// Returns an error that explains why there were few valid inputs, or none.
    pub fn shortage_error(&self) -> Error {
        let total = self.counts.total;
        let failed = self.counts.failed;
        if total == 0 && self.is_past_deadline() {
            let message = "the time ran out before the first input was generated; raise --time";
            return Error::at(self.suite.folder(), message);
        }

        let summary = if self.validator.exists() {
            format!("the validator rejects nearly everything ({failed} of {total} inputs)")
        } else {
            format!("{failed} of {total} tries gave no input that meets the constraints")
        };
        let scaffold = FileRole::Generator.scaffold_command(&self.suite.problem.name);
        let advice = if self.has_user_generator() {
            "correct the validator or the generator".to_owned()
        } else if self.validator.exists() {
            format!(
                "add constraints that rule out the rejected inputs, or write a generator with \
                 {scaffold}"
            )
        } else {
            format!("relax the constraints, or write a generator with {scaffold}")
        };
        let mut lines = vec![format!("{summary}; {advice}")];
        if !self.validator.exists()
            && let Some(rule) = self.last_blocking_rule
        {
            let constraint = &self.space.constraints.rules[rule].source.quoted;
            lines.push(format!("The last try could not meet {constraint}"));
        }
        let output = self.validator.last_output();
        if !output.is_empty() {
            lines.push(format!(
                "For the last rejected input, the validator printed:\n{output}"
            ));
        }
        if failed == total && self.is_past_deadline() {
            lines.push("The time ran out, so a longer --time may also help".to_owned());
        }
        Error::at(self.suite.folder(), lines.join("\n"))
    }
}
