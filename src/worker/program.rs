//! Describes a program that has been built: its command line, its limits and its runtime.
//!
//! The program is either a *whole program*, which reads standard input and writes standard output,
//! or a function that is built together with a *driver*, our code that calls the function.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use super::os;
use super::sandbox::Sandbox;
use crate::model::{Limits, RunFailure};
use crate::problem::Interface;

/// A placeholder for the path of a process's temporary folder, for runtimes that ignore `TMPDIR`.
/// It is replaced only where it is the last part of an argument in [`Program::command`] or
/// [`Program::warm_command`].
pub const TEMPORARY_FOLDER: &str = "{verdikt-temporary-folder}";

const MIN_STACK_BYTES: u64 = 64 << 20;
const MAX_STACK_BYTES: u64 = 1 << 30;

/// A program that has been built, with everything that is needed to run it.
#[derive(Clone)]
pub struct Program {
    /// The executable, followed by its arguments.
    pub command: Vec<OsString>,
    /// The command line of a *warm worker*, if the language has one for whole programs. That
    /// process starts the language's runtime once, and then runs the program for each input. See
    /// the [protocol](super::protocol#what-a-warm-worker-does).
    pub warm_command: Option<Vec<OsString>>,
    /// Environment variables to set in addition to those that every process gets.
    pub variables: Vec<(OsString, OsString)>,
    /// Whether this is a checker, a validator, a generator or an interactor, and not a solution.
    ///
    /// A helper runs in the current folder, and may write to the files that it is called with. A
    /// solution runs in its temporary folder.
    pub is_helper: bool,
    pub sandbox: Sandbox,
    /// Whether to keep everything that the program prints. Otherwise, only the start and the end
    /// of a long output are kept.
    pub keeps_full_output: bool,
    pub interface: Interface,
    /// The program that the solution talks to, if the problem is interactive.
    pub interactor: Option<Arc<Self>>,
    pub runtime: Runtime,
    pub limits: Limits,
    /// Whether this is native code without debug symbols. Finding the source lines of a crash
    /// then takes a second build.
    pub lacks_symbols: bool,
    /// Whether the code has no run-time checks. A bug such as a read past the end of an array may
    /// then change the answer without a crash.
    pub is_unchecked: bool,
    /// The files in the build cache that the program needs, each with its length in bytes.
    pub build_files: Vec<(PathBuf, u64)>,
}

/// The properties of a language's runtime that affect how a program is run and measured.
#[derive(Debug, Clone, Copy, Default)]
pub struct Runtime {
    /// Whether an interpreter or a virtual machine has to start before the code runs. Such a
    /// runtime reports when it has started, and can reload a solution without a new process.
    pub is_interpreter: bool,
    /// Whether the runtime has a JIT compiler, so that code gets faster as it runs.
    pub has_jit: bool,
    /// Whether the runtime enforces the memory limit on its own heap. The resident size of the
    /// process is then not compared with the limit.
    pub limits_own_memory: bool,
    /// The memory that the runtime uses before a whole program has done anything. This much is
    /// allowed in addition to the memory limit.
    pub overhead_bytes: u64,
    /// Whether an abort means that the heap is full. That holds for a runtime that reports every
    /// other kind of failure itself.
    pub aborts_when_out_of_memory: bool,
}

impl Runtime {
    pub const NATIVE: Self = Self {
        is_interpreter: false,
        has_jit: false,
        limits_own_memory: false,
        overhead_bytes: 0,
        aborts_when_out_of_memory: false,
    };
}

impl Program {
    /// Returns the stack size that the program should get. As on contest judges, the stack may be
    /// as large as the memory limit.
    pub(super) fn stack_bytes(&self) -> u64 {
        self.limits
            .memory_bytes
            .clamp(MIN_STACK_BYTES, MAX_STACK_BYTES)
    }

    /// Returns the stack size that the main thread really gets in an executable that we did not
    /// link, such as Node.js. The system's hard limit can make it smaller than
    /// [`Self::stack_bytes`].
    pub fn main_stack_bytes(&self) -> u64 {
        match os::hard_stack_limit() {
            Some(hard_limit) => self.stack_bytes().min(hard_limit),
            None => self.stack_bytes(),
        }
    }

    /// Returns the executable and its arguments, with [`TEMPORARY_FOLDER`] filled in.
    pub(super) fn command_line(&self, temporary_folder: &Path) -> Vec<OsString> {
        fill_in_folder(&self.command, temporary_folder)
    }

    /// Returns the command line of the warm worker, with [`TEMPORARY_FOLDER`] filled in.
    pub(super) fn warm_command_line(&self, temporary_folder: &Path) -> Option<Vec<OsString>> {
        let warm_command = self.warm_command.as_ref()?;
        Some(fill_in_folder(warm_command, temporary_folder))
    }

    /// Sets the program's environment variables on `command`, and adds the variables from which a
    /// driver reads the limits.
    pub(super) fn add_variables(&self, command: &mut Command) {
        command.envs(self.variables.iter().cloned());
        if self.main_stack_bytes() < self.stack_bytes() {
            command.env("VERDIKT_SMALL_MAIN_STACK", "1");
        }
        command.env("VERDIKT_STACK_BYTES", self.stack_bytes().to_string());
        command.env("VERDIKT_MEMORY_BYTES", self.limits.memory_bytes.to_string());
    }

    /// Checks the measurements of a finished call against the limits. A call that has exceeded both
    /// limits gets `MLE`.
    pub(super) fn check_limits(
        &self,
        time: Option<Duration>,
        memory_bytes: Option<u64>,
    ) -> Result<(), RunFailure> {
        let max_bytes = self.limits.memory_bytes + self.runtime.overhead_bytes;
        let is_too_large = memory_bytes.is_some_and(|bytes| bytes > max_bytes);
        if is_too_large && !self.runtime.limits_own_memory {
            return Err(self.limits.out_of_memory());
        }
        if time.is_some_and(|time| time > self.limits.time) {
            return Err(self.limits.out_of_time());
        }
        Ok(())
    }
}

fn fill_in_folder(command: &[OsString], temporary_folder: &Path) -> Vec<OsString> {
    let mut command_line = command.to_vec();
    for argument in &mut command_line {
        if let Some(text) = argument.to_str()
            && let Some(prefix) = text.strip_suffix(TEMPORARY_FOLDER)
        {
            let mut filled = OsString::from(prefix);
            filled.push(temporary_folder);
            *argument = filled;
        }
    }
    command_line
}

/// Returns whether every file still exists and has its recorded length.
pub fn are_intact(files: &[(PathBuf, u64)]) -> bool {
    files.iter().all(|(path, length)| {
        path.metadata()
            .is_ok_and(|metadata| metadata.len() == *length)
    })
}
