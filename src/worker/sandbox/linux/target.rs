//! Finds out which file a system call of another process is about.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::system_calls::Target;
use crate::worker::os::seccomp::Call;

/// These paths mean another file to each process. The second of a pair is where it leads under `/proc/<id>/`.
const PER_PROCESS_PATHS: [(&str, &str); 6] = [
    ("/proc/self", ""),
    ("/proc/thread-self", ""),
    ("/dev/fd", "fd"),
    ("/dev/stdin", "fd/0"),
    ("/dev/stdout", "fd/1"),
    ("/dev/stderr", "fd/2"),
];

/// The path by which we can reach the target. It is unknown if the caller's memory cannot be read.
pub fn path_of(call: &Call, target: Target) -> Option<PathBuf> {
    let process = PathBuf::from(format!("/proc/{}", call.thread));
    let start = match target
        .descriptor
        .map(|argument| call.arguments[argument] as libc::c_int)
    {
        None | Some(libc::AT_FDCWD) => process.join("cwd"),
        Some(descriptor) => process.join(format!("fd/{descriptor}")),
    };
    let path = match target.path.map(|argument| call.arguments[argument]) {
        None | Some(0) => PathBuf::new(),
        Some(address) => read_path(call, address)?,
    };
    for (prefix, meaning) in PER_PROCESS_PATHS {
        if let Ok(rest) = path.strip_prefix(prefix) {
            return Some(joined(&process.join(meaning), rest));
        }
    }
    Some(joined(&start, &path))
}

/// Whether a result of [`path_of`] names an open descriptor itself.
pub fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/proc") && path.parent().is_some_and(|folder| folder.ends_with("fd"))
}

/// `Path::join` would add a slash for an empty `rest`, and only a folder's path may end with one.
fn joined(start: &Path, rest: &Path) -> PathBuf {
    if rest.as_os_str().is_empty() {
        start.to_owned()
    } else {
        start.join(rest)
    }
}

/// The real place of the file that a path leads to, or of the file that opening the path would create.
///
/// There is none for a pipe or another file without a name.
pub fn resolve_file(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        fs::canonicalize(path).ok()
    } else {
        resolve_name(path)
    }
}

/// The real place of a path's last name itself, even if that is a symbolic link.
pub fn resolve_name(path: &Path) -> Option<PathBuf> {
    Some(resolve_file(path.parent()?)?.join(path.file_name()?))
}

/// Reads a string that ends with a NUL from the caller's memory.
pub fn read_path(call: &Call, address: u64) -> Option<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    let length = read_memory(call, address, &mut bytes)?;
    let end = bytes[..length].iter().position(|&byte| byte == 0)?;
    Some(OsStr::from_bytes(&bytes[..end]).into())
}

/// Returns how many bytes were read, which is fewer than were asked for where the caller's memory ends.
pub fn read_memory(call: &Call, address: u64, bytes: &mut [u8]) -> Option<usize> {
    File::open(format!("/proc/{}/mem", call.thread))
        .ok()?
        .read_at(bytes, address)
        .ok()
}
