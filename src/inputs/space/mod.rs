//! The set of inputs that a problem allows, analysed once so that inputs can be made quickly.
//!
//! An [`InputSpace`] is built from a problem's signature and constraints, and does not change
//! afterwards. The generator and the shrinker ask it which values are allowed at a path, which
//! rules to check there, and how large an input can be.
//!
//! This module uses these terms from `crate::constraints`:
//!
//! - A *rule* is one comparison or property in the constraints, such as `k <= n` or `sorted(a)`.
//! - A *root* is one named value of an input, usually an argument. A class has a root for each
//!   argument of its constructor, one for the list of calls of each method, and one for the total
//!   number of calls.
//! - A *place* is a value or a length that a rule mentions, such as `a[i + 1]` or `a.length`.
//! - A *variable* is all the places that share their bounds, such as `a[i]` and `a[i + 1]`. Each
//!   variable has an *interval* of the numbers that it can be.
//!
//! A path here starts with the index of a root, and goes on with indices into that root's value.
//!
//! A *test* is one set of arguments. An input holds one test, or several in a `multiTest` problem.
//! To *narrow* the intervals is to remove the numbers that the rules make impossible.
//!
//! | Part            | Question that it answers                                            |
//! |-----------------|---------------------------------------------------------------------|
//! | `index.rs`      | Which rules must be checked for the value at a path?                |
//! | `roots.rs`      | In which order are the roots made?                                  |
//! | `early.rs`      | Which numbers must be chosen before all others?                     |
//! | `arrangements/` | Which rules tie the items of a list to each other?                  |
//! | `totals.rs`     | Which rows share a total length?                                    |
//! | `limits.rs`     | How long can a list be under the rules about its items?             |
//! | `sizes.rs`      | How many values, calls and tests can an input have?                 |
//! | `extents.rs`    | Which sizes does an input have, and what are they called?           |
//! | `bounds.rs`     | How far can one size go?                                            |
//! | `reached.rs`    | Which sizes did the inputs of a search not reach?                   |
//! | `unbounded.rs`  | Which values have no bounds, so that the generator uses a default?  |

mod arrangements;
mod bounds;
mod early;
mod extents;
mod index;
mod limits;
mod reached;
mod roots;
mod sizes;
mod totals;
mod unbounded;

pub use self::arrangements::{
    Arrangement, ArrangementKind, Axis, Chain, ChainRules, DistinctRows, Link, MAX_FIELDS,
    SolutionRange, Table,
};
pub use self::bounds::SizeTarget;
pub use self::early::EarlyVariable;
pub use self::extents::MeasuredLength;
use self::extents::Size;
use self::index::RuleIndex;
pub use self::index::{Aspect, Level, RuleCheck};
use self::limits::LengthLimit;
pub use self::reached::{ReachedSizes, UnreachedSize};
pub use self::roots::Direction;
use self::roots::RootFacts;
pub use self::sizes::{ValueCount, max_length_or_default};
use self::totals::SharedTotal;
use super::path::ValueLocation;
use crate::constraints::{
    Constraints, IdVec, Interval, Intervals, Narrowing, RootId, RuleId, VariableId,
};
use crate::model::{ClassInput, Type, Value};
use crate::problem::Interface;
use crate::workspace::Suite;

/// About the largest number of values in one argument. Without this limit, the product of the
/// maximum lengths of nested lists could be more than a machine can hold.
pub const MAX_VALUES: usize = 1_000_000;
/// An argument may exceed [`MAX_VALUES`] if its minimum lengths need more values, but it never
/// exceeds this limit.
pub const HARD_MAX_VALUES: usize = 10_000_000;
/// In a path, this index stands for any item of a list, because no rule mentions an index this
/// large.
const ANY_INDEX: usize = usize::MAX;
/// A limit on a length can narrow other variables, and those can lower the limit again. That is
/// followed for at most this many rounds.
const MAX_LIMIT_ROUNDS: usize = 4;

/// The inputs that a problem's signature and constraints allow.
pub struct InputSpace<'a> {
    pub(super) interface: &'a Interface,
    pub(super) constraints: &'a Constraints,
    pub(super) node_references: Vec<NodeReference>,
    pub(super) index: RuleIndex,
    pub(super) roots: IdVec<RootId, RootFacts>,
    /// The roots that are arguments of the function or the constructor, in the order in which the
    /// generator makes them.
    pub(super) argument_order: Vec<RootId>,
    pub(super) early_variables: Vec<EarlyVariable>,
    /// The rules that can narrow an interval again after a choice, such as `k <= a.length` and
    /// `n % 2 == 0`.
    relations: Vec<Narrowing>,
    pub(super) arrangements: Vec<Arrangement>,
    totals: Vec<SharedTotal>,
    length_limits: Vec<LengthLimit>,
    sizes: Vec<Size>,
    /// The interval of each variable in an input that has the smallest allowed number of tests.
    pub(super) intervals: Intervals,
    /// A rule that no input can meet together with the others, if narrowing shows that.
    pub(super) unmeetable_rule: Option<RuleId>,
    /// About how many values the smallest input has.
    pub(super) min_values: usize,
    /// About how many values the largest input has, up to [`MAX_VALUES`].
    pub(super) max_values: usize,
    /// The largest number of method calls in the input of a class. It is 0 for a function.
    pub(super) max_calls: usize,
}

/// A parameter that refers to a node of a tree by the node's value, as `p` does in
/// `lowestCommonAncestor(root, p, q)`. The tree is another parameter.
#[derive(Clone, Copy)]
pub struct NodeReference {
    /// The index of the parameter that refers to the node.
    pub param: usize,
    /// The index of the parameter that holds the node.
    pub owner: usize,
}

impl<'a> InputSpace<'a> {
    /// Analyses the constraints of a problem.
    pub fn from_suite(suite: &'a Suite) -> Self {
        Self::new(&suite.problem.interface, find_node_references(suite))
    }

    pub(super) fn new(interface: &'a Interface, node_references: Vec<NodeReference>) -> Self {
        let constraints = &*interface.constraints;
        let node_params: Vec<RootId> = node_references
            .iter()
            .map(|reference| RootId::new(reference.param))
            .collect();
        let late_roots = roots::late_roots(constraints, &node_params);
        let relations = constraints
            .narrowings
            .iter()
            .filter(|narrowing| narrowing.can_narrow_again(constraints));
        let totals = totals::shared_totals(constraints);
        let arrangements = arrangements::find_arrangements(constraints);
        let mut space = Self {
            interface,
            constraints,
            node_references,
            index: RuleIndex::new(constraints, &arrangements),
            roots: roots::facts(constraints, &totals),
            argument_order: roots::argument_order(constraints, &late_roots, &arrangements),
            early_variables: early::early_variables(constraints, &late_roots),
            relations: relations.cloned().collect(),
            arrangements,
            totals,
            length_limits: Vec::new(),
            sizes: Vec::new(),
            intervals: constraints.intervals.clone(),
            unmeetable_rule: None,
            min_values: 0,
            max_values: 0,
            max_calls: 0,
        };
        // The remaining fields are computed with the help of those above.
        space.length_limits = space.find_length_limits();
        match space.narrow_fully() {
            Ok(intervals) => space.intervals = intervals,
            Err(rule) => space.unmeetable_rule = Some(rule),
        }
        let (min_tests, _) = space.test_count_bounds(&constraints.intervals);
        if let Some(intervals) = space.with_test_count(&space.intervals, min_tests) {
            space.intervals = intervals;
        }
        space.max_calls = space.find_max_calls();
        let values = space.count_all_values();
        space.min_values = values.min;
        space.max_values = values.max.min(MAX_VALUES);
        space.sizes = space.find_sizes();
        space
    }

    /// Returns whether a test of the right types is valid, as far as can be told without running
    /// the problem's validator.
    pub(super) fn allows(&self, test: &[Value]) -> bool {
        if !self.has_valid_node_references(test) {
            return false;
        }
        // The callback selects the rules to check, which here is all of them.
        let violated = self.constraints.first_violated_rule(test, |_| true);
        violated.is_none()
    }

    /// Returns whether each parameter that refers to a node matches exactly one node.
    pub(super) fn has_valid_node_references(&self, test: &[Value]) -> bool {
        self.node_references.iter().all(|reference| {
            let node_value = &test[reference.param];
            let nodes = test[reference.owner].items();
            nodes.iter().filter(|node| *node == node_value).count() == 1
        })
    }

    /// Narrows the intervals by the rules that relate variables to each other. The error is the
    /// rule that leaves a variable with no possible value.
    pub(super) fn narrow(&self, intervals: &mut Intervals) -> Result<(), RuleId> {
        self.narrow_by(|_| true, intervals)
    }

    /// Narrows the stated intervals until they stop changing. With `n % 2 == 0` and `n % 4 == 1`,
    /// each narrowing removes only a few numbers, so it takes many to show that none is left.
    fn narrow_fully(&self) -> Result<Intervals, RuleId> {
        const MAX_NARROWINGS: usize = 50;
        let mut intervals = self.constraints.intervals.clone();
        for _ in 0..MAX_NARROWINGS {
            let before = intervals.clone();
            self.narrow(&mut intervals)?;
            if intervals == before {
                break;
            }
        }
        Ok(intervals)
    }

    /// Does the same as [`Self::narrow`], but uses only the rules for which `is_used` is true.
    fn narrow_by(
        &self,
        is_used: impl Fn(RuleId) -> bool,
        intervals: &mut Intervals,
    ) -> Result<(), RuleId> {
        let relations = self
            .relations
            .iter()
            .filter(|narrowing| is_used(narrowing.rule));
        for _ in 0..MAX_LIMIT_ROUNDS {
            // The callback reports each change of an interval, which is not needed here.
            self.constraints
                .narrow(relations.clone(), intervals, |_, _, _| {})
                .map_err(|narrowing| narrowing.rule)?;
            let mut has_changed = false;
            for limit in self
                .length_limits
                .iter()
                .filter(|limit| is_used(limit.rule))
            {
                has_changed |= self.apply_limit(limit, intervals)?;
            }
            if !has_changed {
                break;
            }
        }
        Ok(())
    }

    /// Returns the numbers that `intervals` allow for the value at `path`, or for its length.
    #[inline]
    pub(super) fn interval_at(
        &self,
        path: &[usize],
        aspect: Aspect,
        intervals: &Intervals,
    ) -> Interval {
        let applies = |variable: &&VariableId| {
            let indices = path[1..].iter().copied().map(Some);
            self.constraints.variables[**variable].matches_path(indices)
        };
        let unbounded = match aspect {
            Aspect::Value => Interval::ALL,
            Aspect::Length => Interval::NON_NEGATIVE,
        };
        let variables = &self.index.level(path, aspect).variables;
        variables
            .iter()
            .filter(applies)
            .map(|&variable| intervals[variable])
            .reduce(Interval::intersection)
            .unwrap_or(unbounded)
    }

    /// Returns the minimum and the maximum of the whole number at a location in `test`.
    pub(super) fn integer_bounds(&self, test: &[Value], location: &ValueLocation) -> (i64, i64) {
        let mut path = self.path_from_root(test, &location.path);
        // The `RuleIndex` stores the rules for a nested integer, such as `[1, [2, [3]]]`, at one
        // depth, but they hold at every depth. So the path is shortened until it reaches those
        // rules.
        if *location.ty == Type::NestedInteger {
            while path.len() > 1 && self.index.level(&path, Aspect::Value).variables.is_empty() {
                path.pop();
            }
        }
        let (type_min, type_max) = location.ty.range();
        let interval = self.interval_at(&path, Aspect::Value, &self.constraints.intervals);
        let low = interval.low.to_i64().clamp(type_min, type_max);
        let high = interval.high.to_i64().clamp(low, type_max);
        (low, high)
    }

    /// Converts a path into `test` to a path that starts with a root. The two differ only for a
    /// class, whose input lists the calls in order while its roots group them by method. If
    /// operation 3 calls `push`, the path `[1, 3, 0]` to its first argument becomes
    /// `[root of push, ANY_INDEX, 0]`.
    fn path_from_root(&self, test: &[Value], path: &[usize]) -> Vec<usize> {
        match (self.interface.class(), path) {
            // Operation 0 is the constructor, whose arguments are the first roots.
            (Some(_), [_, 0, rest @ ..]) => rest.to_vec(),
            (Some(class), [_, operation, rest @ ..]) => {
                let name = ClassInput::new(test).operations[*operation].as_str();
                let method = class.methods.iter().position(|method| method.name == name);
                let root = class.root_of_method(method.unwrap_or(0));
                [&[root.index(), ANY_INDEX], rest].concat()
            }
            _ => path.to_vec(),
        }
    }
}

/// Finds the parameters that refer to a node. The signature gives such a parameter the type of the
/// whole tree, so only the stored cases show that it is a single number.
fn find_node_references(suite: &Suite) -> Vec<NodeReference> {
    let Some(function) = suite.problem.interface.function() else {
        return Vec::new();
    };
    let mut references = Vec::new();
    for param in 0..function.params.len() {
        let Some(owner) = function.owner_of_node(param) else {
            continue;
        };
        let mut cases = suite.cases.iter().filter_map(|case| suite.load(case).ok());
        if cases.any(|case| matches!(case.input[param], Value::Int(_))) {
            references.push(NodeReference { param, owner });
        }
    }
    references
}
