//! `verdikt bench --growth`. Nothing here rests on a close call: the slow solutions would take hours.

use serde_json::{Value, json};

use crate::support::{Report, Sandbox, assert_has};

const SUM: &str = "(a: Vec<i32>) -> i32 { a.iter().sum() }";
const NEVER_ENDS: &str = "loop { std::hint::black_box(()) }";

fn lists(most: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let constraints = [&format!("1 <= a.length <= {most}"), "0 <= a[i] <= 999"];
    sandbox.problem(
        &["a: integer[]"],
        "integer",
        json!({"constraints": constraints, "timeLimitMs": 300}),
    );
    sandbox
}

fn grow(sandbox: &Sandbox, flags: &[&str]) -> Report {
    sandbox.json(&[&["bench", "p", "--growth", "--time", "3"], flags].concat())
}

fn row<'a>(report: &'a Report, solution: &str) -> &'a Value {
    let rows = report.document["problems"][0]["solutions"]
        .as_array()
        .unwrap();
    rows.iter().find(|row| row["solution"] == solution).unwrap()
}

fn growth<'a>(report: &'a Report, solution: &str) -> &'a Value {
    &row(report, solution)["growth"]
}

#[test]
fn a_solution_that_is_slow_on_one_shape_alone_is_too_slow() {
    let sandbox = lists("2000");
    let is_equal = "a.len() > 1500 && a.iter().all(|&x| x == a[0])";
    sandbox.rust("sum.rs", SUM).rust(
        "equal.rs",
        &format!("(a: Vec<i32>) -> i32 {{ if {is_equal} {{ {NEVER_ENDS} }} a.iter().sum() }}"),
    );
    let report = grow(&sandbox, &[]);
    let (sum, equal) = (growth(&report, "sum.rs"), growth(&report, "equal.rs"));
    let verdict = |growth: &Value| {
        ["maxN", "projected", "withinLimit", "claimHolds"].map(|key| growth[key].clone())
    };
    assert_eq!(json!(verdict(sum)), json!([2000, false, true, null]));
    assert_eq!(json!(verdict(equal)), json!([2000, true, false, null]));
    assert_eq!(
        (
            report.status,
            &equal["worstShape"],
            &row(&report, "equal.rs")["verdict"]
        ),
        (1, &json!("all equal"), &json!("TLE"))
    );
    assert!(
        equal["timeAtMaxNs"].as_u64() >= Some(300_000_000),
        "{equal}"
    );
    let sizes = sum["points"]
        .as_array()
        .unwrap()
        .iter()
        .map(|point| point["n"].as_u64().unwrap())
        .collect::<Vec<_>>();
    assert!(
        sizes.is_sorted() && (sizes[0], sizes[sizes.len() - 1]) == (1, 2000),
        "{sizes:?}"
    );

    let run = sandbox.run(&["bench", "p", "--growth", "--html", "page.html"]);
    let sentence = "equal.rs is too slow: it exceeded the time limit with a.length = 2000 (input shape: all equal).";
    run.expect(
        1,
        &[
            sentence,
            "n is a.length, up to 2000; the time limit is 300 ms",
            "over 300 ms",
        ],
    );
    assert_has(
        &sandbox.read("page.html"),
        &[sentence, "the limit, 300 ms", "curve projected"],
    );
}

#[test]
fn a_claim_is_an_upper_bound() {
    let sandbox = lists("1000");
    let pairs = "impl Solution { pub fn f(a: Vec<i32>) -> i32 { \
        vec![a.clone(); a.len()].iter().map(|row| std::hint::black_box(row).iter().sum()).max().unwrap() } }";
    for (file, claim) in [("modest.rs", "O(n^4)"), ("bold.rs", "O(log n), I think")] {
        sandbox.solution(file, &format!("// verdikt: time {claim}\n{pairs}"));
    }
    let report = grow(&sandbox, &[]);
    let claim =
        |file| json!(["claim", "claimHolds", "memoryClass"].map(|key| &growth(&report, file)[key]));
    assert_eq!(
        (claim("modest.rs"), claim("bold.rs")),
        (
            json!(["O(n^4)", true, "n^2"]),
            json!(["O(log n)", false, "n^2"])
        )
    );
    assert_eq!(report.status, 1);
    assert_eq!(grow(&sandbox, &["--solution", "modest"]).status, 0);

    sandbox.solution("vague.rs", "\n// verdikt: time linear");
    grow(&sandbox, &["--solution", "modest"]).expect_error(&[
        "vague.rs:2",
        "`time linear` is not valid in a `verdikt:` comment",
        "O(n log n)",
    ]);
}

#[test]
fn answers_are_compared_and_crashes_are_reported_at_their_first_size() {
    let sandbox = lists("200");
    sandbox
        .cases(&[(json!({"a": [1]}), json!(1))])
        .rust("a_sum.rs", SUM)
        .rust("wrong.rs", "(_: Vec<i32>) -> i32 { 0 }");
    sandbox.rust(
        "short.rs",
        "(a: Vec<i32>) -> i32 { a.iter().take(99).sum() }",
    );
    sandbox.rust(
        "crash.rs",
        "(a: Vec<i32>) -> i32 { assert!(a.len() < 200); a.iter().sum() }",
    );
    // With a tight budget, a busy machine would make a solution skip some shapes.
    let report = sandbox.json(&["bench", "p", "--growth", "--time", "300"]);
    let found = report.document["problems"][0]["counterexamples"]
        .as_array()
        .unwrap();
    assert_eq!(
        json!(
            found
                .iter()
                .map(|found| [&found["message"], &found["sizes"]["a.length"]])
                .collect::<Vec<_>>()
        ),
        json!([
            ["a_sum.rs and short.rs disagree", 100],
            ["crash.rs gets RE", 200]
        ])
    );
    assert_eq!(
        (
            report.status,
            &row(&report, "wrong.rs")["verdict"],
            growth(&report, "wrong.rs")
        ),
        (1, &json!("WA"), &Value::Null)
    );
    assert_eq!(
        (
            &row(&report, "crash.rs")["verdict"],
            &growth(&report, "crash.rs")["withinLimit"]
        ),
        (&json!("RE"), &Value::Null)
    );
}

#[test]
fn one_size_can_grow_alone_and_other_proportions_are_tried() {
    let sandbox = Sandbox::new();
    let constraints = [
        "let n = g[i].length",
        "1 <= g.length, n <= 900",
        "g.length * n <= 900",
        "1 <= k <= 40",
    ];
    sandbox.problem(
        &["g: integer[][]", "k: integer"],
        "integer",
        json!({"constraints": constraints, "timeLimitMs": 300}),
    );
    sandbox.rust(
        "wide.rs",
        &format!(
            "(g: Vec<Vec<i32>>, k: i32) -> i32 {{ if g[0].len() > 500 {{ {NEVER_ENDS} }} k }}"
        ),
    );
    sandbox
        .run(&["bench", "p", "--growth"])
        .expect(1, &["n is g.length, up to 30;", "with g[i].length = 900"]);
    for (size, name, largest) in [
        ("k", "k", 40),
        ("g", "g.length", 900),
        ("n", "g[i].length", 900),
    ] {
        let report = grow(&sandbox, &["--size", size]);
        assert_eq!(
            (
                &report.document["problems"][0]["size"],
                &growth(&report, "wide.rs")["maxN"]
            ),
            (&json!(name), &json!(largest))
        );
    }
    grow(&sandbox, &["--size", "rows"]).expect_error(&[
        "`rows` is not a size that can grow",
        "`g.length`",
        "`k`",
    ]);
}

#[test]
fn a_whole_program_grows_with_its_generator() {
    let sandbox = Sandbox::stdio(json!({}), &[("1 2\n", "2\n")]);
    sandbox.solution("count.rs", r#"fn main() { println!("{}", std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace().count()) }"#);
    grow(&sandbox, &[]).expect_error(&["add generator.rs"]);
    let generator = r#"fn main() { println!("{}", "7 ".repeat(5 * std::env::args().nth(2).unwrap().parse::<usize>().unwrap())) }"#;
    let report = grow(sandbox.write("cases/p/generator.rs", generator), &[]);
    let growth = growth(&report, "count.rs");
    assert_eq!(
        (report.status, &growth["maxN"], &growth["withinLimit"]),
        (0, &json!(500), &json!(true))
    );
}

#[test]
fn what_cannot_be_known_is_null_with_a_warning() {
    let sandbox = Sandbox::doubling();
    let report = grow(sandbox.rust("double.rs", "(n: i32) -> i32 { n * 2 }"), &[]);
    let growth = growth(&report, "double.rs");
    assert_eq!(
        (
            report.status,
            json!(["maxN", "timeAtMaxNs", "withinLimit"].map(|key| &growth[key]))
        ),
        (0, json!([null, null, null]))
    );
    assert_has(
        report.document["problems"][0]["warnings"][0]
            .as_str()
            .unwrap(),
        &["no constraint bounds n"],
    );

    sandbox
        .problem(
            &["n: integer"],
            "integer",
            json!({"constraints": ["n == 1"]}),
        )
        .cases(&[(json!({"n": 1}), json!(2))]);
    grow(&sandbox, &[]).expect_error(&["no size that can grow"]);
}

#[test]
fn plain_bench_warns_of_tiny_cases() {
    let sandbox = lists("10^5");
    sandbox
        .cases(&[(json!({"a": [1, 2, 3]}), json!(6))])
        .rust("sum.rs", SUM);
    let bench = || sandbox.run(&["bench", "p", "--time", "0.1"]);
    bench().expect(
        0,
        &[
            "a.length is at most 3 in these cases, but the problem allows 100000",
            "--growth",
        ],
    );
    sandbox.cases(&[(json!({"a": vec![0; 50_000]}), json!(0))]);
    assert!(!bench().expect(0, &["sum.rs"]).stdout.contains("--growth"));
}

#[test]
fn no_problem_needs_a_stored_case() {
    let sandbox = lists("50");
    sandbox.rust("sum.rs", SUM);
    let report = sandbox.json(&["bench", "--growth", "--time", "1"]);
    assert_eq!(
        (report.status, &growth(&report, "sum.rs")["maxN"]),
        (0, &json!(50))
    );
}

#[test]
fn a_generator_that_stops_short_of_the_constraints_does_not_show_a_solution_within() {
    let sandbox = lists("10^6");
    sandbox.write(
        "cases/p/generator.rs",
        "pub fn generate(_: u64, size: usize) -> Vec<i32> { vec![1; size] }",
    );
    let slow_later = format!("(a: Vec<i32>) -> i32 {{ if a.len() > 5000 {{ {NEVER_ENDS} }} 0 }}");
    let report = grow(sandbox.rust("s.rs", &slow_later), &[]);
    let growth = growth(&report, "s.rs");
    assert_eq!(
        (&growth["maxN"], &growth["projected"]),
        (&json!(1_000_000), &json!(true))
    );
    assert_ne!(growth["withinLimit"], true);
    assert_has(
        &report.document["problems"][0]["warnings"].to_string(),
        &["smaller than the constraints allow"],
    );
}

#[test]
fn a_largest_input_that_was_not_made_does_not_count_as_passed() {
    let sandbox = Sandbox::new();
    let constraints = [
        "let n = g[i].length",
        "1 <= g.length, n <= 900",
        "g.length * n <= 900",
    ];
    sandbox.problem(
        &["g: integer[][]"],
        "integer",
        json!({"constraints": constraints}),
    );
    // It refuses the grids that are made with one long row, so that proportion is never tried.
    sandbox.write(
        "cases/p/validator.rs",
        "pub fn validate(g: Vec<Vec<i32>>) -> bool { g[0].len() < 500 }",
    );
    let report = grow(
        sandbox.rust("s.rs", "(g: Vec<Vec<i32>>) -> i32 { g[0][0] }"),
        &[],
    );
    assert_eq!(growth(&report, "s.rs")["withinLimit"], Value::Null);
    assert_has(
        &report.document["problems"][0]["warnings"].to_string(),
        &["no input with g[i].length = 900"],
    );
}

#[test]
fn a_crash_while_an_input_is_timed_again_is_reported() {
    let sandbox = lists("50");
    let crashes_late = "(a: Vec<i32>) -> i32 { static mut CALLS: u32 = 0; unsafe { CALLS += 1; assert!(CALLS != 2); } 0 }";
    let report = grow(sandbox.rust("s.rs", crashes_late), &[]);
    assert_eq!(
        (report.status, &row(&report, "s.rs")["verdict"]),
        (1, &json!("RE"))
    );
}

/// Each row must rise through nearly every allowed value, which chance does not manage, so each draw fails slowly.
/// The limit on CPU time is twice what the commands may take, and only turns an overrun into a failure.
#[test]
fn inputs_that_are_slow_to_make_do_not_overrun_the_time() {
    let keys = json!({
        "format": ["n m", "k_1 A_{1,1} ... A_{1,k_1}", "...", "k_n A_{n,1} ... A_{n,k_n}"],
        "constraints": ["1 <= n <= 3", "20000 <= m <= 90000", "m - 5 <= k_i <= m", "1 <= A_{i,j} <= m",
                        "A_{i,j} ^ 2 < A_{i,j+1} ^ 2"],
    });
    let sandbox = Sandbox::stdio(keys, &[]);
    sandbox.solution("s.rs", r#"fn main() { println!("0") }"#);
    for command in [
        "bench p --growth --time 1",
        "stress p --seed 1 --time 1",
        "stress p --seed 1 --time 1 --slowest",
    ] {
        let arguments = command.split(' ').collect::<Vec<_>>();
        let output = sandbox
            .command_after("ulimit -c 0; ulimit -t 10", &arguments)
            .output()
            .unwrap();
        assert!(
            output.status.code().is_some(),
            "`{command}` ran out of CPU time"
        );
    }
}

#[test]
fn a_broken_generator_is_an_error_among_other_problems_too() {
    let sandbox = lists("50");
    sandbox
        .rust("sum.rs", SUM)
        .write("cases/q/problem.json", sandbox.read("cases/p/problem.json"));
    sandbox.write("solutions/q/sum.rs", sandbox.read("solutions/p/sum.rs"));
    sandbox.write(
        "cases/q/generator.rs",
        "pub fn generate(_: u64, _: usize) -> Vec<i32> { panic!() }",
    );
    sandbox
        .json(&["bench", "--growth", "--time", "1"])
        .expect_error(&["cases/q/generator.rs"]);
}
