//! Reports the solutions that `bench` and `bench --growth` could not time.
//!
//! Both commands first judge every solution on the stored cases. A solution that fails or is
//! skipped there gets no time, and neither does one that fails later, while it is being timed.

use maud::{Markup, html};
use serde_json::{Value as Json, json};

use super::failure::{self, KEEPS_STATE};
use super::fields::field;
use super::invocation::Invocation;
use super::style::strip_styles;
use crate::bench::UntimedSolution;
use crate::model::Verdict;

/// Renders a failure report for each solution that failed, with an empty line after each report.
pub fn render_failures(solutions: &[UntimedSolution], invocation: &Invocation) -> String {
    let mut text = String::new();
    for untimed in solutions {
        if let Some(report) = failure_report(untimed, invocation) {
            text += &report;
            text.push('\n');
        }
    }
    text
}

/// Returns the report of the solution's first failure. Returns `None` if the solution did not fail,
/// but was skipped or met an error.
fn failure_report(untimed: &UntimedSolution, invocation: &Invocation) -> Option<String> {
    let Some((case, outcome)) = &untimed.failure_while_timed else {
        let max_reports = 1;
        let reports = failure::solution_reports(&untimed.judgement, max_reports, invocation);
        return reports.into_iter().next();
    };
    if untimed.verdict() == Some(Verdict::Skipped) {
        return None;
    }
    let report = failure::case_report(&untimed.judgement, case, outcome, invocation);
    let note =
        format!("the solution passed at first, then failed while being timed, so it {KEEPS_STATE}");
    Some(report + &field("note", note))
}

/// Renders the cells of a row in an HTML table: the solution's name, and then its verdict, which
/// spans `column_count` columns.
pub fn html_cells(untimed: &UntimedSolution, column_count: usize) -> Markup {
    let verdict = untimed.verdict().map_or("error", Verdict::code);
    html! {
        td.name { (untimed.judgement.entry.solution.id) }
        td.name.warning colspan=(column_count) { (verdict) ", so not ranked" }
    }
}

/// Returns the solution's JSON, with a message that says why it was not timed.
pub fn to_json(untimed: &UntimedSolution, invocation: &Invocation) -> Json {
    let message = match failure_report(untimed, invocation) {
        Some(report) => strip_styles(&report),
        None => untimed.skip_reason().unwrap_or_default().to_owned(),
    };
    let mut row = json_without_times(&untimed.judgement.entry.solution.id, untimed.verdict());
    row["message"] = json!(message);
    row
}

/// Returns a solution's JSON with all the keys that `bench` prints, and null for each measurement.
pub fn json_without_times(solution: &str, verdict: Option<Verdict>) -> Json {
    json!({
        "solution": solution,
        "verdict": verdict.map(Verdict::code),
        "timeNs": null,
        "firstCallNs": null,
        "memoryBytes": null,
        "ratio": null,
        "ratioLow": null,
        "ratioHigh": null,
        "rank": null,
        "growth": null,
    })
}
