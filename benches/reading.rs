//! How much of each statement `verdikt add` reads: `cargo bench --bench reading -- [FOLDER]`.
//!
//! The folder holds statements as `.html`, `.md` or `.txt` files, at any depth. A function's
//! statement needs its `problem.json` beside it, as `NAME.json`. Any other statement is taken for a
//! whole program's. The default folder is the corpus in `tests/fixtures/statements`.
//!
//! The rates say how much was read, not whether it was read rightly.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use serde_json::Value;
use walkdir::WalkDir;

const LAYOUTS: [&str; 3] = ["html", "md", "txt"];

/// What `add` made of one statement.
struct Reading {
    has_examples: bool,
    has_format: bool,
    has_constraints: bool,
    has_unread_rules: bool,
    has_errors: bool,
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this file too, without `--bench`.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let folder = match arguments.iter().find(|argument| !argument.starts_with('-')) {
        Some(folder) => PathBuf::from(folder),
        None => Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/statements"),
    };
    let statements = find_statements(&folder);
    if statements.is_empty() {
        eprintln!("{} has no .html, .md or .txt file", folder.display());
        return ExitCode::FAILURE;
    }

    let mut groups: BTreeMap<String, Vec<Reading>> = BTreeMap::new();
    for statement in &statements {
        let signature = fs::read_to_string(statement.with_extension("json")).ok();
        let kind = if signature.is_some() {
            "functions"
        } else {
            "programs"
        };
        let layout = statement.extension().unwrap().display();
        let reading = read(statement, signature.as_deref());
        groups
            .entry(format!("{kind}, .{layout}"))
            .or_default()
            .push(reading);
    }
    print_rates(&groups);
    ExitCode::SUCCESS
}

fn find_statements(folder: &Path) -> Vec<PathBuf> {
    let is_statement = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        LAYOUTS.iter().any(|layout| extension == *layout)
    };
    WalkDir::new(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path())
        .filter(is_statement)
        .collect()
}

/// Runs `add` on the statement, in a workspace of its own.
fn read(statement: &Path, signature: Option<&str>) -> Reading {
    let workspace = tempfile::tempdir().unwrap();
    let problem_folder = workspace.path().join("cases/p");
    fs::create_dir_all(&problem_folder).unwrap();
    let problem_file = signature.unwrap_or(r#"{"io": "stdio"}"#);
    fs::write(problem_folder.join("problem.json"), problem_file).unwrap();

    let output = Command::new(env!("CARGO_BIN_EXE_verdikt"))
        .args(["add", "p", "--format", "json", "--root"])
        .args([workspace.path(), statement])
        .output()
        .unwrap();
    let report: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("no report on {}: {output:?}", statement.display()));
    let has_items = |list: &Value| list.as_array().is_some_and(|items| !items.is_empty());
    Reading {
        has_examples: has_items(&report["added"]),
        has_format: has_items(&report["settings"]["format"]),
        has_constraints: has_items(&report["constraints"]),
        has_unread_rules: has_items(&report["unread"]),
        has_errors: has_items(&report["errors"]),
    }
}

fn print_rates(groups: &BTreeMap<String, Vec<Reading>>) {
    println!("statements        count  examples  format  constraints  nothing unread  errors");
    for (name, readings) in groups {
        let rate = |holds: fn(&Reading) -> bool| {
            let count = readings.iter().filter(|reading| holds(reading)).count();
            format!("{:.1}%", 100.0 * count as f64 / readings.len() as f64)
        };
        // A function has a signature in place of a format.
        let format_rate = if name.starts_with("programs") {
            rate(|reading| reading.has_format)
        } else {
            "-".to_owned()
        };
        println!(
            "{name:<16}  {:>5}  {:>8}  {format_rate:>6}  {:>11}  {:>14}  {:>6}",
            readings.len(),
            rate(|reading| reading.has_examples),
            rate(|reading| reading.has_constraints),
            rate(|reading| reading.has_constraints && !reading.has_unread_rules),
            rate(|reading| reading.has_errors),
        );
    }
}
