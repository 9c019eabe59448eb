//! A package's submissions, each with the verdict that its folder declares.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::package::{Package, entries, is_python_2, language_of, usual_extension};
use crate::error::Result;
use crate::files::text;
use crate::files::{self, name_of};
use crate::import::draft::{Contents, Draft};
use crate::language;

/// With what follows `verdikt: expect`. Kattis counts running out of memory as a run-time error.
const FOLDERS: [(&str, Option<&str>); 7] = [
    ("accepted", None),
    ("wrong_answer", Some("WA")),
    ("time_limit_exceeded", Some("TLE")),
    ("run_time_error", Some("RE|MLE")),
    ("brute_force", Some("TLE|RE|MLE")),
    ("rejected", Some(ANY_FAILURE)),
    ("partially_accepted", Some(ANY_FAILURE)),
];
const ANY_FAILURE: &str = "WA|TLE|RE|MLE|OLE";

pub fn import(draft: &mut Draft, package: &Package) -> Result<()> {
    let mut taken = HashSet::new();
    for folder in entries(&package.folder.join("submissions"))? {
        let kind = name_of(&folder);
        if !folder.is_dir() {
            draft.warn(
                &folder,
                "left out: only a submission's folder says what verdict it gets",
            );
        }
        for path in entries(&folder)? {
            let verdict = FOLDERS
                .iter()
                .find(|(name, _)| *name == kind)
                .map(|&(_, verdict)| verdict);
            let verdict = verdict.ok_or_else(|| format!("the folder `{kind}` declares no verdict"));
            match verdict.and_then(|verdict| convert(package, &path, verdict)) {
                Ok((mut name, bytes)) => {
                    // Some file systems do not tell cases apart.
                    while !taken.insert(name.to_lowercase()) {
                        name = format!("{kind}_{name}");
                    }
                    draft.add_solution(name, Contents::Bytes(bytes));
                }
                Err(reason) => draft.warn(&path, format!("left out: {reason}")),
            }
        }
    }
    Ok(())
}

/// A solution's file name and contents; or why the submission cannot be one.
fn convert(
    package: &Package,
    submission: &Path,
    verdict: Option<&str>,
) -> Result<(String, Vec<u8>), String> {
    let path = only_file(submission)?;
    let language =
        language_of(&path).ok_or_else(|| format!("it is not {}", language::choices()))?;
    if !package.has(&path) {
        return Err("Kattis passes over a file with such a name".to_owned());
    }
    let file = text::read(&path, &path).map_err(|error| error.message)?;
    let mut text = package.with_constants(file.text.clone());
    if is_python_2(&text) {
        return Err("it is Python 2".to_owned());
    }
    // At the end, the comment moves neither a shebang nor any line number.
    if let Some(verdict) = verdict {
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let gap = if text.ends_with('\n') { "" } else { line_end };
        text += &format!(
            "{gap}{} verdikt: expect {verdict}{line_end}",
            language.facts().comment
        );
    }
    Ok((solution_name(submission, &path), file.encode(&text)))
}

/// A name that starts with `_` would be a module's, and the solution would never be judged.
fn solution_name(submission: &Path, file: &Path) -> String {
    let mut stem = file.file_stem().unwrap_or_default().to_string_lossy();
    if stem == "__main__" && submission != file {
        stem = name_of(submission).into();
    }
    let stem = match stem.trim_start_matches(['_', '.', '-']) {
        "" => "submission",
        rest => rest,
    };
    format!("{stem}.{}", usual_extension(file))
}

fn only_file(submission: &Path) -> Result<PathBuf, String> {
    if !submission.is_dir() {
        return Ok(submission.to_owned());
    }
    let mut files = files::all_under(submission).map_err(|error| error.message)?;
    // An empty __init__.py only marks the folder as a Python package.
    files.retain(|file| {
        name_of(file) != "__init__.py" || !file.metadata().is_ok_and(|it| it.len() == 0)
    });
    match &files[..] {
        [file] => Ok(file.clone()),
        _ => Err("a solution is one file".to_owned()),
    }
}
