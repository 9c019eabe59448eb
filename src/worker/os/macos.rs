//! The macOS versions of the functions that differ between systems.
//!
//! `linux.rs` has the same functions, and says what each is for. Where macOS lacks a feature, the
//! function here does nothing or returns an empty result. This file is type-checked by
//! `.ci/check-macos`, but no test runs it.

use std::fs::File;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, io, mem};

use super::Activity;

/// The unit of `ru_maxrss` in the result of `wait4`.
pub const RUSAGE_UNIT_BYTES: u64 = 1;
/// The linker flag that gives a program a stack of 256 MB. Without it, macOS allows only 64 MB.
pub const STACK_LINK_FLAG: Option<&str> = Some("-Wl,-stack_size,0x10000000");

/// The number of children of one process that [`children`] can list.
const MAX_CHILDREN: usize = 256;

pub fn own_executable() -> io::Result<PathBuf> {
    env::current_exe()
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn enlarge_pipe(_pipe: BorrowedFd) {}

/// Does nothing, because macOS has no such setting. Orphans are found only by their process group.
pub fn adopt_orphans() {}

/// Does nothing, because no thread is ever pinned to a core on macOS.
pub fn use_all_cores_of_parent() {}

pub fn children(process_id: u32) -> Vec<u32> {
    let mut ids = [0_u32; MAX_CHILDREN];
    let size = size_of_val(&ids) as libc::c_int;
    // SAFETY: the pointer and the size describe `ids`.
    unsafe { libc::proc_listchildpids(process_id as libc::pid_t, ids.as_mut_ptr().cast(), size) };
    ids.into_iter().filter(|&id| id != 0).collect()
}

fn resource_usage(process_id: u32) -> Option<libc::rusage_info_v4> {
    // SAFETY: the struct holds only integers, so all zeros is a valid value.
    let mut usage: libc::rusage_info_v4 = unsafe { mem::zeroed() };
    let buffer = (&raw mut usage).cast();
    // SAFETY: `buffer` points to the type of struct that `RUSAGE_INFO_V4` fills.
    let result =
        unsafe { libc::proc_pid_rusage(process_id as libc::c_int, libc::RUSAGE_INFO_V4, buffer) };
    if result == 0 { Some(usage) } else { None }
}

/// Returns no times. The wait for a core is not measured on macOS, so it counts as a call's time.
pub fn wait_times(_process_id: u32) -> Vec<(u32, Duration)> {
    Vec::new()
}

/// The length of one of the kernel's ticks in nanoseconds, as a fraction.
#[repr(C)]
struct Timebase {
    numerator: u32,
    denominator: u32,
}

// The libc crate has deprecated its declaration of this function.
unsafe extern "C" {
    fn mach_timebase_info(timebase: *mut Timebase) -> libc::c_int;
}

/// Returns the CPU time of a process, without the time of its children.
pub fn own_cpu_time(process_id: u32) -> Option<Duration> {
    let usage = resource_usage(process_id)?;
    let mut timebase = Timebase {
        numerator: 1,
        denominator: 1,
    };
    // SAFETY: the call writes only to `timebase`.
    unsafe { mach_timebase_info(&mut timebase) };
    let ticks = usage.ri_user_time + usage.ri_system_time;
    let nanoseconds = ticks * u64::from(timebase.numerator) / u64::from(timebase.denominator);
    Some(Duration::from_nanos(nanoseconds))
}

pub fn reaped_cpu_time(_process_id: u32) -> Option<Duration> {
    None
}

/// Returns one activity for the whole process. macOS tells whether any thread is running, but not
/// what the other threads are waiting for.
pub fn thread_activities(process_id: u32, _launcher_id: u32) -> Vec<Activity> {
    // SAFETY: the struct holds only integers, so all zeros is a valid value.
    let mut task: libc::proc_taskinfo = unsafe { mem::zeroed() };
    let buffer = (&raw mut task).cast();
    let size = size_of::<libc::proc_taskinfo>() as libc::c_int;
    let id = process_id as libc::c_int;
    // SAFETY: `buffer` and `size` describe the type of struct that `PROC_PIDTASKINFO` fills.
    let filled_size = unsafe { libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, buffer, size) };
    if filled_size != size {
        Vec::new()
    } else if task.pti_numrunning > 0 {
        vec![Activity::Running]
    } else {
        vec![Activity::Polling]
    }
}

pub fn compiling_time(_process_id: u32) -> Duration {
    Duration::ZERO
}

/// This is never created, because macOS cannot pin a thread to a core.
pub struct SharedCore;

impl SharedCore {
    pub fn with(_process_ids: &[u32]) -> Option<Self> {
        None
    }
}

pub fn resident_bytes(process_id: u32) -> Option<u64> {
    resource_usage(process_id).map(|usage| usage.ri_phys_footprint)
}

pub fn peak_resident_bytes(process_id: u32) -> Option<u64> {
    resource_usage(process_id).map(|usage| usage.ri_lifetime_max_phys_footprint)
}

/// Does nothing, because macOS cannot reset the peak. If an earlier peak puts a call over the
/// memory limit, that call is retried in a fresh process.
pub fn reset_peak_resident(_process_id: u32) {}

pub fn oom_kill_count() -> Option<u64> {
    None
}
