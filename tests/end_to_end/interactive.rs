//! Problems in which a solution talks to an interactor.

use serde_json::{Value, json};

use crate::languages::{JAVA, PYTHON};
use crate::support::{Sandbox, assert_has};

const INTERACTOR: &str = include_str!("../fixtures/interactive/interactor.rs");
const GUESSER: &str = include_str!("../fixtures/interactive/guesser.rs");
const STYLES: [&str; 2] = ["testlib", "kattis"];
/// On Linux, a deadlock is found and not waited out.
const ENDLESS_MS: u32 = if cfg!(target_os = "linux") {
    3_600_000
} else {
    5000
};

/// Each manner of the guesser is a solution.
fn problem(mut keys: Value, inputs: &[&str], manners: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    keys["io"] = json!("interactive");
    sandbox
        .write("cases/p/problem.json", keys.to_string())
        .write("cases/p/interactor.rs", INTERACTOR);
    for (number, input) in (1..).zip(inputs) {
        sandbox.write(&format!("cases/p/{number}.in"), input);
    }
    for manner in manners {
        sandbox.solution(
            &format!("{manner}.rs"),
            &GUESSER.replace("\"MANNER\"", &format!("{manner:?}")),
        );
    }
    sandbox
}

#[test]
fn whichever_side_ends_first_the_verdict_is_the_same_every_time() {
    const RUNS: usize = 8;
    let verdicts = [
        ("right", "AC"),
        ("chatters", "AC"),
        ("reads_on", "AC"),
        ("wrong", "WA"),
        ("quits", "WA"),
        ("garbles_and_crashes", "WA"),
        ("garbles_and_spins", "WA"),
        ("garbles_and_listens", "WA"),
        ("crashes", "RE"),
        ("fails_late", "RE"),
        ("silent", "TLE"),
    ];
    for style in STYLES {
        let keys = json!({"checkerStyle": style, "timeLimitMs": ENDLESS_MS});
        let sandbox = problem(keys, &["37"; RUNS], &verdicts.map(|(manner, _)| manner));
        let report = sandbox.json(&["test", "--run-all", "--jobs", "8"]);
        for (manner, verdict) in verdicts {
            report.expect(&format!("{manner}.rs"), &[verdict; RUNS].join(" "));
        }
        let turns = "dialogue interactor │ 100\n             solution │ 1\n           interactor │ Greater\n";
        assert_has(
            report.message("wrong.rs", 0),
            &["rejected the solution: the number was not found", turns],
        );
        assert_has(
            report.message("crashes.rs", 0),
            &["crashes.rs:15", "oops", "interactor │ 100"],
        );
        assert_has(
            report.message("silent.rs", 0),
            &["each waiting for the other", "flush the output"],
        );
    }
}

#[test]
fn a_solution_is_held_to_its_limits_and_not_charged_the_interactors_time() {
    let verdicts = [
        ("right", "AC"),
        ("spins", "TLE"),
        ("sleeps", "TLE"),
        ("unfinished", "TLE"),
        ("hoards", "MLE"),
    ];
    let keys = json!({"checkerStyle": "kattis", "timeLimitMs": 1000, "memoryLimitMb": 64});
    let sandbox = problem(keys, &["37 slow"], &verdicts.map(|(manner, _)| manner));
    // Most of the time is spent asleep, so the solutions can all run at once.
    let report = sandbox.json(&["test", "--jobs", "5"]);
    for (manner, verdict) in verdicts {
        report.expect(&format!("{manner}.rs"), verdict);
    }
    assert_has(report.message("sleeps.rs", 0), &["time limit of 1000 ms"]);
    assert_has(
        report.message("unfinished.rs", 0),
        &["solution │ 50", "the last line has no line break"],
    );

    let report = problem(
        json!({"checkerStyle": "testlib", "timeLimitMs": 20_000}),
        &["1"],
        &["floods"],
    )
    .judge();
    assert!(
        report
            .expect("floods.rs", "OLE")
            .message("floods.rs", 0)
            .len()
            < 5000
    );
}

#[test]
fn a_broken_interactor_is_an_error_and_stops_no_other_case() {
    for style in STYLES {
        let keys = json!({"checkerStyle": style, "checkerTimeLimitMs": 400});
        let sandbox = problem(keys, &["1 panic", "2"], &["right"]);
        sandbox.judge().expect("right.rs", "AC").expect_error(&[
            "interactor.rs",
            "status 101",
            "a bug of the",
        ]);
        sandbox
            .write("cases/p/1.in", "1 hang")
            .json(&["test", "::1"])
            .expect_error(&["time limit of 400 ms"]);
        sandbox
            .write("cases/p/interactor.rs", "fn main() {}")
            .json(&["test", "::2"])
            .expect_error(&[if style == "kattis" {
                "exits with 42 or 43"
            } else {
                "without reading the input"
            }]);
        sandbox
            .write("cases/p/interactor.rs", "fn")
            .judge()
            .expect_error(&["interactor.rs", "does not compile"]);
    }
}

#[test]
fn only_kattis_minds_an_interactor_that_breaks_after_the_solution_has_failed() {
    let judge =
        |style| problem(json!({"checkerStyle": style}), &["1 fragile"], &["crashes"]).judge();
    judge("testlib").expect("crashes.rs", "RE");
    judge("kattis")
        .expect("crashes.rs", "")
        .expect_error(&["not ready for the end", "interactor │ 100"]);
}

#[test]
fn an_answer_goes_to_the_interactor_and_what_that_writes_to_the_checker() {
    for style in STYLES {
        let sandbox = problem(json!({"checkerStyle": style}), &["1 answer"], &["right"]);
        let report = sandbox.write("cases/p/1.ans", "a note").judge();
        assert_has(
            report.message("right.rs", 0),
            &["rejected the solution: a note"],
        );
    }
    let sandbox = problem(
        json!({"checkerStyle": "testlib"}),
        &["50", "25"],
        &["right"],
    );
    sandbox
        .write("cases/p/1.ans", "1\n")
        .write("cases/p/2.ans", "1\n");
    sandbox
        .judge()
        .expect("right.rs", "AC")
        .expect_error(&["cases/p/2.in", "wrote \"2\" for a checker"]);
    let checker = r#"fn main() {
        let number = |at| std::fs::read_to_string(std::env::args().nth(at).unwrap()).unwrap().trim().parse::<u8>();
        std::process::exit((number(2).unwrap() > number(3).unwrap()).into())
    }"#;
    let report = sandbox.write("cases/p/checker.rs", checker).judge();
    assert_has(
        report.expect("right.rs", "AC WA").message("right.rs", 1),
        &["checker", "solution │ 25"],
    );
}

#[test]
fn every_command_holds_the_dialogue() {
    let sandbox = problem(
        json!({"checkerStyle": "testlib"}),
        &["2"],
        &["right", "wrong"],
    );
    sandbox
        .run(&["run", "solutions/p/right.rs", "--input", "25"])
        .expect(0, &["AC p::right.rs", "solution │ 25"]);
    let report = sandbox.json(&["run", "solutions/p/right.rs", "--input", "50"]);
    assert_eq!(
        report.document["dialogue"],
        "interactor │ 100\n  solution │ 50\ninteractor │ Equal\n"
    );
    sandbox
        .run(&["bench", "p", "--time", "50ms"])
        .expect(0, &["right.rs", "wrong.rs"]);
    sandbox.run(&["bless", "p"]).expect(0, &["need no answers"]);

    let generator = r#"fn main() { println!("{}", std::env::args().nth(1).unwrap().parse::<u64>().unwrap() % 100 + 1) }"#;
    sandbox.write("cases/p/generator.rs", generator);
    sandbox
        .run(&["stress", "p", "--solution", "right.rs", "--runs", "20"])
        .expect(0, &["nothing found"]);
    let found = [
        "wrong.rs gets WA",
        "with wrong.rs:",
        "solution │ 7",
        "stress-1.json\n",
    ];
    sandbox
        .run(&[
            "stress",
            "p",
            "--seed",
            "1",
            "--shrink-time",
            "50ms",
            "--save",
        ])
        .expect(1, &found);
    sandbox
        .judge()
        .expect("right.rs", "AC AC")
        .expect("wrong.rs", "AC WA");
    sandbox
        .run(&["gen", "p", "--count", "2"])
        .expect(1, &["wrong.rs  WA"]);
    sandbox
        .run(&["gen", "p", "--count", "1", "--from", "right.rs"])
        .expect(0, &["added 1 case"]);
    assert!(
        !sandbox
            .read("cases/p/generated/case-1.json")
            .contains("expected")
    );
}

#[test]
fn a_dialogue_stays_text_in_every_report() {
    let sandbox = problem(
        json!({"checkerStyle": "testlib"}),
        &["1"],
        &["garbles_and_crashes"],
    );
    let run = sandbox.run(&["test", "--junit", "out.xml"]);
    assert!(
        !run.expect(1, &["solution │ \\u{1b}[2J<&"])
            .stdout
            .contains('\x1b')
    );
    let xml = sandbox.read("out.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let failure = xml
        .descendants()
        .find(|node| node.has_tag_name("failure"))
        .unwrap();
    assert_has(failure.text().unwrap(), &["solution │ \\u{1b}[2J<&"]);
}

#[test]
fn interpreters_may_be_either_party() {
    if PYTHON.is_missing() || JAVA.is_missing() {
        return;
    }
    let sandbox = Sandbox::new();
    let keys = json!({"io": "interactive", "checkerStyle": "testlib", "timeLimitMs": ENDLESS_MS});
    sandbox
        .write("cases/p/problem.json", keys.to_string())
        .write("cases/p/1.in", "hello\n");
    let interactor = "import sys\nword = open(sys.argv[1]).read().strip()\nprint(word, flush=True)\nsys.exit(input() != word)\n";
    let java = |body| {
        format!(
            "class A {{ public static void main(String[] a) {{ var in = new java.util.Scanner(System.in); {body} }} }}"
        )
    };
    sandbox.write("cases/p/interactor.py", interactor);
    sandbox
        .solution("echo.py", "print(input())")
        .solution("crash.py", "input()\n1 / 0");
    sandbox.solution("Echo.java", &java("System.out.println(in.next());"));
    sandbox.solution("Silent.java", &java("in.next(); in.next();"));
    let report = sandbox.judge();
    report
        .expect("echo.py", "AC")
        .expect("crash.py", "RE")
        .expect("Echo.java", "AC")
        .expect("Silent.java", "TLE");
    // Its exception ends it with testlib's status for a wrong answer.
    sandbox
        .solution("quits.py", "input()")
        .json(&["test", "quits"])
        .expect_error(&[
            "interactor.py",
            "an uncaught exception is never a verdict",
            "EOFError",
        ]);
}

#[test]
fn a_problem_that_lacks_a_part_says_which() {
    let error = |keys, pieces: &[&str]| {
        problem(keys, &["1"], &["right"])
            .judge()
            .expect_error(pieces);
    };
    error(
        json!({}),
        &[
            "problem.json:1",
            "\"checkerStyle\": \"testlib\" or \"kattis\"",
        ],
    );
    error(
        json!({"checkerStyle": "kattis", "inputFile": "a"}),
        &["cannot have `inputFile`"],
    );
    let sandbox = problem(json!({}), &["1"], &["right"]);
    let report = sandbox
        .write("cases/p/problem.json", r#"{"checkerStyle": "kattis"}"#)
        .judge();
    report.expect_error(&["\"interactive\"; change `io`"]);
    let sandbox = problem(json!({"checkerStyle": "kattis"}), &["1"], &["right"]);
    sandbox
        .write("cases/p/checker.rs", "")
        .judge()
        .expect_error(&["checker.rs", "decides the verdict itself"]);
    std::fs::remove_file(sandbox.path("cases/p/interactor.rs")).unwrap();
    sandbox
        .judge()
        .expect_error(&["cases/p", "has no interactor"]);
    let sandbox = Sandbox::stdio(json!({}), &[("1", "1")]);
    sandbox
        .write("cases/p/interactor.rs", "")
        .run(&["list"])
        .expect(0, &["set \"io\": \"interactive\""]);
}
