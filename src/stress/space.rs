//! The inputs that a problem's signature and constraints allow.

use crate::model::{Constraints, Function, Interface, Param, Signature, Type, Value};
use crate::workspace::Suite;

#[derive(Clone)]
pub struct Space<'a> {
    pub interface: &'a Interface,
    /// Each parameter that the stored cases give as a node's value, with the one that has the node.
    pub node_names: Vec<(usize, usize)>,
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
    pub fn new(interface: &'a Interface) -> Self {
        Self { interface, node_names: Vec::new() }
    }

    pub fn of(suite: &'a Suite) -> Self {
        let mut space = Self::new(&suite.problem.interface);
        let Some(function) = space.interface.function() else { return space };
        for index in 0..function.params.len() {
            let mut stored = suite.cases.iter().flat_map(|case| suite.load(case));
            if let Some(owner) = function.owner_of_node(index)
                && stored.any(|data| matches!(data.input[index], Value::Int(_)))
            {
                space.node_names.push((index, owner));
            }
        }
        space
    }

    /// Whether a well-typed input meets the constraints, and names only nodes that it has once.
    pub fn allows(&self, input: &[Value]) -> bool {
        let is_named_once = |&(index, owner): &(usize, usize)| {
            input[owner].items().iter().filter(|node| **node == input[index]).count() == 1
        };
        self.node_names.iter().all(is_named_once) && self.interface.violation(input).is_none()
    }

    /// The arguments of the function, or of every operation.
    pub fn arguments(&self, input: &[Value]) -> Vec<Spot<'a>> {
        let mut spots = Vec::new();
        let mut add = |prefix: &[usize], function: &'a Function| {
            for (index, Param { ty, constraints, .. }) in function.params.iter().enumerate() {
                spots.push(Spot { path: [prefix, &[index]].concat(), ty, rules: constraints });
            }
        };
        match &self.interface.signature {
            Signature::Function(function) => add(&[], function),
            Signature::Class(class) => {
                class.calls(input).enumerate().for_each(|(at, (function, _))| add(&[1, at], function))
            }
        }
        spots
    }

    /// Every value that `is_wanted`, each before those inside it.
    pub fn spots(&self, input: &[Value], is_wanted: impl Fn(&Value) -> bool) -> Vec<Spot<'a>> {
        let mut pending = self.arguments(input);
        pending.reverse();
        let mut found = Vec::new();
        while let Some(spot) = pending.pop() {
            let value = at(input, &spot.path);
            for (index, item) in value.items().iter().enumerate().rev() {
                if let Some(ty) = spot.ty.element().filter(|_| is_wanted(item) || !item.items().is_empty()) {
                    let path = [&spot.path[..], &[index]].concat();
                    pending.push(Spot { path, ty, rules: spot.rules.for_items(spot.ty) });
                }
            }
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
