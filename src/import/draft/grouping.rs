//! Decides which of the files in a large folder of solutions belong to the same problem.
//!
//! There are two steps. First, each file gets a name source: the path whose name identifies the
//! problem, which is the file itself or a folder above it. Then the name sources are turned into
//! problem names, and files with the same problem name form a group.
//!
//! | File | Name source | Problem |
//! |---|---|---|
//! | `python/two_sum.py` | the file | `two-sum` |
//! | `two-sum/java/Solution.java` | `two-sum/` | `two-sum` |
//! | `abc100/a.cpp` | the file | `abc100-a` |
//! | `abc101/a/main.cpp` | `abc101/a/` | `abc101-a` |
//!
//! Files that solve a function are grouped by problem name even across folders. That is safe, because a
//! wrongly grouped file is reported later, when its signature does not fit. Whole programs have no
//! signature to check, so two programs called `sum.cpp` in different folders are kept apart: the names
//! of their folders are put in front of their problem names until those differ.
//!
//! A name is generic if it could belong to any problem, like `solution` or `python`. A label is a
//! contest's short name for a problem, like `a` or `c1`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::entry_point;
use super::names::{
    comparison_key, is_attempt_in, is_generic, nearest_specific_folder, slug,
    without_attempt_suffix,
};
use super::problem_files::is_document;
use crate::files::{file_name_of, text};
use crate::language::{Config, Source};

/// The files of one problem.
pub struct FileGroup {
    pub problem_name: String,
    /// The file or the folder that the problem is named after.
    pub name_source: PathBuf,
    pub paths: Vec<PathBuf>,
    /// Whether `name_source` is a folder that has the name sources of other files inside it.
    pub contains_other_problems: bool,
}

/// A file, and the name of the function or class that it implements.
struct ScannedFile {
    path: PathBuf,
    /// The name of the function or class to judge, in lower case and without `_`, like `twosum`.
    /// It is `main` for a whole program, and `None` for a document or if the code is unclear.
    entry_name: Option<String>,
}

impl ScannedFile {
    fn read(path: PathBuf, config: &Config) -> Self {
        let entry_name = read_entry_name(&path, config);
        Self { path, entry_name }
    }

    fn is_program(&self) -> bool {
        self.entry_name.as_deref() == Some("main")
    }

    /// Returns the name of the function or class, or `None` if the file is not such a solution.
    fn function_name(&self) -> Option<&str> {
        self.entry_name.as_deref().filter(|name| *name != "main")
    }
}

/// A file whose name source is known.
struct FileWithNameSource {
    path: PathBuf,
    name_source: PathBuf,
    is_program: bool,
}

/// Groups `paths`, which are all under `root`, by problem. The groups are in no particular order.
pub fn group_by_problem(root: &Path, paths: Vec<PathBuf>, config: &Config) -> Vec<FileGroup> {
    let mut files_by_folder: HashMap<PathBuf, Vec<ScannedFile>> = HashMap::new();
    for path in paths {
        // An empty file name leaves the path of the folder.
        let siblings = files_by_folder.entry(path.with_file_name("")).or_default();
        siblings.push(ScannedFile::read(path, config));
    }
    let mut files = Vec::new();
    for siblings in files_by_folder.values() {
        files.extend(choose_name_sources(root, siblings));
    }
    // A group is named after its first file, and that should be code if the group has any.
    files.sort_by_cached_key(|file| (is_document(&file.path), file.path.with_extension("")));

    // These are all the folders that have a name source somewhere inside them.
    let outer_folders: HashSet<&Path> = files
        .iter()
        .flat_map(|file| file.name_source.ancestors().skip(1))
        .collect();
    let mut groups: HashMap<String, FileGroup> = HashMap::new();
    for (file, problem_name) in files.iter().zip(problem_names(root, &files)) {
        // `0001-two-sum` and `1-two-sum` are the same problem.
        let key = comparison_key(problem_name.trim_start_matches('0'));
        let group = groups.entry(key).or_insert_with(|| FileGroup {
            problem_name,
            name_source: file.name_source.clone(),
            paths: Vec::new(),
            contains_other_problems: outer_folders.contains(&*file.name_source),
        });
        group.paths.push(file.path.clone());
    }
    groups.into_values().collect()
}

fn read_entry_name(path: &Path, config: &Config) -> Option<String> {
    let source = Source {
        path: path.to_owned(),
        language: config.language_of(path)?,
        text: text::read(path, path).ok()?.text,
    };
    Some(comparison_key(&entry_point::find_name(&source)?))
}

/// Chooses the name source of each of the files that are directly in one folder.
fn choose_name_sources(root: &Path, files: &[ScannedFile]) -> Vec<FileWithNameSource> {
    let parent = files[0].path.parent().unwrap_or(root);
    let folder = nearest_specific_folder(root, parent);
    let function_names: HashSet<&str> = files
        .iter()
        .filter_map(ScannedFile::function_name)
        .collect();

    // A folder may hold `solution1.py` to `solution99.py`, where most files solve different functions.
    // Each file is then a problem of its own, although its name is generic.
    let solution_count = files
        .iter()
        .filter(|file| file.entry_name.is_some())
        .count();
    let has_many_problems = function_names.len() > 2 && 2 * function_names.len() > solution_count;

    // If all the files solve the same function, one more sign makes the folder a single problem:
    // several differently named solutions, a README, or the function's name in the folder's name.
    let mut is_one_problem = false;
    if function_names.len() == 1 {
        let has_readme = parent != root && files.iter().any(|file| is_readme(&file.path));
        let folder_key = comparison_key(&slug(folder));
        let is_named_after_function = function_names.iter().any(|name| folder_key.contains(name));
        is_one_problem = count_function_stems(files) > 1 || has_readme || is_named_after_function;
    }

    let mut chosen = Vec::new();
    for file in files {
        let path = &file.path;
        let is_named_by_folder = if is_generic(path) && !has_many_problems {
            true
        } else if file.is_program() {
            is_attempt_in(folder, path)
        } else {
            // A name like `0001-two-sum.py` identifies its problem.
            let starts_with_number = file_name_of(path).starts_with(|c: char| c.is_ascii_digit());
            is_one_problem && !starts_with_number
        };
        let name_source = if is_named_by_folder { folder } else { path };
        chosen.push(FileWithNameSource {
            path: path.clone(),
            name_source: name_source.to_owned(),
            is_program: file.is_program(),
        });
    }
    chosen
}

fn is_readme(path: &Path) -> bool {
    is_document(path) && is_generic(path)
}

/// Counts the different names, without extensions, of the files that solve a function or a class.
fn count_function_stems(files: &[ScannedFile]) -> usize {
    let stems: HashSet<_> = files
        .iter()
        .filter(|file| file.function_name().is_some())
        .map(|file| file.path.file_stem())
        .collect();
    stems.len()
}

/// Returns the problem's name for each file, in the order of `files`.
///
/// A file's full name is a list of parts, like `["atcoder", "abc100", "a"]`. The problem's name is
/// the shortest ending of that list that is more than a label, like `abc100-a`. For a program or
/// a label, the ending must also differ from those of the other programs and labels.
fn problem_names(root: &Path, files: &[FileWithNameSource]) -> Vec<String> {
    let full_names: Vec<Vec<String>> = files.iter().map(|file| full_name(root, file)).collect();

    let mut must_be_unique: HashSet<&[String]> = HashSet::new();
    for (file, parts) in files.iter().zip(&full_names) {
        if file.is_program || ends_with_label(parts) {
            must_be_unique.insert(parts);
        }
    }
    // For each ending, count how many of those full names have it.
    let mut ending_counts: HashMap<&[String], usize> = HashMap::new();
    for parts in &must_be_unique {
        for start in 0..parts.len() {
            *ending_counts.entry(&parts[start..]).or_default() += 1;
        }
    }

    let mut names = Vec::new();
    for parts in &full_names {
        // Every contest has a problem `a`, so such a label alone is never a good name.
        let min_length = if ends_with_label(parts) { 2 } else { 1 };
        let mut start = parts.len().saturating_sub(min_length);
        if must_be_unique.contains(parts.as_slice()) {
            while start > 0 && ending_counts[&parts[start..]] > 1 {
                start -= 1;
            }
        }
        names.push(parts[start..].join("-"));
    }
    names
}

/// Returns whether the last part is a contest's short label for a problem, like `a` or `c1`.
fn ends_with_label(parts: &[String]) -> bool {
    parts
        .last()
        .is_some_and(|part| part.len() <= 2 && part.starts_with(char::is_alphabetic))
}

/// Returns the names of `root`, of the folders below it that are not generic, and of the file's
/// name source, in that order.
fn full_name(root: &Path, file: &FileWithNameSource) -> Vec<String> {
    let mut parts = Vec::new();
    for path in file
        .name_source
        .ancestors()
        .take_while(|path| *path != root)
    {
        if path == file.name_source || !is_generic(path) {
            parts.push(slug(path));
        }
    }
    parts.push(slug(root));
    // The parts are still in reverse order, so `parts[0]` is the name source's name. Two attempts at
    // one problem, like `abc100-c` and `abc100-c-slow`, must get the same name.
    if file.is_program {
        parts[0] = without_attempt_suffix(&parts[0]).to_owned();
    }
    parts.reverse();
    parts
}
