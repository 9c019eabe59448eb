//! Finds and reads the user's problems, cases and solutions, and stores new ones.
//!
//! # The folders
//!
//! A workspace is any folder that contains `cases/`. The workspace's own folder is called the root, and
//! the paths in this module are relative to the root unless a comment says otherwise.
//!
//! ```text
//! cases/two-sum/problem.json     the signature, the limits and the constraints
//! cases/two-sum/examples.json    cases, in .json or .jsonl files, or in .in files with .out files
//! cases/two-sum/checker.py       optional helper programs: checker, validator, generator, interactor
//! solutions/two-sum/map.rs       one file for each solution
//! verdikt.toml                   optional compiler flags, libraries and languages
//! target/verdikt/                builds, and everything else that verdikt can make again
//! ```
//!
//! A *trial* is one solution run on one case. Its name has three parts, as in `two-sum::map.rs::examples/2`.
//!
//! # From files to a `Suite`
//!
//! A [`Suite`] is one problem with everything that is needed to judge it. Commands get suites from
//! [`Workspace::discover`] and the other methods in `discovery.rs`. For each problem, `suite_reader.rs` takes
//! these steps:
//!
//! 1. `listing.rs` sorts the files by their names into cases, solutions and helper programs.
//! 2. `selection.rs` works out which files the user's filters could match. If none could, the problem is skipped.
//! 3. `problem_file/` parses `problem.json`, and `helpers.rs` reads the helper programs.
//! 4. `solution.rs` reads the solutions, with their comments such as `// verdikt: expect WA`.
//! 5. `case_reader.rs` parses the case files in parallel, and checks each case against the constraints.
//!
//! An error in one case or solution is collected in a `Diagnostics`, and the others are still judged. An error in
//! `problem.json` or in the helper programs stops that problem only.
//!
//! # When cases are loaded
//!
//! JSON cases are parsed and checked during discovery, and usually stay in memory. Once they take too much memory,
//! further cases are dropped after the check. An `.in` file is not opened during discovery at all. So always get
//! a case's values with [`Suite::load`], which reads the file if necessary.
//!
//! # What is locked when
//!
//! Reading takes no lock, because a file is written under a hidden name and then renamed. A command that stores
//! something holds [`Workspace::lock`] while it checks what is already there and writes. That keeps other verdikt
//! commands out, but not the user's editor. So an edit also checks that the file has not changed since it was read.

mod answers;
mod case_file;
mod case_reader;
mod config_file;
mod constraints_file;
mod directives;
mod discovery;
mod format_file;
mod helpers;
mod id_filter;
mod listing;
mod lock;
mod path_target;
mod problem_editor;
mod problem_file;
mod selection;
mod solution;
pub mod stub;
mod suite;
mod suite_checks;
mod suite_reader;
mod toml_entry;
mod trial_names;
mod unused_files;
mod writing;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

use walkdir::WalkDir;

pub use answers::{NewAnswer, store_answers};
pub use case_file::{Case, read_case};
pub use directives::REFERENCE_DIRECTIVE;
pub use format_file::FORMAT_KEYS;
pub use id_filter::IdFilter;
pub use listing::{UNSUPPORTED_LANGUAGE_EXTENSIONS, has_role, is_helper_name};
pub use lock::NEW_PROBLEM_FOLDER;
pub use path_target::PathTarget;
pub use problem_editor::ProblemFileEditor;
pub use problem_file::parse_problem;
pub use selection::Selection;
pub use solution::Solution;
pub use suite::{SolutionEntry, Suite};
pub use trial_names::{invalid_name_reason, trial_name};
pub use unused_files::needs_no_warning;

use crate::error::{Error, Result};
use crate::files::{self, text};
use crate::language::{Builder, Config, Language};

/// The folder for builds, and for everything else that verdikt can make again.
pub const OUTPUT_FOLDER: &str = "target/verdikt";
pub const PROBLEM_FILE: &str = "problem.json";

/// A folder of problems, with the settings from its `verdikt.toml`.
#[derive(Clone)]
pub struct Workspace {
    /// An absolute path with no links in it.
    root: PathBuf,
    config: Arc<Config>,
}

impl Workspace {
    /// Opens the workspace at `root`. With no `root`, opens the nearest one in or above the current folder.
    pub fn find(root: Option<&Path>) -> Result<Self> {
        Self::from_root(&Self::find_root(root)?)
    }

    /// Does the same as [`Self::find`], but returns `None` if there is no workspace.
    pub fn find_if_any(root: Option<&Path>) -> Result<Option<Self>> {
        let existing_root = match root {
            Some(root) if has_cases_folder(root)? => Some(root.to_owned()),
            Some(_) => None,
            None => nearest_root(&current_folder()?)?,
        };
        existing_root.map(|root| Self::from_root(&root)).transpose()
    }

    /// Returns the root of the workspace that [`Self::find`] would open.
    pub fn find_root(root: Option<&Path>) -> Result<PathBuf> {
        let Some(root) = root else {
            return Self::find_root_above(&current_folder()?, "pass --root");
        };
        if !has_cases_folder(root)? {
            let message = "there is no cases/ folder here; run `verdikt init` to make a workspace";
            return Err(Error::at(root, message));
        }
        Ok(root.to_owned())
    }

    /// Returns the root of the nearest workspace in or above `folder`. If there is none, the error includes
    /// `remedy`, which tells the user how to choose another folder.
    pub fn find_root_above(folder: &Path, remedy: &str) -> Result<PathBuf> {
        if let Some(root) = nearest_root(folder)? {
            return Ok(root);
        }
        let message = format!(
            "there is no cases/ folder here or above; {remedy}, or make a workspace with `verdikt init`"
        );
        Err(Error::at(folder, message))
    }

    /// Opens the workspace at `root`, and cleans up after any command that was killed while it was writing.
    /// Fails if `verdikt.toml` has an error.
    pub fn from_root(root: &Path) -> Result<Self> {
        let root = root
            .canonicalize()
            .map_err(Error::io(root, "open the workspace"))?;
        let config = Arc::new(config_file::read(&root)?);
        let workspace = Self { root, config };
        workspace.clean_up_after_killed_command();
        Ok(workspace)
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Converts a path that is relative to the root into an absolute path.
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }

    /// Reads a text file of the workspace.
    pub fn read(&self, relative: &Path) -> Result<String> {
        let file = text::read(&self.path(relative), relative)?;
        Ok(file.text)
    }

    /// Returns whether the folder of some problem under `solutions/` has a file in this language.
    pub fn has_solution_in(&self, language: &dyn Language) -> bool {
        let extensions = language.info().extensions;
        WalkDir::new(self.path(files::SOLUTIONS))
            .max_depth(2)
            .into_iter()
            .flatten()
            .any(|entry| files::has_extension(entry.path(), extensions))
    }

    /// Returns a builder for this workspace's programs. If `is_strict` is set, a missing compiler or interpreter
    /// is an error. Otherwise, the solutions that need it are skipped.
    pub fn builder(&self, is_strict: bool) -> Builder {
        Builder::new(
            &self.root,
            self.config.clone(),
            self.cache_folder(),
            is_strict,
        )
    }

    fn cache_folder(&self) -> PathBuf {
        if let Some(folder) = env::var_os("VERDIKT_CACHE_DIR")
            && let Ok(absolute) = std::path::absolute(folder)
        {
            return absolute;
        }
        self.path(OUTPUT_FOLDER).join("cache")
    }
}

/// Returns the path of a problem's folder under `cases/`.
fn cases_folder(problem: &str) -> PathBuf {
    Path::new(files::CASES).join(problem)
}

/// Returns the path of a problem's folder under `solutions/`.
fn solutions_folder(problem: &str) -> PathBuf {
    Path::new(files::SOLUTIONS).join(problem)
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

/// Returns whether a folder contains `cases/`.
///
/// A `cases` that exists but cannot be opened, such as a broken link, is an error. If it were ignored, the command
/// would use another workspace, or start a new one.
fn has_cases_folder(folder: &Path) -> Result<bool> {
    let cases = folder.join(files::CASES);
    match fs::metadata(&cases) {
        Ok(metadata) => Ok(metadata.is_dir()),
        Err(error) if error.kind() == io::ErrorKind::NotFound && !cases.is_symlink() => Ok(false),
        Err(error) => Err(Error::io(cases, "open this folder")(error)),
    }
}
