//! A warning about the workspace is shown by every command that it affects.

use crate::support::{DOUBLE, Sandbox};

const MISNAMED_CHECKER: &str = "cases/p/check.rs";
const STRAY_SOLUTION: &str = "solutions/p/other.go";

fn untidy() -> Sandbox {
    let sandbox = Sandbox::doubling();
    sandbox
        .rust("s.rs", DOUBLE)
        .write(MISNAMED_CHECKER, "")
        .write(STRAY_SOLUTION, "");
    sandbox.write("statement.txt", "Input: n = 5\nOutput: 10\n");
    sandbox
}

#[track_caller]
fn assert_warns_once(arguments: &[&str], paths: &[&str]) {
    let report = untidy().json(arguments);
    let run = untidy().run(arguments);
    assert_eq!((report.status, run.status), (0, 0), "{run:#?}");
    let warnings = report.document["warnings"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    for path in paths {
        let in_json = warnings
            .iter()
            .filter(|warning| warning["path"] == *path)
            .count();
        assert_eq!(in_json, 1, "{path} in {warnings:#?}");
        assert_eq!(run.stderr.matches(path).count(), 1, "{path} in {run:#?}");
    }
}

#[test]
fn test_warns() {
    assert_warns_once(&["test"], &[MISNAMED_CHECKER, STRAY_SOLUTION]);
}

#[test]
fn bench_warns() {
    assert_warns_once(
        &["bench", "p", "--time", "0.1"],
        &[MISNAMED_CHECKER, STRAY_SOLUTION],
    );
}

#[test]
fn stress_warns() {
    assert_warns_once(
        &["stress", "p", "--runs", "5"],
        &[MISNAMED_CHECKER, STRAY_SOLUTION],
    );
}

#[test]
fn bless_warns() {
    assert_warns_once(&["bless", "p"], &[MISNAMED_CHECKER, STRAY_SOLUTION]);
}

// It runs no solution, but a checker decides which examples are repeats.
#[test]
fn add_warns() {
    assert_warns_once(&["add", "p", "statement.txt"], &[MISNAMED_CHECKER]);
}

#[test]
fn list_warns() {
    assert_warns_once(&["list"], &[MISNAMED_CHECKER, STRAY_SOLUTION]);
}
