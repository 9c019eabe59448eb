//! Whole programs that read and write files of given names.

use serde_json::json;

use crate::support::{ECHO, Sandbox, assert_has};

const COPY: &str = r#"fn main() { std::fs::copy("a.in", "a.out").unwrap(); }"#;

fn problem(cases: &[(&str, &str)]) -> Sandbox {
    Sandbox::stdio(
        json!({"inputFile": "a.in", "outputFile": "a.out", "timeLimitMs": 20_000}),
        cases,
    )
}

#[test]
fn only_a_file_that_this_run_wrote_is_an_answer() {
    let inputs = [
        "write", "stale", "empty", "link", "flood", "crash", "stdin", "write",
    ];
    let answers = ["ok", "ok", "", "link", "ok", "ok", "", "ok"];
    let program = r#"use std::{fs, io::Write};
        fn main() {
            println!("ok");
            match &*fs::read_to_string("a.in").unwrap() {
                "write" => fs::write("a.out", "ok").unwrap(),
                "link" => std::os::unix::fs::symlink("a.in", "a.out").unwrap(),
                "flood" => fs::File::create("a.out").unwrap().write_all(&vec![b' '; 65 << 20]).unwrap(),
                "crash" => fs::write("a.out", "half").map(|()| std::process::exit(3)).unwrap(),
                "stdin" => assert_ne!(std::io::read_to_string(std::io::stdin()).unwrap(), ""),
                _ => {}
            }
        }"#;
    let sandbox = problem(&inputs.into_iter().zip(answers).collect::<Vec<_>>());
    let report = sandbox
        .solution("s.rs", program)
        .json(&["test", "--jobs", "1"]);
    report.expect("s.rs", "AC WA WA WA OLE RE RE AC");
    assert_has(
        report.message("s.rs", 1),
        &["did not create `a.out`", "printed  ok"],
    );
    assert_has(report.message("s.rs", 5), &["output   half"]);
    assert_has(report.message("s.rs", 6), &["input is in the file `a.in`"]);
}

#[test]
fn either_file_may_be_named_alone() {
    let from_file = r#"fn main() { print!("{}", std::fs::read_to_string("a.in").unwrap()) }"#;
    let to_file = r#"fn main() { std::fs::copy("/dev/stdin", "a.out").unwrap(); }"#;
    for (keys, program) in [
        (json!({"inputFile": "a.in"}), from_file),
        (json!({"outputFile": "a.out"}), to_file),
    ] {
        let sandbox = Sandbox::stdio(keys, &[("1", "1"), ("2", "3")]);
        let report = sandbox
            .solution("s.rs", program)
            .solution("echo.rs", ECHO)
            .judge();
        report.expect("s.rs", "AC WA").expect("echo.rs", "WA WA");
    }
}

#[test]
fn every_command_uses_the_files() {
    let sandbox = problem(&[("1", "1")]);
    sandbox
        .solution("copy.rs", COPY)
        .write("cases/p/2.in", "two\n");
    sandbox.run(&["bless", "p"]).expect(0, &["blessed 1 case"]);
    assert_eq!(sandbox.read("cases/p/2.out"), "two\n");
    sandbox
        .run(&["run", "solutions/p/copy.rs", "--input", "typed"])
        .expect(0, &["output   typed"]);
    sandbox
        .run(&["bench", "p", "--time", "50ms"])
        .expect(0, &["copy.rs"]);
    sandbox
        .write("cases/p/generator.rs", r#"fn main() { println!("7") }"#)
        .solution("echo.rs", ECHO);
    sandbox
        .run(&["stress", "p", "--shrink-time", "50ms"])
        .expect(1, &["echo.rs gets WA", "did not create `a.out`"]);
}

#[test]
fn a_name_is_a_plain_one_of_its_own() {
    for name in [
        "../a",
        "/tmp/a",
        "a\\b",
        "",
        "..",
        "a\n",
        " a",
        &"a".repeat(256),
    ] {
        let sandbox = Sandbox::stdio(json!({"outputFile": name}), &[("1", "1")]);
        sandbox.solution("s.rs", COPY).judge().expect_error(&[
            "problem.json:1",
            "`outputFile`",
            "no folder",
        ]);
    }
    let sandbox = Sandbox::stdio(
        json!({"inputFile": "a.txt", "outputFile": "A.txt"}),
        &[("1", "1")],
    );
    sandbox
        .solution("s.rs", COPY)
        .judge()
        .expect_error(&["the same as `inputFile`"]);
    let sandbox = Sandbox::doubling();
    sandbox.problem(&["n: integer"], "integer", json!({"inputFile": "a.in"}));
    sandbox.judge().expect_error(&["`inputFile` is only for"]);
}
