//! `verdikt list`: shows each problem, with its number of cases and its solutions.

use serde_json::{Value as Json, json};

use super::options::GlobalOptions;
use super::output::{CommandOutput, ExitStatus};
use crate::error::{Diagnostics, Result};
use crate::report::progress::with_progress;
use crate::report::table::{self, Column};
use crate::words::terminal_safe;
use crate::workspace::Suite;

pub const AFTER_HELP: &str = "\
Examples:
  verdikt list                 show a table
  verdikt list --format json   print the same information for a script";

const COLUMNS: [Column; 3] = [
    Column::left("problem"),
    Column::right("cases"),
    Column::left("solutions"),
];

pub fn run(global: &GlobalOptions) -> Result<ExitStatus> {
    let workspace = global.find_workspace()?;
    let mut diagnostics = Diagnostics::default();
    let mut rows = Vec::new();
    let mut problems = Vec::new();
    for name in workspace.problem_names(&mut diagnostics.errors) {
        match with_progress(|progress| workspace.open_problem(&name, progress, &mut diagnostics)) {
            Ok(suite) => {
                rows.extend(table_rows(&name, &suite));
                problems.push(to_json(&name, &suite));
            }
            Err(error) => diagnostics.errors.push(error),
        }
    }
    let output = CommandOutput {
        text: table::render(&COLUMNS, rows),
        json: json!({"problems": problems}),
        has_failed: false,
        diagnostics,
    };
    output.print(global.format)
}

/// Returns a row for each solution. Only the first row has the problem's name and its cases.
fn table_rows(name: &str, suite: &Suite) -> Vec<Vec<String>> {
    let mut cases = suite.cases.len().to_string();
    if !suite.unanswered.is_empty() {
        cases += &format!(", and {} without an answer", suite.unanswered.len());
    }
    let mut labels = solution_labels(suite).into_iter();
    let first_label = labels.next().unwrap_or_else(|| "none".to_owned());
    let mut rows = vec![vec![terminal_safe(name), cases, terminal_safe(first_label)]];
    for label in labels {
        rows.push(vec![String::new(), String::new(), terminal_safe(label)]);
    }
    rows
}

/// Returns the name of each solution. A note in brackets marks a solution that is meant to fail, a
/// reference, and a stub, which is a solution that has not been filled in yet.
fn solution_labels(suite: &Suite) -> Vec<String> {
    let mut labels = Vec::new();
    for solution in suite.solutions() {
        match &solution.expects {
            Some(expected) => labels.push(format!("{} ({expected})", solution.id)),
            None if solution.is_reference => labels.push(format!("{} (reference)", solution.id)),
            None => labels.push(solution.id.clone()),
        }
    }
    for stub in &suite.stubs {
        labels.push(format!("{} (stub)", stub.id));
    }
    labels
}

fn to_json(name: &str, suite: &Suite) -> Json {
    let solutions: Vec<&String> = suite.solutions().map(|solution| &solution.id).collect();
    let references: Vec<&String> = suite.references().map(|solution| &solution.id).collect();
    let stubs: Vec<&String> = suite.stubs.iter().map(|stub| &stub.id).collect();
    json!({
        "problem": name,
        "title": suite.problem.title,
        "cases": suite.cases.len(),
        "casesToBless": suite.unanswered.len(),
        "solutions": solutions,
        "references": references,
        "stubs": stubs,
    })
}
