//! The user's variables locate tools and libraries, and change nothing else.

use std::process::Command;

use serde_json::json;

use super::submit;
use crate::languages::{JAVA, Language, PYTHON, judge_with};
use crate::support::{Run, Sandbox, in_languages, note_skip};

#[test]
fn pythons_variables_change_no_verdict() {
    if PYTHON.is_missing() {
        return;
    }
    let function = Sandbox::doubling();
    function.solution(
        "s.py",
        "import warnings\ndef f(n):\n    warnings.warn('old')\n    assert n != 2\n    return 2 * n",
    );
    let program = Sandbox::stdio(json!({}), &[("1", ""), ("2", "")]);
    program.solution(
        "s.py",
        "import warnings\nwarnings.warn('old')\nassert input() != '2'",
    );
    // Any one of these would change a verdict if it reached Python.
    let variables = [
        ("PYTHONOPTIMIZE", "1"),
        ("PYTHONWARNINGS", "error"),
        ("PYTHONIOENCODING", "utf-16"),
    ];
    judge_with(&function, &variables).expect("s.py", "AC RE AC");
    judge_with(&program, &variables).expect("s.py", "AC RE");
}

#[test]
fn javas_variables_change_no_verdict() {
    if JAVA.is_missing() {
        return;
    }
    let function = Sandbox::doubling();
    function.solution(
        "s.java",
        "class Solution { int f(int n) { assert false; return n * 2; } }",
    );
    let program = Sandbox::stdio(json!({}), &[("", "")]);
    program.solution(
        "s.java",
        "class Main { public static void main(String[] words) { assert false; } }",
    );
    // Either option would change a verdict if it reached the JVM through any of the variables.
    let variables = ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"]
        .map(|name| (name, "-XX:+UseG1GC -ea"));
    judge_with(&function, &variables).expect("s.java", "AC AC AC");
    judge_with(&program, &variables).expect("s.java", "AC");
}

#[test]
fn javas_variables_do_not_reach_its_compiler() {
    if JAVA.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox.solution(
        "s.java",
        "class Solution { int f(int n) { var twice = n * 2; return twice; } }",
    );
    let variables = [
        ("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC"),
        ("JDK_JAVAC_OPTIONS", "--release 8"),
    ];
    sandbox
        .judge_with_own_cache(&variables)
        .expect("s.java", "AC AC AC");
}

in_languages!(a_solution_sees_the_search_path_and_no_stray_variable: rust java cpp python);
fn a_solution_sees_the_search_path_and_no_stray_variable(language: &Language) {
    let functions = [
        "fn f(name: String) -> bool { std::env::var_os(name).is_some() }",
        "class Solution { boolean f(String name) { return System.getenv(name) != null; } }",
        "bool f(string name) { return getenv(name.c_str()); }",
        "import os\ndef f(name): return name in os.environ",
    ];
    let sandbox = Sandbox::new();
    sandbox.problem(&["name: string"], "boolean", json!({}));
    sandbox.cases(&[
        (json!(["PATH"]), json!(true)),
        (json!(["LOCAL"]), json!(false)),
    ]);
    let file = submit(&sandbox, language, functions);
    judge_with(&sandbox, &[("LOCAL", "1")]).expect(&file, "AC AC");
}

#[test]
fn variables_that_locate_libraries_pass_through() {
    if PYTHON.is_missing() {
        return;
    }
    let function = Sandbox::doubling();
    function.write("library/factor.py", "K = 2");
    function.solution("s.py", "from factor import K\ndef f(n): return K * n");
    let library = function.absolute("library");
    judge_with(&function, &[("PYTHONPATH", &library)]).expect("s.py", "AC AC AC");

    let program = Sandbox::stdio(json!({}), &[("", &library)]);
    program.solution(
        "s.py",
        "import factor, os\nprint(os.environ['LD_LIBRARY_PATH'])",
    );
    judge_with(
        &program,
        &[("PYTHONPATH", &library), ("LD_LIBRARY_PATH", &library)],
    )
    .expect("s.py", "AC");
}

#[test]
fn a_runtime_may_be_named_by_a_relative_path() {
    if JAVA.is_missing() {
        return;
    }
    let java = Run::of(Command::new("sh").args(["-c", "command -v java"]));
    if java.status != 0 {
        return note_skip("there is no java on PATH");
    }
    let sandbox = Sandbox::doubling();
    submit(&sandbox, &JAVA, super::DOUBLING_FUNCTIONS);
    std::os::unix::fs::symlink(java.stdout.trim_end(), sandbox.path("java")).unwrap();
    judge_with(&sandbox, &[("VERDIKT_JAVA", "./java")]).expect("s.java", "AC AC AC");
}
