//! Writes that are whole or absent, and that never replace what we did not just read.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{CASES, Workspace};
use crate::error::{Error, Result};

impl Workspace {
    /// While the file is open, no other command is between reading the workspace and writing to it.
    pub fn lock(&self) -> Result<File> {
        let folder = File::open(self.path(CASES)).and_then(|folder| folder.lock().map(|()| folder));
        folder.map_err(Error::io(CASES, "lock it"))
    }

    /// Whether the file was written: it is not if one of that name exists.
    pub fn create(&self, relative: &Path, contents: &[u8]) -> Result<bool> {
        create(&self.path(relative), contents).map_err(Error::io(relative, "write it"))
    }

    /// Writes `<folder>/<stem>-N.json`, with the first N that gives an id of its own.
    pub fn create_numbered(&self, folder: &Path, stem: &str, contents: &str) -> Result<PathBuf> {
        for number in 1.. {
            let path = folder.join(format!("{stem}-{number}.json"));
            let is_taken = |extension| self.path(path.with_extension(extension)).exists();
            let is_free = !["", "json", "jsonl", "in"].into_iter().any(is_taken);
            if is_free && self.create(&path, contents.as_bytes())? {
                return Ok(path);
            }
        }
        Err(Error::at(folder, "no file name is free; remove some files"))
    }

    /// Replaces a file's contents, unless they have changed since they were `before`.
    pub fn rewrite(&self, relative: &Path, before: &[u8], after: &[u8]) -> Result<()> {
        let attempt = || -> io::Result<bool> {
            // A link stays a link, and the file keeps its permissions.
            let path = self.path(relative).canonicalize()?;
            let staged = stage(&path, after)?;
            staged.as_file().set_permissions(path.metadata()?.permissions())?;
            let is_unchanged = fs::read(&path)? == before;
            if is_unchanged {
                staged.persist(&path)?;
            }
            Ok(is_unchanged)
        };
        if !attempt().map_err(Error::io(relative, "write it"))? {
            let message = "the file changed meanwhile and was left alone; run the command again";
            return Err(Error::at(relative, message));
        }
        Ok(())
    }
}

/// Whether the file was written: it is not if one of that name exists.
pub fn create(path: &Path, contents: &[u8]) -> io::Result<bool> {
    match stage(path, contents)?.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(refusal) if refusal.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(refusal) => Err(refusal.error),
    }
}

/// For reports and other files that are ours to regenerate.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let attempt = || {
        // Renaming over a device such as /dev/stdout, or over a link, would destroy it.
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(path, contents);
        }
        stage(path, contents)?.persist(path)?;
        Ok(())
    };
    attempt().map_err(Error::io(path, "write it"))
}

/// The contents in a dotfile beside `path`, which discovery passes over.
fn stage(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // What any new file gets before the umask. A temporary one would be private.
    let permissions = Permissions::from_mode(0o666);
    let mut file =
        tempfile::Builder::new().prefix(".verdikt-").permissions(permissions).tempfile_in(folder)?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}
