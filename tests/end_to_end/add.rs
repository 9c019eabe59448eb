//! `verdikt add`: what is stored, skipped and refused. The forms of text have unit tests.

use serde_json::{Value, json};

use crate::support::{Report, Sandbox, assert_has};

fn add(sandbox: &Sandbox, text: impl AsRef<[u8]>) -> Report {
    sandbox
        .run_with_stdin(&["add", "p", "--format", "json"], text)
        .report()
}

fn stored(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read("cases/p/examples-1.json")).unwrap()
}

#[test]
fn examples_are_written_a_case_a_line_and_only_once() {
    let sandbox = Sandbox::doubling();
    sandbox.write(
        "page.txt",
        "Input: n = 5\nOutput: 10\nInput: n = 2\nOutput: 4\nInput: n = 6\nInput: n = 5",
    );
    let said = [
        "added 2 cases",
        "examples-1/1  n = 5 -> 10",
        "2 duplicates of c/2, examples-1/1",
        "verdikt bless p",
    ];
    sandbox.run(&["add", "p", "page.txt"]).expect(0, &said);
    let file =
        "[\n  { \"input\": { \"n\": 5 }, \"expected\": 10 },\n  { \"input\": { \"n\": 6 } }\n]\n";
    assert_eq!(sandbox.read("cases/p/examples-1.json"), file);
    sandbox
        .run(&["add", "p", "page.txt"])
        .expect(0, &["added no case", "4 duplicates"]);
    assert!(!sandbox.path("cases/p/examples-2.json").exists());
}

#[test]
fn an_example_answers_a_case_that_had_no_answer() {
    let sandbox = Sandbox::doubling();
    assert_eq!(
        add(&sandbox, "7").document["added"],
        json!([{"case": "examples-1/1", "line": 1, "hasExpected": false}])
    );
    assert_eq!(
        add(&sandbox, "Input: 7\nOutput: 14").document["answered"],
        json!(["examples-1/1"])
    );
    assert_eq!(
        stored(&sandbox),
        json!([{"input": {"n": 7}, "expected": 14}])
    );
}

#[test]
fn each_bad_example_gets_its_reason_and_the_good_one_is_kept() {
    let sandbox = Sandbox::doubling();
    let problem = json!({"name": "f", "params": [{"name": "n", "type": "integer", "maximum": 9}], "return": {"type": "integer"}});
    sandbox.write("cases/p/problem.json", problem.to_string());
    sandbox.write(
        "cases/p/validator.rs",
        "fn validate(n: i32) -> bool { print!(\"unlucky\"); n != 7 }",
    );
    let examples = [
        ("4", "no cycle"),
        ("\"4\"", "8"),
        ("10", "20"),
        ("7", "14"),
        ("1", "3"),
        ("5", "10"),
        ("5", "11"),
    ];
    let report = add(
        &sandbox,
        examples
            .map(|(n, answer)| format!("Input: n = {n}\nOutput: {answer}\n"))
            .concat(),
    );
    let reasons = [
        [":2:", "`no cycle` is prose"],
        [":3:", "make it an integer"],
        [":5:", "the rule in problem.json"],
        [":7:", "validator refuses this example (unlucky)"],
        [":9:", "contradicts `c/1` (cases/p/c.jsonl:1)"],
        [":13:", "contradicts the example at <stdin>:11"],
    ];
    assert_eq!(
        (report.status, report.errors().len()),
        (2, reasons.len()),
        "{:#?}",
        report.errors()
    );
    report
        .errors()
        .iter()
        .zip(reasons)
        .for_each(|(error, pieces)| assert_has(error, &pieces));
    assert_eq!(
        stored(&sandbox),
        json!([{"input": {"n": 5}, "expected": 10}])
    );
}

#[test]
fn a_contradiction_is_judged_by_the_problems_comparison() {
    let sandbox = Sandbox::new();
    sandbox.problem(&["n: integer"], "double[]", json!({"compare": "unordered"}));
    sandbox.cases(&[(json!([1]), json!([0.333333333, 2]))]);
    let report = add(&sandbox, "Input: n = 1\nOutput: [2.00000,0.33333]");
    assert_eq!(
        (report.status, &report.document["duplicates"]),
        (0, &json!([{"case": "c/1", "line": 1}]))
    );
    add(&sandbox, "Input: n = 1\nOutput: [2,0.4]").expect_error(&["contradicts"]);
}

#[test]
fn a_class_example_is_operations_and_arguments() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.rs",
        "impl Jar { fn new() -> Self {} fn has(&self, c: char) -> bool {} }",
    );
    sandbox
        .run(&["new", "p", "s.rs"])
        .expect(0, &["class Jar()"]);
    assert_eq!(
        add(
            &sandbox,
            "Input\n[\"Jar\", \"has\"]\n[[], ['x']]\nOutput\n[None, False]\n\nExplanation\n"
        )
        .status,
        0
    );
    let input = json!({"operations": ["Jar", "has"], "arguments": [[], ["x"]]});
    assert_eq!(
        stored(&sandbox),
        json!([{"input": input, "expected": [null, false]}])
    );
}

#[test]
fn our_own_json_keeps_its_names_and_notes() {
    let sandbox = Sandbox::doubling();
    let text = "{\"name\": \"a\", \"note\": \"why\", \"input\": [7]}\n{\"input\": [8], \"expcted\": 1}\n{\"name\": \"a\", \"input\": [9]}";
    add(&sandbox, text).expect_error(&["<stdin>:2", "did you mean `expected`?"]);
    let kept = json!([{"name": "a", "note": "why", "input": {"n": 7}}, {"name": "2-1", "note": "a", "input": {"n": 9}}]);
    assert_eq!(stored(&sandbox), kept);
}

#[test]
fn utf16_is_read_and_a_stranger_name_is_pointed_out() {
    let sandbox = Sandbox::doubling();
    let bytes: Vec<_> = "\u{feff}输入：k = 7\r\n输出：14"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    sandbox
        .run_with_stdin(&["add", "p"], bytes)
        .expect(0, &["n = 7 -> 14", "no parameter `k`"]);
}

#[test]
fn nothing_to_add_is_an_error_and_pasted_escapes_stay_text() {
    let sandbox = Sandbox::doubling();
    add(&sandbox, "").expect_error(&["found no example", "Input: n = …"]);
    add(&sandbox, b"caf\xE9").expect_error(&["not UTF-8"]);
    sandbox
        .json(&["add", "../p", "x"])
        .expect_error(&["there is no problem"]);
    sandbox
        .json(&["add", "p", "cases"])
        .expect_error(&["stdin/stdout"]);
    let run = sandbox.run_with_stdin(&["add", "p"], "Input: n = 1\nOutput: a\x1b[2J");
    assert!(!run.expect(2, &["a\\u{1b}[2J"]).stderr.contains('\x1b'));
}

#[test]
fn commands_at_once_lose_nothing_and_repeat_nothing() {
    let sandbox = &Sandbox::doubling();
    std::thread::scope(|scope| {
        for n in 10..16 {
            scope.spawn(move || {
                assert_eq!(
                    add(sandbox, format!("Input: {n} Output: 0\nInput: 9 Output: 0")).status,
                    0
                )
            });
        }
    });
    assert_eq!(
        sandbox.json(&["list"]).document["problems"][0]["cases"],
        3 + 6 + 1
    );
}

const REMOVE_REPEATS: &str = "Input: nums = [1,1,2]\nOutput: 2, nums = [1,2,_]\n";
const ONLY_COUNTS: &str =
    "class Solution:\n    def f(self, a: List[int]) -> int:\n        return len(set(a))\n";

#[test]
fn a_decorated_output_makes_the_problem_in_place_whatever_the_list_is_called() {
    let sandbox = Sandbox::new();
    sandbox
        .problem(&["a: integer[]"], "integer", json!({}))
        .solution("counts.py", ONLY_COUNTS);
    sandbox.solution(
        "right.py",
        "def f(a):\n    a[:] = sorted(set(a))\n    return len(a)\n",
    );
    let typed = ["run", "solutions/p/counts.py", "--input", REMOVE_REPEATS];
    sandbox
        .run(&typed)
        .expect(2, &["judges only the returned number"]);
    assert_eq!(
        add(&sandbox, REMOVE_REPEATS).document["addedKeys"],
        json!(["output"])
    );
    sandbox
        .judge()
        .expect("counts.py", "WA")
        .expect("right.py", "AC");
}

#[test]
fn a_decorated_output_in_an_article_makes_the_problem_in_place() {
    let sandbox = Sandbox::new();
    let code = "class Solution {\npublic:\n    int f(vector<int>& a) { return set(a.begin(), a.end()).size(); }\n};";
    sandbox.write("a.md", format!("{REMOVE_REPEATS}\n```cpp\n{code}\n```\n"));
    sandbox
        .run(&["new", "p", "a.md"])
        .expect(0, &["added 1 case", "added `output`"]);
    assert_eq!(stored(&sandbox)[0]["expected"], json!([1, 2]));
    if !crate::languages::CPP.is_missing() {
        sandbox.judge().expect("solution.cpp", "WA");
    }
}

/// Python's `int` makes the function return a `long`.
#[test]
fn a_decorated_output_makes_a_python_problem_in_place() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.md",
        format!("{REMOVE_REPEATS}\n```python\n{ONLY_COUNTS}```\n"),
    );
    sandbox
        .run(&["new", "p", "a.md"])
        .expect(0, &["added `output`", "judged on `a`"]);
    sandbox.rust(
        "right.rs",
        "(a: &mut Vec<i32>) -> i32 { a.dedup(); a.len() as i32 }",
    );
    sandbox
        .judge()
        .expect("solution.py", "WA")
        .expect("right.rs", "AC");
}

#[test]
fn a_decorated_output_is_refused_while_stored_answers_are_only_numbers() {
    let sandbox = Sandbox::new();
    sandbox
        .problem(&["nums: integer[]"], "integer", json!({}))
        .cases(&[(json!([[5, 5]]), json!(1))]);
    let problem = sandbox.read("cases/p/problem.json");
    add(&sandbox, REMOVE_REPEATS).expect_error(&[
        "<stdin>:1",
        "cases/p/c.jsonl:1",
        "\"paramindex\": 0",
    ]);
    assert_eq!(sandbox.read("cases/p/problem.json"), problem);
    assert!(!sandbox.path("cases/p/examples-1.json").exists());

    sandbox.write("cases/p/c.jsonl", r#"{"input": [[5, 5]]}"#);
    assert_eq!(
        add(&sandbox, REMOVE_REPEATS).document["addedKeys"],
        json!(["output"])
    );
}

#[test]
fn a_huge_text_is_refused_unless_it_is_cases() {
    let sandbox = Sandbox::new();
    sandbox.problem(&["s: string"], "integer", json!({}));
    add(&sandbox, "Dice have dots. ".repeat(1_100_000)).expect_error(&["at most 16 MB", "as JSON"]);
    let case = format!(
        "{{\"input\": [\"{}\"], \"expected\": 1}}",
        "a".repeat(17 << 20)
    );
    assert_eq!(add(&sandbox, case).status, 0);
}

/// The cases are twice as large as the memory that the command may use.
#[cfg(target_os = "linux")]
#[test]
fn stored_cases_are_not_all_held_in_memory() {
    let sandbox = Sandbox::stdio(json!({}), &[]);
    let input = "a".repeat(1 << 20);
    for number in 0..128 {
        sandbox
            .write(&format!("cases/p/{number}.in"), &input)
            .write(&format!("cases/p/{number}.out"), "1");
    }
    sandbox.write("page.txt", "Sample Input\nb\nSample Output\n1\n");
    let mut command =
        sandbox.command_after("ulimit -c 0; ulimit -d 64000", &["add", "p", "page.txt"]);
    crate::support::Run::of(&mut command).expect(0, &["added 1 case"]);
}

#[test]
fn files_of_a_folder_that_look_like_tests_and_are_not_read_are_named() {
    let sandbox = Sandbox::stdio(json!({}), &[]);
    for file in [
        "test/1.in",
        "test/1.out",
        "test/input2.txt",
        "test/03.a",
        "4.in",
        "a.out",
        "main.cpp",
    ] {
        sandbox.write(&format!("download/{file}"), "1\n");
    }
    sandbox
        .run(&["add", "p", "download"])
        .expect(0, &["added 1 case", "skipped 3 files", "4.in"]);
}

#[test]
fn a_value_under_a_functions_output_is_not_dropped() {
    let sandbox = Sandbox::doubling();
    let report = add(
        &sandbox,
        "Input: n = 5\nOutput: 10\n11\n\nInput: n = 6\nOutput: 12\n\n7\n",
    );
    report.expect_error(&[":3: a second value follows the output"]);
    assert_eq!(
        stored(&sandbox),
        json!([{"input": {"n": 6}, "expected": 12}])
    );
}

#[test]
fn a_line_of_a_programs_output_that_looks_like_a_label_is_kept() {
    let sandbox = Sandbox::stdio(json!({}), &[]);
    assert_eq!(
        add(&sandbox, "Examples\nInput\n1 2\nOutput\n3\nOutput: 5\n").status,
        0
    );
    assert_eq!(stored(&sandbox)[0]["expected"], "3\nOutput: 5\n");
}

#[test]
fn the_rules_of_a_book_are_not_read_and_its_examples_are() {
    let sandbox = Sandbox::doubling();
    let report = add(
        &sandbox,
        "A long story goes on.\n".repeat(20_000) + "Input: n = 5\nOutput: 10\n",
    );
    assert_has(
        &report.document["warnings"].to_string(),
        &["over 256 KB of prose"],
    );
    assert_eq!(
        stored(&sandbox),
        json!([{"input": {"n": 5}, "expected": 10}])
    );
}
