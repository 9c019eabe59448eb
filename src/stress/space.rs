//! The inputs that a problem's signature and constraints allow.

use crate::model::{Case, Constraints, Interface, Param, Type, Value};

pub struct Space<'a> {
    pub interface: &'a Interface,
    /// For each parameter, whether the stored cases give it as a node's value.
    pub names_a_node: Vec<bool>,
}

/// One value somewhere inside an input.
#[derive(Clone)]
pub struct Spot<'a> {
    /// Indices from the input down to it.
    pub path: Vec<usize>,
    pub ty: &'a Type,
    pub rules: &'a Constraints,
}

impl<'a> Space<'a> {
    pub fn new(interface: &'a Interface, stored: &[Case]) -> Self {
        let params = if let Interface::Function(function) = interface { &function.params[..] } else { &[] };
        let names_a_node = |(index, param): (usize, &Param)| {
            param.ty == Type::Tree && stored.iter().any(|case| matches!(case.input[index], Value::Int(_)))
        };
        Self { interface, names_a_node: params.iter().enumerate().map(names_a_node).collect() }
    }

    /// Why a well-typed input is not allowed, if it is not.
    pub fn violation(&self, input: &[Value]) -> Option<String> {
        let is_lost = |index: usize| {
            self.names_a_node[index]
                && self.nodes_for(input, index).iter().filter(|node| **node == input[index]).count() != 1
        };
        let lost = (0..self.names_a_node.len()).find(|&index| is_lost(index));
        lost.map(|index| {
            format!("`{}` is not the value of exactly one node", self.interface.input_names()[index])
        })
        .or_else(|| self.interface.violation(input))
    }

    /// The level order of the tree in which the parameter at `index` names a node.
    pub fn nodes_for<'v>(&self, input: &'v [Value], index: usize) -> &'v [Value] {
        let Interface::Function(function) = self.interface else { return &[] };
        function.params[..index]
            .iter()
            .position(|param| param.ty == Type::Tree)
            .map_or(&[], |tree| input[tree].items())
    }

    /// The arguments of the function, or of every operation.
    pub fn arguments(&self, input: &[Value]) -> Vec<Spot<'a>> {
        let spots = |prefix: &[usize], params: &'a [Param]| -> Vec<_> {
            let spot = |(index, param): (usize, &'a Param)| Spot {
                path: [prefix, &[index]].concat(),
                ty: &param.ty,
                rules: &param.constraints,
            };
            params.iter().enumerate().map(spot).collect()
        };
        match self.interface {
            Interface::Function(function) => spots(&[], &function.params),
            Interface::Class(class) => {
                let functions = input[0]
                    .items()
                    .iter()
                    .enumerate()
                    .filter_map(|(at, name)| Some((at, class.operation(at, name.as_str())?)));
                functions.flat_map(|(at, function)| spots(&[1, at], &function.params)).collect()
            }
            Interface::Stdio => Vec::new(),
        }
    }

    /// Every value that `is_wanted`, each before those inside it.
    pub fn spots(&self, input: &[Value], is_wanted: impl Fn(&Value) -> bool) -> Vec<Spot<'a>> {
        let mut pending = self.arguments(input);
        pending.reverse();
        let mut found = Vec::new();
        while let Some(spot) = pending.pop() {
            let value = at(input, &spot.path);
            let inside = value
                .items()
                .iter()
                .enumerate()
                .rev()
                .filter(|(_, item)| is_wanted(item) || !item.items().is_empty());
            pending.extend(inside.filter_map(|(index, _)| {
                Some(Spot {
                    path: [&spot.path[..], &[index]].concat(),
                    ty: spot.ty.element()?,
                    rules: spot.rules.for_items(spot.ty),
                })
            }));
            if is_wanted(value) {
                found.push(spot);
            }
        }
        found
    }
}

pub fn at<'v>(input: &'v [Value], path: &[usize]) -> &'v Value {
    path[1..].iter().fold(&input[path[0]], |value, &index| &value.items()[index])
}

pub fn at_mut<'v>(input: &'v mut [Value], path: &[usize]) -> &'v mut Value {
    path[1..].iter().fold(&mut input[path[0]], |value, &index| match value {
        Value::List(items) => &mut items[index],
        scalar => scalar,
    })
}
