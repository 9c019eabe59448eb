//! Decides whether the text after an `Input:` label is an example.
//!
//! Articles and source code use the word `Input` for much else. So an input that cannot be read is
//! an error only if it was plainly meant as an example. Otherwise it is skipped.

use super::cursor::{TextError, TextResult};
use super::input::ExampleInput;
use super::output::ExampleOutput;
use super::source::ExampleSource;
use crate::problem::Interface;
use crate::statement::{Example, FoundExamples, InPlaceExample};

/// An `Input:` label with what was read after it, which may turn out to be an example.
pub struct ExampleCandidate {
    /// The offset of the label.
    pub offset: usize,
    pub input: TextResult<ExampleInput>,
    pub output: CandidateOutput,
    /// The warnings to give if this becomes an example.
    pub warnings: Vec<TextError>,
    /// Whether the label may be a variable called `input`. The candidate is then dropped unless an
    /// output follows.
    pub may_be_variable: bool,
    /// Whether the input is described in words, as in `Input: a list of strings`.
    pub is_described_in_words: bool,
    /// Whether the label before this one was a title such as `Example 1`.
    pub follows_title: bool,
    /// Whether other words come before the label on its line.
    pub is_in_sentence: bool,
}

/// What has been read for a candidate's output so far.
pub enum CandidateOutput {
    /// No `Output:` label has come.
    Missing,
    /// The label has no value after it.
    Blank,
    Given(ExampleOutput),
    Invalid(TextError),
}

impl ExampleCandidate {
    /// Adds the candidate to `found` as an example, as an error or as a warning, or drops it.
    pub fn finish(
        mut self,
        source: &ExampleSource,
        interface: &Interface,
        found: &mut FoundExamples,
    ) {
        let has_output_label = !matches!(self.output, CandidateOutput::Missing);
        let has_answer = matches!(self.output, CandidateOutput::Given(_));
        if self.may_be_variable && !has_output_label {
            return;
        }
        // Two kinds of unreadable input are skipped. Any other kind becomes an error below.
        if let Err(error) = &self.input {
            if self.is_described_in_words && !has_answer {
                if self.follows_title {
                    let message = "skipped this example, because it is described in words; to \
                                   store the example, write its values";
                    source.warn(found, TextError::new(self.offset, message));
                }
                return;
            }
            if !has_output_label && self.seems_to_repeat_an_example(found) {
                let message = format!(
                    "skipped this input, which has no output and cannot be read: {}",
                    error.message
                );
                source.warn(found, TextError::new(error.offset, message));
                return;
            }
        }

        if found.in_place.is_none() {
            found.in_place = self.as_in_place_example(source, interface);
        }
        let warnings = std::mem::take(&mut self.warnings);
        let example = self.into_example(source, interface);
        if example.is_ok() {
            for warning in warnings {
                source.warn(found, warning);
            }
        }
        found.push(example.map_err(|error| source.locate(error)));
    }

    /// Returns whether an article seems to be explaining an example here, as in "Take Input: n = 4
    /// as an example".
    fn seems_to_repeat_an_example(&self, found: &FoundExamples) -> bool {
        let previous = found.examples.last();
        let follows_answer = previous.is_some_and(|example| example.expected.is_some());
        !self.follows_title && (follows_answer || self.is_in_sentence)
    }

    fn as_in_place_example(
        &self,
        source: &ExampleSource,
        interface: &Interface,
    ) -> Option<InPlaceExample> {
        let (Ok(input), CandidateOutput::Given(output)) = (&self.input, &self.output) else {
            return None;
        };
        Some(InPlaceExample {
            param: output.in_place_param(interface, input)?,
            line: source.line_of(self.offset),
        })
    }

    fn into_example(self, source: &ExampleSource, interface: &Interface) -> TextResult<Example> {
        let input = self.input?;
        let expected = match self.output {
            CandidateOutput::Missing | CandidateOutput::Blank => None,
            CandidateOutput::Given(output) => Some(output.to_answer(interface, &input)?),
            CandidateOutput::Invalid(error) => return Err(error),
        };
        Ok(source.example(self.offset, input.values, expected))
    }
}
