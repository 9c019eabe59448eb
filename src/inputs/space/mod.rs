//! The inputs that a problem's signature and constraints allow.

mod index;
mod scaling;
mod singles;
mod sizes;
mod test_count;

use itertools::Itertools;

use self::index::RuleIndex;
pub use self::index::{MAX_VALUES, Mention, sorted_place};
pub use self::scaling::{Scaling, Size};
pub use self::sizes::{longest, sizes_at};
use self::sizes::{most_calls, sizes};
use crate::constraints::{Interval, Intervals, RootId};
use crate::model::{Function, Notation, Signature, Type, Value};
use crate::problem::Interface;
use crate::workspace::Suite;

#[derive(Clone)]
pub struct Space<'a> {
    pub interface: &'a Interface,
    /// Each parameter that the stored cases give as a node's value, with the one that has the node.
    pub node_names: Vec<(usize, usize)>,
    pub index: RuleIndex,
    /// About how many values the smallest and the largest inputs have.
    pub sizes: (usize, usize),
    pub most_calls: usize,
    /// What each variable can be in an input of the fewest tests.
    pub intervals: Intervals,
}

/// One value somewhere inside an input.
#[derive(Clone)]
pub struct Spot<'a> {
    /// Indices from the input down to it.
    pub path: Vec<usize>,
    pub ty: &'a Type,
}

/// How long one list of an input is, beside how long it may be.
pub struct Extent {
    /// Such as `grid[0].length`.
    pub name: String,
    pub reached: usize,
    pub most: Option<usize>,
}

impl<'a> Space<'a> {
    pub fn new(interface: &'a Interface, node_names: Vec<(usize, usize)>) -> Self {
        let index = RuleIndex::new(&interface.constraints, &node_names);
        let mut space = Self {
            interface,
            node_names,
            index,
            sizes: (0, 0),
            most_calls: 0,
            intervals: Intervals::new(),
        };
        let all = &interface.constraints.intervals;
        space.intervals = space
            .among(space.test_counts(all).0, all)
            .unwrap_or_else(|| all.clone());
        space.most_calls = most_calls(&space);
        space.sizes = sizes(&space);
        space
    }

    pub fn of(suite: &'a Suite) -> Self {
        let interface = &suite.problem.interface;
        let node_name = |function: &Function, index| {
            let mut stored = suite.cases.iter().flat_map(|case| suite.load(case));
            let owner = function.owner_of_node(index)?;
            stored
                .any(|data| matches!(data.input[index], Value::Int(_)))
                .then_some((index, owner))
        };
        let params = interface
            .function()
            .into_iter()
            .flat_map(|function| (0..function.params.len()).map(move |index| (function, index)));
        Self::new(
            interface,
            params
                .filter_map(|(function, index)| node_name(function, index))
                .collect(),
        )
    }

    /// Whether a well-typed input is valid, as far as can be told without a validator.
    pub fn allows(&self, input: &[Value]) -> bool {
        self.names_nodes_once(input)
            && self
                .interface
                .constraints
                .first_violated_rule(input, |_| true)
                .is_none()
    }

    pub fn names_nodes_once(&self, input: &[Value]) -> bool {
        let is_named_once = |&(index, owner): &(usize, usize)| {
            input[owner]
                .items()
                .iter()
                .filter(|node| **node == input[index])
                .count()
                == 1
        };
        self.node_names.iter().all(is_named_once)
    }

    /// What these intervals of the variables allow of a value, or of its length. `path` starts with one of the rules' roots.
    pub fn span_at(&self, path: &[usize], is_length: bool, intervals: &Intervals) -> Interval {
        let variables = &self.interface.constraints.variables;
        let own = self.index.level(path, is_length).variables.iter();
        let own = own
            .filter(|&&variable| variables[variable].covers(path[1..].iter().copied().map(Some)));
        own.map(|&variable| intervals[variable])
            .reduce(Interval::within)
            .unwrap_or(if is_length {
                Interval::COUNTS
            } else {
                Interval::ALL
            })
    }

    /// The least and the most that a whole number in an input can be.
    pub fn range_at(&self, input: &[Value], spot: &Spot) -> (i64, i64) {
        let mut path = match (self.interface.class(), &spot.path[..]) {
            (Some(_), [_, 0, inside @ ..]) => inside.to_vec(),
            (Some(class), [_, operation, inside @ ..]) => {
                let name = input[0].items()[*operation].as_str();
                let method = class
                    .methods
                    .iter()
                    .position(|method| method.name == name)
                    .unwrap_or(0);
                [&[class.root_of(method).index(), usize::MAX], inside].concat()
            }
            (_, path) => path.to_vec(),
        };
        // A nested integer's rules are those of one position inside it, however deep this one is.
        while *spot.ty == Type::Nested
            && path.len() > 1
            && self.index.level(&path, false).variables.is_empty()
        {
            path.pop();
        }
        let (least, most) = spot.ty.range();
        let span = self.span_at(&path, false, &self.interface.constraints.intervals);
        let low = span.low.saturated().clamp(least, most);
        (low, span.high.saturated().clamp(low, most))
    }

    /// The most that a list or a string of an input may hold, or a class's series of calls.
    pub fn longest(&self) -> usize {
        let constraints = &self.interface.constraints;
        let lengths = constraints
            .variables
            .iter()
            .zip(&constraints.intervals)
            .filter(|(variable, _)| variable.is_length);
        let limits = lengths
            .map(|(_, span)| span.counts().1)
            .filter(|&most| most != usize::MAX);
        limits
            .max()
            .unwrap_or(self.sizes.1)
            .max(self.most_calls)
            .min(self.sizes.1)
    }

    /// Of the number of tests, if there is one, and of the largest test.
    pub fn extents(&self, input: &[Value]) -> Vec<Extent> {
        let (constraints, tests) = (
            &self.interface.constraints,
            self.interface.tests_in(input).unwrap_or_default(),
        );
        let count = constraints.test_count.map(|count| Extent {
            name: constraints.name_of(constraints.variables[count].root, &[]),
            reached: tests.len(),
            most: Some(constraints.intervals[count].counts().1).filter(|&most| most != usize::MAX),
        });
        let largest = tests.iter().max_by_key(|test| Value::size_of_all(test));
        let extents = count
            .into_iter()
            .chain(largest.into_iter().flat_map(|test| self.extents_in(test)));
        extents.unique_by(|extent| extent.name.clone()).collect()
    }

    /// Of each argument that has a length, and of the first item in it that has one; or of a class's calls.
    fn extents_in(&self, input: &[Value]) -> Vec<Extent> {
        let constraints = &self.interface.constraints;
        if self.interface.class().is_some() {
            return vec![Extent {
                name: "calls".to_owned(),
                reached: input[0].length() - 1,
                most: Some(self.most_calls),
            }];
        }
        let paths = (0..input.len()).flat_map(|root| [vec![root], vec![root, 0]]);
        let extent = |path: Vec<usize>| {
            let (value, ty) = (
                at(input, &path),
                &constraints.roots[RootId::new(path[0])].ty,
            );
            let has_length = ty
                .part(0)
                .and_then(|item| {
                    if path.len() == 1 {
                        Some(item)
                    } else {
                        item.part(0)
                    }
                })
                .is_some();
            let reached = ty.length_of(value);
            let most = Some(self.span_at(&path, true, &constraints.intervals).counts().1)
                .filter(|&most| most != usize::MAX);
            let name = constraints.name_of_length(
                RootId::new(path[0]),
                &Vec::from_iter(path[1..].iter().copied().map(Some)),
            );
            (has_length && *value != Value::Null).then_some(Extent {
                name,
                reached,
                most,
            })
        };
        paths.filter_map(extent).collect()
    }

    /// The arguments of the function, or of every operation.
    pub fn arguments(&self, input: &[Value]) -> Vec<Spot<'a>> {
        let mut spots = Vec::new();
        let mut add = |prefix: &[usize], function: &'a Function| {
            for (index, param) in function.params.iter().enumerate() {
                spots.push(Spot {
                    path: [prefix, &[index]].concat(),
                    ty: &param.ty,
                });
            }
        };
        match &self.interface.constraints.signature {
            Signature::Function(function) => add(&[], function),
            Signature::Class(class) => class
                .calls(input)
                .enumerate()
                .for_each(|(at, (function, _))| add(&[1, at], function)),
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
                if let Some(ty) = spot
                    .ty
                    .element()
                    .filter(|_| is_wanted(item) || !item.items().is_empty())
                {
                    let steps: &[usize] = match spot.ty.node() {
                        Some(node) if node.notation == Notation::Pairs => &[index, 0],
                        Some(node) if !node.is_flat() => break,
                        _ => &[index],
                    };
                    let path = [&spot.path[..], steps].concat();
                    pending.push(Spot { path, ty });
                }
            }
            if is_wanted(value) {
                found.push(spot);
            }
        }
        found
    }
}

/// Null if the input has nothing there.
pub fn at<'v>(input: &'v [Value], path: &[usize]) -> &'v Value {
    let found = input.get(path[0]).and_then(|root| {
        path[1..]
            .iter()
            .try_fold(root, |value, &index| value.items().get(index))
    });
    found.unwrap_or(&Value::Null)
}

pub fn at_mut<'v>(input: &'v mut [Value], path: &[usize]) -> &'v mut Value {
    path[1..]
        .iter()
        .fold(&mut input[path[0]], |value, &index| match value {
            Value::List(items) => &mut items[index],
            scalar => scalar,
        })
}
