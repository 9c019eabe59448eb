//! Copies of the stored workspaces.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Sandbox;

/// Where the releases kept baselines. The fixtures have them elsewhere, because tools ignore and delete `target`.
const BASELINES: &str = "target/verdikt/baselines";
/// The folders and files that a user keeps, as far as a workspace has them. Builds are not among them.
const KEPT: [&str; 5] = ["cases", "solutions", "lib", "verdikt.toml", ".verdikt"];

/// Contents by path within the workspace.
pub type Files = BTreeMap<String, Vec<u8>>;

pub fn fixtures(version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/format-{version}"))
}

pub fn copy(version: u32) -> Sandbox {
    let fixtures = fixtures(version);
    let sandbox = Sandbox::new();
    for (path, contents) in read_workspace(&fixtures, &fixtures.join("baselines")) {
        sandbox.write(&path, contents);
    }
    sandbox
}

pub fn stored_files(sandbox: &Sandbox) -> Files {
    read_workspace(sandbox.root(), &sandbox.path(BASELINES))
}

fn read_workspace(root: &Path, baselines: &Path) -> Files {
    let mut files = Files::new();
    for place in KEPT {
        read(&root.join(place), place, &mut files);
    }
    read(baselines, BASELINES, &mut files);
    files
}

fn read(path: &Path, place: &str, files: &mut Files) {
    if path.is_file() {
        files.insert(place.to_owned(), fs::read(path).unwrap());
    } else if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            let entry = entry.unwrap();
            read(
                &entry.path(),
                &format!("{place}/{}", entry.file_name().display()),
                files,
            );
        }
    }
}
