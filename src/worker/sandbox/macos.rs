//! macOS has neither Landlock nor seccomp, so nothing is confined there, and a warning says so.

use std::fs::File;
use std::io;
use std::process::{Child, Command};

use super::{Policy, Support};

pub(super) fn support() -> Support {
    Support {
        files: false,
        network: false,
        signals: false,
    }
}

pub struct Confinement;

impl Confinement {
    pub fn prepare() -> Self {
        Self
    }

    pub fn spawn(&self, mut command: Command, _policy: Policy, _stderr: File) -> io::Result<Child> {
        command.spawn()
    }

    pub fn forget_program(&self) {}
}

pub fn monitor_debugged_program(_policy: Policy, _debugger: &mut Command) -> io::Result<()> {
    Ok(())
}

pub fn confine_debugged_program(_may_listen: bool) -> io::Result<()> {
    Ok(())
}
