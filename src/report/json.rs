//! The documents of `--format json`. Scripts depend on every name here.

use std::borrow::Cow;

use serde::Serialize;

use super::failure::{self, Rerun};
use super::style::plain;
use crate::error::Error;
use crate::judge::{Expectation, Judgement};
use crate::model::{Cause, Verdict};

#[derive(Serialize)]
struct Document<'a, T> {
    version: u32,
    #[serde(flatten)]
    body: T,
    errors: Vec<ErrorRow<'a>>,
}

#[derive(Serialize)]
pub struct ErrorRow<'a> {
    path: Option<Cow<'a, str>>,
    line: Option<usize>,
    message: &'a str,
}

impl<'a> From<&'a Error> for ErrorRow<'a> {
    fn from(error: &'a Error) -> Self {
        Self {
            path: error.path.as_ref().map(|path| path.to_string_lossy()),
            line: error.line,
            message: &error.message,
        }
    }
}

/// `body`'s keys, between `version` and `errors`.
pub fn document(body: impl Serialize, errors: &[Error]) -> String {
    let document = Document { version: 1, body, errors: errors.iter().map(ErrorRow::from).collect() };
    serde_json::to_string(&document).expect("our documents have string keys") + "\n"
}

#[derive(Serialize)]
struct TestBody<'a> {
    results: Vec<ResultRow<'a>>,
    expectations: Vec<ExpectationRow<'a>>,
    warnings: Vec<ErrorRow<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ResultRow<'a> {
    problem: &'a str,
    solution: &'a str,
    case: Option<&'a str>,
    verdict: &'static str,
    time_ns: Option<u64>,
    memory_bytes: Option<u64>,
    message: Option<String>,
}

#[derive(Serialize)]
struct ExpectationRow<'a> {
    problem: &'a str,
    solution: &'a str,
    expect: &'static str,
    met: Option<bool>,
    message: Option<String>,
}

pub fn test(judgements: &[Judgement], errors: &[Error], warnings: &[Error], rerun: &Rerun) -> String {
    let mut body = TestBody {
        results: Vec::new(),
        expectations: Vec::new(),
        warnings: warnings.iter().map(ErrorRow::from).collect(),
    };
    for judgement in judgements {
        let (problem, solution) = (&*judgement.suite.problem.name, &*judgement.entry.solution.id);
        let row = |case, verdict: Verdict, message| ResultRow {
            problem,
            solution,
            case,
            verdict: verdict.code(),
            time_ns: None,
            memory_bytes: None,
            message,
        };
        if let Some(output) = judgement.compile_error() {
            body.results.push(row(
                None,
                Verdict::CompileError,
                Some(plain(&failure::of_compiler(judgement, output, rerun))),
            ));
        }
        if let Some(reason) = judgement.reason_skipped() {
            body.results.extend(
                judgement.cases().map(|case| row(Some(&case.id), Verdict::Skipped, Some(reason.to_owned()))),
            );
        }
        body.results.extend(judgement.outcomes().map(|(case, outcome)| {
            let message = outcome.failure.as_ref().map(|failure| match &failure.cause {
                Cause::Skipped(reason) => reason.clone(),
                _ => plain(&failure::of_case(judgement, case, outcome, rerun)),
            });
            let time_ns = outcome.time.map(|time| time.as_nanos() as u64);
            ResultRow {
                time_ns,
                memory_bytes: outcome.memory_bytes,
                ..row(Some(&case.id), outcome.verdict(), message)
            }
        }));
        body.expectations.extend(judgement.expectation().map(|(wanted, expectation)| ExpectationRow {
            problem,
            solution,
            expect: wanted.code(),
            met: (!matches!(expectation, Expectation::Undecided)).then(|| !judgement.has_failed()),
            message: failure::of_expectation(judgement, rerun).map(|block| plain(&block)),
        }));
    }
    document(body, errors)
}
