//! Each of a solution's processes starts in an empty folder of its own.

use serde_json::json;

use super::submit;
use crate::languages::Language;
use crate::support::{DOUBLE, Sandbox, in_languages};

in_languages!(a_function_neither_finds_nor_overwrites_the_users_files: rust java cpp python);
fn a_function_neither_finds_nor_overwrites_the_users_files(language: &Language) {
    // Each says whether `notes.txt` was there before it wrote it.
    let functions = [
        r#"fn f(_: i32) -> bool {
            let was_there = std::fs::exists("notes.txt").unwrap();
            std::fs::write("notes.txt", "").unwrap();
            was_there
        }"#,
        r#"class Solution {
            boolean f(int n) throws IOException {
                boolean wasThere = new File("notes.txt").exists();
                new FileWriter("notes.txt").close();
                return wasThere;
            }
        }"#,
        r#"bool f(int n) {
            bool was_there = ifstream("notes.txt").good();
            ofstream notes("notes.txt");
            return was_there;
        }"#,
        "import os
def f(n):
    was_there = os.path.exists('notes.txt')
    open('notes.txt', 'w').close()
    return was_there",
    ];
    let sandbox = Sandbox::new();
    sandbox.problem(&["n: integer"], "boolean", json!({}));
    sandbox.cases(&[(json!([1]), json!(false)), (json!([2]), json!(false))]);
    let file = submit(&sandbox, language, functions);
    let report = sandbox
        .write("notes.txt", "mine")
        .json(&["test", "--isolate"]);
    assert_eq!(sandbox.read("notes.txt"), "mine");
    report.expect(&file, "AC AC");
}

#[test]
fn each_run_of_a_program_starts_in_an_empty_folder() {
    let program = r#"fn main() {
        println!("{}", std::fs::read_dir(".").unwrap().count());
        std::fs::write("notes.txt", "").unwrap();
        std::fs::create_dir_all("scratch/deep").unwrap();
    }"#;
    let sandbox = Sandbox::stdio(json!({}), &[("1", "0"), ("2", "0"), ("3", "0")]);
    sandbox
        .solution("a.rs", program)
        .solution("b.rs", program)
        .write("notes.txt", "mine");
    for jobs in ["1", "4"] {
        let report = sandbox.json(&["test", "--jobs", jobs]);
        assert_eq!(sandbox.read("notes.txt"), "mine");
        report.expect("a.rs", "AC AC AC").expect("b.rs", "AC AC AC");
    }
}

#[test]
fn no_other_command_lets_a_solution_write_in_the_workspace() {
    let sandbox = Sandbox::doubling();
    sandbox.rust(
        "s.rs",
        r#"(n: i32) -> i32 { std::fs::write("notes.txt", "").unwrap(); n * 2 }"#,
    );
    sandbox
        .write("cases/p/new.json", r#"{"input": [4]}"#)
        .write("notes.txt", "mine");
    for command in [
        &["bless", "p"][..],
        &["stress", "p", "--runs", "5"],
        &["bench", "p", "--time", "0.1"],
    ] {
        sandbox.run(command).expect(0, &[]);
        assert_eq!(sandbox.read("notes.txt"), "mine", "{command:?}");
    }
}

#[test]
fn a_checker_still_runs_in_the_workspace() {
    let checker = r#"pub fn check(_n: i32, expected: i32, actual: i32) -> bool {
        std::fs::exists("cases/p/problem.json").unwrap() && expected == actual
    }"#;
    let sandbox = Sandbox::doubling();
    sandbox
        .rust("s.rs", DOUBLE)
        .write("cases/p/checker.rs", checker)
        .judge()
        .expect("s.rs", "AC AC AC");
}
