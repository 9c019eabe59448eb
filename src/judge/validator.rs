//! Runs a problem's validator, which is the user's own code for deciding whether an input is valid.
//!
//! A validator checks the rules that the problem's constraints cannot express. If the problem asks
//! for a function or a class, the validator is a function `validate` that returns true or false.
//! For a stdin/stdout problem, it is a program that reads the input, and accepts it by exiting with
//! 0 or 42. If the problem follows the conventions of the Kattis judge, only 42 accepts.

use std::borrow::Cow;

use super::helper::HelperRunner;
use crate::error::{Error, Result};
use crate::language::{BuildResult, Builder};
use crate::model::{Value, is_at_or_under};
use crate::problem::Problem;
use crate::words::shorten;
use crate::worker::Reply;
use crate::worker::checker_protocol::KATTIS_ACCEPTED;
use crate::workspace::{Case, Suite};

/// A validator's message is shortened to about this many characters.
const MAX_MESSAGE_CHARS: usize = 300;

/// A built validator, ready to be given inputs.
pub struct Validator<'a> {
    helper: HelperRunner,
    problem: &'a Problem,
}

impl<'a> Validator<'a> {
    /// Builds the problem's validator. It returns `None` if the problem has no validator.
    pub fn build(builder: &Builder, suite: &'a Suite) -> BuildResult<Option<Self>> {
        let Some(source) = &suite.helpers.validator else {
            return Ok(None);
        };
        let problem = &suite.problem;
        let function = problem.interface.validator_function();
        let helper = HelperRunner::build(builder, problem, source, function)?;
        Ok(Some(Self { helper, problem }))
    }

    /// Validates stored cases. For each case, it returns an error if the validator rejects the
    /// input, and `None` otherwise.
    pub fn check_cases(
        builder: &Builder,
        suite: &'a Suite,
        cases: &[Case],
    ) -> BuildResult<Vec<Option<Error>>> {
        let Some(mut validator) = Self::build(builder, suite)? else {
            return Ok(vec![None; cases.len()]);
        };
        let cases: Vec<&Case> = cases.iter().collect();
        let mut errors = Vec::new();
        for batch in Suite::batches(&cases) {
            let Ok(loaded) = suite.load_all(batch) else {
                // Loading can fail only for a case that is read from disk, and such a case is alone
                // in its batch. So one `None` covers the batch. The failure to load is reported
                // later, when the case is judged.
                errors.push(None);
                continue;
            };
            let mut calls = Vec::new();
            for (case, data) in batch.iter().zip(&loaded) {
                calls.push(validator.values_for_call(&case.id, &data.input));
            }
            for (case, rejection) in batch.iter().zip(validator.run(&calls)?) {
                errors.push(rejection.map(|message| invalid_case_error(case, &message)));
            }
        }
        Ok(errors)
    }

    /// Validates inputs that are not stored cases. For each input, it returns `None` if the input
    /// is valid, and otherwise the validator's message, which may be empty.
    pub fn check_inputs(&mut self, inputs: &[impl AsRef<[Value]>]) -> Result<Vec<Option<String>>> {
        let calls: Vec<_> = inputs
            .iter()
            // These inputs belong to no case, so the case id is empty.
            .map(|input| self.values_for_call("", input.as_ref()))
            .collect();
        self.run(&calls)
    }

    /// Formats a validator's message for the end of a sentence: in parentheses, after a space.
    /// An empty message stays empty.
    pub fn in_parentheses(message: &str) -> String {
        if message.is_empty() {
            String::new()
        } else {
            format!(" ({})", shorten(message, MAX_MESSAGE_CHARS))
        }
    }

    /// Returns the values that the validator is given: the input, and then any command-line
    /// arguments that `problem.json` sets.
    ///
    /// `problem.json` lists folders of cases, each with its arguments. The innermost folder that
    /// holds the case is used. If no folder holds the case, the last folder in the list is used.
    fn values_for_call<'i>(&self, case_id: &str, input: &'i [Value]) -> Cow<'i, [Value]> {
        let by_folder = &self.problem.validator_arguments;
        let innermost = by_folder
            .iter()
            .filter(|(folder, _)| is_at_or_under(case_id, folder))
            .max_by_key(|(folder, _)| folder.len());
        let mut values = HelperRunner::input_values(&self.problem.interface, input);
        if let Some((_, arguments)) = innermost.or(by_folder.last()) {
            for argument in arguments {
                values.to_mut().push(Value::text(&**argument));
            }
        }
        values
    }

    fn run(&mut self, calls: &[Cow<[Value]>]) -> Result<Vec<Option<String>>> {
        let replies = self.helper.replies(calls)?;
        let mut rejections = Vec::new();
        for (call, reply) in calls.iter().zip(replies) {
            rejections.push(self.rejection(call, reply)?);
        }
        Ok(rejections)
    }

    /// Returns `None` if `reply` accepts the input, and the validator's message otherwise.
    fn rejection(&mut self, input: &[Value], reply: Reply) -> Result<Option<String>> {
        // A reply has an exit code only if a program exited with a status other than 0.
        if let Some(status) = reply.exit_code {
            if status == KATTIS_ACCEPTED {
                return Ok(None);
            }
            return Ok(Some(reply.printed.text().trim().to_owned()));
        }
        if !self.helper.is_whole_program() {
            return self.helper.rejection(input, reply);
        }
        // `answer` is called only for its error, which it returns if the program crashed or hung.
        // Otherwise the program exited with 0.
        self.helper.answer(input, reply)?;
        if self.problem.follows_kattis {
            let message =
                "the validator exited with 0, but with \"judge\": \"kattis\" only 42 means valid";
            return Ok(Some(message.to_owned()));
        }
        Ok(None)
    }
}

fn invalid_case_error(case: &Case, message: &str) -> Error {
    case.error(format!(
        "the problem's validator refuses this input{}; correct the case or the validator",
        Validator::in_parentheses(message)
    ))
}
