//! References, and other solutions that are too slow for some inputs.

use serde_json::{Value, json};

use crate::languages::PYTHON;
use crate::support::{Report, Sandbox, assert_has};

const MARK: &str = "# verdikt: reference\n";
const SUM: &str = "def f(a): return sum(a)\n";
/// Adds up a list, and never ends if the list has more than 6 items.
const SUM_OF_SHORT_LIST: &str = "def f(a):\n    while len(a) > 6: pass\n    return sum(a)\n";
/// Adds up a list, and never ends if a number is above 1000.
const SUM_OF_SMALL_NUMBERS: &str = "def f(a):\n    while max(a) > 1000: pass\n    return sum(a)\n";

/// Returns a workspace with the problem of adding up a list, or `None` if Python is missing.
fn sums() -> Option<Sandbox> {
    if PYTHON.is_missing() {
        return None;
    }
    let sandbox = Sandbox::new();
    let constraints = ["1 <= a.length <= 60", "0 <= a[i] <= 10^9"];
    let keys = json!({"constraints": constraints, "timeLimitMs": 150});
    sandbox.problem(&["a: integer[]"], "long", keys);
    Some(sandbox)
}

fn stress(sandbox: &Sandbox, runs: &str, flags: &[&str]) -> Report {
    sandbox.json(&[&["stress", "p", "--seed", "1", "--runs", runs], flags].concat())
}

fn failing_list(report: &Report) -> &Vec<Value> {
    assert_eq!(report.status, 1, "{report:#?}");
    let list = &report.document["counterexample"]["input"]["a"];
    list.as_array().unwrap()
}

#[test]
fn a_reference_for_short_lists_still_gets_large_numbers() {
    let Some(sandbox) = sums() else { return };
    sandbox
        .solution("brute.py", &format!("{MARK}{SUM_OF_SHORT_LIST}"))
        .solution("other.py", SUM)
        .solution("wraps.py", "def f(a): return sum(a) % 2**32\n");
    let report = stress(&sandbox, "20000", &["--solution", "wraps.py", "--save"]);
    assert_eq!(failing_list(&report).len(), 5);
    let found = &report.document["counterexample"];
    assert_has(
        found["message"].as_str().unwrap(),
        &["wraps.py is wrong, because brute.py is the reference"],
    );
    assert_eq!(found["answers"].get("other.py"), None);
    let saved: Value = serde_json::from_str(&sandbox.read("cases/p/stress-1.json")).unwrap();
    assert_eq!(saved["expected"], found["answers"]["brute.py"]);
}

#[test]
fn a_reference_for_small_numbers_still_gets_long_lists() {
    let Some(sandbox) = sums() else { return };
    sandbox
        .solution("brute.py", SUM_OF_SMALL_NUMBERS)
        .solution("cut.py", "def f(a): return sum(a[:50])\n");
    let report = stress(&sandbox, "20000", &["--reference", "brute.py"]);
    assert_eq!(failing_list(&report).len(), 51);
}

#[test]
fn a_limit_that_a_reference_exceeds_is_no_finding_and_a_crash_is_one() {
    let Some(sandbox) = sums() else { return };
    sandbox.solution("fast.py", SUM);
    let with_reference = |action: &str| {
        let body = format!("def f(a):\n    if len(a) > 6: {action}\n    return sum(a)\n");
        sandbox.solution("brute.py", &format!("{MARK}{body}"));
        sandbox.run(&["stress", "p", "--seed", "1", "--runs", "300"])
    };
    for action in [
        "any(iter(int, 1))",
        "raise MemoryError",
        "raise RecursionError",
    ] {
        with_reference(action).expect(
            0,
            &[
                "nothing found",
                "brute.py was given only what it can finish",
                "up to a.length = ",
            ],
        );
    }
    with_reference("1 / 0").expect(1, &["brute.py gets RE"]);
}

#[test]
fn the_other_solution_still_gets_the_inputs_that_the_reference_cannot_finish() {
    let Some(sandbox) = sums() else { return };
    sandbox
        .solution("brute.py", &format!("{MARK}{SUM_OF_SHORT_LIST}"))
        .solution(
            "s.py",
            "def f(a):\n    assert len(a) < 60\n    return sum(a)\n",
        );
    let report = stress(&sandbox, "2000", &[]);
    assert_eq!(failing_list(&report).len(), 60);
    let answers = report.document["counterexample"]["answers"].as_object();
    assert_eq!(answers.unwrap().keys().collect::<Vec<_>>(), ["s.py"]);
}

#[test]
fn a_reference_that_finishes_nothing_does_not_look_like_a_clean_result() {
    let Some(sandbox) = sums() else { return };
    sandbox
        .solution(
            "brute.py",
            &format!("{MARK}def f(a): raise RecursionError\n"),
        )
        .solution("fast.py", SUM);
    sandbox.run(&["stress", "p", "--runs", "50"]).expect(
        0,
        &[
            "the answers were not checked",
            "even on the smallest inputs",
        ],
    );
}

#[test]
fn two_references_are_compared_and_the_option_replaces_the_marks() {
    let Some(sandbox) = sums() else { return };
    sandbox
        .solution("a.py", &format!("{MARK}def f(a): return max(a)\n"))
        .solution("b.py", &format!("{MARK}{SUM}"));
    let message =
        |flags| stress(&sandbox, "500", flags).document["counterexample"]["message"].clone();
    assert_eq!(message(&[]), "a.py and b.py disagree");
    assert_eq!(
        message(&["--reference", "b.py"]),
        "b.py and a.py disagree: a.py is wrong, because b.py is the reference"
    );
}

#[test]
fn a_slow_solution_without_a_mark_hides_no_wrong_answer() {
    let Some(sandbox) = sums() else { return };
    sandbox
        .solution("brute.py", SUM_OF_SMALL_NUMBERS)
        .solution("cut.py", "def f(a): return sum(a[:59])\n");
    let report = stress(&sandbox, "20000", &[]);
    assert_eq!(failing_list(&report).len(), 60);
    let exceeded = &report.document["exceededLimits"][0];
    assert_eq!(exceeded["message"], "brute.py gets TLE", "{report:#?}");
}

#[test]
fn a_solution_that_fails_a_stored_case_is_named_first_and_is_not_trusted() {
    let Some(sandbox) = sums() else { return };
    let wrong_for_the_case = "def f(a): return 0 if a == [123, 456, 789] * 3 else sum(a)\n";
    sandbox
        .cases(&[(json!([([123, 456, 789].repeat(3))]), json!(4104))])
        .solution("a.py", wrong_for_the_case)
        .solution("b.py", SUM)
        .solution("meant.py", "# verdikt: expect WA\ndef f(a): return -1\n");
    let run = sandbox.run(&["stress", "p", "--seed", "1", "--runs", "5"]);
    run.expect(1, &["nothing found", "verdikt test p::a.py::"]);
    let first_line = run.stdout.lines().next().unwrap();
    assert_eq!(
        first_line,
        "a.py already fails a stored case: it gets WA on `c/1`"
    );

    sandbox.solution("a.py", &format!("{MARK}def f(a): return max(a)\n"));
    let document = stress(&sandbox, "500", &["--solution", "b.py"]).document;
    assert_eq!(
        document["counterexample"]["message"],
        "b.py and a.py disagree"
    );
    let document = stress(&sandbox, "5", &["--solution", "meant.py"]).document;
    assert_eq!(
        document["storedFailures"],
        json!([{"solution": "a.py", "case": "c/1", "verdict": "WA"}])
    );
}

#[test]
fn a_solution_that_finishes_nothing_ends_a_search_that_has_no_deadline() {
    let Some(sandbox) = sums() else { return };
    sandbox.solution("s.py", "def f(a):\n    while True: pass\n");
    let report = stress(&sandbox, "1000000", &["--shrink-time", "1ms"]);
    assert_eq!(failing_list(&report).len(), 1);
}
