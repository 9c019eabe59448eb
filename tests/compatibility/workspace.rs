//! Copies of the stored workspace.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Sandbox;

/// Each stored folder: its name among the fixtures, and its place in a workspace.
const FOLDERS: [(&str, &str); 3] =
    [("cases", "cases"), ("solutions", "solutions"), ("baselines", "target/verdikt/baselines")];

/// Contents by path within the workspace.
pub type Files = BTreeMap<String, Vec<u8>>;

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1")
}

pub fn copy() -> Sandbox {
    let mut files = Files::new();
    for (fixture, place) in FOLDERS {
        read_folder(&fixtures().join(fixture), place, &mut files);
    }
    let sandbox = Sandbox::new();
    for (path, contents) in files {
        sandbox.write(&path, contents);
    }
    sandbox
}

/// The files that a user keeps. Builds are not among them.
pub fn stored_files(sandbox: &Sandbox) -> Files {
    let mut files = Files::new();
    for (_, place) in FOLDERS {
        read_folder(&sandbox.path(place), place, &mut files);
    }
    files
}

fn read_folder(folder: &Path, place: &str, files: &mut Files) {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    for entry in entries {
        let entry = entry.unwrap();
        let path = entry.path();
        let place = format!("{place}/{}", entry.file_name().display());
        if path.is_dir() {
            read_folder(&path, &place, files);
        } else {
            files.insert(place, fs::read(path).unwrap());
        }
    }
}
