//! JUnit XML, as CI services read it: a suite for each solution, and one for errors.

use std::time::Duration;

use super::failure::Rerun;
use super::markup::escape;
use super::style::{self, plain};
use super::trials::{self, Status};
use crate::error::Error;
use crate::judge::Judgement;

/// `errors` are those found before judging; the others belong to trials.
pub fn render(judgements: &[Judgement], errors: &[Error], rerun: &Rerun) -> String {
    let mut suites = Vec::new();
    for judgement in judgements {
        let cases = trials::names(judgement.suite, judgement.entry)
            .into_iter()
            .zip(trials::statuses(judgement, rerun));
        suites.push((judgement.trial_name("").trim_end_matches(':').to_owned(), cases.collect::<Vec<_>>()));
    }
    if !errors.is_empty() {
        let case = |error: &Error| {
            (
                error.place().unwrap_or_else(|| "error".to_owned()),
                (Status::Error(style::error(error)), Duration::ZERO),
            )
        };
        suites.push(("errors".to_owned(), errors.iter().map(case).collect()));
    }
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!(
        "<testsuites name=\"verdikt\" {}>\n",
        counts(suites.iter().flat_map(|(_, cases)| cases).map(|(_, result)| result))
    );
    for (name, cases) in &suites {
        let name = escape(name);
        xml += &format!("  <testsuite name=\"{name}\" {}>\n", counts(cases.iter().map(|(_, result)| result)));
        for (case, (status, time)) in cases {
            let (case, seconds) = (escape(case), time.as_secs_f64());
            xml += &format!(
                "    <testcase classname=\"{name}\" name=\"{case}\" time=\"{seconds:.6}\">{}</testcase>\n",
                detail(status)
            );
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn counts<'a>(results: impl Iterator<Item = &'a (Status, Duration)>) -> String {
    let (mut tests, mut failures, mut errors, mut skipped, mut seconds) = (0, 0, 0, 0, 0.0);
    for (status, time) in results {
        tests += 1;
        seconds += time.as_secs_f64();
        match status {
            Status::Passed => {}
            Status::Failed(..) => failures += 1,
            Status::Error(_) => errors += 1,
            Status::Skipped(_) => skipped += 1,
        }
    }
    format!(
        "tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\" skipped=\"{skipped}\" time=\"{seconds:.6}\""
    )
}

fn detail(status: &Status) -> String {
    let element = |tag: &str, kind: &str, report: &str| {
        let report = escape(&plain(report));
        format!(
            "<{tag} type=\"{kind}\" message=\"{}\">{report}</{tag}>",
            report.lines().next().unwrap_or_default()
        )
    };
    match status {
        Status::Passed => String::new(),
        Status::Failed(kind, report) => element("failure", kind, report),
        Status::Error(report) => element("error", "error", report),
        Status::Skipped(reason) => format!("<skipped message=\"{}\"/>", escape(reason)),
    }
}
