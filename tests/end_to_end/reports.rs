//! What `verdikt test` prints, and what it takes notice of.

mod own_files;

use serde_json::json;

use crate::support::{DOUBLE, Run, Sandbox, WRONG_FOR_TWO, assert_has};

#[test]
fn a_failing_workspace_reads_like_this() {
    let sandbox = Sandbox::new();
    sandbox.problem(&["n: integer"], "integer[]", json!({"title": "Count up"}));
    sandbox.cases(&[
        (json!([2]), json!([0, 1])),
        (json!([1000]), json!((0..1000).collect::<Vec<_>>())),
    ]);
    sandbox.rust("right.rs", "(n: i32) -> Vec<i32> { (0..n).collect() }");
    sandbox.rust("shifted.rs", "(n: i32) -> Vec<i32> { println!(\"n is {n}\"); (0..n).map(|i| if n > 2 { i + 1 } else { i }).collect() }");
    sandbox.write("solutions/p/panics.rs", "impl Solution {\n    pub fn f(n: i32) -> Vec<i32> {\n        assert!(n < 9, \"too large\");\n        vec![0, 1]\n    }\n}\n");
    let run = sandbox
        .write("cases/p/typo.json", "{\"input\": [1], \"expcted\": [0]}")
        .run(&[]);
    // Times differ from run to run, and the columns' widths with them.
    let times = regex_lite::Regex::new(r" +([0-9.]+ (ns|µs|ms|s)\b|total|slowest)").unwrap();
    insta::assert_snapshot!(format!(
        "{}{}exit {}",
        times.replace_all(&run.stdout, " <time>"),
        run.stderr,
        run.status
    ));
}

#[test]
fn json_has_the_promised_shape_in_trial_order() {
    let sandbox = Sandbox::doubling();
    let report = sandbox
        .rust("b.rs", DOUBLE)
        .rust("a.rs", WRONG_FOR_TWO)
        .judge();
    let results = report.document["results"].as_array().unwrap();
    let names: Vec<_> = results
        .iter()
        .map(|result| format!("{}{}", result["solution"], result["case"]).replace('"', ""))
        .collect();
    assert_eq!(
        names,
        [
            "a.rsc/1", "a.rsc/2", "a.rsc/3", "b.rsc/1", "b.rsc/2", "b.rsc/3"
        ]
    );
    assert_eq!(
        (
            &report.document["version"],
            &results[0]["problem"],
            &results[0]["message"]
        ),
        (&json!(1), &json!("p"), &json!(null))
    );
    assert!(
        results
            .iter()
            .all(|result| result["timeNs"].is_u64() && result["memoryBytes"].is_u64())
    );
    assert_has(&sandbox.run(&["test"]).stdout, &[report.message("a.rs", 1)]);
    sandbox
        .json(&["test", "--jobs", "0"])
        .expect_error(&["--jobs"]);
}

#[test]
fn memory_is_each_cases_own() {
    let sandbox = Sandbox::doubling();
    let report = sandbox
        .rust(
            "s.rs",
            "(n: i32) -> i32 { std::hint::black_box(vec![1_u8; (4 - n as usize) << 20]); n * 2 }",
        )
        .judge();
    let memory: Vec<_> = report
        .results("s.rs")
        .iter()
        .map(|result| result["memoryBytes"].as_u64().unwrap())
        .collect();
    assert_eq!(memory, [3 << 20, 2 << 20, 1 << 20]);
}

#[test]
fn the_rerun_command_runs_that_trial_alone_whatever_its_name() {
    let sandbox = Sandbox::doubling();
    sandbox
        .write(
            "cases/p/it's $(odd).json",
            r#"{"input": [2], "expected": 4}"#,
        )
        .rust("a.rs", WRONG_FOR_TWO);
    let report = sandbox.judge();
    let words = shlex::split(report.message("a.rs", 3).split("rerun").last().unwrap()).unwrap();
    assert_eq!(words[0], "verdikt");
    let rerun = sandbox.json(&words[1..].iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(
        rerun.expect("a.rs", "WA").results("a.rs")[0]["case"],
        "it's $(odd)"
    );
}

#[test]
fn filters_match_any_part_of_a_name_and_spare_other_problems_errors() {
    let sandbox = Sandbox::doubling();
    sandbox
        .rust("a.rs", DOUBLE)
        .rust("b.rs", DOUBLE)
        .write("cases/q/problem.json", "broken")
        .write("solutions/q/z.rs", "");
    sandbox.write(
        "cases/p/named.json",
        r#"[{"name": "needle", "input": [0], "expected": 0}]"#,
    );
    for (filters, a, b) in [
        (&["needle"][..], "AC", "AC"),
        (&["a.rs::c/"], "AC AC AC", ""),
        (&["p::b", "c/2"], "AC", "AC AC AC AC"),
    ] {
        assert_eq!(
            sandbox
                .json(&[&["test"], filters].concat())
                .expect("a.rs", a)
                .expect("b.rs", b)
                .status,
            0
        );
    }
    sandbox
        .json(&["test", "q::"])
        .expect_error(&["cases/q/problem.json"]);
}

#[test]
fn new_and_edited_files_are_judged_on_the_next_run_whatever_their_times() {
    let sandbox = Sandbox::doubling();
    sandbox
        .rust("s.rs", DOUBLE)
        .judge()
        .expect("s.rs", "AC AC AC");
    let file = || {
        std::fs::File::options()
            .write(true)
            .open(sandbox.path("solutions/p/s.rs"))
            .unwrap()
    };
    let time = file().metadata().unwrap().modified().unwrap();
    sandbox
        .rust("s.rs", &DOUBLE.replace('*', "+"))
        .rust("t.rs", DOUBLE)
        .write("cases/p/d.json", r#"{"input": [5], "expected": 10}"#);
    file().set_modified(time).unwrap();
    sandbox
        .judge()
        .expect("s.rs", "WA AC WA WA")
        .expect("t.rs", "AC AC AC AC");
}

#[test]
fn several_runs_share_a_cold_cache_and_mend_a_damaged_one() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("s.rs", DOUBLE);
    let run = || {
        Run::of(sandbox.command(&["test"]).env_remove("VERDIKT_CACHE_DIR"))
            .expect(0, &["3 passed"])
            .status
    };
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(run))));
    let builds = || {
        std::fs::read_dir(sandbox.path("target/verdikt/cache"))
            .unwrap()
            .map(|entry| entry.unwrap().path().join("solution"))
            .filter(|path| path.exists())
    };
    assert_eq!(builds().count(), 1);
    builds().for_each(|path| std::fs::remove_file(path).unwrap());
    run();
}

#[test]
fn colour_is_on_request_and_users_text_never_acts_on_the_terminal() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("s.rs", r#"(n: i32) -> i32 { print!("\x1b[2J\x07"); n }"#);
    let coloured = Run::of(sandbox.command(&[]).env("CLICOLOR_FORCE", "1")).stdout;
    assert!(
        coloured.contains("\x1b[31m")
            && !coloured.contains("\x1b[2J")
            && !coloured.contains('\x07')
    );
    let plain = Run::of(
        sandbox
            .command(&[])
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", "1"),
    )
    .stdout;
    assert!(!plain.contains('\x1b') && plain.contains("\\u{1b}[2J"));
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let sandbox = Sandbox::doubling();
    for (function, status) in [(DOUBLE, 0), (WRONG_FOR_TWO, 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(sandbox.rust("s.rs", function).command(&[]).stdout(writer));
        assert_eq!((run.status, &*run.stderr), (status, ""));
    }
}

#[test]
fn junit_counts_every_trial_and_keeps_text_as_text() {
    let sandbox = Sandbox::doubling();
    sandbox
        .rust(
            "s.rs",
            r#"(n: i32) -> i32 { print!("]]></failure>&\x00"); n + 2 }"#,
        )
        .write("cases/p/bad.json", "");
    sandbox.write(
        "cases/p/d.json",
        r#"[{"name": "<\"é\">", "input": [2], "expected": 4}]"#,
    );
    sandbox
        .run(&["test", "--junit", "out/report.xml"])
        .expect(2, &[]);
    let xml = sandbox.read("out/report.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let counts = ["tests", "failures", "errors"]
        .map(|name| document.root_element().attribute(name).unwrap());
    assert_eq!(counts, ["5", "2", "1"]);
    assert!(
        document
            .descendants()
            .any(|node| node.attribute("name") == Some("p::s.rs::d/<\"é\">"))
    );
    let failure = document
        .descendants()
        .find(|node| node.has_tag_name("failure"))
        .unwrap();
    assert_has(
        failure.text().unwrap(),
        &["]]></failure>&\\u{0}", "expected 2, got 3"],
    );
}

#[test]
fn a_solution_meant_to_fail_passes_only_by_failing_as_it_says() {
    let judge = |directive: &str, function: &str| {
        let sandbox = Sandbox::doubling();
        sandbox
            .solution(
                "s.rs",
                &format!("// verdikt: {directive}\nimpl Solution {{ pub fn f{function} }}"),
            )
            .run(&["test"])
    };
    judge("expect WA", WRONG_FOR_TWO).expect(0, &["WA, as it expects", "1 passed, 0 failed"]);
    judge("expect CE", "(n: i32) -> i32 { m }").expect(0, &["CE, as it expects"]);
    judge("expect WA", DOUBLE).expect(
        1,
        &[
            "no case makes it fail",
            "verdikt stress p --solution s.rs --save",
        ],
    );
    judge("expect WA", "(n: i32) -> i32 { 1 / (n - 3) }")
        .expect(1, &["WA only", "RE p::s.rs::c/3"]);
    judge("expect WA", "(n: i32) -> i32 { m }").expect(1, &["CE p::s.rs"]);
    judge("expect wrong", DOUBLE).expect(2, &["solutions/p/s.rs:1: ", "`WA`"]);
}

#[test]
fn watch_judges_only_what_a_saved_file_affects() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("a.rs", DOUBLE).rust("b.rs", DOUBLE);
    let watch = sandbox.watch();
    watch
        .next()
        .expect("a.rs", "AC AC AC")
        .expect("b.rs", "AC AC AC");
    sandbox.rust("a.rs", WRONG_FOR_TWO);
    watch.next().expect("a.rs", "AC WA AC").expect("b.rs", "");
    sandbox.write("cases/p/d.json", r#"{"input": [0], "expected": 0}"#);
    watch
        .next()
        .expect("a.rs", "AC WA AC AC")
        .expect("b.rs", "AC AC AC AC");
    sandbox.solution("_module.py", "");
    watch.next().expect("b.rs", "AC AC AC AC");
}

#[test]
fn a_filter_without_the_command_earns_advice() {
    let sandbox = Sandbox::doubling();
    for stray in ["good.rs", "--watch"] {
        sandbox
            .run(&[stray])
            .expect(2, &["go after `verdikt test`"]);
    }
}
