//! What the harness asks of a supervisor. Each request gets one reply.

use std::ffi::OsString;
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::worker::os::ResourceLimits;
use crate::worker::sandbox::Policy;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// It comes with the program's descriptors. The reply is the program's id, or why it did not start.
    Start(Job),
    /// The reply is true or false.
    HasEnded,
    /// The reply is the program's wait status, once its whole family has gone.
    Stop,
}

/// All that it takes to start a program, apart from its descriptors.
#[derive(Serialize, Deserialize)]
pub struct Job {
    executable: OsString,
    arguments: Vec<OsString>,
    /// The program gets these and no others.
    variables: Vec<(OsString, OsString)>,
    working_folder: Option<OsString>,
    pub limits: ResourceLimits,
    /// Without one, the program is not confined.
    pub policy: Option<Policy>,
    /// The process group to join. Without one, the program leads a new group.
    pub group: Option<i32>,
}

impl Job {
    /// Takes the command's words, working folder and explicit variables. The job is not confined yet.
    pub fn new(command: &Command, limits: ResourceLimits) -> Self {
        let variables = command
            .get_envs()
            .filter_map(|(name, value)| Some((name.into(), value?.into())));
        Self {
            executable: command.get_program().into(),
            arguments: command.get_args().map(OsString::from).collect(),
            variables: variables.collect(),
            working_folder: command.get_current_dir().map(OsString::from),
            limits,
            policy: None,
            group: None,
        }
    }

    pub(super) fn command(&self) -> Command {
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
