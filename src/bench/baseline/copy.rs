//! Copies files so that the relative paths between them still hold.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};
use crate::workspace::write;

/// A folder that stands for another, `original`, and has copies of some of the files in it.
pub struct FolderCopy {
    original: PathBuf,
    pub folder: PathBuf,
}

impl FolderCopy {
    /// It stands for the workspace's root, or for the nearest folder above it that has all the paths. So a path
    /// such as `../lib/dsu.h` leads to a copy too. `folder` is given from the root.
    pub fn holding<'a>(
        root: &Path,
        paths: impl Iterator<Item = &'a PathBuf>,
        folder: PathBuf,
    ) -> Self {
        let mut original = root.to_owned();
        for step in paths.flat_map(|path| steps_from(root, path)) {
            while !step.starts_with(&original) {
                original.pop();
            }
        }
        Self {
            original,
            folder: root.join(folder),
        }
    }

    /// Where a path is within the copy.
    pub fn inside(&self, path: &Path) -> PathBuf {
        normalize(path)
            .strip_prefix(&self.original)
            .expect("the copy has every path")
            .to_owned()
    }

    pub fn add(&self, file: &Path) -> Result<()> {
        let target = self.make_way_for(file)?;
        // Two paths may lead to one file, and its copy may be read-only.
        if !target.exists() {
            fs::copy(file, &target).map_err(Error::io(file, "copy it to the baseline"))?;
        }
        Ok(())
    }

    pub fn write(&self, file: &Path, text: &str) -> Result<()> {
        write::replace(&self.make_way_for(file)?, text.as_bytes())
    }

    /// Makes every folder that the path passes through, such as `a` in `a/../b.h`, and returns the file's place.
    fn make_way_for(&self, file: &Path) -> Result<PathBuf> {
        for folder in file
            .ancestors()
            .skip(1)
            .filter(|folder| normalize(folder).starts_with(&self.original))
        {
            let target = self.folder.join(self.inside(folder));
            fs::create_dir_all(&target).map_err(Error::io(&target, "make this folder"))?;
        }
        Ok(self.folder.join(self.inside(file)))
    }
}

/// Each place that a path passes after it has left `root`. A path that does not start there has only its end.
fn steps_from(root: &Path, path: &Path) -> Vec<PathBuf> {
    let mut steps = vec![normalize(path)];
    steps.extend(
        path.ancestors()
            .take_while(|step| step.starts_with(root))
            .map(normalize),
    );
    steps
}

/// The path without any `..`. It does not follow links, because a copy has none.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(part);
        }
    }
    normal
}
