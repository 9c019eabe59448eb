//! Imports the submissions of a Kattis package as solutions.
//!
//! In a package, a submission's folder says what verdict it should get. In a workspace, a comment
//! in the solution says that. For example, `submissions/wrong_answer/greedy.py` becomes
//! `greedy.py` with the last line `# verdikt: expect WA`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::package::{Package, is_python_2, language_of, list_folder, workspace_extension};
use crate::error::Result;
use crate::files::{self, file_name_of, text};
use crate::import::draft::{Draft, FileContents};
use crate::language;

/// Adds each submission to `draft`, or a warning if it cannot be a solution.
pub fn import(draft: &mut Draft, package: &Package) -> Result<()> {
    // The names are kept in lower case, because some file systems ignore case.
    let mut taken_names = HashSet::new();
    for folder in list_folder(&package.folder.join("submissions"))? {
        if !folder.is_dir() {
            let message = "not imported: verdikt takes each submission's verdict from its folder, \
                           such as accepted/, and this file is in no such folder";
            draft.warn(&folder, message);
        }
        let folder_name = file_name_of(&folder);
        for submission in list_folder(&folder)? {
            match convert(package, &submission, folder_name) {
                Ok((mut name, bytes)) => {
                    // A second `greedy.py` becomes `wrong_answer_greedy.py`, for example.
                    while !taken_names.insert(name.to_lowercase()) {
                        name = format!("{folder_name}_{name}");
                    }
                    draft.add_to_solutions(&name, FileContents::Bytes(bytes));
                }
                Err(reason) => draft.warn(&submission, format!("not imported: {reason}")),
            }
        }
    }
    Ok(())
}

/// Returns the text that follows `verdikt: expect` for the submissions in a folder, or `None` if
/// they should pass. Fails for an unknown folder.
fn expected_verdicts(folder_name: &str) -> Result<Option<&'static str>, String> {
    match folder_name {
        "accepted" => Ok(None),
        "wrong_answer" => Ok(Some("WA")),
        "time_limit_exceeded" => Ok(Some("TLE")),
        // Kattis counts running out of memory as a run-time error.
        "run_time_error" => Ok(Some("RE|MLE")),
        "brute_force" => Ok(Some("TLE|RE|MLE")),
        "rejected" | "partially_accepted" => Ok(Some("WA|TLE|RE|MLE|OLE")),
        _ => Err(format!(
            "the folder `{folder_name}` is not named after a known verdict, such as `accepted` or `wrong_answer`"
        )),
    }
}

/// Returns the file name and the contents of the solution, or the reason why there is none.
fn convert(
    package: &Package,
    submission: &Path,
    folder_name: &str,
) -> Result<(String, Vec<u8>), String> {
    let verdicts = expected_verdicts(folder_name)?;
    let path = find_only_file(submission)?;
    let Some(language) = language_of(&path) else {
        return Err(format!(
            "the submission is not {}",
            language::describe_built_in_extensions()
        ));
    };
    if package.ignores(&path) {
        return Err("Kattis ignores a file with such a name".to_owned());
    }
    let file = text::read(&path, &path).map_err(|error| error.message)?;
    let mut code = package.substitute_constants(file.text.clone());
    if is_python_2(&code) {
        return Err("it is Python 2, and verdikt runs only Python 3".to_owned());
    }
    if let Some(verdicts) = verdicts {
        // The comment goes at the end, so that a `#!` line stays first and no line number changes.
        let comment_start = language.info().line_comment;
        let comment = format!("{comment_start} verdikt: expect {verdicts}");
        append_line(&mut code, &comment);
    }
    Ok((solution_name(submission, &path), file.encode(&code)))
}

/// Appends `line` to `code`, with the kind of line ending that the code already uses.
fn append_line(code: &mut String, line: &str) {
    let line_ending = if code.contains("\r\n") { "\r\n" } else { "\n" };
    if !code.ends_with('\n') {
        code.push_str(line_ending);
    }
    code.push_str(line);
    code.push_str(line_ending);
}

/// Returns the solution's file name. `file` is either `submission` itself or the one file in it.
fn solution_name(submission: &Path, file: &Path) -> String {
    let mut stem = file.file_stem().unwrap_or_default().to_string_lossy();
    // A Python submission such as `greedy/__main__.py` is named after its folder.
    if stem == "__main__" && submission != file {
        stem = file_name_of(submission).into();
    }
    // verdikt can treat a file whose name starts with `_` as a shared module, which is not judged.
    let stem = match stem.trim_start_matches(['_', '.', '-']) {
        "" => "submission",
        trimmed => trimmed,
    };
    format!("{stem}.{}", workspace_extension(file))
}

/// Returns the source file of a submission, which may be a folder. Fails if that folder does not
/// contain exactly one file.
fn find_only_file(submission: &Path) -> Result<PathBuf, String> {
    if !submission.is_dir() {
        return Ok(submission.to_owned());
    }
    let mut paths = files::all_files_under(submission).map_err(|error| error.message)?;
    paths.retain(|path| !is_python_package_marker(path));
    match &paths[..] {
        [path] => Ok(path.clone()),
        _ => Err(format!(
            "a solution is one file, and this submission has {}",
            paths.len()
        )),
    }
}

/// Returns whether the file is an empty `__init__.py`, which only marks its folder as a package.
fn is_python_package_marker(path: &Path) -> bool {
    file_name_of(path) == "__init__.py" && path.metadata().is_ok_and(|metadata| metadata.len() == 0)
}
