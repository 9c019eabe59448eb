//! Tests that the bound of each size is the true one, and that an input reaches it.
//!
//! In these tests, ` ; ` separates constraints, and ` / ` separates the lines of a format.

mod problems;
mod survey;

use std::collections::BTreeSet;

use fastrand::Rng;

use self::problems::{Case, FORMATS, FUNCTIONS};
use super::{BoundRequest, MAX_TRIES};
use crate::format::tests::{LIST, MATRIX, ROWS, TESTS};
use crate::inputs::generate::{Generator, ValueSource};
use crate::inputs::request::TargetSize;
use crate::inputs::shape::InputShape;
use crate::inputs::space::{InputSpace, ReachedSizes, UnreachedSize};
use crate::model::Value;
use crate::problem::Interface;

fn function(signature: &str, constraints: &str) -> Interface {
    crate::constraints::tests::interface(signature, constraints).unwrap()
}

fn program(format: &str, constraints: &str) -> Interface {
    crate::format::tests::interface(format, constraints).unwrap()
}

fn all_problems() -> Vec<(Interface, Case)> {
    let functions = FUNCTIONS
        .iter()
        .map(|case| (function(case.input, case.constraints), *case));
    let programs = FORMATS
        .iter()
        .map(|case| (program(case.input, case.constraints), *case));
    functions.chain(programs).collect()
}

fn space_of(interface: &Interface) -> InputSpace<'_> {
    InputSpace::new(interface, Vec::new())
}

/// Lists sizes with their bounds, as in `n = 5, m = 10`.
fn describe(sizes: &[UnreachedSize]) -> String {
    let parts: Vec<String> = sizes
        .iter()
        .map(|size| format!("{} = {}", size.name, size.bound))
        .collect();
    parts.join(", ")
}

fn generate(space: &InputSpace, seed: u64, size: TargetSize) -> Option<Vec<Value>> {
    let source = ValueSource::random(Rng::with_seed(seed), size, usize::MAX);
    Generator::new(space, source, None).new_input()
}

#[test]
fn each_bound_is_the_most_that_the_constraints_allow() {
    for (interface, case) in all_problems() {
        let sizes = space_of(&interface).unreached_sizes(&ReachedSizes::default());
        assert_eq!(describe(&sizes), case.bounds, "{}", case.constraints);
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn a_valid_input_reaches_each_bound() {
    for (interface, case) in all_problems() {
        let space = space_of(&interface);
        for size in space.unreached_sizes(&ReachedSizes::default()) {
            let request = BoundRequest {
                space: &space,
                size: &size,
                max_length: usize::MAX,
                deadline: None,
            };
            let inputs = (0..MAX_TRIES).filter_map(|tries| request.generate(tries as u64, tries));
            let found = inputs.into_iter().find(|input| request.is_met_by(input));
            let input = found.unwrap_or_else(|| panic!("{size:?} in {}", case.constraints));
            assert_eq!(interface.describe_violation(&input), None);
        }
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn nearly_every_request_and_every_shape_gives_a_valid_input() {
    use InputShape::{AllMax, AllMin, Alternating, Random, Reversed, Sorted};
    use TargetSize::{About, Max, MostlyMax, Tiny, UpTo};
    let sizes = [Tiny(0), Tiny(3), UpTo(9), About(30), MostlyMax, Max].repeat(2);
    for (interface, case) in all_problems() {
        let space = space_of(&interface);
        let mut inputs: Vec<_> = (0..)
            .zip(&sizes)
            .map(|(seed, &size)| generate(&space, seed, size))
            .collect();
        for shape in [Random, Sorted, Reversed, AllMin, AllMax, Alternating] {
            let source = ValueSource::shaped(Rng::with_seed(1), shape);
            inputs.push(Generator::new(&space, source, None).new_input());
        }
        let failures = inputs.iter().filter(|input| input.is_none()).count();
        assert!(
            failures <= 1,
            "{failures} failures for {}",
            case.constraints
        );
        for input in inputs.into_iter().flatten() {
            assert_eq!(interface.describe_violation(&input), None);
        }
    }
}

/// Returns how many different inputs a thousand small requests give.
fn count_small_inputs(interface: &Interface) -> usize {
    let space = space_of(interface);
    let inputs: BTreeSet<Vec<Value>> = (0..1000)
        .filter_map(|seed| generate(&space, seed, TargetSize::UpTo(4)))
        .collect();
    inputs.len()
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn every_input_of_a_small_chain_comes_up() {
    // Each count is the number of valid inputs.
    let pairs = "n / a_1 b_1 / ... / a_n b_n";
    let segments = "n == 2 ; 1 <= a_i <= b_i <= 4 ; b_i < a_{i+1}";
    assert_eq!(count_small_inputs(&program(pairs, segments)), 15);
    let unordered = "n == 2 ; 1 <= a_i, b_i <= 2 ; min(a_i, b_i) <= min(a_{i+1}, b_{i+1}) ; \
                     max(a_i, b_i) <= max(a_{i+1}, b_{i+1})";
    assert_eq!(count_small_inputs(&program(pairs, unordered)), 11);
    let steps = "n == 3 ; 1 <= a_i <= 5 ; 1 <= a_{i+1} - a_i <= 2";
    assert_eq!(count_small_inputs(&program(LIST, steps)), 8);
    let distinct = "n == 2 ; 1 <= a_i < b_i <= 3 ; unique(a, b)";
    assert_eq!(count_small_inputs(&program(pairs, distinct)), 6);
}

/// Returns the values of the first test of ten inputs of the largest size.
fn largest_tests(interface: &Interface) -> Vec<Vec<Value>> {
    let space = space_of(interface);
    let first_test = |input: Vec<Value>| interface.split_into_tests(&input).unwrap()[0].to_vec();
    let inputs = (0..10).map(|seed| generate(&space, seed, TargetSize::Max).unwrap());
    inputs.map(first_test).collect()
}

fn numbers(list: &Value) -> Vec<i64> {
    let number = |item: &Value| item.to_string().parse().unwrap();
    list.items().iter().map(number).collect()
}

#[test]
fn a_long_chain_has_steps_of_every_allowed_size() {
    let interface = program(
        LIST,
        "n <= 200 ; 0 <= a_i <= 10^9 ; 0 <= a_{i+1} - a_i <= 3",
    );
    let has_every_step = |test: &Vec<Value>| {
        let steps: BTreeSet<i64> = numbers(&test[1])
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .collect();
        steps == BTreeSet::from([0, 1, 2, 3])
    };
    assert!(largest_tests(&interface).iter().any(has_every_step));
}

#[test]
fn rows_share_their_total_evenly_and_unevenly() {
    let interface = program(ROWS, "n == 10 ; 1 <= k_i ; sum(k) <= 100 ; 0 <= a <= 9");
    let mut longest_rows = BTreeSet::new();
    for test in largest_tests(&interface) {
        let lengths = numbers(&test[1]);
        assert_eq!(lengths.iter().sum::<i64>(), 100);
        longest_rows.extend(lengths.into_iter().max());
    }
    assert_eq!(
        (longest_rows.first(), longest_rows.last()),
        (Some(&10), Some(&91))
    );
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn one_row_is_long_even_if_all_rows_could_not_be() {
    let words = "w.length <= 4000 ; 1 <= w[i].length <= 4000 ; sum(w[i].length) <= 8000";
    let rows = "n <= 4000 ; 1 <= k_i <= 4000 ; sum(k) <= 8000";
    for interface in [function("w: string[]", words), program(ROWS, rows)] {
        let space = space_of(&interface);
        let sizes = space.unreached_sizes(&ReachedSizes::default());
        let request = BoundRequest {
            space: &space,
            size: &sizes[1],
            max_length: usize::MAX,
            deadline: None,
        };
        let mut reached = ReachedSizes::default();
        space.record_sizes(&request.generate(1, 1).unwrap(), &mut reached);
        assert_eq!(space.unreached_sizes(&reached), []);
    }
}

#[test]
fn the_greatest_value_of_each_size_is_recorded() {
    let interface = program(TESTS, "1 <= t <= 3 ; 1 <= n <= 2 ; 0 <= a_i <= 9");
    let space = space_of(&interface);
    let [mut reached, many_tests] = ["2\n1\n5\n2\n5 5\n", "3\n1\n5\n1\n5\n1\n5\n"].map(|text| {
        let mut reached = ReachedSizes::default();
        space.record_sizes(&[Value::text(text)], &mut reached);
        reached
    });
    assert_eq!(reached.iter().collect::<Vec<_>>(), [("t", 2), ("n", 2)]);
    assert_eq!(describe(&space.unreached_sizes(&reached)), "t = 3");
    reached.merge(&many_tests);
    assert_eq!(space.unreached_sizes(&reached), []);
}

#[test]
fn a_size_that_a_million_values_stop_is_capped() {
    let nothing = ReachedSizes::default();
    for (format, constraints, bounds, capped) in [
        (
            MATRIX,
            "1 <= h <= 5000 ; w == h",
            "h = 1000, w = 1000",
            "h = 5000, w = 5000",
        ),
        (MATRIX, "1 <= h, w <= 5000", "h = 5000, w = 5000", ""),
        ("n / a_1 ... a_{2^n}", "1 <= n <= 24", "n = 19", "n = 24"),
        (
            TESTS,
            "t <= 10^7 ; 2 <= n <= 9",
            "t = 500000, n = 9",
            "t = 10000000",
        ),
    ] {
        let interface = program(format, constraints);
        let space = space_of(&interface);
        assert_eq!(describe(&space.unreached_sizes(&nothing)), bounds);
        assert_eq!(describe(&space.capped_sizes(&nothing)), capped);
    }
}

#[test]
fn values_that_need_a_default_are_named() {
    let list = "a: integer[], k: integer, b: boolean";
    let class = "cap: integer; push(val: integer); pop()";
    for (signature, constraints, expected) in [
        (list, "k >= 1", "a.length, a[i], k"),
        (list, "a.length <= 9 ; 0 <= a[i] <= 9 ; k <= 9", "k"),
        (list, "1 <= a[i] ; sum(a) <= 99 ; k in a", ""),
        (
            list,
            "a.length <= 9 ; a[i] < a[i + 1] ; abs(k) <= 9",
            "a[i]",
        ),
        (
            "p: integer[]",
            "p.length <= 9 ; p[0] == -1 ; for 1 <= i: 0 <= p[i] < i",
            "",
        ),
        (
            "e: integer[][]",
            "e.length <= 9 ; let [u, v, w] = e[i] ; 0 <= u, v <= 9",
            "e[i][2]",
        ),
        (
            "s: string, t: string",
            "s.length, t.length <= 9 ; s matches '^[ab]*$'",
            "t[i]",
        ),
        (
            "s: string, t: string",
            "s in ['yes', 'no'] ; t.length == 2 ; 'a' <= t[i] <= 'c'",
            "",
        ),
        (
            "r: TreeNode, x: double",
            "0 <= r.val <= 9 ; 0 < x",
            "size(r), x",
        ),
        ("x: NestedInteger[]", "x.length <= 9 ; 0 <= x[i] <= 9", ""),
        (class, "1 <= cap <= 9", "push.val, calls"),
        (
            class,
            "1 <= cap <= 9 ; 0 <= push.val <= cap ; calls <= 9",
            "",
        ),
    ] {
        let interface = function(signature, constraints);
        assert_eq!(
            space_of(&interface).unbounded_values().join(", "),
            expected,
            "{constraints}"
        );
    }
    for (constraints, expected) in [
        ("1 <= n <= 9", "a_i, t"),
        ("1 <= n ; sum(n) <= 9 ; 0 <= a_i <= n", ""),
    ] {
        let interface = program(TESTS, constraints);
        assert_eq!(space_of(&interface).unbounded_values().join(", "), expected);
    }
}
