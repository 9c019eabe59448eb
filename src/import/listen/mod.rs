//! Stores the problems that the Competitive Companion browser extension sends to `verdikt listen`.
//!
//! A problem is named after its title: "A. Watermelon" becomes `a-watermelon`. If another problem
//! has that name, a number is added, as in `a-watermelon-2`. A problem that was sent before is
//! recognised by its title and its URL, and it only gains the tests that it does not have yet.

mod server;

use std::path::Path;

use heck::ToKebabCase;

pub use server::Listener;

use super::draft::{Draft, ProblemSource, SignatureOptions};
use super::{ExampleOrigin, NamedText, add, companion};
use crate::error::{Diagnostics, Error, Result};
use crate::files::{CASES, SOLUTIONS};
use crate::json::Document;
use crate::words::NO_PROGRESS;
use crate::workspace::{PROBLEM_FILE, Workspace};

/// A folder's name can have at most 255 bytes. This many characters fit even at four bytes each, with a
/// number after them.
const MAX_NAME_CHARS: usize = 60;

/// A problem that was received and stored.
pub struct ReceivedProblem {
    pub name: String,
    pub title: String,
    /// Whether the problem was created. If not, it was in the workspace already.
    pub is_new: bool,
    /// The number of cases that were added.
    pub new_case_count: usize,
}

/// Stores the problem that is described by `body`, the JSON of one request. If `is_strict` is set,
/// a missing compiler or interpreter is an error.
pub fn receive(
    workspace: &Workspace,
    is_strict: bool,
    body: NamedText,
    diagnostics: &mut Diagnostics,
) -> Result<ReceivedProblem> {
    let document = Document::new(&body.path, body.text.clone());
    let root = document.locate(document.root())?;
    let fields = document.locate(root.fields("the problem"))?;
    if !companion::is_companion(&fields) {
        let message = "this is not Competitive Companion's JSON, which has `name` and `tests`";
        return Err(Error::at(&body.path, message));
    }
    let title = top_level_string(&document, "name").unwrap_or_default();
    let url = top_level_string(&document, "url");
    let name = choose_name(workspace, &title, url.as_deref());
    let is_new = is_name_free(workspace, &name);
    let tests = document.locate(fields.require("tests", "the problem"))?;
    let has_usable_tests = !companion::is_interactive(&fields) && tests.children().next().is_some();

    let with_name = |error: Error| Error {
        message: format!("`{name}` was not stored: {}", error.message),
        ..error
    };
    if is_new {
        create_problem(workspace, &name, body.clone(), diagnostics).map_err(with_name)?;
    }
    let mut new_case_count = 0;
    if has_usable_tests {
        let examples = ExampleOrigin::Text(body);
        let added = add(
            workspace,
            is_strict,
            &name,
            &examples,
            diagnostics,
            NO_PROGRESS,
        )
        .map_err(with_name)?;
        new_case_count = added.stored.added.len();
    }
    Ok(ReceivedProblem {
        name,
        title,
        is_new,
        new_case_count,
    })
}

fn create_problem(
    workspace: &Workspace,
    name: &str,
    json: NamedText,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    Draft::check_name(name)?;
    let source = ProblemSource::Json(json);
    let mut draft = Draft::new(
        name,
        source,
        &SignatureOptions::default(),
        None,
        workspace.config(),
    )?;
    // Parsing the problem checks that it is valid, before anything is written.
    draft.problem()?;
    draft.install(workspace)?;
    diagnostics.warnings.append(&mut draft.warnings);
    Ok(())
}

/// Returns the first of `title`, `title-2`, `title-3` and so on that is either free or the name of
/// this same problem.
fn choose_name(workspace: &Workspace, title: &str, url: Option<&str>) -> String {
    let base_name = folder_name(title);
    let mut name = base_name.clone();
    let mut number = 1;
    while !is_name_free(workspace, &name) && !is_same_problem(workspace, &name, title, url) {
        number += 1;
        name = format!("{base_name}-{number}");
    }
    name
}

/// Returns whether nothing in `cases/` or `solutions/` has this name. Even a broken link or an
/// empty folder belongs to the user, so its name is not free.
fn is_name_free(workspace: &Workspace, name: &str) -> bool {
    [CASES, SOLUTIONS].iter().all(|folder| {
        let path = workspace.path(folder).join(name);
        path.symlink_metadata().is_err()
    })
}

/// Returns whether the stored problem `name` has the given title and URL.
fn is_same_problem(workspace: &Workspace, name: &str, title: &str, url: Option<&str>) -> bool {
    if title.is_empty() {
        return false;
    }
    let path = Path::new(CASES).join(name).join(PROBLEM_FILE);
    let stored = Document::new(&path, workspace.read(&path).unwrap_or_default());
    top_level_string(&stored, "title").as_deref() == Some(title)
        && top_level_string(&stored, "url").as_deref() == url
}

/// Returns the string under `key` in a JSON object, or `None` if there is no such string.
fn top_level_string(document: &Document, key: &str) -> Option<String> {
    // The `""` arguments would describe the value in an error message, but errors are dropped here.
    let fields = document.root().ok()?.fields("").ok()?;
    let value = fields.get(key)?.string("").ok()?;
    Some(value.into_owned())
}

/// Turns a title into a folder's name. The name has only letters, digits and inner hyphens, so it
/// cannot be a path to another folder.
fn folder_name(title: &str) -> String {
    let words = title.replace(['\'', '’'], "").to_lowercase();
    let name: String = words.to_kebab_case().chars().take(MAX_NAME_CHARS).collect();
    match name.trim_end_matches('-') {
        "" => "problem".to_owned(),
        name => name.to_owned(),
    }
}
