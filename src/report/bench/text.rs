//! The report of `verdikt bench` for the terminal: a table that ranks the solutions by speed.

use super::{MEASUREMENT_COLUMNS, caption, conclusions, describe_warning, measurement_cells};
use crate::bench::{Benchmark, UntimedSolution};
use crate::model::Verdict;
use crate::report::invocation::Invocation;
use crate::report::style::{self, DIM, GREEN, RED, YELLOW, paint};
use crate::report::table::{self, Column};
use crate::report::{summary, units, untimed};
use crate::words::{indent, terminal_safe};

/// Renders the report of one problem. If `per_case` is true, it includes the times on each case.
pub fn render(benchmark: &Benchmark, per_case: bool, invocation: &Invocation) -> String {
    let has_times = !benchmark.timed.is_empty();
    let mut text = untimed::render_failures(&benchmark.untimed, invocation);
    text += &summary::problem_heading(&benchmark.suite.problem);
    if per_case && has_times {
        text += &case_table(benchmark);
        text.push('\n');
    }
    text += &ranking_table(benchmark);
    if has_times {
        text += &format!("  {}\n\n", paint(DIM, caption(benchmark)));
    }
    text += &indent(&terminal_safe(conclusions(benchmark).join("\n")), 2);
    for warning in &benchmark.warnings {
        text += &indent(&style::warning(describe_warning(warning)), 2);
    }
    format!("{}\n\n", text.trim_end())
}

fn ranking_table(benchmark: &Benchmark) -> String {
    let mut columns = vec![Column::right("rank"), Column::left("solution")];
    columns.extend(MEASUREMENT_COLUMNS);
    let mut rows = Vec::new();
    for (position, timed) in benchmark.timed.iter().enumerate() {
        let rank = timed.overall.rank;
        let mut row = vec![
            rank.to_string(),
            highlight_if_first(rank, &timed.solution.id),
        ];
        row.extend(measurement_cells(timed, position));
        rows.push(row);
    }
    for untimed in &benchmark.untimed {
        rows.push(untimed_row(untimed, columns.len()));
    }
    table::render(&columns, rows)
}

/// Returns a row with dashes for the rank and the measurements, and the verdict in the last column.
fn untimed_row(untimed: &UntimedSolution, column_count: usize) -> Vec<String> {
    let verdict = match (&untimed.failure_while_timed, untimed.verdict()) {
        (Some((_, outcome)), Some(Verdict::Skipped)) => {
            let reason = format!("the reference got {} while timed", outcome.verdict());
            paint(YELLOW, format!("{}: {reason}", Verdict::Skipped))
        }
        (Some((_, outcome)), _) => paint(RED, format!("{} while timed", outcome.verdict())),
        (None, _) => summary::verdict_summary(&untimed.judgement),
    };
    let mut row = vec![
        "-".to_owned(),
        terminal_safe(&untimed.judgement.entry.solution.id),
    ];
    row.resize(column_count - 1, "-".to_owned());
    row.push(verdict);
    row
}

/// Renders a row for each case, with a column of times for each solution.
fn case_table(benchmark: &Benchmark) -> String {
    let mut columns = vec![Column::left("case"), Column::right("size")];
    for timed in &benchmark.timed {
        columns.push(Column::right(&timed.solution.id));
    }
    // The last column marks the cases on which a solution beats another that is faster overall.
    columns.push(Column::left(""));

    let mut rows = Vec::new();
    for (index, timed_case) in benchmark.cases.iter().enumerate() {
        let mut row = vec![
            terminal_safe(&timed_case.case.id),
            timed_case.input_size.to_string(),
        ];
        for timed in &benchmark.timed {
            let on_case = timed.by_case[index];
            let time = units::nanoseconds(on_case.nanoseconds);
            row.push(highlight_if_first(on_case.rank, &time));
        }
        if let Some(reversal) = benchmark
            .reversals
            .iter()
            .find(|reversal| reversal.cases.contains(&index))
        {
            let winner = &benchmark.timed[reversal.winner].solution.id;
            let loser = &benchmark.timed[reversal.loser].solution.id;
            row.push(terminal_safe(format!("flips: {winner} beats {loser}")));
        }
        rows.push(row);
    }
    table::render(&columns, rows)
}

fn highlight_if_first(rank: usize, text: &str) -> String {
    if rank == 1 {
        paint(GREEN, text)
    } else {
        terminal_safe(text)
    }
}
