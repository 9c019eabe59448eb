//! One page with no script and nothing to fetch.

use super::plot::{self, LogAxis};
use super::{conclusions, interval, method, times, warning};
use crate::bench::{Baseline, Contest};
use crate::error::Error;
use crate::model::Verdict;
use crate::report::markup::escape;
use crate::report::units;

pub fn page(contests: &[Contest], baseline: Option<&Baseline>, errors: &[Error]) -> String {
    let errors: String =
        errors.iter().map(|error| paragraph("warning", &format!("Error: {error}"))).collect();
    let sections: String = contests.iter().map(|contest| section(contest, baseline)).collect();
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>verdikt bench</title>\n<style>\n{}</style>\n{errors}{sections}</html>\n",
        include_str!("page.css"),
    )
}

fn paragraph(class: &str, text: &str) -> String {
    format!("<p class=\"{class}\">{}</p>\n", escape(text))
}

fn section(contest: &Contest, baseline: Option<&Baseline>) -> String {
    let problem = &contest.suite.problem;
    let title = escape(problem.title.as_deref().unwrap_or_default());
    let mut html = format!("<h2>{} <small>{title}</small></h2>\n", escape(&problem.name));
    html.extend((!contest.timed.is_empty()).then(|| paragraph("faint", &method(contest))));
    html += &ranking(contest);
    html.extend(conclusions(contest, baseline).iter().map(|sentence| paragraph("", sentence)));
    html.extend(
        contest.warnings.iter().map(|each| paragraph("warning", &format!("Warning: {}", warning(each)))),
    );
    if !contest.timed.is_empty() {
        html += &format!("<h3>Time for each case</h3>\n{}\n", plot::scatter(contest));
        html += &format!("<details><summary>The same as a table</summary>\n{}</details>\n", by_case(contest));
    }
    html
}

fn table(headings: &str, rows: &str) -> String {
    format!("<div class=\"scrolls\"><table>\n<tr>{headings}</tr>\n{rows}</table></div>\n")
}

fn ranking(contest: &Contest) -> String {
    let axis = LogAxis::for_ratios(contest);
    let mut rows = String::new();
    for (series, timed) in contest.timed.iter().enumerate() {
        let ratio = timed.standing.ratio;
        let cells = [
            units::nanoseconds(timed.standing.nanoseconds),
            units::nanoseconds(timed.first_call_nanoseconds),
            timed.memory_bytes.map(units::bytes).unwrap_or_default(),
            times(ratio.estimate),
            if series == 0 { String::new() } else { interval(ratio) },
            plot::ratio_bar(series, ratio, &axis),
        ];
        let (rank, name) = (timed.standing.rank, escape(&timed.solution.id));
        rows += &format!(
            "<tr><td>{rank}</td><td class=\"name\">{} {name}</td><td>{}</td></tr>\n",
            plot::key(series),
            cells.join("</td><td>")
        );
    }
    for untimed in &contest.untimed {
        let name = escape(&contest.judgement_of(untimed).entry.solution.id);
        let verdict = contest.verdict_of(untimed).map_or("error", Verdict::code);
        rows += &format!(
            "<tr><td></td><td class=\"name\">{name}</td><td class=\"name warning\" colspan=\"6\">{verdict}, so not ranked</td></tr>\n"
        );
    }
    let headings = "<th>rank</th><th class=\"name\">solution</th><th>time</th><th>first call</th><th>memory</th>\
                    <th>ratio</th><th>95% interval</th><th class=\"name\">ratio, log scale</th>";
    table(headings, &rows)
}

fn by_case(contest: &Contest) -> String {
    let names: String =
        contest.timed.iter().map(|timed| format!("<th>{}</th>", escape(&timed.solution.id))).collect();
    let mut rows = String::new();
    for (index, case) in contest.cases.iter().enumerate() {
        rows += &format!("<tr><td class=\"name\">{}</td><td>{}</td>", escape(&case.id), case.input_size());
        for standing in contest.timed.iter().map(|timed| timed.by_case[index]) {
            let class = if standing.rank == 1 { " class=\"best\"" } else { "" };
            rows += &format!("<td{class}>{}</td>", units::nanoseconds(standing.nanoseconds));
        }
        rows += "</tr>\n";
    }
    table(&format!("<th class=\"name\">case</th><th>size</th>{names}"), &rows)
}
