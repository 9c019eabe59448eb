//! Builds the crates that Rust solutions use, with cargo.
//!
//! Solutions are compiled with plain rustc, which needs two things for each crate: the name by
//! which code refers to it, and its library file. To get those, this module writes an empty program
//! that depends on the crates, and has cargo build it. cargo runs rustc through a small script,
//! which saves the arguments that rustc gets for the empty program. Each `--extern name=file` among
//! them gives the name and the library file of one crate.
//!
//! The crates in `verdikt.toml` are built together. Each crate that verdikt supplies, such as
//! `rand`, is built alone when a solution first uses it. The libraries are kept in the cache.
//!
//! A *`path` crate* is one of the user's own, which `verdikt.toml` lists with `path = "..."`. The
//! *staging folder* is the folder in the cache where a build is made.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde_json::json;

use crate::error::{Error, Result};
use crate::files::{self, has_extension};
use crate::language::builder::Builder;
use crate::language::cache::{Build, Recipe, StagingFolder, write_error, write_script};
use crate::language::config::{CONFIG_FILE, CrateDependency};
use crate::language::dependencies::{self, FileDependency, make_rule, mentions};
use crate::language::error::{BuildResult, MAX_QUOTED_OUTPUT};
use crate::language::source::Source;
use crate::language::toolchain::Tool;
use crate::words::{shell_quote, shorten};
use crate::worker::tool;

/// The name of the empty program that depends on the crates.
const PACKAGE_NAME: &str = "verdikt_crates";
const MANIFEST: &str = "Cargo.toml";
const BUILD_SCRIPT: &str = "build.rs";

/// The script that cargo runs instead of rustc.
const RUSTC_WRAPPER: &str = "rustc";

/// The file in which that script saves rustc's arguments, with a NUL byte after each.
const ARGUMENTS_FILE: &str = "arguments";

const LIBRARY_EXTENSIONS: [&str; 3] = ["rlib", "so", "dylib"];

/// Crates that are built and ready to link.
pub(super) struct BuiltCrates {
    /// A folder with the libraries of the crates, and of the crates that those depend on.
    pub build: Build,
    /// The name by which code refers to each crate, and the path of its library.
    pub libraries: Vec<(String, PathBuf)>,
}

impl BuiltCrates {
    /// Returns the files that cargo needs to build the user's own `path` crates again.
    ///
    /// Besides the files that were compiled, these include all of a crate's programs, examples,
    /// tests and benchmarks. cargo does not build those, but it fails if the crate's `Cargo.toml`
    /// lists one whose file is missing.
    pub fn source_files(&self, root: &Path) -> Vec<PathBuf> {
        let files_read = dependencies::files_read_by(&self.build.files);
        let mut source_files = files_read.clone();
        for manifest in files_read.iter().filter(|file| file.ends_with(MANIFEST)) {
            for folder_name in ["src", "examples", "tests", "benches"] {
                let folder = manifest.with_file_name(folder_name);
                let mut ignored_errors = Vec::new();
                for entry in files::walk(root, &folder, usize::MAX, &mut ignored_errors) {
                    if has_extension(&entry.path, &["rs"]) {
                        source_files.push(entry.path);
                    }
                }
            }
        }
        source_files
    }
}

/// Returns the name and the text of each file of an empty program that depends on these crates.
pub fn package_files(crates: &[CrateDependency]) -> [(&'static str, String); 2] {
    let mut manifest = format!(
        r#"[package]
name = "{PACKAGE_NAME}"
version = "0.0.0"
edition = "2024"

[profile.release]
opt-level = 2

[workspace]

[dependencies]
"#
    );
    for dependency in crates {
        // A JSON string is also a valid quoted key in TOML.
        manifest += &format!(
            "{} = {}\n",
            json!(dependency.name),
            dependency.specification
        );
    }
    [
        (MANIFEST, manifest),
        ("src/main.rs", "fn main() {}\n".to_owned()),
    ]
}

/// Builds one or more crates, or takes them from the cache.
pub(super) fn build(
    builder: &Builder,
    rustc: &Tool,
    crates: &[CrateDependency],
) -> BuildResult<BuiltCrates> {
    let files = package_files(crates);
    let rustc_key = &rustc.cache_key_without_flags;
    let recipe = Recipe {
        label: "crates",
        files: &files.each_ref().map(|(name, text)| (*name, text.as_str())),
        settings: &[rustc_key],
        needs: &[],
    };
    let build = builder.cache.get_or_build_shared(&recipe, &|staging| {
        let (work_folder, _lock) = builder.cache.lock_work_folder("cargo", rustc_key)?;
        let cargo = Cargo {
            staging,
            work_folder,
        };
        Ok(cargo.build(rustc, crates)?)
    })?;
    let libraries = read_extern_arguments(&build)?;
    Ok(BuiltCrates { build, libraries })
}

/// Returns the crate name and the library from each `--extern name=file` that rustc was given.
/// The paths lead to the copies of the libraries in `build`.
fn read_extern_arguments(build: &Build) -> Result<Vec<(String, PathBuf)>> {
    let saved = fs::read_to_string(build.path(ARGUMENTS_FILE))
        .map_err(Error::io(&build.folder, "read the build cache"))?;
    let arguments: Vec<&str> = saved.split('\0').collect();
    let mut libraries = Vec::new();
    for pair in arguments.windows(2) {
        if pair[0] == "--extern"
            && let Some((name, path)) = pair[1].split_once('=')
            && let Some(file_name) = Path::new(path).file_name()
        {
            libraries.push((name.to_owned(), build.folder.join(file_name)));
        }
    }
    Ok(libraries)
}

/// The JSON message that cargo prints for each crate that it has compiled.
#[derive(Deserialize)]
struct CargoArtifact {
    package_id: String,
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
}

impl CargoArtifact {
    /// Returns whether this is the empty program or a `path` crate, and so was not downloaded.
    fn is_local(&self) -> bool {
        self.package_id.starts_with("path+")
    }
}

struct CargoOutput {
    succeeded: bool,
    text: String,
}

/// Runs cargo on the empty program in a staging folder.
struct Cargo<'a> {
    staging: &'a StagingFolder<'a>,
    /// The folder for cargo's own files. It is kept between builds, so that adding a crate or
    /// editing a `path` crate does not rebuild all the other crates.
    work_folder: PathBuf,
}

impl Cargo<'_> {
    /// Builds the crates, and puts their libraries in the staging folder.
    fn build(&self, rustc: &Tool, crates: &[CrateDependency]) -> Result<()> {
        self.write_rustc_wrapper(rustc)?;
        let output = self.run(&["build", "--message-format=json-render-diagnostics"])?;
        let mut artifacts = Vec::new();
        let mut plain_lines = Vec::new();
        for line in output.text.lines() {
            if !line.starts_with("{\"") {
                plain_lines.push(line);
            } else if let Ok(artifact) = serde_json::from_str(line) {
                artifacts.push(artifact);
            }
        }

        let result = if output.succeeded {
            self.collect_results(&artifacts)
                .map_err(|cause| write_error(self.staging.folder, cause))
        } else {
            Err(build_error(crates, &plain_lines.join("\n")))
        };
        self.clean_local_packages(&artifacts)?;
        result
    }

    fn write_rustc_wrapper(&self, rustc: &Tool) -> Result<()> {
        let quoted_words: Vec<_> = rustc.words.iter().map(|word| shell_quote(word)).collect();
        let rustc_command = quoted_words.join(" ");
        let script = format!(
            r#"#!/bin/sh
case "$*" in *'--crate-name {PACKAGE_NAME} '*) printf '%s\0' "$@" > "${{0%/*}}/{ARGUMENTS_FILE}";; esac
exec {rustc_command} "$@"
"#
        );
        write_script(&self.work_folder.join(RUSTC_WRAPPER), &script)
    }

    /// Makes cargo forget what it built from local files. cargo detects an edit by the file's
    /// modification time, and so could miss an edit that leaves an old time on the file.
    fn clean_local_packages(&self, artifacts: &[CargoArtifact]) -> Result<()> {
        let mut package_flags = Vec::new();
        for artifact in artifacts {
            if artifact.is_local() {
                package_flags.extend(["--package", &artifact.package_id]);
            }
        }
        if !package_flags.is_empty() {
            self.run(&[&["clean"], &package_flags[..]].concat())?;
        }
        Ok(())
    }

    fn run(&self, arguments: &[&str]) -> Result<CargoOutput> {
        let target_folder = self.work_folder.join("target");
        let mut cargo = Command::new("cargo");
        cargo.current_dir(self.staging.root);
        cargo.args(arguments);
        cargo.args(["--release", "--quiet", "--color=never"]);
        cargo
            .arg("--manifest-path")
            .arg(self.staging.path(MANIFEST));
        cargo.arg("--target-dir").arg(&target_folder);
        // cargo keeps the user's environment, which may configure the registry. But the variables
        // that would change the generated code are overridden.
        cargo.env("CARGO_ENCODED_RUSTFLAGS", "");
        cargo.env("RUSTC", self.work_folder.join(RUSTC_WRAPPER));
        // cargo must not use the user's own build folder, because a `cargo test` that is running
        // verdikt may have locked it.
        cargo.env("CARGO_BUILD_BUILD_DIR", &target_folder);

        let finished = tool::run(cargo, tool::CARGO_LIMITS)
            .map_err(Error::io("cargo", "run cargo to build crates"))?;
        Ok(match finished.status {
            Ok(status) => CargoOutput {
                succeeded: status.success(),
                text: finished.output,
            },
            Err(limit) => CargoOutput {
                succeeded: false,
                text: format!("cargo was stopped {limit}"),
            },
        })
    }

    /// Copies all libraries into the staging folder, so that nothing relies on how cargo arranges
    /// its files. Also makes the build depend on the files of the `path` crates.
    fn collect_results(&self, artifacts: &[CargoArtifact]) -> io::Result<()> {
        for file in artifacts.iter().flat_map(|artifact| &artifact.filenames) {
            if has_extension(file, &LIBRARY_EXTENSIONS) {
                fs::copy(
                    file,
                    self.staging
                        .folder
                        .join(file.file_name().unwrap_or_default()),
                )?;
            }
        }
        fs::rename(
            self.work_folder.join(ARGUMENTS_FILE),
            self.staging.path(ARGUMENTS_FILE),
        )?;

        for artifact in artifacts.iter().filter(|artifact| artifact.is_local()) {
            // The only executable is the empty program. Every other local artifact is from a `path`
            // crate.
            let dependencies = match &artifact.executable {
                Some(empty_program) => sources_listed_by_cargo(empty_program)?,
                None => unlisted_dependencies(&artifact.manifest_path)?,
            };
            self.staging.add_dependencies(dependencies);
        }
        Ok(())
    }
}

/// Reads the `.d` file beside an executable, in which cargo lists the sources of all local crates.
fn sources_listed_by_cargo(executable: &Path) -> io::Result<Vec<FileDependency>> {
    let rule = fs::read(executable.with_extension("d"))?;
    let sources = make_rule::prerequisites(&rule);
    Ok(sources.into_iter().map(FileDependency::Read).collect())
}

/// Returns what a `path` crate depends on, other than the sources that cargo lists.
fn unlisted_dependencies(manifest: &Path) -> io::Result<Vec<FileDependency>> {
    // This is the crate's folder.
    let folder = manifest.with_file_name("");
    let mut dependencies = vec![
        FileDependency::Read(manifest.to_owned()),
        FileDependency::Probed(folder.join(BUILD_SCRIPT)),
    ];
    // The crate may inherit its edition and its dependencies from a Cargo workspace above it.
    if fs::read_to_string(manifest)?.contains("workspace") {
        for parent in folder.ancestors().skip(1) {
            dependencies.push(FileDependency::optional(&folder, parent.join(MANIFEST)));
        }
    }
    // cargo lists the files that a build script reads only if the script declares them. So they are
    // guessed from the file names in the script's text.
    if let Ok(text) = fs::read_to_string(folder.join(BUILD_SCRIPT)) {
        let script = Source {
            path: BUILD_SCRIPT.into(),
            language: &super::Rust,
            text,
        };
        for file in mentions::find_files(&folder, &script, &[]) {
            if file.is_relative() {
                dependencies.push(FileDependency::Read(folder.join(file)));
            }
        }
    }
    Ok(dependencies)
}

/// Creates the error for a failed run of cargo. The error points at the crate that cargo's output
/// mentions first.
fn build_error(crates: &[CrateDependency], cargo_output: &str) -> Error {
    let mentioned_crate = first_mentioned_crate(crates, cargo_output);
    let subject = match mentioned_crate {
        Some(dependency) => format!("the crate `{}`", dependency.name),
        None => "the Rust crates".to_owned(),
    };
    let cargo_output = shorten(cargo_output.trim(), MAX_QUOTED_OUTPUT);
    // A crate from `verdikt.toml` has a line there. A crate that verdikt supplies has none.
    match mentioned_crate.unwrap_or(&crates[0]).line {
        Some(line) => {
            let advice = "correct the error that cargo reports below, or connect to the network";
            let message = format!("cannot build {subject}; {advice}\n{cargo_output}");
            Error::at(CONFIG_FILE, message).on_line(line)
        }
        None => Error::new(format!(
            "cannot build {subject}; the first build needs cargo and a network connection\n\
             {cargo_output}"
        )),
    }
}

/// Returns the first of `crates` that cargo's output mentions. A name in backticks is preferred.
fn first_mentioned_crate<'a>(
    crates: &'a [CrateDependency],
    cargo_output: &str,
) -> Option<&'a CrateDependency> {
    // Every second piece is in backticks. It can be a name with a version, such as `rand v0.8.5`.
    let in_backticks = cargo_output.split('`').skip(1).step_by(2);
    let quoted_names = in_backticks.filter_map(|piece| piece.split(' ').next());
    let all_words = cargo_output.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_');
    for word in quoted_names.chain(all_words) {
        // The user may have renamed the crate, and cargo then prints its real name.
        let package_key = format!("package = \"{word}\"");
        for dependency in crates {
            if dependency.name == word || dependency.specification.contains(&package_key) {
                return Some(dependency);
            }
        }
    }
    None
}
