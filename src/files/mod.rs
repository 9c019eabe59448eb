//! Lists, reads and writes files. This module does not know what a problem or a solution is.
//!
//! This file walks folders and has helpers for file names. [`text`] reads files, and [`write`](mod@write) writes
//! them safely.

pub mod staging;
pub mod text;
pub mod write;

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, Result};

/// The folder, at the root of a workspace, that has a folder of cases for each problem.
pub const CASES: &str = "cases";
/// The folder, at the root of a workspace, that has a folder of solutions for each problem.
pub const SOLUTIONS: &str = "solutions";

/// A file or a folder that [`walk`] found.
pub struct WalkEntry {
    /// The path, relative to the `base` that was given to [`walk`].
    pub path: PathBuf,
    pub is_folder: bool,
}

/// Lists everything under `base/folder`, down to `max_depth` levels, in natural order: `case2` comes before
/// `case10`.
///
/// Links are followed, and names that start with a dot are skipped. A folder that does not exist counts as empty.
/// Anything that cannot be read is added to `errors`, and the walk goes on.
pub fn walk(
    base: &Path,
    folder: &Path,
    max_depth: usize,
    errors: &mut Vec<Error>,
) -> Vec<WalkEntry> {
    let start = base.join(folder);
    if start.symlink_metadata().is_err() {
        return Vec::new();
    }
    let relative = |path: &Path| path.strip_prefix(base).unwrap_or(path).to_owned();
    let walker = WalkDir::new(&start)
        .min_depth(1)
        .max_depth(max_depth)
        .follow_links(true);
    let mut entries = Vec::new();
    for result in walker
        .into_iter()
        .filter_entry(|entry| !is_hidden(entry.path()))
    {
        match result {
            Ok(entry) => {
                let path = relative(entry.path());
                let is_folder = entry.file_type().is_dir();
                if is_folder || entry.file_type().is_file() {
                    entries.push(WalkEntry { path, is_folder });
                } else {
                    errors.push(Error::at(
                        path,
                        "this is neither a file nor a folder; remove it",
                    ));
                }
            }
            // An editor's lock file is a hidden link that leads nowhere, and it is not worth an error.
            Err(error) if error.path().is_some_and(is_hidden) => {}
            Err(error) => {
                let path = relative(error.path().unwrap_or(&start));
                errors.push(walk_error(path, error));
            }
        }
    }
    sort_by_path(entries, folder)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn walk_error(path: PathBuf, error: walkdir::Error) -> Error {
    match error.into_io_error() {
        Some(cause) => Error::io(path, "read this file or folder")(cause),
        None => Error::at(
            path,
            "this link leads back to a folder that contains it; remove the link",
        ),
    }
}

/// Sorts entries by their paths inside `folder`, in natural order.
fn sort_by_path(entries: Vec<WalkEntry>, folder: &Path) -> Vec<WalkEntry> {
    // Each path is converted to a string once, and not in every comparison.
    let mut keyed_entries = Vec::with_capacity(entries.len());
    for entry in entries {
        let inner_path = entry.path.strip_prefix(folder).unwrap_or(&entry.path);
        keyed_entries.push((inner_path.display().to_string(), entry));
    }
    keyed_entries.sort_by(|(left, _), (right, _)| natural_order(left, right));
    keyed_entries.into_iter().map(|(_, entry)| entry).collect()
}

/// Compares names so that `case2` comes before `case10`. Only identical names are equal.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    natord::compare(left, right).then_with(|| left.cmp(right))
}

/// Lists a folder as [`walk`] does, but fails if anything in it cannot be read. The paths start with `folder`.
pub fn try_walk(folder: &Path, max_depth: usize) -> Result<Vec<WalkEntry>> {
    let mut errors = Vec::new();
    let entries = walk(Path::new(""), folder, max_depth, &mut errors);
    match errors.into_iter().next() {
        Some(first_error) => Err(first_error),
        None => Ok(entries),
    }
}

/// Lists the files under a folder, at any depth. Fails if anything in the folder cannot be read.
pub fn all_files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    try_walk(folder, usize::MAX).map(without_folders)
}

/// Returns the paths of the entries that are files.
pub fn without_folders(entries: Vec<WalkEntry>) -> Vec<PathBuf> {
    entries
        .into_iter()
        .filter(|entry| !entry.is_folder)
        .map(|entry| entry.path)
        .collect()
}

/// Returns the last part of a path, or `""` if there is none or it is not valid Unicode.
pub fn file_name_of(path: &Path) -> &str {
    path.file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
}

/// Returns whether a path has one of these extensions, in upper or lower case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let Some(path_extension) = path.extension() else {
        return false;
    };
    extensions
        .iter()
        .any(|extension| path_extension.eq_ignore_ascii_case(extension))
}

/// Finds the `.out` or `.ans` file that belongs to each `.in` file. The keys are the paths without an extension,
/// so `big/01` maps to `big/01.out`.
///
/// An answer with no input, and a second answer for one input, are added to `errors`.
pub fn answer_files<'a>(
    files: &'a [PathBuf],
    errors: &mut Vec<Error>,
) -> BTreeMap<PathBuf, &'a PathBuf> {
    let input_stems: HashSet<_> = files
        .iter()
        .filter(|path| has_extension(path, &["in"]))
        .map(|path| path.with_extension(""))
        .collect();
    let mut answers = BTreeMap::new();
    for path in files {
        if !has_extension(path, &["out", "ans"]) {
            continue;
        }
        let stem = path.with_extension("");
        if !input_stems.contains(&stem) {
            let message = "this answer has no .in file with the same name; add the input, or remove the answer";
            errors.push(Error::at(path, message));
        } else if answers.insert(stem, path).is_some() {
            errors.push(Error::at(path, "this case has two answer files; keep one"));
        }
    }
    answers
}
