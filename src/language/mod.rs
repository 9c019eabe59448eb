//! Turns a source file into a [`Program`] that a worker process can run.
//!
//! The rest of the crate describes what it wants in a `BuildRequest`, and gives that to
//! [`Builder::build`]. For `solutions/two-sum/hash.cpp`, these steps follow:
//!
//! 1. The file's extension selects a [`Language`] (`registry`), here C++.
//! 2. The language finds its compiler (`toolchain`).
//! 3. The language reads which functions the file declares (`outline`), and matches them to the
//!    signature in `problem.json` (`matching`).
//! 4. It generates the glue (see below), and compiles the solution, unless the `cache` has the
//!    result already.
//! 5. It returns the command that starts the compiled program.
//!
//! # Terms
//!
//! - A *whole program* has its own `main`, and reads its input as text. Any other solution is a
//!   function or a class, as on LeetCode, and needs a driver.
//! - A *driver* is code in the solution's language that reads arguments from verdikt, calls the
//!   solution, and sends back the answer. It is in the language's `driver/` folder.
//! - *Glue* is code that is generated for one solution, to connect its functions to the driver.
//! - An *adapter* is an optional source file of the problem. It supplies code that the solution
//!   may use, or a class that the driver calls and that calls the solution in turn.
//! - A *helper* is a checker, a validator, a generator or an interactor.
//!
//! Rust, C++, Java and Python have drivers, and each has a folder here. The other languages can
//! only be used for whole programs. They need just two commands each, and are in `table`.
//!
//! # Invariants
//!
//! - Each solution is built alone, so a compile error affects no other solution.
//! - The user's files are never changed. A language compiles a copy in the cache. The copy keeps
//!   the line numbers of the original, so that errors and crashes point at the right lines.
//! - A compile error is a verdict on the solution. So a toolchain that is missing or broken must
//!   give another kind of [`BuildError`].

mod baseline;
mod baseline_paths;
mod builder;
mod cache;
mod call_plan;
mod config;
mod cpp;
mod declaration;
mod dependencies;
mod error;
mod fingerprint;
mod java;
mod layouts;
mod matching;
mod memo;
mod outline;
mod python;
mod registry;
mod request;
pub mod rust;
pub mod skeleton;
mod source;
mod stack_frames;
mod table;
pub mod template;
#[cfg(test)]
mod tests;
mod toolchain;

use std::path::PathBuf;

pub use baseline_paths::{BASELINES_FOLDER, real_workspace_root};
pub use builder::Builder;
pub use config::{CONFIG_FILE, Config, CrateDependency, TemplateSetting, ToolConfig, ToolSetting};
pub use declaration::{Declaration, DeclaredParam, NO_TYPE_HINT, PassedBy};
pub use error::{BuildError, BuildResult};
pub use fingerprint::fingerprint;
pub use layouts::LAYOUT_COUNT;
pub use matching::first_called_function;
pub use registry::{describe_built_in_extensions, find_built_in};
pub use request::{BuildPurpose, BuildRequest};
pub use source::Source;
pub use table::CommandLanguage;

use self::dependencies::mentions;
use self::skeleton::Skeletons;
use self::toolchain::ToolSpec;
use crate::model::Signature;
use crate::worker::Program;

/// Embeds files of the `driver` folder beside the calling module, as pairs of a name and a text.
macro_rules! driver_files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("driver/", $name)))),*] };
}
use driver_files;

/// A programming language in which verdikt can build solutions and helpers.
pub trait Language: Sync {
    /// Returns the language's file extensions, tools and other fixed properties.
    fn info(&self) -> &LanguageInfo;

    /// Builds the requested source, or takes the build from the cache.
    ///
    /// Code outside this module calls [`Builder::build`], which adds the steps that all languages
    /// share.
    fn build(&self, builder: &Builder, request: &BuildRequest) -> BuildResult<Program>;

    /// Returns `false` if the language can only be used for whole programs.
    fn has_driver(&self) -> bool {
        true
    }

    /// Returns the kind of debugger that opens the language's programs, or `None` if verdikt
    /// cannot debug them.
    fn debugger_kind(&self) -> Option<DebuggerKind> {
        None
    }

    /// Finds the language's compilers and interpreters, and fails if one is not installed.
    fn check_tools(&self, builder: &Builder) -> BuildResult<()> {
        builder.check_tools(self.info().tools)
    }

    /// Returns the files that a program needs although no compiler lists them, such as the modules
    /// that it loads when it runs. Relative paths start from the workspace's root.
    fn unlisted_files(
        &self,
        builder: &Builder,
        request: &BuildRequest,
    ) -> BuildResult<Vec<PathBuf>> {
        Ok(mentions::find_files(&builder.root, request.source, &[]))
    }

    /// Returns the functions that a source text declares. The error says why the text cannot be
    /// parsed.
    fn declarations(&self, text: &str) -> Result<Vec<Declaration>, String>;

    /// Checks, without compiling, that a source text has the functions that `signature` calls.
    /// The error says what is missing or different.
    fn check_signature(&self, _text: &str, _signature: &Signature) -> Result<(), String> {
        Err("this language is supported only for stdin/stdout problems".to_owned())
    }

    /// Returns the code from which `verdikt scaffold` starts a file, or `None` if there is none.
    fn skeletons(&self) -> Option<&dyn Skeletons> {
        None
    }

    /// Returns `true` if a whole program defines the function `name`, and certainly never calls it.
    fn never_calls(&self, _text: &str, _name: &str) -> bool {
        false
    }
}

/// The fixed properties of a language.
pub struct LanguageInfo {
    /// The extensions of its source files. The first is the usual one.
    pub extensions: &'static [&'static str],
    /// The extensions of the files, such as headers, that a source can import from its own folder.
    pub import_extensions: &'static [&'static str],
    /// The compilers and interpreters that it needs. The list is empty for a language that
    /// `verdikt.toml` adds, because such a language has the names of its programs in its `build`
    /// and `run` commands.
    tools: &'static [ToolSpec],
    /// The text that starts a line comment, such as `//`. It is empty if that text is not known.
    pub line_comment: &'static str,
    /// A whole program that does nothing, and that any working toolchain can build. It is empty
    /// for a scripting language.
    pub empty_program: &'static str,
    /// Whether this is Rust, which is special in two ways. Only Rust builds can check for integer
    /// overflow. Also, a missing Rust compiler is always an error, while another missing compiler
    /// may only cause its solutions to be skipped.
    pub is_rust: bool,
}

/// The kind of debugger that opens a language's programs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DebuggerKind {
    /// gdb or lldb.
    Native,
    /// Python's own debugger.
    Pdb,
    /// Any debugger that attaches to a running JVM.
    Jvm,
}
