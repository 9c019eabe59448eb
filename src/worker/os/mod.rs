//! The system calls that the standard library lacks. All of verdikt's `unsafe` code is here.
//!
//! This file measures processes and waits for pipes. [`spawn`] prepares a child before it starts,
//! and [`terminate`] kills and reaps children. The module `system` is `linux.rs` or `macos.rs`,
//! and has the same functions on both systems.
//!
//! A *process tree* is a process together with all its descendants.

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!("verdikt runs on Linux and macOS; on Windows, use WSL");

#[cfg(target_os = "linux")]
pub mod seccomp;
mod spawn;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;
mod terminate;

use std::collections::HashMap;
use std::io;
use std::os::fd::BorrowedFd;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Pid, Resource, getrlimit};

pub use self::spawn::{
    ResourceLimits, close_descriptors_on_exec, pass_descriptors, prepare_worker, take_inherited,
};
pub use self::system::{
    STACK_LINK_FLAG, SharedCore, adopt_orphans, anonymous_file, compiling_time, enlarge_pipe,
    own_cpu_time, own_executable, peak_resident_bytes, reset_peak_resident,
    use_all_cores_of_parent,
};
#[cfg(target_os = "linux")]
pub use self::system::{is_unrelated_process, restrict_child};
pub use self::terminate::{
    at_exit, has_ended, ignore_interrupts, kill_orphans, kill_tree, reap, reap_tree,
    survive_termination_signals,
};

/// One reading of the kernel's counts of memory and time for a process tree.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Usage {
    pub resident_bytes: u64,
    /// The CPU time of each process, by process id.
    pub cpu_times: HashMap<u32, Duration>,
    /// How long each thread has waited for a core, by thread id.
    pub wait_times: HashMap<u32, Duration>,
}

impl Usage {
    /// Merges a later reading into this one. A process or thread that has ended in between keeps
    /// the times of the last reading that saw it.
    pub fn update(&mut self, later: Self) {
        self.resident_bytes = later.resident_bytes;
        self.cpu_times.extend(later.cpu_times);
        self.wait_times.extend(later.wait_times);
    }

    pub fn total_cpu_time(&self) -> Duration {
        self.cpu_times.values().sum()
    }

    pub fn cpu_time_since(&self, earlier: &Self) -> Duration {
        total_increase(&earlier.cpu_times, &self.cpu_times)
    }

    pub fn wait_time_since(&self, earlier: &Self) -> Duration {
        total_increase(&earlier.wait_times, &self.wait_times)
    }
}

/// Adds up how much each time has grown. An id that is missing from `earlier` started at zero.
fn total_increase(earlier: &HashMap<u32, Duration>, later: &HashMap<u32, Duration>) -> Duration {
    let mut total = Duration::ZERO;
    for (id, later_time) in later {
        let earlier_time = earlier.get(id).copied().unwrap_or_default();
        total += later_time.saturating_sub(earlier_time);
    }
    total
}

/// Returns the ids of `root` and its descendants. Every parent comes before its children.
fn process_tree(root: u32) -> Vec<u32> {
    let mut tree = vec![root];
    let mut index = 0;
    while index < tree.len() {
        tree.extend(system::children(tree[index]));
        index += 1;
    }
    tree
}

/// Reads the kernel's counts for a process and its descendants.
pub fn usage(process_id: u32) -> Usage {
    let mut usage = Usage::default();
    for member in process_tree(process_id) {
        usage.resident_bytes += system::resident_bytes(member).unwrap_or(0);
        usage.wait_times.extend(system::wait_times(member));
        if let Some(time) = own_cpu_time(member) {
            usage.cpu_times.insert(member, time);
        }
    }
    usage
}

/// Returns the CPU time of a process and its descendants. On Linux, this includes the children
/// that have already ended.
pub fn cpu_time(process_id: u32) -> Duration {
    usage(process_id).total_cpu_time() + system::reaped_cpu_time(process_id).unwrap_or_default()
}

/// What a thread is doing. The variants are ordered from the least to the most active.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    /// The thread is waiting for something other than its input.
    Sleeping,
    /// The thread is blocked in a read of standard input.
    Reading,
    /// The thread is waiting, perhaps for its input and perhaps not, as an event loop does.
    Polling,
    /// The thread is running, or is waiting for a core.
    Running,
}

/// Returns what the most active thread is doing, among a launcher and the program that it runs. A
/// launcher is verdikt's small parent process for a stdin/stdout program.
pub fn activity(launcher_id: u32) -> Activity {
    process_tree(launcher_id)
        .into_iter()
        .flat_map(|member| system::thread_activities(member, launcher_id))
        .max()
        .unwrap_or(Activity::Polling)
}

/// What [`poll`] should wait for on one pipe.
#[derive(Clone, Copy)]
pub enum PollRequest<'a> {
    Read(BorrowedFd<'a>),
    Write(BorrowedFd<'a>),
    /// Nothing is waited for. This lets each pipe keep a fixed position in the array of requests.
    Skip,
}

/// Waits until a pipe is ready or `timeout` has passed. Returns, for each request, whether its
/// pipe is ready. A pipe whose other end has been closed counts as ready.
pub fn poll<const N: usize>(
    requests: [PollRequest; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut poll_fds = Vec::with_capacity(N);
    for request in requests {
        match request {
            PollRequest::Read(fd) => poll_fds.push(PollFd::from_borrowed_fd(fd, PollFlags::IN)),
            PollRequest::Write(fd) => poll_fds.push(PollFd::from_borrowed_fd(fd, PollFlags::OUT)),
            PollRequest::Skip => {}
        }
    }
    let timeout = Timespec::try_from(timeout).ok();
    rustix::io::retry_on_intr(|| rustix::event::poll(&mut poll_fds, timeout.as_ref()))?;

    // `poll_fds` has no items for the skipped requests, so its positions differ from theirs.
    let mut results = poll_fds.iter();
    let mut ready = [false; N];
    for (index, request) in requests.iter().enumerate() {
        if !matches!(request, PollRequest::Skip)
            && let Some(result) = results.next()
        {
            ready[index] = !result.revents().is_empty();
        }
    }
    Ok(ready)
}

pub fn set_nonblocking(pipe: BorrowedFd) -> io::Result<()> {
    rustix::io::ioctl_fionbio(pipe, true)?;
    Ok(())
}

/// Returns the system's hard limit on a main thread's stack, or `None` if there is no limit. The
/// limit does not apply to an executable that was linked with [`STACK_LINK_FLAG`]. For programs
/// that verdikt has linked, use [`max_main_stack_bytes`], which takes that into account.
pub fn hard_stack_limit() -> Option<u64> {
    getrlimit(Resource::Stack).maximum
}

/// Returns the system's limit on the main thread's stack in a native program that verdikt has
/// linked, or `None` if the system imposes no limit on such a program.
pub fn max_main_stack_bytes() -> Option<u64> {
    let is_stack_size_set_by_linker = STACK_LINK_FLAG.is_some();
    if is_stack_size_set_by_linker {
        None
    } else {
        hard_stack_limit()
    }
}

/// The number of processes that the kernel had killed for lack of memory when verdikt first started
/// a user's program.
static OOM_KILLS_AT_START: LazyLock<Option<u64>> = LazyLock::new(system::oom_kill_count);

/// Records the count that [`has_oom_killer_run`] compares with. Only the first call has an effect.
pub fn record_oom_kill_count() {
    LazyLock::force(&OOM_KILLS_AT_START);
}

/// Returns whether the kernel has killed any process for lack of memory since verdikt first started
/// a user's program. Returns `false` if the system does not tell.
pub fn has_oom_killer_run() -> bool {
    system::oom_kill_count() > *OOM_KILLS_AT_START
}

/// Turns the -1 with which a C function reports failure into the error in `errno`.
fn check_errno(result: libc::c_int) -> io::Result<libc::c_int> {
    if result == -1 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}

fn to_pid(id: u32) -> Pid {
    Pid::from_raw(id as i32).expect("no process has the id 0")
}

/// Unit tests start verdikt's helper processes too, as copies of the test executable. We do not
/// write that executable's `main`, so this asks the loader to check for the hidden flags of
/// [`entry`](super::entry) before `main` runs.
#[cfg(test)]
#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
static BEFORE_UNIT_TESTS: extern "C" fn() = {
    extern "C" fn before_main() {
        super::entry::run_internal_role_if_requested();
    }
    before_main
};
