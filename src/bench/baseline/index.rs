//! Reads and writes `baseline.json`, the index of the solutions that a baseline has for one
//! problem.
//!
//! A baseline is a saved version of the solutions, against which later versions are timed. Each
//! save copies the user's files into a new folder, whose name is a number. The index says which of
//! these copies holds each solution:
//!
//! ```text
//! .verdikt/baselines/before/two-sum/
//!     baseline.json                 the index: a.rs is in copy 1, and b.rs is in copy 2
//!     1/solutions/two-sum/a.rs
//!     2/solutions/two-sum/b.rs
//! ```
//!
//! Users keep their baselines when they upgrade verdikt, so the JSON keys must not change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files::write;
use crate::language::fingerprint;
use crate::workspace::Workspace;

const FILE_NAME: &str = "baseline.json";

/// The contents of `baseline.json`.
#[derive(Default, Serialize, Deserialize)]
pub struct BaselineIndex {
    /// The saved solutions, by their ids, such as `a.rs`.
    pub solutions: BTreeMap<String, IndexEntry>,
}

/// Where one solution is saved.
#[derive(Serialize, Deserialize)]
pub struct IndexEntry {
    /// The folder that holds the copy of the workspace, relative to the index's folder. It is
    /// usually just the copy's number, such as `1`.
    ///
    /// Suppose that the workspace is `/home/me/contest`, and that a solution includes
    /// `../lib/dsu.h` from outside it. The copy then has `1/lib` beside `1/contest`, and this path
    /// is `1/contest`.
    pub root: PathBuf,
    /// The files that the solution reads by absolute paths, each with its [`hash_file`] at the time
    /// of the save. The saved code reads the originals of these files, not copies, so an edit to
    /// one of them would change the saved solution too. The hashes detect such an edit.
    #[serde(rename = "shared")]
    pub absolute_path_files: BTreeMap<PathBuf, String>,
}

impl BaselineIndex {
    /// Reads the index in `folder`. The index is empty if nothing has been saved there.
    pub fn read(workspace: &Workspace, folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let bytes = match fs::read(workspace.path(&path)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            result => result.map_err(Error::io(&path, "read this file"))?,
        };
        serde_json::from_slice(&bytes).map_err(|cause| {
            let advice = "save the baseline again, without --solution";
            Error::at(&path, format!("this file is damaged: {cause}; {advice}"))
        })
    }

    /// Replaces the index in `folder`, in one step.
    pub fn write(&self, workspace: &Workspace, folder: &Path) -> Result<()> {
        let path = folder.join(FILE_NAME);
        // This fails only if a path is not valid UTF-8, which JSON cannot hold.
        let text = serde_json::to_string_pretty(self).map_err(|cause| {
            let advice = "rename the file or folder whose name is not valid UTF-8";
            Error::at(&path, format!("cannot write this file: {cause}; {advice}"))
        })?;
        write::replace(&workspace.path(&path), (text + "\n").as_bytes())
    }

    /// Returns whether any solution is in the copy with this number.
    pub fn uses_copy(&self, number: &str) -> bool {
        let mut entries = self.solutions.values();
        entries.any(|entry| entry.root.starts_with(number))
    }
}

/// Returns the hash of a file, in the form in which the index stores it.
pub fn hash_file(path: &Path) -> String {
    format!("{:016x}", fingerprint(path))
}
