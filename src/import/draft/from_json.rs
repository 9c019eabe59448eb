//! A problem from LeetCode's `metaData`, or from Competitive Companion's JSON.

use std::path::Path;

use serde_json::json;

use super::Draft;
use super::shapes::Shape;
use crate::error::{Error, Result};
use crate::import::{Examples, Text, companion};
use crate::json::{Document, Fields, Layout, Node};
use crate::workspace::{CASES, parse_problem};

pub fn fill(draft: &mut Draft, Text { path, text }: Text) -> Result<()> {
    let path = &path;
    let document = Document::new(path, text);
    let root = document.locate(document.root())?;
    if let Some(fields) = root.fields("").ok().filter(companion::is_companion) {
        return from_companion(draft, &document, &fields);
    }
    let question = question_in(root);
    if let Some(title) = question
        .as_ref()
        .and_then(|question| question.get("title")?.string("").ok())
    {
        draft.set("title", Layout::string(&title));
    }
    let metadata = question
        .and_then(|question| question.get("metaData"))
        .unwrap_or(root);
    let text = metadata.string("").unwrap_or(metadata.text().into());
    from_metadata(draft, &text, path).map_err(|error| {
        let lines_in = if metadata.is_string() {
            0
        } else {
            error.line.unwrap_or(1) - 1
        };
        error.on_line(document.line_of(metadata) + lines_in)
    })
}

/// LeetCode's question object: the root itself, or what its API wraps in `data.question`.
pub fn question_in(root: Node<'_>) -> Option<Fields<'_>> {
    let mut fields = root.fields("").ok()?;
    for wrapper in ["data", "question"] {
        fields = fields
            .get(wrapper)
            .and_then(|inner| inner.fields("").ok())
            .unwrap_or(fields);
    }
    ["metaData", "content", "translatedContent"]
        .iter()
        .any(|key| fields.get(key).is_some())
        .then_some(fields)
}

fn from_metadata(draft: &mut Draft, text: &str, path: &Path) -> Result<()> {
    let document = Document::new(path, text.to_owned());
    let fields = document.root().and_then(|root| root.fields("`metaData`"));
    let fields = document.locate(fields)?;
    if let Some(kind) = ["database", "mysql", "shell"]
        .iter()
        .find(|key| fields.get(key).is_some())
    {
        let message = format!("this is a {kind} problem; verdikt judges functions and programs");
        return Err(Error::at(path, message));
    }
    let problem = parse_problem(&draft.name, path, text.to_owned())?;
    if problem.manual {
        if let Some(shape) = problem.interface.function().and_then(Shape::described_as) {
            return shape.fill(draft);
        }
        let message = "LeetCode marks this metadata `manual`, so it may not match the real signature; \
                       check problem.json against a solution";
        draft.warn(path, message);
    }
    let is_class = problem.interface.class().is_some();
    let is_dummy = |key: &str| is_class && matches!(key, "params" | "return");
    for entry in fields.entries.iter().filter(|entry| !is_dummy(&entry.name)) {
        draft.set(&entry.name, entry.value);
    }
    Ok(())
}

fn from_companion(draft: &mut Draft, document: &Document, fields: &Fields) -> Result<()> {
    let is_interactive = companion::is_interactive(fields);
    let given = |key| fields.get(key).filter(|node| !node.is_null());
    for (theirs, ours) in [("name", "title"), ("url", "url")] {
        if let Some(node) = given(theirs) {
            let text = document.locate(node.string(&format!("`{theirs}`")))?;
            draft.set(ours, json!(text));
        }
    }
    draft.set(
        "io",
        Layout::string(if is_interactive {
            "interactive"
        } else {
            "stdio"
        }),
    );
    for (theirs, ours) in [
        ("timeLimit", "timeLimitMs"),
        ("memoryLimit", "memoryLimitMb"),
    ] {
        let limit = given(theirs).map(|node| node.text().parse::<f64>());
        match limit {
            Some(Ok(limit)) if limit > 0.0 => draft.set(ours, json!(limit.ceil() as u64)),
            _ => draft.warn(
                &document.path,
                format!("it gives no `{theirs}`, so the default applies"),
            ),
        }
    }
    if is_interactive {
        draft.set("checkerStyle", Layout::string("testlib"));
        let message = "this problem is interactive, and its samples are dialogues, so they are left out; \
                       add a program such as interactor.cpp or interactor.py here, and its inputs as .in files";
        draft.warn(&Path::new(CASES).join(&draft.name), message);
        return Ok(());
    }
    let findings = document.locate(companion::tests(document, fields))?;
    if let Some(error) = findings.diagnostics.errors.into_iter().next() {
        return Err(error);
    }
    for (key, name) in companion::files(fields) {
        draft.set(key, json!(name));
    }
    if let Some(warning) = companion::input_warning(fields) {
        draft.warn(&draft.problem_file(), warning);
    }
    // The tests go through `add`, which skips a repeat and refuses a contradiction.
    if !findings.examples.is_empty() {
        let text = Text {
            path: document.path.to_path_buf(),
            text: document.text().to_owned(),
        };
        draft.examples = Some(Examples::Text(text));
    }
    Ok(())
}
