//! The output of `--format json`: the keys that every command prints, and those of `verdikt test`.
//!
//! Users' scripts read these keys, so none of them may be renamed or removed.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::failure;
use super::invocation::Invocation;
use super::style::strip_styles;
use crate::error::{Diagnostics, Error};
use crate::judge::{ExpectationResult, Judgement};
use crate::model::{Outcome, Verdict};
use crate::workspace::Case;

const SCHEMA_VERSION: u32 = 1;

#[derive(Serialize)]
struct OutputDocument<T> {
    version: u32,
    #[serde(flatten)]
    body: T,
    warnings: Vec<Json>,
    errors: Vec<Json>,
}

/// Renders one line of JSON: an object with the keys of `body`, and also `version`, `warnings` and
/// `errors`.
pub fn document(body: impl Serialize, diagnostics: &Diagnostics) -> String {
    let document = OutputDocument {
        version: SCHEMA_VERSION,
        body,
        warnings: diagnostics.warnings.iter().map(diagnostic).collect(),
        errors: diagnostics.errors.iter().map(diagnostic).collect(),
    };
    serde_json::to_string(&document).expect("every key is a string") + "\n"
}

fn diagnostic(error: &Error) -> Json {
    let path = error.path.as_ref().map(|path| path.to_string_lossy());
    json!({"path": path, "line": error.line, "message": error.message})
}

/// The body of the document that `verdikt test` prints.
#[derive(Default, Serialize)]
pub struct TestBody<'a> {
    results: Vec<ResultRow<'a>>,
    /// A row for each solution that declares, with `expect`, how it is meant to fail.
    expectations: Vec<Json>,
    /// A row for each solution of a problem that gives points.
    scores: Vec<Json>,
}

/// The result of one solution on one case.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ResultRow<'a> {
    problem: &'a str,
    solution: &'a str,
    /// This is `None` for a compile error, which belongs to no case.
    case: Option<&'a str>,
    verdict: &'static str,
    time_ns: Option<u64>,
    near_limit: bool,
    memory_bytes: Option<u64>,
    message: Option<String>,
}

impl<'a> TestBody<'a> {
    pub fn new(judgements: &'a [Judgement], invocation: &Invocation) -> Self {
        let mut body = Self::default();
        for judgement in judgements {
            body.add_results(judgement, invocation);
            body.add_score(judgement);
            body.add_expectation(judgement, invocation);
        }
        body
    }

    fn add_results(&mut self, judgement: &'a Judgement, invocation: &Invocation) {
        if let Some(report) = failure::compile_error_report(judgement, invocation) {
            self.results.push(ResultRow {
                message: Some(strip_styles(&report)),
                ..ResultRow::new(judgement, Verdict::CompileError)
            });
        }
        if let Some(reason) = judgement.skip_reason() {
            for case in judgement.cases() {
                self.results.push(ResultRow {
                    case: Some(&case.id),
                    message: Some(reason.to_owned()),
                    ..ResultRow::new(judgement, Verdict::Skipped)
                });
            }
        }
        for (case, outcome) in judgement.outcomes() {
            let row = ResultRow::from_outcome(judgement, case, outcome, invocation);
            self.results.push(row);
        }
    }

    fn add_score(&mut self, judgement: &Judgement) {
        let Some(max_score) = judgement.suite.problem.max_points() else {
            return;
        };
        self.scores.push(json!({
            "problem": judgement.suite.problem.name,
            "solution": judgement.entry.solution.id,
            "score": judgement.score(),
            "most": max_score,
        }));
    }

    fn add_expectation(&mut self, judgement: &Judgement, invocation: &Invocation) {
        let Some((expected, result)) = judgement.expectation() else {
            return;
        };
        let is_met = match result {
            ExpectationResult::Undecided => None,
            _ => Some(!judgement.has_failed()),
        };
        let report = failure::expectation_report(judgement, invocation);
        self.expectations.push(json!({
            "problem": judgement.suite.problem.name,
            "solution": judgement.entry.solution.id,
            "expect": expected.to_string(),
            "met": is_met,
            "message": report.as_deref().map(strip_styles),
        }));
    }
}

impl<'a> ResultRow<'a> {
    /// Returns a row with no case, no measurements and no message.
    fn new(judgement: &'a Judgement, verdict: Verdict) -> Self {
        Self {
            problem: &judgement.suite.problem.name,
            solution: &judgement.entry.solution.id,
            case: None,
            verdict: verdict.code(),
            time_ns: None,
            near_limit: false,
            memory_bytes: None,
            message: None,
        }
    }

    fn from_outcome(
        judgement: &'a Judgement,
        case: &'a Case,
        outcome: &Outcome,
        invocation: &Invocation,
    ) -> Self {
        let message = if outcome.verdict().is_failure() {
            let report = failure::case_report(judgement, case, outcome, invocation);
            Some(strip_styles(&report))
        } else {
            outcome.reason_skipped().map(str::to_owned)
        };
        Self {
            case: Some(&case.id),
            time_ns: outcome.time.map(|time| time.as_nanos() as u64),
            near_limit: judgement.is_near_limit(outcome),
            memory_bytes: outcome.memory_bytes,
            message,
            ..Self::new(judgement, outcome.verdict())
        }
    }
}
