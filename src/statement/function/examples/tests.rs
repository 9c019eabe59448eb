//! Tests of finding a function's examples in pasted text.

use std::path::Path;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use crate::import::find_examples_in_text;
use crate::model::Value;
use crate::statement::{FoundExamples, no_example_error};
use crate::workspace::parse_problem;

/// The `problem.json` of `f(words: string[], maxLen: integer) -> string`.
const WORDS: &str = r#"{"name": "f", "return": {"type": "string"},
    "params": [{"name": "words", "type": "string[]"}, {"name": "maxLen", "type": "integer"}]}"#;

/// Returns what `add` finds in the text. A text with no example gives an error, as it does there.
fn found_examples(problem: &str, text: &str) -> FoundExamples {
    let interface = parse_problem("p", Path::new("p"), problem.to_owned())
        .unwrap()
        .interface;
    let path = Path::new("t");
    let error = match find_examples_in_text(text, path, &interface) {
        Ok(found) if !found.is_empty() => return found,
        Ok(_) => no_example_error(path, &interface),
        Err(error) => error,
    };
    let mut found = FoundExamples::default();
    found.push(Err(error));
    found
}

/// Returns each example as `input -> answer`, and then each error as `!line`.
fn read_as(problem: &str, text: &str) -> String {
    let found = found_examples(problem, text);
    let mut shown = Vec::new();
    for example in found.examples {
        let answer = match example.expected {
            Some(answer) => answer.to_string(),
            None => "?".to_owned(),
        };
        shown.push(format!("{} -> {answer}", Value::List(example.input)));
    }
    for error in found.diagnostics.errors {
        shown.push(format!("!{}", error.line.unwrap_or(0)));
    }
    shown.join("; ")
}

fn read(text: &str) -> String {
    read_as(WORDS, text)
}

#[test]
fn every_layout_of_an_example_gives_the_same_case() {
    for text in [
        "Example 1:\n\nInput: words = [\"a\",\"1\"], maxLen = -2\nOutput: \"b\"\nExplanation: output: 7",
        "Example 1: Input: words = [\"a\",\"1\"], maxLen = -2 Output: \"b\" Explanation: none.",
        "Input: max_len = -2, words = ['a', '1',]\r\nOutput: 'b'\r\n",
        "Input: words = (\"a\",\r  \"1\"),\rmaxLen = \u{2212}2.\rOutput:\r\"b\" (as shown)",
        "示例 1：\n输入：words = [\"a\",\"1\"]，maxLen = -2\n输出：\"b\"\n解释：略",
        "输入: [\"a\",\"1\"], -2\u{200b}\n输出:\u{a0}\"b\"。",
        "Input: words = [“a”,”1″], maxLen = –2\nOutput: “b”",
        "Input: words = [‘a’, ‘1’] maxLen = -2\nOutput: ‘b’",
        "> **Input:** words = \\[\"a\",\"1\"\\], max\\_len = -2  \n> **Output**: `\"b\"`",
        "### Input\n```text\n[\"a\",\"1\"]\n-2\n```\n### Output\n```\n\"b\"\n```",
        "/*\n * Input: words = [\"a\",\n *   \"1\"], maxLen = -2\n * Output: \"b\"\n */\nfn f(input: &str) {}",
        "<pre><b>Input:</b> words = [&quot;<u>a</u>&quot;,&#34;1&#x22;], maxLen = -2\n<b>Output</b>: \"b\"</pre>",
        "<div class=\"example-block\"><p><strong>Input:</strong> <span class=\"example-io\">words = [\"a\",\"1\"], \
         maxLen = -2</span></p><p><strong>Output:</strong>&nbsp;<span>&ldquo;b&rdquo;</span></p></div>",
        "<!DOCTYPE html><head><meta content=\"Input: words = [..\"></head><script>x = 'Input: 1'</script>\
         <!-- Input: 2 -->Input: [\"a\",\"1\"], -2<br>Output: \"b\"",
        "Input: [\"a\",\"1\"], -2\nOutput: Output: \"b\"",
        "input:\n[\"a\",\"1\"]\n-2\noutput:\n\"b\"\n",
        "Wrong Answer\nInput\nwords =\n[\"a\",\"1\"]\nmaxLen =\n-2\nOutput\n\"wrong\"\nExpected\n\"b\"",
        "```json\n[{\"input\": [[\"a\", \"1\"], -2], \"expected\": \"b\"}]\n```",
        "// note\n{\"input\": {\"words\": [\"a\", \"1\"], \"maxLen\": -2}, \"expected\": \"b\",}",
        r#"{"data": {"question": {"content": "<pre>Input: words = [\"a\",\"1\"], maxLen = -2\nOutput: \"b\"</pre>"}}}"#,
    ] {
        assert_eq!(read(text), r#"[["a","1"],-2] -> "b""#, "{text}");
    }
}

#[test]
fn text_inside_a_string_is_kept_and_is_never_a_label() {
    let strings = [
        "Output: 3",
        "Input: x = 1, y = [",
        "“curly”, ‘too’",
        "<b>&amp;</b>",
        "<pre>",
        "<!--",
        "**a** `b` // c",
        "True None",
        "，：–",
        "a\\\"b\n",
        "  ",
        "",
        "1->2",
        "示例 1：输出：",
        "a\u{a0}b",
    ];
    for string in strings.map(Value::text) {
        let one = format!("[[{string}],1]");
        let text = format!(
            "Input: words = [{string}], maxLen = 1\nOutput: {string}\nExplanation: {string}.\n"
        );
        assert_eq!(
            read(&text.repeat(2)),
            format!("{one} -> {string}; {one} -> {string}"),
            "{text}"
        );
        assert_eq!(read(&format!("[{string}]\n1")), format!("{one} -> ?"));
        let escaped = html_escape::encode_safe(&string.to_string()).into_owned();
        let page = format!(
            "<pre>\n<b>Input:</b> words = [{escaped}], maxLen = 1\nOutput: {escaped}\n</pre>"
        );
        assert_eq!(read(&page), format!("{one} -> {string}"), "{page}");
    }
    assert_eq!(
        read("Input: [“say “hi”, ok”, ” “, ‘it’s’], 1"),
        r#"[["say “hi”, ok"," ","it’s"],1] -> ?"#
    );
    assert_eq!(
        read(r#"Input: ['\ud83d\udd12\x41\''], 1"#),
        "[[\"🔒A'\"],1] -> ?"
    );
}

#[test]
fn code_around_the_examples_is_skipped() {
    let text = "// Input: the words\nfn f(input: &str, n: Input) -> Self::Output {\n    let input: [u8; 2] = [1, 2];\n\
                println!(\"Input: {}\", input[0]); print(\"Sample Input: [1], 2\")\n}\n\
                Input: words = [], maxLen = 1\nOutput: \"x\"\nThen we test it:\ncheck(Case { expected: \"y\" });";
    assert_eq!(read(text), r#"[[],1] -> "x""#);
}

#[test]
fn an_input_that_is_described_in_words_is_not_an_example() {
    for prose in [
        "Input: a list of strings",
        "Input: a list of strings\nOutput: the longest of them",
        "**Input:** words: a list of strings\n**Output:** true if it fits",
        "Input: 2 lines\nOutput: 1 line",
        "### Input:\n- `words`, the strings\n### Output:\n- a string",
        "输入：一个字符串数组\n输出：最长的一个",
    ] {
        let text = format!("{prose}\n\nInput: words = [], maxLen = 5\nOutput: \"ok\"\n\n{prose}");
        assert_eq!(read(&text), "[[],5] -> \"ok\"", "{prose}");
        assert_eq!(found_examples(WORDS, &text).diagnostics.warnings, []);
    }
    let text = "Input: [], 5\nExample 2:\nInput: abc\nOutput: cba";
    assert_eq!(
        found_examples(WORDS, text).diagnostics.warnings[0].line,
        Some(3)
    );
    assert_eq!(read("Input: words = abc\nOutput: cba"), "!1");
}

#[test]
fn an_explanation_may_repeat_the_answer_but_not_change_it() {
    let text = "Input: [], 1\nOutput: 'x'\nExplanation: so\nOutput: `\"x\"`";
    assert_eq!(read(text), r#"[[],1] -> "x""#);
    assert_eq!(read(&text.replace("'x'", "'y'")), r#"[[],1] -> "y"; !4"#);
}

#[test]
fn an_unreadable_example_is_reported_at_its_line_and_spoils_no_other() {
    for (bad, line) in [
        ("Input: words = [], maxLen = 1\nOutput: no cycle", 2),
        ("Input: words = [], maxLen = 1\nOutput: \"a\" or \"b\"", 2),
        ("Input: words = [], maxLen = 1\nOutput: 3", 2),
        (
            "Input: words = [], maxLen = 1\nOutput: \"a\"\nDiff\nExpected: \"b\"",
            4,
        ),
        ("Input: words = [], maxLen = 2^31\nOutput: \"\"", 1),
        ("Input: words = [], maxLen = 1,000\nOutput: \"\"", 1),
        ("Input: words = [], maxLen = 1 000\nOutput: \"\"", 1),
        (
            "<b>Input:</b> words = [], maxLen = 10<sup>4</sup>\nOutput: \"\"",
            1,
        ),
        ("Input: words = [], maxLen = 1, extra = 2\nOutput: \"\"", 1),
        ("Input: words = [], words = []\nOutput: \"\"", 1),
        ("Input: words = []\nOutput: \"\"", 1),
        ("Input: words = [\"a\", ...], maxLen = 1\nOutput: \"\"", 1),
        ("Input: words = [\"a], maxLen = 1\nOutput: \"\"", 1),
        ("Input: words = [\"a\"\nOutput: \"\"", 1),
        ("Input: words = [\"\\d\"], maxLen = 1", 1),
        ("Input: see the picture\nOutput: \"\"", 1),
        ("// Input: words = many\n// Output: \"\"", 1),
        ("Inptu: words = [], maxLen = 1\nOutput: \"\"", 2),
        ("input:\n[oops]\n1\noutput:\n", 2),
    ] {
        let text = format!("{bad}\nInput: words = [], maxLen = 5\nOutput: \"ok\"");
        assert_eq!(read(&text), format!("[[],5] -> \"ok\"; !{line}"), "{bad}");
    }
}

#[test]
fn cases_without_answers_are_read_from_a_box_and_from_leetgo() {
    assert_eq!(
        read("[]\n1\n\n[\"a\"]\n2\n"),
        r#"[[],1] -> ?; [["a"],2] -> ?"#
    );
    assert_eq!(
        read("words = [], maxLen = 1\nwords = [], maxLen = 2"),
        "[[],1] -> ?; [[],2] -> ?"
    );
    assert_eq!(
        read("[\"a\"], 1\n[],2\n[], maxLen = 3"),
        r#"[["a"],1] -> ?; [[],2] -> ?; [[],3] -> ?"#
    );
    assert_eq!(read("[], 1, 2"), "!1");
    assert_eq!(read("[]\nx\n[]\n2\n[]"), "[[],2] -> ?; !2; !5");
    assert_eq!(
        read("input:\n[]\n1\noutput:\n\n\ninput:\n[]\n2\noutput:\n"),
        "[[],1] -> ?; [[],2] -> ?"
    );
    let same_types = WORDS.replace("string[]", "integer");
    assert_eq!(read_as(&same_types, "1\n2\n3\n4\n5"), "!5");
    assert_eq!(read_as(&same_types, "1,000\n2,000"), "!1");
}

#[test]
fn an_in_place_output_is_read_only_if_its_meaning_is_certain() {
    let problem = r#"{"name": "f", "params": [{"name": "nums", "type": "integer[]"}], "return": {"type": "integer"},
        "output": {"paramindex": 0, "size": "ret"}}"#;
    let read =
        |problem, output| read_as(problem, &format!("Input: nums = [7,7,8]\nOutput: {output}"));
    assert_eq!(read(problem, "2, nums = [7,8,_]"), "[[7,7,8]] -> [7,8]");
    assert_eq!(read(problem, "[7,8]"), "[[7,7,8]] -> [7,8]");
    for output in ["2", "3, nums = [7,8,_]", "2, nums = [7]", "[7,8,_]"] {
        assert_eq!(read(problem, output), "!2", "{output}");
    }
    let by_length = problem.replace(
        r#""output": {"paramindex": 0, "size": "ret"}"#,
        r#""title": """#,
    );
    for output in [
        "2, nums = [7,8,_]",
        "2,\nnums = [7,8]",
        "2 (nums = [7,8,_])",
        "2\nnums = [7,8,_]",
    ] {
        assert_eq!(read(&by_length, output), "[[7,7,8]] -> [7,8]", "{output}");
    }
    for output in ["2, [7,8]", "2, path = [0,2]", "2, nums = [7,8,8]"] {
        assert_eq!(read(&by_length, output), "!2", "{output}");
    }
    assert_eq!(
        read(&by_length, "2\nnums = [7,8] has two values"),
        "[[7,7,8]] -> 2"
    );
}

#[test]
fn names_that_disagree_with_the_order_give_an_error_or_a_warning() {
    let problem = r#"{"name": "f", "return": {"type": "integer"},
        "params": [{"name": "m", "type": "integer"}, {"name": "n", "type": "integer"}]}"#;
    assert_eq!(read_as(problem, "Input: n = 5, k = 2\nOutput: 1"), "!1");
    assert_eq!(
        read_as(problem, "Input: k = 5, n = 2\nOutput: 1"),
        "[5,2] -> 1"
    );
    let swapped = "Input: n = 5, m = 2\nOutput: 1";
    assert_eq!(read_as(problem, swapped), "[2,5] -> 1");
    assert!(
        found_examples(problem, swapped).diagnostics.warnings[0]
            .message
            .contains("matched by name")
    );
}

#[test]
fn numbers_and_linked_lists_are_read_in_their_usual_spellings() {
    let problem = r#"{"name": "f", "params": [{"name": "head", "type": "ListNode"}], "return": {"type": "double[]"}}"#;
    let text = "Input: 1->-2 -> 3->NULL\nOutput: [.5, +2, 1_000, 1E-2, 2.50000]";
    assert_eq!(
        read_as(problem, text),
        "[[1,-2,3]] -> [0.5,2.0,1000.0,0.01,2.5]"
    );
}

/// The pieces from which damaged and hostile texts are made.
const PIECES: [&str; 40] = [
    "Input:",
    "input",
    "Output:",
    "Expected\n",
    "输入：",
    "Example 1:",
    "words =",
    "a(",
    "[",
    "]",
    "(",
    "{",
    "\"",
    "'",
    "“",
    "”",
    "‘",
    "\\",
    "\\u",
    ",",
    " ",
    "\n",
    "\r",
    "<",
    "<b ",
    "<b>",
    "<pre>",
    "<script",
    "<!--",
    "&",
    "&quot;",
    "```",
    "**",
    "->",
    "1",
    "_",
    "🔒",
    "/*",
    "{\"input\":",
    "\nInput: [",
];

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn no_text_makes_the_importer_panic() {
    let valid = "<pre><b>Input:</b> words = [\"é\", ‘b’], maxLen = 12\nOutput: &quot;c&quot;</pre>\n输入：[]，3\n输出：“d”";
    let mut random = fastrand::Rng::with_seed(1);
    let mut examples_read = 0;
    let mut errors_found = 0;
    for round in 0..3000 {
        let mut text = if round % 4 == 0 { "" } else { valid }.to_owned();
        for _ in 0..random.usize(1..8) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.ceil_char_boundary((start + random.usize(..3)).min(text.len()));
            text.replace_range(start..end, PIECES[random.usize(..PIECES.len())]);
        }
        let found = found_examples(WORDS, &text);
        let errors = found.diagnostics.errors;
        let lines = text.split(['\n', '\r']).count();
        assert!(
            errors
                .iter()
                .all(|error| error.line.is_none_or(|line| line <= lines)),
            "{text}"
        );
        examples_read += found.examples.len();
        errors_found += errors.len();
    }
    assert!(
        examples_read > 500 && errors_found > 500,
        "{examples_read} examples, {errors_found} errors"
    );
}

/// Returns this thread's CPU time, which does not grow when the machine is busy.
fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap()
}

/// Sixteen times the text would take 256 times as long if any part were read again and again.
#[test]
fn hostile_text_takes_linear_time() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut piece = || PIECES[random.usize(..PIECES.len())];
    let mixtures: Vec<_> = (0..30)
        .map(|_| [piece(), piece(), piece()].concat())
        .collect();
    for unit in PIECES
        .into_iter()
        .chain(mixtures.iter().map(String::as_str))
    {
        let time = |bytes: usize| {
            let text = format!("Input: {}", unit.repeat(bytes / unit.len()));
            let start = cpu_time();
            assert!(!found_examples(WORDS, &text).is_empty());
            cpu_time() - start
        };
        // A cold cache may slow one attempt, but hardly all of them.
        assert!((0..5).any(|_| time(4800) < 64 * time(300)), "{unit:?}");
    }
}
