//! Groups the rules that tie each item of a list to its neighbours into *chains*.
//!
//! A *series* is the whole numbers that one expression stands for, such as all `l_i`. A *link* is a
//! rule that says "this number is at least that number plus a gap". A chain is some series with all
//! the links between them, if one of those links joins two positions. So `l_i <= r_i` alone is no
//! chain, but together with `r_i < l_{i+1}` it is one.

use super::links::{StatedBound, StatedLink, Term, bound_of_rule, links_of_rule, rising_link};
use super::solutions::{Bound, ChainRules};
use super::table::{Axis, Link};
use crate::constraints::{
    Constraints, EvalCache, Evaluator, Expr, Interval, Intervals, Property, Relation, Requirement,
    RuleId, Variable, VariableId,
};

/// Some series whose lists have the same lengths, and the links between them.
pub struct Chain {
    pub series: Vec<Variable>,
    pub rules: Vec<RuleId>,
    /// The pairs of series whose links are about `min(a_i, b_i)` and `max(a_i, b_i)`. In those
    /// links, the first series of the pair stands for the minimum, and the second for the maximum.
    unordered_pairs: Vec<[usize; 2]>,
    series_ids: Vec<VariableId>,
    links: Vec<StatedLink>,
    bounds: Vec<StatedBound>,
}

/// Returns the chains of a problem.
pub fn find_chains(constraints: &Constraints) -> Vec<Chain> {
    let mut groups: Vec<Vec<StatedLink>> = Vec::new();
    for rule in constraints.rules.ids() {
        let Some(new_links) = links_of_rule(constraints, rule) else {
            continue;
        };
        let shares_list = |group: &mut Vec<StatedLink>| {
            let mut known = group.iter().flat_map(StatedLink::variables);
            known.any(|known| {
                new_links[0]
                    .variables()
                    .any(|new| are_in_one_table(constraints, known, new))
            })
        };
        // The new links and all the groups that share a list with them become one group.
        let mut merged: Vec<StatedLink> = groups.extract_if(.., shares_list).flatten().collect();
        merged.extend(new_links);
        groups.push(merged);
    }
    groups
        .into_iter()
        .filter(|links| needs_chain(constraints, links))
        .filter_map(|links| Chain::new(constraints, links))
        .collect()
}

/// Returns whether two series are the same, or are fields of the same rows.
fn are_in_one_table(constraints: &Constraints, first: VariableId, second: VariableId) -> bool {
    let [first, second] = [first, second].map(|id| &constraints.variables[id]);
    let has_index = |variable: &Variable| {
        variable
            .path
            .iter()
            .map(Option::is_none)
            .collect::<Vec<_>>()
    };
    first.root == second.root && has_index(first) == has_index(second)
}

/// Returns whether the links tie neighbours in a way that needs more than sorting one list.
fn needs_chain(constraints: &Constraints, links: &[StatedLink]) -> bool {
    let joining: Vec<&StatedLink> = links.iter().filter(|link| link.joins_positions()).collect();
    match joining[..] {
        [] => false,
        // A rule that is not a condition is `sorted` or `descending`, which sorting meets.
        [only] => constraints.rules[only.rule].condition().is_some(),
        _ => true,
    }
}

impl Chain {
    /// Returns `None` if a series is used both on its own and in a `min` or a `max`.
    fn new(constraints: &Constraints, mut links: Vec<StatedLink>) -> Option<Self> {
        let strict_links = links_from_unique_rules(constraints, &links);
        links.extend(strict_links);
        let mut series_ids: Vec<VariableId> =
            links.iter().flat_map(StatedLink::variables).collect();
        series_ids.sort();
        series_ids.dedup();

        let terms: Vec<Term> = links
            .iter()
            .flat_map(|link| [link.lower, link.upper])
            .collect();
        let mut unordered_pairs = Vec::new();
        for term in &terms {
            let &[first, second] = term.variables() else {
                continue;
            };
            let overlaps = |other: &Term| {
                let variables = other.variables();
                variables != [first, second]
                    && (variables.contains(&first) || variables.contains(&second))
            };
            if terms.iter().any(overlaps) {
                return None;
            }
            let pair = [first, second].map(|id| series_ids.partition_point(|&known| known < id));
            if !unordered_pairs.contains(&pair) {
                unordered_pairs.push(pair);
            }
        }
        let rules = constraints.rules.ids();
        let mut bounds: Vec<StatedBound> = rules
            .filter_map(|rule| bound_of_rule(constraints, rule))
            .collect();
        bounds.retain(|bound| series_ids.contains(&bound.variable));
        Some(Self {
            bounds,
            series: series_ids
                .iter()
                .map(|&id| constraints.variables[id].clone())
                .collect(),
            rules: links.iter().map(|link| link.rule).collect(),
            unordered_pairs,
            series_ids,
            links,
        })
    }

    /// Returns the rules that bound only some items of a series, such as `a_{i+1} <= m`.
    pub fn bound_rules(&self) -> Vec<RuleId> {
        self.bounds.iter().map(|bound| bound.rule).collect()
    }

    /// Returns the rules with numbers for their gaps and limits. Where `intervals` leave a
    /// parameter open, it gets the value that restricts the chain the least.
    pub fn evaluate(&self, constraints: &Constraints, intervals: &Intervals) -> ChainRules {
        let cache = EvalCache::default();
        let evaluator = Evaluator::new(constraints, &[], intervals, &cache);
        let integers_that_are = |relation: Relation, expr: &Expr| {
            let other = evaluator.evaluate(expr).interval().unwrap_or(Interval::ALL);
            let is_integer = true;
            Interval::ALL.narrowed(relation, other, is_integer)
        };
        let mut rules = ChainRules::new(self.unordered_pairs.clone());
        for stated in &self.links {
            let gap = integers_that_are(stated.relation, &stated.gap).low;
            if gap.is_finite() {
                rules.links.push(Link {
                    lower: self.series_of(stated.lower),
                    upper: self.series_of(stated.upper),
                    across: stated.across,
                    down: stated.down,
                    gap: gap.to_i64().into(),
                });
            }
        }
        for stated in &self.bounds {
            let allowed = integers_that_are(stated.relation, &stated.limit);
            rules.bounds.push(Bound {
                series: self.series_of(Term::Item(stated.variable)),
                first_row: stated.first_row,
                first_column: stated.first_column,
                min: allowed.low.to_i64().into(),
                max: allowed.high.to_i64().into(),
            });
        }
        rules
    }

    /// Returns the index of a term's series. In a pair, the first series stands for the minimum and
    /// the second for the maximum.
    fn series_of(&self, term: Term) -> usize {
        let (Term::Item(id) | Term::Smaller([id, _]) | Term::Larger([_, id])) = term;
        self.series_ids.partition_point(|&known| known < id)
    }

    /// Returns the axes along which some link joins two positions.
    pub fn axes(&self) -> Vec<Axis> {
        let mut axes = Vec::new();
        if self.links.iter().any(|link| link.across != 0) {
            axes.push(Axis::Across);
        }
        if self.links.iter().any(|link| link.down != 0) {
            axes.push(Axis::Down);
        }
        axes
    }

    /// Returns a rule that joins two positions along `axis`, to be quoted in a message.
    pub fn rule_along(&self, axis: Axis) -> RuleId {
        let joins = |link: &&StatedLink| match axis {
            Axis::Across => link.across != 0,
            Axis::Down => link.down != 0,
        };
        self.links.iter().find(joins).unwrap_or(&self.links[0]).rule
    }
}

/// Returns a strict link for each `unique` rule on a series that `links` keep in order. In a sorted
/// list, no value repeats exactly if each value is above the one before it.
fn links_from_unique_rules(constraints: &Constraints, links: &[StatedLink]) -> Vec<StatedLink> {
    let mut strict_links = Vec::new();
    for (id, rule) in constraints.rules.iter_with_ids() {
        let Requirement::Property(Property::Unique, group) = &rule.requirement else {
            continue;
        };
        let Some(rising) = rising_link(constraints, id, group) else {
            continue;
        };
        let keeps_in_order = |link: &&StatedLink| {
            link.lower == rising.lower
                && link.upper == rising.upper
                && (link.across.abs(), link.down.abs()) == (rising.across, rising.down)
                && link.gap == Expr::integer(0)
        };
        if let Some(link) = links.iter().find(keeps_in_order) {
            strict_links.push(StatedLink {
                rule: id,
                relation: Relation::Greater,
                ..link.clone()
            });
        }
    }
    strict_links
}
