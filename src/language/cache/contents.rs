//! The list of a finished build's files, by which damage to the build is found.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::language::fingerprint::{Stamp, fingerprint};
use crate::workspace::write;

pub const FILE_NAME: &str = "contents.json";
/// A larger file, such as a precompiled header, takes too long to hash at every run.
const MAX_BYTES_ALWAYS_HASHED: u64 = 4 << 20;

#[derive(Serialize, Deserialize)]
pub struct Contents(Vec<Entry>);

#[derive(Serialize, Deserialize)]
struct Entry {
    name: PathBuf,
    length: u64,
    hash: u64,
    /// A large file is hashed again only when it has lost this stamp.
    stamp: Option<Stamp>,
}

impl Contents {
    /// Lists the files in the folder, and stores the list there.
    pub fn write(folder: &Path) -> io::Result<Self> {
        let mut entries = Vec::new();
        for found in WalkDir::new(folder) {
            let found = found?;
            if !found.file_type().is_file() {
                continue;
            }
            let metadata = found.path().metadata()?;
            let mut stamp = None;
            if metadata.len() > MAX_BYTES_ALWAYS_HASHED {
                // A power cut could otherwise lose some of the file's bytes and leave its stamp.
                File::open(found.path())?.sync_all()?;
                stamp = Some(Stamp::of(&metadata));
            }
            let name = found
                .path()
                .strip_prefix(folder)
                .expect("it was found there")
                .to_owned();
            entries.push(Entry {
                name,
                length: metadata.len(),
                hash: fingerprint(found.path()),
                stamp,
            });
        }
        fs::write(folder.join(FILE_NAME), serde_json::to_vec(&entries)?)?;
        Ok(Self(entries))
    }

    /// The stored list, unless it is missing or a file differs from it.
    pub fn read_if_intact(folder: &Path) -> Option<Self> {
        let mut contents: Self =
            serde_json::from_slice(&fs::read(folder.join(FILE_NAME)).ok()?).ok()?;
        let mut has_new_stamp = false;
        for entry in &mut contents.0 {
            let path = folder.join(&entry.name);
            let stamp = Stamp::of(&path.metadata().ok()?);
            if entry.stamp == Some(stamp) {
                continue;
            }
            if fingerprint(&path) != entry.hash {
                return None;
            }
            // A cache that was copied or restored has new stamps throughout.
            if entry.stamp.is_some() {
                entry.stamp = Some(stamp);
                has_new_stamp = true;
            }
        }
        if has_new_stamp {
            // If the cache cannot be written to, the next run only hashes the file again.
            let _ = write::replace(
                &folder.join(FILE_NAME),
                &serde_json::to_vec(&contents).ok()?,
            );
        }
        Some(contents)
    }

    /// Each file's path, with its length.
    pub fn files_in(&self, folder: &Path) -> Vec<(PathBuf, u64)> {
        self.0
            .iter()
            .map(|entry| (folder.join(&entry.name), entry.length))
            .collect()
    }
}
