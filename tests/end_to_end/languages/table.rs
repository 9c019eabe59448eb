//! Go, JavaScript, Kotlin and PyPy, each held to the same limits in the same way.

mod imports;
mod javascript;

use serde_json::json;

use super::{GO, JAVASCRIPT, KOTLIN, Language, PYPY, judge_with};
use crate::support::{ECHO, Sandbox, assert_has};

/// What each `runtime` fixture does on an input, and the verdict. It prints `ok` if it gets to its end.
const TRIALS: [(&str, &str); 7] = [
    ("plain", "AC"),
    ("deep", "AC"),
    ("garbage", "AC"),
    ("hoard", "MLE"),
    ("throw", "RE"),
    ("exit", "RE"),
    ("runaway", "RE"),
];

fn check_runtime(language: &Language, runaway: &str, place: &str) {
    if language.is_missing() {
        return;
    }
    let keys = json!({"timeLimitMs": 20_000, "memoryLimitMb": 128});
    let sandbox = Sandbox::stdio(keys, &TRIALS.map(|(input, _)| (input, "ok")));
    let id = language.submit(&sandbox, "runtime");
    let report = sandbox.judge();
    let verdicts =
        TRIALS.map(|(input, verdict)| if input == "runaway" { runaway } else { verdict });
    report.expect(&id, &verdicts.join(" "));
    assert_has(&report.results(&id)[4].to_string(), &[place]);
    if runaway == "RE" {
        assert_has(report.message(&id, 6), &["stack overflow"]);
    }
}

#[test]
fn go_is_judged_fairly() {
    check_runtime(&GO, "MLE", "solutions/p/runtime.go:");
}

#[test]
fn javascript_is_judged_fairly() {
    check_runtime(&JAVASCRIPT, "RE", "solutions/p/runtime.js:");
}

#[test]
fn kotlin_is_judged_fairly() {
    check_runtime(&KOTLIN, "RE", "solutions/p/runtime.kt:");
}

#[test]
fn pypy_is_judged_fairly() {
    check_runtime(&PYPY, "MLE", "solutions/p/runtime.py");
}

#[test]
fn a_compile_error_names_the_users_line() {
    for (language, text) in [
        (&GO, "package main\nfunc main() { x }"),
        (&JAVASCRIPT, "\nlet let = 1"),
    ] {
        if !language.is_missing() {
            let (sandbox, id) = (Sandbox::stdio(json!({}), &[("", "")]), language.file("s"));
            let report = sandbox.solution(&id, text).run(&["test"]);
            report.expect(1, &["CE", &format!(" solutions/p/{id}:2")]);
        }
    }
}

#[test]
fn javascript_is_a_main_module_of_either_kind_and_fits_a_small_limit() {
    if JAVASCRIPT.is_missing() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({"memoryLimitMb": 16}), &[("2", "4")]);
    sandbox
        .write("package.json", r#"{"type": "module"}"#)
        .solution("_twice.cjs", "module.exports = (n) => 2 * n");
    let script = "#!/usr/bin/env node\nconst twice = require('./_twice.cjs');
        if (require.main === module) process.stdin.on('data', (n) => console.log(twice(n)))";
    let module =
        "import fs from 'fs'; console.log(2 * await fs.promises.readFile('/dev/stdin', 'utf8'))";
    let report = sandbox
        .solution("script.js", script)
        .solution("module.js", module)
        .judge();
    assert_eq!(
        report
            .expect("script.js", "AC")
            .expect("module.js", "AC")
            .status,
        0
    );
}

#[test]
fn a_missing_toolchain_is_a_skip() {
    let sandbox = Sandbox::stdio(json!({}), &[("", "")]);
    for (file, variable) in [
        ("s.go", "VERDIKT_GO"),
        ("s.js", "VERDIKT_NODE"),
        ("s.kt", "VERDIKT_KOTLINC"),
    ] {
        let report = judge_with(sandbox.solution(file, ""), &[(variable, "./none")]);
        assert_has(report.expect(file, "SKIP").message(file, 0), &[variable]);
        std::fs::remove_file(sandbox.path(&format!("solutions/p/{file}"))).unwrap();
    }
}

#[test]
fn an_edit_to_a_package_of_the_workspaces_go_module_is_judged() {
    if GO.is_missing() {
        return;
    }
    let sandbox = Sandbox::stdio(json!({}), &[("", "2")]);
    let program = "package main\nimport (\"fmt\"; \"mine/k\")\nfunc main() { fmt.Print(k.K) }";
    sandbox
        .write("go.mod", "module mine\ngo 1.16")
        .solution("s.go", program);
    sandbox
        .write("k/k.go", "package k\nconst K = 2")
        .judge()
        .expect("s.go", "AC");
    sandbox
        .write("k/k.go", "package k\nconst K = 3")
        .judge()
        .expect("s.go", "WA");
}

#[test]
fn a_checker_that_crashes_rejects_nothing() {
    let go = "package main\nimport \"os\"\nfunc main() { if b, _ := os.ReadFile(os.Args[2]); b[0] == '1' { panic(1) } }";
    let javascript =
        "if (require('fs').readFileSync(process.argv[3], 'utf8') == 1) throw new Error()";
    for (language, checker) in [(&GO, go), (&JAVASCRIPT, javascript)] {
        if !language.is_missing() {
            let sandbox = Sandbox::stdio(
                json!({"checkerStyle": "testlib"}),
                &[("1", "0"), ("2", "0")],
            );
            sandbox.write(&format!("cases/p/{}", language.file("checker")), checker);
            let report = sandbox.solution("s.rs", ECHO).judge();
            report.expect("s.rs", "AC").expect_error(&["checker"]);
        }
    }
}
