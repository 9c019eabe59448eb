//! Each way in which a solution can go wrong, on the middle one of three cases.

use serde_json::json;

use crate::support::{Sandbox, assert_has};

fn misbehaving(statement: &str) -> String {
    format!("(n: i32) -> i32 {{\n        if n == 2 {{ {statement} }}\n        n * 2\n    }}")
}

#[track_caller]
fn check_within(limit_ms: u32, statement: &str, verdict: &str, pieces: &[&str]) {
    let sandbox = Sandbox::doubling();
    sandbox.problem(
        &["n: integer"],
        "integer",
        json!({"timeLimitMs": limit_ms, "memoryLimitMb": 64}),
    );
    let report = sandbox.rust("s.rs", &misbehaving(statement)).judge();
    report.expect("s.rs", &format!("AC {verdict} AC"));
    assert_eq!(report.status, i32::from(verdict != "AC"));
    if verdict != "AC" {
        assert_has(report.message("s.rs", 1), pieces);
    }
}

#[track_caller]
fn check(statement: &str, verdict: &str, pieces: &[&str]) {
    check_within(20_000, statement, verdict, pieces);
}

#[test]
fn a_wrong_answer_shows_its_case_input_diff_prints_and_rerun() {
    let pieces = [
        "cases/p/c.jsonl:2",
        "n = 2",
        "expected 4, got 5",
        "- 4",
        "+ 5",
        "printed  half a line",
        "verdikt test --exact p::s.rs::c/2",
    ];
    check(r#"print!("half a line"); return 5;"#, "WA", &pieces);
}

#[test]
fn a_loop_or_a_sleep_is_tle() {
    check_within(200, "loop {}", "TLE", &["200 ms"]);
    check_within(
        200,
        "std::thread::sleep(std::time::Duration::from_secs(100));",
        "TLE",
        &["200 ms"],
    );
}

#[test]
fn an_answer_just_past_the_limit_is_tle() {
    check_within(
        200,
        "std::thread::sleep(std::time::Duration::from_millis(240));",
        "TLE",
        &[],
    );
}

#[test]
fn a_panic_points_at_the_users_line() {
    check(
        r#"panic!("no {n}");"#,
        "RE",
        &["solutions/p/s.rs:3:", "no 2"],
    );
}

#[test]
fn a_panic_that_the_solution_catches_is_its_own_business() {
    check("let _ = std::panic::catch_unwind(|| panic!());", "AC", &[]);
}

#[test]
fn an_exit_is_re_even_with_status_zero() {
    check("std::process::exit(0);", "RE", &["exited with status 0"]);
    check("std::process::abort();", "RE", &["abort"]);
}

#[test]
fn overflow_is_re_unless_the_problem_allows_it() {
    let statement = "std::hint::black_box(i32::MAX + std::hint::black_box(n));";
    check(statement, "RE", &["with overflow", "overflowChecks"]);
    let sandbox = Sandbox::doubling();
    sandbox.problem(&["n: integer"], "integer", json!({"overflowChecks": false}));
    sandbox
        .rust("s.rs", &misbehaving(statement))
        .judge()
        .expect("s.rs", "AC AC AC");
}

#[test]
fn overflow_may_be_a_warning_but_only_where_the_wrapped_answer_is_right() {
    let sandbox = Sandbox::doubling();
    sandbox.problem(
        &["n: integer"],
        "integer",
        json!({"overflowChecks": "warn"}),
    );
    let report = sandbox
        .rust(
            "s.rs",
            "(n: i32) -> i32 { std::hint::black_box(i32::MAX - 1 + n); n.min(2) * 2 }",
        )
        .judge();
    report.expect("s.rs", "AC AC RE");
    assert_has(
        report.document["warnings"][0]["message"].as_str().unwrap(),
        &["integers wrap", "s.rs:2:"],
    );
}

#[test]
fn deep_recursion_passes_and_endless_recursion_is_named() {
    let recurse = |depth| {
        format!(
            "fn down(n: u64) -> u64 {{ let pad = std::hint::black_box([n; 16]); \
             if n == 0 {{ 0 }} else {{ down(n - 1) ^ std::hint::black_box(pad)[3] }} }} down({depth});"
        )
    };
    check(&recurse(200_000), "AC", &[]);
    check(&recurse(u64::MAX), "RE", &["stack overflow"]);
}

#[test]
fn endless_output_is_ole_and_its_report_is_short() {
    let sandbox = Sandbox::doubling();
    let report = sandbox
        .rust("s.rs", &misbehaving(r#"loop { println!("{n:1000}") }"#))
        .judge();
    assert!(report.expect("s.rs", "AC OLE AC").message("s.rs", 1).len() < 5000);

    sandbox.problem(&["n: integer"], "integer", json!({"timeLimitMs": 300}));
    let report = sandbox
        .rust("s.rs", &misbehaving(r#"loop { println!("x") }"#))
        .judge();
    assert!(matches!(
        report.results("s.rs")[1]["verdict"].as_str(),
        Some("OLE" | "TLE")
    ));
    assert!(report.message("s.rs", 1).len() < 5000);
}

#[test]
fn eating_memory_is_mle_however_it_is_taken() {
    check(
        "let mut all = Vec::new(); loop { all.push(std::hint::black_box(vec![1_u8; 1 << 20])) }",
        "MLE",
        &["64 MB"],
    );
    check("std::hint::black_box(vec![1_u8; 1 << 45]);", "MLE", &[]);
    check("std::hint::black_box(vec![1_u8; 60 << 20]);", "AC", &[]);
    let around_the_allocator = "use std::alloc::*; loop { unsafe { \
         std::hint::black_box(System.alloc(Layout::new::<[u8; 1 << 20]>())).write_bytes(1, 1 << 20) } }";
    check(around_the_allocator, "MLE", &[]);
}

#[test]
fn stdin_is_empty_and_prints_change_nothing() {
    check(
        "assert_eq!(std::io::read_to_string(std::io::stdin()).unwrap(), \"\");",
        "AC",
        &[],
    );
    check(r#"print!("7"); eprintln!("dbg");"#, "AC", &[]);
}

#[test]
fn a_failure_shows_only_its_own_prints() {
    let sandbox = Sandbox::doubling();
    sandbox.rust(
        "a.rs",
        r#"(n: i32) -> i32 { print!("a{n};"); eprint!("e{n};"); if n == 2 { 0 } else { n * 2 } }"#,
    );
    sandbox.rust("b.rs", r#"(n: i32) -> i32 { println!("b{n};"); n * 2 }"#);
    let report = sandbox.judge();
    report.expect("a.rs", "AC WA AC").expect("b.rs", "AC AC AC");
    assert_has(report.message("a.rs", 1), &["printed  e2;a2;\n"]);
}

#[test]
fn a_compile_error_is_one_result_for_that_file_alone() {
    let sandbox = Sandbox::doubling();
    sandbox
        .rust("good.rs", "(n: i32) -> i32 { n * 2 }")
        .rust("syntax.rs", "(n: i32) -> i32 { n * }");
    sandbox
        .rust("types.rs", "(n: i32) -> i32 { \"two\" }")
        .rust("signature.rs", "(n: String) -> i32 { 0 }");
    let report = sandbox
        .solution(
            "misnamed.rs",
            "impl Solution { pub fn g(n: i32) -> i32 { n } }",
        )
        .judge();
    report.expect("good.rs", "AC AC AC");
    for (file, piece) in [
        ("syntax.rs", "solutions/p/syntax.rs:2:"),
        ("types.rs", "solutions/p/types.rs:2:"),
        (
            "signature.rs",
            "takes `n` as `string`, but problem.json says `integer`",
        ),
        ("misnamed.rs", "no `fn f` in `impl Solution` (it has `g`)"),
    ] {
        assert_has(report.expect(file, "CE").message(file, 0), &[piece]);
        assert!(report.results(file)[0]["case"].is_null());
    }
    assert_eq!(report.status, 1);
}

#[test]
fn state_between_calls_fails_and_says_that_it_passes_alone() {
    let sandbox = Sandbox::doubling();
    sandbox.rust(
        "s.rs",
        "(n: i32) -> i32 { static mut CALLS: i32 = -1; unsafe { CALLS += 1; n * 2 + CALLS } }",
    );
    let report = sandbox.judge();
    assert_has(
        report.expect("s.rs", "AC WA WA").message("s.rs", 1),
        &["passes when run alone", "verdikt test p::s.rs::\n"],
    );
    sandbox
        .json(&["test", "--isolate"])
        .expect("s.rs", "AC AC AC");
}

#[test]
fn three_tles_skip_the_rest_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.problem(&["n: integer"], "integer", json!({"timeLimitMs": 50}));
    sandbox.cases(&[0, 1, 0, 0, 1, 0].map(|n| (json!([n]), json!(n))));
    sandbox.rust("s.rs", "(n: i32) -> i32 { while n == 0 {} n }");
    for flags in [&["-j1"][..], &["-j4", "--isolate"]] {
        let report = sandbox.json(&[&["test"], flags].concat());
        assert_has(
            report
                .expect("s.rs", "TLE AC TLE TLE SKIP SKIP")
                .message("s.rs", 4),
            &["3 TLEs", "--run-all"],
        );
    }
    sandbox
        .json(&["test", "--run-all"])
        .expect("s.rs", "TLE AC TLE TLE AC TLE");
}

#[test]
fn solutions_are_optimised() {
    check(
        "assert!(!cfg!(debug_assertions)); std::hint::black_box((0..1_u64 << 50).count());",
        "AC",
        &[],
    );
}

/// `ulimit -s` in a shell's profile lowers the hard limit too.
#[cfg(target_os = "linux")]
#[test]
fn a_cap_on_the_stack_is_worked_around_or_named() {
    let judge_capped = |sandbox: &Sandbox| {
        let mut shell = std::process::Command::new("sh");
        let script = r#"ulimit -s 8192 && exec "$0" test --format json"#;
        sandbox.prepare(shell.args(["-c", script, env!("CARGO_BIN_EXE_verdikt")]));
        crate::support::Run::of(&mut shell).report()
    };
    let deep = "fn down(n: u32) -> u32 {
        if n == 0 { 0 } else { std::hint::black_box(&[down(n - 1); 64])[9] + 1 }
    }";
    let sandbox = Sandbox::doubling();
    sandbox.solution(
        "s.rs",
        &format!("{deep} pub fn f(n: i32) -> i32 {{ n * down(200_000) as i32 / 100_000 }}"),
    );
    judge_capped(&sandbox).expect("s.rs", "AC AC AC");

    sandbox
        .write("cases/p/problem.json", r#"{"io": "stdio"}"#)
        .cases(&[(json!(""), json!("200000"))]);
    sandbox.solution(
        "s.rs",
        &format!("{deep} fn main() {{ print!(\"{{}}\", down(200_000)) }}"),
    );
    sandbox.judge().expect("s.rs", "AC");
    assert_has(
        judge_capped(&sandbox)
            .expect("s.rs", "RE")
            .message("s.rs", 0),
        &["8 MB that `ulimit -Hs`"],
    );
}

#[test]
fn a_pass_in_over_half_the_time_limit_is_marked() {
    let sandbox = Sandbox::doubling();
    sandbox.problem(&["n: integer"], "integer", json!({"timeLimitMs": 1000}));
    // A sleep is never short, and waiting for a core after it is not counted.
    let sleep = "std::thread::sleep(std::time::Duration::from_millis(520))";
    sandbox.rust(
        "slow.rs",
        &format!("(n: i32) -> i32 {{ if n == 2 {{ {sleep} }} n * 2 }}"),
    );
    sandbox.rust(
        "wrong.rs",
        &format!("(n: i32) -> i32 {{ if n == 2 {{ {sleep}; return 0 }} n * 2 }}"),
    );
    let report = sandbox.judge();
    let marks = |solution| {
        report
            .results(solution)
            .iter()
            .map(|row| row["nearLimit"].as_bool())
            .collect::<Vec<_>>()
    };
    assert_eq!(marks("slow.rs"), [false, true, false].map(Some));
    assert_eq!(marks("wrong.rs"), [Some(false); 3]);
    sandbox
        .run(&["test", "slow.rs"])
        .expect(0, &["AC; c/2 took over half the time limit"]);
}

#[test]
fn among_thousands_of_quick_cases_each_failure_is_laid_at_its_own() {
    let sandbox = Sandbox::doubling();
    sandbox.cases(
        &(1..=5000)
            .map(|n| (json!([n]), json!(2 * n)))
            .collect::<Vec<_>>(),
    );
    let function = r#"(n: i32) -> i32 {
        match n {
            2999 | 3001 => println!("beside"),
            3000 => { println!("its own"); return 0 }
            4500 => std::process::abort(),
            _ => {}
        }
        n * 2
    }"#;
    let report = sandbox.rust("s.rs", function).judge();
    let failures = report
        .results("s.rs")
        .into_iter()
        .filter(|row| row["verdict"] != "AC");
    let failures = failures
        .map(|row| json!([row["case"], row["verdict"]]))
        .collect::<Vec<_>>();
    assert_eq!(failures, [json!(["c/3000", "WA"]), json!(["c/4500", "RE"])]);
    assert_has(report.message("s.rs", 2999), &["its own", "c.jsonl:3000"]);
    assert!(!report.message("s.rs", 2999).contains("beside"));
}
