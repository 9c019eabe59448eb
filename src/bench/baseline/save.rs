//! Saves solutions into a baseline, which is a copy of their code to compare later versions with.
//!
//! A save has four steps:
//!
//! 1. The solutions and every file that they need are copied into a new, numbered folder.
//! 2. Each solution is built and run from that copy, to prove that no file is missing.
//! 3. The baseline's index is replaced, so that it points to the new copy.
//! 4. The copies that the index no longer points to are removed.
//!
//! Until step 3, the baseline is unchanged, so a save that fails loses nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::ProblemBaseline;
use super::copy::{FolderCopy, normalize};
use super::index::{BaselineIndex, IndexEntry, hash_file};
use crate::error::{Diagnostics, Error, Result};
use crate::files::{self, file_name_of};
use crate::language::{BuildError, BuildRequest, BuildResult, Builder, CONFIG_FILE, Source};
use crate::model::Verdict;
use crate::words::shorten;
use crate::worker::{RunPolicy, Runner};
use crate::workspace::Solution;

/// The output of a compiler or a crash is shortened to about this many characters in a message.
const MAX_OUTPUT_CHARS: usize = 2000;

impl ProblemBaseline<'_> {
    /// Saves `solutions`, and returns how many of them could be saved. If none could, the baseline
    /// is unchanged.
    ///
    /// If the user gave a `--solution` filter, `selected_ids` has the solutions that match it, and
    /// only those are replaced. Otherwise everything that was saved for this problem is replaced.
    pub fn save(
        &self,
        solutions: &[&Solution],
        selected_ids: Option<&[&str]>,
        diagnostics: &mut Diagnostics,
    ) -> Result<usize> {
        if solutions.is_empty() {
            return Ok(0);
        }
        let _lock = self.workspace.lock()?;
        let mut index = BaselineIndex::default();
        if let Some(selected_ids) = selected_ids {
            index = BaselineIndex::read(self.workspace, &self.folder)?;
            index
                .solutions
                .retain(|id, _| !selected_ids.contains(&id.as_str()));
        }

        let number = self.next_copy_number();
        let copy_folder = self.folder.join(&number);
        let entries = match self.make_copy(&number, solutions, diagnostics) {
            Ok(entries) => entries,
            Err(error) => {
                // The first error is the one to report, even if the clean-up fails too.
                let _ = self.remove_folder(&copy_folder);
                return Err(error);
            }
        };
        if entries.is_empty() {
            self.remove_folder(&copy_folder)?;
            return Ok(0);
        }

        let saved_count = entries.len();
        index.solutions.extend(entries);
        index.write(self.workspace, &self.folder)?;
        self.remove_replaced_copies(&index, selected_ids)?;
        Ok(saved_count)
    }

    /// Removes the copies that `index` does not use, and what verdikt 0.1.0 saved of the solutions
    /// that were just replaced.
    fn remove_replaced_copies(
        &self,
        index: &BaselineIndex,
        selected_ids: Option<&[&str]>,
    ) -> Result<()> {
        for name in self.subfolder_names(&self.folder) {
            let is_copy = name.parse::<u32>().is_ok();
            if is_copy && !index.uses_copy(&name) {
                self.remove_folder(&self.folder.join(name))?;
            }
        }
        for id in self.subfolder_names(&self.legacy_folder) {
            if selected_ids.is_none_or(|ids| ids.contains(&id.as_str())) {
                self.remove_folder(&self.legacy_folder.join(id))?;
            }
        }
        Ok(())
    }

    /// Makes the copy with this number, and returns an entry for each solution that works from it.
    /// Each of the other solutions gets an error in `diagnostics`.
    fn make_copy(
        &self,
        number: &str,
        solutions: &[&Solution],
        diagnostics: &mut Diagnostics,
    ) -> Result<BTreeMap<String, IndexEntry>> {
        let copy = self.copy_files(number, solutions)?;
        // The workspace's copy is usually the numbered folder itself. It lies deeper, as in
        // `1/contest`, if files from outside the workspace were copied too.
        let mut root = PathBuf::from(number);
        root.extend(&copy.relative_path(self.workspace.root()));
        let mut entries = BTreeMap::new();
        for solution in solutions {
            let entry = self.make_entry(solution, &root, &copy, diagnostics);
            if let Some(entry) = diagnostics.ok_or_record(entry) {
                entries.insert(solution.id.clone(), entry);
            }
        }
        Ok(entries)
    }

    fn copy_files(&self, number: &str, solutions: &[&Solution]) -> Result<FolderCopy> {
        let workspace = self.workspace;
        let files = self.dependencies(solutions)?;
        let mut library_folders = Vec::new();
        for folder in &workspace.config().library_folders {
            if folder.is_relative() {
                library_folders.push(workspace.path(folder));
            }
        }

        let all_paths: Vec<&PathBuf> = files.iter().chain(&library_folders).collect();
        let destination = workspace.root().join(&self.folder).join(number);
        let copy = FolderCopy::new(workspace.root(), &all_paths, destination);
        for file in &files {
            copy.copy_file(file)?;
        }
        // Every library folder that is listed in `verdikt.toml` must exist in the copy. git does
        // not store an empty folder, so each one gets a placeholder file.
        for folder in &library_folders {
            copy.write_file(&folder.join(".gitkeep"), "")?;
        }
        for solution in solutions {
            let source = &solution.source;
            copy.write_file(&workspace.path(&source.path), &source.text)?;
        }
        Ok(copy)
    }

    /// Returns the absolute paths of the files that the solutions need besides their own sources.
    fn dependencies(&self, solutions: &[&Solution]) -> Result<BTreeSet<PathBuf>> {
        let mut files = BTreeSet::new();
        let config_file = self.workspace.path(CONFIG_FILE);
        if config_file.is_file() {
            files.insert(config_file);
        }
        for solution in solutions {
            let source = &solution.source;
            files.extend(
                self.builder
                    .files_used(&BuildRequest::for_judging(source, &self.suite.problem))?,
            );
            // A script, such as a Python file, can compute the name of a module while it runs. So
            // every module that it could import is copied. Such a language is recognised by the
            // fact that it imports files with its own usual extension, which is the first in its
            // list.
            let language = source.language.info();
            let can_import_source_files =
                language.import_extensions.contains(&language.extensions[0]);
            if can_import_source_files {
                for path in self.workspace.possible_imports(source) {
                    files.insert(self.workspace.path(path));
                }
            }
        }
        Ok(files)
    }

    /// Checks that `solution` works from the copy, and returns its entry for the index. It warns
    /// about any file that the solution still reads from outside the copy. `root` is the copy's
    /// [`IndexEntry::root`].
    fn make_entry(
        &self,
        solution: &Solution,
        root: &Path,
        copy: &FolderCopy,
        diagnostics: &mut Diagnostics,
    ) -> Result<IndexEntry> {
        let source_path = &solution.source.path;
        let (copy_builder, source) = self.open_copy(root, source_path)?;
        let mut absolute_path_files = self
            .build_and_run_copy(copy_builder, source)
            .map_err(|error| not_saved_error(source_path, error))?;
        let copy_folder = copy
            .destination
            .canonicalize()
            .map_err(Error::io(&copy.destination, "open this folder"))?;
        absolute_path_files.retain(|file| !normalize(file).starts_with(&copy_folder));

        if !absolute_path_files.is_empty() {
            let message = format!(
                "the baseline cannot keep a copy of {}, which this solution reads by an absolute \
                 path; if such a file changes, the saved solution can no longer be timed; \
                 use a relative path, and save the baseline again",
                self.list_files(&absolute_path_files),
            );
            diagnostics.warnings.push(Error::at(source_path, message));
        }
        let hashes = absolute_path_files
            .iter()
            .map(|file| (normalize(file), hash_file(file)));
        Ok(IndexEntry {
            root: root.to_owned(),
            absolute_path_files: hashes.collect(),
        })
    }

    /// Builds the copy of a source, and returns the files that it uses. The program is also run on
    /// one case, because a script notices a missing module only when it runs.
    fn build_and_run_copy(
        &self,
        copy_builder: Builder,
        mut source: Source,
    ) -> BuildResult<Vec<PathBuf>> {
        let problem = &self.suite.problem;
        let files = copy_builder.files_used(&BuildRequest::for_judging(&source, problem))?;
        source.language = copy_builder.into_baseline_language(source.language);
        let program = self
            .builder
            .build(&BuildRequest::for_answers(&source, problem))?;
        let Some(case) = self.suite.cases.first() else {
            return Ok(files);
        };
        let data = self.suite.load(case)?;
        let reply =
            Runner::new(program, RunPolicy::DEFAULT).call(&data.run_input(&problem.interface))?;
        if let Some(failure) = reply.run_failure()
            && failure.verdict == Verdict::RuntimeError
        {
            let output = format!("{}\n{}", failure.reason, reply.printed.text());
            // The caller reports a crash in the same way as a compile error.
            return Err(BuildError::Compile(output));
        }
        Ok(files)
    }

    /// Returns a folder name that is one more than the highest number of any existing copy.
    fn next_copy_number(&self) -> String {
        let names = self.subfolder_names(&self.folder);
        let numbers = names.iter().filter_map(|name| name.parse::<u32>().ok());
        let highest = numbers.max().unwrap_or(0);
        (u64::from(highest) + 1).to_string()
    }

    /// Returns the names of the folders in `folder`, which is relative to the workspace's root.
    fn subfolder_names(&self, folder: &Path) -> Vec<String> {
        let max_depth = 1;
        let mut ignored_errors = Vec::new();
        let entries = files::walk(
            self.workspace.root(),
            folder,
            max_depth,
            &mut ignored_errors,
        );
        let folders = entries.iter().filter(|entry| entry.is_folder);
        folders
            .map(|entry| file_name_of(&entry.path).to_owned())
            .collect()
    }

    /// Removes a folder and its contents, if it exists.
    fn remove_folder(&self, folder: &Path) -> Result<()> {
        match fs::remove_dir_all(self.workspace.path(folder)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result.map_err(Error::io(folder, "remove this folder")),
        }
    }
}

fn not_saved_error(source_path: &Path, error: BuildError) -> Error {
    let output = match error {
        BuildError::Other(error) => error.to_string(),
        BuildError::Compile(output) | BuildError::Unavailable(output) => output,
    };
    let message = format!(
        "this solution is not saved in the baseline: verdikt copied its files, and the copy does not \
         work; if a file is missing from the copy, write its name in a comment in the solution, or in the \
         flags in {CONFIG_FILE}\n{}",
        shorten(output.trim_end(), MAX_OUTPUT_CHARS),
    );
    Error::at(source_path, message)
}
