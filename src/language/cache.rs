//! Builds, kept under a hash of everything that went into them, and checked before they are used.

mod contents;

use std::cell::{OnceCell, RefCell};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_128;

use self::contents::Contents;
use super::fingerprint::Stamp;
use super::inputs::{self, Input, Inputs, make_rule};
use super::{BuildError, Built, Memo, eviction};
use crate::error::{Error, Result};
use crate::worker::{are_intact, tool};

pub const TOOLCHAIN_IS_BROKEN: &str = "the toolchain does not work here; check that it is recent and complete, \
    that its flags in verdikt.toml and VERDIKT_*_FLAGS are right, and that the disk has room";
/// Where a compiler lists what it read, as a rule for make. This is what rustc calls it.
pub const READ_LIST: &str = "solution.d";
/// With less room than this, a compiler's failure says nothing about the source.
const MIN_FREE_BYTES: u64 = 16 << 20;
const MAX_TRIES: usize = 3;

pub struct Cache {
    folder: PathBuf,
    root: PathBuf,
    shared: Memo<Built<Build>>,
}

/// All that is known of a build's inputs before the compiler has run.
pub struct Recipe<'a> {
    pub label: &'a str,
    /// Written to the build's folder, by name.
    pub files: &'a [(&'a str, &'a str)],
    /// Versions, flags and the like.
    pub settings: &'a [&'a str],
    pub needs: &'a [&'a Build],
}

#[derive(Clone)]
pub struct Build {
    pub folder: PathBuf,
    /// With their lengths: its own first, then those of the builds that it needs.
    pub files: Vec<(PathBuf, u64)>,
}

/// The folder of a build in progress. It is renamed when the build is done.
pub struct Site<'a> {
    pub folder: &'a Path,
    pub root: &'a Path,
    /// What the build depends on, beyond the files in [`READ_LIST`].
    noted: RefCell<Vec<Input>>,
    /// A source that took a compiler to a limit is not tried again in another way.
    stop: OnceCell<String>,
}

impl Cache {
    pub fn new(folder: PathBuf, root: &Path) -> Self {
        Self {
            folder,
            root: root.to_owned(),
            shared: Memo::new(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.folder)
    }

    /// As [`Self::obtain`], for code of ours. Many builds need it, and its failure is no solution's fault.
    pub fn obtain_shared(
        &self,
        recipe: &Recipe,
        make: impl Fn(&Site) -> Built<()>,
    ) -> Built<Build> {
        let obtain = || {
            self.obtain(recipe, make)
                .map_err(|error| error.blamed_on(recipe.label, TOOLCHAIN_IS_BROKEN))
        };
        self.shared.get(&recipe.key(), obtain)
    }

    pub fn obtain(&self, recipe: &Recipe, make: impl Fn(&Site) -> Built<()>) -> Built<Build> {
        let base = self.folder.join(recipe.key());
        match self.find(recipe, &base) {
            Some(build) => Ok(build),
            None => self
                .add(recipe, &base, make)
                .map_err(Error::io(&self.folder, "write to the build cache"))?,
        }
    }

    /// Of any number of processes that ask at once, one builds.
    fn add(
        &self,
        recipe: &Recipe,
        base: &Path,
        make: impl Fn(&Site) -> Built<()>,
    ) -> io::Result<Built<Build>> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::create(base.with_extension("lock"))?;
        lock.lock()?;
        if let Some(build) = self.find(recipe, base) {
            return Ok(Ok(build));
        }
        // The lock makes this name ours.
        let folder = &base.with_extension("partial");
        let site = Site {
            folder,
            root: &self.root,
            noted: RefCell::default(),
            stop: OnceCell::new(),
        };
        let made = std::thread::scope(|scope| {
            scope.spawn(|| eviction::make_room(&self.folder));
            self.make_steadily(recipe, &site, base, make)
        });
        remove(site.folder)?;
        made
    }

    /// Builds until nothing that the compiler read was changed meanwhile.
    fn make_steadily(
        &self,
        recipe: &Recipe,
        site: &Site,
        base: &Path,
        make: impl Fn(&Site) -> Built<()>,
    ) -> io::Result<Built<Build>> {
        let mut earlier = None;
        for _ in 0..MAX_TRIES {
            let laid_out = site.lay_out(recipe)?;
            let start = Stamp::of(&site.folder.metadata()?);
            let made = make(site);
            if !are_intact(&laid_out) || !recipe.needs.iter().all(|build| are_intact(&build.files))
            {
                let message = "the cache was emptied during a build; run this again";
                return Ok(Err(Error::at(&self.folder, message).into()));
            }
            if let Err(error) = made {
                let disk = rustix::fs::statvfs(site.folder)?;
                let is_full = disk.f_bavail * disk.f_frsize < MIN_FREE_BYTES;
                return if is_full {
                    Err(io::ErrorKind::StorageFull.into())
                } else {
                    Ok(Err(error))
                };
            }
            let inputs = self.inputs_of(site);
            if !inputs.changed_since(start, &self.root) || earlier.as_ref() == Some(&inputs) {
                return keep(site, recipe, base, &inputs).map(Ok);
            }
            earlier = Some(inputs);
        }
        let message =
            "a file that the compiler reads keeps changing; run this again when it has settled";
        Ok(Err(Error::new(message).into()))
    }

    /// What is in the cache is left out, because it is in the build's key already.
    fn inputs_of(&self, site: &Site) -> Inputs {
        let resolved_cache = self
            .folder
            .canonicalize()
            .unwrap_or_else(|_| self.folder.clone());
        let mut inputs = Vec::new();
        for input in site
            .files_read()
            .into_iter()
            .map(Input::Read)
            .chain(site.noted.take())
        {
            let path = self.root.join(input.path());
            match path
                .strip_prefix(&self.folder)
                .or_else(|_| path.strip_prefix(&resolved_cache))
            {
                Err(_) => inputs.push(input),
                Ok(inside) => {
                    // The folder that such a path leads out of is about to be renamed.
                    let leads_out = inside.components().any(|part| part == Component::ParentDir);
                    if leads_out && let Ok(resolved) = path.canonicalize() {
                        inputs.push(Input::Read(resolved));
                    }
                }
            }
        }
        Inputs::as_they_are(&inputs.into_iter().unique().collect_vec(), &self.root)
    }

    fn find(&self, recipe: &Recipe, base: &Path) -> Option<Build> {
        for list in inputs::recorded(base) {
            let folder = Inputs::as_they_are(&list, &self.root).folder(base);
            let Some(contents) = Contents::read_if_intact(&folder) else {
                continue;
            };
            // Eviction goes by this time. A cache that cannot be written to is not evicted either.
            let _ = File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now()));
            let build = Build::new(folder, &contents, recipe);
            if are_intact(&build.files) {
                return Some(build);
            }
        }
        None
    }

    /// A folder in which a tool keeps its own work from one build to the next. It is ours while the file is open.
    pub fn work_folder(&self, label: &str, identity: &str) -> Result<(PathBuf, File)> {
        let folder = self.folder.join(
            Recipe {
                label,
                files: &[],
                settings: &[identity],
                needs: &[],
            }
            .key(),
        );
        let open = || {
            fs::create_dir_all(&folder)?;
            let lock = File::open(&folder)?;
            // Eviction goes by this time.
            lock.set_modified(SystemTime::now())?;
            lock.lock().map(|()| lock)
        };
        let lock = open().map_err(Error::io(&folder, "write to the build cache"))?;
        Ok((folder, lock))
    }

    /// Removes a build that will not be asked for again. If that fails, eviction will.
    pub fn discard(files: &[(PathBuf, u64)]) {
        let mut folders = files.iter().take(1).flat_map(|(path, _)| path.ancestors());
        let _ = folders
            .find(|folder| folder.join(contents::FILE_NAME).exists())
            .map(remove);
    }
}

/// Lists a finished build's files, and moves it into place.
fn keep(site: &Site, recipe: &Recipe, base: &Path, inputs: &Inputs) -> io::Result<Build> {
    inputs.record(base, site.folder)?;
    let contents = Contents::write(site.folder)?;
    let folder = inputs.folder(base);
    remove(&folder)?;
    fs::rename(site.folder, &folder)?;
    Ok(Build::new(folder, &contents, recipe))
}

impl Recipe<'_> {
    fn key(&self) -> String {
        let needs: Vec<_> = self
            .needs
            .iter()
            .map(|build| build.folder.file_name())
            .collect();
        let mut bytes = format!("{needs:?} {}", env!("CARGO_PKG_VERSION")).into_bytes();
        for part in self
            .files
            .iter()
            .flat_map(|(name, text)| [name, text])
            .chain(self.settings)
        {
            bytes.extend_from_slice(&part.len().to_le_bytes());
            bytes.extend_from_slice(part.as_bytes());
        }
        format!("{}-{:032x}", self.label, xxh3_128(&bytes))
    }
}

impl Build {
    fn new(folder: PathBuf, contents: &Contents, recipe: &Recipe) -> Self {
        let mut files = contents.files_in(&folder);
        files.extend(recipe.needs.iter().flat_map(|build| build.files.clone()));
        Self { folder, files }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }
}

impl Site<'_> {
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Makes the build depend on these too.
    pub fn note(&self, inputs: impl IntoIterator<Item = Input>) {
        self.noted.borrow_mut().extend(inputs);
    }

    /// The files that the compiler has listed so far. Not every compiler writes a list.
    pub fn files_read(&self) -> Vec<PathBuf> {
        make_rule::prerequisites(&fs::read(self.path(READ_LIST)).unwrap_or_default())
    }

    /// Sweeps away whatever an earlier try left, and returns the files written.
    fn lay_out(&self, recipe: &Recipe) -> io::Result<Vec<(PathBuf, u64)>> {
        remove(self.folder)?;
        fs::create_dir(self.folder)?;
        let write = |&(name, text): &(&str, &str)| {
            let path = self.path(name);
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(&path, text).map(|()| (path, text.len() as u64))
        };
        recipe.files.iter().map(write).collect()
    }

    /// Runs a compiler in the workspace's root, and returns what it printed.
    pub fn compile(&self, command: Command) -> Built<String> {
        self.compile_with(command, |code| code == 1)
    }

    /// For a compiler that has exit codes of its own for a bad source.
    pub fn compile_with(
        &self,
        mut command: Command,
        is_rejection: fn(i32) -> bool,
    ) -> Built<String> {
        if let Some(stop) = self.stop.get() {
            return Err(BuildError::Rejected(stop.clone()));
        }
        let name = command.get_program().to_string_lossy().into_owned();
        command.current_dir(self.root);
        let tool::Finished { status, output } =
            tool::run(command, tool::ONE_FILE).map_err(Error::io(&name, "run the compiler"))?;
        match status {
            Ok(status) if status.success() => Ok(output),
            Ok(status) if status.code().is_some_and(is_rejection) => {
                Err(BuildError::Rejected(output))
            }
            Ok(status) => Err(BuildError::Rejected(format!("{status}\n{output}"))
                .blamed_on(name, TOOLCHAIN_IS_BROKEN)),
            Err(limit) => {
                let stop = self
                    .stop
                    .get_or_init(|| format!("`{name}` was stopped {limit}"));
                Err(BuildError::Rejected(stop.clone()))
            }
        }
    }
}

pub fn write_script(path: &Path, text: &str) -> Result<()> {
    let written = fs::write(path, text)
        .and_then(|()| fs::set_permissions(path, Permissions::from_mode(0o755)));
    written.map_err(Error::io(path, "write to the build cache"))
}

fn remove(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}
