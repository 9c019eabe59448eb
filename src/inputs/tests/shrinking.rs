//! Tests that failing inputs of functions shrink to the smallest input that shows the failure.

use serde_json::json;

use super::problems::EDGE_LIST;
use super::{function_of_nodes, function_with_params, generate, input_space, problem, shrink};
use crate::inputs::request::TargetSize;
use crate::model::Value;
use crate::problem::Interface;

/// The number of failing inputs that each test shrinks.
const INPUT_COUNT: usize = 20;

/// Generates inputs on which `fails` is true, and returns what each shrinks to.
#[track_caller]
fn shrink_failures(interface: &Interface, fails: &dyn Fn(&[Value]) -> bool) -> Vec<Vec<Value>> {
    let space = input_space(interface);
    let shrunk: Vec<Vec<Value>> = (0..20_000)
        .filter_map(|seed| generate(&space, seed, TargetSize::UpTo(20)))
        .filter(|input| fails(input))
        .take(INPUT_COUNT)
        .map(|input| shrink(&space, input, fails))
        .collect();
    assert_eq!(shrunk.len(), INPUT_COUNT);
    shrunk
}

/// Asserts that every failing input shrinks to one of the `expected` inputs, which are JSON.
#[track_caller]
fn assert_shrinks_to(interface: &Interface, expected: &[&str], fails: &dyn Fn(&[Value]) -> bool) {
    for input in shrink_failures(interface, fails) {
        let actual = Value::List(input).to_string();
        assert!(expected.contains(&&*actual), "{actual}");
    }
}

/// Returns the whole numbers in a list, without its nulls.
fn numbers(list: &Value) -> Vec<i64> {
    let as_number = |item: &Value| match item {
        Value::Int(number) => Some(*number),
        _ => None,
    };
    list.items().iter().filter_map(as_number).collect()
}

fn list_of_large_numbers() -> Interface {
    let items = json!({"minimum": -1_000_000_000, "maximum": 1_000_000_000});
    function_with_params(json!([{"name": "a", "type": "integer[]", "items": items}])).unwrap()
}

fn permutation() -> Interface {
    let constraints = "1 <= a.length <= 99 ; permutation(a, 1, a.length)";
    problem("a: integer[]", constraints)
}

#[test]
fn a_graph_shrinks_to_its_fewest_edges_and_stays_undirected() {
    let first_node_has_two_edges = |input: &[Value]| {
        let neighbours = input[0].items().first();
        neighbours.is_some_and(|neighbours| neighbours.length() > 1)
    };
    let graph = function_of_nodes("GraphNode", 0);
    assert_shrinks_to(&graph, &["[[[2,3],[1],[1]]]"], &first_node_has_two_edges);
}

#[test]
fn equal_values_shrink_together() {
    let is_equal_and_not_zero = |pair: &[i64]| pair[0] == pair[1] && pair[0] != 0;
    assert_shrinks_to(&list_of_large_numbers(), &["[[1,1]]"], &|input| {
        numbers(&input[0]).windows(2).any(is_equal_and_not_zero)
    });
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn a_sum_is_gathered_into_as_few_values_as_possible() {
    let overflows = |input: &[Value]| numbers(&input[0]).iter().sum::<i64>() > i32::MAX.into();
    let expected = ["[[147483648,1000000000,1000000000]]"];
    assert_shrinks_to(&list_of_large_numbers(), &expected, &overflows);
}

#[test]
fn neighbouring_values_move_together() {
    let is_step_from_ten = |pair: &[i64]| pair[0] >= 10 && pair[1] == pair[0] + 1;
    assert_shrinks_to(&list_of_large_numbers(), &["[[10,11]]"], &|input| {
        numbers(&input[0]).windows(2).any(is_step_from_ten)
    });
}

#[test]
fn a_grid_loses_whole_columns() {
    let params = json!([{"name": "a", "type": "integer[][]", "minItems": 2}]);
    let interface = function_with_params(params).unwrap();
    assert_shrinks_to(&interface, &["[[[0],[5]]]"], &|input| {
        let rows = input[0].items();
        let is_rectangular = rows.iter().all(|row| row.length() == rows[0].length());
        is_rectangular && rows.iter().flat_map(numbers).any(|cell| cell >= 5)
    });
}

#[test]
fn a_tree_shrinks_to_one_node() {
    let interface = function_with_params(json!([{"name": "a", "type": "TreeNode"}])).unwrap();
    assert_shrinks_to(&interface, &["[[7]]"], &|input| {
        numbers(&input[0]).iter().any(|&value| value >= 7)
    });
}

#[test]
fn a_string_shrinks_to_the_simplest_characters() {
    let interface = function_with_params(json!([{"name": "a", "type": "string"}])).unwrap();
    assert_shrinks_to(&interface, &[r#"["aa"]"#], &|input| {
        let bytes = input[0].as_bytes();
        bytes.windows(2).any(|pair| pair[0] == pair[1])
    });
}

#[test]
fn a_parameter_that_depends_on_a_length_shrinks_with_it() {
    let constraints = "1 <= k == a.length - 1 <= 10^5 ; 0 <= a[i] ; sorted(a)";
    let interface = problem("a: integer[], k: integer", constraints);
    assert_shrinks_to(&interface, &["[[0,0,7],2]"], &|input| {
        numbers(&input[0]).get(2).is_some_and(|&third| third >= 7)
    });
}

#[test]
fn the_items_of_a_permutation_shrink_with_its_length() {
    assert_shrinks_to(&permutation(), &["[[2,1]]"], &|input| {
        !numbers(&input[0]).is_sorted()
    });
}

#[test]
fn a_permutation_is_renumbered_after_a_cut() {
    let expected = [
        "[[5,1,2,3,4]]",
        "[[2,5,1,3,4]]",
        "[[2,3,5,1,4]]",
        "[[2,3,4,5,1]]",
    ];
    let falls_by_four = |pair: &[i64]| pair[0] - pair[1] >= 4;
    assert_shrinks_to(&permutation(), &expected, &|input| {
        numbers(&input[0]).windows(2).any(falls_by_four)
    });
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn a_tree_of_edges_shrinks_to_the_nodes_that_matter() {
    let constraints = "1 <= n <= 99 ; let [u, v] = e[i] ; 0 <= u < v < n ; tree(n, u, v)";
    let has_node_with_three_edges = |input: &[Value]| {
        let ends: Vec<i64> = input[1].items().iter().flat_map(numbers).collect();
        let degree = |node: &i64| ends.iter().filter(|end| *end == node).count();
        ends.iter().any(|node| degree(node) >= 3)
    };
    let interface = problem(EDGE_LIST, constraints);
    for input in shrink_failures(&interface, &has_node_with_three_edges) {
        assert_eq!(input[0], Value::Int(4));
    }
}
