//! Pasted JSON: our own cases, Competitive Companion's tests, or a LeetCode question object.

use std::path::Path;

use crate::error::{Error, Result};
use crate::import::companion;
use crate::import::draft::question_in;
use crate::json::{Document, Node, Parsed};
use crate::problem::CaseData;
use crate::problem::Interface;
use crate::statement::example::{Example, Findings};
use crate::statement::paste::find_examples;
use crate::workspace::read_case;

/// Nothing if the text is not JSON of one of these kinds.
pub fn find(document: &Document, interface: &Interface) -> Result<Option<Findings>> {
    let cases: Vec<_> = match document.root() {
        Ok(root) if root.is_object() => {
            let fields = document.locate(root.fields("a case"))?;
            if companion::is_companion(&fields) {
                if !interface.is_stream() {
                    let message = "these are the tests of a stdin/stdout problem, and this is not one; \
                                   start one from them with `verdikt new`";
                    return Err(Error::at(&document.path, message));
                }
                return document
                    .locate(companion::tests(document, &fields))
                    .map(Some);
            }
            if let Some(findings) = in_question(root, &document.path, interface) {
                return findings.map(Some);
            }
            vec![Ok(root)]
        }
        Ok(root) if root.children().any(Node::is_object) => root.children().map(Ok).collect(),
        Err(_) if document.lines().take(2).flatten().any(Node::is_object) => {
            document.lines().collect()
        }
        Err(fault) if opens_like_cases(document) => return Err(document.error(fault)),
        _ => return Ok(None),
    };
    let mut findings = Findings::default();
    for case in cases {
        let example = case.and_then(|case| read(document, case, interface));
        findings.push(document.locate(example));
    }
    Ok(Some(findings))
}

fn opens_like_cases(document: &Document) -> bool {
    let text = document.text().trim_start();
    let object = text
        .strip_prefix('[')
        .unwrap_or(text)
        .trim_start()
        .strip_prefix('{');
    object.is_some_and(|inside| inside.trim_start().starts_with(['"', '\'', '“']))
}

fn read(document: &Document, case: Node, interface: &Interface) -> Parsed<Example> {
    let fields = case.fields("a case")?;
    let CaseData { input, expected } = read_case(&fields, interface)?;
    let text = |key| {
        fields
            .get(key)
            .map(|node| node.string("").map_or(node.text().to_owned(), String::from))
    };
    let example = Example::new(&document.path, document.line_of(case), input, expected);
    Ok(Example {
        name: text("name"),
        note: text("note"),
        ..example
    })
}

/// The examples in a question object's statement. Their lines are the statement's own.
fn in_question(root: Node, path: &Path, interface: &Interface) -> Option<Result<Findings>> {
    let question = question_in(root)?;
    let (key, text) = ["content", "translatedContent", "exampleTestcases"]
        .into_iter()
        .find_map(|key| Some((key, question.get(key)?.string("").ok()?)))?;
    let path = format!("{} (`{key}`)", path.display());
    Some(find_examples(&text, Path::new(&path), interface))
}
