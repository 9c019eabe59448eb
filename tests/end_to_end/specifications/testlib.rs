//! Checkers that are written on testlib.

use serde_json::{Value, json};

use crate::languages::CPP;
use crate::support::{ECHO, Sandbox, assert_has};

/// The solution prints its input, so each case is an output and its answer.
fn checked_by(checker: &str, keys: Value, cases: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::stdio(keys, cases);
    sandbox.write(
        "cases/p/testlib.h",
        include_str!("../../fixtures/testlib/testlib.h"),
    );
    sandbox
        .write("cases/p/checker.cpp", checker)
        .solution("echo.rs", ECHO);
    sandbox
}

/// Gives as much credit as the output asks for.
const GRADER: &str = r#"#include "testlib.h"
int main(int argc, char* argv[]) {
    registerTestlibCmd(argc, argv);
    int credit = ouf.readInt();
    if (credit == -1) quit(_wa, "plainly wrong");
    if (credit == -2) quit(_fail, "the jury is wrong");
    if (credit == -3) quit(_ok, "right");
    quit(_pc(credit), "graded");
}"#;

#[test]
fn less_than_full_credit_is_a_wrong_answer() {
    if CPP.is_missing() {
        return;
    }
    // Several of these are also statuses with meanings of their own.
    let outputs = ["0", "1", "3", "7", "42", "50", "99", "100", "200"];
    let report = checked_by(GRADER, json!({}), &outputs.map(|output| (output, "100"))).judge();
    assert_has(
        report
            .expect("echo.rs", "WA WA WA WA WA WA WA AC AC")
            .message("echo.rs", 0),
        &["graded"],
    );
}

#[test]
fn full_credit_is_what_the_cases_own_answer_gets() {
    if CPP.is_missing() {
        return;
    }
    let cases = [("100", "200"), ("200", "200"), ("100", "-3"), ("-3", "200")];
    let report = checked_by(GRADER, json!({}), &cases).judge();
    assert_has(
        report
            .expect("echo.rs", "WA AC WA AC")
            .message("echo.rs", 0),
        &["partially correct (100)"],
    );
}

#[test]
fn points_and_a_failure_of_the_jury_each_get_their_own_advice() {
    for (status, advice) in [
        (7, "points from the ROLE are not supported"),
        (3, "the stored answer is right"),
    ] {
        let program = format!("fn main() {{ std::process::exit({status}) }}");
        for (role, io) in [("checker", "stdio"), ("interactor", "interactive")] {
            let sandbox = Sandbox::stdio(json!({}), &[("1", "1")]);
            sandbox.write(
                "cases/p/problem.json",
                json!({"io": io, "checkerStyle": "testlib"}).to_string(),
            );
            sandbox
                .write(&format!("cases/p/{role}.rs"), &program)
                .solution("s.rs", "fn main() {}");
            sandbox
                .judge()
                .expect_error(&[&format!("status {status}"), &advice.replace("ROLE", role)]);
        }
    }
}

#[test]
fn a_checker_that_only_prints_its_verdict_passes_nothing_wrong() {
    // It crashes on an output that is not a number, which is no sign that it can reject.
    let checker = r#"fn main() {
        let number = |at| std::fs::read_to_string(std::env::args().nth(at).unwrap()).unwrap().parse::<i32>().unwrap();
        println!("{}", if number(2) == number(3) { "AC" } else { "WA" });
    }"#;
    let sandbox = Sandbox::stdio(json!({}), &[("1", "1"), ("1", "2")]);
    sandbox
        .write("cases/p/checker.rs", checker)
        .solution("echo.rs", ECHO);
    sandbox.judge().expect("echo.rs", "AC").expect_error(&[
        "checker.rs",
        "rejected none",
        "checkerStyle",
    ]);
}

#[test]
fn a_checker_that_gives_credit_can_still_reject_and_fail() {
    if CPP.is_missing() {
        return;
    }
    let cases = [
        ("100", "100"),
        ("-1", "100"),
        ("words", "100"),
        ("-2", "100"),
    ];
    let report = checked_by(GRADER, json!({}), &cases).judge();
    report
        .expect("echo.rs", "AC WA WA")
        .expect_error(&["checker.cpp", "the jury is wrong"]);
}

#[test]
fn further_arguments_reach_the_checker_and_are_no_report_file() {
    if CPP.is_missing() {
        return;
    }
    let checker = r#"#include "testlib.h"
    #include <string>
    int main(int argc, char* argv[]) {
        registerTestlibCmd(argc, argv);
        std::string reason = "given";
        for (int index = 4; index < argc; index++) reason += std::string(" ") + argv[index];
        quit(ouf.readInt() == ans.readInt() ? _ok : _wa, (reason + ".").c_str());
    }"#;
    for arguments in [
        &["strict"][..],
        &["strict", "2"],
        &["strict", "2", "3", "4"],
    ] {
        let sandbox = checked_by(
            checker,
            json!({"checkerArgs": arguments}),
            &[("1", "1"), ("1", "2")],
        );
        let report = sandbox.judge();
        assert!(!sandbox.path("strict").exists());
        let reason = format!("given {}.", arguments.join(" "));
        assert_has(
            report.expect("echo.rs", "AC WA").message("echo.rs", 1),
            &[&reason],
        );
    }
}

#[test]
fn a_checker_without_testlib_finds_its_arguments_after_the_three_files() {
    let checker = r#"fn main() {
        let arguments: Vec<_> = std::env::args().collect();
        let output = std::fs::read_to_string(&arguments[2]).unwrap();
        std::process::exit(i32::from(!arguments[4..].contains(&output)))
    }"#;
    let sandbox = Sandbox::stdio(
        json!({"checkerArgs": ["a", "b"]}),
        &[("a", "b"), ("b", "a"), ("c", "a")],
    );
    sandbox
        .write("cases/p/checker.rs", checker)
        .solution("echo.rs", ECHO);
    sandbox.judge().expect("echo.rs", "AC AC WA");
}
