//! Creates the temporary folders that users' programs work in.
//!
//! A folder is removed when its `TempDir` is dropped. If verdikt is killed before that, the
//! [cleanup shell](super::cleanup) removes the folder.

use std::fs::{DirBuilder, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{env, fmt};

use tempfile::TempDir;

use super::cleanup;
use crate::error::Error;

/// These permissions keep the machine's other users out of a folder.
const OWNER_ONLY: u32 = 0o700;
/// A file system counts as full if it cannot take this many more bytes.
const MIN_FREE_BYTES: usize = 32 << 10;

/// Creates an empty folder for one process to work in.
pub fn create_folder() -> io::Result<TempDir> {
    tempfile::Builder::new()
        .prefix(cleanup::folder_prefix()?)
        .permissions(Permissions::from_mode(OWNER_ONLY))
        .tempdir()
        .map_err(TempFolderError::wrap)
}

/// Creates an empty folder through which verdikt exchanges files with a checker or an interactor,
/// for one call. The checker or interactor may write to this folder.
pub fn create_exchange_folder() -> io::Result<TempDir> {
    tempfile::tempdir_in(exchange_root()?)
}

/// Returns the parent of every folder from [`create_exchange_folder`], and creates it if needed.
///
/// The list of folders that a sandboxed process may write to cannot change after the process has
/// started, and one process serves many calls of a checker. So the folders of those calls need a
/// common parent. The sandbox does not let solutions write to that parent.
pub fn exchange_root() -> io::Result<PathBuf> {
    let name = format!("{}exchange", cleanup::folder_prefix()?);
    let path = std::path::absolute(env::temp_dir().join(name))?;
    if let Err(error) = DirBuilder::new().mode(OWNER_ONLY).create(&path)
        && error.kind() != ErrorKind::AlreadyExists
    {
        return Err(TempFolderError::wrap(error));
    }
    Ok(path)
}

/// Fails if the disk that holds `folder` is full. A program that could not write its files there
/// must not get a verdict for that.
pub fn check_free_space(folder: &Path) -> io::Result<()> {
    let Err(error) = write_test_file(folder) else {
        return Ok(());
    };
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Err(TempFolderError::wrap(error)),
        // The program may have removed or locked its own folder. The machine is not to blame.
        _ => Ok(()),
    }
}

fn write_test_file(folder: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder)?.write_all(&[0; MIN_FREE_BYTES])
}

/// An error in writing temporary files. It travels inside an `io::Error`, so that the final
/// message can name the temporary folder instead of the user's program.
#[derive(Debug)]
pub struct TempFolderError(io::Error);

impl TempFolderError {
    pub fn wrap(cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), Self(cause))
    }

    /// Returns the error to show to the user, or `None` if `error` is not from [`Self::wrap`].
    pub fn to_user_error(error: &io::Error) -> Option<Error> {
        let Self(cause) = error.get_ref()?.downcast_ref()?;
        let message = format!(
            "cannot write temporary files here: {cause}; \
             free some space there, or set TMPDIR to another folder"
        );
        Some(Error::at(env::temp_dir(), message))
    }
}

impl fmt::Display for TempFolderError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for TempFolderError {}
