//! The seccomp filter: a small BPF program that the kernel runs on each system call.

use std::io;
use std::mem::offset_of;
use std::os::fd::OwnedFd;

use libc::{seccomp_data, sock_filter};

use super::system_calls::{self, Intent};
use crate::worker::os::seccomp;
use crate::worker::sandbox::SUPPORT;

/// The kernel's name for the architecture whose system call numbers we know.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(target_arch = "aarch64") {
    Some(0xC000_00B7)
} else {
    None
};

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
const ASK_MONITOR: u32 = libc::SECCOMP_RET_USER_NOTIF;
const REFUSE: u32 = libc::SECCOMP_RET_ERRNO | libc::EACCES as u32;
/// A library that is told this goes on as it would under an older kernel.
const NOT_IMPLEMENTED: u32 = libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32;

pub fn is_supported() -> bool {
    ARCHITECTURE.is_some() && seccomp::is_available()
}

/// Puts the filter on the calling thread, for good. Returns the listener if a monitor must answer on it.
///
/// Only a JVM that waits for a debugger `may_listen` for connections.
pub fn install(may_listen: bool) -> io::Result<Option<OwnedFd>> {
    if !SUPPORT.network {
        return Ok(None);
    }
    // Every kernel with Landlock has all that the monitor needs.
    if SUPPORT.files
        && let Ok(listener) =
            seccomp::install_with_listener(&compile(|intent| with_monitor(intent, may_listen)))
    {
        return Ok(Some(listener));
    }
    seccomp::install(&compile(|intent| without_monitor(intent, may_listen)))?;
    Ok(None)
}

fn with_monitor(intent: Intent, may_listen: bool) -> u32 {
    match intent {
        Intent::Listen if may_listen => ALLOW,
        Intent::Signal if !SUPPORT.signals => ALLOW,
        Intent::SetUpRing => NOT_IMPLEMENTED,
        _ => ASK_MONITOR,
    }
}

fn without_monitor(intent: Intent, may_listen: bool) -> u32 {
    match intent {
        // Landlock decides on these.
        Intent::Open(..) | Intent::Create(_) | Intent::Change(_) | Intent::Signal => ALLOW,
        // Guarding a file's permissions is no use while its contents are not guarded.
        Intent::SetAttribute(..) if !SUPPORT.files => ALLOW,
        Intent::MakeSocket | Intent::Listen if may_listen => ALLOW,
        Intent::SetUpRing => NOT_IMPLEMENTED,
        _ => REFUSE,
    }
}

/// The program compares the call's number with each that we know, and allows every other call.
fn compile(action_for: impl Fn(Intent) -> u32) -> Vec<sock_filter> {
    // A 32-bit program numbers its calls differently, so Landlock alone confines it.
    let mut program = vec![
        load(offset_of!(seccomp_data, arch)),
        branch(libc::BPF_JEQ, ARCHITECTURE.unwrap_or_default(), 1, 0),
        give(ALLOW),
        load(offset_of!(seccomp_data, nr)),
    ];
    for call in system_calls::all() {
        let action = give(action_for(call.intent));
        let body = match call.only_with {
            None => vec![action],
            Some((argument, mask)) => vec![
                // Both architectures are little-endian, so an argument starts with its low 32 bits.
                load(offset_of!(seccomp_data, args) + argument * size_of::<u64>()),
                branch(libc::BPF_JSET, mask as u32, 0, 1),
                action,
                give(ALLOW),
            ],
        };
        program.push(branch(
            libc::BPF_JEQ,
            call.number as u32,
            0,
            body.len() as u8,
        ));
        program.extend(body);
    }
    program.push(give(ALLOW));
    program
}

/// Loads 32 bits of the call's description.
fn load(offset: usize) -> sock_filter {
    sock_filter {
        code: (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16,
        jt: 0,
        jf: 0,
        k: offset as u32,
    }
}

/// Tests what was loaded against `value`, and skips so many instructions.
fn branch(test: u32, value: u32, skip_if_true: u8, skip_if_false: u8) -> sock_filter {
    let code = (libc::BPF_JMP | test | libc::BPF_K) as u16;
    sock_filter {
        code,
        jt: skip_if_true,
        jf: skip_if_false,
        k: value,
    }
}

/// Ends the program with this action.
fn give(action: u32) -> sock_filter {
    sock_filter {
        code: (libc::BPF_RET | libc::BPF_K) as u16,
        jt: 0,
        jf: 0,
        k: action,
    }
}
