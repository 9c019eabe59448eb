//! Reads the kinds of value that several keys of `problem.json` share: choices, limits and lists of arguments.
//!
//! A function that returns an `Option` returns `None` if the key is absent.

use std::time::Duration;

use crate::json::{Fields, JsonNode, JsonResult};
use crate::words::suggest;
use crate::workspace::constraints_file::read_size;

/// A time limit may be at most one hour.
const MAX_TIME_LIMIT_MS: usize = 3_600_000;

/// Reads a string that must be one of the names in `choices`, and returns the value that is paired with it.
pub fn read_choice<T: Copy>(
    fields: &Fields,
    key: &str,
    choices: &[(&str, T)],
) -> JsonResult<Option<T>> {
    let Some(node) = fields.get(key) else {
        return Ok(None);
    };
    let chosen_name = node.string(&format!("`{key}`"))?;
    for &(name, value) in choices {
        if name == chosen_name {
            return Ok(Some(value));
        }
    }
    let remedy = suggest(&chosen_name, choices.iter().map(|(name, _)| *name));
    Err(node.error(format!("`{key}` cannot be {}; {remedy}", node.excerpt())))
}

/// Reads a limit that is written in megabytes, and returns it in bytes.
pub fn read_megabytes(fields: &Fields, key: &str, max_megabytes: usize) -> JsonResult<Option<u64>> {
    let megabytes = read_positive_integer(fields, key, max_megabytes)?;
    Ok(megabytes.map(|megabytes| megabytes << 20))
}

/// Reads a limit that is written in milliseconds.
pub fn read_time_limit(fields: &Fields, key: &str) -> JsonResult<Option<Duration>> {
    let milliseconds = read_positive_integer(fields, key, MAX_TIME_LIMIT_MS)?;
    Ok(milliseconds.map(Duration::from_millis))
}

fn read_positive_integer(fields: &Fields, key: &str, max: usize) -> JsonResult<Option<u64>> {
    let Some(node) = fields.get(key) else {
        return Ok(None);
    };
    match read_size(node, key) {
        Ok(number) if (1..=max).contains(&number) => Ok(Some(number as u64)),
        _ => Err(node.invalid_value(
            &format!("`{key}`"),
            &format!("a whole number from 1 to {max}"),
        )),
    }
}

/// Reads a list of command-line arguments. `key` is the key that an error message shows.
pub fn read_arguments(list: JsonNode, key: &str) -> JsonResult<Vec<String>> {
    let mut arguments = Vec::new();
    for item in list.items(&format!("`{key}`"))? {
        arguments.push(item.string("an argument")?.into_owned());
    }
    Ok(arguments)
}

/// Converts a key that is a folder of cases, such as `"large/"`, into the form that case ids use.
pub fn folder_name(key: &str) -> String {
    key.trim_end_matches('/').to_owned()
}
