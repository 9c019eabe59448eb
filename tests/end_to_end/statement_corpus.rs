//! What `add` reads from each statement in `tests/fixtures/statements`, held against a snapshot.
//!
//! The statements are written for these tests, in each judge's layouts: a saved page (`.html`),
//! Markdown (`.md`) and the text that a browser copies (`.txt`). A function's statement has its
//! `problem.json` beside it, as `NAME.json`. Any other statement is a whole program's.
//!
//! After a change to the reader, run these tests with `INSTA_UPDATE=always` and read the diff.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::Sandbox;

#[test]
fn leetcode() {
    check_statements_of("leetcode");
}

#[test]
fn leetcode_in_chinese() {
    check_statements_of("leetcode-cn");
}

#[test]
fn atcoder() {
    check_statements_of("atcoder");
}

#[test]
fn other_judges() {
    for judge in ["codeforces", "cses", "kattis", "luogu", "usaco"] {
        check_statements_of(judge);
    }
}

fn check_statements_of(judge: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/statements")
        .join(judge);
    let mut statements: Vec<PathBuf> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() != "json")
        .collect();
    statements.sort();
    let readings: Vec<String> = statements.iter().map(|path| reading_of(path)).collect();
    insta::assert_snapshot!(judge, readings.join("\n"));
}

/// Describes what the statement added to `problem.json`, its cases, and its warnings and errors.
fn reading_of(statement: &Path) -> String {
    let name = statement.file_name().unwrap().to_str().unwrap();
    let problem_file = fs::read_to_string(statement.with_extension("json"))
        .unwrap_or_else(|_| r#"{"io": "stdio"}"#.to_owned());
    let sandbox = Sandbox::new();
    sandbox.write("cases/p/problem.json", problem_file);
    sandbox.write(name, fs::read(statement).unwrap());
    let report = sandbox.json(&["add", "p", name]).document;

    let mut reading = format!("{name}\n");
    let stored: Value = serde_json::from_str(&sandbox.read("cases/p/problem.json")).unwrap();
    for key in items(&report["addedKeys"]) {
        let key = key.as_str().unwrap();
        match &stored[key] {
            Value::Array(lines) => {
                writeln!(reading, "  {key}:").unwrap();
                for line in lines {
                    writeln!(reading, "    {line}").unwrap();
                }
            }
            value => writeln!(reading, "  {key}: {value}").unwrap(),
        }
    }
    if let Some(file) = report["file"].as_str() {
        let cases: Value = serde_json::from_str(&sandbox.read(file)).unwrap();
        for case in items(&cases) {
            writeln!(reading, "  case: {} -> {}", case["input"], case["expected"]).unwrap();
        }
    }
    for kind in ["warnings", "errors"] {
        for note in items(&report[kind]) {
            if note["path"] == name {
                let message = note["message"].as_str().unwrap();
                writeln!(reading, "  in {kind}, line {}: {message}", note["line"]).unwrap();
            }
        }
    }
    reading
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
