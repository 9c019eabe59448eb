//! Creates and edits files in a workspace, without ever overwriting the user's work.
//!
//! The caller of each method must hold [`Workspace::lock`]. Paths are relative to the workspace's root.

use std::path::{Path, PathBuf};

use super::Workspace;
use crate::error::{Error, Result};
use crate::files::write;

/// A case's id is its path without the extension, so `a.json`, `a.jsonl` and `a.in` would give the same id.
/// The empty extension stands for a folder of cases.
const EXTENSIONS_THAT_SHARE_AN_ID: [&str; 4] = ["", "json", "jsonl", "in"];

impl Workspace {
    /// Writes a new file. Returns `false`, and writes nothing, if a file with that name exists.
    pub fn create(&self, relative: &Path, contents: &[u8]) -> Result<bool> {
        // Taking the lock has already removed the temporary files of killed commands.
        write::create_without_cleanup(&self.path(relative), contents)
            .map_err(Error::io(relative, "write this file"))
    }

    /// Writes a case file named `<folder>/<stem>-N.json`, with the lowest N that is free. Returns its path.
    pub fn create_numbered(&self, folder: &Path, stem: &str, contents: &str) -> Result<PathBuf> {
        for number in 1.. {
            let path = folder.join(format!("{stem}-{number}.json"));
            let is_taken = EXTENSIONS_THAT_SHARE_AN_ID
                .iter()
                .any(|extension| self.path(path.with_extension(extension)).exists());
            if !is_taken && self.create(&path, contents.as_bytes())? {
                return Ok(path);
            }
        }
        Err(Error::at(folder, "no file name is free; remove some files"))
    }

    /// Replaces the contents of a file. Fails, and writes nothing, if the file no longer holds `old_contents`.
    pub(super) fn rewrite(
        &self,
        relative: &Path,
        old_contents: &[u8],
        new_contents: &[u8],
    ) -> Result<()> {
        let is_replaced =
            write::replace_if_unchanged(&self.path(relative), old_contents, new_contents)
                .map_err(Error::io(relative, "write this file"))?;
        if !is_replaced {
            let message = "this file changed while verdikt was running, so it was left alone; run the command again";
            return Err(Error::at(relative, message));
        }
        Ok(())
    }
}
