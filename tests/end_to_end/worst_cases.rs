//! The search for the inputs on which a solution is slowest. Nothing here rests on a close call:
//! the slow solutions would take minutes, or never end.

use serde_json::{Value, json};

use crate::support::{Report, Sandbox};

const NEVER_ENDS: &str = "loop { std::hint::black_box(()) }";
const LENGTH: &str = "(s: String) -> i32 { s.len() as i32 }";

/// A problem about one string of up to 20,000 letters.
fn words() -> Sandbox {
    let sandbox = Sandbox::new();
    let constraints = ["1 <= s.length <= 20000", "s matches '^[a-z]*$'"];
    let keys = json!({"constraints": constraints, "timeLimitMs": 300});
    sandbox.problem(&["s: string"], "integer", keys);
    sandbox
}

/// Returns a solution that waits for 50 µs for each unit of `work`, which is an expression in `s`.
fn slow_by(work: &str) -> String {
    format!(
        "(s: String) -> i32 {{ let s = s.as_bytes(); let work: usize = {work}; \
         std::thread::sleep(std::time::Duration::from_micros(50 * work as u64)); s.len() as i32 }}"
    )
}

/// The number of times that two equal neighbours can be removed from the middle of `s`, if `s` has
/// no other equal neighbours.
const MIRRORED_PART: &str = "{ let middle = s.len() / 2; \
    let pairs = s.windows(2).filter(|pair| pair[0] == pair[1]).count(); \
    let depth = (0..middle).take_while(|i| s[middle - 1 - i] == s[middle + i]).count(); \
    if pairs <= 2 { depth } else { 0 } }";

fn slowest(sandbox: &Sandbox, flags: &[&str]) -> Report {
    let arguments = [
        "stress",
        "p",
        "--slowest",
        "--seed",
        "1",
        "--shrink-time",
        "0.01",
    ];
    sandbox.json(&[&arguments, flags].concat())
}

fn failure(report: &Report) -> &Value {
    &report.document["counterexample"]["message"]
}

#[test]
fn a_solution_that_is_slow_only_on_a_mirrored_string_is_too_slow() {
    let sandbox = words();
    sandbox.rust("mirror.rs", &slow_by(MIRRORED_PART));
    let report = slowest(&sandbox, &["--runs", "300"]);
    assert_eq!(failure(&report), "mirror.rs gets TLE");

    let run = sandbox.run(&["bench", "p", "--growth", "--time", "60"]);
    run.expect(1, &["mirror.rs is too slow", "(input shape: mirrored)"]);
}

#[test]
fn the_search_ends_early_if_every_solution_is_far_below_the_limit() {
    let sandbox = Sandbox::new();
    let constraints = ["1 <= a.length <= 300", "1 <= a[i] <= 10^9"];
    let keys = json!({"constraints": constraints, "timeLimitMs": 10_000});
    sandbox.problem(&["a: integer[]"], "integer", keys);
    sandbox.rust("first.rs", "(a: Vec<i32>) -> i32 { a[0] }");
    let report = slowest(&sandbox, &["--runs", "100000"]);
    let runs = report.document["runs"].as_u64().unwrap();
    assert_eq!(report.status, 0);
    assert!((20..10_000).contains(&runs), "{runs}");
}

#[test]
fn answers_are_compared_at_the_largest_size() {
    let sandbox = words();
    sandbox.rust("length.rs", LENGTH).rust(
        "short.rs",
        "(s: String) -> i32 { s.len().min(19999) as i32 }",
    );
    let report = slowest(&sandbox, &["--runs", "1"]);
    assert_eq!(failure(&report), "length.rs and short.rs disagree");
}

#[test]
fn a_reference_is_not_timed() {
    let sandbox = words();
    let brute_force = format!(
        "// verdikt: reference\nimpl Solution {{ pub fn f(s: String) -> i32 {{ \
         if s.len() > 100 {{ {NEVER_ENDS} }} s.len() as i32 }} }}"
    );
    sandbox
        .rust("length.rs", LENGTH)
        .solution("brute.rs", &brute_force);
    let report = slowest(&sandbox, &["--runs", "10"]);
    let timed = report.document["slowest"]["timesNs"].as_object().unwrap();
    assert_eq!(report.status, 0);
    assert_eq!(timed.keys().collect::<Vec<_>>(), ["length.rs"]);
}

#[test]
fn the_most_tests_and_one_test_of_full_size_are_both_tried() {
    let keys = json!({
        "multiTest": "t",
        "format": ["n", "a_1 ... a_n"],
        "constraints": ["1 <= t <= 100", "1 <= n <= 500", "1 <= a_i <= 9", "sum(n) <= 500"],
        "timeLimitMs": 200,
    });
    let sandbox = Sandbox::stdio(keys, &[]);
    for is_slow in [r#"words[0] == "100""#, r#"words[1] == "500""#] {
        let program = format!(
            "fn main() {{ let text = std::io::read_to_string(std::io::stdin()).unwrap(); \
             let words: Vec<&str> = text.split_whitespace().collect(); \
             if {is_slow} {{ {NEVER_ENDS} }} }}"
        );
        let report = slowest(sandbox.solution("s.rs", &program), &["--runs", "3"]);
        assert_eq!(failure(&report), "s.rs gets TLE", "{is_slow}");
    }
}

#[test]
fn a_generators_inputs_are_rearranged_only_if_the_result_can_be_checked() {
    let generator = r#"pub fn generate(seed: u64, size: usize) -> String {
        ["xy", "yx"][seed as usize % 2].repeat(size + 1) }"#;
    let hangs_on_long_run = format!(
        r#"(s: String) -> i32 {{ assert!(!s.contains('a'));
            if s.contains("xxx") {{ {NEVER_ENDS} }} 0 }}"#
    );
    let sandbox = words();
    sandbox
        .write("cases/p/generator.rs", generator)
        .rust("s.rs", &hangs_on_long_run);
    assert_eq!(
        failure(&slowest(&sandbox, &["--runs", "30"])),
        "s.rs gets TLE"
    );

    let keys = json!({"constraints": ["s.length <= 300"], "unread": ["Neighbours differ."]});
    sandbox.problem(&["s: string"], "integer", keys);
    assert_eq!(slowest(&sandbox, &["--runs", "30"]).status, 0);
}

#[test]
fn rows_with_a_limit_on_their_total_length_grow_to_their_own_bound() {
    let sandbox = Sandbox::new();
    let constraints = [
        "1 <= rows.length <= 500",
        "1 <= rows[i].length <= 1000",
        "sum(rows[i].length) <= 2000",
    ];
    sandbox.problem(
        &["rows: integer[][]"],
        "integer",
        json!({"constraints": constraints}),
    );
    sandbox.rust("s.rs", "(rows: Vec<Vec<i32>>) -> i32 { rows[0][0] }");
    let run = sandbox.run(&["bench", "p", "--growth", "--time", "1"]);
    run.expect(0, &["n is rows.length, up to 500"]);
}

#[test]
fn a_reference_that_is_as_fast_as_the_solution_checks_the_largest_input() {
    let sandbox = Sandbox::new();
    let constraints = json!({"constraints": ["1 <= a.length <= 1000", "0 <= a[i] <= 9"]});
    let answering = |answer: i32| {
        format!(
            "(a: Vec<i32>) -> i32 {{
                if a.len() < 1000 {{ return 0; }}
                std::thread::sleep(std::time::Duration::from_millis(150));
                {answer}
            }}"
        )
    };
    sandbox
        .problem(&["a: integer[]"], "integer", constraints)
        .rust("right.rs", &(answering(0) + "\n// verdikt: reference"))
        .rust("wrong.rs", &answering(1));
    sandbox
        .run(&["stress", "p", "--slowest", "--shrink-time", "1ms"])
        .expect(1, &["wrong.rs is wrong"]);
}
