//! What a statement says about its files and about how an answer is judged, as keys of `problem.json`.

use regex_lite::Regex;
use serde_json::{Value as Json, json};

use super::samples::Sample;
use crate::statement::rules::{sentences, smallest_error_in};
use crate::words::has_word;

/// `prose` is all of the statement but its samples, and `output_rules` what it says under `Output`.
pub fn of(prose: &str, output_rules: &str, samples: &[Sample]) -> Vec<(&'static str, Json)> {
    // As USACO names them, or as Codeforces does after its limits.
    regex!(
        INPUT_FILE = r"(?i)input(?: format)?\W*\(file:? ([\w.-]+)\)|bytes\W*input\W*([\w-]+\.\w+)"
    );
    regex!(
        OUTPUT_FILE = r"(?i)output(?: format)?\W*\(file:? ([\w.-]+)\)|bytes\W*input.{1,40}?\W+output\W*([\w-]+\.\w+)"
    );
    let file = |named: &Regex| {
        Some(
            named
                .captures(prose)?
                .iter()
                .skip(1)
                .flatten()
                .next()?
                .as_str(),
        )
    };
    let mut settings = Vec::new();
    for (key, name) in [
        ("inputFile", file(&INPUT_FILE)),
        ("outputFile", file(&OUTPUT_FILE)),
    ] {
        if let Some(name) = name {
            settings.push((key, json!(name)));
        }
    }
    settings.extend(tolerance(output_rules));
    if ignores_case(output_rules, samples) {
        settings.push(("caseSensitive", json!(false)));
    }
    settings
}

/// Only the kind of error that the statement names is allowed.
fn tolerance(output_rules: &str) -> Option<(&'static str, Json)> {
    regex!(ALLOWS_ERROR = r"(?i)\b(absolute|relative)\b.*\b(error|difference|precision)|誤差|误差");
    regex!(ABSOLUTE = r"(?i)\babsolute\b|絶対|绝对");
    regex!(RELATIVE = r"(?i)\brelative\b|相対|相对");
    let mut about_error = sentences(output_rules);
    about_error.retain(|sentence| ALLOWS_ERROR.is_match(sentence));
    let error = smallest_error_in(about_error.iter().copied())?;
    let names = |kind: &Regex| about_error.iter().any(|sentence| kind.is_match(sentence));
    let key = if !names(&RELATIVE) {
        "absoluteTolerance"
    } else if !names(&ABSOLUTE) {
        "relativeTolerance"
    } else {
        "tolerance"
    };
    Some((key, json!(error)))
}

/// The key holds for every word of the output, while a statement frees only its fixed words, such as `YES`. So the
/// samples must have no other words, as they would where a string follows the `YES`.
fn ignores_case(output_rules: &str, samples: &[Sample]) -> bool {
    regex!(
        ANY_CASE = concat!(
            r"(?i)\b(can|may|allowed to) (print|output|write|be (printed|output|written))\b[^.]* in (any|arbitrary) (letter )?case\b",
            r"|\b(print|output|write) (each|every|all|the) letters? in any case\b",
            r"|\b(answers?|output|checker|judge|judging|comparison) (is|are|will be) case[- ]insensitive",
            r"|(^|[.(] ?)case[- ]insensitive ?[.)]|\(in any (letter )?case\)"
        )
    );
    if !ANY_CASE.is_match(output_rules) {
        return false;
    }
    let output_rules = output_rules.to_lowercase();
    let outputs = samples.iter().flat_map(|sample| &sample.output);
    let mut words = outputs.flat_map(|output| output.split(|c: char| !c.is_alphabetic()));
    words.all(|word| word.is_empty() || has_word(&output_rules, &word.to_lowercase()))
}

pub fn is_interactive(prose: &str) -> bool {
    regex!(
        SAID = r"(?i)\b(this|it) is an? \W*(interactive|reactive)\W* (problem|task)|(problem|task) is \W*interactive|インタラクティブな問題|这是一道交互题"
    );
    SAID.is_match(prose)
}
