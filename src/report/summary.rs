//! The table that ends a run.

use std::collections::BTreeMap;

use itertools::chain;

use super::style::{ALARM, BAD, CAUTION, FAINT, GOOD, STRONG, paint, safe};
use super::table::table;
use super::units;
use crate::judge::{Expectation, Judgement};
use crate::model::{Group, Verdict};
use crate::problem::Problem;
use crate::words::count;

pub fn problem_heading(problem: &Problem) -> String {
    let title = problem
        .title
        .as_ref()
        .map(|title| format!("  {}", paint(FAINT, title.replace('\n', " "))));
    format!(
        "{}{}\n",
        paint(STRONG, &problem.name),
        title.unwrap_or_default()
    )
}

/// One table for each problem.
pub fn tables(judgements: &[Judgement]) -> String {
    let for_problem = |judgements: &[Judgement]| {
        let headings = ["solution", "passed", "total", "slowest", "memory", ""];
        let table = table(&headings, "<>>>><", judgements.iter().map(row).collect());
        let scores = scores(judgements).unwrap_or_default();
        format!(
            "{}{table}\n{scores}",
            problem_heading(&judgements[0].suite.problem)
        )
    };
    judgements
        .chunk_by(|a, b| std::ptr::eq(a.suite, b.suite))
        .map(for_problem)
        .collect()
}

/// A problem's solutions by its groups. Nothing if no score is known.
fn scores(judgements: &[Judgement]) -> Option<String> {
    let problem = &judgements[0].suite.problem;
    let most = problem.most_points()?;
    let row = |judgement: &Judgement| {
        let cell = |(group, verdict): (&Group, Verdict)| match verdict {
            Verdict::Accepted => paint(GOOD, group.points),
            _ => paint(BAD, verdict),
        };
        let mut row = vec![safe(&judgement.entry.solution.id)];
        row.extend(
            problem
                .groups
                .iter()
                .zip(judgement.group_verdicts()?)
                .map(cell),
        );
        row.push(format!("{}/{most}", judgement.score()?));
        Some(row)
    };
    let rows = Vec::from_iter(judgements.iter().filter_map(row));
    let headings = Vec::from_iter(chain!(
        ["solution"],
        problem.groups.iter().map(|it| &*it.name),
        ["score"]
    ));
    (!rows.is_empty()).then(|| {
        table(
            &headings,
            &format!("<{}", ">".repeat(headings.len() - 1)),
            rows,
        ) + "\n"
    })
}

fn row(judgement: &Judgement) -> Vec<String> {
    let outcomes = || judgement.outcomes().map(|(_, outcome)| outcome);
    let times = || outcomes().filter_map(|outcome| outcome.time);
    let passed = outcomes()
        .filter(|outcome| outcome.verdict() == Verdict::Accepted)
        .count();
    let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".to_owned());
    vec![
        safe(&judgement.entry.solution.id),
        format!("{passed}/{}", judgement.entry.cases.len()),
        or_dash(times().reduce(|a, b| a + b).map(units::duration)),
        or_dash(times().max().map(units::duration)),
        or_dash(
            outcomes()
                .filter_map(|outcome| outcome.memory_bytes)
                .max()
                .map(units::bytes),
        ),
        standing(judgement) + &near_limit(judgement).unwrap_or_default(),
    ]
}

/// Names the slowest of the cases that passed with little time to spare.
fn near_limit(judgement: &Judgement) -> Option<String> {
    let near = || {
        judgement
            .outcomes()
            .filter(|(_, outcome)| judgement.is_near_limit(outcome))
    };
    let (slowest, _) = near().max_by_key(|(_, outcome)| outcome.time)?;
    let others = match near().count() - 1 {
        0 => String::new(),
        others => format!(" and {others} more"),
    };
    let remark = format!("{}{others} passed in over half the time limit", slowest.id);
    Some(format!("; {}", paint(CAUTION, remark)))
}

/// A solution's verdicts in a few words.
pub fn standing(judgement: &Judgement) -> String {
    match judgement.expectation() {
        Some((wanted, Expectation::Met)) => {
            return paint(GOOD, format_args!("{wanted}, as it expects"));
        }
        Some((wanted, Expectation::NotCaught)) => {
            return paint(BAD, format_args!("expects {wanted}, but is not caught"));
        }
        Some((wanted, Expectation::Scored(score))) => {
            return paint(BAD, format_args!("expects {wanted}, but scores {score}"));
        }
        _ => {}
    }
    if let Some(reason) = judgement.reason_skipped() {
        return paint(CAUTION, format_args!("{}: {reason}", Verdict::Skipped));
    }
    let mut tally = BTreeMap::new();
    for (_, outcome) in judgement.outcomes() {
        *tally
            .entry((outcome.verdict(), outcome.reason_skipped()))
            .or_insert(0) += 1;
    }
    let mut parts = Vec::from_iter(
        judgement
            .compile_error()
            .map(|_| paint(BAD, Verdict::CompileError)),
    );
    for ((verdict, reason_skipped), cases) in tally {
        match reason_skipped {
            Some(reason) => parts.push(paint(CAUTION, format_args!("{cases} {reason}"))),
            None if verdict.is_failure() => {
                parts.push(paint(BAD, format_args!("{cases} {verdict}")))
            }
            None => {}
        }
    }
    parts.extend(judgement.errors().next().map(|_| paint(BAD, "error")));
    match parts.is_empty() {
        true if judgement.entry.cases.is_empty() => paint(CAUTION, "no case to run"),
        true => paint(GOOD, Verdict::Accepted),
        false => parts.join(", "),
    }
}

/// The last line: how many trials passed, failed and were skipped.
pub fn totals(judgements: &[Judgement], errors: usize) -> String {
    let (mut passed, mut failed, mut skipped) = (0, 0, 0);
    for judgement in judgements {
        let with = |wanted| {
            judgement
                .outcomes()
                .filter(|(_, outcome)| outcome.verdict() == wanted)
                .count()
        };
        match judgement.expectation() {
            Some((_, Expectation::Met)) => passed += 1,
            Some((_, Expectation::Undecided)) => {
                skipped += usize::from(judgement.reason_skipped().is_some())
            }
            Some(_) => failed += 1,
            None if judgement.compile_error().is_some() => failed += 1,
            None if judgement.reason_skipped().is_some() => skipped += judgement.entry.cases.len(),
            None => {
                passed += with(Verdict::Accepted);
                failed += judgement.failures().count();
                skipped += with(Verdict::Skipped);
            }
        }
    }
    let mut line = format!("{passed} passed, {failed} failed");
    line.extend((skipped > 0).then(|| format!(", {skipped} skipped")));
    line.extend((errors > 0).then(|| format!(", {}", count(errors, "error"))));
    let style = match (failed + errors, passed) {
        (0, 0) => CAUTION,
        (0, _) => GOOD,
        _ => ALARM,
    };
    paint(style, line) + "\n"
}
