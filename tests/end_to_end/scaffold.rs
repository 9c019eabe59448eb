//! `verdikt scaffold`, which writes a file to fill in.

mod formats;
mod languages;

use serde_json::json;

use crate::support::{DOUBLE, Sandbox, assert_has};

const PYTHON_PLACEHOLDER: &str = "raise NotImplementedError";

/// Runs `scaffold` for the problem `p`, and returns the path of the new file.
#[track_caller]
fn scaffold(sandbox: &Sandbox, kind: &str, extension: &str) -> String {
    let report = sandbox.json(&["scaffold", "p", kind, "--language", extension]);
    assert_eq!(report.status, 0, "{:#}", report.document);
    report.document["path"].as_str().unwrap().to_owned()
}

/// Replaces a piece of a file, which must have that piece.
#[track_caller]
fn edit(sandbox: &Sandbox, path: &str, old: &str, new: &str) {
    let text = sandbox.read(path);
    assert_has(&text, &[old]);
    sandbox.write(path, text.replace(old, new));
}

/// A stdin/stdout problem in which the answer is twice the input.
fn doubling_program() -> Sandbox {
    let keys = json!({"format": ["n"], "constraints": ["1 <= n <= 9"]});
    Sandbox::stdio(keys, &[("1\n", "2\n"), ("3\n", "6\n")])
}

#[test]
fn it_says_where_the_file_is_and_what_to_do_next() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("good.rs", DOUBLE);
    let root = sandbox.absolute("");
    sandbox
        .run(&["scaffold", "p", "reference", "--root", &root])
        .expect(
            0,
            &[
                "wrote solutions/p/reference.rs",
                "this problem's solutions use that language most",
                "Next: fill in solutions/p/reference.rs, then verdikt check --root",
            ],
        );
    assert_has(
        &sandbox.read("solutions/p/reference.rs"),
        &["// verdikt: reference\n", "pub fn f(n: i32) -> i32 {"],
    );
    assert_eq!(
        sandbox
            .json(&["scaffold", "@p", "checker", "-l", ".PY"])
            .document,
        json!({"version": 1, "problem": "p", "kind": "checker", "path": "cases/p/checker.py",
               "language": "py", "template": null, "next": "verdikt check @p",
               "warnings": [], "errors": []})
    );
}

#[test]
fn the_default_language_is_the_one_in_use() {
    let language = |sandbox: &Sandbox, kind| {
        let report = sandbox.json(&["scaffold", "p", kind]);
        report.document["language"].as_str().unwrap().to_owned()
    };
    assert_eq!(language(&Sandbox::doubling(), "solution"), "py");

    let sandbox = Sandbox::doubling();
    // Go has the most files, but cannot be used for a function.
    for file in [
        "q/a.go", "q/b.go", "q/c.go", "q/a.java", "r/a.java", "r/a.rs",
    ] {
        sandbox.write(&format!("solutions/{file}"), "");
    }
    assert_eq!(language(&sandbox, "validator"), "java");
    sandbox.solution("a.cc", "");
    assert_eq!(language(&sandbox, "checker"), "cpp");

    let sandbox = doubling_program();
    sandbox.solution("a.rs", "");
    assert_eq!(language(&sandbox, "solution"), "rs");
    assert_eq!(language(&sandbox, "generator"), "rs");
    sandbox
        .run(&["scaffold", "p", "reference"])
        .expect(0, &["reference.py", "the code that reads the input"]);
}

#[test]
fn nothing_is_overwritten() {
    let sandbox = Sandbox::doubling();
    let mine = "def f(n): return 2 * n";
    sandbox
        .solution("solution.py", mine)
        .solution("reference.py", mine);
    sandbox.write("cases/p/checker.rs", "// mine");
    let again = |kind| sandbox.json(&["scaffold", "p", kind, "-l", "py"]);

    assert_eq!(
        scaffold(&sandbox, "solution", "py"),
        "solutions/p/solution-2.py"
    );
    again("solution").expect_error(&["solution-2.py", "still a stub"]);
    again("reference").expect_error(&["reference.py", "exists already"]);
    again("checker").expect_error(&["cases/p/checker.rs", "can have only one"]);
    assert_eq!(sandbox.read("solutions/p/solution.py"), mine);
    assert_eq!(sandbox.read("solutions/p/reference.py"), mine);
    assert!(!sandbox.path("cases/p/checker.py").exists());
}

#[test]
fn what_cannot_be_written_is_refused_with_the_remedy() {
    let refuse = |sandbox: &Sandbox, kind, extension, pieces: &[&str]| {
        sandbox
            .json(&["scaffold", "p", kind, "-l", extension])
            .expect_error(pieces);
    };
    let sandbox = Sandbox::doubling();
    refuse(
        &sandbox,
        "checker",
        "go",
        &["only for a stdin/stdout", "`rs`, `java`"],
    );
    refuse(
        &sandbox,
        "solution",
        "python",
        &["the extension `python`", "`py`"],
    );
    refuse(&sandbox, "interactor", "py", &["possible values"]);
    sandbox.write(
        "cases/p/adapter.py",
        "class Adapter:\n    def f(self, n): return g()",
    );
    refuse(
        &sandbox,
        "reference",
        "rs",
        &["adapter.py", "verdikt new p FILE"],
    );
    // A helper gets the values of a case, so an adapter does not affect it.
    scaffold(&sandbox, "validator", "py");

    let sandbox = Sandbox::stdio(json!({"inputFile": "a\".in"}), &[]);
    refuse(&sandbox, "solution", "py", &["the character `\"`"]);
    let perl = "[languages.perl]\nextensions = ['pl']\nrun = 'perl {source}'\n";
    sandbox.write("verdikt.toml", perl);
    refuse(&sandbox, "solution", "pl", &["add a key such as comment"]);
    sandbox.write("verdikt.toml", format!("{perl}comment = '#'"));
    refuse(&sandbox, "solution", "pl", &["set `template`"]);
    refuse(
        &sandbox,
        "checker",
        "pl",
        &["write cases/p/checker.pl yourself"],
    );

    let keys = json!({"io": "interactive", "checkerStyle": "kattis"});
    sandbox.write("cases/p/problem.json", keys.to_string());
    refuse(
        &sandbox,
        "checker",
        "py",
        &["put the check in the interactor"],
    );
}

#[test]
fn every_kind_counts_as_absent_until_it_is_filled_in() {
    let function_problem = Sandbox::doubling();
    function_problem.solution("good.py", "def f(n): return 2 * n");
    let program_problem = doubling_program();
    program_problem.solution("good.py", "print(2 * int(input()))");
    for sandbox in [function_problem, program_problem] {
        let kinds = ["checker", "validator", "generator", "reference", "solution"];
        let paths = kinds.map(|kind| scaffold(&sandbox, kind, "py"));
        for path in &paths {
            // An editor changes the layout, and the user adds a note.
            let text = sandbox.read(path) + "# Later.\n";
            let text = text
                .replace("    ", "\t")
                .replace('"', "'")
                .replace('\n', " \r\n");
            sandbox.write(path, text);
        }
        for command in [&["test"][..], &["stress", "p", "--runs", "3"]] {
            let run = sandbox.run(command);
            run.expect(0, &[]);
            for path in &paths {
                assert_eq!(run.stderr.matches(path).count(), 1, "{}", run.stderr);
            }
        }
    }
}

#[test]
fn a_message_points_to_scaffold_and_then_to_the_stub() {
    let sandbox = Sandbox::stdio(json!({"checkerStyle": "kattis"}), &[("1", "1")]);
    sandbox.solution("a.py", "print(1)");
    sandbox
        .judge()
        .expect_error(&["`verdikt scaffold p checker`"]);
    scaffold(&sandbox, "checker", "py");
    sandbox
        .judge()
        .expect_error(&["fill in cases/p/checker.py"]);
    // A stub does not count as a second checker.
    sandbox.write("cases/p/checker.rs", "fn main() { std::process::exit(42) }");
    sandbox.judge().expect("a.py", "AC");
}

#[test]
fn a_program_starts_from_the_template() {
    let sandbox = doubling_program();
    sandbox.write("verdikt.toml", "[python]\ntemplate = 'lib/start.py'");
    sandbox
        .json(&["scaffold", "p", "solution"])
        .expect_error(&["verdikt.toml:2", "there is no file `lib/start.py`"]);
    let template = "#!/usr/bin/env python3\r\nn = int(input())\r\nprint(n - n)\r\n";
    sandbox.write("lib/start.py", template);
    let path = scaffold(&sandbox, "solution", "py");
    let text = sandbox.read(&path);
    assert!(text.starts_with(template) && !text.replace("\r\n", "").contains('\n'));

    // The stub does not depend on the template, which may change later.
    sandbox.write("lib/start.py", "");
    sandbox.run(&["test"]).expect(2, &["this file is a stub"]);
    edit(&sandbox, &path, "n - n", "n + n");
    sandbox.judge().expect("solution.py", "AC AC");
    assert!(
        !sandbox
            .read(&scaffold(&sandbox, "generator", "py"))
            .contains("#!")
    );
}

#[test]
fn a_function_follows_the_template_unless_that_would_break_it() {
    let sandbox = Sandbox::doubling();
    sandbox.write("verdikt.toml", "[python]\ntemplate = 'start.py'");
    sandbox.write("start.py", "def twice(n): return 2 * n\n");
    let path = scaffold(&sandbox, "solution", "py");
    edit(&sandbox, &path, PYTHON_PLACEHOLDER, "return twice(n)");
    sandbox.judge().expect("solution.py", "AC AC AC");

    for (template, reason) in [
        ("n = int(input())", "may read standard input"),
        ("class Solution:\n    pass", "has its own `Solution`"),
    ] {
        sandbox.write("start.py", template);
        sandbox
            .run(&["scaffold", "p", "reference"])
            .expect(0, &[reason]);
        assert!(!sandbox.read("solutions/p/reference.py").contains(template));
        std::fs::remove_file(sandbox.path("solutions/p/reference.py")).unwrap();
    }
}

#[test]
fn an_interactive_solution_does_not_wait_for_the_whole_input() {
    let sandbox = Sandbox::new();
    let keys = json!({"io": "interactive", "checkerStyle": "testlib", "format": ["n"]});
    sandbox
        .write("cases/p/problem.json", keys.to_string())
        .write("cases/p/1.in", "4")
        .write(
            "cases/p/interactor.py",
            "print(4, flush=True)\nexit(input() != '8')",
        );
    let python = scaffold(&sandbox, "solution", "py");
    edit(
        &sandbox,
        &python,
        PYTHON_PLACEHOLDER,
        "print(2 * int(input()), flush=True)",
    );
    let rust = scaffold(&sandbox, "solution", "rs");
    let body = r#"let n: i32 = words.next().unwrap().parse().unwrap();
        writeln!(output, "{}", 2 * n).unwrap();"#;
    edit(&sandbox, &rust, "todo!()", body);
    sandbox
        .judge()
        .expect("solution.py", "AC")
        .expect("solution.rs", "AC");
}

#[test]
fn a_python_helper_that_fails_an_assert_is_told_how_to_reject() {
    let sandbox = Sandbox::doubling();
    sandbox.solution("s.py", "def f(n): return min(2 * n, 4)");
    let checker = "def check(n, expected, actual):\n    assert actual == expected\n    return True";
    sandbox
        .write("cases/p/checker.py", checker)
        .judge()
        .expect_error(&["checker.py:2", "print the reason and `return False`"]);
    sandbox
        .write("cases/p/validator.py", "def validate(n): assert n > 5")
        .judge()
        .expect_error(&["validator.py:1", "`return False`"]);

    for (style, advice) in [
        ("testlib", "`sys.exit(\"the reason\")`"),
        ("kattis", "`sys.exit(43)`"),
    ] {
        Sandbox::stdio(json!({"checkerStyle": style}), &[("1", "1")])
            .solution("s.py", "print(2)")
            .write("cases/p/checker.py", "assert 1 == 2")
            .judge()
            .expect_error(&["a failed `assert`", advice]);
    }
}
