//! The process between the harness and a user's program: this executable, started again.
//!
//! A supervisor starts a program in the [sandbox](super::sandbox), and sees to it that nothing which the
//! program starts is left running. These invariants make that hold:
//!
//! - A supervisor has one program at a time, and adopts every orphan among its descendants. A process can leave
//!   its group or its session, but it cannot leave the supervisor's family.
//! - It kills and reaps that whole family before it takes another program, and before it exits.
//! - It has a process group of its own, so Ctrl-C does not end it. It learns of the harness's end when its
//!   socket closes, which the kernel sees to even if the harness gets `SIGKILL`.
//!
//! Starting a supervisor costs as much as running a small program, so the harness keeps the idle ones for reuse.
//! This file is the harness's side, and [`service`] is the supervisor's.

mod messages;
mod service;

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

pub(super) use self::messages::Job;
use self::messages::Request;
pub(super) use self::service::serve;
use super::group::Guardian;
use super::{environment, os, socket};

pub(super) const FLAG: &str = "--verdikt-internal-supervisor";

static IDLE: Mutex<Vec<Supervisor>> = Mutex::new(Vec::new());

fn idle_supervisors() -> MutexGuard<'static, Vec<Supervisor>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a supervisor and the guardian while the command is busy with other things, so that no program waits
/// for them. If that fails, the first program tries again, and reports the error.
pub fn start_ahead() {
    let _ = Guardian::scratch_prefix();
    let mut idle = idle_supervisors();
    if idle.is_empty()
        && let Ok(supervisor) = Supervisor::start()
    {
        idle.push(supervisor);
    }
}

struct Supervisor {
    process: Child,
    socket: UnixStream,
}

impl Supervisor {
    fn start() -> io::Result<Self> {
        static SET_UP: Once = Once::new();
        SET_UP.call_once(|| {
            // If a supervisor is killed, its program passes to us, and its id cannot go to a stranger.
            os::adopt_orphans();
            os::at_exit(dismiss_idle_supervisors);
        });
        let (socket, their_socket) = UnixStream::pair()?;
        let mut command = environment::command(&[os::own_executable()?.as_os_str(), FLAG.as_ref()]);
        command
            .stdin(OwnedFd::from(their_socket))
            .stdout(Stdio::null())
            .process_group(0);
        Ok(Self {
            process: command.spawn()?,
            socket,
        })
    }

    fn idle_or_new() -> io::Result<Self> {
        loop {
            let Some(supervisor) = idle_supervisors().pop() else {
                return Self::start();
            };
            // Under `--watch`, one may have been idle for days, and somebody may have killed it.
            if !os::has_ended(supervisor.process.id()) {
                return Ok(supervisor);
            }
        }
    }

    fn ask<T: serde::de::DeserializeOwned>(
        &self,
        request: &Request,
        files: &[BorrowedFd],
    ) -> io::Result<T> {
        socket::send(&self.socket, request, files)?;
        let (reply, _) = socket::receive(&self.socket)?;
        Ok(reply)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // These fail only if it has gone already.
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
    }
}

/// Left to end after us, they would pass to a container's first process, which may reap nothing.
extern "C" fn dismiss_idle_supervisors() {
    idle_supervisors().clear();
}

/// A program that runs under a supervisor. Dropping it ends it, with all its descendants.
pub(super) struct Supervised {
    id: u32,
    /// There is none once the program has been ended.
    supervisor: Option<Supervisor>,
    status: Option<ExitStatus>,
}

impl Supervised {
    /// The program gets `files` as its descriptors 0, 1, 2 and so on.
    pub fn spawn(job: Job, files: &[BorrowedFd]) -> io::Result<Self> {
        os::note_kills_for_memory();
        let supervisor = Supervisor::idle_or_new()?;
        let started: Result<u32, String> = supervisor.ask(&Request::Start(job), files)?;
        let id = started.map_err(io::Error::other)?;
        Ok(Self {
            id,
            supervisor: Some(supervisor),
            status: None,
        })
    }

    pub fn id(&self) -> u32 {
        self.id
    }

    /// The program is left unreaped, so its id stays its own until [`Self::kill`].
    pub fn has_ended(&self) -> bool {
        match &self.supervisor {
            Some(supervisor) => supervisor.ask(&Request::HasEnded, &[]).unwrap_or(true),
            None => true,
        }
    }

    /// The status is the program's own if it had already ended.
    pub fn kill(&mut self) -> Option<ExitStatus> {
        let Some(supervisor) = self.supervisor.take() else {
            return self.status;
        };
        match supervisor.ask::<Option<i32>>(&Request::Stop, &[]) {
            Ok(status) => {
                self.status = status.map(ExitStatus::from_raw);
                idle_supervisors().push(supervisor);
            }
            // Somebody has killed the supervisor, so its work falls to us.
            Err(_) => _ = os::kill_family(self.id),
        }
        self.status
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        self.kill();
    }
}
