//! The supervisor's own side: it answers requests on its standard input, which is a socket.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ExitStatus};

use super::messages::{Job, Request};
use crate::worker::sandbox::Confinement;
use crate::worker::{os, socket};

/// Serves until the harness has gone.
pub fn serve() -> io::Result<()> {
    let harness = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    // The sandbox does not cover a file that is open already.
    os::keep_descriptors_from_children()?;
    // A signal to every process called verdikt ends the harness, and we must outlast it to clean up.
    os::survive_requests_to_end();
    os::adopt_orphans();
    os::use_all_cores_of_parent();
    let mut service = Service {
        confinement: Confinement::prepare(),
        program: None,
    };
    // Whether the harness closed the socket or died in mid-request, all that is left to do is to clean up.
    while service.answer_next_request(&harness).is_ok() {}
    service.stop();
    Ok(())
}

struct Service {
    confinement: Confinement,
    program: Option<Child>,
}

impl Service {
    fn answer_next_request(&mut self, harness: &UnixStream) -> io::Result<()> {
        let (request, files) = socket::receive(harness)?;
        match request {
            Request::Start(job) => {
                let started = self.start(job, files).map_err(|error| error.to_string());
                socket::send(harness, &started, &[])
            }
            Request::HasEnded => {
                let has_ended = self
                    .program
                    .as_ref()
                    .is_none_or(|program| os::has_ended(program.id()));
                socket::send(harness, &has_ended, &[])
            }
            Request::Stop => socket::send(harness, &self.stop().map(ExitStatus::into_raw), &[]),
        }
    }

    /// Our copies of the files are closed on return, so that the harness sees a pipe close when the program ends.
    fn start(&mut self, job: Job, files: Vec<OwnedFd>) -> io::Result<u32> {
        let [stdin, stdout, stderr, further @ ..] = &files[..] else {
            return Err(io::Error::other("its descriptors did not arrive"));
        };
        let mut command = job.command();
        command
            .stdin(stdin.try_clone()?)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        command.process_group(job.group.unwrap_or(0));
        os::pass_descriptors(
            &mut command,
            &Vec::from_iter(further.iter().map(AsFd::as_fd)),
        );
        os::prepare_worker(&mut command, job.limits);
        let program = match job.policy {
            Some(policy) => self
                .confinement
                .spawn(command, policy, stderr.try_clone()?.into())?,
            None => command.spawn()?,
        };
        Ok(self.program.insert(program).id())
    }

    fn stop(&mut self) -> Option<ExitStatus> {
        let mut program = self.program.take()?;
        os::kill_family(program.id());
        let status = program.wait().ok();
        os::kill_orphans();
        self.confinement.forget_program();
        status
    }
}
