//! `verdikt new`, from source files and from metadata.

mod material;

use serde_json::{Value, json};

use crate::support::{Report, Run, Sandbox, assert_has};

const DOUBLE: &str =
    "impl Solution { pub fn double_it(small_n: i32) -> i64 { small_n as i64 * 2 } }";

fn start(file: &str, text: &str, flags: &[&str]) -> (Sandbox, Report) {
    let sandbox = Sandbox::new();
    let report = sandbox
        .write(file, text)
        .json(&[&["new", "p", file], flags].concat());
    (sandbox, report)
}

#[track_caller]
fn problem_from(file: &str, text: &str, flags: &[&str]) -> Value {
    let (sandbox, report) = start(file, text, flags);
    assert_eq!(report.status, 0, "{:?}", report.errors());
    serde_json::from_str(&sandbox.read("cases/p/problem.json")).unwrap()
}

#[track_caller]
fn check_refusal(file: &str, text: &str, flags: &[&str], pieces: &[&str]) {
    let (sandbox, report) = start(file, text, flags);
    report.expect_error(pieces);
    assert!(!sandbox.path("cases/p").exists() && !sandbox.path("solutions").exists());
}

#[test]
fn a_solution_gives_its_signature_and_is_copied() {
    let (sandbox, report) = start(
        "mine.rs",
        DOUBLE,
        &["--compare", "unordered", "--time-limit-ms", "500"],
    );
    assert_eq!(
        report.document["written"],
        json!(["solutions/p/mine.rs", "cases/p/problem.json"])
    );
    assert_eq!(sandbox.read("solutions/p/mine.rs"), DOUBLE);
    let wanted = json!({"name": "doubleIt", "params": [{"name": "smallN", "type": "integer"}],
        "return": {"type": "long"}, "compare": "unordered", "timeLimitMs": 500, "overflowChecks": "warn"});
    assert_eq!(
        serde_json::from_str::<Value>(&sandbox.read("cases/p/problem.json")).unwrap(),
        wanted
    );
}

#[test]
fn a_constant_answer_is_no_stub() {
    for (body, is_stub) in [("", true), ("todo!(\"later\")", true), ("0", false)] {
        let (sandbox, report) = start(
            "s.rs",
            &format!("impl Solution {{ pub fn f(n: i32) -> i32 {{ {body} }} }}"),
            &[],
        );
        let is_marked = sandbox
            .read("solutions/p/s.rs")
            .contains("// verdikt: stub");
        assert_eq!((report.status, is_marked), (0, is_stub), "{body}");
    }
}

#[test]
fn a_changed_argument_is_the_answer() {
    let output = |function, flags| {
        problem_from("s.rs", &format!("pub fn {function} {{}}"), flags)["output"].clone()
    };
    assert_eq!(
        output("f(a: Vec<i32>, b: &mut Vec<char>)", &[]),
        json!({"paramindex": 1})
    );
    assert_eq!(
        output("f(a: &mut Vec<i32>) -> i32", &[]),
        json!({"paramindex": 0, "size": "ret"})
    );
    assert_eq!(output("f(a: &mut Vec<i32>) -> bool", &[]), Value::Null);
    assert_eq!(
        output(
            "f(a: &mut Vec<i32>, b: &mut Vec<i32>)",
            &["--in-place", "b"]
        ),
        json!({"paramindex": 1})
    );
}

#[test]
fn a_class_is_told_from_its_parts() {
    let text = "struct Slot; impl Slot { fn new() -> Self { Slot } fn get(&self) -> i32 { 1 } }
        struct Shelf(Slot);
        impl Shelf {
            fn new(size: i32) -> Self { Self(Slot::new()) }
            fn slot(&self) -> &Slot { &self.0 }
            fn peek_top(&self) -> i32 { self.slot().get() }
            fn pop(&mut self, n: i64) { self.peek_top(); }
        }
        impl Drop for Shelf { fn drop(&mut self) {} }";
    let problem = problem_from("s.rs", text, &[]);
    assert_eq!(problem["classname"], "Shelf");
    assert_eq!(
        problem["constructor"],
        json!({"params": [{"name": "size", "type": "integer"}]})
    );
    let methods: Vec<_> = problem["methods"]
        .as_array()
        .unwrap()
        .iter()
        .map(|method| &method["name"])
        .collect();
    assert_eq!(methods, ["peekTop", "pop"]);
}

#[test]
fn ambiguity_lists_the_candidates_and_a_flag_picks_one() {
    let text = "impl Solution {
        pub fn step(n: i32) -> i32 { n }
        pub fn fast(n: i32) -> i32 { Self::step(n) }
        pub fn slow_way(n: i32) -> i32 { Self::slow_way(n) }
    }";
    check_refusal(
        "s.rs",
        text,
        &[],
        &["any of `fast`, `slow_way`;", "--entry"],
    );
    check_refusal(
        "s.rs",
        text,
        &["--entry", "fats"],
        &["did you mean `fast`?"],
    );
    assert_eq!(
        problem_from("s.rs", text, &["--entry", "slowWay"])["name"],
        "slowWay"
    );
}

#[test]
fn a_helper_is_no_candidate_whatever_its_visibility() {
    for functions in [
        "pub fn step(n: i32) -> i32 { n } fn depth(n: i32) -> i32 { Self::step(n) }",
        "fn step(depth: i32) -> i32 { depth } pub fn depth(n: i32) -> i32 { Self::step(n) } fn old(n: i32) -> i32 { n }",
        "pub fn depth(n: i32) -> i32 { n } fn try_it() { Self::depth(1); }",
    ] {
        assert_eq!(
            problem_from("s.rs", &format!("impl Solution {{ {functions} }}"), &[])["name"],
            "depth"
        );
    }
    let text = "impl Sums { fn bump(&mut self) { self.0 += 1 } }
        impl Tally { fn new() -> Self { Self::default() } fn add(&mut self) { self.sums.bump() } }";
    assert_eq!(problem_from("s.rs", text, &[])["classname"], "Tally");
}

#[test]
fn a_program_becomes_a_stdio_problem() {
    let reads =
        "fn solve(n: usize) -> usize { n } fn main() { solve(std::io::stdin().lines().count()); }";
    for text in [reads, "fn main() { println!(\"hi\"); }"] {
        assert_eq!(problem_from("s.rs", text, &[]), json!({"io": "stdio"}));
    }
    assert_eq!(
        problem_from("s.rs", &format!("{DOUBLE} {reads}"), &[])["name"],
        "doubleIt"
    );
}

#[test]
fn what_cannot_be_judged_is_refused_and_leaves_nothing() {
    check_refusal(
        "s.rs",
        "pub fn rand10() -> i32 { rand7() }",
        &[],
        &["hidden API `rand7`", "random"],
    );
    check_refusal(
        "s.sql",
        "SELECT 1;",
        &[],
        &["SQL problems are not supported"],
    );
    check_refusal(
        "s.sh",
        "sed -n 10p file.txt",
        &[],
        &["shell problems are not supported"],
    );
    let threads = "class Foo { public void first(Runnable print) { print.run(); } }";
    check_refusal("s.java", threads, &[], &["concurrency problem"]);
    check_refusal(
        "s.rs",
        "pub fn f(grid: &Robot) -> i32 { 1 }",
        &[],
        &["`grid` (Robot) is not supported"],
    );
    check_refusal("s.rs", "pub fn f(n: i32) {}", &[], &["nothing to judge"]);
    check_refusal("s.rs", "\nfn f(,) {}", &[], &["s.rs", "line 2"]);
    check_refusal("s.rs", "", &[], &["no function"]);
    check_refusal(
        "s.hs",
        "main = pure ()",
        &[],
        &["Haskell is not supported; give a solution as a .rs"],
    );
    check_refusal("s.rs", DOUBLE, &["--tolerance", "1e6"], &["`tolerance`"]);
    check_refusal(
        "m.json",
        "{\"name\": \"f\", \"params\": [\n{\"name\": \"n\", \"type\": \"Node\"}]}",
        &[],
        &["m.json:2"],
    );
}

#[test]
fn metadata_is_read_bare_or_inside_a_question() {
    let metadata = json!({"name": "f", "params": [{"name": "a", "type": "list<String>"}],
        "return": {"type": "integer[]", "size": 2}, "manual": true});
    assert_eq!(problem_from("m.json", &metadata.to_string(), &[]), metadata);
    let question = json!({"data": {"question": {"title": "T", "metaData": metadata.to_string()}}});
    let problem = problem_from("q.json", &question.to_string(), &[]);
    assert_eq!(
        (&problem["title"], &problem["params"]),
        (&json!("T"), &metadata["params"])
    );
    Sandbox::new()
        .run_with_stdin(&["new", "p", "-"], metadata.to_string())
        .expect(0, &["warning", "`manual`"]);
}

#[test]
fn a_name_cannot_lead_out_of_the_workspace() {
    let sandbox = Sandbox::new();
    sandbox.write("s.rs", DOUBLE);
    let absolute = sandbox.path("outside");
    for name in [
        "../outside",
        absolute.to_str().unwrap(),
        "..",
        ".",
        "",
        "a\\b",
        "a::b",
        "a\x1b[2J",
    ] {
        let run = sandbox.run(&["new", name, "s.rs"]);
        assert!(
            !run.expect(2, &["the problem's name"])
                .stderr
                .contains('\x1b')
        );
    }
    assert_eq!(
        sandbox.root().read_dir().unwrap().count()
            + sandbox.path("cases").read_dir().unwrap().count(),
        2
    );
}

#[test]
fn nothing_is_overwritten_and_a_solution_in_place_is_kept() {
    let sandbox = Sandbox::new();
    sandbox
        .write("s.rs", DOUBLE)
        .solution("s.rs", "pub fn mine(n: i32) -> i32 { n }");
    sandbox
        .json(&["new", "p", "s.rs"])
        .expect_error(&["solutions/p/s.rs", "a different file"]);
    assert!(!sandbox.path("cases/p").exists());
    assert_eq!(
        sandbox.json(&["new", "p", "solutions/p/s.rs"]).document["written"],
        json!(["cases/p/problem.json"])
    );
    sandbox
        .json(&["new", "p", "s.rs"])
        .expect_error(&["exists already"]);
    assert_has(&sandbox.read("cases/p/problem.json"), &["mine"]);
}

#[test]
fn a_folder_becomes_a_workspace_only_on_success() {
    let sandbox = Sandbox::new();
    std::fs::remove_dir(sandbox.path("cases")).unwrap();
    sandbox
        .write("s.rs", DOUBLE)
        .run(&["new", "p", "missing.rs"])
        .expect(2, &["missing.rs"]);
    assert!(!sandbox.path("cases").exists());
    sandbox
        .run(&["new", "p", "s.rs"])
        .expect(0, &["started a workspace", "Next: verdikt add p"]);
    assert!(sandbox.path("cases/p/problem.json").exists());
}

#[test]
fn of_several_commands_at_once_one_makes_the_problem() {
    let sandbox = Sandbox::new();
    let start = |n| {
        let file = format!("s{n}.rs");
        sandbox.write(&file, format!("pub fn f{n}(n: i32) -> i32 {{ n }}"));
        Run::of(&mut sandbox.command(&["new", "p", &file])).status
    };
    let statuses = std::thread::scope(|scope| {
        [0, 1, 2, 3]
            .map(|n| scope.spawn(move || start(n)))
            .map(|t| t.join().unwrap())
    });
    assert_eq!(statuses.iter().sum::<i32>(), 6, "{statuses:?}");
    let winner = statuses.iter().position(|&status| status == 0).unwrap();
    assert_has(
        &sandbox.read("cases/p/problem.json"),
        &[&format!("\"f{winner}\"")],
    );
    assert_eq!(sandbox.path("solutions/p").read_dir().unwrap().count(), 1);
}

#[test]
fn every_language_gives_its_signature() {
    let documented = r#"class Solution(object):
    def rotate(self, grid, k):
        """
        :type grid: List[List[float]]
        :type k: int
        :rtype: None Do not return anything, modify grid in-place instead.
        """"#;
    for (file, text) in [
        (
            "s.java",
            "class Solution { public void rotate(double[][] grid, long k) {} }",
        ),
        (
            "s.cpp",
            "class Solution { public: void rotate(vector<vector<double>>& grid, long long k) {} };",
        ),
        (
            "s.py",
            "class Solution:\n    def rotate(self, grid: List[List[float]], k: int) -> None:",
        ),
        ("s.py", documented),
    ] {
        let said = [
            "rotate(grid: double[][], k: long), judged on `grid`",
            "stub",
        ];
        let sandbox = Sandbox::new();
        sandbox
            .write(file, text)
            .run(&["new", "p", file])
            .expect(0, &said);
        assert!(sandbox.path("solutions/p").is_dir());
    }
    let unhinted = "def f(n): return n";
    Sandbox::new()
        .write("s.py", unhinted)
        .run(&["new", "p", "s.py"])
        .expect(2, &["`n` has no type hint; add a type hint"]);
}

#[test]
fn a_python_hint_in_bare_brackets_is_a_list() {
    let sandbox = Sandbox::new();
    sandbox.write("s.py", "def f(rows: [[int]]) -> [str]: return []");
    sandbox
        .run(&["new", "p", "s.py"])
        .expect(0, &["f(rows: long[][]) -> string[]"]);
}
