//! `--sanitize`, and what only a stricter run can tell.

use serde_json::json;

use super::crashes::{
    expect_marked_lines, frames, function_problem, main_that_calls_f, program_problem,
};
use super::{C, CPP, Language, PYTHON, judge_with};
use crate::support::{Run, assert_has, in_languages, note_skip, succeeds};

in_languages!(each_language_turns_on_its_checks: rust java cpp python);

const SANITIZE: (&str, &str) = ("VERDIKT_SANITIZE", "1");

fn finds_undefined_behaviour(compiler: &str) {
    let probe = format!(
        "echo 'int main() {{}}' | {compiler} -fsanitize=address,undefined -xc++ -o /dev/null -"
    );
    if !succeeds(&probe) {
        return note_skip(&format!("{compiler} has no sanitizers"));
    }
    for (sandbox, ending) in [
        (function_problem(0..=8), ""),
        (program_problem(0..=8), main_that_calls_f(&CPP)),
    ] {
        let text = CPP.fixture("undefined") + ending;
        let report = judge_with(
            sandbox.solution("s.cpp", &text),
            &[SANITIZE, ("VERDIKT_CXX", compiler)],
        );
        expect_marked_lines(
            report.expect("s.cpp", "AC RE RE RE RE RE RE RE RE"),
            "s.cpp",
            &text,
            1..=8,
        );
        for (n, reason) in [
            (3, "container-overflow"),
            (4, "integer overflow"),
            (5, "use-after-free"),
        ] {
            assert_has(
                report.message("s.cpp", n),
                &[reason, "verdikt test --sanitize --exact"],
            );
        }
    }
}

#[test]
fn gcc_finds_undefined_behaviour_at_its_line() {
    finds_undefined_behaviour("g++");
}

#[test]
fn clang_finds_undefined_behaviour_at_its_line() {
    finds_undefined_behaviour("clang++");
}

fn each_language_turns_on_its_checks(language: &Language) {
    let text = language.choose([
        "fn f(n: i32) -> i32 {\n debug_assert!(n == 0); 0 }",
        "class Solution { int f(int n) {\n assert n == 0; return 0; } }",
        "int f(int n) {\n volatile int sum = INT_MAX + n; return 0; }",
        "def f(n):\n return len(b''.decode(errors='misspelt' if n else 'strict'))",
    ]);
    let (sandbox, id) = (function_problem(0..=1), language.file("s"));
    sandbox.solution(&id, text).judge().expect(&id, "AC AC");
    let place = format!("solutions/p/{id}:2");
    let report = sandbox.json(&["test", "--sanitize"]);
    assert_eq!(
        frames(report.expect(&id, "AC RE").message(&id, 1)),
        [&place]
    );
    let run = Run::of(sandbox.command(&["libtest"]).envs([SANITIZE]));
    run.expect(101, &[&place, "VERDIKT_SANITIZE=1 cargo test -- --exact"]);
    sandbox
        .run(&["stress", "p", "--sanitize"])
        .expect(1, &[&place]);
}

#[test]
fn an_overflow_in_rust_is_no_longer_forgiven() {
    let sandbox = function_problem(1..=1);
    sandbox.problem(
        &["n: integer"],
        "integer",
        json!({"overflowChecks": "warn"}),
    );
    sandbox.solution("wraps.rs", "fn f(n: i32) -> i32 { (i32::MAX + n) & 0 }");
    sandbox.solution(
        "past.rs",
        "fn f(n: i32) -> i32 { unsafe { *[0, 0][..1].get_unchecked(n as usize) & 0 } }",
    );
    sandbox.judge().expect("wraps.rs", "AC");
    let report = judge_with(&sandbox, &[SANITIZE]);
    assert_has(
        report.expect("wraps.rs", "RE").message("wraps.rs", 0),
        &["with overflow"],
    );
    assert_has(
        report.expect("past.rs", "RE").message("past.rs", 0),
        &["unsafe precondition", "past.rs:1"],
    );
}

#[test]
fn limits_stretch_so_a_solution_that_is_meant_to_pass_one_is_skipped() {
    let sandbox = function_problem(1..=1);
    let text = "fn f(n: i32) -> i32 { std::hint::black_box(vec![1u8; 100 << 20]); 0 }";
    sandbox
        .solution("s.rs", text)
        .solution("meant.rs", &format!("// verdikt: expect MLE\n{text}"));
    sandbox
        .judge()
        .expect("s.rs", "MLE")
        .expect("meant.rs", "MLE");
    assert_eq!(
        judge_with(&sandbox, &[SANITIZE])
            .expect("s.rs", "AC")
            .expect("meant.rs", "SKIP")
            .status,
        0
    );
}

#[test]
fn a_report_of_the_users_own_sanitizer_is_not_dropped() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = program_problem(0..=1);
    let text = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n);\n\
        volatile int sum = 2147483647 + n; puts(\"0\"); }";
    let report = judge_with(
        sandbox.solution("s.cpp", text),
        &[("VERDIKT_CXX_FLAGS", "-fsanitize=undefined")],
    );
    let message = report.expect("s.cpp", "AC RE").message("s.cpp", 1);
    assert_has(message, &["integer overflow"]);
    assert_eq!(frames(message), ["solutions/p/s.cpp:3"]);
}

#[test]
fn a_cpp_answer_that_changes_suggests_the_flag() {
    if CPP.is_missing() {
        return;
    }
    let sandbox = function_problem(1..=1);
    sandbox.solution(
        "erratic.cpp",
        "#include <unistd.h>\nint f(int n) { return getpid(); }",
    );
    let report = sandbox
        .solution("steady.cpp", "int f(int n) { return -1; }")
        .judge();
    assert_has(
        report.message("erratic.cpp", 0),
        &["changes between runs", "--sanitize"],
    );
    assert!(
        !report
            .expect("steady.cpp", "WA")
            .message("steady.cpp", 0)
            .contains("--sanitize")
    );
    sandbox
        .run(&["stress", "p"])
        .expect(1, &["erratic.cpp: its answer changes between runs"]);
}

#[test]
fn deep_recursion_fails_only_where_a_judge_would_refuse_it() {
    if PYTHON.is_missing() {
        return;
    }
    let function = "def f(n): return f(n - 1) if n else 0\n";
    let program = format!("{function}print(f(int(input())))");
    let programs = program_problem([5, 990, 5000].into_iter());
    programs.solution("plain.py", &program);
    programs.solution(
        "raised.py",
        &format!("import sys; sys.setrecursionlimit(9000)\n{program}"),
    );
    // A validator is never submitted, so it may go as deep as it likes.
    programs.write("cases/p/validator.py", format!("{function}f(5000)"));
    let report = programs.judge();
    report
        .expect("plain.py", "AC AC RE")
        .expect("raised.py", "AC AC AC");
    assert_has(
        report.message("plain.py", 2),
        &["1000 levels", "sys.setrecursionlimit"],
    );

    let functions = function_problem([5, 5000].into_iter());
    functions
        .solution("s.py", function)
        .judge()
        .expect("s.py", "AC AC");
}

#[test]
fn c_has_the_same_checks_and_the_same_lines() {
    if C.is_missing() {
        return;
    }
    let text = "#include <stdio.h>\nvolatile int *cell, row[1];\nint main(void) { int n; scanf(\"%d\", &n);\n\
        if (n == 2) *cell = 1;\nprintf(\"%d\", row[n] * 0); }";
    let sandbox = program_problem(0..=2);
    let report = sandbox.solution("s.c", text).judge();
    assert_eq!(
        frames(report.expect("s.c", "AC AC RE").message("s.c", 2)),
        ["solutions/p/s.c:4"]
    );
    let report = judge_with(&sandbox, &[SANITIZE]);
    assert_eq!(
        frames(report.expect("s.c", "AC RE RE").message("s.c", 1)),
        ["solutions/p/s.c:5"]
    );
}
