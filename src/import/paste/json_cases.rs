//! Pasted JSON: our own cases, Competitive Companion's tests, or a LeetCode question object.

use std::path::Path;
use std::sync::Arc;

use super::Paste;
use crate::error::{Error, Result};
use crate::import::companion;
use crate::import::draft::question_in;
use crate::import::example::{Example, Findings};
use crate::json::{Document, Misread, Node};
use crate::model::Interface;
use crate::workspace::read_case;

/// Nothing if the text is not JSON of one of these kinds.
pub fn find(document: &Document, path: &Arc<Path>, interface: &Interface) -> Result<Option<Findings>> {
    let located = |misread| document.error(path, misread);
    let cases: Vec<_> = match document.root() {
        Ok(root) if root.is_object() => {
            let fields = root.fields("a case").map_err(located)?;
            if companion::is_companion(&fields) {
                if !matches!(interface, Interface::Stdio) {
                    let message = "these are the tests of a stdin/stdout problem, and this is not one; \
                                   start one from them with `verdikt new`";
                    return Err(Error::at(path, message));
                }
                return companion::tests(document, &fields, path).map(Some).map_err(located);
            }
            if let Some(findings) = in_question(root, path, interface) {
                return Ok(Some(findings));
            }
            vec![Ok(root)]
        }
        Ok(root) => match root.items("") {
            Ok(items) if items.iter().any(|item| item.is_object()) => items.into_iter().map(Ok).collect(),
            _ => return Ok(None),
        },
        Err(_) if document.lines().take(2).flatten().any(Node::is_object) => document.lines().collect(),
        Err(misread) if opens_like_cases(document) => return Err(located(misread)),
        Err(_) => return Ok(None),
    };
    let mut findings = Findings::default();
    for case in cases {
        findings.push(case.and_then(|case| read(document, case, path, interface)).map_err(located));
    }
    Ok(Some(findings))
}

fn opens_like_cases(document: &Document) -> bool {
    let text = document.text().trim_start();
    let object = text.strip_prefix('[').unwrap_or(text).trim_start().strip_prefix('{');
    object.is_some_and(|inside| inside.trim_start().starts_with(['"', '\'', '“']))
}

fn read<'a>(
    document: &Document,
    case: Node<'a>,
    path: &Arc<Path>,
    interface: &Interface,
) -> Result<Example, Misread<'a>> {
    let fields = case.fields("a case")?;
    let (input, expected) = read_case(&fields, interface)?;
    let text = |key| fields.get(key).map(|node| node.string("").map_or(node.text().to_owned(), String::from));
    let example = Example::new(path, document.line_of(case.text()), input, expected);
    Ok(Example { name: text("name"), note: text("note"), ..example })
}

/// The examples in a question object's statement. Their lines are the statement's own.
fn in_question(root: Node, path: &Path, interface: &Interface) -> Option<Findings> {
    let question = question_in(root)?;
    let (key, text) = ["content", "translatedContent", "exampleTestcases"]
        .into_iter()
        .find_map(|key| Some((key, question.get(key)?.string("").ok()?)))?;
    let path = Path::new(&format!("{} (`{key}`)", path.display())).into();
    Some(Paste::new(&text.replace("\r\n", "\n"), &path, interface).find())
}
