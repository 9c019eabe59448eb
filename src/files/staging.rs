//! Creates staged files, and removes those that a killed command left behind.
//!
//! A staged file is a hidden temporary file. A command writes it in full and then renames it to its real name,
//! so that nobody ever sees a half-written file.
//!
//! A command that is killed cannot remove its staged files, so a later command does that. Two rules make sure
//! that nothing else is removed:
//!
//! - A staged file has a name that no person would choose, such as `.verdikt-a8Xk2mQ9zL4p.tmp`.
//! - A staged file is locked for as long as its command needs it.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use tempfile::NamedTempFile;

use super::file_name_of;

const NAME_PREFIX: &str = ".verdikt-";
const NAME_RANDOM_CHARS: usize = 12;
const NAME_SUFFIX: &str = ".tmp";
/// An ordinary new file gets these permissions, minus the umask. By default, a temporary file would be private.
const NEW_FILE_MODE: u32 = 0o666;

/// Writes the contents to a staged file in the same folder as `path`, and creates that folder if necessary.
pub(super) fn stage(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    let mut file = create_locked_file(folder)?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn create_locked_file(folder: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder
        .prefix(NAME_PREFIX)
        .rand_bytes(NAME_RANDOM_CHARS)
        .suffix(NAME_SUFFIX)
        .permissions(Permissions::from_mode(NEW_FILE_MODE));
    loop {
        let file = builder.tempfile_in(folder)?;
        // An error is ignored. On a file system without locks, other commands cannot lock the file either, and
        // they remove only files that they can lock.
        let _ = file.as_file().lock();
        // Just before we locked the file, another command may have removed it as abandoned. If so, we try again.
        let is_removed = file.as_file().metadata()?.nlink() == 0;
        if !is_removed {
            return Ok(file);
        }
    }
}

/// Removes the staged files, directly in a folder, that no running command has locked.
pub fn remove_abandoned_files(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        let path = entry.path();
        if has_staged_name(&path)
            && entry.file_type().is_ok_and(|file_type| file_type.is_file())
            && let Ok(file) = File::open(&path)
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(&path);
        }
    }
}

/// Removes the abandoned staged files from the folder that holds `path`.
pub fn remove_abandoned_files_beside(path: &Path) {
    remove_abandoned_files(folder_of(path));
}

fn has_staged_name(path: &Path) -> bool {
    let Some(after_prefix) = file_name_of(path).strip_prefix(NAME_PREFIX) else {
        return false;
    };
    let Some(random_part) = after_prefix.strip_suffix(NAME_SUFFIX) else {
        return false;
    };
    random_part.len() == NAME_RANDOM_CHARS
        && random_part.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_staged_file_is_removed_only_after_it_is_unlocked() {
        let folder = tempfile::tempdir().unwrap();
        let staged = stage(&folder.path().join("a"), b"text").unwrap();
        let (file, path) = staged.keep().unwrap();
        remove_abandoned_files(folder.path());
        assert!(path.exists());
        file.unlock().unwrap();
        remove_abandoned_files(folder.path());
        assert!(!path.exists());
    }
}
