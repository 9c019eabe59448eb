//! The main loop of a supervisor, which is the process that starts and ends a user's program.
//!
//! The supervisor's standard input is a socket, on which verdikt sends [requests](super::messages).
//! When that socket closes, the supervisor kills its program and exits.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ExitStatus};

use super::messages::{SpawnRequest, SupervisorRequest};
use crate::worker::sandbox::SandboxSpawner;
use crate::worker::{os, socket};

/// Joining this "group" makes a process the leader of a new process group.
const NEW_PROCESS_GROUP: i32 = 0;

/// Acts as a supervisor until verdikt has ended.
pub fn serve() -> io::Result<()> {
    let connection = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    // The sandbox does not cover files that are already open, so programs must not inherit our open
    // files.
    os::close_descriptors_on_exec()?;
    // A command such as `pkill verdikt` signals us too, but we must live long enough to clean up.
    os::survive_termination_signals();
    os::adopt_orphans();
    // The verdikt thread that started us might be pinned to one core, and this undoes that. It must
    // come before `SandboxSpawner::new`, whose threads inherit our set of cores.
    os::use_all_cores_of_parent();

    let mut service = Service {
        sandbox: SandboxSpawner::new(),
        program: None,
    };
    // An error means that verdikt has closed the socket, or has died in the middle of a request.
    while service.answer_next_request(&connection).is_ok() {}
    service.kill_program();
    Ok(())
}

struct Service {
    sandbox: SandboxSpawner,
    /// The program that has been started, and has not been killed yet.
    program: Option<Child>,
}

impl Service {
    fn answer_next_request(&mut self, connection: &UnixStream) -> io::Result<()> {
        let (request, files) = socket::receive(connection)?;
        match request {
            SupervisorRequest::Spawn(request) => {
                let result = self.spawn_program(request, files);
                let reply = result.map_err(|error| error.to_string());
                socket::send(connection, &reply, &[])
            }
            SupervisorRequest::HasEnded => {
                let has_ended = match &self.program {
                    Some(program) => os::has_ended(program.id()),
                    None => true,
                };
                socket::send(connection, &has_ended, &[])
            }
            SupervisorRequest::Kill => {
                let status = self.kill_program().map(ExitStatus::into_raw);
                socket::send(connection, &status, &[])
            }
        }
    }

    /// Starts a program, and returns its process id.
    ///
    /// This takes `files` by value, so that our copies are closed when it returns. Otherwise
    /// verdikt would not see the pipes close when the program ends.
    fn spawn_program(&mut self, request: SpawnRequest, files: Vec<OwnedFd>) -> io::Result<u32> {
        let [stdin, stdout, stderr, extra_files @ ..] = files.as_slice() else {
            return Err(io::Error::other(
                "the program's file descriptors did not reach its supervisor",
            ));
        };
        let mut command = request.to_command();
        command
            .stdin(stdin.try_clone()?)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .process_group(request.process_group.unwrap_or(NEW_PROCESS_GROUP));
        let extra_fds: Vec<BorrowedFd> = extra_files.iter().map(AsFd::as_fd).collect();
        os::pass_descriptors(&mut command, &extra_fds);
        os::prepare_worker(&mut command, request.limits);

        let program = match request.sandbox_policy {
            Some(policy) => {
                let stderr = File::from(stderr.try_clone()?);
                self.sandbox.spawn(command, policy, stderr)?
            }
            None => command.spawn()?,
        };
        let id = program.id();
        self.program = Some(program);
        Ok(id)
    }

    /// Kills the program and all its descendants, and returns the program's status.
    fn kill_program(&mut self) -> Option<ExitStatus> {
        let mut program = self.program.take()?;
        os::kill_tree(program.id());
        // This must come before `kill_orphans`, which would reap the program and lose its status.
        let status = program.wait().ok();
        os::kill_orphans();
        self.sandbox.forget_program();
        status
    }
}
