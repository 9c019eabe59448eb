//! A folder of `NAME.in` and `NAME.out` files, as online-judge-tools downloads them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::example::{Example, Findings};
use crate::error::{Error, Result};
use crate::model::{Interface, Value};
use crate::words::natural_order;
use crate::workspace::text;

/// Every file under a folder, in natural order, without dotfiles.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            Error::io(path, "read it")(error.into())
        })?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    files.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(files)
}

pub fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|found| wanted.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// The pairs in `folder`, or in its `test/` if it has one.
pub fn find_in_folder(folder: &Path, interface: &Interface) -> Result<Findings> {
    if !matches!(interface, Interface::Stdio) {
        let message = "a folder holds the tests of a stdin/stdout problem, and this is not one; name a file";
        return Err(Error::at(folder, message));
    }
    let folder = Some(folder.join("test")).filter(|test| test.is_dir()).unwrap_or(folder.to_owned());
    let files = files_under(&folder)?;
    let mut answers = BTreeMap::<_, Vec<_>>::new();
    for answer in files.iter().filter(|path| has_extension(path, &["out", "ans"])) {
        answers.entry(answer.with_extension("")).or_default().push(answer);
    }
    let read = |path: &Path| text::read(path, path).map(|file| Value::with_lf(&file.text));
    let mut findings = Findings::default();
    for path in files.iter().filter(|path| has_extension(path, &["in"])) {
        let own = answers.remove(&path.with_extension("")).unwrap_or_default();
        let example = || {
            if own.len() > 1 {
                return Err(Error::at(path, "this input has two answer files; keep one"));
            }
            let expected = own.first().map(|answer| read(answer)).transpose()?;
            let name = path.strip_prefix(&folder).unwrap_or(path).with_extension("");
            let name = Some(name.to_string_lossy().into_owned());
            Ok(Example { name, ..Example::new(&path.as_path().into(), 1, vec![read(path)?], expected) })
        };
        findings.push(example());
    }
    let orphan = |path| Error::at(path, "this answer has no .in file beside it; add one");
    findings.errors.extend(answers.into_values().flatten().map(orphan));
    if findings.is_empty() {
        return Err(Error::at(folder, "there is no .in file here; name the folder that has the tests"));
    }
    Ok(findings)
}
