//! The requests that verdikt sends to a supervisor, which is the process that starts and ends a
//! user's program. Each request gets exactly one reply.

use std::ffi::OsString;
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::worker::os::ResourceLimits;
use crate::worker::sandbox::SandboxPolicy;

#[derive(Serialize, Deserialize)]
pub enum SupervisorRequest {
    /// Starts a program. The message also carries the program's descriptors. The reply is a
    /// `Result<u32, String>`: the process id, or the reason why the program did not start.
    Spawn(SpawnRequest),
    /// Asks whether the program has ended. The reply is a `bool`.
    HasEnded,
    /// Kills the program and all its descendants. The reply comes when they have all gone, and is
    /// an `Option<i32>`: the program's wait status.
    Kill,
}

/// Everything that is needed to start a program, except for its descriptors.
#[derive(Serialize, Deserialize)]
pub struct SpawnRequest {
    executable: OsString,
    arguments: Vec<OsString>,
    /// The program's whole environment. It inherits no other variable.
    variables: Vec<(OsString, OsString)>,
    working_folder: Option<OsString>,
    pub limits: ResourceLimits,
    /// If this is `None`, the program runs without the sandbox.
    pub sandbox_policy: Option<SandboxPolicy>,
    /// The process group to join. If this is `None`, the program leads a new group.
    pub process_group: Option<i32>,
}

impl SpawnRequest {
    /// Copies the command line, the working folder and the explicitly set variables of `command`.
    /// The request has no sandbox policy yet.
    pub fn new(command: &Command, limits: ResourceLimits) -> Self {
        let mut variables = Vec::new();
        for (name, value) in command.get_envs() {
            // A variable without a value is one that the command removes.
            if let Some(value) = value {
                variables.push((name.to_owned(), value.to_owned()));
            }
        }
        Self {
            executable: command.get_program().to_owned(),
            arguments: command.get_args().map(OsString::from).collect(),
            variables,
            working_folder: command.get_current_dir().map(OsString::from),
            limits,
            sandbox_policy: None,
            process_group: None,
        }
    }

    pub(super) fn to_command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command
            .args(&self.arguments)
            .env_clear()
            .envs(self.variables.iter().cloned());
        if let Some(folder) = &self.working_folder {
            command.current_dir(folder);
        }
        command
    }
}
