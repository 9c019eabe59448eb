//! A checker, validator or generator: users' code whose failure is an error, never a verdict.

use std::path::PathBuf;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::language::{Builder, Job, Unbuilt, never_calls};
use crate::model::{Class, Function, Interface, Limits, Param, Problem, Source, Type, Value, Verdict};
use crate::worker::{Reply, Runner};

pub struct Helper {
    path: PathBuf,
    runner: Runner,
    /// Once it has hung, it is not waited for again.
    hang: Option<Error>,
}

/// A copy has its own process.
impl Clone for Helper {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), runner: Runner::new(self.runner.program()), hang: None }
    }
}

impl Helper {
    /// Builds it as that function; or, for a stdin/stdout problem, as a whole program.
    pub fn build(
        builder: &Builder,
        problem: &Problem,
        source: &Source,
        function: Function,
    ) -> Result<Self, Unbuilt> {
        let interface = match problem.interface {
            // It would exit with 0, which accepts everything.
            Interface::Stdio if never_calls(source, &function.name) => {
                let message = format!(
                    "nothing calls `{}`, and in a stdin/stdout problem this runs as a whole program; \
                     call it, and print or exit with its result",
                    function.name
                );
                return Err(Error::at(&source.path, message).into());
            }
            Interface::Stdio => Interface::Stdio,
            _ => Interface::Function(function),
        };
        let limits = Limits {
            time: (5 * problem.limits.time).max(Duration::from_secs(2)),
            memory_bytes: problem.limits.memory_bytes.max(1 << 30),
        };
        match builder.build(&Job { interface: &interface, limits, ..Job::answering(source, problem) }) {
            Ok(program) => Ok(Self { path: source.path.clone(), runner: Runner::new(&program), hang: None }),
            Err(Unbuilt::Rejected(output)) => {
                let output = crate::words::shorten(output.trim_end(), 4000);
                Err(Error::at(&source.path, format!("this does not compile; correct it\n{output}")).into())
            }
            Err(unbuilt) => Err(unbuilt),
        }
    }

    /// How helpers see an input. A class problem's arguments, being of mixed types, are JSON texts.
    pub fn input_params(interface: &Interface) -> Vec<Param> {
        match interface {
            Interface::Function(function) => function.params.clone(),
            _ => interface
                .input_names()
                .into_iter()
                .map(|name| Param::new(name, Type::String.list_of()))
                .collect(),
        }
    }

    pub fn input_values(interface: &Interface, input: &[Value]) -> Vec<Value> {
        match interface {
            Interface::Class(Class { .. }) => vec![input[0].clone(), Self::json_texts(&input[1])],
            _ => input.to_vec(),
        }
    }

    pub fn json_texts(list: &Value) -> Value {
        Value::List(list.items().iter().map(|item| Value::text(item.to_string())).collect())
    }

    /// Answers the first of the inputs, and as many after it as come cheaply.
    pub fn call_some<'a>(&mut self, inputs: impl Iterator<Item = &'a [Value]>) -> Result<Vec<Reply>> {
        self.hang.clone().map_or_else(|| self.runner.call_some(inputs), Err)
    }

    pub fn call(&mut self, input: &[Value]) -> Result<Reply> {
        Ok(self.call_some(std::iter::once(input))?.swap_remove(0))
    }

    /// The answer in its reply to `input`; or, if it has none, an error that shows why.
    pub fn answer(&mut self, input: &[Value], reply: Reply) -> Result<Value> {
        let printed = reply.printed.text();
        reply.into_answer().map_err(|fault| {
            let printed = if printed.is_empty() { printed } else { format!("\n{}", printed.trim_end()) };
            let error = self.error(input, &fault.reason, &format!("correct it{printed}"));
            if fault.verdict == Verdict::TimeLimit {
                self.hang = Some(error.clone());
            }
            error
        })
    }

    pub fn yes_or_no(&mut self, input: &[Value], reply: Reply) -> Result<bool> {
        match self.answer(input, reply)? {
            Value::Bool(flag) => Ok(flag),
            other => {
                Err(self.error(input, &format!("it returned {}", other.brief(60)), "return true or false"))
            }
        }
    }

    pub fn error(&self, input: &[Value], what_happened: &str, remedy: &str) -> Error {
        let input: Vec<_> = input.iter().map(|value| value.brief(60)).collect();
        Error::at(&self.path, format!("given {}, {what_happened}; {remedy}", input.join(", ")))
    }
}
