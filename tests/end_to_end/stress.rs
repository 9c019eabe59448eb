//! `verdikt stress`, on planted bugs and on the bundled problems.

use serde_json::{Value, json};

use crate::support::{DOUBLE, Report, Run, Sandbox, WRONG_FOR_TWO, assert_has};

mod coverage;
mod nothing_found;
mod programs;
mod slow_solutions;

const SUM: &str = "(a: Vec<i32>) -> i64 { a.iter().map(|&n| i64::from(n)).sum() }";
const SKIPS_13: &str =
    "(a: Vec<i32>) -> i64 { a.iter().filter(|&&n| n != 13).map(|&n| i64::from(n)).sum() }";

fn sums() -> Sandbox {
    let sandbox = Sandbox::new();
    let param = json!({"name": "a", "type": "integer[]", "maxItems": 200, "items": {"minimum": -1e9, "maximum": 1e9}});
    sandbox.write(
        "cases/p/problem.json",
        json!({"name": "f", "params": [param], "return": {"type": "long"}}).to_string(),
    );
    sandbox
        .cases(&[(json!([[1, 2]]), json!(3))])
        .rust("right.rs", SUM);
    sandbox
}

fn stress(sandbox: &Sandbox, seed: u32, flags: &[&str]) -> Report {
    sandbox.json(
        &[
            &[
                "stress",
                "p",
                "--runs",
                "20000",
                "--shrink-time",
                "10m",
                "--seed",
                &seed.to_string(),
            ],
            flags,
        ]
        .concat(),
    )
}

/// The list that each of a few seeds ends with.
fn counterexamples(bug: &str) -> Vec<Vec<Value>> {
    let sandbox = sums();
    sandbox.rust("wrong.rs", bug);
    let list = |report: Report| {
        assert_eq!(report.status, 1, "{report:?}");
        report.document["counterexample"]["input"]["a"]
            .as_array()
            .unwrap()
            .clone()
    };
    (0..3)
        .map(|seed| list(stress(&sandbox, seed, &[])))
        .collect()
}

#[test]
fn a_skipped_value_shrinks_to_itself() {
    assert_eq!(counterexamples(SKIPS_13), [[13]; 3]);
}

#[test]
fn dropped_repeats_shrink_to_two() {
    assert_eq!(
        counterexamples(
            "(mut a: Vec<i32>) -> i64 { a.dedup(); a.iter().map(|&n| i64::from(n)).sum() }"
        ),
        [[1, 1]; 3]
    );
}

#[test]
fn an_overflow_shrinks_to_three() {
    assert!(
        counterexamples("(a: Vec<i32>) -> i64 { a.iter().sum::<i32>().into() }")
            .iter()
            .all(|list| list.len() == 3)
    );
}

#[test]
fn a_bug_at_the_maximum_length_is_found() {
    let smallest: Vec<_> = (0..200).map(|index| i32::from(index == 199)).collect();
    assert_eq!(
        counterexamples("(a: Vec<i32>) -> i64 { a.iter().take(199).map(|&n| i64::from(n)).sum() }"),
        [&smallest[..]; 3]
    );
}

#[test]
fn a_seed_reproduces_the_run_and_the_report_shows_each_answer() {
    let sandbox = sums();
    sandbox.rust("wrong.rs", SKIPS_13);
    let first = sandbox.json(&["stress", "p", "--runs", "20000"]).document;
    let again = stress(&sandbox, first["seed"].as_u64().unwrap() as u32, &[]).document;
    assert_eq!(
        (&first["runs"], &first["counterexample"]["answers"]),
        (&again["runs"], &json!({"right.rs": 13, "wrong.rs": 0}))
    );
    sandbox
        .run(&["stress", "p", "--seed", "4", "--runs", "20000"])
        .expect(
            1,
            &[
                "right.rs and wrong.rs disagree",
                "a = [13]",
                "wrong.rs  0",
                "seed 4",
            ],
        );
}

#[test]
fn saving_takes_a_references_or_a_majoritys_answer_or_points_to_bless() {
    let saved = |others: &[&str], flags: &[&str]| {
        let sandbox = sums();
        for name in others {
            sandbox.rust(name, SUM);
        }
        let arguments = [
            &["stress", "p", "--seed", "1", "--runs", "20000", "--save"],
            flags,
        ]
        .concat();
        let run = sandbox.rust("wrong.rs", SKIPS_13).run(&arguments);
        sandbox
            .run(&arguments)
            .expect(1, &["has this input already"]);
        (
            serde_json::from_str::<Value>(&sandbox.read("cases/p/stress-1.json"))
                .unwrap()
                .get("expected")
                .cloned(),
            run.stdout,
        )
    };
    assert_eq!(saved(&[], &["--reference", "right.rs"]).0, Some(json!(13)));
    assert_eq!(saved(&["second.rs"], &[]).0, Some(json!(13)));
    let (expected, text) = saved(&[], &[]);
    assert_eq!(expected, None);
    assert_has(&text, &["verdikt bless p"]);
}

#[test]
fn one_solution_is_enough_to_find_a_crash_or_a_timeout() {
    for (trap, verdict) in [("panic!()", "RE"), ("loop { std::thread::park() }", "TLE")] {
        let sandbox = Sandbox::new();
        sandbox.problem(&["n: integer"], "integer", json!({"timeLimitMs": 100}));
        let report = stress(
            sandbox.rust(
                "s.rs",
                &format!("(n: i32) -> i32 {{ if n >= 3 {{ {trap} }} n }}"),
            ),
            1,
            &[],
        );
        let found = &report.document["counterexample"];
        assert_eq!(
            (&found["input"]["n"], &found["answers"]["s.rs"]["verdict"]),
            (&json!(3), &json!(verdict))
        );
    }
}

#[test]
fn a_brute_force_that_runs_out_of_time_is_reported_with_the_remedies() {
    let sandbox = Sandbox::new();
    sandbox.problem(&["a: integer[]"], "integer", json!({"timeLimitMs": 100}));
    sandbox.rust("fast.rs", "(a: Vec<i32>) -> i32 { 0 }");
    sandbox.rust(
        "brute.rs",
        "(a: Vec<i32>) -> i32 { while a.len() > 20 { std::thread::park() } 0 }",
    );
    let run = sandbox.run(&["stress", "p", "--runs", "1000", "--shrink-time", "1ms"]);
    run.expect(
        1,
        &[
            "brute.rs gets TLE",
            "if brute.rs is only a brute force, keep the inputs small with --max-size",
            "`// verdikt: reference`",
        ],
    );
    sandbox
        .run(&["stress", "p", "--max-size", "20", "--runs", "2000"])
        .expect(0, &["nothing found"]);
}

#[test]
fn answers_are_compared_as_the_problem_says() {
    let sandbox = Sandbox::new();
    sandbox
        .rust("a.rs", "(a: Vec<i32>) -> Vec<i32> { a }")
        .rust("b.rs", "(mut a: Vec<i32>) -> Vec<i32> { a.sort(); a }");
    sandbox
        .problem(&["a: integer[]"], "integer[]", json!({}))
        .run(&["stress", "p"])
        .expect(1, &["only in order"]);
    let report = sandbox
        .problem(
            &["a: integer[]"],
            "integer[]",
            json!({"compare": "unordered"}),
        )
        .json(&["stress", "p", "--runs", "500"]);
    assert_eq!(
        (
            report.status,
            &report.document["runs"],
            &report.document["counterexample"]
        ),
        (0, &json!(500), &Value::Null)
    );
}

#[test]
fn state_between_calls_is_reported_as_that() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("b.rs", DOUBLE).rust(
        "s.rs",
        "(n: i32) -> i32 { static mut CALLS: i32 = -1; unsafe { CALLS += 1; n * 2 + CALLS } }",
    );
    sandbox
        .run(&["stress", "p"])
        .expect(1, &["passes when run alone"]);
}

#[test]
fn inputs_stay_valid_and_a_hopeless_validator_or_a_bad_generator_is_named() {
    let sandbox = sums();
    sandbox.rust("wrong.rs", SKIPS_13).write(
        "cases/p/validator.rs",
        "pub fn validate(a: &[i32]) -> bool { a.len() >= 2 && !a.contains(&0) }",
    );
    assert_eq!(
        stress(&sandbox, 1, &[]).document["counterexample"]["input"]["a"],
        json!([1, 13])
    );
    sandbox.write(
        "cases/p/validator.rs",
        "pub fn validate(a: &[i32]) -> bool { print!(\"too plain\"); a == [1, 2, 77777] }",
    );
    stress(&sandbox, 1, &[]).expect_error(&[
        "the validator rejects nearly everything",
        "generator",
        "too plain",
    ]);
    sandbox.write(
        "cases/p/generator.rs",
        "pub fn generate(seed: u64, size: usize) -> Vec<i32> { vec![i32::MAX] }",
    );
    stress(&sandbox, 1, &[]).expect_error(&[
        "cases/p/generator.rs",
        r#"`a[0]` is 2147483647, which breaks the constraint `"maximum": "#,
    ]);
}

#[test]
fn a_class_problem_shrinks_to_the_operations_that_matter() {
    let sandbox = Sandbox::new();
    let method = |name, returns| json!({"name": name, "params": [{"name": "x", "type": "integer"}], "return": {"type": returns}});
    let methods = [
        method("add", "void"),
        method("remove", "void"),
        method("has", "boolean"),
    ];
    sandbox.write(
        "cases/p/problem.json",
        json!({"classname": "Bag", "constructor": {"params": []}, "methods": methods}).to_string(),
    );
    for (file, remove) in [
        ("all.rs", "self.0.retain(|&y| y != x)"),
        (
            "one.rs",
            "if let Some(at) = self.0.iter().position(|&y| y == x) { self.0.remove(at); }",
        ),
    ] {
        let rest = "fn new() -> Self { Self(Vec::new()) } fn add(&mut self, x: i32) { self.0.push(x) } fn has(&self, x: i32) -> bool { self.0.contains(&x) }";
        sandbox.solution(
            file,
            &format!(
                "struct Bag(Vec<i32>); impl Bag {{ {rest} fn remove(&mut self, x: i32) {{ {remove} }} }}"
            ),
        );
    }
    let smallest = json!({"operations": ["Bag", "add", "add", "remove", "has"], "arguments": [[], [0], [0], [0], [0]]});
    assert_eq!(
        stress(&sandbox, 1, &[]).document["counterexample"]["input"],
        smallest
    );
}

#[test]
fn slowest_finds_and_saves_the_input_that_takes_longest() {
    let sandbox = Sandbox::doubling();
    sandbox.write("cases/p/problem.json", json!({"name": "f", "params": [{"name": "n", "type": "integer", "enum": [1, 2, 3, 4, 5]}], "return": {"type": "integer"}}).to_string());
    sandbox.rust(
        "s.rs",
        "(n: i32) -> i32 { if n == 4 { std::thread::sleep(std::time::Duration::from_millis(200)) } n * 2 }",
    );
    let report = sandbox.json(&[
        "stress",
        "p",
        "--slowest",
        "--runs",
        "40",
        "--seed",
        "1",
        "--reference",
        "s.rs",
        "--save",
    ]);
    assert_eq!(
        (
            report.status,
            &report.document["slowest"]["input"]["n"],
            &report.document["saved"]
        ),
        (0, &json!(4), &json!("cases/p/slowest-1.json"))
    );
    sandbox.judge().expect("s.rs", "AC AC AC AC");
}

#[test]
fn a_solution_meant_to_fail_takes_part_only_by_name() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("b.rs", DOUBLE).solution(
        "s.rs",
        &format!("// verdikt: expect WA\nimpl Solution {{ pub fn f{WRONG_FOR_TWO} }}"),
    );
    assert_eq!(sandbox.json(&["stress", "p", "--runs", "500"]).status, 0);
    assert_eq!(
        stress(&sandbox, 1, &["--solution", "s.rs"]).document["counterexample"]["answers"],
        json!({"b.rs": 4, "s.rs": 5})
    );
    stress(&sandbox, 1, &["--solution", "z.rs"]).expect_error(&["no solution `z.rs`"]);
}

/// With the repository's own cache, which the corpus target fills too.
fn stress_bundled(problem: &str, runs: &str, [one, other]: [&str; 2]) -> Run {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["stress", problem, "--root", env!("CARGO_MANIFEST_DIR")]);
    command.args(["--seed", "1", "--runs", runs, "-s", one, "-s", other]);
    Run::of(command.env_remove("VERDIKT_CACHE_DIR"))
}

#[test]
fn each_bundled_wrong_solution_is_found() {
    for (problem, right, wrong) in [
        (
            "open-the-lock",
            "bitboard_bfs.rs",
            "wrong_no_wrap_around.rs",
        ),
        (
            "open-the-lock",
            "bitboard_bfs.rs",
            "wrong_dead_start_ignored.rs",
        ),
        (
            "sliding-puzzle",
            "table_lookup.rs",
            "wrong_wraps_across_rows.rs",
        ),
    ] {
        stress_bundled(problem, "5000", [right, wrong])
            .expect(1, &[&format!("{right} and {wrong} disagree")]);
    }
}

#[test]
fn nothing_is_found_among_the_bundled_searches() {
    for (problem, tuned) in [
        ("open-the-lock", "bitboard_bfs.rs"),
        ("sliding-puzzle", "table_lookup.rs"),
    ] {
        stress_bundled(problem, "200", [tuned, "packed_bfs.rs"])
            .expect(0, &["nothing found", "200 inputs"]);
    }
}

#[test]
fn a_reference_must_be_fit_to_trust() {
    let sandbox = sums();
    sandbox
        .rust("second.rs", SUM)
        .rust("wrong.rs", SKIPS_13)
        .rust("broken.rs", "(")
        .solution("meant.rs", "// verdikt: expect CE");
    stress(&sandbox, 1, &["--save", "--reference", "broken.rs"])
        .expect_error(&["broken.rs", "does not compile"]);
    stress(&sandbox, 1, &["--save", "--reference", "meant.rs"])
        .expect_error(&["meant.rs", "is meant to get CE"]);
    assert!(!sandbox.path("cases/p/stress-1.json").exists());
}

#[test]
fn a_broken_limit_is_shrunk_only_while_it_is_clearly_broken() {
    let sandbox = Sandbox::new();
    sandbox.problem(&["n: integer"], "integer", json!({"memoryLimitMb": 1}));
    sandbox.rust(
        "s.rs",
        "(n: i32) -> i32 { std::hint::black_box(vec![0_u8; (n.max(0) as usize * 900) << 10]); n }",
    );
    // 2 is the first to need over 1 MB, and 3 the first to need over 2.
    let found = (0..8).map(|seed: u32| {
        let seed = seed.to_string();
        let report = sandbox.json(&["stress", "p", "--runs", "100", "--seed", &seed]);
        report.document["counterexample"]["input"]["n"]
            .as_i64()
            .unwrap()
    });
    assert_eq!(found.max(), Some(3));
}

#[test]
fn agreeing_on_nan_is_a_finding() {
    let sandbox = Sandbox::new();
    sandbox
        .problem(&["n: integer"], "double", json!({}))
        .rust("a.rs", "(n: i32) -> f64 { f64::NAN }");
    sandbox
        .rust("b.rs", "(n: i32) -> f64 { f64::NAN }")
        .run(&["stress", "p"])
        .expect(1, &["NaN", "constraints"]);
}

#[test]
fn a_checker_that_gives_up_on_a_better_answer_still_shows_the_disagreement() {
    let sandbox = Sandbox::doubling();
    sandbox.write(
        "cases/p/checker.rs",
        "pub fn check(n: i32, best: i32, got: i32) -> bool { assert!(got >= best); got == best }",
    );
    let report = stress(
        sandbox.rust("a.rs", WRONG_FOR_TWO).rust("b.rs", DOUBLE),
        1,
        &[],
    );
    assert_eq!(
        (
            report.status,
            &report.document["counterexample"]["input"]["n"]
        ),
        (1, &json!(2))
    );
}

#[test]
fn a_validator_that_leaves_few_inputs_earns_a_warning() {
    let sandbox = sums();
    sandbox.write(
        "cases/p/validator.rs",
        "pub fn validate(a: &[i32]) -> bool { a.len() == 7 }",
    );
    let report = sandbox.json(&["stress", "p", "--seed", "1", "--runs", "200"]);
    assert_eq!(report.status, 0, "{report:#?}");
    assert_has(
        &report.document["warnings"][0]["message"].to_string(),
        &["rejects nearly everything"],
    );
}
