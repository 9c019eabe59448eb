//! `verdikt add`: what is stored, skipped and refused. The forms of text have unit tests.

use serde_json::{Value, json};

use crate::support::{Report, Sandbox, assert_has};

fn add(sandbox: &Sandbox, text: impl AsRef<[u8]>) -> Report {
    sandbox.run_with_stdin(&["add", "p", "--format", "json"], text).report()
}

fn stored(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read("cases/p/examples-1.json")).unwrap()
}

#[test]
fn examples_are_written_a_case_a_line_and_only_once() {
    let sandbox = Sandbox::doubling();
    sandbox
        .write("page.txt", "Input: n = 5\nOutput: 10\nInput: n = 2\nOutput: 4\nInput: n = 6\nInput: n = 5");
    let said = [
        "added 2 cases",
        "examples-1/1  n = 5 -> 10",
        "2 duplicates of c/2, examples-1/1",
        "verdikt bless p",
    ];
    sandbox.run(&["add", "p", "page.txt"]).expect(0, &said);
    let file = "[\n  { \"input\": { \"n\": 5 }, \"expected\": 10 },\n  { \"input\": { \"n\": 6 } }\n]\n";
    assert_eq!(sandbox.read("cases/p/examples-1.json"), file);
    sandbox.run(&["add", "p", "page.txt"]).expect(0, &["added no case", "4 duplicates"]);
    assert!(!sandbox.path("cases/p/examples-2.json").exists());
}

#[test]
fn an_example_answers_a_case_that_had_no_answer() {
    let sandbox = Sandbox::doubling();
    assert_eq!(
        add(&sandbox, "7").document["added"],
        json!([{"case": "examples-1/1", "line": 1, "hasExpected": false}])
    );
    assert_eq!(add(&sandbox, "Input: 7\nOutput: 14").document["answered"], json!(["examples-1/1"]));
    assert_eq!(stored(&sandbox), json!([{"input": {"n": 7}, "expected": 14}]));
}

#[test]
fn each_bad_example_gets_its_reason_and_the_good_one_is_kept() {
    let sandbox = Sandbox::doubling();
    let problem = json!({"name": "f", "params": [{"name": "n", "type": "integer", "maximum": 9}], "return": {"type": "integer"}});
    sandbox.write("cases/p/problem.json", problem.to_string());
    sandbox.write("cases/p/validator.rs", "fn validate(n: i32) -> bool { print!(\"unlucky\"); n != 7 }");
    let examples =
        [("4", "no cycle"), ("\"4\"", "8"), ("10", "20"), ("7", "14"), ("1", "3"), ("5", "10"), ("5", "11")];
    let report =
        add(&sandbox, examples.map(|(n, answer)| format!("Input: n = {n}\nOutput: {answer}\n")).concat());
    let reasons = [
        [":2:", "`no cycle` is prose"],
        [":3:", "make it an integer"],
        [":5:", "the rule in problem.json"],
        [":7:", "validator refuses this example (unlucky)"],
        [":9:", "contradicts `c/1` (cases/p/c.jsonl:1)"],
        [":13:", "contradicts the example at <stdin>:11"],
    ];
    assert_eq!((report.status, report.errors().len()), (2, reasons.len()), "{:#?}", report.errors());
    report.errors().iter().zip(reasons).for_each(|(error, pieces)| assert_has(error, &pieces));
    assert_eq!(stored(&sandbox), json!([{"input": {"n": 5}, "expected": 10}]));
}

#[test]
fn a_contradiction_is_judged_by_the_problems_comparison() {
    let sandbox = Sandbox::new();
    sandbox.problem(&["n: integer"], "double[]", json!({"compare": "unordered"}));
    sandbox.cases(&[(json!([1]), json!([0.333333333, 2]))]);
    let report = add(&sandbox, "Input: n = 1\nOutput: [2.00000,0.33333]");
    assert_eq!((report.status, &report.document["duplicates"]), (0, &json!([{"case": "c/1", "line": 1}])));
    add(&sandbox, "Input: n = 1\nOutput: [2,0.4]").expect_error(&["contradicts"]);
}

#[test]
fn a_class_example_is_operations_and_arguments() {
    let sandbox = Sandbox::new();
    sandbox.write("s.rs", "impl Jar { fn new() -> Self {} fn has(&self, c: char) -> bool {} }");
    sandbox.run(&["new", "p", "s.rs"]).expect(0, &["class Jar()"]);
    assert_eq!(
        add(&sandbox, "Input\n[\"Jar\", \"has\"]\n[[], ['x']]\nOutput\n[None, False]\n\nExplanation\n")
            .status,
        0
    );
    let input = json!({"operations": ["Jar", "has"], "arguments": [[], ["x"]]});
    assert_eq!(stored(&sandbox), json!([{"input": input, "expected": [null, false]}]));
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
    let bytes: Vec<_> = "\u{feff}输入：k = 7\r\n输出：14".encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.run_with_stdin(&["add", "p"], bytes).expect(0, &["n = 7 -> 14", "no parameter `k`"]);
}

#[test]
fn nothing_to_add_is_an_error_and_pasted_escapes_stay_text() {
    let sandbox = Sandbox::doubling();
    add(&sandbox, "").expect_error(&["found no example", "Input: n = …"]);
    add(&sandbox, b"caf\xE9").expect_error(&["not UTF-8"]);
    sandbox.json(&["add", "../p", "x"]).expect_error(&["there is no problem"]);
    sandbox.json(&["add", "p", "cases"]).expect_error(&["stdin/stdout"]);
    let run = sandbox.run_with_stdin(&["add", "p"], "Input: n = 1\nOutput: a\x1b[2J");
    assert!(!run.expect(2, &["a\\u{1b}[2J"]).stderr.contains('\x1b'));
}

#[test]
fn commands_at_once_lose_nothing_and_repeat_nothing() {
    let sandbox = &Sandbox::doubling();
    std::thread::scope(|scope| {
        for n in 10..16 {
            scope.spawn(move || {
                assert_eq!(add(sandbox, format!("Input: {n} Output: 0\nInput: 9 Output: 0")).status, 0)
            });
        }
    });
    assert_eq!(sandbox.json(&["list"]).document["problems"][0]["cases"], 3 + 6 + 1);
}

#[test]
fn a_decorated_output_points_to_in_place_whatever_the_list_is_called() {
    let sandbox = Sandbox::new();
    sandbox.problem(&["a: integer[]"], "integer", json!({}));
    let run = sandbox.run_with_stdin(&["add", "p"], "Input: nums = [1,1,2]\nOutput: 2, nums = [1,2,_]\n");
    run.expect(0, &["added 1 case", "\"paramindex\": 0"]);
}
