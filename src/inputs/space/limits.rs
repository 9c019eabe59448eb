//! Works out how long a list can be under the rules about its items.
//!
//! A rule about items can limit a length without mentioning it. Each [`LengthLimit`] is such a
//! rule:
//!
//! | Rules                                                     | Limit                      |
//! |-----------------------------------------------------------|----------------------------|
//! | `1 <= l_i < r_i <= 9` and `r_i < l_{i+1}`                 | 4 rows                     |
//! | `1 <= u_i, v_i <= 4` and `simple(u, v)`                   | 6 edges                    |
//! | `unique(s)` and `s matches '^[a-z]*$'`                    | 26 characters              |
//! | `unique(g[i][j])`, `1 <= g[i][j] <= 12` and 4 columns     | 3 rows                     |
//! | `sum(w[i].length) <= 10` and 3 words that are not empty   | 8 characters in one word   |
//!
//! The limits are applied whenever the intervals of the variables are narrowed. The generator then
//! never chooses a length that it cannot fill, and the maximum that is worked out for a size takes
//! these rules into account. A limit may be too high, but it must never be too low.

use super::arrangements::{ArrangementKind, Axis, Chain, DistinctRows, find_distinct_rows};
use super::{Aspect, InputSpace, MAX_VALUES};
use crate::constraints::{
    Interval, Intervals, Property, Requirement, RuleId, ValueGroup, Variable, VariableId,
};
use crate::model::Type;

/// A rule that limits the length of some lists.
pub struct LengthLimit {
    pub rule: RuleId,
    /// The lengths of the lists. At least one of them is within the limit, and usually all of them
    /// are equal.
    lengths: Vec<VariableId>,
    reason: Reason,
}

enum Reason {
    /// The lists are those of the arrangement with this index, which is a chain.
    Chain(usize, Axis),
    DistinctRows(DistinctRows),
    /// The list is a row under the shared total with this index.
    SharedTotal(usize),
    DistinctCharacters {
        alphabet_size: usize,
    },
    /// No two cells of the rows are equal.
    DistinctCells {
        cell: VariableId,
        row_length: VariableId,
    },
    DistinctStrings(DistinctStrings),
}

/// A list of strings that must all differ.
#[derive(Clone, Copy)]
struct DistinctStrings {
    alphabet_size: usize,
    string_length: VariableId,
    /// The index of the shared total of the strings' lengths, if that total is to be counted.
    total: Option<usize>,
}

impl InputSpace<'_> {
    pub(super) fn find_length_limits(&self) -> Vec<LengthLimit> {
        let mut limits = Vec::new();
        let mut add = |rule, lengths, reason| {
            limits.push(LengthLimit {
                rule,
                lengths,
                reason,
            })
        };
        for (index, arrangement) in self.arrangements.iter().enumerate() {
            if let ArrangementKind::Chain(chain) = &arrangement.kind {
                for axis in chain.axes() {
                    add(
                        chain.rule_along(axis),
                        self.lengths_along(chain, axis),
                        Reason::Chain(index, axis),
                    );
                }
            }
        }
        for rows in find_distinct_rows(self.constraints) {
            // For a plain list of numbers, the constraints know the limit themselves.
            if rows.fields.len() > 1 {
                add(rows.rule, vec![rows.length], Reason::DistinctRows(rows));
            }
        }
        for (index, total) in self.totals.iter().enumerate() {
            add(
                total.rule,
                vec![total.row_length],
                Reason::SharedTotal(index),
            );
        }
        for (id, rule) in self.constraints.rules.iter_with_ids() {
            if let Requirement::Property(Property::Unique, group) = &rule.requirement {
                limits.extend(self.limits_of_unique_rule(id, group).unwrap_or_default());
            }
        }
        limits
    }

    /// Returns the lengths of the lists that hold a chain's series, along one axis.
    fn lengths_along(&self, chain: &Chain, axis: Axis) -> Vec<VariableId> {
        let mut lengths = Vec::new();
        for series in &chain.series {
            let depth = match axis {
                Axis::Across => series.path.iter().rposition(Option::is_none),
                Axis::Down => series.path.iter().position(Option::is_none),
            };
            lengths.extend(self.length_variable(series, depth.unwrap_or(0)));
        }
        lengths.sort();
        lengths.dedup();
        lengths
    }

    /// Returns the variable for the length of the value at the first `depth` indices of `variable`.
    fn length_variable(&self, variable: &Variable, depth: usize) -> Option<VariableId> {
        let level = self
            .index
            .level_at_depth(variable.root, depth, Aspect::Length);
        let mut lengths = level.variables.iter().copied();
        lengths.find(|&id| self.constraints.variables[id].path == variable.path[..depth])
    }

    /// Returns the limits that `unique` puts on a list of characters, of strings or of rows of
    /// cells.
    fn limits_of_unique_rule(&self, rule: RuleId, group: &ValueGroup) -> Option<Vec<LengthLimit>> {
        let constraints = self.constraints;
        let id = constraints.places[group.member.as_place()?].variable;
        let member = &constraints.variables[id];
        let length_of =
            |index: usize| constraints.places[group.indices[index].length_place].variable;
        let limit = |rule, reason| LengthLimit {
            rule,
            lengths: vec![length_of(0)],
            reason,
        };
        match (group.indices.len(), &member.ty) {
            _ if member.is_length => None,
            (1, Type::Character) => {
                let text = constraints.variables[length_of(0)].clone();
                let alphabet_size = constraints.alphabet_size(&Variable {
                    is_length: false,
                    ..text
                })?;
                Some(vec![limit(
                    rule,
                    Reason::DistinctCharacters { alphabet_size },
                )])
            }
            (1, Type::String) => {
                let strings = DistinctStrings {
                    alphabet_size: constraints.alphabet_size(member)?,
                    string_length: self.length_variable(member, member.path.len())?,
                    total: None,
                };
                let mut limits = vec![limit(rule, Reason::DistinctStrings(strings))];
                for (index, shared) in self.totals.iter().enumerate() {
                    if shared.row_length == strings.string_length {
                        let total = Some(index);
                        let reason = Reason::DistinctStrings(DistinctStrings { total, ..strings });
                        limits.push(limit(shared.rule, reason));
                    }
                }
                Some(limits)
            }
            (2, _) => {
                let row_length = length_of(1);
                Some(vec![limit(
                    rule,
                    Reason::DistinctCells {
                        cell: id,
                        row_length,
                    },
                )])
            }
            _ => None,
        }
    }

    /// Lowers the lengths in `intervals` to a limit. Returns whether an interval changed. The error
    /// is the limit's rule, if a length has to be above the limit.
    pub(super) fn apply_limit(
        &self,
        limit: &LengthLimit,
        intervals: &mut Intervals,
    ) -> Result<bool, RuleId> {
        let Ok(max) = i64::try_from(self.max_length_under(&limit.reason, intervals)) else {
            return Ok(false);
        };
        let lengths = limit.lengths.iter().copied();
        let can_be_within: Vec<VariableId> = lengths
            .filter(|&id| intervals[id].low <= max.into())
            .collect();
        // Only one of the lengths has to be within the limit. So a length is lowered only if no
        // other can be within it.
        match can_be_within[..] {
            [] if !limit.lengths.is_empty() => Err(limit.rule),
            [only] if intervals[only].high > max.into() => {
                let allowed = Interval::new(Interval::ALL.low, max);
                self.constraints.restrict_variable(only, allowed, intervals);
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// Returns `usize::MAX` if `intervals` give no limit.
    fn max_length_under(&self, reason: &Reason, intervals: &Intervals) -> usize {
        let constraints = self.constraints;
        let bounds_of = |series: &[Variable]| -> Vec<(i64, i64)> {
            series
                .iter()
                .map(|series| self.series_bounds(series, intervals))
                .collect()
        };
        match reason {
            Reason::Chain(index, axis) => {
                let ArrangementKind::Chain(chain) = &self.arrangements[*index].kind else {
                    return usize::MAX;
                };
                let rules = chain.evaluate(constraints, intervals);
                without_huge(rules.max_length(*axis, &bounds_of(&chain.series)))
            }
            Reason::DistinctRows(rows) => without_huge(rows.max_length(&bounds_of(&rows.fields))),
            Reason::SharedTotal(index) => {
                self.totals[*index].max_row_length(constraints, intervals)
            }
            Reason::DistinctCharacters { alphabet_size } => *alphabet_size,
            Reason::DistinctCells { cell, row_length } => {
                let value_count = constraints.max_distinct_values(*cell, intervals);
                let (_, value_count) = Interval::new(0, value_count).to_lengths();
                let (min_row_length, _) = intervals[*row_length].to_lengths();
                without_huge(
                    value_count
                        .checked_div(min_row_length)
                        .unwrap_or(usize::MAX),
                )
            }
            Reason::DistinctStrings(strings) => {
                without_huge(self.count_strings(strings, intervals))
            }
        }
    }

    /// Counts the different strings that fit in a list, by taking the shortest ones first.
    fn count_strings(&self, strings: &DistinctStrings, intervals: &Intervals) -> usize {
        let (min_length, max_length) = intervals[strings.string_length].to_lengths();
        let mut room = match strings.total {
            Some(index) => self.totals[index].max_total(self.constraints, intervals),
            None => usize::MAX,
        };
        let mut count: usize = 0;
        for length in min_length..=max_length {
            let exponent = u32::try_from(length).unwrap_or(u32::MAX);
            let existing = strings.alphabet_size.saturating_pow(exponent);
            let taken = existing.min(room.checked_div(length).unwrap_or(usize::MAX));
            count = count.saturating_add(taken);
            room = room.saturating_sub(taken.saturating_mul(length));
            if taken < existing || count > MAX_VALUES {
                break;
            }
        }
        count
    }
}

/// Drops a limit that no generated list comes near. Such a limit often comes from the range of a
/// type alone, and it would make a list that has no maximum length look as if it had one.
fn without_huge(limit: usize) -> usize {
    if limit > MAX_VALUES {
        usize::MAX
    } else {
        limit
    }
}
