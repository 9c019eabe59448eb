//! Test results as JUnit XML, the format that CI services read.
//!
//! Each solution is a `<testsuite>`, and each of its trials is a `<testcase>`. A trial is one
//! solution on one case. One more suite holds the errors in the workspace's files.
//!
//! The XML is written with maud, which the HTML pages need anyway. The quick-junit crate would add
//! a dozen crates, and make a first build slower.

use maud::{Markup, PreEscaped, html};

use super::invocation::Invocation;
use super::markup;
use super::style::strip_styles;
use super::trials::{self, TrialResult, TrialStatus};
use crate::error::Error;
use crate::judge::Judgement;

struct TestSuite {
    name: String,
    trials: Vec<TrialResult>,
}

/// The attributes of an element that holds test cases.
#[derive(Default)]
struct Totals {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
    seconds: f64,
}

impl Totals {
    fn add(&mut self, trials: &[TrialResult]) {
        for trial in trials {
            self.tests += 1;
            self.seconds += trial.time.as_secs_f64();
            match trial.status {
                TrialStatus::Passed => {}
                TrialStatus::Failed { .. } => self.failures += 1,
                TrialStatus::Error { .. } => self.errors += 1,
                TrialStatus::Skipped { .. } => self.skipped += 1,
            }
        }
    }
}

/// Renders the whole file. `errors` are those that were found before judging began. Later errors
/// are already in the judgements.
pub fn render(judgements: &[Judgement], errors: &[Error], invocation: &Invocation) -> String {
    let mut suites = Vec::new();
    for judgement in judgements {
        suites.push(TestSuite {
            name: judgement.name(),
            trials: trials::from_judgement(judgement, invocation),
        });
    }
    if !errors.is_empty() {
        suites.push(TestSuite {
            name: "errors".to_owned(),
            trials: trials::from_errors(errors, error_trial_name),
        });
    }
    let mut totals = Totals::default();
    for suite in &suites {
        totals.add(&suite.trials);
    }
    markup::to_file_text(html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="verdikt" tests=(totals.tests) failures=(totals.failures)
            errors=(totals.errors) skipped=(totals.skipped) time=(format_seconds(totals.seconds)) {
            @for suite in &suites {
                "\n" (suite_element(suite))
            }
        }
    })
}

fn error_trial_name(error: &Error) -> String {
    error.location().unwrap_or_else(|| "error".to_owned())
}

fn suite_element(suite: &TestSuite) -> Markup {
    let mut totals = Totals::default();
    totals.add(&suite.trials);
    html! {
        testsuite name=(suite.name) tests=(totals.tests) failures=(totals.failures)
            errors=(totals.errors) skipped=(totals.skipped) time=(format_seconds(totals.seconds)) {
            @for trial in &suite.trials {
                @let time = format_seconds(trial.time.as_secs_f64());
                "\n"
                testcase classname=(suite.name) name=(trial.name) time=(time) {
                    (status_element(&trial.status))
                }
            }
        }
    }
}

fn status_element(status: &TrialStatus) -> Markup {
    match status {
        TrialStatus::Passed => html! {},
        TrialStatus::Failed { code, report } => html! {
            failure type=(code) message=(first_line(report)) { (strip_styles(report)) }
        },
        TrialStatus::Error { report } => html! {
            error type="error" message=(first_line(report)) { (strip_styles(report)) }
        },
        TrialStatus::Skipped { reason } => html! { skipped message=(reason) {} },
    }
}

fn first_line(report: &str) -> String {
    strip_styles(report.lines().next().unwrap_or_default())
}

fn format_seconds(seconds: f64) -> String {
    format!("{seconds:.6}")
}
