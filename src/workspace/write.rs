//! Writes that are whole or absent, and that never replace a file of the user's.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

use super::Workspace;
use super::staging::{folder_of, remove_abandoned_files, stage};
use crate::error::{Error, Result};

/// How much of a file is read to tell whether verdikt wrote it.
const MAX_INSPECTED_BYTES: u64 = 64 << 20;

impl Workspace {
    /// Whether the file was written: it is not if one of that name exists. The caller holds the lock.
    pub fn create(&self, relative: &Path, contents: &[u8]) -> Result<bool> {
        write_new(&self.path(relative), contents).map_err(Error::io(relative, "write it"))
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
            staged
                .as_file()
                .set_permissions(path.metadata()?.permissions())?;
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
    remove_abandoned_files(folder_of(path));
    write_new(path, contents)
}

fn write_new(path: &Path, contents: &[u8]) -> io::Result<bool> {
    match stage(path, contents)?.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(refusal) if refusal.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(refusal) => Err(refusal.error),
    }
}

/// Only for a file in one of verdikt's own folders. Any other path goes through an [`OutputKind`].
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let attempt = || {
        // Renaming over a device such as /dev/null, or over a link, would destroy it.
        if path
            .symlink_metadata()
            .is_ok_and(|metadata| !metadata.is_file())
        {
            return fs::write(path, contents);
        }
        remove_abandoned_files(folder_of(path));
        stage(path, contents)?.persist(path)?;
        Ok(())
    };
    attempt().map_err(Error::io(path, "write it"))
}

/// A kind of file, such as a report, that a command writes at a path where the user may have a file of their own.
/// It may replace only an empty file, or an earlier file of the same kind.
pub struct OutputKind {
    /// What a message calls such a file, as in "a JUnit report".
    pub name: &'static str,
    /// What the user can do about a file that is in the way.
    pub remedy: &'static str,
    /// Whether verdikt wrote a file that starts with this text.
    pub is_own: fn(&str) -> bool,
}

impl OutputKind {
    /// Fails if writing there would destroy something. A command calls this before it starts its work.
    pub fn check(&self, path: &Path) -> Result<()> {
        let metadata = match fs::metadata(path) {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(error) => return Err(Error::io(path, "write it")(error)),
        };
        if metadata.is_dir() {
            return Err(Error::at(
                path,
                format!("this is a folder; name a file for {}", self.name),
            ));
        }
        let is_stream = metadata.file_type().is_char_device() || metadata.file_type().is_fifo();
        if is_stream || standard_stream_at(&metadata).is_some() {
            return Ok(());
        }
        if metadata.is_file() && (metadata.len() == 0 || self.is_at(path)?) {
            return Ok(());
        }
        let Self { name, remedy, .. } = self;
        Err(Error::at(
            path,
            format!("this file is not {name} from verdikt, so it was left alone; {remedy}"),
        ))
    }

    /// Whether the file at this path is of this kind.
    pub fn is_at(&self, path: &Path) -> Result<bool> {
        let mut start = Vec::new();
        let file = File::open(path).map_err(Error::io(path, "read it"))?;
        file.take(MAX_INSPECTED_BYTES)
            .read_to_end(&mut start)
            .map_err(Error::io(path, "read it"))?;
        Ok((self.is_own)(&String::from_utf8_lossy(&start)))
    }

    pub fn write(&self, path: &Path, contents: &[u8]) -> Result<()> {
        // The user may have saved a file there while the command ran.
        self.check(path)?;
        // Opening /dev/stdout again would empty the file that the shell has redirected it to.
        if let Ok(metadata) = fs::metadata(path)
            && let Some(mut stream) = standard_stream_at(&metadata)
        {
            return stream
                .write_all(contents)
                .map_err(Error::io(path, "write it"));
        }
        replace(path, contents)
    }
}

/// Our own standard output or standard error, if it is this file.
fn standard_stream_at(file: &Metadata) -> Option<File> {
    let descriptors = [
        io::stdout().as_fd().try_clone_to_owned(),
        io::stderr().as_fd().try_clone_to_owned(),
    ];
    let is_same_file = |stream: &File| {
        stream
            .metadata()
            .is_ok_and(|metadata| metadata.dev() == file.dev() && metadata.ino() == file.ino())
    };
    descriptors
        .into_iter()
        .flatten()
        .map(File::from)
        .find(is_same_file)
}
