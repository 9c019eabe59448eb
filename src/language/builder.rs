//! What is to be built, and the one way in to the languages.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::{Build, Cache, TOOLCHAIN_IS_BROKEN};
use super::config::CONFIG_FILE;
use super::toolchain::{Tool, Wanted};
use super::{BuildError, Built, Config, Language, Memo, Source, layouts};
use crate::error::Error;
use crate::model::{Adapter, Interactor, Limits, Overflow};
use crate::problem::{Interface, Problem};
use crate::worker::{Program, Runtime, Sandbox};

const CANNOT_SANITIZE: &str = "the toolchain does not work with --sanitize; \
    install its sanitizers' libraries (libasan and libubsan for gcc, compiler-rt for clang)";
/// Leaks are no fault. A report ends the program, also where the sanitizer comes from the user's own flags.
const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:detect_stack_use_after_return=0:quarantine_size_mb=64",
    ),
    ("UBSAN_OPTIONS", "halt_on_error=1"),
];
/// Otherwise a Go checker that panics exits with 2, which is a rejection.
const HELPER_OPTIONS: [(&str, &str); 1] = [("GOTRACEBACK", "crash")];

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub source: &'a Source,
    pub interface: &'a Interface,
    pub limits: Limits,
    pub purpose: Purpose,
    pub checks_overflow: bool,
    /// With the run-time checks that its language has. See [`Builder::sanitizing`].
    pub sanitizes: bool,
    /// Native code is also linked in its other layouts.
    pub has_layouts: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Judging,
    /// With nothing that would cost time, such as counting the heap.
    Timing,
    /// As a checker, a validator, a generator or an interactor.
    Helping,
    /// As for judging, but unoptimised, and with debug information that leads to the user's own files.
    Debugging,
}

impl<'a> Job<'a> {
    fn plain(source: &'a Source, interface: &'a Interface) -> Self {
        Self {
            source,
            interface,
            limits: Limits::default(),
            purpose: Purpose::Timing,
            checks_overflow: false,
            sanitizes: false,
            has_layouts: false,
        }
    }

    pub fn judging(source: &'a Source, problem: &'a Problem) -> Self {
        Self {
            limits: problem.limits,
            purpose: Purpose::Judging,
            checks_overflow: problem.overflow != Overflow::Wraps,
            ..Self::plain(source, &problem.interface)
        }
    }

    /// A build whose answers count where the problem lets integers wrap, with a warning or without.
    pub fn answering(source: &'a Source, problem: &'a Problem) -> Self {
        Self {
            checks_overflow: problem.overflow == Overflow::Fails,
            ..Self::judging(source, problem)
        }
    }

    /// With limits that leave room for what its checks, or its lack of optimisation, cost.
    fn with_room(self) -> Self {
        let Limits {
            time, memory_bytes, ..
        } = self.limits;
        let memory_bytes = match (self.sanitizes, self.purpose) {
            (true, _) => 3 * memory_bytes + (128 << 20),
            (false, Purpose::Debugging) => 2 * memory_bytes,
            (false, _) => return self,
        };
        Self {
            limits: Limits {
                time: 10 * time,
                memory_bytes,
                ..self.limits
            },
            ..self
        }
    }

    pub(super) fn has_symbols(&self) -> bool {
        self.sanitizes || self.purpose == Purpose::Debugging
    }

    pub(super) fn is_whole_program(&self) -> bool {
        self.interface.is_stream()
    }

    pub(super) fn adapter(&self) -> Option<&'a Adapter> {
        self.source.adapter_in(self.interface)
    }

    /// The path that messages should name.
    pub(super) fn shown_path(&self) -> String {
        self.source.path.display().to_string()
    }

    /// Where the source's own headers and modules are, from the workspace's root.
    pub(super) fn folder(&self) -> &Path {
        self.source
            .path
            .parent()
            .filter(|folder| *folder != "")
            .unwrap_or(Path::new("."))
    }

    /// A compile error that is ours to explain.
    pub(super) fn rejection(&self, reason: &str) -> BuildError {
        BuildError::Rejected(format!("error: {}: {reason}", self.shown_path()))
    }

    pub(super) fn program(
        &self,
        build: Build,
        command: Vec<OsString>,
        runtime: Runtime,
    ) -> Program {
        let is_solution = self.purpose != Purpose::Helping;
        let variables = if is_solution {
            &SANITIZER_OPTIONS[..]
        } else {
            &HELPER_OPTIONS
        };
        Program {
            command,
            variables: variables
                .iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            is_helper: !is_solution,
            sandbox: Sandbox::default(),
            is_transcribed: false,
            interface: self.interface.clone(),
            interactor: None,
            runtime,
            limits: self.limits,
            lacks_symbols: false,
            is_unchecked: false,
            files: build.files,
        }
    }
}

pub struct Builder {
    pub(super) root: PathBuf,
    pub(super) config: Arc<Config>,
    pub(super) cache: Cache,
    /// A missing toolchain is an error and not a reason to skip. So is a sandbox that the machine cannot enforce.
    is_strict: bool,
    sanitizes: bool,
    tools: Memo<Built<Arc<Tool>>>,
    soundness: Memo<Built<()>>,
}

impl Builder {
    pub fn new(root: &Path, config: Arc<Config>, cache: PathBuf, is_strict: bool) -> Self {
        let cache = Cache::new(cache, root);
        Self {
            root: root.to_owned(),
            config,
            cache,
            is_strict,
            sanitizes: false,
            tools: Memo::new(),
            soundness: Memo::new(),
        }
    }

    /// Whether every solution that is built for judging or debugging gets its language's run-time checks.
    pub fn sanitizing(self, sanitizes: bool) -> Self {
        Self { sanitizes, ..self }
    }

    pub fn sanitizes(&self) -> bool {
        self.sanitizes
    }

    pub fn build(&self, job: &Job) -> Built<Program> {
        let may_sanitize = matches!(job.purpose, Purpose::Judging | Purpose::Debugging);
        let job = &Job {
            sanitizes: job.sanitizes || (self.sanitizes && may_sanitize),
            ..*job
        }
        .with_room();
        let language = job.source.language;
        let tools = language.facts().tools;
        let built = match language.build(self, job) {
            Err(BuildError::Unavailable(reason)) if !self.may_skip(language) => {
                Err(Error::new(reason).into())
            }
            // No program is known to be right in a user's own language.
            rejected @ Err(BuildError::Rejected(_)) if !tools.is_empty() => self
                .check_toolchain(job)
                .and(rejected.map_err(|error| error.reworded(with_library_hint))),
            built => built,
        };
        match built {
            Err(BuildError::Error(error)) if error.message.starts_with(TOOLCHAIN_IS_BROKEN) => {
                Err(self.config.blame(tools, error).into())
            }
            Ok(program) => {
                let sandbox = self.config.sandbox.clone();
                if self.is_strict
                    && let Some(shortfall) = sandbox.shortfall()
                {
                    return Err(shortfall.into());
                }
                let interactor = job
                    .interface
                    .interactor()
                    .map(|it| self.build_interactor(it).map(Arc::new));
                Ok(Program {
                    interactor: interactor.transpose()?,
                    sandbox,
                    ..program
                })
            }
            failed => failed,
        }
    }

    /// For a program of the problem's own, whose failure to compile is no verdict.
    pub fn build_helper(&self, job: Job) -> Built<Program> {
        self.build(&Job {
            purpose: Purpose::Helping,
            ..job
        })
        .map_err(|error| error.blamed_on(&job.source.path, "this does not compile; correct it"))
    }

    fn build_interactor(
        &self,
        Interactor {
            path, text, limits, ..
        }: &Interactor,
    ) -> Built<Program> {
        let language = self
            .config
            .language_of(path)
            .expect("it was read as a program");
        let source = &Source {
            path: path.clone(),
            language,
            text: text.clone(),
        };
        self.build_helper(Job {
            limits: *limits,
            ..Job::plain(source, &Interface::stream())
        })
    }

    /// The program in each of its layouts, or in the usual one where the language or the toolchain has no other.
    pub fn build_layouts(&self, job: &Job) -> Built<Vec<Program>> {
        let program = self
            .build(&Job {
                has_layouts: true,
                ..*job
            })
            .or_else(|_| self.build(job))?;
        Ok(layouts::of(program))
    }

    /// A compiler fails in the same way for a bad source as for a missing linker, and its words may quote
    /// the source. So it is asked to build something that has no fault.
    fn check_toolchain(
        &self,
        &Job {
            source, sanitizes, ..
        }: &Job,
    ) -> Built<()> {
        let language = source.language;
        let facts = language.facts();
        self.soundness
            .get(&format!("{} {sanitizes}", facts.extensions[0]), || {
                let text = format!(
                    "{}\n{} {}\n",
                    facts.empty_program,
                    facts.comment,
                    fastrand::u64(..)
                );
                let source = &Source {
                    path: format!("empty.{}", facts.extensions[0]).into(),
                    language,
                    text,
                };
                let built = language.build(
                    self,
                    &Job {
                        sanitizes,
                        ..Job::plain(source, &Interface::stream())
                    },
                );
                let message = if sanitizes {
                    CANNOT_SANITIZE
                } else {
                    TOOLCHAIN_IS_BROKEN
                };
                let program = built.map_err(|error| error.blamed_on(&source.path, message))?;
                Cache::discard(&program.files);
                Ok(())
            })
    }

    /// Why a language's solutions will be skipped, if they will. It compiles nothing.
    pub fn reason_to_skip(&self, language: &dyn Language) -> Option<String> {
        match self.may_skip(language).then(|| language.find_tools(self))? {
            Err(BuildError::Unavailable(reason)) => Some(reason),
            _ => None,
        }
    }

    pub(super) fn find_all(&self, tools: &[Wanted]) -> Built<()> {
        tools
            .iter()
            .try_for_each(|wanted| self.tool(wanted).map(drop))
    }

    fn may_skip(&self, language: &dyn Language) -> bool {
        !self.is_strict && !language.facts().is_rust
    }

    /// For a build's key: debug information names the workspace, so another cannot share such a build.
    pub(super) fn home_of(&self, job: &Job) -> String {
        if job.has_symbols() {
            self.root.display().to_string()
        } else {
            String::new()
        }
    }

    pub(super) fn tool(&self, wanted: &Wanted) -> Built<Arc<Tool>> {
        self.tools.get(wanted.variable, || {
            wanted.find(&self.root, &self.config).map(Arc::new)
        })
    }
}

/// What a judge has installed is often missing here, and no compiler knows where verdikt is told of it.
fn with_library_hint(output: String) -> String {
    let complains = |of: &str, words: &[&str]| {
        output
            .lines()
            .any(|line| line.contains(of) && words.iter().any(|word| line.contains(word)))
    };
    let remedy = if complains(
        "fatal error: ",
        &[": No such file or directory", "' file not found"],
    ) {
        "if this header is a library's, add its folder to `include` under [cpp] or [c]"
    } else if complains(" crate", &["can't find crate", "unlinked crate"]) {
        "if this is a crate, add it under [rust.dependencies]"
    } else {
        return output;
    };
    format!("hint: {remedy} in {CONFIG_FILE}\n{output}")
}
