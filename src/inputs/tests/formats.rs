//! Tests generating and shrinking the inputs of stdin/stdout problems, which are texts that follow
//! a `format`.

use std::borrow::Cow;
use std::collections::HashSet;

use super::problems::FORMATS;
use super::{distant_deadline, generate, input_space, reaches_a_max_length};
use crate::format::tests::{EDGES, GRID, MATRIX, QUERIES, ROWS, TESTS, TRIANGLE, interface};
use crate::inputs::request::TargetSize::{About, MostlyMax, Tiny, UpTo};
use crate::inputs::shrink::{AllowedChanges, shrink_input};
use crate::inputs::space::InputSpace;
use crate::model::Value;

/// Stands in for a solution. It gets the values of each test, and returns whether it fails.
type Fails<'f> = &'f dyn Fn(&[Cow<[Value]>]) -> bool;

/// Asserts that a text meets the format, line breaks included, and the constraints.
#[track_caller]
fn assert_valid_text(space: &InputSpace, input: &[Value]) {
    let text = input[0].as_str();
    assert_eq!(space.interface.describe_violation(input), None, "{text}");
    let format = space.interface.format.as_ref().unwrap();
    assert!(format.strict_read_error(text).is_none(), "{text}");
}

/// Returns the text that `input` shrinks to, or `None` if `input` does not fail. It asserts that
/// every candidate is valid, and that none is tried twice.
fn shrink_text(space: &InputSpace, input: Vec<Value>, fails: Fails) -> Option<String> {
    let mut tried = HashSet::new();
    let mut still_fails = |candidate: &[Value]| {
        assert_valid_text(space, candidate);
        let text = candidate[0].as_str();
        assert!(tried.insert(text.to_owned()), "{text} is tried twice");
        Ok(fails(&space.interface.split_into_tests(candidate).unwrap()))
    };
    if !still_fails(&input).unwrap() {
        return None;
    }
    let deadline = distant_deadline();
    let shrunk = shrink_input(
        space,
        input,
        AllowedChanges::All,
        deadline,
        &mut still_fails,
    );
    Some(shrunk.unwrap().input[0].as_str().to_owned())
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn generated_and_shrunk_texts_meet_the_format_and_the_constraints() {
    let sizes = [Tiny(0), Tiny(2), UpTo(9), About(40), MostlyMax].repeat(4);
    for (format, constraints) in FORMATS {
        let interface = interface(format, constraints).unwrap();
        let space = input_space(&interface);
        let inputs: Vec<Vec<Value>> = (0..)
            .zip(&sizes)
            .filter_map(|(seed, &size)| generate(&space, seed, size))
            .collect();
        let made = inputs.len();
        assert!(made * 10 >= sizes.len() * 9, "{made} for {constraints}");
        for input in &inputs {
            assert_valid_text(&space, input);
        }

        let input = inputs[2].clone();
        let min_size = Value::size_of_all(&interface.split_into_tests(&input).unwrap()[0]) / 2;
        let shrunk = shrink_text(&space, input, &|tests| {
            Value::size_of_all(&tests[0]) >= min_size
        });
        assert!(shrunk.is_some(), "{constraints}");
    }
}

#[test]
fn the_largest_size_is_reached() {
    for (format, constraints) in FORMATS {
        let has_no_list = format == "a b f";
        let interface = interface(format, constraints).unwrap();
        let is_reached = reaches_a_max_length(&input_space(&interface));
        assert!(is_reached || has_no_list, "{constraints}");
    }
}

/// Asserts that ten failing inputs all shrink to `expected`, which has ` / ` between its lines.
#[track_caller]
fn assert_shrinks_to(format: &str, constraints: &str, expected: &str, fails: Fails) {
    let interface = interface(format, constraints).unwrap();
    let space = input_space(&interface);
    let actual: Vec<String> = (0..2000)
        .filter_map(|seed| generate(&space, seed, UpTo(12)))
        .filter_map(|input| shrink_text(&space, input, fails))
        .take(10)
        .map(|text| text.lines().collect::<Vec<_>>().join(" / "))
        .collect();
    assert_eq!(actual, [expected; 10]);
}

/// Returns whether `value` is, or contains, a number that is at least `min`.
fn has_at_least(value: &Value, min: i64) -> bool {
    match value {
        Value::Int(number) => *number >= min,
        _ => value.items().iter().any(|item| has_at_least(item, min)),
    }
}

#[test]
fn the_columns_of_a_table_are_cut_together_with_their_count() {
    let constraints = "1 <= n, m <= 99 ; 1 <= u_i < v_i <= n";
    assert_shrinks_to(EDGES, constraints, "4 1 / 2 4", &|tests| {
        let mut edges = tests[0][2].items().iter().zip(tests[0][3].items());
        edges.any(|(u, v)| *u == Value::Int(2) && has_at_least(v, 4))
    });
    let constraints = "1 <= n, q <= 99 ; 1 <= x <= 9 ; 1 <= l <= r <= n";
    assert_shrinks_to(QUERIES, constraints, "3 1 / 2 1 3", &|tests| {
        has_at_least(&tests[0][5], 3)
    });
}

#[test]
fn rows_are_cut_together_with_their_lengths() {
    let constraints = "1 <= h, w <= 99 ; 0 <= a <= 99";
    assert_shrinks_to(MATRIX, constraints, "1 1 / 50", &|tests| {
        has_at_least(&tests[0][2], 50)
    });
    let constraints = "1 <= n, k_i <= 99 ; 0 <= a <= 99";
    assert_shrinks_to(ROWS, constraints, "1 / 1 50", &|tests| {
        has_at_least(&tests[0][2], 50)
    });
    let constraints = "2 <= n <= 99 ; 0 <= d <= 99";
    assert_shrinks_to(TRIANGLE, constraints, "2 / 50", &|tests| {
        has_at_least(&tests[0][1], 50)
    });
    let constraints = "1 <= h, w <= 99 ; c_i matches '^[ab]*$'";
    assert_shrinks_to(GRID, constraints, "1 2 / ba", &|tests| {
        let rows = tests[0][2].items();
        rows.iter().any(|row| row.as_str().contains("ba"))
    });
}

#[test]
fn one_test_is_left_unless_the_failure_needs_two() {
    let constraints = "1 <= t, n <= 99 ; sum(n) <= 500 ; 1 <= a_i <= 99";
    assert_shrinks_to(TESTS, constraints, "1 / 1 / 50", &|tests| {
        tests.iter().any(|test| has_at_least(&test[1], 50))
    });
    // This failure needs a test whose `n` is larger than that of the next test.
    assert_shrinks_to(TESTS, constraints, "2 / 2 / 1 1 / 1 / 1", &|tests| {
        tests.windows(2).any(|pair| pair[0][0] > pair[1][0])
    });
}
