//! The sandbox on Linux. It needs no privileges. It is built on two features of the kernel,
//! Landlock and seccomp, and has three parts:
//!
//! - A Landlock [`ruleset`] denies writes outside the writable folders, TCP connections, and
//!   signals to other processes.
//! - A seccomp [`filter`] intercepts system calls. It closes the gaps that Landlock leaves: other
//!   kinds of socket, and changes to a file's permissions or times.
//! - The [`monitor`] is a thread outside the sandbox. The filter sends it every call that might be
//!   denied. The monitor decides on the calls that Landlock does not cover, and explains every
//!   denial in the program's output.
//!
//! For example, when a program opens `/home/me/notes` for writing, the filter pauses the call. The
//! monitor prints why that file is not allowed, and lets the call continue. Landlock then makes
//! the call fail.
//!
//! A process can have only one monitor, and some containers have already installed their own. In
//! that case, the filter itself denies the calls that Landlock does not cover, and nothing is
//! explained.

mod debugged;
mod filter;
mod monitor;
mod paths;
mod ruleset;
mod system_calls;

use std::fmt::Display;
use std::fs::File;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, thread};

pub use self::debugged::{confine_debugged_program, monitor_debugged_program};
use self::monitor::Monitor;
use super::{KernelSupport, Listening, SandboxPolicy};
use crate::worker::os;

pub(super) fn detect_support() -> KernelSupport {
    KernelSupport {
        files: ruleset::can_confine_files(),
        network: filter::is_supported(),
        signals: ruleset::can_confine_signals(),
    }
}

/// Starts programs in the sandbox, one after another. Each supervisor has one spawner.
pub struct SandboxSpawner {
    /// An error in starting the thread is kept for later. It matters only if a program is to run
    /// in the sandbox.
    thread: Result<FilteredThread, String>,
    monitor: Monitor,
}

impl SandboxSpawner {
    pub fn new() -> Self {
        let monitor = Monitor::default();
        let thread = FilteredThread::start(&monitor).map_err(|error| error.to_string());
        Self { thread, monitor }
    }

    /// Starts a program. `stderr` is the program's standard error, where denials are explained.
    pub fn spawn(
        &self,
        mut command: Command,
        policy: SandboxPolicy,
        stderr: File,
    ) -> io::Result<Child> {
        let thread = self.thread.as_ref().map_err(setup_error)?;
        let ruleset = ruleset::create(&policy.writable).map_err(setup_error)?;
        os::restrict_child(&mut command, ruleset);
        // This must come before the program starts, or the monitor would deny its first calls.
        self.monitor.set_program(policy, stderr);
        thread.commands.send(command).map_err(setup_error)?;
        thread.children.recv().map_err(setup_error)?
    }

    /// Closes the monitor's copy of the standard error of a program that has ended.
    pub fn forget_program(&self) {
        self.monitor.forget_program();
    }
}

/// A thread that has the seccomp filter, and spawns the commands that are sent to it.
///
/// The kernel compiles a filter when the filter is installed, and that is too slow to do for each
/// program. So the filter is installed once, on this thread, and every program inherits it. The
/// supervisor's other threads are not filtered.
struct FilteredThread {
    commands: Sender<Command>,
    children: Receiver<io::Result<Child>>,
}

impl FilteredThread {
    fn start(monitor: &Monitor) -> io::Result<Self> {
        let (filter_sender, filter_receiver) = mpsc::channel();
        let (command_sender, command_receiver) = mpsc::channel::<Command>();
        let (child_sender, child_receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            // A send fails only if the supervisor no longer wants this thread.
            let _ = filter_sender.send(filter::install(Listening::Denied));
            for mut command in command_receiver {
                let child = command.spawn();
                // The command holds copies of the program's pipes, which must be closed before
                // the supervisor reports that the program has started.
                drop(command);
                let _ = child_sender.send(child);
            }
        })?;

        let install_result = filter_receiver.recv().map_err(io::Error::other)?;
        // The monitor is started here, and not on the filtered thread, so that the monitor does not
        // inherit the filter.
        if let Some(listener) = install_result? {
            monitor.serve_in_background(listener)?;
        }
        Ok(Self {
            commands: command_sender,
            children: child_receiver,
        })
    }
}

fn setup_error(cause: impl Display) -> io::Error {
    io::Error::other(format!(
        "cannot set up the sandbox: {cause}; set VERDIKT_SANDBOX=0 to turn the sandbox off"
    ))
}
