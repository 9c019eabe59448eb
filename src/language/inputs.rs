//! What a build depends on besides its recipe. This is known only after the compiler has run.
//!
//! A build may be used again while two things hold: every file that it read has the same contents, and no new
//! file has appeared where the compiler or the linker would find it first. The modules below work out both
//! lists, each for one kind of file.

pub mod arguments;
pub mod headers;
pub mod libraries;
pub mod make_rule;
pub mod mentions;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use itertools::Itertools;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::fingerprint::{NO_FILE, Stamp, fingerprint};
use super::saved::live_root;
use crate::parallel;

/// In a build's folder: the list of its inputs.
pub const FILE_NAME: &str = "verdikt-inputs";
/// One recipe can have several lists of inputs in use, such as a solution's and its baseline's.
const MAX_LISTS: usize = 4;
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

/// A relative path starts from the workspace's root.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Input {
    /// The build read this file, or the list of names in this folder.
    Read(PathBuf),
    /// The build depends only on whether something is at this path.
    Probed(PathBuf),
}

impl Input {
    /// Probes `name` in `folder`. If a folder on the way is missing, one probe of that folder stands for all
    /// that could be in it, which keeps the list short.
    pub fn probe(root: &Path, folder: &Path, name: &Path) -> Self {
        let mut path = folder.to_owned();
        for part in name {
            if !root.join(&path).is_dir() {
                break;
            }
            path.push(part);
        }
        Self::Probed(path)
    }

    /// For a file that the build reads if it is there.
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

    /// A number that changes whenever this input does.
    fn state(&self, root: &Path) -> u64 {
        const SOME_FILE: u64 = 1;
        const SOME_FOLDER: u64 = 2;
        let path = root.join(self.path());
        let Ok(metadata) = path.metadata() else {
            return NO_FILE;
        };
        match self {
            Self::Read(_) if metadata.is_dir() => hash_of_names(&path),
            Self::Read(_) => fingerprint(&path),
            Self::Probed(_) if metadata.is_dir() => SOME_FOLDER,
            Self::Probed(_) => SOME_FILE,
        }
    }
}

/// Editors keep their own files under hidden names, so those do not count.
fn hash_of_names(folder: &Path) -> u64 {
    let Ok(entries) = folder.read_dir() else {
        return NO_FILE;
    };
    let names = entries
        .flatten()
        .map(|entry| entry.file_name().into_encoded_bytes());
    let names: Vec<_> = names
        .filter(|name| !name.starts_with(b"."))
        .sorted()
        .collect();
    xxh3_64(&names.join(&0))
}

/// Each input, with its state at one moment.
#[derive(Debug, PartialEq)]
pub struct Inputs(Vec<(Input, u64)>);

impl Inputs {
    pub fn as_they_are(inputs: &[Input], root: &Path) -> Self {
        // A precompiled header has hundreds, which are read at every run.
        Self(parallel::map(inputs, parallel::cores(), |input| {
            (input.clone(), input.state(root))
        }))
    }

    /// Stores the list in the build's folder, and among the lists of its key.
    pub fn record(&self, key: &Path, build: &Path) -> io::Result<()> {
        let list: Vec<_> = self.0.iter().map(|(input, _)| input.clone()).collect();
        if list.is_empty() {
            return Ok(());
        }
        fs::write(build.join(FILE_NAME), encode(&list))?;
        let path = key.with_extension("inputs");
        let lists = [list]
            .into_iter()
            .chain(read_lists(&path))
            .unique()
            .take(MAX_LISTS);
        fs::write(path, lists.map(|list| encode(&list)).concat())
    }

    /// Where the build with this key and these inputs is kept. So a build that is in use is never replaced.
    pub fn folder(&self, key: &Path) -> PathBuf {
        let mut bytes = Vec::new();
        for (input, state) in &self.0 {
            bytes.extend(input.path().as_os_str().as_bytes());
            bytes.push(0);
            bytes.extend(state.to_le_bytes());
        }
        key.with_extension(format!("{:032x}", xxh3_128(&bytes)))
    }

    /// Whether an input may have changed while the compiler ran.
    pub fn changed_since(&self, start: Stamp, root: &Path) -> bool {
        self.0
            .iter()
            .any(|(input, _)| match root.join(input.path()).metadata() {
                Ok(metadata) => !Stamp::of(&metadata).is_older_than(start),
                Err(_) => matches!(input, Input::Read(_)),
            })
    }
}

/// The lists of the latest builds with this key, newest first. The last is that of a build with no inputs.
pub fn recorded(key: &Path) -> Vec<Vec<Input>> {
    let mut lists = read_lists(&key.with_extension("inputs"));
    lists.push(Vec::new());
    lists
}

/// Each input is a letter, its path and a NUL. One more NUL ends the list.
fn encode(list: &[Input]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for input in list {
        bytes.push(match input {
            Input::Read(_) => b'r',
            Input::Probed(_) => b'p',
        });
        bytes.extend(input.path().as_os_str().as_bytes());
        bytes.push(0);
    }
    bytes.push(0);
    bytes
}

/// A missing or damaged file is no error: its lists lead to no build, so one is made.
pub fn read_lists(file: &Path) -> Vec<Vec<Input>> {
    let path = |bytes| PathBuf::from(OsStr::from_bytes(bytes));
    let bytes = fs::read(file).unwrap_or_default();
    let (mut lists, mut list) = (Vec::new(), Vec::new());
    for entry in bytes.split(|&byte| byte == 0) {
        match entry {
            [b'r', name @ ..] => list.push(Input::Read(path(name))),
            [b'p', name @ ..] => list.push(Input::Probed(path(name))),
            [] if !list.is_empty() => lists.push(std::mem::take(&mut list)),
            _ => {}
        }
    }
    lists
}

/// Whether a file came with the system, a toolchain or a package manager, and so is not the user's own work.
pub fn is_installed(path: &Path, root: &Path) -> bool {
    if path.is_relative() || path.starts_with(live_root(root)) {
        return false;
    }
    let is_the_systems = SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder));
    let is_in_a_store = [
        "CARGO_HOME",
        "RUSTUP_HOME",
        "CONDA_PREFIX",
        "GOMODCACHE",
        "SDKROOT",
    ]
    .into_iter()
    .filter_map(env::var_os)
    .any(|folder| !folder.is_empty() && path.starts_with(folder));
    // Version managers install into hidden folders such as `~/.rustup`.
    let from_home = env::home_dir().and_then(|home| path.strip_prefix(home).ok());
    let is_hidden_at_home =
        from_home.is_some_and(|path| path.as_os_str().as_bytes().starts_with(b"."));
    let is_a_go_module = path.ancestors().any(|folder| folder.ends_with("pkg/mod"));
    is_the_systems || is_in_a_store || is_hidden_at_home || is_a_go_module
}
