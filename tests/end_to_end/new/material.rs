//! `new` does not take one kind of material for another.

use serde_json::json;

use super::{DOUBLE, check_refusal, problem_from};
use crate::support::{Sandbox, assert_has};

const PROGRAM: &str = "fn main() { println!(\"{}\", std::io::stdin().lines().count()) }";

#[test]
fn a_function_is_not_taken_for_a_program() {
    for (file, text, language) in [
        (
            "s.js",
            "var twice = function(n) { return 2 * n; };",
            "JavaScript",
        ),
        (
            "s.js",
            "const twice = (n) => 2 * n;\nconsole.log(twice(2));",
            "JavaScript",
        ),
        (
            "s.js",
            "// It needs no stdin.\nfunction twice(n) { return 2 * n; }",
            "JavaScript",
        ),
        ("s.go", "func twice(n int) int { return 2 * n }", "Go"),
        (
            "s.go",
            "package main\nfunc twice(n int) int { return 2 * n }\nfunc main() { println(twice(2)) }",
            "Go",
        ),
        ("s.c", "int twice(int n) { return 2 * n; }", "C"),
        (
            "s.c",
            "int twice(int n)\n{\n  return 2 * n;\n}\nint main(void) { return twice(0); }",
            "C",
        ),
        (
            "s.kt",
            "class Solution { fun twice(n: Int): Int = 2 * n }",
            "Kotlin",
        ),
    ] {
        let reason = format!("{language} is not supported for function problems");
        check_refusal(file, text, &[], &[&reason, "--entry main"]);
        assert_eq!(
            problem_from(file, text, &["--entry", "main"]),
            json!({"io": "stdio"})
        );
    }
    let sandbox = Sandbox::stdio(json!({}), &[("1", "2")]);
    sandbox.write("s.go", "func twice(n int) int { return 2 * n }");
    sandbox
        .json(&["new", "p", "s.go"])
        .expect_error(&["does not fit"]);
}

#[test]
fn a_program_needs_no_flag() {
    for (file, text) in [
        (
            "s.js",
            "const twice = (n) => 2 * n;\nconsole.log(twice(+require('fs').readFileSync(0)));",
        ),
        ("s.js", "console.log('hello');"),
        ("s.go", "package main\nfunc main() { println(1) }"),
        (
            "s.c",
            "int twice(int n) { return 2 * n; }\nint main() { int n; scanf(\"%d\", &n); }",
        ),
        ("s.c", "int main(void) {\n  for (;;) { puts(\"y\"); }\n}"),
        (
            "s.kt",
            "fun twice(n: Int) = 2 * n\nfun main() = println(twice(readlnOrNull()!!.toInt()))",
        ),
    ] {
        assert_eq!(
            problem_from(file, text, &[]),
            json!({"io": "stdio"}),
            "{text}"
        );
    }
}

#[test]
fn another_judges_package_is_refused_with_a_way_in() {
    for (settings, format) in [
        ("problem.xml", "Polygon"),
        ("info.toml", "Library Checker"),
        ("task.yaml", "CMS"),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write(&format!("all/k/{settings}"), "")
            .write("all/k/sol/a.rs", PROGRAM);
        let settings = format!("all/k/{settings}");
        for arguments in [
            &["new", "p", "all/k"][..],
            &["new", "p", &settings],
            &["new", "all/k"],
            &["new", "all"],
        ] {
            sandbox.json(arguments).expect_error(&[
                format,
                "verdikt new PROBLEM FILE",
                "cases/PROBLEM/",
            ]);
            assert!(!sandbox.path("solutions").exists());
        }
    }
    check_refusal(
        "k.zip",
        "PK\x03\x04\0\0",
        &[],
        &["archive", "Polygon", "unpack it"],
    );
    check_refusal("problem.yaml", "name: K", &[], &["the package's folder"]);
}

#[test]
fn a_checker_in_a_folder_does_not_become_a_solution() {
    let sandbox = Sandbox::new();
    sandbox
        .write("k/a.rs", PROGRAM)
        .write("k/checker.rs", format!("{PROGRAM} // checks"));
    sandbox.write(
        "k/val.cpp",
        "#include \"testlib.h\"\nint main() { getchar(); }",
    );
    let report = sandbox.json(&["new", "p", "k"]);
    assert_eq!(
        report.document["written"],
        json!(["solutions/p/a.rs", "cases/p/problem.json"])
    );
    assert_has(
        &report.document["warnings"].to_string(),
        &["checker.rs", "val.cpp", "not a solution"],
    );
}

#[test]
fn five_hundred_solutions_of_one_problem_are_imported() {
    let sandbox = Sandbox::new();
    for number in 0..500 {
        let text = format!(
            "class Solution:\n    def twice(self, n{number}: int) -> int: return 2 * n{number}"
        );
        sandbox.write(&format!("twice/by{number}.py"), text);
    }
    sandbox
        .run(&["new", "twice"])
        .expect(0, &["made 1 of 1 problem"]);
    assert_eq!(
        sandbox.path("solutions/twice").read_dir().unwrap().count(),
        500
    );
}

#[test]
fn the_solutions_of_many_problems_are_not_made_into_one() {
    let sandbox = Sandbox::new();
    for number in 0..201 {
        sandbox.write(
            &format!("all/{number}.py"),
            format!("def f{number}(n: int) -> int: return n"),
        );
    }
    sandbox
        .json(&["new", "p", "all"])
        .expect_error(&["201 differently named", "verdikt new FOLDER"]);
}

#[test]
fn a_second_import_repeats_no_solution() {
    let sandbox = Sandbox::new();
    sandbox
        .write("k/a.cc", "int main() { getchar(); }")
        .run(&["new", "p", "k"])
        .expect(0, &[]);
    assert_eq!(
        sandbox.json(&["new", "p", "k"]).document["written"],
        json!([])
    );
}

#[test]
fn a_workspace_that_cannot_be_opened_is_not_passed_over() {
    let sandbox = Sandbox::new();
    sandbox.write("inner/deep/s.rs", DOUBLE);
    std::os::unix::fs::symlink("unmounted", sandbox.path("inner/cases")).unwrap();
    let mut command = sandbox.command(&["new", "p", "s.rs"]);
    crate::support::Run::of(command.current_dir(sandbox.path("inner/deep")))
        .expect(2, &["inner/cases", "link"]);
    assert!(!sandbox.path("cases/p").exists() && !sandbox.path("inner/deep/cases").exists());
}

#[test]
fn a_function_that_is_called_a_copy_must_return_one() {
    let copy_of = |signature: &str| {
        problem_from("s.py", &format!("def {signature}: return a"), &[])["copy"].clone()
    };
    assert_eq!(copy_of("cloneTree(a: TreeNode) -> TreeNode"), true);
    assert_eq!(copy_of("deep_copy(a: ListNode) -> ListNode"), true);
    assert_eq!(copy_of("invertTree(a: TreeNode) -> TreeNode"), json!(null));
    assert_eq!(
        copy_of("getTargetCopy(a: TreeNode, b: TreeNode) -> TreeNode"),
        json!(null)
    );
}
