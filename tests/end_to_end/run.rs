//! `verdikt run`: one solution on one input.

use serde_json::{Value, json};

use crate::languages::Language;
use crate::support::{DOUBLE, ECHO, Sandbox, WRONG_FOR_TWO, assert_has, in_languages};

in_languages!(it_shows_the_answer_and_every_print: rust java cpp python);

const FILE: &str = "solutions/p/s.rs";

fn it_shows_the_answer_and_every_print(language: &Language) {
    let text = language.choose([
        r#"fn f(n: i32) -> i32 { for i in 0..n { println!("line {i}"); } n * 2 }"#,
        r#"class Solution { int f(int n) { for (int i = 0; i < n; i++) System.out.println("line " + i); return n * 2; } }"#,
        r#"int f(int n) { for (int i = 0; i < n; i++) printf("line %d\n", i); return n * 2; }"#,
        "def f(n):\n for i in range(n): print('line', i)\n return n * 2",
    ]);
    let (sandbox, id) = (Sandbox::doubling(), language.file("s"));
    let report =
        sandbox
            .solution(&id, text)
            .json(&["run", &format!("solutions/p/{id}"), "-i", "n = 2000"]);
    let document = &report.document;
    assert_eq!(
        (report.status, &document["answer"], &document["verdict"]),
        (0, &json!(4000), &Value::Null)
    );
    assert_eq!(
        document["printed"],
        (0..2000).map(|i| format!("line {i}\n")).collect::<String>()
    );
    assert!(
        document["timeNs"].is_u64() && document["memoryBytes"].is_u64(),
        "{document}"
    );
}

#[test]
fn the_input_is_typed_piped_or_stored() {
    let sandbox = Sandbox::doubling();
    sandbox
        .rust("s.rs", DOUBLE)
        .write("cases/p/one.json", r#"{"input": [21], "expected": 42}"#);
    for input in [
        "n = 21",
        "21",
        "Input: n = 21",
        r#"{"input": {"n": 21}}"#,
        "\u{feff}\r\nn = 21\r\n",
    ] {
        assert_eq!(
            sandbox.json(&["run", FILE, "--input", input]).document["answer"],
            42,
            "{input}"
        );
        sandbox
            .run_with_stdin(&["run", FILE], input)
            .expect(0, &["answer   42", "time", "memory"]);
    }
    assert_eq!(
        sandbox.json(&["run", FILE, "--input", "-4"]).document["answer"],
        -8
    );
    for (file, case) in [("p/s.rs", "one"), ("p::s.rs", "cases/p/one.json")] {
        sandbox
            .run(&["run", file, "--case", case])
            .expect(0, &["AC p::s.rs::one", "answer   42"]);
    }
    assert_eq!(sandbox.path("cases/p").read_dir().unwrap().count(), 3);
}

#[test]
fn an_expected_answer_or_a_failure_gives_a_verdict() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("s.rs", &format!("{WRONG_FOR_TWO}\n// verdikt: expect WA"));
    sandbox
        .rust(
            "crash.rs",
            "(n: i32) -> i32 { println!(\"so far\"); 1 / (n - n) }",
        )
        .rust("broken.rs", "(");
    for (file, flag, value, status, verdict) in [
        (FILE, "--case", "c/1", 0, "AC"),
        (FILE, "--case", "c/2", 1, "WA"),
        (FILE, "--input", "Input: n = 2\nOutput: 4", 1, "WA"),
        ("solutions/p/crash.rs", "--input", "7", 1, "RE"),
        ("solutions/p/broken.rs", "--input", "7", 1, "CE"),
    ] {
        let report = sandbox.json(&["run", file, flag, value]);
        assert_eq!(
            (report.status, &report.document["verdict"]),
            (status, &json!(verdict))
        );
        assert_eq!(report.document["message"].is_string(), status == 1);
    }
    let run = sandbox.run(&["run", "solutions/p/crash.rs", "--input", "7"]);
    run.expect(1, &["printed  so far", "at       solutions/p/crash.rs:2"]);
}

#[test]
fn a_whole_program_gets_the_text() {
    let sandbox = Sandbox::stdio(json!({}), &[]);
    sandbox.solution("s.rs", ECHO);
    assert_eq!(
        sandbox.json(&["run", FILE, "--input", "3 4"]).document["answer"],
        "3 4\n"
    );
    let run = sandbox.run_with_stdin(&["run", FILE], "a\r\n\x1b[2Jb");
    run.expect(0, &["output   a\n", "\\u{1b}[2Jb"]);
}

#[test]
fn a_tree_is_drawn_here_and_in_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.problem(&["root: TreeNode"], "TreeNode", json!({}));
    sandbox.cases(&[(json!([[2, 1, 3]]), json!([2, 3, 1]))]);
    let tree = "Option<Rc<RefCell<TreeNode>>>";
    sandbox.rust("s.rs", &format!("(root: {tree}) -> {tree} {{ root }}"));
    let run = sandbox.run(&["run", FILE, "--input", "[5,4,6]"]);
    assert_eq!(run.expect(0, &["4   6"]).stdout.matches("┌─5─┐").count(), 2);
    sandbox.run(&["test"]).expect(1, &["1   3", "3   1"]);
}

#[test]
fn an_invalid_input_is_run_with_a_warning() {
    let sandbox = Sandbox::doubling();
    sandbox
        .problem(
            &["n: integer"],
            "integer",
            json!({"constraints": ["1 <= n <= 3"]}),
        )
        .rust("s.rs", DOUBLE);
    let report = sandbox.json(&["run", FILE, "--input", "9"]);
    assert_eq!((report.status, &report.document["answer"]), (0, &json!(18)));
    assert_has(
        &report.document["warnings"].to_string(),
        &["this input is not valid for the problem", "n <= 3"],
    );
}

#[test]
fn a_mistake_names_its_remedy() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("s.rs", DOUBLE).write("loose.rs", "");
    for (arguments, piece) in [
        (
            &["loose.rs", "--input", "1"][..],
            "verdikt new PROBLEM FILE",
        ),
        (&["solutions/p", "--input", "1"], "verdikt list"),
        (&[FILE, "--case", "c/9"], "there is no case `c/9`"),
        (&[FILE, "--input", ""], "write `n = …`"),
        (&[FILE, "--input", "1\n2"], "a second input"),
        (&[FILE, "--input", "n = \"a\""], "integer"),
        (
            &[FILE, "--input", "1", "--debugger"],
            "--debugger cannot be used with --format json",
        ),
    ] {
        let report = sandbox.json(&[&["run"], arguments].concat());
        assert_eq!(
            report.expect_error(&[piece]).document.get("answer"),
            Some(&Value::Null)
        );
    }
}
