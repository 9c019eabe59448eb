//! `verdikt gen`.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::support::{DOUBLE, Report, Sandbox, assert_has};

const SUM: &str = "(a: Vec<i32>) -> i32 { a.iter().sum() }";
const SKIPS_13: &str = "(a: Vec<i32>) -> i32 { a.iter().filter(|&&n| n != 13).sum() }";

fn sums(unread: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    let keys =
        json!({"constraints": ["1 <= a.length <= 1000", "0 <= a[i] <= 10^6"], "unread": unread});
    sandbox
        .problem(&["a: integer[]"], "integer", keys)
        .cases(&[(json!([[1, 2]]), json!(3))])
        .rust("right.rs", SUM);
    sandbox
}

fn generate(sandbox: &Sandbox, flags: &[&str]) -> Report {
    sandbox.json(&[&["gen", "p", "--seed", "1"], flags].concat())
}

fn added(report: &Report, key: &str) -> Vec<Value> {
    report.document["added"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case[key].clone())
        .collect()
}

#[test]
fn twenty_new_cases_run_from_the_smallest_to_the_largest_and_pass() {
    let sandbox = sums(&[]);
    let sizes = added(&generate(&sandbox, &[]), "size");
    assert_eq!(
        (sizes.len(), &sizes[0], &sizes[19]),
        (20, &json!(1), &json!(1000))
    );
    assert!(
        (10..100).contains(&sizes[10].as_u64().unwrap()),
        "{sizes:?}"
    );
    // The same seed again must not store the same inputs again.
    assert_eq!(
        added(&generate(&sandbox, &["--count", "5"]), "case").len(),
        5
    );
    let input = |number| {
        serde_json::from_str::<Value>(
            &sandbox.read(&format!("cases/p/generated/case-{number}.json")),
        )
        .unwrap()["input"]
            .to_string()
    };
    assert_eq!((1..=25).map(input).collect::<HashSet<_>>().len(), 25);
    sandbox.judge().expect("right.rs", &["AC"; 26].join(" "));
}

#[test]
fn an_input_that_catches_a_solution_meant_to_fail_comes_first() {
    let sandbox = sums(&[]);
    sandbox.solution(
        "wrong.rs",
        &format!("// verdikt: expect WA\nimpl Solution {{ pub fn f{SKIPS_13} }}"),
    );
    assert_eq!(sandbox.judge().status, 1);
    assert_eq!(
        added(&generate(&sandbox, &["--count", "1"]), "catches"),
        ["wrong.rs"]
    );
    assert_has(
        &sandbox.read("cases/p/generated/case-1.json"),
        &["[13]", "\"expected\": 13"],
    );
    assert_eq!(sandbox.judge().status, 0);
}

#[test]
fn unread_rules_need_force_or_a_validator() {
    let sandbox = sums(&["The sum is odd."]);
    generate(&sandbox, &[]).expect_error(&["cases/p/problem.json", "--force", "The sum is odd."]);
    assert!(!sandbox.path("cases/p/generated").exists());
    assert_eq!(
        added(&generate(&sandbox, &["--count", "2", "--force"]), "case").len(),
        2
    );
    let sandbox = sums(&["The sum is odd."]);
    sandbox.write(
        "cases/p/validator.rs",
        "pub fn validate(a: &[i32]) -> bool { a.iter().sum::<i32>() % 2 == 1 }",
    );
    assert_eq!(
        (generate(&sandbox, &[]).status, sandbox.judge().status),
        (0, 0)
    );
}

#[test]
fn an_input_without_one_answer_is_shown_and_not_stored() {
    let sandbox = sums(&[]);
    sandbox.rust(
        "short.rs",
        "(a: Vec<i32>) -> i32 { a.iter().sum::<i32>() + i32::from(a.len() == 1000) }",
    );
    let report = generate(&sandbox, &["--count", "3"]);
    assert_eq!(
        (
            report.status,
            added(&report, "case").len(),
            sandbox.judge().status
        ),
        (1, 2, 0)
    );
    assert_eq!(
        report.document["unsettled"][0]["input"]["a"]
            .as_array()
            .unwrap()
            .len(),
        1000
    );
    assert_eq!(
        (
            generate(&sandbox, &["--count", "3", "--from", "right.rs"]).status,
            sandbox.judge().status
        ),
        (0, 1)
    );
}

#[test]
fn a_problem_with_few_inputs_gets_them_all_and_a_warning() {
    let sandbox = Sandbox::doubling();
    sandbox.problem(
        &["n: integer"],
        "integer",
        json!({"constraints": ["1 <= n <= 5"]}),
    );
    let report = generate(sandbox.rust("s.rs", DOUBLE), &[]);
    assert_eq!((report.status, added(&report, "case").len()), (0, 2));
    assert_has(
        &report.document["warnings"].to_string(),
        &["only 2 of the 20"],
    );
}

#[test]
fn new_cases_that_may_break_an_unread_rule_earn_a_warning() {
    let sandbox = sums(&["The sum is odd."]);
    let warning = ["may break these rules", "The sum is odd."];
    assert_has(
        &generate(&sandbox, &["--count", "1", "--force"]).document["warnings"].to_string(),
        &warning,
    );
    sandbox.write(
        "cases/p/validator.rs",
        "pub fn validate(a: &[i32]) -> bool { a[0] != 7 }",
    );
    assert_has(
        &generate(&sandbox, &["--count", "1"]).document["warnings"].to_string(),
        &warning,
    );
}

#[test]
fn a_trusted_solutions_crash_in_the_search_for_a_catching_input_is_shown() {
    let sandbox = sums(&[]);
    sandbox.rust(
        "right.rs",
        "(a: Vec<i32>) -> i32 { assert!(!a.contains(&13)); a.iter().sum() }",
    );
    sandbox.solution(
        "wrong.rs",
        &format!("// verdikt: expect WA\nimpl Solution {{ pub fn f{SUM} }}"),
    );
    let report = generate(&sandbox, &["--count", "1"]);
    assert_eq!(
        (
            report.status,
            &report.document["unsettled"][0]["input"]["a"]
        ),
        (1, &json!([13]))
    );
}

#[test]
fn a_checkers_crash_in_the_search_for_a_catching_input_is_an_error() {
    let sandbox = sums(&[]);
    let checker = "pub fn check(a: &[i32], best: i32, got: i32) -> bool { assert!(!a.contains(&13)); got == best }";
    sandbox.write("cases/p/checker.rs", checker);
    sandbox.solution(
        "wrong.rs",
        &format!("// verdikt: expect WA\nimpl Solution {{ pub fn f{SUM} }}"),
    );
    generate(&sandbox, &["--count", "1"]).expect_error(&["cases/p/checker.rs"]);
}
