//! Decides whether two values count as the same answer.
//!
//! A [`ValueComparison`] has two rules: a tolerance for floats, and whether the order of a list
//! matters. If the order does not matter, both lists are sorted, and their equal items are then
//! paired.
//!
//! Sorting is not enough for floats. The rows `[1.0, 9.0]` and `[1.000001, 2.0]` change places if
//! their first numbers are rounded differently. So the items that sorting leaves without a partner
//! get a second chance, in a search for a bipartite matching.

use crate::model::{Order, Type, Value, ValueComparison};

/// The search for a matching takes quadratic time or worse, so it is limited to this many items.
const MAX_ITEMS_IN_SEARCH: usize = 1000;

/// The items of two unordered lists that have no equal item in the other list.
pub(super) struct UnpairedItems {
    /// The items that only the expected list has.
    pub missing: Vec<Value>,
    /// The items that only the actual list has.
    pub extra: Vec<Value>,
}

impl ValueComparison {
    pub(super) fn with_order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// Returns the rules for the items of a list. `Unordered` applies only to the outermost list,
    /// but `UnorderedDeep` applies to the inner lists too.
    pub(super) fn for_items(self) -> Self {
        if self.order == Order::Unordered {
            self.with_order(Order::Exact)
        } else {
            self
        }
    }

    /// Returns whether a value of type `ty` is a list that may be in any order. A tree is stored as
    /// a list too, but the order of that list gives the tree's structure, so that order always
    /// matters.
    pub(super) fn ignores_order_of(self, ty: &Type) -> bool {
        self.order != Order::Exact && ty.element().is_some() && !ty.is_tree_or_graph()
    }

    /// Returns whether two values of type `ty` count as the same answer.
    pub(super) fn are_equal(self, ty: &Type, expected: &Value, actual: &Value) -> bool {
        match (expected, actual) {
            (Value::List(_), Value::List(_)) if ty.is_tree_or_graph() => {
                // One tree or graph can be written as different lists. `canonical` chooses one.
                ty.canonical(expected) == ty.canonical(actual)
            }
            (Value::List(expected), Value::List(actual)) => {
                self.are_lists_equal(ty, expected, actual)
            }
            (Value::Float(expected), Value::Float(actual)) => {
                self.tolerance.accepts(*expected, *actual)
            }
            // An unrepresentable value holds only a description of what was returned, so it equals
            // nothing.
            (Value::Unrepresentable(_), _) => false,
            _ => expected == actual,
        }
    }

    fn are_lists_equal(self, ty: &Type, expected: &[Value], actual: &[Value]) -> bool {
        let Some(item_type) = ty.element() else {
            return expected == actual;
        };
        if expected.len() != actual.len() {
            return false;
        }
        if self.ignores_order_of(ty) {
            let unpaired = self.unpaired_items(item_type, expected, actual);
            return unpaired.missing.is_empty();
        }
        let mut pairs = expected.iter().zip(actual);
        pairs.all(|(expected, actual)| self.for_items().are_equal(item_type, expected, actual))
    }

    /// Pairs the equal items of two unordered lists, and returns the items that are left over.
    pub(super) fn unpaired_items(
        self,
        item_type: &Type,
        expected: &[Value],
        actual: &[Value],
    ) -> UnpairedItems {
        let comparison = self.for_items();
        let expected = comparison.sorted(item_type, expected);
        let actual = comparison.sorted(item_type, actual);
        let mut pairing = Pairing {
            comparison,
            item_type,
            has_floats: *item_type.innermost() == Type::Double,
            expected: &expected,
            actual: &actual,
            partners: vec![None; actual.len()],
        };
        let mut missing = pairing.pair_in_order();
        if pairing.has_floats && missing.len() <= MAX_ITEMS_IN_SEARCH {
            missing = pairing.pair_by_search(missing);
        }

        let partners = pairing.partners;
        let mut extra = Vec::new();
        for (item, partner) in actual.into_iter().zip(partners) {
            if partner.is_none() {
                extra.push(item);
            }
        }
        let missing = missing.iter().map(|&index| expected[index].clone());
        UnpairedItems {
            missing: missing.collect(),
            extra,
        }
    }

    /// Returns a sorted copy of `items`. Inner lists are sorted too, if they may be in any order.
    fn sorted(self, item_type: &Type, items: &[Value]) -> Vec<Value> {
        let mut sorted = Vec::with_capacity(items.len());
        for item in items {
            if let Value::List(inner_items) = item
                && let Some(inner_type) = item_type.element()
                && self.ignores_order_of(item_type)
            {
                sorted.push(Value::List(self.sorted(inner_type, inner_items)));
            } else {
                sorted.push(item.clone());
            }
        }
        sorted.sort_unstable();
        sorted
    }
}

/// The state of pairing the items of two sorted lists.
struct Pairing<'a> {
    comparison: ValueComparison,
    item_type: &'a Type,
    has_floats: bool,
    expected: &'a [Value],
    actual: &'a [Value],
    /// For each actual item, the index of the expected item that it is paired with.
    partners: Vec<Option<usize>>,
}

impl Pairing<'_> {
    fn are_equal(&self, expected: &Value, actual: &Value) -> bool {
        if self.has_floats {
            self.comparison.are_equal(self.item_type, expected, actual)
        } else {
            // The inner lists are already sorted, so `==` gives the same result more cheaply.
            expected == actual
        }
    }

    /// Walks through both lists together, and returns the indices of the unpaired expected items.
    fn pair_in_order(&mut self) -> Vec<usize> {
        let mut missing = Vec::new();
        let mut next_actual = 0;
        for (index, item) in self.expected.iter().enumerate() {
            while let Some(candidate) = self.actual.get(next_actual)
                && candidate < item
                && !self.are_equal(item, candidate)
            {
                next_actual += 1;
            }
            if next_actual < self.actual.len() && self.are_equal(item, &self.actual[next_actual]) {
                self.partners[next_actual] = Some(index);
                next_actual += 1;
            } else {
                missing.push(index);
            }
        }
        missing
    }

    /// Searches for partners for the `missing` items, and returns those that still have none.
    fn pair_by_search(&mut self, mut missing: Vec<usize>) -> Vec<usize> {
        let mut candidates: Vec<usize> = (0..self.actual.len()).collect();
        if candidates.len() > MAX_ITEMS_IN_SEARCH {
            // In a long list, the pairs that sorting found are left as they are.
            candidates.retain(|&candidate| self.partners[candidate].is_none());
            candidates.truncate(MAX_ITEMS_IN_SEARCH);
        }
        missing.retain(|&index| {
            let mut visited = vec![false; candidates.len()];
            !self.find_partner(index, &candidates, &mut visited)
        });
        missing
    }

    /// Pairs the expected item at `index` with one of the `candidates`, which are indices of actual
    /// items. Other items may be moved to new partners to make room. It returns `false` if there
    /// is no way to do so. This is one augmenting path of Kuhn's matching algorithm.
    fn find_partner(&mut self, index: usize, candidates: &[usize], visited: &mut [bool]) -> bool {
        for (position, &candidate) in candidates.iter().enumerate() {
            if visited[position] || !self.are_equal(&self.expected[index], &self.actual[candidate])
            {
                continue;
            }
            visited[position] = true;
            let is_free = match self.partners[candidate] {
                Some(old_partner) => self.find_partner(old_partner, candidates, visited),
                None => true,
            };
            if is_free {
                self.partners[candidate] = Some(index);
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::{JsonNode, decode};
    use crate::model::Order::{Exact, Unordered, UnorderedDeep};
    use crate::model::Tolerance;

    fn equal(order: Order, ty: &str, expected: &str, actual: &str) -> bool {
        let ty = Type::parse(ty).unwrap();
        let parse = |text| decode(JsonNode::parse(text).unwrap(), &ty, "x").unwrap();
        let tolerance = Tolerance::FOR_DOUBLES;
        ValueComparison { order, tolerance }.are_equal(&ty, &parse(expected), &parse(actual))
    }

    #[test]
    fn unordered_lists_must_repeat_each_item_equally_often() {
        assert!(equal(Unordered, "integer[]", "[1,2,2]", "[2,1,2]"));
        assert!(!equal(Unordered, "integer[]", "[1,2,2]", "[1,1,2]"));
        assert!(!equal(Unordered, "integer[]", "[1,2]", "[1,2,2]"));
    }

    #[test]
    fn the_shape_of_a_tree_always_matters() {
        let trees = "[[1,2],[3]]";
        assert!(equal(UnorderedDeep, "TreeNode[]", trees, "[[3],[1,2]]"));
        assert!(!equal(UnorderedDeep, "TreeNode[]", trees, "[[3],[2,1]]"));
        assert!(!equal(Unordered, "TreeNode", "[1,2]", "[2,1]"));
    }

    /// Checks two rows that rounding has reordered, with `other_rows` after them in both lists.
    fn assert_reordered_rows_are_paired(other_rows: &str) {
        let expected = format!("[[1.0,9.0],[1.000001,2.0]{other_rows}]");
        let right = format!("[[1.000001,9.0],[1.0,2.0]{other_rows}]");
        let wrong = format!("[[1.000001,9.0],[1.0,9.0]{other_rows}]");
        assert!(equal(Unordered, "double[][]", &expected, &right));
        assert!(!equal(Unordered, "double[][]", &expected, &wrong));
    }

    #[test]
    fn rows_that_rounding_reorders_are_paired() {
        assert_reordered_rows_are_paired("");
    }

    #[test]
    fn rows_that_rounding_reorders_are_paired_in_a_long_list() {
        let other_rows: String = (2..2000).map(|x| format!(",[{x},0]")).collect();
        assert_reordered_rows_are_paired(&other_rows);
    }

    #[test]
    fn tolerance_is_absolute_or_relative_and_only_for_finite_floats() {
        let close = "[0.000009, 1000009000]";
        assert!(equal(Exact, "double[]", "[0.0, 1e9]", close));
        assert!(!equal(Exact, "double", "1.0", "1.00002"));
        assert!(!equal(Exact, "long", "1000000000", "1000000001"));
        for not_finite in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            assert!(!Tolerance::FOR_DOUBLES.accepts(f64::MAX, not_finite));
            assert!(!Tolerance::FOR_DOUBLES.accepts(not_finite, 0.5));
        }
    }
}
