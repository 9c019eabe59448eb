//! Reads the JSON that the Competitive Companion browser extension sends for a contest problem.
//!
//! The parts that verdikt uses look like this:
//!
//! ```json
//! {
//!   "name": "A. Watermelon", "url": "...", "timeLimit": 1000, "memoryLimit": 64,
//!   "interactive": false,
//!   "input": {"type": "stdin"}, "output": {"type": "file", "fileName": "out.txt"},
//!   "tests": [{"input": "8\n", "output": "YES\n"}]
//! }
//! ```
//!
//! `Document::locate` adds the file and the line to an error in the JSON.

use crate::json::{Document, Fields, JsonNode, JsonResult};
use crate::model::Value;
use crate::statement::{Example, FoundExamples};

/// Returns whether a JSON object comes from Competitive Companion. An object with `params`
/// is the `problem.json` of a function problem, so the result is false for it.
pub fn is_companion(problem: &Fields) -> bool {
    problem.get("tests").is_some() && problem.get("params").is_none()
}

pub fn is_interactive(problem: &Fields) -> bool {
    problem
        .get("interactive")
        .is_some_and(|flag| flag.text() == "true")
}

/// Returns the problem's samples as examples. Fails if the problem is interactive.
pub fn read_tests(document: &Document, problem: &Fields) -> JsonResult<FoundExamples> {
    if is_interactive(problem) {
        let flag = problem.require("interactive", "the problem")?;
        return Err(flag.error(
            "this problem is interactive, so its samples are dialogues and cannot be used as \
             tests; write each case as an input for the problem's interactor",
        ));
    }
    let mut found = FoundExamples::default();
    for test in problem.require("tests", "the problem")?.items("`tests`")? {
        found.push(document.locate(read_test(document, test)));
    }
    Ok(found)
}

fn read_test(document: &Document, test: JsonNode) -> JsonResult<Example> {
    let fields = test.fields("a test")?;
    let input = fields.require("input", "the test")?.string("`input`")?;
    let output = fields.read("output", |output| output.string("`output`"))?;

    let input = vec![Value::text_with_lf(&input)];
    let expected = output.as_deref().map(Value::text_with_lf);
    let line = document.line_of(test);
    Ok(Example::new(&document.path, line, input, expected))
}

/// Returns the names of the files that a solution must use in place of stdin and stdout. Each name
/// is paired with its key in `problem.json`, as in `("outputFile", "out.txt")`.
pub fn io_files(problem: &Fields) -> Vec<(&'static str, String)> {
    let mut files = Vec::new();
    if is_input_downloaded(problem) {
        // In such a contest, the output's name matters only when the contestant uploads it.
        return files;
    }
    for (stream, key) in [("input", "inputFile"), ("output", "outputFile")] {
        if stream_setting(problem, stream, "type").as_deref() == Some("file")
            && let Some(name) = stream_setting(problem, stream, "fileName")
        {
            files.push((key, name));
        }
    }
    files
}

/// Returns whether the contestant downloads the input as a file, as in Hacker Cup. The extension
/// then sends a regular expression that matches the file's name.
pub fn is_input_downloaded(problem: &Fields) -> bool {
    stream_setting(problem, "input", "type").as_deref() == Some("regex")
}

/// Returns the string `problem[stream][key]`, or `None` if there is no such string.
fn stream_setting(problem: &Fields, stream: &str, key: &str) -> Option<String> {
    // The `""` arguments would describe the value in an error message, but errors are dropped here.
    let settings = problem.get(stream)?.fields("").ok()?;
    let value = settings.get(key)?.string("").ok()?;
    Some(value.into_owned())
}
