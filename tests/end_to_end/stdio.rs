//! Whole programs on stdin and stdout.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has};

const READ: &str = "let input = std::io::read_to_string(std::io::stdin()).unwrap();";

fn problem(mut keys: Value, cases: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    keys["io"] = json!("stdio");
    sandbox.write("cases/p/problem.json", keys.to_string());
    sandbox.cases(
        &cases
            .iter()
            .map(|(input, expected)| (json!(input), json!(expected)))
            .collect::<Vec<_>>(),
    );
    sandbox.solution(
        "echo.rs",
        &format!("fn main() {{ {READ} eprint!(\"dbg\"); print!(\"{{input}}\"); }}"),
    );
    sandbox
}

#[test]
fn tokens_are_compared_unless_the_problem_asks_for_more_or_less() {
    let cases = [
        ("1  2", "1 2\n"),
        ("a\nb YES\n", "a\nb Yes\n"),
        ("0.3333", "0.33333"),
        ("", ""),
    ];
    let report = problem(json!({}), &cases).judge();
    assert_has(
        report
            .expect("echo.rs", "AC WA WA AC")
            .message("echo.rs", 1),
        &[
            "line 2, token 2",
            "- 2 │ b Yes",
            "caseSensitive",
            "printed  dbg",
        ],
    );
    problem(json!({"compare": "exact"}), &cases)
        .judge()
        .expect("echo.rs", "WA WA WA AC");
    problem(json!({"tolerance": 1e-3, "caseSensitive": false}), &cases)
        .judge()
        .expect("echo.rs", "AC AC AC AC");
}

#[test]
fn cases_may_be_pairs_of_files() {
    let sandbox = problem(json!({"compare": "exact"}), &[("1", "1")]);
    sandbox
        .write("cases/p/t/2.in", "\u{feff}a\r\n")
        .write("cases/p/t/2.out", "a\n")
        .write("cases/p/t/10.IN", "b")
        .write("cases/p/t/10.ans", "c");
    let report = sandbox.write("cases/p/u.in", "").judge();
    report.expect("echo.rs", "AC AC WA").expect_error(&[
        "cases/p/u.in",
        "no .out or .ans",
        "bless",
    ]);
    assert_eq!(report.results("echo.rs")[2]["case"], "t/10");
}

#[test]
fn every_verdict_reaches_its_own_case() {
    let inputs = [
        "exit", "panic", "recurse", "memory", "flood", "bytes", "fine",
    ];
    let sandbox = problem(
        json!({"timeLimitMs": 20_000, "memoryLimitMb": 64}),
        &inputs.map(|input| (input, "ok")),
    );
    let program = format!(
        r#"use std::{{hint::black_box, io::Write}};
        fn down(n: u64) -> u64 {{ if n == 0 {{ 0 }} else {{ black_box(down(n - 1)) + 1 }} }}
        fn main() {{
            {READ}
            println!("ok");
            match &*input {{
                "exit" => std::process::exit(3),
                "panic" => panic!("oops"),
                "recurse" => drop(down(black_box(u64::MAX))),
                "memory" => drop(black_box(vec![1_u8; 100 << 20])),
                "flood" => loop {{ println!("{{input:50000}}") }},
                "bytes" => std::io::stdout().write_all(b"\xff").unwrap(),
                "sleep" => loop {{ std::thread::park() }},
                _ => drop(down(black_box(200_000))),
            }}
        }}"#
    );
    let report = sandbox.solution("s.rs", &program).json(&["test", "s.rs"]);
    report.expect("s.rs", "RE RE RE MLE OLE WA AC");
    for (case, piece) in [
        (0, "status 3"),
        (1, "it panicked at solutions/p/s.rs:8:"),
        (2, "stack overflow"),
        (5, "not UTF-8"),
    ] {
        assert_has(report.message("s.rs", case), &[piece]);
    }
    problem(
        json!({"timeLimitMs": 200}),
        &[("sleep", "ok"), ("fine", "ok")],
    )
    .solution("s.rs", &program)
    .json(&["test", "s.rs"])
    .expect("s.rs", "TLE AC");
}

#[test]
fn a_large_unread_input_neither_blocks_the_program_nor_counts_as_its_memory() {
    let sandbox = problem(json!({"memoryLimitMb": 16}), &[("", "ok")]);
    sandbox
        .write("cases/p/large.in", "1234567\n".repeat(5 << 20))
        .write("cases/p/large.out", "ok");
    sandbox
        .solution("s.rs", "fn main() { println!(\"ok\") }")
        .json(&["test", "s.rs"])
        .expect("s.rs", "AC AC");
}

/// Accepts any number with the answer's parity, and fails on "bad".
fn checker(output: &str, answer: usize, [accepted, rejected]: [i32; 2], complain: &str) -> String {
    format!(
        r#"fn main() {{
            let arguments: Vec<_> = std::env::args().collect();
            let read = |index: usize| std::fs::read_to_string(&arguments[index]).unwrap();
            if read(1) == "bad" {{ std::process::exit(3) }}
            let parity = |text: String| text.trim().parse::<i32>().unwrap() % 2;
            if parity({output}) == parity(read({answer})) {{ std::process::exit({accepted}) }}
            {complain};
            std::process::exit({rejected})
        }}"#
    )
}

#[test]
fn testlib_and_kattis_checkers_keep_their_own_conventions() {
    let testlib = checker("read(2)", 3, [0, 1], r#"eprint!("wrong parity")"#);
    let feedback = r#"std::fs::write(format!("{}judgemessage.txt", arguments[3]), format!("wrong {}", arguments[4])).unwrap()"#;
    let kattis = checker(
        "std::io::read_to_string(std::io::stdin()).unwrap()",
        2,
        [42, 43],
        feedback,
    );
    for source in [&testlib, &kattis] {
        let report = problem(
            json!({"checkerArgs": ["parity"]}),
            &[("3", "5"), ("3", "4"), ("bad", "1")],
        )
        .write("cases/p/checker.rs", source)
        .judge();
        report
            .expect("echo.rs", "AC WA")
            .expect_error(&["cases/p/checker.rs", "status 3"]);
        assert_has(report.message("echo.rs", 1), &["wrong parity"]);
    }
    problem(json!({"checkerStyle": "kattis"}), &[("3", "3")])
        .write("cases/p/checker.rs", "fn main() {}")
        .judge()
        .expect_error(&["42 or 43"]);
}

#[test]
fn stress_reports_the_smallest_input_that_the_generator_gave() {
    let sandbox = problem(json!({}), &[("a", "a")]);
    sandbox.solution(
        "short.rs",
        &format!("fn main() {{ {READ} print!(\"{{input:.4}}\"); }}"),
    );
    sandbox.json(&["stress", "p"]).expect_error(&["generator"]);
    let generator = r#"fn main() {
        let numbers: Vec<usize> = std::env::args().skip(1).map(|word| word.parse().unwrap()).collect();
        print!("{}", "x".repeat(numbers[1] + numbers[0] % 40));
    }"#;
    sandbox.write("cases/p/generator.rs", generator);
    for flags in [
        &["--seed", "1"][..],
        &["--seed", "2"],
        &["--seed", "3", "--save"],
    ] {
        let report = sandbox.json(&[&["stress", "p", "--reference", "echo"], flags].concat());
        let input = report.document["counterexample"]["input"]["input"]
            .as_str()
            .unwrap();
        // Five is the least that fails. A first finding is mostly far longer, and no seed misses all three.
        assert!(
            report.status == 1 && (5..=7).contains(&input.len()),
            "{input}"
        );
    }
    sandbox
        .judge()
        .expect("echo.rs", "AC AC")
        .expect("short.rs", "AC WA");
}

#[test]
fn a_helper_that_does_nothing_is_an_error() {
    for (file, function, command) in [
        ("checker.py", "check", "test"),
        ("validator.py", "validate", "test"),
        ("generator.py", "generate", "stress"),
    ] {
        let sandbox = problem(json!({}), &[("a", "b")]);
        let script = format!("import sys\nsys.setrecursionlimit(9999)\ndef {function}(a): pass\n");
        sandbox.write(&format!("cases/p/{file}"), script);
        sandbox
            .json(&[command, "p"])
            .expect_error(&[file, &format!("nothing calls `{function}`")]);
    }
    let sandbox = problem(json!({}), &[("a", "b")]);
    sandbox
        .write("cases/p/generator.rs", "fn main() {}")
        .json(&["stress", "p"])
        .expect_error(&["prints nothing"]);

    let note = sandbox.write("note", "a").path("note");
    let accessed = || std::fs::metadata(&note).unwrap().accessed().unwrap();
    let long_ago = std::time::UNIX_EPOCH;
    std::fs::File::open(&note)
        .unwrap()
        .set_times(std::fs::FileTimes::new().set_accessed(long_ago))
        .unwrap();
    let keeps_access_times = sandbox.read("note") == "a" && accessed() != long_ago;
    let report = sandbox.write("cases/p/checker.rs", "fn main() {}").judge();
    if keeps_access_times {
        report.expect_error(&["checker.rs", "without reading anything"]);
    }
}

#[test]
fn stress_reaches_the_largest_size_soon_or_says_that_it_did_not() {
    let sandbox = problem(json!({}), &[("a", "a")]);
    sandbox.solution(
        "capped.rs",
        &format!("fn main() {{ {READ} print!(\"{{input:.2}}\"); }}"),
    );
    sandbox.write(
        "cases/p/generator.rs",
        r#"fn main() { print!("{}", std::env::args().nth(2).unwrap()) }"#,
    );
    let stress = |runs| {
        sandbox.run(&[
            "stress",
            "p",
            "--seed",
            "1",
            "--shrink-time",
            "1ms",
            "--runs",
            runs,
        ])
    };
    stress("10").expect(
        0,
        &[
            "nothing found",
            "before the largest size",
            "takes 25 inputs",
        ],
    );
    stress("25").expect(1, &["disagree", "100"]);
}

#[test]
fn a_checker_that_is_misnamed_or_missing_is_pointed_out() {
    let sandbox = problem(json!({}), &[("a", "a")]);
    sandbox
        .write("cases/p/check.rs", "")
        .write("cases/p/_notes.py", "");
    let warnings = &sandbox.judge().document["warnings"];
    assert_eq!(
        (&warnings[0]["path"], warnings.get(1)),
        (&json!("cases/p/check.rs"), None)
    );
    problem(json!({"checkerStyle": "kattis"}), &[("a", "a")])
        .judge()
        .expect_error(&["no checker"]);
}

#[test]
fn a_diff_shows_a_missing_line_end_and_is_by_line_under_a_checker_too() {
    let sandbox = problem(json!({"compare": "exact"}), &[("a\nb", "a\nb\n")]);
    assert_has(
        sandbox.judge().message("echo.rs", 0),
        &["- 2 │ b\n", "+ 2 │ b (no line end)"],
    );
    let checker = r#"fn main() {
        let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
        std::process::exit(output.contains('b').into())
    }"#;
    sandbox
        .write("cases/p/checker.rs", checker)
        .cases(&[(json!("a\nb\n"), json!("a\nc\n"))]);
    assert_has(
        sandbox.judge().message("echo.rs", 0),
        &["the checker rejects", "- 2 │ c", "+ 2 │ b"],
    );
}

#[test]
fn a_program_that_passes_the_memory_limit_and_then_fails_is_mle() {
    let sandbox = Sandbox::stdio(json!({"memoryLimitMb": 32}), &[("", "")]);
    let program = "fn main() { std::hint::black_box(vec![1_u8; 50 << 20]); std::process::exit(3) }";
    sandbox
        .solution("s.rs", program)
        .judge()
        .expect("s.rs", "MLE");
}

#[test]
fn a_language_that_is_one_row_gets_every_verdict_and_follows_its_headers() {
    if !crate::support::succeeds("gcc --version || clang --version") {
        return crate::support::note_skip("there is no C compiler");
    }
    let sandbox = Sandbox::stdio(json!({}), &[("2", "4"), ("3", "6")]);
    let program = r#"#include <stdio.h>
        #include "k.h"
        int main(void) { int n; scanf("%d", &n); printf("%d", n * FACTOR); return STATUS; }"#;
    sandbox
        .solution("s.c", program)
        .solution("broken.c", "int main(void) { return }");
    for (header, verdicts) in [
        ("#define FACTOR 2\n#define STATUS 0\n", "AC AC"),
        ("#define FACTOR n\n#define STATUS 0\n", "AC WA"),
        ("#define FACTOR 2\n#define STATUS 3\n", "RE RE"),
    ] {
        let report = sandbox.solution("k.h", header).judge();
        report.expect("s.c", verdicts).expect("broken.c", "CE");
        crate::support::assert_has(report.message("broken.c", 0), &["solutions/p/broken.c:1"]);
    }
}
