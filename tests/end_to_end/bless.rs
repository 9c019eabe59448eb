//! `verdikt bless`: which answers are stored, and that nothing else in a file changes.

use std::fs;

use serde_json::json;

use crate::support::{Sandbox, assert_has};

mod votes;

const RIGHT: &str = "(n: i32) -> i32 { n * 2 }";
const UNSOUND: &str = "(n: i32) -> i32 { assert!(n != 6); if n == 5 { 0 } else { n * 2 } }";

fn awaiting(inputs: &[i32]) -> Sandbox {
    let sandbox = Sandbox::doubling();
    sandbox.write(
        "cases/p/new.jsonl",
        inputs
            .iter()
            .map(|n| format!("{{\"input\": [{n}]}}\n"))
            .collect::<String>(),
    );
    sandbox
}

#[test]
fn only_the_answer_is_added_whatever_the_layout() {
    let files = [
        (
            "a.jsonl",
            "{\"input\":[4]} // é\n\n{\"input\": [5], \"expected\":  10}\n",
            "{\"input\":[4],\"expected\":8} // é\n\n{\"input\": [5], \"expected\":  10}\n",
        ),
        (
            "b.json",
            "/* top */ [{ \"input\": [4], /* } */ }]",
            "/* top */ [{ \"input\": [4], \"expected\": 8, /* } */ }]",
        ),
        (
            "c2.json",
            "{\r\n\t\"input\": [4] // why\r\n}\r\n",
            "{\r\n\t\"input\": [4], // why\r\n\t\"expected\": 8\r\n}\r\n",
        ),
        (
            "d.json",
            "{\n  \"input\": [4],\n  \"note\": \"x\", // y\n}",
            "{\n  \"input\": [4],\n  \"note\": \"x\", // y\n  \"expected\": 8,\n}",
        ),
        (
            "e.json",
            "\u{feff}{\n \"input\": [4] /* a\n */ , }",
            "\u{feff}{\n \"input\": [4],\n \"expected\": 8 /* a\n */ , }",
        ),
        (
            "f.json",
            "{\n \"input\": [4] // a\n /* b */ , }",
            "{\n \"input\": [4],\n \"expected\": 8 // a\n /* b */ , }",
        ),
    ];
    let utf16 = |text: &str| {
        let marked = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
        marked
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect::<Vec<_>>()
    };
    let sandbox = Sandbox::doubling();
    for (name, before, _) in files {
        sandbox
            .write(&format!("cases/p/{name}"), before)
            .write(&format!("cases/p/wide/{name}"), utf16(before));
    }
    sandbox
        .rust("right.rs", RIGHT)
        .run(&["bless", "p"])
        .expect(0, &["blessed 12 cases"]);
    for (name, _, after) in files {
        assert_eq!(sandbox.read(&format!("cases/p/{name}")), after);
        assert_eq!(
            fs::read(sandbox.path(&format!("cases/p/wide/{name}"))).unwrap(),
            utf16(after)
        );
    }
    sandbox
        .run(&["bless", "p"])
        .expect(0, &["no case is waiting"]);
}

#[test]
fn disagreement_is_shown_and_one_solution_can_be_trusted() {
    let sandbox = awaiting(&[4, 5, 6]);
    let report = sandbox
        .rust("right.rs", RIGHT)
        .rust("unsound.rs", UNSOUND)
        .json(&["bless", "p"]);
    assert_eq!(report.status, 1);
    assert_eq!(
        report.document["blessed"],
        json!([{"case": "new/1", "path": "cases/p/new.jsonl", "expected": 8}])
    );
    let unsettled = &report.document["unsettled"];
    assert_eq!(
        unsettled[0],
        json!({"case": "new/2", "answers": {"right.rs": 10, "unsound.rs": 0}, "failures": {}})
    );
    assert_has(
        unsettled[1]["failures"]["unsound.rs"].as_str().unwrap(),
        &["RE"],
    );
    sandbox.run(&["bless", "p"]).expect(
        1,
        &[
            "new/2 (cases/p/new.jsonl:2), with input 5",
            "unsound.rs  0",
            "--from",
        ],
    );
    sandbox
        .json(&["bless", "p", "--from", "rihgt.rs"])
        .expect_error(&["did you mean `right.rs`?"]);
    sandbox
        .run(&["bless", "p", "--from", "right"])
        .expect(0, &["blessed 2 cases"]);
    sandbox.judge().expect("right.rs", "AC AC AC AC AC AC");
}

#[test]
fn a_solution_meant_to_fail_has_no_say_but_a_broken_one_has() {
    let sandbox = awaiting(&[5]);
    sandbox.solution("wrong.rs", "// verdikt: expect CE\nfn");
    sandbox
        .json(&["bless", "p"])
        .expect_error(&["no solution can give answers"]);
    sandbox
        .json(&["bless", "p", "--from", "wrong.rs"])
        .expect_error(&["meant to get CE"]);
    sandbox.rust("right.rs", RIGHT).solution("broken.rs", "fn");
    sandbox
        .run(&["bless", "p"])
        .expect(1, &["blessed 0 cases", "broken.rs  CE"]);
    fs::remove_file(sandbox.path("solutions/p/broken.rs")).unwrap();
    sandbox.run(&["bless", "p"]).expect(0, &["new/1  10"]);
}

#[test]
fn an_answer_that_depends_on_earlier_calls_is_not_stored() {
    let sandbox = awaiting(&[4]);
    let counting =
        "(n: i32) -> i32 { static mut CALLS: i32 = 0; unsafe { CALLS += 1; n * 2 + CALLS / 4 } }";
    sandbox
        .rust("counting.rs", counting)
        .run(&["bless", "p"])
        .expect(1, &["9 after other cases, but 8 alone"]);
    assert!(!sandbox.read("cases/p/new.jsonl").contains("expected"));
}

#[test]
fn agreement_follows_the_comparison_and_infinity_is_never_stored() {
    let sandbox = awaiting(&[4, 0]);
    fs::remove_file(sandbox.path("cases/p/c.jsonl")).unwrap();
    sandbox.problem(&["n: integer"], "double[]", json!({"compare": "unordered"}));
    sandbox.rust("a.rs", "(n: i32) -> Vec<f64> { vec![1.0 / n as f64, 2.0] }");
    sandbox.rust(
        "b.rs",
        "(n: i32) -> Vec<f64> { vec![2.0000001, 1.0 / n as f64] }",
    );
    sandbox
        .run(&["bless", "p"])
        .expect(1, &["[inf,2.0], which a case file cannot hold"]);
    assert_eq!(
        sandbox.read("cases/p/new.jsonl"),
        "{\"input\": [4], \"expected\": [0.25, 2.0]}\n{\"input\": [0]}\n"
    );
}

#[test]
fn a_lone_input_file_gets_an_output_file() {
    let sandbox = Sandbox::new();
    sandbox
        .write("cases/p/problem.json", r#"{"io": "stdio"}"#)
        .write("cases/p/big/1.2.in", "a\nb\n");
    sandbox.solution(
        "lines.rs",
        "fn main() { println!(\"{}\", std::io::stdin().lines().count()); }",
    );
    sandbox.run(&["bless", "p"]).expect(0, &["blessed 1 case"]);
    assert_eq!(sandbox.read("cases/p/big/1.2.out"), "2\n");
}

#[test]
fn commands_at_once_store_each_answer_once() {
    let sandbox = awaiting(&[4]);
    sandbox.rust("right.rs", RIGHT);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(sandbox.run(&["bless", "p"]).status, 0));
        }
    });
    assert_eq!(
        sandbox.read("cases/p/new.jsonl"),
        "{\"input\": [4], \"expected\": 8}\n"
    );
}
