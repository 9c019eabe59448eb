//! A safe wrapper around seccomp, with which Linux filters the system calls of a process.
//!
//! A *filter* is a small program that the kernel runs for each system call. The filter can allow
//! the call, make it fail, or *intercept* it. An intercepted call is paused, and is sent to a
//! [`Listener`] outside the filter, which then decides. See `man 2 seccomp_unotify`.

use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::{io, mem, ptr};

use libc::{c_ulong, sock_filter, sock_fprog};
use rustix::event::{PollFd, PollFlags};

use super::check_errno;

/// Without this flag, kernels before 5.16 turn off a CPU optimisation, and the solution runs more
/// slowly.
const ALLOW_SPECULATION: c_ulong = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;

/// Returns whether this kernel lets us install filters.
pub fn is_available() -> bool {
    // This installs nothing. A kernel with seccomp rejects the null pointer with `EFAULT`, and any
    // other kernel fails with a different error.
    set_filter(None, ALLOW_SPECULATION)
        .is_err_and(|error| error.raw_os_error() == Some(libc::EFAULT))
}

/// Installs a filter on this thread. Threads and processes that it starts later inherit the filter.
pub fn install(program: &[sock_filter]) -> io::Result<()> {
    install_with_flags(program, 0)?;
    Ok(())
}

/// Installs a filter that intercepts calls, and returns the descriptor for its [`Listener`]. Fails
/// if this thread already has a filter with a listener.
pub fn install_with_listener(program: &[sock_filter]) -> io::Result<OwnedFd> {
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // This flag keeps a signal from interrupting a call that the listener is already handling.
    // Kernels before 5.19 reject the flag.
    let preferred_flags = flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
    let listener = match install_with_flags(program, preferred_flags) {
        Ok(listener) => listener,
        Err(_) => install_with_flags(program, flags)?,
    };
    // SAFETY: with `NEW_LISTENER`, the kernel returns a new descriptor that nothing else owns.
    Ok(unsafe { OwnedFd::from_raw_fd(listener) })
}

fn install_with_flags(program: &[sock_filter], flags: c_ulong) -> io::Result<RawFd> {
    // Only root may install a filter without first giving up the ability to gain privileges.
    rustix::thread::set_no_new_privs(true)?;
    let program = sock_fprog {
        len: program.len() as u16,
        filter: program.as_ptr().cast_mut(),
    };
    set_filter(Some(&program), flags | ALLOW_SPECULATION)
}

fn set_filter(program: Option<&sock_fprog>, flags: c_ulong) -> io::Result<RawFd> {
    let program = match program {
        Some(program) => ptr::from_ref(program),
        None => ptr::null(),
    };
    let operation = libc::SECCOMP_SET_MODE_FILTER;
    // SAFETY: the kernel only reads the program, and reports a null pointer as an error.
    let result = unsafe { libc::syscall(libc::SYS_seccomp, operation, flags, program) };
    check_errno(result as RawFd)
}

/// A system call that is paused until the listener responds.
pub struct InterceptedCall {
    /// The kernel's id for this call, which the response must repeat.
    id: u64,
    pub thread_id: u32,
    /// Which system call this is, such as `SYS_openat`.
    pub number: libc::c_long,
    pub arguments: [u64; 6],
}

/// Receives the calls that a filter intercepts, and responds to them.
pub struct Listener(OwnedFd);

impl From<OwnedFd> for Listener {
    fn from(listener: OwnedFd) -> Self {
        Self(listener)
    }
}

impl Listener {
    /// Waits for the next call. Returns `None` once every process with the filter has ended.
    pub fn next_call(&self) -> Option<InterceptedCall> {
        loop {
            let mut poll_fds = [PollFd::new(&self.0, PollFlags::IN)];
            rustix::io::retry_on_intr(|| rustix::event::poll(&mut poll_fds, None)).ok()?;
            if !poll_fds[0].revents().contains(PollFlags::IN) {
                return None;
            }
            match self.receive() {
                Ok(call) => return Some(call),
                // The caller has been interrupted or killed meanwhile, or we were interrupted.
                Err(error) if matches!(error.raw_os_error(), Some(libc::ENOENT | libc::EINTR)) => {}
                Err(_) => return None,
            }
        }
    }

    fn receive(&self) -> io::Result<InterceptedCall> {
        // SAFETY: the struct holds only integers. The kernel requires it to be all zeros.
        let mut notification: libc::seccomp_notif = unsafe { mem::zeroed() };
        let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
        // SAFETY: this request writes one `seccomp_notif`.
        check_errno(unsafe { libc::ioctl(self.0.as_raw_fd(), request, &mut notification) })?;
        Ok(InterceptedCall {
            id: notification.id,
            thread_id: notification.pid,
            number: notification.data.nr.into(),
            arguments: notification.data.args,
        })
    }

    /// Lets the kernel carry out the call as usual.
    pub fn continue_call(&self, call: &InterceptedCall) {
        self.respond(libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: 0,
            flags: libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
        });
    }

    /// Makes the call fail with this `errno`.
    pub fn fail_call(&self, call: &InterceptedCall, errno: libc::c_int) {
        self.respond(libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: -errno,
            flags: 0,
        });
    }

    /// Copies `file` into the calling process, and makes the call return the new descriptor.
    pub fn return_file(&self, call: &InterceptedCall, file: BorrowedFd) {
        let new_file = libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: 0,
        };
        let request = libc::SECCOMP_IOCTL_NOTIF_ADDFD;
        // SAFETY: this request reads one `seccomp_notif_addfd`.
        let result = unsafe { libc::ioctl(self.0.as_raw_fd(), request, &new_file) };
        match check_errno(result) {
            Ok(new_fd) => self.respond(libc::seccomp_notif_resp {
                id: call.id,
                val: new_fd.into(),
                error: 0,
                flags: 0,
            }),
            Err(error) => self.fail_call(call, error.raw_os_error().unwrap_or(libc::EIO)),
        }
    }

    /// Sends a response. This fails only if the caller has stopped waiting, so errors are ignored.
    fn respond(&self, mut response: libc::seccomp_notif_resp) {
        let request = libc::SECCOMP_IOCTL_NOTIF_SEND;
        // SAFETY: this request reads one `seccomp_notif_resp`.
        unsafe { libc::ioctl(self.0.as_raw_fd(), request, &mut response) };
    }
}
