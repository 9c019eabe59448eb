use std::fs::File;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::time::Duration;

use super::{Activity, Usage};

pub const RUSAGE_UNIT_BYTES: u64 = 1;
/// The stack limit stops at 64 MB here, but an executable may ask for its own 256 MB.
pub const STACK_LINK_FLAG: Option<&str> = Some("-Wl,-stack_size,0x10000000");

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn scratch_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn widen_pipe(_pipe: BorrowedFd) {}

/// There is no such setting: orphans are found by their process group alone.
pub fn adopt_orphans() {}

/// No thread is ever held to a core here.
pub fn use_all_cores_of_parent() {}

pub fn children(process: u32) -> Vec<u32> {
    let mut children = [0_u32; 256];
    let bytes = size_of_val(&children) as libc::c_int;
    // SAFETY: the pointer and the size describe `children`.
    unsafe {
        libc::proc_listchildpids(process as libc::pid_t, children.as_mut_ptr().cast(), bytes)
    };
    children.into_iter().filter(|&child| child != 0).collect()
}

fn resources(process: u32) -> Option<libc::rusage_info_v4> {
    // SAFETY: the struct is plain data, and it is the one that this flavour fills.
    unsafe {
        let mut info: libc::rusage_info_v4 = std::mem::zeroed();
        (libc::proc_pid_rusage(
            process as libc::c_int,
            libc::RUSAGE_INFO_V4,
            (&raw mut info).cast(),
        ) == 0)
            .then_some(info)
    }
}

/// Time spent waiting for a core is not measured here, so none is excused.
pub fn add_times(process: u32, usage: &mut Usage) {
    if let Some(time) = own_cpu_time(process) {
        usage.on_cpu.insert(process, time);
    }
}

/// How many nanoseconds one of the kernel's ticks lasts, as a fraction.
#[repr(C)]
struct Timebase {
    numerator: u32,
    denominator: u32,
}

// The libc crate has deprecated its declaration of this function.
unsafe extern "C" {
    fn mach_timebase_info(timebase: *mut Timebase) -> libc::c_int;
}

/// The time of the process itself, without its children's.
pub fn own_cpu_time(process: u32) -> Option<Duration> {
    let info = resources(process)?;
    let mut timebase = Timebase {
        numerator: 1,
        denominator: 1,
    };
    // SAFETY: it only writes to `timebase`.
    unsafe { mach_timebase_info(&mut timebase) };
    let ticks = info.ri_user_time + info.ri_system_time;
    Some(Duration::from_nanos(
        ticks * u64::from(timebase.numerator) / u64::from(timebase.denominator),
    ))
}

/// The system tells whether any thread of a process is running, but not what the others wait for.
pub fn activities(process: u32, _launcher: u32) -> Vec<Activity> {
    let bytes = size_of::<libc::proc_taskinfo>() as libc::c_int;
    // SAFETY: the struct is plain data, and it is the one that this flavour fills.
    let (filled_bytes, task) = unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let buffer = (&raw mut task).cast();
        (
            libc::proc_pidinfo(
                process as libc::c_int,
                libc::PROC_PIDTASKINFO,
                0,
                buffer,
                bytes,
            ),
            task,
        )
    };
    if filled_bytes != bytes {
        Vec::new()
    } else if task.pti_numrunning > 0 {
        vec![Activity::Running]
    } else {
        vec![Activity::Polling]
    }
}

pub fn reaped_cpu_time(_process: u32) -> Option<Duration> {
    None
}

pub fn compiling_time(_process: u32) -> Duration {
    Duration::ZERO
}

/// A thread cannot be held to a core here.
pub struct SharedCore;

impl SharedCore {
    pub fn with(_processes: &[u32]) -> Option<Self> {
        None
    }
}

pub fn resident_bytes(process: u32) -> Option<u64> {
    resources(process).map(|info| info.ri_phys_footprint)
}

pub fn peak_resident_bytes(process: u32) -> Option<u64> {
    resources(process).map(|info| info.ri_lifetime_max_phys_footprint)
}

/// The peak cannot be reset, so a call that an earlier peak puts over the limit is made again alone.
pub fn reset_peak_resident(_process: u32) {}

pub fn kills_for_memory() -> Option<u64> {
    None
}
