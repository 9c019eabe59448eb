//! The errors and warnings for a problem that is incomplete, or whose `problem.json` refers to cases that do not exist.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::case_file::{Case, CaseFile, CaseFormat};
use super::{PROBLEM_FILE, Workspace, cases_folder, solutions_folder};
use crate::error::{Diagnostics, Error};
use crate::model::{FileRole, is_at_or_under};
use crate::problem::Problem;
use crate::words::{shell_quote, shorten, suggest};

/// Without a limit, one error that is repeated throughout a file would hide all the others.
const MAX_ERRORS_PER_FILE: usize = 20;
/// A message quotes at most this many characters of a group's name.
const MAX_QUOTED_CHARS: usize = 60;

pub fn no_problem_file_error(workspace: &Workspace, problem: &str) -> Error {
    let folder = cases_folder(problem);
    if workspace.path(&folder).is_dir() {
        let message = "this file is missing; run `verdikt new` to write it from a solution";
        return Error::at(folder.join(PROBLEM_FILE), message);
    }
    let message = format!(
        "these solutions have no cases; run `verdikt new` to create {}",
        folder.display()
    );
    Error::at(solutions_folder(problem), message)
}

pub fn no_solutions_error(problem: &str) -> Error {
    let message = format!(
        "this problem has no solutions; put a solution in this folder, or start one with {}",
        FileRole::Solution.scaffold_command(problem)
    );
    Error::at(solutions_folder(problem), message)
}

pub fn no_answer_error(problem: &str, case: &Case) -> Error {
    let remedy = format!(
        "add the answer, or run `verdikt bless {}` to fill it in",
        shell_quote(problem)
    );
    match case.file.format {
        CaseFormat::Text { .. } => Error::at(
            &case.file.path,
            format!("this input has no .out or .ans file; {remedy}"),
        ),
        CaseFormat::Json | CaseFormat::JsonLines => {
            case.error(format!("the case has no `expected`; {remedy}"))
        }
    }
}

/// Checks that a problem has cases, and that each folder mentioned in `problem.json` has cases too.
/// `files` must be all of the problem's case files.
pub fn check_case_files(problem: &Problem, files: &[Arc<CaseFile>], diagnostics: &mut Diagnostics) {
    if files.is_empty() {
        let message = "this problem has no cases; add a .json file here, or paste examples into `verdikt add`";
        diagnostics
            .errors
            .push(Error::at(cases_folder(&problem.name), message));
        return;
    }
    let problem_file = cases_folder(&problem.name).join(PROBLEM_FILE);

    // A group with no cases is an error, because it would give its points to every solution.
    for group in &problem.groups {
        if !files
            .iter()
            .any(|file| is_at_or_under(&file.id, &group.name))
        {
            let message = format!(
                "the group `{}` matches no folder or file of cases; {}",
                shorten(&group.name, MAX_QUOTED_CHARS),
                suggest(&group.name, possible_group_names(files))
            );
            diagnostics.errors.push(Error::at(&problem_file, message));
        }
    }

    // If a folder's name is misspelt, the cases in the real folder get the wrong settings, so that is
    // worth a warning.
    let mut named_folders = Vec::new();
    for (folder, _) in &problem.validator_arguments {
        named_folders.push(("validatorArgs", folder));
    }
    for comparison in &problem.folder_comparisons {
        named_folders.push(("compareByFolder", &comparison.folder));
    }
    for (key, folder) in named_folders {
        let is_for_all_cases = folder.is_empty();
        // The second condition is for a `folder` such as `big/3`, which is one case inside the file `big.json`.
        let has_cases = files
            .iter()
            .any(|file| is_at_or_under(&file.id, folder) || is_at_or_under(folder, &file.id));
        if !is_for_all_cases && !has_cases {
            let message = format!(
                "`{key}` lists `{folder}`, which has no cases; correct the name, or remove it"
            );
            diagnostics.warnings.push(Error::at(&problem_file, message));
        }
    }
}

/// Returns the folders that hold case files, and the ids of the files that are in no folder.
fn possible_group_names(files: &[Arc<CaseFile>]) -> Vec<&str> {
    let mut seen = HashSet::new();
    let mut names = Vec::new();
    for file in files {
        let name = match file.id.rsplit_once('/') {
            Some((folder, _)) => folder,
            None => &file.id,
        };
        if seen.insert(name) {
            names.push(name);
        }
    }
    names
}

/// Keeps only the first errors of each file. The last one that is kept says how many were left out.
pub fn limit_errors_per_file(errors: Vec<Error>) -> Vec<Error> {
    #[derive(Default)]
    struct FileErrors {
        total: usize,
        last_kept_index: usize,
    }

    let mut kept = Vec::new();
    let mut files: HashMap<Option<PathBuf>, FileErrors> = HashMap::new();
    for error in errors {
        let file = files.entry(error.path.clone()).or_default();
        file.total += 1;
        if file.total <= MAX_ERRORS_PER_FILE {
            file.last_kept_index = kept.len();
            kept.push(error);
        }
    }
    for file in files.values() {
        if file.total > MAX_ERRORS_PER_FILE {
            let left_out = file.total - MAX_ERRORS_PER_FILE;
            kept[file.last_kept_index].message += &format!(" (and {left_out} more in this file)");
        }
    }
    kept
}
