//! Lists the valid inputs of a problem: all of them, or only the smallest.
//!
//! # Method
//!
//! Each argument gets a *domain*: a finite set that holds every value which the argument's own
//! bounds allow. A *candidate* is one value from each domain. The candidates are counted first, and
//! if there are few enough, each is built and checked against all the constraints.
//!
//! For `1 <= k <= s.length <= 2` and `s matches '^[ab]*$'`, the domain of `k` is `{1, 2}` and that
//! of `s` is `{a, b, aa, ab, ba, bb}`. Of the 12 candidates, the check rejects the two that have
//! `k = 2` and one letter. That leaves 10 inputs.
//!
//! # Invariants
//!
//! - Every listed input is valid, because it passes the same check as a stored case.
//! - [`all_inputs`] leaves out no valid input. It declines a problem when it cannot be sure of that:
//!   for floating-point numbers, nodes, classes, queries of several kinds and `multiTest`, and for a
//!   string whose characters no rule limits.

use std::borrow::Cow;
use std::collections::HashSet;

use super::domains::{Domain, Domains, MAX_CANDIDATES, combination, combination_count};
use crate::inputs::space::InputSpace;
use crate::model::Value;

/// The smallest inputs are listed in rounds. In each round, a length or a whole argument has this
/// many values to choose from.
const ROUND_WIDTHS: [usize; 12] = [2, 3, 4, 5, 6, 7, 8, 12, 20, 40, 100, 300];
/// The rounds end before the first one that has more candidates than this.
const MAX_CANDIDATES_IN_ROUND: u64 = 2000;

/// Returns every valid input. Returns `None` if there are more than `max_count`, or if they cannot
/// be listed.
pub fn all_inputs(space: &InputSpace, max_count: usize) -> Option<Vec<Vec<Value>>> {
    let domains = Domains::new(space, None)?.of_arguments(MAX_CANDIDATES)?;
    let inputs: Vec<Vec<Value>> = valid_inputs(space, &domains).take(max_count + 1).collect();
    if inputs.len() > max_count {
        return None;
    }
    Some(inputs)
}

/// Returns the inputs that have the shortest lists and the numbers nearest to zero, smallest first.
/// The result is empty if even those are too many to list.
pub fn smallest_inputs(space: &InputSpace) -> Vec<Vec<Value>> {
    let mut inputs = Vec::new();
    let mut fingerprints = HashSet::new();
    for width in ROUND_WIDTHS {
        let Some(domains) = Domains::new(space, Some(width))
            .and_then(|domains| domains.of_arguments(MAX_CANDIDATES_IN_ROUND))
        else {
            break;
        };
        for input in valid_inputs(space, &domains) {
            if fingerprints.insert(Value::fingerprint_of_all(&input)) {
                inputs.push(input);
            }
        }
    }
    inputs
}

/// Builds each candidate, and returns those that are valid inputs.
fn valid_inputs(space: &InputSpace, domains: &[Domain]) -> impl Iterator<Item = Vec<Value>> {
    (0..combination_count(domains))
        .map(|index| combination(domains, index))
        .filter(|test| space.allows(test))
        .filter_map(|test| space.interface.input_from_tests(vec![Cow::Owned(test)]))
}
