//! Notices changed files for `verdikt test --watch`, and works out which trials they affect.
//!
//! A trial is one solution on one case, and its name is `problem::solution::case`.
//!
//! The watcher polls: it takes a snapshot of the files' metadata several times a second, and
//! compares the snapshots. Polling works on every file system, and with every editor's way of
//! saving. A snapshot of ten thousand files takes about 20 ms.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Diagnostics, Result};
use crate::files::{self, WalkEntry, has_extension};
use crate::files::{CASES, SOLUTIONS};
use crate::language::CONFIG_FILE;
use crate::workspace::{Workspace, trial_name};

const MIN_PAUSE: Duration = Duration::from_millis(100);
/// The pause between two snapshots is at least this many times as long as a snapshot takes. However
/// large the workspace is, watching it then uses at most a tenth of one core.
const PAUSE_FACTOR: u32 = 10;
/// The top-level folders that are not searched for shared code. All files in the first two are
/// watched anyway, and the other two are filled by tools.
const SKIPPED_FOLDERS: [&str; 4] = [CASES, SOLUTIONS, "target", "node_modules"];
/// The extensions of files that a build can read although they are not source code: compiled
/// libraries, and `go.mod`.
const BUILD_INPUT_EXTENSIONS: [&str; 4] = ["a", "so", "dylib", "mod"];
const ANY_DEPTH: usize = usize::MAX;

/// The state of each watched file, by its path.
type Snapshot = BTreeMap<PathBuf, FileState>;

/// Metadata that changes with every write. It has the status change time (ctime), because a
/// program can set the modification time back.
#[derive(Clone, PartialEq)]
struct FileState {
    inode: u64,
    size: u64,
    ctime_seconds: i64,
    ctime_nanoseconds: i64,
}

pub struct Watcher {
    workspace: Workspace,
    /// The files as they were when changes were last reported.
    snapshot: Snapshot,
}

impl Watcher {
    pub fn new(workspace: Workspace) -> Self {
        Self {
            snapshot: take_snapshot(&workspace),
            workspace,
        }
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Reads `verdikt.toml` again. That file also says which library folders to watch.
    pub fn reload_config(&mut self) -> Result<()> {
        let workspace = Workspace::from_root(self.workspace.root())?;
        if workspace.config().library_folders != self.workspace.config().library_folders {
            // Without a new snapshot, the files of a new library would all count as changed.
            self.snapshot = take_snapshot(&workspace);
        }
        self.workspace = workspace;
        Ok(())
    }

    /// Waits until files have changed and have then stayed the same for one pause. Returns the
    /// paths of the files that were changed, added or removed.
    pub fn wait_for_changes(&mut self) -> Vec<PathBuf> {
        let mut previous = self.snapshot.clone();
        let mut pause = MIN_PAUSE;
        loop {
            thread::sleep(pause);
            let start = Instant::now();
            let current = take_snapshot(&self.workspace);
            pause = MIN_PAUSE.max(PAUSE_FACTOR * start.elapsed());
            if current != self.snapshot && current == previous {
                let changed = changed_paths(&self.snapshot, &current);
                self.snapshot = current;
                return changed;
            }
            previous = current;
        }
    }

    /// Returns prefixes of the names of the trials that the changed files affect, such as
    /// `two-sum::` or `two-sum::map.rs::`. Returns `None` if any trial may be affected.
    pub fn affected_trials(&self, changed: &[PathBuf]) -> Option<Vec<String>> {
        let mut prefixes = Vec::new();
        for path in changed {
            prefixes.push(self.trial_prefix(path)?);
        }
        Some(prefixes)
    }

    /// Returns the prefix of the trials that one file affects. Returns `None` for a file that does
    /// not belong to one problem, such as a shared header.
    fn trial_prefix(&self, path: &Path) -> Option<String> {
        let components: Vec<&str> = path.to_str()?.split('/').collect();
        match components[..] {
            [SOLUTIONS, problem, file] if self.is_independent_solution(path, problem) => {
                // With an empty case, the name is `problem::solution::`.
                Some(trial_name(problem, file, ""))
            }
            [CASES | SOLUTIONS, problem, _, ..] => Some(format!("{problem}::")),
            _ => None,
        }
    }

    /// Returns true if the file is a solution, and no other solution of the problem seems to
    /// import it.
    fn is_independent_solution(&self, path: &Path, problem: &str) -> bool {
        let solutions = self
            .workspace
            .list_solutions(problem, &mut Diagnostics::default());
        if !solutions.iter().any(|solution| solution == path) {
            return false;
        }
        for other in &solutions {
            if other != path
                && let Ok(code) = self.workspace.read(other)
                && seems_to_import(&code, path)
            {
                return false;
            }
        }
        true
    }
}

/// Guesses whether the code imports the file, by searching for each language's way of referring to
/// it.
fn seems_to_import(code: &str, path: &Path) -> bool {
    let name = files::file_name_of(path);
    let stem = path.file_stem().unwrap_or_default().display();
    let spellings = [
        format!("{name}\""),      // #include "other.cpp"
        format!("./{stem}"),      // require("./other")
        format!("import {stem}"), // import other
        format!("from {stem} "),  // from other import solve
        format!("mod {stem};"),   // mod other;
    ];
    spellings.iter().any(|spelling| code.contains(spelling))
}

fn changed_paths(before: &Snapshot, after: &Snapshot) -> Vec<PathBuf> {
    let all_paths: BTreeSet<&PathBuf> = before.keys().chain(after.keys()).collect();
    all_paths
        .into_iter()
        .filter(|&path| before.get(path) != after.get(path))
        .cloned()
        .collect()
}

fn take_snapshot(workspace: &Workspace) -> Snapshot {
    let mut snapshot = Snapshot::new();
    for path in watched_paths(workspace) {
        if !is_editor_backup(&path)
            && let Ok(metadata) = workspace.path(&path).metadata()
            && metadata.is_file()
        {
            let state = FileState {
                inode: metadata.ino(),
                size: metadata.len(),
                ctime_seconds: metadata.ctime(),
                ctime_nanoseconds: metadata.ctime_nsec(),
            };
            snapshot.insert(path, state);
        }
    }
    snapshot
}

/// Returns true for a swap file or a backup, which editors keep beside the real file.
fn is_editor_backup(path: &Path) -> bool {
    let name = files::file_name_of(path);
    name.starts_with('#') || name.ends_with('~')
}

fn watched_paths(workspace: &Workspace) -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::from(CONFIG_FILE)];
    paths.extend(paths_below(workspace, Path::new(CASES)));
    paths.extend(paths_below(workspace, Path::new(SOLUTIONS)));
    paths.extend(shared_code(workspace));
    for library in &workspace.config().library_folders {
        paths.extend(library_code(workspace, library));
    }
    paths
}

/// Returns the code outside `cases/` and `solutions/`. A solution can use a file anywhere in the
/// workspace, as in `#include "../../lib/dsu.h"`.
fn shared_code(workspace: &Workspace) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in list_folder(workspace, Path::new(""), 1) {
        if !entry.is_folder {
            paths.push(entry.path);
            continue;
        }
        let is_skipped = SKIPPED_FOLDERS.contains(&files::file_name_of(&entry.path));
        let is_python_environment = workspace.path(&entry.path).join("pyvenv.cfg").exists();
        if !is_skipped && !is_python_environment {
            paths.extend(paths_below(workspace, &entry.path));
        }
    }
    let config = workspace.config();
    paths.retain(|path| config.is_code(path) || has_extension(path, &BUILD_INPUT_EXTENSIONS));
    paths
}

/// Returns the code in a library folder that is listed in `verdikt.toml`. Other files are left out,
/// because builds and reports may be written into the same folder.
fn library_code(workspace: &Workspace, library: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in list_folder(workspace, library, 1) {
        if entry.is_folder && !entry.path.ends_with("target") {
            paths.extend(paths_below(workspace, &entry.path));
        }
        paths.push(entry.path);
    }
    let config = workspace.config();
    // A C++ header may have no extension, like `atcoder/all`.
    paths.retain(|path| {
        config.is_code(path) || path.extension().is_none() || path.ends_with("Cargo.toml")
    });
    paths
}

fn paths_below(workspace: &Workspace, folder: &Path) -> Vec<PathBuf> {
    let entries = list_folder(workspace, folder, ANY_DEPTH);
    entries.into_iter().map(|entry| entry.path).collect()
}

/// Lists the files and folders in a folder. Errors are ignored here, because judging reports them.
fn list_folder(workspace: &Workspace, folder: &Path, max_depth: usize) -> Vec<WalkEntry> {
    let mut ignored_errors = Vec::new();
    files::walk(workspace.root(), folder, max_depth, &mut ignored_errors)
}
