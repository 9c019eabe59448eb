//! Toolchains that are missing, too old or overridden. Only the last test needs a real one.

use super::{PYTHON, judge_with};
use crate::support::{Run, Sandbox, assert_has};

const MISSING: [(&str, &str); 3] = [
    ("VERDIKT_JAVAC", "./no-javac"),
    ("VERDIKT_CXX", "./no-cxx"),
    ("VERDIKT_PYTHON", "./no-python"),
];
const FILES: [&str; 3] = ["s.java", "s.cpp", "s.py"];

fn in_every_language() -> Sandbox {
    let sandbox = Sandbox::doubling();
    FILES
        .iter()
        .fold(&sandbox, |sandbox, file| sandbox.solution(file, ""))
        .rust("good.rs", "(n: i32) -> i32 { n * 2 }");
    sandbox
}

#[test]
fn a_missing_toolchain_is_skipped_with_the_reason() {
    let report = judge_with(&in_every_language(), &MISSING);
    assert_eq!(report.expect("good.rs", "AC AC AC").status, 0);
    for (file, (variable, command)) in FILES.into_iter().zip(MISSING) {
        assert_has(
            report.expect(file, "SKIP SKIP SKIP").message(file, 0),
            &[command, variable],
        );
    }
}

#[test]
fn its_trials_are_listed_as_ignored() {
    let listing = Run::of(
        in_every_language()
            .command(&["libtest", "--", "--list", "--ignored"])
            .envs(MISSING),
    );
    listing.expect(
        0,
        &[
            "p::s.java::c/1: test",
            "p::s.cpp::c/2: test",
            "p::s.py::c/3: test",
        ],
    );
    assert!(!listing.stdout.contains("good.rs"), "{listing:?}");
}

#[test]
fn strictness_makes_it_an_error() {
    let sandbox = in_every_language();
    let variables = MISSING.map(|(variable, _)| variable);
    Run::of(sandbox.command(&["test", "--strict"]).envs(MISSING)).expect(2, &variables);
    Run::of(
        sandbox
            .command(&["test"])
            .envs(MISSING)
            .env("VERDIKT_STRICT", "1"),
    )
    .expect(2, &variables);
}

#[test]
fn an_old_toolchain_is_skipped_with_its_version() {
    let old = [
        (
            "VERDIKT_JAVAC",
            r#"sh -c 'echo javac full version \"11.0.2+9\"' --"#,
        ),
        ("VERDIKT_PYTHON", r"sh -c 'echo; echo 3.6.9' --"),
        MISSING[1],
    ];
    let report = judge_with(&in_every_language(), &old);
    assert_has(
        report
            .expect("s.java", "SKIP SKIP SKIP")
            .message("s.java", 0),
        &["is 11.0.2+9", "17 or later"],
    );
    assert_has(
        report.expect("s.py", "SKIP SKIP SKIP").message("s.py", 0),
        &["is 3.6.9", "3.9 or later"],
    );
}

#[test]
fn flags_reach_the_toolchain() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox.solution("s.py", "def f(n):\n    assert n != 2\n    return 2 * n");
    judge_with(&sandbox, &[]).expect("s.py", "AC RE AC");
    judge_with(&sandbox, &[("VERDIKT_PYTHON_FLAGS", "-O")]).expect("s.py", "AC AC AC");
    judge_with(&sandbox, &[("VERDIKT_PYTHON_FLAGS", "'-O")])
        .expect_error(&["VERDIKT_PYTHON_FLAGS", "quotes"]);
}
