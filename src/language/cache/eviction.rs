//! Keeps the build cache at about 1 GB, by removing the entries that were used least recently.
//!
//! An entry is a file or a folder directly inside the cache. Its modification time says when it
//! was last used. Errors are ignored here, because a later run can remove what this run could not.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

/// The size to which the cache is reduced. It is 1 GB minus 200 MB, which leaves room for the next
/// build even if that is a precompiled header, the largest kind of build.
const MAX_KEPT_BYTES: u64 = (1 << 30) - (200 << 20);

/// An entry that was used more recently than this is kept, because another run may still need it.
const MIN_IDLE_TIME: Duration = Duration::from_secs(3600);

/// Measuring a large cache before every build would be slow, so it is done at most this often.
const MEASURE_INTERVAL: Duration = Duration::from_secs(60);

/// The modification time of this file says when the cache was last measured.
const LAST_MEASURED_FILE: &str = "verdikt-measured";

/// The disk space that is counted for even the smallest file.
const MIN_FILE_BYTES: u64 = 4096;

/// The number of hexadecimal digits in the hash of an entry's name.
const HASH_DIGITS: usize = 32;

/// Removes the least recently used entries until the rest fit in [`MAX_KEPT_BYTES`].
pub fn evict_old_entries(cache: &Path) {
    if was_measured_recently(cache) {
        return;
    }
    let _ = fs::write(cache.join(LAST_MEASURED_FILE), "\n");

    let mut total_bytes = 0;
    for (last_used, path) in entries_newest_first(cache) {
        total_bytes += disk_usage(&path);
        let is_idle = last_used.elapsed().is_ok_and(|idle| idle > MIN_IDLE_TIME);
        if total_bytes > MAX_KEPT_BYTES && is_idle {
            remove_entry(&path);
        }
    }
}

fn was_measured_recently(cache: &Path) -> bool {
    if let Ok(metadata) = fs::metadata(cache.join(LAST_MEASURED_FILE))
        && let Ok(measured) = metadata.modified()
        && let Ok(elapsed) = measured.elapsed()
    {
        return elapsed < MEASURE_INTERVAL;
    }
    false
}

/// Returns the time of last use and the path of each entry.
fn entries_newest_first(cache: &Path) -> Vec<(SystemTime, PathBuf)> {
    let Ok(listing) = cache.read_dir() else {
        return Vec::new();
    };
    let mut entries = Vec::new();
    for item in listing.flatten() {
        if is_cache_entry(&item.path())
            && let Ok(metadata) = item.metadata()
            && let Ok(last_used) = metadata.modified()
        {
            entries.push((last_used, item.path()));
        }
    }
    entries.sort();
    entries.reverse();
    entries
}

/// Returns whether a name has the form `LABEL-HASH`, with or without an extension.
/// `VERDIKT_CACHE_DIR` may point to a folder that holds other files too, and those must not be
/// removed.
fn is_cache_entry(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    let Some((_label, hash)) = stem.to_str().unwrap_or_default().rsplit_once('-') else {
        return false;
    };
    hash.len() == HASH_DIGITS && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn disk_usage(entry: &Path) -> u64 {
    let mut bytes = 0;
    for item in WalkDir::new(entry)
        .follow_root_links(false)
        .into_iter()
        .flatten()
    {
        if let Ok(metadata) = item.metadata() {
            bytes += metadata.len().max(MIN_FILE_BYTES);
        }
    }
    bytes
}

fn remove_entry(path: &Path) {
    if fs::remove_file(path).is_err() {
        let _ = fs::remove_dir_all(path);
    }
}
