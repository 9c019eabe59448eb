//! The summary at the end of a test run: a table for each problem, and a line of totals.
//!
//! ```text
//! two-sum  Two Sum
//!   solution  passed    total  slowest   memory
//!   brute.py     1/2  3.10 ms  2.95 ms  1.20 KB  1 WA
//!   map.rs       2/2  41.0 µs  39.2 µs    320 B  AC
//!
//! 3 passed, 1 failed
//! ```
//!
//! Each row comes from a [`Judgement`], which holds the results of one solution on all its cases.

use std::collections::BTreeMap;
use std::time::Duration;

use super::style::{BOLD, BOLD_RED, DIM, GREEN, RED, YELLOW, paint};
use super::table::{self, Column};
use super::units;
use crate::judge::{ExpectationResult, Judgement};
use crate::model::{Points, Verdict};
use crate::problem::Problem;
use crate::words::count;
use crate::words::terminal_safe;

const COLUMNS: [Column; 6] = [
    Column::left("solution"),
    Column::right("passed"),
    Column::right("total"),
    Column::right("slowest"),
    Column::right("memory"),
    // The last column has the verdicts, and no heading.
    Column::left(""),
];

/// Renders one line with the problem's name and title.
pub fn problem_heading(problem: &Problem) -> String {
    let name = paint(BOLD, &problem.name);
    match &problem.title {
        Some(title) => format!("{name}  {}\n", paint(DIM, title.replace('\n', " "))),
        None => format!("{name}\n"),
    }
}

/// Renders the tables of every problem. The judgements of a problem must be next to each other.
pub fn tables(judgements: &[Judgement]) -> String {
    let mut text = String::new();
    for same_problem in judgements.chunk_by(|a, b| std::ptr::eq(a.suite, b.suite)) {
        let problem = &same_problem[0].suite.problem;
        text += &problem_heading(problem);
        text += &table::render(&COLUMNS, same_problem.iter().map(solution_row).collect());
        text.push('\n');
        if let Some(scores) = score_table(problem, same_problem) {
            text += &scores;
            text.push('\n');
        }
    }
    text
}

fn solution_row(judgement: &Judgement) -> Vec<String> {
    let mut total_time: Option<Duration> = None;
    let mut max_time = None;
    let mut max_memory = None;
    for (_, outcome) in judgement.outcomes() {
        if let Some(time) = outcome.time {
            total_time = Some(total_time.unwrap_or_default() + time);
        }
        max_time = max_time.max(outcome.time);
        max_memory = max_memory.max(outcome.memory_bytes);
    }
    let mut verdicts = verdict_summary(judgement);
    if let Some(warning) = near_limit_warning(judgement) {
        verdicts += &format!("; {}", paint(YELLOW, warning));
    }
    let passed = count_verdict(judgement, Verdict::Accepted);
    vec![
        terminal_safe(&judgement.entry.solution.id),
        format!("{passed}/{}", judgement.entry.case_indices.len()),
        table::or_dash(total_time.map(units::duration)),
        table::or_dash(max_time.map(units::duration)),
        table::or_dash(max_memory.map(units::bytes)),
        verdicts,
    ]
}

fn count_verdict(judgement: &Judgement, verdict: Verdict) -> usize {
    judgement
        .outcomes()
        .filter(|(_, outcome)| outcome.verdict() == verdict)
        .count()
}

/// Returns a warning about the slowest of the cases that passed but took over half the time limit.
/// Returns `None` if there is no such case.
fn near_limit_warning(judgement: &Judgement) -> Option<String> {
    let near_limit: Vec<_> = judgement
        .outcomes()
        .filter(|(_, outcome)| judgement.is_near_limit(outcome))
        .collect();
    let (slowest, _) = near_limit.iter().max_by_key(|(_, outcome)| outcome.time)?;
    let mut cases = slowest.id.clone();
    if near_limit.len() > 1 {
        cases += &format!(" and {} more", near_limit.len() - 1);
    }
    Some(format!("{cases} took over half the time limit"))
}

/// Sums up a solution's verdicts in a few words, such as `AC` or `2 WA, 1 TLE`.
pub fn verdict_summary(judgement: &Judgement) -> String {
    if let Some(summary) = expectation_summary(judgement) {
        return summary;
    }
    if let Some(reason) = judgement.skip_reason() {
        return paint(YELLOW, format!("{}: {reason}", Verdict::Skipped));
    }
    let mut case_counts = BTreeMap::new();
    for (_, outcome) in judgement.outcomes() {
        *case_counts.entry(outcome.verdict()).or_insert(0) += 1;
    }

    let mut parts = Vec::new();
    if judgement.compile_error().is_some() {
        parts.push(paint(RED, Verdict::CompileError));
    }
    for (verdict, cases) in case_counts {
        if verdict.is_failure() {
            parts.push(paint(RED, format!("{cases} {verdict}")));
        }
    }
    if let Some(summary) = skip_summary(judgement) {
        parts.push(paint(YELLOW, summary));
    }
    if judgement.errors().next().is_some() {
        parts.push(paint(RED, "error"));
    }

    if !parts.is_empty() {
        parts.join(", ")
    } else if judgement.entry.case_indices.is_empty() {
        paint(YELLOW, "no case to run")
    } else {
        paint(GREEN, Verdict::Accepted)
    }
}

/// Says how many cases were skipped, and why the first of them was. Returns `None` if none was.
fn skip_summary(judgement: &Judgement) -> Option<String> {
    let (first_case, reason) = judgement.skipped_cases().next()?;
    let cases = judgement.skipped_cases().count();
    if judgement.entry.solution.is_reference {
        let verdict = Verdict::Skipped;
        Some(format!("{cases} {verdict}: on {}, {reason}", first_case.id))
    } else {
        // This reason starts with the word "skipped".
        Some(format!("{cases} {reason}"))
    }
}

/// Says whether a solution that is marked `expect`, and so is wrong on purpose, failed as it
/// should. Returns `None` for any other solution. It also returns `None` if the solution failed in
/// another way or was not fully judged, because a count of its verdicts is then more useful.
fn expectation_summary(judgement: &Judgement) -> Option<String> {
    let (expected, result) = judgement.expectation()?;
    match result {
        ExpectationResult::Met => Some(paint(GREEN, format!("{expected}, as it expects"))),
        ExpectationResult::NotCaught => Some(paint(RED, format!("expects {expected}, but passes"))),
        ExpectationResult::WrongScore(score) => Some(paint(
            RED,
            format!("expects {expected}, but scores {score}"),
        )),
        ExpectationResult::WrongFailure(_) | ExpectationResult::Undecided => None,
    }
}

/// Renders the points that each solution got for each group of cases. Returns `None` if the
/// problem gives no points, or if no solution's score is known.
fn score_table(problem: &Problem, judgements: &[Judgement]) -> Option<String> {
    let max_score = problem.max_points()?;
    let rows: Vec<_> = judgements
        .iter()
        .filter_map(|judgement| score_row(judgement, max_score))
        .collect();
    if rows.is_empty() {
        return None;
    }
    let mut columns = vec![Column::left("solution")];
    for group in &problem.groups {
        columns.push(Column::right(&group.name));
    }
    columns.push(Column::right("score"));
    Some(table::render(&columns, rows))
}

/// Returns `None` if the score is not known, because some cases were not judged.
fn score_row(judgement: &Judgement, max_score: Points) -> Option<Vec<String>> {
    let groups = &judgement.suite.problem.groups;
    let mut row = vec![terminal_safe(&judgement.entry.solution.id)];
    for (group, verdict) in groups.iter().zip(judgement.group_verdicts()?) {
        if verdict == Verdict::Accepted {
            row.push(paint(GREEN, group.points));
        } else {
            row.push(paint(RED, verdict));
        }
    }
    row.push(format!("{}/{max_score}", judgement.score()?));
    Some(row)
}

/// Renders the last line of a run: how many trials passed, failed and were skipped. A trial is one
/// solution on one case.
pub fn totals_line(judgements: &[Judgement], error_count: usize) -> String {
    let mut totals = TrialCounts::default();
    for judgement in judgements {
        totals.add(judgement);
    }
    let mut line = format!("{} passed, {} failed", totals.passed, totals.failed);
    if totals.skipped > 0 {
        line += &format!(", {} skipped", totals.skipped);
    }
    if error_count > 0 {
        line += &format!(", {}", count(error_count, "error"));
    }
    let style = if totals.failed > 0 || error_count > 0 {
        BOLD_RED
    } else if totals.passed > 0 {
        GREEN
    } else {
        YELLOW
    };
    paint(style, line) + "\n"
}

#[derive(Default)]
struct TrialCounts {
    passed: usize,
    failed: usize,
    skipped: usize,
}

impl TrialCounts {
    /// Counts the trials of one solution. Each case is a trial, but a solution that is marked
    /// `expect` or that does not compile counts only once.
    fn add(&mut self, judgement: &Judgement) {
        let is_skipped = judgement.skip_reason().is_some();
        if let Some((_, result)) = judgement.expectation() {
            match result {
                ExpectationResult::Met => self.passed += 1,
                ExpectationResult::Undecided if is_skipped => self.skipped += 1,
                // An error stopped the judging, and errors are counted separately.
                ExpectationResult::Undecided => {}
                _ => self.failed += 1,
            }
        } else if judgement.compile_error().is_some() {
            self.failed += 1;
        } else if is_skipped {
            self.skipped += judgement.entry.case_indices.len();
        } else {
            self.passed += count_verdict(judgement, Verdict::Accepted);
            self.failed += judgement.failures().count();
            self.skipped += count_verdict(judgement, Verdict::Skipped);
        }
    }
}
