//! The report of `verdikt bench --growth` as JSON.
//!
//! The document has all the keys of plain `verdikt bench`, with null or 0 where they do not apply.
//! Users' scripts read these keys, so they must not change.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::warnings;
use crate::growth::{Curve, GrowthAnalysis, GrowthCounterexample};
use crate::report::invocation::Invocation;
use crate::report::units::whole_nanoseconds;
use crate::report::{stress, untimed};

/// Returns the results of one problem.
pub fn problem(growth: &GrowthAnalysis, invocation: &Invocation) -> Json {
    let mut solutions = Vec::new();
    for curve in &growth.curves {
        let mut solution = untimed::json_without_times(&curve.solution.id, Some(curve.verdict()));
        solution["growth"] = curve_to_json(curve, growth);
        solutions.push(solution);
    }
    for solution in &growth.untimed {
        solutions.push(untimed::to_json(solution, invocation));
    }

    let mut crossovers = Vec::new();
    for crossover in &growth.crossovers {
        crossovers.push(json!({
            "faster": growth.curves[crossover.winner].solution.id,
            "slower": growth.curves[crossover.loser].solution.id,
            "n": crossover.n,
        }));
    }
    let counterexamples: Vec<Json> = growth
        .counterexamples
        .iter()
        .map(|counterexample| counterexample_to_json(counterexample, growth))
        .collect();
    json!({
        "problem": growth.suite.problem.name,
        "timedCases": 0,
        "rounds": 0,
        "size": growth.inputs.size_name(),
        "solutions": solutions,
        "crossovers": crossovers,
        "counterexamples": counterexamples,
        "warnings": warnings(growth),
    })
}

/// Describes a generated input on which a solution crashed, or on which the solutions disagreed.
fn counterexample_to_json(counterexample: &GrowthCounterexample, growth: &GrowthAnalysis) -> Json {
    let input = &counterexample.label;
    let sizes = BTreeMap::from([(input.size_name.clone(), input.n)]);
    let solutions = growth.solutions();
    let mut object =
        stress::attempt_to_json(&counterexample.attempt, &solutions, growth.suite, &sizes);
    object["shape"] = json!(input.shape.to_string());
    object
}

/// Describes one solution's times at each size, and what was concluded from them.
fn curve_to_json(curve: &Curve, growth: &GrowthAnalysis) -> Json {
    let mut points = Vec::new();
    for point in &curve.measurements.points {
        points.push(json!({
            "n": point.n,
            "timeNs": whole_nanoseconds(point.nanoseconds),
            "memoryBytes": point.bytes,
            "shape": point.shape.to_string(),
        }));
    }
    json!({
        "class": curve.time.order.map(|order| order.to_string()),
        "exponent": curve.time.exponent.map(round_to_two_decimals),
        "logFactor": curve.time.has_log_factor,
        "memoryClass": curve.memory.order.map(|order| order.to_string()),
        "points": points,
        "worstShape": curve.worst_shape().map(|shape| shape.to_string()),
        "maxN": growth.inputs.max_n,
        "timeAtMaxNs": curve.time_at_largest.map(|time| whole_nanoseconds(time.nanoseconds)),
        "projected": curve.time_at_largest.map(|time| time.is_projected),
        "withinLimit": curve.is_within_limit,
        "claim": curve.solution.claim.as_ref().map(|claim| &claim.text),
        "claimHolds": curve.claim_holds,
    })
}

fn round_to_two_decimals(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
