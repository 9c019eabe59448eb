//! Stores the problems that Competitive Companion sends.

mod server;

use std::path::Path;

use heck::ToKebabCase;

pub use server::Listener;

use super::draft::{Choices, Draft, Material};
use super::{Examples, Text, add, companion};
use crate::error::{Diagnostics, Error, Result};
use crate::json::Document;
use crate::words::QUIET;
use crate::workspace::{CASES, PROBLEM_FILE, SOLUTIONS, Workspace};

/// At four bytes each, with a number after them, they still fit a folder's name.
const MAX_NAME_CHARS: usize = 60;

pub struct Received {
    pub name: String,
    pub title: String,
    pub is_new: bool,
    /// How many it gained.
    pub cases: usize,
}

/// A problem that was sent before gains only the tests that it lacks.
pub fn receive(
    workspace: &Workspace,
    is_strict: bool,
    sent: Text,
    diagnostics: &mut Diagnostics,
) -> Result<Received> {
    let document = Document::new(&sent.path, sent.text.clone());
    let fields = document.locate(document.root().and_then(|root| root.fields("the problem")))?;
    if !companion::is_companion(&fields) {
        return Err(Error::at(
            &sent.path,
            "this is not Competitive Companion's JSON, which has `name` and `tests`",
        ));
    }
    let identity = [text_in(&document, "name"), text_in(&document, "url")];
    let title = identity[0].clone().unwrap_or_default();
    let is_same = |name: &str| {
        let path = Path::new(CASES).join(name).join(PROBLEM_FILE);
        let held = Document::new(&path, workspace.read(&path).unwrap_or_default());
        !title.is_empty() && [text_in(&held, "title"), text_in(&held, "url")] == identity
    };
    // Even a link or an empty folder is the user's.
    let is_free = |name: &str| {
        [CASES, SOLUTIONS]
            .iter()
            .all(|top| workspace.path(top).join(name).symlink_metadata().is_err())
    };
    let stem = folder_name(&title);
    let mut names =
        std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
    let name = names
        .find(|name| is_free(name) || is_same(name))
        .expect("numbers do not end");
    let is_new = is_free(&name);
    let tests = document.locate(fields.require("tests", "the problem"))?;
    let has_tests = !companion::is_interactive(&fields) && tests.children().next().is_some();
    let store = |diagnostics: &mut Diagnostics| {
        if is_new {
            Draft::check_name(&name)?;
            let json = Material::Json(Text {
                path: sent.path.clone(),
                text: sent.text.clone(),
            });
            let mut draft = Draft::of(&name, json, &Choices::default(), None, workspace.config())?;
            draft.problem()?;
            draft.install(workspace)?;
            diagnostics.warnings.append(&mut draft.warnings);
        }
        if !has_tests {
            return Ok(0);
        }
        Ok(add(
            workspace,
            is_strict,
            &name,
            &Examples::Text(sent),
            diagnostics,
            QUIET,
        )?
        .stored
        .added
        .len())
    };
    let cases = store(diagnostics).map_err(|error: Error| Error {
        message: format!("`{name}` was not stored: {}", error.message),
        ..error
    })?;
    Ok(Received {
        name,
        title,
        is_new,
        cases,
    })
}

fn text_in(document: &Document, key: &str) -> Option<String> {
    Some(
        document
            .root()
            .ok()?
            .fields("")
            .ok()?
            .get(key)?
            .string("")
            .ok()?
            .into_owned(),
    )
}

/// Only letters, digits and inner hyphens, so it leads nowhere else.
fn folder_name(title: &str) -> String {
    let name = String::from_iter(
        title
            .replace(['\'', '’'], "")
            .to_lowercase()
            .to_kebab_case()
            .chars()
            .take(MAX_NAME_CHARS),
    );
    Some(name.trim_end_matches('-'))
        .filter(|name| !name.is_empty())
        .unwrap_or("problem")
        .to_owned()
}
