//! JUnit XML, as CI services read it: a suite for each solution, and one for errors.
//! quick-junit would add a dozen crates to a first build, so the pages' template writes this too.

use maud::{Markup, PreEscaped, html};

use super::failure::Rerun;
use super::markup;
use super::style::plain;
use super::trials::{self, Status, Trial};
use crate::error::Error;
use crate::judge::Judgement;

/// `errors` are those found before judging; the others belong to trials.
pub fn render(judgements: &[Judgement], errors: &[Error], rerun: &Rerun) -> String {
    let suite = |judgement: &Judgement| (judgement.name(), trials::of(judgement, rerun));
    let mut suites: Vec<_> = judgements.iter().map(suite).collect();
    if !errors.is_empty() {
        let name = |error: &Error| error.place().unwrap_or_else(|| "error".to_owned());
        suites.push(("errors".to_owned(), trials::of_errors(errors, name)));
    }
    let all: Vec<_> = suites.iter().flat_map(|(_, trials)| trials).collect();
    let [failures, errors, skipped] = counts(&all);
    markup::finish(html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="verdikt" tests=(all.len()) failures=(failures) errors=(errors) skipped=(skipped)
            time=(seconds(&all)) {
            @for (name, trials) in &suites { "\n" (test_suite(name, &Vec::from_iter(trials))) }
        }
    })
}

fn test_suite(name: &str, trials: &[&Trial]) -> Markup {
    let [failures, errors, skipped] = counts(trials);
    html! {
        testsuite name=(name) tests=(trials.len()) failures=(failures) errors=(errors) skipped=(skipped)
            time=(seconds(trials)) {
            @for trial in trials {
                "\n" testcase classname=(name) name=(trial.name) time=(seconds(&[trial])) { (detail(trial)) }
            }
        }
    }
}

fn counts(trials: &[&Trial]) -> [usize; 3] {
    let count =
        |is_kind: fn(&Status) -> bool| trials.iter().filter(|trial| is_kind(&trial.status)).count();
    [
        count(|status| matches!(status, Status::Failed(..))),
        count(|status| matches!(status, Status::Error(_))),
        count(|status| matches!(status, Status::Skipped(_))),
    ]
}

fn seconds(trials: &[&Trial]) -> String {
    format!(
        "{:.6}",
        trials
            .iter()
            .fold(0.0, |total, trial| total + trial.time.as_secs_f64())
    )
}

fn detail(trial: &Trial) -> Markup {
    let headline = |report: &str| plain(report.lines().next().unwrap_or_default());
    match &trial.status {
        Status::Passed => html! {},
        Status::Failed(kind, report) => {
            html! { failure type=(kind) message=(headline(report)) { (plain(report)) } }
        }
        Status::Error(report) => {
            html! { error type="error" message=(headline(report)) { (plain(report)) } }
        }
        Status::Skipped(reason) => html! { skipped message=(reason) {} },
    }
}
