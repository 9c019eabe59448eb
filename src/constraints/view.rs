//! An input as the rules see it: a list of named values, even for a class.
//!
//! A class's are its constructor's arguments, then for each method the list of its calls, then the number of
//! all calls. A call is its arguments, then the number of earlier calls of each method.

use std::borrow::Cow;

use super::{Constraints, FirstSubscript, RootId};
use crate::model::{Class, ClassInput, Function, Graph, Signature, Type, Value};

#[derive(Debug, Clone)]
pub struct Root {
    pub name: String,
    pub ty: Type,
    /// In a format: where each of its subscripts starts.
    pub first_subscripts: Vec<FirstSubscript>,
    /// If only some of a format's queries have it: the root of their kinds, and those kinds.
    pub only_in: Option<(RootId, Vec<Value>)>,
}

impl Root {
    pub(super) fn new(name: &str, ty: Type) -> Self {
        Self {
            name: name.to_owned(),
            ty,
            first_subscripts: Vec::new(),
            only_in: None,
        }
    }
}

pub fn roots(signature: &Signature) -> Vec<Root> {
    let params = |function: &Function| {
        Vec::from_iter(
            function
                .params
                .iter()
                .map(|param| Root::new(&param.name, param.ty.clone())),
        )
    };
    let class = match signature {
        Signature::Function(function) => return params(function),
        Signature::Class(class) => class,
    };
    let mut roots = params(&class.constructor);
    for method in &class.methods {
        let arguments = method.params.iter().map(|param| param.ty.clone());
        let call = Type::Tuple(
            arguments
                .chain(class.methods.iter().map(|_| Type::Integer))
                .collect(),
        );
        roots.push(Root::new(&method.name, call.list_of()));
    }
    roots.push(Root::new("calls", Type::Integer));
    roots
}

impl Class {
    /// The root that lists the calls of the method at this position.
    pub fn root_of(&self, method: usize) -> RootId {
        RootId::new(self.constructor.params.len() + method)
    }

    /// The position of the method of each operation after the constructor, and its arguments.
    pub fn method_calls<'a>(
        &self,
        input: &'a [Value],
    ) -> impl Iterator<Item = (usize, &'a [Value])> {
        self.calls(input).skip(1).filter_map(|(called, arguments)| {
            Some((
                self.methods
                    .iter()
                    .position(|method| method.name == called.name)?,
                arguments,
            ))
        })
    }
}

impl Constraints {
    pub fn class(&self) -> Option<&Class> {
        if let Signature::Class(class) = &self.signature {
            Some(class)
        } else {
            None
        }
    }

    /// The method whose calls a root lists.
    pub fn method_at(&self, root: RootId) -> Option<&Function> {
        self.class()?
            .methods
            .get(root.index().checked_sub(self.class()?.root_of(0).index())?)
    }

    /// Returns whether a root is the number of all calls of a class's methods.
    pub fn is_call_count(&self, root: RootId) -> bool {
        self.class().is_some() && root.index() + 1 == self.roots.len()
    }

    pub(super) fn view<'a>(&self, input: &'a [Value]) -> Cow<'a, [Value]> {
        let mut view = self.class().map_or(Cow::Borrowed(input), |class| {
            self.view_of_calls(class, input).into()
        });
        for (index, root) in self
            .roots
            .iter_with_ids()
            .filter(|(_, root)| root.ty.has_hidden_values())
        {
            let is_opened = |ty: &Type| matches!(ty, Type::Nested | Type::Node(_));
            let mut variables = self
                .variables
                .iter()
                .filter(|variable| variable.root == index);
            if variables.any(|variable| is_opened(&variable.ty)) {
                open(&root.ty, &mut view.to_mut()[index.index()]);
            }
        }
        view
    }

    fn view_of_calls(&self, class: &Class, input: &[Value]) -> Vec<Value> {
        let mut calls = vec![Vec::new(); class.methods.len()];
        for (method, arguments) in class.method_calls(input) {
            let earlier = calls
                .iter()
                .filter(|_| self.counts_earlier_calls)
                .map(|made| Value::Int(made.len() as i64));
            let call = Value::List(arguments.iter().cloned().chain(earlier).collect());
            calls[method].push(call);
        }
        let input = ClassInput::new(input);
        let total = Value::Int(input.method_call_count() as i64);
        let constructed = input.constructor_arguments().iter().cloned();
        constructed
            .chain(calls.into_iter().map(Value::List))
            .chain([total])
            .collect()
    }
}

impl Type {
    /// Whether it holds values that are not where the rules look for them, in a plain list.
    pub fn has_hidden_values(&self) -> bool {
        match self.innermost() {
            Self::Tuple(parts) => parts.iter().any(Self::has_hidden_values),
            Self::Node(node) => !node.is_flat(),
            innermost => *innermost == Self::Nested,
        }
    }
}

/// Puts in each nested integer's place the list of itself and everything in it, as its rules hold for them all,
/// and in a graph's place its nodes' values.
fn open(ty: &Type, value: &mut Value) {
    match (ty, value) {
        (Type::Node(node), value) => {
            if let Some(graph) = Graph::read(node, value.items())
                .ok()
                .filter(|_| !node.is_flat())
            {
                *value = Value::List(
                    (0..graph.values.len())
                        .map(|node| graph.number(node))
                        .collect(),
                );
            }
        }
        (Type::Nested, value) => {
            let (mut pending, mut all) = (vec![&*value], Vec::new());
            while let Some(next) = pending.pop() {
                pending.extend(next.items().iter().rev());
                all.push(next.clone());
            }
            *value = Value::List(all);
        }
        (_, Value::List(items)) => {
            for (index, item) in items.iter_mut().enumerate() {
                ty.part(index).into_iter().for_each(|part| open(part, item));
            }
        }
        _ => {}
    }
}
