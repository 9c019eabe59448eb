//! The system calls that the sandbox looks at, and what their arguments mean. Arguments count from 0.

use libc::c_long;

/// What a system call tries to do.
#[derive(Clone, Copy)]
pub enum Intent {
    /// It opens a file for writing. The second value is the argument that holds the flags.
    Open(Target, usize),
    /// It creates a new name, and fails anyway if that name exists.
    Create(Target),
    /// It removes, replaces or links to each of these files.
    Change(&'static [Target]),
    /// It sets a file's permissions, owner, times, extended attributes or length.
    SetAttribute(Target, Links),
    Signal,
    MakeSocket,
    Connect,
    Listen,
    /// It sends data to an address without connecting first.
    SendToAddress,
    /// It sets up io_uring, whose operations would pass the filter unseen.
    SetUpRing,
}

/// Whether a system call follows a symbolic link at the end of its path.
#[derive(Clone, Copy)]
pub enum Links {
    Followed,
    NotFollowed,
    /// They are followed unless this argument has the flag `AT_SYMLINK_NOFOLLOW`.
    ByFlags(usize),
}

/// The arguments by which a system call names a file.
#[derive(Clone, Copy)]
pub struct Target {
    /// The descriptor of the file itself, or of the folder from which a relative path starts.
    pub descriptor: Option<usize>,
    pub path: Option<usize>,
}

const fn path(path: usize) -> Target {
    Target {
        descriptor: None,
        path: Some(path),
    }
}

const fn path_at(descriptor: usize, path: usize) -> Target {
    Target {
        descriptor: Some(descriptor),
        path: Some(path),
    }
}

const DESCRIPTOR: Target = Target {
    descriptor: Some(0),
    path: None,
};

pub struct SystemCall {
    pub number: c_long,
    pub intent: Intent,
    /// An argument and a mask. The call is of interest only if the argument has one of those bits.
    pub only_with: Option<(usize, libc::c_int)>,
}

const fn always(number: c_long, intent: Intent) -> SystemCall {
    SystemCall {
        number,
        intent,
        only_with: None,
    }
}

const fn with_bits(
    number: c_long,
    argument: usize,
    mask: libc::c_int,
    intent: Intent,
) -> SystemCall {
    SystemCall {
        number,
        intent,
        only_with: Some((argument, mask)),
    }
}

const WRITING: libc::c_int = libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT | libc::O_TRUNC;
// These calls are too new for the libc crate. They have the same numbers on every architecture.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;

const ON_EVERY_ARCHITECTURE: &[SystemCall] = &[
    with_bits(libc::SYS_openat, 2, WRITING, Intent::Open(path_at(0, 1), 2)),
    always(libc::SYS_mkdirat, Intent::Create(path_at(0, 1))),
    always(libc::SYS_mknodat, Intent::Create(path_at(0, 1))),
    always(libc::SYS_symlinkat, Intent::Create(path_at(1, 2))),
    always(libc::SYS_unlinkat, Intent::Change(&[path_at(0, 1)])),
    always(
        libc::SYS_linkat,
        Intent::Change(&[path_at(0, 1), path_at(2, 3)]),
    ),
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    always(
        libc::SYS_renameat,
        Intent::Change(&[path_at(0, 1), path_at(2, 3)]),
    ),
    always(
        libc::SYS_renameat2,
        Intent::Change(&[path_at(0, 1), path_at(2, 3)]),
    ),
    // Landlock covers this one only from Linux 6.2.
    always(
        libc::SYS_truncate,
        Intent::SetAttribute(path(0), Links::Followed),
    ),
    always(
        libc::SYS_fchmod,
        Intent::SetAttribute(DESCRIPTOR, Links::Followed),
    ),
    always(
        libc::SYS_fchmodat,
        Intent::SetAttribute(path_at(0, 1), Links::Followed),
    ),
    always(
        SYS_FCHMODAT2,
        Intent::SetAttribute(path_at(0, 1), Links::ByFlags(3)),
    ),
    always(
        libc::SYS_fchown,
        Intent::SetAttribute(DESCRIPTOR, Links::Followed),
    ),
    always(
        libc::SYS_fchownat,
        Intent::SetAttribute(path_at(0, 1), Links::ByFlags(4)),
    ),
    always(
        libc::SYS_utimensat,
        Intent::SetAttribute(path_at(0, 1), Links::ByFlags(3)),
    ),
    always(
        libc::SYS_setxattr,
        Intent::SetAttribute(path(0), Links::Followed),
    ),
    always(
        libc::SYS_lsetxattr,
        Intent::SetAttribute(path(0), Links::NotFollowed),
    ),
    always(
        libc::SYS_fsetxattr,
        Intent::SetAttribute(DESCRIPTOR, Links::Followed),
    ),
    always(
        SYS_SETXATTRAT,
        Intent::SetAttribute(path_at(0, 1), Links::ByFlags(2)),
    ),
    always(
        libc::SYS_removexattr,
        Intent::SetAttribute(path(0), Links::Followed),
    ),
    always(
        libc::SYS_lremovexattr,
        Intent::SetAttribute(path(0), Links::NotFollowed),
    ),
    always(
        libc::SYS_fremovexattr,
        Intent::SetAttribute(DESCRIPTOR, Links::Followed),
    ),
    always(
        SYS_REMOVEXATTRAT,
        Intent::SetAttribute(path_at(0, 1), Links::ByFlags(2)),
    ),
    always(libc::SYS_kill, Intent::Signal),
    always(libc::SYS_socket, Intent::MakeSocket),
    always(libc::SYS_connect, Intent::Connect),
    always(libc::SYS_listen, Intent::Listen),
    // A datagram socket can send to any address, even if it was made as one of a pair.
    with_bits(
        libc::SYS_socketpair,
        1,
        libc::SOCK_DGRAM,
        Intent::SendToAddress,
    ),
    with_bits(
        libc::SYS_sendto,
        3,
        libc::MSG_FASTOPEN,
        Intent::SendToAddress,
    ),
    with_bits(
        libc::SYS_sendmsg,
        2,
        libc::MSG_FASTOPEN,
        Intent::SendToAddress,
    ),
    with_bits(
        libc::SYS_sendmmsg,
        3,
        libc::MSG_FASTOPEN,
        Intent::SendToAddress,
    ),
    always(libc::SYS_io_uring_setup, Intent::SetUpRing),
];

/// Newer architectures have only the forms that take a folder's descriptor.
#[cfg(target_arch = "x86_64")]
const OLDER_FORMS: &[SystemCall] = &[
    with_bits(libc::SYS_open, 1, WRITING, Intent::Open(path(0), 1)),
    always(libc::SYS_creat, Intent::Change(&[path(0)])),
    always(libc::SYS_mkdir, Intent::Create(path(0))),
    always(libc::SYS_mknod, Intent::Create(path(0))),
    always(libc::SYS_symlink, Intent::Create(path(1))),
    always(libc::SYS_unlink, Intent::Change(&[path(0)])),
    always(libc::SYS_rmdir, Intent::Change(&[path(0)])),
    always(libc::SYS_link, Intent::Change(&[path(0), path(1)])),
    always(libc::SYS_rename, Intent::Change(&[path(0), path(1)])),
    always(
        libc::SYS_chmod,
        Intent::SetAttribute(path(0), Links::Followed),
    ),
    always(
        libc::SYS_chown,
        Intent::SetAttribute(path(0), Links::Followed),
    ),
    always(
        libc::SYS_lchown,
        Intent::SetAttribute(path(0), Links::NotFollowed),
    ),
    always(
        libc::SYS_utime,
        Intent::SetAttribute(path(0), Links::Followed),
    ),
    always(
        libc::SYS_utimes,
        Intent::SetAttribute(path(0), Links::Followed),
    ),
    always(
        libc::SYS_futimesat,
        Intent::SetAttribute(path_at(0, 1), Links::Followed),
    ),
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_FORMS: &[SystemCall] = &[];

pub fn all() -> impl Iterator<Item = &'static SystemCall> {
    ON_EVERY_ARCHITECTURE.iter().chain(OLDER_FORMS)
}
