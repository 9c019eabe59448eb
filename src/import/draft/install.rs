//! Writes a draft: all of it or none of it, and over nothing.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{CASES, Contents, Draft, SOLUTIONS};
use crate::error::{Error, Result};
use crate::workspace::{NEW_PROBLEM_FOLDER, Workspace};

impl Draft {
    /// Returns the files written. One that is already there with the same contents is left alone.
    pub fn install(&self, workspace: &Workspace) -> Result<Vec<PathBuf>> {
        let _lock = workspace.lock()?;
        if self.is_new()
            && workspace
                .path(self.problem_file())
                .symlink_metadata()
                .is_ok()
        {
            return Err(self.exists_already());
        }
        let written = self.stage(workspace).and_then(|written| {
            // The folder that has `problem.json` makes it a problem, and comes last.
            for top in [SOLUTIONS, CASES].map(Path::new) {
                let stage = workspace.path(top).join(NEW_PROBLEM_FOLDER);
                let folder = top.join(&self.name);
                let moved = fs::create_dir_all(&stage)
                    .and_then(|()| move_in(&stage, &workspace.path(&folder)));
                moved.map_err(Error::io(folder, "write it"))?;
            }
            Ok(written)
        });
        for top in [CASES, SOLUTIONS] {
            // After a success the folder has usually been renamed, so there is nothing to remove.
            let _ = fs::remove_dir_all(workspace.path(top).join(NEW_PROBLEM_FOLDER));
        }
        written
    }

    fn stage(&self, workspace: &Workspace) -> Result<Vec<PathBuf>> {
        let mut written = Vec::new();
        let problem = self.is_new().then(|| {
            (
                self.problem_file(),
                Contents::Bytes(self.problem_text().into()),
            )
        });
        for (path, contents) in self.files.iter().chain(&problem) {
            let bytes = match contents {
                Contents::Bytes(bytes) => Cow::Borrowed(bytes),
                Contents::CopyOf(path) => {
                    Cow::Owned(fs::read(path).map_err(Error::io(path, "read it"))?)
                }
            };
            if workspace.path(path).symlink_metadata().is_err() {
                let mut parts = Vec::from_iter(path);
                parts[1] = NEW_PROBLEM_FOLDER.as_ref();
                let staged = workspace.path(PathBuf::from_iter(parts));
                write_new_file(&staged, &bytes).map_err(Error::io(path, "write it"))?;
                written.push(path.clone());
            } else if !fs::read(workspace.path(path)).is_ok_and(|present| present == *bytes) {
                let message = "a different file has this name; move it away, or rename the new one";
                return Err(Error::at(path, message));
            }
        }
        Ok(written)
    }
}

/// Fails if the file exists, as when two names differ only in case and the file system ignores case.
fn write_new_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    let mut file = File::create_new(path)?;
    file.write_all(contents)?;
    file.sync_all()
}

/// In one step, unless the folder is there already.
fn move_in(from: &Path, to: &Path) -> io::Result<()> {
    if !to.is_dir() {
        return fs::rename(from, to);
    }
    from.read_dir()?.try_for_each(|entry| {
        entry.and_then(|entry| move_in(&entry.path(), &to.join(entry.file_name())))
    })
}
