//! Detects damage to a build in the cache.
//!
//! Each finished build has a *manifest*: a list of its files, with a hash of each. The files are
//! compared with the manifest before the build is used, and a damaged build is made again.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::files::write;
use crate::language::fingerprint::{FileVersion, fingerprint};

/// The name of the manifest in a build's folder.
pub const FILE_NAME: &str = "contents.json";

/// A file up to this size is hashed in every run. A larger file, such as a precompiled header, is
/// hashed only when its metadata has changed, because hashing it takes too long.
const MAX_BYTES_ALWAYS_HASHED: u64 = 4 << 20;

/// The list of a build's files.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Manifest {
    entries: Vec<ManifestEntry>,
}

#[derive(Serialize, Deserialize)]
struct ManifestEntry {
    /// The path, relative to the build's folder.
    name: PathBuf,
    length: u64,
    hash: u64,
    /// For a large file, the metadata that the file had when it last matched `hash`. The file is
    /// not hashed again while its metadata stays the same. For a small file this is `None`, and the
    /// file is always hashed.
    #[serde(rename = "stamp")]
    verified_version: Option<FileVersion>,
}

impl Manifest {
    /// Lists the files in a build's folder, and saves the list in that folder.
    pub fn create(folder: &Path) -> io::Result<Self> {
        let mut entries = Vec::new();
        for item in WalkDir::new(folder) {
            let item = item?;
            if item.file_type().is_file() {
                entries.push(ManifestEntry::new(folder, item.path())?);
            }
        }
        let manifest = Self { entries };
        fs::write(folder.join(FILE_NAME), serde_json::to_vec(&manifest)?)?;
        Ok(manifest)
    }

    /// Reads a build's manifest, and checks the build's files against it. Returns `None` if the
    /// manifest cannot be read, or if a file is missing or different.
    pub fn read_and_verify(folder: &Path) -> Option<Self> {
        let manifest_path = folder.join(FILE_NAME);
        let json = fs::read(&manifest_path).ok()?;
        let mut manifest: Self = serde_json::from_slice(&json).ok()?;

        let mut needs_saving = false;
        for entry in &mut manifest.entries {
            let path = folder.join(&entry.name);
            let version = FileVersion::new(&path.metadata().ok()?);
            if entry.verified_version == Some(version) {
                continue;
            }
            if fingerprint(&path) != entry.hash {
                return None;
            }
            let is_large = entry.verified_version.is_some();
            // A large file gets here if it has new metadata but the same contents, for example
            // after the cache was copied. The new metadata is saved, so that the next run need not
            // hash the file.
            if is_large {
                entry.verified_version = Some(version);
                needs_saving = true;
            }
        }
        if needs_saving {
            // If the cache is read-only, the only cost is that the next run hashes the file again.
            let _ = write::replace(&manifest_path, &serde_json::to_vec(&manifest).ok()?);
        }
        Some(manifest)
    }

    /// Returns the path and the length of each file, for a build that is in `folder`.
    pub fn files_in(&self, folder: &Path) -> Vec<(PathBuf, u64)> {
        self.entries
            .iter()
            .map(|entry| (folder.join(&entry.name), entry.length))
            .collect()
    }
}

impl ManifestEntry {
    fn new(folder: &Path, file: &Path) -> io::Result<Self> {
        let metadata = file.metadata()?;
        let mut verified_version = None;
        if metadata.len() > MAX_BYTES_ALWAYS_HASHED {
            // Without this, a power cut could lose some of the file's bytes and keep its metadata.
            File::open(file)?.sync_all()?;
            verified_version = Some(FileVersion::new(&metadata));
        }
        let name = file
            .strip_prefix(folder)
            .expect("the file is in the folder");
        Ok(Self {
            name: name.to_owned(),
            length: metadata.len(),
            hash: fingerprint(file),
            verified_version,
        })
    }
}
