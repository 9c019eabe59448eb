//! A folder of `NAME.in` and `NAME.out` files, as online-judge-tools downloads them.

use std::path::Path;

use crate::error::{Error, Result};
use crate::files;
use crate::files::text;
use crate::language::Config;
use crate::model::Value;
use crate::problem::Interface;
use crate::statement::example::{Example, Findings};
use crate::words::{count, quoted_list, shorten};
use crate::workspace::needs_no_warning;

/// The pairs in `folder`, or in its `test/` if it has one.
pub fn find_in_folder(folder: &Path, interface: &Interface) -> Result<Findings> {
    if !interface.is_stream() {
        let message =
            "a folder holds the tests of a stdin/stdout problem, and this is not one; name a file";
        return Err(Error::at(folder, message));
    }
    let given_folder = folder;
    let folder = Some(folder.join("test"))
        .filter(|test| test.is_dir())
        .unwrap_or(folder.to_owned());
    let paths = files::all_under(&folder)?;
    let mut findings = Findings::default();
    let answers = files::answer_files(&paths, &mut findings.diagnostics.errors);
    let read = |path: &Path| match text::read_stream(path, path)? {
        Value::Bytes(_) => Err(Error::at(
            path,
            "JSON cannot hold this, as it is not UTF-8; copy it among the cases",
        )),
        text => Ok(text),
    };
    let example = |path: &Path| {
        let expected = answers
            .get(&path.with_extension(""))
            .map(|answer| read(answer))
            .transpose()?;
        let name = Some(
            path.strip_prefix(&folder)
                .unwrap_or(path)
                .with_extension("")
                .display()
                .to_string(),
        );
        Ok(Example {
            name,
            ..Example::new(&path.into(), 1, interface.input_from(read(path)?), expected)
        })
    };
    for path in paths
        .iter()
        .filter(|path| files::has_extension(path, &["in"]))
    {
        findings.push(example(path));
    }
    if findings.is_empty() {
        return Err(Error::at(
            folder,
            "there is no .in file here; name the folder that has the tests",
        ));
    }
    findings
        .diagnostics
        .warnings
        .extend(unused_files_warning(given_folder, &folder)?);
    Ok(findings)
}

/// A test under another name, such as `input2.txt`, or outside `test/`, must not be lost without a word.
fn unused_files_warning(given_folder: &Path, test_folder: &Path) -> Result<Option<Error>> {
    let config = Config::default();
    let mut names = Vec::new();
    for path in files::all_under(given_folder)? {
        let inside = path.strip_prefix(given_folder).unwrap_or(&path);
        let has_test_extension = files::has_extension(&path, &["in", "out", "ans"]);
        let is_unused_test = if path.starts_with(test_folder) {
            !has_test_extension && !config.is_code(&path) && !needs_no_warning(inside)
        } else {
            has_test_extension && files::name_of(&path) != "a.out"
        };
        if is_unused_test {
            names.push(inside.display().to_string());
        }
    }
    if names.is_empty() {
        return Ok(None);
    }
    let message = format!(
        "skipped {}: {}; only NAME.in with NAME.out or NAME.ans in {} is read as a test, so rename or move them",
        count(names.len(), "file"),
        shorten(&quoted_list(&names), 1000),
        test_folder.display()
    );
    Ok(Some(Error::at(given_folder, message)))
}
