//! Writes a draft: all of it or none of it, and over nothing.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use super::{CASES, Contents, Draft, PROBLEM_FILE, SOLUTIONS};
use crate::error::{Error, Result};
use crate::workspace::Workspace;

impl Contents {
    fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.into()),
            Self::CopyOf(path) => fs::read(path).map(Cow::Owned).map_err(Error::io(path, "read it")),
        }
    }
}

impl Draft {
    /// Returns the files written. One that is already there with the same contents is left alone,
    /// and `problem.json` comes last, so an interrupted command can simply be run again.
    pub fn install(&self, workspace: &Workspace) -> Result<Vec<PathBuf>> {
        let _lock = workspace.lock()?;
        let problem_file = Path::new(CASES).join(&self.name).join(PROBLEM_FILE);
        if workspace.path(&problem_file).symlink_metadata().is_ok() {
            let remedy =
                format!("choose another name, or copy a further solution to {SOLUTIONS}/{}/", self.name);
            return Err(Error::at(problem_file, format!("this problem exists already; {remedy}")));
        }
        let last = (problem_file, Contents::Bytes(self.problem_text().into()));
        let (mut written, mut folders) = (Vec::new(), Vec::new());
        let outcome = self.files.iter().chain([&last]).try_for_each(|(path, contents)| {
            let missing = path.ancestors().skip(1).take_while(|folder| !workspace.path(folder).exists());
            folders.extend(missing);
            let bytes = contents.bytes()?;
            if workspace.create(path, &bytes)? {
                written.push(path.clone());
            } else if !fs::read(workspace.path(path)).is_ok_and(|present| present == *bytes) {
                return Err(Error::at(
                    path,
                    "a different file has this name; move it away, or rename the new one",
                ));
            }
            Ok(())
        });
        let solutions = Path::new(SOLUTIONS).join(&self.name);
        let outcome = outcome.and_then(|()| {
            fs::create_dir_all(workspace.path(&solutions)).map_err(Error::io(&solutions, "make this folder"))
        });
        if outcome.is_err() {
            // The first failure is the one worth reporting.
            written.iter().for_each(|path| drop(fs::remove_file(workspace.path(path))));
            folders.sort();
            folders.iter().rev().for_each(|folder| drop(fs::remove_dir(workspace.path(folder))));
        }
        outcome.map(|()| written)
    }
}
