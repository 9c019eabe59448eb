//! Finds what each index of a rule runs over, and restates the rules that would take every pair of two.

use itertools::Itertools;

use super::{
    Condition, Constraints, Expr, IndexId, LoopIndex, Operator, Place, Property, Relation,
    Requirement, Rule, ValueGroup,
};
use crate::model::Type;

impl Constraints {
    /// The slots of the indices that no total inside it runs over.
    pub fn free_indices(&self, expr: &Expr) -> Vec<IndexId> {
        let of_all = |parts: Vec<&Expr>| {
            parts
                .into_iter()
                .flat_map(|part| self.free_indices(part))
                .unique()
                .collect_vec()
        };
        let (mut slots, groups) = match expr {
            Expr::Index(slot) => return vec![*slot],
            Expr::Place(place) => return of_all(self.places[*place].steps.iter().collect()),
            Expr::Aggregate(_, group) => (of_all(expr.children()), vec![&**group]),
            Expr::Indicator(condition) => (of_all(expr.children()), condition.searched()),
            _ => return of_all(expr.children()),
        };
        slots.retain(|slot| {
            groups
                .iter()
                .flat_map(|group| &group.over)
                .all(|own| own.id != *slot)
        });
        slots
    }

    /// The group in which all of a member's indices run, but for those in `fixed`.
    pub(super) fn group(&mut self, member: Expr, fixed: &[IndexId]) -> ValueGroup {
        let (outer, own): (Vec<_>, _) = self
            .free_indices(&member)
            .into_iter()
            .partition(|slot| fixed.contains(slot));
        ValueGroup {
            over: self.indices(&member, &own),
            member,
            is_closed: outer.is_empty(),
        }
    }

    /// Each runs over the first list that it is a position in. Outer ones come first.
    fn indices(&mut self, expr: &Expr, slots: &[IndexId]) -> Vec<LoopIndex> {
        let mut found = Vec::<LoopIndex>::new();
        for place in expr.places() {
            let mut list = self.root_place(self.places[place].root);
            for step in self.places[place].steps.clone() {
                let (inner, length) = (self.indices(&step, slots), self.length_of(list));
                let first = step
                    .shifted_index()
                    .map_or(0, |(_, shift)| shift.min(0).unsigned_abs() as usize);
                let own = self.free_indices(&step).into_iter().map(|slot| LoopIndex {
                    id: slot,
                    length,
                    first,
                });
                found.extend(
                    inner
                        .into_iter()
                        .chain(own)
                        .filter(|index| slots.contains(&index.id)),
                );
                list = self.step(list, step);
            }
        }
        found.into_iter().unique_by(|index| index.id).collect()
    }

    /// Gives a rule its indices.
    pub(super) fn bound(&mut self, mut rule: Rule) -> Result<Rule, String> {
        if let Some(quicker) = rule
            .condition()
            .cloned()
            .and_then(|condition| self.without_pairs(condition))
        {
            rule.requirement = quicker;
        }
        let whole = match &rule.requirement {
            Requirement::Condition(condition) => Expr::Indicator(Box::new(condition.clone())),
            Requirement::Property(_, group) => {
                Expr::Aggregate(Operator::Add, Box::new(group.clone()))
            }
        };
        let slots = self.free_indices(&whole);
        rule.over = self.indices(&whole, &slots);
        if rule.over.len() < slots.len() {
            return Err("an index here is no position in a list; use it in a subscript".to_owned());
        }
        let same_places = self.rivals(&rule).into_iter().map(|(one, other)| {
            Condition::Compare(Expr::Index(one), Relation::Equal, Expr::Index(other))
        });
        let mut alternatives = Vec::from_iter(same_places);
        if let (Requirement::Condition(condition), false) =
            (&mut rule.requirement, alternatives.is_empty())
        {
            alternatives.push(condition.clone());
            *condition = Condition::Any(alternatives);
        }
        Ok(rule)
    }

    /// The pairs of indices into one list, which are two different places.
    fn rivals(&self, rule: &Rule) -> Vec<(IndexId, IndexId)> {
        let is_free = |slot: IndexId| rule.over.iter().any(|index| index.id == slot);
        let places = rule
            .places()
            .into_iter()
            .map(|place| &self.places[place])
            .collect_vec();
        let pairs = places
            .iter()
            .array_combinations()
            .filter(|[one, other]| one.root == other.root);
        let rivals = pairs.filter_map(|[one, other]| {
            match one.steps.iter().zip(&other.steps).find(|(a, b)| a != b)? {
                (&Expr::Index(a), &Expr::Index(b)) if is_free(a) && is_free(b) => {
                    Some((a.min(b), a.max(b)))
                }
                _ => None,
            }
        });
        rivals.unique().collect()
    }

    fn without_pairs(&mut self, condition: Condition) -> Option<Requirement> {
        let (left, relation, right) = match condition {
            Condition::Compare(left, relation, right) => (left, relation, right),
            // `i not in a[i]` has nothing to choose but the items.
            Condition::Not(search) => {
                return match *search {
                    Condition::InGroup(item @ Expr::Index(_), group) => {
                        Some(Requirement::Condition(Condition::Compare(
                            group.member,
                            Relation::Unequal,
                            item,
                        )))
                    }
                    _ => None,
                };
            }
            _ => return None,
        };
        let fields = |side: &Expr| -> Option<Vec<_>> {
            let fields = if let Expr::List(fields) = side {
                &fields[..]
            } else {
                std::slice::from_ref(side)
            };
            fields
                .iter()
                .map(|field| Some(&self.places[field.place()?]))
                .collect()
        };
        let (lefts, rights) = (fields(&left)?, fields(&right)?);
        let (one, other) = (lefts[0], rights[0]);
        let (own, others) = (self.free_indices(&left), self.free_indices(&right));
        let (shared, apart): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|slot| others.contains(slot));
        if apart.is_empty() || others.len() == shared.len() {
            return None;
        }
        if one.root == other.root {
            let is_twin = |(one, other): (&&Place, &&Place)| {
                let mut steps = one.steps.iter().zip(&other.steps);
                one.variable == other.variable
                    && steps.all(|pair| {
                        pair.0 == pair.1 || matches!(pair, (Expr::Index(_), Expr::Index(_)))
                    })
            };
            let is_unique = relation == Relation::Unequal
                && lefts.len() == rights.len()
                && lefts.iter().zip(&rights).all(is_twin);
            return is_unique
                .then(|| Requirement::Property(Property::Unique, self.group(left, &shared)));
        }
        let is_number = right.place().is_some() && self.variables[other.variable].is_number();
        let group = Box::new(self.group(right, &shared));
        let extreme = |operator, relation| {
            Condition::Compare(
                left.clone(),
                relation,
                Expr::Aggregate(operator, group.clone()),
            )
        };
        Some(Requirement::Condition(match relation {
            Relation::Unequal => Condition::Not(Box::new(Condition::InGroup(left, group))),
            _ if !is_number => return None,
            Relation::Less | Relation::AtMost => extreme(Operator::Min, relation),
            Relation::Greater | Relation::AtLeast => extreme(Operator::Max, relation),
            Relation::Equal => Condition::All(vec![
                extreme(Operator::Min, relation),
                extreme(Operator::Max, relation),
            ]),
        }))
    }

    /// The bounds that a rule puts on lengths.
    pub(super) fn implied_by(&mut self, rule: &Rule) -> Vec<Requirement> {
        let that = |length, relation, bound| {
            Requirement::Condition(Condition::Compare(Expr::Place(length), relation, bound))
        };
        match &rule.requirement {
            Requirement::Condition(Condition::Matches(Expr::Place(text), pattern))
                if self.variable_at(*text).ty == Type::String =>
            {
                let ((least, most), length) = (pattern.lengths(), self.length_of(*text));
                let bounds = [(Relation::AtLeast, least), (Relation::AtMost, most)].into_iter();
                let bounds = bounds
                    .filter_map(|(relation, bound)| Some((relation, i64::try_from(bound).ok()?)));
                bounds
                    .map(|(relation, bound)| that(length, relation, Expr::whole(bound)))
                    .collect()
            }
            Requirement::Property(
                property @ (Property::Tree(nodes) | Property::Connected(nodes)),
                ValueGroup { over, .. },
            ) if over.len() == 1 => {
                let relation = if matches!(property, Property::Tree(_)) {
                    Relation::Equal
                } else {
                    Relation::AtLeast
                };
                vec![that(
                    over[0].length,
                    relation,
                    Expr::arithmetic(Operator::Subtract, nodes.clone(), Expr::whole(1)),
                )]
            }
            Requirement::Property(Property::SearchTree, group) => {
                [Property::Unique, Property::Ascending]
                    .map(|property| Requirement::Property(property, group.clone()))
                    .into()
            }
            _ => Vec::new(),
        }
    }
}
