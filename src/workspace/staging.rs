//! The hidden files that a command writes before it renames them into place, and their removal after a crash.
//!
//! A command that is killed cannot remove its own staged files, so the next command does it. Two rules keep that
//! safe. A staged file has a name that no person would choose. It is also locked for as long as its command runs.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use walkdir::WalkDir;

use super::{CASES, SOLUTIONS, Workspace};
use crate::error::{Error, Result};
use crate::files::name_of;

/// The folder, in `cases/` and in `solutions/`, in which `new` puts a problem together.
pub const NEW_PROBLEM_FOLDER: &str = ".verdikt-new";
/// This file is in `cases/` while a command holds the workspace's lock. If it is there and the lock is free, a
/// command was killed. So other commands need not search the whole workspace to learn that there is no litter.
const MARKER_FILE: &str = ".verdikt-writing";
const PREFIX: &str = ".verdikt-";
const RANDOM_CHARS: usize = 12;
const SUFFIX: &str = ".tmp";

/// While this exists, no other command is between reading the workspace and writing to it.
pub struct Lock {
    marker: PathBuf,
    _folder: File,
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A marker that stays costs the next command only one search.
        let _ = fs::remove_file(&self.marker);
    }
}

impl Workspace {
    /// Waits for any other command that holds the lock.
    pub fn lock(&self) -> Result<Lock> {
        let folder = File::open(self.path(CASES)).map_err(Error::io(CASES, "lock it"))?;
        folder.lock().map_err(Error::io(CASES, "lock it"))?;
        if self.may_have_litter() {
            self.remove_litter();
        }
        // A command that has nothing to store must still work in a read-only workspace.
        let _ = File::create_new(self.marker());
        Ok(Lock {
            marker: self.marker(),
            _folder: folder,
        })
    }

    /// Removes what a killed command left behind. It does nothing while another command is writing.
    pub(super) fn tidy(&self) {
        if self.may_have_litter()
            && let Ok(folder) = File::open(self.path(CASES))
            && folder.try_lock().is_ok()
        {
            self.remove_litter();
        }
    }

    fn marker(&self) -> PathBuf {
        self.path(CASES).join(MARKER_FILE)
    }

    fn new_problem_folders(&self) -> [PathBuf; 2] {
        [CASES, SOLUTIONS].map(|top| self.path(top).join(NEW_PROBLEM_FOLDER))
    }

    fn may_have_litter(&self) -> bool {
        self.marker().exists()
            || self
                .new_problem_folders()
                .iter()
                .any(|folder| folder.exists())
    }

    /// The caller holds the lock. Litter changes no result, so a failure to remove it is not an error.
    fn remove_litter(&self) {
        for folder in self.new_problem_folders() {
            let _ = fs::remove_dir_all(folder);
        }
        for entry in WalkDir::new(self.path(CASES))
            .follow_links(true)
            .into_iter()
            .flatten()
        {
            if entry.file_type().is_dir() {
                remove_abandoned_files(entry.path());
            } else if entry.path_is_symlink()
                && let Ok(target) = entry.path().canonicalize()
            {
                // A linked file is rewritten where it really is.
                remove_abandoned_files(folder_of(&target));
            }
        }
        let _ = fs::remove_file(self.marker());
    }
}

/// Writes the contents to a hidden file beside `path`.
pub(super) fn stage(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder_of(path))?;
    let mut file = create_locked_file(folder_of(path))?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn create_locked_file(folder: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder
        .prefix(PREFIX)
        .rand_bytes(RANDOM_CHARS)
        .suffix(SUFFIX);
    // These are the permissions that any new file gets before the umask. A temporary file would be private.
    builder.permissions(Permissions::from_mode(0o666));
    loop {
        let file = builder.tempfile_in(folder)?;
        // On a file system without locks, no other command can lock the file either, so none removes it.
        let _ = file.as_file().lock();
        // Another command may have taken the file for litter just before it was locked.
        let is_removed = file.as_file().metadata()?.nlink() == 0;
        if !is_removed {
            return Ok(file);
        }
    }
}

/// Removes the staged files, directly in a folder, whose commands have ended.
pub(super) fn remove_abandoned_files(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        let path = entry.path();
        if has_staged_name(&path)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(&path)
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(&path);
        }
    }
}

fn has_staged_name(path: &Path) -> bool {
    let Some(random) = name_of(path)
        .strip_prefix(PREFIX)
        .and_then(|rest| rest.strip_suffix(SUFFIX))
    else {
        return false;
    };
    random.len() == RANDOM_CHARS && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

pub(super) fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_staged_file_is_removed_only_once_its_writer_has_let_go() {
        let folder = tempfile::tempdir().unwrap();
        let (file, path) = stage(&folder.path().join("a"), b"text")
            .unwrap()
            .keep()
            .unwrap();
        remove_abandoned_files(folder.path());
        assert!(path.exists());
        file.unlock().unwrap();
        remove_abandoned_files(folder.path());
        assert!(!path.exists());
    }
}
