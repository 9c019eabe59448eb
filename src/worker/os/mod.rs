//! Every system call that the standard library lacks. What differs by system is in `system`.

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("verdikt runs on Linux and macOS; on Windows, use WSL");

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;

use std::fs::Permissions;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

pub use system::{
    own_executable, peak_resident_bytes, reset_peak_resident, scratch_file, stack_link_flag, usage,
    widen_pipe,
};

/// Of a process and its descendants, so far.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    pub resident_bytes: u64,
    pub on_cpu: Duration,
    /// The longest that one thread has stood in line for a core.
    pub queued: Duration,
}

impl Usage {
    /// How much of the `elapsed` since `earlier` went on waiting behind other processes. Threads
    /// that queue behind each other still keep a core busy, so that does not count.
    pub fn held_up_since(self, earlier: Self, elapsed: Duration) -> Duration {
        let off_cpu = elapsed.saturating_sub(self.on_cpu.saturating_sub(earlier.on_cpu));
        self.queued.saturating_sub(earlier.queued).min(off_cpu)
    }
}

#[derive(Clone, Copy)]
pub enum Wait<'a> {
    Read(BorrowedFd<'a>),
    Write(BorrowedFd<'a>),
}

fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Which of the pipes are ready or closed; none if the time runs out.
pub fn wait_for<const N: usize>(waits: [Option<Wait>; N], patience: Duration) -> io::Result<[bool; N]> {
    let mut fds = waits.map(|wait| {
        let (fd, events) = match wait {
            Some(Wait::Read(fd)) => (fd.as_raw_fd(), libc::POLLIN),
            Some(Wait::Write(fd)) => (fd.as_raw_fd(), libc::POLLOUT),
            None => (-1, 0),
        };
        libc::pollfd { fd, events, revents: 0 }
    });
    // SAFETY: the pointer and the count describe `fds`.
    match checked(unsafe {
        libc::poll(fds.as_mut_ptr(), N as libc::nfds_t, patience.as_millis() as libc::c_int)
    }) {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(fds.map(|fd| fd.revents != 0)),
    }
}

pub fn set_nonblocking(fd: BorrowedFd) -> io::Result<()> {
    // SAFETY: the descriptor is open, and no memory is passed.
    checked(unsafe { libc::fcntl(fd.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) }).map(drop)
}

/// Takes over a descriptor that the parent left us, and keeps it from our own children.
pub fn inherit(fd: RawFd) -> io::Result<OwnedFd> {
    // SAFETY: `fcntl` fails if it is not open, and each caller asks for a number once.
    unsafe { checked(libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC)).map(|_| OwnedFd::from_raw_fd(fd)) }
}

/// Gives the child these descriptors as 3, 4 and so on. They must stay open until it is spawned.
pub fn pass_descriptors<const N: usize>(command: &mut Command, fds: [BorrowedFd; N]) {
    let fds = fds.map(|fd| fd.as_raw_fd());
    let pass = move || {
        // Moved out of the way first: one of them may already be another's target.
        let mut moved = fds;
        for fd in &mut moved {
            // SAFETY: no memory is passed.
            *fd = checked(unsafe { libc::fcntl(*fd, libc::F_DUPFD_CLOEXEC, 3 + N as RawFd) })?;
        }
        // SAFETY: as above.
        (3..).zip(moved).try_for_each(|(target, fd)| checked(unsafe { libc::dup2(fd, target) }).map(drop))
    };
    // SAFETY: the closure allocates nothing, and makes only async-signal-safe calls.
    unsafe { command.pre_exec(pass) };
}

#[derive(Clone, Copy)]
enum Resource {
    Stack,
    CoreDump,
    FileSize,
}

/// The most stack that a native program's main thread can have, if it is the system that decides.
pub fn most_main_stack() -> Option<u64> {
    let mut bounds = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: it gets a valid `rlimit`.
    let asked = checked(unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut bounds) });
    (asked.is_ok() && stack_link_flag().is_none()).then_some(bounds.rlim_max)
}

/// Sets a child's soft limit, as far as the hard one allows, and returns what it will be.
fn limit(command: &mut Command, resource: Resource, bytes: u64) -> u64 {
    let resource = match resource {
        Resource::Stack => libc::RLIMIT_STACK,
        Resource::CoreDump => libc::RLIMIT_CORE,
        Resource::FileSize => libc::RLIMIT_FSIZE,
    };
    let mut bounds = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls get a valid `rlimit`, and the closure makes one async-signal-safe call.
    unsafe {
        libc::getrlimit(resource, &mut bounds);
        bounds.rlim_cur = bytes.min(bounds.rlim_max);
        command.pre_exec(move || {
            libc::setrlimit(resource, &bounds);
            Ok(())
        });
    }
    bounds.rlim_cur
}

/// Readies a child for running solutions. Says whether its main thread gets the whole stack.
pub fn prepare_worker(command: &mut Command, stack_bytes: u64) -> bool {
    limit(command, Resource::CoreDump, 0);
    // SAFETY: `adopt_orphans` makes at most one async-signal-safe call.
    unsafe { command.pre_exec(system::adopt_orphans) };
    limit(command, Resource::Stack, stack_bytes) == stack_bytes
}

pub fn limit_file_size(command: &mut Command, bytes: u64) {
    limit(command, Resource::FileSize, bytes);
}

/// Whether our child has ended. It is not reaped.
pub fn has_ended(child: u32) -> bool {
    // SAFETY: `siginfo_t` is plain data, and `waitid` only writes to it.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        libc::waitid(libc::P_PID, child, &mut info, libc::WEXITED | libc::WNOHANG | libc::WNOWAIT) != 0
            || info.si_pid() != 0
    }
}

/// Waits for our child, and returns its wait status and its peak resident size.
pub fn reap(child: u32) -> io::Result<(i32, u64)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain data, and `wait4` only writes to it and to `status`.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        checked(libc::wait4(child as libc::pid_t, &mut status, 0, &mut usage))?;
        usage
    };
    Ok((status, usage.ru_maxrss as u64 * system::RUSAGE_UNIT_BYTES))
}

fn kill(target: libc::pid_t) {
    // SAFETY: no memory is passed.
    unsafe { libc::kill(target, libc::SIGKILL) };
}

/// Kills the group of our unreaped child, and its descendants that have left the group.
pub fn kill_family(leader: u32) {
    let family = system::family(leader);
    kill(-(leader as libc::pid_t));
    family.into_iter().for_each(|member| kill(member as libc::pid_t));
}

/// Kills and reaps whatever a program that we ran has left behind.
pub fn kill_orphans() {
    // SAFETY: a null status is allowed.
    let reap_any = |flags| unsafe { libc::waitpid(-1, std::ptr::null_mut(), flags) };
    while reap_any(libc::WNOHANG) != -1 {
        let orphans = &system::family(std::process::id())[1..];
        if orphans.is_empty() {
            return;
        }
        orphans.iter().for_each(|&orphan| kill(orphan as libc::pid_t));
        reap_any(0);
    }
}

/// What a crash by this signal usually means.
pub fn describe_signal(signal: i32) -> String {
    match signal {
        libc::SIGSEGV | libc::SIGBUS => "a segmentation fault (a bad memory access)".to_owned(),
        libc::SIGABRT => "an abort".to_owned(),
        libc::SIGFPE => "an arithmetic fault, such as a division by zero".to_owned(),
        libc::SIGILL | libc::SIGTRAP => "an illegal instruction, often a missing `return`".to_owned(),
        _ => format!("signal {signal}"),
    }
}

/// What a new file gets before the umask; temporary files are private by default.
pub fn ordinary_permissions() -> Permissions {
    Permissions::from_mode(0o666)
}
