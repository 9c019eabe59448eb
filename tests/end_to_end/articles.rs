//! `verdikt new`, from an article and from a folder of solutions.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has};

const STATEMENT: &str = "Double a number.\n\nInput: a small number\nOutput: twice that\n\n\
    Example 1:\nInput: n = 1\nOutput: 2\n\nExample 2:\nInput: n = 4\nOutput: 8\n\nConstraints:\n1 <= n <= 50\n\n";
const BY_SUM: &str = "impl Solution {\n    pub fn twice(n: i32) -> i32 { n + n }\n}\n";
const BY_SQUARE: &str = "impl Solution {\n    pub fn twice(n: i32) -> i32 { n * n + 1 }\n}\n";
const OTHER: &str = "class Solution:\n    def half(self, n: int) -> int:\n        return n // 2\n";
const PROGRAM: &str = "print(input())\n";

fn problem(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("cases/{name}/problem.json"))).unwrap()
}

/// Each problem as `name: solutions (cases)`.
fn listed(sandbox: &Sandbox) -> Vec<String> {
    let describe = |it: &Value| {
        let solutions = it["solutions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|name| name.as_str().unwrap());
        format!(
            "{}: {} ({})",
            it["problem"].as_str().unwrap(),
            solutions.collect::<Vec<_>>().join(" "),
            it["cases"]
        )
    };
    sandbox.json(&["list"]).document["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

#[test]
fn one_command_takes_an_articles_solutions_examples_and_constraints() {
    let html = |code: &str| format!("<pre><code>{}</code></pre>", code.replace('>', "&gt;"));
    for article in [
        format!("{STATEMENT}## Code\n```rust\n{BY_SUM}\n{BY_SQUARE}```\n"),
        format!("{STATEMENT}{BY_SUM}\nOr, wrongly:\n{BY_SQUARE}"),
        format!(
            "<html>{}<h2>Solution</h2>{}{}",
            STATEMENT.replace('<', "&lt;").replace('\n', "<br>"),
            html(BY_SUM),
            html(BY_SQUARE)
        ),
    ] {
        let sandbox = Sandbox::new();
        let run = sandbox.run_with_stdin(&["new", "p", "-"], &article);
        assert_eq!(
            run.expect(0, &["added 2 cases", "Next: verdikt test @p"])
                .stderr,
            ""
        );
        let problem = problem(&sandbox, "p");
        assert_eq!(
            (&problem["constraints"], &problem["unread"]),
            (&json!(["1 <= n <= 50"]), &Value::Null)
        );
        sandbox
            .judge()
            .expect("solution.rs", "AC AC")
            .expect("solution-2.rs", "AC WA");

        let again = sandbox
            .write("article", &article)
            .json(&["new", "p", "article"])
            .document;
        assert_eq!(
            (&again["written"], &again["examples"]["added"]),
            (&json!([]), &json!([]))
        );
    }
}

#[test]
fn what_is_no_solution_is_passed_over_and_named() {
    let article = format!(
        "```py\ndef dfs(at: int, depth: int) -> int: return 1\n```\n```swift\nfunc twice() {{}}\n```\n```py\n{OTHER}```\n\
         ```rust\n{BY_SUM}```\n```rust\nlet sum = n +\n```\n```rust\nfn twice() -> i32 {{ 2 }}\n```\n\
         以输入：n = 4 为例，如图：\n{STATEMENT}Input: n = 4 is the one to follow.\n"
    );
    let sandbox = Sandbox::new();
    let said = [
        "skipped the code at lines 2, 8, 18: it is only part",
        "the code at line 5 (swift)",
        "a.md:21: skipped: `twice` takes",
        "a.md:23: skipped this input, which has no output",
        "a.md:40: skipped this input, which has no output",
    ];
    sandbox
        .write("a.md", article)
        .run(&["new", "p", "a.md"])
        .expect(0, &said);
    assert_eq!(listed(&sandbox), ["p: solution.rs (2)"]);
}

#[test]
fn a_statement_with_its_stub_gives_cases_and_a_file_to_fill_in() {
    let sandbox = Sandbox::new();
    let pasted =
        format!("{STATEMENT}class Solution:\n    def twice(self, n: int) -> int:\n        ");
    sandbox
        .run_with_stdin(&["new", "p", "-"], pasted)
        .expect(0, &["added 2 cases", "fill in solutions/p/solution.py"]);
}

#[test]
fn the_signature_is_the_one_that_every_language_can_take() {
    let python =
        "class Solution:\n    def size(self, row: List[str]) -> int:\n        return len(row)\n";
    let rust = "impl Solution {\n    pub fn size(row: Vec<char>) -> i32 { row.len() as i32 }\n}\n";
    let sandbox = Sandbox::new();
    sandbox
        .run_with_stdin(&["new", "p", "-"], [python, rust].concat())
        .expect(0, &["size(row: character[])"]);
    assert_eq!(listed(&sandbox), ["p: solution.py solution.rs (0)"]);
}

#[test]
fn an_article_that_cannot_be_judged_leaves_nothing() {
    let hidden =
        "class Solution:\n    def walk(self, robot: Robot) -> int:\n        return step(1)\n";
    for (text, reason) in [
        (STATEMENT.to_owned(), "found no solution in this text"),
        (
            format!("{STATEMENT}```ruby\ndef twice(n) = n\n```"),
            "this kind of problem: the code at line 18 (ruby)",
        ),
        (
            format!("def step(n: int) -> int:\n    return n\nThen:\n{hidden}"),
            "a.txt:4: in `walk`",
        ),
        ("x".repeat(17 << 20), "at most 16 MB"),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("a.txt", text)
            .json(&["new", "p", "a.txt"])
            .expect_error(&[reason]);
        assert!(!sandbox.path("cases/p").exists() && !sandbox.path("solutions").exists());
    }
}

#[test]
fn a_folder_gives_a_problem_for_each_solution_however_it_is_laid_out() {
    let sandbox = Sandbox::new();
    let python = "class Solution:\n    def twice(self, n: int) -> int:\n        return 2 * n\n";
    let commented = format!("/*\n{STATEMENT}*/\n{BY_SUM}");
    for (path, text) in [
        (
            "README.md",
            &*format!("# My solutions\n```rust\n{BY_SUM}```"),
        ),
        ("python/0001-double.py", python),
        ("python/0002-halve.py", OTHER),
        ("python/test_halve.py", OTHER),
        ("rust/1.Double.rs", &commented),
        (
            "easy/3. Twice Over/README.md",
            &format!("{STATEMENT}```rust\n{BY_SQUARE}```"),
        ),
        ("easy/3. Twice Over/Solution.py", python),
        ("easy/3. Twice Over/Solution.swift", "func twice() {}"),
        ("easy/3. Twice Over/rust/src/main.rs", BY_SUM),
        ("easy/again/by_square.rs", BY_SQUARE),
        ("easy/again/by_sum.rs", BY_SUM),
        ("posts/Doubling.md", &format!("{STATEMENT}{BY_SUM}")),
        ("abc1/a.py", PROGRAM),
        ("abc2/a/main.py", PROGRAM),
        ("abc2/a/test/1.in", "1\n"),
        ("abc2/a/test/1.out", "1\n"),
        ("packages/echo/problem.yaml", "name: Echo"),
        ("packages/echo/data/sample/1.in", "1\n"),
        ("packages/echo/data/sample/1.ans", "1\n"),
        ("packages/echo/submissions/accepted/e.py", PROGRAM),
        (
            "python/0004-robot.py",
            "def walk(robot: Robot) -> int: return 1",
        ),
        ("swift/0005-lonely.swift", "func f() {}"),
    ] {
        sandbox.write(&format!("mine/{path}"), text);
    }
    let wanted = [
        "0001-double: 0001-double.py 1.Double.rs (2)",
        "0002-halve: 0002-halve.py (0)",
        "3-twice-over: Solution.py main.rs (2)",
        "abc1-a: a.py (0)",
        "abc2-a: main.py (1)",
        "again: by_square.rs by_sum.rs (0)",
        "doubling: solution.rs (2)",
        "echo: e.py (1)",
    ];
    let said = [
        "made 8 of 10 problems; 2 could not be made",
        "0004-robot.py: `0004-robot` was not made: in `walk`",
        "0005-lonely.swift: `0005-lonely` was not made: Swift is not supported",
        "README.md, python/test_halve.py",
        "mine: skipped solutions in languages that are not supported for their problems: 1 in swift",
    ];
    sandbox.run(&["new", "mine"]).expect(2, &said);
    assert_eq!(listed(&sandbox), wanted);

    let again = sandbox.json(&["new", "."]).document;
    assert!(
        again["problems"]
            .as_array()
            .unwrap()
            .iter()
            .all(|problem| problem["written"] == json!([]))
    );
    assert_eq!(listed(&sandbox), wanted);
}

#[test]
fn programs_are_one_problem_only_where_their_paths_say_so() {
    let layouts: [(&[&str], &[&str]); 7] = [
        (
            &["abc1/src/bin/a.py", "abc2/src/bin/a.py"],
            &["abc1-a: a.py", "abc2-a: a.py"],
        ),
        (
            &["abc/7/a.py", "arc/7/a.py", "arc/8/a.py"],
            &["8-a: a.py", "abc-7-a: a.py", "arc-7-a: a.py"],
        ),
        (
            &["py/x1/a.py", "python/x1/a_slow.py", "x1/A_002.py"],
            &["x1-a: A_002.py a.py a_slow.py"],
        ),
        (
            &["x1/b/a.py", "x1/b/Main_dfs.py", "x1/b/gen.py", "x1/c/a.py"],
            &["x1-b: Main_dfs.py a.py", "x1-c: a.py"],
        ),
        (&["c/a.py", "c/b.py"], &["c-a: a.py", "c-b: b.py"]),
        (
            &["A/A_Team.py", "A/A_Way.py"],
            &["a-team: A_Team.py", "a-way: A_Way.py"],
        ),
        (
            &["b_1000.py", "b_1001.py"],
            &["b-1000: b_1000.py", "b-1001: b_1001.py"],
        ),
    ];
    for (paths, wanted) in layouts {
        let sandbox = Sandbox::new();
        for path in paths {
            sandbox.write(&format!("mine/{path}"), format!("{PROGRAM}# {path}\n"));
        }
        sandbox.run(&["new", "mine"]).expect(0, &[]);
        assert_eq!(
            listed(&sandbox),
            wanted
                .iter()
                .map(|it| format!("{it} (0)"))
                .collect::<Vec<_>>()
        );
    }
}

#[test]
fn a_program_is_told_by_how_it_reads_and_not_by_a_headers_name() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine/echo.c",
        "char s[9];\nint main() {\n\tgets(s);\n\tputs(s);\n}\n",
    );
    sandbox.write(
        "mine/twice.cpp",
        "#include <cstdint>\nint twice(int n) { return 2 * n; }\nint main() { twice(1); }\n",
    );
    sandbox.run(&["new", "mine"]).expect(0, &[]);
    assert_eq!(
        (
            &problem(&sandbox, "echo")["io"],
            &problem(&sandbox, "twice")["name"]
        ),
        (&json!("stdio"), &json!("twice"))
    );
}

#[test]
fn a_folder_of_one_problem_may_be_given_a_name_or_lend_its_own() {
    let sandbox = Sandbox::new();
    sandbox
        .write("Twice/README.md", STATEMENT)
        .write("Twice/a/Solution.rs", BY_SUM);
    sandbox
        .write("Twice/b/Solution.rs", BY_SQUARE)
        .run(&["new", "p", "Twice"])
        .expect(0, &[]);
    sandbox
        .run(&["new", "Twice/a/Solution.rs"])
        .expect(0, &["made 1 of 1 problem"]);
    assert_eq!(
        listed(&sandbox),
        ["a: Solution.rs (0)", "p: Solution-2.rs Solution.rs (2)"]
    );
    assert_has(
        &sandbox.json(&["new", "q"]).errors()[0],
        &["no such folder", "`verdikt new PROBLEM -` to paste"],
    );
}

#[test]
fn a_c_file_in_a_folder_is_a_program_if_it_reads_and_else_is_told_why_not() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine/echo.c",
        "#include <stdio.h>\nint main(void){char s[9];gets(s);puts(s);}",
    );
    sandbox.write("mine/count.c", "int budgets(int n) { return n; }");
    let said = [
        "made 1 of 2 problems",
        "this kind of problem: count.c (which reads no standard input)",
    ];
    sandbox.run(&["new", "mine"]).expect(2, &said);
    assert_eq!(listed(&sandbox), ["echo: echo.c (0)"]);
}
