//! The report of `verdikt bench` as JSON. Users' scripts read these keys, so they must not change.

use serde_json::{Value as Json, json};

use super::describe_warning;
use crate::bench::{Benchmark, TimedSolution};
use crate::model::Verdict;
use crate::report::invocation::Invocation;
use crate::report::units::whole_nanoseconds;
use crate::report::untimed;

/// Returns the results of one problem. If `per_case` is true, they include the times on each case.
pub fn problem(benchmark: &Benchmark, per_case: bool, invocation: &Invocation) -> Json {
    let mut solutions = Vec::new();
    for timed in &benchmark.timed {
        let mut solution = timed_solution(timed, benchmark);
        if per_case {
            solution["cases"] = case_times(timed, benchmark);
        }
        solutions.push(solution);
    }
    for solution in &benchmark.untimed {
        solutions.push(untimed::to_json(solution, invocation));
    }
    let warnings: Vec<String> = benchmark.warnings.iter().map(describe_warning).collect();
    json!({
        "problem": benchmark.suite.problem.name,
        "timedCases": benchmark.cases.len(),
        "rounds": benchmark.round_count(),
        "solutions": solutions,
        "warnings": warnings,
    })
}

fn timed_solution(timed: &TimedSolution, benchmark: &Benchmark) -> Json {
    let ratio = timed.overall.ratio;
    let mut solution = json!({
        "solution": timed.solution.id,
        "verdict": Verdict::Accepted.code(),
        "timeNs": whole_nanoseconds(timed.overall.nanoseconds),
        "firstCallNs": whole_nanoseconds(timed.first_call_nanoseconds()),
        "memoryBytes": timed.memory_bytes,
        "ratio": ratio.estimate,
        "ratioLow": ratio.low,
        "ratioHigh": ratio.high,
        "rank": timed.overall.rank,
        "growth": null,
    });
    if let Some(change) = benchmark.ratio_to_baseline(timed) {
        solution["baseline"] = json!({
            "ratio": change.estimate,
            "ratioLow": change.low,
            "ratioHigh": change.high,
        });
    }
    solution
}

fn case_times(timed: &TimedSolution, benchmark: &Benchmark) -> Json {
    let mut cases = Vec::new();
    for (timed_case, on_case) in benchmark.cases.iter().zip(&timed.by_case) {
        cases.push(json!({
            "case": timed_case.case.id,
            "timeNs": whole_nanoseconds(on_case.nanoseconds),
            "rank": on_case.rank,
        }));
    }
    Json::Array(cases)
}
