//! Finds all the problems in a folder of solutions, for `verdikt new FOLDER`.
//!
//! A package is a folder in a contest system's format, such as Kattis's, and is one problem. The
//! other source files and documents (such as a README) are divided into problems by `grouping`.
//! Files that are skipped are listed in a warning.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::names::{is_generic, is_support_file, slug};
use super::problem_files::{ProblemFiles, UnsupportedCode, is_code, is_document};
use super::problem_source::ProblemSource;
use super::{MAX_LIST_LENGTH, grouping, kattis, unsupported_packages};
use crate::error::{Error, Result};
use crate::files;
use crate::language::Config;
use crate::words::shorten;
use crate::workspace::Workspace;

/// Build tools and package managers fill these folders, so they contain none of the user's code.
const GENERATED_FOLDERS: [&str; 5] = ["target", "build", "node_modules", "__pycache__", "venv"];

/// The problems that were found in a folder.
#[derive(Default)]
pub struct ProblemCollection {
    /// The name of each problem and what it is made from, sorted by name.
    pub problems: Vec<(String, ProblemSource)>,
    pub warnings: Vec<Error>,
}

/// The paths under a folder, divided by what is to be done with them.
#[derive(Default)]
struct FolderScan {
    packages: Vec<PathBuf>,
    /// The source files and documents that are to be grouped into problems.
    files: Vec<PathBuf>,
    /// The files that belong to no problem, such as tests and templates.
    skipped: Vec<PathBuf>,
}

impl ProblemCollection {
    /// Finds the problems under `root`. If `root` is a file or a package, it is the only problem.
    /// Files that are part of `workspace` already are ignored.
    pub fn read(root: &Path, workspace: Option<&Workspace>, config: &Config) -> Result<Self> {
        let mut collection = Self::default();
        if !root.is_dir() || is_package(root) {
            // `two-sum/solution.py` is named after its folder, because `solution` fits any problem.
            let name = match root.parent() {
                Some(parent) if is_generic(root) => slug(parent),
                _ => slug(root),
            };
            let source = ProblemSource::read(root, config)?;
            collection.problems.push((name, source));
            return Ok(collection);
        }

        let mut scan = scan_folder(root, workspace, config, &mut collection.warnings);
        let mut unsupported = Vec::new();
        for group in grouping::group_by_problem(root, scan.files, config) {
            let mut files = ProblemFiles::read(&group.name_source, &group.paths, config);
            let has_only_documents = group.paths.iter().all(|path| is_document(path));
            let has_code = !files.candidates.is_empty() || !files.unsupported.is_empty();
            if has_only_documents && (group.contains_other_problems || !has_code) {
                // Such a document is an index or a note, and is not about one problem.
                scan.skipped.extend(group.paths);
                continue;
            }
            // Code in unsupported languages is reported in one warning for the whole folder. But
            // if a problem has only such code, the code stays in `files` for that problem's error.
            if !files.candidates.is_empty() {
                unsupported.append(&mut files.unsupported);
            }
            let source = ProblemSource::Code(files);
            collection.problems.push((group.problem_name, source));
        }
        for path in scan.packages {
            let source =
                ProblemSource::read(&path, config).unwrap_or_else(ProblemSource::Unsupported);
            collection.problems.push((slug(&path), source));
        }
        if collection.problems.is_empty() {
            let message = format!(
                "found no new solution in this folder; a solution is {}",
                config.describe_extensions()
            );
            return Err(Error::at(root, message));
        }
        collection
            .problems
            .sort_by(|(a, _), (b, _)| natord::compare(a, b));

        if !scan.skipped.is_empty() {
            let warning = skipped_files_warning(root, scan.skipped);
            collection.warnings.push(warning);
        }
        if !unsupported.is_empty() {
            let warning = unsupported_code_warning(root, &unsupported);
            collection.warnings.push(warning);
        }
        Ok(collection)
    }
}

fn scan_folder(
    root: &Path,
    workspace: Option<&Workspace>,
    config: &Config,
    warnings: &mut Vec<Error>,
) -> FolderScan {
    let mut scan = FolderScan::default();
    // With an empty base folder, each path that is found starts with `root`. A folder is listed before
    // its contents, so a package is known before its files are reached.
    for entry in files::walk(Path::new(""), root, usize::MAX, warnings) {
        let path = entry.path;
        let is_in_package = scan.packages.iter().any(|folder| path.starts_with(folder));
        if is_in_package || is_generated(root, &path) {
            continue;
        }
        if entry.is_folder {
            if is_package(&path) {
                scan.packages.push(path);
            }
        } else if is_support_file(&path) {
            if is_code(&path, config) {
                scan.skipped.push(path);
            }
        } else if is_code(&path, config) || is_document(&path) {
            let is_in_workspace =
                workspace.is_some_and(|workspace| workspace.is_in_existing_problem(&path));
            if !is_in_workspace {
                scan.files.push(path);
            }
        }
    }
    scan
}

fn is_generated(root: &Path, path: &Path) -> bool {
    let relative_path = path.strip_prefix(root).unwrap_or(path);
    relative_path
        .iter()
        .any(|component| GENERATED_FOLDERS.iter().any(|name| component == *name))
}

/// Returns whether `folder` is a problem package, in a supported format or not.
fn is_package(folder: &Path) -> bool {
    let is_unsupported_package = || unsupported_packages::check(folder).is_err();
    kattis::is_package(folder) || is_unsupported_package()
}

fn skipped_files_warning(root: &Path, mut paths: Vec<PathBuf>) -> Error {
    paths.sort();
    let names: Vec<String> = paths
        .iter()
        .map(|path| path.strip_prefix(root).unwrap_or(path))
        .map(|path| path.display().to_string())
        .collect();
    let reason = if names.len() == 1 {
        "it is not a solution"
    } else {
        "they are not solutions"
    };
    let list = names.join(", ");
    let list = shorten(&list, MAX_LIST_LENGTH);
    Error::at(root, format!("skipped {list}: {reason}"))
}

fn unsupported_code_warning(root: &Path, unsupported: &[UnsupportedCode]) -> Error {
    let mut count_by_language: BTreeMap<&str, usize> = BTreeMap::new();
    for code in unsupported {
        *count_by_language.entry(&code.language).or_default() += 1;
    }
    let counts: Vec<String> = count_by_language
        .iter()
        .map(|(language, count)| format!("{count} in {language}"))
        .collect();
    let message = format!(
        "skipped solutions in languages that are not supported for their problems: {}",
        counts.join(", ")
    );
    Error::at(root, message)
}
