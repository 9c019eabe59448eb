//! Lists the files that a baseline must save, and builds solutions from a saved baseline.
//!
//! A *baseline* is a saved copy of some solutions and of the files that they use. A benchmark can
//! compare the current code with it. The copy has the same folder structure as the workspace, and
//! its own `verdikt.toml`. So a [`Builder`] whose root is the copy finds the old headers, modules,
//! libraries and flags by the same relative paths as before.

use std::env;
use std::path::PathBuf;

use super::baseline_paths::{MODULE_PATH_VARIABLES, module_folders};
use super::builder::Builder;
use super::cache::Cache;
use super::declaration::Declaration;
use super::dependencies::{self, arguments, is_installed};
use super::error::BuildResult;
use super::request::BuildRequest;
use super::{DebuggerKind, Language, LanguageInfo};
use crate::model::Signature;
use crate::worker::Program;

impl Builder {
    /// Returns the user's files that the compiler and the linker read for a build. If the cache
    /// does not have the build, the source is compiled first.
    pub fn files_read(&self, request: &BuildRequest) -> BuildResult<Vec<PathBuf>> {
        // `Self::build` would also build the problem's interactor, which a baseline does not save.
        let program = request.source.language.build(self, request)?;
        Ok(self.keep_user_files(&dependencies::files_read_by(&program.build_files)))
    }

    /// Returns the user's files that a program needs, other than the source itself. These are the
    /// files that it is built from, and the files that it may load when it runs.
    pub fn files_used(&self, request: &BuildRequest) -> BuildResult<Vec<PathBuf>> {
        let language = request.source.language;
        let mut files = self.files_read(request)?;
        files.extend(language.unlisted_files(self, request)?);
        for spec in language.info().tools {
            let user_arguments = self.tool(spec)?.user_arguments();
            files.extend(arguments::files(&user_arguments, &self.root));
        }
        Ok(self.keep_user_files(&files))
    }

    /// Drops the paths that are not files, or that belong to the system or to the cache.
    /// Returns the rest as absolute paths, sorted and without duplicates.
    fn keep_user_files(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for path in paths {
            let path = self.root.join(path);
            if path.is_file() && !is_installed(&path, &self.root) && !self.cache.contains(&path) {
                files.push(path);
            }
        }
        files.sort();
        files.dedup();
        files
    }

    /// Makes a baseline's builder use the workspace's cache, so that it finds the builds that were
    /// made before the baseline was saved.
    pub fn with_cache_of(mut self, workspace_builder: &Self) -> Self {
        self.cache = Cache::new(workspace_builder.cache.folder().to_owned(), &self.root);
        self
    }

    /// Returns a version of `language` that always builds with this baseline's builder.
    ///
    /// The workspace's builder can then build a saved solution like any other, so the solution is
    /// judged beside the current ones, with the current checker. The result is never freed, because
    /// a source needs a `'static` reference to its language.
    pub fn into_baseline_language(self, language: &'static dyn Language) -> &'static dyn Language {
        Box::leak(Box::new(BaselineLanguage {
            language,
            builder: self,
        }))
    }
}

/// A language that always builds with a baseline's builder. Its methods ignore the builder that
/// they are given.
struct BaselineLanguage {
    language: &'static dyn Language,
    builder: Builder,
}

impl Language for BaselineLanguage {
    fn info(&self) -> &LanguageInfo {
        self.language.info()
    }

    fn build(&self, _workspace_builder: &Builder, request: &BuildRequest) -> BuildResult<Program> {
        let mut program = self.language.build(&self.builder, request)?;
        // An interpreter must load the saved modules, and not the workspace's current ones.
        for variable in MODULE_PATH_VARIABLES {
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

    fn debugger_kind(&self) -> Option<DebuggerKind> {
        self.language.debugger_kind()
    }

    fn check_tools(&self, _workspace_builder: &Builder) -> BuildResult<()> {
        self.language.check_tools(&self.builder)
    }

    fn unlisted_files(
        &self,
        _workspace_builder: &Builder,
        request: &BuildRequest,
    ) -> BuildResult<Vec<PathBuf>> {
        self.language.unlisted_files(&self.builder, request)
    }

    fn declarations(&self, text: &str) -> Result<Vec<Declaration>, String> {
        self.language.declarations(text)
    }

    fn check_signature(&self, text: &str, signature: &Signature) -> Result<(), String> {
        self.language.check_signature(text, signature)
    }

    fn never_calls(&self, text: &str, name: &str) -> bool {
        self.language.never_calls(text, name)
    }
}
