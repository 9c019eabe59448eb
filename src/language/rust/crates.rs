//! The crates that LeetCode offers, each built by cargo the first time that a solution uses it.

use std::path::Path;
use std::process::Command;

use super::outline::Outline;
use crate::error::Error;
use crate::language::cache::Recipe;
use crate::language::toolchain::Tool;
use crate::language::{Builder, Built, Unbuilt};

#[derive(Clone, Copy)]
pub struct Crate {
    pub name: &'static str,
    version: &'static str,
}

pub const OFFERED: [Crate; 3] = [
    Crate { name: "rand", version: "0.8" },
    Crate { name: "regex", version: "1" },
    Crate { name: "itertools", version: "0.14" },
];

pub fn used_by(outline: &Outline) -> impl Iterator<Item = Crate> {
    OFFERED
        .into_iter()
        .filter(|offered| outline.path_roots.contains(offered.name) && !outline.declares(offered.name))
}

pub fn link_flags(builder: &Builder, rustc: &Tool, Crate { name, version }: Crate) -> Built<[String; 2]> {
    let manifest = format!(
        "[package]\nname = \"offered\"\nversion = \"0.0.0\"\nedition = \"2021\"\n\n[lib]\npath = \"lib.rs\"\n\n\
         [dependencies]\n{name} = \"{version}\"\n\n[profile.release]\nopt-level = 2\n\n[workspace]\n"
    );
    let library = format!("libraries/lib{name}.rlib");
    let recipe = Recipe {
        label: name,
        files: &[("Cargo.toml", &manifest), ("lib.rs", "")],
        settings: &[&rustc.identity()],
        product: &library,
    };
    let folder = builder.cache.obtain(&recipe, |site| {
        let mut cargo = Command::new("cargo");
        cargo.args([
            "build",
            "--release",
            "--quiet",
            "--message-format=json-render-diagnostics",
            "--manifest-path",
        ]);
        cargo.arg(site.path("Cargo.toml")).arg("--target-dir").arg(site.path("target"));
        // A user's own build folder may be locked by the `cargo test` that is running us.
        cargo.env("CARGO_BUILD_BUILD_DIR", site.path("target")).env("RUSTC", &rustc.words[0]);
        let messages = site.compile_support(cargo).map_err(|unbuilt| match unbuilt {
            Unbuilt::Error(error) => {
                let remedy = "the first use of a crate needs cargo and the network";
                Error::new(format!("cannot build the crate {name} {version}: {remedy}\n{}", error.message))
                    .into()
            }
            unbuilt => unbuilt,
        })?;
        let gathered = gather(&messages, name, site.folder())
            .and_then(|()| std::fs::remove_dir_all(site.path("target")));
        Ok(gathered.map_err(Error::io(site.folder(), "write to the build cache"))?)
    })?;
    Ok([
        format!("--extern={name}={}", folder.join(library).display()),
        format!("-Ldependency={}", folder.join("libraries").display()),
    ])
}

/// Moves the libraries that cargo names into one folder, whatever its own layout is.
fn gather(messages: &str, wanted: &str, folder: &Path) -> std::io::Result<()> {
    let libraries = folder.join("libraries");
    std::fs::create_dir(&libraries)?;
    for message in messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok()) {
        let files = message["filenames"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|file| file.as_str())
            .map(Path::new);
        for file in files.filter(|file| file.extension().is_some_and(|extension| extension != "rmeta")) {
            let name = match message["target"]["name"] == wanted {
                true => format!("lib{wanted}.rlib").into(),
                false => file.file_name().unwrap_or_default().to_owned(),
            };
            std::fs::rename(file, libraries.join(name))?;
        }
    }
    Ok(())
}
