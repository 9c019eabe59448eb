//! Parses `problem.json`, which is LeetCode's `metaData` object with further keys of our own.
//!
//! The key `io` says what kind of problem it is, and that decides which other keys are allowed:
//!
//! | `io` | A solution is | Its input is described by |
//! |---|---|---|
//! | `"function"`, the default | A function or a class | `name`, `params` and `return`, or `methods` |
//! | `"stdio"` | A program that reads stdin and writes stdout | `format` |
//! | `"interactive"` | A program that talks to an interactor | `format` |
//!
//! The file is read key by key, and not with serde's derive. That way an error can give the line of a value that
//! conflicts with another, or suggest the right spelling of a key, and a whole number can be written as `1e3`.

mod comparison;
mod delivery;
mod folders;
mod signature;
mod values;

use std::path::Path;

use self::comparison::{
    read_checker_settings, read_folder_comparisons, read_token_comparison, read_value_comparison,
};
use self::delivery::{DELIVERY_KEYS, read_interactive_delivery, read_stdio_delivery};
use self::folders::{read_groups, read_validator_arguments};
use self::signature::{IGNORED_KEYS, SIGNATURE_KEYS, read_interface};
use self::values::{read_choice, read_megabytes, read_time_limit};
use super::format_file::{FORMAT_KEYS, read_format};
use crate::error::{Error, Result};
use crate::json::{Document, Fields, JsonResult};
use crate::model::{Comparison, Limits, OverflowPolicy};
use crate::problem::Problem;

/// Every kind of problem may have these keys.
const COMMON_KEYS: [&str; 15] = [
    "title",
    "url",
    "note",
    "io",
    "timeLimitMs",
    "memoryLimitMb",
    "overflowChecks",
    "compare",
    "severalAnswers",
    "orderMatters",
    "tolerance",
    "checkerTimeLimitMs",
    "constraints",
    "unread",
    "groups",
];
/// Only stdin/stdout and interactive problems may have these keys.
const PROGRAM_KEYS: [&str; 9] = [
    "outputLimitMb",
    "compareByFolder",
    "caseSensitive",
    "absoluteTolerance",
    "relativeTolerance",
    "checkerStyle",
    "checkerArgs",
    "validatorArgs",
    "judge",
];
const MAX_MEMORY_LIMIT_MB: usize = 65_536;
const MAX_OUTPUT_LIMIT_MB: usize = 1024;

/// The value of the key `io`.
#[derive(Clone, Copy, PartialEq)]
enum IoMode {
    Function,
    Stdio,
    Interactive,
}

/// Parses the text of a `problem.json`. `name` is the name of the problem's folder, and `path` is for errors.
pub fn parse_problem(name: &str, path: &Path, text: String) -> Result<Problem> {
    let document = Document::new(path, text);
    if document.is_blank() {
        let message =
            "the file is empty; remove it, then run `verdikt new` to write it from a solution";
        return Err(Error::at(path, message));
    }
    document.locate(read_problem(name, &document))
}

fn read_problem(name: &str, document: &Document) -> JsonResult<Problem> {
    let fields = &document.root()?.fields("the problem")?;
    let follows_kattis = read_choice(fields, "judge", &[("kattis", true)])?.unwrap_or(false);
    let io_modes = [
        ("function", IoMode::Function),
        ("stdio", IoMode::Stdio),
        ("interactive", IoMode::Interactive),
    ];
    let io_mode = read_choice(fields, "io", &io_modes)?.unwrap_or(IoMode::Function);
    check_keys(fields, io_mode)?;

    let (mut interface, comparison) = match io_mode {
        IoMode::Function => (
            read_interface(fields)?,
            Comparison::Values(read_value_comparison(fields)?),
        ),
        IoMode::Stdio | IoMode::Interactive => (
            read_format(fields)?,
            Comparison::Tokens(read_token_comparison(fields, follows_kattis)?),
        ),
    };
    match io_mode {
        IoMode::Function => {}
        IoMode::Stdio => interface.delivery = read_stdio_delivery(fields)?,
        IoMode::Interactive => interface.delivery = read_interactive_delivery(fields)?,
    }
    Ok(Problem {
        name: name.to_owned(),
        limits: read_limits(fields)?,
        title: read_title(fields)?,
        comparison,
        folder_comparisons: read_folder_comparisons(fields, follows_kattis, &interface)?,
        follows_kattis,
        interface,
        overflow: read_overflow(fields)?,
        checker: read_checker_settings(fields)?,
        validator_arguments: read_validator_arguments(fields)?,
        groups: read_groups(fields)?,
        has_several_answers: fields.flag("severalAnswers")?.unwrap_or(false),
        order_matters: fields.flag("orderMatters")?.unwrap_or(false),
        has_manual_metadata: fields.flag("manual")?.unwrap_or(false),
    })
}

/// Fails if there is an unknown key, or a key that is only for another kind of problem.
fn check_keys(fields: &Fields, io_mode: IoMode) -> JsonResult<()> {
    let function_keys = &SIGNATURE_KEYS[..];
    let program_keys = &[&PROGRAM_KEYS[..], &DELIVERY_KEYS, &FORMAT_KEYS].concat()[..];
    let (allowed_keys, wrong_keys) = match io_mode {
        IoMode::Function => (function_keys, program_keys),
        IoMode::Stdio | IoMode::Interactive => (program_keys, function_keys),
    };
    if let Some(entry) = fields
        .entries
        .iter()
        .find(|entry| wrong_keys.contains(&&*entry.name))
    {
        let required_io = match io_mode {
            IoMode::Function => r#""stdio" or "interactive""#,
            IoMode::Stdio | IoMode::Interactive => r#""function""#,
        };
        let key = &entry.name;
        let message =
            format!("`{key}` is only for \"io\": {required_io}; change `io`, or remove `{key}`");
        return Err(entry.key.error(message));
    }
    fields.check_keys(&[&COMMON_KEYS, allowed_keys].concat(), &IGNORED_KEYS)
}

fn read_title(fields: &Fields) -> JsonResult<Option<String>> {
    match fields.get_non_empty("title") {
        Some(node) => Ok(Some(node.string("`title`")?.into_owned())),
        None => Ok(None),
    }
}

fn read_limits(fields: &Fields) -> JsonResult<Limits> {
    let mut limits = Limits::default();
    if let Some(bytes) = read_megabytes(fields, "memoryLimitMb", MAX_MEMORY_LIMIT_MB)? {
        limits.memory_bytes = bytes;
    }
    if let Some(bytes) = read_megabytes(fields, "outputLimitMb", MAX_OUTPUT_LIMIT_MB)? {
        limits.output_bytes = bytes;
    }
    if let Some(time) = read_time_limit(fields, "timeLimitMs")? {
        limits.time = time;
    }
    Ok(limits)
}

/// Reads what happens when an integer overflows in a Rust solution.
fn read_overflow(fields: &Fields) -> JsonResult<OverflowPolicy> {
    let Some(node) = fields.get("overflowChecks") else {
        return Ok(OverflowPolicy::Fails);
    };
    match node.text() {
        "true" => Ok(OverflowPolicy::Fails),
        "\"warn\"" => Ok(OverflowPolicy::Warns),
        "false" => Ok(OverflowPolicy::Wraps),
        _ => Err(node.invalid_value("`overflowChecks`", "true, false or \"warn\"")),
    }
}
