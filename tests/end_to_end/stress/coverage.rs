//! What a search says about the inputs that it has tried, and about those that it has not.

use serde_json::json;

use crate::languages::PYTHON;
use crate::support::{DOUBLE, Sandbox, WRONG_FOR_TWO};

fn numbers_up_to_30() -> Sandbox {
    let sandbox = Sandbox::new();
    let keys = json!({"constraints": ["1 <= n <= 30"], "timeLimitMs": 400});
    sandbox.problem(&["n: integer"], "integer", keys);
    sandbox
}

#[test]
fn a_search_is_exhaustive_only_if_every_input_was_compared() {
    let sandbox = numbers_up_to_30();
    let is_exhaustive =
        |runs| sandbox.json(&["stress", "p", "--runs", runs]).document["exhaustive"].clone();
    sandbox.rust("a.rs", DOUBLE);
    assert_eq!(is_exhaustive("1000"), false);
    sandbox.rust("b.rs", DOUBLE);
    assert_eq!(is_exhaustive("1000"), true);
    assert_eq!(is_exhaustive("29"), false);
    sandbox
        .run(&["stress", "p"])
        .expect(0, &["all 30 valid inputs were tried", "30 inputs in"]);
}

#[test]
fn a_reference_catches_up_on_a_small_space_as_far_as_the_real_limit_allows() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = numbers_up_to_30();
    let brute = "# verdikt: reference
import time
def f(n):
    if n >= 27: time.sleep(0.2)
    while n >= 29: pass
    return 2 * n
";
    sandbox.solution("brute.py", brute).rust("s.rs", DOUBLE);
    let document = sandbox.json(&["stress", "p", "--runs", "1000"]).document;
    assert_eq!(
        (&document["compared"], &document["exhaustive"]),
        (&json!(28), &json!(false)),
        "{document:#}"
    );
}

#[test]
fn a_size_that_was_not_reached_is_named() {
    let sandbox = Sandbox::new();
    let constraints = ["1 <= a.length <= 500", "0 <= a[i] <= 9"];
    sandbox
        .problem(
            &["a: integer[]"],
            "integer",
            json!({"constraints": constraints}),
        )
        .rust("s.rs", "(a: Vec<i32>) -> i32 { 0 }");
    let stress = |flags: &[&str]| sandbox.run(&[&["stress", "p"], flags].concat());
    stress(&["--runs", "5"]).expect(0, &["`a.length` can be 500, but the search reached only"]);
    assert_eq!(stress(&["--runs", "200"]).stderr, "");
    assert_eq!(stress(&["--runs", "200", "--max-size", "9"]).stderr, "");
}

#[test]
fn a_finding_has_a_caveat_if_a_value_has_no_bound() {
    let sandbox = Sandbox::new();
    sandbox
        .problem(
            &["n: integer"],
            "integer",
            json!({"constraints": ["n >= 0"]}),
        )
        .rust("a.rs", DOUBLE)
        .rust("b.rs", WRONG_FOR_TWO)
        .run(&["stress", "p", "--seed", "1"])
        .expect(1, &["the constraints do not say what `n` can be"]);
}
