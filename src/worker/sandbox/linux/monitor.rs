//! Answers the system calls that the filter holds back, and explains each refusal on standard error.
//!
//! A C++ stream that cannot open its file says nothing, so the program alone could not tell its author what
//! went wrong. The monitor writes to the program's own standard error, so the explanation appears among the
//! prints of the very case that was refused.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use super::ruleset::HARMLESS_DEVICES;
use super::system_calls::{self, Intent, Links, Target};
use super::target::{is_descriptor, path_of, read_memory, read_path, resolve_file, resolve_name};
use crate::worker::os;
use crate::worker::os::seccomp::{Call, Listener};
use crate::worker::sandbox::Policy;

/// The C library looks for name services behind sockets in these folders, and manages without them.
const SERVICE_FOLDERS: [&str; 3] = ["/run", "/var/run", "/var/lib/sss"];

enum Answer {
    /// The kernel makes the call, unless Landlock refuses it.
    Proceed,
    Refuse,
    /// The call returns a descriptor of this file.
    Give(OwnedFd),
}

/// A copy watches the same program.
#[derive(Clone, Default)]
pub struct Monitor {
    program: Arc<Mutex<Option<Arc<Program>>>>,
}

impl Monitor {
    /// From now on, every call comes from a program with this policy and this standard error.
    pub fn watch(&self, policy: Policy, stderr: File) {
        *self.program.lock().unwrap_or_else(PoisonError::into_inner) =
            Some(Arc::new(Program { policy, stderr }));
    }

    pub fn forget_program(&self) {
        *self.program.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    /// Starts a thread that serves until nothing has the filter. The calling thread must not have the filter.
    pub fn serve_in_background(&self, listener: OwnedFd) -> io::Result<()> {
        let monitor = self.clone();
        thread::Builder::new().spawn(move || monitor.serve(&Listener::from(listener)))?;
        Ok(())
    }

    fn serve(&self, listener: &Listener) {
        while let Some(call) = listener.next_call() {
            // The lock is let go at once, because writing an explanation can wait for a full pipe.
            let program = self
                .program
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .clone();
            match program.map_or(Answer::Refuse, |program| program.answer(&call)) {
                Answer::Proceed => listener.let_proceed(&call),
                Answer::Refuse => listener.fail(&call, libc::EACCES),
                Answer::Give(file) => listener.return_file(&call, file.as_fd()),
            }
        }
    }
}

/// The program whose calls are being answered.
struct Program {
    policy: Policy,
    stderr: File,
}

impl Program {
    fn answer(&self, call: &Call) -> Answer {
        let Some(known) = system_calls::all().find(|known| known.number == call.number) else {
            return Answer::Refuse;
        };
        match known.intent {
            Intent::Open(target, flags) => {
                self.open(call, target, call.arguments[flags] as libc::c_int)
            }
            Intent::Create(target) => {
                // `mkdir -p` tries every folder of its path, and that is not worth a word.
                if let Some(path) = path_of(call, target)
                    && !path.exists()
                {
                    self.explain_if_outside(resolve_name(&path));
                }
                Answer::Proceed
            }
            Intent::Change(targets) => {
                for &target in targets {
                    self.explain_if_outside(
                        path_of(call, target).and_then(|path| resolve_name(&path)),
                    );
                }
                Answer::Proceed
            }
            Intent::SetAttribute(target, links) => self.set_attribute(call, target, links),
            Intent::Signal => self.signal(call),
            Intent::MakeSocket if is_stream_socket(call) => Answer::Proceed,
            Intent::Connect if is_for_name_service(call) => Answer::Refuse,
            Intent::MakeSocket | Intent::Connect | Intent::Listen | Intent::SendToAddress => {
                self.explain("use the network or a socket", "set `enabled = false`");
                Answer::Refuse
            }
            Intent::SetUpRing => Answer::Refuse,
        }
    }

    fn open(&self, call: &Call, target: Target, flags: libc::c_int) -> Answer {
        let path = path_of(call, target).and_then(|path| resolve_file(&path));
        // C's `tmpfile` asks for a file without a name in /tmp, whatever TMPDIR says. It gets one of its own.
        let wants_unnamed_file = flags & libc::O_TMPFILE == libc::O_TMPFILE;
        if wants_unnamed_file
            && !path.as_deref().is_some_and(|path| self.is_writable(path))
            && let Ok(file) = tempfile::tempfile_in(&self.policy.writable[0])
        {
            return Answer::Give(file.into());
        }
        let Some(path) = path else {
            return Answer::Proceed;
        };
        if self.is_writable(&path) || needs_no_explanation(&path) {
            return Answer::Proceed;
        }
        self.explain_write(&path);
        // Before Linux 6.2, Landlock lets a file be emptied by opening it for reading.
        let only_truncates =
            flags & libc::O_ACCMODE == libc::O_RDONLY && flags & libc::O_TRUNC != 0;
        if only_truncates {
            Answer::Refuse
        } else {
            Answer::Proceed
        }
    }

    /// Landlock does not look at these calls, so what cannot be shown to be allowed is refused here.
    fn set_attribute(&self, call: &Call, target: Target, links: Links) -> Answer {
        let Some(path) = path_of(call, target) else {
            return Answer::Refuse;
        };
        let follows_link = match links {
            Links::Followed => true,
            Links::NotFollowed => false,
            Links::ByFlags(flags) => {
                call.arguments[flags] as libc::c_int & libc::AT_SYMLINK_NOFOLLOW == 0
            }
        };
        // A descriptor looks like a link under /proc, but it stands for its file.
        let is_of_link = !follows_link && path.is_symlink() && !is_descriptor(&path);
        // A file without a name is one of the program's temporary files.
        if !is_of_link && path.metadata().is_ok_and(|file| file.nlink() == 0) {
            return Answer::Proceed;
        }
        let resolved = if is_of_link {
            resolve_name(&path)
        } else {
            resolve_file(&path)
        };
        match resolved {
            Some(path) if self.is_writable(&path) => Answer::Proceed,
            Some(path) => {
                self.explain_write(&path);
                Answer::Refuse
            }
            None => Answer::Refuse,
        }
    }

    /// `path` has no symbolic link in it.
    fn is_writable(&self, path: &Path) -> bool {
        self.policy
            .writable
            .iter()
            .any(|folder| fs::canonicalize(folder).is_ok_and(|folder| path.starts_with(folder)))
    }

    fn explain_if_outside(&self, path: Option<PathBuf>) {
        if let Some(path) = path
            && !self.is_writable(&path)
        {
            self.explain_write(&path);
        }
    }

    /// Landlock refuses the signal. This only says so.
    fn signal(&self, call: &Call) -> Answer {
        const EVERY_PROCESS: libc::pid_t = -1;
        let receiver = call.arguments[0] as libc::pid_t;
        let is_outsider = receiver > 0 && os::is_outside_family(receiver as u32);
        if is_outsider || receiver == EVERY_PROCESS {
            self.explain(
                "send a signal to a process that it did not start",
                "set `enabled = false`",
            );
        }
        Answer::Proceed
    }

    fn explain_write(&self, path: &Path) {
        // The debug form has quotes, and escapes whatever could steer a terminal.
        self.explain(&format!("change {path:?}"), "add the folder to `write`");
    }

    /// `action` completes "does not let this program ...".
    fn explain(&self, action: &str, remedy: &str) {
        let lines = format!(
            "verdikt: the sandbox does not let this program {action}\n\
             verdikt: to allow that, {remedy} under [sandbox] in verdikt.toml\n"
        );
        // If this fails, the harness has gone and nobody is left to tell.
        let _ = (&self.stderr).write_all(lines.as_bytes());
    }
}

/// Harmless devices may be opened. Every JVM tries its `coredump_filter` as it starts, and manages without it.
fn needs_no_explanation(path: &Path) -> bool {
    let is_harmless = HARMLESS_DEVICES
        .iter()
        .any(|device| path == Path::new(device));
    is_harmless || (path.starts_with("/proc") && path.ends_with("coredump_filter"))
}

/// A stream socket reaches nobody until it connects or listens. Runtimes make one to see if there is IPv6.
fn is_stream_socket(call: &Call) -> bool {
    let [family, kind, protocol, ..] = call.arguments.map(|argument| argument as libc::c_int);
    let kind = kind & !(libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC);
    matches!(family, libc::AF_UNIX | libc::AF_INET | libc::AF_INET6)
        && kind == libc::SOCK_STREAM
        && matches!(protocol, 0 | libc::IPPROTO_TCP)
}

/// A socket's address starts with its family, which for a local socket is followed by its path.
fn is_for_name_service(call: &Call) -> bool {
    let address = call.arguments[1];
    let mut family = [0; size_of::<libc::sa_family_t>()];
    read_memory(call, address, &mut family);
    if libc::sa_family_t::from_ne_bytes(family) != libc::AF_UNIX as libc::sa_family_t {
        return false;
    }
    let path = read_path(call, address + family.len() as u64);
    path.is_some_and(|path| {
        SERVICE_FOLDERS
            .iter()
            .any(|folder| path.starts_with(folder))
    })
}
