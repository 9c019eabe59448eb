//! What a problem's inputs and answers are, and apart from that, how they travel.

use std::borrow::Cow;
use std::sync::Arc;

use crate::constraints::Constraints;
use crate::format::Format;
use crate::format::FormatError;
use crate::model::{Adapter, Class, Function, Interactor, Param, Phrase, Signature, Type, Value};

#[derive(Debug, Clone)]
pub struct Interface {
    pub signature: Signature,
    /// What the values in a whole program's text are. The constraints are then on those, one test at a time.
    pub format: Option<Arc<Format>>,
    pub constraints: Arc<Constraints>,
    pub delivery: Delivery,
    /// At most one for each language. They are known once the problem's folder has been read.
    pub adapters: Arc<[Adapter]>,
    pub phrases: Arc<[Phrase]>,
}

#[derive(Debug, Clone)]
pub enum Delivery {
    /// As the arguments of a call, in a process that serves many.
    Call,
    /// As text on the standard input of a whole program, whose answer is its standard output.
    Stream,
    /// As a stream, but either end may be a file of this name in the program's working folder.
    Files {
        input: Option<String>,
        output: Option<String>,
    },
    /// To an interactor, which talks to a whole program. It is known once the problem's folder has been read.
    Dialogue(Option<Arc<Interactor>>),
}

impl Interface {
    /// With no constraints.
    pub fn of(signature: Signature) -> Self {
        Self {
            constraints: Constraints::new(&signature).into(),
            signature,
            format: None,
            delivery: Delivery::Call,
            adapters: Arc::default(),
            phrases: Arc::default(),
        }
    }

    pub fn call(function: Function) -> Self {
        Self::of(Signature::Function(function))
    }

    /// A whole program, whose input is known only to be some text.
    pub fn stream() -> Self {
        let main = Function::new(
            "main",
            vec![Param::new("input", Type::String)],
            Type::String,
        );
        Self {
            delivery: Delivery::Stream,
            ..Self::call(main)
        }
    }

    /// Whether a solution is a whole program, wherever its text comes from.
    pub fn is_stream(&self) -> bool {
        !matches!(self.delivery, Delivery::Call)
    }

    pub fn is_dialogue(&self) -> bool {
        matches!(self.delivery, Delivery::Dialogue(_))
    }

    pub fn interactor(&self) -> Option<&Interactor> {
        if let Delivery::Dialogue(interactor) = &self.delivery {
            interactor.as_deref()
        } else {
            None
        }
    }

    /// Whether the signature says too little about an input to make one, or to change one.
    pub fn is_opaque(&self) -> bool {
        self.is_stream() && self.format.is_none()
    }

    /// The values of each test in an input, as the constraints see them. Without a format, it is the one test.
    pub fn tests_in<'a>(&self, input: &'a [Value]) -> Result<Vec<Cow<'a, [Value]>>, FormatError> {
        let (Some(format), Some(text)) = (&self.format, self.text_of(input)) else {
            return Ok(vec![input.into()]);
        };
        let tests = format.read(&String::from_utf8_lossy(text.as_bytes()))?;
        Ok(tests.into_iter().map(|test| test.values.into()).collect())
    }

    /// The reverse of [`Self::tests_in`]. Nothing if the tests do not go together, or one lacks a value.
    pub fn input_of(&self, mut tests: Vec<Cow<[Value]>>) -> Option<Vec<Value>> {
        let Some(format) = &self.format else {
            return tests.pop().map(Cow::into_owned);
        };
        self.constraints
            .violation_across_tests(&tests)
            .is_none()
            .then_some(())?;
        Some(self.input_from(Value::text(format.write(&tests)?)))
    }

    /// The first way in which a well-typed input breaks the format or the constraints, in words.
    pub fn violation(&self, input: &[Value]) -> Option<String> {
        let tests = match self.tests_in(input) {
            Ok(tests) => tests,
            Err(misfit) => return Some(format!("{misfit}, against `format`")),
        };
        let in_test = |(number, test): (usize, &Cow<[Value]>)| {
            let broken = self.constraints.violation(test)?;
            Some(if self.constraints.test_count.is_some() {
                format!("in test {number}, {broken}")
            } else {
                broken
            })
        };
        (1..)
            .zip(&tests)
            .find_map(in_test)
            .or_else(|| self.constraints.violation_across_tests(&tests))
    }

    /// The input as a program reads it, which is also how it is stored and shown. A call's has no such form.
    pub fn text_of<'a>(&self, input: &'a [Value]) -> Option<&'a Value> {
        input.first().filter(|_| self.is_stream())
    }

    /// The reverse of [`Self::text_of`].
    pub fn input_from(&self, text: Value) -> Vec<Value> {
        vec![text]
    }

    pub fn function(&self) -> Option<&Function> {
        if let Signature::Function(function) = &self.signature {
            Some(function)
        } else {
            None
        }
    }

    pub fn class(&self) -> Option<&Class> {
        if let Signature::Class(class) = &self.signature {
            Some(class)
        } else {
            None
        }
    }

    /// Every function that a solution must have. A constructor comes first.
    pub fn functions(&self) -> Vec<&Function> {
        match &self.signature {
            Signature::Function(function) => vec![function],
            Signature::Class(class) => std::iter::once(&class.constructor)
                .chain(&class.methods)
                .collect(),
        }
    }

    pub fn mentions(&self, ty: &Type) -> bool {
        self.functions()
            .iter()
            .any(|function| function.mentions(ty))
    }

    /// The names of an input's parts, in order.
    pub fn input_names(&self) -> Vec<&str> {
        self.function()
            .map_or_else(|| vec!["operations", "arguments"], Function::param_names)
    }

    pub fn answer_type(&self, input: &[Value]) -> Cow<'_, Type> {
        match &self.signature {
            Signature::Function(function) => Cow::Borrowed(function.answer_type()),
            Signature::Class(class) => Cow::Owned(Type::Tuple(
                class
                    .calls(input)
                    .map(|(function, _)| function.returns.clone())
                    .collect(),
            )),
        }
    }
}
