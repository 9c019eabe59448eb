//! Writes files safely: a file is never left half-written, and a user's file is never overwritten by accident.
//!
//! The contents first go to a hidden temporary file, which is then renamed. Choose the function by what you write:
//!
//! | To write | Use |
//! |---|---|
//! | A new file | [`create`] |
//! | An edit of a user's file | [`replace_if_unchanged`] |
//! | A file in one of verdikt's own folders | [`replace`] |
//! | A report, at a path where a file of the user might already exist | [`OutputKind::write`] |

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::Path;

use super::staging::{remove_abandoned_files_beside, stage};
use crate::error::{Error, Result};

/// At most this much of a file is read to tell whether verdikt wrote it.
const MAX_INSPECTED_BYTES: u64 = 64 << 20;

/// Writes a new file. Returns `false`, and writes nothing, if a file with that name exists.
pub fn create(path: &Path, contents: &[u8]) -> io::Result<bool> {
    remove_abandoned_files_beside(path);
    create_without_cleanup(path, contents)
}

/// Does the same as [`create`], but does not search the folder for temporary files that killed commands left.
/// This is for a caller that has its own way to remove them.
pub fn create_without_cleanup(path: &Path, contents: &[u8]) -> io::Result<bool> {
    match stage(path, contents)?.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(not_renamed) if not_renamed.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(not_renamed) => Err(not_renamed.error),
    }
}

/// Replaces the contents of a file. Returns `false`, and writes nothing, if the file no longer holds
/// `old_contents`. A link stays a link, and the file keeps its permissions.
pub fn replace_if_unchanged(
    path: &Path,
    old_contents: &[u8],
    new_contents: &[u8],
) -> io::Result<bool> {
    let real_path = path.canonicalize()?;
    let staged = stage(&real_path, new_contents)?;
    staged
        .as_file()
        .set_permissions(real_path.metadata()?.permissions())?;
    if fs::read(&real_path)? != old_contents {
        return Ok(false);
    }
    staged.persist(&real_path)?;
    Ok(true)
}

/// Writes a file, and replaces whatever file has that name.
///
/// Use this only in verdikt's own folders. For any other path, use an [`OutputKind`].
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    // Renaming over a link, or over a device such as /dev/null, would destroy it, so such a path is written directly.
    let is_special = path
        .symlink_metadata()
        .is_ok_and(|metadata| !metadata.is_file());
    let result = if is_special {
        fs::write(path, contents)
    } else {
        replace_by_renaming(path, contents)
    };
    result.map_err(Error::io(path, "write this file"))
}

fn replace_by_renaming(path: &Path, contents: &[u8]) -> io::Result<()> {
    remove_abandoned_files_beside(path);
    stage(path, contents)?.persist(path)?;
    Ok(())
}

/// A kind of file, such as a JUnit report, that a command writes at a path where a file of the user might
/// already exist.
///
/// The command is allowed to replace only an empty file, or an earlier file of the same kind.
pub struct OutputKind {
    /// What a message calls such a file, as in "a JUnit report".
    pub name: &'static str,
    /// What the user can do if another file is in the way.
    pub remedy: &'static str,
    /// Returns whether a file that starts with this text is of this kind, and was written by verdikt.
    pub is_from_verdikt: fn(&str) -> bool,
}

impl OutputKind {
    /// Fails if writing to this path would destroy something. A command calls this before it starts its work.
    pub fn check(&self, path: &Path) -> Result<()> {
        let Self { name, remedy, .. } = self;
        let metadata = match fs::metadata(path) {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(error) => return Err(Error::io(path, "write this file")(error)),
        };
        if metadata.is_dir() {
            return Err(Error::at(
                path,
                format!("this is a folder; give the path of a file for {name}"),
            ));
        }
        let is_device_or_pipe =
            metadata.file_type().is_char_device() || metadata.file_type().is_fifo();
        if is_device_or_pipe || as_standard_stream(&metadata).is_some() {
            return Ok(());
        }
        if metadata.is_file() && (metadata.len() == 0 || self.matches_file(path)?) {
            return Ok(());
        }
        let message =
            format!("this file is not {name} from verdikt, so it was left alone; {remedy}");
        Err(Error::at(path, message))
    }

    /// Returns whether the file at this path is of this kind.
    pub fn matches_file(&self, path: &Path) -> Result<bool> {
        let file = File::open(path).map_err(Error::io(path, "read this file"))?;
        let mut first_bytes = Vec::new();
        file.take(MAX_INSPECTED_BYTES)
            .read_to_end(&mut first_bytes)
            .map_err(Error::io(path, "read this file"))?;
        Ok((self.is_from_verdikt)(&String::from_utf8_lossy(
            &first_bytes,
        )))
    }

    /// Writes the file, unless that would destroy something.
    pub fn write(&self, path: &Path, contents: &[u8]) -> Result<()> {
        // The user may have saved a file there while the command ran.
        self.check(path)?;
        // For a path such as /dev/stdout, we write to the stream that is already open. Opening the path again
        // would empty the file to which the shell has redirected that stream.
        if let Ok(metadata) = fs::metadata(path)
            && let Some(mut stream) = as_standard_stream(&metadata)
        {
            return stream
                .write_all(contents)
                .map_err(Error::io(path, "write this file"));
        }
        replace(path, contents)
    }
}

/// Returns our standard output or standard error, if that stream is the file with this metadata.
fn as_standard_stream(file: &Metadata) -> Option<File> {
    let descriptors = [
        io::stdout().as_fd().try_clone_to_owned(),
        io::stderr().as_fd().try_clone_to_owned(),
    ];
    for descriptor in descriptors.into_iter().flatten() {
        let stream = File::from(descriptor);
        if let Ok(metadata) = stream.metadata()
            && metadata.dev() == file.dev()
            && metadata.ino() == file.ino()
        {
            return Some(stream);
        }
    }
    None
}
