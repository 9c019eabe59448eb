//! The Linux versions of the functions that differ between systems. `macos.rs` has the macOS
//! versions.
//!
//! Most of these functions read files under `/proc`, which `man 5 proc` describes. A process can
//! end at any moment, so a file that cannot be read gives an empty result and not an error.

use std::fs::{self, File};
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::{Activity, process_tree, to_pid};

/// The unit of `ru_maxrss` in the result of `wait4`.
pub const RUSAGE_UNIT_BYTES: u64 = 1024;
/// The linker flag that gives a program a large stack. Linux needs none, because the stack size is
/// set when the program starts.
pub const STACK_LINK_FLAG: Option<&str> = None;

const LARGE_PIPE_BYTES: usize = 1 << 20;
/// The unit of the times in `/proc/<id>/stat`.
const MILLISECONDS_PER_TICK: u64 = 10;
/// The system calls with which an event loop waits.
const POLLING_CALLS: &[libc::c_long] = &[
    libc::SYS_ppoll,
    libc::SYS_pselect6,
    libc::SYS_epoll_pwait,
    libc::SYS_io_uring_enter,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_poll,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_select,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_epoll_wait,
];

/// Returns a path that starts this executable, even after `cargo` has replaced the file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Creates an empty file that has no name and lives in memory.
pub fn anonymous_file() -> io::Result<File> {
    let fd = memfd_create(c"verdikt", MemfdFlags::CLOEXEC)?;
    Ok(File::from(fd))
}

/// Gives a pipe a larger buffer, if the system allows. That makes large transfers cheaper.
pub fn enlarge_pipe(pipe: BorrowedFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, LARGE_PIPE_BYTES);
}

/// Makes this process the new parent of any descendant whose parent ends, so that this process can
/// still find and reap it.
///
/// This is also called between `fork` and `exec`, so it must not allocate.
pub fn adopt_orphans() {
    // rustix takes an optional id in place of a flag. `Some` turns the setting on, whatever the id
    // is.
    let _ = rustix::process::set_child_subreaper(Some(Pid::INIT));
}

/// Lets this process use every core that its parent's main thread may use.
///
/// The command `bench` pins one of verdikt's threads to a single core for a while. A process that
/// is started by that thread would otherwise stay pinned.
pub fn use_all_cores_of_parent() {
    if let Ok(cores) = sched_getaffinity(rustix::process::getppid()) {
        let _ = sched_setaffinity(None, &cores);
    }
}

/// Makes the child enforce a Landlock ruleset on itself before it runs its program.
pub fn restrict_child(command: &mut Command, ruleset: landlock::RulesetCreated) {
    // `restrict_self` consumes the ruleset, but `pre_exec` needs a closure that it can call again.
    let mut ruleset = Some(ruleset);
    let in_child = move || {
        if let Some(ruleset) = ruleset.take()
            && ruleset.restrict_self().is_ok()
        {
            return Ok(());
        }
        // Converting Landlock's own error would allocate.
        Err(io::Error::last_os_error())
    };
    // SAFETY: the closure does not allocate, and makes only async-signal-safe calls.
    unsafe { command.pre_exec(in_child) };
}

/// Returns whether a process exists and is not a descendant of this process.
pub fn is_unrelated_process(process_id: u32) -> bool {
    let tree = process_tree(std::process::id());
    let is_descendant = tree[1..].contains(&process_id);
    !is_descendant && Path::new(&format!("/proc/{process_id}")).exists()
}

fn thread_ids(process_id: u32) -> Vec<u32> {
    let Ok(entries) = fs::read_dir(format!("/proc/{process_id}/task")) else {
        return Vec::new();
    };
    entries
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

fn read_thread_file(process_id: u32, thread_id: u32, name: &str) -> Option<String> {
    fs::read_to_string(format!("/proc/{process_id}/task/{thread_id}/{name}")).ok()
}

pub fn children(process_id: u32) -> Vec<u32> {
    let mut children = Vec::new();
    for thread_id in thread_ids(process_id) {
        let text = read_thread_file(process_id, thread_id, "children").unwrap_or_default();
        children.extend(
            text.split_whitespace()
                .filter_map(|id| id.parse::<u32>().ok()),
        );
    }
    children
}

/// The first two numbers in a thread's `schedstat` file.
struct SchedulerTimes {
    on_core: Duration,
    waiting_for_core: Duration,
}

fn scheduler_times(process_id: u32, thread_id: u32) -> Option<SchedulerTimes> {
    let text = read_thread_file(process_id, thread_id, "schedstat")?;
    let mut fields = text.split_whitespace();
    Some(SchedulerTimes {
        on_core: Duration::from_nanos(fields.next()?.parse().ok()?),
        waiting_for_core: Duration::from_nanos(fields.next()?.parse().ok()?),
    })
}

/// Returns the id of each thread of a process, with how long the thread has waited for a core.
pub fn wait_times(process_id: u32) -> Vec<(u32, Duration)> {
    let mut wait_times = Vec::new();
    for thread_id in thread_ids(process_id) {
        if let Some(times) = scheduler_times(process_id, thread_id) {
            wait_times.push((thread_id, times.waiting_for_core));
        }
    }
    wait_times
}

/// Returns the CPU time of a process. This includes threads that have ended, but not children.
pub fn own_cpu_time(process_id: u32) -> Option<Duration> {
    let mut clock = 0;
    // SAFETY: the call writes only to `clock`.
    if unsafe { libc::clock_getcpuclockid(process_id as i32, &mut clock) } != 0 {
        return None;
    }
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the call writes only to `time`.
    if unsafe { libc::clock_gettime(clock, &mut time) } != 0 {
        return None;
    }
    Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Returns the CPU time of the children that a process has reaped, rounded down to 10 ms.
pub fn reaped_cpu_time(process_id: u32) -> Option<Duration> {
    /// The position of `cutime` among the fields after the name. `cstime` is the next field.
    const CHILD_USER_TIME_FIELD: usize = 13;
    let stat = fs::read_to_string(format!("/proc/{process_id}/stat")).ok()?;
    let mut fields = fields_after_name(&stat)?.split_whitespace();
    let user_ticks: u64 = fields.nth(CHILD_USER_TIME_FIELD)?.parse().ok()?;
    let system_ticks: u64 = fields.next()?.parse().ok()?;
    let milliseconds = (user_ticks + system_ticks) * MILLISECONDS_PER_TICK;
    Some(Duration::from_millis(milliseconds))
}

/// Returns the part of a `stat` file after the name of the process. The name is in parentheses,
/// and may itself contain spaces and parentheses.
fn fields_after_name(stat: &str) -> Option<&str> {
    let (_, fields) = stat.rsplit_once(") ")?;
    Some(fields)
}

/// Returns what each thread of a process is doing. `launcher_id` is verdikt's process that started
/// the program, and that has the same standard input.
pub fn thread_activities(process_id: u32, launcher_id: u32) -> Vec<Activity> {
    thread_ids(process_id)
        .into_iter()
        .filter_map(|thread_id| thread_activity(process_id, thread_id, launcher_id))
        .collect()
}

fn thread_activity(process_id: u32, thread_id: u32, launcher_id: u32) -> Option<Activity> {
    // Systems that forbid debuggers also hide this file.
    let Some(text) = read_thread_file(process_id, thread_id, "syscall") else {
        return activity_from_state(process_id, thread_id);
    };
    let Some((number, first_argument)) = parse_blocked_call(&text) else {
        return Some(Activity::Running);
    };
    let activity = match number {
        // The thread is blocked outside any system call, as in a page fault. That counts as work.
        -1 => Activity::Running,
        // A write to stdout or stderr blocks only until verdikt reads the pipe. That delay is not
        // caused by the program, so it must not count as sleep.
        libc::SYS_write | libc::SYS_writev if matches!(first_argument, 1 | 2) => Activity::Running,
        // The program may read its input through any descriptor. So the file behind that
        // descriptor is compared with the launcher's standard input.
        libc::SYS_read | libc::SYS_readv
            if open_file(process_id, first_argument) == open_file(launcher_id, 0) =>
        {
            Activity::Reading
        }
        // If the first argument is 0, the call has nothing to watch, and is only a sleep.
        _ if POLLING_CALLS.contains(&number) && first_argument != 0 => Activity::Polling,
        _ => Activity::Sleeping,
    };
    Some(activity)
}

/// Parses a thread's `syscall` file, such as `0 0x3 0x7ffc ...`, into the number of the system
/// call and its first argument. Returns `None` for the text `running`.
fn parse_blocked_call(text: &str) -> Option<(libc::c_long, u64)> {
    let mut fields = text.split_whitespace();
    let number = fields.next()?.parse().ok()?;
    let digits = fields.next()?.strip_prefix("0x")?;
    let first_argument = u64::from_str_radix(digits, 16).ok()?;
    Some((number, first_argument))
}

/// Returns a thread's activity from its state alone, which does not show what it is waiting for.
fn activity_from_state(process_id: u32, thread_id: u32) -> Option<Activity> {
    let stat = read_thread_file(process_id, thread_id, "stat")?;
    // `R` means running, and `D` means waiting for the disk. In any other state, the thread may or
    // may not be waiting for its input, which is what `Polling` stands for.
    if fields_after_name(&stat)?.starts_with(['R', 'D']) {
        Some(Activity::Running)
    } else {
        Some(Activity::Polling)
    }
}

/// Returns the name of the file or pipe that a process has open as `fd`.
fn open_file(process_id: u32, fd: u64) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{process_id}/fd/{fd}")).ok()
}

/// Returns whether a thread is one of the JVM's JIT compilers, which have names such as
/// `C2 CompilerThread0`.
fn is_jit_thread(process_id: u32, thread_id: u32) -> bool {
    read_thread_file(process_id, thread_id, "comm").is_some_and(|name| name.contains(" Compiler"))
}

/// Returns how much CPU time a JVM has spent on compiling in the background.
pub fn compiling_time(process_id: u32) -> Duration {
    let mut total = Duration::ZERO;
    for thread_id in thread_ids(process_id) {
        if is_jit_thread(process_id, thread_id)
            && let Some(times) = scheduler_times(process_id, thread_id)
        {
            total += times.on_core;
        }
    }
    total
}

/// Pins the current thread and some processes to one core. Dropping this unpins the thread, but
/// the processes stay pinned.
pub struct SharedCore {
    /// The cores that the thread could use before.
    previous_cores: CpuSet,
}

impl SharedCore {
    /// Pins this thread and the processes to the core on which this thread is running now. Returns
    /// `None` if the system refuses.
    ///
    /// JIT compiler threads are not pinned, so that they do not interrupt a call that is timed.
    pub fn with(process_ids: &[u32]) -> Option<Self> {
        let previous_cores = sched_getaffinity(None).ok()?;
        let mut this_core = CpuSet::new();
        this_core.set(sched_getcpu());
        sched_setaffinity(None, &this_core).ok()?;
        for &process_id in process_ids {
            for thread_id in thread_ids(process_id) {
                if !is_jit_thread(process_id, thread_id) {
                    // This fails if the thread has ended meanwhile.
                    let _ = sched_setaffinity(Some(to_pid(thread_id)), &this_core);
                }
            }
        }
        Some(Self { previous_cores })
    }
}

impl Drop for SharedCore {
    fn drop(&mut self) {
        let _ = sched_setaffinity(None, &self.previous_cores);
    }
}

pub fn resident_bytes(process_id: u32) -> Option<u64> {
    let kilobytes = read_number(&format!("/proc/{process_id}/status"), "VmRSS:")?;
    Some(kilobytes * 1024)
}

/// Returns the largest resident size since the process started, or since the last reset.
pub fn peak_resident_bytes(process_id: u32) -> Option<u64> {
    let kilobytes = read_number(&format!("/proc/{process_id}/status"), "VmHWM:")?;
    Some(kilobytes * 1024)
}

/// Resets the peak resident size of a process to its current size.
///
/// If this fails, the old peak may put a later call of the solution over the memory limit. That
/// call is then retried in a fresh process, so its verdict is still right.
pub fn reset_peak_resident(process_id: u32) {
    const RESET_PEAK_COMMAND: &str = "5";
    let _ = fs::write(format!("/proc/{process_id}/clear_refs"), RESET_PEAK_COMMAND);
}

/// Returns how many processes the kernel has killed for lack of memory since it booted.
pub fn oom_kill_count() -> Option<u64> {
    read_number("/proc/vmstat", "oom_kill ")
}

/// Returns the number that follows `label` in a file.
fn read_number(path: &str, label: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    let (_, after_label) = text.split_once(label)?;
    after_label.split_whitespace().next()?.parse().ok()
}
