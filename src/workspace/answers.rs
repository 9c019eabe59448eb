//! Puts answers into case files, and leaves every other byte as it was.

use std::collections::HashMap;
use std::path::Path;

use super::{CaseFile, CaseFormat, Suite, Workspace, read_case, text};
use crate::error::{Error, Result};
use crate::json::{Document, Fields, Layout};
use crate::model::{Case, Value};

pub type Answer<'a> = (&'a Case, Value);

/// Returns the answers that were stored. The caller holds the workspace's lock.
pub fn store_answers<'a>(
    workspace: &Workspace,
    suite: &Suite,
    answers: &'a [Answer<'a>],
    errors: &mut Vec<Error>,
) -> Vec<&'a Answer<'a>> {
    let mut by_file: HashMap<&Path, Vec<&Answer>> = HashMap::new();
    for answer in answers {
        by_file.entry(&answer.0.path).or_default().push(answer);
    }
    let mut stored = Vec::new();
    for file in &suite.files {
        let Some(answers) = by_file.remove(&*file.path) else { continue };
        let outcome = match file.format {
            CaseFormat::Text { .. } => write_beside(workspace, file, answers),
            _ => edit(workspace, suite, file, answers),
        };
        match outcome {
            Ok(answers) => stored.extend(answers),
            Err(error) => errors.push(error),
        }
    }
    stored
}

fn write_beside<'a>(
    workspace: &Workspace,
    file: &CaseFile,
    mut answers: Vec<&'a Answer<'a>>,
) -> Result<Vec<&'a Answer<'a>>> {
    let is_answered = workspace.path(file.path.with_extension("ans")).exists();
    if is_answered || !workspace.create(&file.path.with_extension("out"), answers[0].1.as_str().as_bytes())? {
        answers.clear();
    }
    Ok(answers)
}

/// The file is read again, as it may have been edited while the solutions ran.
fn edit<'a>(
    workspace: &Workspace,
    suite: &Suite,
    file: &CaseFile,
    answers: Vec<&'a Answer<'a>>,
) -> Result<Vec<&'a Answer<'a>>> {
    let before = text::read(&workspace.path(&file.path), &file.path)?;
    let document = Document::new(before.text.clone());
    let mut waiting: HashMap<_, _> = answers.into_iter().map(|answer| (&*answer.0.id, answer)).collect();
    let (mut after, mut copied, mut stored) = (String::new(), 0, Vec::new());
    file.for_each_object(&document, |id, fields| {
        let (Some(&answer), Ok(fields)) = (waiting.get(&*id), fields) else { return };
        let Ok((input, expected)) = read_case(&fields, &suite.problem.interface) else { return };
        if input != answer.0.input {
            return;
        }
        waiting.remove(&*id);
        if expected.is_none() {
            for (at, piece) in insertions(&before.text, &document, &fields, &answer.1) {
                after.extend([&before.text[copied..at], &piece]);
                copied = at;
            }
            stored.push(answer);
        }
    })?;
    if !waiting.is_empty() {
        return Err(Error::at(
            &file.path,
            "its cases changed meanwhile, so it was left alone; run this again",
        ));
    }
    if !stored.is_empty() {
        after += &before.text[copied..];
        workspace.rewrite(
            &file.path,
            &before.encoding.encode(&before.text),
            &before.encoding.encode(&after),
        )?;
    }
    Ok(stored)
}

/// What to insert where, in order, so that `expected` is the object's last key and laid out like
/// the one before it.
fn insertions(original: &str, document: &Document, fields: &Fields, answer: &Value) -> Vec<(usize, String)> {
    let Some(last) = fields.entries.last() else { return Vec::new() };
    let span = |piece: &str| (document.offset_of(piece), document.offset_of(piece) + piece.len());
    let ((open, close), (key_start, key_end)) = (span(fields.object.text()), span(last.key.text()));
    let (value_start, value_end) = span(last.value.text());
    let is_tight = value_start == key_end + 1;
    let (space, layout) = (if is_tight { "" } else { " " }, Layout::from(answer));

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
