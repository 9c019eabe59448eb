//! Runs a rule's indices, and gathers what they run over.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use super::evaluate::Term;
use super::{Evaluator, Expr, Interval, LoopIndex, Operator, ValueGroup};
use crate::model::Value;

impl Evaluator<'_> {
    /// Calls `visit` with the indices at each of their values, until it breaks off with a result.
    /// It breaks off with nothing where a list's length is not chosen yet.
    pub fn for_each_index<B>(
        &self,
        over: &[LoopIndex],
        visit: &mut impl FnMut() -> ControlFlow<Option<B>>,
    ) -> ControlFlow<Option<B>> {
        let Some((index, inner)) = over.split_first() else {
            return visit();
        };
        let Some(length) = self.place(index.length).interval() else {
            return Continue(());
        };
        let Some(length) = length.point() else {
            return Break(None);
        };
        // A tree's level order has its gaps as well as its nodes.
        let is_tree =
            self.constraints.variable_at(index.length).ty.is_tree() && self.intervals.is_empty();
        let slots = if is_tree {
            self.value_at(index.length).map_or(0, Value::length)
        } else {
            length.saturated() as usize
        };
        let outside = self.index_value(index.id);
        for position in index.first..index.first.saturating_add(slots) {
            self.set_index_value(index.id, position);
            self.for_each_index(inner, visit)?;
        }
        self.set_index_value(index.id, outside);
        Continue(())
    }

    /// The members that exist; nothing if some are not made yet.
    pub fn members(&self, group: &ValueGroup) -> Option<Vec<Value>> {
        let mut members = Vec::new();
        let ending = self.for_each_index::<()>(&group.over, &mut || {
            match self.evaluate(&group.member) {
                Term::Undefined => {}
                term => members.push(term.into_value().map_or(Break(None), Continue)?),
            }
            Continue(())
        });
        ending.is_continue().then_some(members)
    }

    /// What a result about a group is kept under, if no index outside the group changes it.
    fn key_of(&self, group: &ValueGroup) -> Option<usize> {
        let is_on_trial = |index: &LoopIndex| {
            self.assumption
                .get()
                .is_some_and(|(place, _)| place == index.length)
        };
        (group.is_closed && !group.over.iter().any(is_on_trial))
            .then(|| std::ptr::from_ref(group).addr())
    }

    pub(super) fn set_of(&self, group: &ValueGroup) -> Option<Rc<BTreeSet<Value>>> {
        let key = self.key_of(group);
        if let Some(known) = key.and_then(|key| self.cache.sets.borrow().get(&key).cloned()) {
            return Some(known);
        }
        let set = Rc::new(BTreeSet::from_iter(self.members(group)?));
        self.cache
            .sets
            .borrow_mut()
            .extend(key.map(|key| (key, set.clone())));
        Some(set)
    }

    pub(super) fn total(&self, operator: Operator, group: &ValueGroup) -> Option<Interval> {
        let key = self.key_of(group);
        if let Some(known) = key.and_then(|key| self.cache.numbers.borrow().get(&key).copied()) {
            return Some(known);
        }
        let mut total = (operator == Operator::Add).then(|| Interval::at(0));
        let ending = self.for_each_index::<()>(&group.over, &mut || {
            if let Some(member) = self.evaluate(&group.member).interval() {
                // One that is not made yet makes the rest not worth a look.
                member.point().map_or(Break(None), Continue)?;
                total = total.map_or(Some(member), |total| total.combined(operator, member));
            }
            Continue(())
        });
        if ending.is_break() {
            return self.estimate(operator, group);
        }
        self.cache.numbers.borrow_mut().extend(key.zip(total));
        total
    }

    pub(super) fn sum_over_tests(&self, sum @ [count, term]: &[Expr; 2]) -> Option<Interval> {
        let known = self
            .cache
            .numbers
            .borrow()
            .get(&sum.as_ptr().addr())
            .copied();
        known.or_else(|| {
            self.evaluate(count)
                .interval()?
                .combined(Operator::Multiply, self.evaluate(term).interval()?)
        })
    }

    fn estimate(&self, operator: Operator, group: &ValueGroup) -> Option<Interval> {
        let unmade = Evaluator {
            assumption: self.assumption.clone(),
            ..Evaluator::new(self.constraints, &[], self.intervals, self.cache)
        };
        let member = unmade.evaluate(&group.member).interval()?;
        let mut lengths = group.over.iter().filter(|_| operator == Operator::Add);
        lengths.try_fold(member, |total, index| {
            total.combined(Operator::Multiply, unmade.place(index.length).interval()?)
        })
    }
}
