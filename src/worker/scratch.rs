//! Temporary folders, which are removed however verdikt ends.

use std::env;
use std::fs::{DirBuilder, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::group::Guardian;
use crate::error::Error;

/// Other users of the machine have no business in these folders.
const OWNER_ONLY: u32 = 0o700;
/// A file system that cannot take this many more bytes counts as full.
const PROBE_BYTES: usize = 32 << 10;

/// An empty folder for one process to work in.
pub fn folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    builder
        .prefix(Guardian::scratch_prefix()?)
        .permissions(Permissions::from_mode(OWNER_ONLY));
    builder.tempdir().map_err(Unusable::wrap)
}

/// An empty folder for the files of one call of a checker or an interactor, which may write to it.
pub fn exchange_folder() -> io::Result<TempDir> {
    tempfile::tempdir_in(exchange_root()?)
}

/// The folder that holds every [`exchange_folder`].
///
/// A process learns where it may write when it starts, and a checker's process serves many calls. So the
/// folders of those calls need a common parent, to which no solution may write.
pub fn exchange_root() -> io::Result<PathBuf> {
    let path = env::temp_dir().join(format!("{}exchange", Guardian::scratch_prefix()?));
    let path = std::path::absolute(path)?;
    match DirBuilder::new().mode(OWNER_ONLY).create(&path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(Unusable::wrap(error)),
        _ => Ok(path),
    }
}

/// Fails if the disk that holds a program's folder is full, since the program is then not to blame for what
/// it could not write.
pub fn check_for_room(folder: &Path) -> io::Result<()> {
    let probe =
        tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[0; PROBE_BYTES]));
    match probe {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded
            ) =>
        {
            Err(Unusable::wrap(error))
        }
        // The program may have removed or locked its own folder, and that is its own doing.
        _ => Ok(()),
    }
}

/// Marks an error as trouble with the folder for temporary files, so that no program is blamed for it.
#[derive(Debug)]
pub struct Unusable(io::Error);

impl Unusable {
    pub fn wrap(cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), Self(cause))
    }

    /// What to tell the user, if `error` has this mark.
    pub fn report(error: &io::Error) -> Option<Error> {
        let Self(cause) = error.get_ref()?.downcast_ref()?;
        let remedy = "free some space there, or set TMPDIR to another folder";
        Some(Error::at(
            env::temp_dir(),
            format!("cannot write temporary files here: {cause}; {remedy}"),
        ))
    }
}

impl std::fmt::Display for Unusable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Unusable {}
