//! Finds the examples in pasted JSON. The JSON may be verdikt's own cases, the tests that the
//! Competitive Companion extension sends, or a question object from LeetCode's API.
//!
//! `Document::locate` adds the file and the line to an error in the JSON.

use std::path::Path;

use crate::error::{Error, Result};
use crate::import::companion;
use crate::import::leetcode::find_question;
use crate::json::{Document, JsonNode, JsonResult};
use crate::problem::{CaseData, Interface};
use crate::statement::{self, Example, FoundExamples};
use crate::workspace::read_case;

/// Returns the examples in a document, or `None` if it is not JSON of one of those kinds.
pub fn find(document: &Document, interface: &Interface) -> Result<Option<FoundExamples>> {
    let cases: Vec<JsonResult<JsonNode>> = match document.root() {
        Ok(root) if root.is_object() => return find_in_object(document, root, interface).map(Some),
        Ok(root) if root.children().any(JsonNode::is_object) => root.children().map(Ok).collect(),
        // A text with one case on each line is not valid JSON as a whole.
        Err(_) if has_one_case_per_line(document) => document.parse_lines().collect(),
        Err(error) if starts_like_cases(document.text()) => return Err(document.error(error)),
        _ => return Ok(None),
    };
    Ok(Some(read_cases(document, cases, interface)))
}

/// Returns whether one of the first two lines is a JSON object by itself, as in a `.jsonl` file.
fn has_one_case_per_line(document: &Document) -> bool {
    let first_lines = document.parse_lines().take(2);
    first_lines.flatten().any(JsonNode::is_object)
}

/// Returns the examples in a document that is a single JSON object.
fn find_in_object(
    document: &Document,
    root: JsonNode,
    interface: &Interface,
) -> Result<FoundExamples> {
    let fields = document.locate(root.fields("a case"))?;
    if companion::is_companion(&fields) {
        if !interface.is_whole_program() {
            let message = "this JSON has tests for a stdin/stdout problem, but the problem is not \
                           of that kind; use `verdikt new` to make a problem from this JSON";
            return Err(Error::at(&document.path, message));
        }
        return document.locate(companion::read_tests(document, &fields));
    }
    if let Some((key, text)) = statement_in_question(root) {
        // The statement is one JSON string, and line numbers in messages count from its start. So
        // messages show its key after the path, as in "question.json (`content`)".
        let name = format!("{} (`{key}`)", document.path.display());
        return statement::find_examples(&text, Path::new(&name), interface);
    }
    Ok(read_cases(document, vec![Ok(root)], interface))
}

/// Returns the key and the text of the statement in a LeetCode question object.
fn statement_in_question(root: JsonNode) -> Option<(&'static str, String)> {
    let question = find_question(root)?;
    // The `""` below would describe the value in an error message, but the error is dropped.
    for key in ["content", "translatedContent", "exampleTestcases"] {
        if let Some(value) = question.get(key)
            && let Ok(text) = value.string("")
        {
            return Some((key, text.into()));
        }
    }
    None
}

/// Returns whether the text starts as `{"…` or `[{"…` does. Such a text was meant to be JSON.
fn starts_like_cases(text: &str) -> bool {
    let text = text.trim_start();
    let first_case = text.strip_prefix('[').unwrap_or(text).trim_start();
    let Some(first_key) = first_case.strip_prefix('{') else {
        return false;
    };
    first_key.trim_start().starts_with(['"', '\'', '“'])
}

fn read_cases(
    document: &Document,
    cases: Vec<JsonResult<JsonNode>>,
    interface: &Interface,
) -> FoundExamples {
    let mut found = FoundExamples::default();
    for case in cases {
        let example = case.and_then(|case| read_example(document, case, interface));
        found.push(document.locate(example));
    }
    found
}

fn read_example(document: &Document, case: JsonNode, interface: &Interface) -> JsonResult<Example> {
    let fields = case.fields("a case")?;
    let CaseData { input, expected } = read_case(&fields, interface)?;
    Ok(Example {
        name: fields.get("name").map(as_text),
        note: fields.get("note").map(as_text),
        ..Example::new(&document.path, document.line_of(case), input, expected)
    })
}

/// Returns the content of a string, or the JSON of any other value.
fn as_text(value: JsonNode) -> String {
    match value.string("") {
        Ok(text) => text.into(),
        Err(_) => value.text().to_owned(),
    }
}
