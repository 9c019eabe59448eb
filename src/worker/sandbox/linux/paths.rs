//! Finds out which file another process's system call refers to.
//!
//! The sandbox's monitor sees only a call's raw arguments: descriptor numbers, and addresses in the
//! memory of the *caller*, the process that made the call. This file turns those into paths, with
//! the help of `/proc/<id>/`.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::system_calls::FileArguments;
use crate::worker::os::seccomp::InterceptedCall;

/// These paths lead to a different file in each process. The second item of each pair is where
/// another process finds the same file, under `/proc/<id>/`.
const PER_PROCESS_PATHS: [(&str, &str); 6] = [
    ("/proc/self", ""),
    ("/proc/thread-self", ""),
    ("/dev/fd", "fd"),
    ("/dev/stdin", "fd/0"),
    ("/dev/stdout", "fd/1"),
    ("/dev/stderr", "fd/2"),
];

/// Returns a path by which this process can reach the file that `call` refers to. For example,
/// `open("a.txt")` in process 7 gives `/proc/7/cwd/a.txt`.
///
/// Returns `None` if the caller's memory cannot be read.
pub fn file_path(call: &InterceptedCall, file: FileArguments) -> Option<PathBuf> {
    let caller = PathBuf::from(format!("/proc/{}", call.thread_id));
    let descriptor = match file.descriptor {
        Some(index) => call.arguments[index] as libc::c_int,
        None => libc::AT_FDCWD,
    };
    let base = if descriptor == libc::AT_FDCWD {
        caller.join("cwd")
    } else {
        caller.join(format!("fd/{descriptor}"))
    };

    // A call with no path, or with a null pointer, refers to the descriptor itself.
    let path = match file.path {
        Some(index) if call.arguments[index] != 0 => read_path(call, call.arguments[index])?,
        _ => return Some(base),
    };
    for (prefix, replacement) in PER_PROCESS_PATHS {
        if let Ok(rest) = path.strip_prefix(prefix) {
            return Some(join_unless_empty(&caller.join(replacement), rest));
        }
    }
    Some(join_unless_empty(&base, &path))
}

/// Joins two paths. For an empty `rest`, `Path::join` would add a final slash, and a path with a
/// final slash is valid only for a folder.
fn join_unless_empty(base: &Path, rest: &Path) -> PathBuf {
    if rest.as_os_str().is_empty() {
        base.to_owned()
    } else {
        base.join(rest)
    }
}

/// Returns whether a result of [`file_path`] is an open descriptor, such as `/proc/7/fd/3`.
pub fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/proc") && path.parent().is_some_and(|folder| folder.ends_with("fd"))
}

/// Resolves every symbolic link in `path`. If the file does not exist, returns where it would be
/// created. Returns `None` for a file without a name, such as a pipe.
pub fn resolve_links(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        fs::canonicalize(path).ok()
    } else {
        resolve_parent_links(path)
    }
}

/// Resolves the symbolic links in the folders of `path`, but leaves its last component as it is.
pub fn resolve_parent_links(path: &Path) -> Option<PathBuf> {
    let folder = resolve_links(path.parent()?)?;
    Some(folder.join(path.file_name()?))
}

/// Reads a NUL-terminated path from the caller's memory.
pub fn read_path(call: &InterceptedCall, address: u64) -> Option<PathBuf> {
    let mut buffer = [0; libc::PATH_MAX as usize];
    let length = read_memory(call, address, &mut buffer)?;
    let end = buffer[..length].iter().position(|&byte| byte == 0)?;
    Some(OsStr::from_bytes(&buffer[..end]).into())
}

/// Reads the caller's memory into `buffer`, and returns the number of bytes read. That is less
/// than the size of `buffer` if the caller's memory ends sooner.
pub fn read_memory(call: &InterceptedCall, address: u64, buffer: &mut [u8]) -> Option<usize> {
    let memory = File::open(format!("/proc/{}/mem", call.thread_id)).ok()?;
    memory.read_at(buffer, address).ok()
}
