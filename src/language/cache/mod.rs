//! The build cache. It keeps each build under hashes of everything that went into the build.
//!
//! # How a build is found
//!
//! Some of what goes into a build is known before the compiler runs: the source, the flags and the
//! compiler's version. That part is the [`Recipe`]. The rest is known only afterwards, such as the
//! headers that the compiler read. Those are the build's *dependencies*. So a lookup has three
//! steps:
//!
//! 1. Hash the recipe, and read the lists of dependencies that earlier builds of it recorded.
//! 2. For each list, hash the files as they are now. The hash of the recipe and the hash of the
//!    files together give the name of a folder.
//! 3. If that folder exists and its files are undamaged, use it.
//!
//! If no list leads to a folder, the compiler runs. For a C++ solution, the cache then holds:
//!
//! ```text
//! cpp-RECIPE.inputs          the lists of dependencies
//! cpp-RECIPE.DEPENDENCIES/   a finished build
//! cpp-RECIPE.lock            the lock that a process holds while it builds this recipe
//! cpp-RECIPE.partial/        the build in progress, while there is one
//! ```
//!
//! # Invariants
//!
//! - A build is found by the contents of its files, and never by their modification times.
//! - An undamaged build is never replaced, because another process may be running it. After an edit
//!   to a header, the new build goes to a folder with another name.
//! - No process sees half of a build. The build is made under a lock, and then renamed into place.
//! - If a dependency changes while the compiler runs, the build starts again. Otherwise the old
//!   code could be stored under the hash of the new file.
//! - The user may delete or damage the cache at any time. That causes a rebuild, or an error that
//!   says to run the command again. It never causes a wrong verdict.
//! - Compile errors are not stored, so a source that fails is compiled again in every run.
//!
//! Every test run looks up every solution, so a lookup must stay cheap. It takes no lock, and it
//! starts no process.

mod eviction;
mod manifest;
mod staging;

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use xxhash_rust::xxh3::xxh3_128;

pub use self::staging::{DEPFILE, StagingFolder, write_error, write_script};

use self::manifest::Manifest;
use self::staging::remove_folder;
use super::dependencies::{self, DependencySnapshot, FileDependency};
use super::error::{BuildResult, TOOLCHAIN_IS_BROKEN};
use super::fingerprint::FileVersion;
use super::memo::Memo;
use crate::error::{Error, Result};
use crate::worker::are_intact;

/// With less free disk space than this, a compiler may fail even on a correct source.
const MIN_FREE_BYTES: u64 = 16 << 20;

/// How many times a build is started if its dependencies change while the compiler runs.
const MAX_ATTEMPTS: usize = 3;

/// A function that runs the compiler, and leaves the results in the *staging folder*. That is the
/// `.partial` folder in which a build is made.
type CompileFn<'a> = &'a dyn Fn(&StagingFolder) -> BuildResult<()>;

/// A folder of builds, as one workspace uses it.
pub struct Cache {
    folder: PathBuf,
    /// The workspace's root. Compilers run there, so the paths of dependencies start from there.
    root: PathBuf,
    /// The results of [`Self::get_or_build_shared`], by [`Recipe::key`].
    shared_builds: Memo<BuildResult<Build>>,
}

/// Everything that goes into a build and is known before the compiler runs.
pub struct Recipe<'a> {
    /// A name for the kind of build, such as `cpp`. The name of the build's folder starts with it.
    pub label: &'a str,
    /// The name and the text of each file to write to the build's folder before compiling.
    pub files: &'a [(&'a str, &'a str)],
    /// Any other text that affects the result, such as the compiler's version and flags.
    pub settings: &'a [&'a str],
    /// The other builds that this build uses, such as a precompiled header.
    pub needs: &'a [&'a Build],
}

/// A finished build in the cache.
#[derive(Clone)]
pub struct Build {
    pub folder: PathBuf,
    /// The path and the length of each file. The build's own files come first, and then the files
    /// of the builds that it needs.
    pub files: Vec<(PathBuf, u64)>,
}

impl Cache {
    pub fn new(folder: PathBuf, root: &Path) -> Self {
        Self {
            folder,
            root: root.to_owned(),
            shared_builds: Memo::new(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Returns whether `path` is inside the cache's folder.
    pub fn contains(&self, path: &Path) -> bool {
        path.starts_with(&self.folder)
    }

    /// Returns the build of `recipe`, and calls `compile` to make it if the cache does not have it.
    pub fn get_or_build(&self, recipe: &Recipe, compile: CompileFn) -> BuildResult<Build> {
        let key_path = self.folder.join(recipe.key());
        if let Some(build) = self.find(recipe, &key_path) {
            return Ok(build);
        }
        match self.lock_and_build(recipe, &key_path, compile) {
            Ok(result) => result,
            Err(cause) => Err(write_error(&self.folder, cause).into()),
        }
    }

    /// Works like [`Self::get_or_build`], for code that many solutions share, such as verdikt's own
    /// libraries.
    ///
    /// This process looks the build up only once. A compile error is reported as a broken
    /// toolchain, because no solution has caused it.
    pub fn get_or_build_shared(&self, recipe: &Recipe, compile: CompileFn) -> BuildResult<Build> {
        self.shared_builds.get_or_compute(&recipe.key(), || {
            self.get_or_build(recipe, compile)
                .map_err(|error| error.into_error_at(recipe.label, TOOLCHAIN_IS_BROKEN))
        })
    }

    /// Returns an undamaged build of `recipe` whose dependencies have not changed, if there is one.
    ///
    /// `key_path` is the cache's folder joined with the recipe's key. Each of the recipe's files
    /// and folders has this path plus an extension, such as `.lock`.
    fn find(&self, recipe: &Recipe, key_path: &Path) -> Option<Build> {
        for list in dependencies::recorded_lists(key_path) {
            let folder = DependencySnapshot::take(&list, &self.root).build_folder(key_path);
            let Some(manifest) = Manifest::read_and_verify(&folder) else {
                continue;
            };
            // The mark keeps the build from being removed as old. Marking fails in a read-only
            // cache, but nothing can be removed there either.
            let _ = mark_as_used(&folder);
            let build = Build::new(folder, &manifest, recipe);
            if are_intact(&build.files) {
                return Some(build);
            }
        }
        None
    }

    /// Makes a build under the recipe's lock, so that only one of many processes compiles it.
    ///
    /// The outer error means that the cache cannot be written. The inner error comes from the
    /// build.
    fn lock_and_build(
        &self,
        recipe: &Recipe,
        key_path: &Path,
        compile: CompileFn,
    ) -> io::Result<BuildResult<Build>> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::create(key_path.with_extension("lock"))?;
        lock.lock()?;
        // Another process may have made the build while this one waited for the lock.
        if let Some(build) = self.find(recipe, key_path) {
            return Ok(Ok(build));
        }

        // The name needs no random part, because only the holder of the lock uses it.
        let partial_folder = key_path.with_extension("partial");
        let staging = StagingFolder::new(&partial_folder, &self.root);
        let result = std::thread::scope(|scope| {
            scope.spawn(|| eviction::evict_old_entries(&self.folder));
            self.build_until_stable(recipe, &staging, key_path, compile)
        });
        remove_folder(&partial_folder)?;
        result
    }

    /// Compiles and stores the build. If a dependency changed while the compiler ran, this compiles
    /// again.
    fn build_until_stable(
        &self,
        recipe: &Recipe,
        staging: &StagingFolder,
        key_path: &Path,
        compile: CompileFn,
    ) -> io::Result<BuildResult<Build>> {
        let mut previous_snapshot = None;
        for _ in 0..MAX_ATTEMPTS {
            let written_files = staging.reset(recipe.files)?;
            // The new folder gives the start time by the clock that the file system uses.
            let start = FileVersion::new(&staging.folder.metadata()?);
            let result = compile(staging);

            let needed_builds_are_intact =
                recipe.needs.iter().all(|build| are_intact(&build.files));
            if !are_intact(&written_files) || !needed_builds_are_intact {
                let message = "the cache was emptied during a build; run the command again";
                return Ok(Err(Error::at(&self.folder, message).into()));
            }
            if let Err(error) = result {
                // A full disk may be the real cause, and must not be reported as a compile error.
                check_free_space(staging.folder)?;
                return Ok(Err(error));
            }

            let snapshot = self.snapshot_dependencies(staging);
            // A file's time can be wrong, for example in the future, and then the file always seems
            // to have changed. So the build is also accepted if two attempts saw the same contents.
            let is_same_as_before = previous_snapshot.as_ref() == Some(&snapshot);
            if is_same_as_before || !snapshot.may_have_changed_since(start, &self.root) {
                let build = store(staging, recipe, key_path, &snapshot)?;
                return Ok(Ok(build));
            }
            previous_snapshot = Some(snapshot);
        }
        let message = "a file that the compiler reads keeps changing; \
            run the command again when the file has stopped changing";
        Ok(Err(Error::new(message).into()))
    }

    /// Returns the current state of the dependencies of a build that has just been compiled. Files
    /// inside the cache are left out, because the recipe already decides their contents.
    fn snapshot_dependencies(&self, staging: &StagingFolder) -> DependencySnapshot {
        let resolved_cache = self.folder.canonicalize().unwrap_or(self.folder.clone());
        let mut outside_cache = Vec::new();
        for dependency in staging.take_dependencies() {
            let path = self.root.join(dependency.path());
            let from_cache = path
                .strip_prefix(&self.folder)
                .or(path.strip_prefix(&resolved_cache));
            let Ok(from_cache) = from_cache else {
                outside_cache.push(dependency);
                continue;
            };
            // A path such as `STAGING/../../lib.h` leads out of the cache. It is resolved now,
            // because the staging folder is about to be renamed.
            let may_leave_cache = from_cache
                .components()
                .any(|part| part == Component::ParentDir);
            if may_leave_cache && let Ok(resolved) = path.canonicalize() {
                outside_cache.push(FileDependency::Read(resolved));
            }
        }
        let list = dependencies::without_duplicates(outside_cache);
        DependencySnapshot::take(&list, &self.root)
    }

    /// Returns a folder in which a tool such as cargo keeps its own files from one build to the
    /// next. The returned file is a lock: other processes cannot use the folder until it is
    /// dropped.
    pub fn lock_work_folder(&self, label: &str, tool_key: &str) -> Result<(PathBuf, File)> {
        // Nothing is built from this recipe. It only gives the folder its name.
        let recipe = Recipe {
            label,
            files: &[],
            settings: &[tool_key],
            needs: &[],
        };
        let folder = self.folder.join(recipe.key());
        let lock = create_and_lock(&folder).map_err(|cause| write_error(&folder, cause))?;
        Ok((folder, lock))
    }

    /// Removes a build that will not be requested again. `files` are its [`Build::files`].
    pub fn discard(files: &[(PathBuf, u64)]) {
        let Some((first_file, _)) = files.first() else {
            return;
        };
        let is_build_folder = |folder: &&Path| folder.join(manifest::FILE_NAME).exists();
        if let Some(folder) = first_file.ancestors().find(is_build_folder) {
            // If this fails, the `eviction` module removes the build later.
            let _ = remove_folder(folder);
        }
    }
}

impl Recipe<'_> {
    /// Returns the recipe's *key*: its label and a hash of the rest, for use as a file name.
    fn key(&self) -> String {
        let needed_folders: Vec<_> = self
            .needs
            .iter()
            .map(|build| build.folder.file_name())
            .collect();
        let mut bytes = format!("{needed_folders:?} {}", env!("CARGO_PKG_VERSION")).into_bytes();
        for (name, text) in self.files {
            append_with_length(&mut bytes, name);
            append_with_length(&mut bytes, text);
        }
        for setting in self.settings {
            append_with_length(&mut bytes, setting);
        }
        format!("{}-{:032x}", self.label, xxh3_128(&bytes))
    }
}

/// Appends a text after its length, so that `"ab", "c"` and `"a", "bc"` give different bytes.
fn append_with_length(bytes: &mut Vec<u8>, text: &str) {
    bytes.extend_from_slice(&text.len().to_le_bytes());
    bytes.extend_from_slice(text.as_bytes());
}

impl Build {
    fn new(folder: PathBuf, manifest: &Manifest, recipe: &Recipe) -> Self {
        let mut files = manifest.files_in(&folder);
        for needed in recipe.needs {
            files.extend_from_slice(&needed.files);
        }
        Self { folder, files }
    }

    /// Returns the path of a file in the build's folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }
}

/// Records a finished build's dependencies and files, and moves the build to its final folder.
fn store(
    staging: &StagingFolder,
    recipe: &Recipe,
    key_path: &Path,
    snapshot: &DependencySnapshot,
) -> io::Result<Build> {
    snapshot.record(key_path, staging.folder)?;
    let manifest = Manifest::create(staging.folder)?;
    let folder = snapshot.build_folder(key_path);
    // A damaged build may be in the way.
    remove_folder(&folder)?;
    fs::rename(staging.folder, &folder)?;
    Ok(Build::new(folder, &manifest, recipe))
}

/// Returns an error if the disk that holds `folder` is nearly full.
fn check_free_space(folder: &Path) -> io::Result<()> {
    let disk = rustix::fs::statvfs(folder)?;
    if disk.f_bavail * disk.f_frsize < MIN_FREE_BYTES {
        return Err(io::ErrorKind::StorageFull.into());
    }
    Ok(())
}

/// Sets a folder's modification time to now, so that the `eviction` module does not remove the
/// folder as old. Returns the open folder.
fn mark_as_used(folder: &Path) -> io::Result<File> {
    let handle = File::open(folder)?;
    handle.set_modified(SystemTime::now())?;
    Ok(handle)
}

fn create_and_lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let handle = mark_as_used(folder)?;
    handle.lock()?;
    Ok(handle)
}
