//! Finds the rules that the generator meets by rearranging whole lists.
//!
//! Drawing one number at a time, and drawing again after a rejection, cannot make a long list under
//! a rule that ties its items to each other. So the generator first draws the lists without such
//! rules, and then *arranges* them. There are two kinds of [`Arrangement`]:
//!
//! | Kind             | Example of its rules                | Made by                 |
//! |------------------|-------------------------------------|-------------------------|
//! | [`Chain`]        | `l_i <= r_i` and `r_i < l_{i+1}`    | `generate/chains.rs`    |
//! | [`DistinctRows`] | `unique(u, v)`, with `u_i < v_i`    | `generate/distinct.rs`  |
//!
//! A *root* is one named value of an input, usually an argument such as `nums`. A *series* is the
//! whole numbers that one expression stands for, such as all `l_i` or all `edges[i][0]`.

mod chains;
mod distinct;
mod links;
mod solutions;
mod table;

pub use self::chains::Chain;
pub use self::distinct::{DistinctRows, MAX_FIELDS};
pub use self::solutions::{ChainRules, SolutionRange};
pub use self::table::{Axis, Link, Table};
use super::roots::argument_count;
use super::totals::row_length_root;
use super::{ANY_INDEX, Aspect, InputSpace};
use crate::constraints::{Constraints, Intervals, RootId, RuleId, Variable};
use crate::model::Type;

/// Some rules that are met together, and the roots that they are about. No root is in two
/// arrangements.
pub struct Arrangement {
    pub roots: Vec<RootId>,
    /// The rules that are left out while the lists are drawn.
    pub rules: Vec<RuleId>,
    /// The bounds that guide the drawing, and that the arranging keeps too.
    pub bound_rules: Vec<RuleId>,
    pub kind: ArrangementKind,
}

pub enum ArrangementKind {
    Chain(Chain),
    DistinctRows(DistinctRows),
}

/// Returns the arrangements of a problem. If two would share a root, only the first is kept, and
/// the rules of the second are checked value by value.
pub fn find_arrangements(constraints: &Constraints) -> Vec<Arrangement> {
    let mut candidates = Vec::new();
    for chain in chains::find_chains(constraints) {
        candidates.push(Arrangement {
            roots: roots_of(&chain.series),
            rules: chain.rules.clone(),
            bound_rules: chain.bound_rules(),
            kind: ArrangementKind::Chain(chain),
        });
    }
    for rows in find_distinct_rows(constraints) {
        if rows.can_be_arranged(constraints) {
            candidates.push(Arrangement {
                roots: roots_of(&rows.fields),
                rules: rows.rules(constraints),
                bound_rules: Vec::new(),
                kind: ArrangementKind::DistinctRows(rows),
            });
        }
    }
    let mut arrangements: Vec<Arrangement> = Vec::new();
    for candidate in candidates {
        let mut taken = arrangements.iter().flat_map(|known| &known.roots);
        if !taken.any(|root| candidate.roots.contains(root)) {
            arrangements.push(candidate);
        }
    }
    arrangements
}

/// Returns every list whose rows must all differ, whether or not it is arranged.
pub fn find_distinct_rows(constraints: &Constraints) -> Vec<DistinctRows> {
    let rules = constraints.rules.ids();
    rules
        .filter_map(|rule| DistinctRows::from_rule(constraints, rule))
        .collect()
}

fn roots_of(series: &[Variable]) -> Vec<RootId> {
    let mut roots: Vec<RootId> = series.iter().map(|variable| variable.root).collect();
    roots.sort();
    roots.dedup();
    roots
}

/// Returns whether a variable is a series of whole numbers that may be changed after its list is
/// made. That is not so for the lengths of another list's rows, nor for a value that only some
/// kinds of query have.
fn is_free_series(constraints: &Constraints, variable: &Variable) -> bool {
    let mut declared_lengths = constraints.declared_lengths.iter();
    let holds_row_lengths =
        declared_lengths.any(|rows| row_length_root(constraints, rows) == Some(variable.root));
    matches!(variable.ty, Type::Integer | Type::Long)
        && !variable.is_length
        && variable.path.contains(&None)
        && variable.root.index() < argument_count(constraints)
        && constraints.roots[variable.root].only_in_queries.is_none()
        && !holds_row_lengths
}

impl InputSpace<'_> {
    /// Returns the minimum and the maximum that `intervals` allow for every number of a series.
    pub(in crate::inputs) fn series_bounds(
        &self,
        series: &Variable,
        intervals: &Intervals,
    ) -> (i64, i64) {
        let mut path = vec![series.root.index()];
        path.extend(series.path.iter().map(|index| index.unwrap_or(ANY_INDEX)));
        self.number_bounds(&series.ty, &path, intervals)
    }

    /// Returns the minimum and the maximum that `intervals` allow for the whole number at `path`.
    pub(in crate::inputs) fn number_bounds(
        &self,
        ty: &Type,
        path: &[usize],
        intervals: &Intervals,
    ) -> (i64, i64) {
        let (type_min, type_max) = ty.range();
        let interval = self.interval_at(path, Aspect::Value, intervals);
        (
            interval.low.to_i64().max(type_min),
            interval.high.to_i64().min(type_max),
        )
    }
}
