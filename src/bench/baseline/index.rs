//! `baseline.json`: which copy each of a problem's saved solutions is in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::workspace::{Workspace, write};

const FILE_NAME: &str = "baseline.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    /// By the solution's id.
    pub solutions: BTreeMap<String, Entry>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// The copy of the workspace's root, from the index's folder. It starts with the copy's number, and goes
    /// deeper if the copy also has files from above the root.
    pub root: PathBuf,
    /// The files that the solution reads by absolute paths, and so shares with today's code, with their hashes.
    pub shared: BTreeMap<PathBuf, String>,
}

impl Index {
    /// It is empty if nothing is saved in the folder.
    pub fn read(workspace: &Workspace, folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let bytes = match fs::read(workspace.path(&path)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            read => read.map_err(Error::io(&path, "read it"))?,
        };
        serde_json::from_slice(&bytes).map_err(|cause| {
            Error::at(
                &path,
                format!(
                    "this file is damaged: {cause}; save the baseline again, without --solution"
                ),
            )
        })
    }

    pub fn write(&self, workspace: &Workspace, folder: &Path) -> Result<()> {
        let path = folder.join(FILE_NAME);
        let text = serde_json::to_string_pretty(self).map_err(|cause| {
            Error::at(&path, format!("cannot write it: {cause}; rename that file"))
        })?;
        write::replace(&workspace.path(&path), (text + "\n").as_bytes())
    }

    pub fn uses_copy(&self, number: &str) -> bool {
        self.solutions
            .values()
            .any(|entry| entry.root.starts_with(number))
    }
}

pub fn hash_text(hash: u64) -> String {
    format!("{hash:016x}")
}
