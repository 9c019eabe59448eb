//! The lock that lets only one command at a time write to a workspace, and the cleanup after a killed command.
//!
//! The lock is a file lock on the `cases/` folder, so the system releases it when its command dies. A command
//! that is killed while writing leaves hidden temporary files behind. Searching the whole workspace for them on
//! every run would be slow, so the holder of the lock also creates a marker file, and removes the marker at the end.
//! If the marker exists while the lock is free, a command was killed, and only then is the workspace searched.

use std::fs::{self, File};
use std::path::PathBuf;

use walkdir::WalkDir;

use super::Workspace;
use crate::error::{Error, Result};
use crate::files::staging::{remove_abandoned_files, remove_abandoned_files_beside};
use crate::files::{CASES, SOLUTIONS};

/// The hidden folder, in `cases/` and in `solutions/`, in which `verdikt new` puts a problem together.
pub const NEW_PROBLEM_FOLDER: &str = ".verdikt-new";
/// This file exists in `cases/` while a command holds the lock.
const MARKER_FILE: &str = ".verdikt-writing";

/// Holds the workspace's lock until it is dropped.
pub struct WorkspaceLock {
    marker_path: PathBuf,
    /// The open `cases/` folder. Dropping this handle releases the lock.
    _locked_folder: File,
}

impl Drop for WorkspaceLock {
    fn drop(&mut self) {
        // If the marker stays, the only cost is that the next command searches the workspace once.
        let _ = fs::remove_file(&self.marker_path);
    }
}

impl Workspace {
    /// Takes the lock. If another command holds it, this waits for that command.
    pub fn lock(&self) -> Result<WorkspaceLock> {
        let folder = File::open(self.path(CASES)).map_err(Error::io(CASES, "lock this folder"))?;
        folder
            .lock()
            .map_err(Error::io(CASES, "lock this folder"))?;
        if self.may_have_leftovers() {
            self.remove_leftovers();
        }
        // An error is ignored, because a command that has nothing to store must work in a read-only workspace.
        let _ = File::create_new(self.marker_path());
        Ok(WorkspaceLock {
            marker_path: self.marker_path(),
            _locked_folder: folder,
        })
    }

    /// Removes what a killed command left behind. This does nothing while another command holds the lock.
    pub(super) fn clean_up_after_killed_command(&self) {
        if self.may_have_leftovers()
            && let Ok(folder) = File::open(self.path(CASES))
            && folder.try_lock().is_ok()
        {
            self.remove_leftovers();
        }
    }

    fn marker_path(&self) -> PathBuf {
        self.path(CASES).join(MARKER_FILE)
    }

    fn new_problem_folders(&self) -> [PathBuf; 2] {
        [CASES, SOLUTIONS].map(|parent| self.path(parent).join(NEW_PROBLEM_FOLDER))
    }

    fn may_have_leftovers(&self) -> bool {
        self.marker_path().exists()
            || self
                .new_problem_folders()
                .iter()
                .any(|folder| folder.exists())
    }

    /// Removes the temporary files and folders of killed commands. The caller must hold the lock.
    /// Leftovers do not affect any result, so errors are ignored.
    fn remove_leftovers(&self) {
        for folder in self.new_problem_folders() {
            let _ = fs::remove_dir_all(folder);
        }
        let walker = WalkDir::new(self.path(CASES)).follow_links(true);
        for entry in walker.into_iter().flatten() {
            if entry.file_type().is_dir() {
                remove_abandoned_files(entry.path());
            } else if entry.path_is_symlink()
                && let Ok(target) = entry.path().canonicalize()
            {
                // When a linked file is edited, the temporary file is created beside the link's target.
                remove_abandoned_files_beside(&target);
            }
        }
        let _ = fs::remove_file(self.marker_path());
    }
}
