//! The sandbox on Linux, which needs no privileges. It has three parts:
//!
//! - A Landlock [`ruleset`] refuses writes outside the writable folders, TCP connections, and signals to
//!   other processes.
//! - A seccomp [`filter`] stops the few system calls that Landlock does not cover: other kinds of socket, and
//!   changes to a file's permissions or times.
//! - The [`monitor`] is a thread outside the sandbox. The filter shows it each call that may be refused, so
//!   that it can decide on the filter's calls, and explain every refusal in the program's output.
//!
//! A process can have only one monitor, and some containers have taken that place. The filter then refuses
//! its own calls outright, and nothing is explained.

mod debugged;
mod filter;
mod monitor;
mod ruleset;
mod system_calls;
mod target;

use std::fs::File;
use std::io;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

pub use self::debugged::{confine_debugged_program, monitor_debugged_program};
use self::monitor::Monitor;
use super::{Policy, Support};
use crate::worker::os;

pub(super) fn support() -> Support {
    Support {
        files: ruleset::can_confine_files(),
        network: filter::is_supported(),
        signals: ruleset::can_confine_signals(),
    }
}

/// A supervisor's means of starting confined programs, one after another.
///
/// The kernel compiles a filter when it is installed, which is too slow to do for each program. So one thread
/// has the filter, and starts every program, which inherits it. The supervisor's other threads stay free.
pub struct Confinement {
    /// If the set-up failed, this says why. That matters only once a program is to be confined.
    spawner: Result<Spawner, String>,
    monitor: Monitor,
}

impl Confinement {
    pub fn prepare() -> Self {
        let monitor = Monitor::default();
        Self {
            spawner: Spawner::start(&monitor).map_err(|error| error.to_string()),
            monitor,
        }
    }

    /// Refusals are explained on `stderr`, which is the program's own.
    pub fn spawn(&self, mut command: Command, policy: Policy, stderr: File) -> io::Result<Child> {
        let spawner = self.spawner.as_ref().map_err(cannot_confine)?;
        os::restrict_child(
            &mut command,
            ruleset::allowing(&policy.writable).map_err(cannot_confine)?,
        );
        self.monitor.watch(policy, stderr);
        spawner.commands.send(command).map_err(cannot_confine)?;
        spawner.children.recv().map_err(cannot_confine)?
    }

    /// Closes what was kept of a program that has ended.
    pub fn forget_program(&self) {
        self.monitor.forget_program();
    }
}

/// The thread that has the filter.
struct Spawner {
    commands: Sender<Command>,
    children: Receiver<io::Result<Child>>,
}

impl Spawner {
    fn start(monitor: &Monitor) -> io::Result<Self> {
        let (listener_sender, listener) = mpsc::channel();
        let (commands, command_receiver) = mpsc::channel::<Command>();
        let (child_sender, children) = mpsc::channel();
        // A send fails only once the supervisor has given this thread up.
        thread::Builder::new().spawn(move || {
            let _ = listener_sender.send(filter::install(false));
            for mut command in command_receiver {
                let child = command.spawn();
                // The command holds copies of the program's pipes.
                drop(command);
                let _ = child_sender.send(child);
            }
        })?;
        if let Some(listener) = listener.recv().map_err(io::Error::other)?? {
            monitor.serve_in_background(listener)?;
        }
        Ok(Self { commands, children })
    }
}

fn cannot_confine(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!(
        "cannot set up the sandbox: {cause}; VERDIKT_SANDBOX=0 turns it off"
    ))
}
