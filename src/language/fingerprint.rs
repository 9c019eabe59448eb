//! Hashes of what files hold.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

/// The fingerprint of anything that is not a readable file.
pub const NO_FILE: u64 = 0;
const BUFFER_BYTES: usize = 64 << 10;
/// Some file systems count time in whole seconds, so two writes this close together can share a stamp.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

/// Many builds read the same headers and libraries, and this process hashes each of them only once.
static KNOWN: LazyLock<Mutex<HashMap<Stamp, u64>>> = LazyLock::new(Mutex::default);

/// One version of one file. It uses the time of the last change, which no program can set back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    device: u64,
    inode: u64,
    length: u64,
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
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

    /// Whether the next write to the file is sure to give it another stamp.
    fn has_settled(self) -> bool {
        let changed = SystemTime::UNIX_EPOCH + Duration::from_secs(self.changed.0.unsigned_abs());
        changed.elapsed().is_ok_and(|age| age > COARSEST_CLOCK)
    }
}

/// A hash of the whole file, or [`NO_FILE`].
pub fn fingerprint(path: &Path) -> u64 {
    let stamp = match path.metadata() {
        Ok(metadata) if metadata.is_file() => Stamp::of(&metadata),
        _ => return NO_FILE,
    };
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&hash) = known().get(&stamp) {
        return hash;
    }
    let may_remember = stamp.has_settled();
    let Ok(hash) = hash_file(path) else {
        return NO_FILE;
    };
    if may_remember {
        known().insert(stamp, hash);
    }
    hash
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
