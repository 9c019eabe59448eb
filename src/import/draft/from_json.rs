//! Fills a draft (a problem that is not written yet) from a description in JSON.
//!
//! Two formats are understood: LeetCode's `metaData`, which gives the signature of a function or a
//! class, and the JSON that the Competitive Companion extension sends for a contest problem.
//!
//! `Document::locate` adds the file and the line to an error in the JSON.

use std::path::Path;

use serde_json::json;

use super::Draft;
use super::shapes::ProblemShape;
use crate::error::{Error, Result};
use crate::import::{ExampleOrigin, NamedText, companion, leetcode};
use crate::json::{Document, Fields, JsonNode, PrettyJson};
use crate::workspace::parse_problem;

/// Fills `draft` from the JSON in `text`. `path` is what messages call the text.
pub fn fill(draft: &mut Draft, path: &Path, text: String) -> Result<()> {
    let document = Document::new(path, text);
    let root = document.locate(document.root())?;
    // The `""` given to `fields` and `string` would describe the value in an error, but those errors
    // are dropped.
    if let Ok(fields) = root.fields("")
        && companion::is_companion(&fields)
    {
        return fill_from_companion(draft, &document, &fields);
    }

    // The file is either the `metaData` itself, or a LeetCode question that contains it.
    let mut metadata = root;
    if let Some(question) = leetcode::find_question(root) {
        if let Some(title) = question.get("title")
            && let Ok(title) = title.string("")
        {
            draft.set("title", PrettyJson::string(&title));
        }
        metadata = question.get("metaData").unwrap_or(root);
    }
    // LeetCode's API sends `metaData` as a string that contains JSON.
    let metadata_text = metadata.string("").unwrap_or(metadata.text().into());
    fill_from_metadata(draft, path, &metadata_text).map_err(|error| {
        let mut line = document.line_of(metadata);
        // The error's line counts from the start of the metadata, so it is converted to a line of
        // the file. Metadata inside a JSON string is all on the line of that string.
        if !metadata.is_string() {
            line += error.line.unwrap_or(1) - 1;
        }
        error.on_line(line)
    })
}

fn fill_from_metadata(draft: &mut Draft, path: &Path, text: &str) -> Result<()> {
    let document = Document::new(path, text.to_owned());
    let root = document.locate(document.root())?;
    let fields = document.locate(root.fields("`metaData`"))?;
    for kind in ["database", "mysql", "shell"] {
        if fields.get(kind).is_some() {
            let message =
                format!("this is a {kind} problem; verdikt judges only functions and programs");
            return Err(Error::at(path, message));
        }
    }

    let problem = parse_problem(&draft.name, path, text.to_owned())?;
    if problem.has_manual_metadata {
        // LeetCode judges this problem with special code. For some such problems, verdikt has
        // ready-made files, called a shape.
        if let Some(function) = problem.interface.function()
            && let Some(shape) = ProblemShape::find_by_function(function)
        {
            return shape.fill(draft);
        }
        let message = "LeetCode marks this metadata `manual`, so it may not match the real \
                       signature; check problem.json against a solution";
        draft.warn(path, message);
    }

    let is_class = problem.interface.class().is_some();
    for entry in &fields.entries {
        // LeetCode gives a class these two keys as well, but they mean nothing there.
        let is_placeholder = is_class && matches!(&*entry.name, "params" | "return");
        if !is_placeholder {
            draft.set(&entry.name, entry.value);
        }
    }
    Ok(())
}

fn fill_from_companion(draft: &mut Draft, document: &Document, problem: &Fields) -> Result<()> {
    for (companion_key, key) in [("name", "title"), ("url", "url")] {
        if let Some(value) = non_null(problem, companion_key) {
            let text = document.locate(value.string(&format!("`{companion_key}`")))?;
            draft.set(key, json!(text));
        }
    }
    let is_interactive = companion::is_interactive(problem);
    let io = if is_interactive {
        "interactive"
    } else {
        "stdio"
    };
    draft.set("io", PrettyJson::string(io));
    copy_limits(draft, &document.path, problem);

    if is_interactive {
        draft.set("checkerStyle", PrettyJson::string("testlib"));
        let message = "this problem is interactive, so its samples are dialogues and were not \
                       stored; add a program such as interactor.cpp or interactor.py to this \
                       folder, and its inputs as .in files";
        draft.warn(&draft.cases_folder(), message);
        return Ok(());
    }

    let found = document.locate(companion::read_tests(document, problem))?;
    if let Some(error) = found.diagnostics.errors.first() {
        return Err(error.clone());
    }
    for (key, file_name) in companion::io_files(problem) {
        draft.set(key, json!(file_name));
    }
    if companion::is_input_downloaded(problem) {
        let message = "the contest gives the input as a file to download, but verdikt will use \
                       stdin and stdout; if your solution opens files, set `inputFile` and \
                       `outputFile` in this file";
        draft.warn(&draft.problem_file(), message);
    }
    // The tests are stored later by `add`, which skips duplicates and reports contradictions.
    if !found.examples.is_empty() {
        draft.examples = Some(ExampleOrigin::Text(NamedText {
            path: document.path.to_path_buf(),
            text: document.text().to_owned(),
        }));
    }
    Ok(())
}

/// Copies Competitive Companion's time and memory limits, and warns about any that is missing.
fn copy_limits(draft: &mut Draft, path: &Path, problem: &Fields) {
    for (companion_key, key) in [
        ("timeLimit", "timeLimitMs"),
        ("memoryLimit", "memoryLimitMb"),
    ] {
        if let Some(value) = problem.get(companion_key)
            && let Ok(limit) = value.text().parse::<f64>()
            && limit > 0.0
        {
            draft.set(key, json!(limit.ceil() as u64));
        } else {
            let message = format!("the JSON gives no `{companion_key}`, so the default applies");
            draft.warn(path, message);
        }
    }
}

/// Returns the value of `key`, or `None` if the key is missing or its value is `null`.
fn non_null<'a>(fields: &Fields<'a>, key: &str) -> Option<JsonNode<'a>> {
    fields.get(key).filter(|value| !value.is_null())
}
