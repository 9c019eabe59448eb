//! Reads the tests of a stdin/stdout problem from a folder of `NAME.in` and `NAME.out` files.
//!
//! This is the layout in which the program online-judge-tools saves tests. An answer may also be named
//! `NAME.ans`.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::{self, text};
use crate::language::Config;
use crate::model::Value;
use crate::problem::Interface;
use crate::statement::{Example, FoundExamples};
use crate::words::{count, quoted_list, shorten};
use crate::workspace::needs_no_warning;

/// A list of file names in a warning is cut at this length.
const MAX_LIST_LENGTH: usize = 1000;

/// Returns an example for each `.in` file in `folder`, or in `folder/test` if that exists.
pub fn read_test_folder(folder: &Path, interface: &Interface) -> Result<FoundExamples> {
    if !interface.is_whole_program() {
        let message = "only a stdin/stdout problem can take its tests from a folder; \
                       for this problem, give a file that contains the examples";
        return Err(Error::at(folder, message));
    }
    let mut test_folder = folder.join("test");
    if !test_folder.is_dir() {
        test_folder = folder.to_owned();
    }

    let paths = files::all_files_under(&test_folder)?;
    let mut found = FoundExamples::default();
    let answer_files = files::answer_files(&paths, &mut found.diagnostics.errors);
    for path in &paths {
        if files::has_extension(path, &["in"]) {
            let answer_file = answer_files.get(&path.with_extension(""));
            let answer_file = answer_file.map(|file| file.to_path_buf());
            found.push(read_test(&test_folder, path, answer_file, interface));
        }
    }
    if found.is_empty() {
        let message = "this folder has no .in file; give the folder that contains the tests";
        return Err(Error::at(test_folder, message));
    }

    let skipped = skipped_files(folder, &test_folder)?;
    if !skipped.is_empty() {
        let message = format!(
            "skipped {}: {}; only NAME.in with NAME.out or NAME.ans in {} is read as a test, \
             so rename or move them",
            count(skipped.len(), "file"),
            shorten(&quoted_list(&skipped), MAX_LIST_LENGTH),
            test_folder.display()
        );
        let warning = Error::at(folder, message);
        found.diagnostics.warnings.push(warning);
    }
    Ok(found)
}

/// Reads one test. The example is named after the path of `input_file` within `test_folder`.
fn read_test(
    test_folder: &Path,
    input_file: &Path,
    answer_file: Option<PathBuf>,
    interface: &Interface,
) -> Result<Example> {
    let expected = match answer_file {
        Some(path) => Some(read_utf8(&path)?),
        None => None,
    };
    let input = interface.input_from_text(read_utf8(input_file)?);
    let relative_path = input_file.strip_prefix(test_folder).unwrap_or(input_file);

    let mut example = Example::new(&input_file.into(), 1, input, expected);
    example.name = Some(relative_path.with_extension("").display().to_string());
    Ok(example)
}

fn read_utf8(path: &Path) -> Result<Value> {
    match text::read_text_or_bytes(path, path)? {
        Value::Bytes(_) => {
            let message = "this file is not UTF-8, so it cannot be stored in a JSON case file; \
                           copy the test's files into the problem's folder under cases/";
            Err(Error::at(path, message))
        }
        text => Ok(text),
    }
}

/// Returns the names of the files that may be tests but are not read, so that the user can be
/// warned. Such a file has an unusual name, like `input2.txt`, or lies outside `test_folder`.
fn skipped_files(folder: &Path, test_folder: &Path) -> Result<Vec<String>> {
    let config = Config::default();
    let mut names = Vec::new();
    for path in files::all_files_under(folder)? {
        let relative_path = path.strip_prefix(folder).unwrap_or(&path);
        let has_test_extension = files::has_extension(&path, &["in", "out", "ans"]);
        let may_be_skipped_test = if path.starts_with(test_folder) {
            !has_test_extension && !config.is_code(&path) && !needs_no_warning(relative_path)
        } else {
            // `a.out` is a compiled program.
            has_test_extension && files::file_name_of(&path) != "a.out"
        };
        if may_be_skipped_test {
            names.push(relative_path.display().to_string());
        }
    }
    Ok(names)
}
