//! Describes the Rust files to rust-analyzer, which otherwise sees no crate that they belong to.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::context::{Common, Exit};
use super::editor_crates::{self, CrateGraph};
use crate::error::{Diagnostics, Error, Result};
use crate::files;
use crate::language::rust;
use crate::words::count;
use crate::workspace::write::OutputKind;
use crate::workspace::{OUTPUT, Workspace, write};

pub const HELP: &str = "\
Writes rust-project.json, which gives solution files completion and go-to-definition.
Run it again after adding a solution; `verdikt test --watch` does that by itself.";
const PROJECT_FILE: &str = "rust-project.json";
/// Marks the file as ours to replace.
const LABEL: &str = "verdikt editor";
const PROJECT: OutputKind = OutputKind {
    name: "a project description",
    remedy: "move it away first",
    is_own: |text| {
        serde_json::from_str::<Value>(text).is_ok_and(|project| project["generated_by"] == LABEL)
    },
};

pub fn run(common: &Common) -> Result<Exit> {
    let workspace = common.workspace()?;
    let sysroot = sysroot(&workspace)?;
    let files = describe(&workspace, &sysroot)?;
    let mut diagnostics = Diagnostics::default();
    if !library_sources(&sysroot).is_dir() {
        let fault = "the standard library's sources are missing, so its names will not complete";
        diagnostics.warnings.push(Error::new(format!(
            "{fault}; run `rustup component add rust-src`"
        )));
    }
    let mut text = format!("Wrote {PROJECT_FILE} for {}.\n", count(files, "Rust file"));
    if workspace.path("Cargo.toml").exists() {
        text += "rust-analyzer reads it in place of Cargo.toml. For both, set\n  \
                 \"rust-analyzer.linkedProjects\": [\"Cargo.toml\", \"rust-project.json\"]\n";
    }
    common.finish(
        &text,
        json!({"written": [PROJECT_FILE], "files": files}),
        false,
        diagnostics,
    )
}

/// Brings the description up to date, if the user has asked for one.
pub fn refresh(workspace: &Workspace) -> Result<()> {
    let path = workspace.path(PROJECT_FILE);
    if path.is_file() && PROJECT.is_at(&path)? {
        describe(workspace, &sysroot(workspace)?)?;
    }
    Ok(())
}

fn sysroot(workspace: &Workspace) -> Result<PathBuf> {
    let output = Command::new("rustc")
        .args(["--print", "sysroot"])
        .current_dir(workspace.root())
        .output();
    let output = output.ok().filter(|output| output.status.success());
    let output = output.ok_or_else(|| Error::new("no working `rustc` is on PATH; install Rust"))?;
    Ok(String::from_utf8_lossy(&output.stdout).trim_end().into())
}

fn library_sources(sysroot: &Path) -> PathBuf {
    std::env::var_os("RUST_SRC_PATH").map_or_else(
        || sysroot.join("lib/rustlib/src/rust/library"),
        PathBuf::from,
    )
}

/// Gives each file a crate: a generated root with our prelude, and the file as a module in it.
fn describe(workspace: &Workspace, sysroot: &Path) -> Result<usize> {
    let project_path = workspace.path(PROJECT_FILE);
    PROJECT
        .check(&project_path)
        .map_err(|error| Error::at(PROJECT_FILE, error.message))?;
    let folder = workspace.path(OUTPUT).join("editor");
    let prelude = folder.join("prelude.rs");
    update(
        &prelude,
        &(rust::prelude() + "\npub use std::prelude::rust_2024::*;\n"),
    )?;
    let CrateGraph { mut crates, direct } = own_crates(workspace, &folder.join("crates"))?;
    let libraries = crates.len();
    // A file may have a module anywhere in the workspace.
    let include_dirs = [workspace.root(), &folder].map(Path::to_string_lossy);
    let exclude_dirs = [workspace.path("target").to_string_lossy().into_owned()];
    let sources = workspace
        .problem_names(&mut Vec::new())
        .into_iter()
        .flat_map(|name| workspace.source_files(&name));
    for file in sources.filter(|path| files::has_extension(path, &["rs"])) {
        let (source, root) = (workspace.path(&file), folder.join(&file));
        let text = format!(
            "#![allow(dead_code, unused_imports)]\n#[path = {prelude:?}]\nmod prelude;\n\
             #[prelude_import]\nuse prelude::*;\n#[path = {source:?}]\nmod solution;\n"
        );
        update(&root, &text)?;
        crates.push(json!({
            "root_module": root.to_string_lossy(),
            "edition": "2024",
            "deps": direct,
            "is_workspace_member": true,
            "source": {"include_dirs": include_dirs, "exclude_dirs": exclude_dirs},
        }));
    }
    let project = json!({
        "generated_by": LABEL,
        "sysroot": sysroot.to_string_lossy(),
        "sysroot_src": library_sources(sysroot).to_string_lossy(),
        "crates": crates,
    });
    let text = format!("{project:#}\n");
    if !is_current(&project_path, &text) {
        PROJECT.write(&project_path, text.as_bytes())?;
    }
    Ok(crates.len() - libraries)
}

fn own_crates(workspace: &Workspace, folder: &Path) -> Result<CrateGraph> {
    let wanted = &workspace.config().crates;
    if wanted.is_empty() {
        return Ok(CrateGraph::default());
    }
    for (name, text) in rust::crates::package(wanted) {
        update(&folder.join(name), &text)?;
    }
    editor_crates::describe(folder)
}

fn update(path: &Path, text: &str) -> Result<()> {
    if is_current(path, text) {
        Ok(())
    } else {
        write::replace(path, text.as_bytes())
    }
}

/// Every write makes rust-analyzer reload, so one that changes nothing is left out.
fn is_current(path: &Path, text: &str) -> bool {
    fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}
