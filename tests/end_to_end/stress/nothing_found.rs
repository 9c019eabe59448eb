//! A search never looks clean after a failure, or when it compared nothing.

use serde_json::json;

use crate::languages::PYTHON;
use crate::support::{DOUBLE, Sandbox, assert_has};

const HANG: &str = "loop { std::thread::park() }";

fn numbers(keys: serde_json::Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem(&["n: integer"], "integer", keys);
    sandbox
}

/// The hang outlasts the search, and comes after other inputs of the same batch.
#[test]
fn a_hang_that_uses_up_the_time_is_a_finding() {
    let sandbox = numbers(json!({"constraints": ["0 <= n <= 20"], "timeLimitMs": 1100}));
    sandbox.rust(
        "hangs.rs",
        &format!("(n: i32) -> i32 {{ if n == 7 {{ {HANG} }} n * 2 }}"),
    );
    sandbox.rust("right.rs", DOUBLE);
    for solutions in [&["-s", "hangs.rs"][..], &[]] {
        let flags = [
            "stress",
            "p",
            "--seed",
            "1",
            "--time",
            "1",
            "--shrink-time",
            "1ms",
        ];
        let report = sandbox.json(&[&flags, solutions].concat());
        let found = &report.document["counterexample"];
        assert_eq!(
            (report.status, &found["input"]["n"]),
            (1, &json!(7)),
            "{report:#?}"
        );
        assert_eq!(found["answers"]["hangs.rs"]["verdict"], "TLE");
    }
}

#[test]
fn a_crash_is_a_finding_though_the_time_ran_out_before_a_slow_solution_got_there() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = numbers(json!({"timeLimitMs": 60_000}));
    let on_call = |call: u32, action: &str| {
        format!(
            "import time\ncalls = [0]\ndef f(n):\n    calls[0] += 1\n    if calls[0] == {call}: {action}\n    return n\n"
        )
    };
    sandbox
        .solution("slow.py", &on_call(600, "time.sleep(5)"))
        .solution("crash.py", &on_call(601, "1 / 0"));
    // Batches follow the clock, so now and then one ends between the two calls, and the crash never happens.
    let finds_crash = |_| {
        sandbox
            .run(&["stress", "p", "--time", "4"])
            .stdout
            .contains("crash.py gets RE")
    };
    assert!((0..3).any(finds_crash));
}

#[test]
fn a_hang_that_does_not_come_again_alone_is_a_finding() {
    let sandbox = numbers(json!({"timeLimitMs": 300}));
    let body =
        format!("static mut CALLS: u32 = 0; unsafe {{ CALLS += 1; if CALLS == 9 {{ {HANG} }} }} n");
    sandbox.rust("s.rs", &format!("(n: i32) -> i32 {{ {body} }}"));
    sandbox.run(&["stress", "p", "--runs", "30"]).expect(
        1,
        &["s.rs gets TLE", "passes when run alone", "keeps state"],
    );
    // This search gives every call a fresh state, so the ninth call of a process never comes.
    sandbox
        .run(&["stress", "p", "--runs", "30", "--slowest"])
        .expect(0, &["the slowest input found"]);
}

/// The position of the first multiple of 5, with the given last line.
fn first_multiple(last_line: &str) -> String {
    format!(
        "def f(a):\n    for i, x in enumerate(a):\n        if x % 5 == 0:\n            return i\n    {last_line}\n"
    )
}

fn lists_with_an_unread_rule(values: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let keys = json!({"constraints": ["1 <= a.length <= 30", values], "unread": ["The list is a nice one."]});
    sandbox.problem(&["a: integer[]"], "integer", keys);
    sandbox
}

#[test]
fn a_missing_answer_beside_a_right_one_is_a_finding_with_its_caveat() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = lists_with_an_unread_rule("0 <= a[i] <= 9");
    sandbox
        .solution("forgets.py", &first_multiple("pass"))
        .solution("right.py", &first_multiple("return -1"));
    let report = sandbox.json(&["stress", "p", "--seed", "1", "--runs", "500"]);
    let found = &report.document["counterexample"];
    assert_eq!(
        (report.status, &found["answers"]),
        (1, &json!({"forgets.py": null, "right.py": -1}))
    );
    assert_has(
        found["caveat"].as_str().unwrap(),
        &["The list is a nice one."],
    );
    sandbox
        .run(&["bench", "p", "--growth", "--time", "1"])
        .expect(1, &["forgets.py gives an answer that cannot"]);
}

#[test]
fn an_input_that_no_solution_answers_is_passed_over_with_a_warning() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = lists_with_an_unread_rule("0 <= a[i] <= 9");
    sandbox
        .solution("a.py", &first_multiple("pass"))
        .solution("b.py", &first_multiple("return None"));
    let warning = "for which no solution has an answer";
    let report = sandbox.json(&["stress", "p", "--seed", "1", "--runs", "500"]);
    assert_eq!(report.status, 0);
    assert_has(&report.document["warnings"].to_string(), &[warning]);
    assert!(
        (1..500).contains(&report.document["compared"].as_u64().unwrap()),
        "{report:#?}"
    );
    sandbox
        .run(&["stress", "p", "--slowest", "--seed", "1", "--runs", "100"])
        .expect(0, &["the slowest input"]);
    sandbox
        .run(&["bench", "p", "--growth", "--time", "1"])
        .expect(0, &[warning]);
}

#[test]
fn a_search_that_passes_over_nearly_every_input_is_a_finding_however_short() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = lists_with_an_unread_rule("1 <= a[i] <= 4");
    sandbox
        .solution("a.py", &first_multiple("pass"))
        .solution("b.py", &first_multiple("return None"));
    for flags in [
        &["--runs", "20"][..],
        &["--runs", "5000"],
        &["--runs", "20", "--slowest"],
    ] {
        sandbox.run(&[&["stress", "p"], flags].concat()).expect(
            1,
            &["on most inputs, including this one, no solution gave an answer"],
        );
    }
}

#[test]
fn answers_that_are_not_compared_earn_a_warning() {
    let sandbox = numbers(json!({"constraints": ["1 <= n <= 1000"], "severalAnswers": true}));
    sandbox
        .rust("a.rs", DOUBLE)
        .rust("b.rs", "(n: i32) -> i32 { 0 }");
    for command in [
        "stress p --runs 200",
        "stress p --runs 20 --slowest",
        "bench p --growth --time 1",
    ] {
        let report = sandbox.json(&command.split(' ').collect::<Vec<_>>());
        assert_eq!(report.status, 0, "{report:#?}");
        assert_has(
            &report.document["warnings"].to_string(),
            &["the answers were not compared", "add a checker"],
        );
    }
    assert_eq!(
        sandbox.json(&["stress", "p", "--runs", "200"]).document["compared"],
        0
    );
}

#[test]
fn the_document_says_on_how_many_inputs_answers_were_compared() {
    let sandbox = Sandbox::doubling();
    let compared = || sandbox.json(&["stress", "p", "--runs", "200"]).document["compared"].clone();
    sandbox.rust("a.rs", DOUBLE);
    assert_eq!(compared(), 0);
    sandbox.rust("b.rs", DOUBLE);
    assert_eq!(compared(), 200);
}

#[test]
fn nan_is_a_finding_even_where_several_answers_are_right() {
    let sandbox = Sandbox::new();
    sandbox.problem(&["n: integer"], "double", json!({"severalAnswers": true}));
    sandbox.rust("s.rs", "(n: i32) -> f64 { f64::from(n).sqrt() }");
    sandbox
        .run(&["stress", "p", "--runs", "500"])
        .expect(1, &["cannot be right", "NaN"]);
}

#[test]
fn a_solution_that_does_not_compile_is_named_beside_the_result() {
    let sandbox = Sandbox::doubling();
    sandbox
        .rust("a.rs", DOUBLE)
        .rust("b.rs", DOUBLE)
        .solution("broken.rs", "fn");
    let run = sandbox.run(&["stress", "p", "--runs", "200"]);
    run.expect(
        1,
        &["nothing found\nnot tested, because of a compile error: `broken.rs`"],
    );
}

#[test]
fn a_crash_that_happens_only_once_is_still_reported() {
    let sandbox = Sandbox::doubling();
    let function = format!(
        "(n: i32) -> i32 {{
            static CALLS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
            let calls = CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            if calls == 300 && std::fs::File::create_new({:?}).is_ok() {{ std::process::abort() }}
            n * 2
        }}",
        sandbox.absolute("has-crashed")
    );
    sandbox.let_programs_write().rust("s.rs", &function);
    sandbox
        .run(&["stress", "p", "--runs", "2000", "--seed", "1"])
        .expect(1, &["an abort", "alone"]);
}
