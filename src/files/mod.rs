//! Walks a folder, and tells which of its files belong together.

pub mod text;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, Result};

pub struct Found {
    /// From the folder that the walk was based on.
    pub path: PathBuf,
    pub is_folder: bool,
}

/// What is under `base/folder`, in natural order, without dotfiles. A missing folder is empty.
pub fn walk(base: &Path, folder: &Path, depth: usize, errors: &mut Vec<Error>) -> Vec<Found> {
    let start = base.join(folder);
    let mut found = Vec::new();
    if start.symlink_metadata().is_err() {
        return found;
    }
    let shown = |path: &Path| path.strip_prefix(base).unwrap_or(path).to_owned();
    let is_hidden = |path: &Path| {
        path.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let entries = WalkDir::new(&start)
        .min_depth(1)
        .max_depth(depth)
        .follow_links(true)
        .into_iter();
    for entry in entries.filter_entry(|entry| !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() || entry.file_type().is_dir() => {
                found.push(Found {
                    path: shown(entry.path()),
                    is_folder: entry.file_type().is_dir(),
                })
            }
            Ok(entry) => errors.push(Error::at(
                shown(entry.path()),
                "this is neither a file nor a folder; remove it",
            )),
            // An editor's lock file is a hidden link to nothing.
            Err(error) if error.path().is_some_and(is_hidden) => {}
            Err(error) => {
                let path = shown(error.path().unwrap_or(&start));
                errors.push(match error.into_io_error() {
                    Some(cause) => Error::io(path, "read it")(cause),
                    None => Error::at(path, "this link leads back to a folder above it; remove it"),
                });
            }
        }
    }
    let name = |found: &Found| {
        found
            .path
            .strip_prefix(folder)
            .unwrap_or(&found.path)
            .display()
            .to_string()
    };
    let mut named: Vec<_> = found
        .into_iter()
        .map(|found| (name(&found), found))
        .collect();
    named.sort_by(|(a, _), (b, _)| natord::compare(a, b).then_with(|| a.cmp(b)));
    named.into_iter().map(|(_, found)| found).collect()
}

/// As [`walk`], for a folder outside the workspace, where the first trouble ends the command.
pub fn under(folder: &Path, depth: usize) -> Result<Vec<Found>> {
    let mut errors = Vec::new();
    let found = walk(Path::new(""), folder, depth, &mut errors);
    errors.into_iter().next().map_or(Ok(found), Err)
}

pub fn all_under(folder: &Path) -> Result<Vec<PathBuf>> {
    under(folder, usize::MAX).map(without_folders)
}

pub fn without_folders(found: Vec<Found>) -> Vec<PathBuf> {
    found
        .into_iter()
        .filter(|found| !found.is_folder)
        .map(|found| found.path)
        .collect()
}

pub fn name_of(path: &Path) -> &str {
    path.file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
}

pub fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|found| {
        wanted
            .iter()
            .any(|wanted| found.eq_ignore_ascii_case(wanted))
    })
}

/// The `.out` or `.ans` file of each `.in` file that has one, by their path without an extension.
pub fn answer_files<'a>(
    files: &'a [PathBuf],
    errors: &mut Vec<Error>,
) -> BTreeMap<PathBuf, &'a PathBuf> {
    let inputs = files.iter().filter(|path| has_extension(path, &["in"]));
    let inputs: HashSet<_> = inputs.map(|path| path.with_extension("")).collect();
    let mut answers = BTreeMap::new();
    for path in files
        .iter()
        .filter(|path| has_extension(path, &["out", "ans"]))
    {
        if !inputs.contains(&path.with_extension("")) {
            errors.push(Error::at(
                path,
                "this answer has no .in file beside it; add one, or remove this",
            ));
        } else if answers.insert(path.with_extension(""), path).is_some() {
            errors.push(Error::at(path, "this case has two answer files; keep one"));
        }
    }
    answers
}
