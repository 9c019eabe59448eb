//! Builds and installs the sandbox's seccomp filter.
//!
//! The filter is a small BPF program that the kernel runs for each system call of a user's
//! program. It returns an *action*: allow the call, deny it, or ask the [monitor](super::monitor).
//! The filter compares the call with each entry in [`system_calls`], and allows all other calls.
//!
//! The monitor is a thread of ours that decides on a call, or explains why the call is denied.
//! Landlock is the part of the sandbox that restricts files and signals. `listening` says whether
//! the program may listen for network connections.

use std::io;
use std::mem::offset_of;
use std::os::fd::OwnedFd;

use libc::{seccomp_data, sock_filter};

use super::system_calls::{self, Operation};
use crate::worker::os::seccomp;
use crate::worker::sandbox::{Listening, SUPPORT};

const AUDIT_ARCH_X86_64: u32 = 0xC000_003E;
const AUDIT_ARCH_AARCH64: u32 = 0xC000_00B7;
/// The kernel's code for this machine's architecture, or `None` if the filter does not support it.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(AUDIT_ARCH_X86_64)
} else if cfg!(target_arch = "aarch64") {
    Some(AUDIT_ARCH_AARCH64)
} else {
    None
};

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
const ASK_MONITOR: u32 = libc::SECCOMP_RET_USER_NOTIF;
const DENY: u32 = libc::SECCOMP_RET_ERRNO | libc::EACCES as u32;
/// A library that gets this error carries on as it would on an older kernel.
const NOT_IMPLEMENTED: u32 = libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32;

pub fn is_supported() -> bool {
    ARCHITECTURE.is_some() && seccomp::is_available()
}

/// Installs the filter on the calling thread. A filter can never be removed.
///
/// Returns the descriptor on which a monitor must now answer calls. Returns `None` if this machine
/// allows no monitor, or no filter at all.
pub fn install(listening: Listening) -> io::Result<Option<OwnedFd>> {
    let has_seccomp = SUPPORT.network;
    if !has_seccomp {
        return Ok(None);
    }
    // Every kernel that has Landlock also has the seccomp features that the monitor needs.
    let has_landlock = SUPPORT.files;
    if has_landlock {
        let program = build_program(action_with_monitor, listening);
        if let Ok(listener) = seccomp::install_with_listener(&program) {
            return Ok(Some(listener));
        }
    }
    seccomp::install(&build_program(action_without_monitor, listening))?;
    Ok(None)
}

fn action_with_monitor(operation: Operation, listening: Listening) -> u32 {
    match operation {
        Operation::Listen if listening == Listening::Allowed => ALLOW,
        // This kernel denies no signal, so the monitor would have nothing to explain.
        Operation::Signal if !SUPPORT.signals => ALLOW,
        Operation::SetUpIoUring => NOT_IMPLEMENTED,
        _ => ASK_MONITOR,
    }
}

fn action_without_monitor(operation: Operation, listening: Listening) -> u32 {
    match operation {
        // Landlock decides on these calls.
        Operation::Open { .. }
        | Operation::Create(_)
        | Operation::Change(_)
        | Operation::Signal => ALLOW,
        // There is no point in protecting a file's permissions if its contents are not protected.
        Operation::SetAttribute(..) if !SUPPORT.files => ALLOW,
        Operation::CreateSocket | Operation::Listen if listening == Listening::Allowed => ALLOW,
        Operation::SetUpIoUring => NOT_IMPLEMENTED,
        _ => DENY,
    }
}

fn build_program(
    choose_action: fn(Operation, Listening) -> u32,
    listening: Listening,
) -> Vec<sock_filter> {
    // The filter first checks the caller's architecture, because a 32-bit program has different
    // numbers for its system calls. The filter allows all calls of such a program, so only Landlock
    // restricts it.
    let mut program = vec![
        load(offset_of!(seccomp_data, arch)),
        jump(libc::BPF_JEQ, ARCHITECTURE.unwrap_or_default(), 1, 0),
        return_action(ALLOW),
        load(offset_of!(seccomp_data, nr)),
    ];
    for call in system_calls::all() {
        let action = choose_action(call.operation, listening);
        // `body` runs if the call has this number. It must always end in a return, because its
        // `load` overwrites the call's number, which the later entries would need.
        let body = match call.required_flags {
            None => vec![return_action(action)],
            Some(flags) => vec![
                // Both architectures are little-endian, so this loads the argument's low 32 bits.
                load(offset_of!(seccomp_data, args) + flags.argument * size_of::<u64>()),
                jump(libc::BPF_JSET, flags.any_of as u32, 0, 1),
                return_action(action),
                return_action(ALLOW),
            ],
        };
        program.push(jump(libc::BPF_JEQ, call.number as u32, 0, body.len() as u8));
        program.extend(body);
    }
    program.push(return_action(ALLOW));
    program
}

/// Returns an instruction that loads 32 bits of the call's `seccomp_data`.
fn load(offset: usize) -> sock_filter {
    sock_filter {
        code: (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16,
        jt: 0,
        jf: 0,
        k: offset as u32,
    }
}

/// Returns an instruction that tests the loaded bits against `value`, and then skips the given
/// number of instructions. `BPF_JEQ` tests for equality, and `BPF_JSET` for any common bit.
fn jump(test: u32, value: u32, skip_if_true: u8, skip_if_false: u8) -> sock_filter {
    sock_filter {
        code: (libc::BPF_JMP | test | libc::BPF_K) as u16,
        jt: skip_if_true,
        jf: skip_if_false,
        k: value,
    }
}

/// Returns an instruction that ends the filter with `action`.
fn return_action(action: u32) -> sock_filter {
    sock_filter {
        code: (libc::BPF_RET | libc::BPF_K) as u16,
        jt: 0,
        jf: 0,
        k: action,
    }
}
