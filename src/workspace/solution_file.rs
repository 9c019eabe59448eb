use std::path::{Path, PathBuf};

use super::Workspace;
use crate::error::{Error, Result};
use crate::model::{Helpers, Language, Solution, Source, Verdict};
use crate::words::{quoted_list, shorten};

const ROLES: [&str; 3] = ["checker", "validator", "generator"];

impl Workspace {
    pub fn read_source(&self, path: &Path) -> Result<Source> {
        let language = Language::of(path).ok_or_else(|| {
            Error::at(path, "this language is not supported; use a .rs, .java, .cpp or .py file")
        })?;
        Ok(Source { path: path.to_owned(), language, text: self.read(path)? })
    }

    pub fn read_solution(&self, path: &Path) -> Result<Solution> {
        let source = self.read_source(path)?;
        Ok(Solution { id: file_name(path).to_owned(), expects: expected_verdict(&source)?, source })
    }

    pub(super) fn read_helpers(&self, programs: &[PathBuf], warnings: &mut Vec<Error>) -> Result<Helpers> {
        warnings.extend(programs.iter().filter_map(|path| unused_program(path)));
        let read = |role: &str| {
            let mut paths = programs.iter().filter(|path| {
                path.extension().is_some()
                    && path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(role))
            });
            match (paths.next(), paths.next()) {
                (_, Some(second)) => {
                    Err(Error::at(second, format!("a problem has one {role}; remove the other")))
                }
                (first, None) => first.map(|path| self.read_source(path)).transpose(),
            }
        };
        let [checker, validator, generator] = ROLES.map(read);
        Ok(Helpers { checker: checker?, validator: validator?, generator: generator? })
    }
}

/// A misnamed checker would change verdicts without a word.
fn unused_program(path: &Path) -> Option<Error> {
    let stem = path.file_stem()?.to_string_lossy().to_lowercase();
    (Language::of(path).is_some() && !ROLES.contains(&&*stem) && !stem.starts_with('_')).then(|| {
        let remedy = format!("name it one of {}, or start its name with `_`", quoted_list(ROLES));
        Error::at(path, format!("this program is not used; {remedy}"))
    })
}

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The verdict in a comment line such as `// verdikt: expect WA`.
fn expected_verdict(source: &Source) -> Result<Option<Verdict>> {
    let mut expected = None;
    for (index, line) in source.text.lines().enumerate() {
        let line = line.trim_start();
        let comment = line.trim_start_matches(['/', '#', '*', '!']);
        let Some(directive) = comment.trim_start().strip_prefix("verdikt:") else { continue };
        if comment.len() == line.len() {
            continue;
        }
        let error = |message: String| Error::at(&source.path, message).on_line(index + 1);
        let mut words = directive.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let code = (words.next() == Some("expect")).then(|| words.next()).flatten().unwrap_or_default();
        let mut known = Verdict::FAILING.into_iter().chain([Verdict::Accepted]);
        let Some(verdict) = known.find(|verdict| verdict.code().eq_ignore_ascii_case(code)) else {
            let (directive, codes) =
                (shorten(directive.trim(), 40), quoted_list(Verdict::FAILING.map(Verdict::code)));
            return Err(error(format!(
                "`{directive}` means nothing here; write `verdikt: expect` and one of {codes}"
            )));
        };
        if expected.replace(verdict).is_some_and(|earlier| earlier != verdict) {
            return Err(error("a solution expects one verdict; remove one of the comments".to_owned()));
        }
    }
    Ok(expected.filter(|verdict| verdict.is_failure()))
}
