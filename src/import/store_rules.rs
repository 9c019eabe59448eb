//! Reads a statement's rules, and adds them to `problem.json` as keys.
//!
//! Keys are only ever added. If the file already has a key with another value, the file's value
//! stays, and the key is reported as differing.
//!
//! The rules are the constraints, the settings (such as the time limit), and how answers are compared.
//! A `Reading` holds the rules that were understood from a statement. Its `unread` list holds the
//! sentences that restrict the input but could not be turned into constraints.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::consistency::{ParseAttempt, parse_until_consistent};
use crate::error::Result;
use crate::json::PrettyJson;
use crate::model::{Comparison, NodeOrigin, Order, Value};
use crate::problem::Problem;
use crate::statement::{self, AllowedError, Example, Reading, StatedSettings};
use crate::words::Progress;
use crate::workspace::{FORMAT_KEYS, ProblemFileEditor, Suite};

/// Any one of these keys says how exact an answer must be.
const TOLERANCE_KEYS: [&str; 3] = ["tolerance", "absoluteTolerance", "relativeTolerance"];

/// What was read from a statement, and how that changed `problem.json`.
#[derive(Default)]
pub struct StoredRules {
    pub reading: Reading,
    /// The path of `problem.json`.
    pub file: PathBuf,
    /// The keys that were added to the file.
    pub added: Vec<&'static str>,
    /// The keys that the file already had, with another value than the statement gives.
    pub differing: Vec<&'static str>,
}

/// How a reading compares with `problem.json`.
#[derive(Default)]
struct KeyChanges {
    /// The keys that the file lacks, with their values.
    missing: Vec<(&'static str, PrettyJson)>,
    differing: Vec<&'static str>,
}

/// A key of `problem.json` for which the statement gives a value.
struct StatedKey {
    name: &'static str,
    value: PrettyJson,
    /// Whether the problem already has this value.
    is_unchanged: bool,
}

/// Reads the statement `text` and stores its rules. A rule is left out if one of the `examples`
/// or a stored case violates it.
///
/// The caller must have held the workspace's lock since it opened `suite`.
pub fn store_rules(
    suite: &Suite,
    text: &str,
    path: &Path,
    examples: &[Example],
    progress: Progress,
) -> Result<StoredRules> {
    let editor = ProblemFileEditor::read(suite)?;
    progress(format_args!("reading the statement"));
    let (reading, changes) = parse_until_consistent(suite, examples, progress, |inputs| {
        parse_and_compare(text, path, &suite.problem, &editor, inputs)
    })?;
    if !changes.missing.is_empty() {
        editor.add(&changes.missing)?;
    }
    Ok(StoredRules {
        reading,
        file: editor.path,
        added: changes.missing.iter().map(|(key, _)| *key).collect(),
        differing: changes.differing,
    })
}

/// Reads the statement, without any rule that one of the `inputs` violates. Also works out how
/// storing the result would change `problem.json`.
fn parse_and_compare(
    text: &str,
    path: &Path,
    problem: &Problem,
    editor: &ProblemFileEditor,
    inputs: &[&[Value]],
) -> Result<ParseAttempt<(Reading, KeyChanges)>> {
    let mut reading = statement::read_rules(text, path, &problem.interface, inputs)?;
    // An adapter is code that turns a case's values into the solution's arguments. The stored
    // constraints are about the values, but the statement's are about the arguments. The two
    // cannot be compared, so the statement's constraints are dropped.
    if editor.has_key("constraints") && !problem.interface.adapters.is_empty() {
        reading.constraints.clear();
        reading.unread.clear();
    }
    let changes = compare_with_file(&reading, problem, editor);
    let restricts_input = changes
        .missing
        .iter()
        .any(|(key, _)| matches!(*key, "constraints" | "format"));
    let mut interface = None;
    if restricts_input {
        interface = Some(editor.problem_with(&changes.missing)?.interface);
    }
    Ok(ParseAttempt {
        parsed: (reading, changes),
        interface,
    })
}

fn compare_with_file(
    reading: &Reading,
    problem: &Problem,
    editor: &ProblemFileEditor,
) -> KeyChanges {
    let mut changes = KeyChanges::default();
    for key in stated_keys(reading, problem, editor) {
        if !is_set_in_file(key.name, editor) {
            changes.missing.push((key.name, key.value));
        } else if !key.is_unchanged {
            changes.differing.push(key.name);
        }
    }
    changes
}

/// Returns the keys that the reading gives, in the order in which they are written.
fn stated_keys(reading: &Reading, problem: &Problem, editor: &ProblemFileEditor) -> Vec<StatedKey> {
    let mut stated = Vec::new();
    let mut add = |name, value, is_unchanged| {
        stated.push(StatedKey {
            name,
            value,
            is_unchanged,
        });
    };
    for (name, value) in reading.settings.to_keys() {
        let is_unchanged = editor.has_value(name, &value);
        add(name, value.into(), is_unchanged);
    }

    let answers = &reading.answers;
    let json_true = || PrettyJson::Raw("true".to_owned());
    if let Some(compare) = reading.compare_key() {
        let is_unchanged = matches!(
            problem.comparison,
            Comparison::Values(equality) if equality.order == answers.order
        );
        add("compare", PrettyJson::string(compare), is_unchanged);
    }
    if answers.are_several {
        add("severalAnswers", json_true(), problem.has_several_answers);
    }
    if answers.order_matters {
        add("orderMatters", json_true(), problem.order_matters);
    }
    if answers.is_copy {
        let function = problem.interface.function();
        let is_unchanged =
            function.is_some_and(|function| function.node_origin == NodeOrigin::Copy);
        add("copy", json_true(), is_unchanged);
    }

    // If there are `unread` sentences, `constraints` is written even if it is empty. That key shows
    // that the statement has been read, so that `unread` is not added again after the user deletes it.
    let stored = &problem.interface.constraints;
    if !reading.constraints.is_empty() || !reading.unread.is_empty() {
        let is_unchanged = stored.lines == reading.constraints;
        add(
            "constraints",
            vertical_list(&reading.constraints),
            is_unchanged,
        );
    }
    if !reading.unread.is_empty() {
        let is_unchanged = stored.unread == reading.unread;
        add("unread", vertical_list(&reading.unread), is_unchanged);
    }
    stated
}

/// Returns a JSON list with each string on a line of its own.
fn vertical_list(lines: &[String]) -> PrettyJson {
    PrettyJson::VerticalList(lines.iter().map(|line| PrettyJson::string(line)).collect())
}

/// Returns whether the file has the key, or has another key for the same setting. For example,
/// `absoluteTolerance` counts as set if the file has `tolerance`.
fn is_set_in_file(key: &str, editor: &ProblemFileEditor) -> bool {
    if editor.has_key(key) {
        true
    } else if key == "unread" {
        editor.has_key("constraints")
    } else if FORMAT_KEYS.contains(&key) {
        editor.has_key("format")
    } else if TOLERANCE_KEYS.contains(&key) {
        TOLERANCE_KEYS.iter().any(|other| editor.has_key(other))
    } else {
        false
    }
}

impl StatedSettings {
    /// Returns the settings as keys of `problem.json`, in the order in which they are written.
    pub fn to_keys(&self) -> Vec<(&'static str, Json)> {
        let mut keys = Vec::new();
        if let Some(limit) = self.time_limit_ms {
            keys.push(("timeLimitMs", json!(limit)));
        }
        if let Some(limit) = self.memory_limit_mb {
            keys.push(("memoryLimitMb", json!(limit)));
        }
        if let Some(name) = &self.input_file {
            keys.push(("inputFile", json!(name)));
        }
        if let Some(name) = &self.output_file {
            keys.push(("outputFile", json!(name)));
        }
        if let Some(allowed_error) = self.allowed_error {
            keys.push(match allowed_error {
                AllowedError::Absolute(error) => ("absoluteTolerance", json!(error)),
                AllowedError::Relative(error) => ("relativeTolerance", json!(error)),
                AllowedError::AbsoluteOrRelative(error) => ("tolerance", json!(error)),
            });
        }
        if self.ignores_case {
            keys.push(("caseSensitive", json!(false)));
        }
        if let Some(format) = &self.input_format {
            if let Some(name) = &format.test_count {
                keys.push(("multiTest", json!(name)));
            }
            keys.push(("format", json!(format.lines)));
            if !format.types.is_empty() {
                let types = format.types.iter().map(|(name, ty)| (name, ty.to_string()));
                keys.push(("types", types.collect()));
            }
        }
        keys
    }
}

impl Reading {
    /// Returns the value of the key `compare`, or `None` if the default applies.
    pub fn compare_key(&self) -> Option<&'static str> {
        match self.answers.order {
            Order::Exact => None,
            Order::Unordered => Some("unordered"),
            Order::UnorderedDeep => Some("unordered-deep"),
        }
    }
}
