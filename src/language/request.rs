//! Describes one build: which source file to build, for which problem, and with which checks.
//!
//! The source is a solution or a *helper*. A helper is a program that belongs to the problem: a
//! checker, a validator, a generator or an interactor.

use std::ffi::OsString;
use std::path::Path;

use super::cache::Build;
use super::error::BuildError;
use super::source::Source;
use crate::model::{Adapter, Limits, OverflowPolicy};
use crate::problem::{Interface, Problem};
use crate::worker::{Program, Runtime, Sandbox};

/// The environment variables of a solution. They tell the sanitizers to ignore memory leaks. Any
/// other report from a sanitizer ends the program, even if the user's own flags turned the
/// sanitizer on.
const SOLUTION_VARIABLES: &[(&str, &str)] = &[
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:detect_stack_use_after_return=0:quarantine_size_mb=64",
    ),
    ("UBSAN_OPTIONS", "halt_on_error=1"),
];

/// The environment variables of a helper. Without `GOTRACEBACK`, a Go checker that panics exits
/// with code 2, and verdikt would think that the checker has rejected the answer.
const HELPER_VARIABLES: &[(&str, &str)] = &[("GOTRACEBACK", "crash")];

// Sanitizers and the lack of optimisation cost time and memory. These numbers raise the limits of
// such builds, so that the cost does not fail a correct solution.
const SLOW_BUILD_TIME_FACTOR: u32 = 10;
const SANITIZER_MEMORY_FACTOR: u64 = 3;
const SANITIZER_EXTRA_BYTES: u64 = 128 << 20;
const DEBUGGING_MEMORY_FACTOR: u64 = 2;

/// A source file to build, and the way to build it.
#[derive(Clone, Copy)]
pub struct BuildRequest<'a> {
    pub source: &'a Source,
    /// How the program receives its input.
    pub interface: &'a Interface,
    /// The time and memory limits under which the program will run.
    pub limits: Limits,
    pub purpose: BuildPurpose,
    /// Whether an integer overflow ends the program. Only Rust has this check.
    pub checks_overflow: bool,
    /// Whether the build has its language's run-time checks, such as sanitizers or assertions.
    pub sanitizes: bool,
    /// Whether native code is linked several times, at different addresses, for a benchmark. The
    /// address of a loop affects its speed, so a benchmark tries several of these *layouts*.
    pub has_layouts: bool,
}

/// What a program is built for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BuildPurpose {
    /// The program is a solution whose answers, time and memory are judged.
    Judging,
    /// The program is timed, so it leaves out all that costs time, such as counting heap memory.
    Timing,
    /// The program is a checker, a validator, a generator or an interactor.
    Helper,
    /// The program is built as for judging, but without optimisation, and with debug information
    /// that refers to the user's own files.
    Debugging,
}

impl<'a> BuildRequest<'a> {
    /// Creates a request with the default limits and no checks of any kind. Its purpose is
    /// `Timing`, because that is the plainest kind of build.
    pub(super) fn without_checks(source: &'a Source, interface: &'a Interface) -> Self {
        Self {
            source,
            interface,
            limits: Limits::default(),
            purpose: BuildPurpose::Timing,
            checks_overflow: false,
            sanitizes: false,
            has_layouts: false,
        }
    }

    /// Creates a request for judging a solution. The build checks for integer overflow if the
    /// problem treats overflow as a failure, or warns about it.
    pub fn for_judging(source: &'a Source, problem: &'a Problem) -> Self {
        Self {
            limits: problem.limits,
            purpose: BuildPurpose::Judging,
            checks_overflow: problem.overflow != OverflowPolicy::Wraps,
            ..Self::without_checks(source, &problem.interface)
        }
    }

    /// Creates a request for getting a program's answers. The build checks for integer overflow
    /// only if the problem treats overflow as a failure. Otherwise the integers wrap around, and
    /// the program still answers.
    pub fn for_answers(source: &'a Source, problem: &'a Problem) -> Self {
        Self {
            checks_overflow: problem.overflow == OverflowPolicy::Fails,
            ..Self::for_judging(source, problem)
        }
    }

    /// Raises the limits if the build has sanitizers or is not optimised.
    pub(super) fn raise_limits_for_slow_build(&mut self) {
        let limits = &mut self.limits;
        if self.sanitizes {
            limits.time *= SLOW_BUILD_TIME_FACTOR;
            limits.memory_bytes *= SANITIZER_MEMORY_FACTOR;
            limits.memory_bytes += SANITIZER_EXTRA_BYTES;
        } else if self.purpose == BuildPurpose::Debugging {
            limits.time *= SLOW_BUILD_TIME_FACTOR;
            limits.memory_bytes *= DEBUGGING_MEMORY_FACTOR;
        }
    }

    /// Returns whether the build needs debug information.
    pub(super) fn has_symbols(&self) -> bool {
        self.sanitizes || self.purpose == BuildPurpose::Debugging
    }

    /// Returns whether the source has its own `main` and reads its input as text.
    pub(super) fn is_whole_program(&self) -> bool {
        self.interface.is_whole_program()
    }

    /// Returns the problem's adapter for the source's language, or `None` if there is none. An
    /// *adapter* is an optional source file of the problem, which supplies code to the solution or
    /// calls the solution.
    pub(super) fn adapter(&self) -> Option<&'a Adapter> {
        self.source.find_adapter(self.interface)
    }

    /// Returns the source's path as messages show it.
    pub(super) fn display_path(&self) -> String {
        self.source.path.display().to_string()
    }

    /// Returns the folder of the source, and so of its own headers and modules. The path starts
    /// from the workspace's root.
    pub(super) fn source_folder(&self) -> &Path {
        match self.source.path.parent() {
            Some(folder) if folder != "" => folder,
            _ => Path::new("."),
        }
    }

    /// Creates a compile error for something that verdikt found itself, such as a missing function.
    pub(super) fn compile_error(&self, message: &str) -> BuildError {
        BuildError::Compile(format!("error: {}: {message}", self.display_path()))
    }

    /// Describes the finished `build` as a program that `command` starts. The builder adds the
    /// sandbox and the interactor afterwards.
    pub(super) fn program(
        &self,
        build: Build,
        command: Vec<OsString>,
        runtime: Runtime,
    ) -> Program {
        let is_helper = self.purpose == BuildPurpose::Helper;
        let variables = if is_helper {
            HELPER_VARIABLES
        } else {
            SOLUTION_VARIABLES
        };
        Program {
            command,
            warm_command: None,
            variables: variables
                .iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            is_helper,
            sandbox: Sandbox::default(),
            keeps_full_output: false,
            interface: self.interface.clone(),
            interactor: None,
            runtime,
            limits: self.limits,
            lacks_symbols: false,
            is_unchecked: false,
            build_files: build.files,
        }
    }
}
