//! Kills and reaps child processes, and controls how this process itself ends.
//!
//! To *reap* a child is to wait for it after it has ended, which frees its process id. So a child
//! must be killed before it is reaped, and never after: the id may belong to another process by
//! then.
//!
//! An *orphan* is a process whose parent has ended. This process *adopts* the orphans among its
//! descendants, which means that it becomes their parent. A *tree* is a process with all its
//! descendants.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;
use std::{io, mem};

use rustix::io::Errno;
use rustix::process::{self, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::{check_errno, process_tree, system, to_pid};

/// How a child ended, and what it used.
pub struct ReapedChild {
    pub status: ExitStatus,
    pub peak_resident_bytes: u64,
    pub cpu_time: Duration,
}

/// Returns whether our child has ended, without reaping it.
pub fn has_ended(child_id: u32) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let result = process::waitid(WaitId::Pid(to_pid(child_id)), options);
    // An error means that there is no such child, which also counts as ended.
    let is_running = matches!(result, Ok(None));
    !is_running
}

/// Waits until our child has ended, and reaps it.
pub fn reap(child_id: u32) -> io::Result<ReapedChild> {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, so all zeros is a valid value.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: `wait4` writes only to `status` and `usage`.
    check_errno(unsafe { libc::wait4(child_id as libc::pid_t, &mut status, 0, &mut usage) })?;
    Ok(ReapedChild {
        status: ExitStatus::from_raw(status),
        peak_resident_bytes: usage.ru_maxrss as u64 * system::RUSAGE_UNIT_BYTES,
        cpu_time: to_duration(usage.ru_utime) + to_duration(usage.ru_stime),
    })
}

fn to_duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

/// Kills the process group that our child leads, and also the child's descendants that have left
/// the group. The child must not have been reaped yet.
///
/// Returns the ids to pass to [`reap_tree`]. The list is empty if a descendant belongs to another
/// user. We cannot kill such a process, so waiting for it might never end.
pub fn kill_tree(leader_id: u32) -> Vec<u32> {
    // The tree is listed first, because killing a parent separates it from its children.
    let tree = process_tree(leader_id);
    let _ = process::kill_process_group(to_pid(leader_id), Signal::KILL);
    kill_all(&tree);
    if tree.iter().any(|&id| belongs_to_another_user(id)) {
        return Vec::new();
    }
    tree
}

fn belongs_to_another_user(process_id: u32) -> bool {
    process::test_kill_process(to_pid(process_id)) == Err(Errno::PERM)
}

/// Reaps the descendants in a list from [`kill_tree`]. The caller must have reaped the leader.
///
/// The list has parents before their children. That order matters, because we adopt a process,
/// and can wait for it, only once its parent has ended.
pub fn reap_tree(tree: &[u32]) {
    let Some((&leader_id, descendants)) = tree.split_first() else {
        return;
    };
    for &id in descendants {
        let _ = process::waitpid(Some(to_pid(id)), WaitOptions::empty());
    }
    // The group may have members that are not in the list, because their parents had ended before
    // the list was made. This loop reaps those members, and ends when none is left.
    while process::waitpgid(to_pid(leader_id), WaitOptions::empty()).is_ok() {}
}

/// Kills and reaps every descendant of this process, such as those that a program left behind.
pub fn kill_orphans() {
    // The first `wait` does not block, and fails once we have no children left. The second blocks
    // until a killed child has ended. The tree is listed again in each round, because an orphan may
    // have started more processes before it was killed.
    while process::wait(WaitOptions::NOHANG).is_ok() {
        let tree = process_tree(std::process::id());
        let descendants = &tree[1..];
        if descendants.is_empty() {
            return;
        }
        kill_all(descendants);
        let _ = process::wait(WaitOptions::empty());
    }
}

fn kill_all(process_ids: &[u32]) {
    for &id in process_ids {
        // This fails for a process that has ended already, which is fine.
        let _ = process::kill_process(to_pid(id), Signal::KILL);
    }
}

/// Registers a function to be called when `main` returns or `exit` is called.
pub fn at_exit(callback: extern "C" fn()) {
    // SAFETY: a function pointer stays valid for as long as the process runs.
    unsafe { libc::atexit(callback) };
}

/// Ignores Ctrl-C in this process, and in the children that it starts from now on.
pub fn ignore_interrupts() {
    // SAFETY: `SIG_IGN` installs no handler, so no code of ours runs on the signal.
    unsafe { libc::signal(libc::SIGINT, libc::SIG_IGN) };
}

/// Keeps this process running when it gets `SIGTERM`, `SIGINT` or `SIGHUP`.
///
/// This installs an empty handler instead of ignoring the signals. Children would inherit an
/// ignored signal, but they do not inherit a handler, so those signals still end them.
pub fn survive_termination_signals() {
    extern "C" fn do_nothing(_signal: libc::c_int) {}
    let handler: extern "C" fn(libc::c_int) = do_nothing;
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
        // SAFETY: a handler that does nothing is safe to run at any moment.
        unsafe { libc::signal(signal, handler as libc::sighandler_t) };
    }
}
