//! Copies the validator programs of a Kattis package into the problem's folder under `cases/`.
//!
//! An output validator judges a solution's output, and becomes verdikt's checker or interactor.
//! An input validator checks the test inputs, and becomes verdikt's validator. Each must be a
//! single source file, which may come with headers.
//!
//! A draft is a problem that is built in memory and not written yet.

use std::path::{Path, PathBuf};

use serde_json::json;
use yaml_rust2::Yaml;

use super::data::TestData;
use super::package::{
    Package, is_header, is_python_2, language_of, list_folder, words, workspace_extension,
};
use crate::error::{Error, Result};
use crate::files::{self, file_name_of, has_extension};
use crate::import::draft::{Draft, FileContents};
use crate::json::PrettyJson;
use crate::language;
use crate::words::quoted_list;

pub const INPUT_VALIDATOR_FOLDERS: [&str; 2] = ["input_format_validators", "input_validators"];

/// The result of trying to import a program.
enum ProgramImport {
    Imported {
        code: String,
    },
    /// verdikt cannot build the program. `reason` is a clause such as "it has no source file".
    Unsupported {
        reason: String,
    },
}

/// Imports the output validator in `folder`, and returns its code. `role` is `checker` or
/// `interactor`, and becomes the name of the new file.
///
/// A validator that verdikt cannot build is an error, because the verdicts would be wrong
/// without it.
pub fn import_output_validator(
    draft: &mut Draft,
    package: &Package,
    folder: &Path,
    role: &str,
) -> Result<String> {
    match import_program(draft, package, folder, role)? {
        ProgramImport::Imported { code } => {
            draft.set("checkerStyle", json!("kattis"));
            Ok(code)
        }
        ProgramImport::Unsupported { reason } => {
            let message = format!(
                "the validator cannot be imported: {reason}; change the validator in a copy of \
                 the package"
            );
            Err(Error::at(folder, message))
        }
    }
}

/// Returns whether the code of an output validator seems to give each case a score.
pub fn seems_to_give_scores(code: &str) -> bool {
    ["score.txt", "score_multiplier", "with_score"]
        .iter()
        .any(|marker| code.contains(marker))
}

/// Imports the first input validator that verdikt can build, and warns about all the others.
pub fn import_input_validator(draft: &mut Draft, package: &Package, data: &TestData) -> Result<()> {
    let mut validators = Vec::new();
    for name in INPUT_VALIDATOR_FOLDERS {
        validators.extend(list_folder(&package.folder.join(name))?);
    }
    let mut has_validator = false;
    for path in &validators {
        if has_extension(path, &["ctd", "viva"]) {
            let message = "not imported: only a program can be a validator, not a Checktestdata \
                           or VIVA script";
            draft.warn(path, message);
            continue;
        }
        if has_validator {
            draft.warn(path, "not imported: a problem can have only one validator");
            continue;
        }
        match import_program(draft, package, path, "validator")? {
            ProgramImport::Imported { .. } => {
                has_validator = true;
                set_input_arguments(draft, data, path);
            }
            ProgramImport::Unsupported { reason } => {
                draft.warn(path, format!("not imported: {reason}"));
            }
        }
    }
    Ok(())
}

/// Sets `validatorArgs`: one list if all cases have the same arguments, or else a list per folder.
fn set_input_arguments(draft: &mut Draft, data: &TestData, validator: &Path) {
    let by_folder = data.values_by_folder(&|id| input_arguments(data, id, validator));
    let Some((_, first)) = by_folder.first() else {
        return;
    };
    if by_folder.iter().any(|(_, arguments)| arguments != first) {
        let entries = by_folder
            .iter()
            .map(|(folder, arguments)| (*folder, json!(arguments).into()));
        draft.set("validatorArgs", PrettyJson::object(entries));
    } else if !first.is_empty() {
        draft.set("validatorArgs", json!(first));
    }
}

/// Returns the arguments that the input validator at `validator` gets for a case or a folder.
fn input_arguments(data: &TestData, id: &str, validator: &Path) -> Vec<String> {
    let stem = validator.file_stem().unwrap_or_default().to_string_lossy();
    let mut arguments = Vec::new();
    for key in ["input_validator_args", "input_validator_flags"] {
        let value = data.inherited_value(id, key);
        arguments.extend(match value {
            // The setting is `{name: VALIDATOR, flags: ARGUMENTS}`.
            Yaml::Hash(_) if value["name"].as_str() == Some(&stem) => words(&value["flags"]),
            // The setting is `{VALIDATOR: ARGUMENTS}`, where the name may have its extension or not. A
            // missing key gives an empty list, which is less than any other list, so `max` picks the
            // arguments of the key that is present.
            Yaml::Hash(_) => words(&value[&*stem]).max(words(&value[file_name_of(validator)])),
            _ => words(value),
        });
    }
    arguments
}

/// Adds the program at `path`, which is a file or a folder, to the draft. The main source file is
/// named after `role`, as in `checker.cpp`, and the headers keep their names.
fn import_program(
    draft: &mut Draft,
    package: &Package,
    path: &Path,
    role: &str,
) -> Result<ProgramImport> {
    let unsupported = |reason: String| Ok(ProgramImport::Unsupported { reason });
    let mut paths = if path.is_dir() {
        files::all_files_under(path)?
    } else {
        vec![path.to_owned()]
    };
    paths.retain(|path| !package.ignores(path));
    let main_file = match find_main_file(&paths) {
        Ok(main_file) => main_file,
        Err(reason) => return unsupported(reason),
    };
    let bytes = package.read_program(main_file)?;
    let code = String::from_utf8_lossy(&bytes).into_owned();
    if is_python_2(&code) {
        return unsupported("it is Python 2, and verdikt runs only Python 3".to_owned());
    }

    let main_name = Path::new(role).with_extension(workspace_extension(main_file));
    let main_folder = main_file.parent().unwrap_or(path);
    let mut new_files = vec![(main_name, bytes)];
    for other in paths.iter().filter(|other| *other != main_file) {
        if is_header(other)
            && let Ok(relative_path) = other.strip_prefix(main_folder)
        {
            new_files.push((relative_path.to_owned(), package.read_program(other)?));
        } else if mentions_file(&code, other) {
            return unsupported(format!(
                "it uses `{}`, and verdikt copies only the program and its headers",
                file_name_of(other)
            ));
        } else {
            let message = "not imported: only the validator's program and its headers are used";
            draft.warn(other, message);
        }
    }
    match add_files(draft, new_files) {
        Ok(()) => Ok(ProgramImport::Imported { code }),
        Err(reason) => unsupported(reason),
    }
}

/// Returns the only source file among a program's files, or the reason why verdikt cannot build it.
fn find_main_file(paths: &[PathBuf]) -> Result<&Path, String> {
    for script in ["build", "run"] {
        if paths.iter().any(|path| file_name_of(path) == script) {
            return Err(format!(
                "it has a `{script}` script, and verdikt does not run such scripts"
            ));
        }
    }
    let source_files: Vec<&PathBuf> = paths
        .iter()
        .filter(|path| language_of(path).is_some())
        .collect();
    if let [main_file] = source_files[..] {
        return Ok(main_file);
    }
    if paths.is_empty() {
        return Err("it has no source file".to_owned());
    }
    Err(format!(
        "it consists of {}, but apart from headers it must be {}",
        quoted_list(paths.iter().map(|path| file_name_of(path))),
        language::describe_built_in_extensions()
    ))
}

/// Adds a program's files to the draft, or fails and adds none if the draft already has a
/// different file with one of their names.
///
/// The input validator and the output validator may share a header, which is then added only once.
fn add_files(draft: &mut Draft, files: Vec<(PathBuf, Vec<u8>)>) -> Result<(), String> {
    let mut missing_files = Vec::new();
    for (path, bytes) in files {
        match draft.find_in_cases(&path) {
            None => missing_files.push((path, bytes)),
            Some(FileContents::Bytes(existing)) if *existing == bytes => {}
            Some(_) => {
                return Err(format!(
                    "the input validator and the output validator have different files named `{}`",
                    path.display()
                ));
            }
        }
    }
    for (path, bytes) in missing_files {
        draft.add_to_cases(&path, FileContents::Bytes(bytes));
    }
    Ok(())
}

/// Returns whether `code` has a string literal with the file's name, or with a path to that name.
fn mentions_file(code: &str, file: &Path) -> bool {
    let name = regex_lite::escape(file_name_of(file));
    let pattern = regex_lite::Regex::new(&format!(r#"["'/]{name}["']"#));
    pattern.is_ok_and(|pattern| pattern.is_match(code))
}
