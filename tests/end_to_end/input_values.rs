//! The values that a search tries.

use serde_json::{Value, json};

use crate::support::{DOUBLE, Sandbox};

/// Returns a workspace whose problem takes an `n` with this constraint, and has a right solution.
fn doubling(constraint: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .problem(
            &["n: integer"],
            "integer",
            json!({"constraints": [constraint]}),
        )
        .rust("right.rs", DOUBLE);
    sandbox
}

/// Returns the JSON document of a search of at most 3,000 inputs.
fn search(sandbox: &Sandbox) -> Value {
    let arguments = ["stress", "p", "--seed", "1", "--runs", "3000"];
    sandbox.json(&arguments).document
}

#[test]
fn a_bug_just_below_the_bound_is_found() {
    let sandbox = doubling("0 <= n <= 10^9");
    // The solution does not hold the bound as a constant, which would give the bug away.
    let bug = "(n: i32) -> i32 { if (10i32.pow(9) - n) / 8 == 5 { 0 } else { n * 2 } }";
    sandbox.rust("wrong.rs", bug);
    let n = search(&sandbox)["counterexample"]["input"]["n"].as_i64();
    assert!((999_999_953..=999_999_960).contains(&n.unwrap()));
}

#[test]
fn a_bug_next_to_a_constant_of_a_solution_is_found() {
    let sandbox = doubling("0 <= n <= 10^9");
    let bug = "(n: i32) -> i32 { if n - 1 == 271 * 10_007 { 0 } else { n * 2 } }";
    sandbox.rust("wrong.rs", bug);
    assert_eq!(search(&sandbox)["counterexample"]["input"]["n"], 2_711_898);
}

#[test]
fn a_small_space_is_tried_once_without_the_inputs_that_the_validator_rejects() {
    let sandbox = doubling("1 <= n <= 2000");
    let validator = "pub fn validate(n: i32) -> bool { n % 20 == 0 }";
    sandbox.write("cases/p/validator.rs", validator);
    let document = search(&sandbox);
    assert_eq!(document["runs"], 100);
    assert_eq!(document["warnings"], json!([]));
    assert_eq!(document["errors"], json!([]));
}
