//! The interface of a problem: what its inputs and answers are, and how they get to and from a solution.
//!
//! An input is always a list of values. For a function, these are its arguments. For a class, they are the list of
//! operations and the list of their arguments. A *whole program* is a solution with its own `main`. For it, the one
//! value is the text that the program reads.
//!
//! Constraints and the input generator work on *tests*. The input of a function or a class is one test. The text of a
//! whole program is split by its format into one or more tests, each with one value for each name in the format.

use std::borrow::Cow;
use std::sync::Arc;

use crate::constraints::Constraints;
use crate::format::{Format, FormatError};
use crate::model::{
    Adapter, AnswerPhrase, Class, Function, Interactor, Param, Signature, Type, Value,
};

#[derive(Debug, Clone)]
pub struct Interface {
    pub signature: Signature,
    /// The layout of a whole program's input, if the problem describes it.
    pub format: Option<Arc<Format>>,
    pub constraints: Arc<Constraints>,
    pub delivery: Delivery,
    /// The problem's adapters, with at most one for each language. An adapter is a source file that builds a
    /// solution's real arguments from a case. It is in the problem's folder, so this list is empty until that folder
    /// has been read.
    pub adapters: Arc<[Adapter]>,
    /// The sentences that a statement's examples show in place of an answer, with the answers that they stand for.
    pub phrases: Arc<[AnswerPhrase]>,
}

/// How an input gets to a solution, and how the answer gets back.
#[derive(Debug, Clone)]
pub enum Delivery {
    /// The solution is a function or a class. It is called in a process that serves many calls.
    Call,
    /// The solution is a whole program, which reads standard input and writes standard output.
    Stream,
    /// The solution is a whole program, which reads or writes files with these names in its working folder.
    /// Where a name is `None`, the program uses the standard stream.
    Files {
        input: Option<String>,
        output: Option<String>,
    },
    /// The solution is a whole program that talks to a second program, the *interactor*. Only the interactor gets the
    /// case's input. The interactor is `None` until the problem's folder has been read.
    Dialogue(Option<Arc<Interactor>>),
}

impl Interface {
    /// Creates the interface of a function or a class that has no constraints.
    pub fn new(signature: Signature) -> Self {
        Self {
            constraints: Arc::new(Constraints::new(&signature)),
            signature,
            format: None,
            delivery: Delivery::Call,
            adapters: Arc::default(),
            phrases: Arc::default(),
        }
    }

    pub fn for_function(function: Function) -> Self {
        Self::new(Signature::Function(function))
    }

    /// Creates the interface of a whole program that has no format, so that its input can be any text.
    pub fn for_whole_program() -> Self {
        let main = Function::new(
            "main",
            vec![Param::new("input", Type::String)],
            Type::String,
        );
        Self {
            delivery: Delivery::Stream,
            ..Self::for_function(main)
        }
    }

    /// Returns whether a solution is a whole program, and not a function or a class.
    pub fn is_whole_program(&self) -> bool {
        !matches!(self.delivery, Delivery::Call)
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self.delivery, Delivery::Dialogue(_))
    }

    pub fn interactor(&self) -> Option<&Interactor> {
        match &self.delivery {
            Delivery::Dialogue(interactor) => interactor.as_deref(),
            _ => None,
        }
    }

    /// Returns whether an input is text without a format. verdikt cannot generate such an input, or make it smaller.
    pub fn has_unstructured_input(&self) -> bool {
        self.is_whole_program() && self.format.is_none()
    }

    /// Returns the values of each test in an input. Without a format, the input itself is the only test.
    pub fn split_into_tests<'a>(
        &self,
        input: &'a [Value],
    ) -> Result<Vec<Cow<'a, [Value]>>, FormatError> {
        let (Some(format), Some(text)) = (&self.format, self.input_text(input)) else {
            return Ok(vec![Cow::Borrowed(input)]);
        };
        let tests = format.read(&String::from_utf8_lossy(text.as_bytes()))?;
        Ok(tests
            .into_iter()
            .map(|test| Cow::Owned(test.values))
            .collect())
    }

    /// Joins tests into one input. Returns `None` if a test lacks a value, or if the tests together violate a
    /// constraint such as `sum(n) <= 10^5`.
    pub fn input_from_tests(&self, mut tests: Vec<Cow<[Value]>>) -> Option<Vec<Value>> {
        let Some(format) = &self.format else {
            return tests.pop().map(Cow::into_owned);
        };
        if self.constraints.violation_across_tests(&tests).is_some() {
            return None;
        }
        let text = format.write(&tests)?;
        Some(self.input_from_text(Value::text(text)))
    }

    /// Describes the first way in which an input violates the format or the constraints. Returns `None` if the input
    /// is valid. The input must already have the right types.
    pub fn describe_violation(&self, input: &[Value]) -> Option<String> {
        let tests = match self.split_into_tests(input) {
            Ok(tests) => tests,
            Err(error) => return Some(format!("{error}, so the input does not match `format`")),
        };
        for (index, test) in tests.iter().enumerate() {
            let Some(violation) = self.constraints.describe_violation(test) else {
                continue;
            };
            if self.constraints.test_count.is_some() {
                return Some(format!("in test {}, {violation}", index + 1));
            }
            return Some(violation);
        }
        self.constraints.violation_across_tests(&tests)
    }

    /// Returns the text that a whole program reads, or `None` for a function or a class.
    pub fn input_text<'a>(&self, input: &'a [Value]) -> Option<&'a Value> {
        if self.is_whole_program() {
            input.first()
        } else {
            None
        }
    }

    /// Makes the input of a whole program from its text.
    pub fn input_from_text(&self, text: Value) -> Vec<Value> {
        vec![text]
    }

    /// Returns `None` for a class. A whole program counts as a function from text to text.
    pub fn function(&self) -> Option<&Function> {
        match &self.signature {
            Signature::Function(function) => Some(function),
            Signature::Class(_) => None,
        }
    }

    pub fn class(&self) -> Option<&Class> {
        match &self.signature {
            Signature::Class(class) => Some(class),
            Signature::Function(_) => None,
        }
    }

    /// Returns every function that a solution must have. For a class, the constructor comes first.
    pub fn functions(&self) -> Vec<&Function> {
        match &self.signature {
            Signature::Function(function) => vec![function],
            Signature::Class(class) => {
                let mut functions = vec![&class.constructor];
                functions.extend(&class.methods);
                functions
            }
        }
    }

    /// Returns whether any parameter or result has this type, or contains it.
    pub fn uses_type(&self, ty: &Type) -> bool {
        self.functions()
            .iter()
            .any(|function| function.uses_type(ty))
    }

    /// Returns the name of each value of an input.
    pub fn input_names(&self) -> Vec<&str> {
        match &self.signature {
            Signature::Function(function) => function.param_names(),
            Signature::Class(_) => vec!["operations", "arguments"],
        }
    }

    /// Returns the type of the answer to an input. For a class, it has one result for each operation in the input.
    pub fn answer_type(&self, input: &[Value]) -> Cow<'_, Type> {
        match &self.signature {
            Signature::Function(function) => Cow::Borrowed(function.answer_type()),
            Signature::Class(class) => {
                let results = class
                    .calls(input)
                    .map(|(function, _)| function.returns.clone());
                Cow::Owned(Type::Tuple(results.collect()))
            }
        }
    }
}
