//! The rules, filed by the part of an input that they speak of.

use itertools::Itertools;

use super::singles::{Single, singles};
use crate::constraints::Constraints;
use crate::constraints::{
    Condition, DeclaredLength, Expr, IdVec, LoopIndex, Narrowing, Operator, PlaceId, Property,
    Relation, Requirement, RootId, Rule, RuleId, VariableId,
};
use crate::model::Type;

/// Keeps the product of nested maxima within what a machine can hold.
pub const MAX_VALUES: usize = 1_000_000;

#[derive(Clone)]
pub struct RuleIndex {
    /// By root and by depth: for the values there, and for their lengths.
    levels: IdVec<RootId, Vec<[Level; 2]>>,
    pub singles: Vec<Single>,
    pub relations: Vec<Narrowing>,
    /// The rules that have a total.
    pub totals: Vec<RuleId>,
    /// Whether a total, or a search, is of a method's calls.
    pub gathers_calls: bool,
    /// The roots that are arguments, in the order that they are made.
    pub order: Vec<RootId>,
    /// By rule: whether it is a plain bound, which nothing that is made can break.
    pub is_sure: IdVec<RuleId, bool>,
    /// By root: whether its values rise or fall, if a rule such as `a[i] < a[i + 1]` says.
    pub rises: IdVec<RootId, Option<bool>>,
    /// By root: about how many values it may hold.
    pub rooms: IdVec<RootId, usize>,
    /// By root: whether its items are the lengths of a format's rows.
    pub has_counts: IdVec<RootId, bool>,
}

#[derive(Clone, Default)]
pub struct Level {
    pub variables: Vec<VariableId>,
    /// What the variables' intervals do not see to.
    pub mentions: Vec<Mention>,
    /// A rule tells the positions of this list apart, so its items may not be moved.
    pub is_positional: bool,
}

#[derive(Clone)]
pub struct Mention {
    pub rule: RuleId,
    pub place: PlaceId,
    /// The rule's indices that the place does not have.
    pub loose: Vec<LoopIndex>,
}

static NO_RULES: Level = Level {
    variables: Vec::new(),
    mentions: Vec::new(),
    is_positional: false,
};

impl RuleIndex {
    pub fn new(constraints: &Constraints, node_names: &[(usize, usize)]) -> Self {
        let (roots, rules) = (constraints.roots.len(), &constraints.rules);
        let arguments = constraints
            .class()
            .map_or(roots, |class| class.constructor.params.len());
        let root_of = |place: PlaceId| constraints.places[place].root;
        // What must be in a list, or not in it, is made after the list.
        let last = rules
            .iter()
            .filter_map(sought_place)
            .map(root_of)
            .chain(node_names.iter().map(|&(name, _)| RootId::new(name)));
        let last = last.collect_vec();
        // Sorting would undo a relation to a list that was made before.
        let first = rules
            .iter()
            .filter_map(sorted_place)
            .map(root_of)
            .collect_vec();
        let room_of = |root| {
            rules
                .iter()
                .filter_map(|rule| room(constraints, rule, root))
                .fold(MAX_VALUES, usize::min)
        };
        let direction_of = |root| rules.iter().find_map(|rule| rises(constraints, rule, root));
        let mut index = Self {
            levels: vec![Vec::new(); roots].into(),
            singles: singles(constraints, |root| {
                root.index() < arguments && !last.contains(&root)
            }),
            relations: constraints
                .narrowings
                .iter()
                .filter(|link| link.is_relation)
                .cloned()
                .collect(),
            totals: rules
                .ids()
                .filter(|&rule| rules[rule].aggregates().next().is_some())
                .collect(),
            order: (0..arguments)
                .map(RootId::new)
                .sorted_by_key(|root| (last.contains(root), !first.contains(root)))
                .collect(),
            gathers_calls: rules
                .iter()
                .flat_map(Rule::aggregated_places)
                .any(|place| root_of(place).index() >= arguments),
            is_sure: IdVec::new(),
            rooms: constraints.roots.ids().map(room_of).collect(),
            has_counts: constraints
                .roots
                .ids()
                .map(|root| {
                    constraints
                        .declared_lengths
                        .iter()
                        .any(|tie| count_of(constraints, tie) == Some(root))
                })
                .collect(),
            rises: constraints.roots.ids().map(direction_of).collect(),
        };
        for (id, variable) in constraints.variables.iter_with_ids() {
            index
                .level_mut(variable.root, variable.path.len(), variable.is_length)
                .variables
                .push(id);
        }
        constraints
            .rules
            .ids()
            .for_each(|rule| index.file(constraints, rule));
        for root in constraints
            .roots
            .ids()
            .filter(|&root| constraints.roots[root].only_in.is_some())
        {
            index.level_mut(root, 0, false).is_positional = true;
        }
        index
    }

    /// `path` is a root and the positions inside it.
    pub fn level(&self, path: &[usize], is_length: bool) -> &Level {
        self.level_at(RootId::new(path[0]), path.len() - 1, is_length)
    }

    pub fn level_at(&self, root: RootId, depth: usize, is_length: bool) -> &Level {
        self.levels[root]
            .get(depth)
            .map_or(&NO_RULES, |levels| &levels[usize::from(is_length)])
    }

    fn level_mut(&mut self, root: RootId, depth: usize, is_length: bool) -> &mut Level {
        let levels = &mut self.levels[root];
        levels.resize(levels.len().max(depth + 1), Default::default());
        &mut levels[depth][usize::from(is_length)]
    }

    fn file(&mut self, constraints: &Constraints, position: RuleId) {
        let rule = &constraints.rules[position];
        let (places, gathered) = (rule.places(), rule.aggregated_places());
        let is_uniform = constraints.is_uniform(rule);
        let mut is_sure = false;
        for &place in &places {
            let (variable, steps) = (
                constraints.variable_at(place),
                &constraints.places[place].steps,
            );
            let spans_lists = places.iter().any(|&other| {
                constraints.places[other].root != variable.root
                    && !constraints.variable_at(other).is_single()
            });
            for (depth, step) in steps.iter().enumerate() {
                self.level_mut(variable.root, depth, false).is_positional |=
                    !matches!(step, Expr::Index(_)) || !is_uniform || spans_lists;
            }
            let is_bound = is_uniform && gathered.is_empty() && is_bound(constraints, rule, place);
            let is_call_count = constraints
                .class()
                .is_some_and(|class| variable.root >= class.root_of(0))
                && steps.is_empty();
            is_sure |= is_bound
                && places.len() == 1
                && variable.path.iter().all(Option::is_none)
                && variable.ty != Type::Nested
                && !is_call_count;
            let is_tested = matches!(
                rule.requirement,
                Requirement::Condition(_) | Requirement::Property(Property::Unique, _)
            );
            // A total of the list that is being made is not known until it is whole.
            let is_gathered = gathered
                .iter()
                .any(|&other| constraints.places[other].root == variable.root);
            if is_tested && !is_bound && !is_gathered {
                let own = constraints.free_indices(&Expr::Place(place));
                let loose = rule
                    .over
                    .iter()
                    .filter(|index| !own.contains(&index.id))
                    .cloned()
                    .collect();
                let level = self.level_mut(variable.root, steps.len(), variable.is_length);
                level.mentions.push(Mention {
                    rule: position,
                    place,
                    loose,
                });
            }
        }
        self.is_sure.push(is_sure);
    }
}

/// Whether a rule only bounds a whole number, by what is known before the number is drawn.
fn is_bound(constraints: &Constraints, rule: &Rule, place: PlaceId) -> bool {
    let variable = constraints.variable_at(place);
    let Some((relation, bound)) = rule
        .condition()
        .and_then(|condition| condition.comparison_of(&Expr::Place(place)))
    else {
        return false;
    };
    let is_known = |other| !variable.is_single() && constraints.variable_at(other).is_single();
    relation != Relation::Unequal && variable.is_integer() && bound.places().all(is_known)
}

fn rises(constraints: &Constraints, rule: &Rule, root: RootId) -> Option<bool> {
    let Condition::Compare(left, relation, right) = rule.condition()? else {
        return None;
    };
    let shift = |side: &Expr| {
        let place = Some(&constraints.places[side.place()?]).filter(|place| place.root == root)?;
        Some(place.steps.first()?.shifted_index()?.1)
    };
    let order = shift(left)?.cmp(&shift(right)?);
    (order.is_ne() && !matches!(relation, Relation::Equal | Relation::Unequal))
        .then(|| relation.holds_for(order))
}

/// What a rule such as `sum(words[i].length) <= 100` leaves.
fn room(constraints: &Constraints, rule: &Rule, root: RootId) -> Option<usize> {
    let total @ Expr::Aggregate(Operator::Add, group) = rule.aggregates().next()? else {
        return None;
    };
    let summed = constraints.variable_at(group.member.place()?);
    let whole = rule
        .parts()
        .into_iter()
        .find(|part| matches!(part, Expr::SumOverTests(_)))
        .unwrap_or(total);
    let (Relation::Less | Relation::AtMost, Expr::Number(most)) =
        rule.condition()?.comparison_of(whole)?
    else {
        return None;
    };
    let counts_rows = |tie: &DeclaredLength| {
        count_of(constraints, tie) == Some(summed.root) && [tie.root, summed.root].contains(&root)
    };
    let is_of_root = if summed.is_length {
        summed.root == root
    } else {
        constraints.declared_lengths.iter().any(counts_rows)
    };
    (is_of_root && group.is_closed).then(|| most.saturated().max(0) as usize)
}

/// The root of the `k` in `|a_i| == k_i`.
fn count_of(constraints: &Constraints, tie: &DeclaredLength) -> Option<RootId> {
    let mut variables = tie
        .length
        .places()
        .map(|place| constraints.variable_at(place));
    variables
        .find(|count| !count.is_single() && !count.is_length)
        .map(|count| count.root)
}

/// The `x` of `x in list` or `x not in list`.
fn sought_place(rule: &Rule) -> Option<PlaceId> {
    let search = rule
        .condition()
        .filter(|condition| matches!(condition, Condition::InGroup(..) | Condition::Not(_)))?;
    search.sides()[0]
        .place()
        .filter(|_| !search.searched().is_empty())
}

pub fn sorted_place(rule: &Rule) -> Option<PlaceId> {
    match &rule.requirement {
        Requirement::Property(Property::Ascending | Property::Descending, group) => {
            group.member.place()
        }
        _ => None,
    }
}
