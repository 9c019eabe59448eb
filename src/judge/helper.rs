//! Builds and runs a problem's helpers: its checker, its validator and its generator.
//!
//! A checker decides whether an answer is right, a validator decides whether an input is valid, and
//! a generator makes inputs.
//!
//! A helper is the user's code, and it is built and run in the same way as a solution. But when a
//! helper crashes or hangs, that is an error in the user's files, and never a solution's verdict.

use std::borrow::Cow;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::language::{BuildRequest, BuildResult, Builder, Source};
use crate::model::{Function, Value, Verdict};
use crate::problem::{Interface, Problem};
use crate::worker::{Reply, RunPolicy, Runner};

/// A value in an error message is shortened to about this many characters.
const MAX_VALUE_CHARS: usize = 60;

/// A built checker, validator or generator. Each clone has its own process.
pub struct HelperRunner {
    source_path: PathBuf,
    pub runner: Runner,
    /// The error from the first call that timed out. The runner skips every call after the first
    /// timeout, so this error is also returned for every later call.
    timeout_error: Option<Error>,
}

impl Clone for HelperRunner {
    fn clone(&self) -> Self {
        Self {
            source_path: self.source_path.clone(),
            runner: Runner::new(self.runner.program().clone(), RunPolicy::HELPER),
            timeout_error: None,
        }
    }
}

impl HelperRunner {
    /// Builds a helper. In a stdin/stdout problem it runs as a whole program, as the solutions do.
    /// In any other problem, the helper's source must define `function`, and verdikt calls it.
    pub fn build(
        builder: &Builder,
        problem: &Problem,
        source: &Source,
        function: Function,
    ) -> BuildResult<Self> {
        let is_whole_program = problem.interface.is_whole_program();
        // A program that only defines the function would exit with 0, and so accept everything.
        if is_whole_program && source.language.never_calls(&source.text, &function.name) {
            let message = format!(
                "nothing calls `{}`, but in a stdin/stdout problem this file runs as a whole \
                 program; call the function, and print its result or use it as the exit status",
                function.name
            );
            return Err(Error::at(&source.path, message).into());
        }
        let interface = if is_whole_program {
            Interface::for_whole_program()
        } else {
            Interface::for_function(function)
        };
        let program = builder.build_helper(BuildRequest {
            interface: &interface,
            limits: problem.helper_limits(),
            ..BuildRequest::for_answers(source, problem)
        })?;
        Ok(Self {
            source_path: source.path.clone(),
            runner: Runner::new(program, RunPolicy::HELPER),
            timeout_error: None,
        })
    }

    /// Starts again with a new process, and forgets any earlier timeout.
    pub(super) fn reset(&mut self) {
        // A clone has a new runner and no stored error.
        *self = self.clone();
    }

    pub fn is_whole_program(&self) -> bool {
        self.runner.program().interface.is_whole_program()
    }

    /// Converts a case's input to the values for [`Interface::input_params`].
    pub fn input_values<'a>(interface: &Interface, input: &'a [Value]) -> Cow<'a, [Value]> {
        if interface.class().is_none() {
            return Cow::Borrowed(input);
        }
        let operations = input[0].clone();
        let arguments = Self::json_texts(&input[1]);
        Cow::Owned(vec![operations, arguments])
    }

    /// Returns a list that has the JSON text of each item of `list`.
    pub fn json_texts(list: &Value) -> Value {
        let items = list.items().iter();
        Value::List(items.map(|item| Value::text(item.to_string())).collect())
    }

    /// Runs the helper on each input.
    pub fn replies(&mut self, inputs: &[impl AsRef<[Value]>]) -> Result<Vec<Reply>> {
        self.runner.call_each(inputs).collect()
    }

    /// Returns the answer in the helper's reply to `input`. It is an error if the helper crashed
    /// or exceeded a limit.
    pub fn answer(&mut self, input: &[Value], reply: Reply) -> Result<Value> {
        let failure = match reply.answers {
            Ok(mut answers) => return Ok(answers.swap_remove(0)),
            Err(failure) => failure,
        };
        let advice = format!("correct the program\n{}", reply.printed.text());
        let error = self.error(input, &failure.reason, advice.trim_end());
        if matches!(failure.verdict, Verdict::TimeLimit | Verdict::Skipped) {
            return Err(self.timeout_error.get_or_insert(error).clone());
        }
        Err(error)
    }

    /// Reads the reply of a `check` or `validate` function. It returns `None` if the function
    /// returned true, and the text that the function printed if it returned false.
    pub(super) fn rejection(&mut self, input: &[Value], reply: Reply) -> Result<Option<String>> {
        if has_failed_assert(&reply)
            && let Some(failure) = reply.run_failure()
        {
            let advice = "a failed `assert` is a crash; to reject, print the reason and \
                          `return False`";
            return Err(self.error(input, &failure.reason, advice));
        }
        let printed = reply.printed.text().trim().to_owned();
        match self.answer(input, reply)? {
            Value::Bool(true) => Ok(None),
            Value::Bool(false) => Ok(Some(printed)),
            other => {
                let cause = format!("it returned {}", other.excerpt(MAX_VALUE_CHARS));
                Err(self.error(input, &cause, "make it return true or false"))
            }
        }
    }

    /// Returns an error that names the helper's file, its input, what went wrong and what to do.
    pub fn error(&self, input: &[Value], cause: &str, advice: &str) -> Error {
        let input = Value::excerpt_of_all(input, MAX_VALUE_CHARS);
        let message = format!("this program failed when given {input}: {cause}; {advice}");
        Error::at(&self.source_path, message)
    }
}

/// Returns whether a Python helper ended with a failed `assert`. A program can raise that exception
/// itself, so use this only to choose advice.
pub(super) fn has_failed_assert(reply: &Reply) -> bool {
    let Some(failure) = reply.run_failure() else {
        return false;
    };
    failure.reason.starts_with("it raised AssertionError")
}
