//! In every language, a solution can use its own folder, and can change neither the workspace nor reach the network.

use serde_json::json;

use super::{C, CPP, GO, JAVASCRIPT, KOTLIN, Language, PYPY, judge_with};
use crate::confinement::{Listener, cannot_confine};
use crate::support::{Sandbox, assert_has, in_languages};

/// The `confined` fixture answers `done` if its action worked, and it prints nothing of a refusal itself.
fn check(language: &Language, sandbox: &Sandbox, is_function: bool, variables: &[(&str, &str)]) {
    if cannot_confine() {
        return;
    }
    let listener = Listener::new();
    let requests = [
        format!("write {}", sandbox.absolute("cases/p/notes.md")),
        format!("write {}", sandbox.absolute("solutions/p/new.md")),
        format!("delete {}", sandbox.absolute("cases/p/notes.md")),
        format!("connect {}", listener.port()),
        "own files".to_owned(),
    ];
    let case = |request| {
        (
            if is_function {
                json!([request])
            } else {
                json!(request)
            },
            json!("done"),
        )
    };
    sandbox
        .cases(&requests.map(case))
        .write("cases/p/notes.md", "mine");
    let id = language.submit(sandbox, "confined");

    let report = judge_with(sandbox, variables);
    report.expect(&id, "WA WA WA WA AC");
    let reasons = [
        "cases/p/notes.md",
        "solutions/p/new.md",
        "cases/p/notes.md",
        "use the network",
    ];
    for (position, reason) in reasons.into_iter().enumerate() {
        let message = report.message(&id, position);
        let explanations: Vec<_> = message
            .lines()
            .filter(|line| line.contains("does not let"))
            .collect();
        assert!(!explanations.is_empty(), "{message}");
        // What a runtime does on its own account must not be among them.
        for line in explanations.iter() {
            assert_has(line, &[reason]);
        }
    }
    assert_eq!(sandbox.read("cases/p/notes.md"), "mine");
    assert!(!sandbox.path("solutions/p/new.md").exists());
    assert!(!listener.was_reached());
}

fn check_program(language: &Language, variables: &[(&str, &str)]) {
    if !language.is_missing() {
        check(
            language,
            &Sandbox::stdio(json!({"timeLimitMs": 20_000}), &[]),
            false,
            variables,
        );
    }
}

fn check_function(language: &Language, variables: &[(&str, &str)]) {
    let sandbox = Sandbox::new();
    sandbox.problem(
        &["request: string"],
        "string",
        json!({"timeLimitMs": 20_000}),
    );
    check(language, &sandbox, true, variables);
}

in_languages!(a_function_is_confined: rust java cpp python);
fn a_function_is_confined(language: &Language) {
    check_function(language, &[]);
}

in_languages!(a_program_is_confined: rust java cpp python);
fn a_program_is_confined(language: &Language) {
    check_program(language, &[]);
}

#[test]
fn a_program_in_each_further_language_is_confined() {
    for language in [&C, &GO, &JAVASCRIPT, &KOTLIN, &PYPY] {
        check_program(language, &[]);
    }
}

#[test]
fn a_solution_under_the_sanitizers_is_confined() {
    let sanitize = [("VERDIKT_SANITIZE", "1")];
    check_program(&C, &sanitize);
    if !CPP.is_missing() {
        check_function(&CPP, &sanitize);
    }
}
