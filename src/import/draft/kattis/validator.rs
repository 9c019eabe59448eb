//! How a package's answers are judged: by the default validator's flags, or by its own program.

use std::path::Path;

use serde_json::json;

use super::package::Package;
use crate::error::{Error, Result};
use crate::import::draft::{Contents, Draft};
use crate::language;
use crate::words::{quoted_list, suggest};
use crate::workspace::files::{self, has_extension, name_of};

const TOLERANCES: [(&str, &str); 3] = [
    ("float_tolerance", "tolerance"),
    ("float_absolute_tolerance", "absoluteTolerance"),
    ("float_relative_tolerance", "relativeTolerance"),
];
const CASE_SENSITIVE: &str = "case_sensitive";
const SPACE_SENSITIVE: &str = "space_change_sensitive";

pub fn set_default(draft: &mut Draft, flags: &[String]) -> Result<(), String> {
    draft.set("caseSensitive", json!(false));
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        match (&**flag, TOLERANCES.iter().find(|(theirs, _)| theirs == flag)) {
            (CASE_SENSITIVE, _) => draft.set("caseSensitive", json!(true)),
            (SPACE_SENSITIVE, _) => draft.set("compare", json!("exact")),
            (_, Some((_, key))) => {
                let error = flags.next().and_then(|word| word.parse::<f64>().ok()).filter(|n| n.is_finite());
                let error = error.ok_or_else(|| format!("`{flag}` has no number after it; add one"))?;
                draft.set(key, json!(error));
            }
            _ => {
                let known =
                    TOLERANCES.iter().map(|(theirs, _)| *theirs).chain([CASE_SENSITIVE, SPACE_SENSITIVE]);
                return Err(format!("the default validator has no flag `{flag}`; {}", suggest(flag, known)));
            }
        }
    }
    Ok(())
}

/// Without its validator a problem would give wrong verdicts, so one that we cannot build is an error.
pub fn import_custom(draft: &mut Draft, package: &Package, folder: &Path, flags: &[String]) -> Result<()> {
    let mut files = files::all_under(folder)?;
    files.retain(|path| package.has(path));
    let programs: Vec<_> = files.iter().filter(|path| language::of(path).is_some()).collect();
    let [program] = programs[..] else {
        let found = quoted_list(files.iter().map(|path| name_of(path)));
        let remedy = format!("a checker is {}, with any headers; make it so", language::choices());
        return Err(Error::at(folder, format!("the validator ({found}) cannot be imported: {remedy}")));
    };
    let checker = Path::new("checker").with_extension(program.extension().unwrap_or_default());
    draft.add_to_cases(checker, Contents::Bytes(package.program(program)?));
    for path in files.iter().filter(|path| *path != program) {
        match path.strip_prefix(program.parent().unwrap_or(folder)) {
            Ok(beside) if has_extension(path, &["h", "hh", "hpp"]) => {
                draft.add_to_cases(beside, Contents::Bytes(package.program(path)?));
            }
            _ => draft.warn(path, "left out: only the validator's program and its headers are used"),
        }
    }
    draft.set("checkerStyle", json!("kattis"));
    if !flags.is_empty() {
        draft.set("checkerArgs", json!(flags));
    }
    Ok(())
}
