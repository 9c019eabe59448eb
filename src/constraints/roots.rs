//! The roots of an input: the named, top-level values that rules refer to.
//!
//! If the solution is a function, the roots are its parameters. If it is a class, the input is a series of
//! calls, which is rearranged so that rules can treat it like a function's. For `Stack(capacity)` with
//! `push(val)` and `pop()`, the roots are:
//!
//! | Root | Value |
//! |---|---|
//! | `capacity` | The constructor's argument |
//! | `push`, `pop` | The list of that method's calls |
//! | `calls` | The number of calls of all methods |
//!
//! One call is a list of its arguments. If there is a line such as `before pop: calls(push) > 0`, the list goes on
//! with the number of earlier calls of each method. Then `[7, 2, 1]` is a `push(7)` after two pushes and one pop.

use std::borrow::Cow;

use super::Constraints;
use super::ids::{IdVec, RootId};
use crate::model::{Class, ClassInput, Function, Graph, Signature, Type, Value};

#[derive(Debug, Clone)]
pub struct Root {
    pub name: String,
    pub ty: Type,
    /// Where the format starts to number each of the root's subscripts. A format describes the text that a
    /// stdin/stdout program reads, as in `a_1 ... a_n`. This is empty for a problem without one.
    pub first_subscripts: Vec<FirstSubscript>,
    /// This is set if only some kinds of query have this value. The format `query = 1 x | 2 l r` has two
    /// kinds, named by their first words. For `x`, this holds the root `query` and the kinds `[1]`.
    pub only_in_queries: Option<(RootId, Vec<Value>)>,
}

/// The subscript that a format gives the first item of a list: 1 in `a_1 ... a_n`.
#[derive(Debug, Clone, Copy)]
pub struct FirstSubscript {
    /// The subscript in the first row.
    pub first: i64,
    /// How much `first` grows from one row to the next. This is 1 for a triangular table whose rows start at
    /// `d_{1,2}`, `d_{2,3}` and so on, and 0 for most other lists.
    pub increase_per_row: i64,
}

impl Root {
    pub(super) fn new(name: &str, ty: Type) -> Self {
        Self {
            name: name.to_owned(),
            ty,
            first_subscripts: Vec::new(),
            only_in_queries: None,
        }
    }

    /// Returns where a format starts to number the subscript at this depth. The characters of a string count
    /// from 1, unless the format numbers them.
    pub(super) fn first_subscript(&self, depth: usize) -> FirstSubscript {
        let from_one = FirstSubscript {
            first: 1,
            increase_per_row: 0,
        };
        self.first_subscripts
            .get(depth)
            .copied()
            .unwrap_or(from_one)
    }
}

pub(super) fn from_signature(signature: &Signature) -> IdVec<RootId, Root> {
    let class = match signature {
        Signature::Function(function) => return from_params(function),
        Signature::Class(class) => class,
    };
    let mut roots = from_params(&class.constructor);
    for method in &class.methods {
        let mut fields: Vec<Type> = method.params.iter().map(|param| param.ty.clone()).collect();
        let earlier_call_counts = vec![Type::Integer; class.methods.len()];
        fields.extend(earlier_call_counts);
        roots.push(Root::new(&method.name, Type::Tuple(fields).list_of()));
    }
    roots.push(Root::new("calls", Type::Integer));
    roots
}

fn from_params(function: &Function) -> IdVec<RootId, Root> {
    function
        .params
        .iter()
        .map(|param| Root::new(&param.name, param.ty.clone()))
        .collect()
}

impl Class {
    /// Returns the root that lists the calls of the method with this index. One index past the last method
    /// gives the root `calls`.
    pub fn root_of_method(&self, method: usize) -> RootId {
        RootId::new(self.constructor.params.len() + method)
    }

    /// Returns the method's index and the arguments of each call after the constructor's.
    pub fn method_calls<'a>(
        &self,
        input: &'a [Value],
    ) -> impl Iterator<Item = (usize, &'a [Value])> {
        self.calls(input).skip(1).filter_map(|(called, arguments)| {
            let index = self
                .methods
                .iter()
                .position(|method| method.name == called.name)?;
            Some((index, arguments))
        })
    }
}

impl Constraints {
    /// Returns `None` unless the problem is about a class.
    pub fn class(&self) -> Option<&Class> {
        match &self.signature {
            Signature::Class(class) => Some(class),
            Signature::Function(_) => None,
        }
    }

    /// Returns the method whose calls a root lists, or `None` for any other root.
    pub fn method_of_root(&self, root: RootId) -> Option<&Function> {
        let class = self.class()?;
        let method = root.index().checked_sub(class.constructor.params.len())?;
        class.methods.get(method)
    }

    /// Returns whether a root is `calls`, the number of all calls of a class's methods.
    pub fn is_call_count(&self, root: RootId) -> bool {
        self.class().is_some() && root.index() + 1 == self.roots.len()
    }

    /// Returns the roots that a line can refer to by their name alone. These are all roots except the lists of calls.
    pub(super) fn named_roots(&self) -> Vec<RootId> {
        self.roots
            .ids()
            .filter(|&root| self.method_of_root(root).is_none())
            .collect()
    }

    /// Rearranges an input into one value for each root.
    pub(super) fn root_values<'a>(&self, input: &'a [Value]) -> Cow<'a, [Value]> {
        let mut values = match self.class() {
            Some(class) => Cow::Owned(self.root_values_of_class(class, input)),
            None => Cow::Borrowed(input),
        };
        for (id, root) in self.roots.iter_with_ids() {
            if root.ty.needs_flattening() && self.has_variable_for_nodes(id) {
                flatten(&root.ty, &mut values.to_mut()[id.index()]);
            }
        }
        values
    }

    /// Returns whether a rule might read the nodes of a tree or a graph, or a `NestedInteger`, in the root.
    /// If no rule can, turning them into plain lists with `flatten` would be wasted work.
    fn has_variable_for_nodes(&self, root: RootId) -> bool {
        self.variables.iter().any(|variable| {
            variable.root == root && matches!(variable.ty, Type::NestedInteger | Type::Node(_))
        })
    }

    fn root_values_of_class(&self, class: &Class, input: &[Value]) -> Vec<Value> {
        let mut calls_by_method: Vec<Vec<Value>> = vec![Vec::new(); class.methods.len()];
        for (method, arguments) in class.method_calls(input) {
            let mut call = arguments.to_vec();
            if self.counts_earlier_calls {
                call.extend(
                    calls_by_method
                        .iter()
                        .map(|calls| Value::Int(calls.len() as i64)),
                );
            }
            calls_by_method[method].push(Value::List(call));
        }
        let input = ClassInput::new(input);
        let mut values = input.constructor_arguments().to_vec();
        values.extend(calls_by_method.into_iter().map(Value::List));
        values.push(Value::Int(input.method_call_count() as i64));
        values
    }
}

impl Type {
    /// Returns whether the type holds a `NestedInteger`, or nodes that a case writes as lists, such as the
    /// `[[2], [1]]` of a graph. Such a value must be flattened before rules can read it.
    pub fn needs_flattening(&self) -> bool {
        match self.innermost() {
            Self::Tuple(parts) => parts.iter().any(Self::needs_flattening),
            Self::Node(node) => !node.is_flat(),
            Self::NestedInteger => true,
            _ => false,
        }
    }
}

/// Replaces each graph in the value with the list of its nodes' values, and flattens each nested integer.
fn flatten(ty: &Type, value: &mut Value) {
    match ty {
        Type::Node(node_type) => {
            if !node_type.is_flat()
                && let Ok(graph) = Graph::from_slots(node_type, value.items())
            {
                let node_values = (0..graph.values.len()).map(|node| graph.val(node));
                *value = Value::List(node_values.collect());
            }
        }
        Type::NestedInteger => *value = flatten_nested_integer(value),
        _ => {
            for (position, item) in value.items_mut().iter_mut().enumerate() {
                if let Some(item_type) = ty.item_type(position) {
                    flatten(item_type, item);
                }
            }
        }
    }
}

/// Returns a list of the nested integer itself and of everything inside it, because a rule on a nested integer
/// holds at every level. `[1, [2]]` gives `[[1, [2]], 1, [2], 2]`.
fn flatten_nested_integer(value: &Value) -> Value {
    let mut flattened = Vec::new();
    let mut pending = vec![value];
    while let Some(next) = pending.pop() {
        pending.extend(next.items().iter().rev());
        flattened.push(next.clone());
    }
    Value::List(flattened)
}
