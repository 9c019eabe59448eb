//! Saves solutions as they are now, so that later versions can be timed against them.
//!
//! Such a saved version is called a *baseline*. A machine's speed varies, so a stored time could
//! not be compared with a new time. A baseline therefore stores code, together with the files that
//! the code was built from, and the old code is timed again beside the new code.
//!
//! # Files
//!
//! A baseline has a folder for each problem. Each save adds a numbered copy of the user's files to
//! that folder, laid out like the workspace. An index says which copy holds each solution:
//!
//! ```text
//! .verdikt/baselines/before/two-sum/
//!     baseline.json                 the index: a.rs is in copy 1, and b.rs is in copy 2
//!     1/solutions/two-sum/a.rs
//!     2/solutions/two-sum/b.rs      saved later, with --solution b.rs
//! ```
//!
//! Version 0.1.0 saved baselines in another place and form. Those can still be read.
//!
//! # Invariants
//!
//! - A copy never changes once the index refers to it, and the index is replaced in one step. So a
//!   solution is never built from the files of two different saves.
//! - A solution is in the index only if it was built and run from its copy when it was saved.

mod copy;
mod index;
mod save;

use std::path::{Path, PathBuf};

use self::index::{BaselineIndex, IndexEntry, hash_file};
use crate::error::{Diagnostics, Error, Result};
use crate::files::{self, text};
use crate::language::{BASELINES_FOLDER, BuildRequest, Builder, Source};
use crate::words::{quoted_list, shorten, suggest};
use crate::workspace::{Solution, Suite, Workspace};

/// Version 0.1.0 kept baselines here, in folders `NAME/PROBLEM/SOLUTION/`. Each folder has the
/// solution and the files beside it, and nothing else.
const LEGACY_BASELINES: &str = "target/verdikt/baselines";
/// A list of files in a message is shortened to about this many characters.
const MAX_FILE_LIST_CHARS: usize = 300;

/// The name of a baseline, as given to `--baseline` or `--save-baseline`.
#[derive(Debug, Clone)]
pub struct Baseline {
    pub name: String,
}

impl std::str::FromStr for Baseline {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_allowed = |c: char| c.is_alphanumeric() || "._-".contains(c);
        if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_allowed) {
            return Err(
                "a baseline's name must start with a letter or a digit, and may contain \
                        only letters, digits, `.`, `_` and `-`",
            );
        }
        Ok(Self {
            name: name.to_owned(),
        })
    }
}

impl Baseline {
    /// Returns the id that reports use for the saved version of a solution, such as `a.rs@before`.
    pub fn saved_id(&self, solution_id: &str) -> String {
        format!("{solution_id}@{}", self.name)
    }

    /// Returns the part of this baseline that belongs to one problem. It need not exist yet.
    pub fn for_problem<'a>(
        &'a self,
        workspace: &'a Workspace,
        builder: &'a Builder,
        suite: &'a Suite,
    ) -> ProblemBaseline<'a> {
        let subfolder = Path::new(&self.name).join(&suite.problem.name);
        ProblemBaseline {
            baseline: self,
            workspace,
            builder,
            suite,
            folder: Path::new(BASELINES_FOLDER).join(&subfolder),
            legacy_folder: Path::new(LEGACY_BASELINES).join(&subfolder),
        }
    }

    /// Returns the error for a baseline that has none of the solutions that the user selected.
    pub fn not_found_error(&self, workspace: &Workspace) -> Error {
        let mut other_names: Vec<String> = Vec::new();
        for folder in [BASELINES_FOLDER, LEGACY_BASELINES] {
            for entry in files::try_walk(&workspace.path(folder), 1).unwrap_or_default() {
                let name = files::file_name_of(&entry.path).to_owned();
                if name != self.name && !other_names.contains(&name) {
                    other_names.push(name);
                }
            }
        }
        let mut message = format!(
            "the baseline `{}` has none of the selected solutions; save them with --save-baseline",
            self.name
        );
        if !other_names.is_empty() {
            let suggestion = suggest(&self.name, other_names.iter().map(String::as_str));
            message += &format!(", or {suggestion}");
        }
        Error::at(BASELINES_FOLDER, message)
    }
}

/// The part of a baseline that belongs to one problem.
pub struct ProblemBaseline<'a> {
    baseline: &'a Baseline,
    workspace: &'a Workspace,
    builder: &'a Builder,
    suite: &'a Suite,
    /// The folder with the index and the copies, relative to the workspace's root.
    folder: PathBuf,
    /// The folder that version 0.1.0 used, relative to the workspace's root.
    legacy_folder: PathBuf,
}

impl ProblemBaseline<'_> {
    /// Returns the saved version of `solution`, or `None` if the baseline does not have it. It is
    /// an error if the saved files are damaged, or if a file that could not be saved has changed.
    pub fn saved_version(
        &self,
        solution: &Solution,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Solution>> {
        let id = self.baseline.saved_id(&solution.id);
        let index = BaselineIndex::read(self.workspace, &self.folder)?;
        let source = if let Some(entry) = index.solutions.get(&solution.id) {
            require_unsaved_files_unchanged(&id, entry)?;
            let (builder, mut source) = self.open_copy(&entry.root, &solution.source.path)?;
            // From now on this source is built with the copy's files and `verdikt.toml`.
            source.language = builder.into_baseline_language(source.language);
            source
        } else if let Some(source) = self.read_legacy_source(solution, diagnostics)? {
            source
        } else {
            return Ok(None);
        };
        Ok(Some(Solution {
            id,
            source,
            expects: None,
            claim: None,
            is_reference: solution.is_reference,
        }))
    }

    /// Opens the copy of the workspace at `root`, which is relative to the problem's folder. It
    /// returns a builder for that copy, and the copy's source file at `source_path`.
    fn open_copy(&self, root: &Path, source_path: &Path) -> Result<(Builder, Source)> {
        let root = self.folder.join(root);
        let copy = Workspace::from_root(&self.workspace.path(&root))
            .map_err(|error| damaged_copy_error(&root, &error.to_string()))?;
        let text = copy
            .read(source_path)
            .map_err(|error| damaged_copy_error(&root, &error.to_string()))?;
        let Some(language) = copy.config().language_of(source_path) else {
            let cause = format!("it defines no language for {}", source_path.display());
            return Err(damaged_copy_error(&root, &cause));
        };
        let source = Source {
            path: source_path.to_owned(),
            language,
            text,
        };
        // Without strictness, a missing compiler skips the solution, and is not an error.
        let is_strict = false;
        Ok((copy.builder(is_strict).with_cache_of(self.builder), source))
    }

    /// Reads the version of `solution` that verdikt 0.1.0 saved, or returns `None` if there is
    /// none. It warns if that version needs files that were not saved with it.
    fn read_legacy_source(
        &self,
        solution: &Solution,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Source>> {
        let folder = self.workspace.path(&self.legacy_folder).join(&solution.id);
        let path = folder.join(&solution.id);
        if !path.exists() {
            return Ok(None);
        }
        let mut source = Source {
            text: text::read(&path, &path)?.text,
            ..solution.source.clone()
        };
        // A source in a language that can import files must be built in the saved folder, to find
        // the saved files. Any other source keeps its original path, so that its cached build is
        // reused.
        if !source.language.info().import_extensions.is_empty() {
            source.path = path;
        }

        // A build error is ignored here. It is reported when the solution is judged.
        let request = BuildRequest::for_judging(&source, &self.suite.problem);
        let mut unsaved_files = self.builder.files_read(&request).unwrap_or_default();
        unsaved_files.retain(|file| !file.starts_with(&folder));
        if !unsaved_files.is_empty() {
            let message = format!(
                "the baseline has no copy of {1}, so {0} is built with their current versions; \
                 save the baseline again to include them",
                self.baseline.saved_id(&solution.id),
                self.list_files(&unsaved_files),
            );
            diagnostics
                .warnings
                .push(Error::at(&self.legacy_folder, message));
        }
        Ok(Some(source))
    }

    /// Lists files for a message, relative to the workspace's root where possible.
    fn list_files(&self, files: &[PathBuf]) -> String {
        let root = self.workspace.root();
        let paths = files
            .iter()
            .map(|file| file.strip_prefix(root).unwrap_or(file));
        let list = quoted_list(paths.map(Path::to_string_lossy));
        shorten(&list, MAX_FILE_LIST_CHARS).to_string()
    }
}

/// Fails if a file that the saved solution reads from outside its copy has changed since the save.
fn require_unsaved_files_unchanged(saved_id: &str, entry: &IndexEntry) -> Result<()> {
    for (path, saved_hash) in &entry.absolute_path_files {
        if hash_file(path) != *saved_hash {
            let message = format!(
                "{saved_id} is not timed: it reads this file by an absolute path, and the file \
                 has changed since the baseline was saved; restore the file, or save the \
                 baseline again"
            );
            return Err(Error::at(path, message));
        }
    }
    Ok(())
}

fn damaged_copy_error(root: &Path, cause: &str) -> Error {
    let message = format!("this saved copy cannot be used: {cause}; save the baseline again");
    Error::at(root, message)
}
