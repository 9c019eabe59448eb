//! `verdikt editor`: writes `rust-project.json`, which describes the Rust files to rust-analyzer.
//!
//! A solution file belongs to no Cargo package, so rust-analyzer would otherwise ignore it. This
//! command gives each file a crate of its own. The root of that crate is a small generated file. It
//! imports the names that verdikt gives to every solution (the *prelude*), and it includes the
//! solution as a module.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value as Json, json};

use super::editor_crates::{self, LibraryCrates};
use super::options::GlobalOptions;
use super::output::{CommandOutput, ExitStatus};
use crate::error::{Diagnostics, Error, Result};
use crate::files;
use crate::files::write;
use crate::files::write::OutputKind;
use crate::language::rust;
use crate::words::count;
use crate::workspace::{OUTPUT_FOLDER, Workspace};

pub const AFTER_HELP: &str = "\
This command writes rust-project.json, which gives you completion and go-to-definition in solution
files. Run it again after you add a solution. `verdikt test --watch` does that for you.

Example:
  verdikt editor   then open the workspace folder in your editor";

const PROJECT_FILE: &str = "rust-project.json";
/// The value of the key `generated_by`, which shows that verdikt wrote the file.
const GENERATED_BY: &str = "verdikt editor";
/// The command can overwrite a project file that it wrote earlier, but not the user's own.
const PROJECT_DESCRIPTION: OutputKind = OutputKind {
    name: "a project description",
    remedy: "move it away first",
    is_from_verdikt: is_generated_project,
};

fn is_generated_project(text: &str) -> bool {
    serde_json::from_str::<Json>(text).is_ok_and(|project| project["generated_by"] == GENERATED_BY)
}

pub fn run(global: &GlobalOptions) -> Result<ExitStatus> {
    let workspace = global.find_workspace()?;
    let sysroot = find_sysroot(&workspace)?;
    let file_count = write_project(&workspace, &sysroot)?;

    let mut diagnostics = Diagnostics::default();
    if !standard_library_sources(&sysroot).is_dir() {
        diagnostics.warnings.push(Error::new(
            "the source code of Rust's standard library is missing, so the editor cannot complete \
             names from it; run `rustup component add rust-src`",
        ));
    }
    let mut text = format!(
        "Wrote {PROJECT_FILE} for {}.\n",
        count(file_count, "Rust file")
    );
    if workspace.path("Cargo.toml").exists() {
        text += "rust-analyzer now reads this file instead of Cargo.toml. To use both, set\n  \
                 \"rust-analyzer.linkedProjects\": [\"Cargo.toml\", \"rust-project.json\"]\n";
    }
    let output = CommandOutput {
        text,
        json: json!({"written": [PROJECT_FILE], "files": file_count}),
        has_failed: false,
        diagnostics,
    };
    output.print(global.format)
}

/// Updates the project file if `verdikt editor` wrote one earlier. Otherwise it does nothing.
pub fn refresh_project(workspace: &Workspace) -> Result<()> {
    let path = workspace.path(PROJECT_FILE);
    if path.is_file() && PROJECT_DESCRIPTION.matches_file(&path)? {
        write_project(workspace, &find_sysroot(workspace)?)?;
    }
    Ok(())
}

/// Returns the folder in which the workspace's Rust toolchain is installed.
fn find_sysroot(workspace: &Workspace) -> Result<PathBuf> {
    let result = Command::new("rustc")
        .args(["--print", "sysroot"])
        .current_dir(workspace.root())
        .output();
    match result {
        Ok(output) if output.status.success() => {
            Ok(String::from_utf8_lossy(&output.stdout).trim_end().into())
        }
        _ => Err(Error::new("no working `rustc` is on PATH; install Rust")),
    }
}

fn standard_library_sources(sysroot: &Path) -> PathBuf {
    match std::env::var_os("RUST_SRC_PATH") {
        Some(path) => PathBuf::from(path),
        None => sysroot.join("lib/rustlib/src/rust/library"),
    }
}

/// Writes the project file and the files that it refers to. Returns the number of the user's Rust
/// files that it describes.
fn write_project(workspace: &Workspace, sysroot: &Path) -> Result<usize> {
    let project_path = workspace.path(PROJECT_FILE);
    PROJECT_DESCRIPTION
        .check(&project_path)
        .map_err(|error| Error::at(PROJECT_FILE, error.message))?;

    let generated_folder = workspace.path(OUTPUT_FOLDER).join("editor");
    let prelude_path = generated_folder.join("prelude.rs");
    let prelude = rust::prelude() + "\npub use std::prelude::rust_2024::*;\n";
    write_if_changed(&prelude_path, &prelude)?;

    let libraries = describe_libraries(workspace, &generated_folder.join("crates"))?;
    let mut crates = libraries.crates;
    // A solution may include a module from anywhere in the workspace.
    let source_folders = json!({
        "include_dirs": [workspace.root().to_string_lossy(), generated_folder.to_string_lossy()],
        "exclude_dirs": [workspace.path("target").to_string_lossy()],
    });
    let rust_files = list_rust_files(workspace);
    for file in &rust_files {
        let crate_root_path = generated_folder.join(file);
        write_if_changed(
            &crate_root_path,
            &crate_root(&prelude_path, &workspace.path(file)),
        )?;
        crates.push(json!({
            "root_module": crate_root_path.to_string_lossy(),
            "edition": "2024",
            "deps": libraries.direct_dependencies,
            "is_workspace_member": true,
            "source": source_folders,
        }));
    }

    let project = json!({
        "generated_by": GENERATED_BY,
        "sysroot": sysroot.to_string_lossy(),
        "sysroot_src": standard_library_sources(sysroot).to_string_lossy(),
        "crates": crates,
    });
    let text = format!("{project:#}\n");
    if !has_contents(&project_path, &text) {
        PROJECT_DESCRIPTION.write(&project_path, text.as_bytes())?;
    }
    Ok(rust_files.len())
}

fn list_rust_files(workspace: &Workspace) -> Vec<PathBuf> {
    let mut ignored_errors = Vec::new();
    workspace
        .problem_names(&mut ignored_errors)
        .iter()
        .flat_map(|problem| workspace.source_files(problem))
        .filter(|path| files::has_extension(path, &["rs"]))
        .collect()
}

/// Returns the code of a crate that consists of the prelude and one of the user's files.
fn crate_root(prelude: &Path, source: &Path) -> String {
    format!(
        "#![allow(dead_code, unused_imports)]\n\
         #[path = {prelude:?}]\n\
         mod prelude;\n\
         #[prelude_import]\n\
         use prelude::*;\n\
         #[path = {source:?}]\n\
         mod solution;\n"
    )
}

/// Describes the crates that `verdikt.toml` offers to solutions. To learn about them from cargo, it
/// writes a package that depends on them all into `package_folder`.
fn describe_libraries(workspace: &Workspace, package_folder: &Path) -> Result<LibraryCrates> {
    let configured_crates = &workspace.config().crates;
    if configured_crates.is_empty() {
        return Ok(LibraryCrates::default());
    }
    for (name, text) in rust::crates::package_files(configured_crates) {
        write_if_changed(&package_folder.join(name), &text)?;
    }
    editor_crates::describe_dependencies(package_folder)
}

/// Writes the file unless it has this text already, because every write makes rust-analyzer reload.
fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if has_contents(path, text) {
        return Ok(());
    }
    write::replace(path, text.as_bytes())
}

fn has_contents(path: &Path, text: &str) -> bool {
    fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}
