//! Tracks the files that a build depends on, such as headers, modules and libraries.
//!
//! The cache can use a build again while two things are true:
//!
//! - Every file that the build read still has the same contents.
//! - No new file has appeared where the compiler or the linker would find it first.
//!
//! For example, `g++ -Imine` looks for `<vector>` in `mine/`, and then in the system's folder.
//! The build depends on the contents of the system's header, and also on the fact that
//! `mine/vector` does not exist. The second kind of dependency is called a *probe*.
//!
//! This file stores lists of dependencies and checks their state. The submodules find the
//! dependencies, each for one kind of file. They may find too many, which only causes a needless
//! rebuild. If they miss one, verdikt can judge code that is out of date.

pub mod arguments;
pub mod headers;
pub mod libraries;
pub mod make_rule;
pub mod mentions;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::hash::Hash;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::baseline_paths::real_workspace_root;
use super::fingerprint::{FileVersion, NO_FILE, fingerprint};
use crate::parallel;

/// The file, in a build's folder, that lists the dependencies of that build.
const BUILD_LIST_FILE: &str = "verdikt-inputs";

/// The extension of the file that holds the dependency lists of the latest builds with one *cache
/// key*. That key is a hash of the source, the compiler and the flags.
const KEY_LISTS_EXTENSION: &str = "inputs";

/// How many lists are kept for one cache key. Several can be in use at once, such as the list of a
/// solution and the list of a copy of it that was saved for benchmarks.
const MAX_LISTS: usize = 4;

// These bytes mark the kind of each dependency in a stored list.
const READ_TAG: u8 = b'r';
const PROBED_TAG: u8 = b'p';

const SYSTEM_FOLDERS: [&str; 9] = [
    "/usr",
    "/lib",
    "/lib64",
    "/bin",
    "/opt",
    "/nix",
    "/Library",
    "/Applications",
    "/System",
];

/// The environment variables that hold the folder of a toolchain or a package manager.
const INSTALL_FOLDER_VARIABLES: [&str; 5] = [
    "CARGO_HOME",
    "RUSTUP_HOME",
    "CONDA_PREFIX",
    "GOMODCACHE",
    "SDKROOT",
];

/// A path that a build depends on. A relative path starts from the workspace's root.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum FileDependency {
    /// The build depends on the contents of this file, or on the names in this folder.
    Read(PathBuf),
    /// The build depends only on whether there is a file, a folder or nothing at this path.
    Probed(PathBuf),
}

impl FileDependency {
    /// Creates a probe for the relative path `name` inside `folder`.
    ///
    /// If a folder on the way is missing, that folder is probed instead. Many probes then become
    /// the same one, which keeps the list short.
    pub fn probe(root: &Path, folder: &Path, name: &Path) -> Self {
        let mut path = folder.to_owned();
        for component in name {
            if !root.join(&path).is_dir() {
                break;
            }
            path.push(component);
        }
        Self::Probed(path)
    }

    /// Creates a dependency on a file that may be missing: on its contents if it exists, and
    /// otherwise a probe.
    pub fn optional(root: &Path, path: PathBuf) -> Self {
        if root.join(&path).is_file() {
            Self::Read(path)
        } else {
            Self::Probed(path)
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Read(path) | Self::Probed(path) => path,
        }
    }

    /// Returns a number that changes whenever this dependency does.
    fn state(&self, root: &Path) -> u64 {
        const ANY_FILE: u64 = 1;
        const ANY_FOLDER: u64 = 2;
        let path = root.join(self.path());
        let Ok(metadata) = path.metadata() else {
            return NO_FILE;
        };
        match self {
            Self::Read(_) if metadata.is_dir() => hash_names_in(&path),
            Self::Read(_) => fingerprint(&path),
            Self::Probed(_) if metadata.is_dir() => ANY_FOLDER,
            Self::Probed(_) => ANY_FILE,
        }
    }
}

/// Hashes the names in a folder. Hidden names are left out, because editors use such names for
/// their temporary files.
fn hash_names_in(folder: &Path) -> u64 {
    let Ok(entries) = folder.read_dir() else {
        return NO_FILE;
    };
    let mut names: Vec<Vec<u8>> = entries
        .flatten()
        .map(|entry| entry.file_name().into_encoded_bytes())
        .filter(|name| !name.starts_with(b"."))
        .collect();
    names.sort();
    xxh3_64(&names.join(&0))
}

/// A build's dependencies, each with the state that it had at one moment.
#[derive(PartialEq)]
pub struct DependencySnapshot {
    states: Vec<(FileDependency, u64)>,
}

impl DependencySnapshot {
    /// Reads the current state of each dependency.
    pub fn take(dependencies: &[FileDependency], root: &Path) -> Self {
        // A precompiled header has hundreds of dependencies, and every run hashes them all.
        let states = parallel::map(dependencies, parallel::cores(), |dependency| {
            (dependency.clone(), dependency.state(root))
        });
        Self { states }
    }

    /// Returns the folder for a build that was made in this state. `key_path` is the cache's folder
    /// joined with the cache key. The result is that path, with a hash of this snapshot as its
    /// extension.
    pub fn build_folder(&self, key_path: &Path) -> PathBuf {
        let mut bytes = Vec::new();
        for (dependency, state) in &self.states {
            bytes.extend(dependency.path().as_os_str().as_bytes());
            bytes.push(0);
            bytes.extend(state.to_le_bytes());
        }
        key_path.with_extension(format!("{:032x}", xxh3_128(&bytes)))
    }

    /// Saves the list of dependencies in the build's folder, and adds it to the lists that
    /// [`recorded_lists`] returns for `key_path`.
    pub fn record(&self, key_path: &Path, build_folder: &Path) -> io::Result<()> {
        if self.states.is_empty() {
            return Ok(());
        }
        let list: Vec<_> = self
            .states
            .iter()
            .map(|(dependency, _)| dependency.clone())
            .collect();
        fs::write(build_folder.join(BUILD_LIST_FILE), encode_list(&list))?;

        let lists_file = key_path.with_extension(KEY_LISTS_EXTENSION);
        let mut lists = vec![list];
        for older_list in read_lists(&lists_file) {
            if lists.len() < MAX_LISTS && !lists.contains(&older_list) {
                lists.push(older_list);
            }
        }
        let bytes: Vec<u8> = lists.iter().flat_map(|list| encode_list(list)).collect();
        fs::write(lists_file, bytes)
    }

    /// Returns whether a dependency was written at or after the time of `start`, or a file that the
    /// build read has been removed.
    pub fn may_have_changed_since(&self, start: FileVersion, root: &Path) -> bool {
        for (dependency, _) in &self.states {
            let may_have_changed = match root.join(dependency.path()).metadata() {
                Ok(metadata) => !FileVersion::new(&metadata).is_older_than(start),
                Err(_) => matches!(dependency, FileDependency::Read(_)),
            };
            if may_have_changed {
                return true;
            }
        }
        false
    }
}

/// Returns the lists of dependencies of the latest builds with one cache key, newest first. A build
/// without dependencies records no list. So an empty list is always added at the end, to let the
/// cache find such a build.
pub fn recorded_lists(key_path: &Path) -> Vec<Vec<FileDependency>> {
    let mut lists = read_lists(&key_path.with_extension(KEY_LISTS_EXTENSION));
    lists.push(Vec::new());
    lists
}

/// Returns the paths that the compiler and the linker read for a finished build.
/// `build_files` are the paths and the lengths of that build's files in the cache.
pub fn files_read_by(build_files: &[(PathBuf, u64)]) -> Vec<PathBuf> {
    let mut files_read = Vec::new();
    for (build_file, _) in build_files {
        if !build_file.ends_with(BUILD_LIST_FILE) {
            continue;
        }
        for dependency in read_lists(build_file).concat() {
            if let FileDependency::Read(path) = dependency {
                files_read.push(path);
            }
        }
    }
    files_read
}

/// Encodes each dependency as a tag, a path and a NUL byte. One more NUL byte ends the list.
fn encode_list(list: &[FileDependency]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for dependency in list {
        bytes.push(match dependency {
            FileDependency::Read(_) => READ_TAG,
            FileDependency::Probed(_) => PROBED_TAG,
        });
        bytes.extend(dependency.path().as_os_str().as_bytes());
        bytes.push(0);
    }
    bytes.push(0);
    bytes
}

/// Reads a file of encoded lists. A missing or damaged file is not an error: its lists lead to no
/// build in the cache, so the build is made again.
fn read_lists(file: &Path) -> Vec<Vec<FileDependency>> {
    let bytes = fs::read(file).unwrap_or_default();
    let mut lists = Vec::new();
    let mut list = Vec::new();
    for record in bytes.split(|&byte| byte == 0) {
        match record {
            [READ_TAG, path @ ..] => list.push(FileDependency::Read(path_from_bytes(path))),
            [PROBED_TAG, path @ ..] => list.push(FileDependency::Probed(path_from_bytes(path))),
            // An empty record comes from the extra NUL byte that ends a list.
            [] if !list.is_empty() => lists.push(std::mem::take(&mut list)),
            _ => {}
        }
    }
    lists
}

/// Returns whether a file came with the system, a toolchain or a package manager.
/// `false` means that the file is the user's own work.
pub fn is_installed(path: &Path, root: &Path) -> bool {
    if path.is_relative() || path.starts_with(real_workspace_root(root)) {
        return false;
    }
    let is_in_system_folder = SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder));
    let is_in_install_folder = INSTALL_FOLDER_VARIABLES
        .into_iter()
        .filter_map(env::var_os)
        .any(|folder| !folder.is_empty() && path.starts_with(folder));
    let is_go_module = path.ancestors().any(|folder| folder.ends_with("pkg/mod"));
    is_in_system_folder || is_in_install_folder || is_go_module || is_hidden_in_home(path)
}

/// Returns whether a path is in a folder such as `~/.rustup`, where version managers install tools.
fn is_hidden_in_home(path: &Path) -> bool {
    let Some(home) = env::home_dir() else {
        return false;
    };
    path.strip_prefix(home)
        .is_ok_and(|from_home| from_home.as_os_str().as_bytes().starts_with(b"."))
}

/// Keeps the first of each group of equal items, in their original order.
pub fn without_duplicates<T: Clone + Eq + Hash>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
    items
}

fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    PathBuf::from(OsStr::from_bytes(bytes))
}
