//! The monitor: a thread that answers the system calls which the seccomp filter intercepts.
//!
//! The sandbox has two other parts, which the kernel enforces: the filter, and Landlock's rules
//! about files, connections and signals. The monitor runs outside the sandbox, and has two jobs:
//!
//! - It decides on the calls that Landlock does not cover: sockets, and changes to the attributes
//!   of a file. For the other calls, it lets the kernel continue, and Landlock decides.
//! - It explains every denial. A C++ stream that cannot open its file says nothing, so without an
//!   explanation the user could not tell what went wrong. The monitor writes to the program's
//!   own standard error, so the explanation appears in the output of the right case.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::paths::{self, file_path, resolve_links, resolve_parent_links};
use super::ruleset::HARMLESS_DEVICES;
use super::system_calls::{self, FileArguments, Operation, Symlinks};
use crate::worker::os;
use crate::worker::os::seccomp::{InterceptedCall, Listener};
use crate::worker::sandbox::SandboxPolicy;

/// The C library tries sockets in these folders to look up the names of users and hosts, and also
/// works without those sockets. So such a connection is denied without an explanation.
const NAME_SERVICE_FOLDERS: [&str; 3] = ["/run", "/var/run", "/var/lib/sss"];
/// The advice for an action that only turning the sandbox off can allow.
const DISABLE_SANDBOX: &str = "set `enabled = false`";

/// The monitor's response to one system call.
enum Response {
    /// The kernel carries out the call, unless Landlock denies it.
    Continue,
    Deny,
    /// The call is not carried out, and returns a descriptor of this file instead.
    ReturnFile(OwnedFd),
}

/// A handle to a monitor. Clones of the handle share the same current program.
#[derive(Clone, Default)]
pub struct Monitor {
    program: Arc<Mutex<Option<Arc<MonitoredProgram>>>>,
}

impl Monitor {
    /// Sets the policy and the standard error of the program that makes all calls from now on.
    pub fn set_program(&self, policy: SandboxPolicy, stderr: File) {
        *self.lock_program() = Some(Arc::new(MonitoredProgram { policy, stderr }));
    }

    /// Drops the current program. All intercepted calls are denied until the next program is set.
    pub fn forget_program(&self) {
        *self.lock_program() = None;
    }

    /// Starts a thread that answers calls until no process has the filter any more. `listener` is
    /// the descriptor on which the kernel delivers the intercepted calls.
    ///
    /// The calling thread must not have the filter, because the new thread would inherit it.
    pub fn serve_in_background(&self, listener: OwnedFd) -> io::Result<()> {
        let monitor = self.clone();
        thread::Builder::new().spawn(move || monitor.serve(&Listener::from(listener)))?;
        Ok(())
    }

    fn serve(&self, listener: &Listener) {
        while let Some(call) = listener.next_call() {
            match self.respond_to(&call) {
                Response::Continue => listener.continue_call(&call),
                Response::Deny => listener.fail_call(&call, libc::EACCES),
                Response::ReturnFile(file) => listener.return_file(&call, file.as_fd()),
            }
        }
    }

    fn respond_to(&self, call: &InterceptedCall) -> Response {
        // The lock must be released at once, because writing an explanation can block on a full
        // pipe.
        let program = self.lock_program().clone();
        match program {
            Some(program) => program.respond_to(call),
            None => Response::Deny,
        }
    }

    fn lock_program(&self) -> MutexGuard<'_, Option<Arc<MonitoredProgram>>> {
        self.program.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The program whose calls the monitor is answering.
struct MonitoredProgram {
    policy: SandboxPolicy,
    stderr: File,
}

impl MonitoredProgram {
    fn respond_to(&self, call: &InterceptedCall) -> Response {
        let Some(entry) = system_calls::all().find(|entry| entry.number == call.number) else {
            return Response::Deny;
        };
        match entry.operation {
            Operation::Open { file, flags } => {
                self.respond_to_open(call, file, call.arguments[flags] as libc::c_int)
            }
            Operation::Create(file) => {
                // `mkdir -p` also tries to create the folders that exist. That needs no message.
                if let Some(path) = file_path(call, file)
                    && !path.exists()
                {
                    self.explain_if_not_writable(&path);
                }
                Response::Continue
            }
            Operation::Change(files) => {
                for &file in files {
                    if let Some(path) = file_path(call, file) {
                        self.explain_if_not_writable(&path);
                    }
                }
                Response::Continue
            }
            Operation::SetAttribute(file, symlinks) => {
                self.respond_to_set_attribute(call, file, symlinks)
            }
            Operation::Signal => {
                self.explain_if_signal_is_denied(call);
                Response::Continue
            }
            Operation::CreateSocket if creates_stream_socket(call) => Response::Continue,
            Operation::Connect if connects_to_name_service(call) => Response::Deny,
            Operation::CreateSocket
            | Operation::Connect
            | Operation::Listen
            | Operation::SendToAddress => {
                self.explain("use the network or a socket", DISABLE_SANDBOX);
                Response::Deny
            }
            Operation::SetUpIoUring => Response::Deny,
        }
    }

    fn respond_to_open(
        &self,
        call: &InterceptedCall,
        file: FileArguments,
        flags: libc::c_int,
    ) -> Response {
        let path = file_path(call, file).and_then(|path| resolve_links(&path));
        let is_writable = path.as_deref().is_some_and(|path| self.is_writable(path));
        if is_writable {
            return Response::Continue;
        }

        // C's `tmpfile` asks for an unnamed file in /tmp, and ignores TMPDIR. We give it an
        // unnamed file in the program's own temporary folder instead.
        let wants_unnamed_file = flags & libc::O_TMPFILE == libc::O_TMPFILE;
        let temporary_folder = &self.policy.writable[0];
        if wants_unnamed_file && let Ok(file) = tempfile::tempfile_in(temporary_folder) {
            return Response::ReturnFile(file.into());
        }

        let Some(path) = path else {
            return Response::Continue;
        };
        if needs_no_explanation(&path) {
            return Response::Continue;
        }
        self.explain_denied_write(&path);
        // Before Linux 6.2, Landlock lets a program empty a file by opening it read-only with
        // `O_TRUNC`. So we deny that ourselves.
        let is_read_only = flags & libc::O_ACCMODE == libc::O_RDONLY;
        let truncates = flags & libc::O_TRUNC != 0;
        if is_read_only && truncates {
            Response::Deny
        } else {
            // Landlock denies the call.
            Response::Continue
        }
    }

    /// Decides on a call such as `chmod`. Landlock does not cover these calls, so the call is
    /// denied unless we can show that the file is writable.
    fn respond_to_set_attribute(
        &self,
        call: &InterceptedCall,
        file: FileArguments,
        symlinks: Symlinks,
    ) -> Response {
        let Some(path) = file_path(call, file) else {
            return Response::Deny;
        };
        let follows_link = match symlinks {
            Symlinks::Followed => true,
            Symlinks::NotFollowed => false,
            Symlinks::ByFlags(index) => {
                let flags = call.arguments[index] as libc::c_int;
                flags & libc::AT_SYMLINK_NOFOLLOW == 0
            }
        };
        // Under /proc, a descriptor looks like a link, but the call changes the file behind it.
        let changes_link_itself =
            !follows_link && path.is_symlink() && !paths::is_descriptor(&path);
        let resolved = if changes_link_itself {
            resolve_parent_links(&path)
        } else if path.metadata().is_ok_and(|file| file.nlink() == 0) {
            // A file without a name is one of the program's temporary files.
            return Response::Continue;
        } else {
            resolve_links(&path)
        };

        let Some(resolved) = resolved else {
            return Response::Deny;
        };
        if self.is_writable(&resolved) {
            return Response::Continue;
        }
        self.explain_denied_write(&resolved);
        Response::Deny
    }

    /// Returns whether the policy allows writing to `path`, whose links must already be resolved.
    fn is_writable(&self, path: &Path) -> bool {
        self.policy
            .writable
            .iter()
            .filter_map(|folder| fs::canonicalize(folder).ok())
            .any(|folder| path.starts_with(folder))
    }

    /// Writes an explanation if Landlock is going to deny creating or removing `path`.
    fn explain_if_not_writable(&self, path: &Path) {
        if let Some(resolved) = resolve_parent_links(path)
            && !self.is_writable(&resolved)
        {
            self.explain_denied_write(&resolved);
        }
    }

    /// Writes an explanation if Landlock is going to deny this call of `kill`.
    fn explain_if_signal_is_denied(&self, call: &InterceptedCall) {
        const EVERY_PROCESS: libc::pid_t = -1;
        let receiver = call.arguments[0] as libc::pid_t;
        let is_unrelated = receiver > 0 && os::is_unrelated_process(receiver as u32);
        if is_unrelated || receiver == EVERY_PROCESS {
            self.explain(
                "send a signal to a process that it did not start",
                DISABLE_SANDBOX,
            );
        }
    }

    fn explain_denied_write(&self, path: &Path) {
        // `{:?}` adds quotes, and escapes control characters that would affect the terminal.
        self.explain(&format!("change {path:?}"), "add the folder to `write`");
    }

    /// Tells the user what was denied, and which setting would allow it.
    fn explain(&self, action: &str, advice: &str) {
        let message = format!(
            "verdikt: the sandbox does not let this program {action}\n\
             verdikt: to allow that, {advice} under [sandbox] in verdikt.toml\n"
        );
        // If this fails, verdikt has ended, and nobody is left to read the message.
        let _ = (&self.stderr).write_all(message.as_bytes());
    }
}

fn needs_no_explanation(path: &Path) -> bool {
    let is_allowed_device = HARMLESS_DEVICES
        .iter()
        .any(|device| path == Path::new(device));
    // Every JVM tries to write to this file as it starts, and carries on if that is denied.
    let is_coredump_filter = path.starts_with("/proc") && path.ends_with("coredump_filter");
    is_allowed_device || is_coredump_filter
}

/// Returns whether a call of `socket` creates a TCP socket or a Unix stream socket.
///
/// That is harmless, because such a socket reaches nothing until it connects or listens. Some
/// runtimes create one only to find out whether the machine has IPv6.
fn creates_stream_socket(call: &InterceptedCall) -> bool {
    let [family, type_and_flags, protocol, ..] = call.arguments.map(|value| value as libc::c_int);
    let socket_type = type_and_flags & !(libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC);
    matches!(family, libc::AF_UNIX | libc::AF_INET | libc::AF_INET6)
        && socket_type == libc::SOCK_STREAM
        && matches!(protocol, 0 | libc::IPPROTO_TCP)
}

/// Returns whether a call of `connect` is for a Unix socket in one of [`NAME_SERVICE_FOLDERS`].
fn connects_to_name_service(call: &InterceptedCall) -> bool {
    // The second argument points to a socket address. That starts with the address family, and
    // for a Unix socket the path follows.
    let address = call.arguments[1];
    let mut family = [0; size_of::<libc::sa_family_t>()];
    // If the read fails, `family` stays 0, which is not `AF_UNIX`.
    paths::read_memory(call, address, &mut family);
    if libc::sa_family_t::from_ne_bytes(family) != libc::AF_UNIX as libc::sa_family_t {
        return false;
    }
    let Some(path) = paths::read_path(call, address + family.len() as u64) else {
        return false;
    };
    NAME_SERVICE_FOLDERS
        .iter()
        .any(|folder| path.starts_with(folder))
}
