//! Translates paths between a workspace and its baselines.
//!
//! A *baseline* is a saved copy of some solutions and of the files that they use. A benchmark can
//! compare the current code with it. The copy is kept inside the workspace, and has the same
//! folder structure as the workspace.

use std::env;
use std::path::{Path, PathBuf};

/// The folder that holds all baselines. The path is relative to the workspace's root.
pub const BASELINES_FOLDER: &str = ".verdikt/baselines";

/// The environment variables that tell an interpreter where to look for modules.
pub const MODULE_PATH_VARIABLES: [&str; 2] = ["PYTHONPATH", "NODE_PATH"];

/// Returns the root of the real workspace if `root` is inside a baseline, and otherwise `root`.
///
/// A baseline has no copies of compilers or interpreters, so a relative path to such a program must
/// start from the real workspace.
pub fn real_workspace_root(root: &Path) -> &Path {
    // The workspace's root is this many levels above the folder of all baselines.
    let depth = Path::new(BASELINES_FOLDER).components().count();
    if let Some(baselines) = root
        .ancestors()
        .find(|folder| folder.ends_with(BASELINES_FOLDER))
        && let Some(workspace) = baselines.ancestors().nth(depth)
    {
        return workspace;
    }
    root
}

/// Returns the folders in one of the [`MODULE_PATH_VARIABLES`], as absolute paths.
///
/// If `root` is a baseline, each folder inside the real workspace is replaced by its saved copy.
pub fn module_folders(variable: &str, root: &Path) -> Vec<PathBuf> {
    let Some(value) = env::var_os(variable) else {
        return Vec::new();
    };
    let mut folders = Vec::new();
    for folder in env::split_paths(&value) {
        let Ok(folder) = std::path::absolute(folder) else {
            continue;
        };
        match folder.strip_prefix(real_workspace_root(root)) {
            Ok(from_workspace) => folders.push(root.join(from_workspace)),
            Err(_) => folders.push(folder),
        }
    }
    folders
}
