//! Turns a source file into a program that a worker can run.

mod cache;
mod cpp;
mod java;
mod outline;
mod plan;
mod python;
pub mod rust;
#[cfg(test)]
mod tests;
mod toolchain;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use self::cache::Cache;
use self::outline::Outline;
use self::toolchain::Tool;
use crate::error::{Error, Result};
use crate::model::{Declaration, Interface, Language, Limits, Overflow, Problem, Source};
use crate::worker::{Kind, Program, Runtime};
use crate::workspace::Workspace;

/// What to build.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub source: &'a Source,
    pub interface: &'a Interface,
    pub limits: Limits,
    pub purpose: Purpose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Judging {
        overflow_checks: bool,
    },
    /// With nothing that would cost time: no overflow checks, and no counting of the heap.
    Timing,
}

/// Why there is no program.
#[derive(Debug, Clone)]
pub enum Unbuilt {
    /// The source's own fault: what the compiler said.
    Rejected(String),
    /// A toolchain is missing.
    Unavailable(String),
    Error(Error),
}

impl From<Error> for Unbuilt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Unbuilt {
    /// Rewrites what the compiler said.
    fn reworded(self, reword: impl FnOnce(String) -> String) -> Self {
        if let Self::Rejected(output) = self { Self::Rejected(reword(output)) } else { self }
    }
}

/// For a build that the command cannot do without.
impl From<Unbuilt> for Error {
    fn from(unbuilt: Unbuilt) -> Self {
        match unbuilt {
            Unbuilt::Error(error) => error,
            Unbuilt::Rejected(reason) | Unbuilt::Unavailable(reason) => Self::new(reason),
        }
    }
}

type Built<T> = Result<T, Unbuilt>;

impl<'a> Job<'a> {
    pub fn judging(source: &'a Source, problem: &'a Problem) -> Self {
        let purpose = Purpose::Judging { overflow_checks: problem.overflow != Overflow::Wraps };
        Self { source, interface: &problem.interface, limits: problem.limits, purpose }
    }

    /// A build whose answers count where the problem lets integers wrap, with a warning or without.
    pub fn answering(source: &'a Source, problem: &'a Problem) -> Self {
        let purpose = Purpose::Judging { overflow_checks: problem.overflow == Overflow::Fails };
        Self { purpose, ..Self::judging(source, problem) }
    }

    fn is_whole_program(&self) -> bool {
        matches!(self.interface, Interface::Stdio)
    }

    /// The path that messages should name.
    fn shown_path(&self) -> String {
        self.source.path.display().to_string()
    }

    /// A compile error that is ours to explain.
    fn rejection(&self, reason: &str) -> Unbuilt {
        Unbuilt::Rejected(format!("error: {}: {reason}", self.shown_path()))
    }

    fn program(&self, command: Vec<std::ffi::OsString>, runtime: Runtime) -> Program {
        let kind = if self.is_whole_program() { Kind::Whole } else { Kind::Driver };
        Program { command, kind, runtime, limits: self.limits }
    }
}

/// Whether a script defines a function of this name, and never mentions it again.
pub fn never_calls(source: &Source, name: &str) -> bool {
    source.language == Language::Python && {
        let outline = Outline::of(&source.text, source.language);
        outline.functions.iter().any(|function| function.declaration.name == name && !function.is_variadic)
            && outline.tokens.iter().filter(|token| token.text == name).count() == 1
    }
}

pub struct Builder {
    root: PathBuf,
    cache: Cache,
    /// A missing toolchain is an error, where it would be a reason to skip.
    is_strict: bool,
    rustc: OnceLock<Result<Tool, String>>,
    javac: OnceLock<Result<Tool, String>>,
    java: OnceLock<Result<Tool, String>>,
    cxx: OnceLock<Result<Tool, String>>,
    python: OnceLock<Result<Tool, String>>,
}

impl Builder {
    pub fn new(workspace: &Workspace, is_strict: bool) -> Self {
        let folder = std::env::var_os("VERDIKT_CACHE_DIR").filter(|folder| !folder.is_empty());
        let folder = folder.and_then(|folder| std::path::absolute(folder).ok());
        let folder = folder.unwrap_or_else(|| workspace.output_folder().join("cache"));
        Self::with_cache(workspace.root(), Cache::new(folder, workspace.root()), is_strict)
    }

    fn with_cache(root: &Path, cache: Cache, is_strict: bool) -> Self {
        Self {
            root: root.to_owned(),
            cache,
            is_strict,
            rustc: OnceLock::new(),
            javac: OnceLock::new(),
            java: OnceLock::new(),
            cxx: OnceLock::new(),
            python: OnceLock::new(),
        }
    }

    pub fn build(&self, job: &Job) -> Built<Program> {
        let built = match job.source.language {
            Language::Rust => rust::build(self, job),
            Language::Java => java::build(self, job),
            Language::Cpp => cpp::build(self, job),
            Language::Python => python::build(self, job),
        };
        built.map_err(|unbuilt| match unbuilt {
            Unbuilt::Unavailable(reason) if !self.may_skip(job.source.language) => Error::new(reason).into(),
            unbuilt => unbuilt,
        })
    }

    /// The functions in a solution or a stub. Fails with why they cannot be read.
    pub fn declarations(&self, source: &Source) -> Result<Vec<Declaration>, String> {
        match source.language {
            Language::Rust => rust::declarations(&source.text),
            language => Ok(Outline::of(&source.text, language).into_declarations()),
        }
    }

    /// Why a language's solutions will be skipped, if they will. It compiles nothing.
    pub fn reason_to_skip(&self, language: Language) -> Option<String> {
        let missing = match language {
            _ if !self.may_skip(language) => None,
            Language::Rust => None,
            Language::Java => java::tools(self).err(),
            Language::Cpp => cpp::compiler(self).err(),
            Language::Python => python::interpreter(self).err(),
        };
        if let Some(Unbuilt::Unavailable(reason)) = missing { Some(reason) } else { None }
    }

    /// Rust is the one toolchain that is never optional.
    fn may_skip(&self, language: Language) -> bool {
        !self.is_strict && language != Language::Rust
    }

    /// The folder that a source is in, where its own headers and modules are.
    fn folder_of(&self, source: &Source) -> PathBuf {
        self.root.join(&source.path).with_file_name("")
    }

    fn root(&self) -> &Path {
        &self.root
    }
}
