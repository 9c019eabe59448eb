//! The `constraints` of a problem, as `test` and `stress` use them.

use serde_json::{Value, json};

use crate::support::{DOUBLE, Report, Sandbox, WRONG_FOR_TWO, assert_has};

const WINDOW: [&str; 2] = ["a: integer[]", "k: integer"];
const KTH: &str = "(a: Vec<i32>, k: i32) -> i32 { a[k as usize - 1] }";

fn window(keys: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .problem(&WINDOW, "integer", keys)
        .cases(&[(json!([[1, 2], 2]), json!(2))])
        .rust("right.rs", KTH);
    sandbox
}

fn stress(sandbox: &Sandbox, flags: &[&str]) -> Report {
    sandbox.json(
        &[
            &["stress", "p", "--seed", "1", "--shrink-time", "10m"],
            flags,
        ]
        .concat(),
    )
}

#[test]
fn a_mistake_names_its_line_in_the_file_and_its_place_in_the_line() {
    let sandbox = window(json!({}));
    let file = sandbox.read("cases/p/problem.json").replacen(
        '{',
        "{\"constraints\": [\n\"k > 0\",\n\"k <= b.length\"],",
        1,
    );
    let run = sandbox.write("cases/p/problem.json", file).run(&["test"]);
    run.expect(
        2,
        &[
            "cases/p/problem.json:3: there is no `b`",
            "k <= b.length\n",
            "     ^",
        ],
    );
}

#[test]
fn a_stored_case_that_breaks_a_line_is_an_error_that_quotes_it() {
    let report = window(json!({"constraints": ["k < a.length"]})).judge();
    report
        .expect_error(&["cases/p/c.jsonl:1: `k` is 2 and `a` has 2 items, which breaks the constraint `k < a.length`"]);
}

#[test]
fn rules_that_only_a_search_shows_to_clash_are_named() {
    let sandbox = Sandbox::new();
    let lines = json!({"constraints": ["1 <= n <= 99", "n % 2 == 0", "n % 4 == 1"]});
    sandbox
        .problem(&["n: integer"], "integer", lines)
        .rust("s.rs", DOUBLE);
    stress(&sandbox, &[]).expect_error(&["no input that meets the constraints", "`n % "]);
}

#[test]
fn a_planted_bug_shrinks_to_its_smallest_length_under_a_relation_and_an_order() {
    let sandbox = window(
        json!({"constraints": ["1 <= k <= a.length <= 10^5", "-10^9 <= a[i] <= 10^9", "sorted(a)"]}),
    );
    assert_eq!(stress(&sandbox, &["--runs", "3000"]).status, 0);
    sandbox.rust(
        "wrong.rs",
        "(a: Vec<i32>, k: i32) -> i32 { a[(k as usize - 1).min(69)] }",
    );
    let found = &stress(&sandbox, &["--runs", "20000"]).document["counterexample"];
    let smallest = (1..=71)
        .map(|position| i32::from(position == 71))
        .collect::<Vec<_>>();
    assert_eq!(
        (&found["input"], &found["caveat"]),
        (&json!({"a": smallest, "k": 71}), &Value::Null)
    );
}

#[test]
fn a_finding_says_which_rules_it_may_break() {
    let sandbox = window(json!({}));
    sandbox
        .run(&["stress", "p"])
        .expect(1, &["this problem has no constraints", "verdikt add p"]);
    let unread = ["k is a position in a"];
    sandbox.problem(
        &WINDOW,
        "integer",
        json!({"constraints": ["k >= 1"], "unread": unread}),
    );
    sandbox
        .run(&["stress", "p"])
        .expect(1, &["may break a rule of the statement", unread[0]]);
    let document = stress(&sandbox, &[]).document;
    assert_eq!(document["unread"], json!(unread));
    assert_has(
        document["counterexample"]["caveat"].as_str().unwrap(),
        &unread,
    );
}

#[test]
fn with_several_answers_a_difference_is_explained_and_only_a_crash_is_a_finding() {
    let sandbox = Sandbox::doubling();
    sandbox.problem(&["n: integer"], "integer", json!({"severalAnswers": true}));
    sandbox.rust("a.rs", DOUBLE).rust("b.rs", WRONG_FOR_TWO);
    sandbox
        .run(&["test"])
        .expect(1, &["any of several answers", "add a checker"]);
    sandbox
        .run(&["stress", "p", "--runs", "500"])
        .expect(0, &["the problem has no checker"]);
    sandbox.rust("c.rs", "(n: i32) -> i32 { assert!(n != 7); n }");
    assert_eq!(
        stress(&sandbox, &[]).document["counterexample"]["input"]["n"],
        7
    );
}

#[test]
fn unordered_is_not_suggested_where_the_statement_asks_for_an_order() {
    let sandbox = Sandbox::new();
    sandbox
        .cases(&[(json!([0]), json!([1, 2]))])
        .rust("s.rs", "(_: i32) -> Vec<i32> { vec![2, 1] }");
    sandbox
        .problem(&["n: integer"], "integer[]", json!({}))
        .run(&["test"])
        .expect(1, &["unordered"]);
    let run = sandbox
        .problem(&["n: integer"], "integer[]", json!({"orderMatters": true}))
        .run(&["test"]);
    run.expect(1, &["the statement requires a specific order"]);
    assert!(!run.stdout.contains("unordered"), "{}", run.stdout);
}

#[test]
fn a_generator_that_ignores_its_seed_earns_a_warning() {
    let sandbox = Sandbox::doubling();
    let warnings = |body: &str| {
        let generator = format!("pub fn generate(seed: u64, size: usize) -> i32 {{ {body} }}");
        sandbox
            .rust("s.rs", DOUBLE)
            .write("cases/p/generator.rs", generator);
        stress(&sandbox, &["--runs", "500"]).document["warnings"].clone()
    };
    assert_has(
        &warnings("size as i32").to_string(),
        &["generator.rs", "mostly repeat", "uses its seed"],
    );
    assert_eq!(warnings("(seed % 100_000) as i32"), json!([]));
}

/// Wrong only on a board that is one swap from a solved one, which chance would never make.
#[test]
fn stored_cases_are_varied_unless_only_a_generator_knows_what_is_valid() {
    let solved = (0..30).map(|cell| cell * 7 % 30).collect::<Vec<_>>();
    let sandbox = Sandbox::new();
    let declare = |unread: &[&str]| {
        sandbox.problem(
            &["a: integer[]"],
            "boolean",
            json!({"constraints": ["permutation(a, 0, 29)"], "unread": unread}),
        )
    };
    let misplaced = "(0..).zip(a).filter(|(cell, tile)| cell * 7 % 30 != *tile).count()";
    declare(&[]).cases(&[(json!([solved]), json!(true))]);
    sandbox.rust(
        "right.rs",
        &format!("(a: Vec<i32>) -> bool {{ {misplaced} == 0 }}"),
    );
    sandbox.rust(
        "wrong.rs",
        &format!("(a: Vec<i32>) -> bool {{ {misplaced} <= 2 }}"),
    );
    assert_eq!(stress(&sandbox, &["--runs", "2000"]).status, 1);
    sandbox.write(
        "cases/p/generator.rs",
        "pub fn generate(_: u64, _: usize) -> Vec<i32> { (0..30).collect() }",
    );
    assert_eq!(stress(&sandbox, &["--runs", "2000"]).status, 1);
    assert_eq!(
        stress(declare(&["It can be solved."]), &["--runs", "2000"]).status,
        0
    );
}

#[test]
fn a_class_is_filled_and_drained_up_to_its_call_limit() {
    let sandbox = Sandbox::new();
    let method = |name| json!({"name": name, "params": [], "return": {"type": "integer"}});
    let lines = ["calls <= 1000", "before pop: calls(push) > calls(pop)"];
    let problem = json!({"classname": "Pile", "constructor": {"params": []}, "methods": [method("push"), method("pop")], "constraints": lines});
    sandbox.write("cases/p/problem.json", problem.to_string());
    let pile = "struct Pile(u32, u32); impl Pile { fn new() -> Self { Self(0, 0) }
        fn push(&mut self) -> i32 { self.0 += 1; self.1 = self.1.max(self.0); 0 }
        fn pop(&mut self) -> i32 { self.0 -= 1; assert!(self.0 > 0 || self.1 < 150); 0 } }";
    let found =
        &stress(sandbox.solution("s.rs", pile), &["--runs", "20000"]).document["counterexample"];
    assert_eq!(found["sizes"], json!({"calls": 300}));
}

#[test]
fn slowest_starts_at_the_largest_size_that_is_allowed_and_says_so() {
    let sandbox = window(json!({"constraints": ["1 <= k <= a.length <= 10^5"]}));
    let run = sandbox.run(&["stress", "p", "--slowest", "--runs", "1"]);
    run.expect(0, &["a.length = 100000, the most allowed"]);
    sandbox.cases(&[(json!([vec![0; 500], 1]), json!(0))]);
    sandbox.rust(
        "right.rs",
        "(a: Vec<i32>, k: i32) -> i32 { assert!(a.len() <= 40); 0 }",
    );
    let report = stress(
        &sandbox,
        &["--slowest", "--runs", "300", "--max-size", "40"],
    );
    assert_eq!(
        (report.status, &report.document["counterexample"]),
        (0, &Value::Null)
    );
}

#[test]
fn a_crash_among_very_many_quick_calls_is_put_down_to_its_own_input() {
    let sandbox = Sandbox::doubling();
    sandbox.rust(
        "s.rs",
        "(n: i32) -> i32 { if n == 777 { std::process::abort() } n }",
    );
    let found = &stress(&sandbox, &["--runs", "100000"]).document["counterexample"];
    assert_eq!(
        (&found["input"]["n"], &found["passesAlone"]),
        (&json!(777), &json!(false))
    );
}

#[test]
fn the_bundled_problems_refuse_a_dead_target_and_a_repeated_tile() {
    let lock = include_str!("../../cases/open-the-lock/problem.json");
    let puzzle = include_str!("../../cases/sliding-puzzle/problem.json");
    for (problem, input, broken) in [
        (
            lock,
            json!([["0001", "0002"], "0002"]),
            "`target not in deadends`",
        ),
        (
            puzzle,
            json!([[[1, 2, 3], [3, 4, 0]]]),
            "`board` holds 3 twice",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("cases/p/problem.json", problem)
            .cases(&[(input, json!(0))])
            .json(&["list"])
            .expect_error(&[broken]);
    }
}

#[test]
fn an_input_that_no_solution_answers_is_passed_over_only_while_a_rule_is_unread() {
    let sandbox = Sandbox::new();
    let declare = |unread: &[&str]| {
        sandbox.problem(
            &["n: integer"],
            "double",
            json!({"constraints": ["0 <= n <= 10^6"], "unread": unread}),
        )
    };
    let inverse = |zero: &str| {
        format!(
            "(n: i32) -> f64 {{ if {zero} {{ f64::INFINITY }} else {{ 1.0 / f64::from(n.max(1)) }} }}"
        )
    };
    sandbox
        .rust("a.rs", &inverse("n == 0"))
        .rust("b.rs", &inverse("n < 1"));
    assert_eq!(stress(declare(&[]), &["--runs", "500"]).status, 1);
    let report = stress(declare(&["It has an inverse."]), &["--runs", "500"]);
    assert_eq!(report.status, 0);
    assert_has(
        &report.document["warnings"].to_string(),
        &[
            "skipped",
            "the first was 0, for which a solution returned inf",
        ],
    );
    assert_eq!(
        stress(sandbox.rust("a.rs", &inverse("true")), &["--runs", "500"]).status,
        1
    );
}
