//! Runs users' code in other processes, within limits.

mod calls;
pub mod convention;
mod crash;
mod dialogue;
pub mod entry;
pub mod environment;
mod group;
mod launcher;
#[allow(unsafe_code)]
pub mod os;
mod prints;
mod process;
mod protocol;
pub mod replay;
mod runner;
pub mod sandbox;
mod scratch;
mod socket;
mod streams;
pub mod supervisor;
pub mod tool;
mod trace;
mod watchdog;
mod wire;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

pub use runner::{Isolation, Policy, Runner};
pub use sandbox::Sandbox;

use crate::model::{Dialogue, Fault, Limits, Printed, Transcript, Value, Verdict};
use crate::problem::Interface;

/// A placeholder for a runtime that ignores `TMPDIR`. At the end of an argument, it is replaced by the path of
/// the temporary folder of the process.
pub const TEMPORARY_FOLDER: &str = "{verdikt-temporary-folder}";

/// Something built, with all that it takes to run it.
#[derive(Clone)]
pub struct Program {
    /// The executable, then its arguments.
    pub command: Vec<OsString>,
    /// Beyond those that every process gets.
    pub variables: Vec<(OsString, OsString)>,
    /// Whether it is a checker, a validator, a generator or an interactor. A helper runs in the current folder,
    /// and may write to the files that it is called with. A solution runs in its temporary folder.
    pub is_helper: bool,
    pub sandbox: Sandbox,
    /// All that it prints is kept, and not only the two ends.
    pub is_transcribed: bool,
    pub interface: Interface,
    /// What it talks to, if its problem is interactive.
    pub interactor: Option<Arc<Self>>,
    pub runtime: Runtime,
    pub limits: Limits,
    /// It is native code, and only a build for debugging could tell the lines of a crash.
    pub lacks_symbols: bool,
    /// A fault, such as a read past an array, may go unnoticed and only change its answer.
    pub is_unchecked: bool,
    /// What it needs of the build cache, with each file's length.
    pub files: Vec<(PathBuf, u64)>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Runtime {
    /// An interpreter has to start first, and says when it has. Its driver can load a solution anew.
    pub is_interpreter: bool,
    /// Code gets faster as it runs.
    pub compiles_while_running: bool,
    /// It holds its heap to the limit itself, so its resident size is not the measure.
    pub limits_own_memory: bool,
    /// What it needs before a whole program has done anything, which is allowed on top of the limit.
    pub own_bytes: u64,
    /// It aborts when its heap is full, and gives notice of any other failure.
    pub aborts_for_memory: bool,
}

impl Runtime {
    pub const NATIVE: Self = Self {
        is_interpreter: false,
        compiles_while_running: false,
        limits_own_memory: false,
        own_bytes: 0,
        aborts_for_memory: false,
    };
}

impl Program {
    /// As deep as the memory limit allows, which is what contest judges give.
    fn stack_bytes(&self) -> u64 {
        self.limits.memory_bytes.clamp(64 << 20, 1 << 30)
    }

    /// What the system lets the main thread have of that, in a runtime that we did not link, such as Node.js.
    pub fn main_stack_bytes(&self) -> u64 {
        self.stack_bytes()
            .min(os::hard_stack_limit().unwrap_or(u64::MAX))
    }

    /// The words of its command, for a process with this temporary folder.
    fn words(&self, temporary_folder: &Path) -> Vec<OsString> {
        let mut words = self.command.clone();
        for word in &mut words {
            if let Some(start) = word
                .to_str()
                .and_then(|text| text.strip_suffix(TEMPORARY_FOLDER))
            {
                let mut filled = OsString::from(start);
                filled.push(temporary_folder);
                *word = filled;
            }
        }
        words
    }

    /// Gives a command that will run it the variables that it must have.
    fn add_variables(&self, command: &mut Command) {
        command.envs(self.variables.iter().cloned());
        if self.main_stack_bytes() < self.stack_bytes() {
            command.env("VERDIKT_SMALL_MAIN_STACK", "1");
        }
        command.env("VERDIKT_STACK_BYTES", self.stack_bytes().to_string());
        command.env("VERDIKT_MEMORY_BYTES", self.limits.memory_bytes.to_string());
    }

    /// The fault of a call that has ended past a limit.
    fn limit_passed(&self, time: Option<Duration>, memory_bytes: Option<u64>) -> Option<Fault> {
        let most_bytes = self.limits.memory_bytes + self.runtime.own_bytes;
        if memory_bytes > Some(most_bytes) && !self.runtime.limits_own_memory {
            return Some(self.limits.out_of_memory());
        }
        (time > Some(self.limits.time)).then(|| self.limits.out_of_time())
    }
}

/// Whether each file is still there, with the length that it had.
pub fn are_intact(files: &[(PathBuf, u64)]) -> bool {
    files.iter().all(|(path, length)| {
        path.metadata()
            .is_ok_and(|metadata| metadata.len() == *length)
    })
}

#[derive(Debug)]
pub struct Reply {
    /// One answer; or, of repeated calls, each that differs from the one before. Never empty.
    pub answers: Result<Vec<Value>, Fault>,
    /// Of all the repeats together, and without `waited`. It is what is held to the limit.
    pub time: Option<Duration>,
    /// How long other programs kept the call from a core.
    pub waited: Duration,
    pub memory_bytes: Option<u64>,
    pub printed: Printed,
    pub dialogue: Option<Box<Dialogue>>,
    /// A whole program's, when it is not zero.
    pub exit_code: Option<i32>,
    /// What a whole program's runtime said of why it failed.
    notice: u8,
    /// No earlier call can have left state behind for this one.
    pub ran_alone: bool,
    /// Code without run-time checks gave another answer in a second run.
    pub is_erratic: bool,
    /// Its fault may be the doing of something else: a pause, a signal, or what earlier calls leaked.
    is_doubtful: bool,
}

impl Reply {
    fn new(answers: Result<Vec<Value>, Fault>) -> Self {
        Self {
            answers,
            time: None,
            waited: Duration::ZERO,
            memory_bytes: None,
            printed: Printed::default(),
            dialogue: None,
            exit_code: None,
            notice: protocol::notice::NONE,
            ran_alone: true,
            is_erratic: false,
            is_doubtful: false,
        }
    }

    /// Whether the exit code is an interpreter's, for an exception that nothing caught.
    pub fn threw(&self) -> bool {
        self.notice != protocol::notice::NONE
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.answers.as_ref().err()
    }

    /// Its fault's. Whether an answer is right is not known here.
    fn verdict(&self) -> Option<Verdict> {
        self.fault().map(|fault| fault.verdict)
    }

    pub fn transcript(&self) -> Transcript {
        let (printed, dialogue) = (self.printed.clone(), self.dialogue.clone());
        Transcript {
            answer: self.answer().ok().cloned(),
            printed,
            dialogue,
        }
    }

    pub fn answer(&self) -> Result<&Value, &Fault> {
        self.answers.as_ref().map(|answers| &answers[0])
    }
}
