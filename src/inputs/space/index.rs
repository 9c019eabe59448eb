//! Maps each part of an input to the rules of the constraints that mention that part.
//!
//! The generator makes one value at a time, and checks only the rules that can reject that value.
//! A [`RuleIndex`] is the table in which it looks them up. The table has one [`Level`] for each
//! root, depth and [`Aspect`]. For example, `grid[i][j]` is at depth 2 of the root `grid`, and
//! `grid[i].length` is the length at depth 1.
//!
//! This file uses these terms:
//!
//! - A *root* is one named value of an input, usually an argument such as `nums`.
//! - A *place* is a value or a length that a rule mentions, such as `a[i + 1]` or `a.length`.
//! - A *variable* stands for all values that share their bounds, such as every `a[i]`. Its
//!   *interval* is the range of numbers that it can still be.
//! - A *single* variable has only one value in an input: `n` and `a.length` are single, and `a[i]`
//!   is not.
//! - An *aggregate* is a sum, a count, a minimum or a maximum over a list, such as `sum(a)`. A list
//!   is *searched* by a rule such as `x in list`.
//! - A *plain bound* is a rule such as `a[i] <= n`. Every number in the interval meets such a rule.

use super::arrangements::Arrangement;
use crate::constraints::{
    Constraints, Expr, IdVec, LoopIndex, PlaceId, Property, Relation, Requirement, RootId, Rule,
    RuleId, Variable, VariableId,
};
use crate::model::Type;

/// Whether a value itself is meant, or the length of that value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aspect {
    Value,
    Length,
}

impl Aspect {
    pub fn from_variable(variable: &Variable) -> Self {
        if variable.is_length {
            Self::Length
        } else {
            Self::Value
        }
    }
}

/// What the constraints say about the values, or the lengths, at one depth of one root.
#[derive(Clone, Default)]
pub struct Level {
    /// The variables whose intervals bound the numbers at this level.
    pub variables: Vec<VariableId>,
    /// The rules that a number can break even if it is within those intervals.
    pub checks: Vec<RuleCheck>,
    /// The checks that apply in a *sketch*, which is a list that will be rearranged afterwards.
    /// They leave out the rules that the rearranging meets.
    pub checks_in_sketch: Vec<RuleCheck>,
    /// Whether some rule depends on the order of the items in a list at this level. If so, the
    /// generator must not move or repeat the items.
    pub is_order_significant: bool,
}

/// A rule that must be checked whenever the generator makes the value at one of its places.
#[derive(Clone)]
pub struct RuleCheck {
    pub rule: RuleId,
    pub place: PlaceId,
    /// The indices of the rule that the place does not use. For the place `a[i]` in the rule
    /// `a[i] != b[j]`, this is `j`: one item of `a` has to be compared with every item of `b`.
    pub other_indices: Vec<LoopIndex>,
}

#[derive(Clone, Default)]
struct LevelsAtDepth {
    values: Level,
    lengths: Level,
}

static EMPTY_LEVEL: Level = Level {
    variables: Vec::new(),
    checks: Vec::new(),
    checks_in_sketch: Vec::new(),
    is_order_significant: false,
};

/// The rules of a problem, grouped by when the generator has to look at them.
pub struct RuleIndex {
    /// The levels of each root, by depth.
    levels: IdVec<RootId, Vec<LevelsAtDepth>>,
    /// The rules that have a sum, a count, a minimum or a maximum.
    pub aggregate_rules: Vec<RuleId>,
    /// Whether some rule aggregates or searches the calls of a method.
    pub aggregates_calls: bool,
    /// For each rule, whether it is a plain bound that no generated value can break. The final
    /// check of an input skips such a rule.
    pub is_always_met: IdVec<RuleId, bool>,
}

impl RuleIndex {
    pub fn new(constraints: &Constraints, arrangements: &[Arrangement]) -> Self {
        let mut index = Self {
            levels: constraints.roots.iter().map(|_| Vec::new()).collect(),
            aggregate_rules: Vec::new(),
            aggregates_calls: false,
            is_always_met: IdVec::new(),
        };
        for (id, variable) in constraints.variables.iter_with_ids() {
            let aspect = Aspect::from_variable(variable);
            let level = index.level_mut(variable.root, variable.path.len(), aspect);
            level.variables.push(id);
        }
        for rule in constraints.rules.ids() {
            index.add_rule(constraints, rule);
        }
        for arrangement in arrangements {
            index.add_checks_in_sketch(arrangement);
        }
        for (id, root) in constraints.roots.iter_with_ids() {
            // An input with several kinds of query, such as `1 x` and `2 l r`, has one list for
            // each field, and item i of that list belongs to query i. If only some kinds have this
            // field, the items must not move.
            if root.only_in_queries.is_some() {
                index.level_mut(id, 0, Aspect::Value).is_order_significant = true;
            }
        }
        index
    }

    /// Returns the level of the value at `path`, which starts with the index of a root.
    #[inline]
    pub fn level(&self, path: &[usize], aspect: Aspect) -> &Level {
        self.level_at_depth(RootId::new(path[0]), path.len() - 1, aspect)
    }

    pub fn level_at_depth(&self, root: RootId, depth: usize, aspect: Aspect) -> &Level {
        match (self.levels[root].get(depth), aspect) {
            (Some(levels), Aspect::Value) => &levels.values,
            (Some(levels), Aspect::Length) => &levels.lengths,
            (None, _) => &EMPTY_LEVEL,
        }
    }

    /// Returns whether a value in an arrangement's roots has a rule that the arranging ignores.
    pub fn has_other_checks(&self, arrangement: &Arrangement) -> bool {
        let levels = arrangement
            .roots
            .iter()
            .flat_map(|&root| &self.levels[root]);
        let mut checks = levels.flat_map(|level| &level.values.checks_in_sketch);
        checks.any(|check| !arrangement.bound_rules.contains(&check.rule))
    }

    fn add_checks_in_sketch(&mut self, arrangement: &Arrangement) {
        for &root in &arrangement.roots {
            for levels in &mut self.levels[root] {
                for level in [&mut levels.values, &mut levels.lengths] {
                    let mut checks = level.checks.clone();
                    checks.retain(|check| !arrangement.rules.contains(&check.rule));
                    level.checks_in_sketch = checks;
                }
            }
        }
    }

    fn level_mut(&mut self, root: RootId, depth: usize, aspect: Aspect) -> &mut Level {
        let levels = &mut self.levels[root];
        if levels.len() <= depth {
            levels.resize(depth + 1, LevelsAtDepth::default());
        }
        match aspect {
            Aspect::Value => &mut levels[depth].values,
            Aspect::Length => &mut levels[depth].lengths,
        }
    }

    fn add_rule(&mut self, constraints: &Constraints, id: RuleId) {
        let analysis = RuleAnalysis::new(constraints, &constraints.rules[id]);
        if analysis.rule.aggregates().next().is_some() {
            self.aggregate_rules.push(id);
        }
        for &place in &analysis.aggregated_places {
            if is_about_calls(constraints, constraints.places[place].root) {
                self.aggregates_calls = true;
            }
        }
        self.is_always_met.push(analysis.is_always_met());

        for &place in &analysis.places {
            let variable = constraints.variable_of(place);
            let subscripts = &constraints.places[place].subscripts;
            for (depth, subscript) in subscripts.iter().enumerate() {
                if analysis.depends_on_order(variable.root, subscript) {
                    let list = self.level_mut(variable.root, depth, Aspect::Value);
                    list.is_order_significant = true;
                }
            }
            if analysis.needs_check_at(place) {
                let aspect = Aspect::from_variable(variable);
                let level = self.level_mut(variable.root, subscripts.len(), aspect);
                level.checks.push(RuleCheck {
                    rule: id,
                    place,
                    other_indices: analysis.indices_not_used_by(place),
                });
            }
        }
    }
}

/// Returns whether a root is the list of the calls of a method, or the total number of calls.
fn is_about_calls(constraints: &Constraints, root: RootId) -> bool {
    constraints.method_of_root(root).is_some() || constraints.is_call_count(root)
}

/// A rule, together with the facts about it that several of the methods below need.
struct RuleAnalysis<'a> {
    constraints: &'a Constraints,
    rule: &'a Rule,
    places: Vec<PlaceId>,
    /// The places that are inside an aggregate, or in a list that is searched.
    aggregated_places: Vec<PlaceId>,
    /// Whether the rule says the same about every item of the lists that it mentions.
    is_uniform: bool,
}

impl<'a> RuleAnalysis<'a> {
    fn new(constraints: &'a Constraints, rule: &'a Rule) -> Self {
        Self {
            constraints,
            rule,
            places: rule.places(),
            aggregated_places: rule.aggregated_places(),
            is_uniform: constraints.is_uniform(rule),
        }
    }

    /// Returns whether the rule depends on the order of the items in a list. The list is part of
    /// `root`, and `subscript` is the rule's index into that list.
    fn depends_on_order(&self, root: RootId, subscript: &Expr) -> bool {
        let is_plain_index = matches!(subscript, Expr::Index(_));
        let mentions_another_list = self.places.iter().any(|&place| {
            let variable = self.constraints.variable_of(place);
            variable.root != root && !variable.is_single()
        });
        !is_plain_index || !self.is_uniform || mentions_another_list
    }

    /// Returns whether the generator checks the rule when it makes the value at `place`.
    fn needs_check_at(&self, place: PlaceId) -> bool {
        // The other properties, such as order and being a tree, are met by constructing the values,
        // so they are not checked value by value.
        let is_checkable = matches!(
            self.rule.requirement,
            Requirement::Condition(_) | Requirement::Property(Property::Unique, _)
        );
        // An aggregate over the list that is being made is not known until the list is complete.
        let root = self.constraints.places[place].root;
        let aggregates_same_root = self
            .aggregated_places
            .iter()
            .any(|&other| self.constraints.places[other].root == root);
        is_checkable && !aggregates_same_root && !self.is_plain_bound_on(place)
    }

    /// Returns whether the rule only bounds the whole number at `place`, by numbers that are known
    /// before that number is drawn. Any number from the interval of the place then meets the rule.
    fn is_plain_bound_on(&self, place: PlaceId) -> bool {
        if !self.is_uniform || !self.aggregated_places.is_empty() {
            return false;
        }
        let Some(condition) = self.rule.condition() else {
            return false;
        };
        let Some((relation, bound)) = condition.comparison_of(&Expr::Place(place)) else {
            return false;
        };
        let variable = self.constraints.variable_of(place);
        // Parameters and the lengths of outer lists are chosen before the items of any list.
        let is_known_earlier =
            |other| !variable.is_single() && self.constraints.variable_of(other).is_single();
        relation != Relation::Unequal
            && variable.is_integer()
            && bound.places().all(is_known_earlier)
    }

    /// Returns whether the rule is a constant bound that every generated value meets.
    fn is_always_met(&self) -> bool {
        let [place] = self.places[..] else {
            return false;
        };
        let variable = self.constraints.variable_of(place);
        let applies_to_all_items = variable.path.iter().all(Option::is_none);
        let counts_calls =
            is_about_calls(self.constraints, variable.root) && variable.path.is_empty();
        self.is_plain_bound_on(place)
            && applies_to_all_items
            && variable.ty != Type::NestedInteger
            && !counts_calls
    }

    fn indices_not_used_by(&self, place: PlaceId) -> Vec<LoopIndex> {
        let used = self.constraints.free_indices(&Expr::Place(place));
        self.rule
            .indices
            .iter()
            .filter(|index| !used.contains(&index.id))
            .cloned()
            .collect()
    }
}
