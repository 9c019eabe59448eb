//! Functions and classes, as `problem.json` declares them.

use super::{NodeType, Type, Value};
use crate::words::same_identifier;

/// An input's structure: named, typed values. Checking, generating and shrinking need no more.
#[derive(Debug, Clone)]
pub enum Signature {
    Function(Function),
    /// The input is a list of operations and a list of their arguments; the answer lists results.
    Class(Class),
}

#[derive(Debug, Clone)]
pub struct Function {
    pub name: String,
    pub params: Vec<Param>,
    pub returns: Type,
    pub in_place: Option<InPlace>,
    pub origin: Origin,
}

/// Where the nodes of an answer must come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Anywhere,
    /// None is the input's.
    Copy,
    /// The answer is one node of the input, and its links do not count.
    Original,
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
}

impl Param {
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self {
            name: name.into(),
            ty,
        }
    }
}

impl Function {
    pub fn new(name: impl Into<String>, params: Vec<Param>, returns: Type) -> Self {
        Self {
            name: name.into(),
            params,
            returns,
            in_place: None,
            origin: Origin::Anywhere,
        }
    }

    pub fn answer_type(&self) -> &Type {
        self.in_place
            .map_or(&self.returns, |in_place| &self.params[in_place.param].ty)
    }

    pub fn mentions(&self, wanted: &Type) -> bool {
        let returned = if let Type::Tuple(parts) = &self.returns {
            parts
        } else {
            std::slice::from_ref(&self.returns)
        };
        self.params
            .iter()
            .map(|param| &param.ty)
            .chain(returned)
            .any(|ty| ty.innermost() == wanted)
    }

    /// Whether it both takes and returns nodes, so that an [`Origin`] can be asked of them.
    pub fn passes_nodes(&self) -> bool {
        let has_nodes = |ty: &Type| ty.innermost().node().is_some();
        has_nodes(self.answer_type()) && self.params.iter().any(|param| has_nodes(&param.ty))
    }

    pub fn param_names(&self) -> Vec<&str> {
        self.params.iter().map(|param| &*param.name).collect()
    }

    /// The parameter in which a number, given for the one at `index`, names a node: the first of its type.
    pub fn owner_of_node(&self, index: usize) -> Option<usize> {
        let ty = &self.params[index].ty;
        self.params[..index]
            .iter()
            .position(|param| param.ty == *ty)
            .filter(|_| ty.node().is_some_and(NodeType::is_flat))
    }

    /// The answer in what a driver sends, which for an in-place call is `[returned, argument]`.
    pub fn answer_from(&self, mut sent: Value) -> Value {
        let (Some(in_place), Value::List(pair)) = (self.in_place, &mut sent) else {
            return sent;
        };
        match (pair.pop(), pair.pop()) {
            (Some(Value::List(mut items)), Some(length)) if in_place.cut_to_returned_length => {
                match length {
                    Value::Int(length) if (0..=items.len() as i64).contains(&length) => {
                        items.truncate(length as usize);
                        Value::List(items)
                    }
                    _ => Value::foreign(format!(
                        "the length {} for a list of {}",
                        length.brief(40),
                        items.len()
                    )),
                }
            }
            (argument, _) => argument.unwrap_or(Value::Null),
        }
    }
}

impl Class {
    /// What the operation at `position` calls: the first is always the constructor.
    pub fn operation(&self, position: usize, name: &str) -> Option<&Function> {
        let choices = if position == 0 {
            std::slice::from_ref(&self.constructor)
        } else {
            &self.methods
        };
        (choices.iter().find(|function| function.name == name)).or_else(|| {
            choices
                .iter()
                .find(|function| same_identifier(&function.name, name))
        })
    }

    /// The function and the arguments of each operation in a well-typed input.
    pub fn calls<'a>(&self, input: &'a [Value]) -> impl Iterator<Item = (&Function, &'a [Value])> {
        let input = ClassInput::new(input);
        let calls = input.operations.iter().zip(input.arguments).enumerate();
        calls.filter_map(|(position, (name, arguments))| {
            Some((self.operation(position, name.as_str())?, arguments.items()))
        })
    }
}

/// The input of a class problem. It is stored as two lists of equal length, as LeetCode writes it.
/// The first entry of each list belongs to the constructor.
#[derive(Debug, Clone, Copy)]
pub struct ClassInput<'a> {
    /// The name of the class, and then the name of each method that is called.
    pub operations: &'a [Value],
    /// One list of arguments for each operation.
    pub arguments: &'a [Value],
}

impl<'a> ClassInput<'a> {
    /// The position of the list of operations among the values of an input.
    pub const OPERATIONS: usize = 0;
    /// The position of the list of argument lists among the values of an input.
    pub const ARGUMENTS: usize = 1;

    pub fn new(input: &'a [Value]) -> Self {
        Self {
            operations: input[Self::OPERATIONS].items(),
            arguments: input[Self::ARGUMENTS].items(),
        }
    }

    pub fn constructor_arguments(self) -> &'a [Value] {
        self.arguments[0].items()
    }

    /// Returns how many methods are called after the constructor.
    pub fn method_call_count(self) -> usize {
        self.operations.len().saturating_sub(1)
    }
}
