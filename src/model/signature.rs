use std::borrow::Cow;

use super::{Constraints, Type, Value};
use crate::words::same_identifier;

/// How a solution is called.
#[derive(Debug, Clone)]
pub enum Interface {
    Function(Function),
    /// The input is a list of operations and a list of their arguments; the answer lists results.
    Class(Class),
    /// The input and the answer are one text each.
    Stdio,
}

#[derive(Debug, Clone)]
pub struct Function {
    pub name: String,
    pub params: Vec<Param>,
    pub returns: Type,
    pub in_place: Option<InPlace>,
}

/// The answer is an argument as the call leaves it.
#[derive(Debug, Clone, Copy)]
pub struct InPlace {
    pub param: usize,
    pub cut_to_returned_length: bool,
}

#[derive(Debug, Clone)]
pub struct Class {
    /// Named as the class is.
    pub constructor: Function,
    pub methods: Vec<Function>,
}

#[derive(Debug, Clone)]
pub struct Param {
    pub name: String,
    pub ty: Type,
    pub constraints: Constraints,
}

impl Param {
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self { name: name.into(), ty, constraints: Constraints::default() }
    }
}

impl Function {
    pub fn new(name: impl Into<String>, params: Vec<Param>, returns: Type) -> Self {
        Self { name: name.into(), params, returns, in_place: None }
    }

    pub fn answer_type(&self) -> &Type {
        self.in_place.map_or(&self.returns, |in_place| &self.params[in_place.param].ty)
    }

    /// The answer in what a driver sends, which for an in-place call is `[returned, argument]`.
    pub fn answer_from(&self, sent: Value) -> Value {
        let Some(in_place) = self.in_place else { return sent };
        let Value::List(mut pair) = sent else { return sent };
        let argument = pair.pop().unwrap_or(Value::Null);
        match (pair.pop(), argument) {
            (Some(length), Value::List(mut items)) if in_place.cut_to_returned_length => match length {
                Value::Int(n) if (0..=items.len() as i64).contains(&n) => {
                    items.truncate(n as usize);
                    Value::List(items)
                }
                _ => Value::Foreign(
                    format!("the length {} for a list of {}", length.brief(40), items.len()).into(),
                ),
            },
            (_, argument) => argument,
        }
    }
}

impl Class {
    /// What the operation at `position` calls: the first is always the constructor.
    pub fn operation(&self, position: usize, name: &str) -> Option<&Function> {
        let choices = if position == 0 { std::slice::from_ref(&self.constructor) } else { &self.methods };
        (choices.iter().find(|function| function.name == name))
            .or_else(|| choices.iter().find(|function| same_identifier(&function.name, name)))
    }

    /// The function and the arguments of each operation in a well-typed input.
    pub fn calls<'a>(&'a self, input: &'a [Value]) -> impl Iterator<Item = (&'a Function, &'a [Value])> {
        let calls = input[0].items().iter().zip(input[1].items()).enumerate();
        calls.filter_map(|(position, (name, arguments))| {
            Some((self.operation(position, name.as_str())?, arguments.items()))
        })
    }
}

impl Interface {
    /// The names of an input's parts, in order.
    pub fn input_names(&self) -> Vec<&str> {
        match self {
            Self::Function(function) => function.params.iter().map(|param| &*param.name).collect(),
            Self::Class(_) => vec!["operations", "arguments"],
            Self::Stdio => vec!["input"],
        }
    }

    pub fn answer_type(&self, input: &[Value]) -> Cow<'_, Type> {
        match self {
            Self::Function(function) => Cow::Borrowed(function.answer_type()),
            Self::Class(class) => Cow::Owned(Type::Tuple(
                class.calls(input).map(|(function, _)| function.returns.clone()).collect(),
            )),
            Self::Stdio => Cow::Borrowed(&Type::String),
        }
    }

    pub fn answer_from(&self, sent: Value) -> Value {
        match self {
            Self::Function(function) => function.answer_from(sent),
            _ => sent,
        }
    }

    /// Every function that a solution must have.
    pub fn functions(&self) -> Vec<&Function> {
        match self {
            Self::Function(function) => vec![function],
            Self::Class(class) => std::iter::once(&class.constructor).chain(&class.methods).collect(),
            Self::Stdio => Vec::new(),
        }
    }

    pub fn mentions(&self, wanted: &Type) -> bool {
        self.functions().iter().any(|function| {
            function.returns.mentions(wanted) || function.params.iter().any(|param| param.ty.mentions(wanted))
        })
    }

    /// The first constraint that a well-typed input breaks.
    pub fn violation(&self, input: &[Value]) -> Option<String> {
        let in_call = |function: &Function, arguments: &[Value]| {
            function.params.iter().zip(arguments).find_map(|(param, value)| {
                let (place, rule) = param.constraints.violation(&param.ty, value)?;
                Some(format!("`{}{place}` {rule}", param.name))
            })
        };
        match self {
            Self::Function(function) => in_call(function, input),
            Self::Class(class) => {
                class.calls(input).enumerate().find_map(|(index, (function, arguments))| {
                    let broken = in_call(function, arguments)?;
                    Some(format!("in operation {} (`{}`), {broken}", index + 1, function.name))
                })
            }
            Self::Stdio => None,
        }
    }
}
