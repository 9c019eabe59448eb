//! The entry point for all builds.
//!
//! A [`Builder`] hands each request to the source's language, and adds the steps that all languages
//! share. It decides whether a missing compiler is an error, tells a broken toolchain from a
//! compile error, and gives the finished program its sandbox. For an interactive problem, it also
//! builds the *interactor*, which is the program that the solution talks to.
//!
//! A *tool* is a compiler or an interpreter. A language's *toolchain* is all of its tools, with the
//! linker and the libraries that they need.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::Cache;
use super::config::{CONFIG_FILE, Config};
use super::error::{BuildError, BuildResult, TOOLCHAIN_IS_BROKEN};
use super::memo::Memo;
use super::request::{BuildPurpose, BuildRequest};
use super::source::Source;
use super::toolchain::{Tool, ToolSpec};
use super::{Language, layouts};
use crate::error::Error;
use crate::model::Interactor;
use crate::problem::Interface;
use crate::worker::Program;

const CANNOT_SANITIZE: &str = "the toolchain does not work with --sanitize; \
    install the sanitizer libraries (libasan and libubsan for gcc, compiler-rt for clang)";

/// Builds the programs of one workspace. Many threads can use it at once.
pub struct Builder {
    /// The workspace's root folder.
    pub(super) root: PathBuf,
    pub(super) config: Arc<Config>,
    pub(super) cache: Cache,
    /// In strict mode a missing toolchain is an error, and not a reason to skip a solution.
    /// A sandbox that the machine cannot enforce is an error too.
    is_strict: bool,
    /// Whether builds for judging or debugging get run-time checks, as `--sanitize` asks.
    sanitizes: bool,
    /// The result of the search for each tool.
    tools: Memo<BuildResult<Arc<Tool>>>,
    /// The result of building an empty program with each toolchain.
    toolchain_checks: Memo<BuildResult<()>>,
}

impl Builder {
    pub fn new(root: &Path, config: Arc<Config>, cache_folder: PathBuf, is_strict: bool) -> Self {
        Self {
            root: root.to_owned(),
            config,
            cache: Cache::new(cache_folder, root),
            is_strict,
            sanitizes: false,
            tools: Memo::new(),
            toolchain_checks: Memo::new(),
        }
    }

    /// Sets whether every build for judging or debugging gets its language's run-time checks.
    pub fn with_sanitizers(self, sanitizes: bool) -> Self {
        Self { sanitizes, ..self }
    }

    /// Returns whether every build for judging or debugging gets its language's run-time checks.
    pub fn sanitizes(&self) -> bool {
        self.sanitizes
    }

    /// Builds a program, or takes it from the cache.
    pub fn build(&self, request: &BuildRequest) -> BuildResult<Program> {
        let mut request = *request;
        if self.sanitizes
            && matches!(
                request.purpose,
                BuildPurpose::Judging | BuildPurpose::Debugging
            )
        {
            request.sanitizes = true;
        }
        request.raise_limits_for_slow_build();

        let mut program = match request.source.language.build(self, &request) {
            Ok(program) => program,
            Err(error) => return Err(self.diagnose_error(error, &request)),
        };
        program.sandbox = self.config.sandbox.clone();
        if self.is_strict
            && let Some(error) = program.sandbox.missing_support()
        {
            return Err(error.into());
        }
        if let Some(interactor) = request.interface.interactor() {
            program.interactor = Some(Arc::new(self.build_interactor(interactor)?));
        }
        Ok(program)
    }

    /// Builds a checker, a validator, a generator or an interactor. Such a *helper* gets no
    /// verdict, so a compile error is returned as [`BuildError::Other`].
    pub fn build_helper(&self, mut request: BuildRequest) -> BuildResult<Program> {
        request.purpose = BuildPurpose::Helper;
        let message = "this file does not compile; correct the errors below";
        self.build(&request)
            .map_err(|error| error.into_error_at(&request.source.path, message))
    }

    fn build_interactor(&self, interactor: &Interactor) -> BuildResult<Program> {
        let language = self.config.language_of(&interactor.path);
        let source = Source {
            path: interactor.path.clone(),
            language: language.expect("an interactor is loaded only if its language is known"),
            text: interactor.text.clone(),
        };
        self.build_helper(BuildRequest {
            limits: interactor.limits,
            ..BuildRequest::without_checks(&source, &Interface::for_whole_program())
        })
    }

    /// Builds a program in each of the *layouts* that a benchmark uses. A layout is the same code,
    /// linked at a slightly different address. The result is a single program if the language or
    /// the toolchain cannot make other layouts.
    pub fn build_layouts(&self, request: &BuildRequest) -> BuildResult<Vec<Program>> {
        let with_layouts = BuildRequest {
            has_layouts: true,
            ..*request
        };
        let program = match self.build(&with_layouts) {
            Ok(program) => program,
            // The layouts may be the cause. If they are not, this build reports the error again.
            Err(_) => self.build(request)?,
        };
        Ok(layouts::programs(program))
    }

    /// Returns the reason why a language's solutions will be skipped, or `None` if they will not
    /// be. This compiles nothing.
    pub fn reason_to_skip(&self, language: &dyn Language) -> Option<String> {
        if !self.may_skip(language) {
            return None;
        }
        match language.check_tools(self) {
            Err(BuildError::Unavailable(reason)) => Some(reason),
            _ => None,
        }
    }

    /// Returns whether a missing tool only skips the language's solutions, and is not an error.
    fn may_skip(&self, language: &dyn Language) -> bool {
        !self.is_strict && !language.info().is_rust
    }

    /// Finds the real cause of a language's build error, and returns the error to report.
    fn diagnose_error(&self, error: BuildError, request: &BuildRequest) -> BuildError {
        let language = request.source.language;
        let tools = language.info().tools;
        // For a language that the user added, we know no correct program to test the toolchain on.
        let is_built_in = !tools.is_empty();
        let error = match error {
            BuildError::Unavailable(reason) if !self.may_skip(language) => {
                Error::new(reason).into()
            }
            BuildError::Compile(output) if is_built_in => match self.check_toolchain(request) {
                Ok(()) => BuildError::Compile(add_library_hint(output)),
                Err(toolchain_error) => toolchain_error,
            },
            other => other,
        };
        match error {
            BuildError::Other(error) if error.message.starts_with(TOOLCHAIN_IS_BROKEN) => {
                self.point_at_settings(tools, error).into()
            }
            other => other,
        }
    }

    /// Makes an error point at the line of `verdikt.toml` that configures one of `tools`, because
    /// that setting may be the cause. The error is unchanged if there is no such line.
    fn point_at_settings(&self, tools: &[ToolSpec], error: Error) -> Error {
        for tool in tools {
            if let Some(settings) = self.config.tools.get(tool.section)
                && let Some(setting) = settings.flags.as_ref().or(settings.command.as_ref())
            {
                return Error::at(CONFIG_FILE, error.message).on_line(setting.line);
            }
        }
        error
    }

    /// Checks that the toolchain can build an empty program. The result is remembered.
    ///
    /// A compiler gives the same exit code for an error in the source as for a missing linker. We
    /// cannot tell the two apart by its output either, because the output may quote any text of the
    /// source.
    fn check_toolchain(&self, request: &BuildRequest) -> BuildResult<()> {
        let extension = request.source.language.info().extensions[0];
        // A toolchain may fail only with sanitizers, so the key for the remembered result has both
        // the language and that setting.
        let key = format!("{extension} {}", request.sanitizes);
        self.toolchain_checks
            .get_or_compute(&key, || self.build_empty_program(request))
    }

    /// Builds an empty program with the language and the sanitizers of `request`.
    fn build_empty_program(&self, request: &BuildRequest) -> BuildResult<()> {
        let language = request.source.language;
        let info = language.info();
        // A comment with a random number makes sure that the cache does not have this build.
        let random_comment = format!("{} {}", info.line_comment, fastrand::u64(..));
        let source = Source {
            path: format!("empty.{}", info.extensions[0]).into(),
            language,
            text: format!("{}\n{random_comment}\n", info.empty_program),
        };
        let interface = Interface::for_whole_program();
        let empty_request = BuildRequest {
            sanitizes: request.sanitizes,
            ..BuildRequest::without_checks(&source, &interface)
        };
        match language.build(self, &empty_request) {
            Ok(program) => {
                Cache::discard(&program.build_files);
                Ok(())
            }
            Err(error) if request.sanitizes => {
                Err(error.into_error_at(&source.path, CANNOT_SANITIZE))
            }
            Err(error) => Err(error.into_error_at(&source.path, TOOLCHAIN_IS_BROKEN)),
        }
    }

    /// Finds a compiler or an interpreter. Only the first call for each tool does the search.
    pub(super) fn tool(&self, spec: &ToolSpec) -> BuildResult<Arc<Tool>> {
        let find = || spec.find(&self.root, &self.config).map(Arc::new);
        self.tools.get_or_compute(spec.variable, find)
    }

    /// Checks that all of these tools are installed.
    pub(super) fn check_tools(&self, specs: &[ToolSpec]) -> BuildResult<()> {
        for spec in specs {
            self.tool(spec)?;
        }
        Ok(())
    }

    /// Returns the part of a cache key that ties a build to this workspace.
    ///
    /// Debug information contains the workspace's path, so a build with debug information cannot be
    /// shared with another workspace. For a build without it, the result is empty.
    pub(super) fn workspace_key(&self, request: &BuildRequest) -> String {
        if request.has_symbols() {
            self.root.display().to_string()
        } else {
            String::new()
        }
    }
}

/// Adds a hint to a compiler's output if the output reports a missing header or crate.
///
/// A library that an online judge has is often missing on the user's machine, and the compiler
/// cannot tell the user how to add it to verdikt.
fn add_library_hint(output: String) -> String {
    let advice = if output.lines().any(reports_missing_header) {
        "if this header belongs to a library, add its folder to `include` under [cpp] or [c]"
    } else if output.lines().any(reports_missing_crate) {
        "if this is a crate, add it under [rust.dependencies]"
    } else {
        return output;
    };
    format!("hint: {advice} in {CONFIG_FILE}\n{output}")
}

fn reports_missing_header(line: &str) -> bool {
    let is_from_gcc = line.contains(": No such file or directory");
    let is_from_clang = line.contains("' file not found");
    line.contains("fatal error: ") && (is_from_gcc || is_from_clang)
}

fn reports_missing_crate(line: &str) -> bool {
    line.contains("can't find crate") || line.contains("unlinked crate")
}
