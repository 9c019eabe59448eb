//! Loops over the indices of a rule, such as the `i` in `a[i]`, and evaluates groups.
//!
//! A group is the values that an expression takes while some indices run, such as all `a[i]`. An aggregate is
//! their sum, their minimum or their maximum.
//!
//! While an input is being generated, some of its values are *not chosen yet*, and only their bounds are known. Once
//! all are chosen, the input is *complete*.
//!
//! An *assumption* is a value that the caller is only trying out, without storing it in the input.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use super::{EvalCache, Evaluated, Evaluator};
use crate::constraints::{Interval, LoopIndex, Operator, SumOverTests, ValueGroup};
use crate::model::Value;

/// The sums over all tests of an input, for the rules such as `sum(n) <= 10^5`.
#[derive(Default)]
pub struct TestSums {
    /// The key is the memory address of the sum's expression, which tells the sums in the rules apart.
    sums: HashMap<usize, Interval>,
}

impl TestSums {
    pub fn insert(&mut self, sum: &SumOverTests, result: Interval) {
        self.sums.insert(std::ptr::from_ref(sum).addr(), result);
    }

    /// Returns a cache for an evaluator, which already holds these sums and the number of tests.
    pub fn to_cache(&self, test_count: usize) -> EvalCache {
        EvalCache {
            numbers: self.sums.clone().into(),
            test_count: Some(Value::Int(test_count as i64)),
            ..EvalCache::default()
        }
    }
}

impl Evaluator<'_> {
    /// Sets the indices to each combination of their values, and calls `visit` for each.
    ///
    /// It stops when `visit` breaks, and then leaves the indices at their current values. It also stops, with
    /// `Break(None)`, at a list whose length is not chosen yet.
    pub fn for_each_index<B>(
        &self,
        indices: &[LoopIndex],
        visit: &mut impl FnMut() -> ControlFlow<Option<B>>,
    ) -> ControlFlow<Option<B>> {
        let Some((index, inner_indices)) = indices.split_first() else {
            return visit();
        };
        let Some(length) = self.evaluate_place(index.length_place).interval() else {
            // The list does not exist, so there is nothing to visit.
            return Continue(());
        };
        let Some(length) = length.as_number() else {
            return Break(None);
        };
        // In a complete input, a tree is a list such as `[1, null, 2]`. Its `length` counts only the nodes, but the
        // index has to run over the nulls too.
        let is_tree = self
            .constraints
            .variable_of(index.length_place)
            .ty
            .is_tree_or_graph();
        let position_count = if is_tree && self.is_input_complete() {
            self.stored_value(index.length_place)
                .map_or(0, Value::length)
        } else {
            length.to_i64() as usize
        };
        let previous_value = self.index_value(index.id);
        for position in index.first..index.first.saturating_add(position_count) {
            self.set_index_value(index.id, position);
            self.for_each_index(inner_indices, visit)?;
        }
        self.set_index_value(index.id, previous_value);
        Continue(())
    }

    /// Returns the values of a group, without the undefined ones. Returns `None` if some are not chosen yet.
    pub fn group_values(&self, group: &ValueGroup) -> Option<Vec<Value>> {
        let mut values = Vec::new();
        let flow = self.for_each_index::<()>(&group.indices, &mut || {
            let member = self.evaluate(&group.member);
            if matches!(member, Evaluated::Undefined) {
                return Continue(());
            }
            let Some(value) = member.into_value() else {
                return Break(None);
            };
            values.push(value);
            Continue(())
        });
        if flow.is_continue() {
            Some(values)
        } else {
            None
        }
    }

    /// Returns the values of a group as a set, or `None` if some are not chosen yet.
    pub(super) fn group_as_set(&self, group: &ValueGroup) -> Option<Rc<BTreeSet<Value>>> {
        let key = self.cache_key(group);
        if let Some(key) = key
            && let Some(cached) = self.cache.sets.borrow().get(&key)
        {
            return Some(cached.clone());
        }
        let set: Rc<BTreeSet<Value>> = Rc::new(self.group_values(group)?.into_iter().collect());
        if let Some(key) = key {
            self.cache.sets.borrow_mut().insert(key, set.clone());
        }
        Some(set)
    }

    /// Returns the sum, the minimum or the maximum of a group. An empty group has the sum 0, but gives `None`
    /// for the other two.
    pub(super) fn aggregate(&self, operator: Operator, group: &ValueGroup) -> Option<Interval> {
        let key = self.cache_key(group);
        if let Some(key) = key
            && let Some(cached) = self.cache.numbers.borrow().get(&key)
        {
            return Some(*cached);
        }
        let mut result = if operator == Operator::Add {
            Some(Interval::exactly(0))
        } else {
            None
        };
        let flow = self.for_each_index::<()>(&group.indices, &mut || {
            let Some(member) = self.evaluate(&group.member).interval() else {
                return Continue(());
            };
            // Once one value is not chosen yet, an estimate is enough, and is much faster.
            if member.as_number().is_none() {
                return Break(None);
            }
            result = match result {
                Some(result) => result.apply(operator, member),
                None => Some(member),
            };
            Continue(())
        });
        if flow.is_break() {
            return self.estimate_aggregate(operator, group);
        }
        if let (Some(key), Some(result)) = (key, result) {
            self.cache.numbers.borrow_mut().insert(key, result);
        }
        result
    }

    /// Bounds an aggregate by the intervals of the variables alone, as if no value had been chosen.
    fn estimate_aggregate(&self, operator: Operator, group: &ValueGroup) -> Option<Interval> {
        let without_input = Evaluator::new(self.constraints, &[], self.intervals, self.cache);
        without_input.assumption.set(self.assumption.get());
        let mut estimate = without_input.evaluate(&group.member).interval()?;
        if operator == Operator::Add {
            // A sum is estimated as one term times the number of terms.
            for index in &group.indices {
                let length = without_input
                    .evaluate_place(index.length_place)
                    .interval()?;
                estimate = estimate.apply(Operator::Multiply, length)?;
            }
        }
        Some(estimate)
    }

    /// Evaluates a sum over all tests. While one test is being generated, the real sum is not
    /// known. The sum is then estimated as if all tests were like the current one.
    pub fn sum_over_tests(&self, sum: &SumOverTests) -> Option<Interval> {
        let key = std::ptr::from_ref(sum).addr();
        if let Some(real_sum) = self.cache.numbers.borrow().get(&key) {
            return Some(*real_sum);
        }
        let test_count = self.evaluate(&sum.test_count).interval()?;
        test_count.apply(Operator::Multiply, self.evaluate(&sum.term).interval()?)
    }

    /// Returns the key under which a result about a group is cached. Returns `None` if the result must not be
    /// cached, because it depends on an index outside the group, or on a length that the caller is only trying out.
    fn cache_key(&self, group: &ValueGroup) -> Option<usize> {
        if !group.is_self_contained {
            return None;
        }
        if let Some((assumed, _)) = self.assumption.get()
            && group
                .indices
                .iter()
                .any(|index| index.length_place == assumed)
        {
            return None;
        }
        Some(std::ptr::from_ref(group).addr())
    }
}
