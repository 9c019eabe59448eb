//! Describes third-party Rust crates to rust-analyzer, for `verdikt editor`.
//!
//! `verdikt.toml` can offer crates such as proconio to solutions. This file asks `cargo metadata`
//! for those crates and all their dependencies, and converts the answer into entries for the list
//! `crates` in `rust-project.json`.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::error::{Error, Result};
use crate::language::CONFIG_FILE;

/// The third-party crates, in the format of `rust-project.json`.
#[derive(Default)]
pub struct LibraryCrates {
    /// An entry for each crate. Entries refer to each other by index, so these must come first in
    /// the file's list.
    pub crates: Vec<Json>,
    /// The value of `deps` for a solution. It refers to the crates that are listed in
    /// `verdikt.toml`.
    pub direct_dependencies: Vec<Json>,
}

/// The parts of the output of `cargo metadata` that are needed here. The field names in this struct
/// and in the following ones are cargo's.
#[derive(Deserialize)]
struct CargoMetadata {
    packages: Vec<CargoPackage>,
    resolve: DependencyGraph,
}

#[derive(Deserialize)]
struct CargoPackage {
    id: String,
    targets: Vec<CargoTarget>,
}

#[derive(Deserialize)]
struct CargoTarget {
    kind: Vec<String>,
    src_path: PathBuf,
    edition: String,
}

#[derive(Deserialize)]
struct DependencyGraph {
    /// The id of the package in which cargo was run.
    root: String,
    nodes: Vec<ResolvedPackage>,
}

#[derive(Deserialize)]
struct ResolvedPackage {
    id: String,
    deps: Vec<CargoDependency>,
    features: Vec<String>,
}

#[derive(Deserialize)]
struct CargoDependency {
    /// The name by which code refers to the dependency.
    name: String,
    /// The id of its package.
    pkg: String,
}

/// A package that has a library, together with that library.
struct LibraryPackage<'a> {
    package: &'a ResolvedPackage,
    target: &'a CargoTarget,
}

/// Describes every crate that the package in this folder depends on, directly or indirectly.
pub fn describe_dependencies(package_folder: &Path) -> Result<LibraryCrates> {
    let metadata = run_cargo_metadata(package_folder)?;
    let mut libraries = Vec::new();
    for package in &metadata.resolve.nodes {
        if let Some(target) = find_library_target(&metadata, &package.id) {
            libraries.push(LibraryPackage { package, target });
        }
    }

    let mut description = LibraryCrates::default();
    for LibraryPackage { package, target } in &libraries {
        let features: Vec<String> = package
            .features
            .iter()
            .map(|feature| format!("feature=\"{feature}\""))
            .collect();
        description.crates.push(json!({
            "root_module": target.src_path,
            "edition": target.edition,
            "deps": dependency_entries(package, &libraries),
            "cfg": features,
            "is_workspace_member": false,
        }));
    }
    let graph = &metadata.resolve;
    if let Some(root) = graph.nodes.iter().find(|package| package.id == graph.root) {
        description.direct_dependencies = dependency_entries(root, &libraries);
    }
    Ok(description)
}

fn run_cargo_metadata(package_folder: &Path) -> Result<CargoMetadata> {
    let output = Command::new("cargo")
        .args(["metadata", "--quiet", "--format-version=1"])
        .current_dir(package_folder)
        .output()
        .map_err(Error::io("cargo", "run it to find crates"))?;
    let Ok(metadata) = serde_json::from_slice(&output.stdout) else {
        let message = format!(
            "cargo cannot find the crates that this file lists; \
             fix the error below, or connect to the network\n{}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        return Err(Error::at(CONFIG_FILE, message));
    };
    Ok(metadata)
}

/// Returns the library of the package with this id, or `None` if the package has no library.
fn find_library_target<'a>(metadata: &'a CargoMetadata, id: &str) -> Option<&'a CargoTarget> {
    let package = metadata.packages.iter().find(|package| package.id == id)?;
    package.targets.iter().find(|target| is_library(target))
}

fn is_library(target: &CargoTarget) -> bool {
    target
        .kind
        .iter()
        .any(|kind| kind.ends_with("lib") || kind == "proc-macro")
}

/// Returns the package's value of `deps`, which refers to each library by its index.
fn dependency_entries(package: &ResolvedPackage, libraries: &[LibraryPackage]) -> Vec<Json> {
    let mut entries = Vec::new();
    for dependency in &package.deps {
        let index = libraries
            .iter()
            .position(|library| library.package.id == dependency.pkg);
        if let Some(index) = index {
            entries.push(json!({"crate": index, "name": dependency.name}));
        }
    }
    entries
}
