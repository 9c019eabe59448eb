//! Describes the crates of `verdikt.toml` to rust-analyzer, from what `cargo metadata` says of them.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::language::CONFIG_FILE;

#[derive(Default)]
pub struct CrateGraph {
    /// As `rust-project.json` has them. They refer to each other by position, so they must come first there.
    pub crates: Vec<Value>,
    /// What a solution depends on.
    pub direct: Vec<Value>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Resolution,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    kind: Vec<String>,
    src_path: PathBuf,
    edition: String,
}

#[derive(Deserialize)]
struct Resolution {
    root: String,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
    features: Vec<String>,
}

#[derive(Deserialize)]
struct Edge {
    name: String,
    pkg: String,
}

/// `package` is the folder of one that depends on them all.
pub fn describe(package: &Path) -> Result<CrateGraph> {
    let output = Command::new("cargo")
        .args(["metadata", "--quiet", "--format-version=1"])
        .current_dir(package)
        .output();
    let output = output.map_err(Error::io("cargo", "run it to find crates"))?;
    let Ok(Metadata { packages, resolve }) = serde_json::from_slice(&output.stdout) else {
        let words = String::from_utf8_lossy(&output.stderr);
        let message =
            "cannot find its crates; correct what cargo says below, or connect to the network";
        return Err(Error::at(
            CONFIG_FILE,
            format!("{message}\n{}", words.trim_end()),
        ));
    };
    let library_of = |node: &Node| {
        let is_library = |target: &&Target| {
            target
                .kind
                .iter()
                .any(|kind| kind.ends_with("lib") || kind == "proc-macro")
        };
        packages
            .iter()
            .find(|package| package.id == node.id)?
            .targets
            .iter()
            .find(is_library)
    };
    let libraries: Vec<_> = resolve
        .nodes
        .iter()
        .filter_map(|node| Some((node, library_of(node)?)))
        .collect();
    let link = |edge: &Edge| {
        let position = libraries.iter().position(|(node, _)| node.id == edge.pkg)?;
        Some(json!({"crate": position, "name": edge.name}))
    };
    let mut graph = CrateGraph::default();
    for (node, target) in &libraries {
        graph.crates.push(json!({
            "root_module": target.src_path,
            "edition": target.edition,
            "deps": Vec::from_iter(node.deps.iter().filter_map(link)),
            "cfg": Vec::from_iter(node.features.iter().map(|feature| format!("feature=\"{feature}\""))),
            "is_workspace_member": false,
        }));
    }
    let root = resolve.nodes.iter().filter(|node| node.id == resolve.root);
    graph.direct = root.flat_map(|node| &node.deps).filter_map(link).collect();
    Ok(graph)
}
