//! Builds a solution from a saved copy of its files, as a baseline needs.
//!
//! A copy is laid out like the workspace, with its own `verdikt.toml`. So a builder whose root is the copy finds
//! the old headers, modules, libraries and flags by the same relative paths as before.

use std::env;
use std::path::{Path, PathBuf};

use super::cache::Cache;
use super::inputs::{self, Input, arguments, is_installed};
use super::{Builder, Built, Debugging, Declaration, Facts, Job, Language};
use crate::model::Signature;
use crate::worker::Program;

/// The folder, in a workspace, under which all copies are kept.
pub const BASELINES: &str = ".verdikt/baselines";
/// The variables that lead an interpreter to further modules.
pub(super) const MODULE_PATHS: [&str; 2] = ["PYTHONPATH", "NODE_PATH"];

/// The workspace that holds this copy, or `root` itself if it is no copy.
/// Compilers and interpreters are not copied, so their paths start from there.
pub fn live_root(root: &Path) -> &Path {
    let baselines = root.ancestors().find(|folder| folder.ends_with(BASELINES));
    baselines
        .and_then(|folder| folder.parent()?.parent())
        .unwrap_or(root)
}

/// The folders in one of [`MODULE_PATHS`]. If `root` is a copy, it stands in for its workspace.
pub(super) fn module_folders(variable: &str, root: &Path) -> Vec<PathBuf> {
    let Some(value) = env::var_os(variable) else {
        return Vec::new();
    };
    let folders = env::split_paths(&value).filter_map(|folder| std::path::absolute(folder).ok());
    let from_root = |folder: PathBuf| match folder.strip_prefix(live_root(root)) {
        Ok(inside) => root.join(inside),
        Err(_) => folder,
    };
    folders.map(from_root).collect()
}

/// What the compiler and the linker read for these files of the cache.
pub(super) fn files_read_for(built: &[(PathBuf, u64)]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for (list, _) in built
        .iter()
        .filter(|(path, _)| path.ends_with(inputs::FILE_NAME))
    {
        for input in inputs::read_lists(list).concat() {
            if let Input::Read(path) = input {
                files.push(path);
            }
        }
    }
    files
}

impl Builder {
    /// The user's files that the compiler and the linker say they read. It builds the job if need be.
    pub fn files_read(&self, job: &Job) -> Built<Vec<PathBuf>> {
        // `Self::build` would also build the problem's interactor, whose files a copy does not have.
        let program = job.source.language.build(self, job)?;
        Ok(self.only_the_users(files_read_for(&program.files)))
    }

    /// Every file of the user's that the job's program is built from or may load, besides its source.
    pub fn files_used(&self, job: &Job) -> Built<Vec<PathBuf>> {
        let language = job.source.language;
        let mut files = self.files_read(job)?;
        files.extend(language.unlisted_files(self, job)?);
        for wanted in language.facts().tools {
            files.extend(arguments::files(
                &self.tool(wanted)?.own_arguments(),
                &self.root,
            ));
        }
        Ok(self.only_the_users(files))
    }

    /// Returns whole paths, each once.
    fn only_the_users(&self, files: Vec<PathBuf>) -> Vec<PathBuf> {
        let mut files: Vec<_> = files.iter().map(|file| self.root.join(file)).collect();
        files.retain(|file| {
            file.is_file() && !is_installed(file, &self.root) && !self.cache.holds(file)
        });
        files.sort();
        files.dedup();
        files
    }

    /// For a copy's builder, so that it finds the builds that were made before the copy.
    pub fn with_cache_of(mut self, live: &Self) -> Self {
        self.cache = Cache::new(live.cache.folder().to_owned(), &self.root);
        self
    }

    /// The language, but built by this builder whichever builder is asked. So a saved solution can be judged
    /// beside today's, with today's checker. It is never freed, because sources refer to languages so.
    pub fn bound_to(self, language: &'static dyn Language) -> &'static dyn Language {
        Box::leak(Box::new(SavedLanguage {
            language,
            builder: self,
        }))
    }
}

struct SavedLanguage {
    language: &'static dyn Language,
    builder: Builder,
}

impl Language for SavedLanguage {
    fn facts(&self) -> &Facts {
        self.language.facts()
    }

    fn build(&self, _live: &Builder, job: &Job) -> Built<Program> {
        let mut program = self.language.build(&self.builder, job)?;
        for variable in MODULE_PATHS {
            let folders = module_folders(variable, &self.builder.root);
            if let Ok(value) = env::join_paths(folders)
                && !value.is_empty()
            {
                program.variables.push((variable.into(), value));
            }
        }
        Ok(program)
    }

    fn has_driver(&self) -> bool {
        self.language.has_driver()
    }

    fn debugging(&self) -> Option<Debugging> {
        self.language.debugging()
    }

    fn find_tools(&self, _live: &Builder) -> Built<()> {
        self.language.find_tools(&self.builder)
    }

    fn unlisted_files(&self, _live: &Builder, job: &Job) -> Built<Vec<PathBuf>> {
        self.language.unlisted_files(&self.builder, job)
    }

    fn declarations(&self, text: &str) -> Result<Vec<Declaration>, String> {
        self.language.declarations(text)
    }

    fn fits(&self, text: &str, signature: &Signature) -> Result<(), String> {
        self.language.fits(text, signature)
    }

    fn never_calls(&self, text: &str, name: &str) -> bool {
        self.language.never_calls(text, name)
    }
}
