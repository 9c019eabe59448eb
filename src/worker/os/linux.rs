use std::fs::{self, File};
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::{Activity, Usage, pid};

pub const RUSAGE_UNIT_BYTES: u64 = 1024;
/// None is needed: the stack's size is set when the program starts.
pub const STACK_LINK_FLAG: Option<&str> = None;
const POLLS: &[libc::c_long] = &[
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

/// This path still works after `cargo` has replaced the file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn scratch_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create(c"verdikt", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

/// Makes large transfers cheaper, if the system allows.
pub fn widen_pipe(pipe: BorrowedFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// Keeps this process's descendants in its family when their parents end, so that they can be found and reaped.
pub fn adopt_orphans() {
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::Pid::INIT));
}

/// `bench` holds a thread of the harness to one core for a while, and a process that it starts inherits that.
pub fn use_all_cores_of_parent() {
    if let Ok(cores) = sched_getaffinity(rustix::process::getppid()) {
        let _ = sched_setaffinity(None, &cores);
    }
}

/// Has the child take on a Landlock ruleset before it runs its program.
pub fn restrict_child(command: &mut Command, ruleset: landlock::RulesetCreated) {
    let mut ruleset = Some(ruleset);
    let restrict = move || match ruleset.take().map(landlock::RulesetCreated::restrict_self) {
        Some(Ok(_)) => Ok(()),
        _ => Err(io::Error::last_os_error()),
    };
    // SAFETY: the closure allocates nothing, and makes only async-signal-safe calls.
    unsafe { command.pre_exec(restrict) };
}

/// Whether a process exists and is not among this process's descendants.
pub fn is_outside_family(process: u32) -> bool {
    let descendants = &super::family(std::process::id())[1..];
    !descendants.contains(&process) && Path::new(&format!("/proc/{process}")).exists()
}

fn threads(process: u32) -> impl Iterator<Item = u32> {
    let entries = fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten()
        .flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// Each of a process's threads, with the numbers in one of its files.
fn per_thread(process: u32, file: &str) -> impl Iterator<Item = (u32, Vec<u64>)> {
    threads(process).filter_map(move |thread| {
        let text = fs::read_to_string(format!("/proc/{process}/task/{thread}/{file}")).ok()?;
        Some((
            thread,
            text.split_whitespace()
                .filter_map(|word| word.parse().ok())
                .collect(),
        ))
    })
}

pub fn children(process: u32) -> Vec<u32> {
    per_thread(process, "children")
        .flat_map(|(_, children)| children)
        .map(|child| child as u32)
        .collect()
}

pub fn add_times(process: u32, usage: &mut Usage) {
    for (thread, times) in per_thread(process, "schedstat") {
        usage.queued.extend(
            times
                .get(1)
                .map(|&queued| (thread, Duration::from_nanos(queued))),
        );
    }
    usage
        .on_cpu
        .extend(own_cpu_time(process).map(|time| (process, time)));
}

/// Without its children's. It also has the time of threads that have ended.
pub fn own_cpu_time(process: u32) -> Option<Duration> {
    let (mut clock, mut time) = (
        0,
        libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        },
    );
    // SAFETY: each call only writes to the variable that it is given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(process as i32, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Of each of a process's threads. Its standard input is the launcher's, under whatever number.
pub fn activities(process: u32, launcher: u32) -> Vec<Activity> {
    let file = |process: u32, fd: u64| fs::read_link(format!("/proc/{process}/fd/{fd}")).ok();
    let of_thread = |thread| {
        let read = |name| fs::read_to_string(format!("/proc/{process}/task/{thread}/{name}")).ok();
        // A system may keep it from us, as it does from a debugger.
        let Some(call) = read("syscall") else {
            let is_running = read("stat")?.rsplit_once(") ")?.1.starts_with(['R', 'D']);
            return Some(if is_running {
                Activity::Running
            } else {
                Activity::Polling
            });
        };
        let mut words = call.split_whitespace();
        let number = words.next().and_then(|number| number.parse().ok());
        let first = words
            .next()
            .and_then(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok());
        Some(match number.zip(first) {
            // A page fault is work, and a full pipe is our doing.
            None | Some((-1, _) | (libc::SYS_write | libc::SYS_writev, 1 | 2)) => Activity::Running,
            Some((libc::SYS_read | libc::SYS_readv, fd))
                if file(process, fd) == file(launcher, 0) =>
            {
                Activity::Reading
            }
            // With nothing to watch, a poll is a sleep.
            Some((number, 1..)) if POLLS.contains(&number) => Activity::Polling,
            Some(_) => Activity::Sleeping,
        })
    };
    threads(process).filter_map(of_thread).collect()
}

/// Of its children that have ended, rounded down to the kernel's ticks of 10 ms.
pub fn reaped_cpu_time(process: u32) -> Option<Duration> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let user_and_system = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
    let ticks: Option<u64> = user_and_system.map(|ticks| ticks.parse::<u64>().ok()).sum();
    Some(Duration::from_millis(10 * ticks?))
}

/// A JVM's compilers go by names such as `C2 CompilerThread0`.
fn is_compiler(process: u32, thread: u32) -> bool {
    fs::read_to_string(format!("/proc/{process}/task/{thread}/comm"))
        .is_ok_and(|name| name.contains(" Compiler"))
}

/// The part of its CPU time that a runtime has spent on compiling in the background.
pub fn compiling_time(process: u32) -> Duration {
    let compilers =
        per_thread(process, "schedstat").filter(|&(thread, _)| is_compiler(process, thread));
    Duration::from_nanos(
        compilers
            .filter_map(|(_, times)| times.first().copied())
            .sum(),
    )
}

/// Holds this thread to one core, until it is dropped.
pub struct SharedCore {
    allowed: CpuSet,
}

impl SharedCore {
    /// Brings the processes, for good, to the core that the scheduler has found for this thread.
    /// Their compilers stay free, so that they interrupt no call.
    pub fn with(processes: &[u32]) -> Option<Self> {
        let (allowed, mut here) = (sched_getaffinity(None).ok()?, CpuSet::new());
        here.set(sched_getcpu());
        sched_setaffinity(None, &here).ok()?;
        for &process in processes {
            for thread in threads(process).filter(|&thread| !is_compiler(process, thread)) {
                // It may have ended meanwhile.
                let _ = sched_setaffinity(Some(pid(thread)), &here);
            }
        }
        Some(Self { allowed })
    }
}

impl Drop for SharedCore {
    fn drop(&mut self) {
        let _ = sched_setaffinity(None, &self.allowed);
    }
}

fn number_after(file: &str, key: &str) -> Option<u64> {
    fs::read_to_string(file)
        .ok()?
        .split_once(key)?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

pub fn resident_bytes(process: u32) -> Option<u64> {
    Some(number_after(&format!("/proc/{process}/status"), "VmRSS:")? << 10)
}

/// Since the process started, or since the last reset.
pub fn peak_resident_bytes(process: u32) -> Option<u64> {
    Some(number_after(&format!("/proc/{process}/status"), "VmHWM:")? << 10)
}

/// If this fails the peak stays high, and a call that it puts over the limit is made again alone.
pub fn reset_peak_resident(process: u32) {
    let _ = fs::write(format!("/proc/{process}/clear_refs"), "5");
}

/// How many processes the kernel has ended for lack of memory.
pub fn kills_for_memory() -> Option<u64> {
    number_after("/proc/vmstat", "oom_kill ")
}
