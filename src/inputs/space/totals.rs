//! Finds the rules that make the rows of a list share a total length.
//!
//! Examples are `sum(words[i].length) <= 100`, and `sum(k) <= n` if a format gives row `i` the
//! length `k_i`. With `sum(sum(k)) <= 100`, the tests of a `multiTest` input share the total too.
//!
//! A *root* is one named value of an input, usually an argument such as `words`. A *variable*
//! stands for all values or lengths that share their bounds, and has an interval of possible
//! numbers.

use crate::constraints::{
    Constraints, DeclaredLength, EvalCache, Evaluator, Expr, Interval, Intervals, Operator,
    Relation, RootId, RuleId, VariableId,
};

/// A rule that limits the total length of the rows of one list.
pub struct SharedTotal {
    pub rule: RuleId,
    /// The variable that the rule adds up, such as `words[i].length` or `k_i`.
    pub row_length: VariableId,
    /// The lengths of the lists around a row. Their product is the number of rows.
    outer_lengths: Vec<VariableId>,
    /// The roots whose number of values the rule limits. A sum of `k_i` limits `k` and its rows.
    roots: Vec<RootId>,
    /// The rule reads `sum relation limit`.
    relation: Relation,
    limit: Expr,
    /// Whether all the tests of an input share the total.
    is_over_tests: bool,
}

/// Returns every rule that makes rows share a total length.
pub fn shared_totals(constraints: &Constraints) -> Vec<SharedTotal> {
    let rules = constraints.rules.ids();
    rules
        .filter_map(|rule| SharedTotal::from_rule(constraints, rule))
        .collect()
}

impl SharedTotal {
    fn from_rule(constraints: &Constraints, id: RuleId) -> Option<Self> {
        let rule = &constraints.rules[id];
        let sum @ Expr::Aggregate(Operator::Add, group) = rule.aggregates().next()? else {
            return None;
        };
        let is_sum_over_tests =
            |part: &&Expr| matches!(part, Expr::SumOverTests(outer) if outer.term == *sum);
        let sum_over_tests = rule.subexpressions().into_iter().find(is_sum_over_tests);
        let (relation, limit) = rule
            .condition()?
            .comparison_of(sum_over_tests.unwrap_or(sum))?;
        // A sum that depends on an outer index, such as a sum over one row, does not limit a whole
        // root.
        if !relation.is_upper_bound() || !group.is_self_contained || !rule.indices.is_empty() {
            return None;
        }

        let variable_id = |place| constraints.places[place].variable;
        let row_length = variable_id(group.member.as_place()?);
        let summed = &constraints.variables[row_length];
        let mut roots = Vec::new();
        for declared in &constraints.declared_lengths {
            if row_length_root(constraints, declared) == Some(summed.root) {
                roots.push(declared.root);
            }
        }
        if roots.is_empty() && !summed.is_length {
            return None;
        }
        roots.push(summed.root);
        let mut outer_lengths = Vec::new();
        // If only some kinds of query have a row, the number of queries says nothing about the
        // rows.
        if constraints.roots[summed.root].only_in_queries.is_none() {
            outer_lengths.extend(
                group
                    .indices
                    .iter()
                    .map(|index| variable_id(index.length_place)),
            );
        }
        Some(Self {
            rule: id,
            row_length,
            outer_lengths,
            roots,
            relation,
            limit: limit.clone(),
            is_over_tests: sum_over_tests.is_some(),
        })
    }

    /// Returns whether the rule limits the number of values in `root`.
    pub fn limits(&self, root: RootId) -> bool {
        self.roots.contains(&root)
    }

    /// Returns the greatest total that `intervals` allow in one test, or `usize::MAX` if they set
    /// no limit. Several tests get equal shares.
    pub fn max_total(&self, constraints: &Constraints, intervals: &Intervals) -> usize {
        let cache = EvalCache::default();
        let evaluator = Evaluator::new(constraints, &[], intervals, &cache);
        let limit = evaluator.evaluate(&self.limit).interval();
        let is_integer = true;
        let allowed =
            Interval::ALL.narrowed(self.relation, limit.unwrap_or(Interval::ALL), is_integer);
        let (_, total) = allowed.to_lengths();
        match constraints.test_count {
            Some(tests) if self.is_over_tests && total != usize::MAX => {
                total / min_length(intervals[tests]).max(1)
            }
            _ => total,
        }
    }

    /// Returns how long one row can be, if the other rows are as few and as short as possible.
    pub fn max_row_length(&self, constraints: &Constraints, intervals: &Intervals) -> usize {
        let total = self.max_total(constraints, intervals);
        if total == usize::MAX {
            return total;
        }
        let outer_lengths = self.outer_lengths.iter();
        let min_rows = outer_lengths
            .map(|&length| min_length(intervals[length]))
            .fold(1, usize::saturating_mul);
        let other_rows = min_rows.saturating_sub(1);
        total.saturating_sub(other_rows.saturating_mul(min_length(intervals[self.row_length])))
    }

    /// Lowers the number of rows in `intervals` so that one row can have `length` items. Returns
    /// `None` if even the fewest rows leave no room for that row.
    pub fn leave_room_for_row(
        &self,
        constraints: &Constraints,
        length: usize,
        intervals: &mut Intervals,
    ) -> Option<()> {
        if length > self.max_row_length(constraints, intervals) {
            return None;
        }
        let rest = self.max_total(constraints, intervals) - length;
        if let [row_count] = self.outer_lengths[..]
            && let Some(other_rows) = rest.checked_div(min_length(intervals[self.row_length]))
            && let Ok(max_rows) = i64::try_from(other_rows.saturating_add(1))
        {
            intervals[row_count].high = intervals[row_count].high.min(max_rows.into());
        }
        Some(())
    }
}

fn min_length(interval: Interval) -> usize {
    let (min, _) = interval.to_lengths();
    min
}

/// Returns the root `k` if a format declares that row `a_i` has the length `k_i`. Returns `None` if
/// the declared length is the same for all rows.
pub fn row_length_root(constraints: &Constraints, declared: &DeclaredLength) -> Option<RootId> {
    declared
        .length
        .places()
        .map(|place| constraints.variable_of(place))
        .find(|variable| !variable.is_single() && !variable.is_length)
        .map(|variable| variable.root)
}
