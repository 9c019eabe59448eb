//! Solutions as they once were, with the files that they were built from.
//!
//! A baseline has a folder for each problem. Each save adds a numbered copy of the user's files to that folder,
//! laid out like the workspace, and `baseline.json` says which copy each solution is in. A copy never changes,
//! and the index is replaced in one step, so no solution is ever built from the files of two saves.

mod copy;
mod index;
mod save;

use std::path::{Path, PathBuf};

use itertools::Itertools;

use self::index::Index;
use crate::error::{Diagnostics, Error, Result};
use crate::files;
use crate::files::text;
use crate::language::{BASELINES, Builder, Job, Source, fingerprint};
use crate::words::{quoted_list, shorten, suggest};
use crate::workspace::{Solution, Suite, Workspace};

/// Version 0.1.0 kept baselines here, as `NAME/PROBLEM/SOLUTION/`, with only the files beside each solution.
const OLD_BASELINES: &str = "target/verdikt/baselines";

#[derive(Debug, Clone)]
pub struct Baseline {
    pub name: String,
}

impl std::str::FromStr for Baseline {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let has_only_plain = name
            .chars()
            .all(|c| c.is_alphanumeric() || "._-".contains(c));
        if !name.starts_with(char::is_alphanumeric) || !has_only_plain {
            return Err("start with a letter or a digit, and use only those, `.`, `_` and `-`");
        }
        Ok(Self {
            name: name.to_owned(),
        })
    }
}

/// What a baseline has of one problem.
pub struct SavedProblem<'a> {
    baseline: &'a Baseline,
    workspace: &'a Workspace,
    builder: &'a Builder,
    suite: &'a Suite,
    /// Both are paths from the workspace's root.
    folder: PathBuf,
    old_folder: PathBuf,
}

impl Baseline {
    /// What the earlier self of a solution is called in reports.
    pub fn id_of(&self, solution_id: &str) -> String {
        format!("{solution_id}@{}", self.name)
    }

    pub fn of_problem<'a>(
        &'a self,
        workspace: &'a Workspace,
        builder: &'a Builder,
        suite: &'a Suite,
    ) -> SavedProblem<'a> {
        let [folder, old_folder] = [BASELINES, OLD_BASELINES]
            .map(|all| Path::new(all).join(&self.name).join(&suite.problem.name));
        SavedProblem {
            baseline: self,
            workspace,
            builder,
            suite,
            folder,
            old_folder,
        }
    }

    /// For when it has none of the solutions that were asked for.
    pub fn missing(&self, workspace: &Workspace) -> Error {
        let saved = [BASELINES, OLD_BASELINES]
            .map(|all| files::under(&workspace.path(all), 1).unwrap_or_default());
        let names = saved
            .iter()
            .flatten()
            .map(|found| files::name_of(&found.path));
        let others: Vec<_> = names.filter(|name| *name != self.name).unique().collect();
        let choice = if others.is_empty() {
            String::new()
        } else {
            format!(", or {}", suggest(&self.name, others))
        };
        let fault = format!("the baseline `{}` has none of these solutions", self.name);
        Error::at(
            BASELINES,
            format!("{fault}; save it with --save-baseline{choice}"),
        )
    }
}

impl SavedProblem<'_> {
    /// Nothing if the baseline does not have this solution. It fails if the old code cannot be had any more.
    pub fn earlier_self(
        &self,
        solution: &Solution,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Solution>> {
        let id = self.baseline.id_of(&solution.id);
        let source = match Index::read(self.workspace, &self.folder)?
            .solutions
            .get(&solution.id)
        {
            Some(entry) => {
                self.check_shared_files(&id, entry)?;
                let (builder, source) = self.open_copy(&entry.root, &solution.source.path)?;
                Some(Source {
                    language: builder.bound_to(source.language),
                    ..source
                })
            }
            None => self.old_source(solution, diagnostics)?,
        };
        Ok(source.map(|source| Solution {
            id,
            source,
            expects: None,
            claim: None,
        }))
    }

    /// The builder of the copy at `root`, and the source at `path` in that copy.
    fn open_copy(&self, root: &Path, path: &Path) -> Result<(Builder, Source)> {
        let root = self.folder.join(root);
        let damaged = |cause: String| {
            Error::at(
                &root,
                format!("this copy cannot be used: {cause}; save the baseline again"),
            )
        };
        let copy = Workspace::at(&self.workspace.path(&root))
            .map_err(|error| damaged(error.to_string()))?;
        let text = copy
            .read(path)
            .map_err(|error| damaged(error.to_string()))?;
        let Some(language) = copy.config().language_of(path) else {
            return Err(damaged(format!(
                "it has no language for {}",
                path.display()
            )));
        };
        Ok((
            copy.builder(false).with_cache_of(self.builder),
            Source {
                path: path.to_owned(),
                language,
                text,
            },
        ))
    }

    fn check_shared_files(&self, id: &str, entry: &index::Entry) -> Result<()> {
        for (path, hash) in &entry.shared {
            if index::hash_text(fingerprint(path)) != *hash {
                let message = format!(
                    "{id} is not timed: it reads this file by an absolute path, and the file has changed since \
                     the baseline was saved; restore the file, or save the baseline again"
                );
                return Err(Error::at(path, message));
            }
        }
        Ok(())
    }

    /// The solution's source in [`OLD_BASELINES`], if it is there.
    fn old_source(
        &self,
        solution: &Solution,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Source>> {
        let folder = self.workspace.path(&self.old_folder).join(&solution.id);
        let path = folder.join(&solution.id);
        if !path.exists() {
            return Ok(None);
        }
        let mut source = Source {
            text: text::read(&path, &path)?.text,
            ..solution.source.clone()
        };
        // One that stands alone finds its old build under its old path.
        if !source.language.facts().imports.is_empty() {
            source.path = path;
        }
        // If it does not build, the check before the timing says why.
        let mut lacking = self
            .builder
            .files_read(&Job::judging(&source, &self.suite.problem))
            .unwrap_or_default();
        lacking.retain(|file| !file.starts_with(&folder));
        if !lacking.is_empty() {
            let message = format!(
                "{} has no copy of {}, so it is built with today's; a baseline that you save again keeps them",
                self.baseline.id_of(&solution.id),
                self.names_of(&lacking),
            );
            diagnostics
                .warnings
                .push(Error::at(&self.old_folder, message));
        }
        Ok(Some(source))
    }

    /// For a message.
    fn names_of(&self, files: &[PathBuf]) -> String {
        let from_root = files
            .iter()
            .map(|file| file.strip_prefix(self.workspace.root()).unwrap_or(file));
        shorten(&quoted_list(from_root.map(Path::to_string_lossy)), 300).to_string()
    }
}
