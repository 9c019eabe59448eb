//! Translates the flags of a Kattis package's output validator into keys of `problem.json`.
//!
//! For Kattis's default validator, each flag becomes a setting: `float_tolerance 1e-6` becomes
//! `"tolerance": 1e-6`. For a package's own validator, the flags become `checkerArgs`.
//!
//! Each folder of cases may have its own flags. The problem gets the flags that are most common
//! under `data/secret/`, and the folders that differ are listed under `compareByFolder`.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::data::TestData;
use super::package::{Package, output_validator_flags};
use crate::import::draft::Draft;
use crate::json::PrettyJson;
use crate::model::is_at_or_under;
use crate::words::suggest;

/// The flags of Kattis's default validator.
const DEFAULT_VALIDATOR_FLAGS: [&str; 5] = [
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
    "case_sensitive",
    "space_change_sensitive",
];

/// Keys of `problem.json`, with their values. If a key appears twice, the later value counts.
type JsonKeys = Vec<(&'static str, Json)>;

/// What judges a solution's output.
#[derive(Clone, Copy, PartialEq)]
pub enum OutputValidator {
    /// Kattis's default validator, which compares the output with the answer token by token.
    Default,
    /// The package's own program, which reads the finished output.
    Checker,
    /// The package's own program, which talks to the solution while it runs.
    Interactor,
}

/// Sets the keys that say how answers are compared. The error is a message for the user.
pub fn import(
    draft: &mut Draft,
    package: &Package,
    validator: OutputValidator,
    data: &TestData,
) -> Result<(), String> {
    let package_flags = output_validator_flags(&package.settings)?.unwrap_or_default();
    let usual_flags = most_common_flags(data);
    for (key, value) in translate(validator, &package_flags, &usual_flags)? {
        draft.set(key, value);
    }

    let flags_by_folder = data.values_by_folder(&|id| data.output_flags(id));
    let unusual_folders: Vec<&str> = flags_by_folder
        .iter()
        .filter(|(_, flags)| *flags != usual_flags)
        .map(|&(folder, _)| folder)
        .collect();
    if unusual_folders.is_empty() {
        return Ok(());
    }
    if validator == OutputValidator::Interactor {
        return Err(format!(
            "`{}` has different validator flags from most cases, but verdikt gives an interactor \
             the same flags for every case, so nothing was imported; import a separate copy of \
             the package for each set of flags",
            unusual_folders[0]
        ));
    }

    let mut comparisons = Vec::new();
    for (folder, flags) in &flags_by_folder {
        // A folder with the usual flags must be listed too if it lies inside an unusual one.
        // Otherwise it would inherit the unusual flags.
        if unusual_folders
            .iter()
            .any(|outer| is_at_or_under(folder, outer))
        {
            let keys = translate(validator, &package_flags, flags)
                .map_err(|message| format!("for `{folder}`, {message}"))?;
            let comparison: Json = keys.into_iter().collect();
            comparisons.push((*folder, PrettyJson::from(comparison)));
        }
    }
    draft.set("compareByFolder", PrettyJson::object(comparisons));
    Ok(())
}

/// Returns the flags that most of the secret cases have. If no case is secret, all cases count.
fn most_common_flags(data: &TestData) -> Vec<String> {
    let has_secret_cases = data.case_ids.iter().any(|id| is_at_or_under(id, "secret"));
    let mut counts: BTreeMap<Vec<String>, usize> = BTreeMap::new();
    for id in &data.case_ids {
        if is_at_or_under(id, "secret") || !has_secret_cases {
            *counts.entry(data.output_flags(id)).or_default() += 1;
        }
    }
    match counts.into_iter().max_by_key(|&(_, count)| count) {
        Some((flags, _)) => flags,
        None => Vec::new(),
    }
}

/// Translates the flags of `problem.yaml`, followed by a folder's flags, into `problem.json` keys.
fn translate(
    validator: OutputValidator,
    package_flags: &[String],
    folder_flags: &[String],
) -> Result<JsonKeys, String> {
    let flags = [package_flags, folder_flags].concat();
    if validator == OutputValidator::Default {
        translate_default_flags(&flags)
    } else if flags.is_empty() {
        Ok(JsonKeys::new())
    } else {
        Ok(vec![("checkerArgs", json!(flags))])
    }
}

fn translate_default_flags(flags: &[String]) -> Result<JsonKeys, String> {
    // Unlike verdikt, Kattis ignores the case of letters unless a flag says otherwise.
    let mut keys = vec![("caseSensitive", json!(false))];
    let mut words = flags.iter();
    while let Some(flag) = words.next() {
        match flag.as_str() {
            "case_sensitive" => keys.push(("caseSensitive", json!(true))),
            "space_change_sensitive" => keys.push(("compare", json!("exact"))),
            "float_absolute_tolerance" => {
                keys.push(("absoluteTolerance", parse_tolerance(flag, words.next())?));
            }
            "float_relative_tolerance" => {
                keys.push(("relativeTolerance", parse_tolerance(flag, words.next())?));
            }
            "float_tolerance" => {
                // This flag sets both kinds of tolerance, so it replaces any that came earlier.
                keys.retain(|(key, _)| !matches!(*key, "absoluteTolerance" | "relativeTolerance"));
                keys.push(("tolerance", parse_tolerance(flag, words.next())?));
            }
            _ => {
                let suggestion = suggest(flag, DEFAULT_VALIDATOR_FLAGS);
                return Err(format!(
                    "the default validator has no flag `{flag}`; {suggestion}"
                ));
            }
        }
    }
    Ok(keys)
}

/// Parses `next_word`, the word that follows `flag`, as a number.
fn parse_tolerance(flag: &str, next_word: Option<&String>) -> Result<Json, String> {
    if let Some(word) = next_word
        && let Ok(tolerance) = word.parse::<f64>()
        && tolerance.is_finite()
    {
        return Ok(json!(tolerance));
    }
    Err(format!(
        "`{flag}` has no number after it; add one, such as 1e-6"
    ))
}
