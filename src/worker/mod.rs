//! Runs users' code in other processes, within limits.

mod crash;
mod group;
pub mod launcher;
#[allow(unsafe_code)]
pub mod os;
mod prints;
mod process;
mod protocol;
mod runner;
mod tool;
mod watchdog;

use std::ffi::OsString;
use std::time::Duration;

pub use runner::Runner;
pub use tool::run_tool;

use crate::model::{Fault, Limits, Printed, Value};

/// Something built, and how to treat it.
#[derive(Debug, Clone)]
pub struct Program {
    /// The executable, then its arguments.
    pub command: Vec<OsString>,
    pub kind: Kind,
    pub runtime: Runtime,
    pub limits: Limits,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Speaks the protocol, and serves call after call.
    Driver,
    /// Runs once for each call. An input is its stdin and then its arguments; the answer is stdout.
    Whole,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Runtime {
    /// An interpreter has to start first, and says when it has.
    pub starts_slowly: bool,
    /// Code gets faster as it runs.
    pub compiles_while_running: bool,
    /// It holds the heap to the limit itself, so its resident size is not the measure.
    pub limits_own_memory: bool,
}

#[derive(Debug)]
pub struct Reply {
    /// One answer; or, of repeated calls, each that differs from the one before. Never empty.
    pub answers: Result<Vec<Value>, Fault>,
    /// Of all the repeats together.
    pub time: Option<Duration>,
    pub memory_bytes: Option<u64>,
    pub printed: Printed,
    /// A whole program's, when it is not zero.
    pub exit_code: Option<i32>,
    /// No earlier call can have left state behind for this one.
    pub ran_alone: bool,
}

impl Reply {
    pub fn into_answer(self) -> Result<Value, Fault> {
        self.answers.map(|mut answers| answers.swap_remove(0))
    }
}

/// As deep as the memory limit allows, which is what contest judges give.
pub fn stack_bytes(limits: Limits) -> u64 {
    limits.memory_bytes.clamp(64 << 20, 1 << 30)
}
