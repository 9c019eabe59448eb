//! Finds and reads a workspace's files, and writes new ones.

mod answers;
mod case_file;
mod config_file;
mod constraints_file;
mod delivery_file;
mod directives;
mod discovery;
mod format_file;
mod groups_file;
mod listing;
mod place;
mod problem_file;
mod problem_keys;
mod selection;
mod signature_file;
mod solution_file;
mod staging;
pub mod stub;
mod suite;
mod toml_entry;
mod unused;
pub mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

pub use answers::{Answer, store_answers};
pub use case_file::{Case, CaseFile, CaseFormat, read_case};
pub use format_file::FORMAT_KEYS;
pub use listing::OTHER_LANGUAGES;
pub use place::Place;
pub use problem_file::parse_problem;
pub use problem_keys::ProblemKeys;
pub use selection::{IdFilter, Selection};
pub use solution_file::{Helpers, Solution, is_helper_name};
pub use staging::NEW_PROBLEM_FOLDER;
pub use suite::{Entry, Suite, trial_name};
pub use unused::needs_no_warning;

use crate::error::{Error, Result};
use crate::files::text;
use crate::language::{Builder, Config};
use crate::words::suggest;

pub const CASES: &str = "cases";
pub const SOLUTIONS: &str = "solutions";
/// Where everything that we derive is kept.
pub const OUTPUT: &str = "target/verdikt";
pub const PROBLEM_FILE: &str = "problem.json";

#[derive(Clone)]
pub struct Workspace {
    root: PathBuf,
    config: Arc<Config>,
}

impl Workspace {
    /// The workspace at `root`, or else the nearest one from the current folder upward.
    pub fn find(root: Option<&Path>) -> Result<Self> {
        Self::at(&Self::find_root(root)?)
    }

    /// As [`Self::find`], for a command that can start a workspace where there is none.
    pub fn find_if_any(root: Option<&Path>) -> Result<Option<Self>> {
        let found = match root {
            Some(root) if has_cases_folder(root)? => Some(root.to_owned()),
            Some(_) => None,
            None => nearest_root(&current_folder()?)?,
        };
        found.map(|root| Self::at(&root)).transpose()
    }

    pub fn find_root(root: Option<&Path>) -> Result<PathBuf> {
        let Some(root) = root else {
            return Self::root_above(&current_folder()?, "pass --root");
        };
        if !has_cases_folder(root)? {
            return Err(Error::at(
                root,
                "there is no cases/ folder here; `verdikt init` makes a workspace",
            ));
        }
        Ok(root.to_owned())
    }

    /// `remedy` says how to name another folder.
    pub fn root_above(folder: &Path, remedy: &str) -> Result<PathBuf> {
        let Some(root) = nearest_root(folder)? else {
            let remedy = format!("{remedy}, or make a workspace with `verdikt init`");
            return Err(Error::at(
                folder,
                format!("there is no cases/ folder here or above; {remedy}"),
            ));
        };
        Ok(root)
    }

    /// Fails if its `verdikt.toml` has a mistake.
    pub fn at(root: &Path) -> Result<Self> {
        let root = root
            .canonicalize()
            .map_err(Error::io(root, "open the workspace"))?;
        let workspace = Self {
            config: Arc::new(config_file::read(&root)?),
            root,
        };
        workspace.tidy();
        Ok(workspace)
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }

    /// A missing toolchain is an error if it `is_strict`, and otherwise a reason to skip.
    pub fn builder(&self, is_strict: bool) -> Builder {
        let chosen =
            env::var_os("VERDIKT_CACHE_DIR").and_then(|folder| std::path::absolute(folder).ok());
        let cache = chosen.unwrap_or_else(|| self.path(OUTPUT).join("cache"));
        Builder::new(&self.root, self.config.clone(), cache, is_strict)
    }

    pub fn read(&self, relative: &Path) -> Result<String> {
        text::read(&self.path(relative), relative).map(|file| file.text)
    }

    /// The problem that a command's argument names: by its name, or else by any path into one of its two folders.
    pub fn problem_named(&self, argument: &str) -> Result<String> {
        let name = argument.trim_end_matches('/');
        let name = (name
            .strip_prefix("cases/")
            .or_else(|| name.strip_prefix("solutions/")))
        .unwrap_or(name);
        let known = self.problem_names(&mut Vec::new());
        if known.iter().any(|known| known == name) {
            return Ok(name.to_owned());
        }
        if let Some(problem) = self
            .place_named(argument, Path::new(""))
            .as_ref()
            .and_then(Place::problem)
        {
            return Ok(problem.to_owned());
        }
        let remedy = match known.as_slice() {
            [] => "start one with `verdikt new`".to_owned(),
            known => suggest(name, known.iter().map(String::as_str)),
        };
        Err(Error::at(
            CASES,
            format!("there is no problem `{name}`; {remedy}"),
        ))
    }
}

fn current_folder() -> Result<PathBuf> {
    env::current_dir().map_err(Error::io(".", "read the current folder"))
}

fn nearest_root(start: &Path) -> Result<Option<PathBuf>> {
    for folder in start.ancestors() {
        if has_cases_folder(folder)? {
            return Ok(Some(folder.to_owned()));
        }
    }
    Ok(None)
}

/// A `cases` that cannot be opened is an error. Passing over it would choose another workspace, or start one.
fn has_cases_folder(folder: &Path) -> Result<bool> {
    let cases = folder.join(CASES);
    match fs::metadata(&cases) {
        Ok(metadata) => Ok(metadata.is_dir()),
        Err(error) if error.kind() == io::ErrorKind::NotFound && !cases.is_symlink() => Ok(false),
        Err(error) => Err(Error::io(cases, "open this folder")(error)),
    }
}

/// Why a name cannot be part of a trial's name, if it cannot.
pub fn name_fault(name: &str) -> Option<&'static str> {
    if name.trim().is_empty() {
        Some("is empty")
    } else if name.contains("::") {
        Some("holds `::`, which separates the parts of a trial's name")
    } else if name.chars().any(char::is_control) {
        Some("holds a control character")
    } else {
        None
    }
}
