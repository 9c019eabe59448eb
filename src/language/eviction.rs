//! Keeps the build cache within its size.

use std::fs;
use std::path::Path;
use std::time::Duration;

use walkdir::WalkDir;

/// A gigabyte, less room for the largest build, which is a precompiled header.
const MAX_KEPT_BYTES: u64 = (1 << 30) - (200 << 20);
/// What was used this lately may be in use by another run.
const SPARED: Duration = Duration::from_secs(3600);
/// Measuring a large cache would slow every edit, so this file says when that was last done.
const MEASURED: &str = "verdikt-measured";
const MEASURE_EVERY: Duration = Duration::from_secs(60);
/// What even an empty file takes.
const MIN_FILE_BYTES: u64 = 4096;

/// Removes what has gone unused the longest. What cannot be removed now may be next time.
pub fn make_room(cache: &Path) {
    let measured = fs::metadata(cache.join(MEASURED)).and_then(|metadata| metadata.modified());
    if measured.is_ok_and(|time| time.elapsed().is_ok_and(|since| since < MEASURE_EVERY)) {
        return;
    }
    let _ = fs::write(cache.join(MEASURED), "\n");
    let mut entries = Vec::new();
    for entry in cache.read_dir().into_iter().flatten().flatten() {
        let last_used = entry.metadata().and_then(|metadata| metadata.modified());
        if let (true, Ok(last_used)) = (is_ours(&entry.path()), last_used) {
            entries.push((last_used, entry.path()));
        }
    }
    entries.sort_by(|a, b| b.cmp(a));
    let mut total_bytes = 0;
    for (last_used, path) in entries {
        let files = WalkDir::new(&path)
            .follow_root_links(false)
            .into_iter()
            .flatten();
        for file in files.flat_map(|file| file.metadata()) {
            total_bytes += file.len().max(MIN_FILE_BYTES);
        }
        if total_bytes > MAX_KEPT_BYTES && last_used.elapsed().is_ok_and(|idle| idle > SPARED) {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
    }
}

/// `VERDIKT_CACHE_DIR` may name a folder that holds other things too.
fn is_ours(path: &Path) -> bool {
    let hash = path
        .file_stem()
        .and_then(|stem| stem.to_str()?.rsplit_once('-'))
        .map_or("", |(_, hash)| hash);
    hash.len() == 32 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
}
