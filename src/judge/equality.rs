//! When two values of a type count as the same answer.

use crate::model::{Equality, Order, Type, Value};

/// Pairing floats within a tolerance is quadratic or worse; so no more than this many are paired by a search.
const MAX_PAIRED_BY_SEARCH: usize = 1000;

impl Equality {
    pub fn with_order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// What applies one level down.
    pub fn inside(self) -> Self {
        if self.order == Order::Unordered {
            self.with_order(Order::Exact)
        } else {
            self
        }
    }

    /// A tree's level order is its shape, so it is never a multiset.
    pub fn ignores_order_of(self, ty: &Type) -> bool {
        self.order != Order::Exact && ty.element().is_some() && !ty.is_tree()
    }

    pub fn holds(self, ty: &Type, expected: &Value, actual: &Value) -> bool {
        match (expected, actual, ty.element()) {
            (Value::List(_), Value::List(_), _) if ty.is_tree() => {
                ty.canonical(expected) == ty.canonical(actual)
            }
            (Value::Float(expected), Value::Float(actual), _) => {
                self.tolerance.accepts(*expected, *actual)
            }
            (Value::List(expected), Value::List(actual), Some(element))
                if expected.len() == actual.len() =>
            {
                if self.ignores_order_of(ty) {
                    return self.unpaired(element, expected, actual).0.is_empty();
                }
                expected
                    .iter()
                    .zip(actual)
                    .all(|(expected, actual)| self.inside().holds(element, expected, actual))
            }
            (Value::Foreign(_), ..) => false,
            _ => expected == actual,
        }
    }

    /// The items of two multisets that have no partner: the missing, and the extra.
    pub fn unpaired(
        self,
        element: &Type,
        expected: &[Value],
        actual: &[Value],
    ) -> (Vec<Value>, Vec<Value>) {
        let inside = self.inside();
        let (expected, actual) = (
            inside.sorted(element, expected),
            inside.sorted(element, actual),
        );
        // Sorted copies of exact values need no second sorting to be compared.
        let is_exact = *element.innermost() != Type::Double;
        let same = |a: &Value, b: &Value| {
            if is_exact {
                a == b
            } else {
                inside.holds(element, a, b)
            }
        };
        let mut partners = vec![None; actual.len()];
        let mut missing = Vec::new();
        let mut next = 0;
        for (index, wanted) in expected.iter().enumerate() {
            while actual
                .get(next)
                .is_some_and(|candidate| candidate < wanted && !same(wanted, candidate))
            {
                next += 1;
            }
            if actual
                .get(next)
                .is_some_and(|candidate| same(wanted, candidate))
            {
                partners[next] = Some(index);
                next += 1;
            } else {
                missing.push(index);
            }
        }
        // Rounding can reorder rows that start with nearly equal numbers.
        if !is_exact && missing.len() <= MAX_PAIRED_BY_SEARCH {
            // In a long list, the search keeps to the items that sorting has left over.
            let is_short = actual.len() <= MAX_PAIRED_BY_SEARCH;
            let mut candidates = Vec::from_iter(0..actual.len());
            candidates.retain(|&candidate| is_short || partners[candidate].is_none());
            candidates.truncate(MAX_PAIRED_BY_SEARCH);
            let mut holders =
                Vec::from_iter(candidates.iter().map(|&candidate| partners[candidate]));
            let fits = |wanted: usize, at: usize| same(&expected[wanted], &actual[candidates[at]]);
            missing.retain(|&wanted| {
                !find_partner(
                    wanted,
                    &fits,
                    &mut holders,
                    &mut vec![false; candidates.len()],
                )
            });
            for (candidate, holder) in candidates.into_iter().zip(holders) {
                partners[candidate] = holder;
            }
        }
        let extra = actual
            .into_iter()
            .zip(partners)
            .filter_map(|(value, partner)| partner.is_none().then_some(value));
        (
            missing
                .into_iter()
                .map(|index| expected[index].clone())
                .collect(),
            extra.collect(),
        )
    }

    fn sorted(self, element: &Type, items: &[Value]) -> Vec<Value> {
        let canonical = |item: &Value| match (item, element.element()) {
            (Value::List(items), Some(inner)) if self.ignores_order_of(element) => {
                Value::List(self.sorted(inner, items))
            }
            _ => item.clone(),
        };
        let mut items: Vec<_> = items.iter().map(canonical).collect();
        items.sort_unstable();
        items
    }
}

/// One augmenting path of Kuhn's matching algorithm.
fn find_partner(
    wanted: usize,
    fits: &dyn Fn(usize, usize) -> bool,
    partners: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    for candidate in 0..partners.len() {
        if !tried[candidate] && fits(wanted, candidate) {
            tried[candidate] = true;
            if partners[candidate].is_none_or(|holder| find_partner(holder, fits, partners, tried))
            {
                partners[candidate] = Some(wanted);
                return true;
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::{Node, decode};
    use crate::model::Tolerance;

    fn holds(order: Order, ty: &str, expected: &str, actual: &str) -> bool {
        let ty = Type::parse(ty).unwrap();
        let read = |text| decode(Node::parse(text).unwrap(), &ty, "x").unwrap();
        Equality {
            order,
            tolerance: Tolerance::FOR_DOUBLES,
        }
        .holds(&ty, &read(expected), &read(actual))
    }

    #[test]
    fn unordered_counts_repeats() {
        assert!(holds(Order::Unordered, "integer[]", "[1,2,2]", "[2,1,2]"));
        assert!(!holds(Order::Unordered, "integer[]", "[1,2,2]", "[1,1,2]"));
        assert!(!holds(Order::Unordered, "integer[]", "[1,2]", "[1,2,2]"));
    }

    #[test]
    fn a_tree_keeps_its_shape_in_any_order() {
        assert!(holds(
            Order::UnorderedDeep,
            "TreeNode[]",
            "[[1,2],[3]]",
            "[[3],[1,2]]"
        ));
        assert!(!holds(
            Order::UnorderedDeep,
            "TreeNode[]",
            "[[1,2],[3]]",
            "[[3],[2,1]]"
        ));
        assert!(!holds(Order::Unordered, "TreeNode", "[1,2]", "[2,1]"));
    }

    #[test]
    fn rounding_that_reorders_rows_still_pairs_them() {
        assert!(holds(
            Order::Unordered,
            "double[][]",
            "[[1.0,9.0],[1.000001,2.0]]",
            "[[1.000001,9.0],[1.0,2.0]]"
        ));
        assert!(!holds(
            Order::Unordered,
            "double[][]",
            "[[1.0,9.0],[1.000001,2.0]]",
            "[[1.000001,9.0],[1.0,9.0]]"
        ));
    }

    #[test]
    fn rounding_that_reorders_rows_of_a_long_list_still_pairs_them() {
        let rest = String::from_iter((2..2000).map(|x| format!(",[{x},0]")));
        let expected = format!("[[1.0,9.0],[1.000001,2.0]{rest}]");
        assert!(holds(
            Order::Unordered,
            "double[][]",
            &expected,
            &format!("[[1.000001,9.0],[1.0,2.0]{rest}]")
        ));
        assert!(!holds(
            Order::Unordered,
            "double[][]",
            &expected,
            &format!("[[1.000001,9.0],[1.0,9.0]{rest}]")
        ));
    }

    #[test]
    fn tolerance_is_absolute_or_relative_and_only_for_finite_floats() {
        assert!(holds(
            Order::Exact,
            "double[]",
            "[0.0, 1e9]",
            "[0.000009, 1000009000]"
        ));
        assert!(!holds(Order::Exact, "double", "1.0", "1.00002"));
        assert!(!holds(Order::Exact, "long", "1000000000", "1000000001"));
        for odd in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            assert!(
                !Tolerance::FOR_DOUBLES.accepts(f64::MAX, odd)
                    && !Tolerance::FOR_DOUBLES.accepts(odd, 0.5)
            );
        }
    }
}
