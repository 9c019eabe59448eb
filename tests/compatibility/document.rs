//! The parts of a `--format json` document that depend on neither the clock nor a message's wording.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

/// The types found at each key path, such as `results[].verdict`.
type Shape = BTreeMap<String, BTreeSet<&'static str>>;

/// A line for each result, expectation and score of `test`, problem of `list`, and solution of `bench`.
pub fn outcomes(document: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for result in items(&document["results"]) {
        let [problem, solution, case, verdict] =
            words(result, ["problem", "solution", "case", "verdict"]);
        lines.push(format!("{problem}::{solution}::{case} {verdict}"));
    }
    for expectation in items(&document["expectations"]) {
        let [problem, solution, expect, met] =
            words(expectation, ["problem", "solution", "expect", "met"]);
        lines.push(format!("{problem}::{solution} expect {expect} {met}"));
    }
    for score in items(&document["scores"]) {
        let [problem, solution, score, most] =
            words(score, ["problem", "solution", "score", "most"]);
        lines.push(format!("{problem}::{solution} score {score}/{most}"));
    }
    let mut unordered = Vec::new();
    for problem in items(&document["problems"]) {
        if problem.get("casesToBless").is_some() {
            unordered.push(listed(problem));
        } else {
            unordered.extend(benched(problem));
        }
    }
    // `bench` puts the fastest first.
    unordered.sort();
    lines.extend(unordered);
    lines
}

fn listed(problem: &Value) -> String {
    let [name, cases, to_bless] = words(problem, ["problem", "cases", "casesToBless"]);
    let solutions: Vec<_> = items(&problem["solutions"]).iter().map(word).collect();
    format!("{name} {cases} {to_bless} [{}]", solutions.join(","))
}

fn benched(problem: &Value) -> Vec<String> {
    let name = word(&problem["problem"]);
    let mut lines = Vec::new();
    for row in items(&problem["solutions"]) {
        let [solution, verdict] = words(row, ["solution", "verdict"]);
        let timing = if row["timeNs"].is_null() {
            "untimed"
        } else {
            "timed"
        };
        lines.push(format!("{name}::{solution} {verdict} {timing}"));
    }
    lines
}

/// Each error as `path:line`.
pub fn error_places(document: &Value) -> Vec<String> {
    let place = |error| words(error, ["path", "line"]).join(":");
    items(&document["errors"]).iter().map(place).collect()
}

/// Describes each recorded key that is gone or has another type. Further keys are allowed.
pub fn broken_keys(document: &Value, recorded: &BTreeMap<String, String>) -> Vec<String> {
    let mut shape = Shape::new();
    add_to_shape(document, "", &mut shape);
    let absent = BTreeSet::from(["absent"]);
    let mut broken = Vec::new();
    for (path, types) in recorded {
        let found = shape.get(path).unwrap_or(&absent);
        if !is_compatible(types, found) {
            broken.push(format!("`{path}` was {types}, and is now {found:?}"));
        }
    }
    broken
}

fn is_compatible(recorded: &str, found: &BTreeSet<&str>) -> bool {
    // Null means "not known", so a later version may fill it in.
    if recorded == "null" {
        return !found.contains("absent");
    }
    let allowed: BTreeSet<_> = recorded.split('|').collect();
    let lost_a_value = found.iter().all(|name| *name == "null");
    found.is_subset(&allowed) && !lost_a_value
}

fn add_to_shape(value: &Value, path: &str, shape: &mut Shape) {
    shape
        .entry(path.to_owned())
        .or_default()
        .insert(type_name(value));
    for item in items(value) {
        add_to_shape(item, &format!("{path}[]"), shape);
    }
    if let Value::Object(members) = value {
        let dot = if path.is_empty() { "" } else { "." };
        for (key, member) in members {
            add_to_shape(member, &format!("{path}{dot}{key}"), shape);
        }
    }
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn words<const N: usize>(object: &Value, keys: [&str; N]) -> [String; N] {
    keys.map(|key| word(&object[key]))
}

fn word(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
