use serde_json::{Value, json};

use super::warnings;
use crate::growth::{Crossing, Curve, Found, Growth};
use crate::report::bench::json::{unranked, untimed, whole};
use crate::report::failure::Rerun;
use crate::report::stress;

pub fn problem(growth: &Growth, rerun: &Rerun) -> Value {
    let solutions = growth.solutions();
    let measured = |curve: &Curve| {
        let mut row = unranked(&curve.solution.id, Some(curve.verdict()));
        row["growth"] = of_curve(curve, growth);
        row
    };
    let crossing = |Crossing { winner, loser, n }: &Crossing| json!({"faster": solutions[*winner].id, "slower": solutions[*loser].id, "n": n});
    let found = |Found { attempt, place }: &Found| {
        let mut found = stress::attempt_json(
            attempt,
            &solutions,
            growth.suite,
            [(place.size.clone(), place.n)].into(),
        );
        found["shape"] = json!(place.shape.to_string());
        found
    };
    let rows = growth
        .curves
        .iter()
        .map(measured)
        .chain(growth.untimed.iter().map(|each| untimed(each, rerun)));
    json!({
        "problem": growth.suite.problem.name,
        "timedCases": 0,
        "rounds": 0,
        "size": growth.ladder.size(),
        "solutions": rows.collect::<Value>(),
        "crossovers": growth.crossings.iter().map(crossing).collect::<Value>(),
        "counterexamples": growth.found.iter().map(found).collect::<Value>(),
        "warnings": warnings(growth),
    })
}

fn of_curve(curve: &Curve, growth: &Growth) -> Value {
    let points = curve.record.points.iter().map(|point| {
        json!({"n": point.n, "timeNs": whole(point.nanoseconds), "memoryBytes": point.bytes, "shape": point.shape.to_string()})
    });
    json!({
        "class": curve.time.order.map(|order| order.to_string()),
        "exponent": curve.time.exponent.map(|exponent| (exponent * 100.0).round() / 100.0),
        "logFactor": curve.time.has_log_factor,
        "memoryClass": curve.memory.order.map(|order| order.to_string()),
        "points": points.collect::<Value>(),
        "worstShape": curve.worst_shape().map(|shape| shape.to_string()),
        "maxN": growth.ladder.largest,
        "timeAtMaxNs": curve.at_largest.map(|at| whole(at.nanoseconds)),
        "projected": curve.at_largest.map(|at| at.is_projected),
        "withinLimit": curve.is_within_limit,
        "claim": curve.solution.claim.as_ref().map(|claim| &claim.text),
        "claimHolds": curve.claim_holds,
    })
}
