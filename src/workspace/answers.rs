//! Stores expected answers for cases that have none, and leaves every other byte of their files as it was.
//!
//! The user may have edited a file since its answers were computed. So each case is read again first. If its input
//! has changed, the whole file is left alone. If the case has an answer by now, that answer is kept.

use std::collections::HashMap;

use super::case_file::{Case, CaseFile, CaseFormat, read_case};
use super::suite::Suite;
use crate::error::{Diagnostics, Result};
use crate::files::text;
use crate::json::{Document, PrettyJson, insertions};
use crate::model::Value;

/// An answer that is to be stored in a case.
pub struct NewAnswer<'a> {
    pub case: &'a Case,
    /// The input for which the answer was computed.
    pub input: Vec<Value>,
    pub expected: Value,
}

/// Stores the answers, and returns those that were stored. The caller must hold the workspace's lock.
///
/// Put the answers for one file next to each other in `answers`, so that the file is written only once.
pub fn store_answers<'a>(
    suite: &Suite,
    answers: &'a [NewAnswer],
    diagnostics: &mut Diagnostics,
) -> Vec<&'a NewAnswer<'a>> {
    let mut stored = Vec::new();
    for file_answers in answers.chunk_by(|left, right| left.case.file.path == right.case.file.path)
    {
        let file = &file_answers[0].case.file;
        let result = match file.format {
            // An `.in` file holds exactly one case.
            CaseFormat::Text { .. } => create_out_file(suite, &file_answers[0]),
            CaseFormat::Json | CaseFormat::JsonLines => edit_json_file(suite, file, file_answers),
        };
        match result {
            Ok(stored_in_file) => stored.extend(stored_in_file),
            Err(error) => diagnostics.errors.push(error),
        }
    }
    stored
}

/// Writes an `.out` file beside the case's `.in` file. Returns an empty list if the case already has an answer.
fn create_out_file<'a>(suite: &Suite, answer: &'a NewAnswer) -> Result<Vec<&'a NewAnswer<'a>>> {
    let workspace = &suite.workspace;
    let file = &answer.case.file;
    if suite.load(answer.case)?.input != answer.input {
        return Err(file.changed_error());
    }
    if workspace.path(file.path.with_extension("ans")).exists() {
        return Ok(Vec::new());
    }
    let is_created =
        workspace.create(&file.path.with_extension("out"), answer.expected.as_bytes())?;
    if is_created {
        Ok(vec![answer])
    } else {
        Ok(Vec::new())
    }
}

/// Adds the key `expected` to cases in a JSON file. Returns the answers that were added.
fn edit_json_file<'a>(
    suite: &Suite,
    file: &CaseFile,
    answers: &'a [NewAnswer],
) -> Result<Vec<&'a NewAnswer<'a>>> {
    let original = text::read(&suite.workspace.path(&file.path), &file.path)?;
    let document = Document::new(&file.path, original.text.clone());
    let mut remaining: HashMap<_, _> = answers
        .iter()
        .map(|answer| (&*answer.case.id, answer))
        .collect();

    // The new text is the original, copied piece by piece, with the answers between the pieces.
    let mut new_text = String::new();
    let mut copied_bytes = 0;
    let mut stored = Vec::new();
    for object in file.case_objects(&document)? {
        let Some(answer) = remaining.remove(&*object.id) else {
            continue;
        };
        let fields = object.fields.map_err(|_| file.changed_error())?;
        let current =
            read_case(&fields, &suite.problem.interface).map_err(|_| file.changed_error())?;
        if current.input != answer.input {
            return Err(file.changed_error());
        }
        if current.expected.is_some() {
            continue;
        }
        let new_entries = [("expected", PrettyJson::from(&answer.expected))];
        for insertion in insertions(&original.text, &document, &fields, &new_entries) {
            new_text += &original.text[copied_bytes..insertion.offset];
            new_text += &insertion.text;
            copied_bytes = insertion.offset;
        }
        stored.push(answer);
    }
    if !remaining.is_empty() {
        // A case has been removed from the file, or renamed.
        return Err(file.changed_error());
    }
    if !stored.is_empty() {
        new_text += &original.text[copied_bytes..];
        let old_bytes = original.encode(&original.text);
        let new_bytes = original.encode(&new_text);
        suite
            .workspace
            .rewrite(&file.path, &old_bytes, &new_bytes)?;
    }
    Ok(stored)
}
