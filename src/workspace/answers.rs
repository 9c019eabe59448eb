//! Puts answers into case files, and leaves every other byte as it was.

use std::collections::HashMap;

use super::{Case, CaseFile, CaseFormat, Suite, read_case, text};
use crate::error::{Diagnostics, Result};
use crate::json::{Document, Fields, Layout};
use crate::model::Value;

pub struct Answer<'a> {
    pub case: &'a Case,
    /// What was answered. The file may have been edited since.
    pub input: Vec<Value>,
    pub expected: Value,
}

type Written<'a> = Vec<&'a Answer<'a>>;

/// Returns the answers that were stored. The caller holds the workspace's lock.
pub fn store_answers<'a>(suite: &Suite, answers: &'a [Answer], diagnostics: &mut Diagnostics) -> Written<'a> {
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
    let is_written =
        !is_answered && workspace.create(&file.path.with_extension("out"), answer.expected.as_bytes())?;
    Ok(Vec::from_iter(is_written.then_some(answer)))
}

fn edit<'a>(suite: &Suite, file: &CaseFile, answers: &'a [Answer]) -> Result<Written<'a>> {
    let before = text::read(&suite.workspace.path(&file.path), &file.path)?;
    let document = Document::new(&file.path, before.text.clone());
    let mut waiting: HashMap<_, _> = answers.iter().map(|answer| (&*answer.case.id, answer)).collect();
    let mut after = String::new();
    let mut copied = 0;
    let mut stored = Vec::new();
    for (id, fields) in file.objects(&document)? {
        let Some(answer) = waiting.remove(&*id) else { continue };
        let fields = fields.map_err(|_| file.changed())?;
        let now = read_case(&fields, &suite.problem.interface).map_err(|_| file.changed())?;
        if now.input != answer.input {
            return Err(file.changed());
        }
        if now.expected.is_none() {
            for (at, piece) in insertions(&before.text, &document, &fields, &answer.expected) {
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
        suite.workspace.rewrite(&file.path, &before.encode(&before.text), &before.encode(&after))?;
    }
    Ok(stored)
}

/// What to insert where, in order, so that `expected` is the object's last key and laid out like
/// the one before it.
fn insertions(original: &str, document: &Document, fields: &Fields, answer: &Value) -> Vec<(usize, String)> {
    let Some(last) = fields.entries.last() else { return Vec::new() };
    let span = |piece: &str| (document.offset_of(piece), document.offset_of(piece) + piece.len());
    let (open, close) = span(fields.object.text());
    let (key_start, key_end) = span(last.key.text());
    let (value_start, value_end) = span(last.value.text());
    let is_tight = value_start == key_end + 1;
    let space = if is_tight { "" } else { " " };
    let layout = Layout::from(answer);

    let lead = &original[open..key_start];
    let own_line = lead.rfind(['\n', '\r']).map(|at| lead.split_at(at + 1));
    let Some((above, indent)) = own_line.filter(|(_, indent)| indent.trim().is_empty()) else {
        let value = if is_tight { answer.to_string() } else { layout.one_line() };
        return vec![(value_end, format!(",{space}\"expected\":{space}{value}"))];
    };
    let line_end = if above.ends_with("\r\n") { "\r\n" } else { &above[above.len() - 1..] };
    let wrapped = Layout::object([("expected", layout)]).to_file();
    let lines = wrapped.lines().filter_map(|line| line.strip_prefix("  "));
    let entry: String = lines.flat_map(|line| [line_end, indent, line]).collect();

    // A comment after the last value stays on that value's line.
    let tail = &original[value_end..close - 1];
    let rest_of_line = tail.find(['\n', '\r']).map_or("", |end| &tail[..end]);
    let (comma, comment) =
        rest_of_line.trim_start().strip_prefix(',').map_or(("", rest_of_line), |rest| (",", rest));
    let comment = comment.trim();
    let is_closed = comment.starts_with("//") || (comment.starts_with("/*") && comment.ends_with("*/"));
    let may_have_comma =
        tail[rest_of_line.len()..].contains(',') || (comment.starts_with("/*") && comment.contains(','));
    if !is_closed || (comma.is_empty() && may_have_comma) {
        return vec![(value_end, format!(",{entry}"))];
    }
    let separator = if comma.is_empty() { "," } else { "" };
    vec![(value_end, separator.to_owned()), (value_end + rest_of_line.len(), entry + comma)]
}
