//! `verdikt test --watch`: notices saved files, and says which trials they affect.
//!
//! It polls. That works on every file system and through every editor's way of saving, and a
//! workspace of ten thousand files takes some 20 ms to look over.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use crate::model::trial_name;
use crate::workspace::{CASES, SOLUTIONS, Workspace};

const PAUSE: Duration = Duration::from_millis(100);

/// For each file, what any write changes, even one that restores the modification time.
type Snapshot = BTreeMap<PathBuf, [i64; 4]>;

pub struct Watcher<'a> {
    workspace: &'a Workspace,
    seen: Snapshot,
}

impl<'a> Watcher<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, seen: snapshot(workspace) }
    }

    /// Waits until files have changed and gone quiet again, and returns them.
    pub fn changes(&mut self) -> Vec<PathBuf> {
        let mut previous = self.seen.clone();
        let mut pause = PAUSE;
        loop {
            thread::sleep(pause);
            let start = Instant::now();
            let now = snapshot(self.workspace);
            // However large the workspace, looking takes at most a tenth of one core.
            pause = PAUSE.max(10 * start.elapsed());
            if now != self.seen && now == previous {
                let paths: BTreeSet<_> = now.keys().chain(self.seen.keys()).collect();
                let changed = paths
                    .into_iter()
                    .filter(|path| now.get(*path) != self.seen.get(*path))
                    .cloned()
                    .collect();
                self.seen = now;
                return changed;
            }
            previous = now;
        }
    }

    /// How the names of the affected trials start. Nothing if any trial may be affected.
    pub fn affected_by(&self, changed: &[PathBuf]) -> Option<Vec<String>> {
        let prefix =
            |path: &PathBuf| match path.iter().map(|part| part.to_str()).collect::<Option<Vec<_>>>()?[..] {
                [SOLUTIONS, problem, file]
                    if self.workspace.list_solutions(problem).solutions.contains(path) =>
                {
                    Some(trial_name(problem, file, ""))
                }
                [_, problem, _, ..] => Some(format!("{problem}::")),
                _ => None,
            };
        changed.iter().map(prefix).collect()
    }
}

fn snapshot(workspace: &Workspace) -> Snapshot {
    // Editors keep their swap files and backups beside the real ones.
    let is_scratch = |path: &Path| {
        path.file_name()
            .map(|name| name.as_encoded_bytes())
            .is_some_and(|name| name.starts_with(b".") || name.starts_with(b"#") || name.ends_with(b"~"))
    };
    let walk = |top| {
        WalkDir::new(workspace.path(top))
            .follow_links(true)
            .into_iter()
            .filter_entry(move |entry| !is_scratch(entry.path()))
    };
    // What cannot be read is left for judging to report.
    let files =
        [CASES, SOLUTIONS].into_iter().flat_map(walk).flatten().filter(|entry| entry.file_type().is_file());
    files
        .filter_map(|entry| {
            let metadata = entry.path().metadata().ok()?;
            let stamp =
                [metadata.ino() as i64, metadata.len() as i64, metadata.ctime(), metadata.ctime_nsec()];
            Some((entry.path().strip_prefix(workspace.root()).ok()?.to_owned(), stamp))
        })
        .collect()
}
