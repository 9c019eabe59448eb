//! The JSON that the Competitive Companion browser extension sends.

use crate::json::{Document, Fields, Node, Parsed};
use crate::model::Value;
use crate::statement::example::{Example, Findings};

pub fn is_companion(fields: &Fields) -> bool {
    fields.get("tests").is_some() && fields.get("params").is_none()
}

pub fn is_interactive(fields: &Fields) -> bool {
    fields
        .get("interactive")
        .is_some_and(|flag| flag.text() == "true")
}

/// Fails for a problem whose tests are no use to us.
pub fn tests(document: &Document, fields: &Fields) -> Parsed<Findings> {
    if is_interactive(fields) {
        return Err(fields.require("interactive", "the problem")?.error(
            "this problem is interactive, so its samples are dialogues and no tests; \
             write each case as the input of its interactor",
        ));
    }
    let read = |test: Node| {
        let fields = test.fields("a test")?;
        let input = Value::with_lf(&fields.require("input", "the test")?.string("`input`")?);
        let output = fields.read("output", |output| output.string("`output`"))?;
        let expected = output.as_deref().map(Value::with_lf);
        Ok(Example::new(
            &document.path,
            document.line_of(test),
            vec![input],
            expected,
        ))
    };
    let mut findings = Findings::default();
    for test in fields.require("tests", "the problem")?.items("`tests`")? {
        findings.push(document.locate(read(test)));
    }
    Ok(findings)
}

/// The files that the contest names in place of stdin and stdout, by their keys in `problem.json`.
pub fn files(fields: &Fields) -> Vec<(&'static str, String)> {
    let mut files = Vec::new();
    // The output's name is then only for the upload.
    if is_input_downloaded(fields) {
        return files;
    }
    for (stream, key) in [("input", "inputFile"), ("output", "outputFile")] {
        if stream_field(fields, stream, "type").as_deref() == Some("file")
            && let Some(name) = stream_field(fields, stream, "fileName")
        {
            files.push((key, name));
        }
    }
    files
}

/// A warning if the problem is stored with another input than the contest has.
pub fn input_warning(fields: &Fields) -> Option<&'static str> {
    if !is_input_downloaded(fields) {
        return None;
    }
    Some(
        "the contest gives the input as a file to download, and this problem uses stdin and stdout instead; \
         if your solution opens files, set `inputFile` and `outputFile` here",
    )
}

/// A pattern matches the name of an input that the contestant downloads, as in Hacker Cup.
fn is_input_downloaded(fields: &Fields) -> bool {
    stream_field(fields, "input", "type").as_deref() == Some("regex")
}

fn stream_field(fields: &Fields, stream: &str, key: &str) -> Option<String> {
    Some(
        fields
            .get(stream)?
            .fields("")
            .ok()?
            .get(key)?
            .string("")
            .ok()?
            .into_owned(),
    )
}
