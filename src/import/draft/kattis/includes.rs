//! Imports the files under a Kattis package's `include/`, which Kattis adds to every submission.
//!
//! A C or C++ header is copied next to the solutions, where the compiler finds it. Any other file,
//! such as one that contains `main`, would have to be built together with each solution.
//! verdikt cannot do that, and the verdicts would be wrong without the file, so the import fails.

use std::collections::BTreeMap;
use std::path::Path;

use super::package::{Package, is_header, list_folder};
use crate::error::{Error, Result};
use crate::files::{self, file_name_of};
use crate::import::draft::{Draft, FileContents};

pub const INCLUDE_FOLDER: &str = "include";
/// Kattis's names for the languages that verdikt runs. The folder `default` is for every language.
const LANGUAGE_FOLDERS: [&str; 12] = [
    "default",
    "c",
    "cgmp",
    "cpp",
    "cppgmp",
    "go",
    "java",
    "javaalgs4",
    "javascript",
    "kotlin",
    "python3",
    "rust",
];

/// Adds the package's headers to the draft's solutions.
pub fn import(draft: &mut Draft, package: &Package) -> Result<()> {
    let mut headers: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    for folder in list_folder(&package.folder.join(INCLUDE_FOLDER))? {
        // `python3numpy` counts as `python3`.
        let language = file_name_of(&folder).trim_end_matches("numpy");
        if !LANGUAGE_FOLDERS.contains(&language) {
            let message = "not imported: this folder is for a language that verdikt does not run";
            draft.warn(&folder, message);
            continue;
        }
        for path in files::all_files_under(&folder)? {
            if package.ignores(&path) {
                continue;
            }
            let is_in_subfolder = path.parent() != Some(&folder);
            if !is_header(&path) || is_in_subfolder {
                let reason = "verdikt can do that only for a C or C++ header outside any subfolder";
                return Err(unsupported_file_error(&path, reason));
            }
            let name = file_name_of(&path);
            let bytes = package.read_program(&path)?;
            if headers.get(name).is_some_and(|earlier| *earlier != bytes) {
                let reason = "another language has a different header of the same name";
                return Err(unsupported_file_error(&path, reason));
            }
            headers.insert(name.to_owned(), bytes);
        }
    }
    for (name, bytes) in headers {
        draft.add_to_solutions(&name, FileContents::Bytes(bytes));
    }
    Ok(())
}

fn unsupported_file_error(path: &Path, reason: &str) -> Error {
    let message = format!(
        "Kattis adds this file to every submission, but {reason}, so nothing was imported; in a \
         copy of the package, put the file's code into the submissions that need it, and remove \
         the file"
    );
    Error::at(path, message)
}
