//! `verdikt check`, which says whether a solution is ready to submit.
//!
//! A check ends early when every input has been tried, or when every solution has failed. Most of
//! these tests are built to end in one of those ways, so their results do not depend on speed.

use serde_json::{Value, json};

use crate::languages::{CPP, PYTHON};
use crate::support::{DOUBLE, Report, Sandbox, WRONG_FOR_TWO, assert_has};

const ADD: &str = "(n: i32) -> i32 { n + n }";
const REFERENCE: &str = "(n: i32) -> i32 { n + n }\n// verdikt: reference";
const WRONG_FOR_17: &str = "(n: i32) -> i32 { if n == 17 { 0 } else { n * 2 } }";
const HANGS_FOR_17: &str = "(n: i32) -> i32 { while n == 17 { std::hint::black_box(()); } n * 2 }";
const PANICS_FOR_17: &str = "(n: i32) -> i32 { assert!(n != 17); n * 2 }";

/// The doubling problem, with 30 valid inputs and any further keys.
fn doubling(mut keys: Value) -> Sandbox {
    let sandbox = Sandbox::doubling();
    if keys["constraints"].is_null() {
        keys["constraints"] = json!(["1 <= n <= 30"]);
    }
    sandbox.problem(&["n: integer"], "integer", keys);
    sandbox
}

fn check(sandbox: &Sandbox, arguments: &[&str]) -> Report {
    sandbox.json(&[&["check", "--seed", "1"], arguments].concat())
}

#[track_caller]
fn row<'r>(report: &'r Report, solution: &str) -> &'r Value {
    let rows = report.document["checks"].as_array().unwrap();
    let row = rows.iter().find(|row| row["solution"] == solution);
    row.unwrap_or_else(|| panic!("no {solution} in {:#}", report.document))
}

/// Checks the exit status, and each row as its solution, status, kind of finding and kinds of gap.
#[track_caller]
fn assert_rows(report: &Report, status: i32, expected: &[&str]) {
    let mut rows = Vec::new();
    for row in report.document["checks"].as_array().unwrap() {
        let mut words = vec![&row["solution"], &row["status"], &row["finding"]["kind"]];
        words.extend(
            row["gaps"]
                .as_array()
                .unwrap()
                .iter()
                .map(|gap| &gap["kind"]),
        );
        let words: Vec<&str> = words.iter().filter_map(|word| word.as_str()).collect();
        rows.push(words.join(" "));
    }
    assert_eq!(rows, expected, "{:#}", report.document);
    assert_eq!(report.status, status, "{:#}", report.document);
}

/// Checks that `a.rs` is inconclusive, and returns its first gap of this kind. This is for a check
/// that runs out of time, because its other gaps depend on the machine's speed.
#[track_caller]
fn gap_message<'r>(report: &'r Report, kind: &str) -> &'r str {
    assert_eq!(report.status, 3, "{:#}", report.document);
    let gaps = row(report, "a.rs")["gaps"].as_array().unwrap();
    let gap = gaps.iter().find(|gap| gap["kind"] == kind).expect(kind);
    gap["message"].as_str().unwrap()
}

#[test]
fn a_solution_passes_with_its_evidence() {
    let sandbox = doubling(json!({}));
    sandbox.rust("a.rs", DOUBLE).rust("brute.rs", REFERENCE);
    sandbox.rust(
        "known.rs",
        &format!("{WRONG_FOR_TWO}\n// verdikt: expect WA"),
    );
    let report = check(&sandbox, &[]);
    assert_rows(&report, 0, &["a.rs passed"]);
    let row = row(&report, "a.rs");
    assert_eq!(
        [
            &row["compared"],
            &row["exhaustive"],
            &row["storedCasesPassed"]
        ],
        [&json!(30), &json!(true), &json!(3)]
    );
    sandbox.run(&["check", "--seed", "1"]).expect(
        0,
        &[
            "passed        p::a.rs  every valid input compared, 30 in all; slowest run ",
            "1 passed, 0 inconclusive, 0 failed; seed 1\n",
        ],
    );
}

#[test]
fn each_failure_has_its_kind_and_stops_no_other_solution() {
    let sandbox = doubling(json!({"timeLimitMs": 300}));
    sandbox
        .rust("a.rs", DOUBLE)
        .rust("broken.rs", "(n: i32) -> i32 { n * }")
        .rust("brute.rs", REFERENCE)
        .rust("crash.rs", PANICS_FOR_17)
        .rust("hang.rs", HANGS_FOR_17)
        .rust("stored.rs", WRONG_FOR_TWO)
        .rust("wrong.rs", WRONG_FOR_17);
    let report = check(&sandbox, &[]);
    assert_rows(
        &report,
        1,
        &[
            "a.rs passed",
            "broken.rs failed compile",
            "crash.rs failed crash",
            "hang.rs failed slow",
            "stored.rs failed wrong",
            "wrong.rs failed wrong",
        ],
    );
    for solution in ["crash.rs", "hang.rs", "wrong.rs"] {
        assert_eq!(row(&report, solution)["finding"]["input"], json!({"n": 17}));
    }
    let answers = &row(&report, "wrong.rs")["finding"]["answers"];
    assert_eq!([&answers["brute.rs"], &answers["wrong.rs"]], [34, 0]);
    let stored = &row(&report, "stored.rs")["finding"];
    assert_eq!(
        [&stored["case"], &stored["input"]],
        [&json!("c/2"), &json!({"n": 2})]
    );
}

#[test]
fn without_a_reference_a_disagreement_lets_no_solution_pass() {
    let sandbox = doubling(json!({}));
    sandbox.rust("a.rs", DOUBLE).rust("b.rs", WRONG_FOR_17);
    let both = ["a.rs failed disagree", "b.rs failed disagree"];
    assert_rows(&check(&sandbox, &[]), 1, &both);
    assert_rows(
        &check(&sandbox, &["--reference", "a.rs"]),
        1,
        &["b.rs failed wrong"],
    );

    sandbox.rust("c.rs", ADD);
    assert_rows(
        &check(&sandbox, &[]),
        1,
        &[
            "a.rs inconclusive no-reference",
            "b.rs failed disagree",
            "c.rs inconclusive no-reference",
        ],
    );
}

#[test]
fn agreeing_with_a_solution_that_then_fails_is_no_evidence() {
    let sandbox = doubling(json!({}));
    sandbox.rust("a.rs", DOUBLE).rust("b.rs", PANICS_FOR_17);
    let report = check(&sandbox, &["solutions/p/a.rs"]);
    assert_rows(&report, 3, &["a.rs inconclusive no-reference"]);
    let warning = &report.document["warnings"][0];
    assert_eq!(warning["path"], "solutions/p/b.rs");
    assert_has(
        warning["message"].as_str().unwrap(),
        &["crashes on a generated input"],
    );
}

#[test]
fn a_solution_that_is_too_slow_still_checks_the_others() {
    let sandbox = doubling(json!({"timeLimitMs": 300}));
    let hangs_from_25 = "(n: i32) -> i32 { while n >= 25 { std::hint::black_box(()); } n * 2 }";
    sandbox
        .rust("a.rs", WRONG_FOR_17)
        .rust("slow.rs", hangs_from_25);
    let report = check(&sandbox, &["a.rs"]);
    assert_rows(&report, 1, &["a.rs failed disagree"]);
    assert_eq!(row(&report, "a.rs")["finding"]["input"], json!({"n": 17}));
}

#[test]
fn a_stack_overflow_hides_no_wrong_answer_on_the_same_input() {
    if PYTHON.is_missing() {
        return;
    }
    let keys = json!({"format": ["n"], "constraints": ["1 <= n <= 30"]});
    let sandbox = Sandbox::stdio(keys, &[("1\n", "2\n")]);
    let deep = "def f(n):\n    return f(n) if n > 20 else 2 * n\nprint(f(int(input())))";
    sandbox
        .solution("brute.py", "# verdikt: reference\nprint(2 * int(input()))")
        .solution("deep.py", deep)
        .solution(
            "wrong.py",
            "n = int(input())\nprint(0 if n > 20 else 2 * n)",
        );
    let rows = ["deep.py failed crash", "wrong.py failed wrong"];
    assert_rows(&check(&sandbox, &[]), 1, &rows);
    assert_rows(&check(&sandbox, &["wrong.py"]), 1, &rows[1..]);
}

#[test]
fn a_marked_reference_is_not_checked_when_another_is_named() {
    let sandbox = doubling(json!({"timeLimitMs": 300}));
    sandbox.rust("a.rs", DOUBLE).rust("b.rs", ADD);
    sandbox.rust(
        "brute.rs",
        &format!("{HANGS_FOR_17}\n// verdikt: reference"),
    );
    assert_rows(
        &check(&sandbox, &["--reference", "b.rs"]),
        0,
        &["a.rs passed"],
    );
}

#[test]
fn one_input_that_is_repeated_is_not_enough_to_pass() {
    let sandbox = doubling(json!({"constraints": []}));
    sandbox.write(
        "cases/p/generator.rs",
        "pub fn generate(_: u64, _: usize) -> i32 { 5 }",
    );
    sandbox.rust("a.rs", DOUBLE).rust("brute.rs", REFERENCE);
    sandbox
        .run(&["check", "--time", "1"])
        .expect(3, &["check that the generator uses its seed"]);
}

#[test]
fn each_gap_says_how_to_close_it() {
    let rule = "n is a lucky number";
    for (keys, gap, advice) in [
        (json!({}), "no-reference", "`verdikt scaffold p reference`"),
        (
            json!({"severalAnswers": true}),
            "no-checker",
            "`verdikt scaffold p checker`",
        ),
        (json!({"unread": [rule]}), "unread", rule),
        (
            json!({"constraints": []}),
            "no-constraints",
            "`verdikt add p`",
        ),
        (
            json!({"constraints": ["n >= 1"]}),
            "no-constraints",
            "the range of `n`",
        ),
    ] {
        let sandbox = doubling(keys);
        let report = check(sandbox.rust("a.rs", DOUBLE), &["--time", "0.3"]);
        assert_has(gap_message(&report, gap), &[advice]);
    }
}

#[test]
fn a_program_without_a_format_runs_only_on_its_cases() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({}), &[("1\n", "1\n")]);
    sandbox
        .solution("a.py", "print(input())")
        .solution("b.py", "print(2)");
    let rows = [
        "a.py inconclusive no-constraints no-reference",
        "b.py failed wrong",
    ];
    assert_rows(&check(&sandbox, &[]), 1, &rows);
}

#[test]
fn a_size_that_was_not_reached_is_a_gap() {
    let sandbox = Sandbox::new();
    let constraints = json!({"constraints": ["1 <= a.length <= 50", "0 <= a[i] <= 1"]});
    sandbox
        .problem(&["a: integer[]"], "integer", constraints)
        .write(
            "cases/p/generator.rs",
            "pub fn generate(_: u64, _: usize) -> Vec<i32> { vec![1; 2] }",
        )
        .write(
            "cases/p/validator.rs",
            "pub fn validate(a: &[i32]) -> bool { a.len() <= 2 }",
        )
        .rust("a.rs", "(a: Vec<i32>) -> i32 { a[0] }");
    let report = check(&sandbox, &["--time", "2"]);
    assert_eq!(row(&report, "a.rs")["reached"], json!({"a.length": 2}));
    assert_has(
        gap_message(&report, "size-not-reached"),
        &["a.length reached 2 of 50"],
    );
}

#[test]
fn a_few_comparisons_are_not_enough_to_pass() {
    let sandbox = doubling(json!({"constraints": ["1 <= n <= 10^6"]}));
    let sleeps =
        "(n: i32) -> i32 { std::thread::sleep(std::time::Duration::from_millis(40)); n * 2 }";
    sandbox.rust("a.rs", DOUBLE);
    sandbox.rust("brute.rs", &format!("{sleeps}\n// verdikt: reference"));
    let report = check(&sandbox, &["--time", "0.5"]);
    assert_has(
        gap_message(&report, "too-few-inputs"),
        &["compared on too few different inputs"],
    );
}

#[test]
fn a_finding_on_a_doubtful_input_is_inconclusive_and_is_not_saved() {
    let sandbox = doubling(json!({"unread": ["n is not 17"]}));
    sandbox
        .rust("a.rs", WRONG_FOR_17)
        .rust("brute.rs", REFERENCE);
    assert_rows(
        &check(&sandbox, &["--save"]),
        3,
        &["a.rs inconclusive wrong unread"],
    );
    assert!(!sandbox.path("cases/p/check-1.json").exists());

    let sandbox = doubling(json!({}));
    sandbox.rust("a.rs", PANICS_FOR_17);
    sandbox.rust(
        "brute.rs",
        &format!("{PANICS_FOR_17}\n// verdikt: reference"),
    );
    assert_rows(
        &check(&sandbox, &[]),
        3,
        &["a.rs inconclusive crash no-reference"],
    );
}

#[test]
fn another_right_answer_to_a_stored_case_is_no_failure() {
    let sandbox = doubling(json!({"severalAnswers": true}));
    sandbox.rust("a.rs", WRONG_FOR_TWO).rust("b.rs", DOUBLE);
    assert_rows(
        &check(&sandbox, &["a.rs"]),
        3,
        &["a.rs inconclusive no-checker"],
    );
}

#[test]
fn a_saved_input_fails_the_tests_from_then_on() {
    let sandbox = doubling(json!({}));
    sandbox
        .rust("a.rs", WRONG_FOR_17)
        .rust("brute.rs", REFERENCE);
    sandbox
        .run(&["check", "--save"])
        .expect(1, &["cases/p/check-1.json, expecting 34"]);
    sandbox.judge().expect("a.rs", "AC AC AC WA");
}

#[test]
fn a_case_that_passes_only_after_other_cases_fails() {
    let sandbox = doubling(json!({}));
    let counts_calls = "(_: i32) -> i32 {
        static CALLS: std::sync::atomic::AtomicI32 = std::sync::atomic::AtomicI32::new(1);
        2 * CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
    }";
    sandbox
        .rust("a.rs", counts_calls)
        .judge()
        .expect("a.rs", "AC AC AC");
    sandbox
        .run(&["check"])
        .expect(1, &["but fails in a new process"]);
}

#[test]
fn a_write_past_the_end_of_a_vector_is_found_without_any_option() {
    if CPP.is_missing() {
        return;
    }
    // Only `n = 0` writes past the end, and no stored case has that input.
    let sandbox = doubling(json!({"constraints": ["0 <= n <= 30"]}));
    let solution = "int f(int n) { vector<int> dp(n + 1); dp[1] = 2; return 2 * n + dp[0]; }";
    let report = check(
        sandbox
            .solution("a.cpp", solution)
            .rust("brute.rs", REFERENCE),
        &[],
    );
    assert_rows(&report, 1, &["a.cpp failed crash"]);
    let finding = &row(&report, "a.cpp")["finding"];
    assert_eq!(finding["input"], json!({"n": 0}));
    assert_has(
        finding["message"].as_str().unwrap(),
        &["a.cpp:1", "run-time checks"],
    );
}

#[test]
fn an_error_lets_no_solution_of_its_problem_pass_and_spares_the_other_problems() {
    let sandbox = doubling(json!({}));
    sandbox.rust("a.rs", DOUBLE).rust("brute.rs", REFERENCE);
    sandbox
        .write("cases/q/problem.json", sandbox.read("cases/p/problem.json"))
        .write("cases/q/broken.json", "{")
        .write("solutions/q/q.rs", sandbox.read("solutions/p/a.rs"))
        .write("solutions/q/brute.rs", sandbox.read("solutions/p/brute.rs"));
    let rows = ["a.rs passed", "q.rs inconclusive not-run"];
    assert_rows(&check(&sandbox, &[]), 2, &rows);
    assert_rows(&check(&sandbox, &["@p"]), 0, &rows[..1]);
    check(&sandbox, &["--reference", "brute.rs"]).expect_error(&["is for one problem"]);
}

#[test]
fn a_run_that_checks_nothing_is_an_error() {
    let sandbox = doubling(json!({}));
    sandbox.rust("brute.rs", REFERENCE);
    check(&sandbox, &[]).expect_error(&["there is no solution to check"]);
    check(&sandbox, &["p", "typo"]).expect_error(&["no problem or solution matches `typo`"]);
    check(&Sandbox::new(), &[]).expect_error(&["there are no problems"]);
}
