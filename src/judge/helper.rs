//! A checker, validator or generator: users' code whose failure is an error, never a verdict.

use std::borrow::Cow;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::language::{Builder, Built, Job, Source};
use crate::model::{Function, Param, Type, Value, Verdict};
use crate::problem::{Interface, Problem};
use crate::worker::{Policy, Reply, Runner};

pub struct Helper {
    path: PathBuf,
    pub runner: Runner,
    /// It is not waited for again once it has hung, and this stands for every later call.
    hang: Option<Error>,
}

/// A copy has its own process.
impl Clone for Helper {
    fn clone(&self) -> Self {
        let runner = Runner::new(self.runner.program().clone(), Policy::HELPER);
        Self {
            path: self.path.clone(),
            runner,
            hang: None,
        }
    }
}

impl Helper {
    /// It is delivered to as the solutions are: as that function, or as a whole program.
    pub fn build(
        builder: &Builder,
        problem: &Problem,
        source: &Source,
        function: Function,
    ) -> Built<Self> {
        // It would exit with 0, which accepts everything.
        if problem.interface.is_stream()
            && source.language.never_calls(&source.text, &function.name)
        {
            let message = format!(
                "nothing calls `{}`, and in a stdin/stdout problem this runs as a whole program; \
                 call it, and print or exit with its result",
                function.name
            );
            return Err(Error::at(&source.path, message).into());
        }
        let interface = &if problem.interface.is_stream() {
            Interface::stream()
        } else {
            Interface::call(function)
        };
        let limits = problem.helper_limits();
        let program = builder.build_helper(Job {
            interface,
            limits,
            ..Job::answering(source, problem)
        })?;
        Ok(Self {
            path: source.path.clone(),
            runner: Runner::new(program, Policy::HELPER),
            hang: None,
        })
    }

    pub fn is_program(&self) -> bool {
        self.runner.program().interface.is_stream()
    }

    /// How helpers see an input. A class problem's arguments, being of mixed types, are JSON texts.
    pub fn input_params(interface: &Interface) -> Vec<Param> {
        let texts = || {
            interface
                .input_names()
                .into_iter()
                .map(|name| Param::new(name, Type::String.list_of()))
        };
        interface
            .function()
            .map_or_else(|| texts().collect(), |function| function.params.clone())
    }

    pub fn input_values<'a>(interface: &Interface, input: &'a [Value]) -> Cow<'a, [Value]> {
        match interface.class() {
            Some(_) => vec![input[0].clone(), Self::json_texts(&input[1])].into(),
            None => input.into(),
        }
    }

    pub fn json_texts(list: &Value) -> Value {
        Value::List(
            list.items()
                .iter()
                .map(|item| Value::text(item.to_string()))
                .collect(),
        )
    }

    pub fn replies(&mut self, inputs: &[impl AsRef<[Value]>]) -> Result<Vec<Reply>> {
        self.runner.replies(inputs).collect()
    }

    /// The answer in its reply to `input`; or, if it has none, an error that shows why.
    pub fn answer(&mut self, input: &[Value], reply: Reply) -> Result<Value> {
        reply
            .answers
            .map(|mut answers| answers.swap_remove(0))
            .map_err(|fault| {
                let remedy = format!("correct it\n{}", reply.printed.text());
                let error = self.error(input, &fault.reason, remedy.trim_end());
                match fault.verdict {
                    Verdict::TimeLimit | Verdict::Skipped => self.hang.get_or_insert(error).clone(),
                    _ => error,
                }
            })
    }

    /// What it printed, if its answer is no.
    pub fn objection(&mut self, input: &[Value], reply: Reply) -> Result<Option<String>> {
        let said = reply.printed.text().trim().to_owned();
        match self.answer(input, reply)? {
            Value::Bool(is_accepted) => Ok((!is_accepted).then_some(said)),
            other => Err(self.error(
                input,
                &format!("it returned {}", other.brief(60)),
                "return true or false",
            )),
        }
    }

    pub fn error(&self, input: &[Value], what_happened: &str, remedy: &str) -> Error {
        Error::at(
            &self.path,
            format!(
                "given {}, {what_happened}; {remedy}",
                Value::brief_all(input, 60)
            ),
        )
    }
}
