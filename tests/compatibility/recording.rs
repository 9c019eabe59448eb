//! Runs a recorded command again, and compares what it does now with what the release did.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde::Deserialize;
use serde_json::Value;

use crate::support::Run;
use crate::workspace::{self, Files};
use crate::{document, toolchains};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Recording {
    /// The words after `verdikt`.
    command: String,
    /// The languages that it needs besides Rust, by extension.
    needs: Vec<String>,
    variables: BTreeMap<String, String>,
    /// Added to the workspace first.
    files: BTreeMap<String, String>,

    status: i32,
    /// Whether it may change cases, solutions or baselines.
    writes: bool,
    /// Paths that exist afterwards.
    creates: Vec<String>,
    /// Standard output, where other programs read it as lines.
    lines: Option<Vec<String>>,
    /// See [`document::outcomes`].
    outcomes: Option<Vec<String>>,
    /// See [`document::error_places`].
    errors: Option<Vec<String>>,
    /// The types at each key path, as in `integer|null`. With `absent`, the path need not occur.
    keys: BTreeMap<String, String>,
}

pub fn read(version: u32, name: &str) -> String {
    fs::read_to_string(workspace::fixtures(version).join("recorded").join(name)).unwrap()
}

/// Runs all of a file's commands before it fails, so that one run shows every difference.
pub fn replay(version: u32, name: &str) {
    let recordings: Vec<Recording> = serde_json::from_str(&read(version, name)).unwrap();
    let mut report = String::new();
    for recording in recordings {
        if recording
            .needs
            .iter()
            .any(|extension| toolchains::is_missing(extension, &recording.command))
        {
            continue;
        }
        let (run, differences) = recording.run_again(version);
        if !differences.is_empty() {
            report += &format!(
                "\nverdikt {} {:?}\n",
                recording.command, recording.variables
            );
            report += &format!("  {}\n", differences.join("\n  "));
            report += &format!("  it printed: {}{}\n", run.stdout, run.stderr);
        }
    }
    assert!(report.is_empty(), "differences from {name}:\n{report}");
}

impl Recording {
    fn run_again(&self, version: u32) -> (Run, Vec<String>) {
        let sandbox = workspace::copy(version);
        for (path, text) in &self.files {
            sandbox.write(path, text);
        }
        let before = workspace::stored_files(&sandbox);
        let words: Vec<_> = self.command.split_whitespace().collect();
        let run = Run::of(sandbox.command(&words).envs(&self.variables));

        let mut differences = Vec::new();
        if run.status != self.status {
            differences.push(format!(
                "the status was {}, and is now {}",
                self.status, run.status
            ));
        }
        if !self.writes {
            differences.extend(changed_files(&before, &workspace::stored_files(&sandbox)));
        }
        for path in &self.creates {
            if !sandbox.path(path).exists() {
                differences.push(format!("{path} is no longer created"));
            }
        }
        if let Some(recorded) = &self.lines {
            let lines: Vec<_> = run.stdout.lines().map(String::from).collect();
            differences.extend(changed_lines(recorded, &lines));
        }
        if self.command.contains("--format json") {
            differences.extend(self.compare_document(&run.stdout));
        }
        (run, differences)
    }

    fn compare_document(&self, text: &str) -> Vec<String> {
        let Ok(document) = serde_json::from_str::<Value>(text) else {
            return vec!["the output is not one JSON document".to_owned()];
        };
        let mut differences = document::broken_keys(&document, &self.keys);
        if document["version"] != 1 {
            differences.push(format!("the version is now {}", document["version"]));
        }
        if let Some(recorded) = &self.outcomes {
            differences.extend(changed_lines(recorded, &document::outcomes(&document)));
        }
        if let Some(recorded) = &self.errors {
            differences.extend(changed_lines(recorded, &document::error_places(&document)));
        }
        differences
    }
}

fn changed_files(before: &Files, after: &Files) -> Vec<String> {
    let paths: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let mut changes = Vec::new();
    for path in paths {
        if before.get(path) != after.get(path) {
            changes.push(format!("{path} was written or removed"));
        }
    }
    changes
}

fn changed_lines(recorded: &[String], now: &[String]) -> Vec<String> {
    let mut changes = Vec::new();
    for line in recorded {
        if !now.contains(line) {
            changes.push(format!("- {line}"));
        }
    }
    for line in now {
        if !recorded.contains(line) {
            changes.push(format!("+ {line}"));
        }
    }
    if changes.is_empty() && recorded != now {
        changes.push(format!("lines have moved or are repeated: {now:#?}"));
    }
    changes
}
