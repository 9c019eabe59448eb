//! The ways in which building a source file can fail.

use std::path::Path;

use crate::error::Error;
use crate::words::shorten;

/// A compiler's output is shortened to this length when an error message quotes it.
pub const MAX_QUOTED_OUTPUT: usize = 4000;

/// The start of the message for a compiler that fails on code that is known to be correct.
pub const TOOLCHAIN_IS_BROKEN: &str = "the toolchain does not work on this machine; \
    check that the compiler is recent and fully installed, that the flags in verdikt.toml and \
    VERDIKT_*_FLAGS are right, and that the disk is not full";

/// The result of a build, or of one of its steps.
pub type BuildResult<T> = Result<T, BuildError>;

/// The reason why a build produced no program.
#[derive(Debug, Clone)]
pub enum BuildError {
    /// The source does not compile. The text is the compiler's output. A solution gets the verdict
    /// `CE` (compile error) for this.
    Compile(String),
    /// A compiler or an interpreter that the build needs is missing, so the solution is skipped.
    /// The text says why.
    Unavailable(String),
    /// Something else is wrong with the user's files or the machine, such as a full disk.
    Other(Error),
}

impl BuildError {
    /// Rewrites the compiler's output in a compile error. Other errors are returned unchanged.
    pub(super) fn map_output(self, rewrite: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Compile(output) => Self::Compile(rewrite(output)),
            other => other,
        }
    }

    /// Turns a compile error into an ordinary error at `path`, with `message` above the compiler's
    /// output. Other errors are returned unchanged.
    ///
    /// This is for a source that must compile, such as a checker, and so cannot get a verdict.
    pub fn into_error_at(self, path: impl AsRef<Path>, message: &str) -> Self {
        let Self::Compile(output) = self else {
            return self;
        };
        let output = shorten(output.trim_end(), MAX_QUOTED_OUTPUT);
        Self::Other(Error::at(path, format!("{message}\n{output}")))
    }
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// A command that cannot continue without a build reports every kind of `BuildError` as an error.
impl From<BuildError> for Error {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::Other(error) => error,
            BuildError::Compile(message) | BuildError::Unavailable(message) => Self::new(message),
        }
    }
}
