use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd};
use std::path::PathBuf;
use std::time::Duration;

use super::{Usage, checked};

pub const RUSAGE_UNIT_BYTES: u64 = 1024;

/// This path still works after `cargo` has replaced the file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// None is needed: the stack's size is set when the program starts.
pub fn stack_link_flag() -> Option<&'static str> {
    None
}

pub fn scratch_file() -> io::Result<File> {
    // SAFETY: the name is a C string, and nothing else owns the new descriptor.
    unsafe {
        checked(libc::memfd_create(c"verdikt".as_ptr(), libc::MFD_CLOEXEC)).map(|fd| File::from_raw_fd(fd))
    }
}

/// Makes large transfers cheaper, if the system allows.
pub fn widen_pipe(pipe: BorrowedFd) {
    // SAFETY: the descriptor is open, and no memory is passed.
    unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20) };
}

/// Keeps a solution's grandchildren in the worker's family, where we can find them.
pub fn adopt_orphans() -> io::Result<()> {
    // SAFETY: no memory is passed.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong) };
    Ok(())
}

/// The numbers in one file of each of a process's threads.
fn per_thread(process: u32, file: &str) -> impl Iterator<Item = Vec<u64>> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let texts = threads.filter_map(move |thread| fs::read_to_string(thread.path().join(file)).ok());
    texts.map(|text| text.split_whitespace().filter_map(|word| word.parse().ok()).collect())
}

/// The process, then its descendants.
pub fn family(process: u32) -> Vec<u32> {
    let mut members = vec![process];
    let mut next = 0;
    while let Some(&member) = members.get(next) {
        members.extend(per_thread(member, "children").flatten().map(|child| child as u32));
        next += 1;
    }
    members
}

fn status_bytes(process: u32, key: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes: u64 = status.split_once(key)?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes << 10)
}

pub fn usage(process: u32) -> Usage {
    let mut usage = Usage::default();
    for member in family(process) {
        usage.resident_bytes += status_bytes(member, "VmRSS:").unwrap_or(0);
        for times in per_thread(member, "schedstat") {
            if let [on_cpu, queued, ..] = times[..] {
                usage.on_cpu += Duration::from_nanos(on_cpu);
                usage.queued = usage.queued.max(Duration::from_nanos(queued));
            }
        }
    }
    usage
}

/// Since the process started, or since the last reset.
pub fn peak_resident_bytes(process: u32) -> Option<u64> {
    status_bytes(process, "VmHWM:")
}

/// If this fails the peak stays high, and the worker is replaced sooner.
pub fn reset_peak_resident(process: u32) {
    let _ = fs::write(format!("/proc/{process}/clear_refs"), "5");
}
