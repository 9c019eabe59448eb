//! Computes a file's *fingerprint*, which is a hash of its contents.
//!
//! Many builds read the same headers and libraries. So this process remembers each fingerprint,
//! and hashes a file again only if the file system says that the file has changed.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

/// The fingerprint of anything that is not a readable file.
pub const NO_FILE: u64 = 0;

const BUFFER_BYTES: usize = 64 << 10;

/// Some file systems count time in whole seconds. So two writes that are less than this far apart
/// can give a file the same change time.
const MAX_CLOCK_STEP: Duration = Duration::from_secs(2);

/// Identifies one version of one file by its metadata, without reading the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileVersion {
    device: u64,
    inode: u64,
    length: u64,
    /// The change time (`ctime`), in seconds and nanoseconds. A program can set a file's
    /// modification time to an earlier value, but it cannot do that to the change time. So only the
    /// change time reliably shows an edit.
    changed: (i64, i64),
}

impl FileVersion {
    pub fn new(metadata: &Metadata) -> Self {
        Self {
            device: metadata.dev(),
            inode: metadata.ino(),
            length: metadata.len(),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    pub fn is_older_than(self, other: Self) -> bool {
        self.changed < other.changed
    }

    /// Returns whether this version is old enough that any later write will get a different change
    /// time. Only then is it safe to remember the version's hash.
    fn is_stable(self) -> bool {
        let (seconds, _nanoseconds) = self.changed;
        let changed = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.unsigned_abs());
        changed.elapsed().is_ok_and(|age| age > MAX_CLOCK_STEP)
    }
}

/// Returns a hash of the whole file, or [`NO_FILE`] if `path` is not a readable file.
pub fn fingerprint(path: &Path) -> u64 {
    let version = match path.metadata() {
        Ok(metadata) if metadata.is_file() => FileVersion::new(&metadata),
        _ => return NO_FILE,
    };
    if let Some(&hash) = known_hashes().get(&version) {
        return hash;
    }
    // This is checked before the file is read, because the file may be written to meanwhile.
    let is_stable = version.is_stable();
    let Ok(hash) = hash_file(path) else {
        return NO_FILE;
    };
    if is_stable {
        known_hashes().insert(version, hash);
    }
    hash
}

/// Locks and returns the hashes that this process has computed so far.
fn known_hashes() -> MutexGuard<'static, HashMap<FileVersion, u64>> {
    static HASHES: LazyLock<Mutex<HashMap<FileVersion, u64>>> = LazyLock::new(Mutex::default);
    HASHES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn hash_file(path: &Path) -> io::Result<u64> {
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
    let mut hasher = Xxh3::new();
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(hasher.digest());
        }
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}
