//! Decides what kind of file or folder the user gave to `verdikt new`, and reads it.

use std::path::{Path, PathBuf};

use super::problem_files::ProblemFiles;
use super::{kattis, unsupported_packages};
use crate::error::{Error, Result};
use crate::files::{self, file_name_of};
use crate::import::NamedText;
use crate::language::{Config, Source};

/// What one problem is made from.
pub enum ProblemSource {
    /// The folder of a Kattis package.
    Package(PathBuf),
    /// LeetCode's or Competitive Companion's description of a problem.
    Json(NamedText),
    /// A solution, an article with code in it, or a folder of such files.
    Code(ProblemFiles),
    /// A package that cannot be imported, found in a folder of many problems. The error is kept
    /// here so that it does not stop the other problems.
    Unsupported(Error),
}

impl ProblemSource {
    /// Reads the file or the folder at `path`, or standard input if `path` is `-`.
    pub fn read(path: &Path, config: &Config) -> Result<Self> {
        if kattis::is_package(path) {
            return Ok(Self::Package(path.to_owned()));
        }
        unsupported_packages::check(path)?;
        if path.is_file() && file_name_of(path) == kattis::SETTINGS_FILE {
            let message = "this is one file of a Kattis package; give `new` the package's folder";
            return Err(Error::at(path, message));
        }
        if path.is_dir() {
            let paths = files::all_files_under(path)?;
            return Ok(Self::Code(ProblemFiles::read(path, &paths, config)));
        }

        // If standard input is a terminal, this completes the prompt "Paste ...".
        let description =
            "a statement with its starter code, an article with a solution, or the problem's JSON";
        let file = NamedText::read(path, description)?;
        if let Some(language) = config.language_of(path) {
            return Ok(Self::Code(ProblemFiles::from_solution(Source {
                path: file.path,
                language,
                text: file.text,
            })));
        }
        if looks_like_json(&file.text) {
            return Ok(Self::Json(file));
        }
        Ok(Self::Code(ProblemFiles::from_article(file, config)?))
    }
}

/// Returns whether `text` starts like a JSON object, or like a JSON string that contains one.
/// An article may start with a template tag, `{{` or `{%`, so those do not count.
fn looks_like_json(text: &str) -> bool {
    regex!(JSON_START = r#"^\s*(\{[^{%]|"\s*\{)"#);
    JSON_START.is_match(text)
}
