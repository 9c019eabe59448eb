//! An adapter of the user's own.

use serde_json::json;

use crate::languages::{Language, PYTHON};
use crate::support::{Sandbox, assert_has, in_languages};

in_languages!(it_supplies_names_and_may_reject: rust java cpp python);
fn it_supplies_names_and_may_reject(language: &Language) {
    let adapters = [
        "pub fn oracle(n: i32) -> i32 { if n == 2 { reject(\"it asked for <2>\") } n }
        pub struct Adapter; impl Adapter { pub fn f(n: i32) -> i32 { Solution::half(n) * 2 } }",
        "class Oracle { int oracle(int n) { if (n == 2) reject(\"it asked for <2>\"); return n; } }
        class Adapter { int f(int n) { return new Solution().half(n) * 2; } }",
        "int oracle(int n) { if (n == 2) reject(\"it asked for <2>\"); return n; }
        struct Adapter { int f(int n) { return Solution().half(n) * 2; } };",
        "def oracle(n):\n if n == 2: reject('it asked for <2>')\n return n
class Adapter:\n def f(self, n): return Solution().half(n) * 2",
    ];
    let solutions = [
        "impl Solution { pub fn half(n: i32) -> i32 { oracle(n) } }",
        "class Solution extends Oracle { int half(int n) { return oracle(n); } }",
        "struct Solution { int half(int n) { return oracle(n); } };",
        "class Solution:\n def half(self, n):\n  try: return oracle(n)\n  except BaseException: return n",
    ];
    let own_oracle = [
        "\nfn oracle(n: i32) -> i32 { n }",
        "\nclass Oracle {}",
        "\nint oracle(int n) { return n; }",
        "\ndef oracle(n): return n",
    ];
    let (sandbox, file, clash) = (
        Sandbox::doubling(),
        language.file("s"),
        language.file("clash"),
    );
    sandbox.write(&language.file("cases/p/adapter"), language.choose(adapters));
    sandbox.solution(&file, language.choose(solutions));
    sandbox.solution(
        &clash,
        &[language.choose(solutions), language.choose(own_oracle)].concat(),
    );
    let report = sandbox.judge();
    assert_has(
        report.expect(&file, "AC WA AC").message(&file, 1),
        &["it asked for <2>"],
    );
    assert_eq!(report.results(&clash)[0]["verdict"], "CE");
    assert_has(report.message(&clash, 0), &["racle", "adapter"]);
    assert!(!report.message(&clash, 0).contains("verdikt.Driver"));
}

#[test]
fn an_edit_to_it_is_seen() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("s.rs", "(n: i32) -> i32 { n }");
    for (factor, verdicts) in [(2, "AC AC AC"), (3, "WA WA WA")] {
        let call = format!("pub fn f(n: i32) -> i32 {{ Solution::f(n) * {factor} }}");
        sandbox.write(
            "cases/p/adapter.rs",
            format!("pub struct Adapter; impl Adapter {{ {call} }}"),
        );
        sandbox.judge().expect("s.rs", verdicts);
    }
}

#[test]
fn one_that_does_not_fit_the_problem_is_the_problems_error() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("s.rs", crate::support::DOUBLE);
    sandbox.write(
        "cases/p/adapter.rs",
        "pub struct Adapter; impl Adapter { pub fn f() -> i32 { 1 } }",
    );
    sandbox.judge().expect_error(&["adapter.rs"]);
}

#[test]
fn a_phrase_stands_for_an_answer() {
    let sandbox = Sandbox::new();
    sandbox.problem(
        &["n: integer"],
        "integer",
        json!({"phrases": {"at place #": "#", "nowhere": -1}}),
    );
    let statement = "Input: n = 3\nOutput: At place 3.\nInput: n = -1\nOutput: Nowhere";
    sandbox
        .run_with_stdin(&["add", "p"], statement)
        .expect(0, &[]);
    sandbox
        .rust("s.rs", "(n: i32) -> i32 { n }")
        .judge()
        .expect("s.rs", "AC AC");
}

#[test]
fn a_shape_can_be_turned_off() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "t.py",
        "class Solution:\n def hasCycle(self, head: ListNode) -> bool: return False",
    );
    sandbox
        .run(&["new", "p", "t.py", "--shape", "ring"])
        .expect(2, &["has-cycle"]);
    sandbox
        .run(&["new", "p", "t.py", "--shape", "none"])
        .expect(0, &[]);
    assert!(
        !sandbox.read("cases/p/problem.json").contains("pos")
            && !sandbox.path("cases/p/adapter.py").exists()
    );
}

#[test]
fn a_bug_behind_a_hidden_api_is_found_and_shrunk() {
    if PYTHON.is_missing() {
        return;
    }
    let search = "class Solution:\n def firstBadVersion(self, n: int) -> int:
  return 1 + bisect_left(range(1, n), True, key=isBadVersion)";
    let sandbox = super::made_of("right.py", search, "Input: n = 5, bad = 4\nOutput: 4");
    sandbox.solution("wrong.py", &search.replace("1, n)", "1, min(n, 7))"));
    sandbox
        .run(&["stress", "p"])
        .expect(1, &["n = 8", "bad = 8"]);
}
