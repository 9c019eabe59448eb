//! Starts users' programs through supervisors, so that no process is ever left running.
//!
//! A *supervisor* is a process between verdikt and a user's program. It is verdikt's own
//! executable, started with [`FLAG`]. It starts the program in the [sandbox](super::sandbox), and
//! later kills the program and everything that the program has started.
//!
//! Starting a supervisor costs as much as running a small program, so idle supervisors are kept
//! for reuse. This file is verdikt's side of the connection, and [`service`] is the supervisor's
//! side.
//!
//! To *reap* a process is to wait for it after it has ended, which frees its process id. An
//! *orphan* is a process whose parent has ended.
//!
//! # Invariants
//!
//! - A supervisor runs one program at a time, and adopts every orphan among its descendants. A
//!   process can leave its process group or its session, but it stays a descendant.
//! - A supervisor kills and reaps all its descendants before it starts another program, and before
//!   it exits.
//! - A supervisor has its own process group, so Ctrl-C does not end it. It exits when its socket
//!   to verdikt closes. The kernel closes that socket even if verdikt gets `SIGKILL`.

mod messages;
mod service;

use std::io;
use std::net::Shutdown;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use serde::de::DeserializeOwned;

pub(super) use self::messages::SpawnRequest;
use self::messages::SupervisorRequest;
pub(super) use self::service::serve;
use super::{cleanup, environment, os, socket};

pub(super) const FLAG: &str = "--verdikt-internal-supervisor";

static IDLE_SUPERVISORS: Mutex<Vec<Supervisor>> = Mutex::new(Vec::new());

fn lock_idle_supervisors() -> MutexGuard<'static, Vec<Supervisor>> {
    IDLE_SUPERVISORS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
}

/// Starts a supervisor and the cleanup shell early, so that the first program does not have to
/// wait for them.
///
/// Errors are ignored here. The first program will try again, and will report the error.
pub fn start_early() {
    // The cleanup shell removes temporary folders and kills compilers when verdikt ends.
    let _ = cleanup::start();
    let mut idle = lock_idle_supervisors();
    if idle.is_empty()
        && let Ok(supervisor) = Supervisor::spawn()
    {
        idle.push(supervisor);
    }
}

/// A program that runs under a supervisor. Dropping this kills the program and its descendants.
pub(super) struct SupervisedProcess {
    id: u32,
    /// This is `None` once the program has been killed.
    supervisor: Option<Supervisor>,
    status: Option<ExitStatus>,
}

impl SupervisedProcess {
    /// Starts a program. It gets `files` as its descriptors 0, 1, 2 and so on.
    pub fn spawn(request: SpawnRequest, files: &[BorrowedFd]) -> io::Result<Self> {
        os::record_oom_kill_count();
        let supervisor = Supervisor::reuse_or_spawn()?;
        let reply: Result<u32, String> =
            supervisor.request(&SupervisorRequest::Spawn(request), files)?;
        Ok(Self {
            id: reply.map_err(io::Error::other)?,
            supervisor: Some(supervisor),
            status: None,
        })
    }

    pub fn id(&self) -> u32 {
        self.id
    }

    /// Returns whether the program has ended. This does not reap the program, so no other process
    /// can get its id before [`Self::kill`].
    pub fn has_ended(&self) -> bool {
        let Some(supervisor) = &self.supervisor else {
            return true;
        };
        // If the supervisor has died, the program counts as ended too.
        supervisor
            .request(&SupervisorRequest::HasEnded, &[])
            .unwrap_or(true)
    }

    /// Kills the program and its descendants, and returns the program's status. A program that had
    /// already ended keeps its own status. Returns `None` if the supervisor has died.
    pub fn kill(&mut self) -> Option<ExitStatus> {
        let Some(supervisor) = self.supervisor.take() else {
            return self.status;
        };
        match supervisor.request::<Option<i32>>(&SupervisorRequest::Kill, &[]) {
            Ok(status) => {
                self.status = status.map(ExitStatus::from_raw);
                lock_idle_supervisors().push(supervisor);
            }
            Err(_) => {
                // Something has killed the supervisor, so we have to do its work.
                os::kill_tree(self.id);
            }
        }
        self.status
    }
}

impl Drop for SupervisedProcess {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The connection to a supervisor. Dropping this makes the supervisor exit, and waits for that.
struct Supervisor {
    process: Child,
    socket: UnixStream,
}

impl Supervisor {
    fn spawn() -> io::Result<Self> {
        static SET_UP: Once = Once::new();
        SET_UP.call_once(|| {
            // If a supervisor is killed, we adopt its program. The program's id then stays valid
            // for `SupervisedProcess::kill`.
            os::adopt_orphans();
            os::at_exit(stop_idle_supervisors);
        });
        let (socket, child_socket) = UnixStream::pair()?;
        let executable = os::own_executable()?;
        let process = environment::command(&[executable.as_os_str(), FLAG.as_ref()])
            .stdin(OwnedFd::from(child_socket))
            .stdout(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self { process, socket })
    }

    fn reuse_or_spawn() -> io::Result<Self> {
        loop {
            let idle = lock_idle_supervisors().pop();
            let Some(supervisor) = idle else {
                return Self::spawn();
            };
            // With `--watch`, a supervisor may have been idle for days, and may have been killed.
            if !os::has_ended(supervisor.process.id()) {
                return Ok(supervisor);
            }
        }
    }

    /// Sends a request, and waits for its reply.
    fn request<T: DeserializeOwned>(
        &self,
        request: &SupervisorRequest,
        files: &[BorrowedFd],
    ) -> io::Result<T> {
        socket::send(&self.socket, request, files)?;
        let (reply, _files) = socket::receive(&self.socket)?;
        Ok(reply)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // These calls fail only if the supervisor has already gone.
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

/// Ends and reaps the idle supervisors when verdikt exits normally.
///
/// A supervisor that ended after verdikt would be adopted by process 1. In a container, process 1
/// may never reap its children, and the supervisor would remain as a zombie.
extern "C" fn stop_idle_supervisors() {
    lock_idle_supervisors().clear();
}
