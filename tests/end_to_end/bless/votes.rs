//! Which solutions have a vote on a stored answer. The rule is the same under `bless`, `gen` and `stress --save`.

use serde_json::{Value, json};

use super::{RIGHT, awaiting};
use crate::support::{Sandbox, WRONG_FOR_TWO, assert_has};

const HANG: &str = "loop { std::thread::park() }";
/// It fails the stored case `c/2`, and gives a wrong answer to every new input.
const WRONG: &str = "(n: i32) -> i32 { if n == 1 || n == 3 { n * 2 } else { -1 } }";

fn stored_answer(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str::<Value>(&sandbox.read(path)).unwrap()["expected"].clone()
}

#[track_caller]
fn assert_nothing_stored(sandbox: &Sandbox) {
    assert!(!sandbox.read("cases/p/new.jsonl").contains("expected"));
    assert!(!sandbox.path("cases/p/generated").exists());
    assert!(!sandbox.path("cases/p/stress-1.json").exists());
}

#[test]
fn no_command_stores_the_answer_of_a_solution_that_fails_a_stored_case() {
    let sandbox = awaiting(&[4]);
    sandbox
        .rust("wrong.rs", WRONG)
        .rust("crash.rs", "(n: i32) -> i32 { assert!(n != 3); n * 2 }");
    for command in [
        "bless p",
        "bless p --from wrong.rs",
        "gen p",
        "gen p --from wrong.rs",
        "stress p --save",
        "stress p --save --reference wrong.rs",
    ] {
        let report = sandbox.json(&command.split(' ').collect::<Vec<_>>());
        report.expect_error(&[
            "nothing was stored",
            "wrong.rs is not used for answers, because it gets WA on the stored case `c/2` (cases/p/c.jsonl:2)",
            "expected 4, got -1",
        ]);
        assert_nothing_stored(&sandbox);
    }
    sandbox
        .json(&["bless", "p", "--from", "crash.rs"])
        .expect_error(&["gets RE on the stored case `c/3`"]);
    assert_nothing_stored(&sandbox);
}

#[test]
fn the_other_solutions_answer_without_a_wrong_one() {
    let sandbox = awaiting(&[4]);
    sandbox.rust("a_wrong.rs", WRONG).rust("right.rs", RIGHT);
    for command in [&["bless", "p"][..], &["gen", "p", "--count", "3"]] {
        let report = sandbox.json(command);
        assert_eq!(
            (report.status, &report.document["solutions"]),
            (0, &json!(["right.rs"]))
        );
        assert_has(
            &report.document["warnings"].to_string(),
            &["a_wrong.rs is not used for answers", "right.rs alone"],
        );
    }
    sandbox.judge().expect("right.rs", "AC AC AC AC AC AC AC");
}

#[test]
fn wrong_solutions_do_not_outvote_a_right_one() {
    let sandbox = Sandbox::doubling();
    sandbox
        .rust("a.rs", WRONG)
        .rust("b.rs", WRONG)
        .rust("right.rs", RIGHT);
    sandbox
        .run(&["stress", "p", "--seed", "1", "--save"])
        .expect(1, &["without `expected`", "a.rs is not used for answers"]);
    assert_eq!(
        stored_answer(&sandbox, "cases/p/stress-1.json"),
        Value::Null
    );
}

#[test]
fn the_way_out_of_a_wrong_stored_case_works() {
    let sandbox = awaiting(&[4]);
    sandbox
        .rust("right.rs", RIGHT)
        .write("cases/p/typo.json", r#"{"input": [5], "expected": 11}"#);
    let way_out = "If the stored answer is wrong instead, correct that answer, or delete it and run `verdikt bless p`";
    sandbox
        .json(&["bless", "p"])
        .expect_error(&["cases/p/typo.json:1", way_out]);
    sandbox
        .write("cases/p/typo.json", r#"{"input": [5]}"#)
        .run(&["bless", "p"])
        .expect(0, &["blessed 2"]);
    assert_eq!(stored_answer(&sandbox, "cases/p/typo.json"), json!(10));
}

#[test]
fn a_failure_on_an_invalid_case_is_blamed_on_the_case() {
    let sandbox = awaiting(&[4]);
    sandbox.rust("s.rs", WRONG_FOR_TWO).write(
        "cases/p/validator.rs",
        "pub fn validate(n: i32) -> bool { n != 2 }",
    );
    sandbox
        .json(&["bless", "p"])
        .expect_error(&["cases/p/c.jsonl:2", "validator refuses"]);
}

#[test]
fn a_slow_solution_keeps_its_vote_unless_a_later_case_shows_it_wrong() {
    let sandbox = awaiting(&[4]);
    sandbox.problem(&["n: integer"], "integer", json!({"timeLimitMs": 500}));
    let cases = [100, 101, 102, 103, 2].map(|n| (json!([n]), json!(2 * n)));
    let brute_force = |answer| format!("(n: i32) -> i32 {{ if n >= 100 {{ {HANG} }} {answer} }}");
    sandbox
        .cases(&cases)
        .rust("brute.rs", &brute_force("n * 3"));
    sandbox
        .json(&["bless", "p"])
        .expect_error(&["gets WA on the stored case `c/5`"]);
    sandbox.rust("brute.rs", &brute_force("n * 2"));
    sandbox.run(&["bless", "p"]).expect(
        0,
        &["new/1  8", "gets TLE on the stored case `c/1`", "4 cases"],
    );
}

#[test]
fn another_right_answer_needs_a_checker_to_keep_its_vote() {
    let sandbox = awaiting(&[4]);
    sandbox.problem(&["n: integer"], "integer", json!({"severalAnswers": true}));
    sandbox.rust("negative.rs", "(n: i32) -> i32 { -2 * n }");
    sandbox
        .json(&["bless", "p"])
        .expect_error(&["negative.rs is not used for answers", "add a checker"]);
    sandbox.write(
        "cases/p/checker.rs",
        "pub fn check(n: i32, _: i32, got: i32) -> bool { got.abs() == 2 * n }",
    );
    sandbox.run(&["bless", "p"]).expect(0, &["new/1  -8"]);
}

#[test]
fn bless_warns_where_another_right_answer_would_fail() {
    let sandbox = awaiting(&[4]);
    sandbox
        .problem(&["n: integer"], "integer", json!({"severalAnswers": true}))
        .rust("right.rs", RIGHT);
    sandbox
        .run(&["bless", "p"])
        .expect(0, &["a correct solution may fail the new cases"]);
}

#[test]
fn an_answer_that_has_wrapped_is_not_stored_where_overflow_only_warns() {
    let sandbox = awaiting(&[2_000_000_000]);
    let declare = |checks| {
        sandbox.problem(
            &["n: integer"],
            "integer",
            json!({"overflowChecks": checks}),
        )
    };
    declare(json!("warn"))
        .rust("a.rs", RIGHT)
        .rust("b.rs", "(n: i32) -> i32 { n + n }");
    sandbox
        .run(&["bless", "p"])
        .expect(1, &["attempt to multiply with overflow", "wrapping_add"]);
    assert_nothing_stored(&sandbox);
    declare(json!(false))
        .run(&["bless", "p"])
        .expect(0, &["blessed 1 case"]);
}

#[test]
fn a_solution_that_wraps_to_the_stored_answers_keeps_its_vote() {
    let sandbox = awaiting(&[4]);
    sandbox.problem(
        &["n: integer"],
        "integer",
        json!({"overflowChecks": "warn"}),
    );
    sandbox
        .cases(&[(json!([2_000_000_000]), json!(2_000_000_000))])
        .rust("s.rs", "(n: i32) -> i32 { n + n - n }");
    sandbox.run(&["bless", "p"]).expect(0, &["new/1  4"]);
}

#[test]
fn a_lone_programs_random_output_is_not_stored() {
    let sandbox = Sandbox::stdio(json!({}), &[]);
    let random = r#"fn main() { println!("{:?}", std::time::SystemTime::now()) }"#;
    sandbox
        .write("cases/p/1.in", "1\n")
        .solution("s.rs", random);
    sandbox
        .run(&["bless", "p"])
        .expect(1, &["in one run, but", "the solution is random"]);
    assert!(!sandbox.path("cases/p/1.out").exists());
}

#[test]
fn a_programs_nan_is_not_stored_where_its_output_is_numbers() {
    let sandbox = Sandbox::stdio(json!({"tolerance": 1e-6}), &[]);
    sandbox
        .write("cases/p/1.in", "1\n")
        .solution("s.rs", r#"fn main() { println!("0.5 -nan") }"#);
    sandbox
        .run(&["bless", "p"])
        .expect(1, &["has NaN in the place of a number"]);
    assert!(!sandbox.path("cases/p/1.out").exists());
}

#[test]
fn stress_does_not_save_an_answer_that_rests_on_earlier_inputs() {
    let sandbox = Sandbox::doubling();
    let tires =
        "(n: i32) -> i32 { static mut CALLS: i32 = 0; unsafe { CALLS += 1; n * 2 + CALLS / 200 } }";
    sandbox.rust("right.rs", RIGHT).rust("tires.rs", tires);
    let report = sandbox.json(&[
        "stress",
        "p",
        "--seed",
        "1",
        "--save",
        "--reference",
        "tires.rs",
    ]);
    let found = &report.document["counterexample"];
    assert_eq!(found["passesAlone"], true);
    assert_eq!(
        stored_answer(&sandbox, "cases/p/stress-1.json"),
        found["answers"]["right.rs"]
    );
}
