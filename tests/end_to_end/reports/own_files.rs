//! A report never replaces a file of the user's, and a killed command leaves nothing behind for long.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use crate::support::{DOUBLE, Run, Sandbox, assert_has};

fn doubling() -> Sandbox {
    let sandbox = Sandbox::doubling();
    sandbox.rust("s.rs", DOUBLE);
    sandbox
}

#[test]
fn junit_refuses_a_users_file_before_anything_is_judged() {
    let sandbox = doubling();
    sandbox.write(
        "other.xml",
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"pytest\"/>",
    );
    sandbox.write(
        "notes.md",
        "A report has <testsuites name=\"verdikt\"> in it.",
    );
    symlink("solutions/p/s.rs", sandbox.path("link.xml")).unwrap();
    for path in [
        "solutions/p/s.rs",
        "cases/p/c.jsonl",
        "other.xml",
        "notes.md",
        "link.xml",
    ] {
        let before = sandbox.read(path);
        sandbox
            .json(&["test", "--junit", path])
            .expect_error(&[path, "left alone", "--junit"])
            .expect("s.rs", "");
        assert_eq!(sandbox.read(path), before);
    }
    sandbox
        .json(&["test", "--junit", "solutions/p"])
        .expect_error(&["this is a folder"])
        .expect("s.rs", "");
}

#[test]
fn junit_replaces_an_empty_file_and_an_earlier_report() {
    let sandbox = doubling();
    sandbox
        .write("report.xml", "")
        .run(&["test", "--junit", "report.xml"])
        .expect(0, &[]);
    assert_has(&sandbox.read("report.xml"), &["tests=\"3\""]);
    sandbox
        .run(&["test", "c/1", "--junit", "report.xml"])
        .expect(0, &[]);
    assert_has(&sandbox.read("report.xml"), &["tests=\"1\""]);
}

#[test]
fn junit_goes_to_standard_output_and_keeps_what_is_there() {
    let sandbox = doubling();
    let arguments = ["test", "--junit", "/dev/stdout"];
    sandbox.run(&arguments).expect(0, &["<testsuites"]);
    let log = File::options()
        .append(true)
        .open(sandbox.write("log", "earlier\n").path("log"))
        .unwrap();
    Run::of(sandbox.command(&arguments).stdout(log)).expect(0, &[]);
    assert!(sandbox.read("log").starts_with("earlier\n<?xml"));
}

#[test]
fn editor_keeps_a_project_file_that_only_mentions_it() {
    let sandbox = doubling();
    let mine = r#"{"note": "written in the place of verdikt editor", "crates": []}"#;
    sandbox
        .write("rust-project.json", mine)
        .json(&["editor"])
        .expect_error(&["rust-project.json", "left alone"]);
    assert_eq!(sandbox.read("rust-project.json"), mine);
}

fn hidden_files(sandbox: &Sandbox) -> Vec<String> {
    let entries = walkdir::WalkDir::new(sandbox.root())
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    let names = entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned());
    names.filter(|name| name.starts_with('.')).collect()
}

/// The system kills the command as it writes a large file, so the moment is always the same.
fn kill_while_writing(sandbox: &Sandbox, arguments: &[&str]) {
    let output = sandbox
        .command_after("ulimit -c 0; ulimit -f 100", arguments)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), None, "{output:?}");
}

#[test]
fn the_next_command_removes_what_a_killed_one_left() {
    let sandbox = Sandbox::stdio(serde_json::json!({}), &[("1", "1")]);
    let large = "7".repeat(1 << 20);
    sandbox
        .write("cases/p/.verdikt-backup", "mine")
        .write("tests/1.in", &large)
        .write("tests/1.out", "1");
    sandbox.write("large.rs", format!("fn main() {{}} // {large}"));
    for arguments in [["add", "p", "tests"], ["new", "q", "large.rs"]] {
        kill_while_writing(&sandbox, &arguments);
        assert!(
            hidden_files(&sandbox).len() > 2,
            "{:?}",
            hidden_files(&sandbox)
        );
        sandbox.run(&["list"]).expect(0, &[]);
        assert_eq!(hidden_files(&sandbox), [".verdikt-backup"]);
    }
}

#[test]
fn the_files_of_a_command_that_is_still_running_stay() {
    let sandbox = doubling();
    let staged = "cases/.verdikt-new/problem.json";
    let lock = File::open(sandbox.path("cases")).unwrap();
    lock.lock().unwrap();
    sandbox.write(staged, "{}").run(&["list"]).expect(0, &[]);
    assert!(fs::exists(sandbox.path(staged)).unwrap());
    lock.unlock().unwrap();
    sandbox.run(&["list"]).expect(0, &[]);
    assert!(hidden_files(&sandbox).is_empty());
}

#[test]
fn html_replaces_only_an_earlier_page() {
    let sandbox = doubling();
    sandbox.write("mine.html", "<!DOCTYPE html><title>Two Sum</title>");
    let bench = |path| sandbox.json(&["bench", "p", "--time", "0.1", "--html", path]);
    for path in ["solutions/p/s.rs", "mine.html"] {
        let before = sandbox.read(path);
        let report = bench(path);
        report.expect_error(&[path, "left alone", "--html"]);
        assert_eq!(
            (sandbox.read(path), &report.document["problems"]),
            (before, &serde_json::json!([]))
        );
    }
    assert_eq!(
        [bench("page.html").status, bench("page.html").status],
        [0, 0]
    );
}
