//! Copies solutions into a baseline, and checks that they work from the copy.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::SavedProblem;
use super::copy::{FolderCopy, normalize};
use super::index::{self, Entry, Index};
use crate::error::{Diagnostics, Error, Result};
use crate::files::{self, name_of};
use crate::language::{BuildError, Builder, Built, CONFIG_FILE, Job, Source, fingerprint};
use crate::model::Verdict;
use crate::words::shorten;
use crate::worker::{Policy, Runner};
use crate::workspace::Solution;

impl SavedProblem<'_> {
    /// Replaces what the baseline has of this problem with `solutions`, and returns how many of them it saved.
    /// `chosen` are the ids that a filter took, if there was one: all other solutions stay as they were.
    /// If none can be saved, nothing changes.
    pub fn save(
        &self,
        solutions: &[&Solution],
        chosen: Option<&[&str]>,
        diagnostics: &mut Diagnostics,
    ) -> Result<usize> {
        if solutions.is_empty() {
            return Ok(0);
        }
        let is_replaced = |id: &str| chosen.is_none_or(|chosen| chosen.contains(&id));
        let _lock = self.workspace.lock()?;
        let mut index = match chosen {
            Some(_) => Index::read(self.workspace, &self.folder)?,
            None => Index::default(),
        };
        index.solutions.retain(|id, _| !is_replaced(id));

        let number = self.unused_number();
        let entries = match self.make_copy(&number, solutions, diagnostics) {
            Ok(entries) if !entries.is_empty() => entries,
            failed => {
                let removed = self.remove(&self.folder.join(&number));
                return failed.and(removed).map(|()| 0);
            }
        };
        let saved = entries.len();
        index.solutions.extend(entries);
        index.write(self.workspace, &self.folder)?;

        for name in self.names_in(&self.folder) {
            if name.parse::<u32>().is_ok() && !index.uses_copy(&name) {
                self.remove(&self.folder.join(name))?;
            }
        }
        for id in self.names_in(&self.old_folder) {
            if is_replaced(&id) {
                self.remove(&self.old_folder.join(id))?;
            }
        }
        Ok(saved)
    }

    /// Returns the entry of each solution that works from the copy, by its id.
    fn make_copy(
        &self,
        number: &str,
        solutions: &[&Solution],
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<(String, Entry)>> {
        let files = self.files_of(solutions)?;
        let libraries = &self.workspace.config().libraries;
        let libraries: Vec<_> = libraries
            .iter()
            .filter(|folder| folder.is_relative())
            .map(|it| self.workspace.path(it))
            .collect();
        let copy = FolderCopy::holding(
            self.workspace.root(),
            files.iter().chain(&libraries),
            self.folder.join(number),
        );
        for file in &files {
            copy.add(file)?;
        }
        // `verdikt.toml` may name only folders that exist, and git drops an empty one.
        for folder in &libraries {
            copy.write(&folder.join(".gitkeep"), "")?;
        }
        for Solution { source, .. } in solutions {
            copy.write(&self.workspace.path(&source.path), &source.text)?;
        }

        let mut root = PathBuf::from(number);
        root.extend(&copy.inside(self.workspace.root()));
        let mut entries = Vec::new();
        for solution in solutions {
            let entry = self.try_out(solution, root.clone(), &copy.folder, diagnostics);
            if let Some(entry) = diagnostics.keep(entry) {
                entries.push((solution.id.clone(), entry));
            }
        }
        Ok(entries)
    }

    /// The whole paths of the files that any of the solutions needs, besides their sources.
    fn files_of(&self, solutions: &[&Solution]) -> Result<BTreeSet<PathBuf>> {
        let mut files = BTreeSet::new();
        if self.workspace.path(CONFIG_FILE).is_file() {
            files.insert(self.workspace.path(CONFIG_FILE));
        }
        for Solution { source, .. } in solutions {
            files.extend(
                self.builder
                    .files_used(&Job::judging(source, &self.suite.problem))?,
            );
            // A script may compute the name of a module beside it.
            let facts = source.language.facts();
            let imports_scripts = facts.imports.contains(&facts.extensions[0]);
            if imports_scripts {
                files.extend(
                    self.workspace
                        .possible_imports(source)
                        .iter()
                        .map(|it| self.workspace.path(it)),
                );
            }
        }
        Ok(files)
    }

    /// Tries a solution from the copy in the folder `copy`, and notes which files it still reads outside.
    fn try_out(
        &self,
        solution: &Solution,
        root: PathBuf,
        copy: &Path,
        diagnostics: &mut Diagnostics,
    ) -> Result<Entry> {
        let (builder, source) = self.open_copy(&root, &solution.source.path)?;
        let mut outside = self.files_if_it_works(builder, source).map_err(|error| {
            let cause = match error {
                BuildError::Error(error) => error.to_string(),
                BuildError::Rejected(output) | BuildError::Unavailable(output) => output,
            };
            let message = format!(
                "this solution is not saved, because it does not work from a copy of its files; \
                 name the file that it lacks in a comment, or in the flags in {CONFIG_FILE}\n{}",
                shorten(cause.trim_end(), 2000),
            );
            Error::at(&solution.source.path, message)
        })?;
        let copy = copy.canonicalize().map_err(Error::io(copy, "open it"))?;
        outside.retain(|file| !normalize(file).starts_with(&copy));
        if !outside.is_empty() {
            let message = format!(
                "the baseline cannot keep {}, because this solution reads that by an absolute path, and will \
                 not be timed once that changes; use a relative path, and save the baseline again",
                self.names_of(&outside),
            );
            diagnostics
                .warnings
                .push(Error::at(&solution.source.path, message));
        }
        let shared = outside
            .iter()
            .map(|file| (normalize(file), index::hash_text(fingerprint(file))))
            .collect();
        Ok(Entry { root, shared })
    }

    /// The files that a source uses, given the builder of its copy. It is also run on one case, because a
    /// script misses a module only then.
    fn files_if_it_works(&self, copy: Builder, source: Source) -> Built<Vec<PathBuf>> {
        let problem = &self.suite.problem;
        let files = copy.files_used(&Job::judging(&source, problem))?;
        let source = Source {
            language: copy.bound_to(source.language),
            ..source
        };
        let program = self.builder.build(&Job::answering(&source, problem))?;
        let Some(case) = self.suite.cases.first() else {
            return Ok(files);
        };
        let reply = Runner::new(program, Policy::USUAL)
            .reply(&self.suite.load(case)?.given(&problem.interface))?;
        match reply.fault() {
            Some(fault) if fault.verdict == Verdict::RuntimeError => Err(BuildError::Rejected(
                format!("{}\n{}", fault.reason, reply.printed.text()),
            )),
            _ => Ok(files),
        }
    }

    fn unused_number(&self) -> String {
        let numbers = self
            .names_in(&self.folder)
            .into_iter()
            .filter_map(|name| name.parse::<u32>().ok());
        (u64::from(numbers.max().unwrap_or(0)) + 1).to_string()
    }

    /// The folders in one of the workspace's.
    fn names_in(&self, folder: &Path) -> Vec<String> {
        let found = files::walk(self.workspace.root(), folder, 1, &mut Vec::new());
        found
            .iter()
            .filter(|it| it.is_folder)
            .map(|it| name_of(&it.path).to_owned())
            .collect()
    }

    fn remove(&self, folder: &Path) -> Result<()> {
        match fs::remove_dir_all(self.workspace.path(folder)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(Error::io(folder, "remove it")),
        }
    }
}
