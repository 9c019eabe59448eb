//! Keeps a user's program from writing outside its own folders, from using the network, and from
//! sending signals to other processes.
//!
//! A [`Sandbox`] holds the user's settings. From those, verdikt makes a [`SandboxPolicy`] for each
//! process, and sends it to the [supervisor](super::supervisor) that will start the process. The
//! supervisor's [`SandboxSpawner`] then has the kernel enforce the policy.
//!
//! If the machine cannot enforce some part of the sandbox, programs still run, and the user gets a
//! [`warning`].

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

pub(super) use self::system::{SandboxSpawner, confine_debugged_program, monitor_debugged_program};
use crate::error::Error;

static SUPPORT: LazyLock<KernelSupport> = LazyLock::new(system::detect_support);
/// Whether this run of verdikt has started any program with the sandbox turned on.
static WAS_USED: AtomicBool = AtomicBool::new(false);

/// The user's settings for the sandbox.
#[derive(Debug, Clone)]
pub struct Sandbox {
    pub is_enabled: bool,
    /// The absolute paths that every program may write to, in addition to its own folders.
    pub writable: Vec<PathBuf>,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self {
            is_enabled: true,
            writable: Vec::new(),
        }
    }
}

impl Sandbox {
    /// Returns an error that lists what this machine cannot enforce. Returns `None` if the machine
    /// can enforce everything, or if the sandbox is turned off.
    pub fn missing_support(&self) -> Option<Error> {
        if self.is_enabled {
            SUPPORT.describe_missing()
        } else {
            None
        }
    }

    /// Returns the policy for one process, or `None` if the sandbox is turned off. The first of
    /// `process_folders` must be the folder for the temporary files of the process.
    pub(super) fn policy(&self, process_folders: &[PathBuf]) -> Option<SandboxPolicy> {
        if !self.is_enabled {
            return None;
        }
        WAS_USED.store(true, Ordering::Relaxed);
        let paths = process_folders.iter().chain(&self.writable);
        Some(SandboxPolicy {
            writable: paths.map(OsString::from).collect(),
        })
    }
}

/// Returns a warning if verdikt has run programs in a sandbox that this machine enforces only in
/// part.
pub fn warning() -> Option<Error> {
    if WAS_USED.load(Ordering::Relaxed) {
        SUPPORT.describe_missing()
    } else {
        None
    }
}

/// Where one process and its descendants may write.
#[derive(Clone, Serialize, Deserialize)]
pub struct SandboxPolicy {
    /// The folder for temporary files comes first. These are not `PathBuf`s because the policy is
    /// sent as JSON, and serde rejects a `PathBuf` that is not UTF-8.
    writable: Vec<OsString>,
}

/// Whether a program may listen for network connections. Only a JVM that waits for a debugger may.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listening {
    Allowed,
    Denied,
}

/// Which parts of the sandbox this machine can enforce.
struct KernelSupport {
    /// Whether a program can be stopped from writing outside its folders.
    files: bool,
    /// Whether a program can be stopped from using the network.
    network: bool,
    /// Whether a program can be stopped from sending signals to other processes.
    signals: bool,
}

impl KernelSupport {
    fn describe_missing(&self) -> Option<Error> {
        let mut actions = Vec::new();
        if !self.files {
            actions.push("changing your files");
        }
        if !self.network {
            actions.push("using the network");
        }
        if !self.signals {
            actions.push("sending signals to other processes");
        }
        if actions.is_empty() {
            return None;
        }
        Some(Error::new(format!(
            "on this machine, the sandbox cannot stop a program from {}; \
             use Linux 6.12 or later with Landlock and seccomp, \
             or set VERDIKT_SANDBOX=0 to turn the whole sandbox off",
            actions.join(", or from ")
        )))
    }
}
