//! The files and folders that a command's arguments name.
//!
//! Every tool has its own flags, so any part of an argument is tried as a path. A wrong guess only causes a
//! needless rebuild.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

/// These come before a path, as in `-Wl,lib/a.a`, `--extern=a=lib/a.rlib`, `a.jar:b.jar` and `@options.txt`.
const SEPARATORS: [char; 4] = [',', '=', ':', '@'];

/// Each argument, its parts, and the words of any file of options that it names.
pub fn parts(arguments: &[String], root: &Path) -> Vec<String> {
    let mut waiting = arguments.to_vec();
    let (mut parts, mut opened) = (Vec::new(), HashSet::new());
    while let Some(argument) = waiting.pop() {
        parts.extend(argument.split(SEPARATORS).map(String::from));
        // A path may itself hold a separator.
        parts.extend(
            argument
                .match_indices(SEPARATORS)
                .map(|(at, _)| argument[at + 1..].to_owned()),
        );
        if let Some((_, file)) = argument.split_once('@')
            && opened.insert(file.to_owned())
            && root.join(file).is_file()
            && let Ok(options) = fs::read_to_string(root.join(file))
        {
            // gcc reads such a file as shell words, and rustc as one argument on each line.
            waiting.extend(shlex::split(&options).unwrap_or_default());
            waiting.extend(options.lines().map(String::from));
        }
        parts.push(argument);
    }
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .unique()
        .collect()
}

pub fn files(arguments: &[String], root: &Path) -> Vec<PathBuf> {
    paths(arguments, root)
        .filter(|path| root.join(path).is_file())
        .collect()
}

pub fn folders(arguments: &[String], root: &Path) -> Vec<PathBuf> {
    paths(arguments, root)
        .filter(|path| root.join(path).is_dir())
        .collect()
}

fn paths(arguments: &[String], root: &Path) -> impl Iterator<Item = PathBuf> {
    let mut paths = Vec::new();
    for part in parts(arguments, root) {
        match part.strip_prefix('-') {
            // A path may follow a flag of one letter directly, as in `-Ilib`.
            Some(flag) => paths.extend(
                flag.get(1..)
                    .filter(|path| !path.is_empty())
                    .map(PathBuf::from),
            ),
            None => paths.push(PathBuf::from(part)),
        }
    }
    paths.into_iter().unique()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_found_in_any_part_of_an_argument_and_in_files_of_options() {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("a", ""),
            ("b", ""),
            ("c=d", ""),
            ("e f", ""),
            ("g", ""),
            ("o", "@o -T'e f'"),
        ] {
            fs::write(root.path().join(name), text).unwrap();
        }
        let arguments = ["-Wl,a,-x", "none:b", "--with=c=d", "@o", "-g"].map(String::from);
        let found: Vec<_> = files(&arguments, root.path())
            .into_iter()
            .sorted()
            .collect();
        assert_eq!(found, ["a", "b", "c=d", "e f", "o"].map(PathBuf::from));
    }
}
