//! The folder in which a build is made, before it moves to its place in the cache.
//!
//! A language runs its compiler through a [`StagingFolder`]. It also tells the folder which files
//! the build depends on, so that the cache knows when the build is out of date.

use std::cell::{OnceCell, RefCell};
use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::{Error, Result};
use crate::language::dependencies::{FileDependency, headers, libraries, make_rule};
use crate::language::error::{BuildError, BuildResult, TOOLCHAIN_IS_BROKEN};
use crate::worker::tool;

/// The file in which a compiler lists the files that it read, as a rule for `make`. This is the
/// name that rustc chooses, and the other compilers are told to use it too.
pub const DEPFILE: &str = "solution.d";

/// The file in which the linker lists the files that it read.
const LINKER_DEPFILE: &str = "linked.list";

/// The folder of a build in progress, and the dependencies that are known so far.
pub struct StagingFolder<'a> {
    pub folder: &'a Path,
    /// The workspace's root, in which compilers run.
    pub root: &'a Path,
    /// The dependencies other than those in [`DEPFILE`].
    extra_dependencies: RefCell<Vec<FileDependency>>,
    /// The message for a compiler that reached its time or memory limit. Once the message is set,
    /// no more compilers run for this build, because another attempt with other flags would reach
    /// the limit too.
    limit_message: OnceCell<String>,
}

impl<'a> StagingFolder<'a> {
    pub(super) fn new(folder: &'a Path, root: &'a Path) -> Self {
        Self {
            folder,
            root,
            extra_dependencies: RefCell::default(),
            limit_message: OnceCell::new(),
        }
    }

    /// Empties the folder, and writes `files` to it. Returns the path and the length of each file.
    pub(super) fn reset(&self, files: &[(&str, &str)]) -> io::Result<Vec<(PathBuf, u64)>> {
        remove_folder(self.folder)?;
        fs::create_dir(self.folder)?;
        let mut written = Vec::new();
        for (name, text) in files {
            let path = self.path(name);
            // A name such as `supplied/Pair.java` needs its parent folder first.
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(&path, text)?;
            written.push((path, text.len() as u64));
        }
        Ok(written)
    }

    /// Returns the path of a file in this folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Writes a file in this folder, and returns its path.
    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.path(name);
        fs::write(&path, text).map_err(|cause| write_error(&path, cause))?;
        Ok(path)
    }

    /// Runs a compiler in the workspace's root, and returns what it printed.
    /// Exit code 1 is a compile error. Any other failure means that the toolchain is broken.
    pub fn run_compiler(&self, command: Command) -> BuildResult<String> {
        self.run(command, |exit_code| exit_code == 1)
    }

    /// Works like [`Self::run_compiler`], but treats every exit code except 0 as a compile error.
    /// This is for a compiler whose exit codes are not known.
    pub fn run_compiler_with_any_error_code(&self, command: Command) -> BuildResult<String> {
        self.run(command, |_| true)
    }

    fn run(&self, mut command: Command, is_compile_error: fn(i32) -> bool) -> BuildResult<String> {
        if let Some(message) = self.limit_message.get() {
            return Err(BuildError::Compile(message.clone()));
        }
        let compiler = command.get_program().to_string_lossy().into_owned();
        command.current_dir(self.root);
        let tool::ToolOutput { status, output } = tool::run(command, tool::COMPILER_LIMITS)
            .map_err(Error::io(&compiler, "run the compiler"))?;
        match status {
            Ok(status) if status.success() => Ok(output),
            Ok(status) if status.code().is_some_and(is_compile_error) => {
                Err(BuildError::Compile(output))
            }
            Ok(status) => {
                let crash = BuildError::Compile(format!("{status}\n{output}"));
                Err(crash.into_error_at(compiler, TOOLCHAIN_IS_BROKEN))
            }
            Err(limit) => {
                let message = format!("`{compiler}` was stopped {limit}");
                self.limit_message.get_or_init(|| message.clone());
                Err(BuildError::Compile(message))
            }
        }
    }

    /// Returns the files that the compiler has listed in [`DEPFILE`]. The result is empty if the
    /// compiler writes no such file.
    pub fn files_read(&self) -> Vec<PathBuf> {
        make_rule::prerequisites(&fs::read(self.path(DEPFILE)).unwrap_or_default())
    }

    /// Adds dependencies that the compiler does not list in [`DEPFILE`].
    pub fn add_dependencies(&self, dependencies: Vec<FileDependency>) {
        self.extra_dependencies.borrow_mut().extend(dependencies);
    }

    /// Makes the build out of date if a new C or C++ header appears where the compiler would find
    /// it first.
    ///
    /// `compiler` must have every flag that affects the search for headers. `language` is `c` or
    /// `c++`. `source` is the text that was compiled, and `headers_read` are the headers that the
    /// compiler read for it.
    pub fn track_header_search(
        &self,
        mut compiler: Command,
        language: &str,
        source: &str,
        headers_read: &[PathBuf],
    ) -> BuildResult<()> {
        // With these flags, the compiler only prints the folders that it searches for headers.
        compiler.args(["-E", "-v", "-x", language, "/dev/null"]);
        let search_path = headers::parse_search_path(&self.run_compiler(compiler)?);
        self.add_dependencies(headers::probes(
            self.root,
            &search_path,
            source,
            headers_read,
        ));
        Ok(())
    }

    /// Calls `link`, and makes the build depend on the libraries that the linker read.
    ///
    /// `link` is given the flags that make the linker list those libraries. It must pass them to
    /// the C compiler that runs the linker. `user_arguments` are the arguments that the user has
    /// configured for the compiler.
    pub fn link_and_track_libraries(
        &self,
        user_arguments: &[String],
        link: &dyn Fn(&[OsString]) -> BuildResult<()>,
    ) -> BuildResult<()> {
        let depfile = self.path(LINKER_DEPFILE);
        let depfile_flags = [
            "-Xlinker".into(),
            libraries::DEPFILE_FLAG.into(),
            "-Xlinker".into(),
            depfile.clone().into(),
        ];
        match link(&depfile_flags) {
            // An older linker does not know the flag. So link again without it. The libraries are
            // then found only from the user's `-l` flags.
            Err(BuildError::Compile(output)) if output.contains(libraries::DEPFILE_FLAG) => {
                link(&[])?;
            }
            result => result?,
        }
        let listing = fs::read(depfile).unwrap_or_default();
        self.add_dependencies(libraries::from_depfile(self.root, user_arguments, &listing));
        Ok(())
    }

    /// Returns all dependencies of the build, and empties `extra_dependencies` for the next attempt
    /// to compile.
    pub(super) fn take_dependencies(&self) -> Vec<FileDependency> {
        let files_read = self.files_read();
        let mut dependencies: Vec<_> = files_read.into_iter().map(FileDependency::Read).collect();
        dependencies.extend(self.extra_dependencies.take());
        dependencies
    }
}

/// Creates the error for a path in the cache that cannot be written.
pub fn write_error(path: &Path, cause: io::Error) -> Error {
    Error::io(path, "write to the build cache")(cause)
}

/// Writes an executable file in the cache.
pub fn write_script(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).map_err(|cause| write_error(path, cause))?;
    fs::set_permissions(path, Permissions::from_mode(0o755))
        .map_err(|cause| write_error(path, cause))
}

/// Removes a folder with all that is in it. A missing folder is not an error.
pub(super) fn remove_folder(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}
