//! Has cargo build the crates that solutions use: those of `verdikt.toml` together, and each that we offer alone.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde_json::json;

use crate::error::{Error, Result};
use crate::files::{self, has_extension};
use crate::language::cache::{Build, Recipe, Site, write_script};
use crate::language::inputs::{Input, make_rule, mentions};
use crate::language::toolchain::Tool;
use crate::language::{Builder, Built, CONFIG_FILE, Dependency, Source, saved};
use crate::words::{shell_word, shorten};
use crate::worker::tool;

/// An empty program that depends on them all.
const PACKAGE: &str = "verdikt_crates";
const MANIFEST: &str = "Cargo.toml";
const BUILD_SCRIPT: &str = "build.rs";
/// Only the arguments that cargo gives rustc for that program tell each crate's name in code, and its file.
const ARGUMENTS: &str = "arguments";

#[derive(Clone)]
pub struct Crates {
    /// Its folder has their libraries, and those that they need.
    pub build: Build,
    /// Each one's name in code, and its library.
    pub libraries: Vec<(String, PathBuf)>,
}

impl Crates {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.libraries.iter().map(|(name, _)| name.as_str())
    }

    /// The files without which cargo cannot build the `path` crates. It refuses a manifest that names a
    /// program or a test whose file is missing, although it builds neither.
    pub fn files_needed(&self, root: &Path) -> Vec<PathBuf> {
        let read = saved::files_read_for(&self.build.files);
        let mut needed = read.clone();
        for manifest in read.iter().filter(|file| file.ends_with(MANIFEST)) {
            for folder in ["src", "examples", "tests", "benches"] {
                let found = files::walk(
                    root,
                    &manifest.with_file_name(folder),
                    usize::MAX,
                    &mut Vec::new(),
                );
                needed.extend(
                    found
                        .into_iter()
                        .map(|it| it.path)
                        .filter(|path| has_extension(path, &["rs"])),
                );
            }
        }
        needed
    }
}

/// What cargo says of something that it has compiled.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
}

/// The files of a package that depends on these crates.
pub fn package(dependencies: &[Dependency]) -> [(&'static str, String); 2] {
    let mut manifest = format!(
        "[package]\nname = \"{PACKAGE}\"\nversion = \"0.0.0\"\nedition = \"2024\"\n\n\
         [profile.release]\nopt-level = 2\n\n[workspace]\n\n[dependencies]\n"
    );
    for Dependency {
        name,
        specification,
        ..
    } in dependencies
    {
        manifest += &format!("{} = {specification}\n", json!(name));
    }
    [
        (MANIFEST, manifest),
        ("src/main.rs", "fn main() {}\n".to_owned()),
    ]
}

pub fn build(builder: &Builder, rustc: &Tool, dependencies: &[Dependency]) -> Built<Crates> {
    let files = package(dependencies);
    let files = &files.each_ref().map(|(name, text)| (*name, text.as_str()));
    let recipe = Recipe {
        label: "crates",
        files,
        settings: &[&rustc.compiler_identity],
        needs: &[],
    };
    let build = builder.cache.obtain_shared(&recipe, |site| {
        let (work, _lock) = builder
            .cache
            .work_folder("cargo", &rustc.compiler_identity)?;
        Ok(Cargo {
            root: &builder.root,
            site,
            work,
        }
        .build(rustc, dependencies)?)
    })?;
    let arguments =
        fs::read_to_string(build.path(ARGUMENTS)).map_err(Error::io(&build.folder, "read it"))?;
    let words: Vec<_> = arguments.split('\0').collect();
    let externs = words
        .windows(2)
        .filter(|pair| pair[0] == "--extern")
        .filter_map(|pair| pair[1].split_once('='));
    let library = |(name, path): (&str, &str)| {
        Some((name.into(), build.folder.join(Path::new(path).file_name()?)))
    };
    Ok(Crates {
        libraries: externs.filter_map(library).collect(),
        build,
    })
}

struct Cargo<'a> {
    root: &'a Path,
    site: &'a Site<'a>,
    /// It outlasts a build, so that a further crate, or an edit to the user's own, does not rebuild the others.
    work: PathBuf,
}

impl Cargo<'_> {
    fn build(&self, rustc: &Tool, dependencies: &[Dependency]) -> Result<()> {
        let rustc = Vec::from_iter(rustc.words.iter().map(|word| shell_word(word))).join(" ");
        let script = format!(
            "#!/bin/sh\ncase \"$*\" in *'--crate-name {PACKAGE} '*) printf '%s\\0' \"$@\" > \"${{0%/*}}/{ARGUMENTS}\";; esac\n\
             exec {rustc} \"$@\"\n"
        );
        write_script(&self.work.join("rustc"), &script)?;
        let (has_succeeded, output) =
            self.run(&["build", "--message-format=json-render-diagnostics"])?;
        let (messages, words): (Vec<_>, Vec<_>) =
            output.lines().partition(|line| line.starts_with("{\""));
        let artifacts: Vec<Artifact> = messages
            .iter()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect();
        let local: Vec<_> = artifacts
            .iter()
            .filter(|artifact| artifact.package_id.starts_with("path+"))
            .collect();
        let gathered = has_succeeded.then(|| self.gather(&artifacts, &local));
        // cargo goes by a file's time, so it must not keep what it made of the user's own files.
        if !local.is_empty() {
            let packages = local
                .iter()
                .flat_map(|artifact| ["--package", &artifact.package_id]);
            self.run(&Vec::from_iter(["clean"].into_iter().chain(packages)))?;
        }
        let gathered = gathered.ok_or_else(|| failure(dependencies, &words.join("\n")))?;
        gathered.map_err(Error::io(self.site.folder, "write to the build cache"))
    }

    /// Whether it succeeded, and what it printed.
    fn run(&self, arguments: &[&str]) -> Result<(bool, String)> {
        // It keeps the user's variables, which lead to the registry, but none that change the code.
        let (mut cargo, target) = (Command::new("cargo"), self.work.join("target"));
        cargo
            .args(arguments)
            .args(["--release", "--quiet", "--color=never"])
            .current_dir(self.root);
        cargo
            .arg("--manifest-path")
            .arg(self.site.path(MANIFEST))
            .arg("--target-dir")
            .arg(&target);
        cargo
            .env("CARGO_ENCODED_RUSTFLAGS", "")
            .env("RUSTC", self.work.join("rustc"));
        // A user's own build folder may be locked by the `cargo test` that is running us.
        cargo.env("CARGO_BUILD_BUILD_DIR", &target);
        let finished = tool::run(cargo, tool::MANY_CRATES)
            .map_err(Error::io("cargo", "run it to build crates"))?;
        Ok(match finished.status {
            Ok(status) => (status.success(), finished.output),
            Err(limit) => (false, format!("cargo was stopped {limit}")),
        })
    }

    /// Copies the libraries into one folder, whatever cargo's own layout is, and lists the user's files in them.
    fn gather(&self, artifacts: &[Artifact], local: &[&Artifact]) -> io::Result<()> {
        let is_library = |file: &&PathBuf| {
            file.extension()
                .is_some_and(|extension| ["rlib", "so", "dylib"].iter().any(|it| extension == *it))
        };
        for file in artifacts
            .iter()
            .flat_map(|artifact| &artifact.filenames)
            .filter(is_library)
        {
            fs::copy(
                file,
                self.site.folder.join(file.file_name().unwrap_or_default()),
            )?;
        }
        fs::rename(self.work.join(ARGUMENTS), self.site.path(ARGUMENTS))?;
        for artifact in local {
            match &artifact.executable {
                Some(program) => {
                    let rule = fs::read(program.with_extension("d"))?;
                    self.site
                        .note(make_rule::prerequisites(&rule).into_iter().map(Input::Read));
                }
                None => self.site.note(inputs_of_package(&artifact.manifest_path)?),
            }
        }
        Ok(())
    }
}

/// What a `path` crate depends on beyond the sources that cargo lists.
fn inputs_of_package(manifest: &Path) -> io::Result<Vec<Input>> {
    let folder = manifest.with_file_name("");
    let mut inputs = vec![
        Input::Read(manifest.to_owned()),
        Input::Probed(folder.join(BUILD_SCRIPT)),
    ];
    // It may take its edition and its dependencies from the manifest of its Cargo workspace.
    if fs::read_to_string(manifest)?.contains("workspace") {
        for above in folder.ancestors().skip(1) {
            inputs.push(Input::optional(&folder, above.join(MANIFEST)));
        }
    }
    // cargo lists the files that a build script reads only if the script declares them.
    if let Ok(text) = fs::read_to_string(folder.join(BUILD_SCRIPT)) {
        let script = Source {
            path: BUILD_SCRIPT.into(),
            language: &super::Rust,
            text,
        };
        let named = mentions::files(&folder, &script, &[])
            .into_iter()
            .filter(|file| file.is_relative());
        inputs.extend(named.map(|file| Input::Read(folder.join(file))));
    }
    Ok(inputs)
}

/// It is put on the crate that cargo names first.
fn failure(dependencies: &[Dependency], words: &str) -> Error {
    let is_in_a_name = |c: char| c.is_alphanumeric() || "-_".contains(c);
    let named = |word: &str| {
        let quoted = format!("package = \"{word}\"");
        dependencies
            .iter()
            .find(|it| it.name == word || it.specification.contains(&quoted))
    };
    let quoted = words
        .split('`')
        .skip(1)
        .step_by(2)
        .filter_map(|span| span.split(' ').next());
    let culprit = quoted
        .chain(words.split(|c| !is_in_a_name(c)))
        .find_map(named);
    let name = culprit.map_or("these crates".to_owned(), |culprit| {
        format!("the crate `{}`", culprit.name)
    });
    let words = shorten(words.trim(), 4000);
    match culprit.unwrap_or(&dependencies[0]).line {
        Some(line) => {
            let remedy = "correct what cargo says below, or connect to the network";
            Error::at(
                CONFIG_FILE,
                format!("cannot build {name}; {remedy}\n{words}"),
            )
            .on_line(line)
        }
        None => Error::new(format!(
            "cannot build {name}: its first use needs cargo and the network\n{words}"
        )),
    }
}
