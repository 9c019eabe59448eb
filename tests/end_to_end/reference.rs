//! Solutions that are marked `verdikt: reference`.

use serde_json::{Value, json};

use crate::support::{DOUBLE, Sandbox, assert_has};

const MARK: &str = "# verdikt: reference\n";
/// It doubles `n`, but never ends if `n` is over 100.
const SLOW: &str = "def f(n):\n    while n > 100: pass\n    return 2 * n\n";

/// The problem is to double `n`. It has a case for each of these numbers, and a short time limit.
fn doubling(numbers: &[i64]) -> Sandbox {
    let sandbox = Sandbox::new();
    let keys = json!({"timeLimitMs": 300, "memoryLimitMb": 64, "constraints": ["1 <= n <= 10^6"]});
    let cases: Vec<_> = numbers.iter().map(|n| (json!([n]), json!(2 * n))).collect();
    sandbox
        .problem(&["n: integer"], "integer", keys)
        .cases(&cases);
    sandbox
}

fn add_reference(sandbox: &Sandbox, code: &str) {
    sandbox.solution("ref.py", &format!("{MARK}{code}"));
}

/// Adds cases without answers, as `new/1`, `new/2` and so on.
fn add_inputs(sandbox: &Sandbox, numbers: &[i64]) {
    let cases: Vec<Value> = numbers.iter().map(|n| json!({"input": [n]})).collect();
    sandbox.write("cases/p/new.json", json!(cases).to_string());
}

/// Returns the answers that `bless` reports to have stored.
fn blessed(document: &Value) -> Value {
    let cases = document["blessed"].as_array().unwrap().iter();
    cases.map(|case| case["expected"].clone()).collect()
}

#[test]
fn a_broken_limit_is_a_skip_with_its_reason() {
    let sandbox = doubling(&[101, 1, 102, 2]);
    add_reference(&sandbox, SLOW);
    let report = sandbox.judge();
    report.expect("ref.py", "SKIP AC SKIP AC");
    assert_eq!(report.status, 0);
    assert_has(report.message("ref.py", 0), &["the time limit of 300 ms"]);
    assert_has(
        report.message("ref.py", 2),
        &["ran past 30 ms", "--run-all"],
    );
    let report = sandbox.json(&["test", "--run-all"]);
    assert_has(report.message("ref.py", 2), &["the time limit of 300 ms"]);

    sandbox
        .run(&["test"])
        .expect(0, &["2 SKIP: on c/1", "2 passed, 0 failed, 2 skipped"]);
    sandbox
        .run(&["libtest"])
        .expect(0, &["2 passed; 0 failed; 2 ignored"]);
    sandbox.run(&["list"]).expect(0, &["ref.py (reference)"]);
    sandbox
        .run(&["run", "solutions/p/ref.py", "--case", "c/1"])
        .expect(1, &["TLE"]);
}

#[test]
fn after_many_timeouts_only_smaller_cases_are_run() {
    let sandbox = doubling(&[101, 102, 103, 104, 105, 106, 107, 7]);
    let function = "(n: i32) -> i32 { if n > 100 { loop {} } 0 }\n// verdikt: reference";
    let report = sandbox.rust("ref.rs", function).judge();
    report.expect("ref.rs", &("SKIP ".repeat(7) + "WA"));
    assert_has(report.message("ref.rs", 5), &["ran past 30 ms"]);
    assert_has(report.message("ref.rs", 6), &["was not run"]);
}

#[test]
fn memory_and_stack_are_limits_but_a_bug_still_fails() {
    let cases = ["1", "2", "3", "4", "5"].map(|input| (input, "ok"));
    let sandbox = Sandbox::stdio(json!({"memoryLimitMb": 64}), &cases);
    let program = "def deep(): deep()\nn = int(input())\n\
        if n == 1: deep()\nif n == 2: b'x' * (n << 26)\nprint('ok' if n == 3 else 1 // (n - 4))";
    add_reference(&sandbox, program);
    let report = sandbox.judge();
    report.expect("ref.py", "SKIP SKIP AC RE WA");
    assert_eq!(report.status, 1);
    assert_has(report.message("ref.py", 0), &["recursed too deep"]);
    assert_has(report.message("ref.py", 1), &["memory limit of 64 MB"]);
}

#[test]
fn a_reference_that_finishes_nothing_gets_a_warning() {
    let sandbox = doubling(&[101]);
    add_reference(&sandbox, SLOW);
    sandbox
        .run(&["test"])
        .expect(0, &["this reference finished no case"]);
}

#[test]
fn a_reference_cannot_be_meant_to_fail() {
    let sandbox = doubling(&[1]);
    sandbox.rust("good.rs", DOUBLE);
    for (comments, error) in [
        (
            "# verdikt: expect TLE\n# verdikt: reference",
            "ref.py:2: this solution has both",
        ),
        (
            "# Verdikt: Reference, slow\n# verdikt: expect WA",
            "ref.py:2: this solution has both",
        ),
        ("# verdikt: refrence", "or `verdikt: reference`"),
    ] {
        sandbox.solution("ref.py", &format!("{comments}\n{SLOW}"));
        sandbox.judge().expect_error(&[error]);
    }
}

#[test]
fn bless_takes_its_answer_and_reports_who_differs() {
    let sandbox = doubling(&[1]);
    add_reference(&sandbox, SLOW);
    sandbox
        .rust("good.rs", DOUBLE)
        .solution("bad.py", "def f(n): return 2 * n + (n > 5)");
    add_inputs(&sandbox, &[500, 3, 7]);
    let report = sandbox.json(&["bless", "p"]);
    // bad.py is wrong for 7, so it has no vote on 500, where the reference does not finish.
    assert_eq!(
        (report.status, blessed(&report.document)),
        (1, json!([1000, 6, 14]))
    );
    assert_eq!(
        report.document["failed"],
        json!([{"case": "new/3", "wrong": ["bad.py"], "failures": {},
                "answers": {"bad.py": 15, "good.rs": 14, "ref.py": 14}}])
    );
    assert_has(
        &report.document["warnings"].to_string(),
        &["good.rs alone", "1 input"],
    );
}

#[test]
fn bless_stores_nothing_that_the_reference_does_not_settle() {
    let sandbox = doubling(&[1]);
    add_reference(&sandbox, &SLOW.replace("2 * n", "2 * n + 0 // (n - 7)"));
    sandbox
        .rust("good.rs", DOUBLE)
        .solution("bad.py", "def f(n): return 2 * n + (n > 100)");
    // The reference crashes on 7. On 500 it does not finish, and the others disagree.
    add_inputs(&sandbox, &[7, 500]);
    sandbox.run(&["bless", "p"]).expect(
        1,
        &["blessed 0 cases", "ZeroDivisionError", "bad.py  1001\n"],
    );
    let report = sandbox.json(&["bless", "p", "--from", "bad.py"]);
    assert_eq!(
        (report.status, blessed(&report.document)),
        (0, json!([14, 1001]))
    );
}

#[test]
fn a_different_answer_is_not_called_wrong_if_several_are_right() {
    let sandbox = doubling(&[1]);
    sandbox.problem(&["n: integer"], "integer", json!({"severalAnswers": true}));
    add_reference(&sandbox, SLOW);
    sandbox.solution("other.py", "def f(n): return 2 * n + (n > 5)");
    add_inputs(&sandbox, &[7]);
    let report = sandbox.json(&["bless", "p"]);
    assert_eq!(report.document["failed"], json!([]));
    assert_eq!(report.document["unsettled"][0]["case"], "new/1");
}

#[test]
fn a_reference_that_gets_a_stored_case_wrong_has_no_vote() {
    let sandbox = doubling(&[1]);
    add_reference(&sandbox, "def f(n): return 0");
    sandbox.rust("good.rs", DOUBLE);
    add_inputs(&sandbox, &[7]);
    sandbox
        .run(&["bless", "p"])
        .expect(0, &["ref.py is not used for answers", "new/1  14"]);
}

/// Returns the number in each case that `gen` added.
fn generated_numbers(sandbox: &Sandbox, document: &Value) -> Vec<i64> {
    let mut numbers = Vec::new();
    for added in document["added"].as_array().unwrap() {
        let case: Value =
            serde_json::from_str(&sandbox.read(added["path"].as_str().unwrap())).unwrap();
        let number = case["input"]["n"].as_i64().unwrap();
        assert_eq!(case["expected"], 2 * number);
        numbers.push(number);
    }
    numbers
}

#[test]
fn gen_keeps_to_what_a_lone_reference_can_finish() {
    let sandbox = doubling(&[1]);
    add_reference(&sandbox, SLOW);
    let report = sandbox.json(&["gen", "p", "--count", "8", "--seed", "1"]);
    let numbers = generated_numbers(&sandbox, &report.document);
    assert_eq!(
        (report.status, numbers.len()),
        (0, 8),
        "{:#}",
        report.document
    );
    assert!(numbers.iter().all(|&number| number <= 100), "{numbers:?}");
    let warnings = report.document["warnings"].to_string();
    assert_has(
        &warnings,
        &[
            "smaller than the problem allows",
            "verdikt scaffold p solution",
        ],
    );
}

#[test]
fn gen_takes_the_large_answers_from_the_other_solutions() {
    let sandbox = doubling(&[1]);
    add_reference(&sandbox, SLOW);
    sandbox.rust("good.rs", DOUBLE);
    // It is wrong on every new input. Once the reference has shown that, it has no vote.
    sandbox.solution("bad.py", "def f(n): return 2");
    let report = sandbox.json(&["gen", "p", "--count", "8", "--seed", "1"]);
    let numbers = generated_numbers(&sandbox, &report.document);
    assert_eq!(
        (report.status, numbers.len()),
        (1, 8),
        "{:#}",
        report.document
    );
    assert!(numbers.contains(&1_000_000), "{numbers:?}");
    assert_eq!(report.document["failed"][0]["wrong"], json!(["bad.py"]));
}

#[test]
fn growth_does_not_fail_for_a_reference_that_exceeds_a_limit() {
    for too_large in ["while True: pass", "raise MemoryError"] {
        let sandbox = Sandbox::new();
        let keys = json!({"timeLimitMs": 100, "constraints": ["1 <= a.length <= 200"]});
        sandbox.problem(&["a: integer[]"], "integer", keys);
        let code = format!("def f(a):\n    if len(a) < 50: return 0\n    {too_large}");
        add_reference(&sandbox, &code);
        sandbox
            .run(&["bench", "p", "--growth", "--time", "0.3"])
            .expect(0, &["ref.py"]);
    }
}

#[test]
fn bench_ranks_the_others_on_every_case() {
    let sandbox = doubling(&[1, 101]);
    add_reference(&sandbox, SLOW);
    sandbox.rust("good.rs", DOUBLE);
    sandbox
        .run(&["bench", "p", "--time", "0.1", "--per-case"])
        .expect(0, &["c/2 ", "1 SKIP: on c/2"]);
    let report = sandbox.json(&["bench", "p", "--time", "0.1", "--case", "c/1"]);
    assert_eq!(report.document["problems"][0]["solutions"][1]["rank"], 2);
}
