//! Every system call that the standard library lacks. What differs by system is in `system`.

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("verdikt runs on Linux and macOS; on Windows, use WSL");

#[cfg(target_os = "linux")]
pub mod seccomp;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;

use std::collections::HashMap;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{self, Pid, Resource, Signal, WaitId, WaitIdOptions, WaitOptions};
use serde::{Deserialize, Serialize};
pub use system::{
    STACK_LINK_FLAG, SharedCore, adopt_orphans, compiling_time, own_cpu_time, own_executable,
    peak_resident_bytes, reset_peak_resident, scratch_file, use_all_cores_of_parent, widen_pipe,
};
#[cfg(target_os = "linux")]
pub use system::{is_outside_family, restrict_child};

/// The kernel's counts for a process and its descendants.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Usage {
    pub resident_bytes: u64,
    /// By process.
    pub on_cpu: HashMap<u32, Duration>,
    /// By thread: how long it has stood in line for a core.
    pub queued: HashMap<u32, Duration>,
}

impl Usage {
    /// What has ended since keeps the counts that it was last seen with.
    pub fn update(&mut self, later: Self) {
        self.resident_bytes = later.resident_bytes;
        self.on_cpu.extend(later.on_cpu);
        self.queued.extend(later.queued);
    }

    pub fn on_cpu_since(&self, earlier: &Self) -> Duration {
        growth(&earlier.on_cpu, &self.on_cpu)
    }

    pub fn queued_since(&self, earlier: &Self) -> Duration {
        growth(&earlier.queued, &self.queued)
    }
}

fn growth(earlier: &HashMap<u32, Duration>, later: &HashMap<u32, Duration>) -> Duration {
    later
        .iter()
        .map(|(id, time)| time.saturating_sub(earlier.get(id).copied().unwrap_or_default()))
        .sum()
}

/// The process, then its descendants.
fn family(process: u32) -> Vec<u32> {
    let (mut members, mut next) = (vec![process], 0);
    while let Some(&member) = members.get(next) {
        members.extend(system::children(member));
        next += 1;
    }
    members
}

pub fn usage(process: u32) -> Usage {
    let mut usage = Usage::default();
    for member in family(process) {
        usage.resident_bytes += system::resident_bytes(member).unwrap_or(0);
        system::add_times(member, &mut usage);
    }
    usage
}

/// All that a process and its descendants have had of any core, or zero where that is not counted.
pub fn cpu_time(process: u32) -> Duration {
    usage(process).on_cpu_since(&Usage::default())
        + system::reaped_cpu_time(process).unwrap_or_default()
}

/// What a thread or a program is doing. A program's is the greatest of its threads'.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    /// It waits for something that is not its input.
    Sleeping,
    /// It waits for its standard input.
    Reading,
    /// It may be waiting for its input or for something else, as an event loop does.
    Polling,
    /// It has a core, or stands in line for one.
    Running,
}

/// What a launcher and the program under it are doing.
pub fn activity(launcher: u32) -> Activity {
    let threads = family(launcher)
        .into_iter()
        .flat_map(|member| system::activities(member, launcher));
    threads.max().unwrap_or(Activity::Polling)
}

fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result == -1 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}

/// Which of the pipes are ready or closed; none if the time runs out.
pub fn wait_for<const N: usize>(
    waits: [Option<(BorrowedFd, PollFlags)>; N],
    patience: Duration,
) -> io::Result<[bool; N]> {
    let mut fds: Vec<_> = waits
        .iter()
        .flatten()
        .map(|&(fd, flags)| PollFd::from_borrowed_fd(fd, flags))
        .collect();
    rustix::io::retry_on_intr(|| {
        rustix::event::poll(&mut fds, Timespec::try_from(patience).ok().as_ref())
    })?;
    let mut are_ready = fds.iter().map(|fd| !fd.revents().is_empty());
    Ok(waits.map(|wait| wait.and_then(|_| are_ready.next()) == Some(true)))
}

/// Has `last_act` called when `main` returns or `exit` is called.
pub fn at_exit(last_act: extern "C" fn()) {
    // SAFETY: a function lives as long as the process.
    unsafe { libc::atexit(last_act) };
}

/// Takes over a descriptor that the parent left us, and keeps it from our own children.
pub fn inherit(fd: RawFd) -> io::Result<OwnedFd> {
    // SAFETY: `fcntl` fails if it is not open, and each caller asks for a number once.
    unsafe {
        checked(libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC)).map(|_| OwnedFd::from_raw_fd(fd))
    }
}

/// Keeps every descriptor after standard error from our children, such as one that the user's shell left open.
pub fn keep_descriptors_from_children() -> io::Result<()> {
    for entry in std::fs::read_dir("/dev/fd")? {
        if let Ok(fd @ 3..) = entry?.file_name().to_string_lossy().parse::<RawFd>() {
            // SAFETY: no memory is passed, and the call does nothing to a descriptor that has been closed.
            unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
    Ok(())
}

/// Gives the child these descriptors as 3, 4 and so on. They must stay open until it is spawned.
pub fn pass_descriptors(command: &mut Command, fds: &[BorrowedFd]) {
    let mut fds: Vec<RawFd> = fds.iter().map(AsRawFd::as_raw_fd).collect();
    let first_unused = 3 + fds.len() as RawFd;
    let pass = move || {
        // They are moved out of the way first, because one of them may already be another's target.
        for fd in &mut fds {
            // SAFETY: no memory is passed.
            *fd = checked(unsafe { libc::fcntl(*fd, libc::F_DUPFD_CLOEXEC, first_unused) })?;
        }
        for (target, &fd) in (3..).zip(&fds) {
            // SAFETY: no memory is passed.
            checked(unsafe { libc::dup2(fd, target) })?;
        }
        Ok(())
    };
    // SAFETY: the closure allocates nothing, and makes only async-signal-safe calls.
    unsafe { command.pre_exec(pass) };
}

/// For this process, and those that it starts from now on.
pub fn ignore_interrupts() {
    // SAFETY: no handler of ours is installed.
    unsafe { libc::signal(libc::SIGINT, libc::SIG_IGN) };
}

/// Keeps this process alive through the signals that ask it to end. Its children still get them as usual,
/// because a handler is not inherited where an ignored signal would be.
pub fn survive_requests_to_end() {
    extern "C" fn do_nothing(_signal: libc::c_int) {}
    let handler: extern "C" fn(libc::c_int) = do_nothing;
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
        // SAFETY: a handler that does nothing is safe at any moment.
        unsafe { libc::signal(signal, handler as libc::sighandler_t) };
    }
}

/// The most stack that a main thread can have, unless its executable was linked with [`STACK_LINK_FLAG`].
pub fn hard_stack_limit() -> Option<u64> {
    process::getrlimit(Resource::Stack).maximum
}

/// The most stack that a native program's main thread can have, if it is the system that decides.
pub fn most_main_stack() -> Option<u64> {
    if STACK_LINK_FLAG.is_some() {
        None
    } else {
        hard_stack_limit()
    }
}

static KILLS_AT_START: LazyLock<Option<u64>> = LazyLock::new(system::kills_for_memory);

/// Whether the kernel has ended any process for lack of memory since our first worker started.
pub fn has_killed_for_memory() -> bool {
    system::kills_for_memory() > *KILLS_AT_START
}

/// Fixes the moment from which [`has_killed_for_memory`] counts.
pub fn note_kills_for_memory() {
    LazyLock::force(&KILLS_AT_START);
}

/// What the kernel holds a worker to.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ResourceLimits {
    pub stack_bytes: u64,
    pub max_file_bytes: Option<u64>,
}

/// Gives the child its limits, and keeps its orphans in its family, whose time and memory are counted.
pub fn prepare_worker(
    command: &mut Command,
    ResourceLimits {
        stack_bytes,
        max_file_bytes,
    }: ResourceLimits,
) {
    let wanted = [
        (Resource::Core, Some(0)),
        (Resource::Stack, Some(stack_bytes)),
        (Resource::Fsize, max_file_bytes),
    ];
    let limits = wanted.map(|(resource, bytes)| {
        let mut limit = process::getrlimit(resource);
        limit.current = bytes
            .map(|bytes| bytes.min(limit.maximum.unwrap_or(bytes)))
            .or(limit.current);
        (resource, limit)
    });
    let prepare = move || {
        adopt_orphans();
        // Where the system refuses a limit, its own holds.
        limits
            .iter()
            .for_each(|&(resource, limit)| _ = process::setrlimit(resource, limit));
        Ok(())
    };
    // SAFETY: the closure allocates nothing, and makes only async-signal-safe calls.
    unsafe { command.pre_exec(prepare) };
}

fn pid(id: u32) -> Pid {
    Pid::from_raw(id as i32).expect("no process has the id 0")
}

/// Whether our child has ended. It is not reaped.
pub fn has_ended(child: u32) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(process::waitid(WaitId::Pid(pid(child)), options), Ok(None))
}

/// Waits for our child, and returns its wait status, its peak resident size and its CPU time.
pub fn reap(child: u32) -> io::Result<(i32, u64, Duration)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain data, and `wait4` only writes to it and to `status`.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        checked(libc::wait4(
            child as libc::pid_t,
            &mut status,
            0,
            &mut usage,
        ))?;
        usage
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let on_cpu = duration(usage.ru_utime) + duration(usage.ru_stime);
    Ok((
        status,
        usage.ru_maxrss as u64 * system::RUSAGE_UNIT_BYTES,
        on_cpu,
    ))
}

/// Those that have gone already need no killing.
fn kill(processes: &[u32]) {
    processes
        .iter()
        .for_each(|&id| _ = process::kill_process(pid(id), Signal::KILL));
}

/// Kills the group of our unreaped child, and its descendants that have left the group.
/// Returns the family for [`reap_family`], or nobody if one of them is another user's, and so may never end.
pub fn kill_family(leader: u32) -> Vec<u32> {
    let family = family(leader);
    let _ = process::kill_process_group(pid(leader), Signal::KILL);
    kill(&family);
    let is_foreign =
        |&id: &u32| process::test_kill_process(pid(id)) == Err(rustix::io::Errno::PERM);
    if family.iter().any(is_foreign) {
        Vec::new()
    } else {
        family
    }
}

/// Waits for what we have adopted of a killed family, whose leader has been reaped. Parents must come first.
pub fn reap_family(family: &[u32]) {
    let Some((&leader, descendants)) = family.split_first() else {
        return;
    };
    descendants
        .iter()
        .for_each(|&id| _ = process::waitpid(Some(pid(id)), WaitOptions::empty()));
    // Those whose parents had gone before the family was listed.
    while process::waitpgid(pid(leader), WaitOptions::empty()).is_ok() {}
}

/// Kills and reaps whatever a program that we ran has left behind.
pub fn kill_orphans() {
    while process::wait(WaitOptions::NOHANG).is_ok() {
        let orphans = &family(std::process::id())[1..];
        if orphans.is_empty() {
            return;
        }
        kill(orphans);
        let _ = process::wait(WaitOptions::empty());
    }
}

/// Unit tests start supervisors too, as copies of their own executable. Its `main` is not ours, so the loader
/// is asked to call the entry point first.
#[cfg(test)]
#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
static TAKE_OVER_UNIT_TESTS: extern "C" fn() = {
    extern "C" fn take_over() {
        super::entry::take_over_if_asked();
    }
    take_over
};
