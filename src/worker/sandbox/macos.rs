//! The stand-in for the sandbox on macOS, which has neither Landlock nor seccomp.
//!
//! Programs run without any restriction, and the user gets a warning that says so. This file has
//! the same items as `linux/mod.rs`, so that other code need not know which system it is on.

use std::fs::File;
use std::io;
use std::process::{Child, Command};

use super::{KernelSupport, Listening, SandboxPolicy};

pub(super) fn detect_support() -> KernelSupport {
    KernelSupport {
        files: false,
        network: false,
        signals: false,
    }
}

pub struct SandboxSpawner;

impl SandboxSpawner {
    pub fn new() -> Self {
        Self
    }

    pub fn spawn(
        &self,
        mut command: Command,
        _policy: SandboxPolicy,
        _stderr: File,
    ) -> io::Result<Child> {
        command.spawn()
    }

    pub fn forget_program(&self) {}
}

pub fn monitor_debugged_program(_policy: SandboxPolicy, _debugger: &mut Command) -> io::Result<()> {
    Ok(())
}

pub fn confine_debugged_program(_listening: Listening) -> io::Result<()> {
    Ok(())
}
