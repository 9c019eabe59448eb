//! Finds the files and folders whose paths are in a command's arguments, such as `lib/a.a` in
//! `-Wl,lib/a.a`.
//!
//! A build depends on such files, but compilers do not list them. Every tool has its own flags, so
//! this module tries every part of every argument as a path. A wrong guess only causes a needless
//! rebuild.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::without_duplicates;
use crate::language::fingerprint::fingerprint;

/// The characters that can come before a path, as in `-Wl,lib/a.a`, `--extern=a=lib/a.rlib`,
/// `a.jar:b.jar` and `@options.txt`.
const SEPARATORS: [char; 4] = [',', '=', ':', '@'];

/// Returns the existing files whose paths are in `arguments`. Relative paths start from `root`.
pub fn files(arguments: &[String], root: &Path) -> Vec<PathBuf> {
    let mut paths = possible_paths(arguments, root);
    paths.retain(|path| root.join(path).is_file());
    paths
}

/// Returns the existing folders whose paths are in `arguments`. Relative paths start from `root`.
pub fn folders(arguments: &[String], root: &Path) -> Vec<PathBuf> {
    let mut paths = possible_paths(arguments, root);
    paths.retain(|path| root.join(path).is_dir());
    paths
}

/// Returns each file whose path is in `arguments`, with a hash of its contents, for use in a cache
/// key.
pub fn fingerprint_files(arguments: &[String], root: &Path) -> Vec<(PathBuf, u64)> {
    let mut fingerprints = Vec::new();
    for file in files(arguments, root) {
        let hash = fingerprint(&root.join(&file));
        fingerprints.push((file, hash));
    }
    fingerprints
}

/// Returns each argument, and also its parts between the [`SEPARATORS`]. For example, `-Wl,lib/a.a`
/// gives `-Wl`, `lib/a.a` and the whole argument.
///
/// An argument such as `@options.txt` refers to a file of options. The arguments in that file are
/// included too.
pub fn split_into_parts(arguments: &[String], root: &Path) -> Vec<String> {
    let mut pending = arguments.to_vec();
    let mut seen_options_files = HashSet::new();
    let mut parts = Vec::new();
    while let Some(argument) = pending.pop() {
        parts.extend(argument.split(SEPARATORS).map(String::from));
        // A path may itself contain a separator, so all that follows each separator is a part too.
        for (offset, _) in argument.match_indices(SEPARATORS) {
            parts.push(argument[offset + 1..].to_owned());
        }
        if let Some((_, options_file)) = argument.split_once('@')
            && seen_options_files.insert(options_file.to_owned())
        {
            pending.extend(read_options_file(&root.join(options_file)));
        }
        parts.push(argument);
    }
    parts.retain(|part| !part.is_empty());
    without_duplicates(parts)
}

/// Returns the arguments in a file of options, or nothing if `path` is not a readable file.
fn read_options_file(path: &Path) -> Vec<String> {
    if !path.is_file() {
        return Vec::new();
    }
    let text = fs::read_to_string(path).unwrap_or_default();
    // gcc splits such a file as a shell would, and rustc takes one argument from each line. So the
    // file is split in both ways.
    let mut arguments = shlex::split(&text).unwrap_or_default();
    arguments.extend(text.lines().map(String::from));
    arguments
}

fn possible_paths(arguments: &[String], root: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for part in split_into_parts(arguments, root) {
        if !part.starts_with('-') {
            paths.push(PathBuf::from(part));
        } else if let Some(after_flag) = part.get(2..)
            && !after_flag.is_empty()
        {
            // A path may directly follow a flag of one letter, as in `-Ilib`.
            paths.push(PathBuf::from(after_flag));
        }
    }
    without_duplicates(paths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_files_in_any_part_of_an_argument_and_in_options_files() {
        let root = tempfile::tempdir().unwrap();
        for name in ["a", "b", "c=d", "e f", "g"] {
            fs::write(root.path().join(name), "").unwrap();
        }
        fs::write(root.path().join("o"), "@o -T'e f'").unwrap();

        let arguments = ["-Wl,a,-x", "none:b", "--with=c=d", "@o", "-g"].map(String::from);
        let mut found = files(&arguments, root.path());
        found.sort();
        assert_eq!(found, ["a", "b", "c=d", "e f", "o"].map(PathBuf::from));
    }
}
