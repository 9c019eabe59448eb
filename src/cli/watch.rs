//! `verdikt test --watch`: notices saved files, and says which trials they affect.
//!
//! It polls. That works on every file system and through every editor's way of saving, and a
//! workspace of ten thousand files takes some 20 ms to look over.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Diagnostics, Result};
use crate::files::{self, Found, has_extension};
use crate::language::CONFIG_FILE;
use crate::workspace::{CASES, SOLUTIONS, Workspace, trial_name};

const PAUSE: Duration = Duration::from_millis(100);
/// The first two are watched whole, and tools fill the others.
const NO_LIBRARIES: [&str; 4] = [CASES, SOLUTIONS, "target", "node_modules"];

/// For each file, what any write changes, even one that restores the modification time.
type Snapshot = BTreeMap<PathBuf, (u64, u64, i64, i64)>;

pub struct Watcher {
    pub workspace: Workspace,
    seen: Snapshot,
}

impl Watcher {
    pub fn new(workspace: Workspace) -> Self {
        Self {
            seen: snapshot(&workspace),
            workspace,
        }
    }

    /// Reads `verdikt.toml` again, and with it learns which libraries to watch.
    pub fn reload(&mut self) -> Result<()> {
        let workspace = Workspace::at(self.workspace.root())?;
        let has_other_libraries = workspace.config().libraries != self.workspace.config().libraries;
        if has_other_libraries {
            self.seen = snapshot(&workspace);
        }
        self.workspace = workspace;
        Ok(())
    }

    /// Waits until files have changed and gone quiet again, and returns them.
    pub fn changes(&mut self) -> Vec<PathBuf> {
        let mut previous = self.seen.clone();
        let mut pause = PAUSE;
        loop {
            thread::sleep(pause);
            let start = Instant::now();
            let now = snapshot(&self.workspace);
            // However large the workspace, looking takes at most a tenth of one core.
            pause = PAUSE.max(10 * start.elapsed());
            if now != self.seen && now == previous {
                let before = std::mem::replace(&mut self.seen, now);
                let mut paths: BTreeSet<_> =
                    before.keys().chain(self.seen.keys()).cloned().collect();
                paths.retain(|path| before.get(path) != self.seen.get(path));
                return Vec::from_iter(paths);
            }
            previous = now;
        }
    }

    /// How the names of the affected trials start. Nothing if any trial may be affected.
    pub fn affected_by(&self, changed: &[PathBuf]) -> Option<Vec<String>> {
        let prefix = |path: &PathBuf| {
            let is_solution = |problem| {
                self.workspace
                    .list_solutions(problem, &mut Diagnostics::default())
                    .contains(path)
            };
            match path.to_str()?.split('/').collect::<Vec<_>>()[..] {
                [SOLUTIONS, problem, file]
                    if is_solution(problem) && !self.is_imported(path, problem) =>
                {
                    Some(trial_name(problem, file, ""))
                }
                [CASES | SOLUTIONS, problem, _, ..] => Some(format!("{problem}::")),
                _ => None,
            }
        };
        changed.iter().map(prefix).collect()
    }

    /// Whether another solution of the problem seems to draw on this one.
    fn is_imported(&self, path: &Path, problem: &str) -> bool {
        let (name, stem) = (
            files::name_of(path),
            path.file_stem().unwrap_or_default().display(),
        );
        let forms = [
            format!("{name}\""),
            format!("./{stem}"),
            format!("import {stem}"),
            format!("from {stem} "),
            format!("mod {stem};"),
        ];
        let solutions = self
            .workspace
            .list_solutions(problem, &mut Diagnostics::default());
        let others = solutions.iter().filter(|other| *other != path);
        let mut texts = others.filter_map(|other| self.workspace.read(other).ok());
        texts.any(|text| forms.iter().any(|form| text.contains(form)))
    }
}

/// A library may be a folder to which builds and reports are written too, so only its code counts.
fn code_in(workspace: &Workspace, library: &Path) -> Vec<PathBuf> {
    let mut found = walk(workspace, library, 1);
    let below = found
        .iter()
        .filter(|found| found.is_folder && !found.path.ends_with("target"));
    found.extend(Vec::from_iter(
        below.flat_map(|folder| walk(workspace, &folder.path, usize::MAX)),
    ));
    let is_code = |path: &PathBuf| {
        path.extension().is_none()
            || workspace.config().is_code(path)
            || path.ends_with("Cargo.toml")
    };
    found
        .into_iter()
        .map(|found| found.path)
        .filter(is_code)
        .collect()
}

/// A solution can name a file anywhere in the workspace, as in `#include "../../lib/dsu.h"`.
fn other_code(workspace: &Workspace) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for Found { path, is_folder } in walk(workspace, Path::new(""), 1) {
        let is_skipped = NO_LIBRARIES.contains(&files::name_of(&path));
        let is_virtual_environment = workspace.path(&path).join("pyvenv.cfg").exists();
        if !is_folder {
            paths.push(path);
        } else if !is_skipped && !is_virtual_environment {
            paths.extend(
                walk(workspace, &path, usize::MAX)
                    .into_iter()
                    .map(|found| found.path),
            );
        }
    }
    paths.retain(|path| {
        workspace.config().is_code(path) || has_extension(path, &["a", "so", "dylib", "mod"])
    });
    paths
}

/// What cannot be read is left for judging to report.
fn walk(workspace: &Workspace, folder: &Path, depth: usize) -> Vec<Found> {
    files::walk(workspace.root(), folder, depth, &mut Vec::new())
}

fn snapshot(workspace: &Workspace) -> Snapshot {
    let found = [CASES, SOLUTIONS]
        .into_iter()
        .flat_map(|top| walk(workspace, top.as_ref(), usize::MAX));
    let mut paths: Vec<_> = found.map(|found| found.path).collect();
    paths.push(CONFIG_FILE.into());
    paths.extend(other_code(workspace));
    paths.extend(
        workspace
            .config()
            .libraries
            .iter()
            .flat_map(|library| code_in(workspace, library)),
    );

    let mut snapshot = Snapshot::new();
    for path in paths {
        // Editors keep their swap files and backups beside the real ones.
        let name = files::name_of(&path);
        let is_scratch = name.starts_with('#') || name.ends_with('~');
        if let Some(file) = workspace
            .path(&path)
            .metadata()
            .ok()
            .filter(|file| file.is_file() && !is_scratch)
        {
            snapshot.insert(
                path,
                (file.ino(), file.len(), file.ctime(), file.ctime_nsec()),
            );
        }
    }
    snapshot
}
