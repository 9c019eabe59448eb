//! The report of `verdikt bench --growth` for the terminal.
//!
//! Failures come first. Then a table shows how the time of each solution grows with the size of
//! the input, and whether the solution stays within the time limit.

use super::{
    LIMIT_COLUMN, MEASUREMENT_COLUMNS, caption, conclusions, describe_input, limit_cell,
    measurement_cells, warnings,
};
use crate::growth::{Curve, GrowthAnalysis, GrowthCounterexample};
use crate::report::fields::field;
use crate::report::invocation::Invocation;
use crate::report::style::{self, BOLD_RED, DIM, GREEN, RED, YELLOW, paint};
use crate::report::table::{self, Column};
use crate::report::{stress, summary, untimed};
use crate::words::{indent, terminal_safe};

/// Renders the report of one problem.
pub fn render(growth: &GrowthAnalysis, invocation: &Invocation) -> String {
    let mut text = untimed::render_failures(&growth.untimed, invocation);
    for counterexample in &growth.counterexamples {
        text += &render_counterexample(counterexample, growth, invocation);
        text.push('\n');
    }
    text += &summary::problem_heading(&growth.suite.problem);
    text += &growth_table(growth);
    text += &format!("  {}\n\n", paint(DIM, caption(growth)));
    text += &indent(&terminal_safe(conclusions(growth).join("\n")), 2);
    for warning in warnings(growth) {
        text += &indent(&style::warning(warning), 2);
    }
    format!("{}\n\n", text.trim_end())
}

fn growth_table(growth: &GrowthAnalysis) -> String {
    let mut columns = vec![Column::left("solution")];
    columns.extend(MEASUREMENT_COLUMNS);
    columns.push(LIMIT_COLUMN);

    let mut rows = Vec::new();
    for curve in &growth.curves {
        let mut row = vec![terminal_safe(&curve.solution.id)];
        row.extend(measurement_cells(curve, growth));
        row.push(painted_limit_cell(curve));
        rows.push(row);
    }
    for untimed in &growth.untimed {
        let mut row = vec![terminal_safe(&untimed.judgement.entry.solution.id)];
        row.resize(columns.len() - 1, "-".to_owned());
        row.push(summary::verdict_summary(&untimed.judgement));
        rows.push(row);
    }
    table::render(&columns, rows)
}

fn painted_limit_cell(curve: &Curve) -> String {
    let colour = match curve.is_within_limit {
        Some(true) => GREEN,
        Some(false) => RED,
        None if curve.verdict().is_failure() => RED,
        None => YELLOW,
    };
    paint(colour, limit_cell(curve))
}

/// Renders a generated input on which a solution crashed, or on which the solutions disagreed.
fn render_counterexample(
    counterexample: &GrowthCounterexample,
    growth: &GrowthAnalysis,
    invocation: &Invocation,
) -> String {
    let attempt = &counterexample.attempt;
    let solutions = growth.solutions();
    let mut text = paint(BOLD_RED, attempt.headline(&solutions)) + "\n";
    text += &field("size", describe_input(&counterexample.label));
    text += &stress::input_and_answers(attempt, &solutions, growth.suite);
    text += &stress::details(attempt, &solutions);
    if let Some(caveat) = stress::validity_caveat(growth.suite) {
        text += &field("caveat", caveat);
    }
    let command = invocation.command("stress", &[&growth.suite.problem.name]);
    text + &field(
        "hint",
        format!("`{command}` looks for a small input with the same failure"),
    )
}
