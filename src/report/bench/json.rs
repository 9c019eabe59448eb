use serde_json::{Value, json};

use super::{warning, why_untimed};
use crate::bench::{Baseline, Contest, Timed, Untimed};
use crate::model::Verdict;
use crate::report::failure::Rerun;
use crate::report::style::plain;

pub fn problem(contest: &Contest, baseline: Option<&Baseline>, per_case: bool, rerun: &Rerun) -> Value {
    let changes = baseline.map(|baseline| contest.changes_since(baseline)).unwrap_or_default();
    let timed = |timed: &Timed| {
        let ratio = timed.standing.ratio;
        let mut row = json!({
            "solution": timed.solution.id,
            "verdict": Verdict::Accepted.code(),
            "timeNs": whole(timed.standing.nanoseconds),
            "firstCallNs": whole(timed.first_call_nanoseconds),
            "memoryBytes": timed.memory_bytes,
            "ratio": ratio.estimate,
            "ratioLow": ratio.low,
            "ratioHigh": ratio.high,
            "rank": timed.standing.rank,
        });
        if let Some((_, change)) = changes.iter().find(|(now, _)| now.solution.id == timed.solution.id) {
            row["baseline"] =
                json!({"ratio": change.estimate, "ratioLow": change.low, "ratioHigh": change.high});
        }
        if per_case {
            let cases = contest.cases.iter().zip(&timed.by_case);
            row["cases"] = cases
                .map(|(case, on)| json!({"case": case.id, "timeNs": whole(on.nanoseconds), "rank": on.rank}))
                .collect();
        }
        row
    };
    let untimed = |untimed: &Untimed| {
        let judgement = contest.judgement_of(untimed);
        json!({
            "solution": judgement.entry.solution.id,
            "verdict": contest.verdict_of(untimed).map(Verdict::code),
            "message": judgement.reason_skipped().map_or_else(|| plain(&why_untimed(contest, untimed, rerun)), str::to_owned),
            "timeNs": null, "firstCallNs": null, "memoryBytes": null,
            "ratio": null, "ratioLow": null, "ratioHigh": null, "rank": null,
        })
    };
    json!({
        "problem": contest.suite.problem.name,
        "timedCases": contest.cases.len(),
        "rounds": contest.timed.first().map_or(0, Timed::rounds),
        "solutions": contest.timed.iter().map(timed).chain(contest.untimed.iter().map(untimed)).collect::<Value>(),
        "warnings": contest.warnings.iter().map(warning).collect::<Value>(),
    })
}

fn whole(nanoseconds: f64) -> u64 {
    (nanoseconds.round() as u64).max(1)
}
