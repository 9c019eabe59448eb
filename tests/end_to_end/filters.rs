//! Paths and `@problem`, where a name may stand.

use std::os::unix::fs::symlink;

use crate::support::{DOUBLE, Run, Sandbox};

/// The problems `p` and `up`, each with two solutions, and the cases `c`, `c2` and `edge/zero`.
fn two_problems() -> Sandbox {
    let sandbox = Sandbox::doubling();
    std::fs::remove_file(sandbox.path("cases/p/c.jsonl")).unwrap();
    sandbox.rust("a.rs", DOUBLE).write(
        "cases/up/problem.json",
        sandbox.read("cases/p/problem.json"),
    );
    for problem in ["p", "up"] {
        for case in ["c", "c2", "edge/zero"] {
            sandbox.write(
                &format!("cases/{problem}/{case}.json"),
                r#"{"input": [0], "expected": 0}"#,
            );
        }
        for solution in ["a.rs", "aa.rs"] {
            sandbox.write(
                &format!("solutions/{problem}/{solution}"),
                sandbox.read("solutions/p/a.rs"),
            );
        }
    }
    sandbox
}

/// The trials that `verdikt test` judges from a folder. `cargo test` must list the same.
#[track_caller]
fn selected(sandbox: &Sandbox, folder: &str, words: &[&str]) -> Vec<String> {
    let mut test = sandbox.command(&[&["test", "--format", "json"], words].concat());
    let report = Run::of(test.current_dir(sandbox.path(folder))).report();
    assert_eq!(report.status, 0, "{:?}", report.errors());
    let name = |result: &serde_json::Value| {
        ["problem", "solution", "case"]
            .map(|key| result[key].as_str().unwrap())
            .join("::")
    };
    let names = report.document["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(name)
        .collect::<Vec<_>>();
    let mut list = sandbox.command(&[&["libtest", "--list"], words].concat());
    let listed = Run::of(list.env("PWD", sandbox.path(folder))).stdout;
    assert_eq!(
        listed
            .lines()
            .filter_map(|line| line.strip_suffix(": test"))
            .collect::<Vec<_>>(),
        names
    );
    names
}

#[test]
fn a_path_selects_what_is_at_it_and_nothing_with_a_like_name() {
    let sandbox = two_problems();
    let of_a = ["p::a.rs::c", "p::a.rs::c2", "p::a.rs::edge/zero"];
    for (folder, path) in [
        ("", "solutions/p/a.rs"),
        ("", &sandbox.absolute("solutions/p/a.rs")),
        ("solutions/p", "./a.rs"),
        ("solutions/up", "../p/a.rs"),
        ("cases/p/edge", "solutions/p/a.rs"),
    ] {
        assert_eq!(selected(&sandbox, folder, &[path]), of_a, "{path}");
    }
    assert_eq!(
        selected(&sandbox, "", &["cases/p/c.json"]),
        ["p::a.rs::c", "p::aa.rs::c"]
    );
    assert_eq!(
        selected(&sandbox, "cases", &["up/edge/"]),
        ["up::a.rs::edge/zero", "up::aa.rs::edge/zero"]
    );
    assert_eq!(
        selected(&sandbox, "", &["cases/p", "--skip", "solutions/p/aa.rs"]),
        of_a
    );
    assert_eq!(selected(&sandbox, "", &["solutions/"]).len(), 12);
    sandbox
        .run(&["test", "solutions/p/b.rs"])
        .expect(2, &["no trial matches `solutions/p/b.rs`"]);
}

#[test]
fn one_problem_can_be_named_exactly() {
    let sandbox = two_problems();
    let of_p = selected(&sandbox, "", &["--skip", "up::"]);
    assert_eq!(
        (of_p.len(), selected(&sandbox, "", &["p::"]).len()),
        (6, 12)
    );
    for filter in [
        "@p",
        "solutions/p/",
        "cases/p/problem.json",
        "cases/p/edge/..",
    ] {
        assert_eq!(selected(&sandbox, "", &[filter]), of_p, "{filter}");
    }
    sandbox
        .run(&["test", "@u"])
        .expect(2, &["no trial matches `@u`"]);
}

#[test]
fn a_name_wins_over_a_path() {
    let sandbox = two_problems();
    assert_eq!(selected(&sandbox, "solutions/p", &["a.rs"]).len(), 12);
    sandbox.write("cases/up/me@p.json", r#"{"input": [0], "expected": 0}"#);
    assert_eq!(
        selected(&sandbox, "", &["@p"]),
        ["up::a.rs::me@p", "up::aa.rs::me@p"]
    );
}

#[test]
fn a_link_goes_by_its_name_in_the_workspace() {
    let sandbox = two_problems();
    symlink("../up/a.rs", sandbox.path("solutions/p/link.rs")).unwrap();
    symlink(sandbox.root(), sandbox.path("alias")).unwrap();
    assert_eq!(
        selected(&sandbox, "", &["alias/solutions/p/link.rs"])[0],
        "p::link.rs::c"
    );
}

#[test]
fn other_commands_take_a_path_for_a_problem_a_solution_or_a_case() {
    let sandbox = two_problems();
    for problem in [
        "@up",
        "./solutions/up/a.rs",
        &sandbox.absolute("cases/up/edge"),
    ] {
        assert_eq!(sandbox.json(&["bless", problem]).document["problem"], "up");
    }
    sandbox
        .json(&["bless", "solutions"])
        .expect_error(&["there is no problem"]);
    let words = [
        "bench",
        "-t",
        "0.1",
        "--per-case",
        "-s",
        "solutions/p/a.rs",
        "-c",
        "cases/p/c.json",
    ];
    let problems = sandbox.json(&words).document["problems"].to_string();
    assert!(
        problems.contains("\"a.rs\"") && problems.contains("\"c\""),
        "{problems}"
    );
    assert!(
        ["\"up\"", "aa.rs", "\"c2\""]
            .iter()
            .all(|other| !problems.contains(other)),
        "{problems}"
    );
}
