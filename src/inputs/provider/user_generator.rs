//! Runs the generator that a user wrote for a problem, such as `cases/<problem>/generator.rs`.
//!
//! If the problem's solution is a function or a class, the generator is a function `generate(seed,
//! size)` that returns the arguments. For a stdin/stdout problem, it is a program that takes the
//! seed and the size as command-line arguments and prints an input.

use crate::error::{Error, Result};
use crate::inputs::request::{InputRequest, TargetSize};
use crate::json::{JsonNode, decode_input};
use crate::judge::HelperRunner;
use crate::language::{BuildResult, Builder};
use crate::model::{ClassInput, Value};
use crate::problem::Interface;
use crate::worker::Reply;
use crate::workspace::Suite;

/// The `size` that a user's generator is given for the largest inputs.
pub const MAX_GENERATOR_SIZE: usize = 100;
/// A generator program that prints nothing is tried with this many seeds before an error is
/// reported.
const SEEDS_TRIED_FOR_OUTPUT: u64 = 10;
/// An error message shows about this many characters of a generated value.
const MAX_SHOWN_CHARS: usize = 80;

/// A problem's own generator, built and ready to run.
pub struct UserGenerator {
    helper: HelperRunner,
}

impl UserGenerator {
    /// Builds the problem's generator. Returns `None` if the problem has none.
    pub fn build(builder: &Builder, suite: &Suite) -> BuildResult<Option<Self>> {
        let Some(source) = &suite.helpers.generator else {
            return Ok(None);
        };
        let function = suite.problem.interface.generator_function();
        let helper = HelperRunner::build(builder, &suite.problem, source, function)?;
        Ok(Some(Self { helper }))
    }

    /// Returns one input for each request. The generator's `size` is at most `max_size`. An input
    /// that has the wrong types, or that breaks a constraint, is an error.
    pub fn inputs(
        &mut self,
        interface: &Interface,
        requests: &[InputRequest],
        max_size: usize,
    ) -> Result<Vec<Vec<Value>>> {
        let calls: Vec<Vec<Value>> = requests
            .iter()
            .map(|request| {
                self.call_values(request.seed, generator_size(request.size).min(max_size))
            })
            .collect();
        let replies = self.helper.replies(&calls)?;
        let mut inputs = Vec::with_capacity(calls.len());
        for (call, reply) in calls.iter().zip(replies) {
            let generated = self.output(call, reply)?;
            if self.helper.is_whole_program() && generated.as_bytes().is_empty() {
                self.check_prints_something()?;
            }
            match to_input(interface, &generated) {
                Ok(input) => inputs.push(input),
                Err(reason) => return Err(self.error(call, &reason, "correct the generator")),
            }
        }
        Ok(inputs)
    }

    /// Returns the values that are sent to the generator for one input.
    fn call_values(&self, seed: u64, size: usize) -> Vec<Value> {
        if self.helper.is_whole_program() {
            // A program is sent its standard input, which is empty, and then its arguments.
            vec![
                Value::text(""),
                Value::text(seed.to_string()),
                Value::text(size.to_string()),
            ]
        } else {
            vec![Value::Int(seed as i64), Value::Int(size as i64)]
        }
    }

    /// Returns what the generator returned or printed, or an error if it failed.
    fn output(&mut self, call: &[Value], reply: Reply) -> Result<Value> {
        self.helper.answer(seed_and_size(call), reply)
    }

    fn error(&self, call: &[Value], reason: &str, advice: &str) -> Error {
        self.helper.error(seed_and_size(call), reason, advice)
    }

    /// Fails if the generator prints nothing even at its largest size. One empty input may be
    /// intended, but a generator that never prints anything is broken.
    fn check_prints_something(&mut self) -> Result<()> {
        for seed in 1..=SEEDS_TRIED_FOR_OUTPUT {
            let call = self.call_values(seed, MAX_GENERATOR_SIZE);
            let reply = self.helper.runner.call(&call)?;
            if !self.output(&call, reply)?.as_bytes().is_empty() {
                return Ok(());
            }
        }
        Err(self.error(
            &self.call_values(1, MAX_GENERATOR_SIZE),
            "the generator prints nothing",
            "make the generator print an input to its standard output",
        ))
    }
}

/// Returns the part of a call that an error message shows.
fn seed_and_size(call: &[Value]) -> &[Value] {
    &call[call.len() - 2..]
}

fn generator_size(size: TargetSize) -> usize {
    match size {
        TargetSize::Tiny(size) | TargetSize::UpTo(size) | TargetSize::About(size) => {
            size.min(MAX_GENERATOR_SIZE)
        }
        TargetSize::MostlyMax | TargetSize::Max => MAX_GENERATOR_SIZE,
    }
}

/// Converts the generator's output to an input. The error says what is wrong with that output.
///
/// The conversion goes through JSON, so that a generated input gets all the checks that the input
/// of a stored case gets.
fn to_input(interface: &Interface, generated: &Value) -> Result<Vec<Value>, String> {
    let json = to_json(interface, generated);
    let input = match JsonNode::parse(&json).and_then(|node| decode_input(node, interface)) {
        Ok(input) => input,
        Err(error) => {
            return Err(format!(
                "the generator made {}, which is not an input of this problem ({})",
                generated.excerpt(MAX_SHOWN_CHARS),
                error.message
            ));
        }
    };
    match interface.describe_violation(&input) {
        Some(violation) => Err(format!("the generator made an input in which {violation}")),
        None => Ok(input),
    }
}

/// Writes what the generator made as a case file would write the input.
fn to_json(interface: &Interface, generated: &Value) -> String {
    if interface.class().is_some() && generated.items().len() == 2 {
        // The input of a class is two lists: the names of the calls, and the arguments of each. The
        // generator gives the arguments as JSON text, such as `"[1, 2]"`, so they are inserted
        // without quotes.
        let class_input = ClassInput::new(generated.items());
        let operations = &generated.items()[ClassInput::OPERATIONS];
        let arguments: Vec<&str> = class_input.arguments.iter().map(Value::as_str).collect();
        return format!("[{operations}, [{}]]", arguments.join(", "));
    }
    let is_only_argument = interface.input_names().len() == 1 && !interface.is_whole_program();
    if is_only_argument {
        format!("[{generated}]")
    } else {
        generated.to_string()
    }
}
