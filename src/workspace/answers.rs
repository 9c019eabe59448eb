//! Puts answers into case files, and leaves every other byte as it was.

use std::collections::HashMap;

use super::{Case, CaseFile, CaseFormat, Suite, read_case};
use crate::error::{Diagnostics, Result};
use crate::files::text;
use crate::json::{Document, Layout, insertions};
use crate::model::Value;

pub struct Answer<'a> {
    pub case: &'a Case,
    /// What was answered. The file may have been edited since.
    pub input: Vec<Value>,
    pub expected: Value,
}

type Written<'a> = Vec<&'a Answer<'a>>;

/// Returns the answers that were stored. The caller holds the workspace's lock.
pub fn store_answers<'a>(
    suite: &Suite,
    answers: &'a [Answer],
    diagnostics: &mut Diagnostics,
) -> Written<'a> {
    let mut stored = Vec::new();
    for answers in answers.chunk_by(|one, next| one.case.file.path == next.case.file.path) {
        let file = &answers[0].case.file;
        let written = match file.format {
            CaseFormat::Text { .. } => write_beside(suite, &answers[0]),
            _ => edit(suite, file, answers),
        };
        stored.extend(diagnostics.keep(written).unwrap_or_default());
    }
    stored
}

fn write_beside<'a>(suite: &Suite, answer: &'a Answer) -> Result<Written<'a>> {
    let workspace = &suite.workspace;
    let file = &answer.case.file;
    if suite.load(answer.case)?.input != answer.input {
        return Err(file.changed());
    }
    let is_answered = workspace.path(file.path.with_extension("ans")).exists();
    let is_written = !is_answered
        && workspace.create(&file.path.with_extension("out"), answer.expected.as_bytes())?;
    Ok(Vec::from_iter(is_written.then_some(answer)))
}

fn edit<'a>(suite: &Suite, file: &CaseFile, answers: &'a [Answer]) -> Result<Written<'a>> {
    let before = text::read(&suite.workspace.path(&file.path), &file.path)?;
    let document = Document::new(&file.path, before.text.clone());
    let mut waiting: HashMap<_, _> = answers
        .iter()
        .map(|answer| (&*answer.case.id, answer))
        .collect();
    let mut after = String::new();
    let mut copied = 0;
    let mut stored = Vec::new();
    for (id, fields) in file.objects(&document)? {
        let Some(answer) = waiting.remove(&*id) else {
            continue;
        };
        let fields = fields.map_err(|_| file.changed())?;
        let now = read_case(&fields, &suite.problem.interface).map_err(|_| file.changed())?;
        if now.input != answer.input {
            return Err(file.changed());
        }
        if now.expected.is_none() {
            for (at, piece) in insertions(
                &before.text,
                &document,
                &fields,
                &[("expected", Layout::from(&answer.expected))],
            ) {
                after.extend([&before.text[copied..at], &piece]);
                copied = at;
            }
            stored.push(answer);
        }
    }
    if !waiting.is_empty() {
        return Err(file.changed());
    }
    if !stored.is_empty() {
        after += &before.text[copied..];
        suite.workspace.rewrite(
            &file.path,
            &before.encode(&before.text),
            &before.encode(&after),
        )?;
    }
    Ok(stored)
}
