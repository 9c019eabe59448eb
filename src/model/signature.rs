//! Functions and classes, as `problem.json` declares them.

use super::{Type, Value};
use crate::words::same_identifier;

/// The function or the class that a solution must have. It gives an input's values their names and
/// their types.
#[derive(Debug, Clone)]
pub enum Signature {
    Function(Function),
    /// The input is a series of calls (see [`ClassInput`]), and the answer lists their results.
    Class(Class),
}

#[derive(Debug, Clone)]
pub struct Function {
    pub name: String,
    pub params: Vec<Param>,
    pub returns: Type,
    /// This is set if the answer is a changed argument, and not the returned value.
    pub in_place: Option<InPlace>,
    pub node_origin: NodeOrigin,
}

/// Where the nodes in an answer must come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NodeOrigin {
    /// The solution may reuse the input's nodes, or make new ones.
    Anywhere,
    /// Every node must be new, as when the task is to clone a graph.
    Copy,
    /// The answer must be one of the input's nodes. What that node links to is not compared.
    Original,
}

/// Says which argument is the answer, for a function that changes an argument in place.
#[derive(Debug, Clone, Copy)]
pub struct InPlace {
    /// The index of the parameter.
    pub param: usize,
    /// Whether the function returns a length, so that only that many items of the list are the answer.
    pub cut_to_returned_length: bool,
}

#[derive(Debug, Clone)]
pub struct Class {
    /// The constructor has the name of the class.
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
            node_origin: NodeOrigin::Anywhere,
        }
    }

    pub fn answer_type(&self) -> &Type {
        match self.in_place {
            Some(in_place) => &self.params[in_place.param].ty,
            None => &self.returns,
        }
    }

    /// Returns whether a parameter or the result has the `wanted` type, alone or inside lists.
    pub fn uses_type(&self, wanted: &Type) -> bool {
        let returned_types = match &self.returns {
            Type::Tuple(parts) => parts,
            single => std::slice::from_ref(single),
        };
        let param_types = self.params.iter().map(|param| &param.ty);
        param_types
            .chain(returned_types)
            .any(|ty| ty.innermost() == wanted)
    }

    /// Returns whether both a parameter and the answer hold nodes. `node_origin` has a meaning only for
    /// such a function.
    pub fn takes_and_returns_nodes(&self) -> bool {
        let has_nodes = |ty: &Type| ty.innermost().node().is_some();
        has_nodes(self.answer_type()) && self.params.iter().any(|param| has_nodes(&param.ty))
    }

    pub fn param_names(&self) -> Vec<&str> {
        self.params.iter().map(|param| &*param.name).collect()
    }

    /// For a parameter that is given as the value of a node, finds the parameter whose tree or list
    /// holds that node.
    ///
    /// A case may give a node by its value alone, as `p` is in `root = [3,5,1], p = 5`. The node is
    /// then in the first parameter of the same type. Returns `None` if there is no such earlier
    /// parameter, or if nodes of this type cannot be given by their values.
    pub fn owner_of_node(&self, index: usize) -> Option<usize> {
        let ty = &self.params[index].ty;
        if !ty.node()?.is_flat() {
            return None;
        }
        self.params[..index]
            .iter()
            .position(|param| param.ty == *ty)
    }

    /// Extracts the answer from what the solution's process sent back.
    ///
    /// For an in-place function, that process sends the pair `[returned value, changed argument]`.
    /// For any other, it sends just the answer.
    pub fn extract_answer(&self, mut sent: Value) -> Value {
        let (Some(in_place), Value::List(pair)) = (self.in_place, &mut sent) else {
            return sent;
        };
        let argument = pair.pop().unwrap_or(Value::Null);
        let returned = pair.pop();
        match (argument, returned) {
            (Value::List(items), Some(length)) if in_place.cut_to_returned_length => {
                cut_to_length(items, &length)
            }
            (argument, _) => argument,
        }
    }
}

/// Keeps the first `length` items. If the length is not from 0 to the number of items, the result is a
/// description of the mistake, which the judge treats as a wrong answer.
fn cut_to_length(mut items: Vec<Value>, length: &Value) -> Value {
    if let Value::Int(length) = *length
        && (0..=items.len() as i64).contains(&length)
    {
        items.truncate(length as usize);
        return Value::List(items);
    }
    Value::unrepresentable(format!(
        "the length {} for a list of {}",
        length.excerpt(40),
        items.len()
    ))
}

impl Class {
    /// Finds the function that an operation calls. The operation at position 0 must be the
    /// constructor. `get_min` also finds `getMin`, but a function with exactly the given name is
    /// preferred.
    pub fn operation(&self, position: usize, name: &str) -> Option<&Function> {
        let candidates = if position == 0 {
            std::slice::from_ref(&self.constructor)
        } else {
            &self.methods
        };
        if let Some(exact) = candidates.iter().find(|function| function.name == name) {
            return Some(exact);
        }
        candidates
            .iter()
            .find(|function| same_identifier(&function.name, name))
    }

    /// Returns the function and the arguments of each call in an input that has the right types.
    pub fn calls<'a>(&self, input: &'a [Value]) -> impl Iterator<Item = (&Function, &'a [Value])> {
        let input = ClassInput::new(input);
        let calls = input.operations.iter().zip(input.arguments).enumerate();
        calls.filter_map(|(position, (name, arguments))| {
            Some((self.operation(position, name.as_str())?, arguments.items()))
        })
    }
}

/// The input of a class problem. It is stored as two lists of equal length, as LeetCode writes it:
/// `["Stack", "push"]` and `[[], [7]]`. The first entry of each list belongs to the constructor.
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
