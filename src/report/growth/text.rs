use super::{FIGURES, conclusions, figures, method, warnings};
use crate::growth::{Curve, Found, Growth};
use crate::report::bench::reports_of_untimed;
use crate::report::failure::{Rerun, field};
use crate::report::style::{self, ALARM, BAD, CAUTION, FAINT, GOOD, indent, paint, safe};
use crate::report::table::table;
use crate::report::{stress, summary};

pub fn render(growth: &Growth, rerun: &Rerun) -> String {
    let mut text = reports_of_untimed(&growth.untimed, rerun);
    text.extend(growth.found.iter().map(|each| found(each, growth, rerun)));
    text += &summary::problem_heading(&growth.suite.problem);
    let mut rows = Vec::from_iter(growth.curves.iter().map(|curve| row(curve, growth)));
    for untimed in &growth.untimed {
        let mut row = vec!["-".to_owned(); FIGURES.len()];
        row[0] = safe(&untimed.judgement.entry.solution.id);
        row.push(summary::standing(&untimed.judgement));
        rows.push(row);
    }
    text += &table(&[&["solution"], &FIGURES[..]].concat(), "<<<><<><", rows);
    text += &format!("  {}\n\n", paint(FAINT, method(growth)));
    text += &indent(&safe(conclusions(growth).join("\n")), 2);
    text.extend(
        warnings(growth)
            .iter()
            .map(|each| indent(&style::warning(each), 2)),
    );
    text.trim_end().to_owned() + "\n\n"
}

fn row(curve: &Curve, growth: &Growth) -> Vec<String> {
    let [figures @ .., limit] = figures(curve, growth);
    let colour = match curve.is_within_limit {
        Some(true) => GOOD,
        None if !curve.verdict().is_failure() => CAUTION,
        _ => BAD,
    };
    [safe(&curve.solution.id)]
        .into_iter()
        .chain(figures)
        .chain([paint(colour, limit)])
        .collect()
}

fn found(Found { attempt, place }: &Found, growth: &Growth, rerun: &Rerun) -> String {
    let (solutions, suite) = (&growth.solutions(), growth.suite);
    let doubt = stress::doubt(suite).map(|doubt| field("caveat", doubt));
    let search = rerun.verdikt("stress", &[&suite.problem.name]);
    [
        paint(ALARM, attempt.headline(solutions)) + "\n",
        field("size", place),
        stress::body(attempt, solutions, suite),
        stress::details(attempt, solutions),
        doubt.unwrap_or_default(),
        field(
            "hint",
            format!("`{search}` looks for a small input like it"),
        ),
        "\n".to_owned(),
    ]
    .concat()
}
