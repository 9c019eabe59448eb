//! The workspace as a test target, under cargo and under nextest.

use std::process::Command;

use crate::support::{DOUBLE, Run, Sandbox, WRONG_FOR_TWO};

fn libtest(sandbox: &Sandbox, arguments: &[&str]) -> Run {
    sandbox.run(&[&["libtest", "--"], arguments].concat())
}

fn listed(run: &Run) -> Vec<&str> {
    assert_eq!((run.status, &*run.stderr), (0, ""));
    run.stdout
        .lines()
        .map(|line| line.strip_suffix(": test").unwrap())
        .collect()
}

fn mixed() -> Sandbox {
    let sandbox = Sandbox::doubling();
    sandbox.rust("a.rs", WRONG_FOR_TWO).rust("b.rs", DOUBLE);
    sandbox
}

#[test]
fn each_case_and_solution_is_a_trial_and_the_table_follows() {
    let pieces = [
        "test p::a.rs::c/2 ... FAILED",
        "test p::b.rs::c/2 ... ok",
        "expected 4, got 5",
        "cargo test -- --exact p::a.rs::c/2",
        "5 passed; 1 failed",
        "slowest",
    ];
    libtest(&mixed(), &[]).expect(101, &pieces);
}

#[test]
fn the_usual_filters_and_flags_work() {
    let sandbox = mixed();
    libtest(
        &sandbox,
        &[
            "c/1",
            "c/3",
            "--no-capture",
            "--report-time",
            "--test-threads=1",
            "--show-output",
        ],
    )
    .expect(0, &["4 passed"]);
    libtest(&sandbox, &["--skip", "a.rs", "--nocapture", "-q"]).expect(0, &["...", "3 passed"]);
    libtest(&sandbox, &["--exact", "p::b.rs::c"]).expect(0, &["0 passed"]);
    libtest(&sandbox, &["--ignored"]).expect(0, &["0 passed; 0 failed"]);
    libtest(&sandbox, &["--test-threads", "0"]).expect(2, &["--test-threads"]);
    let events = libtest(&sandbox, &["-Zunstable-options", "--format", "json"]).stdout;
    assert_eq!(
        events
            .lines()
            .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap())
            .filter(|event| event["event"] == "ok")
            .count(),
        5
    );
}

#[test]
fn listing_builds_nothing_and_prints_only_names() {
    let sandbox = mixed();
    sandbox
        .solution("meant.rs", "// verdikt: expect WA\nnot even Rust")
        .solution("other.go", "");
    let run = Run::of(
        sandbox
            .command(&[
                "libtest", "--", "--list", "--format", "terse", "c/1", "meant",
            ])
            .env_remove("VERDIKT_CACHE_DIR"),
    );
    assert_eq!(
        listed(&run),
        ["p::a.rs::c/1", "p::b.rs::c/1", "p::meant.rs::expect-WA"]
    );
    assert!(!sandbox.path("target").exists());
}

#[test]
fn a_score_or_several_verdicts_are_one_trial_that_can_be_run_by_name() {
    let sandbox = Sandbox::doubling();
    sandbox.problem(
        &["n: integer"],
        "integer",
        serde_json::json!({"groups": {"c": 30}}),
    );
    for (file, expected) in [("a.rs", "score 0"), ("b.rs", "score 30"), ("c.rs", "RE|WA")] {
        sandbox.rust(
            file,
            &format!("{WRONG_FOR_TWO}\n// verdikt: expect {expected}"),
        );
    }
    let names = [
        "p::a.rs::expect-score-0",
        "p::b.rs::expect-score-30",
        "p::c.rs::expect-RE|WA",
    ];
    assert_eq!(listed(&libtest(&sandbox, &["--list"])), names);
    for (name, status) in names.into_iter().zip([0, 101, 0]) {
        libtest(&sandbox, &["--exact", name]).expect(status, &["running 1 test\n", "WA   0/30"]);
    }
}

#[test]
fn an_error_is_a_failing_trial_that_can_be_run_by_name() {
    let sandbox = Sandbox::doubling();
    sandbox
        .rust("b.rs", DOUBLE)
        .write("cases/p/bad.json", r#"[{"input": [1]}, {"input": []}]"#)
        .write("cases/stray.json", "");
    libtest(&sandbox, &[]).expect(101, &["3 passed; 3 failed", "no `expected`"]);
    libtest(&sandbox, &["b.rs"]).expect(101, &["3 passed; 2 failed"]);
    for name in listed(&libtest(&sandbox, &["--list"])) {
        let status = if name.contains("::error::") { 101 } else { 0 };
        libtest(&sandbox, &["--exact", name]).expect(status, &["running 1 test\n"]);
    }
    libtest(&Sandbox::new(), &[]).expect(101, &["no problems"]);
}

#[test]
fn a_compile_error_is_shown_once() {
    let sandbox = Sandbox::doubling();
    let run = libtest(sandbox.rust("s.rs", "(n: i32) -> i32 { m }"), &[]);
    assert_eq!(
        run.expect(101, &["0 passed; 1 failed; 2 ignored"])
            .stdout
            .matches("cannot find value")
            .count(),
        1
    );
}

#[test]
fn options_come_from_the_environment() {
    let sandbox = Sandbox::doubling();
    sandbox.rust(
        "s.rs",
        "(n: i32) -> i32 { static mut CALLS: i32 = -1; unsafe { CALLS += 1; n * 2 + CALLS } }",
    );
    libtest(&sandbox, &[]).expect(101, &["passes when run alone"]);
    Run::of(sandbox.command(&["libtest"]).env("VERDIKT_ISOLATE", "1")).expect(0, &["3 passed"]);
}

fn cargo(sandbox: &Sandbox, arguments: &[&str]) -> Run {
    let mut command = Command::new(env!("CARGO"));
    sandbox.prepare(
        command
            .args(arguments)
            .arg("--offline")
            .env("CARGO_TARGET_DIR", sandbox.path("target")),
    );
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("NEXTEST")) {
        command.env_remove(name);
    }
    Run::of(command.env("CARGO_TERM_COLOR", "never"))
}

#[test]
fn init_makes_a_workspace_for_both_commands_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .write(".gitignore", "mine")
        .run(&["init", "--cargo"])
        .expect(0, &["kept  ./.gitignore", "wrote ./Cargo.toml"]);
    sandbox.run(&["test"]).expect(0, &["8 passed"]);
    cargo(&sandbox, &["test"]).expect(0, &["8 passed", "slowest"]);
    sandbox.run(&["list"]).expect(
        0,
        &["maximum-subarray      4  every_start.rs", "running_best.rs"],
    );

    let manifest = sandbox.read("Cargo.toml").replace("harness = false", "");
    sandbox
        .write("Cargo.toml", &manifest)
        .run(&["init", "--cargo"])
        .expect(0, &["needs these lines"]);
    assert_eq!(
        (sandbox.read(".gitignore"), sandbox.read("Cargo.toml")),
        ("mine".to_owned(), manifest)
    );
    cargo(&sandbox, &["test"]).expect(101, &["harness = false"]);
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_partitions_cover_every_trial_once() {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", "--cargo"]).expect(0, &[]);
    let passed = |partition| {
        let run = cargo(&sandbox, &["nextest", "run", "--partition", partition]);
        let lines = run
            .expect(0, &[])
            .stderr
            .lines()
            .filter(|line| line.trim_start().starts_with("PASS"));
        lines
            .map(|line| line.rsplit(' ').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let (first, second) = (passed("hash:1/2"), passed("hash:2/2"));
    assert!(!first.is_empty() && !second.is_empty());
    let mut both = [first, second].concat();
    both.sort();
    let all = libtest(&sandbox, &["--list"]);
    let mut all = listed(&all);
    all.sort_unstable();
    assert_eq!(both, all);

    sandbox.write("cases/maximum-subarray/bad.json", "{");
    cargo(&sandbox, &["nextest", "run", "--no-fail-fast"]).expect(100, &["8 passed, 1 failed"]);
}

#[test]
fn completions_and_help_name_the_commands() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish"] {
        sandbox
            .run(&["completions", shell])
            .expect(0, &["stress", "save-baseline"]);
    }
    for command in ["test", "bench", "stress", "init", "new", "add", "bless"] {
        sandbox
            .run(&[command, "--help"])
            .expect(0, &["Example", &format!("  verdikt {command} ")]);
    }
}

#[test]
fn the_editor_gets_a_crate_for_each_file_and_a_users_own_project_is_kept() {
    let sandbox = mixed();
    sandbox.run(&["editor"]).expect(0, &["2 Rust files"]);
    let project: serde_json::Value =
        serde_json::from_str(&sandbox.read("rust-project.json")).unwrap();
    let root =
        std::fs::read_to_string(project["crates"][1]["root_module"].as_str().unwrap()).unwrap();
    assert!(
        root.contains("solutions/p/b.rs\"]") && root.contains("#[prelude_import]"),
        "{root}"
    );
    sandbox
        .write("rust-project.json", "{}")
        .run(&["editor"])
        .expect(2, &["left alone"]);
    assert_eq!(sandbox.read("rust-project.json"), "{}");
}

#[test]
fn a_logfile_replaces_only_an_earlier_log() {
    let sandbox = mixed();
    let before = sandbox.read("solutions/p/b.rs");
    libtest(&sandbox, &["--logfile", "solutions/p/b.rs"]).expect(101, &["left alone"]);
    assert_eq!(sandbox.read("solutions/p/b.rs"), before);
    for flag in [
        "--format=pretty",
        "--format=terse",
        "--format=json",
        "--list",
        "--format=pretty",
    ] {
        libtest(&sandbox, &["b.rs", flag, "--logfile", "log"]).expect(0, &[]);
    }
}
