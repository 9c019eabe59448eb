//! Writes a draft (a problem that was built in memory) to the workspace, overwriting nothing.
//!
//! The files are first written to a hidden staging folder in `cases/` and another in `solutions/`.
//! They are moved into place only after all of them have been written, so a full disk or a
//! conflict with an existing file does not leave half a problem behind.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Draft, FileContents};
use crate::error::{Error, Result};
use crate::files::{CASES, SOLUTIONS};
use crate::workspace::{NEW_PROBLEM_FOLDER, Workspace};

impl Draft {
    /// Writes the draft's files, and returns their paths. A file that already exists with the same
    /// contents is not written or listed.
    pub fn install(&self, workspace: &Workspace) -> Result<Vec<PathBuf>> {
        let _lock = workspace.lock()?;
        // Another process may have made the problem since this draft was started.
        if self.is_new() && is_taken(&workspace.path(self.problem_file())) {
            return Err(self.already_exists_error());
        }
        let result = self.stage_and_move(workspace);
        for top_folder in [CASES, SOLUTIONS] {
            // After a success the staging folder has usually been renamed, so the error is ignored.
            let _ = fs::remove_dir_all(workspace.path(top_folder).join(NEW_PROBLEM_FOLDER));
        }
        result
    }

    fn stage_and_move(&self, workspace: &Workspace) -> Result<Vec<PathBuf>> {
        let mut written = Vec::new();
        for (path, contents) in &self.files {
            stage_file(workspace, path, contents, &mut written)?;
        }
        if self.is_new() {
            let contents = FileContents::Bytes(self.problem_json().into());
            stage_file(workspace, &self.problem_file(), &contents, &mut written)?;
        }

        // The problem exists as soon as its `problem.json` does, so `cases/` comes last.
        for top_folder in [SOLUTIONS, CASES] {
            let staging_folder = workspace.path(top_folder).join(NEW_PROBLEM_FOLDER);
            let folder = Path::new(top_folder).join(&self.name);
            // The staging folder does not exist yet if no file was written to it.
            fs::create_dir_all(&staging_folder).map_err(Error::io(&folder, "write this folder"))?;
            move_into_place(&staging_folder, &workspace.path(&folder))
                .map_err(Error::io(&folder, "write this folder"))?;
        }
        Ok(written)
    }
}

/// Writes the file that belongs at `path` to the staging folder, and adds `path` to `written`.
/// Does nothing if the workspace has the same file already, and fails if it has a different one.
fn stage_file(
    workspace: &Workspace,
    path: &Path,
    contents: &FileContents,
    written: &mut Vec<PathBuf>,
) -> Result<()> {
    let bytes = match contents {
        FileContents::Bytes(bytes) => Cow::Borrowed(bytes),
        FileContents::CopyOf(original) => {
            Cow::Owned(fs::read(original).map_err(Error::io(original, "read this file"))?)
        }
    };
    let destination = workspace.path(path);
    if is_taken(&destination) {
        if fs::read(destination).is_ok_and(|existing| existing == *bytes) {
            return Ok(());
        }
        let message = "a different file has this name already; move that file away, or rename \
                       the file that you are adding";
        return Err(Error::at(path, message));
    }
    write_new_file(&workspace.path(staging_path(path)), &bytes)
        .map_err(Error::io(path, "write this file"))?;
    written.push(path.to_owned());
    Ok(())
}

/// Returns whether anything exists at `path`. Unlike `Path::exists`, it counts a broken link.
fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Replaces the problem's name in a path like `cases/two-sum/1.in` with the staging folder's name.
fn staging_path(path: &Path) -> PathBuf {
    let mut components: Vec<_> = path.iter().collect();
    components[1] = NEW_PROBLEM_FOLDER.as_ref();
    components.into_iter().collect()
}

/// Creates a file and its parent folders. Fails if the file exists, which happens when two names
/// differ only in case and the file system ignores case.
fn write_new_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    let mut file = File::create_new(path)?;
    file.write_all(contents)?;
    file.sync_all()
}

/// Renames `from` to `to`. If `to` is an existing folder, moves the contents of `from` into it.
fn move_into_place(from: &Path, to: &Path) -> io::Result<()> {
    if !to.is_dir() {
        return fs::rename(from, to);
    }
    for entry in from.read_dir()? {
        let entry = entry?;
        move_into_place(&entry.path(), &to.join(entry.file_name()))?;
    }
    Ok(())
}
