//! Records how large the inputs of a search were, and says which sizes fell short of their bounds.
//!
//! A *size* is a length or a count, such as `nums.length` or the number of tests. Its *bound* is
//! the greatest value that it has in a valid input of at most about a million values.

use super::InputSpace;
use super::extents::Size;
use crate::model::Value;

/// The greatest value that each size has had in some inputs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ReachedSizes {
    sizes: Vec<(String, usize)>,
}

/// A size that stayed below a bound.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnreachedSize {
    /// The size as it is written in a constraint, such as `nums.length`.
    pub name: String,
    pub reached: usize,
    pub bound: usize,
}

impl ReachedSizes {
    /// Returns the name and the greatest value of each size, in the order of the problem's input.
    pub fn iter(&self) -> impl Iterator<Item = (&str, usize)> {
        self.sizes.iter().map(|(name, value)| (&**name, *value))
    }

    /// Returns the greatest value of the size with this name, or 0 if no input was recorded.
    pub fn get(&self, name: &str) -> usize {
        let found = self.iter().find(|&(known, _)| known == name);
        found.map_or(0, |(_, value)| value)
    }

    /// Adds the sizes that other inputs of the same problem have reached.
    pub fn merge(&mut self, other: &Self) {
        for (name, value) in other.iter() {
            self.raise(name, value);
        }
    }

    pub fn raise(&mut self, name: &str, value: usize) {
        match self.sizes.iter_mut().find(|(known, _)| known == name) {
            Some((_, greatest)) => *greatest = value.max(*greatest),
            None => self.sizes.push((name.to_owned(), value)),
        }
    }
}

impl InputSpace<'_> {
    /// Adds the sizes of one input to `reached`. A size that is the same in every input, such as
    /// the length 2 of an edge, is left out.
    pub fn record_sizes(&self, input: &[Value], reached: &mut ReachedSizes) {
        let tests = self.interface.split_into_tests(input).unwrap_or_default();
        for size in self.varying_sizes() {
            let values = tests
                .iter()
                .map(|test| self.measure(size, test, tests.len()));
            reached.raise(&size.name, values.max().unwrap_or(0));
        }
    }

    /// Returns the sizes that are below their bounds. A size that no constraint limits has no
    /// bound, and [`Self::unbounded_values`] names it instead.
    pub fn unreached_sizes(&self, reached: &ReachedSizes) -> Vec<UnreachedSize> {
        self.sizes_below(reached, |size| self.bound(size))
    }

    /// Returns the sizes that did not reach the problem's own maximum because such an input would
    /// have over a million values. In the result, `bound` is that maximum.
    pub fn capped_sizes(&self, reached: &ReachedSizes) -> Vec<UnreachedSize> {
        self.sizes_below(reached, |size| {
            let uncapped = self.uncapped_bound(size)?;
            if uncapped > self.bound(size)? {
                Some(uncapped)
            } else {
                None
            }
        })
    }

    fn sizes_below(
        &self,
        reached: &ReachedSizes,
        bound_of: impl Fn(&Size) -> Option<usize>,
    ) -> Vec<UnreachedSize> {
        let mut unreached = Vec::new();
        for size in self.varying_sizes() {
            let reached = reached.get(&size.name);
            if let Some(bound) = bound_of(size)
                && reached < bound
            {
                unreached.push(UnreachedSize {
                    name: size.name.clone(),
                    reached,
                    bound,
                });
            }
        }
        unreached
    }

    fn varying_sizes(&self) -> impl Iterator<Item = &Size> {
        let intervals = &self.constraints.intervals;
        let sizes = self.sizes.iter();
        sizes.filter(|size| intervals[size.variable].as_number().is_none())
    }
}
