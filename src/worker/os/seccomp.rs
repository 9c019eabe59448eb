//! Installs seccomp filters, and answers the system calls that they hold back. See `man 2 seccomp_unotify`.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::ptr;

use libc::{c_ulong, sock_filter, sock_fprog};
use rustix::event::{PollFd, PollFlags};

use super::checked;

/// Without this flag, kernels before 5.16 turn off a processor optimisation, which would slow the solution.
const KEEP_SPEED: c_ulong = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;

fn set_filter(flags: c_ulong, program: Option<&sock_fprog>) -> io::Result<RawFd> {
    let program = program.map_or(ptr::null(), ptr::from_ref);
    // SAFETY: the kernel only reads the program, and reports a null pointer as an error.
    checked(unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            flags,
            program,
        )
    } as RawFd)
}

/// A kernel that takes filters gets as far as noticing that there is no program.
pub fn is_available() -> bool {
    set_filter(KEEP_SPEED, None).is_err_and(|error| error.raw_os_error() == Some(libc::EFAULT))
}

fn install_with_flags(program: &[sock_filter], flags: c_ulong) -> io::Result<RawFd> {
    // Only root may install a filter without this promise.
    rustix::thread::set_no_new_privs(true)?;
    let program = sock_fprog {
        len: program.len() as u16,
        filter: program.as_ptr().cast_mut(),
    };
    set_filter(flags | KEEP_SPEED, Some(&program))
}

/// Filters the calls of this thread, and of the threads and processes that it starts later.
pub fn install(program: &[sock_filter]) -> io::Result<()> {
    install_with_flags(program, 0).map(drop)
}

/// As [`install`], for a filter that holds calls back. It fails if an earlier filter has a listener.
pub fn install_with_listener(program: &[sock_filter]) -> io::Result<OwnedFd> {
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // From Linux 5.19, a signal can be kept from interrupting a call that we are already looking at.
    let listener = install_with_flags(
        program,
        flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV,
    )
    .or_else(|_| install_with_flags(program, flags))?;
    // SAFETY: with that flag, the result is a new descriptor.
    Ok(unsafe { OwnedFd::from_raw_fd(listener) })
}

/// A system call that waits for its answer.
pub struct Call {
    id: u64,
    pub thread: u32,
    pub number: libc::c_long,
    pub arguments: [u64; 6],
}

/// Where the calls that a filter holds back arrive.
pub struct Listener(OwnedFd);

impl From<OwnedFd> for Listener {
    fn from(listener: OwnedFd) -> Self {
        Self(listener)
    }
}

impl Listener {
    /// Waits for a call. There is none once every process that has the filter has ended.
    pub fn next_call(&self) -> Option<Call> {
        loop {
            let mut events = [PollFd::new(&self.0, PollFlags::IN)];
            rustix::io::retry_on_intr(|| rustix::event::poll(&mut events, None)).ok()?;
            if !events[0].revents().contains(PollFlags::IN) {
                return None;
            }
            // SAFETY: the struct is plain data, which the kernel wants zeroed.
            let mut received: libc::seccomp_notif = unsafe { std::mem::zeroed() };
            // SAFETY: this request writes one such struct.
            match checked(unsafe {
                libc::ioctl(
                    self.0.as_raw_fd(),
                    libc::SECCOMP_IOCTL_NOTIF_RECV,
                    &mut received,
                )
            }) {
                Ok(_) => {
                    let libc::seccomp_notif { id, pid, data, .. } = received;
                    return Some(Call {
                        id,
                        thread: pid,
                        number: data.nr.into(),
                        arguments: data.args,
                    });
                }
                // The caller was interrupted or killed meanwhile, or we were interrupted.
                Err(error) if matches!(error.raw_os_error(), Some(libc::ENOENT | libc::EINTR)) => {}
                Err(_) => return None,
            }
        }
    }

    pub fn let_proceed(&self, call: &Call) {
        let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        self.respond(libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: 0,
            flags,
        });
    }

    pub fn fail(&self, call: &Call, error_number: libc::c_int) {
        self.respond(libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: -error_number,
            flags: 0,
        });
    }

    /// Gives the caller a descriptor of `file`, as the result of its call.
    pub fn return_file(&self, call: &Call, file: BorrowedFd) {
        let srcfd = file.as_raw_fd() as u32;
        let request = libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd,
            newfd: 0,
            newfd_flags: 0,
        };
        // SAFETY: this request reads one such struct.
        match checked(unsafe {
            libc::ioctl(
                self.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_ADDFD,
                &request,
            )
        }) {
            Ok(theirs) => {
                self.respond(libc::seccomp_notif_resp {
                    id: call.id,
                    val: theirs.into(),
                    error: 0,
                    flags: 0,
                });
            }
            Err(error) => self.fail(call, error.raw_os_error().unwrap_or(libc::EIO)),
        }
    }

    /// This fails only if the caller has stopped waiting, and then there is nothing to do.
    fn respond(&self, mut response: libc::seccomp_notif_resp) {
        // SAFETY: this request reads one such struct.
        unsafe {
            libc::ioctl(
                self.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &mut response,
            )
        };
    }
}
