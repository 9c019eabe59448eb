//! Keeps a user's program from writing outside its own folders, using the network, and signalling other processes.
//!
//! The harness holds the settings, a [`Sandbox`], and makes a [`Policy`] of them for each process. The
//! [supervisor](super::supervisor) that starts the process has a [`Confinement`], which has the kernel enforce it.

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};
pub(super) use system::{Confinement, confine_debugged_program, monitor_debugged_program};

use crate::error::Error;

static SUPPORT: LazyLock<Support> = LazyLock::new(system::support);
/// Whether this run has started a program that should be confined.
static WAS_NEEDED: AtomicBool = AtomicBool::new(false);

/// The user's settings.
#[derive(Debug, Clone)]
pub struct Sandbox {
    pub is_enabled: bool,
    /// The absolute paths that every program may write to, besides its own folders.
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
    /// Says what these settings ask for that this machine cannot enforce, if there is any such thing.
    pub fn shortfall(&self) -> Option<Error> {
        if self.is_enabled {
            SUPPORT.shortfall()
        } else {
            None
        }
    }

    /// The rules for one process. The first of its own folders is the one for its temporary files.
    pub(super) fn policy(&self, own_folders: &[PathBuf]) -> Option<Policy> {
        if !self.is_enabled {
            return None;
        }
        WAS_NEEDED.store(true, Ordering::Relaxed);
        Some(Policy {
            writable: own_folders
                .iter()
                .chain(&self.writable)
                .map(OsString::from)
                .collect(),
        })
    }
}

/// The warning for a command that has run programs which the machine could not confine in full.
pub fn warning() -> Option<Error> {
    if WAS_NEEDED.load(Ordering::Relaxed) {
        SUPPORT.shortfall()
    } else {
        None
    }
}

/// What one process and its descendants may do.
#[derive(Clone, Serialize, Deserialize)]
pub struct Policy {
    /// The folder for temporary files comes first. JSON could not hold every path as a `PathBuf`.
    writable: Vec<OsString>,
}

/// Which parts of the sandbox this machine can enforce.
struct Support {
    files: bool,
    network: bool,
    signals: bool,
}

impl Support {
    fn shortfall(&self) -> Option<Error> {
        let mut gaps = Vec::new();
        if !self.files {
            gaps.push("changing your files");
        }
        if !self.network {
            gaps.push("using the network");
        }
        if !self.signals {
            gaps.push("sending signals to other processes");
        }
        if gaps.is_empty() {
            return None;
        }
        let remedy = "use Linux 6.12 or later with Landlock and seccomp, \
            or set VERDIKT_SANDBOX=0 to turn the whole sandbox off";
        let gaps = gaps.join(", or from ");
        Some(Error::new(format!(
            "on this machine, the sandbox cannot stop a program from {gaps}; {remedy}"
        )))
    }
}
