//! Copies the time, memory and output limits of a Kattis package into `problem.json`.

use std::path::Path;

use serde_json::json;

use super::package::{Package, words};
use crate::error::{Error, Result};
use crate::files::text;
use crate::import::draft::Draft;
use crate::words::shorten;

/// These limits apply if the package sets none.
const DEFAULT_MEMORY_MB: f64 = 1024.0;
const DEFAULT_VALIDATION_SECONDS: f64 = 60.0;
/// A value that is quoted in a message is cut at this length.
const MAX_QUOTED_LENGTH: usize = 40;

/// Sets the limits that apply to a solution.
pub fn import(draft: &mut Draft, package: &Package) -> Result<()> {
    match read_time_limit(package)? {
        Some(seconds) => draft.set("timeLimitMs", json!(to_milliseconds(seconds))),
        None => draft.warnings.push(package.error(
            "the package states no time limit, because Kattis derives one from the submissions; \
             verdikt's default applies unless you set `timeLimitMs` or --time-limit-ms",
        )),
    }
    let memory_mb = read_limit(package, "memory")?.unwrap_or(DEFAULT_MEMORY_MB);
    draft.set("memoryLimitMb", json!(memory_mb.ceil() as u64));
    if let Some(output_mb) = read_limit(package, "output")? {
        draft.set("outputLimitMb", json!(output_mb.ceil() as u64));
    }
    Ok(())
}

/// Sets the time limit of the package's own output validator.
pub fn import_validation_time(draft: &mut Draft, package: &Package) -> Result<()> {
    let seconds = read_limit(package, "validation_time")?.unwrap_or(DEFAULT_VALIDATION_SECONDS);
    draft.set("checkerTimeLimitMs", json!(to_milliseconds(seconds)));
    Ok(())
}

fn to_milliseconds(seconds: f64) -> u64 {
    (seconds * 1000.0).round() as u64
}

/// Returns the time limit in seconds, or `None` if the package has none. The limit is taken from
/// `problem.yaml`, or else from the file in which problemtools (`.timelimit`) or DOMjudge
/// (`domjudge-problem.ini`) keeps it.
fn read_time_limit(package: &Package) -> Result<Option<f64>> {
    regex!(INI_LINE = r"(?m)^\s*timelimit\s*=(.*)");
    if let Some(seconds) = read_limit(package, "time_limit")? {
        return Ok(Some(seconds));
    }
    let path = package.folder.join(".timelimit");
    if path.exists() {
        let file = text::read(&path, &path)?;
        return parse_seconds(&path, &file.text).map(Some);
    }
    let path = package.folder.join("domjudge-problem.ini");
    if path.exists() {
        let file = text::read(&path, &path)?;
        if let Some(line) = INI_LINE.captures(&file.text) {
            return parse_seconds(&path, &line[1]).map(Some);
        }
    }
    Ok(None)
}

fn parse_seconds(path: &Path, text: &str) -> Result<f64> {
    let text = text.trim().trim_matches(['"', '\'']);
    parse_positive(text).ok_or_else(|| {
        let text = shorten(text, MAX_QUOTED_LENGTH);
        let message = format!("`{text}` is not a time limit; write seconds, such as 2.5");
        Error::at(path, message)
    })
}

/// Returns the number `limits.KEY` in `problem.yaml`, or `None` if it is not set.
fn read_limit(package: &Package, key: &str) -> Result<Option<f64>> {
    let value = &package.settings["limits"][key];
    // The YAML library gives a "bad value" for a key that is missing.
    if value.is_badvalue() || value.is_null() {
        return Ok(None);
    }
    // `words(value).concat()` gives the value as text, whether YAML read it as a number or as a string.
    match parse_positive(&words(value).concat()) {
        Some(number) => Ok(Some(number)),
        None => Err(package.error(format!(
            "`limits.{key}` is not a positive number; correct it or remove it"
        ))),
    }
}

fn parse_positive(text: &str) -> Option<f64> {
    match text.parse::<f64>() {
        Ok(number) if number > 0.0 && number.is_finite() => Some(number),
        _ => None,
    }
}
