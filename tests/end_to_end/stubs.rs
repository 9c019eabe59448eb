//! Further solutions and stubs, for a problem that exists.

use serde_json::json;

use crate::support::{DOUBLE, Sandbox, assert_has};

/// As LeetCode writes them, with `@` for the body, and a body that doubles.
const STUBS: [(&str, &str, &str); 4] = [
    (
        "s.rs",
        "impl Solution {\n    pub fn f(n: i32) -> i32 {\n        @\n    }\n}",
        "n * 2",
    ),
    (
        "s.java",
        "class Solution {\n    public int f(int n) {\n        @\n    }\n}",
        "return n * 2;",
    ),
    (
        "s.cpp",
        "class Solution {\npublic:\n    int f(int n) {\n        @\n    }\n};",
        "return n * 2;",
    ),
    (
        "s.py",
        "class Solution:\n    def f(self, n: int) -> int:\n        @",
        "return n * 2",
    ),
];

#[test]
fn a_further_solution_must_fit_and_replaces_nothing() {
    let sandbox = Sandbox::doubling();
    let before = sandbox.read("cases/p/problem.json");
    let add = |file, text| {
        sandbox
            .write(file, text)
            .json(&["new", "p", file, "--time-limit-ms", "9"])
    };
    let report = add("loose.py", "def f(n): return n * 2");
    assert_eq!(
        (report.status, &report.document["written"]),
        (0, &json!(["solutions/p/loose.py"]))
    );
    assert_has(
        &report.document["warnings"].to_string(),
        &["edit `timeLimitMs` in this file"],
    );
    assert_eq!(
        add("loose.py", "def f(n): return n * 2").document["written"],
        json!([])
    );
    add("loose.py", "def f(n): return 0")
        .expect_error(&["solutions/p/loose.py", "a different file"]);
    add("a.py", "def g(n): return n").expect_error(&["does not fit", "there is no `f`"]);
    add("a.rs", "pub fn f(n: String) -> i32 { 1 }").expect_error(&["takes `n` as `string`"]);
    add(
        "a.java",
        "class Solution { int f(int n, int k) { return 1; } }",
    )
    .expect_error(&["takes 2 parameters"]);
    add("a.c", "int f(int n) { return 1; }").expect_error(&["only for stdin/stdout"]);
    assert_eq!(
        sandbox.read("solutions/p/loose.py"),
        "def f(n): return n * 2"
    );
    assert_eq!(sandbox.read("cases/p/problem.json"), before);
    assert_eq!(sandbox.path("solutions/p").read_dir().unwrap().count(), 1);
}

#[test]
fn a_further_solution_of_a_stdio_problem_is_a_program() {
    let sandbox = Sandbox::stdio(json!({}), &[("1", "1")]);
    sandbox
        .write("a.py", "print(input())")
        .run(&["new", "p", "a.py"])
        .expect(0, &["wrote solutions/p/a.py"]);
    sandbox
        .write("b.py", "def f(n): return n")
        .json(&["new", "p", "b.py"])
        .expect_error(&["not a program"]);
}

#[test]
fn a_stub_is_left_out_until_it_is_filled_in() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("good.rs", DOUBLE);
    for (file, stub, _) in STUBS {
        let report = sandbox
            .write(file, stub.replace('@', ""))
            .json(&["new", "p", file]);
        assert_eq!(
            report.document["stubs"],
            json!([format!("solutions/p/{file}")])
        );
    }
    sandbox.write("cases/p/open.json", r#"{"input": [7]}"#);
    let warnings =
        STUBS.map(|(file, ..)| format!("solutions/p/{file}: not judged: this file is a stub"));
    for command in [
        "bless p",
        "test",
        "libtest",
        "bench -t 0.1",
        "stress p --runs 9",
        "gen p --force --max-size 3",
        "list",
    ] {
        sandbox
            .run(&command.split(' ').collect::<Vec<_>>())
            .expect(0, &warnings.each_ref().map(String::as_str));
    }
    sandbox.run(&["list"]).expect(0, &["s.py (stub)"]);
    sandbox.run(&["stress", "p", "-s", "s.py"]).expect(
        2,
        &["s.py: this file is a stub with no code yet; fill it in"],
    );
    sandbox
        .run(&["test", "solutions/p/s.py"])
        .expect(2, &["no solution to run, because this file is a stub"]);

    for (file, stub, body) in STUBS {
        let placed = sandbox.read(&format!("solutions/p/{file}"));
        sandbox.solution(
            file,
            &placed.replace(&stub.replace('@', ""), &stub.replace('@', body)),
        );
    }
    let listed = sandbox.json(&["list"]).document;
    assert_eq!(
        (&listed["problems"][0]["stubs"], &listed["warnings"]),
        (&json!([]), &json!([]))
    );
    sandbox
        .json(&["test", "s.rs::c/"])
        .expect("s.rs", "AC AC AC");
}

#[test]
fn with_only_a_stub_no_command_looks_like_success() {
    let sandbox = Sandbox::doubling();
    sandbox
        .write("s.py", "def f(n): pass")
        .run(&["new", "p", "s.py"])
        .expect(0, &["fill in solutions/p/s.py"]);
    for command in ["test", "bench", "stress", "bless", "gen"] {
        sandbox
            .run(&[command, "p"])
            .expect(2, &["no solution to run, because this file is a stub"]);
    }
}

#[test]
fn only_an_empty_body_with_the_comment_is_a_stub() {
    let is_stub = |file: &str, text: &str| {
        let sandbox = Sandbox::doubling();
        let comment = if file.ends_with("py") { "#" } else { "//" };
        sandbox.solution(file, &format!("{text}\n{comment} verdikt: stub\n"));
        sandbox.json(&["list"]).document["problems"][0]["stubs"] == json!([file])
    };
    for (file, text) in [
        (
            "s.py",
            "def f(n):\n    \"\"\":type n: int\"\"\"\n    # later",
        ),
        ("s.py", "def f(n):\n\nif __name__ == '__main__':\n    f(1)"),
        ("s.py", "def helper(): return 1\ndef f(n): ..."),
        ("s.py", "def f(n):\n    raise NotImplementedError('later')"),
        ("s.rs", "pub fn f(n: i32) -> i32 { unimplemented!(); }"),
        (
            "s.java",
            "class Solution { int f(int n) { throw new UnsupportedOperationException(); } }",
        ),
    ] {
        assert!(is_stub(file, text), "{text}");
    }
    for (file, text) in [
        ("s.py", "def f(n):\n    pass\n    return n"),
        ("s.py", "def f(n): pass\ndef f(n): return n"),
        ("s.py", "def f(n): pass\nf = lambda n: n"),
        ("s.py", "def g(n): pass"),
        ("s.py", "def f(n):\nreturn n"),
        ("s.py", "class Solution:\n    def f(self, n):\n    n.sort()"),
        ("s.rs", "pub fn f(todo: i32) -> i32 { todo }"),
        ("s.rs", "pub fn f(n: i32) -> i32 { 0 }"),
        ("s.rs", "pub fn f(n: i32) -> i32 {"),
        (
            "s.cpp",
            "struct Solution { int f(int n); };\nint Solution::f(int n) { return n; }",
        ),
    ] {
        assert!(!is_stub(file, text), "{text}");
    }
    Sandbox::doubling()
        .rust("s.rs", "(n: i32) -> i32 { todo!() }")
        .judge()
        .expect("s.rs", "RE RE RE");
}

#[test]
fn a_class_is_judged_once_any_of_its_methods_is_filled_in() {
    let sandbox = Sandbox::new();
    let stub = "class Box:\n    def __init__(self, n: int):\n        \n\n    def get(self) -> int:\n        \n";
    assert_eq!(
        sandbox
            .write("s.py", stub)
            .json(&["new", "p", "s.py"])
            .document["stubs"][0],
        "solutions/p/s.py"
    );
    sandbox.solution(
        "s.py",
        &sandbox
            .read("solutions/p/s.py")
            .replace("int):", "int): self.n = n"),
    );
    assert_eq!(
        sandbox.json(&["list"]).document["problems"][0]["solutions"],
        json!(["s.py"])
    );
}
