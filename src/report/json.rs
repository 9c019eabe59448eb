//! The documents of `--format json`. Scripts depend on every name here.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::failure::{self, Rerun};
use super::style::plain;
use crate::error::{Diagnostics, Error};
use crate::judge::{Expectation, Judgement};
use crate::model::{Outcome, Verdict};
use crate::workspace::Case;

#[derive(Serialize)]
struct Document<T> {
    version: u32,
    #[serde(flatten)]
    body: T,
    warnings: Vec<Json>,
    errors: Vec<Json>,
}

/// `body`'s keys, and those that every document has.
pub fn document(body: impl Serialize, diagnostics: &Diagnostics) -> String {
    let row = |error: &Error| {
        let path = error.path.as_ref().map(|path| path.to_string_lossy());
        json!({"path": path, "line": error.line, "message": error.message})
    };
    let warnings = diagnostics.warnings.iter().map(row).collect();
    let errors = diagnostics.errors.iter().map(row).collect();
    let document = Document {
        version: 1,
        body,
        warnings,
        errors,
    };
    serde_json::to_string(&document).expect("our documents have string keys") + "\n"
}

#[derive(Default, Serialize)]
pub struct TestBody<'a> {
    results: Vec<ResultRow<'a>>,
    expectations: Vec<Json>,
    scores: Vec<Json>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ResultRow<'a> {
    problem: &'a str,
    solution: &'a str,
    case: Option<&'a str>,
    verdict: &'static str,
    time_ns: Option<u64>,
    near_limit: bool,
    memory_bytes: Option<u64>,
    message: Option<String>,
}

pub fn test<'a>(judgements: &'a [Judgement], rerun: &Rerun) -> TestBody<'a> {
    let mut body = TestBody::default();
    for judgement in judgements {
        let (problem, solution) = (
            &*judgement.suite.problem.name,
            &*judgement.entry.solution.id,
        );
        let mut add =
            |case: Option<&'a Case>, verdict: Verdict, outcome: Option<&Outcome>, message| {
                body.results.push(ResultRow {
                    problem,
                    solution,
                    case: case.map(|case| &*case.id),
                    verdict: verdict.code(),
                    time_ns: outcome
                        .and_then(|outcome| outcome.time)
                        .map(|time| time.as_nanos() as u64),
                    near_limit: outcome.is_some_and(|outcome| judgement.is_near_limit(outcome)),
                    memory_bytes: outcome.and_then(|outcome| outcome.memory_bytes),
                    message,
                })
            };
        if let Some(report) = failure::of_compiler(judgement, rerun) {
            add(None, Verdict::CompileError, None, Some(plain(&report)));
        }
        if let Some(reason) = judgement.reason_skipped() {
            for case in judgement.cases() {
                add(Some(case), Verdict::Skipped, None, Some(reason.to_owned()));
            }
        }
        for (case, outcome) in judgement.outcomes() {
            let message = match outcome.verdict().is_failure() {
                true => Some(plain(&failure::of_case(judgement, case, outcome, rerun))),
                false => outcome.reason_skipped().map(str::to_owned),
            };
            add(Some(case), outcome.verdict(), Some(outcome), message);
        }
        if let Some(most) = judgement.suite.problem.most_points() {
            body.scores.push(
                json!({"problem": problem, "solution": solution, "score": judgement.score(), "most": most}),
            );
        }
        if let Some((wanted, expectation)) = judgement.expectation() {
            let met =
                (!matches!(expectation, Expectation::Undecided)).then(|| !judgement.has_failed());
            let message = failure::of_expectation(judgement, rerun).map(|block| plain(&block));
            body.expectations.push(
                json!({"problem": problem, "solution": solution, "expect": wanted.to_string(), "met": met, "message": message}),
            );
        }
    }
    body
}
