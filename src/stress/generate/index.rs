//! The rules, filed by the part of an input that they speak of.

use itertools::Itertools;

use super::MOST_VALUES;
use crate::model::constraints::{Condition, Demand, Expr, Index, Link, Operator, Property, Relation, Rule};
use crate::model::{Constraints, Type};

#[derive(Clone)]
pub struct RuleIndex {
    /// By root and by depth: for the values there, and for their lengths.
    levels: Vec<Vec<[Level; 2]>>,
    pub singles: Vec<Single>,
    pub relations: Vec<Link>,
    /// The rules that have a total.
    pub totals: Vec<usize>,
    /// Whether a total, or a search, is of a method's calls.
    pub gathers_calls: bool,
    /// The roots that are arguments, in the order that they are made.
    pub order: Vec<usize>,
    /// By rule: whether it is a plain bound, which nothing that is made can break.
    pub is_sure: Vec<bool>,
    /// By root: whether its values rise or fall, if a rule such as `a[i] < a[i + 1]` says.
    pub rises: Vec<Option<bool>>,
    /// By root: about how many values it may hold.
    pub rooms: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct Level {
    pub variables: Vec<usize>,
    /// What the variables' spans do not see to.
    pub mentions: Vec<Mention>,
    /// A rule tells the positions of this list apart, so its items may not be moved.
    pub is_positional: bool,
}

#[derive(Clone)]
pub struct Mention {
    pub rule: usize,
    pub place: usize,
    /// The rule's indices that the place does not have.
    pub loose: Vec<Index>,
}

/// A parameter or a length that other things depend on, and which is therefore chosen first.
#[derive(Clone, Copy)]
pub struct Single {
    pub variable: usize,
    /// It is a parameter that counts something, as `n` does nodes.
    pub is_size: bool,
}

static NO_RULES: Level = Level { variables: Vec::new(), mentions: Vec::new(), is_positional: false };

impl RuleIndex {
    pub fn new(constraints: &Constraints, node_names: &[(usize, usize)]) -> Self {
        let roots = constraints.roots.len();
        let arguments = constraints.class().map_or(roots, |class| class.constructor.params.len());
        let searched = constraints.rules.iter().filter_map(|rule| match rule.condition()? {
            search @ (Condition::Among(..) | Condition::Not(_)) if !search.searched().is_empty() => {
                Some(constraints.places[search.sides()[0].place()?].root)
            }
            _ => None,
        });
        let last = searched.chain(node_names.iter().map(|&(name, _)| name)).collect_vec();
        let is_sorted = |root| {
            constraints
                .rules
                .iter()
                .any(|rule| sorted_place(rule).is_some_and(|place| constraints.places[place].root == root))
        };
        let mut index = Self {
            levels: vec![Vec::new(); roots],
            singles: singles(constraints, |root| root < arguments && !last.contains(&root)),
            relations: constraints.links.iter().filter(|link| link.is_relation).cloned().collect(),
            totals: constraints.rules.iter().positions(|rule| rule.totals().next().is_some()).collect(),
            // Sorting would undo a relation to a list that was made before.
            order: (0..arguments).sorted_by_key(|&root| (last.contains(&root), !is_sorted(root))).collect(),
            gathers_calls: constraints
                .rules
                .iter()
                .flat_map(Rule::gathered_places)
                .any(|place| constraints.places[place].root >= arguments),
            is_sure: Vec::new(),
            rooms: (0..roots)
                .map(|root| {
                    constraints
                        .rules
                        .iter()
                        .filter_map(|rule| room(constraints, rule, root))
                        .fold(MOST_VALUES, usize::min)
                })
                .collect(),
            rises: (0..roots)
                .map(|root| constraints.rules.iter().find_map(|rule| rises(constraints, rule, root)))
                .collect(),
        };
        for (id, variable) in constraints.variables.iter().enumerate() {
            index.level_mut(variable.root, variable.path.len(), variable.is_length).variables.push(id);
        }
        (0..constraints.rules.len()).for_each(|rule| index.file(constraints, rule));
        index
    }

    /// `path` is a root and the positions inside it.
    pub fn level(&self, path: &[usize], is_length: bool) -> &Level {
        self.level_at(path[0], path.len() - 1, is_length)
    }

    pub fn level_at(&self, root: usize, depth: usize, is_length: bool) -> &Level {
        self.levels[root].get(depth).map_or(&NO_RULES, |levels| &levels[usize::from(is_length)])
    }

    fn level_mut(&mut self, root: usize, depth: usize, is_length: bool) -> &mut Level {
        let levels = &mut self.levels[root];
        levels.resize(levels.len().max(depth + 1), Default::default());
        &mut levels[depth][usize::from(is_length)]
    }

    fn file(&mut self, constraints: &Constraints, position: usize) {
        let rule = &constraints.rules[position];
        let (places, gathered) = (rule.places(), rule.gathered_places());
        let is_uniform = constraints.is_uniform(rule);
        let mut is_sure = false;
        for &place in &places {
            let (variable, steps) = (constraints.variable_at(place), &constraints.places[place].steps);
            let spans_lists = places.iter().any(|&other| {
                constraints.places[other].root != variable.root && !constraints.variable_at(other).is_single()
            });
            for (depth, step) in steps.iter().enumerate() {
                self.level_mut(variable.root, depth, false).is_positional |=
                    !matches!(step, Expr::Index(_)) || !is_uniform || spans_lists;
            }
            let is_bound = is_uniform && gathered.is_empty() && is_bound(constraints, rule, place);
            let is_call_count = constraints.class().is_some_and(|class| variable.root >= class.root_of(0))
                && steps.is_empty();
            is_sure |= is_bound
                && places.len() == 1
                && variable.path.iter().all(Option::is_none)
                && variable.ty != Type::Nested
                && !is_call_count;
            let is_tested = matches!(rule.demand, Demand::That(_) | Demand::Group(Property::Unique, _));
            // A total of the list that is being made is not known until it is whole.
            let is_gathered = gathered.iter().any(|&other| constraints.places[other].root == variable.root);
            if is_tested && !is_bound && !is_gathered {
                let own = constraints.free_slots(&Expr::Place(place));
                let loose = rule.over.iter().filter(|index| !own.contains(&index.slot)).cloned().collect();
                let level = self.level_mut(variable.root, steps.len(), variable.is_length);
                level.mentions.push(Mention { rule: position, place, loose });
            }
        }
        self.is_sure.push(is_sure);
    }
}

/// Whether a rule only bounds a whole number, by what is known before the number is drawn.
fn is_bound(constraints: &Constraints, rule: &Rule, place: usize) -> bool {
    let variable = constraints.variable_at(place);
    let Some((relation, bound)) =
        rule.condition().and_then(|condition| condition.seen_from(&Expr::Place(place)))
    else {
        return false;
    };
    let is_known = |other| !variable.is_single() && constraints.variable_at(other).is_single();
    relation != Relation::Unequal
        && variable.is_whole()
        && bound.parts().into_iter().filter_map(Expr::place).all(is_known)
}

fn rises(constraints: &Constraints, rule: &Rule, root: usize) -> Option<bool> {
    let Condition::Compare(left, relation, right) = rule.condition()? else { return None };
    let shift = |side: &Expr| {
        let place = Some(&constraints.places[side.place()?]).filter(|place| place.root == root)?;
        Some(place.steps.first()?.shifted_index()?.1)
    };
    let order = shift(left)?.cmp(&shift(right)?);
    (order.is_ne() && !matches!(relation, Relation::Equal | Relation::Unequal))
        .then(|| relation.holds_for(order))
}

/// What a rule such as `sum(words[i].length) <= 100` leaves.
fn room(constraints: &Constraints, rule: &Rule, root: usize) -> Option<usize> {
    let total @ Expr::Total(Operator::Add, group) = rule.totals().next()? else { return None };
    let summed = constraints.variable_at(group.member.place()?);
    let (Relation::Less | Relation::AtMost, Expr::Number(most)) = rule.condition()?.seen_from(total)? else {
        return None;
    };
    (summed.is_length && summed.root == root && group.is_closed).then(|| most.saturated().max(0) as usize)
}

pub fn sorted_place(rule: &Rule) -> Option<usize> {
    match &rule.demand {
        Demand::Group(Property::Ascending | Property::Descending, group) => group.member.place(),
        _ => None,
    }
}

fn singles(constraints: &Constraints, is_early: impl Fn(usize) -> bool) -> Vec<Single> {
    let (mut related, mut sizes) = (Vec::new(), Vec::new());
    let places_in = |expr: &Expr| expr.parts().into_iter().filter_map(Expr::place).collect_vec();
    for rule in &constraints.rules {
        let places = rule.places();
        related.extend(places.iter().flat_map(|&place| &constraints.places[place].steps).flat_map(places_in));
        related.extend(places.iter().filter(|_| places.len() > 1));
        let mut bounds = |smaller: &Expr, larger: &Expr| {
            let is_part = |&place: &usize| {
                constraints.variable_at(place).is_length || !constraints.variable_at(place).is_single()
            };
            let is_part = |place: &usize| is_part(place) && !rule.gathered_places().contains(place);
            sizes.extend(places_in(larger).into_iter().filter(|_| places_in(smaller).iter().any(is_part)));
        };
        match &rule.demand {
            Demand::That(Condition::Compare(left, relation, right)) if *relation != Relation::Unequal => {
                [(left, right, *relation), (right, left, relation.mirrored())]
                    .into_iter()
                    .filter(|(.., relation)| !matches!(relation, Relation::Greater | Relation::AtLeast))
                    .for_each(|(smaller, larger, _)| bounds(smaller, larger));
            }
            Demand::Group(property, edges) if property.is_of_graphs() => {
                related.extend(edges.over.iter().map(|index| index.length))
            }
            _ => {}
        }
    }
    let variable_of = |place: &usize| constraints.places[*place].variable;
    let single = |variable| Single { variable, is_size: sizes.iter().map(variable_of).contains(&variable) };
    let is_chosen = |&variable: &usize| {
        let variable = &constraints.variables[variable];
        variable.is_single() && variable.is_number() && variable.ty != Type::Nested && is_early(variable.root)
    };
    related.iter().map(variable_of).unique().filter(is_chosen).map(single).collect()
}
