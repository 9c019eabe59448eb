//! Builds, kept under a hash of everything that went into them.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use xxhash_rust::xxh3::Xxh3;

use super::{Built, Unbuilt};
use crate::error::Error;
use crate::worker::run_tool;

const COMPILE_PATIENCE: Duration = Duration::from_secs(300);
/// Failures that say nothing about the source.
const MACHINE_FAULTS: [&str; 4] =
    ["No space left on device", "linker `", "internal compiler error", "Cannot allocate memory"];

pub struct Cache {
    folder: PathBuf,
    root: PathBuf,
}

/// All the inputs of one build.
pub struct Recipe<'a> {
    pub label: &'a str,
    /// Written to the build's folder, by name.
    pub files: &'a [(&'a str, &'a str)],
    /// Versions, flags and the like.
    pub settings: &'a [&'a str],
    /// A file that a finished build has.
    pub product: &'a str,
}

/// The folder of a build in progress. It is renamed when the build is done.
pub struct Site<'a> {
    folder: &'a Path,
    root: &'a Path,
}

impl Cache {
    pub fn new(folder: PathBuf, root: &Path) -> Self {
        Self { folder, root: root.to_owned() }
    }

    /// The folder of the finished build. Of any number of processes that ask at once, one builds.
    pub fn obtain(&self, recipe: &Recipe, make: impl FnOnce(&Site) -> Built<()>) -> Built<PathBuf> {
        let folder = self.folder.join(recipe.key());
        let is_done = || folder.join(recipe.product).exists();
        if is_done() {
            return Ok(folder);
        }
        let failed = || Error::io(&self.folder, "write to the build cache");
        let _lock = self.lock(&folder).map_err(failed())?;
        if is_done() {
            return Ok(folder);
        }
        // The lock makes this name ours, and whatever an interrupted build left in it is swept.
        let partial = folder.with_extension("partial");
        let lay_out = || {
            remove(&partial)?;
            fs::create_dir(&partial)?;
            recipe.files.iter().try_for_each(|(name, text)| write(&partial.join(name), text))
        };
        lay_out().map_err(failed())?;
        let made = make(&Site { folder: &partial, root: &self.root });
        let settle = || {
            if made.is_ok() {
                remove(&folder).and_then(|()| fs::rename(&partial, &folder))
            } else {
                remove(&partial)
            }
        };
        settle().map_err(failed())?;
        made.map(|()| folder)
    }

    fn lock(&self, folder: &Path) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let file = File::create(folder.with_extension("lock"))?;
        file.lock()?;
        Ok(file)
    }
}

impl Recipe<'_> {
    fn key(&self) -> String {
        let mut hasher = Xxh3::new();
        let files = self.files.iter().flat_map(|(name, text)| [name, text]);
        for part in files.chain(self.settings).chain([&env!("CARGO_PKG_VERSION")]) {
            hasher.update(&part.len().to_le_bytes());
            hasher.update(part.as_bytes());
        }
        format!("{}-{:032x}", self.label, hasher.digest128())
    }
}

impl Site<'_> {
    pub fn folder(&self) -> &Path {
        self.folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Runs a compiler on a user's source, and returns what it printed.
    pub fn compile(&self, mut command: Command) -> Built<String> {
        let name = command.get_program().to_string_lossy().into_owned();
        command.current_dir(self.root);
        let finished = run_tool(command, COMPILE_PATIENCE).map_err(Error::io(&name, "run the compiler"))?;
        let is_machines = MACHINE_FAULTS.iter().any(|fault| finished.output.contains(fault));
        match finished.status {
            _ if finished.succeeded() => Ok(finished.output),
            None => {
                Err(Unbuilt::Rejected(format!("`{name}` was stopped after {} s", COMPILE_PATIENCE.as_secs())))
            }
            Some(status) if status.code() == Some(1) && !is_machines => {
                Err(Unbuilt::Rejected(finished.output))
            }
            Some(status) => Err(toolchain_error(&name, &format!("{status}\n{}", finished.output))),
        }
    }

    /// Runs a compiler on code of ours, whose failure is no solution's fault.
    pub fn compile_support(&self, command: Command) -> Built<String> {
        let name = command.get_program().to_string_lossy().into_owned();
        self.compile(command).map_err(|unbuilt| match unbuilt {
            Unbuilt::Rejected(output) => toolchain_error(&name, &output),
            unbuilt => unbuilt,
        })
    }
}

fn toolchain_error(name: &str, output: &str) -> Unbuilt {
    let remedy = "check that it is recent and complete, that its VERDIKT_*_FLAGS are right, and that the disk has room";
    Error::new(format!(
        "`{name}` does not work here; {remedy}\n{}",
        crate::words::shorten(output.trim_end(), 3000)
    ))
    .into()
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text)
}

fn remove(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
