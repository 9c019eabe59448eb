//! Copies files into a new folder, in such a way that relative paths between them still work. This
//! is used to save a *baseline*, which is a version of the solutions to time later versions
//! against.
//!
//! Usually the new folder corresponds to the workspace's root. But a solution may include a file
//! from outside the workspace, such as `../lib/dsu.h`. The new folder then corresponds to a folder
//! further up, so that the same relative path leads to a copy of that file:
//!
//! ```text
//! /home/me/contest/solutions/p/a.cpp  ->  DESTINATION/contest/solutions/p/a.cpp
//! /home/me/lib/dsu.h                  ->  DESTINATION/lib/dsu.h
//! ```

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::write;

/// A copy of some of the files in a folder. All paths given to its methods are absolute paths of
/// the original files.
pub struct FolderCopy {
    /// The folder that is copied from.
    original: PathBuf,
    /// The folder that is copied to.
    pub destination: PathBuf,
}

impl FolderCopy {
    /// Chooses the folder to copy from, without copying anything yet. That folder is `root`, the
    /// workspace's root. If any of `paths` leads out of `root`, it is instead the nearest folder
    /// above `root` that all of the paths stay inside.
    pub fn new(root: &Path, paths: &[&PathBuf], destination: PathBuf) -> Self {
        let mut original = root.to_owned();
        for path in paths {
            for location in locations_visited(root, path) {
                while !location.starts_with(&original) {
                    original.pop();
                }
            }
        }
        Self {
            original,
            destination,
        }
    }

    /// Returns where the copy of `path` belongs, relative to the destination.
    pub fn relative_path(&self, path: &Path) -> PathBuf {
        normalize(path)
            .strip_prefix(&self.original)
            .expect("the original folder contains every path")
            .to_owned()
    }

    pub fn copy_file(&self, file: &Path) -> Result<()> {
        let target = self.create_folders_for(file)?;
        // Two paths may lead to the same file. Its first copy might be read-only, so copying it a
        // second time could fail.
        if !target.exists() {
            fs::copy(file, &target).map_err(Error::io(file, "copy this file to the baseline"))?;
        }
        Ok(())
    }

    /// Writes `text` to the path where the copy of `file` belongs.
    pub fn write_file(&self, file: &Path, text: &str) -> Result<()> {
        write::replace(&self.create_folders_for(file)?, text.as_bytes())
    }

    /// Creates the folders for the copy of `file`, and returns the path of that copy.
    ///
    /// It creates every folder that the path passes through, because `a/../b.h` can be opened only
    /// if `a` exists.
    fn create_folders_for(&self, file: &Path) -> Result<PathBuf> {
        for folder in file.ancestors().skip(1) {
            if normalize(folder).starts_with(&self.original) {
                let target = self.destination.join(self.relative_path(folder));
                fs::create_dir_all(&target).map_err(Error::io(&target, "make this folder"))?;
            }
        }
        Ok(self.destination.join(self.relative_path(file)))
    }
}

/// Returns the file or folder that `path` leads to. If the path starts with `root`, the result also
/// has every folder that the path passes through from there on. For `ROOT/../lib/dsu.h`, those
/// folders are `ROOT`, the parent of `ROOT`, and `lib`.
fn locations_visited(root: &Path, path: &Path) -> Vec<PathBuf> {
    let prefixes = path
        .ancestors()
        .take_while(|prefix| prefix.starts_with(root));
    let mut locations: Vec<PathBuf> = prefixes.map(normalize).collect();
    locations.push(normalize(path));
    locations
}

/// Resolves each `..` in a path. It does not follow symbolic links, because a copy has none.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            normalized.pop();
        } else {
            normalized.push(component);
        }
    }
    normalized
}
