//! Turns a source file into a program that a worker can run. Each language is a folder behind [`Language`].

mod builder;
mod cache;
mod config;
mod cpp;
mod declaration;
mod eviction;
mod fingerprint;
mod inputs;
mod java;
mod layouts;
mod outline;
mod plan;
mod python;
pub mod rust;
mod saved;
mod symbols;
mod table;
pub mod template;
#[cfg(test)]
mod tests;
mod toolchain;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use builder::{Builder, Job, Purpose};
pub use config::{CONFIG_FILE, Config, Dependency, Setting, ToolConfig};
pub use declaration::{Declaration, DeclaredParam, Passing, UNHINTED};
pub use fingerprint::fingerprint;
pub use layouts::LAYOUTS;
pub use plan::entry;
pub use saved::{BASELINES, live_root};
pub use table::Row;

use crate::error::{Error, Result};
use crate::model::{ADAPTER, Adapter, Signature};
use crate::problem::Interface;
use crate::worker::Program;

/// The names and the texts of files in the `driver` folder beside the module.
macro_rules! driver_files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("driver/", $name)))),*] };
}
use driver_files;

pub trait Language: Sync {
    fn facts(&self) -> &Facts;

    fn build(&self, builder: &Builder, job: &Job) -> Built<Program>;

    /// Without a driver it can answer no call, and serves only whole programs.
    fn has_driver(&self) -> bool {
        true
    }

    fn debugging(&self) -> Option<Debugging> {
        None
    }

    /// Fails if something that it needs is not installed.
    fn find_tools(&self, builder: &Builder) -> Built<()> {
        builder.find_all(self.facts().tools)
    }

    /// The files that a program needs although no compiler lists them, such as the modules that it loads when
    /// it runs. Relative paths start from the builder's root.
    fn unlisted_files(&self, builder: &Builder, job: &Job) -> Built<Vec<PathBuf>> {
        Ok(inputs::mentions::files(&builder.root, job.source, &[]))
    }

    /// The functions in a solution or a stub. Fails with why they cannot be read.
    fn declarations(&self, text: &str) -> Result<Vec<Declaration>, String>;

    /// Whether a solution can be called so, as far as its text shows. Fails with what it lacks.
    fn fits(&self, _text: &str, _signature: &Signature) -> Result<(), String> {
        Err("this language serves only stdin/stdout problems".to_owned())
    }

    /// Whether a whole program defines a function of this name, and would end without calling it.
    fn never_calls(&self, _text: &str, _name: &str) -> bool {
        false
    }
}

/// What a build for debugging is opened with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Debugging {
    /// gdb or lldb.
    Native,
    Pdb,
    /// Whatever attaches to a JVM.
    Attaching,
}

pub struct Facts {
    /// The usual one first.
    pub extensions: &'static [&'static str],
    /// Of the files beside a source that it can draw on.
    pub imports: &'static [&'static str],
    /// Without one of them its solutions are skipped. A user's language has only its commands.
    tools: &'static [toolchain::Wanted],
    /// What starts a comment that runs to the end of its line. Empty if that is not known.
    pub comment: &'static str,
    /// A whole program that any working toolchain builds. A script needs no text at all.
    pub empty_program: &'static str,
    /// It is the language of verdikt itself: never optional, and the one that can check for overflow.
    pub is_rust: bool,
}

pub fn of(path: &Path) -> Option<&'static dyn Language> {
    Config::default().language_of(path)
}

/// Completes "a solution is ...".
pub fn choices() -> String {
    Config::default().choices()
}

/// A solution, checker, validator or generator.
#[derive(Clone)]
pub struct Source {
    /// Relative to the workspace's root.
    pub path: PathBuf,
    pub language: &'static dyn Language,
    pub text: String,
}

impl Source {
    /// The one for its language.
    pub fn adapter_in<'a>(&self, interface: &'a Interface) -> Option<&'a Adapter> {
        interface
            .adapters
            .iter()
            .find(|adapter| self.is_served_by(adapter))
    }

    pub fn is_served_by(&self, adapter: &Adapter) -> bool {
        let extension = adapter.path.extension().unwrap_or_default();
        self.language
            .facts()
            .extensions
            .iter()
            .any(|mine| extension.eq_ignore_ascii_case(mine))
    }

    /// Whether the problem can call it, as far as its text shows. Fails with what it lacks.
    pub fn fits(&self, interface: &Interface) -> Result<(), String> {
        let makes_the_call = |adapter: &&Adapter| {
            let text = &adapter.text;
            self.language
                .declarations(text)
                .is_ok_and(|all| all.iter().any(|it| it.owner.as_deref() == Some(ADAPTER)))
        };
        match self.adapter_in(interface).filter(makes_the_call) {
            Some(adapter)
                if self
                    .language
                    .declarations(&self.text)?
                    .iter()
                    .any(|it| it.is_called_by(adapter)) =>
            {
                Ok(())
            }
            Some(adapter) => Err(format!(
                "it has no function that {} calls; add it",
                adapter.path.display()
            )),
            None => self
                .language
                .fits(&self.text, &interface.signature)
                .map_err(|it| self.misfit(interface, it)),
        }
    }

    /// Adds the likeliest cause to the reason why it cannot be called directly.
    fn misfit(&self, interface: &Interface, reason: String) -> String {
        let Some(other) = interface
            .adapters
            .first()
            .filter(|_| self.adapter_in(interface).is_none())
        else {
            return reason;
        };
        let lacking = other
            .path
            .with_extension(self.language.facts().extensions[0]);
        format!(
            "{reason}\nhint: other languages are called through an adapter; write {}",
            lacking.display()
        )
    }
}

/// Why there is no program.
#[derive(Debug, Clone)]
pub enum BuildError {
    /// The source's own fault: what the compiler said.
    Rejected(String),
    /// A toolchain is missing.
    Unavailable(String),
    Error(Error),
}

pub type Built<T> = Result<T, BuildError>;

impl BuildError {
    /// Rewrites what the compiler said.
    fn reworded(self, reword: impl FnOnce(String) -> String) -> Self {
        if let Self::Rejected(output) = self {
            Self::Rejected(reword(output))
        } else {
            self
        }
    }

    /// For a source whose failure to compile is no verdict. `message` goes before the compiler's words.
    pub fn blamed_on(self, path: impl AsRef<Path>, message: &str) -> Self {
        let Self::Rejected(output) = self else {
            return self;
        };
        Error::at(
            path,
            format!(
                "{message}\n{}",
                crate::words::shorten(output.trim_end(), 4000)
            ),
        )
        .into()
    }
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// For a build that the command cannot do without.
impl From<BuildError> for Error {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::Error(error) => error,
            BuildError::Rejected(reason) | BuildError::Unavailable(reason) => Self::new(reason),
        }
    }
}

/// Answers that are worked out once a run, however many threads ask.
struct Memo<T>(Mutex<HashMap<String, Arc<OnceLock<T>>>>);

impl<T: Clone> Memo<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, key: &str, work_out: impl FnOnce() -> T) -> T {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = cells.entry(key.to_owned()).or_default().clone();
        drop(cells);
        cell.get_or_init(work_out).clone()
    }
}
