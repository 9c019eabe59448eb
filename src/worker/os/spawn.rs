//! Sets up the file descriptors and the resource limits of a child process.
//!
//! Some of this work runs in the child, between `fork` and `exec`. Another thread may have held
//! the allocator's lock at the time of the `fork`. So a closure that is given to `pre_exec` must
//! not allocate, lock or print. All data that the closure needs must be prepared before the `fork`.

use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{fs, io};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::{adopt_orphans, check_errno};

/// The first descriptor after standard input, output and error.
const FIRST_EXTRA_FD: RawFd = 3;

/// The limits that the kernel enforces on a worker, which is the process that runs a user's code.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ResourceLimits {
    pub stack_bytes: u64,
    /// The largest file that the worker may write. `None` keeps the current limit.
    pub max_file_bytes: Option<u64>,
}

/// Takes ownership of a descriptor that this process inherited, and keeps our own children from
/// inheriting it. This must be called at most once for each descriptor.
pub fn take_inherited(fd: RawFd) -> io::Result<OwnedFd> {
    // SAFETY: the call takes no pointer, and fails if the descriptor is not open.
    check_errno(unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) })?;
    // SAFETY: the descriptor is open, and has no other owner because it is taken only once.
    Ok(unsafe { OwnedFd::from_raw_fd(fd) })
}

/// Keeps our children from inheriting any descriptor after standard error, such as one that the
/// user's shell left open.
pub fn close_descriptors_on_exec() -> io::Result<()> {
    for entry in fs::read_dir("/dev/fd")? {
        let name = entry?.file_name();
        if let Ok(fd) = name.to_string_lossy().parse::<RawFd>()
            && fd >= FIRST_EXTRA_FD
        {
            // SAFETY: the call takes no pointer, and does nothing if the descriptor is not open.
            unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
    Ok(())
}

/// Gives `fds` to the child as its descriptors 3, 4 and so on. They must stay open until the child
/// has been spawned.
pub fn pass_descriptors(command: &mut Command, fds: &[BorrowedFd]) {
    let mut fds: Vec<RawFd> = fds.iter().map(AsRawFd::as_raw_fd).collect();
    // SAFETY: `renumber_descriptors` does not allocate, and makes only async-signal-safe calls.
    unsafe { command.pre_exec(move || renumber_descriptors(&mut fds)) };
}

/// Copies `fds` to the numbers 3, 4 and so on. This runs between `fork` and `exec`.
fn renumber_descriptors(fds: &mut [RawFd]) -> io::Result<()> {
    // One descriptor might already have the number that another descriptor needs. So all are first
    // copied to numbers above that range.
    let first_spare = FIRST_EXTRA_FD + fds.len() as RawFd;
    for fd in fds.iter_mut() {
        // SAFETY: the call takes no pointer.
        *fd = check_errno(unsafe { libc::fcntl(*fd, libc::F_DUPFD_CLOEXEC, first_spare) })?;
    }
    for (target, &fd) in (FIRST_EXTRA_FD..).zip(fds.iter()) {
        // SAFETY: the call takes no pointer.
        check_errno(unsafe { libc::dup2(fd, target) })?;
    }
    Ok(())
}

/// Gives the child its resource limits, and turns off core dumps.
///
/// The child also becomes the parent of each descendant whose own parent ends. Those descendants
/// then stay in the child's process tree, so their time and memory are still counted.
pub fn prepare_worker(command: &mut Command, limits: ResourceLimits) {
    let core_limit = with_soft_limit(Resource::Core, 0);
    let stack_limit = with_soft_limit(Resource::Stack, limits.stack_bytes);
    let file_limit = match limits.max_file_bytes {
        Some(bytes) => with_soft_limit(Resource::Fsize, bytes),
        None => getrlimit(Resource::Fsize),
    };
    let in_child = move || {
        adopt_orphans();
        // If the system refuses a limit, the child runs with the limit that it inherited.
        let _ = setrlimit(Resource::Core, core_limit);
        let _ = setrlimit(Resource::Stack, stack_limit);
        let _ = setrlimit(Resource::Fsize, file_limit);
        Ok(())
    };
    // SAFETY: the closure does not allocate, and makes only async-signal-safe calls.
    unsafe { command.pre_exec(in_child) };
}

/// Returns our limits on `resource`, with the soft limit as close to `bytes` as the hard limit
/// allows.
fn with_soft_limit(resource: Resource, bytes: u64) -> Rlimit {
    let mut limit = getrlimit(resource);
    limit.current = match limit.maximum {
        Some(hard_limit) => Some(bytes.min(hard_limit)),
        None => Some(bytes),
    };
    limit
}
