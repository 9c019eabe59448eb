//! Seeded properties of generating and shrinking the inputs of whole programs.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use fastrand::Rng;
use itertools::Itertools;

use super::generate::{Generator, Scale};
use super::shrink::shrink_tests;
use super::space::Space;
use crate::format::tests::*;
use crate::model::Value;

const PROBLEMS: [(&str, &str); 19] = [
    ("a b f", "1 <= a < b <= 10^18 ; 0 < f < 1"),
    (LIST, "1 <= n <= 300 ; permutation(a, 1, n)"),
    (LIST, "2 <= n <= 300 ; 1 <= a_i < a_{i+1} <= 10^9"),
    ("n / a_0 ... a_{2^n-1}", "1 <= n <= 8 ; 0 <= a_i <= 9"),
    ("n / a_1 ... a_{2n}", "1 <= n <= 300 ; 1 <= a_i <= n"),
    ("n / p_2 ... p_n", "2 <= n <= 300 ; 1 <= p_i < i"),
    (
        "n / s_1 / ... / s_n",
        "1 <= n, |s_i| <= 99 ; sum(|s_i|) <= 300 ; s_i matches '^[ -~]*$'",
    ),
    (
        "n k / s",
        "1 <= k <= n <= 300 ; |s| == n ; s_i in ['0', '1']",
    ),
    (TREE, "2 <= n <= 300 ; 1 <= u_i < v_i <= n ; tree(n, u, v)"),
    (
        EDGES,
        "2 <= n <= 99 ; m <= 300 ; 1 <= u, v <= n ; connected(n, u, v) ; simple(u, v)",
    ),
    (
        EDGES,
        "2 <= n <= 99 ; 0 <= m <= min(300, n * (n - 1) / 2) ; 1 <= u_i < v_i <= n ; unique(u, v)",
    ),
    (
        MATRIX,
        "1 <= h, w <= 300 ; h * w <= 300 ; 0 <= a_{i,j} <= 9",
    ),
    (
        GRID,
        "2 <= h, w <= 20 ; c_{i,j} in ['.', '#', 'S'] ; count(c_{i,j} == 'S') == 1",
    ),
    (
        ROWS,
        "1 <= n, k_i <= 99 ; sum(k) <= 300 ; 1 <= a_{i,j} <= n",
    ),
    (TRIANGLE, "2 <= n <= 16 ; 1 <= d_{i,j} <= 10^9"),
    (
        QUERIES,
        "1 <= n, q <= 300 ; 1 <= x <= 10^9 ; 1 <= l < r <= n",
    ),
    (
        "q / e_1 / ... / e_q / add k b_1 ... b_k | pop",
        "1 <= q <= 99 ; 1 <= k <= 5 ; 0 <= b <= 9",
    ),
    (
        TESTS,
        "1 <= t <= 99 ; 1 <= n <= 300 ; sum(n) <= 300 ; 1 <= a_i <= n",
    ),
    (
        "t / n / u_1 v_1 / ... / u_{n-1} v_{n-1}",
        "2 <= t <= 9 ; 2 <= n <= 99 ; 1 <= u, v <= n ; tree(n, u, v)",
    ),
];

fn drawn(space: &Space, seed: u64, scale: Scale) -> Option<Vec<Value>> {
    Generator::new(space, Rng::with_seed(seed), scale, usize::MAX).whole_input()
}

#[track_caller]
fn assert_valid(space: &Space, input: &[Value]) {
    assert_eq!(space.interface.violation(input), None, "{}", input[0]);
    assert!(
        space
            .interface
            .format
            .as_ref()
            .unwrap()
            .misfit_of_lines(input[0].as_str())
            .is_none()
    );
}

/// `fails` is given the values of each test.
fn shrunk(space: &Space, input: Vec<Value>, fails: impl Fn(&[&[Value]]) -> bool) -> Option<String> {
    let mut tried = HashSet::new();
    let mut test = |input: &[Value]| {
        assert_valid(space, input);
        assert!(
            tried.insert(input[0].as_str().to_owned()),
            "{} is tried twice",
            input[0]
        );
        Ok(fails(
            &space
                .interface
                .tests_in(input)
                .unwrap()
                .iter()
                .map(|test| &**test)
                .collect_vec(),
        ))
    };
    test(&input).unwrap().then_some(())?;
    let deadline = Instant::now() + Duration::from_secs(600);
    Some(
        shrink_tests(space, input, true, deadline, &mut test)
            .unwrap()
            .0[0]
            .as_str()
            .to_owned(),
    )
}

#[test]
fn generated_and_shrunk_texts_meet_the_format_and_the_lines() {
    let scales = [
        Scale::Tiny(0),
        Scale::Tiny(2),
        Scale::UpTo(9),
        Scale::About(40),
        Scale::Longest,
    ]
    .repeat(4);
    for (format, lines) in PROBLEMS {
        let interface = interface(format, lines).unwrap();
        let space = Space::new(&interface, Vec::new());
        let inputs = (0..)
            .zip(&scales)
            .filter_map(|(seed, &scale)| drawn(&space, seed, scale))
            .collect_vec();
        assert!(
            inputs.len() * 10 >= scales.len() * 9,
            "{} for {lines}",
            inputs.len()
        );
        inputs.iter().for_each(|input| assert_valid(&space, input));
        let enough = Value::size_of_all(&interface.tests_in(&inputs[2]).unwrap()[0]) / 2;
        shrunk(&space, inputs[2].clone(), |tests| {
            Value::size_of_all(tests[0]) >= enough
        })
        .unwrap();

        let largest = (0..5).filter_map(|seed| drawn(&space, seed, Scale::Full));
        let extents = largest
            .flat_map(|input| space.extents(&input))
            .collect_vec();
        assert!(
            format == "a b f"
                || extents
                    .iter()
                    .any(|extent| extent.most == Some(extent.reached)),
            "{lines}"
        );
    }
}

/// What each of ten failing draws shrinks to, with ` / ` between its lines.
#[track_caller]
fn assert_shrinks_to(
    format: &str,
    lines: &str,
    smallest: &str,
    fails: impl Fn(&[&[Value]]) -> bool,
) {
    let interface = interface(format, lines).unwrap();
    let space = Space::new(&interface, Vec::new());
    let inputs = (0..2000).filter_map(|seed| drawn(&space, seed, Scale::UpTo(12)));
    let results = inputs
        .filter_map(|input| shrunk(&space, input, &fails))
        .take(10);
    assert_eq!(
        results.map(|text| text.lines().join(" / ")).collect_vec(),
        [smallest; 10]
    );
}

fn reaches(value: &Value, least: i64) -> bool {
    matches!(value, Value::Int(number) if *number >= least)
        || value.items().iter().any(|item| reaches(item, least))
}

#[test]
fn lists_of_one_length_are_cut_together_with_their_count() {
    let is_long = |(u, v): (&Value, &Value)| *u == Value::Int(2) && reaches(v, 4);
    assert_shrinks_to(
        EDGES,
        "1 <= n, m <= 99 ; 1 <= u_i < v_i <= n",
        "4 1 / 2 4",
        |tests| {
            tests[0][2]
                .items()
                .iter()
                .zip(tests[0][3].items())
                .any(is_long)
        },
    );
    assert_shrinks_to(
        MATRIX,
        "1 <= h, w <= 99 ; 0 <= a <= 99",
        "1 1 / 50",
        |tests| reaches(&tests[0][2], 50),
    );
    assert_shrinks_to(
        ROWS,
        "1 <= n, k_i <= 99 ; 0 <= a <= 99",
        "1 / 1 50",
        |tests| reaches(&tests[0][2], 50),
    );
    assert_shrinks_to(TRIANGLE, "2 <= n <= 99 ; 0 <= d <= 99", "2 / 50", |tests| {
        reaches(&tests[0][1], 50)
    });
    assert_shrinks_to(
        GRID,
        "1 <= h, w <= 99 ; c_i matches '^[ab]*$'",
        "1 2 / ba",
        |tests| {
            tests[0][2]
                .items()
                .iter()
                .any(|row| row.as_str().contains("ba"))
        },
    );
    let lines = "1 <= n, q <= 99 ; 1 <= x <= 9 ; 1 <= l <= r <= n";
    assert_shrinks_to(QUERIES, lines, "3 1 / 2 1 3", |tests| {
        reaches(&tests[0][5], 3)
    });
}

#[test]
fn one_test_is_left_unless_the_failure_needs_two() {
    let lines = "1 <= t, n <= 99 ; sum(n) <= 500 ; 1 <= a_i <= 99";
    assert_shrinks_to(TESTS, lines, "1 / 1 / 50", |tests| {
        tests.iter().any(|test| reaches(&test[1], 50))
    });
    assert_shrinks_to(TESTS, lines, "2 / 2 / 1 1 / 1 / 1", |tests| {
        tests
            .iter()
            .tuple_windows()
            .any(|(one, next)| one[0] > next[0])
    });
}
