//! Stdin/stdout problems from other tools: Kattis, Competitive Companion and online-judge-tools.

mod faithful;

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has};

fn package(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("k/problem.yaml", settings);
    sandbox
        .write("k/data/sample/1.in", "a\n")
        .write("k/data/sample/1.ans", "Yes\n");
    sandbox
        .write("k/data/secret/g/2.in", "b\n")
        .write("k/data/secret/g/2.ans", "YES\n");
    sandbox
}

#[track_caller]
fn import(sandbox: &Sandbox, source: &str, said: &[&str]) -> Value {
    sandbox.run(&["new", "p", source]).expect(0, said);
    serde_json::from_str(&sandbox.read("cases/p/problem.json")).unwrap()
}

#[test]
fn submissions_get_the_verdicts_that_their_folders_declare() {
    let sandbox = package("name: Agree\nlimits:\n  time_limit: 1.5\n  memory: 512\n");
    sandbox.write(
        "k/submissions/accepted/s.rs",
        "fn main() { println!(\"yes\") }",
    );
    sandbox.write(
        "k/submissions/wrong_answer/s.rs",
        "fn main() { println!(\"no\") } // no line end",
    );
    let wanted = json!({"title": "Agree", "io": "stdio", "timeLimitMs": 1500, "memoryLimitMb": 512,
        "caseSensitive": false, "judge": "kattis", "overflowChecks": false});
    assert_eq!(import(&sandbox, "k", &["Next: verdikt test @p"]), wanted);
    assert_eq!(
        sandbox
            .judge()
            .expect("s.rs", "AC AC")
            .expect("wrong_answer_s.rs", "WA WA")
            .status,
        0
    );
}

#[test]
fn the_comment_moves_no_line_and_all_that_is_left_out_is_named() {
    let sandbox = package("type: scoring");
    let script = "#!/usr/bin/env python3\r\nwhile True: pass\r\n";
    sandbox.write("k/submissions/time_limit_exceeded/slow/loop.py", script);
    sandbox.write("k/submissions/accepted/old.py", "#!/usr/bin/python2\n");
    for other in [
        "accepted/s.hs",
        "accepted/two/a.py",
        "accepted/two/b.py",
        "doubtful/half.rs",
    ] {
        sandbox.write(&format!("k/submissions/{other}"), "");
    }
    sandbox
        .write("k/input_validators/v.ctd", "")
        .write("k/data/secret/1.png", "");
    let said = [
        "scores",
        "no time limit",
        "old.py",
        "s.hs",
        "two",
        "half.rs",
        "input_validators",
        "secret/1.png",
    ];
    import(&sandbox, "k", &said);
    assert_eq!(
        sandbox.read("solutions/p/loop.py"),
        format!("{script}# verdikt: expect TLE\r\n")
    );
    assert_eq!(sandbox.path("solutions/p").read_dir().unwrap().count(), 1);
}

#[test]
fn validator_flags_become_the_comparison() {
    let sandbox = package("validator_flags: case_sensitive float_relative_tolerance 1e-4");
    sandbox.write("k/.timelimit", "3\n").write(
        "k/data/testdata.yaml",
        "output_validator_flags: space_change_sensitive",
    );
    let wanted = json!({"io": "stdio", "timeLimitMs": 3000, "memoryLimitMb": 1024, "caseSensitive": true,
        "relativeTolerance": 1e-4, "compare": "exact", "judge": "kattis", "overflowChecks": false});
    assert_eq!(import(&sandbox, "k", &[]), wanted);

    let sandbox = package("problem_format_version: 2023-07-draft\nname:\n  sv: Ja\n  en: Aye");
    sandbox.write(
        "k/data/secret/test_group.yaml",
        "output_validator_args: [float_tolerance, 0.001]",
    );
    sandbox
        .write("k/data/secret/3.in", "")
        .write("k/data/secret/3.ans", "");
    let problem = import(&sandbox, "k", &[]);
    assert_eq!(
        problem["compareByFolder"],
        json!({"sample": {"caseSensitive": false}})
    );
    assert_eq!(
        (&problem["title"], &problem["tolerance"]),
        (&json!("Aye"), &json!(0.001))
    );
}

#[test]
fn a_custom_validator_becomes_the_checker() {
    let sandbox = package("validation: custom\nvalidator_flags: strict 2");
    sandbox
        .write("k/output_validators/v/main.cc", "#include \"lib/io.h\"")
        .write("k/output_validators/v/lib/io.h", "//");
    let problem = import(&sandbox, "k", &[]);
    assert_eq!(
        (&problem["checkerStyle"], &problem["checkerArgs"]),
        (&json!("kattis"), &json!(["strict", "2"]))
    );
    assert_has(&sandbox.read("cases/p/checker.cc"), &["lib/io.h"]);
    assert_eq!(sandbox.read("cases/p/lib/io.h"), "//");
}

#[test]
fn an_interactive_packages_validator_becomes_the_interactor() {
    let sandbox = package("problem_format_version: 2025-09\ntype: interactive");
    let interactor = r#"fn main() {
        let answer = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
        let heard = std::io::stdin().lines().flatten().next().unwrap_or_default();
        std::process::exit(if heard == answer.trim() { 42 } else { 43 })
    }"#;
    sandbox.write("k/output_validator/talk.rs", interactor);
    sandbox.write(
        "k/submissions/rejected/s.rs",
        "fn main() { println!(\"Yes\") }",
    );
    assert_eq!(
        import(&sandbox, "k", &["talks to an interactor"])["io"],
        "interactive"
    );
    assert_eq!(sandbox.judge().expect("s.rs", "AC WA").status, 0);
}

#[test]
fn groups_that_score_all_or_nothing_keep_their_points() {
    let scored = |version: &str, [root, secret, group]: [&str; 3]| {
        let sandbox = package(&format!("problem_format_version: {version}\ntype: scoring"));
        sandbox
            .write("k/data/testdata.yaml", root)
            .write("k/data/secret/testdata.yaml", secret);
        sandbox.write("k/data/secret/g/testdata.yaml", group);
        sandbox
    };
    let (root, secret) = (
        "on_reject: continue\ngrader_flags: ignore_sample",
        "grader_flags: first_error",
    );
    let group = "grader_flags: min\naccept_score: 12.5";
    for (version, settings) in [
        ("legacy", [root, secret, group]),
        ("2023-07-draft", [root, secret, group]),
        (
            "2023-07-draft",
            ["", "", "scoring: {score: 12.5, aggregation: min}"],
        ),
        ("2025-09", ["", "", "max_score: 12.5"]),
    ] {
        assert_eq!(
            import(&scored(version, settings), "k", &[])["groups"],
            json!({"secret/g": 12.5})
        );
    }
    for (version, settings, reason) in [
        (
            "legacy",
            [root, "grading: custom", group],
            "a custom grader",
        ),
        (
            "legacy",
            [root, "on_reject: break", group],
            "stops at the first group",
        ),
        (
            "legacy",
            [root, "grader_flags: max", group],
            "does not add up",
        ),
        (
            "legacy",
            [root, secret, "accept_score: 2"],
            "a part of its points",
        ),
        (
            "2025-09",
            ["", "", "max_score: 9\nrequire_pass: sample"],
            "depends on other groups",
        ),
        (
            "2025-09",
            ["", "", "max_score: unbounded"],
            "no fixed points",
        ),
    ] {
        assert_eq!(
            import(
                &scored(version, settings),
                "k",
                &["the scores were not imported", reason]
            )["groups"],
            Value::Null
        );
    }
}

#[test]
fn the_first_input_validator_that_is_a_program_gets_each_groups_flags() {
    let sandbox = package("");
    let validator = r#"fn main() {
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        std::process::exit(if std::env::args().nth(1).unwrap() == input.trim() { 42 } else { 43 })
    }"#;
    for name in ["a.ctd", "b/main.rs", "c.rs"] {
        sandbox.write(&format!("k/input_validators/{name}"), validator);
    }
    sandbox.write("k/data/testdata.yaml", "input_validator_flags: a");
    sandbox.write(
        "k/data/secret/testdata.yaml",
        "input_validator_args: {b: [b], c: [c]}\ninput_validator_flags: ''",
    );
    sandbox.write(
        "k/submissions/accepted/s.rs",
        "fn main() { println!(\"yes\") }",
    );
    let problem = import(
        &sandbox,
        "k",
        &[
            "a.ctd: not imported: only a program",
            "c.rs: not imported: a problem can have only one",
        ],
    );
    assert_eq!(
        problem["validatorArgs"],
        json!({"sample": ["a"], "secret/g": ["b"]})
    );
    assert_eq!(sandbox.judge().expect("s.rs", "AC AC").status, 0);
    sandbox
        .write("cases/p/sample/1.in", "b\n")
        .judge()
        .expect_error(&["sample/1.in", "validator refuses"]);
    assert!(
        !sandbox
            .run(&["run", "solutions/p/s.rs", "--input", "b"])
            .stderr
            .contains("refuses")
    );
}

#[test]
fn a_package_that_would_be_misjudged_is_refused_whole() {
    let aliases: String = (0..30)
        .map(|n| format!("k{}: &a{} [*a{n}, *a{n}]\n", n + 1, n + 1))
        .collect();
    for (settings, reason) in [
        ("type: interactive", "no output_validators"),
        ("type: [pass-fail, multi-pass]", "multi-pass"),
        ("validation: custom", "no output_validators"),
        (
            "validator_flags: float_tolerence 1",
            "did you mean `float_tolerance`?",
        ),
        ("validator_flags: float_tolerance", "no number"),
        ("limits:\n  memory: lots", "limits.memory"),
        ("a: 1\nb: c: d", "problem.yaml:2"),
        (
            &format!("k0: &a0 x\n{aliases}"),
            "too many values or aliases",
        ),
    ] {
        let sandbox = package(settings);
        sandbox.json(&["new", "p", "k"]).expect_error(&[reason]);
        assert!(!sandbox.path("cases/p").exists());
    }
}

#[test]
fn a_failure_part_way_takes_back_what_was_written() {
    let sandbox = package("");
    sandbox
        .write("k/submissions/accepted/s.py", "print(1)")
        .solution("s.py", "mine");
    sandbox
        .json(&["new", "p", "k"])
        .expect_error(&["solutions/p/s.py"]);
    assert!(!sandbox.path("cases/p").exists());
    assert_eq!(sandbox.read("solutions/p/s.py"), "mine");
}

#[test]
fn companion_json_starts_a_problem_and_adds_to_one() {
    let mut sent = json!({"name": "A. Sum", "url": "u", "timeLimit": 1000, "memoryLimit": 64, "interactive": true,
        "tests": [{"input": "1 2\n", "output": "3\n"}]});
    let sandbox = Sandbox::new();
    sandbox
        .write("i.json", sent.to_string())
        .run(&["new", "i", "i.json"])
        .expect(0, &["put an interactor"]);
    sent["interactive"] = json!(false);
    let wanted = json!({"title": "A. Sum", "url": "u", "io": "stdio", "timeLimitMs": 1000, "memoryLimitMb": 64});
    assert_eq!(
        import(sandbox.write("c.json", sent.to_string()), "c.json", &[]),
        wanted
    );
    sandbox
        .json(&["add", "p", "i.json"])
        .expect_error(&["interactive", "dialogues"]);
    sent["tests"] =
        json!([{"input": "1 2\r\n", "output": "3"}, {"input": "2 2\n", "output": "4\n"}]);
    sandbox
        .run_with_stdin(&["add", "p"], sent.to_string())
        .expect(0, &["added 1 case", "duplicate of examples-1/1"]);
    Sandbox::doubling()
        .run_with_stdin(&["add", "p"], sent.to_string())
        .expect(2, &["stdin/stdout"]);
}

#[test]
fn a_folder_of_tests_is_added_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/p/problem.json", r#"{"io": "stdio"}"#);
    sandbox
        .write("a/test/sample-1.in", "1\r\n")
        .write("a/test/sample-1.out", "2\r\n");
    sandbox
        .write("a/test/mine.in", "5\n")
        .write("a/test/stray.out", "");
    sandbox
        .json(&["add", "p", "a"])
        .expect_error(&["stray.out", "no .in file"]);
    let stored: Value = serde_json::from_str(&sandbox.read("cases/p/examples-1.json")).unwrap();
    assert_eq!(
        stored,
        json!([{"name": "mine", "input": "5\n"}, {"name": "sample-1", "input": "1\n", "expected": "2\n"}])
    );
    sandbox
        .run_with_stdin(&["add", "p"], "1\n2")
        .expect(2, &["a folder of .in and .out files"]);
}

#[test]
fn an_answer_file_is_found_whatever_the_case_of_its_extension() {
    let sandbox = package("");
    sandbox
        .write("k/data/secret/loud.IN", "1\n")
        .write("k/data/secret/loud.ANS", "2\n");
    import(&sandbox, "k", &[]);
    assert_eq!(sandbox.read("cases/p/secret/loud.ANS"), "2\n");

    sandbox.write("a/v1.2.IN", "3\n").write("a/v1.2.Out", "6\n");
    sandbox
        .run(&["add", "p", "a"])
        .expect(0, &["examples-1/v1.2", "-> \"6\\n\""]);
}
