use serde_json::{Value, json};

use super::{warning, why_untimed};
use crate::bench::{Benchmark, Timed, Untimed};
use crate::model::Verdict;
use crate::report::failure::Rerun;
use crate::report::style::plain;

pub fn problem(benchmark: &Benchmark, per_case: bool, rerun: &Rerun) -> Value {
    let timed = |timed: &Timed| {
        let ratio = timed.standing.ratio;
        let mut row = json!({
            "solution": timed.solution.id,
            "verdict": Verdict::Accepted.code(),
            "timeNs": whole(timed.standing.nanoseconds),
            "firstCallNs": whole(timed.first_call_nanoseconds()),
            "memoryBytes": timed.memory_bytes,
            "ratio": ratio.estimate,
            "ratioLow": ratio.low,
            "ratioHigh": ratio.high,
            "rank": timed.standing.rank,
            "growth": null,
        });
        if let Some(change) = benchmark.change_in(timed) {
            row["baseline"] =
                json!({"ratio": change.estimate, "ratioLow": change.low, "ratioHigh": change.high});
        }
        if per_case {
            let cases = benchmark.cases.iter().zip(&timed.by_case);
            row["cases"] = cases
                .map(|(timed, on)| json!({"case": timed.case.id, "timeNs": whole(on.nanoseconds), "rank": on.rank}))
                .collect();
        }
        row
    };
    let untimed = |each| untimed(each, rerun);
    json!({
        "problem": benchmark.suite.problem.name,
        "timedCases": benchmark.cases.len(),
        "rounds": benchmark.rounds(),
        "solutions": benchmark.timed.iter().map(timed).chain(benchmark.untimed.iter().map(untimed)).collect::<Value>(),
        "warnings": benchmark.warnings.iter().map(warning).collect::<Value>(),
    })
}

pub fn unranked(solution: &str, verdict: Option<Verdict>) -> Value {
    json!({
        "solution": solution,
        "verdict": verdict.map(Verdict::code),
        "timeNs": null, "firstCallNs": null, "memoryBytes": null,
        "ratio": null, "ratioLow": null, "ratioHigh": null, "rank": null, "growth": null,
    })
}

pub fn untimed(untimed: &Untimed, rerun: &Rerun) -> Value {
    let reason_skipped = untimed.judgement.reason_skipped().map(str::to_owned);
    let mut row = unranked(&untimed.judgement.entry.solution.id, untimed.verdict());
    row["message"] = json!(reason_skipped.unwrap_or_else(|| plain(&why_untimed(untimed, rerun))));
    row
}

pub fn whole(nanoseconds: f64) -> u64 {
    (nanoseconds.round() as u64).max(1)
}
