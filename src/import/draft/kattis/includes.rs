//! The files under `include/`, which Kattis copies beside every submission.

use std::collections::BTreeMap;
use std::path::Path;

use super::package::{Package, entries, is_header};
use crate::error::{Error, Result};
use crate::files::{self, name_of};
use crate::import::draft::{Contents, Draft};

pub const INCLUDE: &str = "include";
/// Kattis's names for the languages that verdikt runs, and its name for the files of every language.
const FOLDERS: [&str; 12] = [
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

/// A solution finds a header that is beside it. Any other file, such as a driver that has the `main`, would have
/// to be built with each solution, and without it the verdicts would be wrong.
pub fn import(draft: &mut Draft, package: &Package) -> Result<()> {
    let mut headers = BTreeMap::new();
    for folder in entries(&package.folder.join(INCLUDE))? {
        if !FOLDERS.contains(&name_of(&folder).trim_end_matches("numpy")) {
            draft.warn(
                &folder,
                "left out: it is for a language that verdikt does not run",
            );
            continue;
        }
        for path in files::all_under(&folder)?
            .into_iter()
            .filter(|path| package.has(path))
        {
            if !is_header(&path) || path.parent() != Some(&folder) {
                return Err(refusal(
                    &path,
                    "verdikt can do that only for a C or C++ header outside any subfolder",
                ));
            }
            let bytes = package.program(&path)?;
            let earlier = headers.insert(name_of(&path).to_owned(), bytes.clone());
            if earlier.is_some_and(|earlier| earlier != bytes) {
                return Err(refusal(
                    &path,
                    "another language has a different header of the same name",
                ));
            }
        }
    }
    for (name, bytes) in headers {
        draft.add_solution(name, Contents::Bytes(bytes));
    }
    Ok(())
}

fn refusal(path: &Path, reason: &str) -> Error {
    let message = format!(
        "Kattis adds this file to every submission, and {reason}, so nothing was imported; \
         in a copy of the package, put its code into the submissions that need it, and remove the file"
    );
    Error::at(path, message)
}
