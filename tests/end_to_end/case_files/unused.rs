//! A file that looks as if it should be judged, and is not, is named in a warning.

use serde_json::json;

use crate::support::{ECHO, Sandbox, assert_has};

fn echoing() -> Sandbox {
    let sandbox = Sandbox::stdio(json!({}), &[]);
    sandbox
        .solution("echo.rs", ECHO)
        .write("cases/p/1.in", "1")
        .write("cases/p/1.out", "1");
    sandbox
}

fn warnings(sandbox: &Sandbox) -> String {
    sandbox.judge().expect("echo.rs", "AC").document["warnings"].to_string()
}

#[test]
fn a_case_or_a_checker_under_another_name_is_named() {
    let sandbox = echoing();
    let names = [
        "input2.txt",
        "output2.txt",
        "2.in.txt",
        "in2",
        "02",
        "02.a",
        "big/3.dat",
        "checker.py.txt",
        "old/checker.py",
    ];
    for name in names {
        sandbox.write(&format!("cases/p/{name}"), "2");
    }
    let said = warnings(&sandbox);
    assert_has(&said, &["9 files not used", "NAME.in"]);
    for name in names {
        assert_has(&said, &[&format!("`{name}`")]);
    }
}

#[test]
fn a_solution_that_is_not_judged_is_named() {
    for name in ["a.py3", "a.py.txt", "a.pas", "mine", "_fast.py", "2.in"] {
        let sandbox = echoing();
        assert_has(
            &warnings(sandbox.solution(name, "")),
            &[&format!("solutions/p/{name}"), "not judged"],
        );
    }
}

#[test]
fn notes_libraries_and_files_that_are_set_aside_earn_no_warning() {
    let sandbox = echoing();
    for folder in ["cases", "solutions"] {
        for name in [
            "README.md",
            "notes.txt",
            "figure.png",
            "io.h",
            "_words.txt",
            "echo.rs~",
        ] {
            sandbox.write(&format!("{folder}/p/{name}"), "");
        }
    }
    sandbox
        .write("cases/p/_old/2.dat", "")
        .write("cases/p/lib/io.hpp", "");
    sandbox
        .solution("_util.py", "")
        .solution("user.py", "import _util");
    let report = sandbox.json(&["test", "echo.rs"]);
    assert_eq!(
        report.expect("echo.rs", "AC").document["warnings"],
        json!([])
    );
}

#[test]
fn settings_for_a_folder_that_has_no_cases_are_named() {
    let sandbox = echoing();
    let problem =
        json!({"io": "stdio", "validatorArgs": {"smal": []}, "compareByFolder": {"larg": {}}});
    assert_has(
        &warnings(sandbox.write("cases/p/problem.json", problem.to_string())),
        &["`smal`", "`larg`"],
    );
}

#[test]
fn add_names_the_tests_in_a_folder_that_it_does_not_take() {
    let sandbox = echoing();
    sandbox
        .write("t/2.in", "2")
        .write("t/2.out", "2")
        .write("t/input3.txt", "3")
        .write("t/main.cpp", "");
    sandbox
        .run(&["add", "p", "t"])
        .expect(0, &["skipped 1 file: `input3.txt`"]);
}
