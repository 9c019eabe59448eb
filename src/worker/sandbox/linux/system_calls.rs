//! The table of the system calls that the sandbox checks, and what their arguments mean.
//!
//! The seccomp filter uses the table to choose which calls to intercept. The monitor, our thread
//! that answers those calls, uses it to find the files that a call refers to. A number in the table
//! is the index of an argument, counted from 0. For example, `unlinkat(folder, path, flags)` has
//! `path_at(0, 1)`.

use libc::{c_int, c_long};

use self::Operation::{
    Change, Connect, Create, CreateSocket, Listen, Open, SendToAddress, SetAttribute, SetUpIoUring,
    Signal,
};
use self::Symlinks::{ByFlags, Followed, NotFollowed};

/// One entry of the table.
pub struct SystemCall {
    pub number: c_long,
    pub operation: Operation,
    /// If this is set, the sandbox checks the call only when the call has one of these flags.
    pub required_flags: Option<RequiredFlags>,
}

#[derive(Clone, Copy)]
pub struct RequiredFlags {
    /// The index of the argument that holds the flags.
    pub argument: usize,
    pub any_of: c_int,
}

/// What a system call does.
#[derive(Clone, Copy)]
pub enum Operation {
    /// Opens a file for writing. `flags` is the index of the argument that holds the flags.
    Open {
        file: FileArguments,
        flags: usize,
    },
    /// Creates a file, a folder or a link. The call fails anyway if the name already exists.
    Create(FileArguments),
    /// Removes or replaces each of these files, or makes a hard link to it.
    Change(&'static [FileArguments]),
    /// Sets a file's permissions, owner, times, extended attributes or length.
    SetAttribute(FileArguments, Symlinks),
    Signal,
    CreateSocket,
    Connect,
    Listen,
    /// Lets the program send data to an address without calling `connect`.
    SendToAddress,
    /// Sets up io_uring, whose operations the filter would not see.
    SetUpIoUring,
}

/// Whether a system call follows a symbolic link at the end of its path.
#[derive(Clone, Copy)]
pub enum Symlinks {
    Followed,
    NotFollowed,
    /// The link is followed unless the argument with this index has `AT_SYMLINK_NOFOLLOW`.
    ByFlags(usize),
}

/// The indices of the arguments that tell a system call which file to use.
#[derive(Clone, Copy)]
pub struct FileArguments {
    /// The descriptor of the folder where a relative path starts. If the call has no path, this is
    /// the descriptor of the file itself.
    pub descriptor: Option<usize>,
    pub path: Option<usize>,
}

/// Describes a file that is given by a path alone.
const fn path(path: usize) -> FileArguments {
    FileArguments {
        descriptor: None,
        path: Some(path),
    }
}

/// Describes a file that is given by a folder's descriptor and a path.
const fn path_at(descriptor: usize, path: usize) -> FileArguments {
    FileArguments {
        descriptor: Some(descriptor),
        path: Some(path),
    }
}

/// A file that is given by its descriptor, in the first argument.
const DESCRIPTOR: FileArguments = FileArguments {
    descriptor: Some(0),
    path: None,
};

/// Creates the entry for a call that is always checked.
const fn always(number: c_long, operation: Operation) -> SystemCall {
    SystemCall {
        number,
        operation,
        required_flags: None,
    }
}

/// Creates the entry for a call that is checked only if `argument` has one of the flags `any_of`.
const fn with_flags(
    number: c_long,
    argument: usize,
    any_of: c_int,
    operation: Operation,
) -> SystemCall {
    SystemCall {
        number,
        operation,
        required_flags: Some(RequiredFlags { argument, any_of }),
    }
}

/// Opening a file with any of these flags can change the file.
const WRITE_FLAGS: c_int = libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT | libc::O_TRUNC;

// These calls are too new for the libc crate. They have the same numbers on every architecture.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;

/// The calls that every architecture has.
const COMMON_CALLS: &[SystemCall] = &[
    with_flags(
        libc::SYS_openat,
        2,
        WRITE_FLAGS,
        Open {
            file: path_at(0, 1),
            flags: 2,
        },
    ),
    always(libc::SYS_mkdirat, Create(path_at(0, 1))),
    always(libc::SYS_mknodat, Create(path_at(0, 1))),
    always(libc::SYS_symlinkat, Create(path_at(1, 2))),
    always(libc::SYS_unlinkat, Change(&[path_at(0, 1)])),
    always(libc::SYS_linkat, Change(&[path_at(0, 1), path_at(2, 3)])),
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    always(libc::SYS_renameat, Change(&[path_at(0, 1), path_at(2, 3)])),
    always(libc::SYS_renameat2, Change(&[path_at(0, 1), path_at(2, 3)])),
    // Landlock covers `truncate` only from Linux 6.2.
    always(libc::SYS_truncate, SetAttribute(path(0), Followed)),
    always(libc::SYS_fchmod, SetAttribute(DESCRIPTOR, Followed)),
    always(libc::SYS_fchmodat, SetAttribute(path_at(0, 1), Followed)),
    always(SYS_FCHMODAT2, SetAttribute(path_at(0, 1), ByFlags(3))),
    always(libc::SYS_fchown, SetAttribute(DESCRIPTOR, Followed)),
    always(libc::SYS_fchownat, SetAttribute(path_at(0, 1), ByFlags(4))),
    always(libc::SYS_utimensat, SetAttribute(path_at(0, 1), ByFlags(3))),
    always(libc::SYS_setxattr, SetAttribute(path(0), Followed)),
    always(libc::SYS_lsetxattr, SetAttribute(path(0), NotFollowed)),
    always(libc::SYS_fsetxattr, SetAttribute(DESCRIPTOR, Followed)),
    always(SYS_SETXATTRAT, SetAttribute(path_at(0, 1), ByFlags(2))),
    always(libc::SYS_removexattr, SetAttribute(path(0), Followed)),
    always(libc::SYS_lremovexattr, SetAttribute(path(0), NotFollowed)),
    always(libc::SYS_fremovexattr, SetAttribute(DESCRIPTOR, Followed)),
    always(SYS_REMOVEXATTRAT, SetAttribute(path_at(0, 1), ByFlags(2))),
    always(libc::SYS_kill, Signal),
    always(libc::SYS_socket, CreateSocket),
    always(libc::SYS_connect, Connect),
    always(libc::SYS_listen, Listen),
    // A datagram socket can send to any address, even if `socketpair` created it.
    with_flags(libc::SYS_socketpair, 1, libc::SOCK_DGRAM, SendToAddress),
    // With `MSG_FASTOPEN`, a send also opens a TCP connection.
    with_flags(libc::SYS_sendto, 3, libc::MSG_FASTOPEN, SendToAddress),
    with_flags(libc::SYS_sendmsg, 2, libc::MSG_FASTOPEN, SendToAddress),
    with_flags(libc::SYS_sendmmsg, 3, libc::MSG_FASTOPEN, SendToAddress),
    always(libc::SYS_io_uring_setup, SetUpIoUring),
];

/// The older calls that only x86-64 has. Newer architectures have only the forms that take a
/// folder's descriptor, such as `openat`.
#[cfg(target_arch = "x86_64")]
const LEGACY_CALLS: &[SystemCall] = &[
    with_flags(
        libc::SYS_open,
        1,
        WRITE_FLAGS,
        Open {
            file: path(0),
            flags: 1,
        },
    ),
    always(libc::SYS_creat, Change(&[path(0)])),
    always(libc::SYS_mkdir, Create(path(0))),
    always(libc::SYS_mknod, Create(path(0))),
    always(libc::SYS_symlink, Create(path(1))),
    always(libc::SYS_unlink, Change(&[path(0)])),
    always(libc::SYS_rmdir, Change(&[path(0)])),
    always(libc::SYS_link, Change(&[path(0), path(1)])),
    always(libc::SYS_rename, Change(&[path(0), path(1)])),
    always(libc::SYS_chmod, SetAttribute(path(0), Followed)),
    always(libc::SYS_chown, SetAttribute(path(0), Followed)),
    always(libc::SYS_lchown, SetAttribute(path(0), NotFollowed)),
    always(libc::SYS_utime, SetAttribute(path(0), Followed)),
    always(libc::SYS_utimes, SetAttribute(path(0), Followed)),
    always(libc::SYS_futimesat, SetAttribute(path_at(0, 1), Followed)),
];
#[cfg(not(target_arch = "x86_64"))]
const LEGACY_CALLS: &[SystemCall] = &[];

/// Returns every system call that the sandbox checks on this architecture.
pub fn all() -> impl Iterator<Item = &'static SystemCall> {
    COMMON_CALLS.iter().chain(LEGACY_CALLS)
}
